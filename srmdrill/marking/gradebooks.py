"""The marks as tables. An LMS gets only those that it can place, and a workbook has everyone."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from srmdrill.base.spreadsheet import Rows
from srmdrill.marking.identity import ids, words
from srmdrill.marking.ledger import Finding
from srmdrill.marking.scripts import Script
from srmdrill.paper.keyfile import IDENTIFYING
from srmdrill.tables.students import Student

_MOODLE_FIELDS = ("id", "email", "login")
_HEADER = ("Name", "ID number", "Email address", "Username", "Code", "Score", "Out of")
_NO_ASSIGNMENT = re.compile(r"(Current|Final|Override) (?=Score|Points|Grade|Status)")


class Gradebooks:
    """In an import, a blank grade erases a mark, and an unknown id stops the whole file."""

    def __init__(self, scripts: list[Script], absent: list[Student], has_roster: bool) -> None:
        self._everyone, self.left_out = list[Script | Student]([*scripts, *absent]), list[Finding]()
        members = [each for each in scripts if each.person.listed or not has_roster]
        shared = Counter(x for each in members if each.took_part for x in ids(each.student))
        names = Counter(map(words, [*(each.student for each in members), *absent]))
        sound, self._canvas = list[Script](), list[Script]()
        for script in (each for each in scripts if each.took_part):
            if has_roster and not script.person.listed:
                self._leave_out(script, "both imports", "The student is not on the roster")
            elif any(shared[each] > 1 for each in ids(script.student)):
                self._leave_out(script, "both imports", "Another student has the same id or e-mail")
            else:
                sound.append(script)
        best = max(_MOODLE_FIELDS, key=lambda y: sum(bool(getattr(x.student, y)) for x in sound))
        # A file in which nobody has an id cannot be imported at all, and so harms nothing.
        self._moodle = [each for each in sound if getattr(each.student, best)] or sound
        for script in sound:
            student, canvas = script.person.student, "gradebook-canvas.csv"
            if not getattr(student, best) and self._moodle is not sound:
                self._leave_out(script, "gradebook.csv", f"The student has no {IDENTIFYING[best]}")
            has_id = student.canvas_id or student.id or student.login
            if "Points Possible" in student.name or not student.identifiers():
                self._leave_out(script, canvas, "Canvas would not take this for a student's name")
            elif names[words(student)] > 1 and not has_id:
                self._leave_out(script, canvas, "Canvas cannot tell namesakes apart without an id")
            else:
                self._canvas.append(script)

    def _leave_out(self, script: Script, files: str, cause: str) -> None:
        message = f"{cause}, so the score of {script.score:g} is left out of {files}."
        self.left_out.append(Finding(script.row, "left-out", f"{message} It is in gradebook.xlsx."))

    def everyone(self, counted: list[int], out_of: float) -> Rows:
        return _table(self._everyone, _MOODLE_FIELDS, counted, out_of)

    def moodle(self, counted: list[int], out_of: float) -> Rows:
        """Only a column that every row has can be mapped to Moodle's users."""
        full = [y for y in _MOODLE_FIELDS if all(getattr(x.student, y) for x in self._moodle)]
        return _table(self._moodle, full, counted, out_of)

    def canvas(self, title: str, tag: str, out_of: float) -> Rows:
        """Canvas writes over an assignment of the same title, and drops some columns unasked.

        The tag also keeps the title from being a reserved heading or a number, and from ending in
        "(2027)", which would be read as the id of an assignment.
        """
        title = _NO_ASSIGNMENT.sub(r"\1-", " ".join(title.split()))
        heading = f"{title[:200]} [{tag}]".lstrip("=+-@ ")
        yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", heading]
        yield ["Points Possible", "", "", "", "", out_of]
        for x, score in ((script.student, script.score) for script in self._canvas):
            yield [x.name, x.canvas_id, x.id, x.login, x.section, score]


def _table(
    entries: Iterable[Script | Student], fields: Collection[str], counted: list[int], out_of: float
) -> Rows:
    yield [*_HEADER, *(f"Q{number}" for number in counted)]
    for each in entries:
        student = each if isinstance(each, Student) else each.student
        who = [student.name, *(getattr(student, x) if x in fields else "" for x in _MOODLE_FIELDS)]
        if isinstance(each, Script) and each.took_part:
            yield [*who, each.sheet.code, each.score, out_of, *each.points.values()]
        else:
            yield [*who, None, None, out_of]
