"""Reading a table of responses: who each row is, its sheet code, its answers and its time."""

import re
from collections.abc import Collection, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path, PureWindowsPath
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from srmdrill.base.phrases import counted, listed
from srmdrill.paper.codes import ALPHABET, tidy_code
from srmdrill.scanning.pictures import JOINT
from srmdrill.tables.account import Account
from srmdrill.tables.columns import Columns
from srmdrill.tables.layouts import WHO, question_of, says
from srmdrill.tables.rows import Row
from srmdrill.tables.students import Student, is_bookkeeping, simplified
from srmdrill.tables.table import NOTHING_NAMED, Doubt, Named, Table, with_advice
from srmdrill.tables.times import is_date, is_stamp, possible_orders, read_times

Misfit = Literal["long", "short", ""]

_UNANSWERED = ("-", "<Unanswered>")  # Moodle and Blackboard write these.
_RESPONSE = re.compile(r"(?:response|answer|reponse|antwort|respuesta) \d+")
# A number whose comma, or point, cannot be parting thousands.
_DECIMAL = r"[-−]?(?:(?:0|\d{4,}|[\d ]+[.,]\d{3})X\d+|[\d ]+X(?:\d\d?|\d{4,})) ?%?"
_OTHER_REPORTS = {
    "marks": "holds marks, as in {}, and not what was typed. Export the responses instead.",
    "asked": "has a row for each question, as {} shows. Export one row for each student instead.",
}


class Response(Struct, frozen=True, gc=False, omit_defaults=True):
    row: int
    student: Student
    code: str
    answers: list[str]
    altered: dict[int, str]
    """This says, by question number, what "A spreadsheet" did to an answer."""
    misfit: Misfit
    """A cell may have been cut in two, or the row has fewer cells than the header."""
    sent: str
    """The time is in ISO 8601, with a zone if the stamp had one. It is empty if unknown."""
    sent_day_first: str = ""
    """This is the other reading, where the file does not show whether 1/5 is in January or May."""
    unfinished: bool = False
    """An LMS says that the attempt is in progress, never submitted, overdue or abandoned."""
    decimal_comma: bool = False
    """The file shows that its commas are decimal. The answers are still as they were typed."""
    scan: str | None = None
    """In a table that `scan` wrote, this names the pictures of the student's pages."""

    @property
    def pictures(self) -> set[str]:
        """Each picture's name holds its digest, so rows with the same names read the same scan."""
        return {PureWindowsPath(x.strip()).name for x in (self.scan or "").split(JOINT)} - {""}

    def is_in_doubt(self, i: int) -> bool:
        """Say whether `scan` could not read the answer at this index, and wrote why instead."""
        return self.scan is not None and self.answers[i].startswith("?")


class Responses(Struct, frozen=True):
    responses: list[Response]
    account: Account


def read_responses(
    path: Path, n: int, dropped: Collection[int] = (), named: Named = NOTHING_NAMED
) -> Responses:
    return with_advice(partial(_responses, path, n), replace(named, dropped=(*dropped,)))


def _responses(path: Path, n: int, named: Named) -> Responses:
    table = Table(path, named, answers=True)
    if not table.blocks:
        raise table.fault("has no header that says who answered. Head it name,code,Q1,Q2,...")
    read = [each for block in table.blocks for each in _read(Columns(table, *block), n)]
    responses = _timed(table, read)
    people = len({_surest(x) for x in responses if x.student.identifiers() or any(x.answers)})
    rows = "" if len(responses) == people else f" in {counted(len(responses), 'row')}"
    return Responses(responses, table.account(counted(people, "student") + rows))


def _surest(response: Response) -> tuple[str, ...]:
    surest = next(iter(response.student.identifiers()), ("row", str(response.row)))
    return (*surest, response.code) if surest[0] == "name" else surest


def _is_code(cell: str) -> bool:
    code = tidy_code(cell)
    return 4 <= len(code) <= 8 and {*code} <= {*ALPHABET}


def _find_code_and_time(columns: Columns) -> None:
    """Both are known by their look, under any heading."""
    if "code" not in columns.given:
        if len(codes := columns.having("code") or columns.unknown_with(_is_code)) > 1:
            raise columns.doubt(codes, "could each be the sheet code. Keep one.", "code", _is_code)
        columns.assign("code", codes)
    stamps = [i for i in columns.unknown_with(is_stamp) if not question_of(columns.header[i])]
    sent = columns.having("sent")[:1] or columns.having("when")[:2] or stamps[-1:]
    columns.assign("other", stamps + columns.having("sent"))
    columns.assign("sent", sent or columns.having("started")[:1])


def _numbered(columns: Columns, free: list[int], n: int) -> dict[int, list[int]]:
    """Where a "Response 1" is found, "Question 1" holds only the question's text."""
    numbers = [*map(question_of, columns.headings)]
    responses = [i for i, x in enumerate(columns.headings) if _RESPONSE.fullmatch(simplified(x))]
    texts = {None, *(numbers[i] for i in responses)}
    numbered: dict[int, list[int]] = {}
    for i in free:
        if i in responses or numbers[i] not in texts:
            numbered.setdefault(numbers[i] or 0, []).append(i)
    # A form or an LMS numbers all its fields, so the name or the code may be "question 1".
    fields = {question_of(columns.header[i]) for i in columns.having(*WHO, "section", "sent")}
    if len(numbered) == n and {*range(1, max(numbered) + 1)} <= numbered.keys() | fields:
        return {i: numbered[number] for i, number in enumerate(sorted(numbered), 1)}
    return numbered


def _answer_columns(columns: Columns, n: int) -> dict[int, int]:
    """Find each question's column: by its number, or in order if exactly enough are left."""
    header, table, named = columns.header, columns.table, columns.table.named
    if given := columns.given.get("answer"):
        if len(given) != n:
            raise table.fault(f"needs {n} answer columns, but --answer-column names {len(given)}.")
        return dict(enumerate(given, 1))
    free = [i for i in columns.having("") if header[i]]
    if not (numbered := _numbered(columns, free, n)):
        for i in columns.having(*_OTHER_REPORTS):
            raise table.fault(_OTHER_REPORTS[columns.roles[i]].format(header.labels([i])))
        if len(free) == n:
            table.note("No column is numbered, so the answers are taken in order.")
            return dict(enumerate(free, 1))
    advice = f"Head the answer columns Q1 to Q{n}."
    for number, rivals in numbered.items():
        has = f"has {header.labels(rivals)},"
        if len(rivals) > 1:
            raise table.fault(f"{has} which could each be question {number}. {advice}")
        if not 1 <= number <= n:
            raise table.fault(f"{has} but the key has questions 1 to {n}. Is it the right key?")
    if missing := [i for i in range(1, n + 1) if i not in numbered and i not in named.dropped]:
        problem = f"The header of {table.path} (row {header.number}) has no column for "
        problem += listed([f"Q{i}" for i in missing])
        if unplaced := [i for i in free if question_of(columns.headings[i]) is None]:
            problem += f", and {header.labels(unplaced, 20)} could not be placed"
        elif numbered:
            advice = "If another file has those answers, add empty columns for them."
        drop = replace(named, dropped=(*named.dropped, *missing))
        fixes = {" ".join(f"--drop Q{i}" for i in missing): drop}
        raise Doubt(f"{problem}. {advice}", fixes if numbered and not unplaced else {})
    return {number: rivals[0] for number, rivals in sorted(numbered.items())}


def _are_marks(answers: list[list[str]]) -> bool:
    """Scanners write 1 for a right answer, and for a wrong one 0 or the letter that was chosen."""
    kinds = [{re.sub(r"[.,]0+$", "", cell).upper() for cell in column} for column in answers]
    scored = all(each & {*"01"} and each <= {*"01ABCDE"} for each in kinds)
    return scored and sum(map(len, answers)) >= 6 and any(len(each) > 1 for each in kinds)


def _decimal_comma_rows(rows: list[Row], separator: str) -> set[int]:
    """More rows must show a decimal comma than a decimal point, and the latter keep their point.

    Without semicolons, most rows must show one, and 1,3 may be a list and 1.258 a decimal.
    """
    comma, point = _DECIMAL.replace("X", ","), _DECIMAL.replace("X", r"\.")
    if separator != ";":
        comma, point = rf"(?![1-9],[1-9]\d?$){comma}", r"[-−]?[\d ,]*\.\d+ ?%?"
    commas, points = (
        {row.number for row in rows if pattern.search("\n".join(row.cells))}
        for pattern in (re.compile(f"(?m)^{each}$") for each in (comma, point))
    )
    shown = len(commas) > len(points) and (separator == ";" or 2 * len(commas) > len(rows))
    return {row.number for row in rows} - points if shown else set()


def _read(columns: Columns, n: int) -> Iterator[Response]:
    """Each response still has its time as it was written."""
    table, header = columns.table, columns.header
    _find_code_and_time(columns)
    places = _answer_columns(columns, n)
    used = [*places.values()]
    if "answer" not in columns.given and _are_marks([columns.values(i) for i in used]):
        raise table.fault(_OTHER_REPORTS["marks"].format(header.labels(used[:1])))
    columns.assign("other", (i for i in columns.having("") if re.search(r"\d", header[i])))
    columns.assign("answer", used)
    columns.refuse_lookalikes()
    ends = " to ".join(header.labels([i]) for i in dict.fromkeys(used[:1] + used[-1:]))
    columns.describe(f"Answers are from {ends}." if used else "")
    shifted = columns.shifted_rows(code=_is_code)
    if commas := _decimal_comma_rows(columns.rows, table.separator):
        table.note("Its numbers have decimal commas, so 1,258 is read as 1.258.")
    in_utc = any("(UTC)" in header[i] for i in columns.having("sent"))
    for row in columns.rows:
        student, code = columns.student(row), tidy_code(columns.cells(row, "code")[0])
        cells = (row[places[number]] if number in places else "" for number in range(1, n + 1))
        answers = ["" if cell in _UNANSWERED else cell for cell in cells]
        label = student.name or ("" if 0 in used else row[0])
        points = not label and all(re.fullmatch(r"[\d.]+ points?", cell) for cell in answers)
        nobody = (points or is_bookkeeping(label)) and not _is_code(code) and not student.email
        lone = row.is_title() and not any(answers) and not _is_code(code) and not student.id
        if nobody or lone or not (student.identifiers() or code or any(answers)):
            table.pass_over(row, "it is nobody's" if nobody else "no answers are found in it")
            continue
        if columns.spoiled(row):
            table.note(
                "A spreadsheet spoiled the name or id in {rows}, so it is not used.", row.number
            )
        altered = {
            number: row.altered.get(i, "turned this cell into a date")
            for number, i in places.items()
            if i in row.altered or is_date(row[i])
        }
        misfit: Misfit = "short" if row.width < len(header.cells) else ""
        misfit = "long" if row.number in shifted else misfit
        stamp = " ".join(row[i] for i in columns.having("sent")).strip(" -")
        stamp += " UTC" if stamp and in_utc else ""
        unfinished = any(says(x, "unfinished") for x in columns.cells(row, "status"))
        unfinished |= columns.cells(row, "finished")[0].lower() in ("false", "0")
        response = Response(row.number, student, code, answers, altered, misfit, stamp)
        if columns.having("scan"):
            response = replace(response, scan=columns.cells(row, "scan")[0])
        yield replace(response, unfinished=unfinished, decimal_comma=row.number in commas)


def _timed(table: Table, read: list[Response]) -> list[Response]:
    """Day and month are asked for only where they decide which of a student's rows is the later."""
    stamps, order = [response.sent for response in read], table.named.date_order
    orders = [order == "dmy"] if order else possible_orders(stamps)
    readings = [read_times(stamps, day_first) for day_first in orders]
    responses, alike = [], dict[tuple[str, str], list[tuple[str, str, int]]]()
    for response, sent, other in zip(read, readings[0], readings[-1], strict=True):
        if response.sent and not sent:
            table.note("The time cannot be read in {rows}.", response.row)
        day_first = "" if other == sent else other
        responses.append(replace(response, sent=sent, sent_day_first=day_first))
        if not sent:
            continue
        for who in response.student.identifiers() or [("code", response.code)]:
            alike.setdefault(who, []).append((sent, other or sent, response.row))
    for a, b in (pair for times in alike.values() for pair in pairwise(sorted(times))):
        if a[1] > b[1]:
            raise Doubt(
                f"Rows {a[2]} and {b[2]} of {table.path} may be one student's, and which is later "
                "depends on whether day or month comes first. Write the dates as 2027-01-05.",
                {f"--date-order {x}": replace(table.named, date_order=x) for x in ("dmy", "mdy")},
            )
    return responses
