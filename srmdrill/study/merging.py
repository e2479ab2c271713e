"""These are the rows of a backup, and the rules by which two sets of them become one.

Merging keeps every row of either side. Where both have a row under one key, a rank that depends on
the two rows alone picks one, and copies of a paper are joined. So the order of merges does not
matter, and nor does repeating one.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import chain
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from srmdrill.study.attempt import SKIPPED, Attempt, CardReview, Time, stamp
from srmdrill.study.copies import joined
from srmdrill.study.exam import ExamState
from srmdrill.study.store import REMOVED

FORMAT = 1

Row = TypeVar("Row")


class Answer(Struct, frozen=True):
    bank: str
    position: Time
    attempt: Attempt


class StoredQuestion(Struct, frozen=True, order=True):
    ticket: str
    bank: str
    posed: bytes
    """It stays compressed, as it is stored."""


class Kept(Struct, frozen=True):
    kind: str
    bank: str
    name: str
    changed: Time
    state: Raw


class Review(Struct, frozen=True):
    bank: str
    review: CardReview


class Heading(Struct):
    holds: Literal["srmdrill progress"]
    format: int


class Backup(Heading):
    answers: list[Answer]
    questions: list[StoredQuestion]
    kept: list[Kept]
    card_reviews: list[Review]


def union(*backups: Backup) -> Backup:
    """A later merge can replace a paper's late answers, so their rows are always made afresh."""
    answers = _one_each(map(_without_late_answers, backups), identity, _place)
    questions = _one_each((x.questions for x in backups), lambda x: (x.ticket, x.bank), lambda x: x)
    rows = [each for x in backups for each in x.kept]
    others = [each for each in rows if not _is_paper(each)]
    kept = _one_each((others, _papers(rows)), lambda x: kept_row(x)[:3], _lateness)
    reviews = _one_each((x.card_reviews for x in backups), review_row, review_row)
    both = Backup("srmdrill progress", FORMAT, answers, questions, kept, reviews)
    return replace(both, answers=_one_each((answers, _late_answers(both)), identity, _place))


def _is_paper(kept: Kept) -> bool:
    return kept.kind == "paper" and bytes(kept.state) != REMOVED


def _papers(rows: Iterable[Kept]) -> list[Kept]:
    """Join the copies of each paper."""
    copies = defaultdict(list)
    for each in filter(_is_paper, rows):
        paper = msgspec.json.decode(each.state, type=ExamState)
        copies[each.bank, each.name].append((each.changed, paper))
    papers = {key: joined(same) for key, same in copies.items()}
    return [
        Kept("paper", bank, name, changed, Raw(msgspec.json.encode(paper)))
        for (bank, name), (changed, paper) in papers.items()
    ]


def _late_answers(backup: Backup) -> list[Answer]:
    """Make the log's rows for them. Each follows the blank that was handed in, if there was one."""
    stored = {(each.ticket, each.bank) for each in backup.questions}
    blanks = {
        x.attempt.ticket: x.position
        for x in backup.answers
        if (x.attempt.source, x.attempt.verdict) == ("exam", SKIPPED)
    }
    return [
        Answer(
            max(kept.bank.split(" "), key=lambda bank: (turn.ticket, bank) in stored),
            stamp(each.attempt.time, blanks.get(turn.ticket, 0)),
            turn.handed_in(each.attempt),
        )
        for kept in filter(_is_paper, backup.kept)
        for turn in msgspec.json.decode(kept.state, type=ExamState).turns
        if turn.late
        for each in turn.tries[:1]
    ]


def _without_late_answers(backup: Backup) -> list[Answer]:
    late = set(map(identity, _late_answers(backup)))
    return [each for each in backup.answers if identity(each) not in late]


def _one_each(
    tables: Iterable[list[Row]], key: Callable[[Row], Hashable], rank: Callable[[Row], Any]
) -> list[Row]:
    """Keep the row of highest rank under each key, in order of rank."""
    rows = sorted(chain.from_iterable(tables), key=rank, reverse=True)
    best: dict[Hashable, Row] = {}
    for row in rows:
        best.setdefault(key(row), row)
    return [*best.values()][::-1]


def identity(answer: Answer) -> Hashable:
    """A paper that was handed in on two machines logs its earlier answers on both."""
    x = answer.attempt
    position = None if x.source == "exam" else answer.position
    return answer.bank, position, x.time, x.ticket, x.typed


def _place(answer: Answer) -> tuple[float, bytes]:
    return answer.position, msgspec.json.encode(answer)


def _lateness(kept: Kept) -> tuple[object, ...]:
    return kept.changed, kept_row(kept)


def kept_row(kept: Kept) -> tuple[str, str, str, float, bytes]:
    return kept.kind, kept.bank, kept.name, kept.changed, bytes(kept.state)


def review_row(each: Review) -> tuple[float, str, int, str]:
    return each.review.time, each.review.card, each.review.rating, each.bank
