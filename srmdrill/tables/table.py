"""A saved table: its separator or tab, its headers, and the account of how it is read."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from srmdrill.base.errors import SrmdrillError
from srmdrill.base.phrases import listed, quoted
from srmdrill.tables.account import Account, PassedOver
from srmdrill.tables.layouts import NAMES, WHO, plain_headings, question_of, role_of
from srmdrill.tables.rows import MAX_ROWS, Row, contents, decoded, text_rows
from srmdrill.tables.students import is_bookkeeping, is_staff, simplified
from srmdrill.tables.workbooks import is_workbook, workbook_tabs

_T = TypeVar("_T")
_TOP = 100
_PERSONAL = re.compile(r"\S+@\S+\.\w+|[A-PR-Z]\d{3,}|(?!20\d\d$)\d{4,}").fullmatch


class Named(Struct, frozen=True):
    """What the options say. A column is a heading, a letter, a range such as D:H, or "none"."""

    name: tuple[str, ...] = ()
    id: str | None = None
    code: str | None = None
    answers: tuple[str, ...] = ()
    tab: str | None = None
    date_order: str | None = None
    dropped: tuple[int, ...] = ()


NOTHING_NAMED = Named()


class Doubt(SrmdrillError):
    """A stop that options might settle. `fixes` holds what each of them would make of `Named`."""

    def __init__(self, message: str, fixes: dict[str, Named]) -> None:
        super().__init__(message)
        self.fixes = fixes


def with_advice(read: Callable[[Named], _T], named: Named) -> _T:
    """Read a table. At a doubt, offer only the options with which it can then be read."""

    def settles(fix: Named) -> bool:
        try:
            return read(fix) is not None
        except SrmdrillError as error:
            return isinstance(error, Doubt) and any(map(settles, error.fixes.values()))

    try:
        return read(named)
    except Doubt as doubt:
        options = " or ".join(option for option, fix in doubt.fixes.items() if settles(fix))
        raise SrmdrillError(f"{doubt} Or give {options}." if options else str(doubt)) from None


class Table:
    """A block is a header and its rows. Lists that were pasted together are a block each."""

    def __init__(self, path: Path, named: Named, *, answers: bool = False) -> None:
        self.path, self.named, self.separator = path, named, ""
        self._notes: dict[str, list[int]] = {}
        self._passed: list[PassedOver] = []
        given = map(str.casefold, filter(None, [*named.name, named.id, named.code, *named.answers]))
        self._given = {each for each in given if not re.fullmatch("none|[a-z]{1,2}", each)}
        try:
            data = contents(path)
            tabs = workbook_tabs(data) if is_workbook(data) else {"": self._text(data)}
        except (ValueError, csv.Error) as error:
            raise self.fault(f"cannot be read: {error}. Save the class as CSV or XLSX.") from None
        self.rows = self._tab({name: rows for name, rows in tabs.items() if rows}, answers)
        if len(self.rows) > MAX_ROWS:
            raise self.fault(f"has over {MAX_ROWS:,} rows. Keep only the class's rows.")
        self.blocks = self._blocks()
        for header, rows in self.blocks or [(self.rows[0], self.rows)]:
            if row := next((x for x in (header, *rows) if x.runs_on(header, self.separator)), None):
                raise self.fault("opens a quote that runs on into later rows. Close it.", row)

    def note(self, sentence: str, *rows: int) -> None:
        """A sentence about rows has a place, {rows}, for all those that it is said of."""
        self._notes.setdefault(sentence, []).extend(rows)

    def pass_over(self, row: Row, why: str) -> None:
        self._passed.append(PassedOver(row.number, f"{row.quote()} is passed over: {why}."))

    def fault(self, problem: str, row: Row | None = None) -> SrmdrillError:
        where = f"Row {row.number} of {self.path}" if row else self.path
        return SrmdrillError(f"{where} {problem}")

    def account(self, read: str) -> Account:
        sentences = []
        for sentence, rows in self._notes.items():
            numbers = f"{'rows' if len(rows) > 1 else 'row'} {listed([*map(str, sorted(rows))])}"
            sentences.append(sentence.replace("{rows}", numbers) if rows else sentence)
        passed = sorted(self._passed, key=lambda each: each.row)
        return Account(read, self.path.name, sentences, passed)

    def _text(self, data: bytes) -> list[Row]:
        """The separator is the one that reveals the best header. With no header, it is the tab."""
        text, encoding = decoded(data)
        lines = io.StringIO(text, "").readlines()
        if not (text.isascii() or encoding.lower().startswith("utf")):
            words = (quoted(x) for x in re.split(r'[\s,;|"]', text) if not x.isascii())
            guess = f"Its encoding seems to be {encoding}: {listed([*dict.fromkeys(words)], 3)}."
            self.note(f"{guess} If those are misspelt, save it as CSV UTF-8.")

        def best_header(separator: str) -> tuple[int, int]:
            headers = self._headers([*islice(text_rows(lines, separator), 2 * _TOP)])
            return max(((self._strength(x.cells), len(x.cells)) for x in headers), default=(0, 0))

        self.separator = max("\t,;|", key=best_header)
        return [*islice(text_rows(lines, self.separator), MAX_ROWS + 1)]

    def _tab(self, tabs: dict[str, list[Row]], answers: bool) -> list[Row]:
        def promise(name: str) -> tuple[bool, bool]:
            headers = [*self._headers(tabs[name])]
            fit = (x for x in headers if not answers or any(map(question_of, plain_headings(x))))
            return any(each is not tabs[name][-1] for each in fit), bool(headers)

        if not tabs:
            raise self.fault("is empty. Check that it was saved.")
        promises = {name: promise(name) for name in tabs}
        best = max(promises.values())
        rivals = [name for name in tabs if promises[name] == best]
        if self.named.tab and not self.separator:
            rivals = [name for name in tabs if name.casefold() == self.named.tab.casefold()]
        if not rivals:
            raise self.fault(f"has rows only on {listed([*map(repr, tabs)])}. Correct --tab.")
        if len(rivals) > 1:
            problem = f"The tabs {listed([*map(repr, rivals)])} of {self.path} could each be"
            fixes = {f"--tab {name!r}": replace(self.named, tab=name) for name in rivals[:4]}
            raise Doubt(f"{problem} the class. Keep the class's rows on one tab.", fixes)
        if others := [repr(name) for name in tabs if name != rivals[0]]:
            self.note(f"Only the tab {rivals[0]!r} is read, not {listed(others)}.")
        return tabs[rivals[0]]

    def _strength(self, cells: list[str]) -> int:
        """Count the kinds of heading that say who a row is, and one more for any questions."""
        words = [x for x in cells if (not x[:1].isdigit() or " " in x) and x != "Sid"]
        who = {x for x in words if x.casefold() in self._given and role_of(x) not in WHO}
        who |= {*map(role_of, words)} & WHO
        if not who or (len(who) == 1 and who != {"name"} and any(map(_PERSONAL, cells))):
            return 0
        return len(who) + (any(map(question_of, words)) or {"1", "2"} <= {*cells})

    def _headers(self, rows: list[Row]) -> Iterator[Row]:
        for row in rows[:_TOP]:
            if self._strength(row.cells) > (1 if _may_be_a_student(row, rows[: 2 * _TOP]) else 0):
                yield row

    def _heads_again(self, row: Row, header: Row) -> bool:
        """A later row is a header if it has two known headings, or one in place of the name."""
        if not self._strength(cells := row.cells):
            return False
        if {*map(simplified, cells)} == {*map(simplified, header.cells)}:
            return True
        who = {role_of(header[i]): cell for i, cell in row.filled().items()}
        if any(role in WHO and not role_of(cell) for role, cell in who.items()):
            cells = [cell for cell in cells if not _is_ambiguous(cell)]
        names = any(role_of(who.get(role, "")) in NAMES[1:] for role in NAMES)
        return self._strength(cells) > 1 or (names and not re.search(r"\d", "".join(cells)))

    def _blocks(self) -> list[tuple[Row, list[Row]]]:
        if not (headers := [*self._headers(self.rows)]):
            return []
        # A label, such as "Name:, STAT 301", gives way to a fuller header below it.
        first, cells = headers[0], [*headers[0].filled().values()]
        if self._strength(cells) == 1 < len(cells) and not all(map(role_of, cells)):
            fuller = (x for x in headers if self._strength(x.cells) > 1)
            first = next((x for x in fuller if self._heads_again(x, first)), first)
        blocks: list[tuple[Row, list[Row]]] = [(first, [])]
        for row in self.rows:
            header, rows = blocks[-1]
            if row.number < first.number and row.is_title():
                self.note("Passed over as a title: {rows}.", row.number)
            elif row.number < first.number:
                self.pass_over(row, f"it is above the header, row {first.number}")
            elif row is not first and not rows and _continues(header, row):
                header.cells = [*_joined(header, row)]
                self.note("The header goes on in {rows}.", row.number)
            elif row is not first and self._heads_again(row, header):
                blocks.append((row, []))
                self.note("A header comes again in {rows}.", row.number)
            elif row is not first:
                rows.append(row)
        return [block for block in blocks if block[1]] or blocks[:1]


def _is_ambiguous(cell: str) -> bool:
    """These words are headings, but can also be a student's role or answer."""
    return role_of(cell) == "student" or cell.lower() in ("first", "last")


def _may_be_a_student(row: Row, near: list[Row]) -> bool:
    for i in (i for i, cell in enumerate(row.cells) if _is_ambiguous(cell)):
        column = (each[i] for each in near if each.cells != row.cells)
        roles = any(is_staff(cell) or role_of(cell) == "student" for cell in column)
        named = not all(role_of(cell) for cell in row.cells[:i] if cell)
        return roles or named or is_bookkeeping(row.quote())
    return False


def _continues(header: Row, row: Row) -> bool:
    """Qualtrics and SurveyMonkey put more headings under the first, where a row has its start."""
    starts = [row[i] for i, x in header.filled().items() if re.fullmatch("(?i)start.?date", x)]
    survey = any(re.fullmatch("(?i)respon(se|dent).?id", cell) for cell in header.cells)
    return survey and any("ImportId" in cell or not re.search(r"\d", cell) for cell in starts)


def _joined(header: Row, row: Row) -> Iterable[str]:
    """The lower heading has the question's words, unless it only says what kind of answer it is."""
    for i in range(max(len(header.cells), len(row.cells))):
        vague = re.fullmatch(r"(?i)|(open-ended )?response|\{.*", row[i])
        yield header[i] if vague or role_of(header[i]) in WHO else row[i]
