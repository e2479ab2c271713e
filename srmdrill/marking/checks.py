"""Marks that may not be what a student deserves, and files that seem to answer another key."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from math import comb, prod

from srmdrill.base.errors import SrmdrillError
from srmdrill.marking.identity import Placed, Register
from srmdrill.marking.ledger import Finding, Ledger, Row
from srmdrill.marking.scripts import Script
from srmdrill.paper.codes import is_sound, tidy_code
from srmdrill.paper.keyfile import Key
from srmdrill.questions.posed import Posed

_SHORTENED = re.compile(r"\d[.,]\d+E\+(?:0[5-9]|[1-9]\d)")
_DECIMALS = re.compile(r"\d[.,](\d+)")
_THOUSANDS = re.compile(r"(-?[1-9]\d{0,2})(\d{3})")
_CHOSEN, _TYPED = 0.2, 0.03
"""The chance that a stray answer is right."""


def _luck(question: Posed) -> float:
    return _CHOSEN if question.choices or question.statements else _TYPED


def _sense(placed: Placed) -> dict[int, bool]:
    """Say whether each answer is right, or is a trap's value that was typed.

    A wrong choice does not count, since most are traps' values on any sheet.
    """
    return {
        i: x.verdict == "correct" or (x.verdict == "trapped" and _luck(question) == _TYPED)
        for i, (question, x) in enumerate(zip(placed.sheet.questions, placed.grades, strict=True))
        if x.verdict != "blank"
    }


def _is_proven(placed: Placed, key: Key) -> bool:
    """Say whether the row's code shows that it answers this key."""
    return key.has_own_codes and placed.row.response.code == tidy_code(placed.sheet.code)


class Checks:
    def __init__(self, key: Key, ledger: Ledger) -> None:
        self._key, self._positions = key, {sheet.code: i for i, sheet in enumerate(key.sheets)}
        self._ledger = ledger

    @cached_property
    def _having(self) -> dict[object, list[int]]:
        """The positions of the sheets that have each answer, or its letter, for each question."""
        having = defaultdict[object, list[int]](list)
        for position, sheet in enumerate(self._key.sheets):
            for i, question in enumerate(sheet.questions):
                having[i, question.letter or question.answer].append(position)
        return having

    @cached_property
    def _decimals(self) -> dict[object, set[int]]:
        """The numbers of decimals in each column. A CSV file holds only those that were shown."""
        decimals = defaultdict[object, set[int]](lambda: {0})
        for row in self._ledger.live():
            for i, cell in enumerate(row.response.answers):
                decimals[row.file, i].update(map(len, _DECIMALS.findall(cell)))
        return decimals

    def findings(self, script: Script) -> Iterator[Finding]:
        unsettled = (number - 1 for number in script.shares if number not in script.credited)
        rows = [each.row for each in script.sources]
        cells = [Finding(rows[i], *x) for i in unsettled for x in self._cell(script, i)]
        if not script.took_part:
            _, kind, cause = cells[0] if cells else (None, "no-answers", "The row has no answers.")
            yield Finding(script.row, kind, f"{cause} No mark is imported for it.")
            return
        yield from (Finding(each.row, *x) for each in script.counting for x in self._row(each))
        yield from cells

    def _row(self, placed: Placed) -> Iterator[tuple[str, str]]:
        response, code, sense = placed.row.response, placed.sheet.code, _sense(placed)
        if placed.doubt:
            yield "not-on-roster", f"{placed.doubt}. The rest fits, so it counts."
        if response.misfit:
            yield "short", "The row has fewer cells than the header, so its last answers are blank."
        if placed.assigned:
            return
        if response.code not in ("", tidy_code(code)):
            yield "unknown-code", f"No sheet has the code {response.code[:20]}, so {code} is used."
        senseless = [i for i, makes_sense in sense.items() if not makes_sense]
        better = self._better(placed, senseless) if 2 * len(senseless) > len(sense) else ()
        if best := max(better, key=lambda each: each.right, default=None):
            code, owner = best.sheet.code, f" ({best.sheet.student})" if best.sheet.student else ""
            cause = f"The answers fit sheet {code}{owner}, where {best.right} are right. If so, use"
            yield "fits-other-sheet", f'{cause} --assign "{placed.row.reference}={code}".'
        elif len(senseless) == len(sense) > 2 and not _is_proven(placed, self._key):
            yield "all-wrong", f"No answer is right or a known mistake. Was {code} their sheet?"

    def _better(self, placed: Placed, senseless: list[int]) -> Iterator[Placed]:
        """The row on other sheets, where more of its answers are right than luck would explain."""
        sheets, here = self._key.sheets, self._positions[placed.sheet.code]
        typed = placed.row.response.answers
        given = [(i, x) for i in senseless for x in {typed[i].upper(), placed.grades[i].value}]
        likely = Counter(x for each in given for x in self._having.get(each, [])[:100])
        beside = [x for x in (here - 1, here + 1) if 0 <= x < len(sheets)]
        neighbours = [x for x in beside if not (sheets[x].replaces or placed.sheet.replaces)]
        for position in dict.fromkeys([*neighbours, *dict(likely.most_common(2))]):
            other = Placed(placed.row, sheets[position])
            gained = [i for i in senseless if other.grades[i].verdict == "correct"]
            luck = prod(_luck(other.sheet.questions[i]) for i in gained)
            rivals = neighbours if position in neighbours else sheets
            tries = comb(len(senseless), len(gained)) * len(rivals)
            if other.right >= placed.right + 2 and luck * tries < 0.1:
                yield other

    def _cell(self, script: Script, i: int) -> Iterator[tuple[str, str]]:
        typed, grade, question = script.typed[i], script.grades[i], script.sheet.questions[i]
        row, said = script.sources[i].row, f"Q{i + 1}, {typed[:40]!r}, earns nothing for now."
        parts = _THOUSANDS.fullmatch(typed)  # Where commas are decimal, 1.128 is saved as 1128.
        if gift := script.by_hand.get(i + 1):
            if gift.answer not in (None, typed) and gift.share != (grade.verdict == "correct"):
                kept = f"keeps the {script.points[i + 1]:g} that you gave for {gift.answer[:40]!r}"
                yield "changed", f"Q{i + 1} is now {typed[:40]!r}, but {kept}. Or use --undo."
        elif not typed and all(i + 1 in each.row.unread for each in script.counting):
            yield "unread", f"Q{i + 1} was dropped when this row was read. Mark its file again."
        elif script.is_in_doubt(i):
            cause = f"Q{i + 1} was not read from the scan: {typed[:80].lstrip('? ') or 'a doubt'}."
            yield "unreadable", f"{cause} Settle it and mark the file again, or type it in."
        elif grade.verdict in ("correct", "blank"):
            return
        elif grade.verdict == "unreadable" or grade.near in ("separator", "scale"):
            kind = "altered" if i + 1 in row.response.altered else grade.near or "unreadable"
            yield kind, f"{said} {grade.feedback}"
        elif _SHORTENED.fullmatch(typed):
            yield "altered", f"{said} A spreadsheet may have shortened it."
        elif parts and question.grade(".".join(parts.groups())).verdict == "correct":
            yield "altered", f"{said} A spreadsheet may have dropped its decimal point."
        elif grade.near == "places" and max(self._decimals[row.file, i]) < (question.places or 0):
            cause = "No answer in its column has so many, so a spreadsheet may have rounded them."
            yield "rounded", f"{said} {grade.feedback} {cause}"


def refuse_another_key(key: Key, register: Register, file: str, rows: list[Row]) -> None:
    codes = [code for row in rows if is_sound(code := row.response.code)]
    foreign = [code for code in codes if code not in register.sheets]
    placed = [x for x in map(register.whose, rows) if isinstance(x, Placed) and x.row.answered]
    unproven = [each for each in placed if not _is_proven(each, key)]
    sense: dict[float, list[bool]] = {_CHOSEN: [], _TYPED: []}
    if 2 * len(unproven) > max(len(placed), 2):
        for each in (x for x in unproven[:100] if x.is_readable):
            for i, makes_sense in _sense(each).items():
                sense[_luck(each.sheet.questions[i])].append(makes_sense)
    chosen, typed = sense.values()
    if 2 * len(foreign) > len(codes):
        cause = f"the key lacks {len(foreign):,} of its {len(codes):,} codes, such as {foreign[0]}"
    elif len(typed) >= 6 and sum(typed) <= 0.2 * len(typed):
        cause = f"of {len(typed):,} answers, {sum(typed):,} are right or a known mistake"
    elif len(typed) < 6 and len(chosen) >= 20 and sum(chosen) <= 0.3 * len(chosen):
        cause = f"of {len(chosen):,} choices, {sum(chosen):,} are right, as luck would have it"
    else:
        return
    raise SrmdrillError(
        f"{file} seems to answer another class set than {key.title!r}: {cause}. Nothing was marked."
        " Give the key.json of the sheets that were handed out or, if this is it, add --trust-key."
    )
