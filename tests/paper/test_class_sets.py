"""One class set beside another: their codes, and what `--force` keeps."""

import json
import shlex
import sys
from pathlib import Path

import pytest
from conftest import run

from srmdrill.base.files import write_files
from srmdrill.base.shell import folded, spelled


def codes(*args):
    run("worksheet", "-n", 2, "--seed", 5, "--format", "md", "--force", "-o", ".", *args)
    return [sheet["code"] for sheet in json.loads(Path("key.json").read_bytes())["sheets"]]


def kept():
    return {path.name: path.read_bytes() for path in Path().glob("*-kept-*")}


@pytest.mark.parametrize(
    "other", [["backward"], ["forward", "--choice"], ["forward", "--title", "Resit"]]
)
def test_two_sets_with_one_seed_have_other_codes(other):
    one, two = codes("forward", "--versions", 4), codes(*other, "--versions", 4)
    assert sum(a == b for a, b in zip(one, two, strict=True)) <= 1


def test_a_code_depends_on_no_later_sheet_and_on_no_format():
    first = codes("forward", "--versions", 3)
    assert codes("forward", "--versions", 4, "--format", "html")[:3] == first


def test_force_keeps_another_key_and_nothing_needless():
    codes("forward")
    key = Path("key.json").read_bytes()
    codes("forward")
    assert kept() == {}
    codes("backward")
    assert kept() == {"key-kept-1.json": key}


@pytest.mark.parametrize(
    "edit",
    [
        lambda table: table.replace(b",,", b",ABCD,"),
        lambda table: table.replace(b",,", b",7,NONE,"),
        lambda table: table.replace(b"\r\n", b" ") + b"12",
        lambda table: table.replace(b"\r\n,", b"\r\nAnn,"),
    ],
)
def test_force_keeps_whatever_was_typed_with_its_key(edit):
    codes("forward")
    key, table = Path("key.json").read_bytes(), edit(Path("responses.csv").read_bytes())
    Path("responses.csv").write_bytes(table)
    codes("backward")
    codes("forward")
    assert kept().items() >= {("key-kept-1.json", key), ("responses-kept-1.csv", table)}


def test_files_are_staged_in_a_folder_like_any_other(monkeypatch):
    """Windows gives a file the rights of the folder that it was made in."""
    modes, replace = set(), Path.replace
    monkeypatch.setattr(
        Path, "replace", lambda x, to: modes.add(x.parent.stat().st_mode) or replace(x, to)
    )
    write_files(Path("out"), {"a": b"a"}, replace=False)
    assert modes == {Path("out").stat().st_mode}


def test_suggested_commands_suit_the_shell(monkeypatch):
    words = ["srmdrill", "trap:last-step", "p=3,4", r"C:\bank", r"C:\Ann's R&D", "D:\\a b\\"]
    monkeypatch.setattr(sys, "platform", "linux")
    assert shlex.split(folded(spelled(words), 9).replace("\\\n", "")) == words
    assert folded("srmdrill quiz", 9) == "srmdrill \\\n    quiz"
    long = ["echo", "trap:autoregression/significant-autocorrelation", "-n", "3"]
    command = folded(spelled(long), 33)
    assert max(map(len, command.splitlines())) <= 39
    assert shlex.split(command.replace("\\\n", "")) == long
    monkeypatch.setattr(sys, "platform", "win32")
    expected = r'''srmdrill trap:last-step "p=3,4" C:\bank "C:\Ann's R&D" "D:\a b\\"'''
    assert folded(spelled(words), 9) == expected
