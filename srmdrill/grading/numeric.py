"""A number is right if it is exact or lies within a band, and may else be a near miss."""

import re
from contextlib import suppress
from decimal import Decimal
from functools import cached_property, partial
from itertools import islice
from typing import Any

from msgspec.structs import replace

from srmdrill.base.errors import FormulaError, Unreadable
from srmdrill.formula import numbers
from srmdrill.formula.evaluate import constant
from srmdrill.formula.numbers import Real, decimal_places, exact, show_number, unit
from srmdrill.formula.tree import Node, Number, Op, free_names, walk
from srmdrill.grading.kinds import Kind, Reading
from srmdrill.grading.record import CROWDED_PERCENT, NO_LEVEL, Grade, Near, reach
from srmdrill.reading.numbers import read_number, read_work
from srmdrill.reading.spelling import normalise
from srmdrill.reading.units import MONEY, SCALED, expected_in, unit_of_prompt

_THREE_PLACES = re.compile(r"(?<![\d.,])\d{1,3}[.,]\d{3}(?![\d,]|\.\d)")
_PLAIN = re.compile(r"-?[0-9]{1,30}(?:\.[0-9]{1,30})?")
_WORKED_NUMERAL = re.compile(r"(\d{1,30}(?:,\d{3}){0,9}(?:\.\d{1,30})?)")
_LEVELS = r"(?:of )?(?:them|these|those|the above|(?:(?:the|these|those) )?(?:\w+ )?levels?)"
_NO_LEVEL = re.compile(
    rf"(?:at )?(?:none|no)(?: {_LEVELS})?|never(?: reject(?:s|ed)?)?"
    r"|(?:(?:it|we) )?(?:(?:(?:do|does|is|can) ?)?n[o']?t|can't|fails? to) (?:be )?reject(?:ed)?"
    rf"(?: h_?0| the null(?: hypothesis)?)?(?: at any(?: {_LEVELS})?)?"
)
_MOST_PARTS = 100
_NEAR, _SLIP_REACH = exact(0.02), exact(0.0005)


class Numeric(Kind):
    @cached_property
    def _unit(self) -> str:
        """Return the unit that the bank states, or else any that the prompt implies."""
        return self.record.unit or unit_of_prompt(self.record.prompt)

    def read(self, text: str) -> Reading:
        """Where amounts are in thousands, 32,240 can be 32.24 thousand written out in full."""
        reading, record = super().read(text), self.record
        if reading.number is None or (shift := expected_in(self._unit).shift) <= 0:
            return reading
        if SCALED.search(text):  # Unless the bank states the unit, the answer may be a plain count.
            shift = 0 if record.unit else -shift
        elif not record.unit and not MONEY.search(text):
            return reading
        rescaled = reading.number * unit(shift)
        for value in (record.answer, *record.traps.values()):
            if self.matches(reading, value):
                break
            if self._is_rescaled(rescaled, value):
                return self._reading(rescaled, text, reading.work)
        return reading

    def _is_rescaled(self, number: Real, value: str) -> bool:
        """A thousandth of any small number rounds to a key of 0, so it must be close as well."""
        if not self._is_within(number, value):
            return False
        return bool(abs(number - read_number(value)) <= abs(number) * _NEAR)

    def read_value(self, text: str) -> Reading:
        record = self.record
        if record.asks_level and _NO_LEVEL.fullmatch(normalise(text).strip("\"'.! ")):
            return Reading(NO_LEVEL)
        signed = any(each.startswith("-") for each in (record.answer, *record.traps.values()))
        expected = replace(
            expected_in(self._unit),
            signed=signed,
            negative=record.answer.startswith("-"),
            rounds=record.places is not None,
            prompt=record.prompt,
        )
        number, work = read_work(text, expected)
        return self._reading(number, text, work)

    def _reading(self, number: Real, text: str, work: tuple[Node, ...]) -> Reading:
        record, rounds = self.record, self.record.places is not None
        most = max(record.places or 0, len(record.answer.partition(".")[2])) + 4
        in_decimals = (rounds or "." in record.answer) and decimal_places(number) is None
        is_long = rounds and decimal_places(number, most + 4) is None
        shown = show_number(number, most if in_decimals or is_long else None)
        return Reading(shown, number, text, work)

    def tidied(self) -> dict[str, Any]:
        """Center the band on the answer, which may have been edited."""
        record = self.record
        read = (
            _decimal if _PLAIN.fullmatch(record.answer) else partial(read_number, unit=record.unit)
        )
        answer = show_number(read(record.answer), record.places)
        if record.accept is None:
            return {"answer": answer}
        key, far = _decimal(answer), exact(reach(record.accept))
        return {"answer": answer, "accept": (show_number(key - far), show_number(key + far))}

    @property
    def _half_unit(self) -> Decimal:
        places = self.record.places
        return Decimal(0) if places is None else Decimal(5).scaleb(-places - 1)

    @property
    def accepted(self) -> str:
        return " to ".join(self.record.accept or ()) if self.margin else ""

    @property
    def margin(self) -> str:
        band = self.record.accept
        is_wide = band and not self.record.choices and reach(band) > self._half_unit
        return f"±{reach(band):f}" if band and is_wide else ""

    def tolerances(self) -> list[tuple[str, str]]:
        record, half = self.record, self._half_unit
        bands = {**record.bands, record.answer: record.accept}
        values = (record.answer, *record.traps.values(), *record.doubles)
        key, *slips = {
            x: max(half, reach(band)) if (band := bands.get(x)) else half
            for x in values
            if "/" not in x
        }.items()
        # A trap's own value must not be taken for another trap, whose band happens to hold it.
        held = [
            (x, half)
            for i, (x, _) in enumerate(slips)
            if x not in record.doubles
            and any(abs(Decimal(x) - Decimal(y)) <= far for y, far in slips[:i])
        ]
        return [(value, f"{far:f}") for value, far in (key, *held, *slips)]

    def counts_as(self, text: str, value: str) -> bool:
        """`value` is given a band as wide as the key's."""
        moved = Numeric(replace(self.record, answer=value))
        moved = Numeric(replace(self.record, **moved.tidied()))
        return moved.matches(moved.read(text), moved.record.answer)

    def is_decimal(self, most_places: int, most_digits: int) -> bool:
        whole, _, part = self.record.answer.lstrip("-").partition(".")
        is_short = len(part) <= most_places and _digits(whole + part) <= most_digits
        return is_short and "/" not in whole

    def quoted(self, value: str) -> str:
        return f'"{value}"' if value == NO_LEVEL else value

    def matches(self, reading: Reading, value: str) -> bool:
        if reading.number is None:
            return reading.value == value
        return self._is_within(reading.number, value)

    def _is_within(self, number: Real, value: str) -> bool:
        record = self.record
        band = record.accept if value == record.answer else record.bands.get(value)
        if band and _decimal(band[0]) <= number <= _decimal(band[1]):
            return True
        return show_number(number, record.places) == value

    def slipped_to(self, reading: Reading, value: str) -> bool:
        """A slip near the key matches to 0.05%, and any other to 0.2% or its last place."""
        if self.matches(reading, value):
            return True
        if self.record.places is None or reading.number is None:
            return False
        slip, key = _decimal(value), _decimal(self.record.answer)
        far = abs(slip) * _SLIP_REACH
        if abs(slip - key) * 100 > abs(key) * CROWDED_PERCENT and _digits(value) >= 3:
            far = max(4 * far, unit(self.record.places))
        # What lies nearer to the key than to the slip is no sign of the slip.
        return bool(abs(reading.number - slip) <= min(far, abs(slip - key) / 2))

    def rules_out(self, reading: Reading, trap: str) -> bool:
        """Say whether typed work shows that the answer is in a trap's band only by chance.

        Where the trap only puts other values into the right working, such as another t value, work
        that holds a right one and none of the trap's did not fall for it.
        """
        record = self.record
        if record.places is None or not _is_worked(reading):
            return False
        right, slipped = (
            _WORKED_NUMERAL.split(re.split("[=≈]", record.workings.get(value or "", ""))[0])
            for value in (record.answer, record.traps.get(trap))
        )
        if right[::2] != slipped[::2]:
            return False
        changed = [(a, b) for a, b in zip(right[1::2], slipped[1::2], strict=True) if a != b]
        evidence = [a for a, _ in changed if _digits(a) >= 3 and a not in record.prompt]
        typed = _values_in(reading.work) if evidence else []
        has_slipped = any(_holds(typed, b) for _, b in changed)
        return not has_slipped and any(_holds(typed, a) for a in evidence)

    def explain(self, reading: Reading) -> Grade:
        """A single trap comes first, then a near miss, then a common or a double slip."""
        grade = super().explain(reading)
        if reading.number is None or self.is_own_trap(grade):
            return grade
        near, feedback = self._near(reading.number, reading)
        if not near or (near == "rounding" and grade.traps):
            return grade
        return Grade("wrong", reading.value, [], feedback, near=near)

    def _near(self, number: Real, reading: Reading) -> tuple[Near, str]:
        record, places, typed = self.record, self.record.places, reading.typed
        if len(found := _THREE_PLACES.findall(typed)) == 1:
            other = found[0].replace(".", "") if "." in found[0] else found[0].replace(",", ".")
            with suppress(Unreadable):
                if self.matches(self.read_value(typed.replace(found[0], other)), record.answer):
                    return "separator", f"{found[0]} can be read in two ways. Is it {other}?"
        answer, given = read_number(record.answer), decimal_places(number)
        # 0 or 1 for an answer of 0.4 or 0.8 is a guess, not a rounding.
        is_shorter = places and given is not None and given < places and (given or abs(answer) > 1)
        is_shorter = is_shorter and not re.search(rf"\.\d{{{places}}}\D*$", typed)  # As in 1.90.
        if is_shorter and number and numbers.within_rounding(answer, number, given or 0):
            asked = f"the question asks for {places} decimal place{'' if places == 1 else 's'}"
            return "places", f"{show_number(number)} is right as far as it goes, but {asked}."
        if "percent" in record.unit and self._is_within(number * 100, record.answer):
            return "percent", "That is the proportion, but the question asks for a percentage."
        if 0 < abs(answer) < 1 and self._is_within(number / 100, record.answer):
            return "percent", "That is right as a percentage, but the question asks for a decimal."
        shift = expected_in(self._unit).shift
        if shift > 0 and not record.unit and self._is_rescaled(number * unit(shift), record.answer):
            return "scale", f"The amounts are in {self._unit}. Give the answer on that scale."
        if places is not None and abs(number - answer) <= max(abs(answer) * _NEAR, unit(places)):
            cause = "check each number" if _is_worked(reading) else "perhaps you rounded too early"
            return "rounding", f"That is close: {cause}. Keep at least four digits until the end."
        return "", ""


def _decimal(text: str) -> Real:
    return exact(Decimal(text))


def _digits(numeral: str) -> int:
    return len(re.sub(r"\D", "", numeral).lstrip("0"))


def _is_worked(reading: Reading) -> bool:
    return any(type(part) is Op and len(part.args) > 1 for x in reading.work for part in walk(x))


def _values_in(work: tuple[Node, ...]) -> list[Number]:
    """Return the numerals of typed work, and the value of each of its parts."""
    values = []
    for part in islice((part for side in work for part in walk(side)), _MOST_PARTS):
        if type(part) is Number:
            values.append(part)
        elif not free_names(part):
            with suppress(FormulaError):
                values.append(Number(constant(part)))
    return values


def _holds(typed: list[Number], numeral: str) -> bool:
    """Return whether a typed value is `numeral`, to more places or to fewer but three digits."""
    shown, places = _decimal(numeral.replace(",", "")), len(numeral.partition(".")[2])
    for each in typed:
        is_rounded = each.places is not None and numbers.magnitude(each.value) + each.places >= 2
        fewest = min(places, each.places or 0) if is_rounded else places
        if numbers.within_rounding(abs(each.value), shown, fewest):
            return True
    return False
