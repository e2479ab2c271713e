"""Every statement whose truth is computed agrees with a statistical library."""

from collections import defaultdict
from itertools import islice
from random import Random
from statistics import fmean

import pytest
from conftest import BANK, POOLS
from oracles import gathered

TRUTHS = gathered("TRUTHS")
COMPUTED = [id for id in POOLS if any(idea.holds for idea in BANK.spec(id).ideas.values())]


@pytest.mark.parametrize("id", COMPUTED)
def test_truths_match_a_library(id):
    pool, told = BANK[id], defaultdict(list)
    drawn = list(islice(pool.fresh(Random(1)), 15 * len(pool.ideas)))
    for variant in drawn:
        expected = TRUTHS[id](**variant.parameters)
        assert expected.keys() == pool.data.holds.keys()
        for name, true, _ in variant.hand.statements:
            if name in expected:
                assert true == bool(expected[name]), (name, variant)
                told[name].append(true)
    shares = {name: fmean(told[name]) for name in pool.data.holds}
    assert all(0.25 <= share <= 0.75 for share in shares.values()), shares
    for variant in drawn[:5]:
        assert BANK[variant.ticket.id].reopen(variant.ticket) == variant
        assert variant.hints
    assert all(pool.spec.ideas[name].rule for name in pool.data.holds)
