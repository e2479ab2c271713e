"""The files that are derived from the marks: gradebooks, feedback and a class report."""

from base64 import b64encode
from functools import lru_cache
from pathlib import Path

from markupsafe import Markup

from srmdrill.base.layouts import Layouts
from srmdrill.base.names import topic_of
from srmdrill.base.spreadsheet import csv_bytes, xlsx_bytes
from srmdrill.document.html import Html
from srmdrill.grading.grader import kind_of
from srmdrill.marking.analysis import Analysis
from srmdrill.marking.delivery import bundle_name, zipped
from srmdrill.marking.feedback import FeedbackPdfs, earned, outcome, scanned_pages
from srmdrill.marking.lessons import Lessons
from srmdrill.marking.marks import Marks
from srmdrill.marking.scripts import Script
from srmdrill.paper.keyfile import file_stem


def reports(marks: Marks, analysis: Analysis, lessons: Lessons, folder: Path) -> dict[str, bytes]:
    """`folder` is where they will be written."""
    key, books, out_of, html = marks.key, marks.gradebooks, marks.out_of, Html()
    sheets, layouts = {sheet.code: sheet for sheet in key.sheets}, Layouts("marks")
    # Pages are made in the order of their sheets, so a sheet is typeset once for all who had it.
    shown, document = lru_cache(8)(lambda code: key.shown(sheets[code])), lru_cache(256)(html)
    layouts.environment.filters |= {"document": document, "line": lambda x: Markup(html.line(x))}
    layouts.environment.globals |= {"kind_of": kind_of, "shown": shown, "lessons": lessons}
    layouts.environment.globals |= {"earned": earned, "outcome": outcome}
    layouts.environment.globals |= {"title": key.title, "out_of": out_of, "topic_of": topic_of}
    problems = [(each.row, each.student, each.message, each.file) for each in marks.problems]
    header = ("Row", "Student", "Cause", "File")
    tabs = {"Marks": books.everyone(marks.counted, out_of), "To check": [header, *problems]}
    files = {
        "gradebook.csv": csv_bytes(books.moodle(marks.counted, out_of)),
        "gradebook-canvas.csv": csv_bytes(books.canvas(key.title, marks.ledger.tag, out_of)),
        "gradebook.xlsx": xlsx_bytes(tabs),
        "report.html": layouts.render("report.html.j2", marks=marks, analysis=analysis).encode(),
    }
    pages, home = dict[Script, str](), folder.resolve()
    for script in sorted((x for x in marks.scripts if x.took_part), key=lambda x: x.sheet.code):
        stem, row = f"feedback/{file_stem(script.student.name, script.sheet.code)}", script.row
        stems = (stem, f"{stem}-row-{row.response.row}", f"{stem}-{row.number}")
        pages[script] = next(f"{each}.html" for each in stems if f"{each}.html" not in files)
        # A page is given one student's script alone, so it cannot show another's.
        scans = [b64encode(x).decode() for x in scanned_pages(script, marks.ledger, home)]
        files[pages[script]] = layouts.render(
            "feedback.html.j2", script=script, scans=scans
        ).encode()
    paths = {script: home / name for script, name in pages.items()}
    files["mail-merge.csv"] = csv_bytes(marks.delivery.mail_merge(paths, out_of))
    for lms, names in marks.delivery.files.items():
        contents = (files[pages[script]] for script in names)
        if lms == "canvas":
            pdf = FeedbackPdfs(key, out_of)
            contents = (pdf(x, scanned_pages(x, marks.ledger, home)) for x in names)
        files[bundle_name(lms)] = zipped(dict(zip(names.values(), contents, strict=True)))
    return files
