"""The quiz and the exam are state machines, which never read, print, store or look at a clock."""

from collections.abc import Callable
from hashlib import sha256
from typing import Generic, Literal, NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from srmdrill.bank import Bank
from srmdrill.base.errors import SrmdrillError
from srmdrill.questions.posed import Posed
from srmdrill.study.attempt import Attempt
from srmdrill.study.calculator import add_sum
from srmdrill.study.turn import Turn
from srmdrill.study.views import Explanation, ShownGrade, explanation

Questions = Callable[[str], Posed]
"""It gives the question that is stored under a ticket."""


def ticket_of(posed: Posed) -> str:
    return sha256(msgspec.json.encode(posed)).hexdigest()[:20]


class Now(NamedTuple):
    time: float
    """The system's clock dates answers."""
    steady: float
    """A clock that cannot be set times a paper."""


class Reply(Struct, frozen=True):
    """An answer that is refused costs no try, and a stale one came too late."""

    status: Literal["counted", "refused", "stale"]
    verdict: ShownGrade | None = None
    """An exam gives none for an answer that is counted."""


class MachineState(Struct, kw_only=True):
    selectors: tuple[str, ...] = ()
    turns: list[Turn] = []
    sums: list[tuple[str, str]] = []
    """These are the calculator's entries, each with its result."""


State = TypeVar("State", bound=MachineState)


class Machine(Generic[State]):
    """Questions and tries are numbered from 1.

    An action changes `state`, and leaves what else is to be stored in `unlogged` and `unstored`.
    """

    def __init__(self, bank: Bank, stored: Questions, state: State) -> None:
        self.bank, self.state = bank, state
        self.unlogged: list[Attempt] = []
        self.unstored: dict[str, Posed] = {}
        self._stored = stored
        self._questions: dict[str, Posed] = {}

    def turn(self, number: int) -> Turn:
        if not 1 <= number <= len(self.state.turns):
            raise SrmdrillError(f"The questions run from 1 to {len(self.state.turns)}.")
        return self.state.turns[number - 1]

    def posed(self, number: int) -> Posed:
        ticket = self.turn(number).ticket
        if ticket not in self._questions:
            self._questions[ticket] = self._stored(ticket)
        return self._questions[ticket]

    def add(self, posed: Posed) -> None:
        ticket = ticket_of(posed)
        self._questions[ticket] = self.unstored[ticket] = posed
        self.state.turns.append(Turn(posed.id, ticket))

    def calculate(self, now: Now, text: str) -> str:
        return add_sum(self.state.sums, text)

    def _explained(self, number: int) -> Explanation:
        """Explain the latest wrong try, if there is one."""
        posed, tries = self.posed(number), self.turn(number).tries
        if not tries:
            return explanation(posed)
        shown = ([each for each in tries if not each.attempt.right] or tries)[-1]
        return explanation(posed, shown.attempt.typed, shown.grade)
