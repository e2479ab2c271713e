"""Practice questions for Exam SRM that name the mistake behind a wrong answer."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from srmdrill.answers import read_answer
    from srmdrill.bank import Bank, load_bank
    from srmdrill.errors import SrmdrillError, Unreadable
    from srmdrill.grading import Grade
    from srmdrill.questions.question import Question
    from srmdrill.questions.variant import Variant

__version__ = "0.1.0"
__all__ = [
    "Bank",
    "Grade",
    "Question",
    "SrmdrillError",
    "Unreadable",
    "Variant",
    "load_bank",
    "read_answer",
]

# Names load on first use, so that `srmdrill --help` does not wait for sympy.
_HOMES = {
    "Bank": "bank",
    "Grade": "grading",
    "Question": "questions.question",
    "SrmdrillError": "errors",
    "Unreadable": "errors",
    "Variant": "questions.variant",
    "load_bank": "bank",
    "read_answer": "answers",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'srmdrill' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"srmdrill.{_HOMES[name]}"), name)
    return value
