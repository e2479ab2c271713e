"""Reading a table of marks that were given by hand, such as those for method."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from msgspec import Struct

from srmdrill.base.phrases import counted, quoted
from srmdrill.paper.codes import tidy_code
from srmdrill.tables.account import Account
from srmdrill.tables.columns import Columns
from srmdrill.tables.layouts import WHO, question_of
from srmdrill.tables.students import Student, is_bookkeeping
from srmdrill.tables.table import Named, Table, with_advice

_SAYS_POINTS = re.compile(r"(?i)(?:points?|pts|marks?|score|method|out of)(?![a-z])")
_NUMBER = re.compile(r"[0-9]{0,9}[.,]?[0-9]{1,20}(?:[Ee][-+]?[0-9]{1,2})?")


class HandMarks(Struct, frozen=True):
    """This is one row, with its points by question number."""

    place: str
    student: Student
    code: str
    points: dict[int, str]


def read_hand_marks(path: Path, named: Named) -> tuple[list[HandMarks], Account]:
    return with_advice(partial(_hand_marks, path), named)


def _hand_marks(path: Path, named: Named) -> tuple[list[HandMarks], Account]:
    table = Table(path, named, answers=True)
    if not table.blocks:
        raise table.fault("has no header that says whose the marks are. Head it name,Q3 points")
    rows = [each for block in table.blocks for each in _read(Columns(table, *block))]
    return rows, table.account(counted(sum(len(each.points) for each in rows), "mark"))


def _mark_columns(columns: Columns) -> dict[int, int]:
    """Beside a "Q3 points", a column headed only "Q3" holds answers."""
    header, found = columns.header, dict[int, int]()
    headings = {i: x for i, x in header.filled().items() if columns.roles[i] not in WHO}
    bare = {
        i: _SAYS_POINTS.sub("", x).strip(" _-:").removeprefix("for ") for i, x in headings.items()
    }
    numbers = {i: number for i, x in bare.items() if (number := question_of(x))}
    for i in [i for i in numbers if _SAYS_POINTS.search(header[i])] or numbers:
        if (rival := found.setdefault(numbers[i], i)) != i:
            problem = f"has {header.labels([rival, i])}, which could each be the marks for"
            raise columns.table.fault(f"{problem} Q{numbers[i]}. Keep one.")
    if not found:
        among = header.labels(header.filled(), 20)
        raise columns.table.fault(f"has no column of marks among {among}. Head it 'Q3 points'.")
    columns.assign("other", numbers)
    columns.assign("answer", found.values())
    return found


def _read(columns: Columns) -> Iterator[HandMarks]:
    table, places = columns.table, _mark_columns(columns)
    columns.describe(f"Marks are from {columns.header.labels(places.values())}.")
    shifted = columns.shifted_rows()
    for row in columns.rows:
        cells = {number: row[i] for number, i in places.items() if row[i] not in ("", "-")}
        student, code = columns.student(row), tidy_code(columns.cells(row, "code")[0])
        if row.number in shifted:
            raise table.fault("has cells out of place. Quote any that holds a separator.", row)
        if cells and is_bookkeeping(student.name) and not code:
            table.note("Passed over as nobody's: {rows}.", row.number)
        elif cells:
            for number, cell in cells.items():
                if places[number] in row.altered or not _NUMBER.fullmatch(cell):
                    problem = f"has {quoted(cell)} for Q{number}."
                    raise table.fault(f"{problem} Write its points, as in 1.5, or nothing.", row)
            points = {number: cell.replace(",", ".") for number, cell in cells.items()}
            yield HandMarks(f"Row {row.number} of {table.path}", student, code, points)
