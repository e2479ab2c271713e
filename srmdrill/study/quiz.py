"""The quiz asks, grades, names the mistake, allows a second try, and explains."""

from collections.abc import Callable, Collection, Sequence
from itertools import chain, repeat

from msgspec.structs import replace

from srmdrill.bank import Bank
from srmdrill.document.blocks import Document
from srmdrill.grading.record import Grade
from srmdrill.questions.posed import Posed
from srmdrill.questions.question import Variant
from srmdrill.study.attempt import Attempt, Source
from srmdrill.study.machine import Machine, MachineState, Now, Questions, Reply
from srmdrill.study.sections import Step
from srmdrill.study.turn import Try, Turn
from srmdrill.study.views import QUIZ_LENGTH, Explanation, Summary, summary, verdict

Choose = Callable[[Sequence[Turn], Now], Variant]
"""It gives the next question, knowing how the earlier ones went."""


class QuizState(MachineState, kw_only=True):
    total: int = QUIZ_LENGTH
    seed: int | str | None = None
    choice: bool = False
    second_tries: bool = True
    reopened: tuple[str, ...] = ()
    """A quiz of past misses or bookmarks asks the questions that have these tickets."""
    route: tuple[Step, ...] = ()
    """The first questions of a section's quiz, and all of a placement quiz, are settled ahead."""
    asked_at: float = 0
    closed: int = 0
    """The questions up to this number take no more answers."""

    @property
    def is_over(self) -> bool:
        return self.closed == self.total

    @property
    def is_placement(self) -> bool:
        return any(step.places for step in self.route)

    @property
    def length(self) -> str:
        return (
            f"at most {self.total}" if self.is_placement and not self.is_over else str(self.total)
        )

    @property
    def placed(self) -> list[str]:
        """List the sections that a placement quiz has shown to be known, so far."""
        passed = [turn.unaided for turn in self.turns]
        steps = zip(self.route, chain(passed, repeat(False)), strict=False)
        failed = {step.places for step, right in steps if not right}
        return [*dict.fromkeys(id for x in self.route if x.places not in failed for id in x.places)]


class Quiz(Machine[QuizState]):
    def __init__(self, bank: Bank, stored: Questions, state: QuizState, choose: Choose) -> None:
        super().__init__(bank, stored, state)
        self._choose = choose

    def next_try(self, number: int) -> int | None:
        """Return None once the question is over."""
        return len(self.turn(number).tries) + 1 if number > self.state.closed else None

    def explanation(self, number: int) -> Explanation | None:
        """Return None while the question is open."""
        return None if self.next_try(number) else self._explained(number)

    def summary(self, hidden: Collection[str] = ()) -> Summary:
        scored = [turn for turn in self.state.turns if turn.scored]
        return summary(self.bank, scored, self.state.total, hidden)

    def advance(self, now: Now, after: int) -> None:
        """Ask the question that follows number `after`, if that is over and none does yet."""
        state = self.state
        if state.closed == after == len(state.turns) < state.total:
            if state.reopened:
                ticket = state.reopened[after]
                state.turns.append(Turn(self._stored(ticket).id, ticket))
            else:
                self.add(Posed.of(self._choose(state.turns, now)))
            state.asked_at = now.time

    def answer(self, now: Now, number: int, try_number: int, typed: str) -> Reply:
        if try_number != self.next_try(number):
            return Reply("stale")
        turn, posed = self.turn(number), self.posed(number)
        grade = posed.grade(typed)
        if grade.costs_no_try:
            return Reply("refused", verdict(posed, grade))
        if any(each.grade.value == grade.value for each in turn.tries):
            again = "That is the answer that you have just tried. Give another, or skip."
            return Reply("refused", verdict(posed, replace(grade, traps=[], feedback=again)))
        turn.tries.append(Try(self._log(now, number, typed, grade), grade))
        if grade.verdict == "correct" or not self.state.second_tries or try_number >= posed.tries:
            self._close(number)
        return Reply("counted", verdict(posed, grade))

    def hint(self, now: Now, number: int, hint_number: int) -> Document | None:
        """Return None if there is no such hint."""
        hints, turn = self.posed(number).typeset.hints, self.turn(number)
        if not 1 <= hint_number <= len(hints):
            return None
        turn.hints = max(turn.hints, hint_number)
        return hints[hint_number - 1]

    def skip(self, now: Now, number: int) -> None:
        if try_number := self.next_try(number):
            self._close(number)
            if try_number == 1:
                self.turn(number).skipped = self._log(now, number, "", None)

    def _close(self, number: int) -> None:
        """After a miss, a placement quiz asks no more about that chapter."""
        state = self.state
        state.closed = number
        if state.is_placement and not self.turn(number).unaided:
            done, places = state.route[:number], state.route[number - 1].places
            state.route = *done, *(x for x in state.route[number:] if x.places != places)
            state.total = len(state.route)

    def _log(self, now: Now, number: int, typed: str, grade: Grade | None) -> Attempt:
        turn = self.turn(number)
        source: Source = "reopened" if self.state.reopened else "quiz"
        turn.seconds = max(now.time - self.state.asked_at, 0)
        self.unlogged.append(turn.attempt(self.posed(number), now.time, source, typed, grade))
        return self.unlogged[-1]
