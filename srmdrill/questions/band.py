"""How far rounding on the way can move an answer, and so which values count as that answer.

Rounding is a harmless slip, so it is treated as a trap is: the steps are worked again with it.
"""

import math
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from msgspec import Struct

from srmdrill.base.errors import Undefined
from srmdrill.formula.evaluate import Scope, evaluate, number
from srmdrill.formula.numbers import (
    HALF,
    ONE,
    TYPES,
    Real,
    approximate,
    decimal_places,
    exact,
    rounded,
    settled,
    unit,
)
from srmdrill.formula.tree import Name, Op, walk
from srmdrill.formula.values import Value, same
from srmdrill.questions.method import Method
from srmdrill.questions.schema import CalculationSpec

_ANSWER = Name("answer")
_WIDEST = 0.01
_OTHER_ROUTES = 0.001
"""Two roundings to four digits, for those who take the steps in another order than ours."""


class Band(Struct, frozen=True):
    key: Real
    reach: Real
    """How far it goes to either side."""
    is_sound: bool = True
    """It takes in everyone who carries four digits, and lies clear of every trap."""

    def holds(self, value: Real) -> bool:
        return bool(abs(value - self.key) <= self.reach)

    def clear_of(self, traps: Iterable[Real], places: int) -> "Band":
        """The band, cut short of the nearest trap."""
        gap = min((abs(trap - self.key) for trap in traps), default=None)
        if gap is None or gap >= 2 * self.reach:
            return self
        return Band(self.key, min(self.reach, gap - unit(places) * HALF), is_sound=False)

    def halfway_to(self, others: Iterable[Real]) -> "Band":
        """A trap's band, which takes in no value that lies nearer to another."""
        gaps = (abs(other - self.key) * HALF for other in others if other != self.key)
        return Band(self.key, min([self.reach, *gaps]))


def _carried_places(size: float) -> int:
    """Four digits. Below 0.1 it is three, since many people mean four decimal places."""
    return (3 if size >= 0.1 else 2) - math.floor(math.log10(size))


def _carry(value: Value) -> Value:
    if type(value) is tuple:
        return tuple(map(_carry, value))
    if type(value) not in TYPES or not 1e-30 < (size := abs(near := approximate(value))) < 1e30:
        return value
    places = _carried_places(size)
    return value if round(near, places) == near else exact(round(near * 10**places)) * unit(places)


def _carry_fractions(true: Real, value: Value) -> Value:
    """Where the result comes out exactly, nobody rounds it, or a whole number on the way."""
    if type(value) is tuple:
        return tuple(_carry_fractions(true, each) for each in value)
    is_kept = not isinstance(value, Real) or decimal_places(value) == 0 or same(value, true)
    return value if is_kept else _carry(value)


def _divides_endlessly(method: Method, scope: Scope) -> bool:
    """50 * 1.5 / 12 comes out exactly, but not for someone who starts with 50 / 12."""
    for step in method.behind(["answer"]) & scope.formulas.keys():
        for each in walk(scope.formulas[step]):
            if isinstance(each, Op) and each.name == "/":
                with suppress(Undefined, KeyError):  # A divisor can depend on a sum's index.
                    by = evaluate(each.args[1], scope)
                    if isinstance(by, Real) and by and decimal_places(ONE / by) is None:
                        return True
    return False


def leeway(method: Method, scope: Scope, places: int) -> float:
    """How far from the true value someone can end who carries four digits and uses the tables."""
    true = number(_ANSWER, scope)

    def moved(other: Scope) -> float:
        return abs(approximate(number(_ANSWER, other) - true))

    given = {name: value for name, value in scope.items() if name not in scope.formulas}
    other_routes = _OTHER_ROUTES * abs(approximate(true))
    try:
        if decimal_places(settled(true), places) is not None and (
            moved(Scope(given, scope.formulas, carry=partial(_carry_fractions, true)))
            < 10**-places / 4
        ):
            return other_routes if _divides_endlessly(method, scope) else 0
        by_hand, step_by_step = Scope(given, scope.formulas, carry=_carry), 0.0
        all_along = moved(by_hand)
        for step in by_hand.keys() - given.keys() - {"answer"}:
            if isinstance(value := scope[step], Real) and _carry(value) is not value:
                worst = unit(_carried_places(abs(approximate(value)))) * HALF
                step_by_step += moved(method.nudged(scope, step, value + worst))
    except Undefined:
        return math.inf
    return max(all_along, round(step_by_step, 12)) + other_routes


def band_of(method: Method, scope: Scope, places: int, spec: CalculationSpec) -> Band:
    """It reaches a whole number of half units, so a value inside still is once it is rounded."""
    true, tolerance = number(_ANSWER, scope), spec.tolerance
    key, half = rounded(true, places), unit(places) * HALF
    if isinstance(tolerance, str):
        share = exact(float(tolerance.rstrip("%"))) / 100
        return Band(key, max(rounded(abs(key) * share, places + 1), half))
    if tolerance is not None:
        return Band(key, max(rounded(exact(tolerance), places + 1), half))
    size = abs(approximate(key))
    least = size * (spec.least_band or 0) / 100
    if size > 1e30 or not (moved := max(leeway(method, scope, places), least)):
        return Band(key, half)
    needed = (moved + abs(approximate(true - key))) / approximate(half)
    most = max(2, int(abs(key) * exact(_WIDEST) / half))
    return Band(key, half * math.ceil(min(needed, most)), is_sound=needed <= most)
