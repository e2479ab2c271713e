"""The pools of statements: how they are drawn, graded and worded."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import islice, product
from random import Random

import numpy as np
import pytest
from conftest import BANK, POOLS, flat, generate, run, run_json
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score

from srmdrill import variants

POOL = "shrinkage/ridge-and-lasso"
AREAS = sorted({BANK.area_of(id) for id in POOLS})


def wordings(area=None):
    return [
        (text, true, f"{id} {name}")
        for id in POOLS
        if area in (None, BANK.area_of(id))
        for name, idea in BANK.spec(id).ideas.items()
        if not idea.holds
        for true in (True, False)
        for text in idea.wordings(true)
    ]


@pytest.mark.parametrize(
    ("area", "least"),
    {
        "learning": 50,
        "linear-models": 210,
        "time-series": 65,
        "trees": 95,
        "unsupervised": 80,
    }.items(),
)
def test_each_area_has_its_ideas_and_a_third_of_them_are_applied(area, least):
    ideas = [x for id in POOLS if BANK.area_of(id) == area for x in BANK.spec(id).ideas.values()]
    assert len(ideas) >= least
    assert 3 * sum(idea.applied for idea in ideas) >= len(ideas)


@pytest.mark.parametrize("area", [*AREAS, None])
def test_truth_cannot_be_guessed_from_style(area):
    texts, truth, ideas = zip(*wordings(area), strict=True)
    words = CountVectorizer(ngram_range=(1, 2), binary=True).fit_transform(texts).toarray()
    lengths = np.array([[len(text), len(text.split())] for text in texts], float)
    features = np.hstack([words[:, words.sum(0) > 1], (lengths - lengths.mean(0)) / lengths.std(0)])
    model = LogisticRegression(max_iter=1000)
    scores = cross_val_score(model, csr_array(features), truth, groups=ideas, cv=GroupKFold(5))
    assert scores.mean() <= 0.6


@pytest.mark.parametrize("word", ["always", "only", "never"])
def test_absolute_words_are_in_true_statements_too(word):
    truth = [true for text, true, _ in wordings() if re.search(rf"\b{word}\b", text, re.I)]
    assert len(truth) < 10 or 0.35 <= np.mean(truth) <= 0.7


@pytest.mark.parametrize("id", POOLS)
def test_pool(id):
    pool = BANK[id]
    drawn = list(islice(pool.fresh(Random(1), choice=True), 300))
    counts = Counter(name for variant in drawn for name in variant.hand.ideas)
    assert counts.keys() == pool.spec.ideas.keys()
    assert max(counts.values()) <= 1.25 * min(counts.values()), counts
    for variant in drawn:
        ideas = {*variant.hand.ideas}
        assert all(pool.dealer.apart[name] & ideas == {name} for name in ideas)
    for idea in pool.spec.ideas.values():
        assert len(idea.wordings(True)) == len(idea.wordings(False)) > (0 if idea.holds else 1)
    for variant in drawn[:5]:
        assert variant.grade(variant.record.answer).verdict == "correct"
        assert variant.grade(variant.letter).verdict == "correct"
        assert BANK[variant.ticket.id].reopen(variant.ticket) == variant


def test_forms_patterns_and_letters_are_spread_as_on_the_exam():
    drawn = list(variants(BANK, [POOL], 2400, 1, choice=True))
    lists = [variant for variant in drawn if variant.hand.form in ("list", "four")]
    assert len(lists) / len(drawn) == pytest.approx(38 / 55, abs=0.03)
    assert np.mean([x.hand.form == "four" for x in lists]) == pytest.approx(1 / 6, abs=0.03)
    patterns = {*product((0, 1), repeat=3), *product((0, 1), repeat=4)}
    assert {variant.hand.truth for variant in lists} == patterns
    assert np.mean([variant.letter == "E" for variant in lists]) == pytest.approx(1 / 6, abs=0.03)
    assert max(Counter(variant.letter for variant in drawn).values()) <= 0.25 * len(drawn)


def test_no_rule_of_thumb_answers_four_statements():
    """The best rule that sees only the choices picks the letter most often right among them."""
    letters = defaultdict(Counter)
    for seed in range(1200):
        variant = BANK[POOL].draw(seed, given={"form": "four"}, choice=True)
        letters[variant.choices][variant.letter] += 1
        listed = [{*re.findall(r"\b[IV]+\b", choice)} for choice in variant.choices[:4]]
        assert variant.letter == "ABCDE"[[*listed, variant.answer].index(variant.answer)]
    assert all(each.keys() == {*"ABCDE"} for each in letters.values())
    assert sum(max(each.values()) for each in letters.values()) / 1200 < 0.27


def test_every_answer_names_just_the_ideas_that_it_has_backwards():
    for variant in islice(BANK[POOL].fresh(Random(2)), 30):
        statements = variant.record.statements
        is_list = variant.record.kind == "statements"
        for flags in product("TF", repeat=len(statements)) if is_list else ():
            wrong = [
                x for x, flag in zip(statements, flags, strict=True) if x.true != (flag == "T")
            ]
            grade = variant.grade("".join(flags))
            assert grade.traps == [each.idea for each in wrong]
            assert grade.verdict == ("trapped" if wrong else "correct")
            assert all(x.why in grade.feedback and x.correction in grade.feedback for x in wrong)
        posed = replace(variant, choice=True)
        assert [x for x in "ABCDE" if posed.grade(x).verdict == "correct"] == [posed.letter]
        if variant.record.kind == "option":
            (odd,) = [x for x in statements if x.true == ("is not true" not in variant.prompt)]
            assert odd.text == variant.answer == variant.choices["ABCDE".index(variant.letter)]


def test_a_pool_through_the_commands():
    for each in generate(POOL, "-n", 6, "--seed", 1):
        assert all({"idea", "text", "true", "source"} <= x.keys() for x in each["statements"])
        values = [f"{name}={x}".replace("'", '"') for name, x in each["parameters"].items()]
        assert run_json("grade", POOL, *values, "--answer", each["answer"])["verdict"] == "correct"
    assert "is not true" in flat(run("solve", POOL, "form=false").stdout)
    assert "form=list" in run("solve", POOL, "truth=[1]", fails=True).stderr
    idea = "shrinkage/exact-zeros"
    assert all(idea in str(x["statements"]) for x in generate(f"trap:{idea}", "--seed", 1))


def test_a_statement_that_gives_a_reason_is_as_often_true_as_false():
    truth = [true for text, true, _ in wordings() if re.search(r"(?i)\b(because|since|so)\b", text)]
    assert 0.4 <= np.mean(truth) <= 0.6


def test_every_idea_has_a_hint():
    ideas = {f"{id} {name}": x for id in POOLS for name, x in BANK.spec(id).ideas.items()}
    assert [name for name, idea in ideas.items() if not idea.hint] == []
