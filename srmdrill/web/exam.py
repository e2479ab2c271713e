"""These pages run a mock exam.

Each page is a form, so a choice is saved by whatever button leaves it. Its script also saves each
choice at once, and reads the clock every few seconds.
"""

from math import inf
from typing import Any

from flask import Blueprint, request
from werkzeug import Response

from srmdrill.bank.blueprint import EXAM_LENGTH
from srmdrill.base.errors import SrmdrillError
from srmdrill.study import history
from srmdrill.study.exam import MAX_EXTRA_TIME, OVERVIEW, SECONDS_EACH, Exam
from srmdrill.study.service import Sitting
from srmdrill.web.site import count, see, selectors, site

_VISIBLE_SILENCE, _HIDDEN_SILENCE = 10, 90
"""An open page is never silent for more seconds than these. A hidden tab speaks once a minute."""

pages = Blueprint("exam", __name__, url_prefix="/exam")


def _open(name: str, silence: float) -> Sitting[Exam]:
    """After a longer `silence` the paper was closed, and that time is not counted."""
    sitting, now = site.study.exam(name), site.study.clock().steady
    if sitting.machine.state.deadline is not None:
        if name not in site.heard or now - site.heard[name] > silence:
            sitting.do(Exam.resume)
        site.heard[name] = now
    return sitting


@pages.get("/")
def lobby(problem: str = "") -> str:
    return site.render(
        "lobby",
        problem=problem,
        saved=site.study.saved_exam(),
        papers=[*history.paper_scores(site.study.store).items()],
        minutes=SECONDS_EACH // 60,
        n=EXAM_LENGTH,
        most_extra=MAX_EXTRA_TIME,
    )


@pages.post("/")
def start() -> str | Response:
    """A saved paper is given up only on a page of its own, and a double click sets one paper."""
    saved, n, extra_time = site.study.saved_exam(), count("n"), count("extra", 0, MAX_EXTRA_TIME)
    if saved and saved.name == request.form.get("saved"):
        return site.render("replace", saved=saved)
    if saved and saved.name != request.form.get("replaces"):
        return see(".resume", name=saved.name)
    fresh = site.study.new_exam(selectors(), n, extra_time=extra_time or 0, replacing=saved)
    fresh.do(Exam.resume)
    return see(".question", name=fresh.name, number=1)


@pages.get("/<name>/resume")
def resume(name: str) -> Response:
    """The clock goes on from the time that the page with this link showed."""
    sitting = site.study.exam(name)
    sitting.machine.verify()
    sitting.do(Exam.resume)
    return see(".question", name=name, number=sitting.machine.state.current)


@pages.get("/<name>/<int:number>")
def question(name: str, number: int) -> str | Response:
    """Number 0 is the overview, from which the paper is handed in."""
    sitting = _open(name, _VISIBLE_SILENCE)
    exam = sitting.machine
    if exam.state.is_paused:
        return see(".lobby")
    if not exam.state.ending:
        sitting.do(Exam.go, number)
    if exam.state.ending:
        return see(".result", name=name)
    return site.render(
        "exam",
        name=name,
        number=number,
        paper=exam.state,
        standings=exam.standings(),
        posed=exam.posed(number) if number != OVERVIEW else None,
    )


def _save(sitting: Sitting[Exam], number: int) -> None:
    form = request.form
    if "clear" in form:
        sitting.do(Exam.clear, number)
    elif "typed" in form:
        if refusal := sitting.do(Exam.answer, number, form["typed"]).verdict:
            raise SrmdrillError(refusal.feedback)
    else:
        sitting.do(Exam.tick)
    if "flagged" in form:
        sitting.do(Exam.flag, number, form["flagged"] == "true")


@pages.post("/<name>/<int:number>")
def pulse(name: str, number: int) -> dict[str, Any]:
    """Save whatever the script sends, and say how the paper stands."""
    sitting = _open(name, _HIDDEN_SILENCE)
    _save(sitting, number)
    paper = sitting.machine.state
    standings = [
        {"letter": x.letter, "answered": bool(x.answer), "flagged": x.flagged}
        for x in sitting.machine.standings()
    ]
    return {"left": paper.left, "stopped": paper.deadline is None, "standings": standings}


@pages.post("/<name>/<int:number>/form")
def submit(name: str, number: int) -> Response:
    """A page without its script was open all the while that it was silent."""
    form = request.form
    sitting = _open(name, inf if "unscripted" in form else _HIDDEN_SILENCE)
    _save(sitting, number)
    if "pause" in form:
        sitting.do(Exam.pause)
    elif "finish" in form:
        sitting.do(Exam.finish)
    return see(".question", name=name, number=form.get("go", number, int))


@pages.get("/<name>/result")
def result(name: str) -> str:
    exam = site.study.exam(name).machine
    summary, trend = exam.summary(), site.study.trend(exam.state)
    return site.render(
        "result", study=site.study, name=name, paper=exam.state, summary=summary, trend=trend
    )


@pages.get("/<name>/result/<int:number>")
def solution(name: str, number: int) -> str:
    exam = site.study.exam(name).machine
    return site.render(
        "solution",
        name=name,
        number=number,
        explanation=exam.explanation(number),
        paper=exam.state,
        bookmarked=site.study.is_bookmarked(exam.turn(number)),
    )


@pages.post("/<name>/result/<int:number>")
def bookmark(name: str, number: int) -> Response:
    site.bookmark(site.study.exam(name).machine.turn(number))
    return see(".solution", name=name, number=number)
