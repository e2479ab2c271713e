"""Files are written all together or not at all."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

from kills import killed_at

from srmdrill.base.files import locked, write_files

OLD = {"key": b"old key", "pages/a": b"old a", "pages/b": b"old b"}
NEW = {"key": b"new key", "pages/a": b"new a", "more/c": b"new c"}


def held(folder):
    files = [each for each in folder.rglob("*") if each.is_file()]
    return {each.relative_to(folder).as_posix(): each.read_bytes() for each in files}


def killed(folder, step):
    write_files(folder, OLD, replace=False)
    return killed_at(step, lambda: write_files(folder, NEW | {"pages/b": None}, replace=True))


def test_a_kill_at_any_step_leaves_the_live_files_and_the_next_run_tidies_up():
    outcomes = []
    for step in count():
        if not killed(folder := Path(str(step)), step):
            break
        for name in ("key", "pages/a"):
            assert held(folder)[name] in (OLD[name], NEW[name])
        with locked(folder):
            outcomes.append((folder / "key").read_bytes())
        assert held(folder) in (OLD, NEW)
        assert not [*folder.glob(".*")]
    assert {*outcomes} == {b"old key", b"new key"}


def test_a_file_that_was_edited_after_a_kill_is_not_written_over():
    folders = (Path(str(step)) for step in count() if killed(Path(str(step)), step))
    folder = next(each for each in folders if held(each)["key"] == b"new key")
    (folder / "pages/a").write_bytes(b"mine")
    os.utime(folder / "pages/a", (time.time() + 5,) * 2)
    write_files(folder, {}, replace=False)
    assert held(folder) == NEW | {"pages/a": b"mine"}


def test_runs_in_one_folder_take_turns():
    write_files(folder := Path("out"), {"n": b"0"}, replace=False)

    def add_one(_):
        with locked(folder):
            n = int((folder / "n").read_bytes())
            write_files(folder, {"n": b"%d" % (n + 1)}, replace=True)

    with ThreadPoolExecutor(4) as pool:
        [*pool.map(add_one, range(12))]
    assert held(folder) == {"n": b"12"}
