"""These are the home page and the progress report."""

from contextlib import suppress
from functools import partial

from flask import Blueprint, request, url_for
from werkzeug import Response
from werkzeug.exceptions import RequestEntityTooLarge

from srmdrill.base.errors import ProgressUnavailable, SrmdrillError
from srmdrill.study import backup as backups
from srmdrill.study.attempt import log_csv
from srmdrill.study.memory import study_date
from srmdrill.study.progress import progress
from srmdrill.study.sections import by_chapter
from srmdrill.web.site import see, site

_FORM_BYTES = 10_000
"""An upload is this much larger than its file, at most."""

pages = Blueprint("progress", __name__)


@pages.get("/")
def home() -> str:
    paper, quizzes = site.study.saved_exam(), site.study.unfinished_quizzes()
    return site.render(
        "home", study=site.study, report=progress(site.study), paper=paper, quizzes=quizzes
    )


@pages.get("/progress")
def report(problem: str = "") -> str:
    _, news = site.unmarked.pop(url_for(".report"), ("", ""))
    return site.render(
        "progress", report=progress(site.study), study=site.study, problem=problem, news=news
    )


@pages.post("/progress")
def set_date() -> Response:
    form = request.form
    if "remove" not in form and "hours" in form:
        site.study.set_hours(form.get("hours", 0.0, float))
    site.study.set_exam_date("none" if "remove" in form else form["date"] or "none")
    return see(".plan") if site.study.wants_course() else see(".report", _anchor="plan")


@pages.get("/plan")
def plan() -> str:
    bank, study = site.bank, site.study
    return site.render(
        "plan",
        report=progress(study),
        study=study,
        read=study.read_sections(),
        sections=lambda ids: [bank.course[id] for id in ids],
        chapters=partial(by_chapter, bank),
    )


@pages.post("/plan")
def set_course() -> Response:
    site.study.set_course(request.form["course"] == "on")
    return see(".plan", _anchor="following")


@pages.get("/progress.csv")
def export() -> Response:
    return Response(log_csv(site.study.store.attempts()), mimetype="text/csv")


@pages.post("/progress/backup")
def backup() -> Response:
    response = Response(backups.packed(site.study.store), mimetype="application/octet-stream")
    name = f"srmdrill-{study_date(site.study.clock().time)}.srmdrill"
    response.headers.set("Content-Disposition", "attachment", filename=name)
    with suppress(ProgressUnavailable):  # A backup is most wanted when the disk is full.
        site.study.note_backup()
    return response


@pages.post("/progress/merge")
def merge() -> Response:
    request.max_content_length = backups.MAX_BYTES + _FORM_BYTES
    try:
        if not (file := request.files.get("backup")):
            raise SrmdrillError("Choose a backup file first.")
        news = backups.merge(site.study.store, file.stream, file.filename or "").message
    except RequestEntityTooLarge:
        news = f"That file {backups.TOO_LARGE} Nothing was changed."
    except ProgressUnavailable:
        raise
    except SrmdrillError as error:
        news = str(error)
    site.unmarked[url_for(".report")] = "", news
    return see(".report", _anchor="backup")
