"""Marks by hand, from a table."""

import pytest
from classes import HEADER, changed, folder, mark, right_rows, scores
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from savers import save, text, workbook


def wrong_rows(**options):
    return [changed(row, Q3="1") for row in right_rows(**options)]


def give(rows, *args, how=text, **options):
    return mark(None, "--give-from", save(rows, how, name="method.csv"), *args, **options)


@pytest.mark.parametrize("on_roster", [True, False])
@pytest.mark.parametrize("heading", ["Q3", "Q3 points", "Method Q3", "q3_marks", "Marks for Q3"])
def test_a_column_gives_its_marks_and_a_blank_gives_none(heading, on_roster):
    mark(wrong_rows(on_roster=on_roster))
    rows = [["Name", "ID", heading], ["Okafor, Ada", "", "0.5"], ["Ben Tran", "42", ""]]
    marks = give([*rows, ["Wei Chen", "44", "1"], ["Average", "", "0.75"]])
    assert scores(marks) == [2.5, 2, 2, 3]
    assert marks["files"][0]["summary"].startswith("Read 2 marks from method.csv.")
    assert scores(mark(None, "--undo", "Ada Okafor:Q3")) == [2, 2, 2, 3]


@pytest.mark.parametrize(
    ("how", "half"), [(workbook, 0.5), (text, "5E-01"), (lambda x: text(x, ";"), "0,5")]
)
def test_a_workbook_or_decimal_commas_and_codes_alone(how, half):
    mark(rows := wrong_rows())
    assert scores(give([["code", "Q3"], [rows[2][3], half]], how=how)) == [2, 2, 2.5, 2]


def test_a_heading_may_say_what_the_question_is_out_of():
    mark(wrong_rows())
    rows = [["name", "Q2 (1 point)", "Q3 (out of 1)"], ["Ada Okafor", "0.25", "0.5"]]
    assert scores(give(rows))[0] == 1.75


def test_one_table_holds_answers_and_marks_and_a_lowered_mark_is_named():
    rows = [[*row, "0.25" if row[1] == "0042" else ""] for row in right_rows()]
    options = {"header": [*HEADER, "Q1 points"]}
    marks = mark(rows, "--give-from", "table.csv", **options)
    assert scores(marks) == [3, 2.25, 3, 3]
    assert marks["files"][1]["changes"] == ["These right answers now earn less: Ben Tran's Q1."]
    first = folder()
    mark(rows, "--give-from", "table.csv", **options)
    assert folder() == first


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (["Ben Tran", "", "2"], "from 0 to 1"),
        (["Ben Tran", "", "-1"], "Write its points"),
        (["Ben Tran", "", "1/2"], "Write its points"),
        (["Ben Trann", "", "1"], "mean Ben Tran?"),
        (["Wei Chen", "", "1"], "no one student"),
        (["Ben Tran", "0041", "1"], "no one student"),
        (["Ben Tran", "0099", "1"], "no one student"),
        (["Zed Yu", "0042", "1"], "no one student"),
        (["", "", "1"], "no one student"),
        (["Wei Chen", "0044", "1"], "no row has been marked"),
        (["Ada Okafor", "", "0"], "second mark"),
    ],
)
def test_a_doubtful_row_is_named_and_nothing_changes(row, cause):
    mark(wrong_rows()[:3])
    before = folder()
    error = give([["name", "id", "Q3"], ["Ada Okafor", "", "1"], row], fails=True)
    assert "Row 3 of" in error
    assert cause in " ".join(error.split())
    assert folder() == before


@pytest.mark.parametrize(
    ("headings", "cause"),
    [(["Method", "Notes"], "no column of marks"), (["Q3 marks", "Q3 points"], "Keep one")],
)
def test_the_columns_must_be_clear(headings, cause):
    mark(wrong_rows())
    assert cause in " ".join(give([["name", *headings], ["Ben Tran", 1, 1]], fails=True).split())


@settings(max_examples=8, derandomize=True, deadline=None, suppress_health_check=[*HealthCheck])
@given(st.lists(st.sampled_from([0, 0.25, 0.5, 1]), min_size=4, max_size=4), st.randoms())
def test_the_latest_table_counts_in_any_order(points, rng):
    mark(rows := wrong_rows())
    cells = rng.sample([[row[2], x] for row, x in zip(rows, points, strict=True)], 4)
    marks = give([["email", "Q3"], *cells])
    assert scores(marks) == [2 + x for x in points]
    assert len(marks["decisions"]) == 4
