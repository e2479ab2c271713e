"""A learner moves up a topic's levels, and goes back to the family behind a stage that failed."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from srmdrill.bank import Bank
from srmdrill.questions.schema import CalculationSpec
from srmdrill.study.learner import Learner

TO_MOVE_UP = 3
"""A level is passed by solving this many of a topic's families, or all if it has fewer."""


class Referral(Struct, frozen=True):
    """The learner is to practise this family, having given this many first tries so far."""

    family: str
    after: int


def family_levels(bank: Bank, topic: str) -> dict[str, int]:
    """Give the level of each calculation. Concepts are asked from the start."""
    return {id: bank.spec(id).level for id in bank.ids(topic) if not bank.is_concept(id)}


def topic_level(bank: Bank, learner: Learner, topic: str) -> int:
    return level_among(family_levels(bank, topic), learner)


def level_among(levels: Mapping[str, int], learner: Learner) -> int:
    """Return the first level that is not passed, or else the last. A harder family counts too."""
    level = 1
    solved = [levels[id] for id in levels if id in learner.solved]
    for level in sorted({*levels.values()}):
        needed = min(TO_MOVE_UP, [*levels.values()].count(level))
        if sum(each >= level for each in solved) < needed:
            break
    return level


def basics_to_practise(
    bank: Bank, learner: Learner, referrals: Iterable[Referral]
) -> dict[str, list[str]]:
    """List the families behind failed stages, latest first, with the traps to show in each.

    A family leaves the list when it is next asked.
    """
    failed = [(each.after, each.family, "") for each in referrals]
    for id, traps in learner.caught_by.items():
        if id in bank and isinstance(spec := bank.spec(id), CalculationSpec):
            for trap in traps:
                steps = spec.traps.get(bank.skills(id).get(trap, ""), ())
                failed += ((learner.last_asked[id], spec.basics(x), trap) for x in steps)
    basics: dict[str, list[str]] = {}
    for after, family, trap in sorted(failed, reverse=True):
        if family in bank and learner.last_asked.get(family, 0) <= after:
            basics.setdefault(family, []).extend(filter(None, [trap]))
    return basics
