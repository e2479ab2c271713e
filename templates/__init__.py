"""Layouts for the screen, paper and learning management systems."""
