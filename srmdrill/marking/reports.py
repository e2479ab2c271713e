"""What is derived from the marks: gradebooks, a page for each student, and a class report."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby

from markupsafe import Markup

from srmdrill.base.layouts import Layouts
from srmdrill.document.blocks import Line
from srmdrill.document.html import Html
from srmdrill.grading.diagnosis import kind_of
from srmdrill.marking.analysis import analyse
from srmdrill.marking.feedback import feedback
from srmdrill.marking.gradebooks import gradebooks
from srmdrill.marking.marks import Marks
from srmdrill.marking.mistakes import Caught
from srmdrill.marking.scripts import Script
from srmdrill.questions.posed import Posed
from srmdrill.tables.students import simplified

_LAYOUTS = Layouts("marks")
_HTML = Html()
_LAYOUTS.environment.filters |= {"document": _HTML, "line": lambda x: Markup(_HTML.line(x))}
_LAYOUTS.environment.globals["kind_of"] = kind_of


def reports(marks: Marks, command: Callable[..., str]) -> dict[str, bytes]:
    shared = {"title": marks.key.title, "out_of": marks.out_of, "command": command}
    files = {**gradebooks(marks), "report.html": _report(marks, shared).encode()}
    # A sheet is typeset once, however many students had it.
    pages = sorted(_page_names(marks.scripts), key=lambda page: page[1].sheet.code)
    for _, alike in groupby(pages, lambda page: page[1].sheet.code):
        questions: list[Posed] = []
        for name, script in alike:
            questions = questions or marks.key.shown(script.sheet)
            page = _LAYOUTS.render("feedback.html.j2", **shared, **feedback(script, questions))
            files[name] = page.encode()
    return files


def _report(marks: Marks, shared: dict[str, object]) -> str:
    sheets = {sheet.code: sheet for sheet in marks.key.sheets}
    questions = cache(lambda code: marks.key.shown(sheets[code]))

    def worded(caught: Caught) -> tuple[Line, Line]:
        """What they did; or the idea put rightly, and the reason."""
        sheet, number, name = caught.example
        question = questions(sheet.code)[number - 1]
        claims = [(x.correction or x.text, x.why) for x in question.claims if x.idea == name]
        return claims[0] if claims else (question.typeset.mistakes.get(name, ()), ())

    views = {"analysis": analyse(marks), "sample": questions(marks.key.sheets[0].code)}
    return _LAYOUTS.render("report.html.j2", **shared, **views, marks=marks, worded=worded)


def page_stem(name: str, code: str) -> str:
    return "feedback/" + "-".join(simplified(f"{name[:40]} {code[:10]}").split())


def _page_names(scripts: list[Script]) -> Iterator[tuple[str, Script]]:
    taken = set()
    for script in scripts:
        stem, row = page_stem(script.student.name, script.sheet.code), script.submission
        stem += f"-row-{row.response.row}" * (stem in taken)
        stem += f"-{row.number}" * (stem in taken)
        taken.add(stem)
        if script.took_part and not row.carried:
            yield f"{stem}.html", script
