"""Every interface shows a graded answer, a solution and a summary from this plain data."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import asdict, replace

from srmdrill.bank import Bank
from srmdrill.bank.blueprint import MAX_ASKED
from srmdrill.bank.course import Section
from srmdrill.base.names import LETTERS, NOT_GIVEN, topic_of
from srmdrill.document.blocks import Document, Line, Paragraph
from srmdrill.document.text import plain, plain_line
from srmdrill.grading.record import NONE_OF_THESE, Grade
from srmdrill.questions.posed import Posed
from srmdrill.study.sections import sections_teaching
from srmdrill.study.turn import Turn

if TYPE_CHECKING:
    from srmdrill.grading.kinds import Kind

QUIZ_LENGTH = 10


class ShownGrade(Grade, frozen=True, kw_only=True):
    letter: str
    """It is empty unless the answer was one of the choices."""
    typeset: Document
    """This is the feedback with its maths set."""
    unexplained: str = ""
    """This is the answer as it was read, if the tutor could find the mistake behind it."""


class Explanation(Struct, frozen=True):
    posed: Posed
    answer: Line
    verdict: ShownGrade | None
    yours: Line
    right: Line
    """The learner's working and the right one are both empty unless they tell something."""
    solution: Document

    @property
    def unexplained(self) -> str:
        return self.verdict.unexplained if self.verdict else ""

    def sections(self, bank: Bank) -> list[Section]:
        return sections_teaching(bank, self.posed)


class Advice(Struct, frozen=True):
    """Next comes a section to read, flashcards, a mock exam, or else the quiz described."""

    exam: bool = False
    questions: int = QUIZ_LENGTH
    selectors: tuple[str, ...] = ()
    read: str = ""
    cards: bool = False

    @property
    def command(self) -> list[str]:
        if self.read:
            return ["learn", self.read]
        return ["cards"] if self.cards else ["quiz", *self.arguments]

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


def kind_of(posed: Posed) -> "Kind":
    from srmdrill.grading import grader  # A first question needs no reader.

    return grader.kind_of(posed)


def verdict(posed: Posed, grade: Grade) -> ShownGrade:
    kind = kind_of(posed)
    letter = kind.letter_of(grade)
    value = f"({letter})" if letter and kind.is_worded else kind.quoted(grade.value or "")
    if grade.traps and not kind.is_worked:
        # The solution goes through each statement, so feedback would only repeat it.
        return ShownGrade(grade.verdict, value, [], "", letter=letter, typeset=())
    fields = asdict(replace(grade, value=value))
    is_unexplained = bool(posed.stages) and (grade.verdict == "wrong" or grade.double)
    unexplained = (grade.value or "") if is_unexplained else ""
    return ShownGrade(
        **fields, letter=letter, typeset=posed.feedback(grade), unexplained=unexplained
    )


def explanation(posed: Posed, typed: str = "", grade: Grade | None = None) -> Explanation:
    right, solution = posed.working(), posed.review(grade)
    yours = _yours(posed, typed, grade) if grade and grade.verdict != "correct" else ()
    shown = verdict(posed, grade) if grade else None
    if not yours:
        return Explanation(posed, _answer(posed), shown, (), (), solution)
    rest = _without(right, solution) if right else solution
    return Explanation(posed, _answer(posed), shown, yours, right or (posed.answer,), rest)


def _without(working: Line, solution: Document) -> Document:
    """Return the solution, less a formula that only repeats the "Right" line."""
    for i, (lead, shown) in enumerate(pairwise(solution)):
        if isinstance(lead, Paragraph) and plain((shown,)).strip() == plain_line(working):
            *spans, end = lead.spans
            if isinstance(end, str) and end.endswith((":", ".")):
                return (*solution[:i], Paragraph((*spans, end[:-1] + ".")), *solution[i + 2 :])
    return solution


def _answer(posed: Posed) -> Line:
    if not posed.letter:
        return posed.answer_line
    line = posed.typeset.choices[LETTERS.index(posed.letter)]
    if line == (NOT_GIVEN,):
        return "None of the other choices. The true statements: ", *posed.answer_line
    if posed.ranges or (posed.last and line == (NONE_OF_THESE,)):
        return *line, ": it is ", *posed.answer_line
    return line


def _yours(posed: Posed, typed: str, grade: Grade) -> Line:
    """Return the trap's working, or the sum that was typed, or a value to set beside a working."""
    value = grade.value or ""
    if working := posed.working(grade):
        return working
    if posed.kind == "number" and not posed.choices and typed != value:
        return (typed if "=" in typed else f"{typed} = {value}",)
    return (value,) if posed.working() or posed.parts else ()


def summary(bank: Bank, turns: Sequence[Turn], total: int, hidden: Collection[str] = ()) -> Summary:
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
    shown = (turn for turn in missed if turn.family not in hidden)
    weak = tuple(dict.fromkeys(selector for turn in shown for selector in _drill(bank, turn)))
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
