"""No one gets another's paper, or is marked against another key."""

import shutil
from pathlib import Path

import pytest
from classes import CLASS, HEADER, QUESTIONS, changed, deal, kinds, mark, right_rows, scores, table
from conftest import ROOT
from savers import save


def ids(marks):
    return [student["id"] for student in marks["students"]]


@pytest.mark.parametrize("with_codes", [True, False])
@pytest.mark.parametrize("field", ["name", "id", "email"])
def test_rows_with_a_swapped_field_are_held_back_until_assigned(field, with_codes):
    rows = [row if with_codes else changed(row, code="") for row in right_rows()]
    column = HEADER.index(field)
    rows[0][column], rows[1][column] = rows[1][column], rows[0][column]
    marks = mark(rows)
    assert ids(marks) == ["0043", "0044"]
    assert kinds(marks)[:2] == [(2, "mixed-identity"), (3, "mixed-identity")]
    assert not list(Path("out/feedback").glob("[ab]*"))
    marks = mark(None, "--assign", "row 2=Ada Okafor", "--assign", "row 3=0042")
    assert (ids(marks), scores(marks), kinds(marks)) == ([x[1] for x in CLASS], [3] * 4, [])


def test_students_who_swapped_sheets():
    rows = right_rows()
    rows[0][3:], rows[1][3:] = rows[1][3:], rows[0][3:]
    assert kinds(mark(rows))[:2] == [(2, "other-sheet"), (3, "other-sheet")]
    assert (
        scores(mark(None, "--assign", "row 2=Ada Okafor", "--assign", "row 3=Ben Tran")) == [3] * 4
    )
    marks = mark([changed(rows[0], Q1="0"), *rows[1:]])
    assert (scores(marks), kinds(marks)) == ([2, 3, 3, 3], [])
    assert "2 sheets" in mark(None, "--assign", "row 2=Wei Chen", fails=True)


def test_a_student_who_copied_a_neighbours_code_is_marked_on_their_own_sheet():
    rows = right_rows()
    own, rows[0][3] = rows[0][3], rows[1][3]
    assert kinds(mark(rows))[0] == (2, "other-sheet")
    marks = mark(None, "--assign", "row 2=Ada Okafor")
    assert (scores(marks), marks["students"][0]["code"], kinds(marks)) == ([3] * 4, own, [])


@pytest.mark.parametrize(
    ("cells", "counts"),
    [
        ({"name": "Benjamin Tran"}, True),
        ({"name": "Ben Tarn", "id": "", "email": ""}, False),
        ({"email": "ben@home.example"}, True),
        ({"id": "0024"}, True),
        ({"name": "Zed Young"}, False),
        ({"name": "Zed Young", "id": "", "email": ""}, False),
        ({"name": "Ben Tarn", "id": "9", "email": ""}, False),
        ({"id": "9", "email": "", "code": ""}, False),
    ],
)
def test_what_the_roster_does_not_know_is_listed_and_displaces_nobody(cells, counts):
    ben = right_rows()[1]
    odd = changed(ben, Q1="0", **cells)
    marks = mark([odd])
    assert scores(marks) == [2] * counts
    assert kinds(marks)[0][0] == 2
    shutil.rmtree("out")
    assert 3 in [row for row, _ in kinds(mark([ben, odd]))]
    assert [(x["ID number"], x["Score"]) for x in table()] == [("0042", "3")]


def test_namesakes_with_their_own_addresses_are_two():
    rows = [changed(row, id="") for row in right_rows(on_roster=False)[2:]]
    marks = mark([rows[0], changed(rows[1], Q1="0"), changed(rows[0], email="")])
    assert (scores(marks), kinds(marks)[-1]) == ([3, 2], (4, "mixed-identity"))


@pytest.mark.parametrize("listed", [1, 2])
def test_so_they_are_where_the_roster_has_only_names(listed):
    sheet = deal(roster=[["Wei Chen"]] * listed + [["Ben Tran"]])[0]
    marks = mark([[*CLASS[2], *sheet], changed([*CLASS[3], *sheet], Q1="0")])
    assert scores(marks) == [3]
    assert (3, "mixed-identity") in kinds(marks)


@pytest.mark.parametrize("id", ["N/A", "7", "ask me"])
def test_one_id_never_makes_two_names_one_student(id):
    rows = [changed(row, id=id, email="") for row in right_rows(on_roster=False)[:2]]
    assert [x["name"] for x in mark(rows)["students"]] == ["Ada Okafor", "Ben Tran"]
    assert id not in [row["ID number"] for row in table()]


def test_the_later_time_counts_whichever_file_has_it():
    ada, header = right_rows()[0], [*HEADER, "Timestamp"]
    mark([[*ada, "2027/01/05 10:30:00"]], header=header)
    marks = mark([[*changed(ada, Q1="0"), "2027/01/05 9:00:00"]], header=header)
    assert (scores(marks), kinds(marks)[0]) == ([3], (2, "repeated"))


@pytest.mark.parametrize("cumulative", [True, False])
def test_a_later_file_that_shows_the_order_of_day_and_month(cumulative):
    ada, header = right_rows()[0], [*HEADER, "Timestamp"]
    first = [*changed(ada, Q1="0"), "12/5/2027 9:00:00"]
    mark([first], header=header)
    assert scores(mark([first] * cumulative + [[*ada, "13/5/2027 9:00:00"]], header=header)) == [3]


@pytest.mark.parametrize("with_codes", [True, False])
def test_the_wrong_key_stops_the_run(with_codes):
    rows = [row if with_codes else changed(row, code="") for row in right_rows()]
    deal(roster=CLASS, topic="compare/ratio")
    assert "another class set" in mark(rows, fails=True)
    assert not Path("out").exists()
    assert scores(mark(rows, "--trust-key")) == ([] if with_codes else [0] * 4)


def test_so_it_does_where_a_key_of_the_first_release_has_the_same_codes():
    shutil.copy(ROOT / "tests/data/format-1/marked/key.json", ".")
    rows = [["TKBN", "555", "666", "X1"], ["NVRZ", "8", "9", "X2"]]
    assert "another class set" in mark(rows, header=["code", *QUESTIONS], fails=True)
    assert kinds(mark(rows[:1], header=["code", *QUESTIONS]))[0] == (2, "all-wrong")


def test_a_weak_class_is_marked_and_one_foreign_code_is_held_back():
    rows = [changed(row, Q1="0.1", Q2="0.2", Q3="0.3") for row in right_rows()]
    rows[3][3] = deal(folder="other", topic="backward")[0][0]
    marks = mark(rows)
    assert (scores(marks), kinds(marks)[0]) == ([0] * 3, (5, "unknown-code"))


@pytest.mark.parametrize("name", ["Wei Chen", ""])
def test_assigning_one_row_says_nothing_of_another_like_it(name):
    (sheet,), header = deal(), ["name", "code", *QUESTIONS]
    rows = [[name, *sheet], [name, *sheet[:-1], "0"]]
    roster = save([HEADER[:3], *CLASS], name="class.csv")
    mark(rows, "--roster", roster, "--assign", "row 2=0043", header=header)
    assert [(x["ID number"], x["Score"]) for x in table()] == [("0043", "3")]
    rows[0][2] = "0"
    mark(rows, header=header)
    assert [(x["ID number"], x["Score"]) for x in table()] == [("0043", "2")]


def test_an_assignment_ends_with_the_row_that_is_replaced():
    rows = right_rows()
    mark([changed(rows[0], name="Zed Young"), *rows[1:]], "--assign", "row 2=Ada Okafor")
    marks = mark(rows, replace=True)
    assert (scores(marks), marks["decisions"], marks["changes"]) == ([3] * 4, [], [])


def test_times_in_two_zones_are_compared_as_moments():
    ada, header = right_rows()[0], [*HEADER, "Timestamp"]
    mark([[*changed(ada, Q1="0"), "2027-01-05 15:00:00 UTC"]], header=header, name="canvas.csv")
    assert scores(mark([[*ada, "2027/01/05 11:00:00 AM EST"]], header=header)) == [3]
