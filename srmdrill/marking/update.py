"""One run of `mark`: files and decisions go into the book, and the marks come out."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from srmdrill.base.errors import SrmdrillError
from srmdrill.marking.book import Book, new_book
from srmdrill.marking.intake import Intake, take_in
from srmdrill.marking.marks import Marks, marks_of
from srmdrill.marking.orders import Orders, decide_for_all
from srmdrill.marking.responses import read_responses
from srmdrill.marking.roster import take_roster
from srmdrill.marking.row_orders import Decider
from srmdrill.paper.keyfile import Key, read_key
from srmdrill.tables.table import NOTHING_NAMED, Named


def mark_class(key_file: Path, *responses: Path, **orders: Any) -> Marks:
    """Marks the files together, and stores nothing. `orders` are the fields of `Orders`."""
    key = read_key(Path(key_file))
    return update(key, new_book(key), [*map(Path, responses)], Orders(**orders))


def update(
    key: Key,
    book: Book,
    files: Sequence[Path],
    orders: Orders,
    *,
    named: Named = NOTHING_NAMED,
    trust_key: bool = False,
) -> Marks:
    if len({tuple(x.points for x in sheet.questions) for sheet in key.sheets}) > 1:
        raise SrmdrillError("The key's sheets differ in their points. Make them the same on each.")
    decide_for_all(book, key, orders)
    intakes, recent = [], []
    if orders.roster:  # Beside a table of responses, the named columns are that table's.
        roster = Path(orders.roster)
        account = take_roster(book, key, roster, NOTHING_NAMED if files else named)
        intakes.append(
            Intake(_printable(roster.name), " ".join(account.lines()), account.passed_over, [])
        )
    for path in files:
        read = read_responses(path, len(key.sheets[0].questions), book.dropped(), named)
        # Two sections may each have their responses.csv.
        namesakes = {each.resolve() for each in files if each.name == path.name}
        name = _printable(path.as_posix() if len(namesakes) > 1 else path.name)
        intake, rows = take_in(book, key, name, read, trusted=trust_key)
        intakes.append(intake)
        recent += rows
    Decider(book, key, recent).decide(orders)
    marks = marks_of(key, book, intakes)
    book.depend_on([each.sheet for each in marks.scripts if each.took_part])
    return marks


def _printable(name: str) -> str:
    return name.encode(errors="replace").decode()
