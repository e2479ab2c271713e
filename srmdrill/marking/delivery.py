"""Who gets each page of feedback. Where there is any doubt, nobody does."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from srmdrill.base.controls import printable
from srmdrill.base.spreadsheet import Rows
from srmdrill.marking.identity import Directory, Person, words
from srmdrill.marking.ledger import Finding, Ledger
from srmdrill.marking.recipients import Recipient
from srmdrill.marking.scripts import Script
from srmdrill.tables.students import Student, name_words, simplified

_MISSING = {
    "moodle": "No one participant in Moodle's worksheet fits this student",
    "canvas": "No one student's upload to Canvas fits this student",
}


class Delivery:
    """`files` has, for each LMS, the name of each student's file in its bundle."""

    def __init__(self, scripts: list[Script], absent: list[Person], ledger: Ledger) -> None:
        self._people = [*(each.person for each in scripts), *absent]
        self._scripts = [each for each in scripts if each.took_part]
        self.files = {lms: self._matched(lms, x) for lms, x in ledger.recipients.items()}

    def _matched(self, lms: str, recipients: list[Recipient]) -> dict[Script, str]:
        directory, files = Directory(self._people), defaultdict[Person | None, list[str]](list)
        students = [each.student for each in recipients]
        students = [*self._spelt_out(students)] if lms == "canvas" else students
        for student, recipient in zip(students, recipients, strict=True):
            files[directory.only(student)].append(recipient.file)
        return {x: files[x.person][0] for x in self._scripts if len(files[x.person]) == 1}

    def _spelt_out(self, students: list[Student]) -> Iterator[Student]:
        """Canvas runs a name together, as in "okaforada". A group's upload has the group's name."""
        names, of_id = defaultdict[str, set[str]](set), dict[str, Student]()
        for known in (x for person in self._people for x in person.listed or [person.student]):
            of_id[known.canvas_id], parts = known, simplified(known.name).split()
            for i in range(len(parts)):
                names["".join(parts[i:] + parts[:i])].add(name_words(known.name))
        for student in students:
            joined, known = (
                simplified(student.name).replace(" ", ""),
                of_id.get(student.canvas_id, Student()),
            )
            fitting = (
                {known.name} if any(x[1:] and x in joined for x in words(known)) else names[joined]
            )
            yield (
                Student(min(fitting), canvas_id=student.canvas_id)
                if len(fitting) == 1
                else Student()
            )

    def findings(self) -> Iterator[Finding]:
        for lms, files in self.files.items():
            message = f"{_MISSING[lms]}, so {bundle_name(lms)} has no file for them."
            for script in (each for each in self._scripts if each not in files):
                yield Finding(script.row, "not-returned", f"{message} Send it from feedback/.")

    def mail_merge(self, pages: Mapping[Script, Path], out_of: float) -> Rows:
        """An address that two students have is left out."""
        holders = Counter(each.student.email.casefold() for each in self._people)
        yield ["Name", "Email", "Score", "Out of", "Attachment"]
        for script in self._scripts:
            student = script.student
            email = student.email if holders[student.email.casefold()] == 1 else ""
            yield [student.name, email, script.score, out_of, printable(str(pages[script]))]


def bundle_name(lms: str) -> str:
    return f"feedback-{lms}.zip"


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files give the same bytes."""
    with ZipFile(output := BytesIO(), "w") as archive:
        for name, content in files.items():
            (entry := ZipInfo(name)).external_attr = 0o644 << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return output.getvalue()
