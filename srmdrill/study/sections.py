"""The course decides what may be asked, what follows a section, and what a placement quiz asks."""

from collections.abc import Collection, Iterable, Mapping
from itertools import groupby
from random import Random

from msgspec import Struct

from srmdrill.bank import Bank
from srmdrill.bank.course import Section
from srmdrill.bank.folder import Folder
from srmdrill.bank.glossary import Glossary
from srmdrill.bank.selection import Selection, can_ask
from srmdrill.grading.record import Record
from srmdrill.questions.schema import CalculationSpec

_FEWEST_TO_TRY, _MOST_TO_TRY = 2, 3
_TO_PLACE = 2
"""A chapter counts as known after this many right answers."""


class Step(Struct, frozen=True):
    """One question of a quiz is to be on this calculation or idea."""

    subject: str
    places: tuple[str, ...] = ()
    """In a placement quiz, these sections are known if every step that names them is right."""

    def chapter(self, bank: Bank) -> str:
        """Name the chapter that a step of a placement quiz tests."""
        places = (bank.course[id] for id in self.places if id in bank.course)
        return next((f"Chapter {x.number.partition('.')[0]}, {x.chapter}" for x in places), "")

    def selection(self, bank: Bank) -> Selection:
        family = family_of(bank, self.subject)
        return {family: frozenset({self.subject} - {family})}


def family_of(bank: Bank, subject: str) -> str:
    return subject if subject in bank else bank.pool_of(subject)


def subjects(bank: Bank, section: Section) -> list[str]:
    """List the calculations and the ideas that a section teaches."""
    calculations = (id for id in bank.course.families_in(section) if not bank.is_concept(id))
    return [*calculations, *bank.course.ideas_in(section)]


def on_exam(bank: Bank) -> list[Section]:
    return [x for x in bank.course.values() if not bank.topics[x.topic].beyond_exam]


def unfinished_courses(bank: Bank, read: Collection[str]) -> set[Folder]:
    return {x.folder for x in on_exam(bank) if x.id not in read}


def unread_subjects(bank: Bank, read: Collection[str]) -> set[str]:
    """What no section teaches waits for the end of its bank's course."""
    waiting = unfinished_courses(bank, read)
    taught = {x for id in read for x in subjects(bank, bank.course[id])}
    ids = (id for id in bank if bank.home_of(id) in waiting)
    return {x for id in ids for x in bank.ideas(id) or [id]} - taught


def foundations(bank: Bank) -> dict[str, set[str]]:
    """Give each section the earlier ones that define its terms or teach its questions' stages."""
    course, glossary = bank.course, Glossary(bank.course)
    found: dict[str, set[str]] = {}
    for id, section in course.items():
        specs = map(bank.spec, course.families_in(section))
        stages = (y for x in specs if isinstance(x, CalculationSpec) for y in x.uses.values())
        defining = (term.section for term in glossary.used_in(section.spec.text))
        found[id] = {x.id for x in (*defining, *map(course.section_of, stages)) if x} & found.keys()
    return found


def marks_of(bank: Bank, counts: Mapping[str, float]) -> dict[str, float]:
    """Give each calculation and idea its part of a mock exam, from each family's count."""
    parts = ((bank.ideas(id) or [id], count) for id, count in counts.items())
    return {name: count / len(names) for names, count in parts for name in names}


def tested_by(question: Record) -> list[str]:
    """List the ideas of a question's statements, in order, or else just its family."""
    return [each.idea for each in question.statements] or [question.id]


def sections_teaching(bank: Bank, question: Record) -> list[Section]:
    return [*{x.id: x for x in map(bank.course.section_of, tested_by(question)) if x}.values()]


def by_chapter(bank: Bank, ids: Iterable[str]) -> list[tuple[str, list[Section]]]:
    listed = (bank.course[id] for id in ids if id in bank.course)
    return [(chapter, [*same]) for chapter, same in groupby(listed, lambda each: each.chapter)]


def to_try(bank: Bank, section: Section, barred: Collection[str]) -> list[Step]:
    """Choose two or three questions, easiest first: those that the section names, if it does."""

    def ordered(names: Iterable[str]) -> list[str]:
        askable = (
            x for x in names if x not in barred and can_ask(bank, family_of(bank, x), barred)
        )
        return sorted(askable, key=lambda x: bank.spec(family_of(bank, x)).level)

    named, taught = ordered(section.spec.questions), ordered(subjects(bank, section))
    wanted = _FEWEST_TO_TRY if named else _MOST_TO_TRY
    chosen = [*dict.fromkeys([*named, *taught])][: max(len(named), wanted)]
    return [*map(Step, ordered(chosen * _FEWEST_TO_TRY if len(chosen) == 1 else chosen))]


def placement(
    bank: Bank, sections: Collection[str], marks: Mapping[str, float], rng: Random
) -> list[Step]:
    """Draw two subjects for each chapter, by their marks, from different sections if it can be.

    A calculation at level 1 says too little, and is asked only where there is nothing else.
    """
    steps = []
    for _, ids in bank.course.chapters:
        places = tuple(id for id in ids if id in sections)
        homes = {x: id for id in places for x in subjects(bank, bank.course[id]) if marks.get(x)}
        drawn = sorted(homes, key=lambda x: rng.expovariate(marks[x]))
        drawn.sort(key=lambda x: x in bank and bank.spec(x).level == 1)
        drawn[1:] = sorted(drawn[1:], key=lambda x: homes[x] == homes[drawn[0]])
        steps += [Step(subject, places) for subject in (drawn * _TO_PLACE)[:_TO_PLACE]]
    return steps
