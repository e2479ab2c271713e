"""Marks are put together into answers. Where anything is in doubt, there is no answer."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice, product
from math import prod

from msgspec import Struct

from srmdrill.base.names import show_names
from srmdrill.grading.record import UNDETERMINED, joined
from srmdrill.paper.bubbles import Bubble, Field, Grid

HIDDEN = "not seen clearly"

_ERASED, _ERASED_SHARE = 0.25, 0.34
"""Beside a clear mark, a trace is an erasure if it is under this darkness and this share of it."""
_ERASED_ALONE = 0.16
"""Alone in its column, it must be under this share of the faintest clear mark in its grid."""
_NUMBER = re.compile(r"(-?)(\d+|\d*\.\d+|\d+/0*[1-9]\d*)\.?")
_MOST_OFFERED = 8


class Mark(Struct, frozen=True):
    darkness: float
    fault: str = ""
    """It is empty for a clear mark, and otherwise an adjective."""


class Ink(Struct, frozen=True):
    """This is what was seen on one page."""

    marks: dict[Bubble, Mark]
    hidden: set[Bubble] = set()
    written: set[Bubble] = set()
    """These head the columns whose boxes were written in."""
    ringed: set[Bubble] = set()
    """These have ink just outside them."""


class Reading(Struct, frozen=True):
    """A blank has neither text nor doubt, and a doubt has no text."""

    text: str = ""
    doubt: str = ""
    offers: tuple[str, ...] = ()
    """The student may have meant one of these."""

    @property
    def possible(self) -> tuple[str, ...]:
        return self.offers if self.doubt else (self.text,)


def _column(column: list[Bubble], ink: Ink, faintest: float) -> Reading:
    marks = {each.value: ink.marks[each] for each in column if each in ink.marks}
    clear = [value for value, mark in marks.items() if not mark.fault]
    erased = _ERASED_ALONE * faintest
    if clear:
        erased = min(_ERASED, _ERASED_SHARE * marks[clear[0]].darkness)
    marks = {value: mark for value, mark in marks.items() if mark.darkness >= erased}
    if clear and len(marks) == 1:
        return Reading(clear[0])
    if not marks and (ringed := [each.value for each in column if each in ink.ringed]):
        return Reading(doubt="ink outside the bubbles", offers=(*ringed, ""))
    if not marks:
        return Reading(doubt="written but not filled in") if column[0] in ink.written else Reading()
    fault = next((mark.fault for mark in marks.values() if mark.fault), "")
    doubt = "two marks" if len(marks) > 1 else f"{fault} mark"
    return Reading(doubt=doubt, offers=(*marks, *([] if clear else [""])))


def _spelled(field: Field, values: Sequence[str]) -> str | None:
    """Write a grid's values as an answer is typed. Return None if they make none."""
    if not any(values):
        return ""
    text = "".join(value or " " for value in values).strip()
    match field.kind:
        case "number":
            found = _NUMBER.fullmatch(text)
            return found and found[1] + re.sub(r"^\.", "0.", found[2])
        case "id":
            return text if text.isdigit() else None
        case "word":
            return field.options[int(text.split()[1]) - 1]
        case "statements" | "names":
            held = (x for x, y in zip(field.options, values, strict=True) if y in ("T", "yes"))
            return show_names(frozenset(held)) if all(values) else None
    return text


def read_grid(grid: Grid, ink: Ink) -> Reading:
    if not ink.hidden.isdisjoint(grid.bubbles):
        return Reading(doubt=HIDDEN)
    marks = [mark for each in grid.bubbles if (mark := ink.marks.get(each))]
    faintest = min((each.darkness for each in marks if not each.fault), default=0)
    columns = [_column(each, ink, faintest) for each in grid.columns]
    digits = [i for i, each in enumerate(columns) if each.text.isdigit()]
    if digits[1:] and [i for i in digits if grid.columns[i][0] not in ink.written] == digits[-1:]:
        # Only at the end of a number would a stray mark leave no gap.
        last = columns[digits[-1]].text
        columns[digits[-1]] = Reading(doubt="filled in but not written", offers=(last, ""))
    if doubt := next((each.doubt for each in columns if each.doubt), ""):
        return Reading(doubt=doubt, offers=_offers(grid.field, columns))
    if (
        text := _spelled(grid.field, [each.text for each in columns])
    ) is None and grid.field.kind in ("statements", "names"):
        rest = _spelled(grid.field, [each.text or "F" for each in columns]) or ""
        return Reading(doubt="a row left unmarked", offers=(rest,))
    if text is None:
        closed = _spelled(grid.field, [each.text for each in columns if each.text])
        return Reading(doubt="a gap" if closed else "not a number", offers=(closed or "",))
    return Reading(text)


def _offers(field: Field, columns: Sequence[Reading]) -> tuple[str, ...]:
    """Where there are too many ways to read the marks, offer those that leave no column out."""

    def spellings(options: Iterable[Sequence[str]]) -> tuple[str, ...]:
        texts = dict.fromkeys(_spelled(field, each) for each in islice(product(*options), 100))
        return _few([each for each in texts if each is not None])

    whole = ([*filter(None, each.possible)] or each.possible for each in columns)
    return spellings(each.possible for each in columns) or spellings(whole)


def _few(offers: Sequence[str]) -> tuple[str, ...]:
    """A list that was cut short might lack the right one, so none is offered."""
    return (*offers,) if len(offers) <= _MOST_OFFERED else ()


def _whole(parts: Sequence[str]) -> str | None:
    given = [each for each in parts if each]
    if UNDETERMINED in given or not given:
        return None if given[1:] else "".join(given)
    return joined(given) if given[1:] else given[0]


def read_answer(grids: Sequence[Grid], readings: Sequence[Reading]) -> Reading:
    """Put together the grids of one question."""
    needed = [i for i, grid in enumerate(grids) if grid.field.kind != "undetermined"]

    def text(parts: Sequence[str]) -> str | None:
        return _whole(parts) if len({bool(parts[i]) for i in needed}) == 1 else None

    if doubt := next((each.doubt for each in readings if each.doubt), ""):
        options = [each.possible for each in readings]
        ways = product(*options) if prod(map(len, options)) <= 100 else ()
        return Reading(doubt=doubt, offers=_few([x for x in map(text, ways) if x is not None]))
    parts = [each.text for each in readings]
    if (whole := text(parts)) is not None:
        return Reading(whole)
    if UNDETERMINED in parts:
        return Reading(doubt="two answers", offers=(text(parts[:-1]) or "", UNDETERMINED))
    return Reading(doubt="a part left blank")
