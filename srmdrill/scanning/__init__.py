"""This package reads the marks on scanned answer pages."""
