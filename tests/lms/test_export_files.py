"""What an export replaces, and where Moodle files its questions."""

import re
import zipfile
from pathlib import Path

import pytest
from conftest import run
from lxml import etree

from srmdrill.lms import moodle

SMALL = ["forward/to-size", "--variants", 1, "-o", "pool"]


def steps(path):
    """Split a category's path as Moodle's `split_category_path` does."""
    return [x.replace("//", "/").strip() for x in re.split(r"(?<!/)/(?!/)", path)]


def imported(*paths):
    """What Moodle holds after importing each file in turn: every question, under its category."""
    questions = []
    for path in paths:
        category = None
        for each in etree.parse(path).iter("question"):
            if each.get("type") == "category":
                category = steps(each.findtext("category/text"))
            else:
                questions.append((category, etree.tostring(each, with_tail=False)))
    return questions


def edit_zip(path):
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("notes.txt", "mine")


def edit_xml(path):
    path.write_bytes(path.read_bytes().replace(b"<defaultgrade>1", b"<defaultgrade>2"))


@pytest.mark.parametrize(("system", "edit"), [("moodle", edit_xml), ("canvas", edit_zip)])
def test_an_export_that_was_edited_is_not_replaced(system, edit):
    run("export", system, *SMALL)
    run("export", system, *SMALL)
    edit(Path("pool"))
    edited = Path("pool").read_bytes()
    assert "--force" in run("export", system, *SMALL, fails=True).stderr
    assert Path("pool").read_bytes() == edited
    run("export", system, *SMALL, "--force")
    assert Path("pool").read_bytes() != edited


@pytest.mark.parametrize(
    ("title", "name"),
    [
        *((x, x) for x in ("Week 5", "a/b", "/a", "a/", "/", "a//b", "$course$", "é & ü")),
        ("", "srmdrill"),
        (" \n", "srmdrill"),
        ("top", "Top"),
        ("p<n>1", "p< n>1"),
        ("x" * 300, "x" * 255),
        ("/" * 300, "/" * 255),
    ],
)
def test_a_title_is_one_category_in_the_open_bank(title, name):
    run("export", "moodle", *SMALL, "--title", title)
    assert imported("pool")[0][0] == ["top", name, "forward", "to-size"]


@pytest.mark.parametrize("args", [["--plan", "p.toml"], ["select/cp"] * 2])
def test_a_numbered_pool_is_one_category(args):
    Path("p.toml").write_text('[[question]]\nfrom = "select/cp"\ncount = 2')
    run("export", "moodle", *args, "--variants", 1, "-o", "pool")
    expected = [["top", "srmdrill", f"Q{i} select/cp"] for i in (1, 2)]
    assert [category for category, _ in imported("pool")] == expected


@pytest.fixture
def export(monkeypatch):
    monkeypatch.setattr(moodle, "PART_BYTES", 20_000)
    args = ["export", "moodle", "forward/to-size", "select/cp", "--seed", 1, "-o", "a [1].xml"]
    return lambda n, *more, **options: run(*args, "--variants", n, *more, **options).stderr


def parts():
    return sorted(Path("a [1]-parts").iterdir())


def test_a_large_export_is_whole_and_also_in_parts_that_hold_the_same(export):
    said = export(30)
    assert len(imported("a [1].xml")) == 60
    assert imported(*parts()) == imported("a [1].xml")
    assert len(parts()) > 9
    assert all(each.stat().st_size <= 20_000 for each in parts())
    assert "Wrote 60 questions to a [1].xml" in said
    assert f"{len(parts())} parts" in said
    assert f"{parts()[0]} to {parts()[-1].name}" in said


def test_no_part_outlives_the_export_that_it_was_part_of(export):
    export(30)
    export(5)
    assert imported(*parts()) == imported("a [1].xml")
    assert "parts" not in export(1)
    assert not Path("a [1]-parts").exists()


def test_an_edited_part_and_other_files_beside_it_are_kept(export):
    export(5)
    edit_xml(edited := parts()[-1])
    (notes := edited.with_name("notes.xml")).write_text("mine")
    before = [each.read_bytes() for each in (Path("a [1].xml"), *parts())]
    assert f"would replace {edited}" in export(1, fails=True)
    assert [each.read_bytes() for each in (Path("a [1].xml"), *parts())] == before
    export(1, "--force")
    assert parts() == [notes]


def test_an_export_says_what_its_file_cannot_hold():
    assert "tables" not in run("export", "moodle", *SMALL).output
    Path("test.toml").write_text('[[question]]\nfrom = "simple/slope-interval"\npoints = 3\n')
    said = run("export", "moodle", "--plan", "test.toml", "--variants", 1, "-o", "test").output
    assert "Students need the exam's tables." in said
    assert "by default, Moodle shows answers and solutions" in said
