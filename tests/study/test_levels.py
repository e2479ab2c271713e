"""The coach moves a learner up and back, and easy answers do not inflate readiness."""

from random import Random

import pytest
import synthetic
from conftest import BANK, flat, generate, run, run_json
from study.test_coach import START, answered, quiz
from terminal.test_exam import converse
from terminal.test_quiz import terminal
from web.visits import Tab, serve

from srmdrill import load_bank
from srmdrill.bank.blueprint import blueprint
from srmdrill.bank.selection import select
from srmdrill.base.names import topic_of
from srmdrill.study.attempt import Attempt
from srmdrill.study.learner import Learner
from srmdrill.study.levels import basics_to_practise, topic_level
from srmdrill.study.memory import study_day
from srmdrill.study.readiness import Readiness
from srmdrill.study.service import StudyService

CHAIN, BASIC = "glm/chain-2", "glm/sum-2"
SUMS = ["glm", "kind:calculation"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return synthetic.write_bank(tmp_path_factory.mktemp("levels"), levels=True)


def first_try(id, right=True, hints=0, traps=(), possible=()):
    verdict = "correct" if right else "trapped" if traps else "wrong"
    return Attempt(START, id, {}, "", verdict, [*traps], [*possible], 1, hints, 1, choices=5)


def levels(variants):
    return [variant.question.spec.level for variant in variants]


def test_three_families_solved_move_a_topic_up(bank):
    learner = Learner()
    for attempt, level in [
        (first_try("glm/sum-0"), 1),
        (first_try("glm/sum-0"), 1),
        (first_try("glm/sum-1", hints=1), 1),
        (first_try("glm/sum-2", right=False), 1),
        (first_try("glm/sum-3"), 1),
        (first_try("glm/chain-0"), 2),
        (first_try("glm/chain-1"), 2),
        (first_try("glm/chain-2"), 3),
    ]:
        learner.observe(attempt)
        assert topic_level(bank, learner, "glm") == level
    assert topic_level(bank, learner, "simple") == 1


def test_the_coach_waits_for_the_basics_and_then_moves_up(bank):
    assert levels(quiz(bank, Learner(), 6, selectors=SUMS)) == [1, 1, 1, 2, 2, 2]
    assert 3 in levels(quiz(bank, Learner(), 14, selectors=SUMS))
    assert {*levels(quiz(bank, Learner(), 25, right=lambda *_: False, selectors=SUMS))} == {1}


@pytest.mark.parametrize(
    "selectors", [[CHAIN, "glm/sum-0"], ["glm", "level:3"], ["trap:glm/slip-4"]]
)
def test_particular_selectors_give_what_they_select(bank, selectors):
    ids = select(bank, selectors)
    asked = quiz(bank, Learner(), len(ids), right=lambda *_: False, selectors=selectors)
    assert {variant.id for variant in asked} == {*ids}


def test_a_newcomer_opens_with_a_fit_count_and_stays_at_the_first_level():
    asked = quiz(BANK, Learner(), right=lambda *_: False)
    assert asked[0].id in select(BANK, ["fit-counts"])
    for variant in (each for each in asked if not each.ideas):
        assert levels([variant]) == [topic_level(BANK, Learner(), topic_of(variant.id))]


def test_a_trap_in_a_chain_leads_back_to_its_basic_family_once(bank):
    learner = Learner()
    answered(learner, bank[BASIC].draw(0), 0, True)
    answered(learner, bank[CHAIN].draw(0), 0, False, ["slip-2"])
    assert quiz(bank, learner, 1, selectors=["simple"])[0].id != BASIC
    assert quiz(bank, learner, 1)[0].id == BASIC
    assert not [*basics_to_practise(bank, learner, [])]


def test_every_borrowed_trap_leads_to_a_family_that_its_chain_uses():
    checked = 0
    for id in select(BANK, ["kind:calculation"]):
        used = BANK.spec(id).uses.values()
        for trap in {x for each in used for x in BANK.skills(each)} & BANK.skills(id).keys():
            learner = Learner()
            learner.observe(first_try(id, right=False, traps=[trap]))
            found = {*basics_to_practise(BANK, learner, [])}
            assert found <= {*used}
            checked += bool(found)
    assert checked > 100


def test_going_back_reads_few_files_however_many_traps_caught_the_learner():
    learner = Learner()
    for id in select(BANK, ["kind:calculation"]):
        learner.observe(first_try(id, right=False, traps=BANK.skills(id)))
    chain = next(id for id in select(BANK, ["glm", "kind:calculation"]) if BANK.spec(id).uses)
    learner.observe(first_try(chain, right=False, traps=BANK.skills(chain)))
    unread = load_bank()
    (asked,) = quiz(unread, learner, 1)
    assert asked.id in BANK.spec(chain).uses.values()
    assert len(unread.folders[0]._questions) < len(unread) / 5


def waiting(bank):
    study = StudyService(bank, None)
    return [*dict.fromkeys(basics_to_practise(bank, study.learner(), study.referrals().values()))]


def test_the_tutor_sends_a_learner_back_in_the_terminal(folder, bank):
    own = ["--bank", folder]
    child = terminal(CHAIN, "-n", "1", *map(str, own))
    converse(child, ("Type a", "1"), ("type find", "find"), ("the sum", "1"), ("departs", "quit"))
    child.expect_exact("Score: 0/1")
    assert waiting(bank) == [BASIC]
    run("quiz", "-n", 1, *own, input="1\n")
    assert StudyService(bank, None).store.attempts()[-1].family == BASIC
    assert waiting(bank) == []


def test_the_tutors_page_sends_a_learner_back_once_however_often_it_is_loaded(folder, bank):
    run("quiz", CHAIN, "-n", 1, "--bank", folder, input="1\n")
    tab = Tab(serve(bank))
    tab.go("").follow("Review").follow("A sum, doubled")
    found = f"{tab.path}?find&reply=1"
    assert "Practise that stage" in tab.go(found).text
    assert waiting(bank) == [BASIC]
    run("quiz", BASIC, "-n", 1, "--bank", folder, input="1\n")
    tab.go(found)
    assert waiting(bank) == []


def test_a_recurring_common_slip_brings_back_one_family(bank):
    learner, ids = Learner(), [f"simple/sum-{i}" for i in range(8)]
    for i, id in enumerate(ids):
        traps = ["wrong-sign"] if i in (5, 6) else []
        learner.observe(first_try(id, not traps, traps=traps, possible=["wrong-sign"]))
    assert learner.recurring_traps() == ["wrong-sign"]
    assert [x.id for x in quiz(bank, learner) if x.id in ids] == [ids[6]]


def test_a_common_slip_is_never_offered_as_a_selector():
    drill = ["simple/slope", "-n", 3, "--seed", 1]
    typed = "".join(f"{-float(each['answer'])}\n" for each in generate(*drill))
    said = run("quiz", *drill, input=typed).stdout + run("progress", "--all").stdout
    assert run_json("progress")["traps"][0]["trap"] == "wrong-sign"
    assert "trap:wrong-sign" not in said + run("learn", "wrong-sign").stdout
    tab = Tab(serve())
    for page in ("", "quiz/", "progress"):
        assert 'value="trap:wrong-sign"' not in tab.go(page).source


def test_progress_shows_each_topics_level(folder, bank):
    own = ["--bank", folder]
    drill = ["glm/sum-0", "glm/sum-1", "glm/sum-2", "-n", 3, "--seed", 1, *own]
    run("quiz", *drill, input="".join(f"{each['answer']}\n" for each in generate(*drill)))
    found = {x["topic"]: (x["level"], x["top_level"]) for x in run_json("progress", *own)["topics"]}
    assert (found["glm"], found["knn"], found["forward"]) == ((2, 3), (1, 2), (1, 1))
    said = flat(run("progress", *own).stdout)
    assert "Level 2: glm " in said and "Level 1" not in said  # No other topic is started.
    assert "3/23 L2" in flat(run("progress", "--all", *own).stdout)
    assert "<td>3/23</td><td>2/3</td>" in Tab(serve(bank)).go("progress").source


@pytest.mark.parametrize("seed", range(3))
def test_one_who_is_perfect_only_at_level_1_is_not_told_that_they_are_ready(seed):
    """They get three in ten of the harder calculations right."""
    counts, rng, learner = blueprint(BANK).counts, Random(seed), Learner()
    counts = {id: count for id, count in counts.items() if not BANK.is_concept(id)}
    easy = [id for id in counts if BANK.spec(id).level == 1]
    hard = {id: count for id, count in counts.items() if id not in easy}
    true = 1 - 0.7 * sum(hard.values()) / sum(counts.values())

    def readiness():
        return Readiness(BANK, learner, study_day(START))

    for id in rng.choices([*hard], [*hard.values()], k=200):
        learner.observe(first_try(id, rng.random() < 0.3))
    before = readiness().estimate(hard).score
    for id in rng.choices(easy, k=200):
        learner.observe(first_try(id))
    assert readiness().estimate(hard).score == before
    assert readiness().estimate_if_known(counts, 30).score == pytest.approx(true, abs=0.1)
    learner.evidence = [each for each in learner.evidence if each.family in easy]
    assert readiness().estimate_if_known(counts, 30) is None
