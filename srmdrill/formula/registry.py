"""Each function that formulas can call is declared once, and its signature says what it takes."""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from inspect import signature
from itertools import repeat
from random import Random
from typing import TypeVar

from srmdrill.base.errors import Undefined
from srmdrill.formula.limits import spend
from srmdrill.formula.numbers import TYPES, Real
from srmdrill.formula.values import Value, checker, is_vector, make_list

Run = TypeVar("Run", bound=Callable[..., Value])


class Function:
    def __init__(
        self,
        name: str,
        run: Callable[..., Value],
        *,
        each: bool = False,
        lazy: bool = False,
        cost: int = 0,
        written: str = "",
        tabled: Callable[..., Value] | None = None,
    ) -> None:
        """Describe `run` to the evaluator.

        With `each`, it works item by item on lists. With `lazy`, it is given the scope and then
        its arguments unevaluated. `cost` is the extra operations that a call counts as. `written`
        is its notation, in the names of its arguments. `tabled` gives what someone would get from
        the printed tables.
        """
        self.name, self.run, self.each, self.lazy = name, run, each, lazy
        self.cost, self.written = cost, written
        takes = list(signature(run).parameters.values())
        self.random = any(x.annotation is Random for x in takes)
        """A random function is handed the generator first, and so can only draw parameters."""
        given = takes[lazy or self.random :]
        self.arguments = [x.name for x in given]
        repeats = any(x.kind is x.VAR_POSITIONAL for x in given)
        self.fewest = sum(x.default is x.empty and x.kind is not x.VAR_POSITIONAL for x in given)
        self.most = None if repeats else len(given)
        self._checks = [] if lazy else [checker(x.annotation, name, x.name) for x in given]
        self._is_arithmetic = {x.annotation for x in takes} == {Real}
        self.call = self._checked(run)
        self.by_hand = self._checked(tabled) if tabled else self.call

    def draw(self, rng: Random | None, *args: Value) -> Value:
        return self._checked(partial(self.run, rng))(*args)

    def _checked(self, run: Callable[..., Value]) -> Callable[..., Value]:
        """Wrap `run`, so that it spends its cost, checks its arguments and works on lists."""
        cost, each, is_arithmetic = self.cost, self.each, self._is_arithmetic

        def call(*args: Value) -> Value:
            if cost:
                spend(cost)
            if is_arithmetic and TYPES.issuperset(map(type, args)):
                return run(*args)
            if each and tuple in map(type, args):
                if is_arithmetic and all(type(x) in TYPES or is_vector(x) for x in args):
                    return item_by_item(run, args, cost)
                return item_by_item(call, args)
            checks = self._checks
            if len(args) > len(checks):
                checks = checks + checks[-1:] * len(args)
            return run(*map(operator.call, checks, args))

        return call


FUNCTIONS: dict[str, Function] = {}


def function(name: str = "", **traits: Value) -> Callable[[Run], Run]:
    """Declare a function that formulas can call. The traits are those of `Function`."""

    def declare(run: Run) -> Run:
        called = name or run.__name__
        FUNCTIONS[called] = Function(called, run, **traits)
        return run

    return declare


def item_by_item(work: Callable[..., Value], args: Sequence[Value], cost: int = 0) -> Value:
    """Apply `work` to the lists' first items, then their second. A single value goes with each."""
    if len(sizes := {len(arg) for arg in args if type(arg) is tuple}) > 1:
        raise Undefined(f"lists of {min(sizes)} and {max(sizes)} items do not pair up. Match them.")
    spend(max(sizes) * (1 + cost))
    return make_list(*map(work, *[arg if type(arg) is tuple else repeat(arg) for arg in args]))
