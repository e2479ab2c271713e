"""This package reads typed text as an exact value, or says why not. It never sees the key."""

from srmdrill.reading.choices import read_letter
from srmdrill.reading.names import read_names
from srmdrill.reading.numbers import read_answer, read_number
from srmdrill.reading.statements import read_statements

__all__ = ["read_answer", "read_letter", "read_names", "read_number", "read_statements"]
