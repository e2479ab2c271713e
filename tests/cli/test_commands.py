import os
import subprocess
import sys
from collections import Counter

import pytest
from conftest import BANK, SUBSETS, flat, generate, run, run_json

from srmdrill import __version__


def test_version_and_list():
    assert __version__ in run("--version").stdout
    listed = run_json("list")
    assert len(listed) == len(BANK)
    text = run("list").stdout
    assert all(each["id"] in text and each["title"] for each in listed)


def test_generate_spreads_evenly_and_leaves_out_halving():
    counts = Counter(variant["id"] for variant in generate("-n", 5 * len(BANK) // 2, "--seed", 1))
    assert set(counts) == {id for id in BANK if not id.startswith("halving/")}
    assert set(counts.values()) == {2, 3}
    assert {each["id"] for each in generate("halving", "-n", 6)} == set(BANK.ids("halving"))


def test_a_seed_gives_the_same_questions_in_another_process():
    command = [sys.executable, "-m", "srmdrill", "generate", "-n", "88", "--seed", "7", "--choice"]
    outputs = {
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": salt}, text=True)
        for salt in "12"
    }
    assert outputs == {run(*command[3:]).stdout}
    assert outputs != {run("generate", "-n", 88, "--seed", 8, "--choice").stdout}


@pytest.mark.parametrize(("id", "size"), [("exhaustive/all", 17), ("forward/complete", 40)])
def test_nothing_repeats_while_there_are_fresh_variants(id, size):
    for seed in range(5):
        drawn = [str(each["parameters"]) for each in generate(id, "-n", 2 * size, "--seed", seed)]
        assert len(set(drawn[:size])) == len(set(drawn[size:])) == size


@pytest.mark.parametrize("trap", BANK.folders[0].own.traps)
def test_a_trap_selects_variants_in_which_it_shows(trap):
    assert all(trap in each["traps"] for each in generate(f"trap:{trap}", "-n", 30, "--seed", 1))


@pytest.mark.parametrize("id", [id for id in SUBSETS if "p" in BANK[id].parameters])
def test_200_predictors(id):
    assert "200" in run_json("solve", id, "p=200")["prompt"]


def test_solve_takes_values_outside_the_ranges_and_draws_the_rest():
    assert run_json("solve", "exhaustive/all", "p=200")["answer"] == str(2**200)
    assert run_json("solve", "forward/complete", "p=200", "count_start=1")["answer"] == "20101"
    assert run_json("solve", "forward/to-size", "q=60")["parameters"]["p"] >= 60
    assert run_json("solve", "cost/flat", "p=10", "q=4", "a=0.5")["answer"] == "17.5"
    text = flat(run("solve", "forward/to-size", "p=10", "q=4", "count_start=1").stdout)
    assert "1 + 10 + 9 + 8 + 7 = 35" in text
    assert "1 + 4(2 × 10 - 4 + 1)/2 = 35" in text


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [("34", "correct"), ("35", "trapped"), ("700", "wrong"), ("?", "unreadable")],
)
def test_grade_exits_0_with_any_verdict(typed, verdict):
    args = ["grade", "forward/to-size", "p=10", "q=4", "count_start=0", "--answer", typed]
    assert run(*args).stdout
    grade = run_json(*args)
    assert grade["verdict"] == verdict
    assert grade.keys() == {"verdict", "value", "traps", "feedback"}


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("solve forward/to-sise", "Did you mean forward/to-size"),
        ("quiz foward", "Did you mean forward"),
        ("generate trap:laststep", "Did you mean trap:last-step"),
        ("learn bakward", "Did you mean backward"),
        ("solve forward/to-size count_strat=1", "Did you mean count_start"),
        ("solve forward/to-size p=4 q=5", "needs q <= p"),
        ("solve forward/to-size p=-3", "whole number from 1 to 1000"),
        ("solve forward/to-size p=2.5", "whole number from 1 to 1000"),
        ("solve forward/to-size p=1000000000", "whole number from 1 to 1000"),
        ("solve forward/to-size count_start=2", "0 or 1"),
        ("solve forward/to-size p", "NAME=VALUE"),
        ("solve forward/to-size p=4 p=5", "twice"),
        ('solve select/greedy-gap q=1 scores={"X1":1,"X2":1}', "tie"),
        ('solve select/greedy-gap q=2 scores={"X1":1,"X2":2}', "no score for X1, X2"),
        ("grade forward/to-size p=10 --answer 3", "q=... count_start=..."),
        ("list --bank nowhere", "no folder"),
        ("quiz -n 0", "range"),
    ],
)
def test_bad_input_names_the_cause(args, message):
    result = run(*args.split(), fails=True)
    assert message in result.stderr
    assert not result.stdout


@pytest.mark.parametrize("topic", [x for x in BANK.topics if BANK.topics[x].lesson])
def test_lessons(topic):
    text = run("learn", topic).stdout
    assert all(part in text for part in ("Example", "Solution", "Traps", f"srmdrill quiz {topic}"))
    assert len(text.splitlines()) <= 200
    assert topic in run("learn").stdout


def test_a_topics_lesson_leaves_its_rarer_traps_to_the_questions_lessons():
    common, rare = "Each coefficient costs a degree of freedom", "Separate lines add both a dummy"
    text = flat(run("learn", "multiple").stdout)
    assert common in text
    assert rare not in text
    assert "has the rest, as in: srmdrill learn multiple/" in text
    assert any(rare in flat(run("learn", id).stdout) for id in reversed(BANK.ids("multiple")))
    assert "has the rest" not in flat(run("learn", "forward").stdout)


def test_the_lesson_on_comparing_plots_both_counts():
    text = flat(run("learn", "compare").stdout)
    assert "p = 10, exhaustive 1024 ●" in text
    assert "p = 10, stepwise 56 ●" in text
    assert "neither running time nor model quality" in text


def test_completion_offers_ids_without_loading_sympy():
    asking = {"_SRMDRILL_COMPLETE": "bash_complete", "COMP_CWORD": "2"}
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "srmdrill"],
        env=os.environ | asking | {"COMP_WORDS": "srmdrill quiz forward/t"},
        capture_output=True,
        text=True,
    )
    assert result.stdout.split() == ["plain,forward/to-size"]
    assert "sympy" not in result.stderr


def test_a_closed_pipe_ends_generate_quietly():
    command = f"{sys.executable} -m srmdrill generate -n 1000000 | head -n 1"
    result = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert (result.stdout.count("\n"), result.stderr) == (1, "")


def test_completion_after_bash_cuts_at_the_colon():
    asking = {"_SRMDRILL_COMPLETE": "bash_complete", "COMP_CWORD": "4"}
    environment = os.environ | asking | {"COMP_WORDS": "srmdrill quiz trap : la"}
    output = subprocess.check_output([sys.executable, "-m", "srmdrill"], env=environment, text=True)
    assert output.split() == ["plain,last-step"]
