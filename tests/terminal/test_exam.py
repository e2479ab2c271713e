import re
import sys
import time

import pexpect
import pytest
from conftest import BANK, flat, generate, run, run_json

from srmdrill.study import exam
from srmdrill.study.service import StudyService
from srmdrill.terminal import console

PAPER = ["forward/to-size", "-n", "3", "--seed", "4"]


@pytest.fixture(scope="module")
def right():
    return ["ABCDE"[x["choices"].index(x["answer"])] for x in generate(*PAPER, "--choice")]


def other(letter):
    return "B" if letter == "A" else "A"


def piped(*lines, args=PAPER):
    return flat(run("quiz", "--exam", *args, input="".join(f"{x}\n" for x in lines)).stdout)


def terminal(*args, setup="pass"):
    script = f"from srmdrill.cli import run; {setup}; run()"
    command = ["-c", script, "quiz", "--exam", *args]
    return pexpect.spawn(sys.executable, command, encoding="utf-8", timeout=30, dimensions=(50, 80))


def converse(child, *steps):
    for expected, typed in steps:
        child.expect_exact(expected)
        child.expect_exact("> ")
        child.sendline(typed)


def test_it_comes_back_to_skips_and_keeps_feedback_to_the_end(right):
    text = piped("skip", right[1], other(right[2]), "hint", right[0])
    during, after = text.split("The paper is finished")
    assert "3 questions in 18 minutes" in during
    assert during.count("Question 1 of 3") == 2
    assert not any(word in during for word in ("Correct", "Trap", "The answer is", "Hint"))
    assert after.count("Review of") == after.count("Review of question 3") == 1
    assert "Score: 2/3" in after


def test_the_last_answer_does_not_hand_it_in(right):
    assert "Score: 3/3" in piped(other(right[0]), *right[1:], "go 1", right[0], "finish")


def test_surplus_piped_answers_change_nothing(right):
    assert "Score: 3/3" in piped(*right, *[other(right[2])] * 3)


def test_moving_about(right):
    text = piped("flag", "next", right[1], "back", "back", "list", "go 9", "time", "quit")
    assert re.findall(r"Question (\d)", text) == ["1", "2", "3", "2", "1"]
    assert f"1 ·* 2 {right[1]} 3 · 1 answered, 2 blank (·), 1 flagged" in text
    assert "run from 1 to 3" in text
    assert re.search(r"> time 0:1\d:\d\d left", text)


def test_the_default_exam_is_the_real_length():
    assert "35 questions in 210 minutes" in piped("quit", args=[])


def test_quit_saves_and_a_piped_paper_leaves_the_saved_one_alone(right):
    assert "Score" not in piped(right[0], "quit")
    assert "Score: 0/3" in piped(other(right[0]))
    text = piped(right[1], args=["--resume"])
    assert "Score: 2/3" in text
    assert "Your papers so far: 67%, 0%" in text
    assert "No paper is saved" in run("quiz", "--resume", fails=True).stderr
    assert "Score: 2/3" in run("review", "--paper", 1).stdout


def test_a_killed_exam_is_resumed_with_its_answers_flags_and_time(right):
    child = terminal(*PAPER)
    converse(child, ("Question 1", right[0]), ("Question 2", "flag"))
    child.expect_exact("Flagged")

    def left():
        return StudyService(BANK, print).saved_exam().machine.state.left

    at_the_flag = left()
    while left() == at_the_flag:  # Thinking is charged for, with no key pressed.
        time.sleep(console.PULSE_SECONDS / 10)
    child.kill(9)
    child.wait()
    assert run_json("progress")["attempts"] == 0

    child = terminal()
    child.expect(r"1 of 3 answered and 0:17:\d\d left")
    converse(child, ("Resume it?", ""), ("left, flagged", right[1]))
    converse(child, ("Question 3", other(right[2])), ("3 answered", "finish"))
    converse(child, ("Hand the paper in?", "no"), ("stays open", "finish"), ("Hand the", "yes"))
    converse(child, ("Score: 2/3", ""))
    assert "The answer is" not in child.before
    assert "2 ✓*" in child.before
    converse(child, ("Review of question 2", ""))  # It was right, but flagged.
    converse(child, ("Review of question 3", "1"), ("Review of question 1", "quit"))
    child.expect(pexpect.EOF)
    assert run_json("progress")["attempts"] == 3


def test_ctrl_c_saves_and_declining_keeps_the_answers(right):
    child = terminal(*PAPER)
    converse(child, ("Question 1", right[0]))
    child.expect_exact("Question 2")
    child.expect_exact("> ")
    child.sendintr()
    child.expect_exact("The paper is saved")
    child.expect(pexpect.EOF)
    child = terminal(*PAPER)
    converse(child, ("Resume it?", "no"), ("for good?", ""), ("Resume it?", "no"))
    converse(child, ("for good?", "yes"), ("Question 1", "quit"))
    child.expect(pexpect.EOF)
    assert run_json("progress")["attempts"] == 1


def test_the_clock_interrupts_a_waiting_prompt():
    child = terminal(*PAPER, setup=f"import {exam.__name__} as exam; exam.SECONDS_EACH = 0.5")
    converse(child, ("Time is up", "quit"))
    child.expect(pexpect.EOF)


def test_extra_time_lasts_through_a_pause():
    assert "3 questions in 27 minutes" in piped("quit", args=[*PAPER, "--extra-time", 50])
    assert "3 questions in 27 minutes" in piped("quit", args=["--resume"])
    assert "with --exam" in run("quiz", "--extra-time", 50, fails=True).stderr


def test_an_answer_can_be_cleared(right):
    assert "Score: 1/3" in piped(*right[:2], "go 1", "clear", "finish")


def test_the_calculator_keeps_its_sums_for_the_whole_paper():
    piped("calc 0.03^7", "next", "quit")
    text = piped("calc ans/0.03^6", "calc", "quit", args=["--resume"])
    assert "> calc 0.03^7 = 2.187e-11 ans/0.03^6 = 0.03 >" in text
