"""A mock exam has one clock for the whole paper, and gives no feedback until it is handed in."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from srmdrill.base.errors import ProgressUnavailable, SrmdrillError
from srmdrill.base.names import LETTERS
from srmdrill.study.attempt import Time, stamp
from srmdrill.study.machine import Machine, MachineState, Now, Reply
from srmdrill.study.turn import Try
from srmdrill.study.views import Explanation, Summary, kind_of, summary, verdict

Ending = Literal["finished", "time", "discarded"]

SECONDS_EACH = 6 * 60
MAX_EXTRA_TIME = 200
OVERVIEW = 0
"""The candidate is at this number when at no question."""


class ExamState(MachineState, kw_only=True):
    began: Time
    left: float
    """These seconds were left when the clock was last read, so a crash costs no time."""
    extra_time: int = 0
    """It is a percentage of the usual time."""
    deadline: float | None = None
    """It is on the steady clock, and is None while the paper is paused."""
    current: int = 1
    ending: Ending | None = None
    is_timed: bool = True
    """A printed paper is entered afterwards, with no times."""

    @property
    def allowed(self) -> float:
        return SECONDS_EACH * len(self.turns) * (100 + self.extra_time) / 100

    @property
    def answered(self) -> int:
        return sum(bool(turn.tries) for turn in self.turns)

    @property
    def to_review(self) -> list[int]:
        return [n for n, turn in enumerate(self.turns, 1) if turn.flagged or not turn.right]

    @property
    def is_paused(self) -> bool:
        return self.deadline is None and not self.ending


class Standing(Struct, frozen=True):
    """This is how a question appears in the list of all of them."""

    number: int
    answer: str
    """It is the choice, or what was read if that is none of them, or empty."""
    letter: str
    flagged: bool


class Exam(Machine[ExamState]):
    """Every action reads the clock first, and does nothing to a paper that has ended."""

    def verify(self) -> None:
        """Raise an error unless every question can be shown."""
        for number in range(1, len(self.state.turns) + 1):
            try:
                self.posed(number)
            except ProgressUnavailable:
                raise
            except SrmdrillError as error:
                raise SrmdrillError(
                    f"The paper cannot go on, because of question {number}. {error}"
                ) from None

    def standings(self) -> list[Standing]:
        return [*map(self.standing, range(1, len(self.state.turns) + 1))]

    def standing(self, number: int) -> Standing:
        turn = self.turn(number)
        if not turn.tries:
            return Standing(number, "", "", turn.flagged)
        posed, grade = self.posed(number), turn.tries[0].grade
        letter = kind_of(posed).letter_of(grade)
        answer = posed.choices[LETTERS.index(letter)] if letter else grade.value or ""
        return Standing(number, answer, letter, turn.flagged)

    def resume(self, now: Now) -> None:
        """Start the clock from the time left, whatever has passed since it was last read."""
        if not self.state.ending:
            self.state.deadline = now.steady + self.state.left

    def tick(self, now: Now) -> bool:
        """Read the clock, unless it is paused. Return False if the paper has ended."""
        paper = self.state
        if paper.deadline is not None:
            left = min(max(paper.deadline - now.steady, 0), paper.left)
            if paper.current != OVERVIEW:
                self.turn(paper.current).seconds += paper.left - left
            paper.left = left
            if not left:
                self._end("time")
        return not paper.ending

    def pause(self, now: Now) -> None:
        if self.tick(now):
            self.state.deadline = None

    def answer(self, now: Now, number: int, typed: str) -> Reply:
        """The answer takes the place of any earlier one. Giving it again changes nothing."""
        turn, posed = self.turn(number), self.posed(number)
        if not self.tick(now):
            return Reply("stale")
        grade = posed.grade(typed)
        if grade.verdict == "unreadable":
            return Reply("refused", verdict(posed, grade))
        if [each.attempt.typed for each in turn.tries] != [typed]:
            turn.tries.clear()
            turn.tries.append(Try(turn.attempt(posed, now.time, "exam", typed, grade), grade))
            turn.answered_at = stamp(now.time, turn.answered_at)
        return Reply("counted")

    def clear(self, now: Now, number: int) -> None:
        """In a merge, this outranks the answer that it takes back, but none given since."""
        if self.tick(now) and (turn := self.turn(number)).tries:
            turn.tries.clear()
            turn.answered_at = stamp(0, turn.answered_at)

    def flag(self, now: Now, number: int, flagged: bool) -> None:
        if self.tick(now) and (turn := self.turn(number)).flagged != flagged:
            turn.flagged = flagged
            turn.flag_changes += 1

    def go(self, now: Now, number: int) -> None:
        if number != OVERVIEW:
            self.turn(number)
        if not self.tick(now):
            return
        paper = self.state
        if paper.current not in (number, OVERVIEW) and not (turn := self.turn(paper.current)).tries:
            turn.skipped = turn.attempt(self.posed(paper.current), now.time, "exam", "", None)
        paper.current = number

    def onward(self, now: Now, after: int) -> None:
        """Go to the first blank question after number `after`, round to the start if need be."""
        blank = [number for number, turn in enumerate(self.state.turns, 1) if not turn.tries]
        self.go(now, min(blank, key=lambda number: number <= after, default=OVERVIEW))

    def finish(self, now: Now) -> None:
        if self.tick(now):
            self._end("finished")

    def enter(self, now: Now, answers: Sequence[str]) -> None:
        """Answer a whole paper and hand it in. An empty answer is a blank."""
        for number, (turn, typed) in enumerate(zip(self.state.turns, answers, strict=True), 1):
            if not typed:
                turn.skipped = turn.attempt(self.posed(number), now.time, "exam", "", None)
            elif refusal := self.answer(now, number, typed).verdict:
                raise SrmdrillError(f"Question {number}: {refusal.feedback}")
        self.finish(now)

    def discard(self, now: Now) -> None:
        """Log the answers given so far, but give the paper no score and no skips."""
        if not self.state.ending:
            for turn in self.state.turns:
                turn.skipped = None
            self._end("discarded")

    def _end(self, ending: Ending) -> None:
        self.state.ending, self.state.deadline = ending, None
        for turn in self.state.turns:
            if attempt := turn.scored:
                self.unlogged.append(turn.handed_in(attempt))

    def summary(self) -> Summary:
        self._require_ending()
        return summary(self.bank, self.state.turns, len(self.state.turns))

    def explanation(self, number: int) -> Explanation:
        self._require_ending()
        return self._explained(number)

    def _require_ending(self) -> None:
        if not self.state.ending:
            raise SrmdrillError("This paper is not handed in yet. Finish it first.")
