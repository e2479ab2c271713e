"""Sheets are dealt and printed a batch at a time, which bounds the memory."""

from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from math import ceil
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from srmdrill.bank import Bank
from srmdrill.base.cores import parallel_map, uses_workers
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.files import Content
from srmdrill.base.layouts import Layouts
from srmdrill.paper.answer_pages import AnswerPages
from srmdrill.paper.codes import code_for, sheet_contents
from srmdrill.paper.dealing import Deal, MakeUp, Seat
from srmdrill.paper.keyfile import Key, KeyWriter, Sheet, file_stem
from srmdrill.paper.outline import Outline
from srmdrill.paper.pages import Paper, Views, views_of
from srmdrill.paper.printers import formats_for, printer_for
from srmdrill.questions.posed import Posed
from srmdrill.questions.question import Variant

ANSWER_PAGES = "answer-pages.pdf"
MAX_SHEETS = 5_000
MAX_QUESTIONS = 50_000
_BATCH = 100
"""A batch has about this many questions."""
_MOST_HELD, _SECONDS_A_QUESTION = 3_000, 0.006

Progress = Callable[[int, int], None]
"""This function is told how many more sheets are done, and how many there are in all."""


class Run(Struct, frozen=True):
    key: KeyWriter
    """This is the key file, with the new sheets at its end."""
    sheets: list[Sheet]
    """These are the new sheets, without their questions."""
    files: dict[str, Content]
    """These are the files to print, such as `worksheet.pdf`."""
    own_files: dict[str, Content]
    """Each student has a file here, if those were asked for."""

    def printed(self, suffix: str = "") -> dict[str, Content]:
        return {name.replace(".", f"{suffix}."): x for name, x in self.files.items()}


def print_run(
    bank: Bank,
    key: Key,
    outline: Outline,
    seats: Sequence[Seat],
    templates: Path | None,
    advance: Progress,
    first: Sequence[Variant] = (),
) -> Run:
    """Deal and print a sheet for each seat that lacks one. `first` may fix the first sheet."""
    new, n = sum(not isinstance(each, Sheet) for each in seats), len(outline.slots)
    if not 0 < (total := new + len(key.sheets)) <= MAX_SHEETS or not 0 < total * n <= MAX_QUESTIONS:
        raise SrmdrillError(
            f"A class set has from 1 to {MAX_SHEETS:,} sheets, and up to {MAX_QUESTIONS:,} "
            "questions in all. Split the class, or ask fewer questions."
        )
    deal = Deal(bank, key, outline, seats, [variant.ticket for variant in first])
    layouts, papers = Layouts("paper", templates), _papers(deal, new, advance)
    grown, sheets = KeyWriter(replace(key, outline=key.outline or outline)), list[Sheet]()
    answer_pages = AnswerPages(key, outline.printing.paper) if outline.printing.bubbles else None
    with ThreadPoolExecutor(2) as threads:
        printer = printer_for(layouts, key, outline, new, threads)
        while batch := [*islice(papers, ceil(_BATCH / n))]:
            printer.add(batch)
            for paper in batch:
                grown.add(sheet := paper.sheet)
                if answer_pages:
                    answer_pages.add(sheet)
                sheets.append(replace(sheet, questions=[]))
        worksheet, printed_key = printer.finish()
    files: dict[str, Content] = {
        f"{own_stem(sheet)}.{outline.printing.format}": printer.singles.later(i)
        for i, sheet in enumerate(sheets if outline.printing.separate else ())
    }
    printed = {
        f"worksheet.{outline.printing.format}": worksheet,
        f"key.{outline.printing.format}": printed_key,
    }
    if answer_pages:
        grown.key = answer_pages.laid_out(grown.key)
        printed[ANSWER_PAGES] = answer_pages.pdf(layouts)
    return Run(grown, sheets, printed, files)


def own_stem(sheet: Sheet) -> str:
    return f"sheets/{file_stem(sheet.student, sheet.code)}"


_Prepared = dict[int, tuple[Posed, Views]]
"""These are some of a sheet's questions, by position, ready to store and to print."""


def _prepared(deal: Deal, sheets: int, id: str) -> Iterator[_Prepared]:
    """Yield one family's part of each new sheet."""
    area, printing = deal.bank.areas.get(deal.bank.area_of(id) or ""), deal.outline.printing
    title, formats = area.title if area else "", formats_for(printing, sheets)
    for variants in deal.family(id):
        yield {
            i: (
                replace(
                    Posed.of(x, for_paper=True),
                    area_title=title,
                    points=deal.outline.slots[i].points,
                ),
                views_of(x, printing, *formats),
            )
            for i, x in variants.items()
        }


def _all_prepared(deal: Deal, sheets: int, id: str) -> list[_Prepared]:
    return [*_prepared(deal, sheets, id)]


def _rows(deal: Deal, sheets: int, advance: Progress) -> Iterator[tuple[_Prepared, ...]]:
    """Yield all the families' parts of each new sheet.

    Workers take a family each, the longest first. Without workers, or for a set that is too large
    to hold, the sheets are made one at a time, while Typst sets the earlier ones.
    """
    slots = deal.outline.slots
    ids = sorted(dict.fromkeys(x.id for x in slots), key=lambda id: -deal.bank[id].stage_count)
    questions = sheets * len(slots)
    seconds = questions * _SECONDS_A_QUESTION
    if questions > _MOST_HELD or not uses_workers(len(ids), seconds):
        for row in zip(*(_prepared(deal, sheets, id) for id in ids), strict=True):
            advance(1, sheets)
            yield row
        return
    columns = list[list[_Prepared]]()
    for i, column in enumerate(
        parallel_map(partial(_all_prepared, deal, sheets), ids, seconds=seconds)
    ):
        columns.append(column)
        advance(sheets * (i + 1) // len(ids) - sheets * i // len(ids), sheets)
    yield from zip(*columns, strict=True)


def _papers(deal: Deal, sheets: int, advance: Progress) -> Iterator[Paper]:
    key, codes = deal.key, {sheet.code for sheet in deal.key.sheets}
    seats = (seat for seat in deal.seats if not isinstance(seat, Sheet))
    for row, seat in zip(_rows(deal, sheets, advance), seats, strict=True):
        parts = [part for _, part in sorted(ChainMap(*row).items())]
        questions, views = [x for x, _ in parts], [x for _, x in parts]
        if isinstance(seat, MakeUp):
            sheet = replace(seat.first, questions=questions, replaces=seat.first.code)
        else:
            sheet = Sheet("", seat.name if seat else None, questions, seat)
        asked = [(x.prompt, x.choices) for x in questions]
        codes.add(
            code := code_for(sheet_contents(key.seed, key.title, sheet.student, asked), codes)
        )
        yield Paper(replace(sheet, code=code), views)
