"""These limits keep any formula, typed or from a bank, small and quick on any machine."""

from contextvars import ContextVar

from srmdrill.base.errors import FormulaError

MAX_CHARACTERS = 2_000
MAX_PARTS = 500
MAX_BRACKETS = 50
MAX_DIGITS = 1_000
MAX_TERMS = 2_000
MAX_OPERATIONS = 2_000_000

_current: ContextVar["Budget | None"] = ContextVar("budget", default=None)
current_budget = _current.get


class Budget:
    """Inside a budget, `spend` fails after `most` operations. They count in an outer one too."""

    def __init__(self, most: int = MAX_OPERATIONS) -> None:
        self.most, self.spent = most, 0

    def __enter__(self) -> None:
        self._token = _current.set(self)

    def __exit__(self, kind: object, *_: object) -> None:
        _current.reset(self._token)
        if kind is None:
            spend(self.spent)


def spend(operations: int = 1) -> None:
    """An operation is about one addition. Slower work spends several."""
    if budget := current_budget():
        budget.spent += operations
        if budget.spent > budget.most:
            raise FormulaError(f"it takes over {budget.most:,} operations. Make it smaller.")
