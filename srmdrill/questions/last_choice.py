"""This adds "None of these" or "It cannot be determined" to any kind of answer."""

from collections.abc import Iterable
from copy import copy
from random import Random
from typing import Any

from msgspec import Struct

from srmdrill.base.errors import FormulaError
from srmdrill.base.names import LETTERS
from srmdrill.document.blocks import Line
from srmdrill.formula.evaluate import Scope
from srmdrill.formula.tree import Node
from srmdrill.grading.record import LAST_CHOICES, UNDETERMINED
from srmdrill.questions.case import Answer, Answers, Case, Tolerance


class Fixed(Struct, frozen=True):
    """These words stand in place of a value."""

    text: str


_UNDETERMINED = Fixed(UNDETERMINED)


class _ValuesOnly(Struct, frozen=True):
    """This is a band that can also be asked about a fixed choice."""

    band: Tolerance

    @property
    def is_sound(self) -> bool:
        return self.band.is_sound

    def holds(self, value: Answer) -> bool:
        return not isinstance(value, Fixed) and self.band.holds(value)


class WithLastChoice(Answers):
    def __init__(self, inner: Answers) -> None:
        super().__init__(inner.method, inner.spec, inner.context)
        self.inner, self.kind, self.always_choices = inner, inner.kind, inner.always_choices
        self.last, self.is_none = Fixed(LAST_CHOICES[self.spec.last]), self.spec.last == "none"
        self.instruction = inner.instruction

    def suited_to(self, scope: Scope) -> Answers:
        """An undetermined answer is asked to the places of a trap's value, to give nothing away."""
        if self._is_undetermined(scope):
            scope = self._first_trap(scope)
        return WithLastChoice(self.inner.suited_to(scope))

    def _is_undetermined(self, scope: Scope) -> bool:
        answer = scope["answer"]
        return not self.is_none and type(answer) is str and answer == "undetermined"

    def _first_trap(self, scope: Scope) -> Scope:
        """Return the working of the first trap that finds a value where there is none."""
        for trap in self.method.traps:
            if not self._is_undetermined(slipped := self.method.slipped(scope, trap)):
                return slipped
        raise FormulaError("the answer is undetermined, and no trap gives a value. Add one.")

    def _determined(self, case: Case) -> Case:
        """Return the case for the inner kind. A trap's value stands for an undetermined answer."""
        seen = copy(case)
        vars(seen).pop("band", None)
        seen.answers = self.inner
        if case.answer is _UNDETERMINED:
            seen.scope = self._first_trap(case.scope)
            seen.answer = self.inner.value(seen.scope)
        seen.traps = {x: y for x, y in case.traps.items() if y not in (_UNDETERMINED, seen.answer)}
        return seen

    def value(self, scope: Scope) -> Answer:
        return _UNDETERMINED if self._is_undetermined(scope) else self.inner.value(scope)

    def text(self, answer: Answer) -> str:
        return answer.text if isinstance(answer, Fixed) else self.inner.text(answer)

    def line(self, answer: Answer) -> Line:
        return (answer.text,) if isinstance(answer, Fixed) else self.inner.line(answer)

    def worked(self, scope: Scope) -> list[tuple[Node, int | None]]:
        return [] if self._is_undetermined(scope) else self.inner.worked(scope)

    def can_clash(self, case: Case) -> bool:
        return case.answer is not _UNDETERMINED

    def band(self, case: Case) -> Tolerance | None:
        band = None if case.answer is _UNDETERMINED else self._determined(case).band
        return band and _ValuesOnly(band)

    def trap_bands(self, case: Case) -> dict[str, tuple[str, str]]:
        return self.inner.trap_bands(self._determined(case))

    def fields(self, case: Case) -> dict[str, Any]:
        return self.inner.fields(self._determined(case)) | {"last": self.spec.last}

    def closing(self, case: Case, unit: str) -> str:
        closing = self.inner.closing(self._determined(case), unit)
        if self.is_none or self.always_choices:
            return closing
        return f'{closing} If the information is not enough, write "{UNDETERMINED}".'.lstrip()

    def choices(
        self, case: Case, slips: list[Answer], misreadings: Iterable[Answer], rng: Random
    ) -> list[Answer]:
        """Drop one of the usual five. Before "None of these", the one dropped may be the key."""
        seen = self._determined(case)
        slips = [x for x in slips if x not in (_UNDETERMINED, seen.answer)]
        misreadings = (x for x in misreadings if x is not _UNDETERMINED)
        chosen = self.inner.choices(seen, slips, misreadings, rng)
        if len(chosen) == len(LETTERS):
            may_go = [x for x in chosen if self.is_none or x != seen.answer]
            chosen.remove(rng.choice(may_go))
        return [*chosen, self.last]

    def position(self, case: Case, offered: list[Answer]) -> int:
        return offered.index(case.answer if case.answer in offered else self.last)
