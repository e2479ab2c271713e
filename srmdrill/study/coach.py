"""The coach chooses what to ask next: reviews first, then wherever most marks are to be won."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from math import ceil, floor
from random import Random
from statistics import fmean

from srmdrill.bank import Bank
from srmdrill.bank.blueprint import FIT_COUNTS, family_shares, topic_shares
from srmdrill.bank.selection import Selection, can_ask
from srmdrill.base.names import topic_of
from srmdrill.questions.pool import StatementPool
from srmdrill.questions.question import Question, Variant
from srmdrill.questions.schema import CalculationSpec
from srmdrill.study.attempt import Attempt
from srmdrill.study.learner import Learner
from srmdrill.study.levels import (
    Referral,
    basics_to_practise,
    family_levels,
    level_among,
    traps_behind,
)
from srmdrill.study.memory import NEW_WEAKNESS
from srmdrill.study.turn import Turn

NEW_SHARE = 0.4
"""At least this much of a quiz moves on, so that a stubborn miss cannot block new material."""

_REVIEW_SHARE, _RETRY_SHARE = 0.4, 0.2
_RETRY_GAP = 3
_SHORTLIST = 4
"""Only about this many topics are read for one question."""
_STATEMENTS = 3.5
"""A question of statements has this many ideas on average."""
_CANDIDATES = 20
"""Where a family draws from several ideas, the best of this many variants is asked."""
_SAME_TOPIC = 0.7
_NEW_WEAKNESS_WEIGHT = 3


@dataclass
class Coach:
    bank: Bank
    selection: Selection
    total: int
    rng: Random
    lettered: bool = False
    referrals: Sequence[Referral] = ()
    """The tutor traced mistakes to these families."""
    barred: Collection[str] = ()
    """These families and ideas are not to be asked."""

    def ask(self, learner: Learner, turns: Sequence[Turn], today: int) -> Variant | None:
        """Return None if all that is selected is barred."""
        selection = {
            id: showing
            for id, showing in self.selection.items()
            if can_ask(self.bank, id, self.barred)
            and (not showing or any(each not in self.barred for each in showing))
        }
        while selection:
            choice = _Choice(self, selection, learner, turns, today)
            again = choice.going_back()
            question = self.bank[again or choice.moving_on()]
            if isinstance(question, StatementPool):
                question = question.without(self.barred)
            if variant := choice.variant(question, moving_on=not again):
                return variant
            del selection[question.id]
        return None


class _Choice:
    """This chooses one question: first its family, and then a variant."""

    def __init__(
        self,
        coach: Coach,
        selection: Selection,
        learner: Learner,
        turns: Sequence[Turn],
        today: int,
    ) -> None:
        self.coach, self.learner, self.turns, self.today = coach, learner, turns, today
        self.bank, self.rng, self.selection = coach.bank, coach.rng, selection
        self.reviews = max(floor(_REVIEW_SHARE * coach.total), 1)
        self.asked = Counter(turn.family for turn in self.turns)
        self.topics_asked = Counter(topic_of(turn.family) for turn in self.turns)
        held_back = {id for topic in self.topics_asked for id in self._held_back(topic)}
        ready = [id for id in self.selection if id not in held_back]
        fewest = min(self.asked[id] for id in ready)
        self.least_asked = [id for id in ready if self.asked[id] == fewest]
        basics = basics_to_practise(self.bank, learner, coach.referrals)
        self.basic = next((id for id in basics if id in self.selection), None)
        met = set(map(topic_of, chain(learner.families, self.asked)))
        areas = (area.topics for area in self.bank.areas.values() if met.isdisjoint(area.topics))
        unmet = set(chain.from_iterable(areas))
        self.in_unmet_areas = [id for id in self.least_asked if topic_of(id) in unmet]

    def going_back(self) -> str | None:
        """Return a family behind a failed stage, or one that was missed, is due or sets a trap."""
        is_reviewing = len(self.turns) < self.reviews
        if self.basic and (is_reviewing or self._retries_left() > 0):
            return self.basic
        if not self.in_unmet_areas and (retry := self._retry()):
            return retry
        if is_reviewing:
            weak = self.learner.recurring_traps()
            setting = {id for trap in weak for id in self.learner.traps[trap].families}
            for wanted in (self.learner.due(self.today, self.coach.barred), setting):
                if reviews := [id for id in self.least_asked if id in wanted]:
                    return max(gains := self._shortlist(reviews), key=gains.__getitem__)
        return None

    def moving_on(self) -> str:
        """Return the family with most marks to win, among those with something new if any has."""
        if not self.learner.families and not self.turns:
            opening = self.bank.groups.get(FIT_COUNTS, ())
            for id in self.least_asked:
                if topic_of(id) in opening and id not in self._held_back(topic_of(id)):
                    return id
        gains = self._shortlist(self.in_unmet_areas or self.least_asked)
        return max(gains, key=lambda id: (self._has_new(id), gains[id]))

    def variant(self, question: Question, *, moving_on: bool) -> Variant | None:
        """The skills that were selected come before those that the learner needs."""
        rng, selected, lettered = self.rng, self.selection[question.id], self.coach.lettered
        earlier = [turn.scored for turn in self.turns if turn.family == question.id and turn.scored]
        showing = selected or question.skills.keys() & self._wanted(question, earlier, moving_on)
        drawn = chain(*(question.fresh(rng, each, lettered) for each in (showing, selected)))
        used = [each.parameters for each in earlier]
        unused = (variant for variant in drawn if variant.parameters not in used)
        candidates = list(islice(unused, _CANDIDATES if question.ideas else 1))
        # The first draw decides the form, since more statements would always be worth more.
        alike = (each for each in candidates if len(each.skills) == len(candidates[0].skills))
        best = max(alike, key=self._worth, default=None)
        return best or next(question.fresh(rng, showing, lettered), None)

    def _retry(self) -> str | None:
        """A family that was missed comes back once, a few questions on or else at the end."""
        waiting = [
            (position, turn.family)
            for position, turn in enumerate(self.turns)
            if not turn.right and self.asked[turn.family] == 1 and turn.family in self.selection
        ]
        done, total, allowed = len(self.turns), self.coach.total, self._retries_left()
        if not waiting or allowed <= 0:
            return None
        ripe = [id for position, id in waiting if done - position >= _RETRY_GAP]
        last_chance = total - done <= min(len(waiting), allowed)
        return ripe[0] if ripe else waiting[0][1] if last_chance else None

    def _retries_left(self) -> int:
        """Going back to a missed family's basics takes the place of a retry."""
        taken, earlier, total = 0, set[str](), self.coach.total
        for turn in self.turns:
            taken += turn.family in earlier
            earlier.add(turn.family)
            if not turn.right and turn.family in self.bank:
                spec = self.bank.spec(turn.family)
                earlier.update(spec.uses.values() if isinstance(spec, CalculationSpec) else ())
        spare = total - self.reviews - ceil(NEW_SHARE * total)
        return min(round(_RETRY_SHARE * total), spare) - taken

    def _held_back(self, topic: str) -> set[str]:
        """In a topic that is selected whole, what is new and above the learner's level waits."""
        levels, selected = family_levels(self.bank, topic), self.coach.selection
        if not all(id in selected and not selected[id] for id in levels):
            return set()
        levels = {id: level for id, level in levels.items() if id in self.selection}
        level = level_among(levels, self.learner)
        return {id for id in levels if levels[id] > level and id not in self.learner.families}

    def _shortlist(self, ids: Sequence[str]) -> dict[str, float]:
        """Give the gains in a few topics, drawn by weight, and in one with something new."""

        def has_new(topic: str) -> bool:
            ready = {*self.bank.ids(topic)}.intersection(ids) - self._held_back(topic)
            return any(map(self._has_new, ready))

        shares = topic_shares(self.bank, self.selection)
        waits = {x: self.rng.expovariate(shares[x]) for x in dict.fromkeys(map(topic_of, ids))}
        drawn = sorted(waits, key=waits.__getitem__)
        unmet = {topic_of(id) for id in ids if id not in self.learner.families}
        likeliest = sorted(drawn, key=lambda topic: topic not in unmet)
        topics = {*drawn[:_SHORTLIST], *islice(filter(has_new, likeliest), 1)}
        gains = {id: gain for x in topics for id, gain in self._gains(x, shares[x]).items()}
        return {id: gains[id] for id in ids if id in gains}

    def _new_weakness(self, topic: str) -> float:
        """What is new in a topic is likely to go as its other new questions went."""
        misses = [
            not each.right
            for each in self.learner.evidence
            if not any(each.history) and each.family.startswith(f"{topic}/")
        ]
        return fmean([*misses, *[NEW_WEAKNESS] * _NEW_WEAKNESS_WEIGHT])

    def _gains(self, topic: str, share: float) -> dict[str, float]:
        """Estimate the marks at stake in each family: its weight on the exam, times weakness."""
        held_back, new = self._held_back(topic), self._new_weakness(topic)
        ids = [id for id in self.bank.ids(topic) if id in self.selection and id not in held_back]
        gains = {}
        for id, weight in family_shares(self.bank, ids, share).items():
            memories = self.learner.memories(self.bank, id, self.coach.barred)
            weakness = fmean(memory.weakness(self.today) if memory else new for memory in memories)
            reach = min(_STATEMENTS / len(memories), 1)
            gains[id] = weight * reach * weakness * _SAME_TOPIC ** self.topics_asked[topic]
        return gains

    def _has_new(self, id: str) -> bool:
        return None in self.learner.memories(self.bank, id, self.coach.barred)

    def _wanted(self, question: Question, earlier: list[Attempt], moving_on: bool) -> list[str]:
        """List the skills of which to show one. Moving on, what is new comes before what is due."""
        if (traps := traps_behind(self.bank, self.learner, question.id)) is not None:
            return traps
        if missed := [skill for attempt in earlier for skill in attempt.to_retry]:
            return [*self.learner.recurring_traps(), *missed]
        unmet = [idea for idea in question.ideas if not self.learner.memory(idea)]
        due = self.learner.due(self.today, self.coach.barred).get(question.id)
        needed = (unmet or due if moving_on else due or unmet) or question.ideas
        most = max(map(self._weakness, needed), default=0)
        return [*self.learner.recurring_traps(), *(x for x in needed if self._weakness(x) == most)]

    def _weakness(self, skill: str) -> float:
        memory = self.learner.memory(skill)
        return memory.weakness(self.today) if memory else NEW_WEAKNESS

    def _worth(self, variant: Variant) -> float:
        """Add up the weakness of its skills, less for a missed one in the same words or company."""
        worth = sum(map(self._weakness, variant.skills))
        for i, skill in enumerate(variant.skills):
            if (known := self.learner.ideas.get(skill)) and known.missed_in:
                now, then = _wordings(variant.parameters), _wordings(known.missed_in)
                name = [*now][i]
                worth -= 10 if now[name] == then.get(name) else 0
                worth -= 2 if now.keys() <= then.keys() else 0
        return worth


def _wordings(parameters: Mapping[str, Iterable[object]]) -> dict[object, object]:
    """Map each idea in a question of statements to the wording that is shown."""
    wordings = zip(parameters["truth"], parameters["wordings"], strict=True)
    return dict(zip(parameters["ideas"], wordings, strict=True))
