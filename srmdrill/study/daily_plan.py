"""How much to do each day, to meet as much of the syllabus as a person can before the exam."""

from collections.abc import Iterable
from datetime import date
from math import ceil, floor

from msgspec import Struct

from srmdrill.study.coach import NEW_SHARE
from srmdrill.study.results import QUIZ_LENGTH

MOST_A_DAY = 40
"""At the exam's pace, these questions take four hours."""

_NEW_IDEAS_A_QUESTION = 2.5
_SPARE_DAYS = 1
"""The last few ideas come more slowly than the average."""
_MOCKS_FROM_DAYS, _MOCK_EVERY_DAYS = 28, 7


class DailyPlan(Struct, frozen=True):
    """`days` includes today, and `per_day` includes reviews."""

    exam_date: date
    days: int
    per_day: int
    done_today: int
    mock_today: bool
    covers: float
    """The plan meets this share of what is still new. It is below 1 only if time is too short."""

    @property
    def left_today(self) -> int:
        return max(self.per_day - self.done_today, 0) if self.days > 0 else 0


def plan(
    exam_date: date, today: int, unmet: Iterable[int], done_today: int, last_mock: int | None
) -> DailyPlan:
    """Plan for `unmet`, each family's count of what is new. `last_mock` is a study day."""
    days = exam_date.toordinal() - today
    needed = sum(ceil(each / _NEW_IDEAS_A_QUESTION) for each in unmet) / NEW_SHARE
    wanted = ceil((needed + done_today) / max(days - _SPARE_DAYS, 1))
    per_day = min(max(wanted, QUIZ_LENGTH), MOST_A_DAY)
    to_come = max(per_day * days - min(done_today, per_day), 0)
    covers = floor(100 * to_come / needed) / 100 if to_come < needed else 1
    rested = last_mock is None or not 0 <= today - last_mock < _MOCK_EVERY_DAYS
    mock_today = rested and 1 < days <= _MOCKS_FROM_DAYS
    return DailyPlan(exam_date, days, per_day, done_today, mock_today, covers)
