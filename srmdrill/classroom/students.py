"""Students: who they are, which columns say so, and rosters."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from srmdrill.classroom.tables import Row, read_table
from srmdrill.errors import SrmdrillError

MAX_NAME = 200

_HEADINGS = {
    role: re.compile(rf"(?:(?:what is |enter )?your |student ?s? )?(?:{pattern})(?: ?\d)?")
    for role, pattern in {
        "name": "(?:full ?|display )?names?|students?|learner|candidate|participant|nom|nombre",
        "first": "(?:first|given) ?(?:name)?|forename|vorname|prenom",
        "last": "(?:last|family) ?(?:name)?|surname|nachname|apellidos?",
        "sis": "sis (?:user )?id",
        "id": "(?:user ?|university |candidate )?id(?: ?number| no)?|(?<=student )(?:number|no)",
        "login": "(?:sis )?login(?: id)?|user ?name",
        "email": "e ?mail(?: address)?",
        "section": "section",
        "code": r"(?:the )?(?:(?:work)?sheet ?|version )?code(?: (?:on|from|at|printed) .*)?"
        "|(?:work)?sheet|version",
    }.items()
}
_NOT_STUDENTS = frozenset({"points possible", "student test", "test student", "overall average"})
_TITLE = re.compile(r"\d|\b(?:roster|class|list|students|names|section|course|exam)\b|:$", re.I)


class Student(Struct, frozen=True, omit_defaults=True):
    name: str = ""
    id: str = ""
    email: str = ""
    login: str = ""
    canvas_id: str = ""
    section: str = ""

    def identifiers(self) -> list[tuple[str, str]]:
        """What identifies the student, surest first. Spreadsheets drop leading zeros."""
        ids = [("id", self.id), ("account", self.email), ("account", self.login)]
        found = [
            (kind, x.casefold().lstrip("0")) for kind, x in [*ids, ("canvas", self.canvas_id)] if x
        ]
        words = " ".join(sorted(simplified(self.name).split()))
        return [*found, ("name", words)] if words else found


def simplified(text: str) -> str:
    """Lower case, with no accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join(
        re.findall(r"[^\W_]+", "".join(x for x in letters if not unicodedata.combining(x)))
    )


def role_of(heading: str) -> str | None:
    words = simplified(re.sub(r"\(.*\)", "", heading[:200]))
    return next((role for role, pattern in _HEADINGS.items() if pattern.fullmatch(words)), None)


def header_score(cells: Sequence[str]) -> int:
    roles = {role_of(cell) for cell in cells[:1000]} - {None, "section"}
    return len(roles)


class Columns:
    """Where a table says who each row is."""

    def __init__(self, header: Sequence[str]) -> None:
        self.found: dict[str, list[int]] = {}
        headings = [simplified(heading) for heading in header]
        for column, heading in enumerate(header):
            role = role_of(heading)
            if headings[column] == "id" and "start time" in headings:
                continue  # Microsoft Forms numbers its responses under this heading.
            if headings[column] == "id" and headings[0] == "student" and "section" in headings:
                role = "canvas"
            if role:
                self.found.setdefault(role, []).append(column)

    def value(self, row: Row, *roles: str) -> str:
        """Of two columns with one role, the later is what the student typed."""
        cells = (row[i] for role in roles for i in reversed(self.found.get(role, ())))
        return next((cell for cell in cells if cell not in ("", "anonymous", "-")), "")

    def student(self, row: Row) -> Student:
        first, last, name = (self.value(row, role) for role in ("first", "last", "name"))
        if ("first" in self.found) != ("last" in self.found) and name:  # Name beside Surname
            first, last = first or name, last or name
            name = name if first in last or last in first else ""
        login = self.value(row, "login")
        return Student(
            name=name or f"{first} {last}".strip(),
            id=self.value(row, "sis", "id"),
            email=self.value(row, "email") or login * ("@" in login),
            login=login,
            canvas_id=self.value(row, "canvas"),
            section=self.value(row, "section"),
        )


class Roster(Struct, frozen=True):
    students: list[Student]
    notes: list[str]
    """What was passed over or looks odd, for the instructor to see."""


def read_roster(path: Path) -> Roster:
    table, notes = read_table(path, header_score), list[str]()
    if table.header is None:
        numbered = _plain_list(path, table.rows, notes)
    else:
        columns = Columns(table.header)
        if not columns.found.keys() & {"name", "first", "last"}:
            raise SrmdrillError(f"{path} has no column of names. Head that column 'name'.")
        numbered = [
            (row.number, _whole_row(path, columns, row, table.header)) for row in table.rows
        ]
    students, seen = list[Student](), dict[tuple[str, str], int]()
    for number, student in numbered:
        if not student.identifiers() or simplified(student.name) in _NOT_STUDENTS:
            notes.append(f"Row {number} names no student, and gets no sheet.")
            continue
        if not 0 < len(student.name) <= MAX_NAME:
            problem = f"a name of over {MAX_NAME} characters" if student.name else "no name"
            raise SrmdrillError(f"Row {number} of {path} has {problem}. Correct or remove it.")
        if (earlier := seen.setdefault(student.identifiers()[0], number)) != number:
            notes.append(
                f"Rows {earlier} and {number} look alike ({student.name}); each gets a sheet."
            )
        students.append(student)
    if not students:
        raise SrmdrillError(f"{path} has no students. Put one name on each row.")
    return Roster(students, notes)


def _whole_row(path: Path, columns: Columns, row: Row, header: Sequence[str]) -> Student:
    if len(header) == 1 or len(row.cells) <= len(header):
        return columns.student(row)
    raise SrmdrillError(
        f"Row {row.number} of {path} has more cells than the header. "
        "Give every column a heading, and put quotes around any name that holds a comma."
    )


def _plain_list(path: Path, rows: list[Row], notes: list[str]) -> list[tuple[int, Student]]:
    """One name on each row, with no header."""
    while len(rows) > 1 and _TITLE.search(rows[0][0]) and not re.search(r"\d", rows[-1][0]):
        notes.append(f"Row {rows[0].number} ({rows[0][0][:60]}) is taken for a title.")
        rows = rows[1:]
    for row in rows:
        if len(row.cells) > 1 or re.search(r"[;|]|,.*[,\d@]|\d.*,", row[0]):
            raise SrmdrillError(
                f"Row {row.number} of {path} holds more than a name, and no header says what. "
                "Add a first row such as: name,id"
            )
    return [(row.number, Student(row[0])) for row in rows if row[0].strip(",")]
