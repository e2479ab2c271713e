import re
from decimal import Decimal
from itertools import islice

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
    glm/pearson-residual simple/data-to-test simple/interval-to-r2 multiple/anova-to-adjusted
    multiple/factor-test multiple/drop-one multiple/groups-to-test multiple/equal-slopes
    multiple/overall-to-partial multiple/one-line-or-two diagnostics/breusch-pagan
    diagnostics/sums-to-vif diagnostics/hat-to-cook diagnostics/line-to-outlier
    diagnostics/most-influential diagnostics/vif-to-test binary/two-links output/slope-test
    output/level-contrast output/cook output/vif output/adjusted-r2 output/nested-f
    output/anova-blanks output/anova-f output/logit-ratio output/logit-shift output/odds-interval
    output/two-links output/poisson-tail output/poisson-residuals output/missing-estimate
    output/deviance-test output/overdispersion output/aic-to-bic output/aic-test output/pseudo-r2
    output/gamma-test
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


def numbers_in(key):
    """Yield each number of a key, its own unit, and the whole answer with a gap in its place."""
    if key.kind == "number":
        yield key.answer, key.unit, "{}"
    values = key.answer.strip("()").split(", ")
    for i, part in enumerate(key.parts):
        if not part.among:
            yield values[i], part.unit or key.unit, ", ".join([*values[:i], "{}", *values[i + 1 :]])


def can_be_in(unit, own, id):
    """Say whether a number can be in `unit`, given the unit that its bank states, if any."""
    if unit.startswith(("hundred", "thousand")):
        return own.startswith(unit) if own else id not in RATIOS
    if unit == "dollars":
        return own in ("dollars", "hundreds", "thousands") if own else id not in RATIOS
    return True


@pytest.mark.parametrize("id", CALCULATIONS)
def test_each_key_is_right_with_the_units_of_its_prompt(id):
    drawn = (BANK[id].draw(seed).record for seed in range(20))
    keys = list(islice((key for key in drawn if key.answer != "cannot be determined"), 2))
    assert len(keys) == 2
    for key in keys:
        units = set(units_in("\n\n" + key.prompt)) - {"falls"}  # That one is a verb.
        for number, own, answer in numbers_in(key):
            # "3 decimal places" is a remark on rounding, and not a count of 3.
            for unit in sorted(units - {"decimal places"} if number.isdigit() else units):
                text = answer.format(f"{number} {unit}")
                is_right = grade(key, text).verdict == "correct"
                assert is_right == can_be_in(unit, own, id), (text, key.prompt)
            if scale := {"hundreds": 100, "thousands": 1000}.get(own):
                assert f"in {own}" in key.prompt
                in_full = answer.format(f"{Decimal(number) * scale:,f}")
                assert grade(key, in_full).verdict == "correct", in_full
        if key.interval:
            low, high = key.answer.strip("()").split(", ")
            for unit in sorted(units):
                text = f"{low} {unit} to {high} {unit}"
                is_right = grade(key, text).verdict == "correct"
                assert is_right == can_be_in(unit, key.unit, id), (text, key.prompt)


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
        ("Calculate the adjusted R².", "wrong"),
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
