"""What can be opened again: past misses, bookmarks and papers."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from srmdrill.bank.blueprint import EXAM_LENGTH
from srmdrill.base.errors import SrmdrillError
from srmdrill.study.exam import ExamState
from srmdrill.study.memory import study_date
from srmdrill.study.store import Store
from srmdrill.study.views import Explanation, Prompt, excerpt, explanation, prompt

Which = Literal["misses", "bookmarks"]

PAGE = 50
"""A list of past questions shows this many at a time."""


class Past(Struct, frozen=True):
    """A question that was asked, and what was typed."""

    time: float
    family: str
    ticket: str
    typed: str = ""

    @property
    def date(self) -> str:
        return study_date(self.time).isoformat()

    def excerpt(self, store: Store) -> str:
        try:
            return excerpt(store.question(self.ticket))
        except SrmdrillError:
            return "It can no longer be shown as it was asked."

    def opened(self, store: Store) -> tuple[Prompt, Explanation]:
        posed = store.question(self.ticket)
        grade = posed.grade(self.typed)
        readable = None if grade.verdict == "unreadable" else grade
        return prompt(posed), explanation(posed, self.typed, readable)


class PaperScore(Struct, frozen=True):
    number: int
    date: str
    right: int
    questions: int
    selectors: Sequence[str]

    @property
    def is_full(self) -> bool:
        """A full paper is as long as the exam, and on the whole syllabus."""
        return not self.selectors and self.questions == EXAM_LENGTH


def past_questions(store: Store, which: Which) -> list[Past]:
    """List them from the latest. A bookmark shows its solution, so it waits for its paper's end."""
    if which == "misses":
        return [Past(*row) for row in store.misses()]
    papers = store.kept("paper", ExamState).values()
    sealed = {turn.ticket for paper in papers if not paper.ending for turn in paper.turns}
    return [x for x in reversed(store.kept("bookmark", Past).values()) if x.ticket not in sealed]


def scored_papers(store: Store) -> dict[str, ExamState]:
    papers = store.kept("paper", ExamState)
    return {name: paper for name, paper in papers.items() if paper.ending in ("finished", "time")}


def scores(papers: Iterable[ExamState]) -> list[PaperScore]:
    return [
        PaperScore(
            number,
            study_date(paper.began).isoformat(),
            sum(turn.right for turn in paper.turns),
            len(paper.turns),
            paper.selectors,
        )
        for number, paper in enumerate(papers, 1)
    ]
