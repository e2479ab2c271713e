"""A plan file lists an assessment's questions, in order, with their points and form."""

import datetime
import re
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from srmdrill.bank.parsing import MAX_BYTES, parse_toml, text_of
from srmdrill.base.errors import BankError, Blame, SrmdrillError, suggest
from srmdrill.document.blocks import Document
from srmdrill.grading.record import MAX_POINTS, Points

MAX_QUESTIONS = 100
_Short = Annotated[str, Meta(max_length=200)]
_Selector = Annotated[str, Meta(pattern=r"\S", max_length=200)]
MAX_ROOM = 15
Room = Annotated[float, Meta(ge=0, le=MAX_ROOM)]
Pin = int | float | _Short | list[Any]


class Entry(Struct, frozen=True):
    """An entry is one [[question]] table."""

    source: _Selector | Annotated[list[_Selector], Meta(min_length=1, max_length=100)] = field(
        name="from"
    )
    count: Annotated[int, Meta(ge=1, le=MAX_QUESTIONS)] = 1
    points: Points = 1
    choice: bool | None = None
    section: _Short = ""
    """This heading is printed above it."""
    level: Literal[1, 2, 3] | None = None
    pin: dict[str, Pin] = {}
    room: Room | None = None
    place: str = "the plan"
    """An error about it names this place."""
    pin_place: str = "the plan"

    @property
    def selectors(self) -> list[str]:
        return [x.strip() for x in ([self.source] if isinstance(self.source, str) else self.source)]


class Plan(Struct, frozen=True):
    entries: list[Entry] = field(name="question")
    title: _Short = ""
    date: _Short = ""
    instructions: Annotated[str, Meta(max_length=5_000)] = ""
    choice: bool | None = None
    """This applies to the entries that do not say."""
    tables: bool = False


_YES_OR_NO = "true or false, with no quotes"
_TEXT = "text in quotes, of up to 200 characters"
_KEYS: dict[type, dict[str, str]] = {
    Plan: {
        "title": _TEXT,
        "date": f"a date such as 2027-03-05, or {_TEXT}",
        "instructions": "text in quotes, of up to 5,000 characters",
        "choice": _YES_OR_NO,
        "tables": _YES_OR_NO,
    },
    Entry: {
        "from": 'a selector in quotes, as in "forward", or a list of up to 100 in [ ]',
        "count": f"a whole number from 1 to {MAX_QUESTIONS}, with no quotes",
        "points": f"a number from 0.01 to {MAX_POINTS:,}, with up to two places and no quotes",
        "choice": _YES_OR_NO,
        "section": _TEXT,
        "level": "1, 2 or 3, with no quotes",
        "pin": 'parameters and their values in { }, as in: pin = { p = 12, task = "remove" }',
        "room": f"a number of centimetres from 0 to {MAX_ROOM}, with no quotes",
    },
}
"""This says what each key has to hold."""
_OPTIONS = ("bank", "paper", "roster", "seed", "variants", "versions")
_START = 'Start each with the line [[question]], and then one such as: from = "forward"'
_HEADER = re.compile(r"\s*\[\[\s*question\s*\]\]")
_Shape = TypeVar("_Shape", Plan, Entry)


def read_plan(path: str | PathLike[str]) -> Plan:
    """Read a plan. Its selectors are checked later, against the banks that it is used with."""
    name = str(path)
    with Path(path).open("rb") as file:
        if len(data := file.read(MAX_BYTES + 1)) > MAX_BYTES:
            raise SrmdrillError(f"{name} is over {MAX_BYTES:,} bytes, too large to be a plan.")
    table = parse_toml(text := text_of(data, name), name)
    tables = table.pop("question", [])
    if not isinstance(tables, list) or not all(isinstance(each, dict) for each in tables):
        raise BankError(name, "question", f"questions take two pairs of brackets. {_START}")
    if len(tables) > MAX_QUESTIONS:
        raise _too_many(name)
    top, *lines = _parts(text, len(tables))
    if isinstance(date := table.get("date"), datetime.date):
        time = f", {date:%H:%M}" if isinstance(date, datetime.datetime) else ""
        table["date"] = f"{date.day} {date:%B %Y}{time}"
    plan = _convert(table, Plan, name, top, "", question=[])
    with Blame(_place(name, top, "instructions", ""), "instructions"):
        instruction_blocks(plan.instructions)
    for number, (each, own) in enumerate(zip(tables, lines, strict=True), 1):
        part = f"[[question]] number {number}"
        place, pin_place = (_place(name, own, key, part) for key in ("from", "pin"))
        plan.entries.append(
            _convert(each, Entry, name, own, part, place=place, pin_place=pin_place)
        )
    if not plan.entries:
        raise BankError(name, "", f"the plan has no questions. {_START}")
    if sum(each.count for each in plan.entries) > MAX_QUESTIONS:
        raise _too_many(name)
    return plan


def instruction_blocks(text: str) -> Document:
    """Read paragraphs, lists and maths, marked as in a bank. There is nothing to fill in."""
    from srmdrill.prose.markup import assemble

    return assemble([text], marked=True)


def _too_many(name: str) -> BankError:
    return BankError(name, "count", f"a plan has up to {MAX_QUESTIONS} questions in all. Cut some.")


def _parts(text: str, questions: int) -> list[dict[int, str]]:
    """Return the numbered lines of the top and of each [[question]], if they can be told apart."""
    parts: list[dict[int, str]] = [{}]
    for number, line in enumerate(text.split("\n"), 1):
        if _HEADER.match(line):
            parts.append({})
        parts[-1][number] = line
    return parts if len(parts) == questions + 1 else [parts[0], *[{}] * questions]


def _place(name: str, lines: dict[int, str], key: str, part: str) -> str:
    """Name the line that sets `key`, or failing that the part that should."""
    sets = re.compile(rf"""[\s\[]*["']?{re.escape(key)}["']?\s*[=.\]]""")
    number = next((i for i, line in lines.items() if sets.match(line)), part and min(lines or [0]))
    return f"{name}, line {number}" if number else ", ".join(filter(None, (name, part)))


def _convert(
    table: dict[str, Any],
    shape: type[_Shape],
    name: str,
    lines: dict[int, str],
    part: str,
    **more: object,
) -> _Shape:
    wanted = _KEYS[shape]
    types = {each.encode_name: each.type for each in msgspec.structs.fields(shape)}
    for key, value in table.items():
        if key not in wanted:
            problem = _unknown_key(key, wanted)
        elif not _fits(value, types[key]):
            problem = f"this has to be {wanted[key]}."
        else:
            continue
        raise BankError(_place(name, lines, key, part), key[:60], problem)
    if shape is Entry and "from" not in table:
        problem = 'this question does not say where it is from. Add a line like: from = "forward"'
        raise BankError(_place(name, lines, "from", part), "from", problem)
    return msgspec.convert(table | more, shape)


def _fits(value: object, kind: object) -> bool:
    try:
        msgspec.convert(value, kind)
    except msgspec.ValidationError:
        return False
    return not isinstance(value, float) or round(value, 2) == value


def _unknown_key(key: str, wanted: dict[str, str]) -> str:
    if key in _KEYS[Plan]:
        return "this is for the whole plan. Move it above the first [[question]]."
    if key in _KEYS[Entry]:
        return "this is for one question. Move it below that question's [[question]] line."
    if key in _OPTIONS:
        return f"this is no part of a plan. Remove it, and give the command --{key}."
    known = wanted if "from" in wanted else [*wanted, "question"]
    return f"there is no such key. {suggest(key, known)}"
