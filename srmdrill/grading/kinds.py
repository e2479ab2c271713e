"""What every kind of answer does with a record: read a typed answer, match it and explain it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from msgspec import Struct

from srmdrill.base.errors import Unreadable
from srmdrill.base.names import LETTERS, show_names
from srmdrill.formula.numbers import Real
from srmdrill.formula.tree import Node
from srmdrill.grading.record import Record, Statement
from srmdrill.grading.verdict import UNEXPLAINED, Grade, SkillsShown
from srmdrill.reading import read_letter, read_names


class Reading(Struct, frozen=True):
    value: str
    """Written as a record writes its answer."""
    number: Real | None = None
    typed: str = ""
    work: tuple[Node, ...] = ()
    """Each side of the arithmetic that was typed."""


class Truth(Struct, frozen=True):
    label: str
    statement: Statement
    true: bool
    """By the record's answer, which may have been corrected since the statement was written."""


class Kind(ABC):
    is_worded: ClassVar[bool] = False
    """Its choices are sentences, so one is spoken of by its letter."""
    lists_statements: ClassVar[bool] = False
    """The prompt ends with its statements."""
    is_worked: ClassVar[bool] = True
    """It is worked out from given values. Otherwise its solution goes through each statement."""

    def __init__(self, record: Record) -> None:
        self.record = record

    @property
    def members(self) -> tuple[str, ...]:
        """What can be listed, where the answer is a set."""
        return self.record.names

    @property
    def truths(self) -> list[Truth]:
        return []

    @property
    def letter(self) -> str:
        """That of the right choice, if there is one."""
        return self._first(lambda choice: self.matches(choice, self.record.answer))

    def letter_of(self, grade: Grade) -> str:
        """That of the choice which was given, whether by its letter or written out."""
        return self.letter if grade.verdict == "correct" else self._letter_with(grade.value)

    def _letter_with(self, value: str | None) -> str:
        return self._first(lambda choice: choice.value == value)

    def _first(self, fits: Callable[[Reading], bool]) -> str:
        lettered = zip(LETTERS, self.record.choices, strict=False)
        return next((letter for letter, choice in lettered if fits(self.chosen(choice))), "")

    @property
    def accepted(self) -> str:
        """The right answers in words, where they are more than those that round to the key."""
        return ""

    @property
    def margin(self) -> str:
        """The same in brief, to follow the key in a table."""
        return ""

    @property
    def places(self) -> int:
        """How many decimal places an answer must show."""
        return 0

    def tolerances(self) -> list[tuple[str, str]]:
        """Return the answer and then each slip, with how far a plain number may lie from it.

        They are ordered for a system that takes the first match.
        """
        return []

    def counts_as(self, text: str, value: str) -> bool:
        """Return whether `text`, which must be readable, would be right if the key were `value`."""
        return self.read(text).value == value

    def skills_shown(self, grade: Grade) -> SkillsShown:
        if grade.verdict == "correct":
            return SkillsShown(held=self.record.skills)
        named = [*map(self.record.lasting, grade.traps)]
        is_certain = grade.double or len(named) == 1
        return SkillsShown(missed=named) if is_certain else SkillsShown(suspected=named)

    def is_decimal(self, most_places: int, most_digits: int) -> bool:
        """Whether the answer can be typed as a plain number of no more than this size."""
        return False

    def restored(self, cell: str) -> str:
        """What was typed, where a spreadsheet may have stored it as a number."""
        return cell

    def forgiven(self, grade: Grade, shares: Mapping[str, float]) -> float:
        """What a wrong answer earns, given what some traps earn. Slips made together all count."""
        pick = min if grade.double else max
        return pick((shares.get(trap, 0) for trap in grade.traps), default=0)

    @abstractmethod
    def read_value(self, text: str) -> Reading:
        """Raises `Unreadable`, and never looks at the right answer."""

    def read(self, text: str) -> Reading:
        """The same, where a choice can also be given by its letter."""
        choices = self.record.choices
        if not choices or not (lettered := read_letter(text)) or lettered[0] >= len(choices):
            return self.read_value(text)
        position, copied = lettered
        chosen, bare = self.chosen(choices[position]), text.strip().upper()
        if copied and self.read_value(copied).value != self.read_value(choices[position]).value:
            raise Unreadable("The letter and the value are of different choices. Type one of them.")
        if bare in map(str.upper, choices) and bare != choices[position].upper():
            other = LETTERS[[*map(str.upper, choices)].index(bare)]
            raise Unreadable(f"That is both a letter and a choice. Type ({bare}) or ({other}).")
        return chosen

    def tidied(self) -> dict[str, Any]:
        """The fields that follow from the record's answer, as it now stands."""
        return {"answer": self.read_value(self.record.answer).value}

    def chosen(self, choice: str) -> Reading:
        return Reading(choice)

    def matches(self, reading: Reading, value: str) -> bool:
        return reading.value == value

    def named(self, value: str) -> str:
        """How feedback speaks of a wrong value."""
        return value

    def rules_out(self, reading: Reading, trap: str) -> bool:
        """Return whether what was typed shows that `trap` was avoided, though its value fits."""
        return False

    def explain(self, reading: Reading) -> Grade:
        """The grade of a reading that is not the answer."""
        record, value = self.record, reading.value
        found = [trap for trap, x in record.traps.items() if x == value]
        found = found or [trap for trap, x in record.traps.items() if self.matches(reading, x)]
        pair = next((x for at, x in record.doubles.items() if self.matches(reading, at)), None)
        found = [trap for trap in found if not self.rules_out(reading, trap)]
        if not found and (not pair or any(self.rules_out(reading, trap) for trap in pair)):
            return Grade("wrong", value, [], UNEXPLAINED)
        traps = found or [*(pair or ())]
        joint = ", or if you " if found else ", and also "
        did = joint.join(record.mistakes.get(trap) or f"fell for {trap}" for trap in traps)
        feedback = f"You get {self.named(record.traps[found[0]] if found else value)} if you {did}."
        if found:
            return Grade("trapped", value, traps, feedback)
        return Grade("trapped", value, traps, f"This is likely two slips at once. {feedback}", True)


class NameSet(Kind):
    def read_value(self, text: str) -> Reading:
        return Reading(show_names(read_names(text, self.record.names)))
