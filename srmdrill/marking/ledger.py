"""`marks.json`: every row and every decision. The rest of a marks folder is derived from it."""

from hashlib import sha256
from typing import Literal, NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from srmdrill.base.shell import spelled
from srmdrill.marking.decisions import Assign, Decision, Drop, Give, Remove
from srmdrill.marking.recipients import Lms, Recipient
from srmdrill.marking.responses import Response
from srmdrill.paper.codes import sheet_contents
from srmdrill.paper.keyfile import Key, Sheet
from srmdrill.tables.account import PassedOver
from srmdrill.tables.students import Student

FORMAT = 2
D = TypeVar("D", bound=Decision)


class Row(Struct, omit_defaults=True, eq=False):
    """One row of a table of responses. Rows that were added later have a greater `batch`."""

    number: int
    file: str
    batch: int
    response: Response
    state: Literal["current", "gone", "replaced"] = "current"
    """A row that is gone from its file still counts. One that `--replace` took back does not."""
    unread: list[int] = []
    """The questions whose answers are not known, because they were dropped when it was read."""
    make_ups: int = 0
    """The key had this many when the row was read, so the row cannot answer a later one."""

    @property
    def answered(self) -> bool:
        return any(self.response.answers)

    @property
    def arrival(self) -> tuple[int, int, int]:
        return self.batch, self.response.row, self.number

    @property
    def place(self) -> str:
        earlier = "" if self.state == "current" else "an earlier "
        return f"row {self.response.row} of {earlier}{self.file}"

    @property
    def reference(self) -> str:
        """What to call the row in an option."""
        return self.place if self.state == "current" else f"#{self.number}"

    def label(self, student: Student | None = None) -> str:
        who = student or self.response.student
        return who.name or who.id or who.email or who.login or f"(row {self.response.row})"


class Finding(NamedTuple):
    """Something about a row that the instructor should look at."""

    row: Row
    kind: str
    message: str


class File(Struct, omit_defaults=True):
    """A file as it was last marked. `path` leads from the marks folder, and `typed` is as given."""

    typed: str
    path: str = ""
    rows: list[int] = []
    batch: int = 0
    lost: list[int] = []
    """The rows that its previous version had and this one lacks."""
    passed_over: list[PassedOver] = []

    @property
    def replacing(self) -> str:
        return f"--replace {spelled([self.typed])}"


class Change(Struct, frozen=True):
    student: str
    old: int | float | None
    new: int | float | None


class Ledger(Struct):
    format: int
    tag: str
    """It tells this class set from others of the same title."""
    sheets: dict[str, tuple[str, str | None]] = {}
    """Each marked sheet's code, with a digest of its questions and its student."""
    roster: list[Student] = []
    files: dict[str, File] = {}
    rows: list[Row] = []
    decisions: list[Decision] = []
    scores: dict[str, tuple[str, int | float, int]] = {}
    """Each student's name, score and counting row, as the last run left them."""
    changes: list[Change] = []
    recipients: dict[Lms, list[Recipient]] = {}
    written: dict[str, str] = {}
    """A digest of each derived file, which shows whether it has been edited."""

    def __post_init__(self) -> None:
        numbers = range(1, len(self.rows) + 1)
        meant = [x.row for x in self.decisions if isinstance(x, Give | Assign | Remove)]
        meant += [number for file in self.files.values() for number in (*file.rows, *file.lost)]
        filed = [row.number for row in self.rows if row.file in self.files]
        if filed != [*numbers] or not all(number in numbers for number in meant):
            raise ValueError("a row is missing")
        asked = [getattr(each, "question", 1) for each in self.decisions]
        if any(not 0 < i <= len(row.response.answers) for i in asked for row in self.rows[:1]):
            raise ValueError("a decision is about no question")

    def decided(self, kind: type[D]) -> list[D]:
        return [each for each in self.decisions if isinstance(each, kind)]

    def dropped(self) -> set[int]:
        return {each.question for each in self.decided(Drop)}

    def row(self, number: int) -> Row:
        return self.rows[number - 1]

    def live(self) -> list[Row]:
        removed = {each.row for each in self.decided(Remove)}
        return [x for x in self.rows if x.state != "replaced" and x.number not in removed]

    def taking_back(self, row: Row) -> str:
        """The option that takes a row out."""
        file = self.files[row.file]
        return file.replacing if row.number in file.lost else f'--remove "{row.reference}"'

    def depend_on(self, sheets: list[Sheet]) -> None:
        self.sheets |= {sheet.code: (_questions(sheet), sheet.student) for sheet in sheets}

    def fits(self, key: Key) -> bool:
        """A key may gain sheets, and have its answers and names corrected."""
        found = [(x, *self.sheets[x.code]) for x in key.sheets if x.code in self.sheets]
        same = sum(name in (x.student, *(y.name for y in x.earlier)) for x, _, name in found)
        is_whole = len(found) == len(self.sheets) and all(_questions(x) == y for x, y, _ in found)
        return is_whole and 2 * same >= len(found)


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def _questions(sheet: Sheet) -> str:
    return digest(msgspec.json.encode([(x.id, x.parameters) for x in sheet.questions]))[:16]


def new_ledger(key: Key) -> Ledger:
    first = key.sheets[0]
    name = first.earlier[0].name if first.earlier else first.student
    asked = [(each.prompt, each.choices) for each in first.questions]
    tag = digest(sheet_contents(key.seed, key.title, name, asked).encode())[:6]
    return Ledger(FORMAT, tag, {first.code: (_questions(first), first.student)})
