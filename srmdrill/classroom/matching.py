"""Finding each row's sheet and student, and listing whatever the instructor should see."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from srmdrill.classroom.codes import nearest_codes, tidy_code
from srmdrill.classroom.keyfile import Key, Sheet
from srmdrill.classroom.responses import Response
from srmdrill.classroom.students import Student


class Problem(Struct, frozen=True):
    row: int | None
    student: str
    kind: str
    message: str


class Match(Struct, frozen=True):
    response: Response
    sheet: Sheet
    student: Student
    identity: tuple[str, ...]
    """Equal for two rows from one student."""


class Matcher:
    def __init__(self, key: Key) -> None:
        self.problems: list[Problem] = []
        self._sheets = {tidy_code(sheet.code): sheet for sheet in key.sheets}
        self._owners = {sheet.code: sheet.owner for sheet in key.sheets if sheet.owner}
        self._index: dict[tuple[str, str], dict[str, Sheet]] = {}
        for sheet in key.sheets:
            for identifier in sheet.owner.identifiers() if sheet.owner else ():
                self._index.setdefault(identifier, {})[sheet.code] = sheet
        self.absent: list[Student] = []

    def match(self, responses: Iterable[Response], keep: str) -> list[Match]:
        """One row for each student: their `keep` ("first" or "last") that has any answers."""
        grouped: dict[object, list[Match]] = {}
        for match in filter(None, map(self._place, responses)):
            grouped.setdefault(match.identity, []).append(match)
        kept = [self._one_of(matches, keep) for matches in grouped.values()]
        for code, student in self._owners.items():
            if ("sheet", code) not in grouped:
                self.absent.append(student)
                message = f"No row was marked for this student, who had sheet {code}."
                self.problems.append(Problem(None, student.name, "no-row", message))
        self.problems += _namesakes(kept)
        return kept

    def _report(self, response: Response, kind: str, message: str) -> None:
        self.problems.append(Problem(response.row, _label(response), kind, message))

    def _named_by(self, student: Student) -> list[Sheet]:
        """The roster's sheets for the surest identifier that it knows."""
        for kind, value in student.identifiers():
            found = self._index.get((kind, value))
            if found := found or (self._index.get(("canvas", value)) if kind == "id" else None):
                return list(found.values())
        return []

    def _place(self, response: Response) -> Match | None:
        student, sheet = response.student, self._sheets.get(response.code)
        if not any(response.answers) and not student.identifiers():
            return None  # A spare sheet's row in the blank table.
        if response.overflows:
            message = "The row has more cells than the header, so it is not marked. "
            self._report(response, "shifted", message + "Quote any answer that holds a separator.")
            return None
        named = self._named_by(student)
        if sheet is None and not (sheet := self._sheet_without_code(response, named)):
            return None
        own = named[0] if len(named) == 1 else sheet
        if own is not sheet:
            message = f"The code is that of {sheet.student}'s sheet. The row is marked against it."
            self._report(response, "other-sheet", message)
        elif sheet.student and student.identifiers() and not any(x is sheet for x in named):
            message = f"The roster has no such student. By its code, the row is {sheet.student}'s."
            self._report(response, "not-on-roster", message)
        if own.code in self._owners:
            return Match(response, sheet, self._owners[own.code], ("sheet", own.code))
        surest = next(iter(student.identifiers()), ("row", str(response.row)))
        identity = (*surest, sheet.code) if surest[0] == "name" else surest
        return Match(response, sheet, replace(student, name=_label(response)), identity)

    def _sheet_without_code(self, response: Response, named: list[Sheet]) -> Sheet | None:
        code = response.code
        if len(named) == 1:
            if code:
                message = (
                    f"No sheet has the code {code}. The student's own, {named[0].code}, is used."
                )
                self._report(response, "unknown-code", message)
            return named[0]
        if not code and len(self._sheets) == 1:
            return next(iter(self._sheets.values()))
        near = (
            [sheet.code for sheet in named] or nearest_codes(code, self._sheets)
            if code or named
            else []
        )
        cause = f"No sheet has the code {code[:20]}" if code else "There is no sheet code"
        if named:
            cause += f", and {len(named)} students have this name"
        offer = f"Did they mean {' or '.join(near)}? " if near else ""
        fix = "Put the code from their sheet in a column headed 'code'."
        self._report(response, "unknown-code", f"{cause}, so the row is not marked. {offer}{fix}")
        return None

    def _one_of(self, matches: list[Match], keep: str) -> Match:
        answered = [match for match in matches if any(match.response.answers)] or matches
        kept = answered[0 if keep == "first" else -1]
        for match in answered:
            if match is not kept:
                message = (
                    f"A repeated submission: row {kept.response.row} is marked, and this one is "
                    "not. Choose with --keep; if these are two students, give each an id."
                )
                self._report(match.response, "repeated", message)
        return kept


def _label(response: Response) -> str:
    student = response.student
    return student.name or student.id or student.email or student.login or f"(row {response.row})"


def _namesakes(matches: list[Match]) -> Iterator[Problem]:
    """Rows that only their sheet code tells apart."""
    first: dict[object, int] = {}
    for match in matches:
        who, own_row = match.identity[:2], match.response.row
        if (row := first.setdefault(who, own_row)) != own_row:
            message = f"Row {row} has the same name and another sheet. Both are marked."
            yield Problem(own_row, match.student.name, "same-name", message)
