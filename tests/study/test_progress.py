import csv
import random
import resource
import shlex
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from conftest import BANK, flat, generate, run, run_json

from srmdrill.study.attempt import Attempt
from srmdrill.study.database import FORMAT
from srmdrill.study.learner import Learner
from srmdrill.study.service import StudyService

DAY = 86_400
QUIZ = ["quiz", "forward", "-n", "20", "--seed", "1"]


def attempt(family="forward/to-size", time=0, trap=None, possible=("last-step",), tries=1):
    verdict = "trapped" if trap else "correct"
    return Attempt(time, family, {}, "1", verdict, [trap] if trap else [], [*possible], tries, 0, 1)


def start(**options):
    command = [sys.executable, "-m", "srmdrill", *QUIZ]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command, text=True, **pipes, **options)


def sql(home, statement):
    with closing(sqlite3.connect(home / "progress.sqlite3")) as db, db:
        return db.execute(statement).fetchall()


def test_a_trap_recurs_then_fades():
    learner, trends = Learner(), []
    for caught in (1, 1, 0, 0, 0, 0, 0):
        learner.observe(attempt(trap="last-step" if caught else None))
        trends.append(learner.traps["last-step"].trend)
    assert trends == ["new", "recurring", "recurring", "recurring", "fading", "fading", "gone"]


def test_a_seeded_quiz_ignores_progress():
    before = run(*QUIZ, input="skip\n" * 20).stdout
    run("quiz", "forward", input="0\n" * 10)
    assert run(*QUIZ, input="skip\n" * 20).stdout == before


def test_report_export_and_reset():
    args = ["forward/to-size", "-n", 3, "--seed", 1]
    typed = [f"={each['traps']['last-step']}" for each in generate(*args)]
    run("quiz", *args, input="\n".join(typed))
    report = run_json("progress")
    assert report["attempts"] == 3
    assert report["traps"] == [{"trap": "last-step", "fallen": 3, "met": 3, "trend": "recurring"}]
    assert flat(run("progress").stdout).endswith("srmdrill quiz")

    run("progress", "--export", "log.csv")
    rows = list(csv.DictReader(Path("log.csv").read_text().splitlines()))
    assert [row["typed"] for row in rows] == [f"'{text}" for text in typed]
    assert "replace log.csv" in run("progress", "--export", "log.csv", fails=True).stderr

    run("progress", "--reset", input="n\n", fails=True)
    assert run_json("progress")["attempts"] == 3
    run("progress", "--reset", input="y\n")
    assert run_json("progress")["attempts"] == 0


def test_no_record_touches_nothing(home):
    assert "Score: 0/1" in run(*QUIZ, "--no-record", input="0\n").stdout
    assert not home.exists()


def test_state_is_rebuilt_from_the_log(home):
    store, rng = StudyService(BANK, print).store, random.Random(1)
    for i in range(230):
        row = attempt(rng.choice(list(BANK)), i * 9_000, rng.choice([None, "last-step"]))
        store.swap("quiz", str(i), None, {}, [row])
        if i == 210:
            store.learner()
    assert store.kept("snapshot", Learner)[""].upto == 211
    resumed = store.learner()
    sql(home, "UPDATE kept SET state = 'spoilt'")
    assert store.learner() == resumed
    assert resumed.attempts == 230


def test_banks_do_not_mix_and_removed_families_are_kept():
    for folder in ("one", "two"):
        run("new", folder)
    run("quiz", "--bank", "one", input="1\n2\n")
    counts = [
        run_json("progress", *x)["attempts"] for x in (["--bank", "one"], ["--bank", "two"], [])
    ]
    assert counts == [2, 0, 0]
    Path("one/trees/leaves.toml").rename("one/trees/renamed.toml")
    run("quiz", "--bank", "one", input="1\n")
    report = run_json("progress", "--bank", "one")
    assert (report["attempts"], report["retired"]) == (3, ["trees/leaves"])


def test_a_bank_that_was_moved_is_told_how_to_bring_its_history():
    for folder in ("own", "other/own"):
        run("new", folder)
    run("quiz", "--bank", "own", input="1\n2\n")
    assert run_json("progress", "--bank", "other/own")["moved_from"] == []
    Path("new place").mkdir()
    moved = ["--bank", Path("own").rename("new place/own")]
    run("quiz", *moved, input="1\n")
    assert run_json("progress", *moved)["moved_from"] == [str(Path("own").resolve())]
    for line in run("progress", *moved).stdout.splitlines():
        if "moved.srmdrill" in line:
            run(*shlex.split(line)[1:])
    report = run_json("progress", *moved)
    assert (report["attempts"], report["moved_from"]) == (3, [])


def test_a_killed_quiz_loses_no_answer():
    with start() as quiz:
        quiz.stdin.write("0\n" * 5)
        quiz.stdin.flush()
        verdicts = (line for line in quiz.stdout if "Read as" in line)
        for _ in range(5):
            next(verdicts)
        quiz.kill()
    assert run_json("progress")["attempts"] == 5


def test_quizzes_run_at_once_from_the_first_run():
    quizzes = [start() for _ in range(5)]
    for quiz in quizzes:  # All are at their first prompt before any answers.
        next(line for line in quiz.stdout if line.startswith("Type"))
    for quiz in quizzes:
        quiz.stdin.write("0\n" * 20)
        quiz.stdin.flush()
    assert [quiz.communicate()[1] for quiz in quizzes] == [""] * 5
    assert run_json("progress")["attempts"] == 100


def overwrite(start, content):
    def spoil(home):
        with (home / "progress.sqlite3").open("r+b") as file:
            file.seek(start)
            file.write(content)

    return spoil


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (overwrite(0, b"not a database"), "damaged"),
        (overwrite(4096, b"\xff" * 4096), "damaged"),
        (lambda home: (home / "progress.sqlite3").write_bytes(b"x"), "damaged"),
        (lambda home: sql(home, "PRAGMA application_id = 7"), "not a srmdrill progress file"),
        (lambda home: sql(home, "UPDATE answers SET traps = '{'"), "damaged"),
        (lambda home: sql(home, f"PRAGMA user_version = {FORMAT + 1}"), "newer srmdrill"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_left_alone(home, spoil, message):
    run(*QUIZ, input="0\n")
    spoil(home)
    before = (home / "progress.sqlite3").read_bytes()
    result = run(*QUIZ, input="0\n0\n")
    assert flat(result.stderr).count("unrecorded") == 1
    assert message in flat(result.stderr)
    assert "Score: 0/2" in result.stdout
    assert message in run("progress", "--reset", input="y\n", fails=True).stderr
    assert (home / "progress.sqlite3").read_bytes() == before


def test_a_folder_that_cannot_be_written(home):
    home.write_text("a file stands where the folder should")
    result = run(*QUIZ, input="0\n")
    assert "unrecorded" in result.stderr
    assert "Score: 0/1" in result.stdout


def test_a_full_disk():
    def no_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    run(*QUIZ, input="0\n")
    output, errors = start(preexec_fn=no_room).communicate("0\n0\n")
    assert "unrecorded" in errors
    assert "Score: 0/2" in output
    assert run_json("progress")["attempts"] == 1
