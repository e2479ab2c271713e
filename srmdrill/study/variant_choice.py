"""Choosing a fresh variant of a family, that shows what the learner has been getting wrong."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from random import Random

from srmdrill.questions.question import Question, Variant
from srmdrill.study.attempt import Attempt
from srmdrill.study.learner import Learner
from srmdrill.study.memory import NEW_WEAKNESS, Memory
from srmdrill.study.turn import Turn

_CANDIDATES = 20
"""Where a family draws from several ideas, the best of this many variants is asked."""


@dataclass
class VariantChoice:
    question: Question
    learner: Learner
    today: int
    moving_on: bool
    """If so, what the learner has not met comes before what is due."""

    def variant(
        self, turns: Sequence[Turn], selected: Collection[str], rng: Random, *, lettered: bool
    ) -> Variant:
        """The skills that were `selected` come before those that the learner needs."""
        question = self.question
        earlier = [turn.scored for turn in turns if turn.family == question.id and turn.scored]
        showing = selected or question.skills.keys() & self._wanted(earlier)
        drawn = chain(*(question.fresh(rng, each, lettered) for each in (showing, selected)))
        used = [each.parameters for each in earlier]
        unused = (variant for variant in drawn if variant.parameters not in used)
        candidates = list(islice(unused, _CANDIDATES if question.ideas else 1))
        # The first draw decides the form, since more statements would always be worth more.
        alike = (each for each in candidates if len(each.ideas) == len(candidates[0].ideas))
        best = max(alike, key=self._worth, default=None)
        return best or next(question.fresh(rng, showing, lettered))

    def _wanted(self, earlier: Sequence[Attempt]) -> list[str]:
        """List the skills of which the variant should show one."""
        ideas = self.question.ideas
        traps = [*self.learner.recurring_traps(), *(x for each in earlier for x in each.traps)]
        missed = [idea for each in earlier for idea, right in each.ideas.items() if not right]
        unmet = [idea for idea in ideas if idea not in self.learner.ideas]
        due = self.learner.due(self.today).get(self.question.id)
        needed = unmet or due if self.moving_on else due or unmet
        return [*traps, *(missed or self._neediest(needed or ideas))]

    def _weakness(self, memory: Memory | None) -> float:
        return memory.weakness(self.today) if memory else NEW_WEAKNESS

    def _neediest(self, ideas: Collection[str]) -> list[str]:
        memories = self.learner.memories("", ideas)
        needs = dict(zip(ideas, map(self._weakness, memories), strict=False))
        return [idea for idea, need in needs.items() if need == max(needs.values())]

    def _worth(self, variant: Variant) -> float:
        """Add up the weakness of its ideas, less for a missed one in the same words or company."""
        worth = sum(map(self._weakness, self.learner.memories(variant.id, variant.ideas)))
        for i, idea in enumerate(variant.ideas):
            if (known := self.learner.ideas.get(idea)) and known.missed_in:
                now, then = _statements(variant.parameters), _statements(known.missed_in)
                name = variant.parameters["ideas"][i]
                worth -= 10 if now[name] == then.get(name) else 0
                worth -= 2 if now.keys() <= then.keys() else 0
        return worth


def _statements(parameters: dict[str, Iterable[object]]) -> dict[object, object]:
    """Map each idea in a question of statements to the wording that is shown."""
    wordings = zip(parameters["truth"], parameters["wordings"], strict=True)
    return dict(zip(parameters["ideas"], wordings, strict=True))
