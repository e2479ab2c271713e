"""`mark --roster`, for a set that was printed without names."""

import pytest
from classes import CLASS, HEADER, QUESTIONS, deal, kinds, mark, right_rows, scores, table
from savers import save

NAMED = ["name", "code", *QUESTIONS]


@pytest.fixture
def sheets():
    save([HEADER[:3], *CLASS], name="class.csv")
    return deal("--versions", 2)


def ids():
    return [row["ID number"] for row in table()]


def test_the_roster_gives_the_ids_and_is_remembered(sheets):
    marks = mark([["okafor, ada", *sheets[1]]], "--roster", "class.csv", header=NAMED)
    assert (scores(marks), ids()) == ([3], ["0041"])
    assert kinds(marks) == [(None, "no-row")] * 3
    mark([["44", *sheets[0]]], name="late.csv", header=["id", *NAMED[1:]])
    assert [x["SIS User ID"] for x in table("gradebook-canvas.csv")] == ["", "0041", "0044"]


def test_namesakes_and_strangers_get_nobodys_id(sheets):
    rows = [["Wei Chen", *sheets[0]], ["Benny T", *sheets[1]], ["Ada Okafor", "", *sheets[0][1:]]]
    marks = mark(rows, "--roster", "class.csv", header=NAMED)
    assert kinds(marks)[:3] == [
        (2, "mixed-identity"),
        (3, "not-on-roster"),
        (4, "unknown-code"),
    ]
    assert not ids()
    marks = mark(
        None,
        "--assign",
        "row 2=0044",
        "--assign",
        "row 3=Ben Tran",
        "--assign",
        f"row 4={sheets[0][0]}",
    )
    assert (scores(marks), ids()) == ([3, 3, 3], ["0044", "0042", "0041"])
    mark(None, "--roster", save([HEADER[:3], ["New Face", "7", "n@x.edu"], *CLASS[::-1]]))
    assert ids() == ["0044", "0042", "0041"]


def test_an_assignment_outlives_a_roster_that_gains_its_ids(sheets):
    names = save([["name"], *(each[:1] for each in CLASS[:2])], name="names.csv")
    mark([["Benny T", *sheets[0]]], "--roster", names, "--assign", "row 2=Ben Tran", header=NAMED)
    marks = mark(None, "--roster", "class.csv")
    assert (ids(), marks["decisions"]) == (["0042"], ["Row 2 of table.csv is Ben Tran's."])


def test_a_name_with_anothers_id_is_held_back(sheets):
    marks = mark([["Ada Okafor", "0042", "", *sheets[0]]], "--roster", "class.csv")
    assert (kinds(marks)[0], scores(marks)) == ((2, "mixed-identity"), [])


def test_a_roster_can_come_after_the_marks(sheets):
    mark([["Ben Tran", *sheets[0]]], "--give", "Ben Tran:Q1=0", header=NAMED)
    assert (scores(mark(None, "--roster", "class.csv")), ids()) == ([2], ["0042"])


def test_a_set_with_names_takes_no_other_roster():
    assert "leave --roster out" in mark(right_rows(), "--roster", "roster.csv", fails=True)
