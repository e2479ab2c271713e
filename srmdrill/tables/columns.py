"""Which columns say who each row is, and whether a row's cells are under their headings."""

import re
from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from srmdrill.base.errors import SrmdrillError
from srmdrill.base.phrases import quoted
from srmdrill.tables.layouts import IDS, NAMES, plain_headings, role_of
from srmdrill.tables.rows import Row, letter
from srmdrill.tables.students import Student, name_words, real_id, real_name, simplified
from srmdrill.tables.table import Doubt, Table
from srmdrill.tables.times import is_stamp

Test = Callable[[str], object]

_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+").fullmatch
_ID = re.compile(r"#?[A-Za-z]{0,4}[ -]?\d[\d -]+\d[A-Za-z]?(?<!\d{4}-\d\d-\d\d)").fullmatch
_LOGIN = re.compile(r"[A-Za-z][A-Za-z._-]+\d{0,3}(?:[A-Za-z]+|@.*)?").fullmatch
_NAME = re.compile(r"[^\W\d_]{2}[^\d@_]*").fullmatch
_SAYS_ID = re.compile(r"(?:ID|\b[Ii]d)$").search
_SHORTENED = re.compile(r"(?i)\d(?:[.,]\d+)?E\+\d+").fullmatch
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},0\d\d(?:\.\d+)?").fullmatch
_FITS: dict[str, Test] = {
    "id": re.compile(r"\d").search,
    "canvas": str.isdigit,
    "email": re.compile("@").search,
    "sent": is_stamp,
}
_SOURCES = {"names": NAMES, "ids": ["id"], "Canvas ids": ["canvas"], "e-mails": ["email"]}
_SOURCES |= {f"{role}s": [role] for role in ("login", "section", "code")}
_SOURCES |= {"times": ["sent"], "statuses": ["status", "finished"], "scanned pages": ["scan"]}


class Columns:
    """Each column's role comes from an option, or else from its heading, or else from its look."""

    def __init__(self, table: Table, header: Row, rows: list[Row]) -> None:
        self.table, self.header, self.rows = table, header, rows
        self.headings = plain_headings(header)
        self.roles = [*map(role_of, self.headings)]
        self.form = bool(self.having("sent", "started"))
        self._check_headings()
        self.given = self._take_named()
        self._choose_names()
        self._choose_id()
        if not self.having("email"):
            self.assign("email", [*filter(self._varies, self.unknown_with(_EMAIL))][:1])

    def having(self, *roles: str) -> list[int]:
        return [column for column, role in enumerate(self.roles) if role in roles]

    def assign(self, role: str, columns: Iterable[int]) -> None:
        for column in columns:
            self.roles[column] = role

    def values(self, column: int) -> list[str]:
        """The first few hundred are enough to tell what a column holds."""
        return [row[column] for row in self.rows[:300] if real_name(row[column])]

    def mostly(self, column: int, test: Test) -> bool:
        cells = self.values(column)
        return 2 * sum(bool(test(cell)) for cell in cells) > len(cells)

    def unknown_with(self, test: Test) -> list[int]:
        return [column for column in self.having("") if self.mostly(column, test)]

    def _varies(self, column: int) -> bool:
        values = self.values(column)
        return 2 * len({*values}) > len(values)

    def _check_headings(self) -> None:
        """Some headings mean one thing or another, according to what is under or beside them."""
        timed = self.roles[1:2] == ["started"] or all(self.mostly(i, is_stamp) for i in (1, 2))
        if self.roles[0] == "some id" and timed:  # Microsoft Forms numbers its rows.
            self.roles[0], self.form = "other", True
        for i, role in enumerate(self.roles):
            if self.form and not role and re.fullmatch(r"\D+\d", self.headings[i]):
                self.roles[i] = role_of(self.headings[i][:-1])  # Its second "Name" is "Name2".
            elif role in ("number", "code") and self.mostly(i, _ID) and self.values(i)[0] != "1":
                self.roles[i] = ""
            elif role == "code" and self.mostly(i, lambda cell: len(cell) == 1):
                self.roles[i] = "other"  # A bubble sheet has versions A to E.
            elif role == "user" and self.mostly(i, _LOGIN):
                self.roles[i] = "login"
            elif role == "student" and self.mostly(i, _EMAIL):
                self.roles[i] = ""
            elif role == "student" and self.mostly(i, _ID):
                self.roles[i] = "some id"

    def _take_named(self) -> dict[str, list[int]]:
        named, taken = self.table.named, dict[str, list[int]]()
        options = [named.name, [named.id], [named.code], named.answers]
        for role, given in zip(("name", "id", "code", "answer"), options, strict=True):
            if any(given):
                taken[role] = [i for x in given if x for i in self._called(x.strip(), role)]
                self.assign("other", self.having(*{"name": NAMES, "id": IDS}.get(role, [role])))
                self.roles += [""] * (max(taken[role], default=0) + 1 - len(self.roles))
                self.assign(role, taken[role])
        if len(self.having(*taken)) < sum(map(len, taken.values())):
            raise SrmdrillError("The options name one column twice. Name each once.")
        return taken

    def _called(self, given: str, role: str) -> Sequence[int]:
        header, option = self.header, f"--{role}-column"
        for fold in (str.casefold, simplified):
            found = [i for i, x in header.filled().items() if fold(x) == fold(given) != ""]
            if len(found) > 1:
                raise SrmdrillError(f"{option}: give the letter of one of {header.labels(found)}.")
            if found:
                return found
        if given.casefold() == "none":
            return []
        places = {letter(i): i for i in range(header.width)}
        ends = [places.get(each, -1) for each in re.split("[:-]", given.upper(), maxsplit=1)]
        if 0 <= ends[0] <= ends[-1]:
            return range(ends[0], ends[-1] + 1)
        problem = f"{option}: row {header.number} has no column {quoted(given)}."
        raise SrmdrillError(f"{problem} Its columns are {header.labels(header.filled(), 20)}.")

    def _choose_names(self) -> None:
        halves = self.having("first") and self.having("last")
        for i in self.having("student"):
            self.roles[i] = "other" if halves and not self.mostly(i, _is_full_name) else "name"
        for rivals in (self.having("name"), self.having("first")):
            if not (self.form or "name" in self.given) and self._disagree(rivals, name_words):
                raise self.doubt(rivals, "could each be the name. Keep one.", "name", _is_full_name)

    def _choose_id(self) -> None:
        ranks = [self.having(*roles) for roles in (IDS[:1], IDS[1:2], IDS[2:])]
        ids = next((x for x in ranks if any(real_id(row[i]) for row in self.rows for i in x)), [])
        if self._disagree(ids, lambda cell: real_id(cell).lstrip("0")):
            raise self.doubt(ids, "could each be the id. Keep one.", "id", _ID)
        self.assign("other", self.having(*IDS))
        self.assign("id", ids)

    def _disagree(self, columns: list[int], fold: Callable[[str], str]) -> bool:
        return any(len({fold(row[i]) for i in columns} - {""}) > 1 for row in self.rows)

    def doubt(self, columns: list[int], what: str, role: str, look: Test, *more: str) -> Doubt:
        """The candidates are `more`, and the columns that look the part."""
        fixes = {}
        for choice in [*(letter(i) for i in columns[:3] if self.mostly(i, look)), *more]:
            option = " ".join(f"--{role}-column {each}" for each in choice.split())
            value = (*choice.split(),) if role == "name" else choice
            fixes[option] = replace(self.table.named, **{role: value})
        return Doubt(f"In {self.table.path}, {self.header.labels(columns)} {what}", fixes)

    def refuse_lookalikes(self) -> None:
        """An unknown heading over what looks like the missing names or ids is not ignored."""
        unknown, have = [*filter(self._varies, self.having(""))], self.having(*NAMES)
        ids = [i for i in unknown if self.mostly(i, _ID) or _SAYS_ID(self.header[i])]
        if ids and "id" not in self.given and not self.having("id", "canvas"):
            raise self.doubt(ids, "could hold the ids. If so, head it 'id'.", "id", _ID, "none")
        names = [] if "name" in self.given else [i for i in unknown if self.mostly(i, _NAME)]
        if names and not have:
            problem = "could hold the names. If so, head it 'name'."
            raise self.doubt(names, problem, "name", _NAME, "none")
        beside = [i for i in names if len(have) == 1 and abs(i - have[0]) == 1][:1]
        if beside and not self.mostly(have[0], _is_full_name):
            choices = " ".join(map(letter, sorted(have + beside))), letter(have[0])
            problem = "could be part of the name. If so, head it 'first name' or 'last name'."
            raise self.doubt(beside, problem, "name", _is_full_name, *choices)

    def describe(self, answers: str = "") -> None:
        """Note where each thing came from, and every column that gave nothing."""
        found = {what: self.having(*roles) for what, roles in _SOURCES.items()}
        sources = [f"{what} from {self.header.labels(x)}" for what, x in found.items() if x]
        sources += [f"no {what}" for what in ("names", "ids") if not found[what]]
        self.table.note(f"Took {', '.join(sources)}. {answers}".strip())
        used = {*self.having("answer"), *(i for each in found.values() for i in each)}
        filled = {i for row in (self.header, *self.rows) for i in row.filled()}
        if unused := sorted(i for i in filled - used if i < len(self.header.cells)):
            self.table.note(f"Not used: {self.header.labels(unused)}.")

    def cells(self, row: Row, role: str, real: Callable[[str], str] = real_name) -> list[str]:
        columns = self.given.get(role) or (self.having(role) if role in self.roles else [])
        cells = (real(row[i]) for i in columns if i not in row.altered)
        return [*dict.fromkeys(filter(None, cells))] or [""]

    def student(self, row: Row) -> Student:
        names, first = self.cells(row, "name"), self.cells(row, "first")[0]
        name = " ".join(names) if "name" in self.given else names[-1 if self.form else 0]
        last, login = " ".join(self.cells(row, "last")), self.cells(row, "login")[0].lstrip("#")
        half = {*simplified(first or last).split()}
        if not name or (bool(first) != bool(last) and not half < {*simplified(name).split()}):
            name = f"{first or name} {last or name}".strip()  # "Name" may be beside "Vorname".
        number, canvas, email = (self.cells(row, x, _id)[0] for x in ("id", "canvas", "email"))
        email = email or (login if "@" in login else "")
        return Student(name, number, email, login, canvas, self.cells(row, "section")[0])

    def spoiled(self, row: Row) -> list[int]:
        """Find the names and ids that a spreadsheet has destroyed."""
        return [i for i in self.having(*NAMES, "id") if i in row.altered or _SHORTENED(row[i])]

    def shifted_rows(self, **fits: Test) -> set[int]:
        """Find the rows in which a separator with no quotes round it may have cut a cell in two.

        A cell that plainly fits its column, such as an e-mail address, vouches for those before it.
        """
        tests = {i: test for role, test in (_FITS | fits).items() for i in self.having(role)}
        rows, headed, separator = self.rows, len(self.roles), self.table.separator
        snug = 2 * sum(row.width == headed for row in rows) > len(rows)
        width = headed if snug else self.header.width
        wide, shifted = set[int](), {row.number for row in rows if len(row.cells) > headed}
        for row in rows:
            vouched = max((i for i, test in tests.items() if test(row[i])), default=-1)
            if separator not in ("", "\t") and row.width > width and len(row.cells) > vouched + 2:
                wide.add(row.number)
            elif not self.form and max(self._cuts(row), default=0) > vouched + 1:
                shifted.add(row.number)
        if len(wide) == len(rows) > 2 and len({row.width for row in rows}) == 1:
            problem = "has more cells in every row than in its header. If each ends in a spare "
            raise self.table.fault(f"{problem}'{separator}', add one to the header.")
        return shifted | wide

    def _cuts(self, row: Row) -> Iterable[int]:
        """A row of the right width can still show a cut, through X1, X3 or 1,024 or C(10,3)."""
        if not self.header.spaced:
            words = (i for i in row.spaced if row[i - 1][:1].isalpha() and row[i][:1].isalpha())
            yield from {*words} - {*self.having("first", "last")}
        zeros = (i for i, cell in enumerate(row.cells) if i and cell[:1] == "0")
        yield from (i for i in zeros if _THOUSANDS(f"{row[i - 1]},{row[i]}"))
        if re.search(r"[(\[{]", "".join(row.cells)):
            depths = [sum(map(x.count, "([{")) - sum(map(x.count, ")]}")) for x in row.cells]
            closing = (i for i, depth in enumerate(depths) if depth < 0)
            yield from (i for i in closing if max(depths[max(i - 9, 0) : i + 1]) > 0)


def _is_full_name(cell: str) -> bool:
    return len(simplified(cell).split()) > 1


def _id(cell: str) -> str:
    """Brightspace writes "#" before an id, and a spreadsheet may write ".0" after it."""
    return "" if _SHORTENED(cell) else real_id(re.sub(r"^(\d+)\.0$", r"\1", cell).removeprefix("#"))
