import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from conftest import BANK, ROOT, flat, generate, run, run_json
from visits import SECRET, Tab, logged, seeded_quiz, serve

from srmdrill import load_bank
from srmdrill.questions import hands
from srmdrill.study.service import StudyService


@pytest.fixture
def quiz():
    path, questions = seeded_quiz("forward/to-size")
    return Tab(serve(), f"{path}/1"), questions


def test_a_quiz_from_a_trap_to_the_summary(quiz):
    tab, (first, second) = quiz
    trap, value = next(iter(first["traps"].items()))
    assert trap.replace("-", " ") in tab.press("Check", typed=value).text
    assert "Solution" not in tab.text
    assert "Only the first try scores" in tab.press("Check again", typed=first["answer"]).text
    yours, right = (x.text_content() for x in tab.page.iter("dd"))
    assert yours.endswith(f"={value}")
    assert right.endswith(f"={first['answer']}")
    assert "Correct" in tab.press("Next question").press("Check", typed=second["answer"]).text
    assert "1/2" in tab.press("See the summary").text
    assert run_json("progress")["traps"][0]["trap"] == trap
    assert "Question 1 of 10" in tab.press("Practise what you missed").text


def test_todays_quiz_starts_from_home_and_is_offered_again():
    tab = Tab(serve()).press("Start today")
    assert "Question 1 of 10" in tab.text
    assert Tab(serve()).follow("Go on with the quiz").text == tab.text


def test_a_double_click_counts_once(quiz):
    tab, _ = quiz
    assert "Hint 2" not in tab.press("Hint", twice=True).text
    tab.press("Check", typed="1", twice=True).press("Check again", typed="2", twice=True)
    assert "Not marked" not in tab.text
    assert "Question 2 of 2" in tab.press("Next question", twice=True).text
    tab.press("Skip", twice=True).press("Bookmark", twice=True)
    assert "Drop the bookmark" in tab.text
    assert [(x.typed, x.hints) for x in logged()] == [("1", 1), ("2", 1), ("", 0)]


def test_a_second_tab_cannot_use_up_a_try_that_it_has_not_seen(quiz):
    tab, (first, _) = quiz
    other = Tab(tab.client, tab.path)
    tab.press("Check", typed="1")
    assert "Not marked" in other.press("Check", typed=first["answer"]).text
    assert [x.typed for x in logged()] == ["1"]
    assert "Correct" in other.press("Check again").text  # What was typed is still there.


def test_a_restart_loses_nothing(quiz):
    tab, (first, _) = quiz
    before = tab.press("Hint").press("Check", typed="1").text
    tab.client = serve()
    assert tab.reload().text == before
    tab.client = serve()
    assert "Correct" in tab.press("Check again", typed=first["answer"]).text
    assert [x.tries for x in logged()] == [1, 2]


def test_what_cannot_be_read_costs_no_try(quiz):
    tab, _ = quiz
    assert "Not marked" in tab.press("Check", typed="3 +").text
    assert tab.page.get_element_by_id("typed").value == "3 +"
    assert not logged()


def test_the_reading_is_the_same_for_right_and_wrong(quiz):
    tab, (first, _) = quiz
    for value in (int(first["answer"]), 7):
        reply = tab.client.post(f"{tab.path}/reading", data={"typed": f"{value - 2} + 2"})
        assert reply.json == {"value": str(value)}
    assert [*tab.client.post(f"{tab.path}/reading", data={"typed": "3 +"}).json] == ["problem"]
    assert not logged()


def test_misses_and_bookmarks_come_back(quiz):
    tab, (first, _) = quiz
    title = BANK[first["id"]].title
    tab.press("Skip").press("Bookmark")
    for kind in ("bookmarks", "misses"):
        assert first["answer"] in tab.go(f"review/{kind}").follow(title).text
    tab.go("review/misses").press("Answer the latest").press("Check", typed=first["answer"])
    assert title not in tab.go("review/misses").text
    tab.go("review/bookmarks").follow(title).press("Drop the bookmark")
    assert title not in Tab(tab.client, "review/bookmarks").text
    assert title in tab.press("Bookmark").go("review/bookmarks").text


def test_progress_of_format_1_opens(home):
    shutil.copytree(ROOT / "tests/data/format-1/home", home)
    tab = Tab(serve(), "progress")
    assert f"{run_json('progress')['attempts']} answers recorded" in tab.text
    miss = tab.go("review/misses").page.xpath("//ul//a/@href")[0]
    assert "Drop the bookmark" in tab.go(miss).press("Bookmark").text


def test_an_answer_that_cannot_be_stored_is_not_marked(quiz, home):
    tab, (first, _) = quiz
    file = home / "progress.sqlite3"
    sound = file.read_bytes()
    file.write_bytes(b"damaged")
    reply = tab.client.post(tab.path, data={"try": 1, "typed": first["answer"]})
    assert (reply.status_code, file.read_bytes()) == (503, b"damaged")
    file.write_bytes(sound)
    assert "Correct" in tab.press("Check", typed=first["answer"]).text


@pytest.mark.parametrize(
    ("path", "fields", "message"),
    [
        ("quiz/", {"n": "0"}, "from 1 to 500"),
        ("quiz/", {"n": "ten"}, "from 1 to 500"),
        ("quiz/", {"selector": "forwad"}, "forward"),
        ("quiz/gone/1", {}, "no longer kept"),
        ("exam/gone/0/form", {}, "no longer kept"),
        ("progress", {"date": "2001-01-01"}, "has passed"),
    ],
)
def test_bad_forms_are_explained(path, fields, message):
    reply = serve().post(f"/{SECRET}/{path}", data=fields)
    assert reply.status_code in (400, 404)
    assert message in reply.text


def test_a_refused_form_comes_back_as_it_was_filled_in():
    tab = Tab(serve(), "quiz/").press("Start the quiz", selector=["halving", "kind:concept"], n=7)
    assert "No question of that kind" in tab.text
    assert sorted(filter(all, tab.page.forms[0].form_values())) == [
        ("n", "7"),
        ("selector", "halving"),
        ("selector", "kind:concept"),
    ]
    assert "Mastery" in tab.go("progress").press("Save", date="2001-01-01").text
    assert "2090-05-17" in tab.press("Save", date="2090-05-17").source
    tab.press("Remove")
    assert run_json("progress")["plan"] is None


def test_hint_and_skip_can_be_typed(quiz):
    tab, _ = quiz
    assert "Hint 1" in tab.press("Check", typed="hint").text
    assert "Solution" in tab.press("Check", typed="Skip").text
    assert [(x.verdict, x.hints) for x in logged()] == [("skipped", 1)]


def test_a_repeated_answer_costs_no_try_and_yours_shows_the_latest(quiz):
    tab, (first, _) = quiz
    one, other, *_ = dict.fromkeys(first["traps"].values())
    assert "just tried" in tab.press("Check", typed=one).press("Check", typed=f"{one}.0").text
    assert next(tab.press("Check", typed=other).page.iter("dd")).text_content().endswith(other)


def test_a_recurring_trap_is_told_in_words_and_does_not_take_over_the_quiz():
    args = ["forward/to-size", "-n", 3, "--seed", 1]
    run("quiz", *args, input="\n".join(x["traps"]["last-step"] for x in generate(*args)))
    tab = Tab(serve())
    for page in ("progress", "quiz/"):
        assert "You stopped one step short." in tab.go(page).text
    for page in ("progress", ""):
        name = tab.go(page).press("Start today").path.split("/")[-2]
        assert StudyService(BANK, None).quiz(name).machine.state.selectors == ()


def test_every_miss_is_listed_and_any_one_can_be_answered_again():
    args = ["exhaustive", "forward", "-n", 53, "--seed", 1]
    questions = generate(*args)
    run("quiz", *args, input="bookmark\nskip\n" * 53)
    tab = Tab(serve(), "review/misses")
    assert "1 to 50 of 53" in tab.text
    rows = [flat(x.text_content()) for x in tab.follow("Older").page.xpath("//main//li")]
    assert len(rows) == 3
    assert flat(questions[0]["prompt"])[:40] in rows[-1]
    assert "Question 1 of 1" in tab.press("Answer again").text
    assert "Correct" in tab.press("Check", typed=questions[2]["answer"]).text
    assert "Question 1 of 53" in tab.go("review/bookmarks").press("Answer the latest").text
    assert "latest 50 of 52" in flat(run("review").stdout)
    assert "Question 1 of 53" in run("quiz", "--bookmarks", input="quit\n").stdout
    again = run("review", 52, "--again", input=questions[0]["answer"])
    assert "Score: 1/1" in again.stdout


def test_old_questions_of_a_bank_that_has_changed_fail_no_page(home):
    shutil.copytree(ROOT / "tests/data/format-2/home", home)
    shutil.copytree(ROOT / "tests/data/format-2/study-bank", "bank")
    Path("bank/trees/leaves.toml").unlink()
    bank = load_bank("bank")
    with closing(sqlite3.connect(home / "progress.sqlite3")) as db, db:
        for table in ("answers", "kept"):
            db.execute(f"UPDATE {table} SET bank = ?", [bank.identity])
    tab = Tab(serve(bank), "progress")
    assert "Splits for depth." in tab.text
    assert "no longer be shown" in tab.go("review/misses").follow("trees/leaves").text
    assert "Solution" in tab.go("review/misses").follow("Ideas about trees").text
    assert "Score: 1/2" in tab.go("exam/").follow("Paper 1").text
    assert "no longer be shown" in tab.follow("Go through the misses").text
    assert "because of question 1" in tab.go("exam/").follow("Resume the paper").text
    assert "Question 1 of" in tab.go("exam/").press("Start a new", n=2).press("Give it up").text


def test_four_statements_have_four_buttons(monkeypatch):
    for name, form in hands.FORMS.items():
        monkeypatch.setitem(hands.FORMS, name, form._replace(share=name == "four"))
    path, (question,) = seeded_quiz("simple/scatter-ideas", 1)
    tab = Tab(serve(), f"{path}/1")
    assert tab.page.xpath("//@data-member") == ["I", "II", "III", "IV", ""]
    tab.press("Check", typed="".join("FT"[each["true"]] for each in question["statements"]))
    assert [each.verdict for each in logged()] == ["correct"]
