"""A marks folder: opening its book, and writing it back with all that derives from it."""

import os
import re
from pathlib import Path

import msgspec

from srmdrill.base.errors import SrmdrillError
from srmdrill.base.files import kept_copies, write_files
from srmdrill.marking.book import FILE, Book, decode_book, digest, encode_book, new_book
from srmdrill.marking.recovery import MANIFEST, AnotherSet, Manifest, recover
from srmdrill.paper.keyfile import Key

_PAGE = re.compile(r"feedback/[\w-]+\.html|report\.html")


class MarksFolder:
    """With `force`, whatever is in the way is kept under another name."""

    def __init__(self, path: Path, key: Key, *, force: bool) -> None:
        self._path, self._force = path, force
        self._displaced: list[str] = []
        self._opened = self._read(FILE)
        self.book = self._open(key)

    def _read(self, name: str) -> bytes | None:
        return (self._path / name).read_bytes() if (self._path / name).is_file() else None

    def _open(self, key: Key) -> Book:
        other = "holds the marks of another class set"
        if self._opened is not None:
            book = decode_book(self._opened, self._path / FILE)
            if book.fits(key):
                return book
            if any(each.answered for each in book.submissions) or book.decisions:
                self._displace(other, [FILE])
            return msgspec.structs.replace(new_book(key), written=book.written)
        if (data := self._read(MANIFEST)) is None:
            return new_book(key)
        try:
            return recover(self._path, msgspec.json.decode(data, type=Manifest), key)
        except AnotherSet:
            self._displace(other, [])
        except (ValueError, LookupError, msgspec.MsgspecError):
            self._displace("holds marks from 0.1.0 whose gradebooks are missing or changed", [])
        return new_book(key)

    def _displace(self, cause: str, names: list[str]) -> None:
        if not self._force:
            raise SrmdrillError(
                f"{self._path} {cause}, so nothing was written. Choose another folder, or add "
                "--force to start afresh and keep those marks under other names."
            )
        self._displaced = names

    def write(self, derived: dict[str, bytes]) -> list[Path]:
        """Returns the copies that were kept."""
        before, digests = self.book.written, {name: digest(x) for name, x in derived.items()}
        names = {*derived, *(x for x in before if _PAGE.fullmatch(x))}
        now = {name: digest(x) for name in sorted(names) if (x := self._read(name)) is not None}
        edited = {name for name in now if now[name] != before.get(name)}
        changes: dict[str, bytes | None] = dict.fromkeys(now.keys() - derived.keys() - edited)
        for name, content in derived.items():
            # An edited file can stay, so long as there is nothing new to put in it.
            if now.get(name) != digests[name] and not (
                name in edited and before.get(name) == digests[name]
            ):
                changes[name] = content
        in_the_way = sorted(edited & changes.keys())
        if in_the_way and not self._force:
            more = f" and {len(in_the_way) - 1:,} more" * (len(in_the_way) > 1)
            raise SrmdrillError(
                f"Nothing was written, because it would replace your own changes to "
                f"{self._path / in_the_way[0]}{more}. Add --force to keep a copy and write afresh; "
                "only marks given with --give last."
            )
        self.book.written = digests
        if self._read(FILE) != self._opened:
            raise SrmdrillError(f"Another run has just changed {self._path}. Run this again.")
        if (book := encode_book(self.book)) != self._opened:
            changes = {FILE: book, **changes}
        if os.path.lexists(self._path / MANIFEST):
            changes[MANIFEST] = None
        copies = kept_copies(self._path, [*self._displaced, *in_the_way])
        write_files(self._path, {**copies, **changes}, replace=True)
        return [self._path / name for name in copies]
