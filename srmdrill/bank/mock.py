"""A mock exam is drawn to match the blueprint, in words that the learner has not seen."""

from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate, islice
from math import ceil, floor, fsum, inf
from operator import ne
from random import Random

from srmdrill.bank import Bank
from srmdrill.bank.blueprint import (
    EXAM_LENGTH,
    MAX_ASKED,
    Blueprint,
    Quota,
    blueprint,
    fit_counts,
    has_areas,
)
from srmdrill.bank.mock_statements import PaperStatements, Seen
from srmdrill.bank.selection import (
    Seed,
    Streams,
    can_ask,
    family_order,
    is_narrowing,
    new_seed,
    select,
)
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.names import topic_of
from srmdrill.questions.question import Variant

_DRAWS = 500


def exam_paper(
    bank: Bank,
    selectors: Sequence[str] = (),
    n: int | None = None,
    seed: Seed = None,
    seen: Seen = (),
    hidden: Collection[str] = (),
) -> list[Variant]:
    """Draw five-choice questions in the exam's weights and mix, as nearly as the bank allows.

    Selectors that ask for particular questions get an even spread of them instead. A `hidden`
    family or idea is left out, unless nothing else is selected.
    """
    n, seed = n or EXAM_LENGTH, new_seed() if seed is None else seed
    if n > MAX_ASKED:
        raise SrmdrillError(f"A paper has at most {MAX_ASKED} questions. Ask for fewer.")
    selection, rng = select(bank, selectors), Random(f"{seed} paper")
    if is_weighted := has_areas(bank, selection) and _is_broad(bank, selectors):
        ids = paper_families(bank, blueprint(bank, n, selectors), rng)
    else:
        ids = list(islice(family_order(selection, seed), n))
    shown = [id for id in selection if can_ask(bank, id, hidden)]
    for place, id in enumerate(ids):
        if shown and id not in shown:
            ids[place] = _stand_in(bank, id, rng.sample(shown, len(shown)), ids)
    streams, statements = Streams(bank, seed), PaperStatements(bank, shown, seen, hidden, rng)
    return [
        statements.deal(id)
        if bank.is_concept(id) and (is_weighted or statements.seen or hidden)
        else next(streams.of(id, selection[id], choice=True))
        for id in ids
    ]


def _stand_in(bank: Bank, id: str, others: Sequence[str], paper: Collection[str]) -> str:
    """Find the family that is most like this one, and is not on the paper yet if it can be."""

    def marks(x: str) -> tuple[object, ...]:
        return bank.area_of(x), bank.is_concept(x), bank.spec(x).level, topic_of(x)

    return min(others, key=lambda x: (x in paper, *map(ne, marks(x), marks(id))))


def _is_broad(bank: Bank, selectors: Sequence[str]) -> bool:
    """Say whether they name only areas, kinds, and topics other than the fit counts."""
    topics = bank.topics.keys() - fit_counts(bank, bank.topics)
    broad = {name.casefold() for name in (*bank.areas, *topics)}
    return all(x.rstrip("/") in broad or is_narrowing(x) for x in map(str.casefold, selectors))


def paper_families(bank: Bank, plan: Blueprint, rng: Random) -> list[str]:
    """Return the first draw that meets every quota, or else the nearest."""
    limits = [(quota.ids, *_limits(quota, plan.counts, rng)) for quota in plan.quotas]

    def faults(ids: list[str]) -> tuple[float, float]:
        held = [(sum(id in among for id in ids), least, most) for among, least, most in limits]
        over = sum(max(count - most, 0) for count, _, most in held)
        return over, sum(max(least - count, 0) for count, least, _ in held)

    best = _sample(bank, plan.counts, rng)
    for _ in range(_DRAWS):
        if not any(faults(best)):
            break
        best = min(best, _sample(bank, plan.counts, rng), key=faults)
    return rng.sample(best, len(best))


def _limits(quota: Quota, counts: Mapping[str, float], rng: Random) -> tuple[float, float]:
    """A quota of at most one is fixed at 0 or 1 by chance, or the others would crowd it out."""
    if quota.most == 1 and not quota.least:
        count = floor(fsum(counts[id] for id in quota.ids) + rng.random())
        return count, count
    scale = round(sum(counts.values())) / EXAM_LENGTH
    return round(quota.least * scale), ceil(quota.most * scale) if quota.most < inf else inf


def _sample(bank: Bank, counts: Mapping[str, float], rng: Random) -> list[str]:
    """Sample systematically, so that each area, topic and family gets its count, rounded."""
    topics = {
        t: (bank.area_of(t) or "", rng.random()) for t in dict.fromkeys(map(topic_of, counts))
    }
    ids = sorted(counts, key=lambda id: (topics[topic_of(id)], rng.random()))
    ends = [
        floor(x)
        for x in accumulate(map(counts.__getitem__, ids), initial=rng.uniform(1e-6, 1 - 1e-6))
    ]
    return [id for i, id in enumerate(ids) for _ in range(ends[i + 1] - ends[i])]
