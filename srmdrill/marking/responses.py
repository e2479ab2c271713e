"""Reading a table of responses: who each row is, its sheet code, its answers and its time."""

from collections.abc import Collection, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from srmdrill.base.errors import SrmdrillError
from srmdrill.paper.codes import ALPHABET, tidy_code
from srmdrill.tables.account import Account, counted
from srmdrill.tables.answers import answer_columns
from srmdrill.tables.columns import Columns
from srmdrill.tables.headers import HeadedRows, is_title
from srmdrill.tables.headings import question_of
from srmdrill.tables.identity import cell_for, spoiled, student_in
from srmdrill.tables.named import NOTHING_NAMED, Named
from srmdrill.tables.shifts import Shifts
from srmdrill.tables.students import Student, is_bookkeeping
from srmdrill.tables.table import SavedTable, read_table
from srmdrill.tables.times import is_date, is_stamp, possible_orders, read_times

_UNANSWERED = ("-", "<Unanswered>")  # As Moodle and Blackboard write it.


class Response(Struct, frozen=True, gc=False, omit_defaults=True):
    row: int
    student: Student
    code: str
    answers: list[str]
    altered: dict[int, str]
    """By question number, from 1: what a spreadsheet did, to follow the words "A spreadsheet"."""
    misfit: Literal["long", "short", ""]
    """Whether a cell may have been cut in two, or the row has fewer cells than the header."""
    sent: str
    """When, in ISO 8601, with a zone if the stamp had one. Empty if that is not known."""
    sent_day_first: str = ""
    """The other reading, where the file does not show whether 1/5 is in January or in May."""
    unfinished: bool = False
    """An LMS says that the attempt is in progress, never submitted, overdue or abandoned."""
    decimal_comma: bool = False
    """The file shows that its commas are decimal. The answers are still as they were typed."""


class Responses(Struct, frozen=True):
    responses: list[Response]
    account: Account


def read_responses(
    path: Path, n: int, dropped: Collection[int] = (), named: Named = NOTHING_NAMED
) -> Responses:
    table = read_table(path, named, lambda header: any(map(question_of, header.cells)))
    if not table.blocks:
        raise SrmdrillError(
            f"{path} has no header row that says who answered. Start it with name,code,Q1,Q2,... "
            "or give the headings with --name-column, --id-column or --code-column."
        )
    stamped = [each for block in table.blocks for each in _read(table, block, n, dropped, named)]
    responses = _timed(table, stamped, named.date_order)
    people = {
        _surest(each) for each in responses if each.student.identifiers() or any(each.answers)
    }
    rows = f" in {counted(len(responses), 'row')}" * (len(responses) != len(people))
    opening = f"Read {counted(len(people), 'student')}{rows} from {path.name}."
    return Responses(responses, table.ledger.account(opening))


def _surest(response: Response) -> tuple[str, ...]:
    surest = next(iter(response.student.identifiers()), ("row", str(response.row)))
    return (*surest, response.code) if surest[0] == "name" else surest


def _is_code(cell: str) -> bool:
    code = tidy_code(cell)
    return 4 <= len(code) <= 8 and {*code} <= {*ALPHABET}


def _columns(table: SavedTable, block: HeadedRows, named: Named) -> Columns:
    """With the code and the time, which show by their look under any heading."""
    who = Columns(table.path, block, named)
    if not named.code:
        headed = who.found.pop("code", [])
        if len(codes := headed or who.unknown_with(_is_code)) > 1:
            raise who.doubt(codes, "could each be the sheet code", "--code-column")
        who.take("code", codes)
    unnumbered = [i for i in who.unknown_with(is_stamp) if not question_of(block.header[i])]
    sent = who.having("sent")[:1] or who.having("when")[:2] or unnumbered[-1:]
    who.set_aside(unnumbered)
    who.take("sent", sent or who.having("started")[:1])
    return who


def _read(
    table: SavedTable, block: HeadedRows, n: int, dropped: Collection[int], named: Named
) -> Iterator[Response]:
    """Each response, with its stamp as it was written."""
    who, ledger = _columns(table, block, named), table.ledger
    columns, sentence = answer_columns(who, n, dropped)
    used = [column for column in columns if column is not None]
    who.refuse_lookalikes()
    taken, *unused = who.sentences(used)
    for each in filter(None, [taken, sentence, *unused]):
        ledger.note(each)
    shifts = Shifts(who, table.separator, code=_is_code)
    for row in block.rows:
        student, code = student_in(who, row), tidy_code(cell_for(who, row, "code"))
        answers = ["" if i is None or row[i] in _UNANSWERED else row[i] for i in columns]
        label = student.name or ("" if 0 in used else row[0])
        nobody = is_bookkeeping(label) and not _is_code(code) and not student.email
        lone = is_title(row) and not any(answers) and not _is_code(code) and not student.id
        if nobody or lone or not (student.identifiers() or code or any(answers)):
            ledger.pass_over(row, "it is nobody's" if nobody else "no answers are found in it")
            continue
        if spoiled(who, row):
            ledger.note(
                "A spreadsheet spoiled the name or id in {rows}, so it is not used.", row.number
            )
        altered = {
            number: row.altered.get(i, "turned this cell into a date")
            for number, i in enumerate(columns, 1)
            if i is not None and (i in row.altered or is_date(row[i]))
        }
        misfit: Literal["long", "short", ""] = (
            "long" if shifts.shifted(row) else "short" if shifts.short(row) else ""
        )
        stamp = " ".join(row[i] for i in who.found.get("sent", ())).strip(" -")
        yield Response(row.number, student, code, answers, altered, misfit, stamp)


def _timed(table: SavedTable, stamped: list[Response], order: str | None) -> list[Response]:
    stamps = [response.sent for response in stamped]
    orders = [order == "dmy"] if order else possible_orders(stamps)
    readings = [read_times(stamps, day_first) for day_first in orders]
    responses = []
    for response, sent, other in zip(stamped, readings[0], readings[-1], strict=True):
        if response.sent and not sent:
            table.ledger.note("The time cannot be read in {rows}.", response.row)
        responses.append(replace(response, sent=sent, sent_day_first=other * (other != sent)))
    if len(orders) > 1:
        _refuse_unknown_order(table.path, responses)
    return responses


def _refuse_unknown_order(path: Path, responses: list[Response]) -> None:
    """Day and month matter only where they decide which of a student's rows is the later."""
    alike: dict[tuple[str, str], list[Response]] = {}
    for each in sorted((each for each in responses if each.sent), key=lambda each: each.sent):
        for identifier in each.student.identifiers() or [("code", each.code)]:
            alike.setdefault(identifier, []).append(each)
    for a, b in (pair for rows in alike.values() for pair in pairwise(rows)):
        if (a.sent_day_first or a.sent) > (b.sent_day_first or b.sent):
            raise SrmdrillError(
                f"Rows {a.row} and {b.row} of {path} may be one student's, and which is later "
                "depends on whether its dates put the day or the month first. "
                "Say which with --date-order dmy or --date-order mdy."
            )
