"""An answer of several parts is a pair, a triple, an interval, or a number with a decision."""

import re
from collections.abc import Iterable
from random import Random
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import replace

from srmdrill.base.errors import BankError, FormulaError
from srmdrill.base.names import either
from srmdrill.formula.evaluate import Scope
from srmdrill.formula.numbers import (
    Real,
    exact,
    from_units,
    in_units,
    rounded,
    settled,
    show_number,
)
from srmdrill.formula.tree import Name, Node, Number, Op, Text, op
from srmdrill.grading.record import Part, joined
from srmdrill.questions.band import Band, band_of
from srmdrill.questions.case import Answers, Case, in_places
from srmdrill.questions.choices import rounded_choices
from srmdrill.questions.method import Method, underlying
from srmdrill.questions.part_choices import Column, PartChoices, Row
from srmdrill.questions.question import Context
from srmdrill.questions.schema import CalculationSpec, PartSpec

Parts = tuple[Any, ...]
"""Each part is a rounded number, or one of its words."""

_WORDS = re.compile(r"(?![A-Ea-e]$)[A-Za-z][^,;()]{0,59}")
_FEW = 12
"""A part with fewer possible values than this, such as a model's size, may take any of them."""


class Bands(Struct, frozen=True):
    """Each number has a band of its own, and a word has none."""

    key: Parts
    each: tuple[Band | None, ...]

    @property
    def is_sound(self) -> bool:
        return all(band.is_sound for band in self.each if band)

    def holds(self, value: Parts) -> bool:
        sides = zip(self.each, self.key, value, strict=True)
        return all(band.holds(x) if band else x == key for band, key, x in sides)

    def is_clear_of(self, value: Parts) -> bool:
        """One part that lies well apart is enough to tell a slip from the key."""
        sides = zip(self.each, self.key, value, strict=True)
        return any(band.is_clear_of(x) if band else x != key for band, key, x in sides)


class PartAnswers(Answers):
    kind = "parts"

    def __init__(self, method: Method, spec: CalculationSpec, context: Context) -> None:
        super().__init__(method, spec, context)
        self.is_interval = spec.parts == "interval"
        limits = [PartSpec(f"the {x} limit", bounds=spec.bounds) for x in ("lower", "upper")]
        self.parts = spec.parts if isinstance(spec.parts, list) else limits
        self.places = [(spec.places or 0) if x.places is None else x.places for x in self.parts]
        self.instruction = ", then ".join(part.label for part in self.parts)
        if all(part.among for part in self.parts):
            raise BankError(method.file, "parts", "none of them is a number. Use 'options'.")
        for words in (part.among for part in self.parts if part.among):
            if len({*map(str.lower, words)}) < max(len(words), 2):
                raise BankError(method.file, "parts", "'among' needs two or more different words.")
            if not all(map(_WORDS.fullmatch, words)):
                problem = "each of 'among' starts with a letter, is more than a choice's letter, "
                raise BankError(method.file, "parts", problem + "and has no comma or bracket.")

    def value(self, scope: Scope) -> Parts:
        values = scope["answer"]
        if not isinstance(values, tuple) or len(values) != len(self.parts):
            raise FormulaError(f"the answer must be a list of its {len(self.parts)} parts.")
        for part, value in zip(self.parts, values, strict=True):
            is_word = isinstance(value, str) and value in part.among
            if not (is_word if part.among else isinstance(value, Real)):
                wanted = either(part.among) if part.among else "a number"
                raise FormulaError(f"{part.label} must be {wanted}.")
        found = (
            x if isinstance(x, str) else rounded(x, places)
            for x, places in zip(values, self.places, strict=True)
        )
        return tuple(sorted(found) if self.is_interval else found)

    def text(self, answer: Parts) -> str:
        sides = zip(answer, self.places, strict=True)
        return joined([x if isinstance(x, str) else show_number(x, to) for x, to in sides])

    def worked(self, scope: Scope) -> list[tuple[Node, int | None]]:
        if not (items := _items(scope.formulas["answer"], scope)):
            return []
        sides = zip(items, scope["answer"], self.places, strict=True)
        return [(Text(x) if isinstance(x, str) else item, to) for item, x, to in sides]

    def band(self, case: Case) -> Bands:
        each = tuple(self._band(case, i) for i in range(len(self.parts)))
        close = [x for x in case.traps.values() if not Bands(case.answer, each).is_clear_of(x)]
        cut = (
            band and band.clear_of(x[i] for x in close if x[i] != case.answer[i])
            for i, band in enumerate(each)
        )
        return Bands(case.answer, tuple(cut))

    def _band(self, case: Case, i: int) -> Band | None:
        if self.parts[i].among:
            return None
        item = op("at", Name("answer"), Number(exact(i + 1)))
        if self.is_interval:
            item = op("max" if i else "min", Name("answer"))
        spec = replace(self.spec, places=self.places[i])
        return band_of(case.answer[i], case.scope, self.method, spec, item)

    def _bands(self, case: Case) -> Bands:
        return cast(Bands, case.band)

    def fields(self, case: Case) -> dict[str, Any]:
        sides = zip(self.parts, self._bands(case).each, strict=True)
        described = (
            Part(x.label, band.places, band.ends, x.unit) if band else Part(x.label, among=x.among)
            for x, band in sides
        )
        return {"parts": tuple(described), "interval": self.is_interval}

    def closing(self, case: Case, unit: str) -> str:
        if self.is_interval:
            return f"Give both limits, rounded to {in_places(self.places[0])}."
        asked = (
            f"{part.label} ({either(part.among) if part.among else f'to {in_places(places)}'})"
            for part, places in zip(self.parts, self.places, strict=True)
        )
        return f"Give {', then '.join(asked)}."

    def choices(
        self, case: Case, slips: list[Parts], misreadings: Iterable[Parts], rng: Random
    ) -> list[Parts]:
        columns = [self._column(case, i, slips, rng) for i in range(len(self.parts))]
        rows = {x: self._row(x) for x in slips if self._bands(case).is_clear_of(x)}
        rows = {x: row for x, row in rows.items() if all(map(Column.allows, columns, row))}
        traps = [row for x, row in rows.items() if x in case.traps.values()]
        doubles = [row for row in rows.values() if row not in traps]
        choices = PartChoices(
            self._row(case.answer), traps, doubles, columns, self.is_interval, rng
        )
        return [*map(self._parts, choices.choose())]

    def _row(self, answer: Parts) -> Row:
        sides = zip(answer, self.parts, self.places, strict=True)
        return tuple(x.among.index(y) if x.among else in_units(y, to) for y, x, to in sides)

    def _parts(self, row: Row) -> Parts:
        sides = zip(row, self.parts, self.places, strict=True)
        return tuple(x.among[y] if x.among else from_units(y, to) for y, x, to in sides)

    def _column(self, case: Case, i: int, slips: list[Parts], rng: Random) -> Column:
        """Find plausible values of one part, which lie to either side of the key's."""
        if not (band := self._bands(case).each[i]):
            return Column(range(len(self.parts[i].among)))
        gap, bounds = band.choice_gap, case.bounds(self.parts[i].bounds)
        values = [x[i] for x in slips if x[i] != case.answer[i]]
        found = (x for _ in range(3) for x in rounded_choices(band, values, [], bounds, rng))
        plausible = sorted({in_units(x, band.places) for x in found})
        if bounds[0] is None:
            return Column(plausible, gap)
        low, high = (in_units(settled(end), band.places) for end in bounds)
        if high - low < _FEW:
            return Column(range(low, high + 1), 1, low, high)
        return Column([x for x in plausible if low <= x <= high] or plausible, gap, low, high)


def _items(formula: Node, scope: Scope) -> tuple[Node, ...]:
    """Return the formula of each item of a list, where it is written item by item."""
    found = underlying(formula, scope)
    return found.args if isinstance(found, Op) and found.name == "list" else ()
