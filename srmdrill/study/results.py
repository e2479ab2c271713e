"""How a quiz or a paper went, and what to sit next."""

from collections.abc import Sequence

from msgspec import Struct

from srmdrill.bank import Bank
from srmdrill.bank.blueprint import MAX_ASKED
from srmdrill.base.names import topic_of
from srmdrill.study.turn import Turn

QUIZ_LENGTH = 10


class Advice(Struct, frozen=True):
    """What to sit next: a mock exam, or else a quiz of this length on these selectors."""

    exam: bool = False
    questions: int = QUIZ_LENGTH
    selectors: tuple[str, ...] = ()

    @property
    def arguments(self) -> list[str]:
        """These follow `srmdrill quiz`."""
        length = [] if self.questions == QUIZ_LENGTH else ["-n", str(self.questions)]
        return ["--exam"] if self.exam else [*self.selectors, *length]


class Summary(Struct, frozen=True):
    right: int
    asked: int
    total: int
    traps: dict[tuple[str, ...], list[int]]
    """Each trap has the questions in which it caught the learner, and the worst comes first.

    Several in one key mean that it was one or another of them.
    """
    ideas: dict[str, list[int]]
    """Each idea has the questions in which the learner had it backwards."""
    drill: Advice | None
    """This quiz practises every miss."""
    areas: dict[str, tuple[int, int]]
    """Each area's title has the numbers right and asked."""


def summary(bank: Bank, turns: Sequence[Turn], total: int) -> Summary:
    traps: dict[tuple[str, ...], list[int]] = {}
    ideas: dict[str, list[int]] = {}
    for number, turn in enumerate(turns, 1):
        if attempt := turn.scored:
            for names in filter(None, [*((trap,) for trap in attempt.traps), (*attempt.either,)]):
                traps.setdefault(names, []).append(number)
            for idea in (idea for idea, right in attempt.ideas.items() if right is False):
                ideas.setdefault(idea, []).append(number)
    traps = dict(sorted(traps.items(), key=lambda each: -len(each[1])))
    missed = [turn for turn in turns if not turn.right]
    weak = tuple(dict.fromkeys(selector for turn in missed for selector in _drill(bank, turn)))
    length = min(max(len(weak), QUIZ_LENGTH), MAX_ASKED)
    drill = Advice(questions=length, selectors=weak) if weak else None
    areas = {
        area.title: (sum(rights), len(rights))
        for area in bank.areas.values()
        if (rights := [turn.right for turn in turns if topic_of(turn.family) in area.topics])
    }
    return Summary(len(turns) - len(missed), len(turns), total, traps, ideas, drill, areas)


def _drill(bank: Bank, missed: Turn) -> list[str]:
    """Select the traps of a miss, or else its family, as far as the bank still has them."""
    if missed.family not in bank:
        return []
    traps = missed.scored.traps if missed.scored else []
    return [f"trap:{x}" for x in traps if x in bank.skills(missed.family)] or [missed.family]
