"""The expression tree. Unlike sympy's, it keeps terms in the order in which they were written."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct
from sympy import Rational


class Number(Struct, frozen=True):
    value: Rational
    places: int | None = None
    """Decimal places shown. Negative where the last digit is above the units, as in 1.05e6."""


class Text(Struct, frozen=True):
    value: str


class Name(Struct, frozen=True):
    name: str


class Op(Struct, frozen=True, cache_hash=True):
    """An operator or function with its arguments.

    `+` and `*` take any number of arguments, and `a - b` is `+` of `a` and `neg(b)`.
    `compare` alternates operands with signs: `a`, `Text("<")`, `b`.
    """

    name: str
    args: tuple["Node", ...]


Node = Number | Text | Name | Op

DOTS = Op("...", ())

INDEXED = frozenset({"sum", "each", "largest", "smallest"})
"""Functions of the form `f(body, j, first, last)`, where `j` is a name local to `body`."""


def op(name: str, *args: Node) -> Op:
    return Op(name, args)


def is_op(node: Node, name: str) -> bool:
    return isinstance(node, Op) and node.name == name


def parts(node: Node, name: str) -> tuple[Node, ...]:
    """The arguments of `node` if it is the operator `name`, otherwise just `node`."""
    return node.args if isinstance(node, Op) and node.name == name else (node,)


def walk(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node, Op):
        for arg in node.args:
            yield from walk(arg)


def length(node: Node) -> int:
    """Roughly how many characters `node` prints as."""
    if type(node) is Op:
        return sum(map(length, node.args)) + 3
    if type(node) is Number:
        return int(node.value.p.bit_length() + node.value.q.bit_length()) // 3 + 3
    return 3


@lru_cache(maxsize=4096)
def free_names(node: Node) -> frozenset[str]:
    """The names whose values `node` needs."""
    if isinstance(node, Name):
        return frozenset({node.name})
    if not isinstance(node, Op):
        return frozenset()
    if node.name in INDEXED:
        body, index, first, last = map(free_names, node.args)
        return (body - index) | first | last
    return frozenset().union(*map(free_names, node.args))
