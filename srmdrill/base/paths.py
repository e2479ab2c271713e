"""A stored path leads from the folder that holds it, so that the two can be moved together."""

import os
from pathlib import Path


def relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # On Windows, no relative path leads to another drive.
        return path.resolve().as_posix()
