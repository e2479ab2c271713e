"""Every kind of answer is read, matched and explained. Sets and options are the simplest."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any, ClassVar

from msgspec import Struct

from srmdrill.base.errors import Unreadable
from srmdrill.base.names import LETTERS, show_names
from srmdrill.formula.numbers import Real, exact
from srmdrill.formula.tree import Node
from srmdrill.grading.record import UNEXPLAINED, Grade, Record, SkillsShown, Statement
from srmdrill.reading import read_letter, read_names, read_number

_OPTIONAL_COMMA = re.compile(r"(?<=\d),(?=\d{3}\b)|,(?= ?[A-Za-z]{2})")
_ARTICLE = re.compile(r"^\s*(?:an?|the) ", re.IGNORECASE)
_NUMBER = re.compile(r"(-?\d{1,30}(?:\.\d{1,30})?)(%?)")


class Reading(Struct, frozen=True):
    value: str
    """It is written as a record writes its answer."""
    number: Real | None = None
    typed: str = ""
    work: tuple[Node, ...] = ()
    """These are the sides of the arithmetic that was typed."""


class Truth(Struct, frozen=True):
    label: str
    statement: Statement
    true: bool
    """It follows the record's answer, which may have been corrected by hand."""


class Kind(ABC):
    is_worded = False
    """Its choices are sentences, so one is spoken of by its letter."""
    lists_statements: ClassVar[bool] = False
    """The prompt ends with its statements."""
    is_worked: ClassVar[bool] = True
    """It is worked out from given values. Otherwise its solution goes through each statement."""

    def __init__(self, record: Record) -> None:
        self.record = record

    @property
    def members(self) -> tuple[str, ...]:
        """Return what can be listed, where the answer is a set."""
        return self.record.names

    @property
    def truths(self) -> list[Truth]:
        return []

    @property
    def letter(self) -> str:
        """Return the letter of the right choice, if there is one."""
        choices = zip(LETTERS, map(self.chosen, self.record.choices), strict=False)
        return next((letter for letter, x in choices if self.matches(x, self.record.answer)), "")

    def letter_of(self, grade: Grade) -> str:
        """Return the letter of the choice that was given, by its letter or written out."""
        return self.letter if grade.verdict == "correct" else self._letter_with(grade.value)

    def _letter_with(self, value: str | None) -> str:
        choices = zip(LETTERS, map(self.chosen, self.record.choices), strict=False)
        return next((letter for letter, choice in choices if choice.value == value), "")

    @property
    def accepted(self) -> str:
        """Describe the right answers, where they are more than those that round to the key."""
        return ""

    @property
    def margin(self) -> str:
        """Describe them in brief, to follow the key in a table."""
        return ""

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
        named = [*map(self.record.skill_name, grade.traps)]
        is_certain = grade.double or len(named) == 1
        return SkillsShown(missed=named) if is_certain else SkillsShown(suspected=named)

    def is_decimal(self, most_places: int, most_digits: int) -> bool:
        """Return whether the answer can be typed as a plain number of no more than this size."""
        return False

    def restored(self, cell: str) -> str:
        """Return what was typed, where a spreadsheet may have stored it as a number."""
        return cell

    def forgiven(self, grade: Grade, shares: Mapping[str, float]) -> float:
        """Return a wrong answer's partial credit. A double slip earns the lesser of its shares."""
        pick = min if grade.double else max
        return pick((shares.get(trap, 0) for trap in grade.traps), default=0)

    @abstractmethod
    def read_value(self, text: str) -> Reading:
        """Read `text` without comparing it with the key, or raise `Unreadable`."""

    def read(self, text: str) -> Reading:
        """Read `text`, in which a choice can also be given by its letter."""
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
        """Return the fields that follow from the record's answer, as it now stands."""
        return {"answer": self.read_value(self.record.answer).value}

    def chosen(self, choice: str) -> Reading:
        """Return the reading of a choice, written just as the record has it."""
        return Reading(choice)

    def matches(self, reading: Reading, value: str) -> bool:
        return reading.value == value

    def quoted(self, value: str) -> str:
        """Return a value as it stands in a sentence."""
        return value

    def named(self, value: str) -> str:
        """Return what feedback calls a wrong value."""
        return self.quoted(value)

    def rules_out(self, reading: Reading, trap: str) -> bool:
        """Return whether what was typed shows that `trap` was avoided, though its value fits."""
        return False

    def slipped_to(self, reading: Reading, value: str) -> bool:
        """Return whether a reading is the value of a common slip, which has no band of its own."""
        return self.matches(reading, value)

    def is_own_trap(self, grade: Grade) -> bool:
        return bool(grade.traps) and not grade.double and grade.traps[0] in self.record.traps

    def explain(self, reading: Reading) -> Grade:
        """Grade a reading that is not the answer: by a trap, a common slip, or else two traps."""
        record, value = self.record, reading.value
        traps = [trap for trap, x in record.traps.items() if x == value]
        traps = traps or [trap for trap, x in record.traps.items() if self.matches(reading, x)]
        if traps := [trap for trap in traps if not self.rules_out(reading, trap)]:
            did = ", or if you ".join(map(self._mistake, traps))
            return Grade("trapped", value, traps, self._how_to_get(record.traps[traps[0]], did))
        for slip in record.slips:
            if self.slipped_to(reading, slip.value):
                did = slip.mistake or record.mistake(slip.name)
                did = f"stopped at {slip.stage}. There is more to do" if slip.stage else did
                return Grade("trapped", value, [slip.name], self._how_to_get(slip.value, did))
        pair = next((x for at, x in record.doubles.items() if self.matches(reading, at)), None)
        if pair and not any(self.rules_out(reading, trap) for trap in pair):
            did = ", and also ".join(map(self._mistake, pair))
            feedback = f"This is likely two slips at once. {self._how_to_get(value, did)}"
            return Grade("trapped", value, [*pair], feedback, double=True)
        return Grade("wrong", value, [], UNEXPLAINED)

    def _mistake(self, trap: str) -> str:
        return self.record.mistakes.get(trap) or f"fell for {trap}"

    def _how_to_get(self, value: str, mistake: str) -> str:
        return f"You get {self.named(value)} if you {mistake}."


class NameSet(Kind):
    def read_value(self, text: str) -> Reading:
        return Reading(show_names(read_names(text, self.record.names)))


class Option(Kind):
    is_worded = True

    def read(self, text: str) -> Reading:
        if text.strip() in self.record.choices and text.strip() not in LETTERS:
            return Reading(text.strip())
        return super().read(text)

    def read_value(self, text: str) -> Reading:
        for form in (_bare, _without_article):
            found = [choice for choice in self.record.choices if form(choice) == form(text)]
            if len(found) == 1:
                return Reading(found[0])
        if all(_NUMBER.fullmatch(x) and "%" not in x for x in self.record.choices):
            with suppress(Unreadable):
                number = read_number(text, signed=any("-" in x for x in self.record.choices))
                if choice := self._choice_worth(number):
                    return Reading(choice)
        raise Unreadable("That is not one of the choices. Copy one word for word.")

    def tidied(self) -> dict[str, Any]:
        return {"answer": self.read(self.record.answer).value}

    def named(self, value: str) -> str:
        return "that"

    def restored(self, cell: str) -> str:
        """Find the choice 0.50, which a spreadsheet stores as 0.5."""
        return self._choice_worth(_number(cell)) or cell

    def _choice_worth(self, number: Real | None) -> str:
        """Return the choice that has this value, if just one has."""
        alike = [x for x in self.record.choices if number is not None and _number(x) == number]
        return alike[0] if len(alike) == 1 else ""


def _number(text: str) -> Real | None:
    found = _NUMBER.fullmatch(text)
    return exact(Decimal(found[1]).scaleb(-2 * len(found[2]))) if found else None


def _bare(text: str) -> str:
    return "".join(_OPTIONAL_COMMA.sub("", text[:10_000]).casefold().split()).rstrip(".")


def _without_article(text: str) -> str:
    return _bare(_ARTICLE.sub("", text))
