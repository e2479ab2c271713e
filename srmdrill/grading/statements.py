"""A wrong answer about statements shows which ideas the learner has backwards."""

import re
from collections.abc import Mapping, Sequence
from itertools import combinations

from srmdrill.base.names import LETTERS, NOT_GIVEN, NUMERALS, show_names, split_names
from srmdrill.grading.kinds import Kind, Option, Reading, Truth
from srmdrill.grading.record import Grade, SkillsShown
from srmdrill.reading import read_statements

_AS_A_DECIMAL = re.compile(r"([1-4])[.,](?:([1-4])|0)0*")


def _backwards(value: str, misjudged: Sequence[Truth]) -> Grade:
    feedback = " ".join(
        f"{label} is {'true' if each.true else 'false'}. {each.why}"
        + ("" if each.true else f" It should read: {each.correction}")
        for label, each in ((x.label, x.statement) for x in misjudged)
    )
    ideas = [each.statement.idea for each in misjudged]
    return Grade("trapped", value, ideas, feedback, double=len(ideas) > 1)


class TrueStatements(Kind):
    """The answer lists which of three or four statements are true."""

    is_worded = lists_statements = True
    is_worked = False

    @property
    def members(self) -> tuple[str, ...]:
        return NUMERALS[: max(len(self.record.statements), 3)]

    @property
    def truths(self) -> list[Truth]:
        true = split_names(self.record.answer)
        labelled = zip(NUMERALS, self.record.statements, strict=False)
        return [Truth(numeral, each, numeral in true) for numeral, each in labelled]

    def letter_of(self, grade: Grade) -> str:
        """A list that no choice has is not the fifth choice, even where that is the right one."""
        return self._letter_with(grade.value)

    def restored(self, cell: str) -> str:
        """A spreadsheet stores 1,3 as 1.3 where the comma is decimal."""
        found = _AS_A_DECIMAL.fullmatch(cell)
        return ", ".join(filter(None, found.groups())) if found else cell

    def read_value(self, text: str) -> Reading:
        if text.strip().casefold() == NOT_GIVEN.casefold():
            return self.chosen(NOT_GIVEN)
        return Reading(show_names(read_statements(text, len(self.members))))

    def chosen(self, choice: str) -> Reading:
        return Reading(choice) if choice == NOT_GIVEN else self.read_value(choice)

    def matches(self, reading: Reading, value: str) -> bool:
        if reading.value != NOT_GIVEN:
            return reading.value == value
        return not self._letter_with(value)

    def explain(self, reading: Reading) -> Grade:
        if reading.value == NOT_GIVEN:
            return Grade("wrong", reading.value, [], "One of the first four choices is right.")
        held = split_names(reading.value)
        return _backwards(reading.value, [x for x in self.truths if x.true != (x.label in held)])

    def skills_shown(self, grade: Grade) -> SkillsShown:
        """A list of the true ones judges every statement."""
        if not grade.traps:
            return super().skills_shown(grade)
        return SkillsShown([x for x in self.record.skills if x not in grade.traps], grade.traps)

    def forgiven(self, grade: Grade, shares: Mapping[str, float]) -> float:
        """The fifth choice stands for the best of the lists that the other four leave out."""
        if grade.value != NOT_GIVEN:
            return super().forgiven(grade, shares)
        lists = (x for size in range(len(NUMERALS) + 1) for x in combinations(self.members, size))
        answers = (show_names(frozenset(each)) for each in lists)
        meant = [Reading(each) for each in answers if not self._letter_with(each)]
        return max((self.forgiven(self.explain(each), shares) for each in meant), default=0)


class OddOneOut(Option):
    """One of five is true, or is not. A wrong choice misjudges itself and the right one."""

    is_worked = False

    @property
    def truths(self) -> list[Truth]:
        statements, answer = self.record.statements, self.record.answer
        seeks_true = sum(each.true for each in statements) == 1
        return [
            Truth(f"({letter})", each, (each.text == answer) == seeks_true)
            for letter, each in zip(LETTERS, statements, strict=False)
        ]

    def explain(self, reading: Reading) -> Grade:
        truths = {each.statement.text: each for each in self.truths}
        misjudged = [truths[x] for x in (reading.value, self.record.answer) if x in truths]
        return _backwards(reading.value, misjudged)

    def forgiven(self, grade: Grade, shares: Mapping[str, float]) -> float:
        """Either statement, if it is faulty, excuses the choice."""
        return max((shares.get(idea, 0) for idea in grade.traps), default=0)
