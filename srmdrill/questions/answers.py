"""An answer is a number, a set of names or an option. Each kind finds and offers its values."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations, islice
from random import Random
from typing import Any

from msgspec.structs import replace

from srmdrill.base.errors import BankError, Blame, FormulaError
from srmdrill.base.names import LETTERS, Names, is_name, show_names
from srmdrill.document.blocks import Line
from srmdrill.document.text import plain_line
from srmdrill.formula.evaluate import Scope, evaluate, number
from srmdrill.formula.numbers import (
    Real,
    approximate,
    exact,
    is_unwieldy,
    rounded,
    settled,
    show_number,
    unit,
)
from srmdrill.formula.values import Value
from srmdrill.formula.working import Working
from srmdrill.questions.band import Band, band_of
from srmdrill.questions.case import Answer, Answers, Case
from srmdrill.questions.choices import ExactChoices, rounded_choices
from srmdrill.questions.method import Method
from srmdrill.questions.question import Context
from srmdrill.questions.schema import CalculationSpec

_MOST_PLACES = 10


def answers_for(method: Method, spec: CalculationSpec, context: Context) -> Answers:
    is_option = spec.options is not None or bool(spec.option)
    numeric = (spec.places, spec.tolerance, spec.choices)
    if is_option and (spec.names is not None or any(x is not None for x in numeric)):
        problem = "'names', 'places', 'tolerance' and 'choices' are for other kinds. Remove them."
        raise BankError(method.file, "options", problem)
    for key in ("tolerance", "least_band", "digits", "fillers"):
        if getattr(spec, key) not in (None, "") and spec.places is None:
            raise BankError(method.file, key, "it is for a rounded answer. Add 'places'.")
    kind = OptionAnswers if is_option else NumberAnswers if spec.names is None else NameAnswers
    return kind(method, spec, context)


class NumberAnswers(Answers):
    kind, instruction = "number", "a number or a sum"

    def suited_to(self, scope: Scope) -> Answers:
        """Add as many places as a small answer needs to keep its `digits`."""
        places, digits = self.spec.places, self.spec.digits
        if places is None or not digits or not isinstance(value := scope["answer"], Real):
            return self
        if abs(approximate(value)) >= 10.0 ** (digits - 1 - places):
            return self
        whole = rounded(value, _MOST_PLACES)
        while (key := rounded(value, places)) != whole and abs(key) < unit(places + 1 - digits):
            places += 1
        return NumberAnswers(self.method, replace(self.spec, places=places), self.context)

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

    def band(self, case: Case) -> Band | None:
        if self.spec.places is None:
            return None
        return band_of(case.answer, case.scope, self.method, self.spec).clear_of(
            case.traps.values()
        )

    def trap_bands(self, case: Case) -> dict[str, tuple[str, str]]:
        if self.spec.places is None:
            return {}
        values, bands = [case.answer, *case.traps.values()], {}
        for trap, value in case.traps.items():
            band = band_of(value, case.slipped[trap], self.method, self.spec)
            bands[self.text(value)] = band.halfway_to(values).ends
        return bands

    def fields(self, case: Case) -> dict[str, Any]:
        accept = case.band.ends if isinstance(case.band, Band) else None
        return {"places": self.spec.places, "accept": accept}

    def closing(self, case: Case, unit: str) -> str:
        if (places := self.spec.places) is None:
            return "Give the exact value, as a fraction." if "/" in self.text(case.answer) else ""
        to = {0: "a whole number", 1: "1 decimal place"}.get(places, f"{places} decimal places")
        return f"Give a percentage, rounded to {to}." if "percent" in unit else f"Round to {to}."

    def _fillers(self, case: Case) -> Sequence[Any]:
        values = _list_at(case, "fillers", self.spec.fillers or [])
        if not all(isinstance(each, Real) for each in values):
            raise BankError(self.method.file, "fillers", "the formula must give a list of numbers.")
        return values

    def choices(
        self, case: Case, slips: list[Real], misreadings: Iterable[Real], rng: Random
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
        if isinstance(case.band, Band):
            fillers = [rounded(x, case.band.places) for x in self._fillers(case)]
            return rounded_choices(case.band, slips, fillers, (low, high), rng)
        singles = len(case.traps)
        return ExactChoices(case.answer, slips, singles, (low, high), misreadings, rng).choose()


class NameAnswers(Answers):
    kind, instruction = "names", "names (or none)"

    def value(self, scope: Scope) -> Names:
        if not isinstance(value := scope["answer"], frozenset):
            raise FormulaError("where 'names' is given, the answer must be a set: use names().")
        return value

    def text(self, answer: Names) -> str:
        return show_names(answer)

    def _names(self, case: Case) -> tuple[str, ...]:
        names = _list_at(case, "names", self.spec.names or [])
        with Blame(self.method.file, "names"):
            if not all(map(is_name, names)):
                raise FormulaError('list single words other than "none": ["lasso", "ridge"].')
            for name in sorted(frozenset().union(case.answer, *case.traps.values()) - {*names}):
                raise FormulaError(f"the answer or a trap holds {name!r}. Add it to the list.")
        return tuple(names)

    def fields(self, case: Case) -> dict[str, Any]:
        return {"names": self._names(case)}

    def closing(self, case: Case, unit: str) -> str:
        names = ", ".join(self._names(case))
        return f"List all that apply from {names}, with commas between them, or write none."

    def choices(
        self, case: Case, slips: list[Names], misreadings: Iterable[Names], rng: Random
    ) -> list[Names]:
        chosen, names = [case.answer, *slips], self._names(case)
        for size in sorted(range(len(names) + 1), key=lambda size: abs(size - len(case.answer))):
            if len(chosen) < len(LETTERS):
                others = [frozenset(each) for each in islice(combinations(names, size), 100)]
                rng.shuffle(others)
                chosen += [each for each in others if each not in chosen]
        if len(chosen) < len(LETTERS):
            raise FormulaError("five choices need at least three names. Add one to 'names'.")
        return _shuffled(self, chosen, rng)


class OptionText(str):
    """This is the text of an option, which also knows how it is typeset."""

    line: Line


class OptionAnswers(Answers):
    kind, instruction, always_choices = "option", "a letter", True

    def value(self, scope: Scope) -> OptionText:
        return self._worded(scope["answer"], scope)

    def _worded(self, value: Value, scope: Scope) -> OptionText:
        renderer = self.context.renderer(Working(scope, decimals=True))
        line = renderer.line(self.spec.option or "{{ answer }}", {"answer": value})
        if not (worded := OptionText(plain_line(line))):
            raise FormulaError("an option is empty. Give it words.")
        worded.line = line
        return worded

    def text(self, answer: OptionText) -> str:
        return str(answer)

    def line(self, answer: OptionText) -> Line:
        return answer.line

    def choices(
        self, case: Case, slips: list[OptionText], misreadings: Iterable[OptionText], rng: Random
    ) -> list[OptionText]:
        given = _list_at(case, "options", self.spec.options or [])
        others = [self._worded(each, case.scope) for each in rng.sample(given, len(given))[:20]]
        singles = len({*case.traps.values()})
        chosen = [*dict.fromkeys([case.answer, *slips[:singles], *others, *slips[singles:]])]
        if len(chosen) < 2:
            raise BankError(self.method.file, "options", "there is only one. Add more.")
        return _shuffled(self, chosen, rng)


def _shuffled(answers: Answers, chosen: list[Answer], rng: Random) -> list[Answer]:
    """Shuffle the first five, except that numbers ascend and a choice called B is B."""
    chosen = rng.sample(chosen[: len(LETTERS)], len(chosen[: len(LETTERS)]))
    if all(re.fullmatch(r"-?\d+(\.\d+)?", answers.text(each)) for each in chosen):
        return sorted(chosen, key=lambda each: float(answers.text(each)))
    for place, letter in enumerate(LETTERS[: len(chosen)]):
        texts = [answers.text(each).upper() for each in chosen]
        if letter in texts:
            found = texts.index(letter)
            chosen[place], chosen[found] = chosen[found], chosen[place]
    return chosen


def _list_at(case: Case, key: str, given: str | Sequence[Any]) -> Sequence[Value]:
    """Return a list that the file gives either as it is or by a formula."""
    if not isinstance(given, str):
        return given
    with Blame(case.method.file, key):
        if not isinstance(values := evaluate(case.method.formula(key, given), case.scope), tuple):
            raise FormulaError("the formula must give a list.")
    return values
