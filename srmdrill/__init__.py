"""Practice questions for Exam SRM that name the mistake behind a wrong answer."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from srmdrill.bank import Bank as Bank
    from srmdrill.bank import load_bank as load_bank
    from srmdrill.bank.checking import check_bank as check_bank
    from srmdrill.bank.plan import read_plan as read_plan
    from srmdrill.bank.selection import variants as variants
    from srmdrill.base.errors import SrmdrillError as SrmdrillError
    from srmdrill.base.errors import Unreadable as Unreadable
    from srmdrill.grading.record import Grade as Grade
    from srmdrill.marking.marks import mark_class as mark_class
    from srmdrill.paper.design import Design as Design
    from srmdrill.paper.joining import add_sheets as add_sheets
    from srmdrill.paper.worksheets import write_class_set as write_class_set
    from srmdrill.questions.question import Question as Question
    from srmdrill.questions.question import Variant as Variant
    from srmdrill.reading import read_answer as read_answer

__version__ = "0.3.0"

# Names load on first use, so that `srmdrill --help` does not wait for sympy.
_HOMES = {
    "Bank": "bank",
    "Design": "paper.design",
    "Grade": "grading.record",
    "Question": "questions.question",
    "SrmdrillError": "base.errors",
    "Unreadable": "base.errors",
    "Variant": "questions.question",
    "add_sheets": "paper.joining",
    "check_bank": "bank.checking",
    "load_bank": "bank",
    "mark_class": "marking.marks",
    "read_answer": "reading",
    "read_plan": "bank.plan",
    "variants": "bank.selection",
    "write_class_set": "paper.worksheets",
}
__all__ = [*_HOMES]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'srmdrill' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"srmdrill.{_HOMES[name]}"), name)
    return value
