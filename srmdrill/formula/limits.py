"""The limits that keep any formula, typed or from a bank, small and quick."""

from contextvars import ContextVar
from time import monotonic, thread_time

from srmdrill.errors import FormulaError

MAX_CHARACTERS = 2_000
MAX_BRACKETS = 50
MAX_DIGITS = 1_000
MAX_TERMS = 2_000
MAX_SECONDS = 2

_deadline: ContextVar[tuple[float, float] | None] = ContextVar("deadline", default=None)


class TimeLimit:
    """A context in which `tick` fails once MAX_SECONDS of processor time are spent."""

    def __enter__(self) -> None:
        deadline = _deadline.get() or (monotonic() + MAX_SECONDS, thread_time() + MAX_SECONDS)
        self._token = _deadline.set(deadline)

    def __exit__(self, *_: object) -> None:
        _deadline.reset(self._token)


def tick() -> None:
    """Called in every loop whose length a formula controls."""
    deadline = _deadline.get()
    # The wall clock is cheap to read; processor time decides, so a busy machine fails nothing.
    if deadline and monotonic() > deadline[0] and thread_time() > deadline[1]:
        raise FormulaError(f"it takes over {MAX_SECONDS} seconds to work out. Make it smaller.")
