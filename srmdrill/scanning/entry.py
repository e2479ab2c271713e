"""A candidate gives the answers to their own printed sheet, as letters or as pictures."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from srmdrill.base.errors import SrmdrillError
from srmdrill.base.phrases import counted
from srmdrill.paper.codes import tidy_code
from srmdrill.paper.keyfile import Key, Sheet
from srmdrill.scanning.answers import Reading
from srmdrill.scanning.responses import read_scans

_LETTERS = re.compile(r"[A-Ea-e.?_-]*")
_ANSWER = re.compile(r"[Qq]?(\d{1,3})\s*=(.*)", re.DOTALL)


class Entry(Struct, frozen=True):
    sheet: Sheet
    readings: list[Reading]

    def corrected(self, answers: Sequence[str]) -> "Entry":
        """Each of `answers` is written as Q3=B."""
        readings = [*self.readings]
        for each in answers:
            if not (said := _ANSWER.fullmatch(each)) or not 0 < int(said[1]) <= len(readings):
                raise SrmdrillError(
                    f"Write {each[:40]!r} as Q3=B, with a question from 1 to {len(readings)}."
                )
            readings[int(said[1]) - 1] = Reading(said[2].strip())
        return Entry(self.sheet, readings)


def entry_of(key: Key, given: Sequence[str], code: str | None) -> Entry:
    """`given` holds letters, in as many groups as the candidate likes, or else names files."""
    if _LETTERS.fullmatch(letters := re.sub(r"[\s,]", "", "".join(given))):
        return _from_letters(_sheet(key, code), letters.upper())
    if lost := [each for each in given if not os.path.exists(each)]:  # noqa: PTH110
        other = next((each for each in lost if not _LETTERS.fullmatch(each)), lost[0])
        raise SrmdrillError(
            f"{other[:80]!r} is neither a file nor letters from A to E, with a dot for a blank."
        )
    with TemporaryDirectory() as pictures:
        rows = read_scans(key, [*map(Path, given)], Path(pictures)).rows
    if len(rows := [x for x in rows if not code or x.sheet is _sheet(key, code)]) != 1:
        raise SrmdrillError(
            f"The pictures show {counted(len(rows), 'paper')}{f' of sheet {code}' if code else ''}"
            ". Give just your own pages, once each."
        )
    return Entry(rows[0].sheet, [each.reading for each in rows[0].answers])


def _sheet(key: Key, code: str | None) -> Sheet:
    fitting = [x for x in key.sheets if not code or tidy_code(x.code) == tidy_code(code)]
    if len(fitting) != 1:
        raise SrmdrillError(
            f"Say which sheet you sat, by the code at its top, as in --sheet {key.sheets[0].code}."
        )
    return fitting[0]


def _from_letters(sheet: Sheet, letters: str) -> Entry:
    if len(letters) != len(sheet.questions):
        raise SrmdrillError(
            f"That is {counted(len(letters), 'answer')}, but the paper has {len(sheet.questions)}. "
            "Give a letter for each question, or a dot if you left it blank."
        )
    return Entry(sheet, [Reading(each if each.isalpha() else "") for each in letters])
