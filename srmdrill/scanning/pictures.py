"""A scanned page is kept as a picture, whose name says what it holds."""

import re
from hashlib import sha256
from pathlib import Path

HEADING, JOINT = "scan", " | "
"""A response file lists each row's pictures in one cell, under this heading."""
SCALE = 2
"""A picture has this many pixels for each point of the page."""

_NAME = re.compile(r"([A-Z]{4})-(\d{1,3})-[0-9a-f]{16}\.jpg")
_MAX_BYTES = 5_000_000


def picture_name(code: str, page: int | str, content: bytes) -> str:
    return f"{code}-{page}-{sha256(content).hexdigest()[:16]}.jpg"


def own_pictures(cell: str, folder: Path, code: str) -> list[Path]:
    """Find the pictures that a cell lists, from the `folder` of its file.

    A student may have typed the cell, so only a picture that `scan` made of this sheet is found.
    """
    return [path for each in cell.split(JOINT) if _is_of(path := folder / each.strip(), code)]


def _is_of(path: Path, code: str) -> bool:
    try:
        if not (named := _NAME.fullmatch(path.name)) or not path.is_file():
            return False
        with path.open("rb") as file:
            return path.name == picture_name(code, named[2], file.read(_MAX_BYTES))
    except OSError:
        return False
