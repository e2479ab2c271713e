"""These are the home page and the progress report."""

from flask import Blueprint, request
from werkzeug import Response

from srmdrill.study.attempt import log_csv
from srmdrill.study.progress import progress
from srmdrill.web.site import see, site

pages = Blueprint("progress", __name__)


@pages.get("/")
def home() -> str:
    paper, quizzes = site.study.saved_exam(), site.study.unfinished_quizzes()
    return site.render("home", report=progress(site.study), paper=paper, quizzes=quizzes)


@pages.get("/progress")
def report(problem: str = "") -> str:
    return site.render("progress", report=progress(site.study), problem=problem)


@pages.post("/progress")
def set_date() -> Response:
    form = request.form
    site.study.set_exam_date("none" if "remove" in form else form["date"] or "none")
    return see(".report", _anchor="plan")


@pages.get("/progress.csv")
def export() -> Response:
    return Response(log_csv(site.study.store.attempts()), mimetype="text/csv")
