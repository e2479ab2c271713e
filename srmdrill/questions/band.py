"""A band holds the values that count as a rounded answer, allowing for rounding on the way.

Rounding is a harmless slip, so it is treated as a trap is: the steps are worked again with it.
"""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from operator import is_

from msgspec import Struct

from srmdrill.base.errors import Undefined
from srmdrill.formula.evaluate import Scope, evaluate, number
from srmdrill.formula.memo import remembered
from srmdrill.formula.numbers import (
    HALF,
    ONE,
    TYPES,
    Real,
    approximate,
    decimal_places,
    exact,
    from_units,
    in_units,
    rounded,
    settled_places,
    show_number,
    sign_of_gap,
    unit,
)
from srmdrill.formula.tree import Name, Node, Op, walk
from srmdrill.formula.values import List, Value, same
from srmdrill.grading.record import CROWDED_PERCENT
from srmdrill.questions.method import Method
from srmdrill.questions.schema import CalculationSpec

_ANSWER = Name("answer")
_HALF_A_PLACE = 5
_MOST_PERCENT = 1
"""A derived band reaches at most this percentage of the answer, to either side."""
_CROWDED = from_units(100 - CROWDED_PERCENT, 2), from_units(100 + CROWDED_PERCENT, 2)
_LEAST_SHARE = 0.001
"""It reaches this share of the answer, for those who round the steps in another order."""


class Band(Struct, frozen=True):
    """A band is counted in whole ticks, which are tenths of the answer's last decimal place."""

    places: int
    key: int
    reach: int
    """The band goes this far to either side of the key."""
    is_sound: bool = True
    """A sound band takes in everyone who carries four digits, and lies clear of every trap."""

    @property
    def ends(self) -> tuple[str, str]:
        low, high = (from_units(self.key + x * self.reach, self.places + 1) for x in (-1, 1))
        return show_number(low), show_number(high)

    @property
    def choice_gap(self) -> int:
        """Two choices must differ by this many units of the last place: over three reaches."""
        return 3 * self.reach // 10 + 1

    def _gap(self, value: Real) -> int:
        return abs(in_units(value, self.places + 1) - self.key)

    def holds(self, value: Real) -> bool:
        return self._gap(value) <= self.reach

    def is_clear_of(self, value: Real) -> bool:
        return self._gap(value) >= 2 * self.reach

    def clear_of(self, traps: Iterable[Real]) -> "Band":
        """Cut the band short of the nearest trap."""
        gap = min(map(self._gap, traps), default=None)
        if gap is None or gap >= 2 * self.reach:
            return self
        return Band(self.places, self.key, min(self.reach, gap - _HALF_A_PLACE), is_sound=False)

    def narrowed(self, scope: Scope) -> "Band":
        """Cut a trap's band to 0.1%, or to a little past where carrying four digits leads."""
        share = round(abs(self.key) * _LEAST_SHARE)
        most = max(share, _HALF_A_PLACE)
        with suppress(Undefined):
            by_hand = number(_ANSWER, _by_hand(scope))
            most = max(most, self._gap(rounded(by_hand, self.places + 1)) + share // 2 + 2)
        return Band(self.places, self.key, min(self.reach, most))

    def halfway_to(self, others: Iterable[Real]) -> "Band":
        """Cut a trap's band so that it takes in no value which lies nearer to another."""
        halves = (gap // 2 for gap in map(self._gap, others) if gap)
        return Band(self.places, self.key, min([self.reach, *halves]))


def is_crowded(value: object, key: object) -> bool:
    """Say whether a value is among the guesses and typing errors that land near the key."""
    if not (isinstance(value, Real) and isinstance(key, Real)):
        return False
    low, high = (sign_of_gap(value, key * end) for end in _CROWDED)
    return low * high <= 0


def _carried_places(size: float) -> int:
    """People carry four digits. Below 0.1 it is three, since many mean four decimal places."""
    return (3 if size >= 0.1 else 2) - math.floor(math.log10(size))


def _each(carry: Callable[[Value], Value], items: List) -> List:
    """A list in which nothing is rounded stays itself, so that the work on it is remembered."""
    carried = tuple(map(carry, items))
    return items if all(map(is_, carried, items)) else carried


def _carry(value: Value) -> Value:
    if type(value) is tuple:
        return _each(_carry, value)
    if type(value) not in TYPES or not 1e-30 < (size := abs(near := approximate(value))) < 1e30:
        return value
    if size < 10_000 and near.is_integer():
        return value
    places = _carried_places(size)
    return value if round(near, places) == near else from_units(round(near * 10**places), places)


def _carry_fractions(true: Real, value: Value) -> Value:
    """Where the result comes out exactly, nobody rounds it, or a whole number on the way."""
    if type(value) is tuple:
        return _each(partial(_carry_fractions, true), value)
    is_kept = not isinstance(value, Real) or decimal_places(value) == 0 or same(value, true)
    return value if is_kept else remembered(_carry, (value,))


def _worst_rounding(value: Value) -> Value:
    """Move a number as far as carrying it could. One that is carried whole stays itself."""
    if not isinstance(value, Real) or _carry(value) is value:
        return value
    return value + unit(_carried_places(abs(approximate(value)))) * HALF


def _by_hand(scope: Scope, carry: Callable[[Value], Value] = _carry) -> Scope:
    """Start the working again from the given values, rounding each result on the way."""
    given = {name: value for name, value in scope.items() if name not in scope.formulas}
    return Scope(given, scope.formulas, carry=carry)


def _divides_endlessly(method: Method, scope: Scope) -> bool:
    """50 * 1.5 / 12 comes out exactly, but not for someone who starts with 50 / 12."""
    for step in method.needed & scope.formulas.keys():
        for each in walk(scope.formulas[step]):
            if isinstance(each, Op) and each.name == "/":
                with suppress(Undefined, KeyError):  # A divisor can depend on a sum's index.
                    by = evaluate(each.args[1], scope)
                    if isinstance(by, Real) and by and decimal_places(ONE / by) is None:
                        return True
    return False


def _leeway(method: Method, scope: Scope, part: Node, places: int) -> float:
    """Return how far off someone can end who carries four digits and uses the tables."""
    true = number(part, scope)

    def moved(other: Scope) -> float:
        return abs(approximate(number(part, other) - true))

    other_routes = _LEAST_SHARE * abs(approximate(true))
    try:
        if settled_places(true, places) is not None and (
            moved(_by_hand(scope, partial(_carry_fractions, true))) < 10**-places / 4
        ):
            return other_routes if _divides_endlessly(method, scope) else 0
        by_hand, step_by_step = _by_hand(scope), 0.0
        all_along = moved(by_hand)
        for step in (by_hand.keys() & scope.formulas.keys()) - {"answer"}:
            if (worst := remembered(_worst_rounding, (value := scope[step],))) is not value:
                step_by_step += moved(method.nudged(scope, step, worst))
    except Undefined:
        return math.inf
    return max(all_along, round(step_by_step, 12)) + other_routes


def band_of(
    key: Real, scope: Scope, method: Method, spec: CalculationSpec, part: Node = _ANSWER
) -> Band:
    """Return the band around `key`, which is the answer in `scope`, or a `part` of it, rounded.

    A derived band reaches a whole number of half places, so a value in it stays in when rounded.
    """
    places, tolerance = spec.places or 0, spec.tolerance
    ticks = in_units(key, places + 1)
    if tolerance is not None:
        is_share = isinstance(tolerance, str)
        given = abs(key) * exact(float(str(tolerance)[:-1])) / 100 if is_share else exact(tolerance)
        reach = in_units(rounded(given, places + 1), places + 1)
        return Band(places, ticks, max(reach, _HALF_A_PLACE))
    size = abs(approximate(key))
    least = size * (spec.least_band or 0) / 100
    if size > 1e30 or not (moved := max(_leeway(method, scope, part, places), least)):
        return Band(places, ticks, _HALF_A_PLACE)
    needed = (moved + abs(approximate(number(part, scope) - key))) / (1 / (2 * 10**places))
    most = max(2, abs(ticks) * _MOST_PERCENT // (100 * _HALF_A_PLACE))
    return Band(places, ticks, _HALF_A_PLACE * math.ceil(min(needed, most)), needed <= most)
