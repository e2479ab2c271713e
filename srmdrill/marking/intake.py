"""Adding a file's rows to the ledger. Only `--replace` takes any back."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from srmdrill.base.controls import printable
from srmdrill.base.paths import relative
from srmdrill.base.phrases import listed
from srmdrill.marking.decisions import Assign, Remove
from srmdrill.marking.identity import Register
from srmdrill.marking.ledger import File, Finding, Ledger, Row
from srmdrill.marking.responses import Response
from srmdrill.paper.keyfile import Key


def file_name(ledger: Ledger, path: Path, folder: Path, others: Sequence[Path]) -> str:
    """A file is known by its path, and is called by its name unless another file has that too."""
    whole, where = printable(path.resolve().as_posix()), printable(relative(path, folder))
    is_shared = any(x.name == path.name and x.resolve() != path.resolve() for x in others)
    names = [*map(printable, [path.as_posix() if is_shared else path.name, path.as_posix()])]
    known = [name for name, file in ledger.files.items() if file.path == where]
    name = [*known, *(x for x in names if not ledger.files.get(x, File(x)).path), whole][0]
    file = ledger.files.setdefault(name, File(name))
    file.path, file.typed = where, printable(str(path))
    return name


def take_in(ledger: Ledger, key: Key, name: str, new: list[Response], replacing: bool) -> list[str]:
    """Returns sentences that say what became of the rows."""
    file, count, is_known = ledger.files[name], len(ledger.rows), bool(ledger.files[name].rows)
    rows, added = _add(ledger, key, name, new), ledger.rows[count:]
    if (numbers := {row.number for row in rows}) != {*file.rows}:
        file.lost, file.batch = sorted({*file.rows} - numbers), added[0].batch if added else 0
    lost = [row for row in map(ledger.row, file.lost) if row.state != "replaced"]
    for row in lost:
        row.state = "replaced" if replacing else "gone" if row.file == name else row.state
    if replacing:
        for row in rows:
            if row.file == name or row.state == "replaced":
                row.state = "current"
            if row.batch == file.batch:  # A correction keeps the turn of what it corrects.
                row.batch = min(each.batch for each in (row, *lost[:1]))
    file.rows, file.lost = [row.number for row in rows], [] if replacing else file.lost
    _carry_assignments(ledger, key, lost, added)
    taken_back, live = f", {len(lost):,} taken back" if replacing else "", {*ledger.live()}
    notes = [f"Rows: {len(added):,} new, {len(rows) - len(added):,} as before{taken_back}."]
    if replacing and not is_known:
        notes.append(f"No rows had been marked from {file.typed}.")
    if out := [row.label() for row in rows if row not in live]:
        notes.append(f"Still removed or replaced: {listed(out, 5)}.")
    if kept := [row.label() for row in lost if row in live and row.answered]:
        notes.append(f"Its earlier rows for {listed(kept, 5)} are kept.")
        notes.append(f"If this version corrects them, run with {file.replacing}.")
    return notes if count else []


def _add(ledger: Ledger, key: Key, name: str, responses: list[Response]) -> list[Row]:
    """A row that the file had when last marked is not added again.

    Nor is a copy of one that is known by its time or by a decision, or that names nobody.
    """

    only = "" if key.originals[1:] else key.sheets[0].code

    def content(x: Response) -> object:
        """A spreadsheet may drop the seconds, and a later file show which number is the month."""
        when = (x.sent[:4], frozenset([x.sent[5:7], x.sent[8:10]]), x.sent[11:16])
        code = x.code or only
        return x.student.identifiers(), code, when, x.misfit, x.unfinished, *x.answers, *x.altered

    decided = {each.row for each in ledger.decisions if isinstance(each, Assign | Remove)}
    copies = (
        row
        for row in ledger.rows
        if row.response.sent or row.number in decided or not row.response.student.identifiers()
        if row.state != "replaced" or row.response.sent
    )
    known = defaultdict[object, list[Row]](list)
    for row in dict.fromkeys([*map(ledger.row, ledger.files[name].rows), *copies]):
        known[content(row.response)].append(row)
    unread = [i for i in sorted(ledger.dropped()) if not any(x.answers[i - 1] for x in responses)]
    batch, rows = max((row.batch for row in ledger.rows), default=0) + 1, []
    make_ups = len(key.sheets) - len(key.originals)
    for response in responses:
        if not (found := known[content(response)]):
            found.append(
                Row(len(ledger.rows) + 1, name, batch, response, "current", unread, make_ups)
            )
            ledger.rows += found
        rows.append(row := found.pop(0))
        if row.file == name:
            row.response, row.state = response, "current" if row.state == "gone" else row.state
        elif not response.sent_day_first and row.response.sent_day_first:
            row.response = replace(row.response, sent=response.sent, sent_day_first="")
    return rows


def _carry_assignments(ledger: Ledger, key: Key, old: list[Row], new: list[Row]) -> None:
    """An assignment holds for an edited row with the same place, name and code, if it needs one."""

    def heading(row: Row) -> object:
        return row.response.row, row.response.student.identifiers(), row.response.code

    decided = {each.row: each for each in ledger.decided(Assign)}
    if assigned := {heading(row): decided[row.number] for row in old if row.number in decided}:
        register = Register(key, ledger)
        for row in new:
            each = assigned.get(heading(row))
            if each and (each.is_new or isinstance(register.whose(row), Finding)):
                ledger.decisions.append(replace(each, row=row.number))
