"""Who is in the class: from the key, or from a roster for a set printed without names."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from srmdrill.base.errors import SrmdrillError, suggest
from srmdrill.marking.book import Book, digest
from srmdrill.marking.decisions import Assign
from srmdrill.marking.likeness import Identifier, identifiers, plain_name, wanted
from srmdrill.paper.codes import tidy_code
from srmdrill.paper.keyfile import Key, Sheet
from srmdrill.tables.account import Account
from srmdrill.tables.roster import read_roster
from srmdrill.tables.students import Student
from srmdrill.tables.table import Named

_WORDS = {"id": "id", "canvas": "id", "account": "e-mail or username", "name": "name"}


def take_roster(book: Book, key: Key, path: Path, named: Named) -> Account:
    """It takes the place of any earlier one. A row that was assigned stays its student's."""
    if any(sheet.student for sheet in key.sheets):
        raise SrmdrillError(
            "These sheets were printed from a roster, which the key holds, so leave --roster out. "
            "It is for a set that was printed without names."
        )
    roster, before = read_roster(path, named), Register(key, book)
    book.roster = roster.students
    now = Register(key, book)
    for each in book.decided(Assign):
        if each.code in before.owners and len(codes := now.fitting(before.owners[each.code])) == 1:
            book.decisions[book.decisions.index(each)] = replace(each, code=min(codes))
    return roster.account


def own_sheets(key: Key, book: Book) -> list[Sheet]:
    """Each known student's sheet. For one on the book's roster, a stand-in that nobody answers.

    A stand-in's code comes from its student alone, so it lasts when the roster changes.
    """
    sheets, seen = [sheet for sheet in key.sheets if sheet.student], Counter[object]()
    for student in book.roster:
        seen[surest := identifiers(student)[:1]] += 1
        code = digest(repr((surest, seen[surest])).encode())[:12].upper()
        sheets.append(replace(key.sheets[0], code=code, student=student.name, roster=student))
    return sheets


def sheet_of(option: str, who: str, sheets: Sequence[Sheet]) -> Sheet:
    """By its code, or by its student's name, id or e-mail."""
    fitting = [
        sheet
        for sheet in sheets
        if tidy_code(sheet.code) == tidy_code(who)
        or wanted(who) & {*identifiers(sheet.owner or Student())}
    ]
    if len(fitting) != 1:
        names = [sheet.student or sheet.code for sheet in sheets]
        codes = " or ".join(sheet.code for sheet in fitting[:5])
        fix = f"Give their id, or their code: {codes}." if fitting else suggest(who, names)
        raise SrmdrillError(f"{option}: {len(fitting) or 'no'} sheets are for {who!r}. {fix}")
    return fitting[0]


class Register:
    """Looks students up. Each is known by the code of their own sheet."""

    def __init__(self, key: Key, book: Book) -> None:
        self.sheets = {tidy_code(sheet.code): sheet for sheet in own_sheets(key, book)}
        self.owners = {code: sheet.owner for code, sheet in self.sheets.items() if sheet.owner}
        self._index: dict[Identifier, set[str]] = {}
        for code, owner in self.owners.items():
            for identifier in identifiers(owner):
                self._index.setdefault(identifier, set()).add(code)

    def named_by(self, student: Student) -> dict[Identifier, set[str]]:
        """For each identifier that the roster knows, the codes of those who have it."""
        return {
            (kind, value): found
            for kind, value in identifiers(student)
            if (found := self._index.get((kind, value)))
            or (kind == "id" and (found := self._index.get(("canvas", value))))
        }

    def knows(self, student: Student) -> bool:
        return bool(self.named_by(student))

    def fitting(self, student: Student) -> set[str]:
        """The codes of those who have every one of those identifiers."""
        named = self.named_by(student)
        return set.intersection(*named.values()) if named else set()

    def claims(self, student: Student, sheet: Sheet | None = None) -> str:
        """As in: The id is Ann's, and the code is Bo's."""
        codes = {_WORDS[kind]: min(each) for (kind, _), each in self.named_by(student).items()}
        codes |= {"code": tidy_code(sheet.code)} if sheet else {}
        return "The " + ", and the ".join(f"{x} is {self._whose(y)}" for x, y in codes.items())

    def _whose(self, code: str) -> str:
        owner = self.owners[code]
        namesake = len(self._index.get(("name", plain_name(owner)), ())) > 1
        return f"{owner.name}'s" + f" ({owner.id or owner.email or code})" * namesake
