"""A learner moves up a topic's levels, and goes back to the family behind a stage that failed."""

from collections.abc import Iterable, Iterator, Mapping
from heapq import merge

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
) -> Iterator[str]:
    """Yield the families behind failed stages, latest first, reading the bank only that far."""
    referred = sorted(((each.after, each.family) for each in referrals), reverse=True)
    trapped = (each[:2] for each in _failed_stages(bank, learner, learner.caught_by))
    for after, family in merge(referred, trapped, reverse=True):
        if family in bank and _is_waiting(learner, family, after):
            yield family


def traps_behind(bank: Bank, learner: Learner, family: str) -> list[str] | None:
    """List the family's traps that sent the learner back to it. It is None if no trap did."""

    def traps_in(ids: Iterable[str]) -> Iterator[str]:
        for after, basic, trap in _failed_stages(bank, learner, ids):
            if basic == family and _is_waiting(learner, family, after):
                yield trap

    if not any(traps_in(learner.caught_by)):
        return None
    own = bank.skills(family).keys()
    return [*traps_in(id for id, traps in learner.caught_by.items() if own & {*traps})]


def _is_waiting(learner: Learner, family: str, after: int) -> bool:
    """A family that the learner was sent back to waits until it is next asked."""
    return learner.last_asked.get(family, 0) <= after


def _failed_stages(
    bank: Bank, learner: Learner, ids: Iterable[str]
) -> Iterator[tuple[int, str, str]]:
    """Yield when each stage failed, the family behind it, and the trap, from the latest."""
    for id in sorted(ids, key=learner.last_asked.__getitem__, reverse=True):
        if id in bank and isinstance(spec := bank.spec(id), CalculationSpec):
            failed = (
                (learner.last_asked[id], spec.basics(step), trap)
                for trap in learner.caught_by[id]
                for step in spec.traps.get(bank.skills(id).get(trap, ""), ())
            )
            yield from sorted(failed, reverse=True)
