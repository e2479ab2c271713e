"""A calculator, the tables, bookmarks and doubts are at hand in every quiz, paper and review."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from srmdrill.bank import Bank
from srmdrill.base.errors import SrmdrillError, suggest
from srmdrill.study.calculator import add_sum
from srmdrill.study.commands import command
from srmdrill.study.doubts import hideable, report
from srmdrill.study.history import Past
from srmdrill.study.machine import Machine
from srmdrill.study.quiz import QuizState
from srmdrill.study.sections import by_chapter
from srmdrill.study.service import Sitting, StudyService
from srmdrill.study.turn import Turn
from srmdrill.study.views import Explanation
from srmdrill.terminal.console import Console


class Tools:
    def __init__(self, bank: Bank, command_line: Callable[..., str], recording: bool = True):
        """`command_line` writes out a command that the learner could run next."""
        self.console, self.command_line = Console(), command_line
        self.study = StudyService(bank, self.console.warn, recording=recording)
        self.sitting: Sitting[Any] | None = None
        """The quiz or the paper that is being sat keeps the calculator's sums."""
        self._sums: list[tuple[str, str]] = []

    def use(self, name: str, argument: str, question: Turn | Past | None) -> bool:
        """Carry out a command if it is for one of the tools, and say whether it was."""
        with self.console.noting_errors():
            if name == "calc":
                self._calculate(argument)
            elif name == "tables":
                self._table(argument.casefold())
            elif name == "bookmark" and question:
                self._bookmark(question)
            elif name == "doubt" and question:
                self._doubt(question.ticket, argument)
            else:
                return False
        return True

    def show_result(self, layout: str, /, **values: Any) -> None:
        """Show a layout that describes traps and ideas, and says what to run next."""
        from srmdrill.bank.lesson import describer  # A first question needs no lessons.

        bank = self.study.bank
        values |= {"bank": bank, "describe": describer(bank), "chapters": partial(by_chapter, bank)}
        self.console.show(layout, command_line=self.command_line, **values)

    def show_solution(self, it: Explanation) -> None:
        sections = it.sections(self.study.bank)
        self.console.show("solution", it=it, sections=sections, command_line=self.command_line)

    def show_next(self, state: QuizState) -> None:
        """After a step of the course or of its plan, say what comes next."""
        from srmdrill.study.progress import leads_on, progress  # A first question needs no report.

        if self.study.recording and leads_on(self.study, state):
            found = progress(self.study, self.command_line, reading=state.is_placement)
            self.show_result("onward", state=state, report=found)

    def find_mistake(self, it: Explanation | None) -> None:
        """Ask for the learner's value at each stage, until one departs from the right one."""
        from srmdrill.study.tutor import PASS, Tutor  # A first question needs no tutor.

        if not it or not it.unexplained:
            self.console.note("That is for a wrong answer to a calculation that no trap explains.")
            return
        with self.console.noting_errors():
            tutor, replies = Tutor(self.study.bank, it.posed, it.unexplained), list[str]()
            if (step := tutor.step(replies)).ask:
                self.console.note(f"Give your own value at each stage, or {PASS} if you have none.")
            self.console.show("tutor", step=step, command_line=self.command_line)
            while step.ask:
                name, argument = command(typed := self.console.read())
                if name == "quit":
                    return
                if name not in ("calc", "tables") or not self.use(name, argument, None):
                    with self.console.noting_errors():
                        step = tutor.step([*replies, typed])
                        replies.append(typed)
                        self.console.show("tutor", step=step, command_line=self.command_line)
            self.study.refer(it.posed, step.basics)

    def _calculate(self, text: str) -> None:
        sitting = self.sitting
        if text:
            result = sitting.do(Machine.calculate, text) if sitting else add_sum(self._sums, text)
            self.console.show("sums", sums=[("", result)])
        elif sums := sitting.machine.state.sums if sitting else self._sums:
            self.console.show("sums", sums=sums)
        else:
            raise SrmdrillError("Put the sum after it, as in: calc sqrt(2) * ln(10)")

    def _table(self, wanted: str) -> None:
        from srmdrill.bank.exam_tables import TITLES, exam_table  # Few questions need one.

        found = [name for name in TITLES if name.startswith("normal" if wanted == "z" else wanted)]
        if not found:
            raise SrmdrillError(f"There is no such table. {suggest(wanted, TITLES)}")
        self.console.show("exam-tables", tables={TITLES[name]: exam_table(name) for name in found})

    def _bookmark(self, question: Turn | Past) -> None:
        if self.sitting:
            self.sitting.save()  # A bookmark refers to the stored question.
        wanted = not self.study.is_bookmarked(question)
        self.study.bookmark(question, wanted)
        self.console.note("Bookmarked." if wanted else "The bookmark is taken off.")

    def _doubt(self, ticket: str, note: str) -> None:
        """The doubt is kept first, so that leaving at either prompt loses nothing."""
        study, console = self.study, self.console
        if self.sitting:
            self.sitting.save()  # A doubt refers to the stored question.
        earlier = study.doubt_on(ticket)
        doubt = study.doubt(
            ticket, note or (earlier.note if earlier else ""), earlier.hidden if earlier else ()
        )
        if console.interactive:
            if not note and (typed := console.read("What looks wrong? > ")) not in ("", "quit"):
                doubt = study.doubt(ticket, typed, doubt.hidden)
            doubt = study.doubt(ticket, doubt.note, self._to_hide(ticket) or doubt.hidden)
        hiding = f" It hides {', '.join(doubt.hidden)}." if doubt.hidden else ""
        news = f"Your doubt is kept.{hiding} To pass it on, paste these lines into a message:"
        console.show("doubt", report=report(study.store, doubt, self.command_line), news=news)

    def _to_hide(self, ticket: str) -> list[str]:
        subjects = hideable(self.study.store.question(ticket))
        if "" in subjects:
            prompt = "Hide every question of this kind? Type yes, or Enter for no"
        else:
            prompt = f"Hide any statement's idea? Type {', '.join(subjects)} or all, or Enter"
        while True:
            words = {*re.findall(r"\w+", self.console.read(f"{prompt} > ").upper())} - {"AND"}
            if words <= {"N", "NO", "NONE", "QUIT"}:
                return []
            if words <= ({"Y", "YES", "ALL"} if "" in subjects else {"ALL"}):
                return [*subjects.values()]
            if words <= subjects.keys():
                return [subjects[each] for each in words]
