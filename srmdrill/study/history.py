"""Past misses, bookmarks and papers can be opened again."""

from collections.abc import Sequence
from textwrap import shorten
from typing import Literal

from msgspec import Struct

from srmdrill.bank.blueprint import EXAM_LENGTH
from srmdrill.study.attempt import Time
from srmdrill.study.exam import ExamState
from srmdrill.study.memory import study_date
from srmdrill.study.store import Store
from srmdrill.study.views import Explanation, explanation

Which = Literal["misses", "bookmarks"]

_EXCERPT = 110
PAGE = 50
"""A list of past questions shows this many at a time."""


class Past(Struct, frozen=True):
    """This is a question that was asked, and what was typed."""

    time: Time
    family: str
    ticket: str
    typed: str = ""

    @property
    def date(self) -> str:
        return study_date(self.time).isoformat()

    def excerpt(self, store: Store) -> str:
        """Return the opening words, which tell a question from others of its family."""
        if not (posed := store.question_if_kept(self.ticket)):
            return "It can no longer be shown as it was asked."
        text = " ".join(statement.text for statement in posed.statements) or posed.prompt
        return shorten(text.partition("\n\n")[0], _EXCERPT, placeholder=" …")

    def explanation(self, store: Store) -> Explanation:
        posed = store.question(self.ticket)
        grade = posed.grade(self.typed)
        return explanation(posed, self.typed, None if grade.verdict == "unreadable" else grade)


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


def paper_scores(store: Store) -> dict[str, PaperScore]:
    """List the papers that were handed in or ran out of time, by name, from the first."""
    scores: dict[str, PaperScore] = {}
    for name, paper in sorted(store.kept("paper", ExamState).items(), key=lambda x: x[1].began):
        if paper.ending in ("finished", "time"):
            day, right = study_date(paper.began).isoformat(), sum(x.right for x in paper.turns)
            scores[name] = PaperScore(
                len(scores) + 1, day, right, len(paper.turns), paper.selectors
            )
    return scores
