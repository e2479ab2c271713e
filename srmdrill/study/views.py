"""What an interface shows of a question, as plain data."""

from itertools import pairwise
from textwrap import shorten
from typing import TYPE_CHECKING

from msgspec import Struct

from srmdrill.base.names import LETTERS, NOT_GIVEN
from srmdrill.document.blocks import Document, Line, Paragraph
from srmdrill.document.text import plain, plain_line
from srmdrill.grading.record import Grade
from srmdrill.questions.posed import Posed

if TYPE_CHECKING:
    from srmdrill.grading.kinds import Kind

_EXCERPT = 110


class ShownGrade(Struct, frozen=True):
    verdict: str
    value: str
    letter: str
    """It is empty unless the answer was one of the choices."""
    traps: list[str]
    double: bool
    feedback: str
    typeset: Document
    """This is the feedback with its maths set."""


class Explanation(Struct, frozen=True):
    posed: Posed
    answer: Line
    verdict: ShownGrade | None
    yours: Line
    right: Line
    """The learner's working and the right one are both empty unless they tell something."""
    solution: Document


def excerpt(posed: Posed) -> str:
    """Return the opening words, which tell a question from others of its family."""
    text = " ".join(statement.text for statement in posed.statements) or posed.prompt
    return shorten(text.partition("\n\n")[0], _EXCERPT, placeholder=" …")


def kind_of(posed: Posed) -> "Kind":
    from srmdrill.grading import grader  # A first question needs no reader.

    return grader.kind_of(posed)


def verdict(posed: Posed, grade: Grade) -> ShownGrade:
    kind = kind_of(posed)
    letter = kind.letter_of(grade)
    value = f"({letter})" if letter and kind.is_worded else grade.value or ""
    if grade.traps and not kind.is_worked:
        # The solution goes through each statement, so feedback would only repeat it.
        return ShownGrade(grade.verdict, value, letter, [], False, "", ())
    typeset = posed.feedback(grade)
    return ShownGrade(
        grade.verdict, value, letter, grade.traps, grade.double, grade.feedback, typeset
    )


def explanation(posed: Posed, typed: str = "", grade: Grade | None = None) -> Explanation:
    right, solution = posed.working(), posed.review(grade)
    yours = _yours(posed, typed, grade) if grade and grade.verdict != "correct" else ()
    shown = verdict(posed, grade) if grade else None
    if not yours:
        return Explanation(posed, _answer(posed), shown, (), (), solution)
    rest = _without(right, solution) if right else solution
    return Explanation(posed, _answer(posed), shown, yours, right or (posed.answer,), rest)


def _without(working: Line, solution: Document) -> Document:
    """Return the solution, less a formula that only repeats the "Right" line."""
    for i, (lead, shown) in enumerate(pairwise(solution)):
        if isinstance(lead, Paragraph) and plain((shown,)).strip() == plain_line(working):
            *spans, end = lead.spans
            if isinstance(end, str) and end.endswith((":", ".")):
                return (*solution[:i], Paragraph((*spans, end[:-1] + ".")), *solution[i + 2 :])
    return solution


def _answer(posed: Posed) -> Line:
    if not posed.letter:
        return posed.answer_line
    line = posed.typeset.choices[LETTERS.index(posed.letter)]
    if line == (NOT_GIVEN,):
        return "None of the other choices. The true statements: ", *posed.answer_line
    return line


def _yours(posed: Posed, typed: str, grade: Grade) -> Line:
    """Return the trap's working, or the sum that was typed, or a value to set beside a working."""
    value = grade.value or ""
    if working := posed.working(grade):
        return working
    if posed.kind == "number" and not posed.choices and typed != value:
        return (typed if "=" in typed else f"{typed} = {value}",)
    return (value,) if posed.working() else ()
