"""A learner is what the log of answers says about a person, and can be rebuilt from that log."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from msgspec import Struct

from srmdrill.bank import Bank
from srmdrill.grading.slips import COMMON_SLIPS
from srmdrill.study.attempt import SKIPPED, Attempt
from srmdrill.study.memory import Memory, reviewed, study_day

_RECENT = 5
_EVIDENCE_KEPT = 400
_HALF_LIFE_DAYS = 5

History = tuple[float, float, float, float]
"""It holds the shares of a question's skills last got right and last missed, then each faded."""


class Evidence(Struct, frozen=True, array_like=True, gc=False):
    """Readiness learns from each first try, and from what the log held on its skills before it."""

    family: str
    is_concept: bool
    history: History
    guess: float
    """This is the chance of being right by luck."""
    right: bool
    """An answer that needed a hint does not count as right."""


def history(memories: Sequence[Memory | None], today: int) -> History:
    sums = [0.0] * 4
    for memory in filter(None, memories):
        sums[not memory.right] += 1
        sums[2 + (not memory.right)] += 0.5 ** (max(today - memory.last, 0) / _HALF_LIFE_DAYS)
    a, b, c, d = (each / len(memories) for each in sums)
    return a, b, c, d


class Trap(Struct):
    met: int = 0
    fallen: int = 0
    latest: list[bool] = []
    """These say whether it caught the learner, for the last few times that it could have."""
    families: set[str] = set()
    """These families practise it. For a common slip, that is the last in which it was made."""

    @property
    def recurring(self) -> bool:
        return sum(self.latest) >= 2 and any(self.latest[-_RECENT:])

    @property
    def trend(self) -> str:
        recent, earlier = self.latest[-_RECENT:], self.latest[:-_RECENT]
        if not any(recent):
            return "gone"
        if not any(recent[-3:]) or sum(recent) * len(earlier) < sum(earlier) * len(recent):
            return "fading"
        return "recurring" if self.recurring else "new"


class Idea(Struct, array_like=True):
    memory: Memory
    pool: str
    missed_in: dict[str, Any] | None
    """If it was missed when it was last met, these are that question's parameters."""


class Learner(Struct, tag=6):
    """The tag changes with the rules below, so that older snapshots are rebuilt."""

    upto: int = 0
    """The log has been observed up to this row."""
    attempts: int = 0
    families: dict[str, Memory] = {}
    ideas: dict[str, Idea] = {}
    traps: dict[str, Trap] = {}
    evidence: list[Evidence] = []
    """Only the latest first tries are kept."""
    first_tries: int = 0
    last_asked: dict[str, int] = {}
    """Each family has the count of first tries up to its latest."""
    solved: set[str] = set()
    """These families have been answered rightly at a first try, with no hint."""
    caught_by: dict[str, list[str]] = {}
    """These traps caught the learner when the family was last asked."""

    def observe(self, attempt: Attempt) -> None:
        """Only a first try at a fresh variant shows what the learner knows."""
        self.attempts += attempt.verdict != SKIPPED
        if attempt.tries > 1 or attempt.source == "reopened":
            return
        day, hinted, id = study_day(attempt.time), attempt.hints > 0, attempt.family
        ways = attempt.choices or (2 ** len(attempt.ideas) if attempt.ideas else 0)
        guess = 1 / ways if ways and attempt.verdict != SKIPPED and not hinted else 0
        past, unaided = (
            history(self._memories(id, attempt.ideas), day),
            attempt.right and not hinted,
        )
        self.evidence.append(Evidence(id, bool(attempt.ideas), past, guess, unaided))
        del self.evidence[:-_EVIDENCE_KEPT]
        self.families[id] = reviewed(self.families.get(id), day, right=attempt.right, hinted=hinted)
        for idea, right in attempt.ideas.items():
            if right is not None:
                memory = reviewed(self.memory(idea), day, right=right, hinted=hinted)
                self.ideas[idea] = Idea(memory, id, None if right else attempt.parameters)
        self.first_tries += 1
        self.last_asked[id] = self.first_tries
        if unaided:
            self.solved.add(id)
        self.caught_by.pop(id, None)
        if attempt.traps:
            self.caught_by[id] = attempt.traps
        if attempt.verdict != SKIPPED:
            self._count_traps(attempt)

    def _count_traps(self, attempt: Attempt) -> None:
        for name in dict.fromkeys([*attempt.possible_traps, *attempt.traps]):
            if name in attempt.either:
                continue  # It may have caught the learner, or may have been avoided.
            trap, caught = self.traps.setdefault(name, Trap()), name in attempt.traps
            trap.met += 1
            trap.fallen += caught
            trap.latest = [*trap.latest[1 - 2 * _RECENT :], caught]
            if name not in COMMON_SLIPS:
                trap.families.add(attempt.family)
            elif caught:
                trap.families = {attempt.family}

    def memory(self, skill: str) -> Memory | None:
        """Return None for an idea that is new, and for a trap, which its family's memory covers."""
        return self.ideas[skill].memory if skill in self.ideas else None

    def memories(
        self, bank: Bank, family: str, barred: Collection[str] = ()
    ) -> list[Memory | None]:
        """List the memories by which a family is scheduled. What is new has None."""
        return self._memories(family, (x for x in bank.ideas(family) if x not in barred))

    def _memories(self, family: str, ideas: Iterable[str]) -> list[Memory | None]:
        return [*map(self.memory, ideas)] or [self.families.get(family)]

    def due(self, today: int, barred: Collection[str] = ()) -> dict[str, list[str]]:
        """Name the families that are due. A pool is due after a miss, or for the ideas listed."""
        pools = {idea.pool for idea in self.ideas.values()}
        due: dict[str, list[str]] = {
            id: []
            for id, memory in self.families.items()
            if memory.is_due(today) and not (id in pools and memory.right) and id not in barred
        }
        for name, idea in self.ideas.items():
            if idea.memory.is_due(today) and name not in barred:
                due.setdefault(idea.pool, []).append(name)
        return due

    def recurring_traps(self) -> list[str]:
        return [name for name, trap in self.traps.items() if trap.recurring]
