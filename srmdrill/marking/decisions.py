"""What an instructor can decide, as it is stored and as it is listed."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from srmdrill.paper.keyfile import Key
from srmdrill.tables.students import Student
from srmdrill.tables.times import shown_time

Share = Annotated[float, Meta(ge=0, le=1)]


class _Decision(Struct, frozen=True, tag=str.lower, tag_field="decision", omit_defaults=True):
    pass


class Drop(_Decision, frozen=True):
    question: int


class Keep(_Decision, frozen=True):
    which: Literal["first"]


class Deadline(_Decision, frozen=True):
    due: datetime


class Credit(_Decision, frozen=True):
    """A share of the points for a trap, for an answer on sheet `code`, or else for everyone."""

    question: int
    share: Share = 1
    trap: str = ""
    answer: str = ""
    code: str = ""


class Give(_Decision, frozen=True):
    """A mark by hand for the student of `row` or, once that row is out, for `person`."""

    row: int
    question: int
    share: Share
    answer: str | None
    person: str = ""


class Assign(_Decision, frozen=True):
    """A row answers sheet `code`, and is `student`'s, for whom sheet `own` was printed."""

    row: int
    code: str
    student: Student | None = None
    own: str = ""
    is_new: bool = False


class Remove(_Decision, frozen=True):
    row: int


Decision = Drop | Keep | Deadline | Credit | Give | Assign | Remove


def described(decision: Decision, key: Key, place: str, name: str) -> str:
    """`place` and `name` say which row and which student it is about, if any."""

    def points(question: int, share: float) -> str:
        worth = key.sheets[0].questions[question - 1].points
        out_of = "" if worth == 1 else f" of {worth:g}"
        return f"{round(share * worth, 4):g}{out_of} for Q{question}"

    match decision:
        case Drop(question):
            return f"Q{question} is dropped."
        case Keep():
            return "A student's first submission counts."
        case Deadline(due):
            return f"The deadline is {shown_time(due)}."
        case Credit(question, _, "", ""):
            return f"Everyone who took part gets full credit for Q{question}."
        case Credit(question, share, trap, ""):
            return f"The mistake {trap} gets {points(question, share)}."
        case Credit(question, share, _, answer, code):
            where = f", as sheet {code} asks it" if key.sheets[1:] else ""
            return f"The answer {answer!r} gets {points(question, share)}{where}."
        case Give(_, question, share):
            return f"{name} gets {points(question, share)}."
        case Assign(is_new=True):
            return f"{place} ({name}) is a new student's."
        case Assign(_, code, student):
            return f"{place} is {student.name}'s." if student else f"{place} is for sheet {code}."
    return f"{place} ({name}) is removed."
