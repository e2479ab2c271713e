"""A plan spreads the course over the weeks before the exam, and keeps the last quarter for review.

It is worked out afresh each day from what is still unread, so a missed day moves the rest along.
Days are ordinals, and amounts of work are minutes.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date
from math import ceil, floor
from typing import NamedTuple

from msgspec import Struct

from srmdrill.bank.blueprint import EXAM_LENGTH
from srmdrill.study.exam import SECONDS_EACH
from srmdrill.study.notes import MOST_HOURS

USUAL_HOURS = 14
MOST_A_DAY = 40
"""At the exam's pace, these questions take four hours."""
MOST_REVIEW_DAYS, MOCK_EVERY_DAYS = 28, 7

_QUESTION = SECONDS_EACH / 60
_TO_TRY = 3
_FEWEST_A_DAY = 3
_FEWEST_A_WEEK = 2
"""However far off the exam is, a week has this many sections, if its hours allow."""
_LISTED_DAYS = 12 * 7
_NEW_SHARE = 2 / 3
"""Sections and their questions to try take at most this much of the time. The rest is practice."""


class Task(NamedTuple):
    """This is a section to read, and its share of the exam's marks."""

    id: str
    chapter: str
    minutes: float
    marks: float

    @property
    def work(self) -> float:
        return self.minutes + _TO_TRY * _QUESTION


class Week(Struct, frozen=True):
    number: int
    first: date
    last: date
    sections: list[str]
    """The present week's include those that have been read in it."""
    per_day: int
    """This many questions a day, with the sections' own, fill the rest of its hours."""
    mocks: list[date]


class CoursePlan(Struct, frozen=True):
    hours: float
    review_from: date
    weeks: list[Week]
    """They run from the present week. Those with no reading are listed only near the exam."""
    today: list[str]
    """These sections are still to be read today."""
    left_out: list[str]
    """These sections do not fit, so the plan is out of reach unless there are none."""
    marks_left_out: float
    hours_needed: int | None
    """With this many hours a week every section would fit. It is None if no one has so many."""


def course_plan(
    tasks: Sequence[Task],
    read_on: Mapping[str, int],
    *,
    start: int,
    today: int,
    exam: int,
    hours: float,
    last_mock: int | None,
    builds_on: Callable[[str], Collection[str]] = lambda _: (),
) -> CoursePlan:
    """Plan the `tasks`, in their order. `read_on` has the day of each that is done.

    A section builds on those before it in its chapter, and on those that `builds_on` names.
    That is called only if time is short.
    """
    start = min(start, today)
    review = exam - min(ceil((exam - start) / 4), MOST_REVIEW_DAYS)
    daily, days_left = hours * 60 / 7, max(review - today, 0)
    room = daily * _NEW_SHARE
    unread = [each for each in tasks if each.id not in read_on]
    spent = _work(each for each in tasks if read_on.get(each.id) == today)
    left_out = _to_leave_out(unread, max(days_left * room - min(spent, room), 0), builds_on)
    queue = [each for each in unread if each not in left_out]
    mocks = range(first_mock(today, review, last_mock), exam - 1, MOCK_EVERY_DAYS)
    weeks, for_today = [], []
    for first in range(today - (today - start) % 7, exam, 7):
        if not queue and today < first < exam - _LISTED_DAYS:
            continue
        end = min(first + 7, exam)
        done = [each for each in tasks if first <= read_on.get(each.id, 0) <= today]
        days, later = max(min(end, review) - first, 0), max(review - end, 0)
        ahead = max(min(end, review) - max(first, today), 0)
        share = _work([*done, *queue]) * days / (days + later or 1)
        even = max(share, _work([*done, *queue][:_FEWEST_A_WEEK])) - _work(done)
        fresh = _first(queue, max(min(even, ahead * room), _work(queue) - later * room))
        del queue[: len(fresh)]
        if first <= today and fresh:
            for_today = _first(fresh, (_work(fresh) + spent) / ahead - spent)
        to_sit = [day for day in mocks if first <= day < end]
        papers = len(to_sit) + (first <= (last_mock or 0) <= today)
        reading = sum(each.minutes for each in (*done, *fresh))
        questions = ((end - first) * daily - reading) / _QUESTION - EXAM_LENGTH * papers
        per_day = floor(questions / max(end - first - papers, 1))
        weeks.append(
            Week(
                (first - start) // 7 + 1,
                date.fromordinal(first),
                date.fromordinal(end - 1),
                [each.id for each in tasks if each in done or each in fresh],
                min(max(per_day, _FEWEST_A_DAY), MOST_A_DAY),
                [*map(date.fromordinal, to_sit)],
            )
        )
    needed = (
        ceil((_work(unread) + spent) * 7 / (60 * _NEW_SHARE * days_left)) if days_left else None
    )
    return CoursePlan(
        hours,
        date.fromordinal(review),
        weeks,
        [each.id for each in for_today],
        [each.id for each in unread if each in left_out],
        round(sum(each.marks for each in left_out), 3),
        needed if needed is not None and needed <= MOST_HOURS else None,
    )


def first_mock(today: int, review: int, last_mock: int | None) -> int:
    """Mocks begin with the review, a week apart. One that is dated after today is passed over."""
    rested = last_mock + MOCK_EVERY_DAYS if last_mock is not None and last_mock <= today else today
    return max(today, review, rested)


def _work(tasks: Iterable[Task]) -> float:
    return sum(each.work for each in tasks)


def _first(tasks: Sequence[Task], work: float) -> list[Task]:
    """Take tasks from the front until they amount to this much work."""
    taken: list[Task] = []
    for task in tasks:
        if _work(taken) < work - 1e-6:
            taken.append(task)
    return taken


def _to_leave_out(
    tasks: Sequence[Task], room: float, builds_on: Callable[[str], Collection[str]]
) -> list[Task]:
    """Drop whatever earns the fewest marks a minute, until the rest fit.

    A section is valued together with all that builds on it, and goes only after all of that has.
    """
    if _work(tasks) <= room + 1e-6:
        return []
    needs: dict[Task, set[Task]] = {}
    for task in tasks:
        direct = (x for x in needs if x.chapter == task.chapter or x.id in builds_on(task.id))
        needs[task] = {task}.union(*(needs[x] for x in direct))
    marks = {x: sum(y.marks for y in tasks if x in needs[y]) for x in tasks}
    work = {x: _work(y for y in tasks if x in needs[y]) for x in tasks}
    kept, dropped = [*reversed(tasks)], []
    while _work(kept) > room + 1e-6:
        poorest = min(kept, key=lambda x: round(marks[x] / work[x], 12))
        dropped.append(last := next(x for x in kept if poorest in needs[x]))
        kept.remove(last)
        for each in needs[last]:
            marks[each] -= last.marks
            work[each] -= last.work
    return dropped
