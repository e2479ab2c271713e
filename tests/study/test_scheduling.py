import time
from datetime import UTC, date, datetime, timedelta

import pytest
from conftest import generate, run, run_json
from fsrs import Card, Rating, Scheduler

from srmdrill.study.memory import reviewed, study_day
from srmdrill.study.progress import plan

HOUR, DAY = 3_600, 86_400
START = datetime(2027, 1, 4, 19).timestamp()
QUIZ = ["forward/to-size", "-n", 1, "--seed", 4]


@pytest.fixture
def on(monkeypatch):
    return lambda days: monkeypatch.setattr(time, "time", lambda: START + days * DAY)


def test_a_skipped_question_is_due_the_next_day_and_is_no_answer(on):
    on(0)
    run("quiz", *QUIZ, input="skip\n")
    on(1)
    report = run_json("progress")
    assert (report["due"], report["attempts"], report["traps"]) == (["forward/to-size"], 0, [])


def reviews(hours):
    memory, days = None, []
    for i in range(30):
        today = study_day(START + i * hours * HOUR)
        if memory is None or memory.is_due(today):
            memory = reviewed(memory, today, right=True, hinted=False)
            days.append(i)
    return days


def test_the_hour_of_a_daily_quiz_does_not_matter():
    assert reviews(23.9) == reviews(24) == reviews(24.1)
    assert 2 <= len(reviews(23.9)) <= 4


def waits(days):
    """The wait after right answers on those days: ours, and that of py-fsrs with real dates."""
    scheduler = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
    memory, card = None, Card(1)
    for day in days:
        moment = datetime(2027, 1, 4, tzinfo=UTC) + timedelta(day)
        card, _ = scheduler.review_card(card, Rating.Good, moment)
        memory = reviewed(memory, moment.toordinal(), right=True, hinted=False)
    return memory.interval, (card.due - moment).days


@pytest.mark.parametrize("days", [[0], [0, 4], [0, 60], [0, 0, 1, 90], [0, 2, 200, 201, 600]])
def test_the_wait_is_that_of_fsrs(days):
    ours, theirs = waits(days)
    assert ours == theirs


def test_a_right_answer_after_a_long_gap_waits_longer():
    assert waits([0, 60])[0] > 2 * waits([0, 4])[0]


def test_a_journey_west_costs_no_memory():
    assert waits([0, 60, 60])[0] == waits([0, 60, 59])[0]


@pytest.mark.parametrize(
    ("days", "done", "per_day", "covers"),
    [(101, 0, 10, 1), (51, 0, 20, 1), (25, 0, 40, 1), (10, 0, 40, 0.4), (2, 70, 40, 0.04)],
)
def test_the_daily_plan_is_one_that_a_person_can_do(days, done, per_day, covers):
    """At four new questions in ten, 400 new calculations take 1,000 questions."""
    exam = date(2027, 5, 17)
    found = plan(exam, exam.toordinal() - days, [1] * 400, done, None)
    assert (found.per_day, found.covers) == (per_day, covers)


def test_the_small_hours_belong_to_the_evening_before():
    assert study_day(START) == study_day(START + 8 * HOUR) == study_day(START + 10 * HOUR) - 1


@pytest.mark.parametrize("wrong_day", [365, -365])
def test_an_answer_under_a_wrong_clock_hides_nothing(on, wrong_day):
    for day in (0, wrong_day):
        on(day)
        run("quiz", *QUIZ, input="27\n")
    on(1)
    assert run_json("progress")["due"] == ["forward/to-size"]
    run("quiz", *QUIZ, input="27\n")
    assert run_json("progress")["due"] == []
    on(45)
    assert run_json("progress")["due"] == ["forward/to-size"]


def test_a_corrected_exam_answer_is_no_trap():
    (variant,) = generate(*QUIZ, "--choice")
    trapped = next(iter(variant["traps"].values()))
    run("quiz", *QUIZ, "-n", 2, "--exam", input=f"{trapped}\ngo 1\n{variant['answer']}\n")
    report = run_json("progress")
    assert (report["attempts"], report["traps"]) == (1, [])
