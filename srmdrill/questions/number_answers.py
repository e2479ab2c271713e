"""The kind of answer that is a number, exact or rounded."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from srmdrill.base.errors import BankError, FormulaError
from srmdrill.formula.digits import show_number
from srmdrill.formula.evaluate import Scope, number
from srmdrill.formula.numbers import Real, exact, is_unwieldy, rounded, settled, unit
from srmdrill.questions.answers import Answers
from srmdrill.questions.band import Band, band_of
from srmdrill.questions.exact_choices import Counts
from srmdrill.questions.rounded_choices import spaced_choices

if TYPE_CHECKING:
    from srmdrill.questions.case import Case

_MOST_PLACES = 10


class NumberAnswers(Answers):
    kind, instruction = "number", "a number or a sum"

    def suited_to(self, scope: Scope) -> Answers:
        """With as many more places as a small answer needs to keep its `digits`."""
        places, digits = self.spec.places, self.spec.digits
        if places is None or not digits or not isinstance(value := scope["answer"], Real):
            return self
        whole = rounded(value, _MOST_PLACES)
        while (key := rounded(value, places)) != whole and abs(key) < unit(places + 1 - digits):
            places += 1
        if places == self.spec.places:
            return self
        return NumberAnswers(self.method, replace(self.spec, places=places), self.dialect)

    def value(self, scope: Scope) -> Real:
        if not isinstance(value := scope["answer"], Real):
            raise FormulaError("the answer must be a number, unless 'names' or 'options' is given.")
        if self.spec.places is not None:
            return rounded(value, self.spec.places)
        if is_unwieldy(value := settled(value)):
            raise FormulaError("the answer cannot be typed exactly. Add 'places'.")
        return value

    def text(self, answer: Real) -> str:
        return show_number(answer, self.spec.places)

    def band(self, case: "Case") -> Band | None:
        if (places := self.spec.places) is None:
            return None
        band = band_of(self.method, case.scope, places, self.spec)
        return band.clear_of(case.traps.values(), places)

    def trap_bands(self, case: "Case") -> dict[str, tuple[str, str]]:
        if (places := self.spec.places) is None:
            return {}
        values = [case.answer, *case.traps.values()]
        bands = (band_of(self.method, x, places, self.spec) for x in case.slipped.values())
        return {self.text(band.key): _ends(band.halfway_to(values)) for band in bands}

    def fields(self, case: "Case") -> dict[str, Any]:
        accept = _ends(case.band) if isinstance(case.band, Band) else None
        return {"places": self.spec.places, "accept": accept}

    def closing(self, case: "Case", unit: str) -> str:
        if (places := self.spec.places) is None:
            return "Give the exact value, as a fraction." if "/" in self.text(case.answer) else ""
        to = {0: "a whole number", 1: "1 decimal place"}.get(places, f"{places} decimal places")
        return f"Give a percentage, rounded to {to}." if "percent" in unit else f"Round to {to}."

    def _fillers(self, case: "Case") -> Sequence[Any]:
        values = self._listed("fillers", self.spec.fillers or [], case.scope)
        if not all(isinstance(each, Real) for each in values):
            raise BankError(self.method.file, "fillers", "the formula must give a list of numbers.")
        return values

    def choices(
        self, case: "Case", slips: list[Real], misreadings: Iterable[Real], rng: Random
    ) -> list[Real]:
        if self.spec.choices:
            if case.answer not in (fixed := [*map(exact, self.spec.choices)]):
                raise FormulaError(f"'choices' lacks the answer {self.text(case.answer)}. Add it.")
            return fixed
        low, high = (
            [number(self.method.formula("bounds", end), case.scope) for end in self.spec.bounds]
            if self.spec.bounds
            else (None, None)
        )
        if isinstance(case.band, Band) and self.spec.places is not None:
            likely = [rounded(x, self.spec.places) for x in self._fillers(case)]
            return spaced_choices(case.band, self.spec.places, slips, likely, (low, high), rng)
        return Counts(case.answer, slips, len(case.traps), (low, high), misreadings, rng).choose()


def _ends(band: Band) -> tuple[str, str]:
    return show_number(band.key - band.reach), show_number(band.key + band.reach)
