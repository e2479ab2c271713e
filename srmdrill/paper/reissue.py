"""A student gets their own sheet again, or a fresh one in the same set."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from difflib import get_close_matches
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from srmdrill.bank import Bank
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.files import Content, locked, write_files
from srmdrill.base.layouts import Layouts
from srmdrill.grading.grader import kind_of
from srmdrill.paper.answer_pages import AnswerPages
from srmdrill.paper.codes import nearest_codes, tidy_code
from srmdrill.paper.dealing import MakeUp
from srmdrill.paper.design import Design, room_for
from srmdrill.paper.joining import (
    as_marked,
    free_suffix,
    key_in,
    outline_for_more,
    stored_outline,
    with_answer_pages,
)
from srmdrill.paper.keyfile import Key, Sheet, file_stem, key_as_written, read_key
from srmdrill.paper.outline import USUAL_SIZE
from srmdrill.paper.print_run import ANSWER_PAGES, Progress, print_run
from srmdrill.paper.printers import printer_for
from srmdrill.paper.worksheets import KEY, blank_responses
from srmdrill.tables.students import Student


class Reissued(Struct, frozen=True):
    sheets: list[Sheet]
    files: list[Path]


def reprint_sheets(design: Design, students: Sequence[str], folder: Path) -> Reissued:
    """Print each student's newest sheet from the key alone. A code names one sheet exactly."""
    key = key_as_written(key_in(folder := Path(folder), "reprint from"))
    if design.names_questions or design.seed is not None or design.title is not None:
        raise SrmdrillError(
            "A reprint takes its questions, title and seed from the key. Give just --reprint, -o "
            "and how to print it."
        )
    if design.bubbles and not key.bubbles:
        raise SrmdrillError(
            "This set has no answer pages. To print them for everyone, give --add --bubbles, with "
            "the --roster or --versions that it has."
        )
    sheets = [*{x.code: x for x in (sheet_of(key, y) for y in students)}.values()]
    layouts, files = Layouts("paper", design.templates), dict[str, Content]()
    for sheet in sheets:
        outline = as_marked(stored_outline(key), sheet, design)
        slots = [
            x if x.room is not None else replace(x, room=room_for(int(kind_of(y).is_worked), 1))
            for x, y in zip(outline.slots, sheet.questions, strict=True)
        ]
        outline, size = replace(outline, slots=slots), outline.printing.font_size
        stem = f"reprints/{file_stem(sheet.student, sheet.code)}"
        name = f"{stem}{'' if size == USUAL_SIZE else f'-{size}pt'}.{outline.printing.format}"
        with ThreadPoolExecutor(1) as threads:
            printer = printer_for(layouts, key, outline, 1, threads)
            files[name] = printer.again(key, sheet)
        if key.bubbles:
            pages = AnswerPages(key, outline.printing.paper)
            pages.add(sheet)
            pages.laid_out(key)
            files[f"{stem}-{ANSWER_PAGES}"] = pages.pdf(layouts)
    write_files(folder, files, replace=True)
    return Reissued(sheets, [folder / name for name in files])


def add_make_ups(
    bank: Bank,
    design: Design,
    students: Sequence[str],
    folder: Path,
    *,
    advance: Progress = lambda sheets, total: None,
) -> Reissued:
    """Deal each student a fresh sheet with the set's tasks and points, and add it to the key."""
    path = key_in(folder := Path(folder), "add to")
    with locked(folder):
        key, files = with_answer_pages(design, read_key(path))
        outline = outline_for_more(bank, design, key)
        firsts = {x.code: x for x in (key.sheets_of(sheet_of(key, y))[0] for y in students)}
        run = print_run(
            bank, key, outline, [*map(MakeUp, firsts.values())], design.templates, advance
        )
        suffix = free_suffix(folder, "make-up")
        files |= {**run.printed(f"-{suffix}"), KEY: run.key}
        files[f"responses-{suffix}.csv"] = blank_responses(run.sheets, len(outline.slots))
        write_files(folder, files := files | run.own_files, replace=True)
    return Reissued(run.sheets, [folder / name for name in files])


def sheet_of(key: Key, said: str) -> Sheet:
    """Find a sheet by its code, or a student's newest by their whole name, id or address."""
    clues = {*Student(said, said, said, said, said).identifiers()}
    fitting = [x for x in key.originals if any(clues & {*y.identifiers()} for y in x.identities)]
    found = [key.sheets_of(x)[-1] for x in fitting]
    found = [x for x in key.sheets if x.code == tidy_code(said.strip())] or found
    if len(found) == 1:
        return found[0]
    if found:
        offered = " or ".join(f"{x.code} ({x.owner.id or x.student})" for x in found[:5] if x.owner)
        raise SrmdrillError(f"{len(found)} students fit {said!r}. Give a sheet's code: {offered}.")
    names = {x.student.casefold(): x.student for x in key.originals if x.student}
    near = [names[x] for x in names if said.strip() and said.casefold() in x][:3]
    near = near or [names[x] for x in get_close_matches(said[:200].casefold(), names)]
    near = near or nearest_codes(tidy_code(said), (x.code for x in key.sheets))
    hint = f" Did you mean {' or '.join(near)}?" if near else ""
    fix = (
        "Give a whole name, an id or a code. A new student needs --add."
        if names
        else "It has no names, so give a sheet's code."
    )
    raise SrmdrillError(f"The set has no sheet for {said[:80]!r}.{hint} {fix}")
