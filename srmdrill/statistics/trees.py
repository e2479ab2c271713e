"""These functions draw decision trees, grow them from data and follow them.

A tree is a list of rows, `[node, variable, value]`. The root is node 1, and the children of node n
are 2n and 2n + 1. A split has the position of its variable and its cut; a leaf has variable 0 and
its prediction. A split on a factor has the negative of its position, and a value with a digit for
each level that goes left. A fourth item of 1 flips a split, so that its two sides change places.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple

from srmdrill.base.errors import Undefined
from srmdrill.formula.evaluate import ORDERINGS
from srmdrill.formula.functions import at
from srmdrill.formula.limits import spend
from srmdrill.formula.numbers import ZERO, Real, approximate, exact, whole
from srmdrill.formula.registry import function
from srmdrill.formula.values import Matrix, Vector
from srmdrill.statistics.chance import between

_DEEPEST, _MOST_LEAVES, _MOST_LEVELS = 3, 12, 9

Box = list[tuple[Real, Real]]
"""A box gives the range of each variable."""


def _nodes(tree: Matrix) -> dict[int, Vector]:
    if len(tree[0]) not in (3, 4):
        raise Undefined("each row of a tree is [node, variable, value].")
    spend(len(tree))
    nodes = {whole(row[0], "a node"): row for row in tree}
    splits = [n for n, row in nodes.items() if whole(row[1], "a variable")]
    children = {2 * n + side for n in splits for side in (0, 1)}
    if len(nodes) < len(tree) or nodes.keys() != children | {1} or min(nodes) < 1:
        raise Undefined("a tree has node 1, and nodes 2n and 2n + 1 for each split n: each once.")
    return nodes


def _level(value: Real) -> str:
    if not 1 <= (level := whole(value, "a factor's level")) <= _MOST_LEVELS:
        raise Undefined(f"a factor's levels are numbered from 1 to {_MOST_LEVELS}.")
    return str(level)


def _path(nodes: dict[int, Vector], case: Vector, left: str = "<") -> list[int]:
    if left not in ORDERINGS:
        raise Undefined('a case goes left by "<", "<=", ">" or ">=".')
    path = [1]
    while j := int(nodes[path[-1]][1]):
        spend()
        _, _, value, *flipped = nodes[path[-1]]
        if j > 0:
            goes_left = bool(ORDERINGS[left](at(case, j), value))
        else:
            is_named = _level(at(case, -j)) in str(whole(value, "a split's levels"))
            goes_left = is_named == left.startswith("<")
        path.append(2 * path[-1] + (goes_left == any(flipped)))
    return path


@function()
def descend(tree: Matrix, case: Vector, left: str = "<") -> Matrix:
    """Return the rows from the root to the case's leaf. `left` is the test that sends it left."""
    nodes = _nodes(tree)
    return tuple(nodes[n] for n in _path(nodes, case, left))


@function()
def leaves_reached(tree: Matrix, cases: Matrix, left: str = "<") -> Matrix:
    """Return the row of each case's leaf."""
    nodes = _nodes(tree)
    return tuple(nodes[_path(nodes, case, left)[-1]] for case in cases)


@function()
def node_totals(tree: Matrix, values: Vector) -> Vector:
    """Given a value for each of the tree's rows, return the total over the leaves under each."""
    nodes = _nodes(tree)
    if len(values) != len(tree):
        raise Undefined(f"the tree has {len(tree)} rows. Give a value for each.")
    spend(len(tree) ** 2)
    leaves = [
        (f"{n:b}", x) for (n, row), x in zip(nodes.items(), values, strict=True) if not row[1]
    ]
    return tuple(sum((x for leaf, x in leaves if leaf.startswith(f"{n:b}")), ZERO) for n in nodes)


@function()
def node_summary(tree: Matrix, cases: Matrix, y: Vector) -> Matrix:
    """For each of the tree's rows, return its number of cases, their RSS and their mean."""
    nodes = _nodes(tree)
    held: dict[int, list[Real]] = {n: [] for n in nodes}
    for case, response in zip(cases, _responses(cases, y), strict=True):
        for n in _path(nodes, case):
            held[n].append(response)
    if not all(held.values()):
        raise Undefined("a node of the tree holds no cases.")
    sums = ((len(ys), sum(ys, ZERO), sum((x * x for x in ys), ZERO)) for ys in held.values())
    return tuple((exact(n), squares - total * total / n, total / n) for n, total, squares in sums)


def _responses(cases: Matrix, y: Vector) -> Vector:
    if len(cases) != len(y):
        raise Undefined("give one response for each case.")
    return y


class _Split(NamedTuple):
    saving: float
    """This is the fall in RSS."""
    rule: Vector
    """This is the split's row, without its node."""
    left: list[int]
    right: list[int]


@function()
def grow_tree(
    cases: Matrix, y: Vector, leaves: int, smallest: int = 1, factors: Vector = ()
) -> Matrix:
    """Grow a regression tree, always by the split that saves the most RSS, until it has `leaves`.

    No leaf has under `smallest` cases, and the side with the lower mean goes left, as in rpart.
    With responses of 0 and 1, these are also the splits that the Gini index chooses.
    """
    if not 1 <= leaves <= _MOST_LEAVES or smallest < 1:
        raise Undefined(f"a tree has 1 to {_MOST_LEAVES} leaves, each with at least one case.")
    ys = [*map(approximate, _responses(cases, y))]
    columns = [*zip(*cases, strict=True)]
    signed = [-j if exact(j) in factors else j for j in range(1, len(columns) + 1)]

    def best(held: list[int]) -> _Split | None:
        spend(4 * len(held) * len(columns))
        found = (_best_split(j, columns[abs(j) - 1], ys, held, smallest) for j in signed)
        return max(filter(None, found), key=lambda each: each.saving, default=None)

    held, rows = {1: [*range(len(ys))]}, []
    offers = {1: best(held[1])}
    while len(held) < leaves and (able := {n: x for n, x in offers.items() if x}):
        n = max(able, key=lambda n: able[n].saving)
        rows.append((exact(n), *able[n].rule))
        del held[n], offers[n]
        for child, part in enumerate((able[n].left, able[n].right), 2 * n):
            held[child], offers[child] = part, best(part)
    for n, part in held.items():
        rows.append((exact(n), ZERO, sum((y[i] for i in part), ZERO) / len(part), ZERO))
    return tuple(sorted(rows))


def _best_split(
    j: int, xs: Vector, ys: list[float], held: list[int], smallest: int
) -> _Split | None:
    """A factor's best split is among the cuts of its levels in the order of their means."""
    groups: dict[float, list[int]] = {}
    for i in held:
        groups.setdefault(approximate(xs[i]), []).append(i)
    totals = {x: sum(ys[i] for i in group) for x, group in groups.items()}
    order = sorted(groups, key=lambda x: x if j > 0 else totals[x] / len(groups[x]))
    *sizes, n = accumulate(len(groups[x]) for x in order)
    *sums, total = accumulate(totals[x] for x in order)
    gaps = [
        below / size - (total - below) / (n - size) for size, below in zip(sizes, sums, strict=True)
    ]
    savings = {
        k: size * (n - size) / n * gap**2
        for k, (size, gap) in enumerate(zip(sizes, gaps, strict=True), 1)
        if gap and smallest <= size <= n - smallest
    }
    if not savings:
        return None
    k = max(savings, key=savings.__getitem__)
    low, high = ([i for x in part for i in groups[x]] for part in (order[:k], order[k:]))
    value = (xs[low[-1]] + xs[high[0]]) / 2 if j > 0 else _digits([xs[i] for i in low])
    if gaps[k - 1] > 0:
        return _Split(savings[k], (exact(j), value, exact(1)), high, low)
    return _Split(savings[k], (exact(j), value, ZERO), low, high)


def _digits(levels: Sequence[Real]) -> Real:
    return exact(int("".join(sorted({*map(_level, levels)}))))


def _halves(box: Box, j: int, cut: Real) -> tuple[Box, Box]:
    low, high = at(tuple(box), j)
    return [*box[: j - 1], (low, cut), *box[j:]], [*box[: j - 1], (cut, high), *box[j:]]


def _box(lows: Vector, highs: Vector) -> Box:
    if len(lows) != len(highs):
        raise Undefined("give a least and a greatest value for each variable.")
    return list(zip(lows, highs, strict=True))


@function()
def regions(tree: Matrix, lows: Vector, highs: Vector) -> Matrix:
    """List each leaf from the left: its prediction, and then the two ends of each variable."""
    nodes = _nodes(tree)

    def under(n: int, box: Box) -> Iterator[Vector]:
        _, j, value, *flipped = nodes[n]
        if j < 0:
            raise Undefined("a split on a factor has no region. Use numeric splits only.")
        if not j:
            yield value, *(end for ends in box for end in ends)
            return
        halves = _halves(box, int(j), value)
        for side, half in enumerate(halves[::-1] if any(flipped) else halves):
            yield from under(2 * n + side, half)

    return tuple(under(1, _box(lows, highs)))


@function(cost=50)
def random_tree(
    rng: Random, predictions: Vector, lows: Vector, highs: Vector, steps: Vector
) -> Matrix:
    """Draw a tree with these leaves from the left, at most three splits deep, with no empty region.

    Each cut is a whole number of its variable's steps above that variable's least value. A step
    of 0 marks a factor, whose levels run from its least value to its greatest.
    """
    if not 1 <= len(predictions) <= 2**_DEEPEST or len(steps) != len(lows):
        raise Undefined(f"a tree has up to {2**_DEEPEST} leaves, and a step for each variable.")
    ranges = _box(lows, highs)
    # A factor is cut like a number, along a drawn order of its levels.
    orders = {
        j: _shuffled_levels(rng, *ranges[j - 1]) for j, step in enumerate(steps, 1) if not step
    }
    for j, levels in orders.items():
        ranges[j - 1] = ZERO, exact(len(levels))
    steps = tuple(step or exact(1) for step in steps)

    def grown(n: int, box: Box, leaves: Vector) -> list[Vector]:
        if len(leaves) == 1:
            return [(exact(n), ZERO, leaves[0])]
        room = [(high - low) / step for (low, high), step in zip(box, steps, strict=True)]
        if not (wide := [j for j, size in enumerate(room, 1) if size >= 2]):
            raise Undefined("the ranges leave no room for that many leaves. Widen them.")
        j = rng.choice(wide)
        margin = max(room[j - 1] // 4, exact(1))
        cut = box[j - 1][0] + steps[j - 1] * between(rng, margin, room[j - 1] - margin)
        most = 2 ** (_DEEPEST - n.bit_length())
        size = rng.randint(max(1, len(leaves) - most), min(most, len(leaves) - 1))
        left, right = _halves(box, j, cut)
        below = grown(2 * n, left, leaves[:size]) + grown(2 * n + 1, right, leaves[size:])
        rule = (exact(-j), _digits(orders[j][: int(cut)])) if j in orders else (exact(j), cut)
        return [(exact(n), *rule), *below]

    return tuple(sorted(grown(1, ranges, predictions)))


def _shuffled_levels(rng: Random, low: Real, high: Real) -> list[Real]:
    levels = [*map(exact, range(int(_level(low)), int(_level(high)) + 1))]
    return rng.sample(levels, len(levels))
