"""A backup holds a whole progress file, as JSON compressed by gzip, whose checksum shows damage.

Merging keeps every row of either side. Where both have a row under one key, a rank that depends on
the two rows alone picks one, and copies of a paper are joined. So the order of merges does not
matter, and nor does repeating one.
"""

import gzip
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from itertools import chain
from typing import IO, Any, Literal, TypeVar

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from srmdrill.base.errors import SrmdrillError
from srmdrill.questions.posed import Posed
from srmdrill.study.attempt import SKIPPED, Attempt, CardReview, Time, stamp
from srmdrill.study.copies import joined
from srmdrill.study.exam import ExamState
from srmdrill.study.history import Past
from srmdrill.study.levels import Referral
from srmdrill.study.notes import SETTINGS, Doubt, Reading
from srmdrill.study.store import REMOVED, Store, attempt_in, insert_answer, named_rows, successor

FORMAT = 1
MAX_BYTES = 200_000_000
"""A backup is no larger than this, packed or unpacked. That is some 60,000 questions."""
TOO_LARGE = f"is larger than a backup can be, which is {MAX_BYTES // 10**6} MB."

_LARGEST_QUESTION, _ALL_QUESTIONS = 20_000_000, 1_000_000_000
_SHAPES: dict[str, Any] = {
    "paper": ExamState,
    "bookmark": Past,
    "referral": Referral,
    "section": Reading,
    "doubt": Doubt,
}
_DAMAGE = (gzip.BadGzipFile, EOFError, zlib.error, ValueError, KeyError, RecursionError)

Row = TypeVar("Row")


class _Answer(Struct, frozen=True):
    bank: str
    position: Time
    attempt: Attempt


class _Question(Struct, frozen=True, order=True):
    ticket: str
    bank: str
    posed: bytes
    """It stays compressed, as it is stored."""


class _Kept(Struct, frozen=True):
    kind: str
    bank: str
    name: str
    changed: Time
    state: Raw


class _Review(Struct, frozen=True):
    bank: str
    review: CardReview


class _Heading(Struct):
    holds: Literal["srmdrill progress"]
    format: int


class _Backup(_Heading):
    answers: list[_Answer]
    questions: list[_Question]
    kept: list[_Kept]
    card_reviews: list[_Review]


class Merged(Struct, frozen=True):
    answers: int
    """This many answers and skips were new."""
    others: int
    """This many papers, bookmarks, settings, sections, doubts and card reviews were new."""
    other_banks: list[str]
    """Some of the new answers belong to these banks, which are not in use."""

    @property
    def message(self) -> str:
        counts = {"answer": self.answers, "other record": self.others}
        parts = [f"{n:,} {noun}{'' if n == 1 else 's'}" for noun, n in counts.items() if n]
        if not parts:
            return "That backup holds nothing new."
        elsewhere = (f" Some answers show only with the bank {each}." for each in self.other_banks)
        return f"Merged {' and '.join(parts)}.{''.join(elsewhere)}"


def packed(store: Store) -> bytes:
    """Return a backup of every bank's progress. The same history gives the same bytes."""
    with store.database.reading() as db:
        text = msgspec.json.encode(_union(_read(db)))
    if len(text) > MAX_BYTES:
        raise SrmdrillError(
            f"Your progress {TOO_LARGE} Keep a copy of {store.database.path} instead."
        )
    return gzip.compress(text, compresslevel=6, mtime=0)


def merge(store: Store, file: IO[bytes], name: str) -> Merged:
    """Add a backup to the store, in one transaction. Messages call the file by its `name`."""
    theirs = _rehomed(_unpacked(file, name), store.banks)
    with store.database.writing() as db:
        ours = _read(db)
        both = _union(ours, theirs)
        if both.answers != ours.answers:
            # Every row gets a new id, which tells each process to rebuild what it has learnt.
            db.execute("DELETE FROM answers")
            for each in both.answers:
                insert_answer(db, each.bank, each.position, each.attempt)
        for x in set(both.questions) - set(ours.questions):
            db.execute("REPLACE INTO questions VALUES (?, ?, ?)", (x.ticket, x.bank, x.posed))
        kept = set(map(_kept_row, both.kept)) - set(map(_kept_row, ours.kept))
        db.executemany(
            "REPLACE INTO kept (kind, bank, name, changed, state) VALUES (?, ?, ?, ?, ?)", kept
        )
        reviews = set(map(_review_row, both.card_reviews)) - set(
            map(_review_row, ours.card_reviews)
        )
        db.executemany(
            "INSERT INTO card_reviews (time, card, rating, bank) VALUES (?, ?, ?, ?)", reviews
        )
    known = set(map(_identity, ours.answers))
    banks = [each.bank for each in both.answers if _identity(each) not in known]
    return Merged(len(banks), len(kept) + len(reviews), sorted({*banks} - {*store.banks}))


def _read(db: sqlite3.Connection) -> _Backup:
    """A quiz stays on its own machine, though its answers move."""
    answers = named_rows(db, "SELECT * FROM answers ORDER BY id")
    kinds = (*_SHAPES, "setting")
    kept = db.execute(
        "SELECT kind, bank, name, changed, state FROM kept "
        f"WHERE kind IN ({', '.join('?' * len(kinds))})",
        kinds,
    )
    reviews = db.execute("SELECT bank, time, card, rating FROM card_reviews")
    return _Backup(
        "srmdrill progress",
        FORMAT,
        [_Answer(row["bank"], row["position"], attempt_in(row)) for row in answers],
        [_Question(*row) for row in db.execute("SELECT ticket, bank, posed FROM questions")],
        [
            _portable(_Kept(kind, bank, name, at, Raw(state)))
            for kind, bank, name, at, state in kept
        ],
        [_Review(bank, CardReview(*review)) for bank, *review in reviews],
    )


def _portable(kept: _Kept) -> _Kept:
    """Check a state. A paper is paused, since its deadline is on one machine's steady clock."""
    if bytes(kept.state) == REMOVED:
        return kept
    shape = SETTINGS[kept.name] if kept.kind == "setting" else _SHAPES[kept.kind]
    state = msgspec.json.decode(kept.state, type=shape)
    if isinstance(state, ExamState):
        if not 0 <= state.current <= len(state.turns) > 0:
            raise ValueError("a paper lacks its questions")
        state.deadline = None
    return replace(kept, state=Raw(msgspec.json.encode(state)))


def _unpacked(file: IO[bytes], name: str) -> _Backup:
    def refusal(problem: str) -> SrmdrillError:
        return SrmdrillError(f"{name} {problem} Nothing was changed.")

    if file.seek(0, 2) > MAX_BYTES:
        raise refusal(TOO_LARGE)
    file.seek(0)
    try:
        with gzip.GzipFile(fileobj=file, mode="rb") as unzipped:
            if len(text := unzipped.read(MAX_BYTES + 1)) > MAX_BYTES:
                raise refusal(TOO_LARGE)
        if msgspec.json.decode(text, type=_Heading).format > FORMAT:
            raise refusal("was written by a newer srmdrill. Upgrade to merge it.")
        backup = msgspec.json.decode(text, type=_Backup)
        _check_questions(backup.questions)
        return replace(backup, kept=[*map(_portable, backup.kept)])
    except SrmdrillError:
        raise
    except (*_DAMAGE, msgspec.MsgspecError):
        raise refusal(
            "is damaged, or is not a srmdrill backup. Copy it again, or make a new backup."
        ) from None


def _check_questions(questions: Iterable[_Question]) -> None:
    room = _ALL_QUESTIONS
    for each in questions:
        stream = zlib.decompressobj()
        text = stream.decompress(each.posed, _LARGEST_QUESTION)
        room -= len(text)
        if not stream.eof or room < 0:
            raise ValueError("a question is cut short, or is too large")
        msgspec.json.decode(text, type=Posed)


def _rehomed(backup: _Backup, in_use: Sequence[str]) -> _Backup:
    @cache
    def here(banks: str) -> str:
        return " ".join(sorted(successor(each, in_use) for each in banks.split()))

    tables = ("answers", "questions", "kept", "card_reviews")
    rows = {t: [replace(x, bank=here(x.bank)) for x in getattr(backup, t)] for t in tables}
    return replace(backup, **rows)


def _union(*backups: _Backup) -> _Backup:
    """A later merge can replace a paper's late answers, so their rows are always made afresh."""
    answers = _one_each(map(_without_late_answers, backups), _identity, _place)
    questions = _one_each((x.questions for x in backups), lambda x: (x.ticket, x.bank), lambda x: x)
    rows = [each for x in backups for each in x.kept]
    others = [each for each in rows if not _is_paper(each)]
    kept = _one_each((others, _papers(rows)), lambda x: _kept_row(x)[:3], _lateness)
    reviews = _one_each((x.card_reviews for x in backups), _review_row, _review_row)
    both = _Backup("srmdrill progress", FORMAT, answers, questions, kept, reviews)
    return replace(both, answers=_one_each((answers, _late_answers(both)), _identity, _place))


def _is_paper(kept: _Kept) -> bool:
    return kept.kind == "paper" and bytes(kept.state) != REMOVED


def _papers(rows: Iterable[_Kept]) -> list[_Kept]:
    """Join the copies of each paper."""
    copies = defaultdict(list)
    for each in filter(_is_paper, rows):
        paper = msgspec.json.decode(each.state, type=ExamState)
        copies[each.bank, each.name].append((each.changed, paper))
    papers = {key: joined(same) for key, same in copies.items()}
    return [
        _Kept("paper", bank, name, changed, Raw(msgspec.json.encode(paper)))
        for (bank, name), (changed, paper) in papers.items()
    ]


def _late_answers(backup: _Backup) -> list[_Answer]:
    """Make the log's rows for them. Each follows the blank that was handed in, if there was one."""
    stored = {(each.ticket, each.bank) for each in backup.questions}
    blanks = {
        x.attempt.ticket: x.position
        for x in backup.answers
        if (x.attempt.source, x.attempt.verdict) == ("exam", SKIPPED)
    }
    return [
        _Answer(
            max(kept.bank.split(" "), key=lambda bank: (turn.ticket, bank) in stored),
            stamp(each.attempt.time, blanks.get(turn.ticket, 0)),
            turn.handed_in(each.attempt),
        )
        for kept in filter(_is_paper, backup.kept)
        for turn in msgspec.json.decode(kept.state, type=ExamState).turns
        if turn.late
        for each in turn.tries[:1]
    ]


def _without_late_answers(backup: _Backup) -> list[_Answer]:
    late = set(map(_identity, _late_answers(backup)))
    return [each for each in backup.answers if _identity(each) not in late]


def _one_each(
    tables: Iterable[list[Row]], key: Callable[[Row], Hashable], rank: Callable[[Row], Any]
) -> list[Row]:
    """Keep the row of highest rank under each key, in order of rank."""
    rows = sorted(chain.from_iterable(tables), key=rank, reverse=True)
    best: dict[Hashable, Row] = {}
    for row in rows:
        best.setdefault(key(row), row)
    return [*best.values()][::-1]


def _identity(answer: _Answer) -> Hashable:
    """A paper that was handed in on two machines logs its earlier answers on both."""
    x = answer.attempt
    position = None if x.source == "exam" else answer.position
    return answer.bank, position, x.time, x.ticket, x.typed


def _place(answer: _Answer) -> tuple[float, bytes]:
    return answer.position, msgspec.json.encode(answer)


def _lateness(kept: _Kept) -> tuple[object, ...]:
    return kept.changed, _kept_row(kept)


def _kept_row(kept: _Kept) -> tuple[str, str, str, float, bytes]:
    return kept.kind, kept.bank, kept.name, kept.changed, bytes(kept.state)


def _review_row(each: _Review) -> tuple[float, str, int, str]:
    return each.review.time, each.review.card, each.review.rating, each.bank
