"""A review goes back over a paper, past misses or bookmarks, one question at a time."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from srmdrill.base.errors import SrmdrillError
from srmdrill.study.commands import command, described
from srmdrill.study.exam import Exam
from srmdrill.study.history import PAGE, Past
from srmdrill.study.turn import Turn
from srmdrill.study.views import Explanation
from srmdrill.terminal.tools import Tools

_HELP = described(
    ["next", "go", "list", "find", "calc", "tables", "bookmark", "doubt", "quit"],
    list="the list of questions",
)


def review_paper(tools: Tools, exam: Exam, number: int | None = None) -> None:
    """Piped input has no one to wait for, so every miss is shown, and then the result."""
    paper, summary, trend = exam.state, exam.summary(), tools.study.trend(exam.state)
    overview = partial(tools.show_result, "outcome", paper=paper, summary=summary, trend=trend)
    review = _Review(tools, paper.turns, exam.explanation, overview)
    if not number and not tools.console.interactive:
        tools.console.show("ended", paper=paper)
        for each in paper.to_review:
            with tools.console.noting_errors():
                review.show(each)
    review.run(paper.to_review, number)


def review_past(
    tools: Tools, kind: str, past: Sequence[Past], number: int | None, *, whole: bool
) -> None:
    store, shown = tools.study.store, past if whole else past[:PAGE]
    overview = partial(
        tools.show_result, "past", kind=kind, past=shown, total=len(past), store=store
    )
    review = _Review(tools, past, lambda number: past[number - 1].explanation(store), overview)
    review.run(range(1, len(past) + 1), number)


def check_number(number: int, count: int) -> None:
    if not 1 <= number <= count:
        raise SrmdrillError(f"There is no question {number} among the {count}.")


@dataclass
class _Review:
    tools: Tools
    questions: Sequence[Turn | Past]
    explain: Callable[[int], Explanation]
    overview: Callable[[], None]

    def run(self, route: Sequence[int], only: int | None) -> None:
        if only:
            self.show(only)
            return
        self.overview()
        if self.questions and self.tools.console.interactive:
            with suppress(KeyboardInterrupt):
                self._browse(route)

    def _browse(self, route: Sequence[int]) -> None:
        """Enter follows the `route` through the questions, and a number opens any of them."""
        console, number = self.tools.console, 0
        while True:
            following = next((each for each in route if each > number), 0)
            onward = f"reviews question {following}" if following else "ends"
            bookmark = "bookmark, doubt, " if number else ""
            typed = console.wait(f"Enter {onward}. Or type a number, {bookmark}list or quit")
            name, argument = command(f"go {typed}" if typed.isdigit() else typed or "next")
            if name in ("quit", "finish") or (name == "next" and not following):
                return
            if name in ("next", "go"):
                with console.noting_errors():
                    check_number(wanted := int(argument or following), len(self.questions))
                    self.show(number := wanted, offer=True)
            elif name == "find":
                with console.noting_errors():
                    self.tools.find_mistake(self.explain(number) if number else None)
            elif name == "list":
                self.overview()
            elif not self.tools.use(name, argument, self.questions[number - 1] if number else None):
                console.show("help", commands=_HELP)

    def show(self, number: int, *, offer: bool = False) -> None:
        check_number(number, len(self.questions))
        console, it = self.tools.console, self.explain(number)
        console.show("question", posed=it.posed, heading=f"Review of question {number}", keys="")
        if it.verdict:
            console.show("verdict", grade=it.verdict, tries=1, allowed=1, working="")
        self.tools.show_solution(it)
        if it.unexplained and offer:
            console.note("Type find to go through the stages, and find your mistake.")
