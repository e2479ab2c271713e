"""This module evaluates bank formulas and typed answers alike."""

import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from random import Random
from typing import Any, TypeVar, cast

from srmdrill.base.errors import FormulaError, TooLarge, Undefined
from srmdrill.formula.functions import total, truth
from srmdrill.formula.limits import MAX_TERMS, Budget, spend
from srmdrill.formula.memo import remembered
from srmdrill.formula.numbers import ONE, TYPES, ZERO, Real, exact, is_exact, sign_of_gap, whole
from srmdrill.formula.registry import FUNCTIONS, function, item_by_item
from srmdrill.formula.tree import PREVIOUS, Name, Node, Op, Text, free_names, size
from srmdrill.formula.values import List, Value, is_vector, make_list, same

T = TypeVar("T")

_REMEMBERED_TERMS = 32


class Scope(dict[str, Value]):
    """A scope holds values by name, and works out a step when it is first needed."""

    def __init__(
        self,
        values: Mapping[str, Value],
        formulas: Mapping[str, Node],
        rng: Random | None = None,
        carry: Callable[[Value], Value] | None = None,
    ) -> None:
        """With `carry`, the work is done as by hand: each result is passed to it to be rounded."""
        super().__init__(values)
        self.formulas, self.rng, self.carry = formulas, rng, carry

    def __missing__(self, name: str) -> Value:
        spend(size(formula := self.formulas[name]))
        self[name] = value = evaluate(formula, self)
        return value


class _Inner(Scope):
    """The scope inside a sum holds its index, and whatever is known outside."""

    def __init__(self, outer: Scope) -> None:
        super().__init__(outer, {}, outer.rng, outer.carry)
        self.outer = outer

    def __missing__(self, name: str) -> Value:
        self[name] = value = self.outer[name]
        return value


def evaluate(node: Node, scope: Scope) -> Value:
    if type(node) is Name:
        return scope[node.name]
    if type(node) is not Op:
        return node.value  # type: ignore[union-attr]
    called, carry = FUNCTIONS[node.name], scope.carry
    if called.lazy:
        value = called.run(scope, *node.args)
    else:
        args = []
        for x in node.args:  # Most arguments are names, and this is the hottest loop.
            args.append(scope[x.name] if type(x) is Name else evaluate(x, scope))
        if called.random:
            value = called.draw(scope.rng, *args)
        else:
            value = remembered(called.by_hand if carry else called.call, args)
    return remembered(carry, (value,)) if carry else value


def number(node: Node, scope: Scope) -> Real:
    return _real(evaluate(node, scope))


def constant(node: Node) -> Real:
    """Work out a formula that has no names."""
    return number(node, Scope({}, {}))


def _real(value: Value) -> Real:
    if not isinstance(value, Real):
        raise FormulaError("a number or a condition is needed here.")
    return value


def _ends(scope: Scope, first: Node, last: Node) -> tuple[int, int]:
    role = "each end of a range"
    return whole(number(first, scope), role), whole(number(last, scope), role)


def over_range(
    work: Callable[[Node, Scope], T], scope: Scope, body: Node, index: Node, first: Node, last: Node
) -> tuple[T, ...]:
    """Apply `work` to the body at each value of the index."""
    low, high = _ends(scope, first, last)
    if high - low >= MAX_TERMS:
        raise TooLarge(f"a sum or list would have over {MAX_TERMS:,} terms. Use smaller numbers.")
    spend(size(body) * (max(high - low, 0) + 1))
    name = cast(Name, index).name
    if work is number and not scope.rng and not scope.carry and high - low < _REMEMBERED_TERMS:
        with suppress(Undefined):  # The body may never need what has no value.
            inputs = tuple([(each, scope[each]) for each in free_names(body) if each != name])
            if all(type(value) in TYPES and is_exact(value) for _, value in inputs):
                terms, cost = _remembered(body, name, low, high, inputs)
                spend(cost)
                return cast(tuple[T, ...], terms)
    return _terms(work, body, name, low, high, scope)


@lru_cache(maxsize=4096)
def _remembered(body: Node, index: str, low: int, high: int, inputs: Any) -> tuple[List, int]:
    """Return a sum's terms and their cost. A count's traps and picture share most sums."""
    with (budget := Budget()):
        terms = _terms(number, body, index, low, high, Scope(dict(inputs), {}))
        cost, budget.spent = budget.spent, 0
    return terms, cost


def _terms(
    work: Callable[[Node, Scope], T], body: Node, name: str, low: int, high: int, scope: Scope
) -> tuple[T, ...]:
    inner, results = _Inner(scope), []
    for value in range(low, high + 1):
        inner[name] = exact(value)
        results.append(work(body, inner))
    return tuple(results)


@function(lazy=True)
def each(scope: Scope, formula: Node, j: Node, first: Node, last: Node) -> List:
    return remembered(make_list, over_range(evaluate, scope, formula, j, first, last))


@function(lazy=True)
def recur(scope: Scope, formula: Node, j: Node, first: Node, last: Node, start: Node) -> List:
    value = evaluate(start, scope)

    def onward(body: Node, inner: Scope) -> Value:
        nonlocal value
        inner[PREVIOUS] = value
        value = evaluate(body, inner)
        return value

    return make_list(*over_range(onward, scope, formula, j, first, last))


@function("sum", lazy=True)
def _sum(scope: Scope, terms: Node, *over: Node) -> Real:
    values = over_range(number, scope, terms, *over) if over else evaluate(terms, scope)
    if not over and not is_vector(values):
        raise FormulaError("'sum' needs a list of numbers, or is sum(formula, j, first, last).")
    return remembered(total, (values,))


def _boundary(scope: Scope, test: Node, index: Node, near: int, far: int) -> Real:
    """Find, by bisection, the value nearest to `far` that passes a test which `near` passes."""
    inner, name = _Inner(scope), cast(Name, index).name

    def passes(value: int) -> bool:
        spend(size(test))
        inner[name] = exact(value)
        return bool(number(test, inner))

    if not passes(near):
        raise Undefined(f"no value of {name} in its range meets the condition.")
    far += 1 if far >= near else -1
    while abs(far - near) > 1:
        middle = (near + far) // 2
        near, far = (middle, far) if passes(middle) else (near, middle)
    return exact(near)


@function(lazy=True)
def largest(scope: Scope, condition: Node, j: Node, first: Node, last: Node) -> Real:
    return _boundary(scope, condition, j, *_ends(scope, first, last))


@function(lazy=True)
def smallest(scope: Scope, condition: Node, j: Node, first: Node, last: Node) -> Real:
    return _boundary(scope, condition, j, *_ends(scope, last, first))


ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
COMPARISONS = frozenset({*ORDERINGS, "==", "!="})


def _holds(sign: str, a: Value, b: Value) -> Value:
    """An ordering goes item by item. Two lists are equal only as wholes."""
    spend(2)
    if sign not in ORDERINGS:
        return truth(same(a, b) == (sign == "=="))
    if tuple in (type(a), type(b)):
        return item_by_item(lambda x, y: _holds(sign, x, y), (a, b))
    return truth(ORDERINGS[sign](sign_of_gap(_real(a), _real(b)), 0))


@function(lazy=True)
def compare(scope: Scope, *chain: Node) -> Value:
    left, result = evaluate(chain[0], scope), ONE
    for sign, node in zip(chain[1::2], chain[2::2], strict=True):
        holds = _holds(cast(Text, sign).value, left, left := evaluate(node, scope))
        if holds is ZERO:
            return ZERO
        if type(holds) is tuple:
            result = holds if result is ONE else item_by_item(operator.mul, (result, holds))
    return result


@function("if", lazy=True)
def _if(scope: Scope, condition: Node, then: Node, otherwise: Node) -> Value:
    if type(test := evaluate(condition, scope)) is tuple:
        cases = (test, evaluate(then, scope), evaluate(otherwise, scope))
        return item_by_item(lambda holds, a, b: a if _real(holds) else b, cases)
    return evaluate(then if _real(test) else otherwise, scope)


@function("and", lazy=True)
def _and(scope: Scope, *tests: Node) -> Real:
    return truth(all(number(test, scope) for test in tests))


@function("or", lazy=True)
def _or(scope: Scope, *tests: Node) -> Real:
    return truth(any(number(test, scope) for test in tests))
