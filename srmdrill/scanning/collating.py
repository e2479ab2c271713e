"""Pages that were read are gathered into a row for each student, with all that is in doubt."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal

from msgspec import Struct

from srmdrill.paper.answer_pages import AnswerPage
from srmdrill.paper.bubbles import Grid
from srmdrill.paper.keyfile import Key, Sheet
from srmdrill.scanning.answers import HIDDEN, Reading, read_answer
from srmdrill.scanning.reader import Read, Unread
from srmdrill.tables.students import Student

MISSING = "page missing"


class Answer(Struct, frozen=True):
    """This is the reading of a question, or of the id, with each place where it was read."""

    question: int
    reading: Reading
    places: list[tuple[Read, Grid]]

    @property
    def label(self) -> str:
        return f"Q{self.question}" if self.question else "id"

    @property
    def cell(self) -> str:
        """A doubt is written so that `mark` cannot take it for an answer or a blank."""
        return f"? {self.reading.doubt}" if self.reading.doubt else self.reading.text


class Row(Struct, frozen=True):
    sheet: Sheet
    student: Student
    answers: list[Answer]
    pages: list[Read]
    id: Answer | None = None
    """A nameless sheet has its id filled in."""

    @property
    def label(self) -> str:
        who = self.student.name or self.student.id
        return f"{who} ({self.sheet.code})" if who else f"Sheet {self.sheet.code}"

    @property
    def doubts(self) -> list[Answer]:
        """A missing page is a problem of its own, and leaves nothing to look at."""
        answers = [self.id, *self.answers] if self.id else self.answers
        return [each for each in answers if each.reading.doubt and each.places]


class Problem(Struct, frozen=True):
    kind: Literal["missing", "repeated", "unreadable", "other-set", "blank"]
    message: str
    picture: str = ""


class Collation:
    """`roster` is the class, where the sheets were printed without names."""

    def __init__(
        self,
        key: Key,
        pages: dict[str, list[AnswerPage]],
        results: Iterable[Read | Unread],
        roster: Sequence[Student] = (),
    ) -> None:
        self._pages, self._roster = pages, defaultdict[str, list[Student]](list)
        self.rows, self.problems, self.read, self.blank = list[Row](), list[Problem](), 0, 0
        for student in roster:
            self._roster[_digits(student.id)].append(student)
        by_code = defaultdict[str, list[Read]](list)
        for each in results:
            if isinstance(each, Read):
                by_code[each.code].append(each)
                self.read += 1
            elif each.kind == "blank":
                self.blank += 1
            else:
                message = f"{each.scan} was left out. {each.cause}."
                self.problems.append(Problem(each.kind, message, each.picture))
        for sheet in key.sheets:
            for own in self._by_student(sheet, by_code[sheet.code]):
                self.rows.append(self._row(sheet, own))
        if not all(row.sheet.replaces for row in self.rows):  # Make-ups are scanned by themselves.
            self.problems += self._absent(key, roster)

    def _id(self, read: Read) -> Reading:
        """The id is on every page of a nameless sheet. A roster knows it by its digits."""
        reading = read.readings[0]
        if reading.doubt or not reading.text:
            return reading if reading.doubt else Reading(doubt="not filled in")
        fitting = self._roster.get(_digits(reading.text), [])
        if self._roster and len(fitting) != 1:
            return Reading(doubt="no one student's", offers=(*(each.id for each in fitting),))
        return Reading(fitting[0].id if fitting else reading.text)

    def _by_student(self, sheet: Sheet, reads: list[Read]) -> Iterator[list[Read]]:
        """Several students may have copies of a nameless sheet, and only ids tell them apart."""
        by_id = defaultdict[str, list[Read]](list)
        for read in reads:
            by_id["" if sheet.student else self._id(read).text].append(read)
        unknown = [] if sheet.student else by_id.pop("", [])
        yield from by_id.values()
        if len({each.number for each in unknown}) < len(unknown) or (unknown and by_id):
            alike = defaultdict[object, list[Read]](list)
            for read in unknown:
                alike[read.number, *read.readings].append(read)
            if len({each.number for each in unknown}) < len(alike):
                places = " and ".join(str(each[0].scan) for each in [*alike.values()][:3])
                message = (
                    f"Sheet {sheet.code} is repeated with no id and other marks, as in {places}."
                )
                self.problems.append(Problem("repeated", f"{message} Each has a row of its own."))
            yield from alike.values()
        elif unknown:
            yield unknown

    def _row(self, sheet: Sheet, reads: list[Read]) -> Row:
        pages, reads = self._pages[sheet.code], sorted(reads, key=lambda each: each.number)
        copies = [[each for each in reads if each.number == page.number] for page in pages]
        grids = [
            (grid, [(read, read.readings[i]) for read in own])
            for page, own in zip(pages, copies, strict=True)
            for i, grid in enumerate(page.grids)
            if grid.question
        ]
        answers = [_answer([*own]) for _, own in groupby(grids, key=lambda x: x[0].question)]
        if sheet.owner:
            row = Row(sheet, sheet.owner, answers, reads)
        else:
            said = Answer(0, self._id(reads[0]), [(reads[0], pages[0].grids[0])])
            id = said.reading.text
            known = self._roster.get(_digits(id)) if id else None
            row = Row(sheet, known[0] if known else Student(id=id), answers, reads, said)
        for page, own in zip(pages, copies, strict=True):
            what = f"{row.label}: page {page.number}" if pages[1:] else f"{row.label}: the page"
            if not own:
                self.problems.append(Problem("missing", f"{what} is missing."))
            elif own[1:]:
                places = " and ".join(str(each.scan) for each in own[:3])
                self.problems.append(Problem("repeated", f"{what} is repeated, in {places}."))
        if not any(each.cell for each in answers):
            cause = f"no answer is filled in on {reads[0].scan}. If the paper has some, they are"
            message = f"{row.label}: {cause} too pale, so scan it again in grey."
            self.problems.append(Problem("blank", message, reads[0].picture))
        return row

    def _absent(self, key: Key, roster: Sequence[Student]) -> Iterator[Problem]:
        """A make-up stands in for its student's first sheet."""
        present = {row.sheet.replaces or row.sheet.code for row in self.rows}
        students = {row.student for row in self.rows}
        absent = [x for x in key.originals if x.code not in present and not roster]
        labels = [f"{x.student} ({x.code})" if x.student else f"Sheet {x.code}" for x in absent]
        for label in [*labels, *(x.name or x.id for x in roster if x not in students)]:
            yield Problem("missing", f"{label} is missing: no page was read, so there is no row.")


def _digits(id: str) -> str:
    """Leading zeros make no difference, but an id of zeros is not one with no digit."""
    return re.sub(r"^0+(?=\d)", "", re.sub(r"\D", "", id))


def _answer(grids: list[tuple[Grid, list[tuple[Read, Reading]]]]) -> Answer:
    """Each of a question's grids comes with its reading in each copy of its page."""
    readings = [_agreed([reading for _, reading in copies]) for _, copies in grids]
    places = [(read, grid) for grid, copies in grids for read, _ in copies]
    return Answer(grids[0][0].question, read_answer([x for x, _ in grids], readings), places)


def _agreed(copies: list[Reading]) -> Reading:
    seen = [*dict.fromkeys(each for each in copies if each.doubt != HIDDEN)] or copies[:1]
    if len(seen) > 1:
        offers = dict.fromkeys(x for each in seen for x in each.possible)
        return Reading(doubt="copies differ", offers=(*offers,))
    return seen[0] if seen else Reading(doubt=MISSING)
