"""Where the choices are ranges, any number stands for the range that holds it."""

import re
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from srmdrill.base.errors import Unreadable
from srmdrill.formula.numbers import Real
from srmdrill.grading.kinds import Kind, Reading
from srmdrill.grading.numeric import Numeric
from srmdrill.grading.record import Grade, Record, SkillsShown
from srmdrill.reading import read_number
from srmdrill.reading.spelling import normalise

_LOWER_END = re.compile(r"At least (-?\d+(?:\.\d+)?)")


class Ranges(Kind):
    is_worded = True

    def __init__(self, record: Record) -> None:
        """A range is wide enough to hold some double slip by chance, so none is named."""
        super().__init__(replace(record, doubles={}))
        self._numeric = Numeric(replace(record, choices=()))

    @cached_property
    def _lower_ends(self) -> dict[str, Real]:
        found = {choice: _LOWER_END.match(choice) for choice in self.record.choices}
        return {choice: read_number(end[1]) for choice, end in found.items() if end}

    def _holding(self, number: Real) -> Reading:
        reached = [choice for choice, end in self._lower_ends.items() if end <= number]
        return Reading(reached[-1] if reached else self.record.choices[0])

    def read_value(self, text: str) -> Reading:
        for choice in self.record.choices:
            if normalise(choice) == normalise(text).replace(", but", " but").rstrip("."):
                return Reading(choice)
        try:
            typed = self._numeric.read(text)
        except Unreadable:
            raise Unreadable("That is neither one of the ranges nor a number.") from None
        return replace(typed, value=self._holding(typed.number).value)

    def chosen(self, choice: str) -> Reading:
        is_range = choice in self.record.choices
        return Reading(choice) if is_range else self._holding(read_number(choice))

    def matches(self, reading: Reading, value: str) -> bool:
        return reading.value == self.chosen(value).value

    def counts_as(self, text: str, value: str) -> bool:
        return self.read(text).value == self.read(value).value

    def explain(self, reading: Reading) -> Grade:
        """A number that is right but for how it is written is a near miss, in whatever range."""
        if reading.number is not None and (miss := self._numeric.explain(reading)).costs_no_try:
            return replace(miss, value=reading.value)
        return super().explain(reading)

    def named(self, value: str) -> str:
        return "a value in that range"

    def tidied(self) -> dict[str, Any]:
        return self._numeric.tidied()

    def skills_shown(self, grade: Grade) -> SkillsShown:
        """The right range shows nothing about a trap that falls in it too."""
        record, right = self.record, self.chosen(self.record.answer)
        if grade.verdict != "correct":
            return super().skills_shown(grade)
        apart = (trap for trap, value in record.traps.items() if not self.matches(right, value))
        return SkillsShown(held=[*map(record.skill_name, apart)])
