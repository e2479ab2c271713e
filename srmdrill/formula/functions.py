"""This module declares the functions of numbers and of lists."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate, chain, compress

from srmdrill.base.errors import Undefined
from srmdrill.base.names import Names
from srmdrill.formula import numbers
from srmdrill.formula.limits import spend
from srmdrill.formula.numbers import HALF, ONE, ZERO, Real, by_size, exact, to_python
from srmdrill.formula.registry import function
from srmdrill.formula.values import List, Value, Vector, checker, make_list, same

function("+", each=True)(numbers.add)
function("*", each=True)(numbers.multiply)
function("/", each=True)(numbers.divide)
function("^", each=True)(numbers.power)
function(each=True)(numbers.factorial)
function(each=True, cost=5)(numbers.binomial)
function("round", each=True, cost=4)(numbers.rounded)
function(each=True)(numbers.floor)
function(each=True)(numbers.ceil)
function(each=True, cost=20)(numbers.ln)
function(each=True, cost=20)(numbers.exp)
function(cost=5)(numbers.pi)
function("list")(make_list)


def truth(holds: object) -> Real:
    return ONE if holds else ZERO


@function("neg", each=True)
def _negative(x: Real) -> Real:
    return -x


@function("not", each=True)
def _not(test: Real) -> Real:
    return truth(not test)


@function("abs", each=True)
def _abs(x: Real) -> Real:
    return abs(x)


@function(each=True)
def sqrt(x: Real) -> Real:
    return numbers.power(x, HALF)


@function(each=True, cost=40)
def log2(x: Real) -> Real:
    return numbers.divide(numbers.ln(x), numbers.ln(exact(2)))


@function(each=True, cost=40)
def log10(x: Real) -> Real:
    return numbers.divide(numbers.ln(x), numbers.ln(exact(10)))


@function(each=True)
def equal(x: Value, y: Value) -> Real:
    return truth(same(x, y))


def _extreme(choose: Callable[..., Real], first: Value, *rest: Value) -> Real:
    """Take the least or the greatest of several numbers, or of one list of them."""
    name, values = choose.__name__, first if type(first) is tuple and not rest else (first, *rest)
    if not checker(Vector, name, "values")(values):
        raise Undefined(f"'{name}' is given an empty list.")
    spend(len(values))
    return choose(values, key=by_size)


function("min")(partial(_extreme, min))
function("max")(partial(_extreme, max))


def total(values: Vector) -> Real:
    spend(len(values))
    return numbers.add(*values) if values else ZERO


@function()
def mean(values: Vector) -> Real:
    return numbers.divide(total(values), length(values))


@function()
def cumulative(values: Vector) -> Vector:
    return make_list(*accumulate(values, numbers.add))


@function(written="n")
def length(items: List) -> Real:
    return exact(len(items))


@function(written="items_(position)")
def at(items: List, position: int) -> Value:
    if not 1 <= position <= len(items):
        raise Undefined(f"a list of {len(items)} has no item {position}. Positions start at 1.")
    return items[position - 1]


@function()
def position(items: List, item: Value) -> Real:
    spend(len(items))
    found = [i for i, each in enumerate(items, 1) if same(each, item)]
    if not found:
        raise Undefined("the value sought is not in the list. Add it.")
    if len(found) > 1:
        raise Undefined("two of the values compared tie. Change a number to part them.")
    return exact(found[0])


@function()
def order(values: Vector) -> Vector:
    """Return the positions of the values, from the least value up."""
    spend(8 * len(values))
    return tuple(exact(i + 1) for i in sorted(range(len(values)), key=lambda i: by_size(values[i])))


@function("sorted")
def _sorted(values: Vector) -> Vector:
    return take(values, order(values))


@function("reversed")
def _reversed(items: List) -> List:
    return make_list(*items[::-1])


@function()
def take(items: List, positions: Vector) -> List:
    return make_list(*(at(items, numbers.whole(each, "a position")) for each in positions))


@function("slice")
def _slice(items: List, first: int, last: int) -> List:
    if first < 1 or last > len(items):
        raise Undefined(f"a list of {len(items)} has no items {first} to {last}.")
    return make_list(*items[first - 1 : max(last, 0)])


@function()
def where(items: List, tests: Vector) -> List:
    if len(items) != len(tests):
        raise Undefined("'where' needs one condition for each item.")
    return make_list(*compress(items, tests))


@function()
def join(*lists: Value) -> List:
    return make_list(*chain.from_iterable(x if type(x) is tuple else [x] for x in lists))


@function()
def unique(items: List) -> List:
    return make_list(*{to_python(item): item for item in items}.values())


@function()
def names(first: Value, *rest: Value) -> Names:
    return frozenset(filter(None, map(checker(str, "names", "items"), join(first, *rest))))
