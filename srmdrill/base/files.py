"""A set of files is written all together or not at all, even if the program is killed.

The files are first written to a hidden folder. Renaming that folder commits the run, and each file
then takes its place in one step. Whoever locks the folder next finishes a committed run, or clears
away one that was not committed.
"""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from srmdrill.base.errors import SrmdrillError

Content = bytes | Iterable[bytes]
"""A large file can come a piece at a time."""

_LOCK, _STAGED, _COMMITTED = ".srmdrill-lock", ".srmdrill-staged", ".srmdrill-committed"
_PATIENCE_SECONDS = 60


def refuse_existing(folder: Path, names: Iterable[str], fix: str = "add --force") -> None:
    if taken := [name for name in names if os.path.lexists(folder / name)]:
        others = f" and {len(taken) - 1} more" if len(taken) > 1 else ""
        raise SrmdrillError(
            f"Nothing was written, because it would replace {folder / taken[0]}{others}. "
            f"Choose another place, or {fix}."
        )


def kept_copies(folder: Path, names: Iterable[str]) -> dict[str, bytes]:
    """Give each file's content a free name, such as `key-kept-1.json`. All get one number."""
    paths = [Path(name) for name in names]
    for number in count(1):
        if not any(any((folder / x.parent).glob(f"*-kept-{number}.*")) for x in paths):
            break
    return {
        path.with_stem(f"{path.stem}-kept-{number}").as_posix(): (folder / path).read_bytes()
        for path in paths
    }


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make any other run wait. A run may lock a folder that it has locked already."""
    from filelock import FileLock, Timeout

    with ExitStack() as stack:
        _make_folder(folder, stack)
        lock = FileLock(folder.resolve() / _LOCK, _PATIENCE_SECONDS, is_singleton=True)
        try:
            stack.enter_context(lock)
        except Timeout:
            raise SrmdrillError(
                f"Another srmdrill is still writing to {folder}. Run this again when it has ended."
            ) from None
        if lock.lock_counter == 1:
            if os.name == "posix":  # On Windows, filelock removes the file itself.
                stack.callback((folder / _LOCK).unlink, missing_ok=True)
            shutil.rmtree(folder / _STAGED, ignore_errors=True)
            _finish_killed_run(folder)
        yield


def write_files(folder: Path, contents: Mapping[str, Content | None], *, replace: bool) -> None:
    """Write each file, or remove it where its content is None. Any failure undoes it all."""
    # Not mkdtemp: on Windows, files moved out of one stay closed to everyone but their owner.
    staged, committed = folder / _STAGED, folder / _COMMITTED
    with locked(folder), ExitStack() as cleanup, ExitStack() as undo:
        if not replace:
            refuse_existing(folder, contents)
        cleanup.callback(shutil.rmtree, staged, ignore_errors=True)
        for name, content in contents.items():
            if (target := folder / name).is_dir():
                raise SrmdrillError(f"{target} is a folder. Move it, or choose another place.")
            _make_folder(target.parent, undo)
            with _within(staged / ("gone" if content is None else "new"), name).open("wb") as file:
                file.writelines([content] if isinstance(content, bytes) else content or ())
            if os.path.lexists(target):
                shutil.copy2(target, _within(staged / "old", name), follow_symlinks=False)
        _within(staged, "time").touch()
        cleanup.callback(_uncommit, folder)
        staged.rename(committed)
        for name, content in contents.items():
            undo.callback(_restore, folder / name, committed / "old" / name)
            if content is None:
                (folder / name).unlink(missing_ok=True)
            else:
                (committed / "new" / name).replace(folder / name)
        undo.pop_all()


def _finish_killed_run(folder: Path) -> None:
    """A file that someone has changed since the kill is left as they made it."""
    if not (committed := folder / _COMMITTED).is_dir():
        return
    time = (committed / "time").stat().st_mtime
    for part in ("new", "gone"):
        for source in [each for each in (committed / part).rglob("*") if each.is_file()]:
            target = folder / source.relative_to(committed / part)
            if not target.exists() or target.stat().st_mtime <= time:
                if part == "new":
                    source.replace(_within(target.parent, target.name))
                else:
                    target.unlink(missing_ok=True)
    _uncommit(folder)
    shutil.rmtree(folder / _STAGED)


def _uncommit(folder: Path) -> None:
    with suppress(FileNotFoundError):
        (folder / _COMMITTED).rename(folder / _STAGED)


def _restore(target: Path, old: Path) -> None:
    if os.path.lexists(old):
        old.replace(target)
    else:
        target.unlink(missing_ok=True)


def _within(folder: Path, name: str) -> Path:
    """Return the path of `name` in `folder`, and make the folders that lead to it."""
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    return folder / name


def _make_folder(folder: Path, afterwards: ExitStack) -> None:
    """Any folder that this makes is removed `afterwards`, if it is still empty."""
    for missing in [each for each in (folder, *folder.parents) if not each.exists()][::-1]:
        missing.mkdir(exist_ok=True)
        afterwards.callback(_remove_if_empty, missing)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
