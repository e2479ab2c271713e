"""An export and each of its parts end with a checksum, which shows any later edit."""

import re
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from srmdrill.base.files import refuse_existing, write_files

Body = Sequence[bytes]
"""A body is a file without its checksum, in pieces that an export and its parts can share."""

_LARGEST_BYTES = 1_000_000_000


def _checksum(body: Body) -> bytes:
    digest = sha256()
    for piece in body:
        digest.update(piece)
    return f"<!-- sha256 {digest.hexdigest()} -->\n".encode()


CHECKSUM_BYTES = len(_checksum([]))


def _parts_folder(path: Path) -> Path:
    return path.with_name(f"{path.stem}-parts")


def parts_of(path: Path) -> list[Path]:
    """List the parts that the export at `path` has on disk, in order."""
    name = re.compile(rf"{re.escape(path.stem)}-\d+{re.escape(path.suffix)}")
    return sorted(each for each in _parts_folder(path).glob("*") if name.fullmatch(each.name))


def refuse_to_lose_work(path: Path) -> None:
    """Raise unless the file and its parts are absent, empty, or exports that nobody has edited."""
    for each in (path, *parts_of(path)):
        if not _is_replaceable(each):
            refuse_existing(each.parent, [each.name])


def _is_replaceable(path: Path) -> bool:
    if not path.is_file() or path.stat().st_size > _LARGEST_BYTES:
        return False
    content = path.read_bytes()
    return not content or content.endswith(_checksum([content[:-CHECKSUM_BYTES]]))


def write_export(path: Path, whole: Body, parts: Sequence[Body], *, force: bool) -> None:
    """Write the file and its parts, and remove the parts of any export that it replaces."""
    if not force:
        refuse_to_lose_work(path)
    folder, digits, earlier = _parts_folder(path), len(str(len(parts))), parts_of(path)
    bodies = {path.name: whole} | {
        f"{folder.name}/{path.stem}-{i:0{digits}}{path.suffix}": part
        for i, part in enumerate(parts, 1)
    }
    outdated = dict.fromkeys(f"{folder.name}/{each.name}" for each in earlier)
    contents = {name: [*body, _checksum(body)] for name, body in bodies.items()}
    write_files(path.parent, outdated | contents, replace=True)
    if earlier:
        with suppress(OSError):  # The folder stays if anything is in it.
            folder.rmdir()
