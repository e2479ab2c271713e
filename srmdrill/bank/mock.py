"""A mock exam is drawn to match the blueprint, in words that the learner has not seen."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate, islice
from math import ceil, floor, fsum, inf
from operator import ne
from random import Random
from statistics import fmean
from typing import Any

from srmdrill.bank import Bank
from srmdrill.bank.blueprint import (
    EXAM_LENGTH,
    MAX_ASKED,
    Blueprint,
    Quota,
    blueprint,
    fit_counts,
    has_areas,
    traits,
)
from srmdrill.bank.selection import (
    FEWEST_STATEMENTS,
    Dealer,
    Seed,
    can_ask,
    family_order,
    is_narrowing,
    new_seed,
    select,
)
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.names import topic_of
from srmdrill.questions.hands import WordingId
from srmdrill.questions.pool import StatementPool
from srmdrill.questions.question import Variant

Seen = Iterable[tuple[str, Mapping[str, Any]]]
"""These are the family and the parameters of each question that a learner has been asked."""

_DRAWS = 500
_HANDS = 8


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
    dealer, statements = Dealer(bank, seed), _Statements(bank, shown, seen, hidden, rng)
    return [
        statements.deal(id)
        if bank.is_concept(id) and (is_weighted or statements.seen or hidden)
        else next(dealer.stream(id, selection[id], choice=True))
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
    """Whether a rare sort is asked is settled first, or the other quotas would crowd it out."""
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


class _Statements:
    """This deals a paper's statements, with no idea twice and no wording that has been seen."""

    def __init__(
        self, bank: Bank, ids: Iterable[str], seen: Seen, hidden: Collection[str], rng: Random
    ) -> None:
        self._hidden = hidden
        self._bank, self._rng, self._pools = bank, rng, [*filter(bank.is_concept, ids)]
        self._used = Counter[str]()
        self._wordings: dict[str, set[WordingId]] = {}
        self.seen: dict[str, list[Mapping[str, Any]]] = {}
        """They are kept by topic, since an idea can move between a topic's pools."""
        for family, parameters in seen:
            if "wordings" in parameters and "truth" in parameters:
                self.seen.setdefault(topic_of(family), []).append(parameters)

    def deal(self, id: str) -> Variant:
        """A pool that has run out of fresh wordings gives way to the likest one in its area."""
        variant = self._best(id)
        if self._repeats(variant)[1]:
            others = map(self._best, filter(self._has_fresh, self._like(id)))
            variant = next((each for each in others if not any(self._repeats(each))), variant)
        self._used.update(variant.ideas)
        return variant

    def _like(self, id: str) -> list[str]:
        bank, own = self._bank, traits(self._bank, id)
        others = [x for x in self._pools if x != id and bank.area_of(x) == bank.area_of(id)]
        self._rng.shuffle(others)
        return sorted(others, key=lambda x: (traits(bank, x) != own, topic_of(x) != topic_of(id)))

    def _best(self, id: str) -> Variant:
        tried: list[Variant] = []
        for pool in (self._pool(id).without(self._hidden), self._pool(id)):
            for variant in islice(pool.fresh(self._rng, (), True, self._stale(id)), _HANDS):
                if not any(self._repeats(variant)):
                    return variant
                tried.append(variant)
            if tried:
                break
        return min(tried, key=self._repeats)

    def _repeats(self, variant: Variant) -> tuple[float, int]:
        """Measure how much of it is on this paper already, and how much was seen before."""
        wordings = self._pool(variant.id).wordings_in(variant.parameters)
        used = fmean(self._used[idea] for idea in variant.ideas)
        return used, len(wordings & self._seen_in(variant.id))

    def _has_fresh(self, id: str) -> bool:
        return len({x.idea for x in self._pool(id).wordings - self._stale(id)}) >= FEWEST_STATEMENTS

    def _stale(self, id: str) -> set[WordingId]:
        return self._seen_in(id) | {x for x in self._pool(id).wordings if self._used[x.idea]}

    def _seen_in(self, id: str) -> set[WordingId]:
        if id not in self._wordings:
            shown = map(self._pool(id).wordings_in, self.seen.get(topic_of(id), ()))
            self._wordings[id] = set().union(*shown)
        return self._wordings[id]

    def _pool(self, id: str) -> StatementPool:
        pool = self._bank[id]
        assert isinstance(pool, StatementPool)
        return pool
