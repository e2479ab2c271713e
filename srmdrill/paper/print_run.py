"""Dealing and printing sheets a batch at a time, which bounds the memory and shares the work."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from math import ceil
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from srmdrill.bank import Bank
from srmdrill.base.cores import parallel_map
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.files import Content
from srmdrill.base.layouts import Layouts
from srmdrill.base.spool import Spool
from srmdrill.paper.dealing import Paper, Seat, deal_papers
from srmdrill.paper.keyfile import Key, KeyWriter, Sheet, file_stem
from srmdrill.paper.outline import Outline
from srmdrill.paper.pages import View, grid_view
from srmdrill.paper.printers import Part, Printer, printer_for
from srmdrill.questions.posed import Posed
from srmdrill.questions.question import Variant

MAX_SHEETS = 5_000
MAX_QUESTIONS = 50_000
_QUICK, _USUAL, _BATCH = 40, 400, 80
"""Up to the first number of questions make one batch, and up to the second make two.

A larger set is cut into batches of the third number.
"""
_FIRST_SHARE = 0.56
"""Of two batches the first is the larger, since the second one's worker deals both."""
_SECONDS_EACH = 0.005
"""One core takes about this long to deal and print a question."""
_CORES = 2
"""Each worker takes some 300 MB."""

Progress = Callable[[int, int], None]
"""A function that is told how many more sheets are done, and how many there are in all."""


class Run(Struct, frozen=True):
    key: KeyWriter
    """The key file, with the new sheets at its end."""
    sheets: list[Sheet]
    """The new sheets, without their questions."""
    worksheet: Content
    printed_key: Content
    own_files: dict[str, Content]
    """Each student's own file, if they were asked for."""


@dataclass
class _Worker:
    """Prints batches, in their order. It holds only plain data until it starts."""

    bank: Bank
    key: Key
    outline: Outline
    seats: Sequence[Seat]
    templates: Path | None
    first: Callable[[], Sequence[Variant]]

    @property
    def count(self) -> int:
        return sum(not isinstance(each, Sheet) for each in self.seats)

    def new_printer(self) -> Printer:
        return printer_for(Layouts("paper", self.templates), self.key, self.outline, self.count)

    @cached_property
    def _printer(self) -> Printer:
        return self.new_printer()

    @cached_property
    def _papers(self) -> Iterator[tuple[int, Paper]]:
        """Each paper depends on those before it, so every worker deals them all."""
        slots = self.outline.slots
        return enumerate(deal_papers(self.bank, self.key, slots, self.seats, self.first()))

    def __call__(self, numbers: range) -> tuple[Part, list[Sheet], list[View]]:
        own = [*islice((paper for i, paper in self._papers if i in numbers), len(numbers))]
        sheets = [_sheet(self.bank, paper) for paper in own]
        return self._printer.part(own), sheets, [*map(grid_view, own)]


def print_run(
    bank: Bank,
    key: Key,
    outline: Outline,
    seats: Sequence[Seat],
    templates: Path | None,
    advance: Progress,
    first: Callable[[], Sequence[Variant]] = list,
) -> Run:
    """Deal and print a sheet for each seat that lacks one. `first` may fix the first sheet."""
    worker = _Worker(bank, key, outline, seats, templates, first)
    new, n = worker.count, len(outline.slots)
    if not 0 < (total := new + len(key.sheets)) <= MAX_SHEETS or not 0 < total * n <= MAX_QUESTIONS:
        raise SrmdrillError(
            f"A class set has from 1 to {MAX_SHEETS:,} sheets, and up to {MAX_QUESTIONS:,} "
            "questions in all. Split the class, or ask fewer questions."
        )
    printer, grown = worker.new_printer(), KeyWriter(replace(key, outline=key.outline or outline))
    sheets, grid, singles = list[Sheet](), list[View](), Spool()
    seconds = new * n * _SECONDS_EACH
    for part, made, rows in parallel_map(worker, _batches(new, n), seconds=seconds, most=_CORES):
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
    if sheets * n <= _QUICK:
        size = sheets
    elif sheets * n <= _USUAL:
        size = max(round(sheets * _FIRST_SHARE), 1)
    else:
        size = ceil(_BATCH / n)
    return [range(*ends) for ends in pairwise([*range(0, sheets, size), sheets])]


def own_stem(sheet: Sheet) -> str:
    return f"sheets/{file_stem(sheet.student, sheet.code)}"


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
