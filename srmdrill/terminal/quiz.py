"""This runs a quiz at a terminal."""

from contextlib import suppress

from msgspec.structs import replace

from srmdrill.document.text import plain_line
from srmdrill.study.commands import command, described
from srmdrill.study.quiz import Quiz
from srmdrill.study.service import Sitting
from srmdrill.study.views import verdict
from srmdrill.terminal.tools import Tools

_HELP = described(
    ["hint", "skip", "why", "find", "calc", "tables", "bookmark", "doubt", "quit"],
    quit="stop, with the summary",
)

_PLACEMENT = (
    "Each chapter has one question, and a second if you get it right. Two right, with no hint, "
    "count it as read. Type skip for anything that is new to you."
)
_FOLLOWING = "This asks only what you have read. `progress --no-course` opens the whole syllabus."


class TerminalQuiz:
    def __init__(self, tools: Tools, sitting: Sitting[Quiz]) -> None:
        self.tools, self.console = tools, tools.console
        self.sitting, self.quiz = sitting, sitting.machine
        tools.sitting = sitting
        self._tutored = 0

    def run(self) -> None:
        state = self.quiz.state
        if state.is_placement:
            self.console.note(_PLACEMENT)
        elif (
            not (state.selectors or state.reopened)
            and state.seed is None
            and self.tools.study.is_following()
        ):
            self.console.note(_FOLLOWING)
        with suppress(EOFError, KeyboardInterrupt):
            while True:
                self._ask(number := len(self.quiz.state.turns))
                while try_number := self.quiz.next_try(number):
                    self._take(number, try_number)
                if not self.quiz.turn(number).right and self._tutored != number:
                    self._explain(number)
                if self.console.interactive:
                    self._wait(number)
                if number == self.quiz.state.total:
                    break
                self.sitting.do(Quiz.advance, number)
        state, summary = self.quiz.state, self.quiz.summary(self.tools.study.hidden())
        if state.is_placement:  # The course will teach what was missed.
            summary = replace(summary, drill=None, traps={}, ideas={})
        self.tools.show_result("summary", summary=summary)
        self.tools.show_next(state)

    def _ask(self, number: int) -> None:
        heading, posed = f"Question {number} of {self.quiz.state.length}", self.quiz.posed(number)
        if self.quiz.state.is_placement:
            heading += f" · {self.quiz.state.route[number - 1].chapter(self.quiz.bank)}"
        self.console.show("question", posed=posed, heading=heading, keys="hint, skip, help")

    def _take(self, number: int, try_number: int) -> None:
        typed = self.console.read()
        name, argument = command(typed, self.quiz.posed(number))
        if name == "hint":
            wanted = self.quiz.turn(number).hints + 1
            self.console.show(
                "hint", hint=self.sitting.do(Quiz.hint, number, wanted), number=wanted
            )
        elif name == "skip":
            self.sitting.do(Quiz.skip, number)
        elif name == "find":
            self._find_mistake(number)
        elif name == "why" and number > 1 and not self.console.interactive:
            self._explain(number - 1)
        elif name == "why":
            self.console.note("Answer first, or type skip to see the solution.")
        elif not typed and self.console.interactive:
            self._ask(number)
        elif not self._obey(name, argument, number):
            self._answer(number, try_number, typed)

    def _answer(self, number: int, tries: int, typed: str) -> None:
        reply = self.sitting.do(Quiz.answer, number, tries, typed)
        if reply.status == "refused":
            self.console.show("unreadable", grade=reply.verdict)
        elif reply.status == "counted":
            allowed, is_right = self.quiz.next_try(number) or 0, self.quiz.turn(number).right
            working = plain_line(self.quiz.posed(number).working()) if is_right else ""
            self.console.show(
                "verdict", grade=reply.verdict, tries=tries, allowed=allowed, working=working
            )

    def _wait(self, number: int) -> None:
        onward = "the summary" if number == self.quiz.state.total else "the next question"
        it = self.quiz.explanation(number)
        while True:
            if it and it.unexplained and self._tutored != number:
                offer = "find, "
            else:
                offer = "why, " if self.quiz.turn(number).right or self._tutored == number else ""
            typed = self.console.wait(
                f"Press Enter for {onward}, or type {offer}bookmark, doubt or quit"
            )
            name, argument = command(typed)
            if not typed or name in ("next", "skip"):
                return
            if name == "why":
                self._explain(number)
            elif name == "find":
                self._find_mistake(number)
            else:
                self._obey(name, argument, number)

    def _find_mistake(self, number: int) -> None:
        """The tutor shows a step's working, so it takes the place of the second try."""
        posed, tries = self.quiz.posed(number), self.quiz.turn(number).tries
        if tries and verdict(posed, tries[-1].grade).unexplained:
            self.sitting.do(Quiz.skip, number)
        if (it := self.quiz.explanation(number)) and it.unexplained:
            self._tutored = number
        self.tools.find_mistake(it)

    def _obey(self, name: str, argument: str, number: int) -> bool:
        if name in ("quit", "finish"):
            raise EOFError
        if name == "help":
            self.console.show("help", commands=_HELP)
        return name == "help" or self.tools.use(name, argument, self.quiz.turn(number))

    def _explain(self, number: int) -> None:
        if it := self.quiz.explanation(number):
            self.tools.show_solution(it)
