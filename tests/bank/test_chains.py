"""A family can use another's steps and traps."""

import pytest
from conftest import BANK, family, generate

from srmdrill import SrmdrillError

GIVEN = {"n": 12, "sxx": 100, "sxy": 150, "syy": 385, "level": 95}
TWO_MODELS = """
places = 4
[parameters]
s = { from = 2, to = 9 }
n = { from = 10, to = 30 }
[steps]
a = { use = "simple/slope-se", given = { sx = 2 } }
b = { use = "simple/slope-se", given = { sx = "s + 1" }, traps = ["root-n"] }
answer = "a + b"
"""


def test_the_stages_are_in_the_json_in_order():
    [variant] = generate("simple/sums-to-limit", "-n", 1)
    assert (variant["level"], variant["output"]) == (2, False)
    assert variant["stages"][-1] == {"label": "the upper limit", "value": variant["answer"]}
    stages = BANK["simple/sums-to-limit"].at(**GIVEN).stages
    assert [each.value for each in stages] == ["1.5", "4", "0.4", "2.22814", "2.391"]


def test_a_slip_is_named_at_its_stage():
    grade = BANK["simple/sums-to-limit"].at(**GIVEN).grade("1.5 + 2.2281 * 16 / 10")
    assert grade.traps == ["variance-for-sd"]
    assert "(in finding the standard error of the slope)" in grade.feedback


def test_a_borrowed_trap_is_the_same_mistake_wherever_it_is_made():
    variant = family(TWO_MODELS).at(s=3, n=17)
    assert float(variant.answer) == pytest.approx(3 / (2 * 4) + 3 / (4 * 4), abs=1e-4)
    slipped = 3 / (2 * 17**0.5) + 3 / (4 * 17**0.5)
    assert float(variant.traps["simple/root-n"]) == pytest.approx(slipped, abs=1e-4)
    assert {*variant.skills} == {*variant.record.skills} == {*BANK.skills("simple/slope-se")}


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ('{ use = "simple/slope-s" }', "Did you mean simple/slope-se"),
        ('{ use = "t/q" }', "leads back here"),
        ('{ use = "simple/line-ideas" }', "pool of statements"),
        ('{ use = "simple/slope-se" }', "needs 'n'"),
        ('{ use = "simple/slope-se", given = { sd = 1 } }', "has no 'sd'"),
        ('{ use = "simple/slope-se", traps = ["nope"] }', "has no trap 'nope'"),
    ],
)
def test_a_faulty_use_names_its_step_and_the_cause(step, message):
    with pytest.raises(SrmdrillError, match=rf"t/q.toml: steps.answer: .*{message}"):
        family(f"[steps]\nanswer = {step}")


def test_levels_narrow_a_selection():
    assert {each["level"] for each in generate("simple", "level:1", "-n", 30)} == {1}
    drawn = generate("simple", "level:2", "kind:calculation", "-n", 60, "--seed", 2)
    assert {each["level"] for each in drawn} == {2}
    for each in drawn:  # Where nothing can be determined, there is no working to go through.
        assert (len(each["stages"]) > 1) == ("determined" not in each["answer"])
