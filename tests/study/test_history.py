"""What was asked and answered stays as it was, and the log claims no more than it showed."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from zlib import crc32

import pytest
from conftest import ROOT, flat, generate, run, run_json

from srmdrill import load_bank
from srmdrill.study.database import FORMAT
from srmdrill.study.old_progress import as_worded, pose_again
from srmdrill.study.quiz import Quiz, QuizState
from srmdrill.study.service import StudyService

DATA = ROOT / "tests" / "data"
OWN = ["--bank", "bank"]
LEAVES, IDEAS = Path("bank/trees/leaves.toml"), Path("bank/trees/ideas.toml")
EDITS = {
    "a new trap": (LEAVES, "[traps]", '[traps]\ntwice = { grown = "2 * trees", mistake = "x" }'),
    "a renamed trap": (LEAVES, "splits-for-depth", "depth"),
    "a new formula": (LEAVES, "grown * leaves", "grown * leaves + 200"),
}


@pytest.fixture(autouse=True)
def bank():
    shutil.copytree(DATA / "format-2" / "study-bank", "bank")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def said(*args, typed=(), fails=False):
    result = run(*args, *OWN, input="".join(f"{line}\n" for line in typed), fails=fails)
    return flat(result.stderr if fails else result.stdout)


def sql(home, statement, *values):
    with closing(sqlite3.connect(home / "progress.sqlite3")) as db, db:
        return db.execute(statement, values).fetchall()


def caught():
    return {x["trap"]: (x["fallen"], x["met"]) for x in run_json("progress", *OWN)["traps"]}


def backwards():
    return {x["idea"] for x in run_json("progress", *OWN)["ideas"] if x["backwards"]}


@pytest.mark.parametrize(
    "change", [*EDITS.values(), (IDEAS, "ideas.pruning", "ideas.cutting")], ids=[*EDITS, "an idea"]
)
def test_editing_a_bank_changes_nothing_that_was_asked(change):
    paper = ["-n", 2, "--seed", 2]
    wrong = ["B" if x["letter"] == "A" else "A" for x in generate("--exam", *paper, *OWN)]
    said("quiz", "--exam", *paper, typed=["bookmark", *wrong])
    views = [("review", 1), ("review", 2), ("review", "--bookmarks", 1)]
    views += [("review", "--paper", 1, number) for number in (1, 2)]
    before = [said(*view) for view in views]
    edit(*change)
    assert [said(*view) for view in views] == before
    assert "Score: 0/2" in said("quiz", "--misses", typed=wrong[::-1])
    assert "Score: 0/2" in said("review", "--paper", 1)


def test_a_saved_paper_outlasts_its_formula_and_its_family():
    paper = ["trees/leaves", "-n", 2, "--seed", 2]
    first, second = generate("--exam", *paper, *OWN)
    said("quiz", "--exam", *paper, typed=[first["letter"], "quit"])
    edit(*EDITS["a new formula"])
    LEAVES.rename(LEAVES.with_stem("renamed"))
    assert "Score: 2/2" in said("quiz", "--resume", typed=[second["letter"]])
    shown = said("review", "--paper", 1, 1)
    assert "Correct: 3000 The answer is (A) 3000." in shown  # 500 trees of 5 splits.


def test_a_question_is_stored_once_and_not_with_its_paper(home):
    for _ in range(2):
        said("quiz", "--exam", "trees/leaves", "-n", 3, "--seed", 2, typed=["A", "time", "B"])
    assert sql(home, "SELECT count(*) FROM questions") == [(3,)]
    assert not any(b"boosted" in state for (state,) in sql(home, "SELECT state FROM kept"))
    run("progress", "--reset", *OWN, input="y\n")
    assert sql(home, "SELECT count(*) FROM questions") == [(0,)]


def test_a_skip_and_a_not_given_show_nothing_about_any_idea():
    quiz = ["trees/ideas", "-n", 3, "--seed", 1, "--choice"]
    shown = said("quiz", *quiz, typed=["skip", "E", "E"])
    assert "Score: 0/3" in shown
    assert "backwards" not in shown
    assert run_json("progress", *OWN)["ideas"] == []


def test_the_fifth_choice_is_explained_in_plain_words():
    quiz = ["trees/ideas", "-n", 20, "--seed", 1, "--choice"]
    answer = next(x["answer"] for x in generate(*quiz, *OWN) if x["letter"] == "E")
    shown = said("quiz", *quiz, typed=["skip"] * 20)
    assert f"The answer is (E) None of the other choices. The true statements: {answer}." in shown


def test_an_answer_that_two_traps_explain_blames_neither():
    # 350 trees of 5 splits; 50 of 6; 450 of 4.
    shown = said("quiz", "trees/leaves", "-n", 3, "--seed", 1, typed=[350 * 5, 50 * 64, 449 * 16])
    assert "You counted the splits, not the leaves. or: You began with no leaf." in shown
    assert caught() == {"trees/splits-for-depth": (2, 3), "trees/one-tree-short": (1, 3)}


@pytest.fixture
def format_2(home):
    """See tests/data/README.md for what the file holds."""
    shutil.copytree(DATA / "format-2" / "home", home)
    for table in ("answers", "kept"):
        sql(home, f"UPDATE {table} SET bank = ?", Path("bank").resolve().as_uri())


def test_format_2_opens_whole(format_2, home):
    report = run_json("progress", *OWN)
    assert sql(home, "PRAGMA user_version") == [(FORMAT,)]
    assert (report["attempts"], report["plan"]["exam_date"]) == (7, "2030-05-17")
    assert [(x["right"], x["questions"]) for x in report["papers"]] == [(1, 2)]
    assert "(C) 3500 (D) 15968 (E) 16000 ✗ Read as 3500." in said("review", 1)
    assert "1 ✗* " in said("review", "--paper", 1)
    assert "450 trees, each with 4 splits" in said("review", "--bookmarks", 1)
    assert "no longer" not in said("review")
    assert "Score: 2/2" in said("quiz", "--resume", typed=["C"])


def test_a_quiz_of_format_2_goes_on_where_it_stopped(format_2):
    study = StudyService(load_bank("bank"), None)
    stopped, over = map(study.quiz, study.store.kept("quiz", QuizState))
    assert over.machine.state.is_over
    assert stopped.machine.next_try(3) is None
    assert stopped.do(Quiz.answer, 4, 1, "350 * 5").verdict.verdict == "correct"


def test_what_format_2_claimed_without_evidence_is_not_believed(format_2, home):
    assert caught() == {"trees/splits-for-depth": (2, 5), "trees/one-tree-short": (1, 5)}
    assert backwards() == {"trees/boosting", "trees/pruning"}
    sql(home, "DELETE FROM answers WHERE typed = 'B'")  # The skip and the (E) are left.
    assert backwards() == set()


@pytest.mark.parametrize("change", ["a new trap", "a renamed trap"])
def test_an_old_question_keeps_its_pick_among_other_choices(format_2, change):
    edit(*EDITS[change])
    shown = said("review", 1)
    assert "(C) 3500 " in shown
    assert "✗ Read as 3500." in shown
    assert "no longer" not in said("review") + said("review", "--paper", 1)
    assert "Score: 2/2" in said("quiz", "--resume", typed=["400 * 5"])


def test_an_old_letter_whose_number_was_not_kept_is_not_taken_for_another(format_2, home):
    sql(home, "DELETE FROM kept")
    shown = said("review", 1)
    assert "500 trees, each with 5 splits" in shown
    assert "The answer is 3000." in shown
    assert "(C)" not in shown


def test_papers_on_the_built_in_bank_of_0_2_open_whole(home):
    """The numbers and letters are those that 0.2.0 showed."""
    shutil.copytree(DATA / "format-2" / "home-builtin", home)
    picks = [("A", "0.000180"), ("B", "0.4753"), ("C", "4.2856"), ("D", "0.5078")]
    for number, (letter, value) in enumerate(picks, 1):
        assert f"({letter}) {value} " in flat(run("review", "--paper", 1, number).stdout)
    assert "Read as 0.000180. Trap: no-constant." in flat(run("review", 2).stdout)
    assert "0.001080" in run("review", "--bookmarks", 1).stdout
    resumed = flat(run("quiz", "--resume", input="-0.1695\n").stdout)
    assert "Read as 0.5651." in resumed
    assert "Read as 0.8331." in resumed
    assert "Score: 2/4" in resumed


def test_a_statement_of_0_2_is_shown_in_the_words_that_it_had():
    """The ticket, the letter and the words are those that 0.2.0 gave."""
    hand = {
        "form": "false",
        "ideas": [
            "nearest-centroid",
            "local-minimum",
            "centroid-is-mean",
            "objective",
            "partition",
        ],
        "truth": [1, 1, 1, 1, 0],
        "wordings": [2, 1, 1, 2, 2],
    }
    ticket = {"id": "cluster/k-means", "parameters": hand, "choice": False}
    ticket["style"] = "6148a86fe8624fab5186ee32ee8d7ee9"
    posed = pose_again(load_bank(), json.dumps(ticket), [])
    assert posed.answer == "A policyholder far from all the others is left out of every cluster."
    assert posed.letter == "E"


def test_every_wording_of_0_2_is_still_known():
    """If you reword a stem or a statement that 0.2.0 had, put its old words in old_wordings.py."""
    builtin, lines = load_bank(), (DATA / "format-2" / "wordings.jsonl").read_text().splitlines()
    for id, checksums in map(json.loads, lines):
        spec = as_worded(builtin, id).spec
        texts = {name: [x.true[:2], x.false[:2]] for name, x in spec.ideas.items()}
        texts["stem"] = spec.stem
        assert {x: crc32(json.dumps(texts[x]).encode()) for x in checksums} == checksums, id


def test_an_old_question_that_cannot_be_posed_as_it_was_says_so(format_2):
    """These answers were right, and the new formula would make them wrong."""
    original = LEAVES.read_text()
    edit(*EDITS["a new formula"])
    for view in (["review", "--paper", 1, 2], ["quiz", "--resume"]):
        assert "no longer be shown as it was asked" in said(*view, fails=True)
    assert "Score: 1/2" in said("review", "--paper", 1)
    LEAVES.write_text(original)
    restored = said("review", "--paper", 1, 2)
    edit(*EDITS["a new formula"])
    assert said("review", "--paper", 1, 2) == restored


def test_an_old_question_whose_idea_was_renamed_says_so(format_2):
    edit(IDEAS, "ideas.pruning", "ideas.cutting")
    assert "no longer be shown" in said("review", 2, fails=True)
    assert "Question 1 of 4" in said("quiz", "--misses", typed=["quit"])
    assert "Pruning." in said("progress")


def test_format_1_opens_whole(home):
    shutil.copytree(DATA / "format-1" / "home", home)
    rows = sql(home, "SELECT * FROM answers")
    assert run_json("progress")["attempts"] == 3
    reopened = flat(run("review", 1).stdout)
    assert " 24 " in reopened
    assert "Read as 2." in reopened
    run("quiz", "--misses", input="301\n")  # 1 + 24 + 23 + ... + 1
    assert sql(home, "PRAGMA user_version") == [(FORMAT,)]
    assert [row[:12] for row in sql(home, "SELECT * FROM answers LIMIT 3")] == rows
    assert "forward/complete" not in run("review").stdout
