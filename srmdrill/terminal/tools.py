"""A calculator, the tables and bookmarks are at hand in every quiz, paper and review."""

from collections.abc import Callable
from typing import Any

from srmdrill.bank import Bank
from srmdrill.base.errors import SrmdrillError, suggest
from srmdrill.study.calculator import add_sum
from srmdrill.study.commands import command
from srmdrill.study.history import Past
from srmdrill.study.machine import Machine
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
            else:
                return False
        return True

    def show_result(self, layout: str, /, **values: Any) -> None:
        """Show a layout that describes traps and ideas, and says what to run next."""
        from srmdrill.bank.lesson import describer  # A first question needs no lessons.

        describe = describer(self.study.bank)
        self.console.show(layout, describe=describe, command_line=self.command_line, **values)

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
