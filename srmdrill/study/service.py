"""Where an interface starts: quizzes and papers, new or stored, on one bank and one store."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import date
from functools import cache
from itertools import islice
from pathlib import Path
from random import Random
from secrets import token_hex

from srmdrill.bank import Bank
from srmdrill.bank.mock import exam_paper
from srmdrill.bank.selection import select, variants
from srmdrill.base.errors import SrmdrillError
from srmdrill.questions.question import Variant
from srmdrill.study import history
from srmdrill.study.coach import Coach
from srmdrill.study.database import Database, default_path
from srmdrill.study.exam import Exam, ExamState
from srmdrill.study.machine import Now
from srmdrill.study.memory import study_day
from srmdrill.study.quiz import Choose, Quiz, QuizState
from srmdrill.study.sitting import Recorder, Sitting
from srmdrill.study.store import Store
from srmdrill.study.turn import Turn


def system_clock() -> Now:
    return Now(time.time(), time.monotonic())


class StudyService:
    def __init__(
        self,
        bank: Bank,
        warn: Callable[[str], None] | None,
        *,
        recording: bool = True,
        path: Path | None = None,
        clock: Callable[[], Now] = system_clock,
        rng: Random | None = None,
    ) -> None:
        self.bank, self.clock, self._rng = bank, clock, rng or Random()
        self.store = Store(Database(path or default_path()), bank)
        self.recorder = Recorder(self.store, warn, recording=recording)

    def new_quiz(self, state: QuizState) -> Sitting[Quiz]:
        """Start a quiz at its first question. It is stored from its first action on."""
        self.recorder.learner()  # A log that cannot be read is not added to.
        sitting = self._quiz(token_hex(8), state)
        sitting.machine.advance(self.clock(), 0)
        return sitting

    def quiz(self, name: str) -> Sitting[Quiz]:
        if not (state := self.store.kept("quiz", QuizState, name).get(name)):
            raise SrmdrillError("That quiz is no longer kept. Start a new one.")
        return self._quiz(name, state)

    def unfinished_quizzes(self) -> dict[str, QuizState]:
        """List them by name, from the latest. A quiz of piped answers is never taken up again."""
        quizzes = reversed(self.store.kept("quiz", QuizState).items())
        return {name: quiz for name, quiz in quizzes if quiz.second_tries and not quiz.is_over}

    def ask_again(self, state: QuizState, past: Iterable[history.Past]) -> Sitting[Quiz]:
        """Start a quiz of the first past questions that are selected and can still be shown."""
        if state.selectors:
            families = select(self.bank, state.selectors)
            past = (each for each in past if each.family in families)
        tickets = filter(self._can_show, (each.ticket for each in past))
        state.reopened = tuple(islice(tickets, state.total))
        if not state.reopened:
            raise SrmdrillError("There are none that can be asked again. Take a quiz first.")
        state.total = len(state.reopened)
        return self.new_quiz(state)

    def _can_show(self, ticket: str) -> bool:
        with suppress(SrmdrillError):
            return bool(self.store.question(ticket))
        return False

    def _quiz(self, name: str, state: QuizState) -> Sitting[Quiz]:
        # The chooser is made late, so that a stored quiz opens even if the bank lost its topics.
        chooser = cache(lambda: self._chooser(state))
        quiz = Quiz(self.bank, self.store.question, state, lambda *args: chooser()(*args))
        return Sitting(self.recorder, "quiz", name, quiz, self.clock)

    def _chooser(self, state: QuizState) -> Choose:
        if state.seed is None:
            selection = select(self.bank, state.selectors)
            coach = Coach(self.bank, selection, state.total, self._rng, state.choice)
            learner = self.recorder.learner
            return lambda turns, now: coach.ask(learner(), turns, study_day(now.time))
        stream = variants(self.bank, state.selectors, state.total, state.seed, state.choice)
        drawn: list[Variant] = []

        def seeded(turns: Sequence[Turn], _: Now) -> Variant:
            while len(drawn) <= len(turns):
                drawn.append(next(stream))
            return drawn[len(turns)]

        return seeded

    def new_exam(
        self,
        selectors: Sequence[str] = (),
        n: int | None = None,
        seed: int | str | None = None,
        *,
        extra_time: int = 0,
        replacing: Sitting[Exam] | None = None,
    ) -> Sitting[Exam]:
        """Set a paper, which `do(Exam.resume)` then starts and stores.

        The paper that it is `replacing` is given up only once the new one has been drawn.
        """
        self.recorder.learner()
        began = self.clock().time
        paper = ExamState(selectors=(*selectors,), began=began, left=0, extra_time=extra_time)
        sitting = self._exam(token_hex(8), paper)
        for variant in exam_paper(self.bank, selectors, n, seed):
            sitting.machine.add(variant)
        paper.left = paper.allowed
        if replacing:
            replacing.do(Exam.discard)
        return sitting

    def exam(self, name: str) -> Sitting[Exam]:
        if not (paper := self.store.kept("paper", ExamState, name).get(name)):
            raise SrmdrillError("That paper is no longer kept. Start a new one.")
        return self._exam(name, paper)

    def _exam(self, name: str, paper: ExamState) -> Sitting[Exam]:
        exam = Exam(self.bank, self.store.question, paper)
        return Sitting(self.recorder, "paper", name, exam, self.clock)

    def saved_exam(self) -> Sitting[Exam] | None:
        """Return the latest paper that was not handed in."""
        if self.recorder.recording:
            with self.recorder.tolerant():
                papers = reversed(self.store.kept("paper", ExamState).items())
                return next((self._exam(name, x) for name, x in papers if not x.ending), None)
        return None

    def trend(self, like: ExamState) -> list[history.PaperScore]:
        """List the scores of the papers that have the same selectors and length."""
        if self.recorder.recording:
            with self.recorder.tolerant():
                scores = history.scores(history.scored_papers(self.store).values())
                shape = like.selectors, len(like.turns)
                return [each for each in scores if (each.selectors, each.questions) == shape]
        return []

    def exam_date(self) -> date | None:
        return self.store.kept("setting", date, "exam-date").get("exam-date")

    def set_exam_date(self, day: date | None) -> None:
        if day and day.toordinal() < study_day(self.clock().time):
            raise SrmdrillError(
                f"{day} has passed. Give the date of an exam that is still to come."
            )
        self.store.keep("setting", "exam-date", day)

    def is_bookmarked(self, question: Turn | history.Past) -> bool:
        return self.recorder.recording and bool(self.store.encoded("bookmark", question.ticket))

    def bookmark(self, question: Turn | history.Past, wanted: bool) -> None:
        if not self.recorder.recording:
            raise SrmdrillError("Nothing is being recorded, so no bookmark can be kept.")
        past = history.Past(self.clock().time, question.family, question.ticket)
        self.store.keep("bookmark", past.ticket, past if wanted else None)
