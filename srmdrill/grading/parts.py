"""An answer of several parts is right if each part is. Each number has a band of its own."""

import re
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from itertools import permutations
from typing import Any, cast

from msgspec.structs import replace

from srmdrill.base.errors import Unreadable
from srmdrill.base.names import either
from srmdrill.formula.numbers import HALF, ZERO, Real, decimal_places, exact, show_number, unit
from srmdrill.grading.kinds import Kind, Reading
from srmdrill.grading.numeric import Numeric
from srmdrill.grading.record import Grade, Part, joined, reach
from srmdrill.reading.parts import (
    as_two_limits,
    center_and_margin,
    is_difference,
    on_one_scale,
    read_word,
    splits,
    without_label,
)
from srmdrill.reading.units import unit_of_label

_WORD = re.compile(r"[^\W\d]\w*")


class PartsReading(Reading, frozen=True):
    parts: tuple[Reading, ...] = ()
    is_labeled: bool = False
    """Each number came with a label that says which part it is."""
    slack: Real = ZERO
    """Limits that come from a rounded center and margin may be this much further off."""


class SeveralParts(Kind):
    def _numeric(self, part: Part, value: str | None = None) -> Numeric:
        """Return the grader of one number, with its band around `value`, or where it is."""
        record, accept = self.record, part.accept or ("0", "0")
        middle = f"{(Decimal(accept[0]) + Decimal(accept[1])) / 2:f}"
        single = replace(
            record,
            answer=value or middle,
            places=part.places,
            accept=accept,
            unit=part.unit or record.unit or unit_of_label(part.label),
            choices=(),
            traps={},
            doubles={},
            slips=(),
        )
        return Numeric(replace(single, **Numeric(single).tidied()))

    @cached_property
    def _readers(self) -> dict[Part, Numeric]:
        return {part: self._numeric(part) for part in self.record.parts if not part.among}

    @property
    def _how(self) -> str:
        if self.record.interval:
            return "Type both limits, as in (1.5, 2.5) or 1.5 to 2.5."
        asked = (
            f"{x.label} ({either(x.among)})" if x.among else x.label for x in self.record.parts
        )
        return f"Type {', then '.join(asked)}, separated by a comma and a space."

    def read_value(self, text: str) -> Reading:
        record = self.record
        if record.interval and (sides := center_and_margin(text)):
            return self._around(sides)
        dashes = not is_difference(text) if record.interval else len(self._readers) == 1
        cut = as_two_limits(text) if record.interval else text
        ways = splits(cut, len(record.parts), dashes=dashes)
        found = {x.value: x for pieces in ways if (x := self._read_pieces(pieces))}
        if len(found) != 1:
            doubt = "That can be read in more than one way. " if found else ""
            raise Unreadable(doubt + self._how)
        (reading,) = found.values()
        if _WORD.search(text) and not reading.is_labeled and self._is_misplaced(reading):
            raise Unreadable(f"It is unclear which value is which. {self._how}")
        return reading

    def _around(self, sides: list[str]) -> Reading:
        part = self.record.parts[0]
        read = self._readers[part].read_value
        center, margin = (cast(Real, read(side).number) for side in on_one_scale(sides))
        limits = (
            show_number(center + side * abs(margin), (part.places or 0) + 4) for side in (-1, 1)
        )
        parts = [self._read_piece(part, limit) for limit in limits]
        return self._whole(parts, unit(part.places or 0) * HALF)

    def _read_pieces(self, pieces: list[str]) -> PartsReading | None:
        """Numbers come in order unless their labels say otherwise. Words may come anywhere."""
        parts = self.record.parts
        if self.record.interval:
            pieces = on_one_scale(pieces)
        for order in permutations(range(len(parts))):
            numbers = [i for i, part in zip(order, parts, strict=True) if not part.among]
            labeled = self._by_label(sorted(numbers), pieces)
            if numbers == (labeled or sorted(numbers)):
                with suppress(Unreadable):
                    sides = zip(parts, order, strict=True)
                    whole = self._whole([self._read_piece(part, pieces[i]) for part, i in sides])
                    return replace(whole, is_labeled=bool(labeled))
        return None

    def _by_label(self, positions: list[int], pieces: list[str]) -> list[int]:
        """Put the pieces at `positions` in the order of the parts that they name, if they do."""
        labels = [{*_WORD.findall(part.label.lower())} for part in self._readers]
        own = [x.difference(*(y for y in labels if y is not x)) for x in labels]
        named = [[i for i in positions if x & {*_WORD.findall(pieces[i])}] for x in own]
        order = [found[0] for found in named if len(found) == 1]
        return order if sorted(order) == positions else []

    def _read_piece(self, part: Part, text: str) -> Reading:
        if part.among:
            return Reading(read_word(text, part.among, part.label))
        try:
            reading = self._readers[part].read(text)
        except Unreadable:
            reading = self._readers[part].read(without_label(text, part.label))
        if decimal_places(reading.number, part.places or 0) is None:
            return reading
        return replace(reading, value=show_number(reading.number, part.places))

    def _whole(self, parts: list[Reading], slack: Real = ZERO) -> PartsReading:
        if self.record.interval:
            parts.sort(key=lambda each: cast(Real, each.number))
        return PartsReading(joined([x.value for x in parts]), parts=tuple(parts), slack=slack)

    def _is_misplaced(self, reading: PartsReading) -> bool:
        """Say whether the values are right, but only in another order."""
        orders = (replace(reading, parts=x) for x in permutations(reading.parts))
        is_right = [self.matches(each, self.record.answer) for each in orders]
        return any(is_right) and not is_right[0]

    def quoted(self, value: str) -> str:
        return f'"{value}"' if _WORD.search(value) else value

    def matches(self, reading: Reading, value: str) -> bool:
        if not isinstance(reading, PartsReading):
            return reading.value == value
        return all(self._fits(reading, value))

    @cached_property
    def _mistaken(self) -> set[str]:
        return {*self.record.traps.values(), *(slip.value for slip in self.record.slips)}

    def _fits(self, reading: PartsReading, value: str) -> list[bool]:
        if len(values := _split(value)) != len(reading.parts):
            return [False for _ in reading.parts]
        fits = []
        for part, given, right in zip(self.record.parts, reading.parts, values, strict=True):
            if part.among or given.number is None:
                fits.append(given.value == right)
            else:
                far = _reach(part, right, is_trap=value in self._mistaken)
                fits.append(bool(abs(given.number - exact(Decimal(right))) <= far + reading.slack))
        return fits

    def explain(self, reading: Reading) -> Grade:
        """A trap comes first, then a wrong conclusion or a near miss, then what is right."""
        grade, record = super().explain(reading), self.record
        if not isinstance(reading, PartsReading) or self.is_own_trap(grade):
            return grade
        fits = self._fits(reading, record.answer)
        sides = list(zip(record.parts, reading.parts, _split(record.answer), fits, strict=False))
        wrong = [(part, given, right) for part, given, right, fit in sides if not fit]
        if self._readers and not grade.traps and all(part.among for part, *_ in wrong):
            feedback = f"Your numbers are right, but look again at {wrong[0][0].label}."
            return Grade("trapped", reading.value, ["wrong-conclusion"], feedback)
        misses = [self._numeric(x, right).explain(y) for x, y, right in wrong if not x.among]
        if len(misses) == len(wrong) and all(each.near for each in misses):
            worst = min(misses, key=lambda each: each.costs_no_try)
            if worst.costs_no_try or not grade.traps:
                label = wrong[misses.index(worst)][0].label
                feedback = f"Look again at {label}. {worst.feedback}"
                return replace(worst, value=reading.value, feedback=feedback)
        if grade.traps:
            return grade
        if not reading.is_labeled and self._is_misplaced(reading):
            return replace(grade, feedback=f"Those values are in the wrong order. {self._how}")
        if misses and (right := [x.label for x, *_, fit in sides if fit and not x.among]):
            return replace(
                grade, feedback=f"{grade.feedback} You have {' and '.join(right)} right."
            )
        return grade

    def tidied(self) -> dict[str, Any]:
        """Center each band on its number, which may have been edited."""
        given = cast(PartsReading, self.read_value(self.record.answer)).parts
        parts, values = [], []
        for part, reading in zip(self.record.parts, given, strict=True):
            moved = None if part.among else self._numeric(part, reading.value).record
            parts.append(replace(part, accept=moved.accept) if moved else part)
            values.append(moved.answer if moved else reading.value)
        return {"answer": joined(values), "parts": tuple(parts)}

    def counts_as(self, text: str, value: str) -> bool:
        return self.matches(self.read_value(text), self.read_value(value).value)

    @property
    def margin(self) -> str:
        margins = [reader.margin for reader in self._readers.values()]
        is_shown = any(margins) and not self.record.choices
        return ", ".join(margin or "±0" for margin in margins) if is_shown else ""

    @property
    def accepted(self) -> str:
        bands = (" to ".join(part.accept or ()) for part in self._readers)
        return " and ".join(bands) if self.margin else ""


def _reach(part: Part, value: str, is_trap: bool) -> Real:
    """A trap's number that is larger than the key's has a wider band in proportion, up to 1%."""
    low, high = part.accept or ("0", "0")
    far, key = reach((low, high)), abs(Decimal(low) + Decimal(high)) / 2
    return exact(max(far, abs(Decimal(value)) * far / max(key, 100 * far)) if is_trap else far)


def _split(value: str) -> list[str]:
    return value.strip("()").split(", ")
