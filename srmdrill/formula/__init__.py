"""This package parses formulas, evaluates them exactly, writes them out and prints them."""
