"""Reading a class list."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from msgspec import Struct

from srmdrill.base.phrases import counted
from srmdrill.tables.account import Account
from srmdrill.tables.columns import Columns
from srmdrill.tables.layouts import NAMES, role_of, says
from srmdrill.tables.rows import Row
from srmdrill.tables.students import Student, is_bookkeeping, is_staff, name_words, real_name
from srmdrill.tables.table import NOTHING_NAMED, Named, Table, with_advice

MAX_NAME = 200

_MORE_THAN_A_NAME = re.compile(r"[;|\t]|,.*[\d@,]|[\d@].*,|,\S")
_UNCUT = re.compile(r"[,;|] ?(?:\w*\d|\S+@\S+)(?:$|[,;|])|^\w*\d[,;|]")


class Roster(Struct, frozen=True):
    students: list[Student]
    account: Account


def read_roster(path: Path, named: Named = NOTHING_NAMED) -> Roster:
    return with_advice(partial(_roster, path), named)


def _roster(path: Path, named: Named) -> Roster:
    table = Table(path, named)
    lists = [_headed(table, *block) for block in table.blocks] or [_plain(table)]
    students = list(_each_once(table, (entry for each in lists for entry in each)))
    account = table.account(counted(len(students), "student"))
    if not students:
        passed = "".join(f"{line} " for line in account.lines()[1:4])
        raise table.fault(f"has no students. {passed}Put one name on each row.")
    return Roster(students, account)


def _headed(table: Table, header: Row, rows: list[Row]) -> Iterator[tuple[Row, Student]]:
    if len(header.cells) == 1 and table.separator:  # The comma in "Lee, Ann" parts no cells.
        rows = [Row(row.number, [", ".join(row.cells)], 1, row.altered) for row in rows]
    columns = Columns(table, header, rows)
    columns.refuse_lookalikes()
    names = columns.having(*NAMES)
    numbers = len(header.cells) > 1 and any(columns.mostly(i, str.isdigit) for i in names)
    if not names or (numbers and not table.named.name):
        among = header.labels(header.filled(), 20)
        raise table.fault(f"has no column of names among {among}. Head it 'name'.")
    columns.describe()
    shifted, students = columns.shifted_rows(), [*map(columns.student, rows)]
    told_apart = any(len(each.identifiers()) > 1 for each in students)
    # Beside a start time, a status is that of an attempt at a quiz.
    statuses = [] if columns.having("started") else columns.having("status")
    for row, student in zip(rows, students, strict=True):
        if row.number in shifted or (row.width == 1 and _UNCUT.search(row[0][:500])):
            problem = "has more cells than the header, or cells out of place. Give every column a "
            raise table.fault(problem + "heading, and quote any name that holds a comma.", row)
        if left := [row[i] for i in statuses if says(row[i], "left")]:
            table.pass_over(row, f"its status is {left[0]!r}")
        elif lost := columns.spoiled(row):
            problem = f"has {row[lost[0]]!r} in column {header.labels(lost[:1])}"
            raise table.fault(f"{problem}, which a spreadsheet spoiled. Retype it as text.", row)
        elif told_apart and len(student.identifiers()) == 1 and row.is_title():
            table.pass_over(row, "it looks like a title")
        else:
            if any(is_staff(row[i]) for i in columns.having("role")):
                table.note("Not a student by role, but given a sheet: {rows}.", row.number)
            if columns.having("id") and not student.id and not _is_nobody(student):
                table.note("There is no id in {rows}.", row.number)
            yield row, student


def _plain(table: Table) -> Iterator[tuple[Row, Student]]:
    rows = table.rows
    if table.named.name or table.named.id:
        raise table.fault("has no such headings. Spell them out, or add a first row: name,id")
    while len(rows) > 1 and rows[0].is_title() and not re.search(r"\d", rows[-1].quote()):
        table.pass_over(rows.pop(0), "it looks like a title")
    table.note("It has no header, so each row is taken as a name.")
    for row in rows:
        text = "\t".join(row.filled().values()).strip(",")
        parts = [] if is_bookkeeping(text) else text.split(",")
        role = len(parts) > 1 and any(role_of(x.strip()) or is_staff(x) for x in parts)
        if role or _MORE_THAN_A_NAME.search(text[:500]) or row.altered:
            problem = f"({row.quote()}) holds more than a name, and no header says what."
            raise table.fault(f"{problem} Add a first row, or reword it, as in: name,id", row)
        yield row, Student(real_name(text))


def _is_nobody(student: Student) -> bool:
    return not student.identifiers() or is_bookkeeping(student.name)


def _each_once(table: Table, entries: Iterable[tuple[Row, Student]]) -> Iterator[Student]:
    seen: dict[tuple[str, str], tuple[Row, Student]] = {}
    for row, student in entries:
        if _is_nobody(student):
            table.pass_over(row, "it names no student")
            continue
        if not 0 < len(student.name) <= MAX_NAME:
            problem = f"a name of over {MAX_NAME} characters" if student.name else "no name"
            raise table.fault(f"has {problem}. Correct or remove it.", row)
        kind, _ = surest = student.identifiers()[0]
        earlier, other = seen.setdefault(surest, (row, student))
        if earlier is row:
            yield student
        elif kind != "name" and name_words(other.name) == name_words(student.name):
            table.pass_over(row, f"it is the same student as row {earlier.number}")
        elif kind == "id":
            raise table.fault(f"has the same id as row {earlier.number}. Correct one of them.", row)
        else:
            table.note("Like an earlier row, but given a sheet too: {rows}.", row.number)
            yield student
