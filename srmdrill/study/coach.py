"""Choosing what to ask next: reviews first, then wherever most marks are to be won."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice
from math import ceil, floor
from random import Random
from statistics import fmean

from srmdrill.bank import Bank
from srmdrill.bank.blueprint import FIT_COUNTS, family_shares, topic_shares
from srmdrill.bank.selection import Selection
from srmdrill.base.names import topic_of
from srmdrill.questions.question import Variant
from srmdrill.study.learner import Learner
from srmdrill.study.memory import NEW_WEAKNESS, Memory
from srmdrill.study.turn import Turn
from srmdrill.study.variant_choice import VariantChoice

NEW_SHARE = 0.4
"""At least this much of a quiz moves on, so that a stubborn miss cannot block new material."""

_REVIEW_SHARE, _RETRY_SHARE = 0.4, 0.2
_RETRY_GAP = 3
_SHORTLIST = 4
"""Only about this many topics are read for one question."""
_STATEMENTS = 3.5
"""A question of statements has this many ideas on average."""
_SAME_TOPIC = 0.7
_NEW_WEAKNESS_WEIGHT = 3


class Coach:
    def __init__(
        self, bank: Bank, selection: Selection, total: int, rng: Random, choice: bool = False
    ) -> None:
        self.bank, self.selection = bank, selection
        self.total, self.rng, self.choice = total, rng, choice
        self.topic_shares = topic_shares(bank, selection)
        self.reviews = max(floor(_REVIEW_SHARE * total), 1)
        spare = total - self.reviews - ceil(NEW_SHARE * total)
        self.retries = min(round(_RETRY_SHARE * total), spare)
        self._shares: dict[str, float] = {}

    def ask(self, learner: Learner, turns: Sequence[Turn], today: int) -> Variant:
        families = _FamilyChoice(self, learner, turns, today)
        again = families.going_back()
        id = again or families.moving_on()
        choice = VariantChoice(self.bank[id], learner, today, moving_on=not again)
        return choice.variant(turns, self.selection[id], self.rng, lettered=self.choice)

    def share(self, id: str) -> float:
        """Return a family's share of the exam's marks. The first call for a topic reads it."""
        if id not in self._shares:
            topic = topic_of(id)
            ids = [each for each in self.bank.ids(topic) if each in self.selection]
            self._shares |= family_shares(self.bank, ids, self.topic_shares[topic])
        return self._shares[id]


@dataclass
class _FamilyChoice:
    coach: Coach
    learner: Learner
    turns: Sequence[Turn]
    today: int

    def __post_init__(self) -> None:
        self.bank, self.rng, self.selection = self.coach.bank, self.coach.rng, self.coach.selection
        self.asked = Counter(turn.family for turn in self.turns)
        self.topics_asked = Counter(topic_of(turn.family) for turn in self.turns)
        fewest = min(self.asked[id] for id in self.selection)
        self.least_asked = [id for id in self.selection if self.asked[id] == fewest]
        self.in_unmet_areas = self._in_unmet_areas(self.least_asked)

    def going_back(self) -> str | None:
        """Return a family that was missed, is due or sets a recurring trap, if there is room."""
        if not self.in_unmet_areas and (retry := self._retry()):
            return retry
        if len(self.turns) < self.coach.reviews:
            weak = self.learner.recurring_traps()
            setting = {id for trap in weak for id in self.learner.traps[trap].families}
            for wanted in (self.learner.due(self.today), setting):
                if reviews := [id for id in self.least_asked if id in wanted]:
                    return max(self._shortlist(reviews), key=self._gain)
        return None

    def moving_on(self) -> str:
        """Return the family with most marks to win, among those with something new if any has."""
        if not self.learner.families and not self.turns:
            opening = self.bank.groups.get(FIT_COUNTS, ())
            if first := next((id for id in self.least_asked if topic_of(id) in opening), None):
                return first
        shortlist = self._shortlist(self.in_unmet_areas or self.least_asked)
        return max(shortlist, key=lambda id: (None in self._memories(id), self._gain(id)))

    def _in_unmet_areas(self, ids: Sequence[str]) -> list[str]:
        met = set(map(topic_of, chain(self.learner.families, self.asked)))
        areas = [area.topics for area in self.bank.areas.values() if met.isdisjoint(area.topics)]
        topics = set(chain.from_iterable(areas))
        return [id for id in ids if topic_of(id) in topics] if topics else []

    def _retry(self) -> str | None:
        """A family that was missed comes back once, a few questions on or else at the end."""
        waiting = [
            (position, turn.family)
            for position, turn in enumerate(self.turns)
            if not turn.right and self.asked[turn.family] == 1
        ]
        done, total = len(self.turns), self.coach.total
        allowed = self.coach.retries - (done - len(self.asked))
        if not waiting or allowed <= 0:
            return None
        ripe = [id for position, id in waiting if done - position >= _RETRY_GAP]
        last_chance = total - done <= min(len(waiting), allowed)
        return ripe[0] if ripe else waiting[0][1] if last_chance else None

    def _shortlist(self, ids: Sequence[str]) -> list[str]:
        """Keep the families of a few topics, drawn by weight, and of one with something new."""
        new = {topic_of(id) for id in ids if id not in self.learner.families}
        if not new:  # Only then are the pools read, for ideas that are still unmet.
            pools = {idea.pool for idea in self.learner.ideas.values()}.intersection(ids)
            new = {topic_of(id) for id in pools if None in self._memories(id)}
        waits = {
            topic: self.rng.expovariate(self.coach.topic_shares[topic])
            for topic in dict.fromkeys(map(topic_of, ids))
        }
        drawn = sorted(waits, key=waits.__getitem__)
        topics = {*drawn[:_SHORTLIST], *islice(filter(new.__contains__, drawn), 1)}
        self._new = {topic: self._new_weakness(topic) for topic in topics}
        return [id for id in ids if topic_of(id) in topics]

    def _new_weakness(self, topic: str) -> float:
        """What is new in a topic is likely to go as its other new questions went."""
        misses = [
            not each.right
            for each in self.learner.evidence
            if not any(each.history) and each.family.startswith(f"{topic}/")
        ]
        return fmean([*misses, *[NEW_WEAKNESS] * _NEW_WEAKNESS_WEIGHT])

    def _gain(self, id: str) -> float:
        """Estimate the marks at stake in one question: its weight on the exam, times weakness."""
        topic, memories = topic_of(id), self._memories(id)
        weakness = fmean(
            memory.weakness(self.today) if memory else self._new[topic] for memory in memories
        )
        reach = min(_STATEMENTS / len(memories), 1)
        return self.coach.share(id) * reach * weakness * _SAME_TOPIC ** self.topics_asked[topic]

    def _memories(self, id: str) -> list[Memory | None]:
        return self.learner.memories(id, self.bank.ideas(id))
