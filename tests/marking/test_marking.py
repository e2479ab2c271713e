import json
import shutil
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from classes import kinds, scores, table, worksheet
from conftest import ROOT, flat, run, run_json
from lxml import html
from python_calamine import CalamineWorkbook
from savers import SAVERS, save, workbook

from srmdrill import mark_class
from srmdrill.marking.analysis import Analysis

HEADER = ["name", "code", "Q1", "Q2", "Q3"]
ROSTER = [
    ["name", "id"],
    ["José García", "007"],
    ["Ann Lee", "11"],
    ["Ann Lee", "12"],
    ["Bo", "13"],
]
FAMILIES = ["forward/to-size", "compare/ratio", "select/forward-trace"]


def deal(*args, roster=()):
    return worksheet(*FAMILIES, "-n", 3, "--seed", 1, *args, roster=roster)


@pytest.fixture
def rows():
    """A row of right answers for each student."""
    sheets = deal(roster=ROSTER)
    return [[x["student"], x["code"], *(q["answer"] for q in x["questions"])] for x in sheets]


def mark(rows, *args, how=SAVERS["plain"], header=HEADER):
    return run_json("mark", "key.json", save([header, *rows], how), *args)


def trap_value(sheet, trap="last-step"):
    return json.loads(Path("key.json").read_bytes())["sheets"][sheet]["questions"][0]["traps"][trap]


@pytest.mark.parametrize("how", SAVERS)
def test_however_it_is_saved(rows, how):
    rows[0][2], rows[1][3], rows[2][4] = trap_value(0), "", "X9"
    rows[3][1:4] = rows[3][1].lower(), f"{rows[3][2]} models", rows[3][3].replace(".", ",")
    marks = mark(rows, how=SAVERS[how])
    assert [[each["verdict"] for each in student["answers"]] for student in marks["students"]] == [
        ["trapped", "correct", "correct"],
        ["correct", "blank", "correct"],
        ["correct", "correct", "unreadable"],
        ["correct"] * 3,
    ]
    assert scores(marks) == [2, 2, 2, 3]
    assert [student["name"] for student in marks["students"]] == [row[0] for row in rows]


def test_the_blank_table_zeroes_no_one(rows):
    marks = run_json("mark", "key.json", "responses.csv", "-o", "out")
    assert kinds(marks) == [(row, "no-answers") for row in range(2, 6)]
    assert table("gradebook.csv") == []


def test_a_google_forms_quiz(rows):
    titles = ["Your name", "Sheet code", "Q1: how many?", "Question 2", "3."]
    header = ["Timestamp", "Username", "Total score"]
    header += [f"{title}{extra}" for title in titles for extra in ("", " [Score]", " [Feedback]")]
    stamp = ["2026/10/01 9:00:00 AM MDT", "a@x.edu", "0.00 / 0"]
    filled = [stamp + [x for cell in row for x in (cell, "-- / 0", "")] for row in rows]
    assert scores(mark(filled, header=header)) == [3] * 4


def test_a_microsoft_forms_workbook(rows):
    header = [
        "ID",
        "Start time",
        "Completion time",
        "Email",
        "Name",
        "Total points",
        "Quiz feedback",
    ]
    titles = ["Name2", *HEADER[1:]]
    header += [f"{extra}{title}" for title in titles for extra in ("", "Points - ", "Feedback - ")]
    filled = [
        [serial, date(2026, 10, 1), date(2026, 10, 1), "anonymous", "", "", ""]
        + [x for cell in (*row[:2], int(row[2]), float(row[3]), row[4]) for x in (cell, "", "")]
        for serial, row in enumerate(rows, 11)  # Serial numbers that are also students' ids.
    ]
    marks = mark(filled, header=header, how=workbook)
    assert (scores(marks), kinds(marks)) == ([3] * 4, [])


def test_rows_find_their_sheet_by_name_or_id(rows):
    who = [["garcia, jose", ""], ["Ann Lee", "11"], ["Ann Lee", ""], ["", "13"]]
    marks = mark(
        [a + b[2:] for a, b in zip(who, rows, strict=True)], header=["name", "id", *HEADER[2:]]
    )
    assert scores(marks) == [3, 3, 3]
    assert kinds(marks) == [(4, "unknown-code"), (None, "no-row")]
    assert "2 students have this name" in marks["problems"][0]["message"]


def test_an_unknown_code_suggests_the_nearest_and_the_rest_are_marked():
    sheets = deal("--versions", 3)
    rows = [
        [f"S{i}", x["code"], *(q["answer"] for q in x["questions"])] for i, x in enumerate(sheets)
    ]
    rows[1][1] = rows[1][1][:3] + "A"
    marks = mark([*rows, ["S3", *rows[0][1:]]])
    assert (scores(marks), kinds(marks)) == ([3, 3, 3], [(3, "unknown-code")])
    assert f"Did they mean {sheets[1]['code']}?" in marks["problems"][0]["message"]


def test_repeats_and_absentees(rows):
    again = [*rows[0][:2], "1", "", ""]
    marks = mark([*rows[:3], again])
    assert (scores(marks), kinds(marks)) == ([2, 3, 3], [(2, "repeated"), (None, "no-row")])
    assert scores(mark([*rows, again], "--keep", "first")) == [3] * 4


@pytest.mark.parametrize("cell", [date(2027, 3, 4), "4-Mar", "3/4/2027", "2027-03-04", 2.0**60])
def test_a_cell_that_a_spreadsheet_changed(rows, cell):
    rows[1][2] = cell
    marks = mark(rows, how=workbook)
    assert (scores(marks), kinds(marks)) == ([3, 2, 3, 3], [(3, "altered")])


def test_a_row_that_overflows_is_not_marked(rows):
    assert kinds(mark([[*rows[0], "extra"], *rows[1:]])) == [(2, "shifted"), (None, "no-row")]


@pytest.mark.parametrize(
    ("header", "message"),
    [
        (["name", "code", "Q1", "Question 1", "Q3"], "could each be question 1"),
        (["code", "sheet", "Q1", "Q2", "Q3"], "could each be the sheet code"),
        (["name", "code", "Q1", "Q2", "Third"], "no column for Q3"),
        (["name", "code", "Q1", "Q2", "Q4"], "questions 1 to 3"),
        (["a", "b", "c", "d", "e"], "name,code,Q1"),
    ],
)
def test_ambiguous_columns(rows, header, message):
    assert message in run("mark", "key.json", save([header, *rows]), fails=True).stderr


def test_the_instructor_has_the_last_word(rows):
    rows[0][2], rows[1][3] = "no idea", "1"
    assert scores(mark(rows, "--drop", "Q2")) == [1, 2, 2, 2]
    marks = mark(rows, "--give", "jose garcia:Q1=1", "--give", "row 3:2=0.5")
    assert (scores(marks), kinds(marks)) == ([3, 2.5, 3, 3], [])
    assert (
        'or "#3" for row 4'
        in run("mark", "key.json", "table.csv", "--give", "Ann Lee:Q1=1", fails=True).stderr
    )


def test_a_corrected_key(rows):
    key = json.loads(Path("key.json").read_bytes())
    key["sheets"][0]["questions"][0]["answer"] = "1,234"
    Path("key.json").write_text(json.dumps(key))
    assert scores(mark(rows)) == [2, 3, 3, 3]
    rows[0][2] = "1234"
    assert scores(mark(rows)) == [3] * 4
    Path("key.json").write_text(json.dumps(key | {"format": 99}))
    assert "Upgrade" in run("mark", "key.json", "table.csv", fails=True).stderr


def test_five_choice_sheets():
    (sheet,) = deal("--choice")
    letters = ["abcde"[each["choices"].index(each["answer"])] for each in sheet["questions"]]
    assert scores(mark([["Ann", "", *letters]])) == [3]


def test_gradebooks_feedback_and_report(rows):
    rows[0][2], rows[1][2] = trap_value(0), "<script>alert(1)</script>"
    screen = run("mark", "key.json", save([HEADER, *rows[:3]]), "-o", "out").stdout
    assert "last-step caught 1" in flat(screen)
    moodle, canvas = table("gradebook.csv"), table("gradebook-canvas.csv")
    assert [(x["ID number"], x["Score"]) for x in moodle] == [
        ("007", "2"),
        ("11", "2"),
        ("12", "3"),
    ]
    assert list(canvas[0])[:5] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    assert [list(x.values())[-1] for x in canvas] == ["3", "2", "2", "3"]
    book = (
        CalamineWorkbook.from_path("out/gradebook.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert (book[1][1], book[1][5]) == ("007", 2)

    pages = {path.stem[-4:].upper(): path.read_text() for path in Path("out/feedback").iterdir()}
    assert "stopped one step short" in pages[rows[0][1]]
    assert "<script>" in html.fromstring(pages[rows[1][1]]).text_content()
    assert "Ann Lee" not in pages[rows[0][1]]
    for code, page in pages.items():
        assert [row[1] for row in rows if row[1] in page] == [code]
    report = Path("out/report.html").read_text()
    assert "<svg" in report
    assert "<script" not in report + "".join(pages.values())


def test_a_name_stays_text_in_spreadsheets_and_paths():
    (sheet,) = deal()
    name = '=HYPERLINK("../../x")\u202e'
    result = run(
        "mark", "key.json", save([HEADER, [name, sheet["code"], "1", "", ""]]), "-o", "out"
    )
    assert "\u202e" not in result.stdout
    assert table("gradebook.csv")[0]["Name"].startswith("'=HYPERLINK")
    book = (
        CalamineWorkbook.from_path("out/gradebook.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert book[1][0].startswith("=HYPERLINK")
    assert len(list(Path("out/feedback").iterdir())) == 1


def test_item_analysis_matches_numpy(rows):
    right = np.array([[1, 1, 1], [1, 0, 1], [0, 0, 1], [1, 0, 0]])
    for row, flags in zip(rows, right, strict=True):
        row[2:] = [answer if flag else "" for answer, flag in zip(row[2:], flags, strict=True)]
    analysis = Analysis(mark_class(Path("key.json"), save([HEADER, *rows])))
    assert analysis.spread == [0, 2, 1, 1]
    for item, column in zip(analysis.items, right.T, strict=True):
        assert item.right == column.mean()
        assert item.discrimination == pytest.approx(
            np.corrcoef(column, right.sum(1) - column)[0, 1]
        )


def test_files_of_format_1_still_open(home):
    """A key, a bank and stored progress, as the first release wrote them."""
    shutil.copytree(ROOT / "tests" / "data" / "format-1", ".", dirs_exist_ok=True)
    marks = run_json("mark", "key.json", "responses.csv")
    assert [each["traps"] for each in marks["students"][0]["answers"]] == [["last-step"], [], []]
    assert scores(marks) == [2]
    assert (
        run_json("solve", "trees/leaves", "trees=100", "splits=3", "--bank", "bank")["answer"]
        == "400"
    )
    assert run_json("progress")["attempts"] == 3


def test_a_stranger_never_displaces_a_student(rows):
    rows = [*rows, ["Zed", rows[0][1], "1", "1", "X1"]]
    assert (scores(marks := mark(rows)), kinds(marks)) == ([3] * 4, [(6, "not-on-roster")])
    marks = mark(rows, "--assign", "row 6=new")
    assert [(x["name"], x["score"]) for x in marks["students"][::4]] == [
        ("José García", 3),
        ("Zed", 0),
    ]
    assert kinds(marks) == [(6, "left-out")]


def test_the_latest_submission_goes_by_its_timestamp(rows):
    late, early = (
        [*rows[0], "2027/01/03 1:00:00 PM MST"],
        [*rows[0][:2], 1, 1, "", "2027/01/03 9:00:00 AM MST"],
    )
    assert scores(mark([late, early], header=[*HEADER, "Timestamp"])) == [3]


def test_rows_of_the_wrong_width(rows):
    marks = mark(
        [
            [*rows[0][:2], "1", "024", "5", ""],
            rows[1][:-1],
            [*rows[2][:2], "7", "", "", ""],
            rows[3],
        ]
    )
    assert kinds(marks) == [(2, "shifted"), (3, "short"), (None, "no-row")]


def test_a_form_that_numbers_its_fields(rows):
    assert scores(mark(rows, header=[f"{i}. {x}" for i, x in enumerate(HEADER, 1)])) == [3] * 4
