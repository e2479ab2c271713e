"""What the marks say about the class, its questions and its mistakes."""

from collections import Counter, defaultdict
from statistics import correlation, fmean, median

from msgspec import Struct

from srmdrill.base.names import topic_of
from srmdrill.grading.grader import kind_of
from srmdrill.marking.marks import Marks
from srmdrill.marking.scripts import Script, tidy
from srmdrill.questions.posed import Posed

_WIDTHS = [step * 10**power for power in range(6) for step in (1, 2, 5)]
_MOST_BARS = 25

_Fall = tuple[str, Script, int, str]
"""A mistake's wording, who made it, in which question, and the name that it has there."""


class QuestionResult(Struct, frozen=True):
    """`right` is the mean share earned, and `discrimination` its correlation with the rest."""

    number: int
    question: Posed
    right: float
    discrimination: float | None


class Caught:
    """A trap that caught some of the class, or an idea that they have backwards."""

    def __init__(self, name: str, falls: list[_Fall], asked: int) -> None:
        self.name, self.asked, self.answers = name, asked, len(falls)
        self.wording = Counter(each[0] for each in falls).most_common(1)[0][0]
        self.example = next((x.sheet.code, i, y) for said, x, i, y in falls if said == self.wording)
        self.questions, self.students = sorted({x[2] for x in falls}), len({x[1] for x in falls})


class Analysis:
    def __init__(self, marks: Marks) -> None:
        self._scripts = scripts = [script for script in marks.scripts if script.took_part]
        scores, self.students = [script.score for script in scripts] or [0], len(scripts)
        self._called = marks.called
        self.mean, self.median = fmean(scores), median(scores)
        self.width = next((x for x in _WIDTHS if marks.out_of <= x * _MOST_BARS), _WIDTHS[-1])
        bars = Counter(int(score // self.width) for score in scores)
        self.spread = [bars[i] for i in range(int(marks.out_of // self.width) + 1)]
        questions = marks.key.sheets[0].questions
        self.items = [self._item(i, questions[i - 1]) for i in marks.counted if scripts]
        areas, topics = (defaultdict[str, list[QuestionResult]](list) for _ in range(2))
        for item in self.items:
            areas[item.question.area_title].append(item)
            topics[topic_of(item.question.id)].append(item)
        self.areas = [_area(title, areas[title]) for title in sorted(areas, key=lambda x: not x)]
        weak = ((topic, names) for topic, x in topics.items() if (names := self._weak(x)))
        self.lessons = dict(sorted(weak, key=lambda each: -len(each[1])))
        self._count_mistakes()

    def _item(self, number: int, question: Posed) -> QuestionResult:
        shares = [script.shares[number] for script in self._scripts]
        rest = [tidy(script.score - script.points[number]) for script in self._scripts]
        link = correlation(shares, rest) if min(len({*shares}), len({*rest})) > 1 else None
        return QuestionResult(number, question, fmean(shares), link)

    def _weak(self, items: list[QuestionResult]) -> list[str]:
        """The students who earned no more than half the points of these questions."""
        half = sum(each.question.points for each in items) / 2
        earned = ((x, sum(x.points[each.number] for each in items)) for x in self._scripts)
        return [self._called(script) for script, points in earned if tidy(points - half) <= 0]

    def _count_mistakes(self) -> None:
        """An answer that was given full marks is no fault, and a blank shows nothing of an idea."""
        traps = defaultdict[tuple[str, str], list[_Fall]](list)
        ideas, asked = defaultdict[str, list[_Fall]](list), defaultdict[str, set[Script]](set)
        for script, i, share in ((x, *each) for x in self._scripts for each in x.shares.items()):
            question, grade = script.sheet.questions[i - 1], script.grades[i - 1]
            if grade.verdict != "correct" and (share == 1 or not grade.traps):
                continue
            if kind_of(question).is_worked:
                for trap in grade.traps:
                    fall = (question.mistake(trap), script, i, trap)
                    traps[question.skill_name(trap), question.id].append(fall)
            for truth in kind_of(question).truths:
                asked[(said := truth.statement).idea].add(script)
                if said.idea in grade.traps and truth.true == said.true:
                    wording = said.rule or said.correction or said.text
                    ideas[said.idea].append((wording, script, i, said.idea))
        # Two families' traps are one only if they have the same name and are worded alike.
        joined = defaultdict[str, list[list[_Fall]]](list)
        for (name, _), falls in sorted(traps.items()):
            wordings = {each[0] for each in falls}
            alike = [x for x in joined[name] if any(each[0] in wordings for each in x)]
            joined[name] = [*(x for x in joined[name] if x not in alike), sum(alike, falls)]
        caught = (Caught(name, x, self.students) for name, each in joined.items() for x in each)
        self.traps = sorted(caught, key=lambda x: (-x.students, -x.answers, x.name))
        caught = (Caught(idea, falls, len(asked[idea])) for idea, falls in ideas.items())
        self.ideas = sorted(caught, key=lambda x: (-x.students, x.asked, x.name))


def _area(title: str, items: list[QuestionResult]) -> dict[str, object]:
    points = [item.question.points for item in items]
    right = fmean([item.right for item in items], points)
    return {"title": title, "results": items, "points": tidy(sum(points)), "right": right}
