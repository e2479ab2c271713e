"""The dots of a run, as in `10 + 9 + ... + 1`, are filled in where they can mean only one thing."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, takewhile

from srmdrill.base.errors import FormulaError
from srmdrill.formula.numbers import Real, decimal_places, exact, multiply
from srmdrill.formula.runs import Stride, numbers_in, stride_of
from srmdrill.formula.tree import DOTS, Name, Node, Number, Op, is_op, op, parts

_UNCLEAR = (
    "the terms that the dots stand for are unclear. "
    "Write three equally spaced terms, the dots and the last term, as in 10+9+8+...+1."
)


def fill(terms: Sequence[Node]) -> list[Node]:
    """Replace each set of dots with the sum of the terms that it stands for."""
    filled = list(terms)
    for i, term in enumerate(terms):
        if parts(term, "neg") == (DOTS,):
            before, after = filled[:i][::-1], filled[i + 1 :]
            signs = {is_op(each, "neg") for each in (*before[:1], term, *after[:1])}
            if not before or not after or len(signs) > 1:
                raise FormulaError(_UNCLEAR)
            filled[i] = _hidden(before[0], after[0], _choose_stride(before, after))
    return filled


def _length(first: Node, last: Node, stride: Stride | None) -> int | None:
    """Return how many strides lead from `first` to `last`."""
    gap = stride_of(first, last)
    if gap is None or stride is None or not any(stride) or len(gap) != len(stride):
        return None
    count = next(g / s for g, s in zip(gap, stride, strict=True) if s)
    fits = decimal_places(count) == 0 and count >= 1 and gap == tuple(count * s for s in stride)
    return int(count) if fits else None


def _choose_stride(before: Sequence[Node], after: Sequence[Node]) -> Stride:
    """Return the stride that the terms show beyond doubt. `before` runs back from the dots."""
    first, last, terms = before[0], after[0], [*before[::-1], *after]
    leading = [stride_of(b, a) for a, b in pairwise(before[:3])]
    trailing = [stride_of(a, b) for a, b in pairwise(after[:3])]
    shown = leading[:1] + trailing[:1]
    if not shown and (gap := stride_of(first, last)):
        shown = [tuple(exact(bool(g > 0) - bool(g < 0)) for g in gap)]
    for stride in shown:
        if stride is None or not _length(first, last, stride):
            continue
        if [stride] * 2 in (leading, trailing, shown):
            return stride
        # Two terms alone also begin other sequences: 2 + 4 + ... + 64 may double each time.
        if all(abs(each) <= 1 for each in stride):
            if {*shown} == {stride} or _is_aside(before, after, leading[:1] == [stride]):
                return stride
        elif len(terms) == 3 and not (_geometric(terms) or _is_aside(before, after, not leading)):
            return stride
    raise FormulaError(_UNCLEAR)


def _is_aside(before: Sequence[Node], after: Sequence[Node], led: bool) -> bool:
    """Return whether the second term after the dots (before, unless `led`) is a stray 0 or 1."""
    return numbers_in(after[1] if led else before[1]) in ([0], [1])


def _geometric(terms: Sequence[Node]) -> bool:
    values = [numbers_in(term) for term in terms]
    if any(len(each) != 1 or each[0] <= 0 for each in values):
        return False
    low, high = sorted(b[0] / a[0] if b > a else a[0] / b[0] for a, b in pairwise(values))
    return high in takewhile(lambda power: power <= high, accumulate([low] * 64, multiply))


def _hidden(first: Node, last: Node, stride: Stride) -> Node:
    count = exact((_length(first, last, stride) or 1) - 1)
    if all(isinstance(each, Number) for each in parts(first, "neg")):
        return op("/", op("*", Number(count), op("+", first, last)), Number(exact(2)))
    index = Name("j")

    def advanced(node: Node, strides: Iterator[Real]) -> Node:
        if isinstance(node, Op):
            return Op(node.name, tuple(advanced(arg, strides) for arg in node.args))
        return op("+", node, op("*", Number(next(strides)), index))

    return op("sum", advanced(first, iter(stride)), index, Number(exact(1)), Number(count))
