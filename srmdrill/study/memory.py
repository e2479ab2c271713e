"""A memory says how well a family or an idea is known, and on which study day it is due."""

from datetime import UTC, date, datetime, timedelta

from fsrs import Card, Rating, Scheduler, State
from msgspec import Struct

NEW_WEAKNESS = 0.6
"""This is the chance of missing what has never been met."""

_SCHEDULER = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
_DAY_STARTS = timedelta(hours=4)
_ORIGIN = datetime(2000, 1, 1, tzinfo=UTC)


def study_date(time: float) -> date:
    """Return the local date, where the small hours belong to the evening before."""
    return (datetime.fromtimestamp(time) - _DAY_STARTS).date()


def study_day(time: float) -> int:
    return study_date(time).toordinal()


class Memory(Struct, frozen=True, array_like=True, gc=False):
    """This is the state of FSRS for one family or idea, as of its answer on the day `last`."""

    stability: float
    difficulty: float
    last: int
    interval: int
    strength: float
    """This is the share of first tries that were right, each counting twice the one before."""
    right: bool
    clock_went_back: bool = False
    """The last answer is dated before the one that it followed, so its date may be wrong."""

    def is_due(self, today: int) -> bool:
        """What is dated after today is due too, since a clock was then wrong."""
        return not self.last <= today < self.last + self.interval

    def recall(self, today: int) -> float:
        return _SCHEDULER.get_card_retrievability(self.card, _after(today - self.last))

    def mastery(self, today: int) -> float:
        return self.strength * self.recall(today)

    def weakness(self, today: int) -> float:
        """Estimate the chance of a miss now, well enough to rank what to ask."""
        return 1 - (0.7 + 0.3 * self.strength if self.right else 0.2) * self.recall(today)

    @property
    def card(self) -> Card:
        return Card(0, State.Review, None, self.stability, self.difficulty, _ORIGIN, _ORIGIN)


def reviewed(memory: Memory | None, today: int, *, right: bool, hinted: bool) -> Memory:
    """Apply one answer. If the clock has been wrong, the time since the last one earns nothing."""
    rating = Rating.Again if not right else Rating.Hard if hinted else Rating.Good
    gap = today - memory.last if memory else 0
    went_back = gap < -1  # A journey west can take back one day.
    moment = _after(min(gap, memory.interval) if memory and memory.clock_went_back else gap)
    card = memory.card if memory and not went_back else Card(0)
    card, _ = _SCHEDULER.review_card(card, rating, moment)
    assert card.stability is not None and card.difficulty is not None
    interval = (card.due - moment).days if right else 1
    strength = ((memory.strength if memory else 0) + right) / 2
    return Memory(card.stability, card.difficulty, today, interval, strength, right, went_back)


def _after(days: int) -> datetime:
    return _ORIGIN + timedelta(max(days, 0))
