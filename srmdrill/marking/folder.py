"""A marks folder: reading its ledger, and writing that back with all that is derived from it."""

import re
from pathlib import Path

import msgspec

from srmdrill.base.errors import SrmdrillError
from srmdrill.base.files import kept_copies, write_files
from srmdrill.marking.ledger import FORMAT, Ledger, digest, new_ledger
from srmdrill.marking.old_folders import MANIFEST, from_format_1, from_pages
from srmdrill.paper.keyfile import Key

LEDGER = "marks.json"
_FEEDBACK = re.compile(r"feedback/[\w-]+\.html|feedback-[a-z]+\.zip")
_FAULTS = (msgspec.MsgspecError, ValueError, LookupError, TypeError, AttributeError, RecursionError)


class MarksFolder:
    """It must stay locked while this is in use. `force` keeps aside whatever is in the way."""

    def __init__(self, path: Path, key: Key, *, force: bool) -> None:
        self.path, self._force, self._displaced = path, force, list[str]()
        self.ledger = found = self._open(key)
        if not found.fits(key):
            if found.decisions or any(row.answered for row in found.rows):
                self._displace("holds the marks of another class set")
            self.ledger = msgspec.structs.replace(new_ledger(key), written=found.written)

    def _read(self, name: str) -> bytes:
        return (self.path / name).read_bytes() if (self.path / name).is_file() else b""

    def _open(self, key: Key) -> Ledger:
        # If 0.2.0 was killed while writing, the ledger is in its hidden folder.
        staged = (x for x in self.path.glob(".srmdrill-*/new*") if x.is_file())
        paths = [self.path / LEDGER, *(x for x in staged if b'"submissions"' in x.read_bytes())]
        path = next(filter(Path.is_file, paths), None)
        try:
            if not path:
                return from_pages(self.path, key) if self._read(MANIFEST) else new_ledger(key)
            data = msgspec.json.decode(text := path.read_text("utf-8-sig"))
            if data["format"] < FORMAT:
                return from_format_1(data, self.path, key)
            if data["format"] == FORMAT:
                return msgspec.json.decode(text, type=Ledger)
            fault = f"has format {data['format']}, but we read up to {FORMAT}. Upgrade srmdrill"
        except _FAULTS as error:
            if not path:
                self._displace("holds marks from 0.1.0 whose gradebooks are missing or changed")
                return new_ledger(key)
            fault = f"is damaged ({error}). Restore it, or mark every file again into a new folder"
        raise SrmdrillError(f"{path} {fault}. Nothing was changed.")

    def _displace(self, cause: str) -> None:
        if not self._force:
            raise SrmdrillError(
                f"{self.path} {cause}, so nothing was written. Choose another folder, or add "
                "--force to start afresh and keep those marks under other names."
            )
        self._displaced = [*filter(self._read, [LEDGER])]

    def write(self, derived: dict[str, bytes]) -> list[Path]:
        """Returns the copies that were kept."""
        before, digests = self.ledger.written, {name: digest(x) for name, x in derived.items()}
        names = {*derived, *filter(_FEEDBACK.fullmatch, before)}
        now = {name: digest(x) for name in sorted(names) if (x := self._read(name))}
        edited = {name for name in now if now[name] != before.get(name)}
        # An edited file can stay, so long as there is nothing new to put in it.
        stay = {x for x in now if digests.get(x) in (now[x], before.get(x, ""))}
        if (in_the_way := sorted((edited & derived.keys()) - stay)) and not self._force:
            more = f" and {len(in_the_way) - 1:,} more" if in_the_way[1:] else ""
            raise SrmdrillError(
                f"Nothing was written, because it would replace your own changes to "
                f"{self.path / in_the_way[0]}{more}. Add --force to keep a copy and write afresh; "
                "only marks given with --give last."
            )
        self.ledger.written = digests
        ledger = msgspec.json.format(msgspec.json.encode(self.ledger), indent=1) + b"\n"
        fresh = {name: x for name, x in derived.items() if name not in stay} | {LEDGER: ledger}
        outdated = [*(now.keys() - derived.keys() - edited), *filter(self._read, [MANIFEST])]
        copies = kept_copies(self.path, [*self._displaced, *in_the_way])
        write_files(self.path, {**copies, **fresh, **dict.fromkeys(outdated)}, replace=True)
        return [self.path / name for name in copies]
