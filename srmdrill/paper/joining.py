"""A class set is brought up to date with its roster. No sheet's questions ever change."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from srmdrill.bank import Bank
from srmdrill.bank.slots import Slot
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.files import Content, locked, write_files
from srmdrill.base.layouts import Layouts
from srmdrill.paper.answer_pages import AnswerPages
from srmdrill.paper.dealing import Seat
from srmdrill.paper.design import Design, with_room
from srmdrill.paper.keyfile import IDENTIFYING, Key, KeyWriter, Sheet, filled, read_key
from srmdrill.paper.outline import Outline
from srmdrill.paper.print_run import ANSWER_PAGES, Progress, print_run
from srmdrill.paper.worksheets import KEY, TABLE, blank_responses
from srmdrill.tables.students import Student, name_words


class Added(Struct, frozen=True):
    sheets: list[Sheet]
    unlisted: list[Sheet]
    """The roster no longer has these sheets' students. They stay in the key."""
    files: list[Path]
    updated: list[Sheet] = []
    """These sheets' students have another name, id or other detail on the roster now."""


def add_sheets(
    bank: Bank,
    design: Design,
    students: Sequence[Student | None],
    folder: Path,
    *,
    advance: Progress = lambda sheets, total: None,
) -> Added:
    """`students` is the class as it is now. `design` need not repeat what the key holds."""
    path = key_in(folder := Path(folder), "add to")
    with locked(folder):
        old, files = with_answer_pages(design, read_key(path))
        outline, seats = outline_for_more(bank, design, old), _seats(old, students, bool(files))
        kept = {each.code: each for each in seats if isinstance(each, Sheet)}
        key = replace(
            old, sheets=[_owned(x, kept.get(x.replaces or x.code, x)) for x in old.sheets]
        )
        unlisted = [sheet for sheet in key.originals if sheet.code not in kept]
        updated = [x for x, was in zip(key.originals, old.originals, strict=True) if x != was]
        added = free_suffix(folder, "added")
        own_files, sheets = dict[str, Content](), list[Sheet]()
        if len(kept) < len(seats):
            run = print_run(bank, key, outline, seats, design.templates, advance)
            files |= run.printed(f"-{added}")
            files[KEY], own_files, sheets = run.key, run.own_files, run.sheets
        elif updated or files:
            files[KEY] = KeyWriter(key)
        table, n = folder / TABLE, len(outline.slots)
        if files and table.is_file() and table.read_bytes() == blank_responses(old.originals, n):
            files[TABLE] = blank_responses([*key.originals, *sheets], n)
        elif sheets:
            files[f"responses-{added}.csv"] = blank_responses(sheets, n)
        write_files(folder, files := files | own_files, replace=True)
    return Added(sheets, unlisted, [folder / name for name in files], updated)


def key_in(folder: Path, purpose: str) -> Path:
    if not (folder / KEY).is_file():
        raise SrmdrillError(f"{folder} has no {KEY} to {purpose}. Give -o the folder of the set.")
    return folder / KEY


def with_answer_pages(design: Design, key: Key) -> tuple[Key, dict[str, Content]]:
    """If `design` is the first to ask for answer pages, print them for the sheets so far."""
    if key.bubbles or not design.bubbles:
        return key, {}
    outline = stored_outline(key)
    pages = AnswerPages(key, design.paper or outline.printing.paper)
    for sheet in key.sheets:
        pages.add(sheet)
    outline = replace(outline, printing=replace(outline.printing, bubbles=True))
    key = pages.laid_out(replace(key, outline=outline))
    return key, {ANSWER_PAGES: pages.pdf(Layouts("paper", design.templates))}


def free_suffix(folder: Path, word: str) -> str:
    """Return the first ending, such as `added-1`, that no file in the folder has."""
    names = (f"{word}-{i}" for i in count(1))
    return next(name for name in names if not any(folder.glob(f"*-{name}.*")))


def _owned(sheet: Sheet, first: Sheet) -> Sheet:
    """Return the sheet, with its student's details as their `first` sheet has them."""
    return replace(sheet, student=first.student, roster=first.roster, earlier=first.earlier)


def _seats(key: Key, students: Sequence[Student | None], may_stay: bool) -> list[Seat]:
    named, key = [each for each in students if each], replace(key, sheets=key.originals)
    if any(sheet.student for sheet in key.sheets):
        if not named:
            raise SrmdrillError("This set was printed with names. Give the class with --roster.")
        pairs = zip(seated(key.sheets, named), named, strict=True)
        return [_updated(x, student) if isinstance(x, Sheet) else x for x, student in pairs]
    if named or len(students) < len(key.sheets) + (not may_stay):
        raise SrmdrillError(
            f"This set was printed without names, and has {len(key.sheets):,} already. Say how "
            f"many sheets it should have in all, as in --versions {len(key.sheets) + 1}."
        )
    return [*key.sheets, *students[len(key.sheets) :]]


def _updated(sheet: Sheet, student: Student) -> Sheet:
    """A detail that the new roster leaves out is kept."""
    now = filled(student, sheet.owner or student)
    if now == sheet.owner:
        return sheet
    return replace(sheet, student=now.name, roster=now, earlier=sheet.identities)


def stored_outline(key: Key) -> Outline:
    """The families are taken from the sheets, which may have been edited."""
    records = key.sheets[0].questions
    if key.outline and [x.id for x in key.outline.slots] == [x.id for x in records]:
        return key.outline
    return Outline([Slot(x.id, choice=bool(x.choices)) for x in records])


def as_marked(outline: Outline, sheet: Sheet, design: Design) -> Outline:
    """Take the points from the sheet, where they may be edited, and the printing from `design`."""
    slots = [
        replace(x, points=y.points) for x, y in zip(outline.slots, sheet.questions, strict=True)
    ]
    return replace(outline, slots=slots, printing=design.printing(outline.printing))


def _content(outline: Outline) -> object:
    slots = [replace(slot, room=None) for slot in outline.slots]
    return slots, outline.date, outline.instructions, outline.tables


def outline_for_more(bank: Bank, design: Design, key: Key) -> Outline:
    """Return the set's outline, or refuse a design that would give a new sheet another."""
    records, stored = key.sheets[0].questions, stored_outline(key)
    if missing := [x.id for x in records if x.id not in bank]:
        raise SrmdrillError(
            f"The set asks {missing[0]}, which is in no bank given. Add each --bank that it was "
            "made with."
        )
    asked = design.outline(bank, key.seed)[0] if design.names_questions else stored
    for what, is_same in (
        ("another seed", design.seed is None or str(design.seed) == str(key.seed)),
        ("another title", design.heading(key.title) == " ".join(key.title.split())),
        ("other questions or instructions", _content(asked) == _content(stored)),
        ("the same tasks for everyone", stored.vary_tasks or not design.vary_tasks),
    ):
        if not is_same:
            raise SrmdrillError(
                f"The set has {what}, and a new sheet has to match it. The key holds all that, "
                "so say just who needs a sheet, and give -o and any --bank or --templates."
            )
    outline = as_marked(stored, key.sheets[0], design)
    return replace(outline, slots=[with_room(bank, slot) for slot in outline.slots])


def _same_name(a: Student, b: Student) -> bool:
    return name_words(a.name) == name_words(b.name)


def _renamed(a: Student, b: Student) -> bool:
    """Say whether two students who share an id also share a word of their names, or another id."""
    agreeing = len({*a.identifiers()} & {*b.identifiers()})
    return agreeing > 1 or bool({*name_words(a.name).split()} & {*name_words(b.name).split()})


def _no_clash(a: Student, b: Student) -> bool:
    """Say whether neither student has a kind of id or address that the other has."""
    return not any(getattr(a, field) and getattr(b, field) for field in IDENTIFYING)


_PASSES: tuple[tuple[bool, Callable[[Student, Student], bool]], ...] = (
    (False, _same_name),
    (False, _renamed),
    (True, _no_clash),
)
"""Each pass, surest first, looks students up by name or by id, and tests what else must hold."""


def seated(sheets: Sequence[Sheet], students: Sequence[Student]) -> list[Seat]:
    """Return each student's sheet, or the student if they have none. No sheet goes to two."""
    index = defaultdict[tuple[str, str], list[tuple[Sheet, Student]]](list)
    for sheet in sheets:
        if owner := sheet.owner:
            for each in owner.identifiers():
                index[each].append((sheet, owner))

    def owners(student: Student, by_name: bool) -> list[tuple[Sheet, Student]]:
        return [x for y in student.identifiers() if (y[0] == "name") == by_name for x in index[y]]

    seats, taken = list[Seat](students), set[str]()
    for by_name, holds in _PASSES:
        for i, student in enumerate(students):
            if seats[i] is not student:
                continue
            for sheet, owner in owners(student, by_name):
                if sheet.code not in taken and holds(student, owner):
                    seats[i] = sheet
                    taken.add(sheet.code)
                    break
    new_or_renamed = [
        (student, seat)
        for student, seat in zip(students, seats, strict=True)
        if not isinstance(seat, Sheet) or name_words(seat.student or "") != name_words(student.name)
    ]
    names = {name_words(student.name) for student, _ in new_or_renamed}
    for student, seat in new_or_renamed:
        # Rows that were numbered again would otherwise give the newcomer's sheet to the last one.
        for sheet, owner in (x for y in student.identifiers() if y[0] == "id" for x in index[y]):
            if sheet is not seat or name_words(owner.name) in names:
                raise SrmdrillError(
                    f"{student.name} has the id {student.id}, but sheet {sheet.code} was printed "
                    f"for {owner.name} with that id. Correct the roster, or give one that holds "
                    "just the new students, with ids of their own."
                )
    return seats
