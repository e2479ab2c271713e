"""Every calculation beyond subset selection: its key, its band, its choices and its words."""

import re
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import islice, pairwise
from random import Random

import oracles
import pytest
from conftest import BANK, CALCULATIONS, SUBSETS, cases
from oracles.trees import GRID

from srmdrill.document.text import plain

FAMILIES = [id for id in CALCULATIONS if id not in SUBSETS]
ORACLES, FEWER = oracles.gathered("ORACLES"), oracles.gathered("FEWER")
DRAWS = 200


def half_unit(text):
    return Decimal(5).scaleb(-len(text.partition(".")[2]) - 1)


def check_key(variant):
    expected = ORACLES[variant.id](**variant.parameters)
    if isinstance(expected, str):
        assert variant.case.answers.text(variant.answer) == expected, variant
        return
    places = variant.case.answers.spec.places
    slack = 0 if places is None else 10**-places / 2
    assert float(variant.answer) == pytest.approx(expected, abs=slack + 1e-7 * (1 + abs(expected)))
    if band := variant.case.band:
        assert band.is_sound, variant
        assert variant.question.spec.tolerance is None  # It would stand in for the derived band.
        low, high = map(Fraction, band.ends)
        key, *traps = (Fraction(x.p, x.q) for x in (variant.answer, *variant.traps.values()))
        assert key - low == high - key <= max(abs(key) / 100, Fraction(1, 10**places)), variant
        assert not any(low <= value <= high for value in traps)


def rules_of_thumb(choices):
    """The positions that each rule would pick among."""
    yield from ((f"letter {i}", [i]) for i in range(5))
    lengths = [len(choice.rstrip("0")) for choice in choices]
    for rule in (min, max):
        yield f"{rule.__name__} length", [i for i in range(5) if lengths[i] == rule(lengths)]
    if all(re.fullmatch(r"-?[\d.]+", choice) for choice in choices):
        values = sorted((float(choice), i) for i, choice in enumerate(choices))
        mean = sum(x for x, _ in values) / 5
        yield "nearest the mean", [min(values, key=lambda each: abs(each[0] - mean))[1]]
        closest = min(pairwise(values), key=lambda pair: round(pair[1][0] - pair[0][0], 9))
        yield "one of the closest pair", [i for _, i in closest]
        yield "the middle value", [values[2][1]]


def check_choices(drawn):
    wins, posed = (
        Counter(),
        [replace(x, choice=True, style=x.style + i) for x in drawn for i in (0, 7)],
    )
    for variant in posed:
        choices, right = variant.choices, "ABCDE".index(variant.letter)
        assert len(set(choices)) == 5, (variant, choices)
        wins[f"always {choices[right]}"] += 1
        for rule, picks in rules_of_thumb(choices):
            wins[rule] += (right in picks) / len(picks)
    rule, most = wins.most_common(1)[0]
    assert most <= 0.35 * len(posed), f"'{rule}' wins {most / len(posed):.0%}"


def check_words(variant):
    record, question = variant.record, variant.question
    assert variant.grade(record.answer).verdict == "correct"
    for trap, value in record.traps.items():
        assert trap in variant.grade(value).traps or value not in record.choices
    assert BANK.reopen(variant.ticket) == variant
    deciding = {name: record.parameters[name] for name in question.deciding}
    assert question.at(**deciding).answer == variant.answer
    texts = (variant.prompt_blocks, variant.solution_blocks, *variant.hints)
    text = "\n".join(plain(blocks, 79) for blocks in texts)
    assert not re.search(
        r"[{}`]|[-+] -\d|\d\.\d{7}|\b1 (predictor|step|tree|claim|year)s\b", text
    ), text


@pytest.mark.parametrize("id", FAMILIES)
def test_family(id):
    question, size = BANK[id], FEWER.get(id, DRAWS)
    assert question.source
    assert question.spec.hints
    assert question.level == 1 or question.spec.stages
    drawn = list(islice(question.endless(Random(1), (), False), DRAWS))
    assert len({repr(variant.parameters) for variant in drawn}) >= size
    for variant in drawn:
        check_key(variant)
    assert {trap for variant in drawn for trap in variant.traps} == {*question.traps}
    check_choices(drawn)
    for variant in drawn[:6]:
        check_words(variant)


@pytest.mark.parametrize("known", cases("syllabus-answers.jsonl"), ids=lambda known: known["id"])
def test_published_figures(known):
    """Each agrees to the places of the key or of the source, whichever has fewer."""
    answer = BANK[known["id"]].at(**known["parameters"]).summary.answer
    slack = half_unit(answer) + half_unit(known["answer"])
    assert abs(Decimal(answer) - Decimal(known["answer"])) <= slack


def posed(id, size=30, **given):
    return [BANK[id].draw(seed, given=given, choice=True) for seed in range(size)]


@pytest.mark.parametrize("id", ["walk/control-limit", "smoothing/weight"])
def test_slips_that_all_lie_to_one_side_are_still_offered(id):
    drawn = posed(id, 100)  # With every rank alike, it would be four in five.
    assert sum(bool({*x.record.traps.values()} & {*x.choices}) for x in drawn) >= 88


def test_a_wrong_share_of_neighbors_is_a_slip_or_a_possible_share():
    for variant in posed("knn/classify", k=5):
        slips = {*variant.record.traps.values(), *variant.record.doubles}
        assert all(Decimal(x) * 5 % 1 == 0 or x in slips for x in variant.choices)


def test_options_that_are_numbers_ascend():
    for variant in posed("shrinkage/lasso-budget"):
        assert [*variant.choices] == sorted(variant.choices, key=float)


def test_every_tree_offered_for_a_partition_can_reach_all_its_leaves():
    points = [{"Age": age, "Tenure": tenure} for age, tenure in GRID]

    def leaf(words, point):
        word = next(words)
        if word in "PQRS":
            return word
        goes_left = point[word] < int(next(words))
        return (leaf(words, point), leaf(words, point))[not goes_left]

    for variant in posed("single-tree/partition", asks="tree"):
        for choice in variant.choices:
            words = re.findall(r"Age|Tenure|\d+|[P-S]", choice)
            assert {leaf(iter(words), point) for point in points} == {*"PQRS"}, choice
