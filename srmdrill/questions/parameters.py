"""A parameter knows how it is drawn, and which given values make sense."""

import json
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from random import Random
from typing import Any

from srmdrill.base.errors import FormulaError, SrmdrillError, Undefined
from srmdrill.formula.evaluate import Scope, evaluate, number
from srmdrill.formula.language import Language
from srmdrill.formula.numbers import (
    Real,
    approximate,
    decimal_places,
    exact,
    floor,
    rounded,
    show_number,
    to_python,
)
from srmdrill.formula.tree import free_names
from srmdrill.formula.values import Value, is_matrix
from srmdrill.questions.schema import ParameterSpec
from srmdrill.statistics.scores import Scores

MAX_VALUE = 10**12
MAX_ITEMS = 256
_MOST_PLACES = 12
_SHAPES = {
    "number": "",
    "list": "a list such as [9, 5, 4], each ",
    "matrix": "a list of rows such as [[9, 5], [4, 2]], each ",
}


class OutOfRange(Undefined):
    """A drawn value is not one that its parameter allows."""


class Parameter:
    def __init__(
        self, name: str, spec: ParameterSpec, earlier: Collection[str], language: Language
    ) -> None:
        self.name, self.spec = name, spec
        ends = [end for end in (spec.low, spec.high) if end is not None]
        if bool(ends) + bool(spec.among) + bool(spec.draw) != 1 or len(ends) == 1:
            raise FormulaError("give it 'from' and 'to', or 'among', or 'draw': one of the three.")
        if not spec.step > 0:
            raise FormulaError("'step' must be above 0.")
        self._ends = [language.compile(end, earlier) for end in ends]
        self._step = exact(spec.step)
        if ends and not any(isinstance(end, str) for end in ends):
            if (count := self._grid(Scope({}, {}))[1]) == 0:
                raise FormulaError("'from' is above 'to'. Swap them.")
            if count == 1 and spec.low != spec.high:
                raise FormulaError(f"a step of {spec.step} leaves one value. Add a smaller 'step'.")
        self._formula = language.compile(spec.draw, earlier, random=True) if spec.draw else None
        self.needs = frozenset().union(*map(free_names, filter(None, [*self._ends, self._formula])))
        self.among = [each if isinstance(each, str) else exact(each) for each in spec.among]
        stated = [x for x in (*ends, *spec.among, spec.step) if not isinstance(x, str)]
        self._decimals = spec.decimals or spec.real or any(x % 1 for x in stated)
        self._only_among = bool(self.among) and spec.min is None and spec.max is None
        self._only_among |= any(isinstance(each, str) for each in self.among)
        least = -MAX_VALUE if spec.real or min(stated) < 0 else 0
        # These are Python's own numbers, which compare much faster than sympy's.
        self._min: Any = to_python(exact(least if spec.min is None else spec.min))
        self._max: Any = to_python(exact(MAX_VALUE if spec.max is None else spec.max))

    def _grid(self, scope: Scope) -> tuple[Real, int]:
        """Return the first value in the range, and how many there are."""
        low = number(self._ends[0], scope)
        steps = (number(self._ends[1], scope) - low) / self._step
        return low, max(int(floor(steps)) + 1, 0)

    def draw(self, scope: Scope, rng: Random, bits: int = 0) -> Value:
        """Draw a value. With `bits`, ignore the range and draw any allowed value of that size."""
        if bits and self.spec.kind == "number" and not self._only_among:
            size = rng.getrandbits(rng.randint(1, bits))
            signed = size * rng.choice((-1, 1)) if self._min < 0 else self._min + size
            return exact(max(self._min, min(signed, self._max)))
        if self._formula is not None:
            return evaluate(self._formula, scope)
        if self.among:
            return rng.choice(self.among)
        low, count = self._grid(scope)
        if not count:
            raise Undefined(f"'from' is above 'to' for {self.name}. Widen its range.")
        return low + self._step * rng.randrange(count)

    def options(self, scope: Scope, most: int) -> Sequence[Value] | None:
        """List every value that can be drawn, if that can be done in no more than `most`."""
        if self._formula is not None or self.among:
            return self.among or None
        low, count = self._grid(scope)
        return [low + self._step * i for i in range(count)] if count <= most else None

    def allows(self, value: Value) -> bool:
        if self._only_among:
            return to_python(value) in map(to_python, self.among)
        if self.spec.kind == "scores":
            return isinstance(value, Scores)
        if self.spec.kind == "list":
            return isinstance(value, tuple) and all(map(self._allows_number, value))
        if self.spec.kind == "matrix":
            return is_matrix(value) and all(all(map(self._allows_number, row)) for row in value)
        return self._allows_number(value)

    def check_drawn(self, drawn: Value) -> None:
        if not self.allows(drawn):
            raise OutOfRange(f"{self.name} must be {self.expects()}. Set its min, max or decimals.")

    def _allows_number(self, value: Value) -> bool:
        if not isinstance(value, Real) or (places := decimal_places(value, _MOST_PLACES)) is None:
            return False
        size: Any = to_python(value)
        is_precise = not places or (self._decimals and abs(size) < 10 ** (15 - max(places, 6)))
        return bool(is_precise and self._min <= size <= self._max)

    def accept(self, given: object) -> Value:
        """Read and check a value that a user gave as text or as a Python object."""
        try:
            value = self._read(given)
        except (ValueError, TypeError, ArithmeticError, RecursionError):
            value = None
        if value is None or not self.allows(value):
            shown = given if isinstance(given, str | float | Decimal) else value
            raise SrmdrillError(
                f"{self.describe()} must be {self.expects()}"
                + ("." if shown is None else f", not {str(shown)[:40] or 'empty'}.")
            )
        return value

    def describe(self) -> str:
        return f"{self.name} ({self.spec.means})" if self.spec.means else self.name

    def expects(self) -> str:
        if self._only_among:
            return " or ".join(str(to_json(each)) for each in self.among)
        if self.spec.kind == "scores":
            return f'JSON for up to {MAX_ITEMS} subsets, such as {{"none": "9.5", "X1, X2": "4.1"}}'
        kind = f"number of up to {_MOST_PLACES} places" if self._decimals else "whole number"
        low, high = (show_number(exact(end), grouped=True) for end in (self._min, self._max))
        if self._max == MAX_VALUE and self._min == -MAX_VALUE:
            return f"{_SHAPES[self.spec.kind]}a {kind}"
        return f"{_SHAPES[self.spec.kind]}a {kind} from {low} to {high}"

    def _read(self, given: object) -> Value | None:
        if isinstance(given, str):
            for each in self.among:
                if isinstance(each, str) and each.casefold() == given.casefold():
                    return each
        if self.spec.kind == "number":
            return _read_number(given)
        items = json.loads(given, parse_float=Decimal) if isinstance(given, str) else given
        if isinstance(items, Mapping):
            is_scores = self.spec.kind == "scores" and len(items) <= MAX_ITEMS
            return Scores.read(items) if is_scores else None
        return _read_list(items)


def _read_list(items: Any) -> Value:
    if isinstance(items, str) or not 0 < len(items) <= MAX_ITEMS:
        raise ValueError
    return tuple(_read_list(x) if isinstance(x, list | tuple) else _read_number(x) for x in items)


def _read_number(given: object) -> Real:
    if not isinstance(given, str):
        return exact(given)
    from srmdrill.reading import read_answer  # Drawing alone needs no reader.

    return read_answer(given)


def to_json(value: Value) -> object:
    """Convert a parameter for JSON. A decimal has too few digits to lose any as a float."""
    if isinstance(value, Scores):
        return value.as_json()
    if isinstance(value, tuple):
        return [to_json(item) for item in value]
    if isinstance(value, Real):
        is_whole = decimal_places(value) == 0
        return int(value) if is_whole else approximate(rounded(value, _MOST_PLACES))
    return value
