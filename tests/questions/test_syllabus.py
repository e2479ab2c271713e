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
from srmdrill.formula.numbers import to_python
from srmdrill.grading.record import UNDETERMINED

FAMILIES = [id for id in CALCULATIONS if id not in SUBSETS]
ORACLES, FEWER = oracles.gathered("ORACLES"), oracles.gathered("FEWER")
DRAWS = 200


def half_unit(text):
    return Decimal(5).scaleb(-len(text.partition(".")[2]) - 1)


def check_number(key, expected, places, band):
    slack = 0 if places is None else 10**-places / 2
    assert float(key) == pytest.approx(expected, abs=slack + 1e-7 * (1 + abs(expected)))
    if band:
        (low, high), key = map(Fraction, band), Fraction(key)
        assert key - low == high - key <= max(abs(key) / 100, Fraction(1, 10**places))


def check_figures(variant, expected):
    """The oracle gives the right figure's value, or says of any value whether it is right."""
    for letter, value in zip("ABCDE", variant.case.answers.shown.values(), strict=True):
        value = to_python(value)
        is_right = expected(value) if callable(expected) else is_same(value, expected)
        assert bool(is_right) == (letter == variant.letter), variant


def is_same(value, expected):
    if isinstance(value, tuple):
        return len(value) == len(expected) and all(map(is_same, value, expected))
    return value == expected if isinstance(value, str) else float(value) == pytest.approx(expected)


def check_key(variant):
    expected, spec, key = (
        ORACLES[variant.id](**variant.parameters),
        variant.question.spec,
        variant._key,
    )
    if spec.figure:
        return check_figures(variant, expected)
    if isinstance(expected, str):
        assert key.answer == (UNDETERMINED if expected == "undetermined" else expected), variant
        return None
    assert variant.case.is_sound, variant
    assert spec.tolerance is None  # It would stand in for the derived band.
    if key.parts:
        for part, value, right in zip(key.parts, split(key.answer), expected, strict=True):
            if part.among:
                assert value == right, variant
            else:
                check_number(Fraction(value), right, part.places, part.accept)
    else:
        check_number(Fraction(key.answer), expected, key.places, key.accept)
    band = variant.case.band
    assert not band or not any(map(band.holds, variant.traps.values())), variant
    return None


def split(choice):
    return choice.strip("()").split(", ")


def is_number(text):
    return re.fullmatch(r"-?[\d.]+", text)


def extremes(name, scores):
    for rule in (min, max):
        yield f"{rule.__name__} {name}", [i for i, x in enumerate(scores) if x == rule(scores)]


def rules_on_numbers(name, numbers):
    values = sorted((x, i) for i, x in enumerate(numbers))
    mean = sum(numbers) / len(numbers)
    nearest, middle = min(numbers, key=lambda x: abs(x - mean)), values[len(values) // 2][0]
    yield f"{name} nearest the mean", [i for x, i in values if x == nearest]
    yield f"the middle {name}", [i for x, i in values if x == middle]
    closest = min(pairwise(values), key=lambda pair: round(pair[1][0] - pair[0][0], 9))
    yield f"one of the closest pair by {name}", [i for _, i in closest]
    yield from extremes(name, numbers)


def rules_on_parts(rows, is_interval):
    columns = [*zip(*rows, strict=True)]
    shared = [sum(map(tuple.count, columns, row)) for row in rows]
    yield from extremes("commonness of parts", shared)
    for i, column in enumerate(columns):
        yield from extremes(f"commonness of part {i}", [*map(column.count, column)])
        if all(map(is_number, column)):
            yield from rules_on_numbers(f"part {i}", [*map(float, column)])
        else:
            for word in {*column}:
                yield f"part {i} is {word}", [j for j, x in enumerate(column) if x == word]
    if is_interval:
        limits = [[*map(float, row)] for row in rows]
        yield from rules_on_numbers("width", [round(high - low, 9) for low, high in limits])
        near = 2.5 * 10 ** -len(rows[0][0].partition(".")[2])
        centers = [sum(abs(sum(x) - sum(y)) < near for y in limits) for x in limits]
        yield from extremes("commonness of center", centers)


def rules_of_thumb(key):
    """Yield the positions that each rule would pick among. The middle range is letter 2."""
    yield from ((f"letter {i}", [i]) for i in range(5))
    yield "never E", [0, 1, 2, 3]
    values = key.choices[:4] if key.last else key.choices
    yield from extremes("length", [len(choice.rstrip("0")) for choice in values])
    if key.parts:
        yield from rules_on_parts([*map(split, values)], key.interval)
    elif all(map(is_number, values)):
        yield from rules_on_numbers("value", [*map(float, values)])


def check_choices(drawn):
    posed = [replace(x, choice=True, style=x.style + i) for x in drawn for i in (0, 7)]
    wins = Counter()
    for variant in posed:
        key, right = variant._key, "ABCDE".index(variant.letter)
        assert len(set(key.choices)) == 5, (variant, key.choices)
        assert variant.kind.letter == variant.letter, variant
        wins[f"always {key.choices[right]}"] += 1
        for rule, picks in rules_of_thumb(key):
            wins[rule] += (right in picks) / len(picks)
    rule, most = wins.most_common(1)[0]
    assert most <= 0.35 * len(posed), f"'{rule}' wins {most / len(posed):.0%}"
    if key.last:
        assert wins["letter 4"] >= 0.1 * len(posed), "the last choice is seldom right"


def check_words(variant):
    record, question = variant.record, variant.question
    assert variant.grade(record.answer).verdict == "correct"
    for trap, value in record.traps.items():
        is_typed = not record.choices and record.kind == "parts"
        assert trap in variant.grade(value).traps or not (is_typed or value in record.choices)
    assert BANK[variant.ticket.id].reopen(variant.ticket) == variant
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
