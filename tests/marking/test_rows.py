"""Rows are only added, and whatever changes a score is listed."""

import json
import os
import shutil
from pathlib import Path

import pytest
from classes import (
    CLASS,
    HEADER,
    QUESTIONS,
    changed,
    deal,
    edit_key,
    kinds,
    mark,
    one_question,
    right_rows,
    scores,
    table,
)
from conftest import flat, run, run_json
from savers import save, text

NAMED = ["name", *QUESTIONS]


def changes(marks):
    return [(each["student"], each["old"], each["new"]) for each in marks["changes"]]


def by_name(marks):
    return {each["name"]: each["score"] for each in marks["students"]}


@pytest.fixture
def right():
    """The answers to a set of one version, with no roster."""
    return deal()[0][1:]


@pytest.fixture
def markers(right):
    Path("ta1").mkdir(), Path("ta2").mkdir()
    return [
        save([NAMED, ["Ann Lee", *right[:2], ""]], name="ta1/answers.csv"),
        save([NAMED, ["Ann Lee", "", "", right[2]]], name="ta2/answers.csv"),
    ]


def test_two_markers_split_the_questions(markers):
    marks = run_json("mark", "key.json", *markers)
    assert (scores(marks), kinds(marks)) == ([3], [])
    mark(None, markers[0])
    marks = mark(None, markers[1])
    assert (scores(marks), kinds(marks), changes(marks)) == ([3], [], [("Ann Lee", 2, 3)])


def test_replace_goes_by_the_path_wherever_it_is_run_from(markers, right):
    mark(None, markers[0]), mark(None, markers[1])
    save([NAMED, ["Ann Lee", right[0], "", ""]], name="ta1/answers.csv")
    os.chdir("ta1")
    marks = run_json("mark", "../key.json", "--replace", "answers.csv", "-o", "../out")
    assert (marks["students"][0]["points"], changes(marks)) == ([1, 0, 1], [("Ann Lee", 3, 2)])


@pytest.mark.parametrize(
    "names", [("Maria Garcia", "Mario Garcia"), ("Daniel Kim", "Danielle Kim")]
)
@pytest.mark.parametrize("second", ["late.csv", "later.csv"])
def test_a_near_namesake_is_another_student(right, names, second):
    mark([[names[0], *right]], header=NAMED, name="late.csv")
    assert by_name(mark([[names[1], *right]], header=NAMED, name=second)) == dict.fromkeys(names, 3)


def test_a_near_name_is_only_a_suggestion():
    [sheet] = deal(roster=[["Daniel Kim"]])
    marks = mark([["Danielle Kim", *sheet]], header=["name", "code", *QUESTIONS])
    assert (scores(marks), kinds(marks)) == ([], [(2, "not-on-roster"), (None, "no-row")])
    assert '--assign "row 2 of table.csv=Daniel Kim"' in marks["problems"][0]["message"]
    assert by_name(mark(None, "--assign", "row 2 of table.csv=Daniel Kim")) == {"Daniel Kim": 3}


def test_replace_takes_back_only_what_was_last_marked(right):
    mark([["Maria Garcia", *right]], header=NAMED)
    mark([["Bo Dias", *right]], header=NAMED)
    marks = mark([["Bo Diaz", "0", *right[1:]]], header=NAMED, replace=True)
    assert changes(marks) == [("Bo Dias", 3, None), ("Bo Diaz", None, 2)]
    marks = mark(None, "--replace", "table.csv")
    assert (by_name(marks), changes(marks)) == ({"Maria Garcia": 3, "Bo Diaz": 2}, [])


@pytest.mark.parametrize("rule", [("--keep", "first"), ("--deadline", "2027-03-05")])
@pytest.mark.parametrize("stamp", [[], ["2027-03-01 09:00"]])
def test_overwriting_a_file_gets_round_no_rule(right, rule, stamp):
    header = [*NAMED, *["Timestamp"][: len(stamp)]]
    mark([["Ann Lee", "0", *right[1:], *stamp]], *rule, header=header)
    marks = mark([["Ann Lee", *right, *stamp]], header=header)
    assert scores(marks) == [2]
    assert "--replace table.csv" in marks["problems"][0]["message"]
    marks = mark(None, "--replace", "table.csv")
    assert (changes(marks), kinds(marks)) == ([("Ann Lee", 2, 3)], [])


def test_going_back_to_an_earlier_version_counts_and_is_listed(right):
    old, new = [["Ann Lee", "0", *right[1:]]], [["Ann Lee", *right]]
    mark(old, header=NAMED)
    assert changes(mark(new, header=NAMED)) == [("Ann Lee", 2, 3)]
    assert changes(mark(old, header=NAMED)) == [("Ann Lee", 3, 2)]


def test_an_earlier_file_that_no_longer_counts_says_how_it_could(right):
    mark([["Ann Lee", "0", *right[1:]]], header=NAMED, name="old.csv")
    mark([["Ann Lee", *right]], header=NAMED)
    [problem] = mark(None, "old.csv")["problems"]
    assert problem["file"] == "old.csv"
    assert '--remove "row 2 of table.csv"' in problem["message"]
    assert changes(mark(None, "--remove", "row 2 of table.csv")) == [("Ann Lee", 3, 2)]


def test_a_replaced_file_keeps_its_turn_and_its_marks_by_hand():
    ada, ben, *_ = right_rows()
    mark([changed(ada, Q1="0"), changed(ben, Q1="?", Q2="0")], "--give", "Ben Tran:Q1=0.5")
    mark([ada], name="again.csv")
    marks = mark([changed(ada, Q1="1"), changed(ben, Q1="?")], replace=True)
    assert by_name(marks) == {"Ada Okafor": 3, "Ben Tran": 2.5}


def test_a_corrected_key_lists_the_scores_that_it_changes(right):
    mark(
        [["Ann Lee", *right], ["Bo Diaz", "7", *right[1:]], ["Cy Ito", "8", *right[1:]]],
        header=NAMED,
    )
    edit_key(lambda number, record: record.update({"answer": "7"} if number == 1 else {}))
    screen = flat(run("mark", "key.json", "-o", "out").stdout)
    assert (
        "Scores that changed (2) Student Was Now ------- --- --- Ann Lee 3 2 Bo Diaz 2 3" in screen
    )
    assert 'id="changes"' in Path("out/report.html").read_text()


@pytest.mark.parametrize("options", [(), ("--choice",)])
def test_answers_on_a_neighbours_row_are_listed_with_their_sheet(options):
    deal(*options, roster=CLASS)
    header, *rows = (line.split(",") for line in Path("responses.csv").read_text().splitlines())
    assert [row[:2] for row in rows] == [each[:2] for each in CLASS]
    ben = json.loads(Path("key.json").read_bytes())["sheets"][1]
    rows[0][3:] = [each.get("letter") or each["answer"] for each in ben["questions"]]
    problem = mark(rows, header=header)["problems"][0]
    assert (problem["row"], problem["kind"]) == (2, "fits-other-sheet")
    assert f"sheet {ben['code']} (Ben Tran), where 3 are right" in problem["message"]
    mark(None, "--assign", f"row 2 of table.csv={ben['code']}")
    assert [(x["Name"], x["Score"]) for x in table()] == [("Ben Tran", "3")]


@pytest.mark.parametrize("state", ["Never submitted", "In progress"])
def test_an_unfinished_attempt_replaces_no_finished_one(right, state):
    header = ["Last name", "First name", "State", "Started on", "Completed", "Grade/3.00"]
    header += [f"Response {i}" for i in (1, 2, 3)]
    started = ["1 March 2027 10:00 AM", "-", "-", right[0], "-", "-"]
    rows = [
        ["Lee", "Ann", "Finished", "1 March 2027 9:00 AM", "1 March 2027 9:30 AM", "3.00", *right],
        ["Lee", "Ann", state, *started],
        ["Diaz", "Bo", state, *started],
    ]
    marks = mark(rows, header=header)
    assert by_name(marks) == {"Ann Lee": 3, "Bo Diaz": 1}
    assert kinds(marks) == [(3, "unfinished"), (4, "unfinished")]


@pytest.mark.parametrize("cells", [["absent", "", ""], ["Absent"] * 3, ["sick (3/5)", "", ""]])
def test_a_row_that_says_only_absent_gets_no_mark(right, cells):
    marks = mark([["Ann Lee", *right], ["Bo Diaz", *cells]], "--credit", "Q2", header=NAMED)
    assert (scores(marks), [row for row, _ in kinds(marks)]) == ([3, 0], [3])
    assert [x["Name"] for x in table()] == ["Ann Lee"]
    assert [x["Student"] for x in table("gradebook-canvas.csv")[1:]] == ["Ann Lee"]
    assert scores(mark([["Ann Lee", *cells]], header=NAMED, name="register.csv"))[0] == 3


@pytest.mark.parametrize(
    ("answer", "typed"), [("1.258", "1,258"), ("1258", "1.258"), ("1258", "1,258")]
)
def test_a_file_with_decimal_commas_is_read_its_own_way(answer, typed):
    one_question(kind="number", answer=answer, places=len(answer.partition(".")[2]))
    rows = [["name", "Q1"], *([f"Student {i}", typed] for i in range(6)), ["Bo", "0,75"]]
    marks = run_json("mark", "key.json", save(rows, lambda rows: text(rows, ";")))
    assert (scores(marks), kinds(marks)) == ([1] * 6 + [0], [])


def test_namesakes_with_no_ids_can_be_told_apart(right):
    marks = mark([["Wei Chen", *right], ["Wei Chen", "0", *right[1:]]], header=NAMED)
    assert '--assign "row 2 of table.csv=new"' in marks["problems"][0]["message"]
    assert scores(mark(None, "--assign", "row 2 of table.csv=new")) == [3, 2]


def test_a_folder_can_move_with_its_files():
    rows = right_rows()
    mark([changed(rows[0], Q1="0"), rows[1]])
    shutil.copytree(".", "moved/on", ignore=shutil.ignore_patterns("moved"))
    os.chdir("moved/on")
    assert changes(mark([rows[0]], replace=True, header=HEADER)) == [
        ("Ada Okafor", 2, 3),
        ("Ben Tran", 3, None),
    ]


def test_replacing_one_file_leaves_the_same_row_in_another(right):
    rows = [["Ann Lee", *right], ["Bo Diaz", *right]]
    mark(rows, header=NAMED), mark(rows[:1], header=NAMED, name="b.csv")
    marks = mark(rows[1:], header=NAMED, replace=True)
    assert (by_name(marks), changes(marks)) == ({"Ann Lee": 3, "Bo Diaz": 3}, [])


def test_a_correction_counts_though_an_older_file_said_the_same(right):
    for name, first in (("a.csv", right[0]), ("b.csv", "0"), ("c.csv", right[0])):
        marks = mark([["Ann Lee", first, *right[1:]]], header=NAMED, name=name)
    assert changes(marks) == [("Ann Lee", 2, 3)]


@pytest.mark.parametrize("download", ["table.csv", "table (1).csv"])
def test_the_next_download_of_a_form_undoes_no_correction(right, download):
    header = [*NAMED, "Timestamp"]
    sent = [["Bob Rey", "7O", *right[1:], "2027-03-01 09:00"], ["Cy", *right, "2027-03-02 09:00"]]
    mark(sent[:1], header=header)
    mark([["Bob Ray", *right, sent[0][-1]]], header=header, replace=True)
    assert by_name(mark(sent, header=header, name=download)) == {"Bob Ray": 3, "Cy": 3}


def test_a_name_that_two_markers_spell_differently_is_listed(markers, right):
    save([NAMED, ["Anne Lee", "", "", right[2]]], name=markers[1])
    [problem] = mark(None, *markers)["problems"]
    assert '--assign "row 2 of ta2/answers.csv=Ann Lee"' in problem["message"]
    assert by_name(mark(None, "--assign", "row 2 of ta2/answers.csv=Ann Lee")) == {"Ann Lee": 3}


def test_a_marker_can_add_to_an_attempt_that_was_never_submitted(right):
    mark([["Bo Diaz", "In progress", *right[:2], "-"]], header=["name", "State", *QUESTIONS])
    marks = mark([["Bo Diaz", "", "", right[2]]], header=NAMED, name="paper.csv")
    assert (scores(marks), kinds(marks)) == ([3], [(2, "unfinished")])
