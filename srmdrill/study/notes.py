"""Besides answers, a learner leaves word of what was read, what was doubted, and what is wanted."""

from datetime import date
from typing import Annotated, Any

from msgspec import Meta, Struct

from srmdrill.study.attempt import Time

FEWEST_HOURS, MOST_HOURS = 1, 80
LONGEST_NOTE = 1_000

SETTINGS: dict[str, Any] = {
    "exam-date": date,
    "plan-start": date,
    "hours": Annotated[float, Meta(ge=FEWEST_HOURS, le=MOST_HOURS)],
    "course": bool,
}
"""Each setting has this type."""


class Reading(Struct, frozen=True):
    time: Time
    placed: bool = False
    """The placement quiz showed the section to be known, so it counts as read."""


class Doubt(Struct, frozen=True):
    time: Time
    family: str
    ticket: str
    note: str = ""
    hidden: tuple[str, ...] = ()
    """This family, or these ideas, are not asked while the doubt stands."""
