"""This module defines the kinds of value that formulas have, and checks them."""

from collections.abc import Callable, Hashable
from typing import Any, TypeAlias

from srmdrill.base.errors import FormulaError, TooLarge
from srmdrill.base.names import Names
from srmdrill.formula.limits import MAX_TERMS, spend
from srmdrill.formula.numbers import TYPES, Real, sign_of_gap, to_python, whole

Value: TypeAlias = Any
"""A value is a number, a text, a set of names, a list, or an object from `statistics`."""

List: TypeAlias = tuple[Value, ...]
Vector: TypeAlias = tuple[Real, ...]
Matrix: TypeAlias = tuple[Vector, ...]


def make_list(*items: Value) -> List:
    """A list holds single values, or rows of them, and nothing deeper."""
    rows = [item for item in items if type(item) is tuple] if tuple in map(type, items) else []
    cells = len(items) + sum(map(len, rows))
    if cells > 10 * MAX_TERMS or len(items) > MAX_TERMS:
        most = f"{MAX_TERMS:,} items, or {10 * MAX_TERMS:,} cells"
        raise TooLarge(f"a list would have over {most}. Make it smaller.")
    spend(cells // 8)
    if any(tuple in map(type, row) for row in rows):
        raise FormulaError("lists can be nested only two deep, as the rows of a table.")
    return items


def same(a: Value, b: Value) -> bool:
    if isinstance(a, Real) and isinstance(b, Real):
        return not sign_of_gap(a, b)
    return to_python(a) == to_python(b)


def is_vector(value: Value) -> bool:
    return type(value) is tuple and TYPES.issuperset(map(type, value))


def is_matrix(value: Value) -> bool:
    return type(value) is tuple and bool(value) and all(map(is_vector, value))


def _is_rectangle(value: Value) -> bool:
    return is_matrix(value) and len({*map(len, value)}) == 1 and bool(value[0])


_KINDS: dict[Hashable, tuple[str, Callable[[Value], bool]]] = {
    Real: ("a number", lambda value: isinstance(value, Real)),
    int: ("a whole number", lambda value: isinstance(value, Real)),
    str: ("a text", lambda value: isinstance(value, str)),
    Names: ("a set of names", lambda value: isinstance(value, frozenset)),
    List: ("a list", lambda value: isinstance(value, tuple)),
    Vector: ("a list of numbers", is_vector),
    Matrix: ("a matrix, whose rows are of one length", _is_rectangle),
    Value: ("any value", lambda _: True),
}


def checker(kind: Any, function: str, name: str) -> Callable[[Value], Value]:
    """Make a check that lets only that kind of value through."""
    described, fits = _KINDS.get(kind) or (kind.described, lambda value: isinstance(value, kind))

    def check(value: Value) -> Value:
        if not fits(value):
            raise FormulaError(f"'{function}' needs {described} for its {name}.")
        return whole(value, f"the {name} of '{function}'") if kind is int else value

    return check
