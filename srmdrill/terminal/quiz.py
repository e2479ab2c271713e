"""The quiz at a terminal."""

from contextlib import suppress

from srmdrill.study.commands import command, described
from srmdrill.study.quiz import Asked, Quiz
from srmdrill.study.sitting import Sitting
from srmdrill.terminal.tools import Tools

_HELP = described(
    ["hint", "skip", "why", "calc", "tables", "bookmark", "quit"], quit="stop, with the summary"
)


class TerminalQuiz:
    def __init__(self, tools: Tools, sitting: Sitting[Quiz]) -> None:
        self.tools, self.console = tools, tools.console
        self.sitting, self.quiz = sitting, sitting.machine
        tools.sitting = sitting

    def run(self) -> None:
        with suppress(EOFError, KeyboardInterrupt):
            while True:
                self._ask(asked := self.quiz.asked())
                while self.quiz.asked().next_try:
                    self._take(self.quiz.asked())
                if not self.quiz.turn(asked.number).right:
                    self._explain(asked.number)
                if self.console.interactive:
                    self._wait(asked)
                if asked.number == asked.total:
                    break
                self.sitting.do(Quiz.advance, asked.number)
        self.tools.show_result("summary", summary=self.quiz.summary())

    def _ask(self, asked: Asked) -> None:
        heading = f"Question {asked.number} of {asked.total}"
        self.console.show("question", prompt=asked.prompt, heading=heading, keys="hint, skip, help")

    def _take(self, asked: Asked) -> None:
        typed, number = self.console.read(), asked.number
        name, argument = command(typed, asked.prompt.words)
        if name == "hint":
            hint = self.sitting.do(Quiz.hint, number, len(asked.hints) + 1)
            self.console.show("hint", hint=hint, number=len(asked.hints) + 1)
        elif name == "skip":
            self.sitting.do(Quiz.skip, number)
        elif name == "why" and number > 1 and not self.console.interactive:
            self._explain(number - 1)
        elif name == "why":
            self.console.note("Answer first, or type skip to see the solution.")
        elif not typed and self.console.interactive:
            self._ask(asked)
        elif not self._obey(name, argument, number):
            self._answer(asked, typed)

    def _answer(self, asked: Asked, typed: str) -> None:
        reply = self.sitting.do(Quiz.answer, asked.number, asked.next_try or 0, typed)
        if reply.status == "refused":
            self.console.show("unreadable", grade=reply.verdict)
        elif reply.status == "counted":
            self.console.show(
                "verdict",
                grade=reply.verdict,
                tries=asked.next_try,
                allowed=self.quiz.asked().next_try or 0,
                working=reply.working,
            )

    def _wait(self, asked: Asked) -> None:
        onward = "the summary" if asked.number == asked.total else "the next question"
        why = "why, " if self.quiz.turn(asked.number).right else ""
        while True:
            typed = self.console.wait(f"Press Enter for {onward}, or type {why}bookmark or quit")
            name, argument = command(typed)
            if not typed or name in ("next", "skip"):
                return
            if name == "why":
                self._explain(asked.number)
            else:
                self._obey(name, argument, asked.number)

    def _obey(self, name: str, argument: str, number: int) -> bool:
        if name in ("quit", "finish"):
            raise EOFError
        if name == "help":
            self.console.show("help", commands=_HELP)
        return name == "help" or self.tools.use(name, argument, self.quiz.turn(number))

    def _explain(self, number: int) -> None:
        self.console.show("solution", it=self.quiz.explanation(number))
