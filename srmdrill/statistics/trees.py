"""These functions draw decision trees and follow them.

A tree is a list of rows, `[node, variable, value]`. The root is node 1, and the children of node n
are 2n and 2n + 1. A split has the position of its variable and its cut; a leaf has variable 0 and
its prediction.
"""

from collections.abc import Iterator
from random import Random

from srmdrill.base.errors import Undefined
from srmdrill.formula.evaluate import ORDERINGS
from srmdrill.formula.functions import at
from srmdrill.formula.limits import spend
from srmdrill.formula.numbers import ZERO, Real, exact, whole
from srmdrill.formula.registry import function
from srmdrill.formula.values import Matrix, Vector
from srmdrill.statistics.chance import between

_DEEPEST = 3

Box = list[tuple[Real, Real]]
"""A box gives the range of each variable."""


def _nodes(tree: Matrix) -> dict[int, tuple[int, Real]]:
    if len(tree[0]) != 3:
        raise Undefined("each row of a tree is [node, variable, value].")
    spend(len(tree))
    nodes = {whole(n, "a node"): (whole(j, "a variable"), value) for n, j, value in tree}
    children = {2 * n + side for n, (j, _) in nodes.items() if j for side in (0, 1)}
    if len(nodes) < len(tree) or nodes.keys() != children | {1} or min(nodes) < 1:
        raise Undefined("a tree has node 1, and nodes 2n and 2n + 1 for each split n: each once.")
    return nodes


@function()
def descend(tree: Matrix, case: Vector, left: str = "<") -> Matrix:
    """Return the rows from the root to the case's leaf. `left` is the test that sends it left."""
    if left not in ORDERINGS:
        raise Undefined('a case goes left by "<", "<=", ">" or ">=".')
    nodes, n, path = _nodes(tree), 1, []
    while True:
        j, value = nodes[n]
        path.append((exact(n), exact(j), value))
        if not j:
            return tuple(path)
        n = 2 * n + (not ORDERINGS[left](at(case, j), value))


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
        j, value = nodes[n]
        if not j:
            yield value, *(end for ends in box for end in ends)
        for side, half in enumerate(_halves(box, j, value) if j else ()):
            yield from under(2 * n + side, half)

    return tuple(under(1, _box(lows, highs)))


@function(cost=50)
def random_tree(
    rng: Random, predictions: Vector, lows: Vector, highs: Vector, steps: Vector
) -> Matrix:
    """Draw a tree with these leaves from the left, at most three splits deep, with no empty region.

    Each cut is a whole number of its variable's steps above that variable's least value.
    """
    if not 1 <= len(predictions) <= 2**_DEEPEST or len(steps) != len(lows) or not all(steps):
        raise Undefined(f"a tree has up to {2**_DEEPEST} leaves, and a step for each variable.")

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
        return [(exact(n), exact(j), cut), *below]

    return tuple(sorted(grown(1, _box(lows, highs), predictions)))
