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
from srmdrill.paper.dealing import Seat
from srmdrill.paper.design import Design
from srmdrill.paper.keyfile import IDENTIFYING, Key, KeyWriter, Sheet, filled, read_key
from srmdrill.paper.outline import Outline
from srmdrill.paper.print_run import Progress, print_run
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
    if not ((folder := Path(folder)) / KEY).is_file():
        raise SrmdrillError(f"{folder} has no {KEY} to add to. Give -o the folder of the set.")
    with locked(folder):
        old = read_key(folder / KEY)
        outline, seats = _outline(bank, design, old), _seats(old, students)
        kept = {each.code: each for each in seats if isinstance(each, Sheet)}
        key = replace(old, sheets=[kept.get(sheet.code, sheet) for sheet in old.sheets])
        unlisted = [sheet for sheet in key.sheets if sheet.code not in kept]
        updated = [new for new, was in zip(key.sheets, old.sheets, strict=True) if new is not was]
        names = (f"added-{i}" for i in count(1))
        added = next(name for name in names if not any(folder.glob(f"*-{name}.*")))
        files, own_files, sheets = dict[str, Content](), dict[str, Content](), list[Sheet]()
        if len(kept) < len(seats):
            run = print_run(bank, key, outline, seats, design.templates, advance)
            files[f"worksheet-{added}.{outline.printing.format}"] = run.worksheet
            files[f"key-{added}.{outline.printing.format}"] = run.printed_key
            files[KEY], own_files, sheets = run.key, run.own_files, run.sheets
        elif updated:
            files[KEY] = KeyWriter(key)
        table, n = folder / TABLE, len(outline.slots)
        if files and table.is_file() and table.read_bytes() == blank_responses(old.sheets, n):
            files[TABLE] = blank_responses([*key.sheets, *sheets], n)
        elif sheets:
            files[f"responses-{added}.csv"] = blank_responses(sheets, n)
        write_files(folder, files := files | own_files, replace=True)
    return Added(sheets, unlisted, [folder / name for name in files], updated)


def _seats(key: Key, students: Sequence[Student | None]) -> list[Seat]:
    named = [each for each in students if each]
    if any(sheet.student for sheet in key.sheets):
        if not named:
            raise SrmdrillError("This set was printed with names. Give the class with --roster.")
        pairs = zip(seated(key.sheets, named), named, strict=True)
        return [_updated(x, student) if isinstance(x, Sheet) else x for x, student in pairs]
    if named or len(students) <= len(key.sheets):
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


def _outline(bank: Bank, design: Design, key: Key) -> Outline:
    """The questions and their points are taken from the sheets, which may have been edited."""
    records = key.sheets[0].questions
    stored = key.outline
    if not stored or [x.id for x in stored.slots] != [x.id for x in records]:
        stored = Outline([Slot(x.id, choice=bool(x.choices)) for x in records])
    if missing := [x.id for x in records if x.id not in bank]:
        raise SrmdrillError(
            f"The set asks {missing[0]}, which is in no bank given. Add each --bank that it was "
            "made with."
        )
    asked = design.outline(bank, key.seed)[0] if design.names_questions else stored
    for what, is_same in (
        ("another seed", design.seed is None or str(design.seed) == str(key.seed)),
        ("another title", design.heading(key.title) == " ".join(key.title.split())),
        ("other questions or instructions", replace(asked, printing=stored.printing) == stored),
    ):
        if not is_same:
            raise SrmdrillError(
                f"The set has {what}, and a new sheet has to match it. The key holds all that, "
                "so give just --add, -o, --roster or --versions, and any --bank or --templates."
            )
    slots = [replace(x, points=y.points) for x, y in zip(stored.slots, records, strict=True)]
    return replace(stored, slots=slots, printing=design.printing(stored.printing))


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
            for sheet, owner in owners(student, by_name) if seats[i] is student else ():
                if sheet.code not in taken and holds(student, owner):
                    seats[i] = sheet
                    taken.add(sheet.code)
                    break
    names = {name_words(each.name) for each in students}
    for student, seat in zip(students, seats, strict=True):
        if isinstance(seat, Sheet) and name_words(seat.student or "") == name_words(student.name):
            continue
        # Rows that were numbered again would otherwise give the newcomer's sheet to the last one.
        for sheet, owner in (x for y in student.identifiers() if y[0] == "id" for x in index[y]):
            if sheet is not seat or name_words(owner.name) in names:
                raise SrmdrillError(
                    f"{student.name} has the id {student.id}, but sheet {sheet.code} was printed "
                    f"for {owner.name} with that id. Correct the roster, or give one that holds "
                    "just the new students, with ids of their own."
                )
    return seats
