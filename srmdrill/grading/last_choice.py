"""This grades any kind of answer that also has "None of these" or "It cannot be determined"."""

import re
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from srmdrill.grading.kinds import Kind, Reading
from srmdrill.grading.record import LAST_CHOICES, NONE_OF_THESE, UNDETERMINED, Grade, Record
from srmdrill.reading import read_letter
from srmdrill.reading.spelling import normalise

_INFORMATION = (
    r"(?:the |this )?(?:given )?(?:info|information|data)(?: (?:is )?(?:given|provided))?"
)
_SPELLINGS = {
    NONE_OF_THESE: r"none(?: of (?:these|them|those|the above|the others)(?: choices| answers)?)?",
    UNDETERMINED: (
        r"(?:(?:it|this|the answer|we|you|i) )?"
        r"(?:(?:can ?not|can'?t|impossible to|not possible to) (?:be )?"
        r"(?:determined?|calculated?|computed?|found|known?|tell|say)"
        r"|(?:is )?(?:undetermined|indeterminate|undeterminable|not determinable|cbd))"
        rf"(?: (?:from|with) {_INFORMATION})?"
        rf"|(?:there is |there's )?(?:not enough|insufficient) {_INFORMATION}"
        rf"|{_INFORMATION} is (?:not enough|insufficient)"
    ),
}
_WRONGLY = {
    NONE_OF_THESE: "The answer is among the other choices.",
    UNDETERMINED: "The information given is enough to work it out.",
}


class WithLastChoice(Kind):
    def __init__(self, record: Record, kind: Callable[[Record], Kind]) -> None:
        """Where there is no answer, values are read as if the first trap's were the answer."""
        super().__init__(record)
        self._last = NONE_OF_THESE if record.last == "none" else UNDETERMINED
        traps = {trap: x for trap, x in record.traps.items() if x != self._last}
        doubles = {x: pair for x, pair in record.doubles.items() if x != self._last}
        self._has_value = record.answer != self._last
        answer = record.answer if self._has_value else next(iter(traps.values()), "0")
        slips = tuple(slip for slip in record.slips if slip.value != self._last)
        valued = replace(record, answer=answer, traps=traps, doubles=doubles, slips=slips)
        self._inner = kind(replace(valued, choices=record.choices[:-1]))
        self.is_worded = bool(record.choices)

    def _is_last(self, text: str) -> bool:
        return bool(re.fullmatch(_SPELLINGS[self._last], normalise(text).strip("\"'.! ")))

    def read_value(self, text: str) -> Reading:
        return Reading(self._last) if self._is_last(text) else self._inner.read_value(text)

    def read(self, text: str) -> Reading:
        choices = self.record.choices
        if self._is_last(text) and (choices or self._last == UNDETERMINED):
            return Reading(self._last)
        if choices and (lettered := read_letter(text)) and lettered[0] == len(choices) - 1:
            return super().read(text)
        return self._inner.read(text)

    def chosen(self, choice: str) -> Reading:
        return Reading(self._last if choice == LAST_CHOICES[self.record.last] else choice)

    def matches(self, reading: Reading, value: str) -> bool:
        if reading.value == NONE_OF_THESE and value == self.record.answer:
            listed = map(self._inner.chosen, self._inner.record.choices)
            return not any(self._inner.matches(choice, value) for choice in listed)
        if self._last in (reading.value, value):
            return reading.value == value
        return self._inner.matches(reading, value)

    def quoted(self, value: str) -> str:
        return f'"{value}"' if value == self._last else self._inner.quoted(value)

    def named(self, value: str) -> str:
        return "that" if value == self._last else self._inner.named(value)

    def explain(self, reading: Reading) -> Grade:
        if self._has_value and reading.value != self._last:
            return self._inner.explain(reading)
        grade = super().explain(reading)
        if reading.value == self._last and not grade.traps:
            return replace(grade, feedback=_WRONGLY[self._last])
        return grade

    def tidied(self) -> dict[str, Any]:
        if self._is_last(self.record.answer):
            return {"answer": self._last}
        return self._inner.tidied()

    def counts_as(self, text: str, value: str) -> bool:
        if self._is_last(text) or self._is_last(value):
            return self._is_last(text) and self._is_last(value)
        return self._inner.counts_as(text, value)

    def restored(self, cell: str) -> str:
        return self._inner.restored(cell)

    def is_decimal(self, most_places: int, most_digits: int) -> bool:
        """A box for a number would give away that the answer can be determined."""
        return self._last == NONE_OF_THESE and self._inner.is_decimal(most_places, most_digits)

    def tolerances(self) -> list[tuple[str, str]]:
        return self._inner.tolerances()

    @property
    def accepted(self) -> str:
        return self._inner.accepted if self._has_value else ""

    @property
    def margin(self) -> str:
        return self._inner.margin if self._has_value else ""
