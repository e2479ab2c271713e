"""What an answer does and does not show about the learner."""

import re
from random import Random

import pytest
from conftest import BANK, CALCULATIONS
from msgspec.structs import replace

from srmdrill.base.names import NOT_GIVEN, NUMERALS, show_names
from srmdrill.grading.grader import grade, skills_shown
from srmdrill.grading.record import SkillsShown

LIMIT = BANK["simple/prediction-interval"].at(
    n=14, b0=1.2, b1=1.05, s=5.7, xbar=15.5, sx=2, x0=12, level=90
)


def shown(record, text):
    return skills_shown(record, grade(record, text))


@pytest.mark.parametrize(
    ("text", "traps"),
    [
        # The table gives 1.7823 for 12 degrees of freedom, and 1.7709 for 13. Sxx is 52, not 56.
        ("13.8+1.7823*5.7*sqrt(1+1/14+12.25/56)", []),
        ("13.8 + 1.78*6.483 = 25.34", []),
        ("13.8+1.7709*5.7*sqrt(1+1/14+12.25/52)", ["wrong-df"]),
        ("13.8 + 11.54", ["wrong-df"]),
        ("25.34", ["wrong-df"]),
    ],
)
def test_a_trap_is_not_named_against_work_that_avoids_it(text, traps):
    result = LIMIT.grade(text)
    assert result.verdict != "correct" and result.traps == traps
    assert "rounded too early" not in result.feedback


@pytest.mark.parametrize("id", CALCULATIONS)
def test_each_trap_has_a_line_to_set_beside_the_right_one(id):
    for variant in map(BANK[id].draw, range(2)):
        for trap, value in variant.record.traps.items():
            yours, right = variant.working(trap), variant.working()
            if variant.record.kind == "number":
                assert right and yours != right, trap
                typed = variant.grade(re.split("[=≈]", yours)[0])
                assert trap in typed.traps or typed.verdict != "wrong" or typed.value != value


def test_skills_have_the_names_that_progress_tracks():
    assert BANK["forward/to-size"].skills["starting-fit"] == "starting-fit"
    assert "simple/wrong-df" in LIMIT.skills
    assert LIMIT.skills == LIMIT.record.skills
    question = BANK["shrinkage/lasso-identity"]
    for seed in range(5):
        variant = next(question.fresh(Random(seed), ["shrinkage/past-zero"]))
        assert "shrinkage/past-zero" in variant.skills


def test_a_calculation_shows_only_what_its_value_tells():
    record = LIMIT.record
    assert shown(record, "25.41") == SkillsShown(held=LIMIT.skills)
    assert shown(record, "25.34") == SkillsShown(missed=["simple/wrong-df"])
    assert shown(record, "1000") == skills_shown(record, None) == SkillsShown()
    alike = replace(record, traps={"wrong-df": "25.34", "one-tail": "25.34"})
    assert shown(alike, "25.34") == SkillsShown(suspected=["simple/wrong-df", "simple/one-tail"])
    value, pair = next(iter(record.doubles.items()))
    assert shown(record, value) == SkillsShown(missed=[f"simple/{trap}" for trap in pair])


def test_statements_show_only_the_ideas_that_were_judged():
    pool = BANK[next(id for id in BANK if id not in CALCULATIONS)]
    lists = (pool.draw(seed, given={"form": "list"}, choice=True) for seed in range(9))
    three = next(each for each in lists if each.letter != "E")
    first, *others = three.skills
    assert shown(three.record, NOT_GIVEN) == shown(three.record, "E") == SkillsShown()
    flipped = show_names(three.answer ^ {NUMERALS[0]})
    assert shown(three.record, flipped) == SkillsShown(held=others, missed=[first])
    five = pool.draw(0, given={"form": "true"})
    right = "ABCDE".index(five.letter)
    missed = [five.skills[right - 1], five.skills[right]]
    assert shown(five.record, "ABCDE"[right - 1]) == SkillsShown(missed=missed)


def test_a_kind_of_answer_states_its_own_tolerance():
    count = BANK["forward/to-size"].at(p=10, q=4, count_start=1).kind
    assert (count.accepted, count.margin, count.tolerances()[0]) == ("", "", ("35", "0"))
    assert count.counts_as("30+4", "34") and not count.counts_as("34.4", "34")
    low, high = LIMIT.record.accept
    kind = LIMIT.kind
    assert kind.accepted == f"{low} to {high}"
    assert float(kind.margin.removeprefix("±")) == pytest.approx(float(high) - 25.41)
    assert kind.tolerances()[0] == ("25.41", kind.margin.removeprefix("±"))
    assert kind.counts_as("30.02", "30") and not kind.counts_as("30.2", "30")


def test_a_choice_that_is_a_number_can_be_typed_as_any_number_is():
    variant = BANK["shrinkage/lasso-budget"].draw(1)
    key = variant.record.answer
    for typed in (f"{variant.letter} ({key})", f"RSS = {key}", f"{key}.0"):
        assert variant.grade(typed).verdict == "correct"
