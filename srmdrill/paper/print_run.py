"""Sheets are dealt and printed a batch at a time, which bounds the memory."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from math import ceil
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from srmdrill.bank import Bank
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.files import Content
from srmdrill.base.layouts import Layouts
from srmdrill.paper.answer_pages import AnswerPages
from srmdrill.paper.dealing import Paper, Seat, deal_papers
from srmdrill.paper.keyfile import Key, KeyWriter, Sheet, file_stem
from srmdrill.paper.outline import Outline
from srmdrill.paper.printers import printer_for
from srmdrill.questions.posed import Posed
from srmdrill.questions.question import Variant

ANSWER_PAGES = "answer-pages.pdf"
MAX_SHEETS = 5_000
MAX_QUESTIONS = 50_000
_BATCH = 100
"""A batch has about this many questions."""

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
    layouts, papers = (
        Layouts("paper", templates),
        deal_papers(bank, key, outline, seats, first),
    )
    grown, sheets = KeyWriter(replace(key, outline=key.outline or outline)), list[Sheet]()
    answer_pages = AnswerPages(key, outline.printing.paper) if outline.printing.bubbles else None
    with ThreadPoolExecutor(2) as threads:
        printer = printer_for(layouts, key, outline, new, threads)
        while batch := [*islice(papers, ceil(_BATCH / n))]:
            printer.add(batch)
            for paper in batch:
                grown.add(sheet := _sheet(bank, paper))
                if answer_pages:
                    answer_pages.add(sheet)
                sheets.append(replace(sheet, questions=[]))
            advance(len(batch), new)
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
    if first := paper.replaces:
        return replace(first, code=paper.code, questions=records, replaces=first.code)
    return Sheet(paper.code, name, records, paper.student)
