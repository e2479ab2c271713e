"""What is at hand in every quiz, paper and review: a calculator, the tables, bookmarks."""

from collections.abc import Callable

from srmdrill.base.errors import SrmdrillError, suggest
from srmdrill.study.calculator import calculate_one
from srmdrill.study.desk import Desk
from srmdrill.study.history import Past
from srmdrill.study.turn import Turn
from srmdrill.terminal.console import Console


class Aids:
    def __init__(self, console: Console, desk: Desk, spell: Callable[..., str]) -> None:
        """`spell` writes out a command line that the learner could run next."""
        self.console, self.desk, self.spell = console, desk, spell
        self._result = "0"

    def offer(self, order: str, argument: str, question: Turn | Past | None) -> bool:
        """Carry out `order` if it is for an aid, and say whether it was."""
        try:
            if order == "calc":
                self._calculate(argument)
            elif order == "tables":
                self._table(argument.casefold())
            elif order == "bookmark" and question:
                self._bookmark(question)
            else:
                return False
        except SrmdrillError as error:
            self.console.note(error)
        return True

    def _calculate(self, text: str) -> None:
        if not text:
            raise SrmdrillError("Put the sum after it, as in: calc sqrt(2) * ln(10)")
        self._result = calculate_one(text, self._result)
        self.console.show("calculated", result=self._result)

    def _table(self, wanted: str) -> None:
        from srmdrill.bank.exam_tables import TITLES, exam_table  # Few questions need one.

        found = [name for name in TITLES if name.startswith("normal" if wanted == "z" else wanted)]
        if not found:
            raise SrmdrillError(f"There is no such table. {suggest(wanted, TITLES)}")
        self.console.show("exam-tables", tables={TITLES[name]: exam_table(name) for name in found})

    def _bookmark(self, question: Turn | Past) -> None:
        wanted = not self.desk.is_bookmarked(question)
        self.desk.bookmark(question, wanted)
        self.console.note("Bookmarked." if wanted else "The bookmark is taken off.")
