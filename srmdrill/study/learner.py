"""What the log of answers says about a learner. All of it can be rebuilt from that log."""

from datetime import UTC, datetime
from typing import Any

from fsrs import Card, Rating, Scheduler
from msgspec import Struct

_SCHEDULER = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
_RECENT = 5
_EARLY = 12 * 60 * 60
"""A review is offered this many seconds early, so that the hour of a daily quiz can vary."""


class Attempt(Struct, frozen=True):
    time: float
    family: str
    parameters: dict[str, Any]
    typed: str
    verdict: str
    traps: list[str]
    possible_traps: list[str]
    """The traps that would have changed this variant's answer."""
    tries: int
    hints: int
    seconds: float


class Family(Struct):
    card: dict[str, Any]
    """The fsrs card."""
    last: float = 0
    due: float = 0
    strength: float = 0
    """The share of first tries that were right, with each counting twice the one before."""

    def is_due(self, now: float) -> bool:
        return self.due <= now + _EARLY

    def mastery(self, now: float) -> float:
        card = Card.from_dict(self.card)  # type: ignore[arg-type]
        return self.strength * _SCHEDULER.get_card_retrievability(card, _moment(now))


class Trap(Struct):
    met: int = 0
    fallen: int = 0
    latest: list[bool] = []
    """Whether it caught the learner, for the last few times that it could have."""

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


class Learner(Struct):
    attempts: int = 0
    families: dict[str, Family] = {}
    traps: dict[str, Trap] = {}

    def observe(self, attempt: Attempt) -> None:
        """Only first tries show what the learner knows."""
        self.attempts += 1
        if attempt.tries > 1:
            return
        right = attempt.verdict == "correct"
        family = self.families.get(attempt.family)
        card = Card.from_dict(family.card) if family else Card(card_id=0)  # type: ignore[arg-type]
        rating = Rating.Again if not right else Rating.Hard if attempt.hints else Rating.Good
        time = max(attempt.time, family.last if family else 0)  # Clocks can be set back.
        card, _ = _SCHEDULER.review_card(card, rating, _moment(time))
        strength = ((family.strength if family else 0) + right) / 2
        self.families[attempt.family] = Family(
            dict(card.to_dict()), time, card.due.timestamp(), strength
        )
        for name in dict.fromkeys([*attempt.possible_traps, *attempt.traps]):
            trap, caught = self.traps.setdefault(name, Trap()), name in attempt.traps
            trap.met += 1
            trap.fallen += caught
            trap.latest = [*trap.latest[1 - 2 * _RECENT :], caught]

    def recurring_traps(self) -> list[str]:
        """The worst first."""
        names = [name for name, trap in self.traps.items() if trap.recurring]
        return sorted(names, key=lambda name: -sum(self.traps[name].latest[-_RECENT:]))


def _moment(time: float) -> datetime:
    return datetime.fromtimestamp(time, UTC)
