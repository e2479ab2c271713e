"""Dealing and printing sheets a batch at a time, which bounds the memory and shares the work."""

from collections.abc import Callable, Sequence
from itertools import islice
from math import ceil
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from srmdrill.bank import Bank
from srmdrill.base.cores import spread
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.files import Content
from srmdrill.base.layouts import Layouts
from srmdrill.base.spool import Spool
from srmdrill.base.spreadsheet import csv_bytes
from srmdrill.paper.dealing import Paper, Seat, deal_papers
from srmdrill.paper.keyfile import Key, KeyWriter, Sheet
from srmdrill.paper.outline import Outline
from srmdrill.paper.pages import View, grid_view
from srmdrill.paper.printers import Part, printer_for
from srmdrill.questions.posed import Posed
from srmdrill.questions.variant import Variant
from srmdrill.tables.students import simplified

MAX_SHEETS = 5_000
MAX_QUESTIONS = 50_000
_QUICK, _USUAL, _BATCH = 40, 400, 80
"""Questions that are printed in one batch, in two, and else in each."""
_CORES = 2
"""Each takes some 300 MB."""

Progress = Callable[[int, int], None]
"""Is told how many more sheets are done, and of how many."""


class Run(Struct, frozen=True):
    key: KeyWriter
    """With the new sheets at its end."""
    sheets: list[Sheet]
    """Just the code and the student of each new one."""
    worksheet: Content
    printed_key: Content
    own_files: dict[str, Content]
    """Each student's, if they were asked for."""


def print_run(
    bank: Bank,
    key: Key,
    outline: Outline,
    seats: Sequence[Seat],
    templates: Path | None,
    advance: Progress,
    first: Sequence[Variant] = (),
) -> Run:
    """Deal and print a sheet for each seat that lacks one."""
    new, n = sum(not isinstance(each, Sheet) for each in seats), len(outline.slots)
    if not 0 < (total := new + len(key.sheets)) <= MAX_SHEETS or not 0 < total * n <= MAX_QUESTIONS:
        raise SrmdrillError(
            f"A class set has from 1 to {MAX_SHEETS:,} sheets, and up to {MAX_QUESTIONS:,} "
            "questions in all. Split the class, or ask fewer questions."
        )
    printer = printer_for(Layouts("paper", templates), key, outline)
    papers = enumerate(deal_papers(bank, key, outline.slots, seats, first))

    def batch(numbers: range) -> tuple[Part, list[Sheet], list[View]]:
        """Dealing is quick, so each core deals every paper, and prints those of its own batches."""
        own = [*islice((paper for i, paper in papers if i in numbers), len(numbers))]
        return printer.part(own), [_sheet(bank, paper) for paper in own], [*map(grid_view, own)]

    sheets, grid, singles = list[Sheet](), list[View](), Spool()
    grown = KeyWriter(replace(key, outline=key.outline or outline))
    for part, made, rows in spread(batch, _batches(new, n), _CORES):
        printer.add(part)
        grid += rows
        for sheet in made:
            grown.add(sheet)
            sheets.append(replace(sheet, questions=[]))
        for single in part.singles:
            singles.write(single)
        advance(len(made), new)
    files: dict[str, Content] = {
        f"{own_stem(sheet)}.{outline.printing.format}": singles.later(i)
        for i, sheet in enumerate(sheets if outline.printing.separate else ())
    }
    return Run(grown, sheets, *printer.finish(grid), files)


def _batches(sheets: int, n: int) -> list[range]:
    questions = sheets * n
    count = 1 if questions <= _QUICK else 2 if questions <= _USUAL else ceil(questions / _BATCH)
    size = ceil(sheets / count)
    return [range(i, min(i + size, sheets)) for i in range(0, sheets, size)]


def own_stem(sheet: Sheet) -> str:
    return "sheets/" + "-".join(simplified(f"{(sheet.student or '')[:40]} {sheet.code}").split())


def _sheet(bank: Bank, paper: Paper) -> Sheet:
    titles = {name: area.title for name, area in bank.areas.items()}
    records = [
        replace(
            Posed.of(x, for_paper=True),
            area_title=titles.get(bank.area_of(x.id) or "", ""),
            points=slot.points,
        )
        for x, slot in zip(paper.variants, paper.slots, strict=True)
    ]
    name = paper.student.name if paper.student else None
    return Sheet(paper.code, name, records, paper.student)


def blank_responses(sheets: list[Sheet], n: int) -> bytes:
    header = ["name", "code", *(f"Q{i}" for i in range(1, n + 1))]
    return csv_bytes([header, *([sheet.student, sheet.code, *[""] * n] for sheet in sheets)])
