"""An answer is a number, a set of names or an option. Each kind finds and offers its values."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import combinations, islice
from random import Random
from typing import Any, cast

from msgspec.structs import asdict, replace

from srmdrill.base.errors import BankError, Blame, FormulaError, Undefined
from srmdrill.base.names import LETTERS, Names, is_name, show_names
from srmdrill.document.blocks import Document, Heading, Line
from srmdrill.document.text import plain_line
from srmdrill.formula.evaluate import Scope, evaluate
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
from srmdrill.formula.tree import Node
from srmdrill.formula.values import Value
from srmdrill.formula.working import Working
from srmdrill.prose.render import Renderer
from srmdrill.questions.band import Band, band_of, is_crowded
from srmdrill.questions.case import Answer, Answers, Case, in_places
from srmdrill.questions.choices import ExactChoices, rounded_choices
from srmdrill.questions.last_choice import WithLastChoice
from srmdrill.questions.method import Method
from srmdrill.questions.parameters import to_json
from srmdrill.questions.parts import PartAnswers
from srmdrill.questions.question import Context
from srmdrill.questions.ranges import Range, ranges_for
from srmdrill.questions.schema import CalculationSpec

_MOST_PLACES = 10
_EXCLUDES = {
    "no_level": "names options option figure parts places",
    "options": "names places tolerance choices parts",
    "option": "names places tolerance choices parts figure",
    "figure": "names places tolerance choices parts last",
    "parts": "names choices fillers ranges",
    "ranges": "names choices fillers last",
    "names": "last",
}
"""Each of these keys makes a kind of answer that has no use for those listed."""
_ROUNDED_ONLY = ("tolerance", "least_band", "digits", "fillers", "parts", "ranges")


def answers_for(method: Method, spec: CalculationSpec, context: Context) -> Answers:
    given = {x for x, y in asdict(spec).items() if y is not None and y is not False and y != ""}
    for key in filter(given.__contains__, _EXCLUDES):
        for other in filter(given.__contains__, _EXCLUDES[key].split()):
            raise BankError(method.file, key, f"'{other}' is for other kinds of answer. Remove it.")
    if "places" not in given:
        for key in filter(given.__contains__, _ROUNDED_ONLY):
            raise BankError(method.file, key, "it is for a rounded answer. Add 'places'.")
    kinds: dict[str, type[Answers]] = {
        "figure": FigureAnswers,
        "options": OptionAnswers,
        "option": OptionAnswers,
        "names": NameAnswers,
        "parts": PartAnswers,
        "ranges": RangeAnswers,
    }
    answers = next((kinds[x] for x in kinds if x in given), NumberAnswers)(method, spec, context)
    if spec.last == "none" and answers.always_choices:
        raise BankError(method.file, "last", '"none" is for numbers. Add such an option instead.')
    return WithLastChoice(answers) if spec.last else answers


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
        return type(self)(self.method, replace(self.spec, places=places), self.context)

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
            if is_crowded(value, case.answer):
                band = band.narrowed(case.slipped[trap])
            bands[self.text(value)] = band.halfway_to(values).ends
        return bands

    def fields(self, case: Case) -> dict[str, Any]:
        accept = case.band.ends if isinstance(case.band, Band) else None
        return {
            "places": self.spec.places,
            "accept": accept,
            "asks_level": bool(self.spec.no_level),
        }

    def closing(self, case: Case, unit: str) -> str:
        if (places := self.spec.places) is None:
            return "Give the exact value, as a fraction." if "/" in self.text(case.answer) else ""
        to = in_places(places)
        return f"Give a percentage, rounded to {to}." if "percent" in unit else f"Round to {to}."

    def _fillers(self, case: Case) -> Sequence[Any]:
        values = _list_at(self.method, case.scope, "fillers", self.spec.fillers or [])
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
        bounds = case.bounds(self.spec.bounds)
        if isinstance(case.band, Band):
            fillers = [rounded(x, case.band.places) for x in self._fillers(case)]
            return rounded_choices(case.band, slips, fillers, bounds, rng)
        singles = len(case.traps)
        return ExactChoices(case.answer, slips, singles, bounds, misreadings, rng).choose()


class RangeAnswers(NumberAnswers):
    def line(self, answer: Real | Range) -> Line:
        return (answer.text if isinstance(answer, Range) else self.text(answer),)

    def fields(self, case: Case) -> dict[str, Any]:
        return super().fields(case) | {"ranges": True}

    def choices(
        self, case: Case, slips: list[Real], misreadings: Iterable[Real], rng: Random
    ) -> list[Range]:
        traps, bounds = [*case.traps.values()], case.bounds(self.spec.bounds)
        return ranges_for(cast(Band, case.band), traps, bounds, rng)

    def position(self, case: Case, offered: list[Range]) -> int:
        return [each.is_right for each in offered].index(True)


class NameAnswers(Answers):
    kind, instruction = "names", "names (or none)"

    def value(self, scope: Scope) -> Names:
        if not isinstance(value := scope["answer"], frozenset):
            raise FormulaError("where 'names' is given, the answer must be a set: use names().")
        return value

    def text(self, answer: Names) -> str:
        return show_names(answer)

    def _names(self, case: Case) -> tuple[str, ...]:
        names = _list_at(self.method, case.scope, "names", self.spec.names or [])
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
        renderer = _renderer_at(self, scope, value)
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
        given = _list_at(self.method, case.scope, "options", self.spec.options or [])
        others = [self._worded(each, case.scope) for each in rng.sample(given, len(given))[:20]]
        singles = len({*case.traps.values()})
        chosen = [*dict.fromkeys([case.answer, *slips[:singles], *others, *slips[singles:]])]
        if len(chosen) < 2:
            raise BankError(self.method.file, "options", "there is only one. Add more.")
        return _shuffled(self, chosen, rng)


class FigureAnswers(Answers):
    """The choices name figures that follow the prompt, in an order that the values fix."""

    kind, instruction, always_choices = "option", "a letter", True
    shown: dict[Document, Value]
    """Each figure is listed with the value that it draws."""
    right: Document

    def suited_to(self, scope: Scope) -> Answers:
        deciding = (name for name in self.spec.visible if name in self.method.needed)
        rng = Random(repr([to_json(scope[name]) for name in deciding]))
        slips = []
        for trap in self.method.traps:
            with suppress(Undefined):
                slips.append(self.method.slipped(scope, trap)["answer"])
        found: dict[Document, Value] = {}
        for value in (scope["answer"], *slips, *self._others(scope)):
            if len(found) < len(LETTERS):
                found.setdefault(self._drawn(value, scope), value)
        if len(found) < 2:
            raise BankError(self.method.file, "options", "there is only one figure. Add more.")
        suited = FigureAnswers(self.method, self.spec, self.context)
        suited.shown = dict(rng.sample([*found.items()], len(found)))
        suited.right = next(iter(found))
        return suited

    def _others(self, scope: Scope) -> Sequence[Value]:
        """A list cannot hold matrices, so the file may give a formula for each value."""
        given = self.spec.options or []
        if isinstance(given, str):
            return _list_at(self.method, scope, "options", given)
        with Blame(self.method.file, "options"):
            return [evaluate(self.method.formula("options", each), scope) for each in given]

    def _drawn(self, value: Value, scope: Scope) -> Document:
        renderer = _renderer_at(self, scope, value)
        with Blame(self.method.file, "figure"):
            if len(drawn := renderer.document(self.spec.figure, {"answer": value})) != 1:
                raise FormulaError("it must be one figure or table, with no words around it.")
        return drawn

    def value(self, scope: Scope) -> str:
        """A slip whose figure is not shown has no effect on the answer."""
        figure = self._drawn(scope["answer"], scope)
        position = [*self.shown].index(figure if figure in self.shown else self.right)
        return f"Figure {LETTERS[position]}"

    def text(self, answer: str) -> str:
        return answer

    def worked(self, scope: Scope) -> list[tuple[Node, int | None]]:
        return []

    def exhibits(self) -> Document:
        blocks: Document = ()
        for letter, figure in zip(LETTERS, self.shown, strict=False):
            blocks += (Heading((f"Figure {letter}",)), *figure)
        return blocks

    def choices(
        self, case: Case, slips: list[str], misreadings: Iterable[str], rng: Random
    ) -> list[str]:
        return [f"Figure {letter}" for letter in LETTERS[: len(self.shown)]]


def _renderer_at(answers: Answers, scope: Scope, value: Value) -> Renderer:
    """Return a renderer for one choice, in whose formulas `answer` is that choice's value."""
    working = Working(answers.method.nudged(scope, "answer", value), decimals=True)
    return answers.context.renderer(working)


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


def _list_at(method: Method, scope: Scope, key: str, given: str | Sequence[Any]) -> Sequence[Value]:
    """Return a list that the file gives either as it is or by a formula."""
    if not isinstance(given, str):
        return given
    with Blame(method.file, key):
        if not isinstance(values := evaluate(method.formula(key, given), scope), tuple):
            raise FormulaError("the formula must give a list.")
    return values
