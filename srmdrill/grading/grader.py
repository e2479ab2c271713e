"""An answer is graded from its question's record, by the class for its kind."""

from msgspec.structs import replace

from srmdrill.base.errors import Unreadable
from srmdrill.base.names import LETTERS
from srmdrill.grading.kinds import Kind, NameSet, Option, Reading
from srmdrill.grading.last_choice import WithLastChoice
from srmdrill.grading.numeric import Numeric
from srmdrill.grading.parts import SeveralParts
from srmdrill.grading.ranges import Ranges
from srmdrill.grading.record import Grade, Record, SkillsShown
from srmdrill.grading.statements import OddOneOut, TrueStatements
from srmdrill.reading.choices import has_several_letters

_KINDS: dict[str, type[Kind]] = {
    "number": Numeric,
    "names": NameSet,
    "parts": SeveralParts,
    "statements": TrueStatements,
}


def kind_of(record: Record) -> Kind:
    if record.ranges and record.choices:
        return Ranges(record)
    kind = _KINDS.get(record.kind, OddOneOut if record.statements else Option)
    return WithLastChoice(record, kind) if record.last else kind(record)


def grade(record: Record, text: str) -> Grade:
    kind = kind_of(record)
    try:
        return _judge(kind, kind.read(text))
    except Unreadable as error:
        reason = str(error)
    if record.choices:
        letters = f"from A to {LETTERS[len(record.choices[:5]) - 1]}"
        several = f"That is more than one choice. Type just one letter, {letters}."
        reason = several if has_several_letters(text) else f"{reason} Or type a letter {letters}."
    return Grade("unreadable", None, [], reason)


def diagnose(record: Record, value: str) -> Grade:
    """Grade a choice or a slip's value, written just as the record has it."""
    kind = kind_of(record)
    return _judge(kind, kind.chosen(value))


def skills_shown(record: Record, grade: Grade | None) -> SkillsShown:
    """Return what an answer shows about the record's skills. A skip has no grade."""
    return kind_of(record).skills_shown(grade) if grade else SkillsShown()


def corrected(record: Record) -> Record:
    """Tidy a record whose answer was edited by hand, in any way that can be typed."""
    return replace(record, **kind_of(record).tidied())


def _judge(kind: Kind, reading: Reading) -> Grade:
    if kind.matches(reading, kind.record.answer):
        return Grade("correct", reading.value, [], "Correct.")
    return kind.explain(reading)
