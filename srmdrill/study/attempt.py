"""Each row of the log is an answer or a skip. The log can be saved as a spreadsheet."""

from collections.abc import Iterable
from datetime import UTC, datetime
from json import dumps
from math import inf, nextafter
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from srmdrill.base.spreadsheet import csv_bytes

SKIPPED = "skipped"

Source = Literal["quiz", "exam", "reopened"]
Time = Annotated[float, Meta(ge=0, le=2e11)]
"""It counts seconds from 1970, as far as dates can be written."""
Count = Annotated[int, Meta(ge=0, le=10**9)]


class Attempt(Struct, frozen=True):
    time: Time
    family: str
    parameters: dict[str, Any]
    typed: str
    verdict: str
    traps: list[str]
    """These are the traps that the answer shows the learner to have fallen for."""
    possible_traps: list[str]
    """These are the traps that would have changed the question's answer."""
    tries: Count
    hints: Count
    seconds: float
    ideas: dict[str, bool | None] = {}
    """Each statement's idea was judged rightly or wrongly, or is None if the answer cannot say."""
    choices: Count = 0
    source: Source = "quiz"
    ticket: str = ""
    """The question is stored under this name."""
    either: list[str] = []
    """Any one of these traps gives the answer, and nothing shows which it was."""

    @property
    def right(self) -> bool:
        return self.verdict == "correct"

    @property
    def to_retry(self) -> list[str]:
        """These are the skills that were missed, and the ideas that were left in doubt."""
        return [*self.traps, *(idea for idea, right in self.ideas.items() if not right)]


class CardReview(Struct, frozen=True):
    """A flashcard's schedule is rebuilt from its reviews, which are only ever added."""

    time: Time
    card: str
    rating: Literal[1, 2, 3, 4]
    """These are the ratings of FSRS: again, hard, good and easy."""


def stamp(time: float, latest: float) -> float:
    """Return the time, or else just after the `latest` stamp, so that no clock reorders events."""
    return max(time, nextafter(latest, inf))


def log_csv(attempts: Iterable[Attempt]) -> bytes:
    rows = (
        (
            datetime.fromtimestamp(each.time, UTC).isoformat(timespec="seconds"),
            *(each.family, dumps(each.parameters), each.typed, each.verdict),
            *(" ".join(each.traps), " ".join(each.possible_traps)),
            *(each.tries, each.hints, each.seconds),
            *(dumps(each.ideas), each.choices, each.source, each.ticket, " ".join(each.either)),
        )
        for each in attempts
    )
    return csv_bytes([Attempt.__struct_fields__, *rows])
