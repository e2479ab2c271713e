"""A run is a sum such as `10 + 9 + ... + 1`, whose terms differ by a fixed stride."""

from collections.abc import Sequence
from itertools import pairwise

from srmdrill.formula.numbers import Real, exact
from srmdrill.formula.tree import DOTS, Node, Number, Op, op, walk

Stride = tuple[Real, ...]
"""A stride says how much each number in a term changes from one term to the next."""

_WRITTEN_IN_FULL, _REPEATED_IN_FULL = 10, 5


def numbers_in(term: Node) -> list[Real]:
    return [each.value for each in walk(term) if isinstance(each, Number)]


def _shape(term: Node) -> list[object]:
    return [(each.name, len(each.args)) if isinstance(each, Op) else None for each in walk(term)]


def stride_of(first: Node, second: Node) -> Stride | None:
    if _shape(first) != _shape(second):
        return None
    return tuple(b - a for a, b in zip(numbers_in(first), numbers_in(second), strict=True))


def shorten(terms: Sequence[Node]) -> Sequence[Node]:
    """Put dots in the middle of a long run. Any other sum stays in full."""
    if len(terms) > _REPEATED_IN_FULL and len(set(terms)) == 1:
        return [op("*", Number(exact(len(terms))), terms[0])]
    if len(terms) <= _WRITTEN_IN_FULL:
        return terms
    strides = {stride_of(*pair) for pair in pairwise(terms)}
    return [*terms[:3], DOTS, *terms[-2:]] if len(strides) == 1 and None not in strides else terms
