"""A class set is the worksheet, its key, the key file and a blank table for the responses."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from srmdrill.bank import Bank
from srmdrill.bank.folder import BUILT_IN
from srmdrill.bank.selection import new_seed
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.files import Content, kept_copies, locked, refuse_existing, write_files
from srmdrill.base.paths import relative
from srmdrill.base.spreadsheet import csv_bytes
from srmdrill.paper.design import Design
from srmdrill.paper.keyfile import FORMAT, Key, Sheet, key_as_written
from srmdrill.paper.outline import FORMATS
from srmdrill.paper.print_run import ANSWER_PAGES, Progress, own_stem, print_run
from srmdrill.tables.students import Student

KEY, TABLE = "key.json", "responses.csv"


def write_class_set(
    bank: Bank,
    design: Design,
    students: Sequence[Student | None],
    folder: Path,
    *,
    force: bool = False,
    advance: Progress = lambda sheets, total: None,
) -> list[Path]:
    """Write one sheet for each student, or a nameless one for each None."""
    seed, folder = new_seed() if design.seed is None else design.seed, Path(folder)
    outline, first = design.outline(bank, seed)
    names = [f"{stem}.{outline.printing.format}" for stem in ("worksheet", "key")] + [KEY, TABLE]
    names += [ANSWER_PAGES] if design.bubbles else []
    with locked(folder):
        if not force:
            _refuse_another(folder, names)
        empty = Key(FORMAT, [], design.heading(), seed, banks=_banks(bank, folder))
        run = print_run(bank, empty, outline, students, design.templates, advance, first)
        table, old = blank_responses(run.sheets, len(outline.slots)), _old_sheets(folder)
        files: dict[str, Content] = {**run.printed(), KEY: run.key, TABLE: table}
        files |= kept_copies(folder, _irreplaceable(folder, old, run.key, table)) | run.own_files
        own = (f"{own_stem(sheet)}.{each}" for sheet in old for each in FORMATS)
        outdated = dict.fromkeys(name for name in own if (folder / name).is_file())
        write_files(folder, outdated | files, replace=force)
    return [folder / name for name in files]


def _banks(bank: Bank, folder: Path) -> list[str]:
    names = ["builtin" if x.path == BUILT_IN else relative(x.path, folder) for x in bank.folders]
    return [] if names == ["builtin"] else names


def blank_responses(sheets: Sequence[Sheet], n: int) -> bytes:
    """It has the students' ids, or failing those their e-mail addresses or logins."""
    owners = [sheet.owner or Student() for sheet in sheets]
    known = [x for x in ("id", "email", "login") if any(getattr(owner, x) for owner in owners)]
    fields = ["name", *known[:1]]
    rows = (
        [*(getattr(owner, x) for x in fields), sheet.code, *[""] * n]
        for owner, sheet in zip(owners, sheets, strict=True)
    )
    return csv_bytes([[*fields, "code", *(f"Q{i}" for i in range(1, n + 1))], *rows])


def left_over(folder: Path, written: list[Path]) -> list[Path]:
    """List the sheets and printed keys of an earlier set that were not replaced."""
    stems = [
        x + y for x in ("worksheet", "key", "answer-pages") for y in ("", "-added-*", "-make-up-*")
    ]
    names = (f"{stem}.{each}" for stem in (*stems, "reprints/*") for each in FORMATS)
    return sorted({path for name in names for path in folder.glob(name)} - {*written})


def _refuse_another(folder: Path, names: list[str]) -> None:
    if (folder / KEY).is_file():
        raise SrmdrillError(
            f"Nothing was written, because it would replace the set in {folder}.\n"
            "For students who have joined, run this again with --add: no other sheet changes.\n"
            "For one student's sheet again, use --reprint, or --make-up for a fresh one.\n"
            "For a new set, choose another folder, or replace this one with --force."
        )
    refuse_existing(folder, names)


def _old_sheets(folder: Path) -> list[Sheet]:
    with suppress(SrmdrillError):
        return key_as_written(folder / KEY).sheets if (folder / KEY).is_file() else []
    return []


def _irreplaceable(
    folder: Path, sheets: list[Sheet], key: Iterable[bytes], table: bytes
) -> list[str]:
    """Name the files to keep: any answers, and any other key, whose sheets may be out."""
    old = {name: (folder / name).read_bytes() for name in (KEY, TABLE) if (folder / name).is_file()}
    originals = [sheet for sheet in sheets if not sheet.replaces]
    blank = blank_responses(originals, len(sheets[0].questions)) if sheets else None
    if old.get(TABLE) not in (None, table, blank):
        return list(old)
    return [KEY] if KEY in old and old[KEY] != b"".join(key) else []
