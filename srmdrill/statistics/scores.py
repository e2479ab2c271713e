"""These functions draw tables of scores for subsets of predictors, and search them."""

import operator
from collections.abc import Iterator, Mapping
from decimal import Decimal
from itertools import combinations
from random import Random

from sympy import ZZ
from sympy.polys.matrices import DomainMatrix

from srmdrill.base.errors import Undefined
from srmdrill.base.names import Names, is_name, show_names, split_names
from srmdrill.formula.functions import truth
from srmdrill.formula.limits import spend
from srmdrill.formula.numbers import Real, exact, show_number
from srmdrill.formula.registry import function
from srmdrill.formula.values import List


class Scores:
    """This holds a score, with the digits shown, for each of some subsets of predictors."""

    described = "a table of scores"

    def __init__(self, table: Mapping[Names, Decimal]) -> None:
        self.table = {subset: table[subset] for subset in sorted(table, key=_order)}
        self.predictors: Names = frozenset().union(*table)

    def __getitem__(self, subset: Names) -> Decimal:
        if subset not in self.table:
            raise Undefined(f"the table has no score for {show_names(subset)}. Add it.")
        return self.table[subset]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scores) and self.table == other.table

    def __hash__(self) -> int:
        return hash(tuple(self.table.values()))

    @classmethod
    def read(cls, given: Mapping[object, object]) -> "Scores | None":
        """Read what `as_json` writes, or return None if `given` is no table of scores."""
        table = {split_names(str(key)): Decimal(str(score)) for key, score in given.items()}
        sound = all(is_name(name) for subset in table for name in subset)
        sound &= all(x.is_finite() and -20 < x.adjusted() < 12 for x in table.values())
        return cls(table) if sound and 0 < len(table) == len(given) else None

    def as_json(self) -> dict[str, str]:
        return {show_names(subset): f"{score:f}" for subset, score in self.table.items()}

    def pick(self, candidates: list[Names], maximize: Real) -> Names:
        ranked = sorted(candidates, key=self.__getitem__, reverse=bool(maximize))
        if len(ranked) > 1 and self[ranked[0]] == self[ranked[1]]:
            tied = " and ".join(f"{{{show_names(subset)}}}" for subset in ranked[:2])
            raise Undefined(f"{tied} tie. Give their scores to more digits.")
        return ranked[0]

    def size(self, size: int) -> int:
        if not 0 <= size <= len(self.predictors):
            raise Undefined(f"the table has no model of size {size}. Ask for a smaller one.")
        return size


def _order(subset: Names) -> tuple[int, str]:
    return len(subset), show_names(subset)


def _steps(
    scores: Scores, maximize: Real, size: int, direction: str
) -> Iterator[tuple[list[Names], Names]]:
    """Yield the candidates and the choice at each step of a greedy search, from its start."""
    if direction not in ("forward", "backward"):
        raise Undefined('the direction must be "forward" or "backward".')
    forward, target = direction == "forward", scores.size(size)
    model = frozenset() if forward else scores.predictors
    yield [], model
    while len(model) != target:
        movable = scores.predictors - model if forward else model
        candidates = [model ^ {name} for name in sorted(movable)]
        model = scores.pick(candidates, maximize)
        yield candidates, model


@function(cost=20)
def greedy(scores: Scores, maximize: Real, size: int, direction: str) -> Names:
    *_, (_, model) = _steps(scores, maximize, size, direction)
    return model


@function(cost=20)
def best_subset(scores: Scores, maximize: Real, size: int) -> Names:
    target = scores.size(size)
    candidates = [subset for subset in scores.table if len(subset) == target]
    if not candidates:
        raise Undefined(f"the table has no model of size {size}. Add them.")
    return scores.pick(candidates, maximize)


@function(cost=20)
def best_singles(scores: Scores, maximize: Real, size: int) -> Names:
    """Return the predictors that score best alone."""
    singles = [frozenset({name}) for name in sorted(scores.predictors)]
    singles.sort(key=scores.__getitem__, reverse=bool(maximize))
    return frozenset().union(*singles[: scores.size(size)])


@function(cost=20)
def trace(scores: Scores, maximize: Real, size: int, direction: str) -> List:
    """List each candidate's step, model, score and fate, then the best subset's if missed."""
    rows = [
        (str(step), subset, "chosen" if subset == choice else "fitted")
        for step, (candidates, choice) in enumerate(_steps(scores, maximize, size, direction))
        for subset in sorted(candidates, key=_order)
    ]
    best = best_subset(scores, maximize, size)
    if best != greedy(scores, maximize, size, direction):
        rows.append(("", best, "best, missed"))
    return tuple((step, show_names(each), f"{scores[each]:f}", fate) for step, each, fate in rows)


@function()
def could_be_fitted(scores: Scores, maximize: Real) -> Real:
    """Say whether least squares could give these, as RSS or, if `maximize`, as R-squared."""
    table = scores.table
    spend(len(table) ** 2 // 20)
    is_worse = operator.lt if maximize else operator.gt
    in_range = all(x >= 0 and not (maximize and x > 1) for x in table.values())
    nested = ((few, more) for few, more in combinations(table, 2) if few < more)
    return truth(in_range and not any(is_worse(table[more], table[few]) for few, more in nested))


@function(cost=20)
def score(scores: Scores, subset: Names) -> Real:
    return exact(scores[subset])


@function(cost=20)
def rows(scores: Scores) -> List:
    return tuple(scores.as_json().items())


@function()
def predictors(scores: Scores) -> List:
    return tuple(sorted(scores.predictors))


def least_squares(columns: Mapping[str, list[int]], y: list[int]) -> dict[Names, Real]:
    """Return the RSS of the regression, with an intercept, on each subset that is not collinear.

    That is the determinant of the cross-products with y, over the determinant of those without.
    """
    data = DomainMatrix.from_list([[1] * len(y), *columns.values(), y], ZZ).to_dense()
    products, names = data * data.transpose(), list(columns)

    def subsets(chosen: list[int]) -> Iterator[tuple[Names, Real]]:
        if without := products.extract(chosen, chosen).det():
            rows = [*chosen, len(names) + 1]
            rss = exact(int(products.extract(rows, rows).det())) / int(without)
            yield frozenset(names[i - 1] for i in chosen[1:]), rss
            for i in range(chosen[-1] + 1, len(names) + 1):
                yield from subsets([*chosen, i])

    return dict(subsets([0]))


def small_data_set(rng: Random) -> tuple[dict[str, list[int]], list[int]]:
    """Draw ten observations of four predictors, which often mislead a greedy search."""

    def noise(spread: int) -> list[int]:
        return rng.choices(range(-spread, spread + 1), k=10)

    def total(*vectors: list[int]) -> list[int]:
        return list(map(sum, zip(*vectors, strict=True)))

    a, b = noise(12), noise(12)
    if rng.random() < 0.5:  # A rough proxy for both real predictors enters first.
        columns = [a, b, total(a, b, noise(9)), noise(12)]
    else:  # Two predictors measure b well together, but a third does better alone.
        mask = noise(14)
        columns = [a, total(b, noise(8)), total(b, mask, noise(2)), mask]
    rng.shuffle(columns)
    return dict(zip(("X1", "X2", "X3", "X4"), columns, strict=True)), total(a, b, noise(7))


@function(cost=400)
def random_scores(rng: Random, maximize: Real) -> Scores:
    """Score every subset of a small data set, by R-squared to three places or by RSS to one."""
    while True:
        columns, y = small_data_set(rng)
        rss = least_squares(columns, y)
        if tss := rss[frozenset()]:
            shown = {
                subset: Decimal(show_number(1 - x / tss, 3) if maximize else show_number(x, 1))
                for subset, x in rss.items()
            }
            if len(set(shown.values())) == 2 ** len(columns):
                return Scores(shown)
