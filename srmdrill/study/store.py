"""The store holds a bank's log of answers, the questions asked, and states kept by name."""

import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from math import inf
from os.path import isdir
from typing import Any, Literal, TypeVar

import msgspec

from srmdrill.bank import Bank
from srmdrill.base.errors import ProgressUnavailable, SrmdrillError
from srmdrill.questions.posed import Posed
from srmdrill.study import old_progress
from srmdrill.study.attempt import Attempt, CardReview, stamp
from srmdrill.study.database import Database
from srmdrill.study.learner import Learner

Kind = Literal[
    "quiz", "paper", "bookmark", "referral", "setting", "section", "doubt", "backup", "snapshot"
]
State = TypeVar("State")

REMOVED = b"null"
"""A state that is removed leaves this behind, so that merging does not bring it back."""

_JSON_COLUMNS = ("parameters", "traps", "possible_traps", "ideas", "either")
_SNAPSHOT_EVERY = 200
_QUIZZES_KEPT = 20


class Store:
    def __init__(
        self, database: Database, bank: Bank, clock: Callable[[], float] = time.time
    ) -> None:
        """Where `bank` joins several, an answer or a question is filed under its own."""
        self.database, self._bank, self._clock = database, bank, clock
        self.banks = sorted(set(map(bank.identity_of, bank)))
        self._key = " ".join(self.banks)
        self._ours = f"bank IN ({', '.join('?' * len(self.banks))})"

    def learner(self, known: Learner | None = None, *, save: bool = True) -> Learner:
        """Bring what is `known`, or else the last snapshot, up to date from the log."""
        with self.database.reading() as db:
            learner = known or self._snapshot(db)
            if not db.execute("SELECT 1 FROM answers WHERE id = ?", (learner.upto,)).fetchone():
                learner = Learner()  # Progress was reset meanwhile.
            since = self._rows(db, "id > ? ORDER BY id", learner.upto)
        with self.database.guarded():
            for row in since:
                learner.observe(attempt_in(row))
                learner.upto = row["id"]
        if save and len(since) >= _SNAPSHOT_EVERY:
            with suppress(ProgressUnavailable):  # The next answer will say what is wrong.
                self.keep("snapshot", "", learner)
        return learner

    def _snapshot(self, db: sqlite3.Connection) -> Learner:
        with suppress(msgspec.MsgspecError, TypeError):
            return msgspec.json.decode(self._states(db, "snapshot").get("", b""), type=Learner)
        return Learner()  # A snapshot is only a short cut.

    def attempts(self, latest: int = -1) -> list[Attempt]:
        """List every row of the log, or the `latest` so many, oldest first."""
        with self.database.reading() as db:
            return [*map(attempt_in, self._rows(db, "1 ORDER BY id DESC LIMIT ?", latest))][::-1]

    def answers_since(self, time: float) -> int:
        query = f"SELECT count(*) FROM answers WHERE {self._ours} AND time > ?"
        with self.database.reading() as db:
            return int(db.execute(query, (*self.banks, time)).fetchone()[0])

    def moved_from(self) -> list[str]:
        """List the folders that our banks may have left, whose answers have not been merged."""
        if self.banks == ["built-in"]:
            return []
        with self.database.reading() as db:
            first = dict(db.execute("SELECT bank, min(time) FROM answers GROUP BY bank"))
        return [folder_of(x) for x in first if first[x] < first.get(successor(x, self.banks), inf)]

    def asked(self) -> list[tuple[str, str, dict[str, Any]]]:
        """List the ticket, family and parameters of each question of statements in the log."""
        query = f"""SELECT ticket, family, parameters FROM answers
        WHERE {self._ours} AND instr(parameters, '"wordings"')"""
        with self.database.reading() as db:
            rows = db.execute(query, self.banks)
            return [(ticket, family, msgspec.json.decode(x)) for ticket, family, x in rows]

    def typed(self, ticket: str) -> str:
        """Return the latest first try at a question, which is empty if there was none."""
        query = "SELECT typed FROM answers WHERE ticket = ? AND tries = 1 ORDER BY id DESC"
        with self.database.reading() as db:
            return str(next(db.execute(query, (ticket,)), [""])[0])

    def misses(self) -> list[tuple[float, str, str, str]]:
        """List the time, family, ticket and answer of each question last missed, latest first."""
        query = f"""SELECT time, family, ticket, typed FROM answers WHERE verdict != 'correct'
        AND id IN (SELECT max(id) FROM answers WHERE {self._ours} AND tries = 1
        GROUP BY family, parameters) ORDER BY id DESC"""
        with self.database.reading() as db:
            return db.execute(query, self.banks).fetchall()

    def card_reviews(self) -> list[CardReview]:
        """List every review of a flashcard, oldest first."""
        query = f"SELECT time, card, rating FROM card_reviews WHERE {self._ours} ORDER BY 1, 2, 3"
        with self.database.reading() as db:
            return [CardReview(*row) for row in db.execute(query, self.banks)]

    def add_card_review(self, review: CardReview, family: str = "") -> None:
        """Where several banks are joined, it is filed under that of the card's `family`."""
        row = self._bank_of(family), review.time, review.card, review.rating
        with self.database.writing() as db:
            db.execute("INSERT OR IGNORE INTO card_reviews VALUES (?, ?, ?, ?)", row)

    def question(self, ticket: str) -> Posed:
        query = f"SELECT posed FROM questions WHERE ticket = ? AND {self._ours}"
        with self.database.reading() as db:
            if row := db.execute(query, (ticket, *self.banks)).fetchone():
                return msgspec.json.decode(zlib.decompress(row[0]), type=Posed)
            answers = old_progress.answers_to(db, ticket)
        posed = old_progress.pose_again(self._bank, ticket, answers)
        with self.database.writing() as db:
            self._add_question(db, ticket, posed)
        return posed

    def question_if_kept(self, ticket: str) -> Posed | None:
        with suppress(SrmdrillError):
            return self.question(ticket)
        return None

    def kept(self, kind: Kind, shape: type[State], name: str | None = None) -> dict[str, State]:
        """List the states of one kind in the order of their last change, or just the one named."""
        with self.database.reading() as db:
            states = self._states(db, kind, name)
            return {name: msgspec.json.decode(state, type=shape) for name, state in states.items()}

    def encoded(self, kind: Kind, name: str) -> bytes | None:
        with self.database.reading() as db:
            return self._states(db, kind, name).get(name)

    def keep(self, kind: Kind, name: str, state: object) -> None:
        """A state of None is forgotten."""
        with self.database.writing() as db:
            self._keep(db, kind, name, state)

    def swap(
        self,
        kind: Kind,
        name: str,
        old: bytes | None,
        new: object,
        attempts: Iterable[Attempt],
        questions: Mapping[str, Posed] = {},
    ) -> bool:
        """Store `new`, `attempts` and `questions` at once, unless `old` has been replaced."""
        with self.database.writing() as db:
            if self._states(db, kind, name).get(name) != old:
                return False
            self._keep(db, kind, name, new)
            for attempt in attempts:
                self._log(db, attempt)
            for ticket, posed in questions.items():
                self._add_question(db, ticket, posed)
            if not old:
                db.execute(
                    "DELETE FROM kept WHERE id IN (SELECT id FROM kept WHERE kind = 'quiz' "
                    "ORDER BY changed DESC LIMIT -1 OFFSET ?)",
                    (_QUIZZES_KEPT,),
                )
        return True

    def reset(self) -> None:
        with self.database.writing() as db:
            db.execute(f"DELETE FROM answers WHERE {self._ours}", self.banks)
            db.execute(f"DELETE FROM card_reviews WHERE {self._ours}", self.banks)
            db.execute("DELETE FROM kept WHERE bank = ? OR kind = 'snapshot'", (self._key,))
            db.execute(  # A paper that was set on this bank and others still needs its questions.
                f"DELETE FROM questions WHERE {self._ours} AND NOT EXISTS "
                "(SELECT 1 FROM kept WHERE instr(state, CAST(ticket AS BLOB)))",
                self.banks,
            )

    def _bank_of(self, family: str) -> str:
        return self._bank.identity_of(family) if family in self._bank else self.banks[0]

    def _add_question(self, db: sqlite3.Connection, ticket: str, posed: Posed) -> None:
        row = ticket, self._bank_of(posed.id), zlib.compress(msgspec.json.encode(posed))
        db.execute("INSERT OR IGNORE INTO questions VALUES (?, ?, ?)", row)

    def _log(self, db: sqlite3.Connection, attempt: Attempt) -> None:
        (latest,) = next(db.execute("SELECT position FROM answers ORDER BY id DESC LIMIT 1"), [0])
        insert_answer(db, self._bank_of(attempt.family), stamp(attempt.time, latest), attempt)

    def _keep(self, db: sqlite3.Connection, kind: Kind, name: str, state: object) -> None:
        query = "SELECT ifnull(max(changed), 0) FROM kept WHERE kind = ?"
        changed = stamp(self._clock(), db.execute(query, (kind,)).fetchone()[0])
        db.execute(
            "INSERT INTO kept (kind, bank, name, state, changed) VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT (kind, bank, name) DO UPDATE SET state = excluded.state, "
            "changed = excluded.changed WHERE state != excluded.state",
            (kind, self._key, name, msgspec.json.encode(state), changed),
        )

    def _states(
        self, db: sqlite3.Connection, kind: Kind, name: str | None = None
    ) -> dict[str, bytes]:
        query = """SELECT name, state FROM kept
        WHERE kind = ? AND bank = ? AND name = ifnull(?, name) AND state != ?
        ORDER BY changed, name"""
        return dict(db.execute(query, (kind, self._key, name, REMOVED)))

    def _rows(self, db: sqlite3.Connection, condition: str, value: int) -> list[sqlite3.Row]:
        query = f"SELECT * FROM answers WHERE {self._ours} AND {condition}"
        return named_rows(db, query, *self.banks, value)


def folder_of(bank: str) -> str:
    """Return the path in a bank's identity. The built-in bank has none."""
    from urllib.request import url2pathname  # A first question needs no HTTP client.

    return url2pathname(bank.removeprefix("file://")) if bank.startswith("file:") else ""


def successor(bank: str, in_use: Iterable[str]) -> str:
    """A bank whose folder is not on this machine is taken for the one in use that has its name."""
    # Unlike `Path.is_dir`, this takes a folder that it may not look into for a missing one.
    if not (folder := folder_of(bank)) or isdir(folder):  # noqa: PTH112
        return bank
    return {x.rpartition("/")[2]: x for x in in_use}.get(bank.rpartition("/")[2], bank)


def named_rows(db: sqlite3.Connection, query: str, *values: object) -> list[sqlite3.Row]:
    """The rows are fetched at once, so that no lock is held while they are decoded."""
    cursor = db.cursor()
    cursor.row_factory = sqlite3.Row
    return cursor.execute(query, values).fetchall()


def insert_answer(db: sqlite3.Connection, bank: str, position: float, attempt: Attempt) -> None:
    """The `position` keeps the answer's place in the log when two logs are merged."""
    row = msgspec.structs.asdict(attempt) | {"bank": bank, "position": position}
    row |= {name: msgspec.json.encode(row[name]).decode() for name in _JSON_COLUMNS}
    columns, marks = ", ".join(row), ", ".join("?" * len(row))
    db.execute(f"INSERT INTO answers ({columns}) VALUES ({marks})", [*row.values()])


def attempt_in(row: sqlite3.Row) -> Attempt:
    decoded = {name: msgspec.json.decode(row[name]) for name in _JSON_COLUMNS}
    return msgspec.convert(dict(zip(row.keys(), row, strict=True)) | decoded, Attempt)
