"""The exam's forms: several parts, ranges, a fixed last choice and pictures."""

import csv
import json
import re
import zipfile
from itertools import islice
from pathlib import Path
from random import Random

import msgspec
import pypdfium2
import pytest
from conftest import BANK, family, flat, run, run_json
from lxml import etree
from scipy import stats
from test_syllabus import ORACLES, check_choices, check_key

from srmdrill.base.errors import BankError, Unreadable
from srmdrill.document.text import plain_line
from srmdrill.grading.grader import corrected, grade, skills_shown
from srmdrill.grading.record import Part, Record
from srmdrill.questions.posed import Posed
from srmdrill.reading.parts import read_word
from srmdrill.study.views import explanation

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


TREES = """figure = "{{ tree(calc('answer'), ['Age', 'Tenure']) }}"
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


def test_just_one_figure_is_right_and_it_is_under_any_letter(monkeypatch):
    def tree(a, b):
        return [[1, 1, a], [2, 0, 1], [3, 2, b], [6, 0, 2], [7, 0, 3]]

    monkeypatch.setitem(ORACLES, "t/trees", tree)
    drawn = list(islice(trees().endless(Random(1), (), False), 100))
    for variant in drawn:
        check_key(variant)
    check_choices(drawn)
    variant = drawn[0]
    shown = dict(re.findall(r"Figure (.)\n(.*?)(?=Figure|$)", variant.prompt, re.DOTALL))
    moved = next(x for x in shown if f"Tenure < {variant.parameters['b'] + 1}" in shown[x])
    assert (variant.figures, variant.grade(moved).traps) == (5, ["moved"])


def sample(name, seed=0, choice=False, told=2):
    """Here t is 1.7 / 0.825 = 2.06, and the limits are 14.2 ± 2.1314 × 0.825 = 12.44 and 15.96."""
    given = {"n": 16, "mean": 14.2, "s": 3.3, "told": told}
    return form(name).draw(seed, given=given, choice=choice)


TYPED = {
    ("interval", "correct"): """(12.44, 15.96) | [12.44,15.96] | 12.44 to 15.96 | 12.44 and 15.96
        | 12.44-15.96 | 12.44 – 15.96 | 12.44 15.96 | between 12.44 and 15.96 | 14.2 ± 1.76
        | (14.2 +/- 2.131*0.825) | 95% CI: (12.44; 15.96) | The interval is (12.44, 15.96).
        | 12.44 ≤ β1 ≤ 15.96 | upper 15.96, lower 12.44 | (12,44; 15,96) | $12.44 to $15.96
        | (14.2-1.758), (14.2+1.758) | 12.45, 15.95 | β1 ∈ (12.44, 15.96)
        | 12.44 through 15.96 | 1.244E+1 - 1.596E1""",
    ("interval", "trapped"): "13.76 to 14.64 | 14.2 ± 5.8 | (8.41, 19.97)",
    ("interval", "wrong"): "(12.44, 17) | -12.44 to 15.96 | 12.44 -15.96 | 12.44 to 15.96 thousand",
    ("interval", "unreadable"): """15.96 | 14.2 - 1.758 | 14.2 + 1.758 | 12.44 or 15.96 | 1,2,3
        | not (12.44, 15.96) | 12.44, 15.96, 17 | 1/0, 2 | (,) | 1,234 | ±""",
    ("test", "correct"): """2.06, do not reject | 2.06; do not reject H0 | fail to reject, 2.06
        | 2.06 fail to reject the null hypothesis | 2.06 (don't reject) | 2.06 - accept H0
        | t = 2.06, so we cannot reject H₀ at the 5% level | Do not reject since t = 2.06
        | 2.06 → not significant | 1.7/0.825, H0 is not rejected | 2.06 / do not reject
        | 2.06: do not reject | 2.06, not statistically significant""",
    ("test", "trapped"): "8.24, reject | 2.06, reject | 2.06 reject H0 | -2.06, do not reject",
    ("test", "wrong"): "3.06, reject | 3.06, do not reject",
    ("test", "unreadable"): """2.06 | fail to reject | 2.06, reject H1 | 2.06, never reject
        | 2.06 never reject | 2.06, no | 2.06, reject or do not reject | 2.06, reject?""",
    ("pair", "correct"): ".825 15.96 | (se, u) = (0.825, 15.96) | upper = 15.96, error = 0.825",
    ("pair", "wrong"): "15.96, 0.825 | upper = 0.825, error = 15.96",
    ("pair", "unreadable"): "u = 15.96, se = 0.825 | (u, se) = (15.96, 0.825) | 0.825 - 15.96",
    ("triple", "correct"): "15,12.44,15.96 | 15, 12.44 and 15.96 | 15, (12.44, 15.96)",
    ("ranges", "correct"): "15.96",
    ("ranges", "wrong"): "15.8",
    ("none", "unreadable"): "none of these",
    ("undetermined", "wrong"): "cannot be determined | can't tell | Not enough information.",
}


@pytest.mark.parametrize(("name", "verdict"), TYPED)
def test_typed_answers(name, verdict):
    variant = sample(name)
    verdicts = {x: variant.grade(x).verdict for x in flat(TYPED[name, verdict]).split(" | ")}
    assert verdicts == dict.fromkeys(verdicts, verdict)


PIECES = "1|2.5|-|±|,|;| | to |(|)|=|%|reject|not |9^999|10^999*9|/0|thousand|<|and|e|√2|.".split(
    "|"
)


@pytest.mark.parametrize("name", ["interval", "triple", "test-or-undetermined"])
def test_any_text_is_graded_or_refused_and_what_is_read_reads_back(name):
    record, rng = sample(name).record, Random(1)
    for _ in range(1500):
        first = grade(record, "".join(rng.choices(PIECES, k=rng.randint(1, 7))))
        if first.value and len(first.value) < 100:
            assert grade(record, first.value).verdict == first.verdict


@pytest.mark.parametrize(
    ("typed", "among", "meant"),
    [
        ("same", ["the same model", "another model"], "the same model"),
        ("b", ["Model A", "Model B"], "Model B"),
        ("we choose model I", ["I", "II", "III"], "I"),
        ("ridge regression is better", ["ridge", "lasso"], "ridge"),
    ],
)
def test_a_word_may_come_with_idle_ones_but_not_negated(typed, among, meant):
    assert read_word(typed, among, "the model") == meant
    with pytest.raises(Unreadable):
        read_word(f"not {typed}", among, "the model")


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("logit 0.846, probit 0.831", "correct"),
        ("logit = 0.846, probit = 0.831", "correct"),
        ("0.831 (probit), 0.846 (logit)", "correct"),
        ("0.846 for the logit and 0.831 for the probit", "correct"),
        ("0.846 and 0.831, respectively", "correct"),
        ("probit 0.846, logit 0.831", "wrong"),
        ("0.846 for the probit, 0.831", "unreadable"),
        ("logit(0.846), probit(0.831)", "unreadable"),
        ("logit - 0.846, probit - 0.831", "unreadable"),
        ("not logit 0.846, probit 0.831", "unreadable"),
    ],
)
def test_a_number_may_have_words_of_its_own_label_beside_it(typed, verdict):
    parts = (
        Part("the logit probability", 3, ("0.8455", "0.8465")),
        Part("the probit probability", 3, ("0.8305", "0.8315")),
    )
    record = Record("a/b", {}, "", "(0.846, 0.831)", {}, "", "parts", parts=parts)
    assert grade(record, typed).verdict == verdict


def test_a_word_may_follow_a_label_that_shares_a_word_with_another_option():
    assert read_word("better model = tree", ["tree", "linear model"], "the better model") == "tree"


def test_a_decimal_comma_among_ranges_is_queried_and_not_taken_for_a_trap():
    choices = ("Less than 4.5", "At least 4.5 but less than 5.1", "At least 5.1")
    keys = {"places": 3, "ranges": True, "choices": choices}
    record = Record("a/b", {}, "", "4.823", {"large": "6.200"}, "", "number", **keys)
    assert (grade(record, "4,823").near, grade(record, "4,823").traps) == ("separator", [])
    assert grade(record, "5,823").traps == ["large"]


def test_a_near_miss_in_one_part_is_told_what_it_is():
    variant = sample("interval")
    assert variant.grade("12.4 to 16.0").costs_no_try
    assert not variant.grade("12.4 to 19.0").costs_no_try
    assert "You have the lower limit right" in variant.grade("12.44 to 19").feedback
    assert "right" not in sample("test").grade("2.06, reject").feedback


def test_yours_and_right_show_the_working_of_each_part():
    posed = Posed.of(sample("test"))
    shown = explanation(posed, "", posed.grade("8.24, reject"))
    assert re.fullmatch(r".*/0.20625 ≈ 8.24; reject", plain_line(shown.yours))
    assert re.fullmatch(r".*√16\).* 2.06; do not reject", plain_line(shown.right))


def test_ranges_are_clear_of_the_band_and_name_the_traps_in_them():
    for seed in range(30):
        variant = sample("ranges", seed, choice=True)
        record = variant.record
        cuts = [float(choice.split()[2]) for choice in record.choices[1:]]
        assert not any(float(record.accept[0]) <= x <= float(record.accept[1]) for x in cuts)
        assert variant.letter == "ABCDE"[sum(cut < 15.96 for cut in cuts)]
        held = skills_shown(record, variant.grade(variant.letter)).held
        for trap, value in record.traps.items():
            letter = "ABCDE"[sum(cut <= float(value) for cut in cuts)]
            assert variant.grade(letter) == variant.grade(value)
            is_apart = letter != variant.letter
            assert (trap in variant.grade(letter).traps) == (f"t/{trap}" in held) == is_apart


def test_none_of_these_is_right_just_where_the_answer_is_not_listed():
    drawn = [sample("none", seed, choice=True) for seed in range(20)]
    assert {"15.96" in variant.choices for variant in drawn} == {True, False}
    for variant in drawn:
        for typed in ("E", "none of the above"):
            assert (variant.grade(typed).verdict == "correct") == ("15.96" not in variant.choices)
        assert variant.grade("15.96").verdict == "correct"


def test_an_undetermined_answer_looks_like_any_other():
    unknown, known = sample("undetermined", told=1), sample("undetermined")
    assert unknown.prompt == known.prompt
    assert unknown.grade("It can't be determined.").verdict == "correct"
    assert unknown.grade("15.96").traps == ["assumed"]
    assert (unknown.grade("15.9").near, unknown.working(), unknown.kind.accepted) == ("", "", "")
    posed = sample("undetermined", choice=True, told=1)
    assert (posed.letter, "15.96" in posed.choices) == ("E", True)


@pytest.mark.parametrize(
    ("name", "edited", "right"),
    [
        ("interval", "10 to 20", "(10.01, 19.99)"),
        ("test", "2.5; rejected", "2.50, reject"),
        ("undetermined", "not enough information", "cannot be determined"),
    ],
)
def test_an_answer_corrected_by_hand_takes_its_bands_along(name, edited, right):
    record = sample(name).record
    mended = corrected(msgspec.structs.replace(record, answer=edited))
    assert grade(mended, right).verdict == "correct" != grade(mended, record.answer).verdict


@pytest.mark.parametrize(
    ("keys", "answer", "problem"),
    [
        ('parts = "interval"', "[lower, upper]", "Add 'places'"),
        ('places = 2\nparts = "interval"', "upper", "a list of its 2 parts"),
        (f"places = 2\n{TEST}", "[t, 'keep']", "must be reject or do not reject"),
        ('places = 2\nranges = true\nlast = "none"', "upper", "'last' is for other kinds"),
        ('places = 2\nlast = "undetermined"', "'undetermined'", "no trap gives a value"),
        ('figure = "Just words, then {{ table([1], [[2]]) }}"', "n", "one figure"),
    ],
)
def test_a_faulty_form_is_named(keys, answer, problem):
    with pytest.raises(BankError, match=problem):
        family(keys + SAMPLE % answer).draw(0)


def every_form():
    return [trees().id, *(form(name).id for name in FORMS), "--bank", "bank", "--seed", 1]


@pytest.mark.parametrize("options", [(), ("--choice",)])
def test_a_class_set_is_printed_marked_and_credited_without_the_bank(options):
    run("worksheet", *every_form(), *options, "-o", ".")
    (sheet,) = json.loads(Path("key.json").read_bytes())["sheets"]
    records, numbers = sheet["questions"], [f"Q{i}" for i in range(1, 11)]
    pages = [
        page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument("worksheet.pdf")
    ]
    assert all(f"Figure {letter}" in pages[0] for letter in "ABCDE")
    right = [x.get("letter") or x["answer"] for x in records]
    wrong = [
        next(y for y in "AB" if y != x["letter"]) if "letter" in x else min(x["traps"].values())
        for x in records
    ]
    with Path("class.csv").open("w", newline="", encoding="utf-8") as file:
        rows = [["name", *numbers], ["Ann", *right], ["Bo", *wrong]]
        csv.writer(file).writerows(rows)
    Path("bank").rename("gone")
    marks = run_json("mark", "key.json", "class.csv", "-o", "out")
    assert [each["score"] for each in marks["students"]] == [10, 0]
    credits = [
        x for q, typed in zip(numbers, wrong, strict=True) for x in ("--credit", f"{q}:{typed}")
    ]
    marks = run_json("mark", "key.json", "-o", "out", *credits)
    assert [each["score"] for each in marks["students"]] == [10, 10]


def test_an_lms_gets_five_choices_for_what_it_cannot_take_typed():
    run("export", "moodle", *every_form(), "--variants", 5, "-o", "all.xml")
    run("export", "canvas", *every_form(), "--variants", 5, "-o", "all.zip")
    questions = etree.parse("all.xml").xpath("//question[answer]")
    typed = {x.findtext("name/text").split()[0] for x in questions if x.get("type") == "numerical"}
    assert typed == {"t/ranges", "t/none"}
    for question in (x for x in questions if x.get("type") == "multichoice"):
        shares = sorted(float(x.get("fraction")) for x in question.findall("answer"))
        assert shares == [0, 0, 0, 0, 100]
    with zipfile.ZipFile("all.zip") as package:
        text = "".join(package.read(x).decode() for x in package.namelist() if x.endswith(".xml"))
    assert (text.count("multiple_choice_question"), text.count("numerical_question")) == (40, 10)


def test_no_part_is_the_same_in_all_five_choices():
    for seed in range(30):
        choices = BANK["binary/interval-to-test"].draw(seed, choice=True).choices
        assert {choice.split(", ")[1] for choice in choices} == {"reject", "do not reject"}
