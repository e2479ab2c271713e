"""The home page and the progress report."""

from flask import Blueprint, request
from werkzeug import Response

from srmdrill.study.attempt import log_csv
from srmdrill.study.progress import Progress, progress
from srmdrill.web.site import correctable, see, site

pages = Blueprint("progress", __name__)


def _report() -> Progress:
    return progress(site.study, site.study.learner(), lambda *words: " ".join(words))


@pages.get("/")
def home() -> str:
    return site.render(
        "home",
        report=_report(),
        paper=site.study.saved_exam(),
        quizzes=site.study.unfinished_quizzes(),
    )


@pages.get("/progress")
def report(problem: str = "") -> str:
    return site.render("progress", report=_report(), problem=problem)


@pages.post("/progress")
@correctable(report)
def set_date() -> Response:
    form = request.form
    site.study.set_exam_date("none" if "remove" in form else form["date"] or "none")
    return see(".report", _anchor="plan")


@pages.get("/progress.csv")
def export() -> Response:
    return Response(log_csv(site.study.store.attempts()), mimetype="text/csv")
