"""Every family against something other than its own formulas."""

import random
import re
from fractions import Fraction
from itertools import combinations, islice

import numpy as np
import pytest
import sympy
from conftest import BANK, SUBSET_TOPICS, SUBSETS, cases
from oracles.subsets import ORACLES, fit

from srmdrill.bank.selection import variants
from srmdrill.base.errors import SrmdrillError
from srmdrill.formula.parse import parse
from srmdrill.formula.tree import Name, Number, is_op, walk
from srmdrill.statistics.scores import least_squares, random_scores, small_data_set


def plain(value):
    return value if isinstance(value, frozenset) else Fraction(value.p, value.q)


def drawable(question):
    """All that can be drawn, where it can be listed; otherwise a sample."""
    sampler, rng = question.sampler, random.Random(1)
    every = sampler.grid()
    found = filter(None, map(sampler.case, every)) if every else islice(sampler.distinct(rng), 150)
    return (question.pose(case, rng) for case in found)


@pytest.mark.parametrize("id", SUBSETS)
def test_answers_and_traps_match_the_real_thing(id):
    shown = set()
    for variant in drawable(BANK[id]):
        answer, traps = ORACLES[id](**variant.parameters)
        assert plain(variant.answer) == answer, variant
        expected = {name: value for name, value in traps.items() if value != answer}
        assert {name: plain(x) for name, x in variant.traps.items()} == expected, variant
        shown |= expected.keys()
    assert shown == set(BANK[id].traps)


@pytest.mark.parametrize("known", cases("known-answers.jsonl"), ids=lambda known: known["id"])
def test_published_figures(known):
    summary = BANK[known["id"]].at(**known["parameters"]).summary
    assert summary.answer == known["answer"]
    assert summary.traps.items() >= known.get("traps", {}).items()


def test_score_tables_are_least_squares():
    for seed in range(40):
        columns, y = small_data_set(random.Random(seed))
        tss = fit(np.empty((len(y), 0)), np.array(y))[0]
        rss_table, r2_table = (random_scores(random.Random(seed), sympy.Integer(x)) for x in (0, 1))
        exact = least_squares(columns, y)
        fitted = {
            frozenset(names): fit(
                np.array([columns[x] for x in names]).T.reshape(10, -1), np.array(y)
            )[0]
            for size in range(5)
            for names in combinations(columns, size)
        }
        for subset, rss in fitted.items():
            assert float(exact[subset]) == pytest.approx(rss, abs=1e-5)
        if len({round(float(x), 1) for x in fitted.values()}) == 16:
            assert all(abs(Fraction(rss_table[s]) - x) <= 0.0501 for s, x in fitted.items())
        if len({round(float(1 - x / tss), 3) for x in fitted.values()}) == 16:
            assert all(
                abs(Fraction(r2_table[s]) - 1 + x / tss) <= 0.000501 for s, x in fitted.items()
            )
        assert len(set(rss_table.table.values())) == len(set(r2_table.table.values())) == 16


@pytest.mark.parametrize(
    ("maximize", "scores"),
    [(0, (9, 5, 6)), (0, (9, 5, -1)), (1, (0.5, 0.3, 0.4)), (1, (0.5, 0.3, 1.2))],
)
def test_a_score_table_that_no_data_could_give_is_refused(maximize, scores):
    table = dict(zip(("X1", "X2", "X1, X2"), scores, strict=True))
    with pytest.raises(SrmdrillError, match="needs could_be_fitted"):
        BANK["select/forward-trace"].at(maximize=maximize, q=1, scores=table)


@pytest.mark.parametrize("id", ["select/forward-trace", "select/backward-trace"])
def test_greedy_search_misses_about_half_the_time(id):
    drawn = list(variants(BANK, [id], 200, 1))
    missed = ["greedy-is-best" in variant.traps for variant in drawn]
    assert 80 <= sum(missed) <= 120
    assert missed == ["best, missed" in variant.solution for variant in drawn]
    assert {variant.parameters["maximize"] for variant in drawn} == {0, 1}


def symbolic(node, steps):
    if isinstance(node, Number):
        return node.value
    if isinstance(node, Name):
        name = node.name
        return (
            symbolic(steps[name], steps)
            if name in steps
            else sympy.Symbol(name, integer=True, positive=True)
        )
    args = [symbolic(arg, steps) for arg in node.args]
    return {
        "+": sympy.Add,
        "*": sympy.Mul,
        "^": sympy.Pow,
        "/": lambda a, b: a / b,
        "neg": lambda a: -a,
        "binomial": sympy.binomial,
        "if": lambda test, then, otherwise: then if test else otherwise,
        "sum": lambda body, *over: sympy.summation(sympy.expand(body), over),
    }[node.name](*args)


def closed_forms():
    for id in SUBSETS:
        for step, closed in BANK[id].wording.closed.items():
            yield pytest.param(Name(step), closed, BANK[id].method.steps, id=id)
    for topic in SUBSET_TOPICS:
        for tree in map(parse, re.findall(r"`(.*?)`", BANK.topics[topic].lesson)):
            if is_op(tree, "compare") and any(is_op(node, "sum") for node in walk(tree)):
                yield pytest.param(tree.args[0], tree.args[2], {}, id=f"lesson on {topic}")


@pytest.mark.parametrize(("long", "closed", "steps"), list(closed_forms()))
def test_sympy_proves_each_closed_form(long, closed, steps):
    assert sympy.simplify(symbolic(long, steps) - symbolic(closed, steps)) == 0


@pytest.mark.parametrize("id", [id for id in SUBSETS if "count_start" in BANK[id].parameters])
def test_the_prompt_says_whether_the_start_counts(id):
    drawn = list(variants(BANK, [id], 60, 1))
    for variant in drawn:
        excluded = re.search(r"[Dd]o not count|Exclude", variant.prompt)
        included = re.search(r"Count the|Include the|, count the", variant.prompt)
        assert (bool(included), bool(excluded)) == (
            variant.parameters["count_start"] == 1,
            variant.parameters["count_start"] == 0,
        )
    assert 20 <= sum(variant.parameters["count_start"] for variant in drawn) <= 40


@pytest.mark.parametrize("id", SUBSETS)
def test_prose_is_sound_at_the_edges(id):
    """Each number in turn is given as 0, 1, 2 and 200. What is accepted must read well."""
    question, accepted = BANK[id], 0
    numbers = [x for x in question.parameters if question.spec.parameters[x].kind == "number"]
    for given in [{}, *({name: value} for name in numbers for value in (0, 1, 2, 200))]:
        try:
            variant = question.draw(1, given=given, choice=True)
        except SrmdrillError as error:
            assert ".toml" not in str(error)
            continue
        accepted += 1
        text = f"{variant.prompt} {variant.solution}"
        assert not re.search(r"\b1 (predictor|step|model|fit|second|candidate|rung)s\b|[{}]", text)
        assert variant.hints
        assert variant.record.answer in variant.choices
        assert variant.grade(variant.record.answer).verdict == "correct"
        assert variant.picture is None or variant.picture.rows
        assert question.at(**variant.parameters).answer == variant.answer
    assert accepted > 1
