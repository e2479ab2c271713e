"""A marks folder only grows."""

import json
import shutil
from pathlib import Path

import pytest
from classes import (
    CLASS,
    HEADER,
    changed,
    deal,
    folder,
    kinds,
    mark,
    right_rows,
    scores,
    table,
)
from conftest import flat, run
from savers import save


@pytest.fixture(params=[True, False], ids=["roster", "one version"])
def rows(request):
    return right_rows(on_roster=request.param)


def pages():
    return {name: page for name, page in folder().items() if "feedback" in name}


@pytest.mark.parametrize("name", ["late.csv", "table.csv"])
def test_a_late_student_is_added(rows, name):
    mark(rows[:3])
    before = pages()
    marks = mark(rows[3:], name=name)
    assert [(x["ID number"], x["Score"]) for x in table()] == [(x[1], "3") for x in CLASS]
    assert len(marks["students"]) == len(pages()) == 4
    assert pages().items() > before.items()


def test_several_files_and_the_same_file_twice(rows):
    files = [
        save([HEADER, *x], name=name) for x, name in ((rows[:2], "a.csv"), (rows[2:], "b.csv"))
    ]
    assert scores(mark(None, *files, "--give", "Ben Tran:Q1=0.5", "--drop", 2)) == [2, 1.5, 2, 2]
    before = folder()
    mark(None, *files, *files, "--give", "Ben Tran:Q1=0.5", "--drop", 2)
    assert folder() == before
    marks = mark(rows[:2], name="copy.csv")
    assert (scores(marks), marks["changes"]) == ([2, 1.5, 2, 2], [])
    assert "repeated" not in str(kinds(marks))


def test_every_output_comes_from_the_one_file(rows):
    mark(rows, "--give", "0041:Q1=0")
    before = folder()
    shutil.rmtree("out")
    Path("out").mkdir()
    Path("out/marks.json").write_bytes(before["out/marks.json"])
    mark()
    assert folder() == before


def test_decisions_are_kept_listed_and_taken_back(rows):
    mark(rows[:3], "--drop", "Q2", "--give", "ada okafor:Q1=0.5", "--remove", "row 3")
    marks = mark(rows[3:], name="late.csv")
    assert scores(marks) == [1.5, 2, 2]
    assert marks["decisions"] == [
        "Q2 is dropped.",
        "Row 3 of table.csv (Ben Tran) is removed.",
        "Ada Okafor gets 0.5 for Q1.",
    ]
    assert "Ada Okafor gets 0.5" in flat(run("mark", "key.json", "-o", "out").stdout)
    assert scores(mark(None, "--give", "row 2 of table.csv:Q1=0.25")) == [1.25, 2, 2]
    marks = mark(None, "--undo", "Q2", "--undo", "Ada Okafor:Q1", "--undo", "row 3")
    assert (scores(marks), marks["decisions"]) == ([3] * 4, [])
    assert "no decision" in mark(None, "--undo", "Q2", fails=True)


def test_a_mark_by_hand_outlives_a_resubmission_and_says_so(rows):
    mark([changed(rows[0], Q1="7 or 8")], "--give", "Ada Okafor:Q1=0.5")
    marks = mark([rows[1], rows[0]], name="late.csv")
    assert scores(marks) == [2.5, 3]
    assert {(2, "repeated"), (3, "changed")} <= {*kinds(marks)}
    mark(None, "--undo", "Ada Okafor:Q1", "--keep", "first")
    assert scores(mark()) == [2, 3]


def test_so_does_a_mark_for_a_blank(rows):
    mark([changed(rows[0], Q1=""), rows[1]], "--give", "Ada Okafor:Q1=0.5")
    assert (2, "changed") in kinds(mark(rows[:2]))


def test_a_removed_row_stays_out_when_a_spreadsheet_saves_its_file_again(rows):
    sent, header = [*rows, changed(rows[0], Q1="0")], [*HEADER, "Timestamp"]
    stamps = [f"2027-01-05 10:0{i}:30" for i in range(len(sent))]
    mark([[*x, at] for x, at in zip(sent, stamps, strict=True)], "--remove", "row 6", header=header)
    marks = mark([[*x, at[:-3]] for x, at in zip(sent, stamps, strict=True)], header=header)
    assert scores(marks) == [3] * 4
    assert "are kept" not in str(
        mark([[*x, at] for x, at in zip(rows, stamps, strict=False)], header=header)
    )


def test_a_question_whose_answers_were_never_read_is_listed(rows):
    mark([row[:-1] for row in rows], "--drop", 3, header=HEADER[:-1])
    assert (2, "unread") in kinds(mark(None, "--undo", "Q3"))
    marks = mark(rows)
    assert scores(marks) == [3] * 4
    assert not {"unread", "repeated"} & {kind for _, kind in kinds(marks)}


SLIPS = {
    "answer": lambda row: changed(row, Q2="4 or 5"),
    "name": lambda row: changed(row, name="Ben Tarn"),
    "name and answer": lambda row: changed(row, name="Ben Tarn", Q2="0"),
    "no name": lambda row: changed(row, name="", id="", email=""),
    "id": lambda row: changed(row, id="0024"),
    "another's id": lambda row: changed(row, id="0041"),
    "email": lambda row: changed(row, email="bne@x.edu"),
    "code": lambda row: changed(row, code="AAAA"),
    "code and answer": lambda row: changed(row, code="AAAA", Q1="0"),
    "cells": lambda row: [*row, "7"],
}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_replaced_file_settles_the_row(rows, slip):
    clean = mark(rows)
    for is_offered in (False, True):
        shutil.rmtree("out")
        mark([rows[0], SLIPS[slip](rows[1]), *rows[2:]], "--keep", "first")
        if is_offered:
            assert "run with --replace table.csv" in mark(rows)["files"][0]["changes"][-1]
        marks = mark(rows, replace=True)
        assert [(x["name"], x["id"], x["score"]) for x in marks["students"]] == [
            (x[0], x[1], 3) for x in CLASS
        ]
        assert kinds(marks) == kinds(clean)
        assert len(pages()) == len(table()) == 4


@pytest.mark.parametrize("slip", SLIPS)
def test_with_a_roster_a_typo_is_put_right_by_marking_again(slip):
    rows = right_rows()
    mark([rows[0], SLIPS[slip](rows[1]), *rows[2:]])
    assert all("--replace table.csv" in x["message"] for x in mark(rows)["problems"])
    assert {x["ID number"]: x["Score"] for x in table()} == {x[1]: "3" for x in CLASS}


def test_an_old_version_undoes_no_correction_unless_it_is_saved_over_it(rows):
    old = [changed(rows[0], Q1="0"), *rows[1:]]
    mark(old, name="old.csv")
    mark(rows)
    assert scores(mark(old, name="old.csv")) == [3] * 4
    assert scores(mark(old)) == [2, 3, 3, 3]


def test_a_row_that_a_file_no_longer_has_is_kept_and_mentioned(rows):
    mark(rows)
    marks = mark([rows[0], *rows[2:]])
    assert scores(marks) == [3] * 4
    assert "rows for Ben Tran are kept" in marks["files"][0]["changes"][-2]


def test_the_blank_table_takes_nothing_away(rows):
    mark(rows)
    assert scores(mark(None, "responses.csv")) == [3] * 4


def test_an_edited_output_is_never_lost(rows):
    mark(rows[:2])
    page = Path(min(pages()))
    page.write_text("Well done!")
    mark(rows[:3])
    Path("out/gradebook.csv").write_text("my own edits")
    before = folder()
    assert "gradebook.csv" in mark(rows, fails=True)
    assert folder() == before
    assert scores(mark(rows, "--force")) == [3] * 4
    assert Path("out/gradebook-kept-1.csv").read_text() == "my own edits"
    assert page.read_text() == "Well done!"


def test_a_folder_holds_one_class_set(rows):
    mark(rows)
    before = folder()
    late = [[*CLASS[0], *deal(topic="backward")[0]]]
    assert "another class set" in mark(late, fails=True)
    assert folder() == before
    assert scores(mark(late, "--force")) == [3]
    assert Path("out/marks-kept-1.json").read_bytes() == before["out/marks.json"]


def test_a_key_that_has_gained_a_sheet_still_fits():
    mark(right_rows())
    joiner = ["Di Oz", "0045", "di@x.edu"]
    assert scores(mark([joiner + deal(roster=[*CLASS, joiner])[-1]])) == [3] * 5


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda book: json.dumps(book)[:-9], "damaged"),
        (lambda book: json.dumps(book | {"rows": book["rows"][1:]}), "damaged"),
        (lambda book: json.dumps(book | {"format": 99}), "Upgrade"),
    ],
)
def test_a_book_that_cannot_be_read_is_left_alone(damage, message):
    mark(rows := right_rows())
    path = Path("out/marks.json")
    path.write_text(damage(json.loads(path.read_bytes())))
    before = folder()
    assert message in mark(rows, "--force", fails=True)
    assert folder() == before
