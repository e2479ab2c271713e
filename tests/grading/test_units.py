import re
from decimal import Decimal

import pytest
from conftest import BANK, CALCULATIONS, ROOT
from msgspec.structs import replace

from srmdrill.grading.grader import grade
from srmdrill.grading.record import Record
from srmdrill.paper.keyfile import read_key

INTERVAL = BANK["simple/mean-interval"].at(b0=4, b1=1.5, s=3, n=10, xbar=12, sx=4, x0=18, level=95)
RATIOS = """
    simple/correlation simple/slope-test simple/r2-from-t multiple/f-statistic multiple/r2-from-f
    multiple/partial-f multiple/partial-correlation diagnostics/leverage diagnostics/cook
    diagnostics/missing-leverage diagnostics/standardized diagnostics/vif diagnostics/vif-from-se
    glm/pearson-residual
""".split()


def record(prompt, answer, kind="number", **more):
    return Record("a/b", {}, prompt, answer, {}, "", kind, **more)


def units_in(prompt):
    """What a learner could copy from the prompt to follow a number."""
    yield from re.findall(r"\bin (hundred|thousand)s", prompt)
    yield from re.findall(
        r"\bin (thousands|hundreds|days|seconds|years)\b", prompt.split("\n\n")[-2]
    )
    yield from re.findall(
        r"(?:\b\d+|[Hh]ow many|number of) ((?:[a-z]+ )?[a-z]{2,}[^\Wsiua]s)\b", prompt
    )
    yield from re.findall(r"claims per [\d,]+ \w+", prompt)
    yield from ["%", "percent"] if "Give a percentage" in prompt else []


@pytest.mark.parametrize("id", CALCULATIONS)
def test_each_key_is_right_with_the_units_of_its_prompt(id):
    for variant in map(BANK[id].draw, range(2)):
        key = variant.record
        for unit in units_in("\n\n" + key.prompt) if key.kind == "number" else ():
            is_scale = unit.startswith(("hundred", "thousand"))
            if is_scale and key.unit and not key.unit.startswith(unit):
                continue  # A count of fits is not in thousands, whatever the claims are.
            if unit == "falls":
                continue  # It is a verb.
            is_right = variant.grade(f"{key.answer} {unit}").verdict == "correct"
            assert is_right != (is_scale and id in RATIOS), (unit, key.prompt)
        if scale := {"hundreds": 100, "thousands": 1000}.get(key.unit):
            assert f"in {key.unit}" in key.prompt
            assert variant.grade(f"{Decimal(key.answer) * scale:,f}").verdict == "correct"


@pytest.mark.parametrize(
    "text",
    [
        *(
            "35.09 thousand",
            "35.09k",
            "$35.09K",
            "35.09 thousand dollars",
            "$35,090",
            "35.09 dollars",
        ),
        *("35.09 (in thousands)", "35.09 thousands of dollars", "(31 + 4.09) thousand"),
        *("cost, in thousands = 35.09", "35,090 = 35.09 thousand", "0.03509 million"),
    ],
)
def test_an_amount_in_thousands_is_right_however_it_is_put(text):
    assert INTERVAL.grade(text).verdict == "correct"
    assert grade(replace(INTERVAL.record, unit=""), text).verdict == "correct"


def test_an_amount_in_full_is_right_only_where_the_answer_is_known_to_be_one():
    assert INTERVAL.grade("35,090").verdict == INTERVAL.grade("35090").verdict == "correct"
    assert INTERVAL.grade("39,040").traps == INTERVAL.grade("39.04k").traps == ["new-for-mean"]
    for text in ("35,090 thousand", "35.09 million", "0.03509 thousand", "3509"):
        assert INTERVAL.grade(text).verdict == "wrong"
    assert INTERVAL.grade("31 + 4.09 thousand").verdict == "unreadable"
    ratio = grade(record("Costs are in thousands. Find F.", "7.58", places=2), "7580")
    assert (ratio.verdict, ratio.near, ratio.costs_no_try) == ("wrong", "scale", True)
    count = record("Costs are in thousands. How many fits?", "1500")
    assert grade(count, "1.5 thousand").verdict == "correct"


@pytest.mark.parametrize(
    ("question", "verdict"),
    [
        ("Calculate the F statistic.", "wrong"),
        ("Determine that observation's standardized residual.", "wrong"),
        ("Calculate the slope, given the correlation.", "correct"),
        ("Calculate the probability-weighted cost.", "correct"),
        ("Find the correlation and hence the slope.", "correct"),
        ("Actuaries find the leverage useful. Calculate the residual.", "correct"),
    ],
)
def test_a_ratio_is_not_in_thousands(question, verdict):
    key = record(f"Costs are in thousands. {question}", "7.58", places=2)
    assert grade(key, "7.58 thousand").verdict == verdict
    assert grade(key, "7.58").verdict == "correct"


def test_a_rate_per_thousand_cars_is_not_one_per_car():
    key = record("The series is claims per 1,000 cars. Find the forecast.", "12.5")
    assert grade(key, "12.5 claims per 1000 cars").verdict == "correct"
    assert grade(key, "12.5 claims per car").verdict == "unreadable"
    each = replace(key, prompt=f"{key.prompt} Give it per car.")
    assert grade(each, "12.5 per car").verdict == "correct"


def test_a_key_from_an_earlier_release_takes_the_units_of_its_prompts():
    key = read_key(ROOT / "tests/data/format-2/key-with-units.json")
    amount, count = key.sheets[0].questions
    assert grade(amount, "17.85 thousand").verdict == grade(amount, "$17,850").verdict == "correct"
    assert grade(count, "253 rating territories").verdict == "correct"
    assert grade(count, "253 thousand").verdict == "wrong"


def test_a_small_wrong_answer_does_not_pass_for_zero_in_thousands():
    zero = BANK["shrinkage/lasso-identity"].at(penalty=4, y=1.5)
    assert zero.grade("0 thousand").verdict == "correct"
    assert zero.grade("0.2").verdict == zero.grade("$0.2").verdict == "wrong"
    assert zero.grade("-0.5").traps == ["past-zero"]


def test_only_the_prompts_nouns_are_passed_over():
    key = record("A treaty doubles in 3 days or 9 hours. A third of the rating territories...", "5")
    for text in ("5 treaties", "5 rating territories", "5 territory"):
        assert grade(key, text).verdict == "correct"
    for text in ("5 agencies", "5 doubles", "5 thirds", "5 hours", "rating of 5", "5 per 1,000"):
        assert grade(key, text).verdict == "unreadable"


def test_a_worded_choice_needs_no_article_or_commas():
    choices = ("A random walk", "White noise", "The lasso, with 2 predictors", "1, 2", "A", "B")
    key = record("", "A random walk", "option", choices=choices)
    read = {"random walk": 0, "the random walk.": 0, "lasso with 2 predictors": 2, "1,2": 3}
    assert {text: choices.index(grade(key, text).value) for text in read} == read
    assert grade(key, "walk").verdict == grade(key, "12").verdict == "unreadable"
