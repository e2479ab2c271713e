"""The sides of shown work must agree, up to what their rounded numerals allow."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from itertools import product

from msgspec import Struct

from srmdrill.base.errors import FormulaError
from srmdrill.formula import numbers
from srmdrill.formula.evaluate import constant
from srmdrill.formula.numbers import HALF, Real, decimal_places, unit
from srmdrill.formula.tree import Node, Number, Op, parts, walk

_Range = tuple[Real, Real]


class Side(Struct):
    node: Node
    value: Real
    places: int | None
    """This is the place of the last digit, if the side is one numeral."""
    irrational: bool = False


def worked_out(node: Node) -> Side:
    if type(node) is Number:
        return Side(node, node.value, node.places)
    found = constant(node)
    value = numbers.settled(found)
    match parts(parts(node, "neg")[0], "*"):
        case (Number(places=int(places)),):
            return Side(node, value, places)
        case (Number(places=int(places)), Op("^", (Number(10, 0), power))) if places > 0:
            exponent = constant(power)  # 1.05 × 10^6
            if decimal_places(exponent) == 0:
                return Side(node, value, places - int(exponent))
    return Side(node, value, None, not numbers.is_exact(found) and numbers.is_unwieldy(value))


def disagreement(sides: Sequence[Side]) -> tuple[Side, Side] | None:
    """Return the first two neighbours that cannot be the same number."""
    for i in range(1, len(sides)):
        left, right = sides[i - 1], sides[i]
        if left.value == right.value or _rounds_to(left, right) or _rounds_to(right, left):
            continue
        if left.places is not None and right.places is not None:
            return left, right
        (low, high), (other_low, other_high) = _unrounded(sides, i - 1), _unrounded(sides, i)
        if low > other_high or other_low > high:
            return left, right
    return None


def _rounds_to(side: Side, shown: Side) -> bool:
    return shown.places is not None and numbers.within_rounding(
        side.value, shown.value, shown.places
    )


def _unrounded(sides: Sequence[Side], i: int) -> _Range:
    """Return the least and the most that side `i` could be before its numerals were rounded.

    A short decimal, such as 0.35, is taken as given, unless the side before gave rise to it.
    """
    side, before = sides[i], sides[max(i - 1, 0)]
    if side.places is not None:
        return _around(side.value, side.places)
    earlier = {each.value for each in walk(before.node) if type(each) is Number}

    def is_rounded(value: Real, places: int) -> bool:
        digits, is_new = numbers.magnitude(value) + 1 + places, value not in earlier
        if places > 0:
            return digits >= 3 or (is_new and max(digits, places) >= 2)
        return is_new and digits >= 3 and decimal_places(before.value) != 0

    return _range(side.node, is_rounded)


def _around(value: Real, places: int) -> _Range:
    return value - unit(places) * HALF, value + unit(places) * HALF


def _range(node: Node, is_rounded: Callable[[Real, int], bool]) -> _Range:
    if type(node) is Number and node.places is not None and is_rounded(node.value, node.places):
        return _around(node.value, node.places)
    if type(node) is not Op or node.name == "sum":
        return (value := constant(node)), value
    name, ranges = node.name, [_range(arg, is_rounded) for arg in node.args]

    def at_the_ends(*args: _Range) -> _Range:
        values = []
        for ends in product(*map(set, args)):
            with suppress(FormulaError):
                values.append(constant(Op(name, tuple(map(Number, ends)))))
        values = values or [constant(node)]
        return min(values), max(values)

    return reduce(at_the_ends, ranges) if name in ("+", "*") else at_the_ends(*ranges)
