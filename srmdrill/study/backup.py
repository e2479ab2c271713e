"""A backup holds a whole progress file, as JSON compressed by gzip, whose checksum shows damage."""

import gzip
import sqlite3
import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from typing import IO, Any

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from srmdrill.base.errors import SrmdrillError
from srmdrill.questions.posed import Posed
from srmdrill.study.attempt import CardReview
from srmdrill.study.exam import ExamState
from srmdrill.study.history import Past
from srmdrill.study.levels import Referral
from srmdrill.study.merging import (
    FORMAT,
    Answer,
    Backup,
    Heading,
    Kept,
    Review,
    StoredQuestion,
    identity,
    kept_row,
    review_row,
    union,
)
from srmdrill.study.notes import SETTINGS, Doubt, Reading
from srmdrill.study.store import REMOVED, Store, attempt_in, insert_answer, named_rows, successor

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
        text = msgspec.json.encode(union(_read(db)))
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
        both = union(ours, theirs)
        if both.answers != ours.answers:
            # Every row gets a new id, which tells each process to rebuild what it has learnt.
            db.execute("DELETE FROM answers")
            for each in both.answers:
                insert_answer(db, each.bank, each.position, each.attempt)
        for x in set(both.questions) - set(ours.questions):
            db.execute("REPLACE INTO questions VALUES (?, ?, ?)", (x.ticket, x.bank, x.posed))
        kept = set(map(kept_row, both.kept)) - set(map(kept_row, ours.kept))
        db.executemany(
            "REPLACE INTO kept (kind, bank, name, changed, state) VALUES (?, ?, ?, ?, ?)", kept
        )
        reviews = set(map(review_row, both.card_reviews)) - set(map(review_row, ours.card_reviews))
        db.executemany(
            "INSERT INTO card_reviews (time, card, rating, bank) VALUES (?, ?, ?, ?)", reviews
        )
    known = set(map(identity, ours.answers))
    banks = [each.bank for each in both.answers if identity(each) not in known]
    return Merged(len(banks), len(kept) + len(reviews), sorted({*banks} - {*store.banks}))


def _read(db: sqlite3.Connection) -> Backup:
    """A quiz stays on its own machine, though its answers move."""
    answers = named_rows(db, "SELECT * FROM answers ORDER BY id")
    kinds = (*_SHAPES, "setting")
    kept = db.execute(
        "SELECT kind, bank, name, changed, state FROM kept "
        f"WHERE kind IN ({', '.join('?' * len(kinds))})",
        kinds,
    )
    reviews = db.execute("SELECT bank, time, card, rating FROM card_reviews")
    return Backup(
        "srmdrill progress",
        FORMAT,
        [Answer(row["bank"], row["position"], attempt_in(row)) for row in answers],
        [StoredQuestion(*row) for row in db.execute("SELECT ticket, bank, posed FROM questions")],
        [_portable(Kept(kind, bank, name, at, Raw(state))) for kind, bank, name, at, state in kept],
        [Review(bank, CardReview(*review)) for bank, *review in reviews],
    )


def _portable(kept: Kept) -> Kept:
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


def _unpacked(file: IO[bytes], name: str) -> Backup:
    def refusal(problem: str) -> SrmdrillError:
        return SrmdrillError(f"{name} {problem} Nothing was changed.")

    if file.seek(0, 2) > MAX_BYTES:
        raise refusal(TOO_LARGE)
    file.seek(0)
    try:
        with gzip.GzipFile(fileobj=file, mode="rb") as unzipped:
            if len(text := unzipped.read(MAX_BYTES + 1)) > MAX_BYTES:
                raise refusal(TOO_LARGE)
        if msgspec.json.decode(text, type=Heading).format > FORMAT:
            raise refusal("was written by a newer srmdrill. Upgrade to merge it.")
        backup = msgspec.json.decode(text, type=Backup)
        _check_questions(backup.questions)
        return replace(backup, kept=[*map(_portable, backup.kept)])
    except SrmdrillError:
        raise
    except (*_DAMAGE, msgspec.MsgspecError):
        raise refusal(
            "is damaged, or is not a srmdrill backup. Copy it again, or make a new backup."
        ) from None


def _check_questions(questions: Iterable[StoredQuestion]) -> None:
    room = _ALL_QUESTIONS
    for each in questions:
        stream = zlib.decompressobj()
        text = stream.decompress(each.posed, _LARGEST_QUESTION)
        room -= len(text)
        if not stream.eof or room < 0:
            raise ValueError("a question is cut short, or is too large")
        msgspec.json.decode(text, type=Posed)


def _rehomed(backup: Backup, in_use: Sequence[str]) -> Backup:
    @cache
    def here(banks: str) -> str:
        return " ".join(sorted(successor(each, in_use) for each in banks.split()))

    tables = ("answers", "questions", "kept", "card_reviews")
    rows = {t: [replace(x, bank=here(x.bank)) for x in getattr(backup, t)] for t in tables}
    return replace(backup, **rows)
