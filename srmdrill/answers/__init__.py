"""Typed text to an exact value, or the reason why not. Nothing here sees the right answer."""

from srmdrill.answers.letters import read_letter
from srmdrill.answers.numbers import read_answer, read_number
from srmdrill.answers.sets import read_names

__all__ = ["read_answer", "read_letter", "read_names", "read_number"]
