"""A family's own slips are named in typed answers, and shape nothing else."""

import math
import re

import pytest
from conftest import BANK, CALCULATIONS, family, flat
from scipy import stats

from srmdrill.base.errors import BankError
from srmdrill.document.text import plain
from srmdrill.grading.slips import OWN_SLIP
from srmdrill.questions.posed import Posed
from srmdrill.study.tutor import Tutor

AREA = """
places = 2
[parameters]
r = { from = 2, to = 90 }
[steps]
square = "r^2"
answer = "3.14 * square"
[traps]
diameter = { square = "(2 * r)^2", mistake = "used the diameter" }
"""
SUMS = {"n": 7, "xbar": 14.5, "ybar": 24.1, "sxx": 110, "sxy": 130, "syy": 239, "level": 99}
SLOPE, RSS = 130 / 110, 239 - 130**2 / 110


def limit(divisor=5, df=5):
    return f"{SLOPE + stats.t.ppf(0.995, df) * math.sqrt(RSS / divisor / 110):.3f}"


def test_a_slip_is_named_and_changes_no_draw_and_no_choice():
    slip = '[slips]\n"doubled the radius, not squared it" = { square = "2 * r" }'
    bare, full = family(AREA, folder="bare"), family(AREA + slip, folder="full")
    assert bare.at(r=10).grade("62.80").verdict == "wrong"
    grade = full.at(r=10).grade("62.80")
    assert grade.traps == [OWN_SLIP]
    assert grade.feedback == "You get 62.80 if you doubled the radius, not squared it."
    for seed in range(5):
        assert bare.draw(seed, choice=True).record == full.draw(seed, choice=True).record


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ('{ sqare = "r" }', "there is no step 'sqare'"),
        ('{ square = "answer" }', "not a parameter or an earlier step"),
        ("{}", "changes no step"),
    ],
)
def test_a_faulty_slip_is_blamed(changes, problem):
    with pytest.raises(BankError, match=f'slips."slipped".*{problem}'):
        family(f"{AREA}[slips]\nslipped = {changes}").at(r=10).grade("5")


def test_a_missed_square_is_named_in_any_family():
    assert family(AREA).at(r=10).grade("31.40").traps == ["missed-square"]


def test_degrees_of_freedom_can_slip_in_the_table_or_in_the_variance_alone():
    variant = BANK["simple/sums-to-limit"].at(**SUMS)
    assert variant.grade(limit(df=6)).traps == ["next-t-row"]
    assert "divided the RSS by n - 1" in variant.grade(limit(divisor=6)).feedback
    assert variant.grade(limit(divisor=6, df=6)).traps == ["wrong-df"]


def test_the_tutor_names_a_slip_at_its_stage():
    tutor = Tutor(BANK, Posed.of(BANK["simple/sums-to-limit"].at(**SUMS)), "9.9")
    finding = tutor.step(["1.182", f"{math.sqrt(RSS / 7):.3f}"]).finding
    assert "if you divided the RSS by n, not n - 2" in flat(plain(finding))


def test_right_numbers_with_the_wrong_conclusion_are_named():
    variant = BANK["diagnostics/line-to-outlier"].draw(1)
    number, verdict = variant.record.answer.split(", ")
    other = "outlier" if verdict != "outlier" else "not an outlier"
    assert variant.grade(f"{number}, {other}").traps == ["wrong-conclusion"]


def test_a_number_with_a_decision_can_have_the_wrong_sign():
    variant = BANK["frequency/corrected-test"].draw(1)
    number, decision = variant.record.answer.split(", ")
    assert variant.grade(f"{-float(number)}, {decision}").traps == ["wrong-sign"]


@pytest.mark.parametrize("id", [x for x in CALCULATIONS if BANK[x].spec.last == "undetermined"])
def test_giving_up_is_told_what_it_overlooked(id):
    drawn = (BANK[id].draw(seed) for seed in range(20))
    variant = next(x for x in drawn if x.record.answer != "cannot be determined")
    assert "if you overlooked that" in variant.grade("cannot be determined").feedback


@pytest.mark.parametrize("id", [x for x in CALCULATIONS if BANK[x].spec.slips])
def test_every_slip_of_the_bank_is_named_in_some_draw(id):
    unseen = {*BANK[id].spec.slips}
    for seed in range(30):
        variant = BANK[id].draw(seed)
        for slip in variant.slips:
            if slip.mistake in unseen and slip.mistake in variant.grade(slip.value).feedback:
                unseen.remove(slip.mistake)
        if not unseen:
            break
    assert not unseen


@pytest.mark.parametrize(
    "typed", ["none", "None of these.", "do not reject", "not rejected at any level"]
)
def test_rejecting_at_no_level_is_a_wrong_answer_and_names_its_trap(typed):
    # At 4 degrees of freedom the 0.1 point is 7.779, so 13.6 rejects and half of it does not.
    test = BANK["glm/lrt"].at(df=4, loglik_small=-665.1, loglik_large=-658.3)
    grade = test.grade(typed)
    assert (grade.verdict, grade.traps) == ("trapped", ["no-two"])
    assert grade.feedback.startswith('You get "none" if you ')
    assert Tutor(BANK, Posed.of(test), typed).step(["6.8"]).finding
    assert BANK["diagnostics/breusch-pagan"].at(ss=60, df=1, k=3).grade(typed).verdict == "wrong"
    assert BANK["select/aic"].draw(1).grade(typed).verdict == "unreadable"


@pytest.mark.parametrize("id", ["ensemble/boost-two-rounds", "autoregression/covariance"])
def test_a_solution_that_ends_on_an_inner_step_still_reaches_the_key(id):
    for record in (BANK[id].draw(seed).record for seed in range(14)):
        numbers = re.findall(r"-?\d+(?:\.\d+)?", record.solution)
        assert float(numbers[-1]) == pytest.approx(float(record.answer), abs=0.0005)
