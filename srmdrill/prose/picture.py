"""The picture of a count has a row of marks for each term of the working."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count

from srmdrill.base.errors import FormulaError
from srmdrill.document.blocks import Picture, Tally
from srmdrill.formula.evaluate import Scope, number, over_range
from srmdrill.formula.numbers import (
    ONE,
    ZERO,
    Real,
    by_size,
    ceil,
    settled,
    show_number,
    sign_of_gap,
)
from srmdrill.formula.tree import Name, Node, Op, is_op, parts

MARK, HOLLOW = "●", "○"
_MOST_MARKS, _MOST_ROWS = 24, 10

Place = tuple[int, str, int]
"""A row's place is its term of the formula and, if that term is a sum, its index and value."""


def _terms(formula: Node, scope: Scope) -> tuple[Node, ...]:
    def step(node: Node) -> Node:
        return scope.formulas.get(node.name, node) if isinstance(node, Name) else node

    return tuple(step(x) if is_op(step(x), "sum") else x for x in parts(step(formula), "+"))


def _counts(terms: Sequence[Node], scope: Scope) -> Iterator[tuple[Place, Real]]:
    for i, term in enumerate(terms):
        match term:
            case Op("sum", (body, Name(index) as name, first, last)):
                counts = over_range(number, scope, body, name, first, last)
                start = int(settled(number(first, scope)))
                yield from (((i, index, at), n) for at, n in enumerate(counts, start))
            case _:
                yield (i, "", 0), number(term, scope)


def picture_of(
    formula: Node,
    scope: Scope,
    labels: Sequence[Callable[[Mapping[str, int]], str]],
    unit: str,
    slips: Mapping[str, tuple[str, Scope]],
) -> Picture | None:
    """Draw `formula`, and point at each row that one of `slips` alone adds or leaves out.

    `slips` gives, for each trap, what to call its row and the working with that trap made.
    """
    terms = _terms(formula, scope)
    if len(terms) != len(labels):
        raise FormulaError(f"'of' adds {len(terms)} term(s), so 'rows' needs as many labels.")
    right = dict(_counts(terms, scope))
    sizes, notes = dict(right), dict[Place, dict[str, str]]()
    for trap, (note, slipped) in slips.items():
        wrong = dict(_counts(terms, slipped))
        changed = [at for at in right | wrong if right.get(at, ZERO) != wrong.get(at, ZERO)]
        if len(changed) == 1 and not (right.get(at := changed[0]) and wrong.get(at)):
            sizes[at] = right.get(at) or wrong[at]
            notes.setdefault(at, {})[trap] = note if right.get(at) else f"{note}: not counted"
    places = sorted(at for at, size in sizes.items() if sign_of_gap(size, ZERO) > 0)
    if len(places) < 2 or max(sizes.values(), key=by_size) is ONE:
        return None  # One bar, or a row of ones, shows nothing.
    elided = len(places) > _MOST_ROWS
    places = places[:4] + places[-3:] if elided else places
    scale = _scale(max((sizes[at] for at in places), key=by_size))

    def row(at: Place) -> Tally:
        term, index, value = at
        size, pointed = right.get(at, ZERO), notes.get(at, {})
        marks = (MARK if size else HOLLOW) * _marks(sizes[at], scale)
        note = " and ".join(dict.fromkeys(pointed.values()))
        label = labels[term]({index: value})
        return Tally(label, show_number(size, grouped=True), marks, note, tuple(pointed))

    rows = [*map(row, places)]
    if elided:
        rows.insert(4, Tally("...", "", ""))
    return Picture(tuple(rows), _legend(scale, unit))


def bar_chart(bars: Sequence[tuple[str, Real]], unit: str) -> Picture:
    scale = _scale(max(size for _, size in bars))
    rows = (Tally(name, show_number(n, grouped=True), MARK * _marks(n, scale)) for name, n in bars)
    return Picture(tuple(rows), _legend(scale, unit))


def _marks(size: Real, scale: int) -> int:
    return -(-int(ceil(size)) // scale)


def _scale(largest: Real) -> int:
    """Return the least of 1, 2, 5, 10, 20, ... at which the longest row fits."""
    scales: Iterator[int] = (k * 10**power for power in count() for k in (1, 2, 5))
    return next(scale for scale in scales if _marks(largest, scale) <= _MOST_MARKS)


def _legend(scale: int, unit: str) -> str:
    return f"{MARK} = 1 {unit}" if scale == 1 else f"{MARK} = up to {scale:,} {unit}s"
