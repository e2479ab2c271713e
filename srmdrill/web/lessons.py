"""These pages give what there is to read, and the tools that are at hand in a quiz or a paper."""

from typing import cast

from flask import Blueprint, current_app, request

from srmdrill.bank.course import Section
from srmdrill.bank.exam_tables import TITLES, exam_table, table_sheet
from srmdrill.bank.glossary import Glossary
from srmdrill.bank.lesson import formula_sheet, lesson
from srmdrill.bank.search import Index
from srmdrill.bank.sections import body_of, definition, exercises, gloss
from srmdrill.base.errors import SrmdrillError
from srmdrill.study.machine import Machine
from srmdrill.web.site import site

pages = Blueprint("lessons", __name__)


@pages.get("/lessons")
def index() -> str:
    return site.render("lessons", read=site.study.read_sections())


@pages.get("/lessons/<path:name>")
def read(name: str) -> str:
    if not isinstance(found := lesson(site.bank, name), Section):
        return site.render("lesson", lesson=found)
    # A try is in the page's address. It is only for practice, so it is not recorded.
    typed = {x: request.args.get(f"answer{x}", "") for x in range(1, len(found.spec.questions) + 1)}
    return site.render(
        "section",
        it=found,
        blocks=body_of(site.bank, found),
        exercises=exercises(site.bank, found),
        typed=typed,
    )


@pages.get("/glossary")
def glossary() -> str:
    terms = [(x, definition(site.bank, x)) for x in Glossary(site.bank.course).terms]
    return site.render("glossary", terms=terms)


def _index() -> Index:
    """It reads the whole bank, so the first search makes it for the rest."""
    if "index" not in (kept := current_app.extensions):
        kept["index"] = Index(site.bank)
    return cast(Index, kept["index"])


@pages.get("/search")
def search() -> str:
    query = request.args.get("q", "").strip()
    results = _index().search(query) if query else []
    return site.render("search", query=query, results=[(x, gloss(site.bank, x)) for x in results])


@pages.get("/formulas")
def formulas() -> str:
    blocks = formula_sheet(site.bank)
    return site.render("sheet", title="Formula sheet", blocks=blocks, layout="formulas")


@pages.get("/tables")
def tables() -> str:
    return site.render("sheet", title="Tables", blocks=table_sheet(TITLES), layout="tables")


@pages.get("/tables/<any(normal, t, 'chi-square'):name>")
def table(name: str) -> str:
    """Give a piece of a page, which the script puts beside a question."""
    return site.render("table", blocks=exam_table(name))


@pages.post("/<any(quiz, exam):kind>/<name>/calculator")
def calculator(kind: str, name: str) -> dict[str, str]:
    sitting = site.study.quiz(name) if kind == "quiz" else site.study.exam(name)
    try:
        return {"value": sitting.do(Machine.calculate, request.form["sum"])}
    except SrmdrillError as error:
        return {"problem": str(error)}
