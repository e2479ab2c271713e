from itertools import islice
from random import Random

from srmdrill import load_bank


def test_a_pinned_family_keeps_the_value_and_draws_the_rest():
    family = load_bank()["forward/to-size"]
    drawn = [x.parameters for x in islice(family.pinned({"p": 12}).fresh(Random(1)), 500)]
    assert {x["p"] for x in drawn} == {12}
    assert 1 < len({repr(x) for x in drawn}) == len(drawn) < 500
    assert len({x.parameters["p"] for x in islice(family.fresh(Random(1)), 20)}) > 1
