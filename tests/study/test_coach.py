"""The coach and readiness, on a bank of the syllabus's shape."""

import json
import time
from datetime import date, datetime, timedelta
from itertools import islice
from random import Random

import pytest
import synthetic
from conftest import BANK, flat, generate, run, run_json
from web.visits import Tab, serve

from srmdrill import load_bank
from srmdrill.bank.blueprint import blueprint
from srmdrill.bank.selection import select
from srmdrill.base.names import topic_of
from srmdrill.grading.record import Grade
from srmdrill.study.attempt import Attempt
from srmdrill.study.coach import Coach
from srmdrill.study.learner import Learner
from srmdrill.study.memory import study_day
from srmdrill.study.readiness import Readiness
from srmdrill.study.turn import Try, Turn

START, DAY = datetime(2027, 1, 4, 19).timestamp(), 86_400


def answered(learner, variant, day, right, traps=()):
    missed = [] if right else [*(traps or variant.ideas)]
    grade = Grade("correct" if right else "wrong", "", missed, "", double=len(missed) > 1)
    attempt = Turn(variant.id, "").attempt(variant.record, START + day * DAY, "quiz", "", grade)
    learner.observe(attempt)
    return Turn(variant.id, "", [Try(attempt, grade)])


def quiz(bank, learner, n=10, day=0, right=lambda *_: True, selectors=(), seed=1):
    coach, turns, asked = Coach(bank, select(bank, selectors), n, Random(seed)), [], []
    for position in range(n):
        asked.append(coach.ask(learner, turns, study_day(START + day * DAY)))
        turns.append(answered(learner, asked[-1], day, right(position, asked[-1])))
    return asked


@pytest.mark.parametrize("right", [True, False])
def test_a_newcomer_opens_with_a_fit_count_and_samples_every_area(bank, right):
    asked = quiz(bank, Learner(), right=lambda *_: right)
    assert topic_of(asked[0].id) in synthetic.FIT_COUNTS
    assert {bank.area_of(variant.id) for variant in asked[:5]} == set(bank.areas)


def test_the_first_question_reads_few_files(folder, bank):
    learner = Learner()
    quiz(bank, learner, 60)
    for day in (0, 30):
        unread = load_bank(folder)
        Coach(unread, select(unread), 10, Random(1)).ask(learner, [], study_day(START + day * DAY))
        assert 0 < len(unread.folders[0]._questions) < len(unread) / 3


@pytest.mark.parametrize(("missed", "returns"), [(0, 3), (4, 5)])
def test_a_miss_returns_as_a_fresh_variant(bank, missed, returns):
    asked = quiz(bank, Learner(), 6, right=lambda i, _: i != missed, selectors=["glm"])
    assert asked[returns].id == asked[missed].id
    assert asked[returns].parameters != asked[missed].parameters


def test_due_families_then_traps_then_new_ones():
    learner = Learner()
    answered(learner, BANK["select/aic"].draw(1), 0, True)
    for seed in range(2):
        variant = next(BANK["budget/feasible"].fresh(Random(seed), ["strict-budget"]))
        answered(learner, variant, 30, False, ["strict-budget"])
    asked = quiz(BANK, learner, 5, day=30)
    assert [variant.id for variant in asked[:2]] == ["select/aic", "budget/feasible"]
    assert "strict-budget" in asked[1].traps
    assert len({variant.id for variant in asked}) == 5


def test_an_adaptive_quiz_repeats_nothing_while_it_can():
    asked = quiz(BANK, Learner(), 17, selectors=["exhaustive/all"])
    assert len({variant.parameters["p"] for variant in asked}) == 17


@pytest.mark.parametrize("n", [3, 4, 8, 10, 13])
def test_one_who_misses_everything_still_moves_on(bank, n):
    learner, met = Learner(), set()
    for day in range(12):
        new = 0
        for variant in quiz(bank, learner, n, day, right=lambda *_: False, seed=day):
            new += not met.issuperset(subjects := variant.ideas or [variant.id])
            met.update(subjects)
        assert new >= 0.4 * n


def test_the_button_on_home_moves_on_however_often_one_trap_catches_the_learner(monkeypatch):
    """They take three quizzes a day, and answer rightly unless they can regress x on y."""
    drawn, ask = [], Coach.ask
    monkeypatch.setattr(Coach, "ask", lambda *args: drawn.append(ask(*args)) or drawn[-1])
    monkeypatch.setattr(time, "time", lambda: START)
    drill = ["trap:simple/x-on-y", "-n", 3, "--seed", 1]
    falls = "".join(f"{each['traps']['x-on-y']}\n" for each in generate(*drill))
    run("quiz", *drill, input=falls)
    tab, met, caught = Tab(serve()), {each["id"] for each in generate(*drill)}, 0
    for taken in range(6):
        monkeypatch.setattr(time, "time", lambda day=taken // 3: START + day * DAY)
        assert run_json("progress")["traps"][0]["trend"] == "recurring"
        tab.go("").press("Start today's quiz")
        new = 0
        for number in range(1, 11):
            assert f"Question {number} of 10" in tab.text
            variant, record = drawn[-1], drawn[-1].record
            new += not met.issuperset(subjects := variant.ideas or [variant.id])
            met.update(subjects)
            caught += "x-on-y" in record.traps
            typed = record.traps.get("x-on-y") or record.letter or record.answer
            for fields in ({"typed": typed, "try": 1}, {"skip": ""}, {"next": ""}):
                sent = tab.client.post(tab.path, data=fields, follow_redirects=True)
            tab.go(sent.request.script_root + sent.request.path)
        assert new >= 4
    assert caught >= 12


def test_a_question_that_moves_on_shows_a_new_idea_though_others_are_due(bank):
    learner, pool = Learner(), bank["glm/pool-0"]
    for variant in islice(pool.fresh(Random(0)), 40):
        answered(learner, variant, 0, False, variant.ideas)
    answered(learner, bank["glm/sum-0"].draw(0), 0, False)
    del learner.ideas[pool.ideas[0]]
    review = answered(Learner(), bank["glm/sum-0"].draw(1), 1, True)
    for seed in range(5):
        coach = Coach(bank, select(bank, [pool.id, "glm/sum-0"]), 2, Random(seed))
        assert pool.ideas[0] in coach.ask(learner, [review], study_day(START + DAY)).ideas


def test_the_last_unmet_idea_is_asked_at_once(bank):
    learner = Learner()
    for id in select(bank):
        for variant in islice(
            bank[id].endless(Random(0), (), False), 40 if bank.is_concept(id) else 1
        ):
            answered(learner, variant, 0, True)
    last = bank["glm/pool-0"].ideas[0]
    del learner.ideas[last]
    for seed in range(5):
        coach = Coach(bank, select(bank), 10, Random(seed))
        assert last in coach.ask(learner, [], study_day(START)).ideas


def test_time_goes_to_the_weak_area(bank):
    def trees(weak):
        learner, right = Learner(), lambda _, x: (bank.area_of(x.id) == "trees") != weak
        asked = [x for day in range(8) for x in quiz(bank, learner, 10, day, right, seed=day)]
        return sum(bank.area_of(variant.id) == "trees" for variant in asked)

    assert trees(weak=True) > 2 * trees(weak=False)


@pytest.mark.parametrize("seed", range(8))
def test_a_missed_idea_returns_in_other_words_and_company(bank, seed):
    learner, first = Learner(), bank["glm/pool-0"].draw(seed)
    missed = first.record.statements[0]
    answered(learner, first, 0, False, [missed.idea])
    assert learner.due(study_day(START + DAY)) == {first.id: [missed.idea]}
    (again,) = quiz(bank, learner, 1, day=1, seed=seed)
    assert {x.idea: x.text for x in again.record.statements}[missed.idea] != missed.text
    assert not set(again.ideas) <= set(first.ideas)


def test_statements_get_one_try_and_feedback_on_each(folder):
    args = ["glm/pool-0", "-n", 8, "--seed", 2, "--bank", folder]
    questions = generate(*args)
    position = next(i for i, each in enumerate(questions) if each["kind"] == "statements")
    one, *others = statements = questions[position]["statements"]
    typed = "".join("FT"[x] for x in (not one["true"], *(x["true"] for x in others)))
    earlier = "".join(f"{each['answer']}\n" for each in questions[:position])
    text = flat(run("quiz", *args, input=f"{earlier}{typed}\n").stdout)
    assert all(text.count(each["why"]) == 1 for each in statements)
    assert text.count("you had it backwards") == 1
    report = run_json("progress", "--bank", folder)
    assert [x["idea"] for x in report["ideas"] if x["backwards"]] == [one["idea"]]
    assert report["traps"] == []


def test_several_banks_share_each_ones_history():
    run("new", "own")
    both = ["--bank", "own", "--bank", "builtin"]
    run("quiz", "trees/leaves", "exhaustive/all", "-n", 2, "--seed", 1, *both, input="0\n0\n")
    assert [run_json("progress", *x)["attempts"] for x in (both, both[:2], [])] == [2, 1, 1]


def test_the_interval_is_honest_for_learners_of_known_skill(bank):
    """Each knows a fixed share of the answers, and guesses among five otherwise."""
    counts, rng, held = blueprint(bank).counts, Random(1), 0
    calculations = {id: count for id, count in counts.items() if not bank.is_concept(id)}
    for _ in range(60):
        learner, true = Learner(), 0.2 + 0.8 * rng.uniform(0.15, 0.85)
        for id in rng.choices([*calculations], [*calculations.values()], k=100):
            verdict = "correct" if rng.random() < true else "wrong"
            learner.observe(Attempt(START, id, {}, "", verdict, [], [], 1, 0, 1, choices=5))
        estimate = Readiness(bank, learner, study_day(START)).estimate(calculations)
        held += estimate.low <= true <= estimate.high
        assert estimate.high - estimate.low < 0.2
    assert 40 <= held <= 56  # 48, give or take 2.6 standard deviations.


def test_progress_says_when_it_knows_too_little_and_plans_the_days(folder, bank, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: START)
    own = ["--bank", folder]
    run("quiz", "-n", 4, "kind:calculation", *own, input="0\n" * 4)
    assert "Too little is known" in run("progress", *own).stdout
    run("quiz", "exhaustive/all", "-n", 40, input="0\n" * 40)
    assert run_json("progress")["estimate"] is None
    exam = date(2027, 1, 4) + timedelta(weeks=8)
    report = json.loads(run("progress", "--exam-date", exam, "--json", *own).stdout)
    assert (report["estimate"], report["coverage"]["families_met"]) == (None, 4)
    plan = report["plan"]
    assert (plan["days"], plan["done_today"]) == (56, 4)
    assert f"quiz -n {plan['per_day'] - 4} " in report["next"]
    assert f"{plan['per_day']} questions a day" in flat(run("progress", *own).stdout)

    monkeypatch.setattr(time, "time", lambda: START + 40 * DAY)
    assert "--exam" in run_json("progress", *own)["next"]
    assert "has passed" in run("progress", "--exam-date", "2027-01-05", *own, fails=True).stderr
    assert "year first" in run("progress", "--exam-date", "3/5/2027", *own, fails=True).stderr
    assert run_json("progress", "--exam-date", "none", *own)["plan"] is None
