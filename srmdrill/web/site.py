"""Every page works with the site, which holds the study service and the layouts."""

import re
from typing import Any, cast

from flask import current_app, redirect, request, url_for
from markupsafe import Markup
from werkzeug import Response
from werkzeug.local import LocalProxy

from srmdrill.bank import Bank
from srmdrill.bank.blueprint import MAX_ASKED
from srmdrill.bank.exam_tables import TITLES
from srmdrill.bank.lesson import describer
from srmdrill.base.clock import clock_face
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.layouts import Layouts
from srmdrill.base.names import LETTERS, in_words, topic_of
from srmdrill.document.blocks import Line
from srmdrill.document.html import Html
from srmdrill.study.history import Past
from srmdrill.study.memory import study_date
from srmdrill.study.service import StudyService
from srmdrill.study.turn import Turn
from srmdrill.study.tutor import Tutor
from srmdrill.study.views import Explanation

_BEFORE_PUNCTUATION = re.compile(r"<math\b(?:(?!</math>).)*</math>[,.:;?)]+", re.DOTALL)


class PageHtml(Html):
    def line(self, line: Line) -> str:
        """A browser will break a line after any formula, even before its comma."""
        return _BEFORE_PUNCTUATION.sub(r'<span class="unbroken">\g<0></span>', super().line(line))


class Site:
    def __init__(self, bank: Bank, *, on_device: bool = False, **options: Any) -> None:
        """A site that is `on_device` runs inside the browser. The `options` go to the service."""
        self.on_device = on_device
        # A form can be sent again, so a failing store is an error: nothing goes on unrecorded.
        self.bank, self.study = bank, StudyService(bank, None, **options)
        self.heard: dict[str, float] = {}
        """This says when each paper was last open in a page, by the steady clock."""
        self.unmarked: dict[str, tuple[str, str]] = {}
        """A question's next page shows what was typed but not marked, and why."""
        self.dropped: dict[str, Past] = {}
        """A dropped bookmark's page stays open, so that the bookmark can be put back."""
        self.layouts, html = Layouts("web"), PageHtml()
        self.layouts.environment.globals |= {
            "url": url_for,
            "bank": bank,
            "on_device": on_device,
            "describe": describer(bank),
            "tutor": self._tutor,
            "LETTERS": LETTERS,
            "MAX_ASKED": MAX_ASKED,
            "TABLES": TITLES,
        }
        self.layouts.environment.filters |= {
            "block": lambda block: html([block]),
            "line": lambda line: Markup(html.line(line)),
            "kind": lambda block: type(block).__name__,
            "clock": clock_face,
            "date": study_date,
            "words": in_words,
            "topic": topic_of,
            "percent": "{:.0%}".format,
        }

    def render(self, layout: str, /, **values: Any) -> str:
        shared = {"section": request.blueprint, "form": request.form}
        return self.layouts.render(f"{layout}.html.j2", **shared, **values)

    def _tutor(self, it: Explanation) -> dict[str, Any] | None:
        """The replies so far are in the page's address, so any solution's page can hold a tutor."""
        if "find" not in request.args or not it.unexplained:
            return None
        replies = request.args.getlist("reply")
        try:
            tutor = Tutor(self.bank, it.posed, it.unexplained)
        except SrmdrillError as error:
            return {"problem": error}
        for end in range(len(replies) + 1):
            try:
                step = tutor.step(replies[:end])
            except SrmdrillError as error:
                typed = replies[end - 1]
                return {
                    "step": step,
                    "replies": replies[: end - 1],
                    "typed": typed,
                    "problem": error,
                }
            if not step.ask:
                self.study.refer(it.posed, step.basics)
                break
        return {"step": step, "replies": replies}

    def bookmark(self, question: Turn | Past) -> None:
        """The form says which way, so that sending it twice does not undo it."""
        self.study.bookmark(question, request.form["bookmark"] == "on")


site = cast(Site, LocalProxy(lambda: current_app.extensions["site"]))


def see(endpoint: str, **values: Any) -> Response:
    """Every form leads on to a page, which is then safe to reload."""
    return redirect(url_for(endpoint, **values), 303)


def selectors() -> tuple[str, ...]:
    """Return those that the form ticks or picks."""
    return tuple(filter(None, request.form.getlist("selector")))


def count(field: str, least: int = 1, most: int = MAX_ASKED) -> int | None:
    """Return a form's whole number, or None if it was left empty."""
    if not request.form.get(field):
        return None
    if not least <= (number := request.form.get(field, -1, int)) <= most:
        raise SrmdrillError(f"Give a whole number from {least} to {most}.")
    return number
