"""Points, credits and deadlines."""

from decimal import Decimal
from pathlib import Path

import pytest
from classes import (
    CLASS,
    HEADER,
    changed,
    deal,
    edit_key,
    folder,
    kinds,
    mark,
    one_question,
    records,
    right_rows,
    scores,
    statements,
    table,
)

from srmdrill.base.names import NOT_GIVEN

TIMED = [*HEADER, "Timestamp"]


@pytest.fixture
def rows():
    """The questions are worth 3, 1 and 0.5."""
    rows = right_rows()
    edit_key(lambda number, record: record.update(points=[3, 1, 0.5][number - 1]))
    return rows


def test_points_reach_both_gradebooks(rows):
    marks = mark([changed(rows[0], Q1=""), changed(rows[1], Q3="0"), *rows[2:]])
    assert (scores(marks), marks["out_of"]) == ([1.5, 4, 4.5, 4.5], 4.5)
    assert [[x[c] for c in ("Score", "Out of", "Q1", "Q3")] for x in table()[:2]] == [
        ["1.5", "4.5", "0", "0.5"],
        ["4", "4.5", "3", "0"],
    ]
    canvas = [[*x.values()][-1] for x in table("gradebook-canvas.csv")]
    assert canvas == ["4.5", "1.5", "4", "4.5", "4.5"]
    marks = mark(None, "--give", "0041:Q1=2", "--drop", "Q2")
    assert (marks["students"][0]["points"], marks["out_of"]) == ([2, None, 0.5], 3.5)
    assert "Ada Okafor gets 2 of 3 for Q1." in marks["decisions"]
    assert "from 0 to 0.5" in mark(None, "--give", "0041:Q3=1", fails=True)


def test_full_credit_lasts_and_is_not_for_the_absent(rows):
    empty = changed(rows[2], Q1="", Q2="", Q3="")
    marks = mark([changed(rows[0], Q1="7 or 8"), changed(rows[1], Q1=""), empty], "--credit", "Q1")
    assert scores(marks) == [4.5, 4.5, 0]
    assert [kind for _, kind in kinds(marks)] == ["no-answers", "no-row"]
    assert len(table()) == 2
    assert scores(mark([changed(rows[3], Q1="0")], name="late.csv"))[3] == 4.5
    before = folder()
    mark(None, "--credit", "q1")
    assert folder() == before
    assert scores(mark(None, "--undo", "Q1")) == [1.5, 1.5, 0, 1.5]


def test_the_later_of_a_credit_and_a_hand_mark_stands(rows):
    mark([changed(rows[0], Q1="0")], "--give", "0041:Q1=1")
    assert scores(mark(None, "--credit", "Q1")) == [4.5]
    assert scores(mark(None, "--give", "0041:Q1=1")) == [2.5]


def test_a_trap_is_credited_on_every_sheet(rows):
    fell = [changed(x, Q1=y["traps"]["last-step"]) for x, y in zip(rows, records(1), strict=True)]
    assert len({row[4] for row in fell}) > 1
    marks = mark([*fell[:2], changed(rows[2], Q1="0"), rows[3]], "--credit", "Q1:last-step=2")
    assert scores(marks) == [3.5, 3.5, 1.5, 4.5]
    marks = mark(None, "--credit", "Q1:trap:last-step")
    assert scores(marks) == [4.5, 4.5, 1.5, 4.5]
    assert marks["decisions"] == ["The mistake last-step gets 3 of 3 for Q1."]
    assert scores(mark(None, "--undo", "Q1:last-step")) == [1.5, 1.5, 1.5, 4.5]


def test_an_answer_is_credited_only_where_the_question_is_the_same(rows):
    rows = [changed(row, Q1="9,999") for row in rows[:2]]
    assert "differs from sheet to sheet" in mark(rows, "--credit", "Q1:9999", fails=True)
    assert scores(mark(rows, "--credit", "Ben Tran:Q1:9999")) == [1.5, 4.5]
    assert scores(mark(None, "--undo", f"{rows[1][3]}:Q1:9000+999")) == [1.5, 1.5]


def test_a_credited_choice_can_be_a_letter_or_its_value():
    rows = right_rows("--choice", on_roster=False)
    (record,) = records(1)
    (a, first), (b, _), *_ = (
        x for x in zip("ABCDE", record["choices"], strict=True) if x[0] != record["letter"]
    )
    typed = [changed(row, Q1=x) for row, x in zip(rows, [a.lower(), first, b], strict=False)]
    assert scores(mark(typed, "--credit", f"Q1:{a}")) == [3, 3, 2]


def test_a_credited_number_has_a_band():
    (sheet,) = deal(topic="select/bic")
    (record,) = records(1)
    wrong = Decimal(record["answer"]) + 500
    edge = Decimal(record["accept"][1]) + 500
    rows = [
        changed([*who, *sheet], Q1=str(x))
        for who, x in zip(CLASS, [wrong, edge, edge + 2], strict=False)
    ]
    assert scores(mark(rows, "--credit", f"Q1:{wrong}")) == [3, 3, 2]


def test_a_faulty_statement_is_forgiven_and_the_others_are_not():
    (sheet,) = deal(topic="kind:concept", seed=1)
    number = next(i for i in (1, 2, 3) if records(i)[0]["kind"] == "statements")
    (record,) = records(number)
    true = {x for x, y in zip(["I", "II", "III"], record["statements"], strict=True) if y["true"]}
    typed = [", ".join(sorted(true ^ x)) or "none" for x in ({"I"}, {"II"}, {"I", "II"})]
    rows = [
        changed([*who, *sheet], **{f"Q{number}": x}) for who, x in zip(CLASS, typed, strict=False)
    ]
    first, second, _ = (f"Q{number}:{x['idea']}" for x in record["statements"])
    assert scores(mark(rows, "--credit", first)) == [3, 2, 2]
    assert scores(mark(None, "--credit", second)) == [3, 3, 3]


@pytest.mark.parametrize(
    ("orders", "cause"),
    [
        (["--credit", "Q4"], "from 1 to 3"),
        (["--credit", "Q1=2"], "like Q3 for everyone"),
        (["--credit", "Q1:last-stop"], "Did you mean last-step"),
        (["--credit", "Q1:last-step=4"], "from 0 to 3"),
        (["--credit", "Nobody:Q1:5"], "no sheets fit"),
        (["--credit", "Q1", "--drop", "Q1"], "is dropped"),
        (["--undo", "Q1:last-step"], "no decision"),
        (["--undo", "deadline"], "no decision"),
        (["--deadline", "3/5/2027"], "2027-03-05 17:00"),
        (["--deadline", "2027-03-05 17:00 XYZ"], "For a time zone"),
    ],
)
def test_a_faulty_regrade_writes_nothing(rows, orders, cause):
    assert cause in mark(rows, *orders, fails=True)
    assert not folder()


@pytest.mark.parametrize("stamp", ["2027-03-0{} {}", "3/{}/2027 {}", "0{}/03/2027 {}"])
def test_a_late_resubmission_replaces_nothing(rows, stamp):
    def sent(row, day, time, **cells):
        return [*changed(row, **cells), stamp.format(day, time)]

    first = [sent(row, 4, "09:00:00", Q1="0") for row in rows[:2]]
    mark(first, "--deadline", "2027-03-05 17:00", header=TIMED)
    again = [sent(rows[0], 5, "17:00:59"), sent(rows[1], 5, "17:01:00"), sent(rows[2], 6, "08:00")]
    marks = mark([*first, *again], header=TIMED)
    assert scores(marks) == [4.5, 1.5, 4.5]
    assert kinds(marks) == [(2, "repeated"), (5, "late"), (6, "late"), (None, "no-row")]
    assert scores(mark(None, "--deadline", "2027-03-04")) == [1.5, 1.5, 4.5]
    assert scores(mark(None, "--undo", "deadline")) == [4.5, 4.5, 4.5]


def test_a_resubmission_with_no_time_could_be_late(rows):
    mark([changed(rows[0], Q1="0"), rows[1]], "--deadline", "2027-03-05")
    marks = mark([rows[0]], name="again.csv")
    assert scores(marks) == [1.5, 4.5]
    assert (2, "late") in kinds(marks)


@pytest.mark.parametrize(("first", "then", "score"), [("EDT", "EST", 4.5), ("EST", "EDT", 1.5)])
def test_a_deadline_is_on_the_clock_of_its_own_day(rows, first, then, score):
    """Half an hour early after the clocks go back, or half an hour late after they go forward."""
    time = "4:30:00 PM" if then == "EST" else "5:30:00 PM"
    sent = [
        [*changed(rows[0], Q1="0"), f"2027/03/01 9:00:00 AM {first}"],
        [*rows[0], f"2027/03/15 {time} {then}"],
    ]
    assert scores(mark(sent, "--deadline", "2027-03-15 17:00", header=TIMED)) == [score]


@pytest.mark.parametrize(
    ("deadline", "score"),
    [
        ("2027-03-05 16:30 EST", 4.5),
        ("2027-03-05 16:29 est", 1.5),
        ("2027-03-05 17:00-05:00", 4.5),
        ("2027-03-05 22:00 CET", 1.5),
        ("2027-03-05 AEDT", 1.5),
        ("2027-03-05 21:30Z", 4.5),
    ],
)
def test_a_deadline_may_have_a_zone(rows, deadline, score):
    """21:30 UTC is 16:30 in New York, 22:30 in Paris, and the next morning in Sydney."""
    sent = [
        [*changed(rows[0], Q1="0"), "2027-03-05 09:00:00 UTC"],
        [*rows[0], "2027-03-05 21:30:00 UTC"],
    ]
    marks = mark(sent, "--deadline", "2027-03-05 17:00", header=TIMED)
    assert (scores(marks), kinds(marks)[0]) == ([1.5], (None, "time-zone"))
    assert any("21:30 UTC, after the deadline" in x["message"] for x in marks["problems"])
    mark(None, "--deadline", deadline)
    marks = mark()
    assert scores(marks) == [score]
    assert (None, "time-zone") not in kinds(marks)


def test_a_time_with_no_zone_is_on_the_clock_of_the_deadline(rows):
    sent = [[*changed(rows[0], Q1="0"), "2027-03-05 09:00"], [*rows[0], "2027-03-05 17:01"]]
    assert scores(mark(sent, "--deadline", "2027-03-05 17:00 EST", header=TIMED)) == [1.5]
    assert scores(mark(None, "--deadline", "2027-03-05 17:01 CET")) == [4.5]


def test_a_row_with_no_time_leaves_the_timely_ones_in_order(rows):
    wrong = changed(rows[0], Q1="0")
    sent = [[*rows[0], "2027-03-01 10:30"], [*wrong, "2027-03-01 09:00"], [*wrong, ""]]
    assert scores(mark(sent, "--deadline", "2027-03-05", header=TIMED)) == [4.5]


def test_a_faulty_statement_is_forgiven_to_one_whom_it_led_to_none_of_these():
    """With II held true as well, the answer would be I and II, which is not offered."""
    choices = ["None", "I only", "III only", "I and III only", NOT_GIVEN]
    one_question(**statements("I"), choices=choices)
    typed, header = [["Ann", "E"], ["Bo", "D"]], ["name", "Q1"]
    assert scores(mark(typed, "--credit", "Q1:III", header=header)) == [0, 1]
    assert scores(mark(None, "--undo", "Q1:III", "--credit", "Q1:II=0.5")) == [0.5, 0]


def test_namesakes_are_told_apart_wherever_a_name_stands_alone():
    ada, _, first, second = right_rows()
    mark([ada, first, changed(second, Q1="", Q2="")])
    refusal = mark(None, "--give", "Wei Chen:Q3=0", fails=True)
    assert "(Wei Chen, 0043)" in refusal
    marks = mark(None, "--give", "0044:Q3=0", "--give", "Ada Okafor:Q3=0")
    assert [x["student"] for x in marks["changes"]] == ["Ada Okafor", "Wei Chen (0044)"]
    assert "Wei Chen (0044) gets 0 for Q3." in marks["decisions"]
    assert "<small>Wei Chen (0044)</small>" in Path("out/report.html").read_text("utf-8")
