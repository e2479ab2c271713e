"""A make-up is its student's, and takes the place of their first sheet."""

import json
from pathlib import Path

import pytest
from classes import changed, deal, kinds, mark, right_rows, scores, table
from conftest import run
from savers import save


def make_up(who):
    run("worksheet", "--make-up", who, "-o", ".")
    sheet = json.loads(Path("key.json").read_bytes())["sheets"][-1]
    return [sheet["code"], *(each["answer"] for each in sheet["questions"])]


def test_an_absent_student_makes_it_up_in_the_same_column():
    ada, *rest = right_rows()
    mark([changed(ada, Q1="absent", Q2="", Q3=""), *rest])
    before, resit = table("gradebook-canvas.csv"), make_up("Ada Okafor")
    marks = mark([[*ada[:3], *resit]], name="resit.csv")
    assert (scores(marks), kinds(marks)) == ([3] * 4, [])
    assert [x["Code"] for x in table() if x["ID number"] == "0041"] == resit[:1]
    assert table("gradebook-canvas.csv")[0] == before[0]


@pytest.mark.parametrize("order", [1, -1])
def test_the_make_up_counts_whichever_row_came_last(order):
    ada, *rest = right_rows()
    resit = changed([*ada[:3], *make_up("0041")], Q3="")
    marks = mark([*[ada, resit][::order], *rest])
    assert scores(marks) == [2, 3, 3, 3]
    assert [kind for _, kind in kinds(marks)] == ["made-up"]


def test_a_mark_by_hand_stays_with_its_sheet():
    ada, *rest = right_rows()
    mark([changed(ada, Q1="1"), *rest], "--give", "Ada Okafor:Q1=0.5")
    marks = mark([changed([*ada[:3], *make_up("0041")], Q1="1")], name="resit.csv")
    assert scores(marks)[0] == 2
    assert (2, "changed") in kinds(marks)


def test_a_table_of_marks_for_the_first_sheet_does_not_reach_the_make_up():
    ada, *rest = right_rows()
    code, *answers = make_up("0041")
    mark([ada, changed([*ada[:3], code, *answers], Q1=""), *rest])

    def give(code, **options):
        rows = [["Name", "Code", "Q1 points"], [ada[0], code, "0.5"]]
        return mark(None, "--give-from", save(rows, name="method.csv"), **options)

    assert f"make-up {code} counts now" in give(ada[3], fails=True)
    assert scores(mark())[0] == 2
    assert scores(give(code))[0] == 2.5


def test_a_row_with_no_code_is_held_until_its_sheet_is_named():
    ada, *rest = right_rows()
    code, *answers = make_up("0041")
    assert (2, "unknown-code") in kinds(mark([[*ada[:3], "", *answers], *rest]))
    marks = mark(None, "--assign", f"row 2={code}")
    assert (scores(marks), kinds(marks), len(table())) == ([3] * 4, [], 4)


def test_a_row_with_no_code_keeps_its_mark_if_it_was_marked_before_the_make_up_was_dealt():
    ada, *rest = right_rows()
    make_up("0042")
    mark(rows := [changed([*ada[:3], "", *ada[4:]], Q3=""), *rest])
    resit = [*ada[:3], *make_up("0041")]
    for marks in (mark(None), mark(rows)):
        assert (scores(marks), kinds(marks), marks["changes"]) == ([2, 3, 3, 3], [], [])
    marks = mark([resit], name="resit.csv")
    assert (scores(marks), kinds(marks)) == ([3] * 4, [(2, "made-up")])


def test_one_sheet_for_all_still_needs_no_code():
    [(code, *answers)] = deal()
    rows = [["Ann Lee", "", "", "", *answers[:2], ""], ["Bo Li", "", "", "", *answers]]
    mark(rows)
    marks = mark([*rows, ["Ann Lee", "", "", *make_up(code)]])
    assert scores(marks) == [3, 3]
