"""A mock exam's statements are dealt with no idea twice, and no wording that has been seen."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from random import Random
from statistics import fmean
from typing import Any

from srmdrill.bank import Bank
from srmdrill.bank.blueprint import traits
from srmdrill.bank.selection import FEWEST_STATEMENTS
from srmdrill.base.names import topic_of
from srmdrill.questions.hands import WordingId
from srmdrill.questions.pool import StatementPool
from srmdrill.questions.question import Variant

Seen = Iterable[tuple[str, Mapping[str, Any]]]
"""These are the family and the parameters of each question that a learner has been asked."""

_HANDS = 8


class PaperStatements:
    def __init__(
        self, bank: Bank, ids: Iterable[str], seen: Seen, hidden: Collection[str], rng: Random
    ) -> None:
        self._hidden = hidden
        self._bank, self._rng, self._pools = bank, rng, [*filter(bank.is_concept, ids)]
        self._used = Counter[str]()
        self._wordings: dict[str, set[WordingId]] = {}
        self.seen: dict[str, list[Mapping[str, Any]]] = {}
        """Seen questions are kept by topic, since an idea can move between a topic's pools."""
        for family, parameters in seen:
            if "wordings" in parameters and "truth" in parameters:
                self.seen.setdefault(topic_of(family), []).append(parameters)

    def deal(self, id: str) -> Variant:
        """A pool that has run out of fresh wordings is replaced by a similar one in its area."""
        variant = self._best(id)
        if self._repeats(variant)[1]:
            others = map(self._best, filter(self._has_fresh, self._similar(id)))
            variant = next((each for each in others if not any(self._repeats(each))), variant)
        self._used.update(variant.ideas)
        return variant

    def _similar(self, id: str) -> list[str]:
        bank, own = self._bank, traits(self._bank, id)
        others = [x for x in self._pools if x != id and bank.area_of(x) == bank.area_of(id)]
        self._rng.shuffle(others)
        return sorted(others, key=lambda x: (traits(bank, x) != own, topic_of(x) != topic_of(id)))

    def _best(self, id: str) -> Variant:
        tried: list[Variant] = []
        for pool in (self._pool(id).without(self._hidden), self._pool(id)):
            for variant in islice(pool.fresh(self._rng, (), True, self._to_avoid(id)), _HANDS):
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
        return (
            len({x.idea for x in self._pool(id).wordings - self._to_avoid(id)}) >= FEWEST_STATEMENTS
        )

    def _to_avoid(self, id: str) -> set[WordingId]:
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
