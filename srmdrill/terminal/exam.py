"""This runs a mock exam at a terminal."""

from collections.abc import Sequence
from contextlib import suppress

from srmdrill.bank.selection import Seed
from srmdrill.base.clock import clock_face
from srmdrill.study.commands import command, described
from srmdrill.study.exam import OVERVIEW, Exam, Standing
from srmdrill.study.service import Sitting
from srmdrill.terminal.console import Console
from srmdrill.terminal.review import review_paper
from srmdrill.terminal.tools import Tools

_HELP = described(
    "skip next back go clear flag list time calc tables bookmark doubt finish quit".split(),
    skip="the next blank question",
    bookmark="keep this question for `srmdrill review`, after the paper",
    quit="save the paper, and stop its clock",
)
_STEPS = {"next": 1, "back": -1}
_YES, _NO = ("y", "yes"), ("n", "no")


def choose_paper(
    tools: Tools, selectors: Sequence[str], n: int | None, seed: Seed, extra_time: int
) -> Sitting[Exam] | None:
    """Offer the saved paper, if there is one. Piped input holds only answers, so is not asked."""
    console, saved = tools.console, tools.study.saved_exam()
    if saved and not console.interactive:
        console.warn("A paper is saved, and stays so. --resume takes it up.")
    while saved and console.interactive:
        console.show("saved", paper=saved.machine.state)
        typed = console.read().casefold()
        if typed in ("", "resume", *_YES):
            return saved
        if typed in ("new", *_NO) and _confirms(console, "Give the saved paper up for good?"):
            return tools.study.new_exam(selectors, n, seed, extra_time=extra_time, replacing=saved)
        if command(typed)[0] == "quit":
            return None
    return tools.study.new_exam(selectors, n, seed, extra_time=extra_time)


class TerminalExam:
    def __init__(self, tools: Tools, sitting: Sitting[Exam]) -> None:
        self.tools, self.console = tools, tools.console
        self.sitting, self.exam = sitting, sitting.machine
        tools.sitting = sitting

    def run(self) -> None:
        self.exam.verify()
        self.sitting.do(Exam.resume)
        self.console.pulse = self._tick
        try:
            with suppress(TimeoutError, KeyboardInterrupt):
                self._sit()
        except EOFError:
            self.sitting.do(Exam.finish)
        finally:
            self.console.pulse = None
            self.sitting.do(Exam.pause)
        if self.exam.state.ending:
            review_paper(self.tools, self.exam)
        else:
            resume = self.tools.command_line("quiz", "--exam", "--resume")
            self.console.show("paused", paper=self.exam.state, resume=resume)

    def _tick(self) -> None:
        if not self.sitting.do(Exam.tick):
            raise TimeoutError

    def _sit(self) -> None:
        self.console.show("exam", paper=self.exam.state)
        moved = True
        while not self.exam.state.ending:
            number = self.exam.state.current
            if moved:
                self._show(number)
            typed = self.console.read()
            self._tick()
            if self.exam.state.is_paused:  # A browser paused it meanwhile.
                self.sitting.do(Exam.resume)
            name, argument = command(typed, self.exam.posed(number) if number else None)
            if name == "quit":
                if self.tools.study.recording:
                    return
                self.console.note("Nothing is being recorded, so the paper cannot be saved.")
                name = "finish"
            moved = False
            with self.console.noting_errors():
                if name:
                    moved = self._obey(name, argument, number)
                elif not typed and self.console.interactive:
                    moved = True
                else:
                    moved = self._answer(number, typed)

    def _show(self, number: int) -> None:
        self._tick()
        paper = self.exam.state
        if number == OVERVIEW:
            self._list()
            self.console.note("Type go N to look at a question again, or finish to hand in.")
            return
        standing = self.exam.standing(number)
        heading = f"Question {number} of {len(paper.turns)}, {clock_face(paper.left)} left"
        if standing.flagged:
            heading += ", flagged"
        posed = self.exam.posed(number)
        self.console.show("question", posed=posed, heading=heading, keys="skip, flag, help")
        if standing.answer:
            self.console.note(
                f"You answered {_said(standing)}; next keeps that, and clear takes it back."
            )

    def _answer(self, number: int, typed: str) -> bool:
        if number == OVERVIEW:
            if not self.console.interactive:
                raise EOFError  # The answers have outlasted the questions.
            return True
        reply = self.sitting.do(Exam.answer, number, typed)
        if reply.status == "refused":
            self.console.show("unreadable", grade=reply.verdict)
        elif reply.status == "counted":
            self.console.note(f"Noted: {_said(self.exam.standing(number))}")
            self.sitting.do(Exam.onward, number)
        return reply.status != "refused"

    def _obey(self, name: str, argument: str, number: int) -> bool:
        """Return True if there is a question to show afterwards."""
        paper, size = self.exam.state, len(self.exam.state.turns)
        turn = self.exam.turn(number) if number != OVERVIEW else None
        if name == "skip":
            self.sitting.do(Exam.onward, number)
        elif name in _STEPS:
            self.sitting.do(Exam.go, (number + _STEPS[name]) % (size + 1))
        elif name == "go" and argument:
            self.sitting.do(Exam.go, int(argument))
        elif name == "clear" and turn:
            self.sitting.do(Exam.clear, number)
            self.console.note("This question is blank again.")
        elif name == "flag" and turn:
            self.sitting.do(Exam.flag, number, flagged := not turn.flagged)
            self.console.note("Flagged." if flagged else "The flag is taken off.")
        elif name == "list":
            self._list()
        elif name == "time":
            self.console.note(f"{clock_face(paper.left)} left.")
        elif name == "finish":
            self._finish()
        elif name in ("hint", "why"):
            self.console.note("There are no hints or solutions until the paper is handed in.")
        elif not self.tools.use(name, argument, turn):
            self.console.show("help", commands=_HELP)
        return name in ("skip", "next", "back") or (name == "go" and bool(argument))

    def _list(self) -> None:
        self.console.show("standings", standings=self.exam.standings(), left=self.exam.state.left)

    def _finish(self) -> None:
        if self.console.interactive:
            self._list()
            if not _confirms(self.console, "Hand the paper in?"):
                self.console.note("The paper stays open. Enter shows the question again.")
                return
        self.sitting.do(Exam.finish)


def _confirms(console: Console, question: str) -> bool:
    console.note(f"{question} Type yes or no.")
    return console.read().casefold() in _YES


def _said(standing: Standing) -> str:
    if standing.letter:
        return f"({standing.letter}) {standing.answer}"
    return f"{standing.answer}, which is not among the choices"
