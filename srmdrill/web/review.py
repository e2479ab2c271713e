"""These pages reopen past misses and bookmarks, and keep doubts."""

import re
from hashlib import sha256
from itertools import pairwise

from flask import Blueprint, redirect, request, url_for
from werkzeug import Response

from srmdrill.base.errors import UnknownName
from srmdrill.base.shell import spelled
from srmdrill.study.doubts import hideable, report
from srmdrill.study.history import PAGE, Past, Which, past_questions
from srmdrill.study.notes import LONGEST_NOTE
from srmdrill.study.quiz import QuizState
from srmdrill.study.views import QUIZ_LENGTH
from srmdrill.web.quiz import begin
from srmdrill.web.site import count, see, site

_LIST = "/<any(misses, bookmarks):kind>"

pages = Blueprint("review", __name__, url_prefix="/review")


def _keyed(kind: Which) -> dict[str, Past]:
    """Put each under a key that still finds it when the list has moved on."""
    past = past_questions(site.study.store, kind)
    return {sha256(each.ticket.encode()).hexdigest()[:12]: each for each in past}


def _find(keyed: dict[str, Past], key: str) -> Past:
    if not (past := keyed.get(key) or site.dropped.get(key)):
        raise UnknownName("That question has left the list. Choose another under Review.")
    return past


@pages.get(_LIST)
def index(kind: Which) -> str:
    rows, start = [*_keyed(kind).items()], max(request.args.get("after", 0, int), 0)
    return site.render(
        "review",
        kind=kind,
        rows=rows[start : start + PAGE],
        start=start,
        total=len(rows),
        page=PAGE,
        n=len(rows) if kind == "bookmarks" else min(len(rows), QUIZ_LENGTH),
        store=site.study.store,
    )


@pages.post(_LIST)
def ask_again(kind: Which) -> Response:
    keyed, key = _keyed(kind), request.form.get("only")
    past = [_find(keyed, key)] if key else keyed.values()
    return begin(site.study.ask_again(QuizState(total=count("n") or QUIZ_LENGTH), past))


@pages.get(f"{_LIST}/<key>")
def question(kind: Which, key: str) -> str:
    keyed = _keyed(kind)
    past = _find(keyed, key)
    return site.render(
        "past",
        kind=kind,
        key=key,
        past=past,
        explanation=past.explanation(site.study.store),
        following=dict(pairwise(keyed)).get(key),
        bookmarked=site.study.is_bookmarked(past),
    )


@pages.post(f"{_LIST}/<key>")
def bookmark(kind: Which, key: str) -> Response:
    site.dropped = {key: _find(_keyed(kind), key)}
    site.bookmark(site.dropped[key])
    return see(".question", kind=kind, key=key)


@pages.get("/doubts")
def doubts() -> str:
    return site.render("doubts", doubts=site.study.doubts())


@pages.get("/doubt")
def doubt() -> str:
    study, ticket = site.study, request.args["ticket"]
    if not (posed := study.store.question_if_kept(ticket)):
        raise UnknownName("That question is no longer kept.")
    kept = study.doubt_on(ticket)
    return site.render(
        "doubt",
        posed=posed,
        doubt=kept,
        hideable=hideable(posed),
        report=kept and report(study.store, kept, lambda *words: spelled(["srmdrill", *words])),
        longest=LONGEST_NOTE,
        back=_back(),
    )


@pages.post("/doubt")
def keep_doubt() -> Response:
    form, ticket = request.form, request.args["ticket"]
    if "withdraw" in form:
        site.study.withdraw(ticket)
        return redirect(_back(), 303)
    site.study.doubt(ticket, form.get("note", ""), form.getlist("hide"))
    return see(".doubt", ticket=ticket, back=request.args.get("back"))


def _back() -> str:
    """Return the address of the page that the learner came from, which must be one of ours."""
    path, home = request.args.get("back", ""), url_for("progress.home")
    is_ours = path.startswith(home) and re.fullmatch(r"(/[\w-]+)+", path[len(home) - 1 :])
    return path if is_ours else url_for(".doubts")
