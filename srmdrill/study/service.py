"""The service starts and opens quizzes and papers, and stores each change for other processes."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import cache, cached_property, lru_cache
from hashlib import sha256
from itertools import islice
from pathlib import Path
from random import Random
from secrets import token_hex
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

import msgspec

from srmdrill.bank import Bank
from srmdrill.bank.blueprint import MAX_ASKED, blueprint
from srmdrill.bank.mock import exam_paper
from srmdrill.bank.mock_statements import Seen
from srmdrill.bank.selection import (
    SECTION,
    can_ask,
    is_narrowing,
    section_named,
    sections_in,
    select,
    variants,
)
from srmdrill.base.errors import ProgressUnavailable, SrmdrillError
from srmdrill.questions.posed import Posed
from srmdrill.questions.question import Variant
from srmdrill.study import history, sections
from srmdrill.study.coach import Coach
from srmdrill.study.database import Database, default_path
from srmdrill.study.exam import Exam, ExamState
from srmdrill.study.learner import Learner
from srmdrill.study.levels import Referral
from srmdrill.study.machine import Machine, Now, ticket_of
from srmdrill.study.memory import study_date, study_day
from srmdrill.study.notes import FEWEST_HOURS, LONGEST_NOTE, MOST_HOURS, SETTINGS, Doubt, Reading
from srmdrill.study.quiz import Quiz, QuizState
from srmdrill.study.store import Kind, Store
from srmdrill.study.turn import Turn
from srmdrill.study.views import QUIZ_LENGTH
from srmdrill.study.weeks import USUAL_HOURS

M = TypeVar("M", bound=Machine[Any])
P = ParamSpec("P")
T = TypeVar("T")

_BACKUP_EVERY_SECONDS, _WORTH_A_BACKUP = 7 * 86_400, 20
_QUESTIONS_REMEMBERED = MAX_ASKED


def system_clock() -> Now:
    return Now(time.time(), time.monotonic())


class Sitting(Generic[M]):
    """Look at `machine` freely, but change it only through `do`."""

    def __init__(self, study: "StudyService", kind: Kind, name: str, machine: M) -> None:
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


class StudyService:
    """If the store fails, this says so once and goes on in memory. With no `warn`, it raises."""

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
        self.store = Store(Database(path or default_path()), bank, lambda: clock().time)
        self.recording, self._warn = recording, warn
        self._question = lru_cache(_QUESTIONS_REMEMBERED)(self.store.question)
        self._learner: Learner | None = None
        self._referrals: dict[str, Referral] = {}

    @cached_property
    def exam_counts(self) -> dict[str, float]:
        """Each family is on a full mock exam this often."""
        return {} if all(map(self.bank.is_beyond_exam, self.bank)) else blueprint(self.bank).counts

    @cached_property
    def foundations(self) -> dict[str, set[str]]:
        return sections.foundations(self.bank)

    @contextmanager
    def tolerant(self) -> Iterator[None]:
        try:
            yield
        except ProgressUnavailable as error:
            if not self._warn:
                raise
            self._warn(f"{error} This quiz goes on unrecorded.")
            self.recording, self._warn = False, lambda _: None

    def learner(self) -> Learner:
        if self.recording or self._learner is None:
            with self.tolerant():
                self._learner = self.store.learner(self._learner, save=self.recording)
        self._learner = self._learner or Learner()
        return self._learner

    def refer(self, posed: Posed, family: str) -> None:
        """Have the coach ask the family that the tutor traced a mistake to, once for a question."""
        name = f"{family} {ticket_of(posed)}"
        if family and name not in self.referrals():
            self._referrals[name] = referral = Referral(family, self.learner().first_tries)
            if self.recording:
                with self.tolerant():
                    self.store.keep("referral", name, referral)

    def referrals(self) -> dict[str, Referral]:
        if self.recording:
            with self.tolerant():
                self._referrals = self.store.kept("referral", Referral)
        return self._referrals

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

    def barred(self, selectors: Sequence[str] = ()) -> set[str]:
        """Return the families and ideas that a quiz on these selectors leaves out.

        What is hidden always is. For someone who follows the course, so is what is unread, unless
        more than sections is named. Even then, a named pool keeps to what is read if it can.
        """
        bank, names = self.bank, {x.casefold() for x in selectors if not is_narrowing(x)}
        opened, barred = {x.id for x in sections_in(bank, names)}, self.hidden()
        if not (read := self.read_sections() | opened) or not self.wants_course():
            return barred
        unread = sections.unread_subjects(bank, read)
        if len(opened) < len(names):
            named = (id for id in bank if id.casefold() in names)
            unread &= {
                x for id in named if can_ask(bank, id, barred | unread) for x in bank.ideas(id)
            }
        return barred | unread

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

    def _kept(self, kind: Kind, shape: type[T], name: str | None = None) -> dict[str, T]:
        with self.tolerant():
            return self.store.kept(kind, shape, name)
        return {}

    def setting(self, name: str) -> Any:
        """Return None for a setting that was never made."""
        return self._kept("setting", SETTINGS[name], name).get(name)

    def exam_date(self) -> date | None:
        day: date | None = self.setting("exam-date")
        return day

    def set_exam_date(self, text: str) -> None:
        try:
            day = None if text.casefold() == "none" else date.fromisoformat(text)
        except ValueError:
            problem = "Write the exam's date year first, as in 2030-05-17, or none."
            raise SrmdrillError(problem) from None
        if day == self.exam_date():
            return  # The plan keeps its start.
        if day and day.toordinal() < study_day(self.clock().time):
            raise SrmdrillError(
                f"{day} has passed. Give the date of an exam that is still to come."
            )
        self.store.keep("setting", "exam-date", day)
        self.store.keep("setting", "plan-start", day and study_date(self.clock().time))

    def hours(self) -> float:
        """Return the hours a week that the learner has."""
        return float(self.setting("hours") or USUAL_HOURS)

    def set_hours(self, hours: float) -> None:
        if not FEWEST_HOURS <= hours <= MOST_HOURS:
            raise SrmdrillError(f"Give from {FEWEST_HOURS} to {MOST_HOURS} hours a week.")
        self.store.keep("setting", "hours", hours)

    def set_course(self, wanted: bool) -> None:
        self.store.keep("setting", "course", wanted)

    def wants_course(self) -> bool:
        """The course is there for anyone who has not turned it off."""
        return self.setting("course") is not False and bool(self.bank.course)

    def is_following(self) -> bool:
        """Someone who has read a section follows the course, and is asked only what is read."""
        return bool(self.read_sections()) and self.wants_course()

    def readings(self) -> dict[str, Reading]:
        return {id: x for id, x in self._kept("section", Reading).items() if id in self.bank.course}

    def read_sections(self) -> set[str]:
        """Return those that were read, and those that the placement quiz showed to be known."""
        return {*self.readings()}

    def mark_read(self, section_id: str, read: bool = True) -> None:
        section_id = section_named(self.bank, section_id).id
        if read != (section_id in self.read_sections()):
            self.store.keep("section", section_id, Reading(self.clock().time) if read else None)

    def place(self, known: Collection[str]) -> None:
        if known and self.recording:
            with self.tolerant():
                for id in {*known} - self.read_sections():
                    self.store.keep("section", id, Reading(self.clock().time, placed=True))

    def doubts(self) -> list[Doubt]:
        """List them from the latest to be raised, so that changing one renumbers none."""
        return sorted(self._kept("doubt", Doubt).values(), key=lambda each: each.time)[::-1]

    def hidden(self) -> set[str]:
        """Return the families and ideas that the learner's doubts hide."""
        return {name for doubt in self.doubts() for name in doubt.hidden}

    def doubt(self, ticket: str, note: str, hidden: Iterable[str] = ()) -> Doubt:
        """Keep a doubt about a question, in place of any earlier one."""
        if not self.recording:
            raise SrmdrillError("Nothing is being recorded, so no doubt can be kept.")
        if len(note := " ".join(note.split())) > LONGEST_NOTE:
            raise SrmdrillError(f"A note has at most {LONGEST_NOTE:,} characters. Shorten it.")
        posed, wanted = self._question(ticket), {*hidden}
        hiding = tuple(each for each in sections.tested_by(posed) if each in wanted)
        raised = earlier.time if (earlier := self.doubt_on(ticket)) else self.clock().time
        doubt = Doubt(raised, posed.id, ticket, note, hiding)
        self.store.keep("doubt", ticket, doubt)
        return doubt

    def doubt_on(self, ticket: str) -> Doubt | None:
        return self._kept("doubt", Doubt, ticket).get(ticket)

    def withdraw(self, ticket: str) -> None:
        self.store.keep("doubt", ticket, None)

    def last_backup(self) -> float | None:
        return self.store.kept("backup", float).get("")

    def note_backup(self) -> None:
        self.store.keep("backup", "", self.clock().time)

    def needs_backup(self) -> bool:
        """Say whether a fair number of answers are in no backup, and none was made for a week."""
        last = self.last_backup() or 0
        is_recent = 0 <= self.clock().time - last < _BACKUP_EVERY_SECONDS
        return not is_recent and self.store.answers_since(last) >= _WORTH_A_BACKUP

    def is_bookmarked(self, question: Turn | history.Past) -> bool:
        return self.recording and bool(self.store.encoded("bookmark", question.ticket))

    def bookmark(self, question: Turn | history.Past, wanted: bool) -> None:
        if not self.recording:
            raise SrmdrillError("Nothing is being recorded, so no bookmark can be kept.")
        past = history.Past(self.clock().time, question.family, question.ticket)
        self.store.keep("bookmark", past.ticket, past if wanted else None)
