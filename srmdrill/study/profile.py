"""A profile is what is known of one learner: answers, settings, reading, doubts and bookmarks."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from srmdrill.bank import Bank
from srmdrill.bank.blueprint import MAX_ASKED
from srmdrill.bank.selection import (
    can_ask,
    is_narrowing,
    section_named,
    sections_in,
)
from srmdrill.base.errors import ProgressUnavailable, SrmdrillError
from srmdrill.questions.posed import Posed
from srmdrill.study import history, sections
from srmdrill.study.database import Database
from srmdrill.study.learner import Learner
from srmdrill.study.levels import Referral
from srmdrill.study.machine import Now, ticket_of
from srmdrill.study.memory import study_date, study_day
from srmdrill.study.notes import FEWEST_HOURS, LONGEST_NOTE, MOST_HOURS, SETTINGS, Doubt, Reading
from srmdrill.study.store import Kind, Store
from srmdrill.study.turn import Turn
from srmdrill.study.weeks import USUAL_HOURS

T = TypeVar("T")

_BACKUP_EVERY_SECONDS, _WORTH_A_BACKUP = 7 * 86_400, 20
_QUESTIONS_REMEMBERED = MAX_ASKED


class Profile:
    """If the store fails, this says so once and goes on in memory. With no `warn`, it raises."""

    def __init__(
        self,
        bank: Bank,
        warn: Callable[[str], None] | None,
        recording: bool,
        path: Path,
        clock: Callable[[], Now],
    ) -> None:
        self.bank, self.clock = bank, clock
        self.store = Store(Database(path), bank, lambda: clock().time)
        self.recording, self._warn = recording, warn
        self._question = lru_cache(_QUESTIONS_REMEMBERED)(self.store.question)
        self._learner: Learner | None = None
        self._referrals: dict[str, Referral] = {}

    @contextmanager
    def tolerant(self) -> Iterator[None]:
        try:
            yield
        except ProgressUnavailable as error:
            if not self._warn:
                raise
            self._warn(f"{error} This quiz goes on unrecorded.")
            self.recording, self._warn = False, lambda _: None

    def _kept(self, kind: Kind, shape: type[T], name: str | None = None) -> dict[str, T]:
        with self.tolerant():
            return self.store.kept(kind, shape, name)
        return {}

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
