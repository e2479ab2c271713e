"""Reading whom an LMS's assignment takes feedback for, from a file that was downloaded from it.

Moodle goes by a participant's number. Canvas goes by the ids of a user and of their upload.
"""

import re
from pathlib import Path, PurePosixPath
from typing import Literal
from zipfile import BadZipFile, ZipFile, is_zipfile

from msgspec import Struct

from srmdrill.base.errors import SrmdrillError
from srmdrill.base.phrases import counted
from srmdrill.tables.account import Account
from srmdrill.tables.columns import Columns
from srmdrill.tables.students import Student
from srmdrill.tables.table import NOTHING_NAMED, Table

Lms = Literal["moodle", "canvas"]

_PARTICIPANT = re.compile(r"(?i)(?:participant|teilnehmer)\D*([0-9]{1,18})")
_UPLOAD = re.compile(r"(?!anon_)(\w*?[^\W\d]\w*?)(?:_(?i:late))?_([0-9]+)_([0-9]+)_.+")
_ADVICE = (
    "Give Moodle's grading worksheet, or the submissions.zip of a Canvas assignment, with the "
    "students' names showing."
)


class Recipient(Struct, frozen=True):
    """`file` is the name that makes the LMS hand a file to `student`."""

    student: Student
    file: str


def read_recipients(path: Path) -> tuple[Lms, list[Recipient], Account]:
    if path.suffix.lower() != ".xlsx" and is_zipfile(path):
        return "canvas", *_canvas(path)
    return "moodle", *_moodle(path)


def _moodle(path: Path) -> tuple[list[Recipient], Account]:
    table, recipients = Table(path, NOTHING_NAMED), dict[str, Recipient]()
    for header, rows in table.blocks:
        numbered = (i for x in rows[:1] for i in header.filled() if _PARTICIPANT.fullmatch(x[i]))
        column = next(numbered, 0)
        header.cells[column] = "Unused"  # In some languages, its heading means "id".
        columns = Columns(table, header, rows)
        shifted = columns.shifted_rows()
        for row in rows:
            if row.number in shifted or not (found := _PARTICIPANT.fullmatch(row[column])):
                raise table.fault(f"is no row of a grading worksheet. {_ADVICE}", row)
            file = f"Participant_{int(found[1])}_assignsubmission_file_feedback.html"
            recipient = Recipient(columns.student(row), file)
            if recipients.setdefault(file, recipient) != recipient:
                raise table.fault("has another's number. Download the worksheet again.", row)
    if not any(each.student.identifiers() for each in recipients.values()):
        raise table.fault(f"names no participants. {_ADVICE}")
    return [*recipients.values()], table.account(counted(len(recipients), "Moodle participant"))


def _canvas(path: Path) -> tuple[list[Recipient], Account]:
    """Canvas shows a returned file under the name of the upload, so a PDF is chosen if any."""
    try:
        with ZipFile(path) as archive:
            names = [PurePosixPath(each).name for each in archive.namelist()]
    except BadZipFile:
        raise SrmdrillError(f"{path} is damaged. Download it again.") from None
    found = (_UPLOAD.fullmatch(x[:300]) for x in sorted(names, key=_is_pdf))
    if not (uploads := {each[2]: each for each in found if each}):
        raise SrmdrillError(f"{path} holds no file that a student uploaded to Canvas. {_ADVICE}")
    recipients = [
        Recipient(Student(x[1], canvas_id=x[2]), f"{x[1]}_{x[2]}_{x[3]}_feedback.pdf")
        for x in uploads.values()
    ]
    others = sum(not _is_pdf(each[0]) for each in uploads.values())
    note = f"For the {others:,} with no PDF there, the feedback opens once it is renamed to .pdf."
    read = f"the Canvas uploads of {counted(len(recipients), 'student')}"
    return recipients, Account(read, path.name, [note] if others else [], [])


def _is_pdf(name: str) -> bool:
    return name.lower().endswith(".pdf")
