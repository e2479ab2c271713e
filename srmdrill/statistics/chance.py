"""These functions draw numbers and small data sets. What is drawn is exact, and prints as it is."""

from itertools import accumulate, count, takewhile
from random import Random

from srmdrill.base.errors import TooLarge, Undefined
from srmdrill.formula.functions import at
from srmdrill.formula.limits import MAX_TERMS, spend
from srmdrill.formula.numbers import Real, add, ceil, exact, floor, multiply, unit
from srmdrill.formula.registry import function
from srmdrill.formula.values import List, Value, Vector, make_list


@function(each=True)
def between(rng: Random, low: Real, high: Real) -> Real:
    first, last = int(ceil(low)), int(floor(high))
    if first > last:
        raise Undefined("no whole number lies between the two ends. Widen them.")
    return exact(rng.randint(first, last))


@function(each=True, cost=4)
def uniform(rng: Random, low: Real, high: Real, places: int) -> Real:
    last = unit(max(-9, min(places, 9)))
    return between(rng, low / last, high / last) * last


@function(each=True, cost=4)
def normal(rng: Random, mean: Real, sd: Real) -> Real:
    return add(mean, multiply(sd, round(1000 * rng.gauss()) * unit(3)))


@function(each=True, cost=10)
def poisson(rng: Random, mean: Real) -> Real:
    if not 0 <= (expected := float(mean)) <= MAX_TERMS:
        raise Undefined(f"the mean of 'poisson' must be from 0 to {MAX_TERMS:,}.")
    return exact(poisson_count(rng, expected))


def poisson_count(rng: Random, mean: float) -> int:
    """Count the arrivals, at a rate of one, in a time of `mean`."""
    spend(int(mean) // 10)
    arrivals = accumulate(rng.expovariate(1) for _ in count())
    return sum(1 for _ in takewhile(mean.__gt__, arrivals))


@function()
def pick(rng: Random, first: Value, *rest: Value) -> Value:
    return rng.choice((first, *rest))


@function()
def shuffled(rng: Random, items: List) -> List:
    return make_list(*rng.sample(items, len(items)))


@function()
def sample(rng: Random, size: int, low: int, high: int) -> Vector:
    """Draw different whole numbers, in no order."""
    if size > MAX_TERMS or high - low > 10**15:
        raise TooLarge(f"a sample can have {MAX_TERMS:,} items. Make it smaller.")
    if not 0 <= size <= high - low + 1:
        raise Undefined(f"there are not {size} whole numbers from {low} to {high}.")
    spend(size)
    return tuple(map(exact, rng.sample(range(low, high + 1), size)))


@function()
def any_of(rng: Random, items: List) -> Value:
    return at(items, rng.randint(1, max(len(items), 1)))
