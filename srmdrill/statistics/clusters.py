"""These functions do hierarchical clustering.

Its result is a list of merges, `[left, right, height]`. The cases are clusters 1 to n, and the i-th
merge makes cluster n + i.
"""

from collections.abc import Callable
from itertools import combinations

from srmdrill.base.errors import Undefined
from srmdrill.formula.functions import mean, sqrt, total
from srmdrill.formula.limits import spend
from srmdrill.formula.numbers import Real, exact, settled, whole
from srmdrill.formula.registry import function
from srmdrill.formula.values import Matrix, Vector

_LINKAGES: dict[str, Callable[[Vector], Real]] = {"complete": max, "single": min, "average": mean}


@function()
def distances(points: Matrix, others: Matrix) -> Matrix:
    """Return Euclidean distances: a row for each of `points`, and a column for each of `others`."""
    if len(points[0]) != len(others[0]):
        raise Undefined("the points must all have the same number of coordinates.")
    spend(5 * len(points) * len(others) * len(points[0]))
    return tuple(
        tuple(sqrt(total(tuple((x - y) ** 2 for x, y in zip(a, b, strict=True)))) for b in others)
        for a in points
    )


@function()
def agglomerate(dissimilarities: Matrix, linkage: str) -> Matrix:
    n = len(dissimilarities)
    if linkage not in _LINKAGES or n != len(dissimilarities[0]):
        raise Undefined(f"give a square matrix, and one of the linkages {', '.join(_LINKAGES)}.")
    spend(2 * n**3)
    members, merges = {i + 1: [i] for i in range(n)}, list[Vector]()

    def apart(a: int, b: int) -> Real:
        pairs = tuple(dissimilarities[i][j] for i in members[a] for j in members[b])
        return _LINKAGES[linkage](pairs)

    while len(members) > 1:
        gaps = {pair: settled(apart(*pair)) for pair in combinations(members, 2)}
        a, b = min(gaps, key=gaps.__getitem__)
        if any(gap == gaps[a, b] and len({a, b, *pair}) == 3 for pair, gap in gaps.items()):
            raise Undefined("two fusions tie, so the tree is in doubt. Change a number.")
        merges.append((exact(a), exact(b), apart(a, b)))
        members[n + len(merges)] = members.pop(a) + members.pop(b)
    return tuple(merges)


def _members(merges: Matrix) -> list[dict[int, list[int]]]:
    """List the clusters before any merge and after each, with their cases from the left."""
    n = len(merges) + 1
    spend(n * n)
    stages = [{i: [i] for i in range(1, n + 1)}]
    for made, row in enumerate(merges, n + 1):
        now = dict(stages[-1])
        pair = [whole(each, "a cluster") for each in row[:2]]
        if len(row) != 3 or len(now.keys() & pair) != 2:
            raise Undefined("a merge is [left, right, height], and joins two clusters that exist.")
        stages.append(now)
        now[made] = now.pop(pair[0]) + now.pop(pair[1])
    return stages


@function()
def leaf_order(merges: Matrix) -> Vector:
    """List the cases from left to right, as the dendrogram has them."""
    (cases,) = _members(merges)[-1].values()
    return tuple(map(exact, cases))


@function()
def cut_tree(merges: Matrix, clusters: int) -> Vector:
    """Label each case with its cluster. Clusters are numbered in the order of their first cases."""
    if not 1 <= clusters <= len(merges) + 1:
        raise Undefined(f"there can be from 1 to {len(merges) + 1} clusters.")
    groups = sorted(_members(merges)[-clusters].values(), key=min)
    labels = {case: label for label, cases in enumerate(groups, 1) for case in cases}
    return tuple(exact(labels[case]) for case in sorted(labels))


@function()
def fusion_heights(merges: Matrix, case: int) -> Vector:
    """Return the height at which each case first shares a cluster with this one. Its own is 0."""
    heights = {case: exact(0)}
    for stage, row in zip(_members(merges)[1:], merges, strict=True):
        for cases in (each for each in stage.values() if case in each):
            heights = dict.fromkeys(cases, row[2]) | heights
    if len(heights) != len(merges) + 1:
        raise Undefined(f"there is no case {case}.")
    return tuple(heights[each] for each in sorted(heights))
