"""The marks folders that 0.1.0 and 0.2.0 wrote open with every score as it was."""

import shutil
from pathlib import Path

import pytest
from classes import CLASS, QUESTIONS, deal, folder, kinds, mark, scores, table
from conftest import ROOT
from python_calamine import CalamineWorkbook
from test_marks_folder import pages

OLD_HEADER = ["name", "code", *QUESTIONS]
EVE = ["Eve Stone", "SHTM", "42", "1807", "X1, X3"]
OLD_SCORES = {"Ada Okafor": "1", "Ben Tran": "2", "Chloé Martin": "1.5"}


@pytest.fixture
def released():
    """Marked by 0.1.0, with Q2 dropped, two marks by hand, and Dev's row not marked."""
    shutil.copytree(ROOT / "tests/data/format-1/marked", ".", dirs_exist_ok=True)
    Path("marks").rename("out")


def gradebook():
    return {row["Name"]: row["Score"] for row in table()}


def test_a_folder_from_the_first_release_loses_nothing(released):
    before = pages()
    marks = mark([EVE], header=OLD_HEADER)
    assert gradebook() == OLD_SCORES | {"Eve Stone": "2"}
    assert marks["decisions"] == [
        "Q2 is dropped.",
        "Ben Tran gets 1 for Q3.",
        "Chloé Martin gets 0.5 for Q1.",
    ]
    assert pages().keys() > before.keys()
    assert b"&lt;X1&gt; &amp; X3" in pages()["out/feedback/ben-tran-nvrz.html"]
    assert marks["students"][0]["answers"][0]["traps"] == ["starting-fit"]
    assert kinds(marks) == [(5, "no-answers")]

    text = Path("class.csv").read_text("utf-8").replace("X1,X2", '"X1, X2, X4"')
    Path("class.csv").write_text(text, "utf-8")
    marks = mark(None, "class.csv", "--undo", "Q2")
    assert (scores(marks), kinds(marks)) == ([2, 2, 2.5, 3, 3], [])


@pytest.mark.parametrize("gone", ["feedback/*", "gradebook.csv", "gradebook.xlsx", "report.html"])
def test_nor_does_one_with_files_missing(released, gone):
    for path in Path("out").glob(gone):
        path.unlink()
    mark([EVE], header=OLD_HEADER)
    assert gradebook() == OLD_SCORES | {"Eve Stone": "2"}


def test_nor_one_that_cannot_be_read_back(released):
    for path in Path("out").glob("gradebook*"):
        path.write_text("mine")
    before = folder()
    assert "0.1.0" in mark([EVE], header=OLD_HEADER, fails=True)
    assert folder() == before
    mark([EVE], "--force", header=OLD_HEADER)
    assert {*folder().values()} >= {x for name, x in before.items() if "srmdrill" not in name}


def test_nor_one_given_another_key(released):
    late = [[*CLASS[0], *deal()[0]]]
    assert "another class set" in mark(late, fails=True)


@pytest.mark.parametrize(
    ("name", "late"),
    [("swapped", EVE), ("nameless", ["Late", "BCGT", "a", "b"])],  # As the first nameless row has.
)
def test_everyone_whom_the_first_release_marked_stays_marked(name, late):
    data = ROOT / "tests/data/format-1"
    shutil.copy(data / "marked/key.json", ".")
    shutil.copytree(data / f"marked-{name}", ".", dirs_exist_ok=True)
    Path("marks").rename("out")
    before, old = pages(), [float(row["Score"]) for row in table() if row["Score"]]
    for marks in (mark([late], header=OLD_HEADER[: len(late)]), mark(None, "class.csv")):
        assert sorted(x["score"] for x in marks["students"] if x["name"] != late[0]) == sorted(old)
        assert not [each for each in marks["changes"] if each["old"] is not None]
    assert pages().keys() > before.keys()


def second_release(name):
    """Copies a folder that 0.2.0 wrote, and gives the scores in its workbook."""
    shutil.copytree(ROOT / "tests/data/format-2" / name, ".", dirs_exist_ok=True)
    Path("marks").rename("out")
    return workbook_scores()


def canvas():
    return sorted(table("gradebook-canvas.csv"), key=str)


def workbook_scores():
    tab = CalamineWorkbook.from_path("out/gradebook.xlsx").get_sheet_by_index(
        0, load_merged_cells=False
    )
    return {row[0]: row[5:] for row in tab.to_python()[1:]}


@pytest.mark.parametrize("name", ["marked", "marked-nameless"])
@pytest.mark.parametrize("gone", ["nothing", "gradebook*"])
def test_a_folder_from_the_second_release_keeps_every_mark(name, gone):
    old, imported = second_release(name), canvas()
    for path in Path("out").glob(gone):
        path.unlink()
    for marks in (mark(), mark(None, "class.csv")):
        assert (workbook_scores(), canvas()) == (old, imported)
        assert marks["changes"] == []


def test_what_it_guessed_is_a_decision_that_can_be_undone():
    second_release("marked")
    assert {
        "Row 3 of class.csv is Ben Tran's.",
        "Row 2 of class.csv (Ada Okafor) is removed.",
    } <= {*mark()["decisions"]}
    marks = mark(None, "--undo", "row 2 of class.csv")
    assert marks["changes"] == [{"student": "Ada Okafor", "old": 2, "new": 3}]


def test_its_files_can_be_replaced():
    second_release("marked")
    Path("class.csv").write_text(Path("class.csv").read_text("utf-8").split("Zed")[0], "utf-8")
    marks = mark(None, "--replace", "class.csv")
    assert marks["changes"] == [{"student": "Zed Young", "old": 2, "new": None}]


def test_a_ledger_that_a_kill_left_in_its_hidden_folder_is_found():
    old = second_release("marked")
    Path("out/.srmdrill-0123456789abcdef").mkdir()
    Path("out/marks.json").rename("out/.srmdrill-0123456789abcdef/new0")
    mark()
    assert workbook_scores() == old
