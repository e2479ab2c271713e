"""The exam's forms: several parts, ranges, a fixed last choice and pictures."""

from itertools import islice
from random import Random

import pytest
from conftest import family
from scipy import stats
from test_syllabus import ORACLES, check_choices, check_key

SAMPLE = """
[parameters]
n = { from = 8, to = 25 }
mean = { from = 11, to = 19, step = 0.1 }
s = { from = 3, to = 7, step = 0.1 }
told = { among = [1, 2, 3, 4, 5] }
[steps]
root = "sqrt(n)"
spread = "s"
se = "spread / root"
critical = "t_quantile(0.975, n - 1)"
known = "told > 1"
t = "(mean - 12.5) / se"
lower = "mean - critical * se"
upper = "mean + critical * se"
answer = "%s"
[traps]
no-root = { root = "n", mistake = "divided by n" }
variance = { spread = "s^2", mistake = "used the variance" }
one-less = { root = "sqrt(n - 3)", mistake = "took three from n" }
"""
DECISION = "[t, if(abs(t) > critical, 'reject', 'do not reject')]"
TEST = """parts = [
  { label = "the test statistic" }, { label = "the decision", among = ["reject", "do not reject"] },
]
draw_when = ["abs(abs(t) - critical) > 0.05"]"""
ASSUMED = 'assumed = { known = "1", mistake = "assumed a sample size" }'


def limits(n, mean, s, **_):
    return stats.t.interval(0.95, n - 1, mean, s / n**0.5)


def decision(n, mean, s, **_):
    test = stats.ttest_ind_from_stats(mean, s, n, 12.5, 0, 2, equal_var=False)
    return test.statistic, "reject" if test.pvalue < 0.05 else "do not reject"


def upper(**given):
    return limits(**given)[1]


FORMS = {
    "interval": ('parts = "interval"', "[lower, upper]", limits),
    "test": (TEST, DECISION, decision),
    "pair": (
        'parts = [{ label = "the standard error", places = 3 }, { label = "the upper limit" }]',
        "[se, upper]",
        lambda **x: (x["s"] / x["n"] ** 0.5, upper(**x)),
    ),
    "triple": (
        'parts = [{ label = "df", places = 0 }, { label = "low" }, { label = "high" }]',
        "[n - 1, lower, upper]",
        lambda **x: (x["n"] - 1, *limits(**x)),
    ),
    "ranges": ("ranges = true", "upper", upper),
    "none": ('last = "none"', "upper", upper),
    "interval-or-none": ('parts = "interval"\nlast = "none"', "[lower, upper]", limits),
    "undetermined": (
        'last = "undetermined"\nmay_coincide = ["assumed"]',
        "if(known, upper, 'undetermined')",
        lambda **x: upper(**x) if x["told"] > 1 else "undetermined",
    ),
    "test-or-undetermined": (
        f'last = "undetermined"\nmay_coincide = ["assumed"]\n{TEST}',
        f"if(known, {DECISION}, 'undetermined')",
        lambda **x: decision(**x) if x["told"] > 1 else "undetermined",
    ),
}


TREES = """figure = "{{ tree(answer, ['Age', 'Tenure']) }}"
options = ["[[1, 2, b], [2, 0, 1], [3, 1, a], [6, 0, 2], [7, 0, 3]]",
  "[[1, 1, a], [2, 0, 3], [3, 2, b], [6, 0, 2], [7, 0, 1]]"]
parameters = { a = { from = 30, to = 60 }, b = { from = 2, to = 12 } }
steps.low = "2"
steps.cut = "b"
steps.answer = "[[1, 1, a], [2, 0, 1], [3, 2, cut], [6, 0, low], [7, 0, 5 - low]]"
traps.swapped = { low = "3", mistake = "swapped two leaves" }
traps.moved = { cut = "b + 1", mistake = "moved a cut" }
"""


def trees():
    return family(TREES, "Which tree splits at {{ a }}, then at {{ b }}?", id="t/trees")


def form(name):
    keys, answer, _ = FORMS[name]
    assumed = ASSUMED if "undetermined" in name else ""
    prompt = "A sample of {{ n }} has mean {{ mean }} and standard deviation {{ s }}."
    return family(f"places = 2\n{keys}{SAMPLE % answer}{assumed}", prompt, id=f"t/{name}")


@pytest.mark.parametrize("name", FORMS)
def test_keys_are_right_and_no_rule_of_thumb_finds_them(name, monkeypatch):
    monkeypatch.setitem(ORACLES, f"t/{name}", FORMS[name][2])
    drawn = list(islice(form(name).endless(Random(1), (), False), 100))
    for variant in drawn:
        check_key(variant)
    check_choices(drawn)
