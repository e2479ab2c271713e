"""The progress report gives readiness, mastery, mistakes, what is due, and a plan for each day."""

from collections.abc import Callable, Collection, Mapping
from datetime import date
from math import ceil, floor
from statistics import fmean
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from srmdrill.bank import Bank
from srmdrill.bank.blueprint import EXAM_LENGTH, MAX_ASKED
from srmdrill.base.names import topic_of
from srmdrill.study import history, sections
from srmdrill.study.cards import Deck
from srmdrill.study.coach import NEW_SHARE
from srmdrill.study.learner import Learner
from srmdrill.study.levels import TO_MOVE_UP, family_levels, topic_level
from srmdrill.study.memory import Memory, study_date, study_day
from srmdrill.study.quiz import QuizState
from srmdrill.study.readiness import FEWEST_ANSWERS, FEWEST_IN_AREA, LEVEL, Estimate, Readiness
from srmdrill.study.service import StudyService
from srmdrill.study.views import QUIZ_LENGTH, Advice
from srmdrill.study.weeks import (
    MOST_A_DAY,
    MOST_REVIEW_DAYS,
    CoursePlan,
    Task,
    course_plan,
    first_mock,
)

_MASTERED = 0.8
_NEW_IDEAS_A_QUESTION = 2.5
_SPARE_DAYS = 1
"""The last few ideas come more slowly than the average."""

Memories = Mapping[str, list[Memory | None]]


class TopicProgress(Struct, frozen=True):
    topic: str
    mastery: float
    started: int
    families: int
    level: int
    top_level: int


class TrapProgress(Struct, frozen=True):
    trap: str
    fallen: int
    met: int
    trend: str


class IdeaProgress(Struct, frozen=True):
    idea: str
    mastery: float
    backwards: bool
    """It was misjudged the last time that it was met."""
    due: bool


class Coverage(Struct, frozen=True):
    families_met: int
    families: int
    """Only calculations are counted here, since a pool counts by its ideas."""
    ideas_met: int
    ideas: int

    @property
    def share(self) -> float:
        return (self.families_met + self.ideas_met) / (self.families + self.ideas or 1)


class AreaProgress(Struct, frozen=True):
    area: str
    title: str
    estimate: Estimate | None
    coverage: Coverage


class DailyPlan(Struct, frozen=True):
    """`days` includes today, and `per_day` includes reviews."""

    exam_date: date
    days: int
    per_day: int
    done_today: int
    mock_today: bool
    covers: float
    """The plan meets this share of what is still new. It is below 1 only if time is too short."""
    course: CoursePlan | None = None
    """This is the plan by weeks, unless the bank has no course or it is turned off."""

    @property
    def left_today(self) -> int:
        return max(self.per_day - self.done_today, 0) if self.days > 0 else 0

    @property
    def is_light(self) -> bool:
        """Today has fewer questions than its week's other days, since little has been read."""
        return self.course is not None and self.per_day < self.course.weeks[0].per_day


class CourseProgress(Struct, frozen=True):
    read: int
    sections: int
    following: bool
    """The daily quiz asks only what has been read."""
    next: str
    """This is the first section that is unread and is not left out of the plan, if any is."""


class Progress(Struct, frozen=True):
    attempts: int
    topics: list[TopicProgress]
    traps: list[TrapProgress]
    due: list[str]
    retired: list[str]
    """These families have history, but the bank no longer has them."""
    moved_from: list[str]
    """These folders are gone, and had this bank's name and answers that are not counted here."""
    next: str
    """At a terminal, this command follows the `advice`."""
    advice: Advice
    estimate: Estimate | None
    """It is the score on a fresh mock exam, or None while too little is known."""
    coverage: Coverage
    areas: list[AreaProgress]
    ideas: list[IdeaProgress]
    papers: list[history.PaperScore]
    plan: DailyPlan | None
    course: CourseProgress | None
    cards_due: int
    last_backup: date | None
    needs_backup: bool

    level: ClassVar = LEVEL
    fewest_answers: ClassVar = FEWEST_ANSWERS
    to_move_up: ClassVar = TO_MOVE_UP

    @property
    def has_levels(self) -> bool:
        return any(each.top_level > 1 for each in self.topics)

    @property
    def is_ahead(self) -> bool:
        """The plan by weeks asks no more of today, so the `advice` is for getting ahead."""
        if not (self.plan and self.plan.course) or self.advice.cards:
            return False
        return not (self.plan.course.today or self.plan.left_today or self.plan.mock_today)


def progress(
    study: StudyService, command: Callable[..., str] | None = None, *, reading: bool = False
) -> Progress:
    """With `reading`, the advice is for someone who is about to start the course."""
    bank, learner, today = study.bank, study.learner(), study_day(study.clock().time)
    memories = {id: learner.memories(bank, id) for id in bank}
    counts, deck = study.exam_counts, Deck(study)
    readiness, areas = Readiness(bank, learner, today), []
    for name, area in bank.areas.items():
        if weights := {id: count for id, count in counts.items() if topic_of(id) in area.topics}:
            estimate = readiness.estimate_if_known(weights, FEWEST_IN_AREA)
            coverage = _coverage(bank, memories, weights)
            areas.append(AreaProgress(name, area.title, estimate, coverage))
    papers = [*history.paper_scores(study.store).values()]
    schedule, latest = None, study.store.attempts(MAX_ASKED)
    done = sum(x.tries == 1 and study_day(x.time) == today for x in latest)
    if exam_date := study.exam_date():
        mocks = [date.fromisoformat(each.date).toordinal() for each in papers if each.is_full]
        unmet = [memories[id].count(None) for id in counts]
        last_mock = mocks[-1] if mocks else None
        weeks = _weeks(study, exam_date, today, last_mock)
        schedule = plan(exam_date, today, unmet, done, last_mock, weeks)
        if weeks:
            schedule = replace(schedule, per_day=min(schedule.per_day, _most_to_ask(study, weeks)))
    topics = _topics(bank, learner, memories, today)
    due = [*filter(learner.due(today, study.barred()).__contains__, bank)]
    mastered = all(each.mastery >= _MASTERED for each in topics)
    advice = _advise(bank, due, schedule, mastered=mastered and not learner.recurring_traps())
    course, must_review = _course(study, schedule), bool(due) and done < QUIZ_LENGTH
    if schedule and schedule.course:
        is_done = not (schedule.left_today or schedule.mock_today)
        if schedule.course.today:
            advice = replace(advice, exam=False, read=schedule.course.today[0])
        elif is_done and deck.queue:
            advice = replace(advice, exam=False, cards=True)
        elif is_done and course and course.next:
            advice = replace(advice, exam=False, read=course.next)
    elif course and course.next and (reading or (course.following and not must_review)):
        advice = Advice(read=course.next)
    caught = [(name, trap) for name, trap in learner.traps.items() if trap.fallen]
    caught.sort(key=lambda each: (-sum(each[1].latest), -each[1].fallen))
    ideas = {name: idea.memory for name, idea in learner.ideas.items()}
    return Progress(
        attempts=learner.attempts,
        topics=topics,
        traps=[TrapProgress(name, trap.fallen, trap.met, trap.trend) for name, trap in caught],
        due=due,
        retired=[id for id in learner.families if id not in bank],
        moved_from=study.store.moved_from(),
        next=command(*advice.command) if command else "",
        advice=advice,
        estimate=readiness.estimate_if_known(counts, FEWEST_ANSWERS),
        coverage=_coverage(bank, memories, counts),
        areas=areas,
        ideas=[
            IdeaProgress(name, round(x.mastery(today), 3), not x.right, x.is_due(today))
            for name, x in sorted(ideas.items(), key=lambda each: -each[1].last)
        ],
        papers=papers,
        plan=schedule,
        course=course,
        cards_due=deck.due_count,
        last_backup=study_date(last) if (last := study.last_backup()) else None,
        needs_backup=study.needs_backup(),
    )


def leads_on(study: StudyService, quiz: QuizState) -> bool:
    """Say whether the quiz is a step of the course or of its plan, so that another follows."""
    return bool(quiz.route or (study.exam_date() and study.is_following()))


def _weeks(study: StudyService, exam: date, today: int, last_mock: int | None) -> CoursePlan | None:
    """A section that the placement quiz passed takes none of any day's time."""
    if not study.wants_course() or exam.toordinal() <= today:
        return None
    bank, marks = study.bank, sections.marks_of(study.bank, study.exam_counts)
    tasks = [
        Task(
            x.id,
            x.chapter,
            x.minutes,
            sum(marks.get(name, 0) for name in sections.subjects(bank, x)) / EXAM_LENGTH,
        )
        for x in sections.on_exam(bank)
    ]
    read_on = {id: 0 if x.placed else study_day(x.time) for id, x in study.readings().items()}
    start = study.setting("plan-start")
    return course_plan(
        tasks,
        read_on,
        start=start.toordinal() if start else min(filter(None, read_on.values()), default=today),
        today=today,
        exam=exam.toordinal(),
        hours=study.hours(),
        last_mock=last_mock,
        builds_on=lambda id: study.foundations[id],
    )


def _most_to_ask(study: StudyService, weeks: CoursePlan) -> int:
    """While little has been read, a day asks none of it more than about twice."""
    bank, read = study.bank, {*study.read_sections(), *weeks.today}
    taught = {x for id in read for x in sections.subjects(bank, bank.course[id])}
    if not taught or not sections.unfinished_courses(bank, read):
        return MOST_A_DAY
    ideas = sum(x not in bank for x in taught)
    return ceil(2 * (len(taught) - ideas + ideas / _NEW_IDEAS_A_QUESTION))


def _course(study: StudyService, plan: DailyPlan | None) -> CourseProgress | None:
    if not study.wants_course():
        return None
    ids, read = [each.id for each in sections.on_exam(study.bank)], study.read_sections()
    left_out = plan.course.left_out if plan and plan.course else []
    following = next((id for id in ids if id not in read and id not in left_out), "")
    return CourseProgress(len(read.intersection(ids)), len(ids), study.is_following(), following)


def _advise(bank: Bank, due: list[str], plan: DailyPlan | None, *, mastered: bool) -> Advice:
    """The ordinary quiz asks what is due and what recurs, and leaves room for what is new."""
    if plan and plan.mock_today:
        return Advice(exam=True)
    if plan and plan.left_today:
        return Advice(questions=plan.left_today)
    if due:
        return Advice(selectors=(*due[:3],) if all(map(bank.is_beyond_exam, due)) else ())
    return Advice(exam=mastered)


def _coverage(bank: Bank, memories: Memories, ids: Collection[str]) -> Coverage:
    families = [memories[id] != [None] for id in ids if not bank.is_concept(id)]
    ideas = [each is not None for id in ids if bank.is_concept(id) for each in memories[id]]
    return Coverage(sum(families), len(families), sum(ideas), len(ideas))


def _topics(bank: Bank, learner: Learner, memories: Memories, today: int) -> list[TopicProgress]:
    topics = []
    for topic, spec in bank.topics.items():
        ids = bank.ids(topic)
        started = sum(id in learner.families for id in ids)
        mastery = fmean(fmean(x.mastery(today) if x else 0 for x in memories[id]) for id in ids)
        if started or not spec.beyond_exam:
            level = topic_level(bank, learner, topic)
            top = max(family_levels(bank, topic).values(), default=level)
            topics.append(TopicProgress(topic, round(mastery, 3), started, len(ids), level, top))
    return topics


def plan(
    exam_date: date,
    today: int,
    unmet: list[int],
    done: int,
    mock: int | None,
    course: CoursePlan | None = None,
) -> DailyPlan:
    """Plan for `unmet`, each family's count of what is new. `mock` is the last full paper's day."""
    days = exam_date.toordinal() - today
    needed = sum(ceil(each / _NEW_IDEAS_A_QUESTION) for each in unmet) / NEW_SHARE
    wanted = ceil((needed + done) / max(days - _SPARE_DAYS, 1))
    per_day = course.weeks[0].per_day if course else min(max(wanted, QUIZ_LENGTH), MOST_A_DAY)
    to_come = max(per_day * days - min(done, per_day), 0)
    covers = floor(100 * to_come / needed) / 100 if to_come < needed else 1
    review = course.review_from.toordinal() if course else exam_date.toordinal() - MOST_REVIEW_DAYS
    mock_today = days > 1 and first_mock(today, review, mock) == today
    return DailyPlan(exam_date, days, per_day, done, mock_today, covers, course)
