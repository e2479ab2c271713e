"""The files that are derived from the marks: gradebooks, feedback and a class report."""

from base64 import b64encode
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from markupsafe import Markup

from srmdrill.base.cores import parallel_map
from srmdrill.base.layouts import Layouts
from srmdrill.base.names import topic_of
from srmdrill.base.spreadsheet import csv_bytes, xlsx_bytes
from srmdrill.document.html import Html
from srmdrill.grading.grader import kind_of
from srmdrill.marking.analysis import Analysis
from srmdrill.marking.delivery import bundle_name, zipped
from srmdrill.marking.feedback import FeedbackPdfs, earned, outcome, scanned_pages
from srmdrill.marking.ledger import Ledger
from srmdrill.marking.lessons import Lessons
from srmdrill.marking.marks import Marks
from srmdrill.marking.scripts import Script
from srmdrill.paper.keyfile import Key, file_stem

_SECONDS_AN_ANSWER = 0.0006


@dataclass
class _Pages:
    """This writes the HTML pages. It is plain data until it is used, so a worker can be sent it."""

    key: Key
    ledger: Ledger
    out_of: float
    scripts: list[Script]
    lessons: Lessons
    home: Path

    @cached_property
    def layouts(self) -> Layouts:
        key, html, layouts = self.key, Html(), Layouts("marks")
        sheets, environment = {sheet.code: sheet for sheet in key.sheets}, layouts.environment
        # Pages are made in the order of their sheets, so one is typeset once for all who had it.
        shown, document = lru_cache(8)(lambda code: key.shown(sheets[code])), lru_cache(256)(html)
        environment.filters |= {"document": document, "line": lambda x: Markup(html.line(x))}
        environment.globals |= {"kind_of": kind_of, "shown": shown, "lessons": self.lessons}
        environment.globals |= {"earned": earned, "outcome": outcome, "topic_of": topic_of}
        environment.globals |= {"title": key.title, "out_of": self.out_of}
        return layouts

    def feedback(self, position: int) -> bytes:
        """A page is given one student's script alone, so it cannot show another's."""
        script = self.scripts[position]
        scans = [b64encode(x).decode() for x in scanned_pages(script, self.ledger, self.home)]
        return self.layouts.render("feedback.html.j2", script=script, scans=scans).encode()


def reports(marks: Marks, analysis: Analysis, lessons: Lessons, folder: Path) -> dict[str, bytes]:
    """`folder` is where they will be written."""
    key, books, out_of, home = marks.key, marks.gradebooks, marks.out_of, folder.resolve()
    scripts = sorted((x for x in marks.scripts if x.took_part), key=lambda x: x.sheet.code)
    writer = _Pages(key, marks.ledger, out_of, scripts, lessons, home)
    seconds = sum(len(x.typed) for x in scripts) * _SECONDS_AN_ANSWER
    # A spawned worker holds a copy of the whole key, so there are only two.
    feedback = [*parallel_map(writer.feedback, range(len(scripts)), seconds=seconds, most=2)]
    report = writer.layouts.render("report.html.j2", marks=marks, analysis=analysis)
    problems = [(each.row, each.student, each.message, each.file) for each in marks.problems]
    header = ("Row", "Student", "Cause", "File")
    tabs = {"Marks": books.everyone(marks.counted, out_of), "To check": [header, *problems]}
    files = {
        "gradebook.csv": csv_bytes(books.moodle(marks.counted, out_of)),
        "gradebook-canvas.csv": csv_bytes(books.canvas(key.title, marks.ledger.tag, out_of)),
        "gradebook.xlsx": xlsx_bytes(tabs),
        "report.html": report.encode(),
    }
    pages = dict[Script, str]()
    for script, page in zip(scripts, feedback, strict=True):
        stem, row = f"feedback/{file_stem(script.student.name, script.sheet.code)}", script.row
        stems = (stem, f"{stem}-row-{row.response.row}", f"{stem}-{row.number}")
        pages[script] = next(f"{each}.html" for each in stems if f"{each}.html" not in files)
        files[pages[script]] = page
    paths = {script: home / name for script, name in pages.items()}
    files["mail-merge.csv"] = csv_bytes(marks.delivery.mail_merge(paths, out_of))
    for lms, names in marks.delivery.files.items():
        contents = (files[pages[script]] for script in names)
        if lms == "canvas":
            pdf = FeedbackPdfs(key, out_of)
            contents = (pdf(x, scanned_pages(x, marks.ledger, home)) for x in names)
        files[bundle_name(lms)] = zipped(dict(zip(names.values(), contents, strict=True)))
    return files
