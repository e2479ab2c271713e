"""Pools with drawn values, hints, and wordings to avoid."""

from collections import Counter
from itertools import islice
from pathlib import Path
from random import Random

import pytest
from conftest import BANK, flat, generate, run, run_json
from scipy.stats import chisquare

import srmdrill
from srmdrill.bank.checking import check_bank
from srmdrill.base.errors import BankError, SrmdrillError
from srmdrill.document.text import plain

SCATTER, FIXED = "simple/scatter-ideas", "shrinkage/ridge-and-lasso"


def own_bank(first='holds = "a > 5.5"', hint='"Read the first number."'):
    """Six ideas each say that a drawn number is large. `first` completes the first of them."""
    text = 'format = 2\ntitle = "T"\nsource = "S"\nstem = "{{ [a, b, c, d, e, f] | length }}"\n'
    text += "".join(f"parameters.{x} = {{ from = 1, to = 10 }}\n" for x in "abcdef")
    for x in "abcdef":
        text += f'[ideas.{x}]\nsays = "{x} is large."\ncorrection = "{x} is small."\nrule = "R"\n'
        text += f'why = "It has the value {{{{ {x} }}}} here."\n'
        text += (
            f"{first}\nhint = {hint}\n" if x == "a" else f'holds = "{x} > 5.5"\nhint = "Look."\n'
        )
    Path("bank/t").mkdir(parents=True, exist_ok=True)
    Path("bank/t/q.toml").write_text(text)
    return srmdrill.load_bank("bank")


def assert_even(hands):
    for form, patterns in {"list": 8, "four": 16, "true": 5, "false": 5}.items():
        counts = Counter(hand.truth for hand in hands if hand.form == form)
        assert len(counts) == patterns
        assert chisquare([*counts.values()]).pvalue > 0.001


def test_patterns_are_even_though_an_idea_leans_one_way():
    drawn = list(islice(own_bank('holds = "a > 3.5"')["t/q"].fresh(Random(1)), 1200))
    assert_even([variant.hand for variant in drawn])
    for variant in drawn:
        for name, true, _ in variant.hand.statements:
            assert true == (variant.parameters[name] > (3 if name == "a" else 5))


@pytest.mark.parametrize(
    ("first", "never"),
    [
        ('holds = "a > 5"', {5}),
        ('holds = "a >= 5"', set()),
        ('holds = "a / 2 >= 2.5"', {5}),
        ('holds = "a > 5.04"', {5}),
        ('holds = "sum([a, 100] > 5.04) == 2"', {5}),
        ('holds = "1 / (a - 5) > 0"', {5}),
        ('holds = "a > 5.5"\nwhen = "abs(a - 5.5) > 1"', {5, 6}),
    ],
)
def test_an_idea_is_not_asked_where_it_is_in_doubt(first, never):
    drawn = islice(own_bank(first)["t/q"].fresh(Random(1), ["t/a"]), 100)
    assert {variant.parameters["a"] for variant in drawn} == {*range(1, 11)} - never


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"first": 'holds = "a > 0.5"'}, "true in 100% of draws"),
        ({"first": 'holds = "a > 9.5"'}, "true in about half"),
        ({"first": 'holds = "a > 5.5"\nwhen = "a == 1"'}, "let it be asked"),
        ({"first": 'holds = "z > 5"'}, "'z' is not a parameter"),
        ({"first": 'holds = "a > 5"\ntrue = "So."'}, "or else 'says', 'holds' and 'correction'"),
        ({"first": ""}, "or else 'says', 'holds' and 'correction'"),
        ({"hint": '""'}, "it has no hint"),
        ({"hint": '"It has the value {{ a }} here."'}, "tells the truth"),
    ],
)
def test_check_reports(changes, fault):
    assert fault in " ".join(map(str, check_bank(own_bank(**changes))))


@pytest.mark.parametrize(("true", "is_fault"), [(11, True), (14, False), (30, False), (31, True)])
def test_check_reports_a_bank_whose_reasons_tell_the_truth(true, is_fault):
    """Twenty false wordings give a reason."""
    text = 'format = 2\ntitle = "T"\nsource = "S"\n'
    for i in range(40):
        first, second = ("because" if i < most else "whereas" for most in (true, 20))
        text += f'ideas.i{i} = {{ true = "{i} up, {first} x", false = "{i} in, {second} x", '
        text += 'why = "W" }\n'
    Path("bank/t").mkdir(parents=True)
    Path("bank/t/q.toml").write_text(text)
    faults = check_bank(srmdrill.load_bank("bank"))
    assert ["'because'" in str(fault) for fault in faults] == ([True] if is_fault else [])


def test_a_hint_cannot_see_the_drawn_values():
    variant = next(own_bank(hint='"{{ a }}"')["t/q"].fresh(Random(1), ["t/a"]))
    with pytest.raises(BankError, match=r"ideas\.a\.hint"):
        _ = variant.hints


def test_hints_follow_the_statements():
    pool = BANK[SCATTER]
    variant = pool.draw(1, given={"form": "four"})
    items = variant.hints[0][0]
    assert items.markers == ("I.", "II.", "III.", "IV.")
    hints = [pool.spec.ideas[name].hint.replace("`", "") for name in variant.hand.ideas]
    shown = "".join(f"{marker} {hint} " for marker, hint in zip(items.markers, hints, strict=True))
    assert flat(plain(variant.hints[0])) == shown.replace("^2", "²").strip()


def test_a_computed_question_is_posed_again_from_its_parameters():
    for each in generate(SCATTER, "-n", 4, "--seed", 1):
        values = [f"{name}={x}".replace("'", '"') for name, x in each["parameters"].items()]
        graded = run_json("grade", SCATTER, *values, "--answer", each["answer"])
        assert graded["verdict"] == "correct"
    assert "form=list" in run("solve", SCATTER, "new_y=3", fails=True).stderr
    given = BANK[SCATTER].draw(1, given={"form": "list"}).parameters
    with pytest.raises(SrmdrillError, match="all of its values"):
        BANK[SCATTER].at(**given | {"truth": [1 - x for x in given["truth"]]})


@pytest.mark.parametrize("id", [FIXED, SCATTER])
def test_no_wording_is_repeated_while_there_are_plenty_of_fresh_ones(id):
    pool, seen, texts = BANK[id], set(), []
    while len(seen) < len(pool.wordings) / 2:
        variant = next(pool.fresh(Random(len(seen)), avoid=seen))
        seen |= pool.wordings_in(variant.parameters)
        texts += [each.text for each in variant.record.statements]
    assert len({*texts}) == len(texts) == len(seen)
    assert next(pool.fresh(Random(1), avoid=pool.wordings)).record.statements


def test_patterns_are_even_whatever_is_avoided():
    pool = BANK[FIXED]
    true = {each for each in pool.wordings if each.side == "true"}
    assert_even([x.hand for x in islice(pool.fresh(Random(1), avoid={min(true)}), 1000)])
    hands = [x.hand for x in islice(pool.fresh(Random(1), avoid=true), 60) if x.hand.form == "list"]
    assert 0.35 < sum(sum(hand.truth) for hand in hands) / (3 * len(hands)) < 0.65
