from collections import Counter, defaultdict
from fractions import Fraction

import pytest
from conftest import BANK, SUBSETS

from srmdrill.bank.selection import variants


def test_a_trap_is_named_and_the_answer_is_not_given_away():
    grade = BANK["forward/to-size"].at(p=10, q=4, count_start=0).grade("1 + 10 + 9 + 8 + 7")
    assert (grade.verdict, grade.value, grade.traps) == ("trapped", "35", ["starting-fit"])
    assert "counted the starting fit" in grade.feedback
    assert "34" not in grade.feedback


def test_counts_are_compared_exactly():
    variant = BANK["exhaustive/all"].at(p=60)
    verdicts = [variant.grade(x).verdict for x in ("2^60", "2^60 + 1", "1.152921504606847e18")]
    assert verdicts == ["correct", "trapped", "wrong"]


def test_traps_that_coincide_are_both_named():
    grade = BANK["forward/complete"].at(p=10, count_start=1).grade("55")
    assert (grade.traps, grade.double) == (["starting-fit", "last-step"], False)


def test_the_right_answer_wins_over_a_trap():
    variant = BANK["forward/to-size"].at(p=10, q=1, count_start=0)
    assert "fixed-pool" not in variant.traps
    assert variant.grade("10").verdict == "correct"


def test_a_double_slip_is_named_as_likely():
    variant = BANK["forward/to-size"].at(p=10, q=4, count_start=0)
    grade = variant.grade("1+10+9+8")
    assert (grade.traps, grade.double) == (["starting-fit", "last-step"], True)
    assert "likely" in grade.feedback
    assert variant.working(*grade.traps) == "1 + 10 + 9 + 8 = 28"


def test_a_value_that_two_pairs_give_is_not_explained():
    # One per step, and either no start or no last step.
    assert BANK["forward/complete"].at(p=10, count_start=1).grade("10").verdict == "wrong"


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        *((x, "correct") for x in ("4993.2", "2^20/210", "4993.219", "4993.15", "4993,2")),
        *((x, "wrong") for x in ("4993.26", "4993.1", "4993")),
        ("2^20/211", "trapped"),
    ],
)
def test_places(typed, verdict):
    grade = BANK["compare/ratio"].at(p=20, count_start=0).grade(typed)
    assert grade.verdict == verdict
    assert ("1 decimal place" in grade.feedback) == (typed == "4993")


def test_a_logarithm_can_be_typed_where_the_answer_is_rounded():
    grade = BANK["select/bic"].at(rss=1000, d=4, v=10, n=100).grade("(1000 + 40 ln(100))/100")
    assert (grade.verdict, grade.value) == ("correct", "11.842068")


def test_a_half_rounds_up():
    assert BANK["select/cp"].at(rss=985, d=2, v=4, n=200).summary.answer == "5.01"


def test_words_that_depend_on_the_question():
    assert BANK["compare/saving"].at(p=10, count_start=1).grade("968 fewer").verdict == "correct"
    assert BANK["compare/direction-gap"].at(p=11, q=6).grade("6 fewer").verdict == "unreadable"
    assert BANK["cost/flat"].at(p=10, q=4, a=3).grade("105 minutes").verdict == "unreadable"
    assert BANK["cost/flat"].at(p=10, q=4, a=3).grade("105 seconds").verdict == "correct"


def test_the_picture_points_at_the_start_and_the_last_step():
    rows = BANK["forward/to-size"].at(p=10, q=4, count_start=0).picture.rows
    assert [row.marks for row in rows] == ["○", "●" * 10, "●" * 9, "●" * 8, "●" * 7]
    assert [row.traps for row in rows] == [("starting-fit",), (), (), (), ("last-step",)]


def rules_of_thumb(choices):
    """The positions that each rule would pick among; none if it does not apply."""
    yield from ((f"letter {i}", [i]) for i in range(5))
    if choices[0][-1].isalpha() or "X" in "".join(choices):
        return
    values = [Fraction(choice) for choice in choices]
    assert values == sorted(values)
    unit = Fraction(1, 10 ** max(len(choice.partition(".")[2]) for choice in choices))
    lower = [i for i in range(4) if values[i + 1] - values[i] == unit]
    upper = [i + 1 for i in lower]
    yield from {"lower": lower, "upper": upper, "either": {*lower, *upper}}.items()
    yield "lone", set(range(5)) - {*lower, *upper}
    yield "nearest the mean", [min(range(5), key=lambda i: abs(5 * values[i] - sum(values)))]


@pytest.mark.parametrize("id", SUBSETS)
def test_no_rule_of_thumb_beats_five_choices(id):
    wins, draws, diagnosed = defaultdict(float), 600, Counter()
    for variant in variants(BANK, [id], draws, 1, choice=True):
        choices, right = variant.choices, "ABCDE".index(variant.letter)
        assert len(set(choices)) == 5
        wins[f"always {choices[right]}"] += 1
        for rule, picks in rules_of_thumb(choices):
            wins[rule] += (right in picks) / len(picks) if picks else 1 / 5
        verdicts = [variant.grade(letter).verdict for letter in "ABCDE"]
        assert [i for i in range(5) if verdicts[i] == "correct"] == [right]
        slips = len({*variant.traps.values(), *variant.case.doubles})
        diagnosed.update(offered=verdicts.count("trapped"), possible=min(slips, 4))
    assert max(wins.values()) <= 0.35 * draws, dict(wins)
    assert diagnosed["offered"] >= 0.55 * diagnosed["possible"]


def test_a_choice_can_be_copied_as_printed():
    variant = BANK["forward/to-size"].draw(1, choice=True)
    letter, value = variant.letter, variant.answer
    for typed in (f"({letter}) {value}", f"{letter}. {value}", f"{value} ({letter})", str(value)):
        assert variant.grade(typed).verdict == "correct"
    assert variant.grade(f"({letter}) {value + 1}").verdict == "unreadable"


@pytest.mark.parametrize(
    "id", ["forward/to-size", "multiple/output", "diagnostics/plot", "ensemble/boosting"]
)
def test_two_letters_are_refused_as_two_choices(id):
    (variant,) = variants(BANK, [id], n=1, seed=1, choice=True)
    for typed in ("D or E", "b, c", "(A) and (B)", "A/B", "either a or b", "A B C", "C, or D?"):
        grade = variant.grade(typed)
        assert grade.verdict == "unreadable"
        assert grade.feedback == "That is more than one choice. Type just one letter, from A to E."
    assert "more than one choice" not in variant.grade("bad").feedback
