"""The tutor finds a slip at any stage of any calculation, and common slips are named."""

import math
import re

import pytest
from conftest import BANK, CALCULATIONS, flat, run
from scipy import stats

from srmdrill.base.errors import SrmdrillError, Unreadable
from srmdrill.document.text import plain, plain_line
from srmdrill.formula.numbers import Real, exact
from srmdrill.questions.calculation import written
from srmdrill.questions.posed import Posed
from srmdrill.study.tutor import Tutor

SUMS = {"n": 7, "xbar": 14.5, "ybar": 24.1, "sxx": 110, "sxy": 130, "syy": 239, "level": 99}
SLOPE = 130 / 110
S = math.sqrt((239 - SLOPE * 130) / 5)
T = stats.t.ppf(0.995, 5)


def limit(slope=SLOPE, s=S, t=T):
    return f"{slope + t * s / math.sqrt(110):.3f}"


@pytest.fixture(scope="module")
def posed():
    return Posed.of(BANK["simple/sums-to-limit"].at(**SUMS))


def finding(posed, theirs, *replies):
    return flat(plain(Tutor(BANK, posed, theirs).step(replies).finding))


def test_a_keying_slip_is_found_and_the_rest_is_judged(posed):
    assert posed.grade(limit(s=4.312)).verdict == "wrong"
    text = finding(posed, limit(s=4.312), "1.182", "4.312")
    assert "departs at the residual standard error" in text
    assert f"{S:.3f}" in text
    assert "the rest of your method was right" in text
    assert "a second slip" in finding(posed, limit(s=4.312, t=3.032), "1.182", "4.312")


def test_rounded_values_are_carried_forward(posed):
    replies = ["1.2", "4.1", "0.39", "4.03"]
    assert "rounded too early" in finding(posed, f"{1.2 + 4.03 * 0.39:.3f}", *replies)


def test_a_slip_in_the_last_step_or_in_a_stage_that_was_passed(posed):
    replies = [f"{x:.4f}" for x in (SLOPE, S, S / math.sqrt(110), T)]
    assert "Every stage agrees" in finding(posed, "9.9", *replies)
    assert "a stage where you gave no value" in finding(posed, "9.9", "pass", *replies[1:])


def test_the_basic_family_behind_the_stage_is_offered(posed):
    assert Tutor(BANK, posed, "9.9").step(["pass", "pass", "0.9"]).basics in BANK


def test_an_unreadable_reply_and_a_changed_question(posed):
    with pytest.raises(Unreadable):
        Tutor(BANK, posed, "9.9").step(["banana"])
    with pytest.raises(SrmdrillError, match="has changed"):
        Tutor(
            BANK,
            Posed(**{x: getattr(posed, x) for x in posed.__struct_fields__} | {"stages": ()}),
            "9",
        )


@pytest.mark.parametrize("id", CALCULATIONS)
def test_every_calculation_can_be_gone_through(id):
    variant = BANK[id].draw(3)
    posed, scope = Posed.of(variant), variant.case.scope
    tutor, replies = Tutor(BANK, posed, "98765"), []
    for step, stage in zip([*variant.stage_labels][:-1], posed.stages, strict=False):
        asked = tutor.step(replies)
        assert stage.label in asked.ask
        if isinstance(scope[step], Real):
            slipped = written(scope[step] * exact(1.5) + (1 if scope[step] >= 0 else -1))
            found = plain(tutor.step([*replies, slipped]).finding)
            assert flat(f"departs at {stage.label}") in flat(found)
        assert not re.search(
            r"\b(each|slice|where|column|join|take)\(", plain_line(variant.step_working(step))
        )
        replies.append("yes" if asked.is_yes_or_no else stage.value)
    last = tutor.step(replies)
    assert last.finding
    assert all(outcome == "right" for *_, outcome in last.done)


@pytest.mark.parametrize(
    ("typed", "slip"),
    [
        (f"-{limit()}", "wrong-sign"),
        (f"{S:.3f}", "stopped-early"),
        (f"{SLOPE + T * S / 110:.3f}", "missed-root"),
    ],
)
def test_common_slips_are_named(posed, typed, slip):
    assert posed.grade(typed).traps == [slip]
    assert "You " in run("learn", f"trap:{slip}").stdout


def test_few_chance_values_are_taken_for_a_mistake():
    variants = [BANK[id].draw(id) for id in CALCULATIONS]
    rounded = [x for x in variants if x.record.kind == "number" and x.record.places]
    verdicts = [
        x.grade(f"{float(x.record.answer) * (1 + i / 403):.{x.record.places}f}").verdict
        for x in rounded
        if x.record.answer[-1].isdigit()
        for i in range(-60, 61)
    ]
    assert verdicts.count("trapped") / len(verdicts) <= 0.015


def test_no_stage_is_asked_for_where_the_answer_cannot_be_determined():
    posed = Posed.of(BANK["walk/interval-to-limit"].at(told="mean"))
    assert [stage.value for stage in posed.stages] == [posed.answer]
    assert "is not given" in finding(posed, "12")


def test_a_complement_and_a_common_logarithm_are_named():
    variant = BANK["binary/solve-input"].draw(1)
    slips = {slip.name: variant.grade(slip.value).traps for slip in variant.slips}
    assert slips["common-logarithm"] == ["common-logarithm"]
    shares = (BANK["single-tree/gini"].draw(seed) for seed in range(20))
    verdicts = {x.grade(f"1 - {x.record.answer}").verdict for x in shares}
    assert verdicts <= {"trapped", "correct"}


@pytest.mark.parametrize("spelling", ["{}, {} and {}", "a = {}, b = {}, and c = {}", "({} {} {})"])
def test_a_list_is_read_as_people_type_it_and_its_wrong_value_is_named(spelling):
    variants = (BANK[id].draw(1) for id in CALCULATIONS)
    variant = next(x for x in variants if x.stages[0].value.count(",") == 2 and x.stages[1:])
    first, _, third = variant.stages[0].value.split(", ")
    text = finding(Posed.of(variant), "98765", spelling.format(first, 4321, third))
    assert "look again at your 4321." in text


def test_right_numbers_with_the_wrong_decision():
    posed = Posed.of(BANK["binary/interval-to-test"].draw(1))
    number, decision = posed.answer.split(", ")
    other = "do not reject" if decision == "reject" else "reject"
    replies = [stage.value for stage in posed.stages[:-1]]
    assert "not what you concluded" in finding(posed, f"{number}, {other}", *replies)
