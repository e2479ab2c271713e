"""This opens the progress file, and says what is wrong when it cannot be used."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
from platformdirs import user_data_path

from srmdrill.base.errors import ProgressUnavailable
from srmdrill.study import old_progress

_APPLICATION = int.from_bytes(b"SRMD")
FORMAT = 3
_SCHEMA = (
    """CREATE TABLE IF NOT EXISTS answers (
    id INTEGER PRIMARY KEY AUTOINCREMENT, bank TEXT NOT NULL, time REAL NOT NULL,
    family TEXT NOT NULL, parameters TEXT NOT NULL, typed TEXT NOT NULL, verdict TEXT NOT NULL,
    traps TEXT NOT NULL, possible_traps TEXT NOT NULL, tries INTEGER NOT NULL,
    hints INTEGER NOT NULL, seconds REAL NOT NULL, ideas TEXT NOT NULL, choices INTEGER NOT NULL,
    source TEXT NOT NULL, ticket TEXT NOT NULL, either TEXT NOT NULL, position REAL NOT NULL)""",
    """CREATE TABLE IF NOT EXISTS kept (
    id INTEGER PRIMARY KEY, bank TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL,
    state BLOB NOT NULL, changed REAL NOT NULL, UNIQUE (kind, bank, name))""",
    """CREATE TABLE questions (
    ticket TEXT NOT NULL, bank TEXT NOT NULL, posed BLOB NOT NULL, UNIQUE (ticket, bank))""",
    """CREATE TABLE card_reviews (
    bank TEXT NOT NULL, time REAL NOT NULL, card TEXT NOT NULL, rating INTEGER NOT NULL,
    UNIQUE (time, card, rating, bank))""",
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {FORMAT}",
)
_PATIENCE_SECONDS = 10
_DAMAGE = (
    sqlite3.Error,
    msgspec.MsgspecError,
    zlib.error,
    ValueError,
    TypeError,
    KeyError,
    OverflowError,
)


def default_path() -> Path:
    home = os.environ.get("SRMDRILL_HOME")
    folder = Path(home).expanduser() if home else user_data_path("srmdrill", appauthor=False)
    return folder / "progress.sqlite3"


def _check(db: sqlite3.Connection) -> None:
    if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("it fails SQLite's check")


class Database:
    """It raises ProgressUnavailable rather than touch a file that it cannot trust."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._verified = False

    def verify(self) -> None:
        """Look for damage in the whole file, not only in the part that is read."""
        with self.reading() as db:
            _check(db)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Convert an older format first. While nothing is stored, give empty tables in memory."""
        with self.guarded():
            if self.path.exists():
                with closing(self._connect()) as db:
                    db.execute("BEGIN")
                    if 0 < (found := self._format(db)) < FORMAT:
                        db.execute("COMMIT")
                        with self.writing():
                            pass
                    if found:
                        yield db
                        return
            with closing(sqlite3.connect(":memory:")) as db:
                db.executescript(";".join(_SCHEMA))
                yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Open one transaction, which first makes the tables or converts an older format."""
        with self.guarded():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(self._connect()) as db:
                db.execute("BEGIN IMMEDIATE")
                found = self._format(db)
                if not self._verified:
                    _check(db)
                    self._verified = True
                if found < FORMAT:
                    for statement in _SCHEMA:
                        db.execute(statement)
                    if found:
                        old_progress.convert(db, found)
                yield db
                db.execute("COMMIT")

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self.path, timeout=_PATIENCE_SECONDS, isolation_level=None)

    def _format(self, db: sqlite3.Connection) -> int:
        """Return 0 for a file that is still empty."""
        (application,), (version,), (pages,) = (
            db.execute(f"PRAGMA {name}").fetchone()
            for name in ("application_id", "user_version", "schema_version")
        )
        if (application, version, pages) == (0, 0, 0) and self.path.stat().st_size != 1:
            return 0  # SQLite takes a file of one byte for an empty one, too.
        if application != _APPLICATION:
            raise sqlite3.DatabaseError("it is not a srmdrill progress file")
        if version > FORMAT:
            raise ProgressUnavailable(
                f"{self.path} was written by a newer srmdrill, and is left as it is. "
                "Upgrade to use it."
            )
        return int(version)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        try:
            yield
        except ProgressUnavailable:
            raise
        except (OSError, sqlite3.OperationalError) as error:
            raise ProgressUnavailable(
                f"{self.path} cannot be used: {getattr(error, 'strerror', None) or error}. "
                "Make room or allow writing there, or set SRMDRILL_HOME to another folder."
            ) from None
        except _DAMAGE as error:
            raise ProgressUnavailable(
                f"{self.path} is damaged ({error}), and is left as it is. "
                "Move it away to start afresh."
            ) from None
