"""`marks.json`: every submission and decision. All else in a marks folder is derived from it."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from srmdrill.base.errors import SrmdrillError
from srmdrill.marking.decisions import Assign, Credit, Decision, Drop, Give, Remove
from srmdrill.marking.responses import Response
from srmdrill.paper.codes import sheet_contents
from srmdrill.paper.keyfile import Key, Sheet
from srmdrill.tables.account import PassedOver
from srmdrill.tables.students import Student

FILE = "marks.json"
FORMAT = 1

D = TypeVar("D", bound=Decision)


class Submission(Struct, omit_defaults=True):
    """One row of a table of responses. None is ever deleted."""

    number: int
    file: str
    batch: int
    """Shared by the rows of every version of one table. A later table has a greater one."""
    response: Response
    earlier: list[tuple[str, Response]] = []
    """What it said before each correction, and in which file."""
    settled: bool = False
    """It was held back, and a corrected row has come since."""
    unread: list[int] = []
    """Questions whose answers are not known, because they were dropped when it was read."""
    recovered: bool = False
    """0.1.0 settled whose it is. It kept no file name, so `file` starts empty."""
    carried: dict[int, float] = {}
    """Marks from 0.1.0 whose answers are not known."""
    held: str = ""
    """Why 0.1.0 did not mark it."""

    @property
    def answered(self) -> bool:
        return any(self.response.answers) or bool(self.carried)

    @property
    def place(self) -> str:
        if not self.file:
            return f"the row from 0.1.0 with the code {self.response.code}"
        return f"row {self.response.row} of {self.file}"

    def has_answers_of(self, other: "Submission") -> bool:
        pairs = enumerate(zip(self.response.answers, other.response.answers, strict=True), 1)
        unknown = {*self.unread, *other.unread}
        return any(self.response.answers) and all(a == b or i in unknown for i, (a, b) in pairs)


class Book(Struct):
    format: int
    tag: str
    """Tells this class set from others of the same title."""
    sheets: dict[str, tuple[str, str | None]] = {}
    """By code, a digest of each marked sheet's questions, and its student."""
    submissions: list[Submission] = []
    decisions: list[Decision] = []
    roster: list[Student] = []
    """The class, where its sheets were printed without names."""
    passed_over: dict[str, list[PassedOver]] = {}
    written: dict[str, str] = {}
    """A digest of each derived file, which shows whether it has been edited."""

    def decided(self, kind: type[D]) -> list[D]:
        return [each for each in self.decisions if isinstance(each, kind)]

    def decide(self, decision: Decision | None, replacing: Callable[[Decision], bool]) -> bool:
        """Whether it replaced any. Deciding the same again changes nothing, not even the order."""
        old = [each for each in self.decisions if replacing(each)]
        if old != [decision]:
            self.decisions = [x for x in (*self.decisions, decision) if x and x not in old]
        return bool(old)

    def dropped(self) -> set[int]:
        return {each.question for each in self.decided(Drop)}

    def credits(self, question: int, after: Give | None = None) -> list[Credit]:
        """A mark given by hand yields only to the credits that were decided after it."""
        later = self.decisions[self.decisions.index(after) if after else 0 :]
        return [x for x in later if isinstance(x, Credit) and x.question == question]

    def standing(self) -> list[Submission]:
        """All but those that a corrected row has settled."""
        return [each for each in self.submissions if not each.settled]

    def removed(self) -> set[int]:
        return {each.submission for each in self.decided(Remove)}

    def live(self) -> list[Submission]:
        removed = self.removed()
        return [each for each in self.standing() if each.number not in removed]

    def submission(self, number: int) -> Submission:
        return self.submissions[number - 1]

    def depend_on(self, sheets: list[Sheet]) -> None:
        self.sheets |= {sheet.code: (_questions(sheet), sheet.student) for sheet in sheets}

    def fits(self, key: Key) -> bool:
        """A key may gain sheets, and have its answers and a few names corrected."""
        found = [(x, self.sheets[x.code]) for x in key.sheets if x.code in self.sheets]
        return (
            len(found) == len(self.sheets)
            and all(_questions(sheet) == known for sheet, (known, _) in found)
            and 2 * sum(sheet.student == name for sheet, (_, name) in found) >= len(found)
        )


class _Versioned(Struct):
    format: int


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def _questions(sheet: Sheet) -> str:
    return digest(msgspec.json.encode([(x.id, x.parameters) for x in sheet.questions]))[:16]


def new_book(key: Key) -> Book:
    first = key.sheets[0]
    contents = sheet_contents(
        key.seed, key.title, first.student, [(x.prompt, x.choices) for x in first.questions]
    )
    book = Book(FORMAT, digest(contents.encode())[:6])
    book.depend_on([first])
    return book


def encode_book(book: Book) -> bytes:
    return msgspec.json.format(msgspec.json.encode(book), indent=1) + b"\n"


def decode_book(data: bytes, path: Path) -> Book:
    data = data.removeprefix(b"\xef\xbb\xbf")
    try:
        if (version := msgspec.json.decode(data, type=_Versioned).format) != FORMAT:
            raise SrmdrillError(
                f"{path} has format {version}, and this srmdrill reads {FORMAT}. Upgrade srmdrill."
            )
        book = msgspec.json.decode(data, type=Book)
        numbers = range(1, len(book.submissions) + 1)
        if [each.number for each in book.submissions] != [*numbers] or any(
            x.submission not in numbers
            for x in book.decisions
            if isinstance(x, Give | Assign | Remove)
        ):
            raise msgspec.ValidationError("a submission is missing")
        asked = [x.question for x in book.decisions if isinstance(x, Give | Credit)]
        if any(not 0 < i <= len(x.response.answers) for i in asked for x in book.submissions[:1]):
            raise msgspec.ValidationError("a decision is about no question")
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise SrmdrillError(
            f"{path} is damaged ({error}), so nothing was changed. Restore it from a copy, or "
            "mark every file again into a new folder."
        ) from None
    return book
