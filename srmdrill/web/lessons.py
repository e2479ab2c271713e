"""These pages give what there is to read, and the tools that are at hand in a quiz or a paper."""

from flask import Blueprint, request

from srmdrill.bank.exam_tables import TITLES, exam_table, table_sheet
from srmdrill.bank.lesson import formula_sheet, lesson
from srmdrill.base.errors import SrmdrillError
from srmdrill.study.machine import Machine
from srmdrill.web.site import site

pages = Blueprint("lessons", __name__)


@pages.get("/lessons")
def index() -> str:
    return site.render("lessons")


@pages.get("/lessons/<path:name>")
def read(name: str) -> str:
    found = lesson(site.bank, name)
    return site.render("lesson", title=found.title, blocks=found.body, selector=found.selector)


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
