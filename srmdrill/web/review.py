"""These pages reopen past misses and bookmarks."""

from hashlib import sha256
from itertools import pairwise

from flask import Blueprint, request
from werkzeug import Response

from srmdrill.base.errors import UnknownName
from srmdrill.study.history import PAGE, Past, Which, past_questions
from srmdrill.study.quiz import QuizState
from srmdrill.study.views import QUIZ_LENGTH
from srmdrill.web.quiz import begin
from srmdrill.web.site import count, see, site

pages = Blueprint("review", __name__, url_prefix="/review/<any(misses, bookmarks):kind>")


def _keyed(kind: Which) -> dict[str, Past]:
    """Put each under a key that still finds it when the list has moved on."""
    past = past_questions(site.study.store, kind)
    return {sha256(each.ticket.encode()).hexdigest()[:12]: each for each in past}


def _find(keyed: dict[str, Past], key: str) -> Past:
    if not (past := keyed.get(key) or site.dropped.get(key)):
        raise UnknownName("That question has left the list. Choose another under Review.")
    return past


@pages.get("")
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


@pages.post("")
def ask_again(kind: Which) -> Response:
    keyed, key = _keyed(kind), request.form.get("only")
    past = [_find(keyed, key)] if key else keyed.values()
    return begin(site.study.ask_again(QuizState(total=count("n") or QUIZ_LENGTH), past))


@pages.get("/<key>")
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


@pages.post("/<key>")
def bookmark(kind: Which, key: str) -> Response:
    site.dropped = {key: _find(_keyed(kind), key)}
    site.bookmark(site.dropped[key])
    return see(".question", kind=kind, key=key)
