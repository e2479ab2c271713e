"""Traps, double slips and bands do the same working again with small changes.

About half of their calls are given the very objects that an earlier call was, so results are kept.
They are found by the arguments' identities, which is several times as fast as by their values.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from srmdrill.formula.limits import current_budget, spend

T = TypeVar("T")

_MOST_OPERATIONS = 20_000
"""All is forgotten once it took this much work, which bounds the memory."""

_results: dict[tuple[object, ...], tuple[Any, int, Sequence[object]]] = {}
"""Each result is kept with its cost, and with its arguments so that no identity is used again."""
_operations = 0


def remembered(work: Callable[..., T], args: Sequence[object]) -> T:
    """Return `work(*args)`, which depends on nothing else. Each use costs the budget the same."""
    global _operations
    value: T
    if found := _results.get(key := (work, *map(id, args))):
        value, cost, _ = found
        if cost:
            spend(cost)
        return value
    if not (budget := current_budget()):
        return work(*args)
    before = budget.spent
    value = work(*args)
    cost = budget.spent - before
    if (_operations := _operations + cost + 1) > _MOST_OPERATIONS:
        _results.clear()
        _operations = 0
    _results[key] = value, cost, args
    return value
