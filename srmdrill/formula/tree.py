"""A formula is a tree. Unlike sympy's, it keeps terms in the order in which they were written."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from msgspec import Struct

from srmdrill.formula.numbers import Real, magnitude


class Number(Struct, frozen=True, tag=True, array_like=True, omit_defaults=True):
    value: Real
    places: int | None = None
    """The places shown are negative where the last digit is above the units, as in 1.05e6."""


class Text(Struct, frozen=True, tag=True, array_like=True):
    value: str


class Name(Struct, frozen=True, tag=True, array_like=True):
    name: str


class Op(Struct, frozen=True, cache_hash=True, tag=True, array_like=True, dict=True):
    """This is an operator or a function, with its arguments.

    `+` and `*` take any number of arguments, and `a - b` is `+` of `a` and `neg(b)`.
    `compare` alternates operands with signs: `a`, `Text("<")`, `b`.
    `_` is a subscript: the symbol, then what stands below it.
    """

    name: str
    args: tuple["Node", ...]

    @cached_property
    def _size(self) -> int:
        return 1 + sum(map(size, self.args))

    @cached_property
    def _free_names(self) -> frozenset[str]:
        if bound := bound_names(self):
            return (free_names(self.args[0]) - bound).union(*map(free_names, self.args[2:]))
        return frozenset().union(*map(free_names, self.args))


Node = Number | Text | Name | Op

DOTS = Op("...", ())

INDEXED = frozenset({"sum", "each", "recur", "largest", "smallest"})
"""These have the form `f(body, j, first, last)`, where `j` is a name local to `body`."""

PREVIOUS = "previous"
"""In the body of `recur`, this name stands for the value before."""


def op(name: str, *args: Node) -> Op:
    return Op(name, args)


def is_op(node: Node, name: str) -> bool:
    return type(node) is Op and node.name == name


def parts(node: Node, name: str) -> tuple[Node, ...]:
    """Return the arguments of `node` if it is the operator `name`, and otherwise just `node`."""
    return node.args if type(node) is Op and node.name == name else (node,)


def walk(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        if type(node) is Op:
            waiting += node.args[::-1]


def size(node: Node) -> int:
    """Count the parts of `node`."""
    return node._size if type(node) is Op else 1


def length(node: Node) -> int:
    """Estimate how many characters `node` prints as."""
    if type(node) is Op:
        return sum(map(length, node.args)) + 3
    return abs(magnitude(node.value)) + 4 if type(node) is Number else 3


def bound_names(node: Op) -> frozenset[str]:
    """Return the names that are local to the first argument of `node`."""
    if node.name not in INDEXED or len(node.args) < 2 or not isinstance(node.args[1], Name):
        return frozenset()
    index = node.args[1].name
    return frozenset({index, PREVIOUS} if node.name == "recur" else {index})


def free_names(node: Node) -> frozenset[str]:
    """Return the names whose values `node` needs."""
    if type(node) is Name:
        return frozenset({node.name})
    return node._free_names if type(node) is Op else frozenset()


def substituted(node: Node, values: Mapping[str, Node]) -> Node:
    """Replace each of those names, wherever it stands in `node`."""
    if isinstance(node, Op):
        return Op(node.name, tuple(substituted(arg, values) for arg in node.args))
    return values.get(node.name, node) if isinstance(node, Name) else node
