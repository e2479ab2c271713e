"""The service starts and opens quizzes and papers, and stores each change for other processes."""

import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from hashlib import sha256
from itertools import islice
from pathlib import Path
from random import Random
from secrets import token_hex
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

import msgspec

from srmdrill.bank import Bank
from srmdrill.bank.blueprint import blueprint
from srmdrill.bank.mock import exam_paper
from srmdrill.bank.mock_statements import Seen
from srmdrill.bank.selection import (
    SECTION,
    section_named,
    sections_in,
    select,
    variants,
)
from srmdrill.base.errors import SrmdrillError
from srmdrill.questions.posed import Posed
from srmdrill.questions.question import Variant
from srmdrill.study import history, sections
from srmdrill.study.coach import Coach
from srmdrill.study.database import default_path
from srmdrill.study.exam import Exam, ExamState
from srmdrill.study.machine import Machine, Now, ticket_of
from srmdrill.study.memory import study_date, study_day
from srmdrill.study.profile import Profile
from srmdrill.study.quiz import Quiz, QuizState
from srmdrill.study.store import Kind
from srmdrill.study.turn import Turn
from srmdrill.study.views import QUIZ_LENGTH

M = TypeVar("M", bound=Machine[Any])
P = ParamSpec("P")
T = TypeVar("T")


def system_clock() -> Now:
    return Now(time.time(), time.monotonic())


class Sitting(Generic[M]):
    """Look at `machine` freely, but change it only through `do`."""

    def __init__(self, study: Profile, kind: Kind, name: str, machine: M) -> None:
        self._study, self._kind, self.name, self.machine = study, kind, name, machine

    def save(self) -> None:
        """Store a new sitting now. Its first action would do so too."""
        self.do(lambda *_: None)

    def do(self, action: Callable[Concatenate[M, Now, P], T], *args: P.args, **kw: P.kwargs) -> T:
        """Apply an action to the latest state. What it did is on disk before it returns."""
        while True:
            stored = self._load()
            self.machine.unlogged = []
            outcome = action(self.machine, self._study.clock(), *args, **kw)
            if self._swap(stored):
                self.machine.unstored = {}
                if isinstance(self.machine, Quiz) and self.machine.unlogged:
                    self._study.place(self.machine.state.placed)
                return outcome

    def _load(self) -> bytes | None:
        study = self._study
        if study.recording:
            with study.tolerant(), study.store.database.guarded():
                if stored := study.store.encoded(self._kind, self.name):
                    self.machine.state = msgspec.json.decode(stored, type=type(self.machine.state))
                return stored
        return None

    def _swap(self, old: bytes | None) -> bool:
        study, machine = self._study, self.machine
        if study.recording:
            with study.tolerant():
                return study.store.swap(
                    self._kind, self.name, old, machine.state, machine.unlogged, machine.unstored
                )
        for attempt in machine.unlogged:
            study.learner().observe(attempt)
        return True


class StudyService(Profile):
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
        super().__init__(bank, warn, recording, path or default_path(), clock)
        self._rng = rng or Random()

    @cached_property
    def exam_counts(self) -> dict[str, float]:
        """Each family is on a full mock exam this often."""
        return {} if all(map(self.bank.is_beyond_exam, self.bank)) else blueprint(self.bank).counts

    @cached_property
    def foundations(self) -> dict[str, set[str]]:
        return sections.foundations(self.bank)

    def new_quiz(self, state: QuizState) -> Sitting[Quiz]:
        """Start a quiz at its first question. It is stored from its first action on."""
        self.learner()  # A log that cannot be read is not added to.
        named = sections_in(self.bank, state.selectors)
        if state.seed is None and not state.reopened and not state.route:
            state.route = (*self._to_try(state.selectors),)
        sitting = self._quiz(token_hex(8), state)
        sitting.machine.advance(self.clock(), 0)
        if self.recording:
            with self.tolerant():
                for section in named:
                    self.mark_read(section.id)
        return sitting

    def quiz_length(self, selectors: Sequence[str]) -> int:
        """A section by itself has two or three questions to try, or none if none can be asked."""
        return len(self._to_try(selectors)) if self.section_alone(selectors) else QUIZ_LENGTH

    def section_alone(self, selectors: Sequence[str]) -> str:
        """Return the section's id if one is selected and nothing else, or else an empty text."""
        is_alone = len(selectors) == 1 and selectors[0].casefold().startswith(SECTION)
        return selectors[0].casefold().removeprefix(SECTION) if is_alone else ""

    def _to_try(self, selectors: Sequence[str]) -> list[sections.Step]:
        if not (id := self.section_alone(selectors)):
            return []
        return sections.to_try(self.bank, section_named(self.bank, id), self.barred(selectors))

    def placement_quiz(self, state: QuizState) -> Sitting[Quiz]:
        """Start a quiz on each chapter that is still to be read, as far as it is selected."""
        bank, read, hidden = self.bank, self.read_sections(), self.hidden()
        if not bank.course:
            raise SrmdrillError("This bank has no course, so there is nothing to skip.")
        selected = select(bank, state.selectors)
        counts = {id: count for id, count in self.exam_counts.items() if id in selected}
        marks = {x: y for x, y in sections.marks_of(bank, counts).items() if x not in hidden}
        unread = [x.id for x in sections.on_exam(bank) if x.id not in read]
        unread = [
            id
            for id in unread
            if not state.selectors or marks.keys() & sections.subjects(bank, bank.course[id])
        ]
        state.route = (*sections.placement(bank, unread, marks, self._rng),)
        if not state.route:
            raise SrmdrillError(
                "No section with questions is left to read, so none can be skipped."
            )
        state.total, state.selectors = len(state.route), ()
        return self.new_quiz(state)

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
        tickets = filter(self.store.question_if_kept, (each.ticket for each in past))
        state.reopened = tuple(islice(tickets, state.total))
        if not state.reopened:
            raise SrmdrillError("There are none that can be asked again. Take a quiz first.")
        state.total = len(state.reopened)
        return self.new_quiz(state)

    def _quiz(self, name: str, state: QuizState) -> Sitting[Quiz]:
        """Questions are selected late, so that a quiz opens even if the bank lost its topics."""
        bank, selectors, total = self.bank, state.selectors, state.total
        stream = cache(lambda: variants(bank, selectors, total, state.seed, state.choice))
        drawn: list[Variant] = []

        def choose(turns: Sequence[Turn], now: Now) -> Variant:
            if state.seed is None:
                return self._coached(sitting.machine.state, turns, now)
            while len(drawn) <= len(turns):
                drawn.append(next(stream()))
            return drawn[len(turns)]

        sitting = Sitting(self, "quiz", name, Quiz(bank, self._question, state, choose))
        return sitting

    def _coached(self, state: QuizState, turns: Sequence[Turn], now: Now) -> Variant:
        """A step of the route that cannot be asked gives way to the rest of the selection."""
        bank, referrals = self.bank, [*self.referrals().values()]
        barred = self.hidden() if state.is_placement else self.barred(state.selectors)
        planned = [step.selection(bank) for step in state.route[len(turns) :][:1]]
        options = [(each, barred) for each in planned]
        if state.is_placement:
            options.append((planned[0], set()))
        else:
            options.append((select(bank, state.selectors), barred))
        for selection, without in options:
            coach = Coach(bank, selection, state.total, self._rng, state.choice, referrals, without)
            if variant := coach.ask(self.learner(), turns, study_day(now.time)):
                return variant
        raise SrmdrillError(
            "There is nothing to ask: each of these questions is hidden by one of your doubts, or "
            "is taught in a section that you have not read. "
            "Read the next section, name a topic, or withdraw a doubt."
        )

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
        self.learner()
        began = self.clock().time
        paper = ExamState(selectors=(*selectors,), began=began, left=0, extra_time=extra_time)
        sitting = self._exam(token_hex(8), paper)
        for variant in exam_paper(
            self.bank, selectors, n, seed, *((self._seen(), self.hidden()) if seed is None else ())
        ):
            sitting.machine.add(Posed.of(variant))
        paper.left = paper.allowed
        if replacing:
            replacing.do(Exam.discard)
        return sitting

    def enter_exam(
        self, questions: Sequence[Posed], answers: Sequence[str], selectors: Sequence[str] = ()
    ) -> Sitting[Exam]:
        """Store a paper that was sat in print. Its questions name it, so it can count only once."""
        self.learner()
        name = sha256("".join(map(ticket_of, questions)).encode()).hexdigest()[:16]
        if earlier := self.store.kept("paper", ExamState, name).get(name):
            raise SrmdrillError(
                f"This paper was entered already, on {study_date(earlier.began)}. "
                "Print a fresh one to sit another."
            )
        paper = ExamState(selectors=(*selectors,), began=self.clock().time, left=0, is_timed=False)
        sitting = self._exam(name, paper)
        for posed in questions:
            sitting.machine.add(posed)
        sitting.do(Exam.enter, answers)
        return sitting

    def _seen(self) -> Seen:
        """List the questions of statements. A blank, or one on an open paper, is not in the log."""
        store = self.store
        with self.tolerant():
            sittings = *store.kept("paper", ExamState).values(), *self.unfinished_quizzes().values()
            turns = (turn for each in sittings for turn in each.turns)
            calculations = {id for id in self.bank if not self.bank.is_concept(id)}
            tickets = {x.ticket for x in turns if x.family not in calculations}
            log = store.asked()
            others = filter(None, map(store.question_if_kept, tickets - {x[0] for x in log}))
            return [*(x[1:] for x in log), *((x.id, x.parameters) for x in others)]
        return []

    def exam(self, name: str) -> Sitting[Exam]:
        if not (paper := self.store.kept("paper", ExamState, name).get(name)):
            raise SrmdrillError("That paper is no longer kept. Start a new one.")
        return self._exam(name, paper)

    def _exam(self, name: str, paper: ExamState) -> Sitting[Exam]:
        return Sitting(self, "paper", name, Exam(self.bank, self._question, paper))

    def saved_exam(self) -> Sitting[Exam] | None:
        """Return the latest paper that was not handed in."""
        if self.recording:
            with self.tolerant():
                papers = reversed(self.store.kept("paper", ExamState).items())
                return next((self._exam(name, x) for name, x in papers if not x.ending), None)
        return None

    def trend(self, like: ExamState) -> list[history.PaperScore]:
        """List the scores of the papers that have the same selectors and length."""
        if self.recording:
            with self.tolerant():
                scores = history.paper_scores(self.store).values()
                shape = like.selectors, len(like.turns)
                return [each for each in scores if (each.selectors, each.questions) == shape]
        return []
