"""A marks folder of 0.1.0 has no marks.json. Its gradebooks and pages hold enough to make one."""

import csv
import html
import io
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from srmdrill.marking.book import Book, Submission, digest, new_book
from srmdrill.marking.decisions import Assign, Drop, Give
from srmdrill.marking.placing import Placed
from srmdrill.marking.reports import page_stem
from srmdrill.marking.responses import Response
from srmdrill.marking.roster import Register
from srmdrill.marking.scripts import graded
from srmdrill.paper.codes import tidy_code
from srmdrill.paper.keyfile import Key, Sheet
from srmdrill.tables.students import Student
from srmdrill.tables.workbooks import workbook_tabs

MANIFEST = ".srmdrill-marks.json"

_ARTICLE = re.compile(
    r"<h2>Question (\d+): ([^<]*)</h2>\s*<div[^>]*>([^<]*)</div>.*?"
    r"<p>(?:You wrote <b>([^<]*)</b>\. )?The answer is",
    re.DOTALL,
)
_UNMARKED = re.compile(r"<tr><td>(\d+)</td><td>([^<]*)</td><td>([^<]*?is not marked\.)[^<]*</td>")


class Manifest(msgspec.Struct):
    class_set: str
    any_marks: bool
    digests: dict[str, str]


class AnotherSet(Exception):
    """The folder's marks are not of this key."""


def recover(folder: Path, manifest: Manifest, key: Key) -> Book:
    """Raises ValueError or LookupError where the gradebooks are gone or garbled."""
    book = new_book(key)
    book.written = manifest.digests
    if not manifest.any_marks:
        return book
    class_set = repr([key.seed, key.title, *(sheet.code for sheet in key.sheets)])
    if digest(class_set.encode()) != manifest.class_set:
        raise AnotherSet
    header, *rows = _gradebook(folder, manifest)
    if header[5] != "Score" or not header[7]:
        raise ValueError(header)
    counted = [int(heading.removeprefix("Q")) for heading in header[7:]]
    dropped = [i for i, _ in enumerate(key.sheets[0].questions, 1) if i not in counted]
    book.decisions += map(Drop, dropped)
    sheets, register = {sheet.code: sheet for sheet in key.sheets}, Register(key, book)
    pages = _Pages(folder, manifest)
    canvas = list(csv.reader(io.StringIO(_text(folder / "gradebook-canvas.csv"), newline="")))
    extras = {(x[0], x[2], x[3]): (x[1], x[4]) for x in canvas if len(x) == 6}
    for name, id, email, login, code, score, _, *points in rows:
        if not score:
            continue
        row, page = pages.next_of(name, code)
        if nameless := re.fullmatch(r"\(row (\d+)\)", name):
            row = int(nameless[1])
        own_name = "" if nameless or name in (id, email, login) else name
        student = Student(own_name, id, email, login, *extras.get((name, id, login), ()))
        submission = _added(book, key, row, student, tidy_code(code))
        submission.unread = dropped
        shares = dict(zip(counted, map(float, points), strict=True))
        book.decisions += _hand_marks(submission, sheets[code], page, shares)
        own = register.fitting(student)
        if own and tidy_code(code) not in own:  # They answered another's sheet.
            book.decisions.append(Assign(submission.number, min(own)))
    for row_text, name, cause in _UNMARKED.findall(_text(folder / "report.html")):
        student = Student(html.unescape(name))
        _added(book, key, int(row_text), student, "").held = html.unescape(cause)
    return book


def _added(book: Book, key: Key, row: int, student: Student, code: str) -> Submission:
    response = Response(row, student, code, [""] * len(key.sheets[0].questions), {}, "", "")
    book.submissions.append(Submission(len(book.submissions) + 1, "", 0, response, recovered=True))
    return book.submissions[-1]


def _text(path: Path) -> str:
    return path.read_text("utf-8", "replace") if path.is_file() else ""


def _gradebook(folder: Path, manifest: Manifest) -> list[list[str]]:
    """Whichever of the two has not been edited, and failing that the CSV file."""
    names = ("gradebook.xlsx", "gradebook.csv")
    found = {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}
    name = next(iter([x for x in found if digest(found[x]) == manifest.digests.get(x)]), names[1])
    if name == "gradebook.csv":
        rows = csv.reader(io.StringIO(found[name].decode("utf-8-sig"), newline=""))
        return [[re.sub(r"^'(?=[=+@-])", "", cell) for cell in row] for row in rows]
    marks, *_ = workbook_tabs(found[name]).values()
    return [[row[i] for i in range(marks[0].width)] for row in marks]


class _Pages:
    """Namesakes with one sheet have their row in the page's name, all but the first."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._folder, self._pages = folder, dict[str, list[tuple[int, str]]]()
        for name in manifest.digests:
            if found := re.fullmatch(r"(feedback/[\w-]+?)(?:-row-(\d+))?\.html", name):
                self._pages.setdefault(found[1], []).append((int(found[2] or 0), name))

    def next_of(self, name: str, code: str) -> tuple[int, str]:
        waiting = self._pages.get(page_stem(name, code))
        row, page = waiting.pop(0) if waiting else (0, "")
        return row, _text(self._folder / page)


def _hand_marks(
    submission: Submission, sheet: Sheet, page: str, shares: dict[int, float]
) -> Iterator[Give]:
    """Fills in the answers, and yields what keeps each mark as it was."""
    articles = {int(number): rest for number, *rest in _ARTICLE.findall(page)}
    if articles.keys() != shares.keys():
        submission.carried = shares
        yield from (Give(submission.number, i, x, None) for i, x in shares.items() if 0 < x < 1)
        return
    answers = submission.response.answers
    for number, (_, _, typed) in articles.items():
        answers[number - 1] = html.unescape(typed)
    prompts = [(html.unescape(x[1]), sheet.questions[i - 1].prompt) for i, x in articles.items()]
    if 2 * sum(a == b for a, b in prompts) < len(prompts):
        raise AnotherSet
    grades = graded(Placed(submission, sheet))
    for number, share in shares.items():
        if "by hand" in articles[number][0] or share > (grades[number - 1].verdict == "correct"):
            yield Give(submission.number, number, share, answers[number - 1])
