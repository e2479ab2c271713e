import os
import subprocess
import sys

import pexpect
import pytest
from conftest import BANK, SUBSET_TOPICS, flat, generate, run, run_json

from srmdrill.document.columns import columns as width

QUIZ = ["forward/to-size", "-n", "3", "--seed", "4"]


def piped(*lines, args=QUIZ):
    return flat(run("quiz", *args, input="".join(f"{line}\n" for line in lines)).stdout)


def terminal(*args, rows=50):
    command = ["-m", "srmdrill", "quiz", *args]
    return pexpect.spawn(
        sys.executable, command, encoding="utf-8", timeout=30, dimensions=(rows, 80)
    )


def test_piped_answers_get_one_try_each():
    first, second, third = generate(*QUIZ)
    text = piped(first["answer"], second["traps"]["last-step"], third["answer"])
    assert all(flat(each["prompt"]) in text for each in (first, second, third))
    assert "Score: 2/3" in text
    assert "Trap: last-step" in text
    assert text.endswith("srmdrill quiz trap:last-step")


def test_unreadable_input_and_hints_cost_no_try():
    answers = [each["answer"] for each in generate(*QUIZ)]
    text = piped("banana", "", "hint", "hint", "hint", *answers)
    assert "Score: 3/3" in text
    assert all(part in text for part in ("no number", "Hint 1", "Hint 2", "no more hints"))
    assert run_json("progress")["attempts"] == 3


def test_skip_and_quit():
    text = piped("skip", "quit")
    assert "The answer is 27." in text
    assert "Score: 0/1 Stopped after 1 of 3." in text


def test_a_wrong_letter_is_diagnosed():
    args = [*QUIZ, "--choice"]
    variant = generate(*args)[0]
    trap, value = next(x for x in variant["traps"].items() if x[1] in variant["choices"])
    assert f"Trap: {trap}" in piped("abcde"[variant["choices"].index(value)], args=args)


@pytest.mark.parametrize("ending", ["c", "d"])
def test_a_second_try_at_a_terminal(ending):
    child = terminal(*QUIZ)
    child.expect_exact("> ")
    child.send("1+10+9+9\x7f8\r")  # With a correction.
    child.expect_exact("Try once more")
    assert "starting-fit" in child.before
    assert "27" not in child.before
    child.sendline("27")
    child.expect_exact("Only the first try scores")
    child.expect_exact("Yours  1 + 10 + 9 + 8 = 28")
    child.expect_exact("Right  10 + 9 + 8 = 27")
    child.expect_exact("Press Enter")
    child.sendline("")
    child.expect_exact("Question 2")
    child.expect_exact("> ")
    child.sendcontrol(ending)
    child.expect_exact("Score: 0/1")
    child.expect(pexpect.EOF)
    assert child.wait() == 0


@pytest.mark.parametrize(("columns", "topics"), [(40, SUBSET_TOPICS), (80, [*BANK.topics])])
def test_every_screen_fits_the_terminal(columns, topics, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns))
    quiz = run("quiz", *topics, "-n", 50, "--seed", 1, "--choice", input="hint\nA\n" * 50)
    aids = "help\nlist\n" + "tables\n" * (columns == 80)
    exam = run("quiz", "--exam", "forward", "-n", 9, input=f"A\n{aids}")
    lessons = [run("learn", topic) for topic in topics if BANK.topics[topic].lesson]
    for result in (quiz, exam, run("list"), run("progress", "--all"), run("review"), *lessons):
        assert max(map(width, result.stdout.splitlines())) <= columns
        assert "\x1b" not in result.stdout


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437"])
def test_output_is_utf8_whatever_the_locale(encoding):
    output = subprocess.check_output(
        [sys.executable, "-m", "srmdrill", "quiz", *QUIZ],
        input=b"\xff\xfe\n28\n",
        env=os.environ | {"PYTHONIOENCODING": encoding},
    ).decode()
    assert "●●●●●●●●●●" in output
    assert "Score: 0/1" in output


def test_why_and_help_when_piped():
    first = generate(*QUIZ)[0]
    text = piped(first["answer"], "help", "why", "calc 2^10 / 3", "calc 3 * ans", "calc x y")
    assert flat(first["solution"]) in text.split("Question 2")[1]
    assert all(f" {word} " in text for word in ("why", "bookmark", "calc SUM"))
    assert "= 341.3333333333 > calc 3 * ans = 1024" in text
    assert "Score: 1/1" in text


def test_nothing_scrolls_away_unread():
    child = terminal(*QUIZ, rows=12)
    screens = []
    for typed in ["", "27", "why", "", "", "", "skip", "", "", "", "quit"]:
        child.expect(r"(^|\n| )> $")
        screens.append(child.before.replace("\x1b[1A\x1b[2K", ""))  # It erases the last prompt.
        child.sendline(typed)
    assert max(screen.partition("\n")[2].strip().count("\n") for screen in screens) < 12
    assert "Press Enter for the next question" in screens[2]
    assert "Question 2" not in screens[2]
    assert "The answer is 27" in screens[3]


def test_misses_come_back_as_they_were_until_they_are_answered():
    args = [*QUIZ, "--choice"]
    first, second, third = generate(*args)
    piped("bookmark", first["answer"], "0", "skip", args=args)
    assert flat(run("review").stdout).count("forward/to-size,") == 2
    reopened = flat(run("review", 2).stdout)
    parts = (second["prompt"], *second["solution"].split("\n\n"))
    assert all(flat(part) in reopened for part in parts)
    assert f"(E) {second['choices'][4]}" in reopened
    assert "no question 3" in run("review", 3, fails=True).stderr

    before = run_json("progress")["topics"]
    again = piped(third["answer"], "0", args=["--misses"])
    assert flat(third["prompt"]) in again
    assert "Score: 1/2" in again
    assert flat(run("review").stdout).count("forward/to-size,") == 1
    assert run_json("progress")["topics"] == before

    assert flat(first["prompt"]) in piped("bookmark", args=["--bookmarks"])
    assert "There are none" in run("review", "--bookmarks").stdout


def test_every_miss_is_practised():
    args = ["forward", "backward", "-n", 12, "--seed", 1]
    advised = piped(*["skip"] * 12, args=args).replace("\\ ", "").rpartition("srmdrill quiz ")[2]
    assert advised.split() == [*dict.fromkeys(each["id"] for each in generate(*args))]


def test_a_lesson_is_paged_without_the_systems_pager(monkeypatch):
    monkeypatch.setenv("PAGER", "false")
    command = ["-m", "srmdrill", "learn", "forward"]
    child = pexpect.spawn(sys.executable, command, encoding="utf-8", dimensions=(24, 80))
    child.expect_exact("Enter for more > ")
    assert "── Forward" in child.before
    child.sendline("q")
    child.expect(pexpect.EOF)
    assert child.wait() == 0


def test_advice_on_counting_stays_in_the_lessons_on_counting():
    advice = "write down the first term and the last"
    assert advice in flat(run("learn", "forward").stdout)
    for name in ("autoregression", "cluster", "ensemble", "smoothing", "cluster/fusion"):
        assert advice not in flat(run("learn", name).stdout)


def test_find_goes_through_the_stages_in_place_of_a_second_try():
    args = ["simple/sums-to-limit", "-n", "1", "--seed", "1"]
    first, second, *_ = generate(*args)[0]["stages"]
    quiz = terminal(*args)
    for awaited, typed in [
        ("Type a number", "find"),
        ("no trap explains", "98765"),
        ("type find", "find"),
        (first["label"], first["value"]),
        (second["label"], "banana"),
        ("no number", "98765"),
        (f"departs at {second['label']}", "why"),
        ("The answer is", ""),
    ]:
        quiz.expect_exact(awaited)
        quiz.sendline(typed)
    assert quiz.expect_exact("Score: 0/1") == 0
