"""The app puts the pages together, with the headers and the error page that they share."""

from pathlib import PurePath

from flask import Flask, Response, request, send_from_directory
from werkzeug.exceptions import HTTPException

from srmdrill.base.errors import ProgressUnavailable, SrmdrillError, UnknownName
from srmdrill.base.layouts import BUILT_IN
from srmdrill.study.backup import MAX_BYTES
from srmdrill.web import cards, exam, lessons, progress, quiz, review
from srmdrill.web.site import Site

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "style-src-attr 'unsafe-inline'; img-src 'self' data:; connect-src 'self'; font-src 'self'; "
    "manifest-src 'self'; worker-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",  # Back shows how things stand now.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_LARGEST_FORM = 100_000
LARGEST_REQUEST = MAX_BYTES + _LARGEST_FORM
"""Only a backup may be this large."""
STATIC = BUILT_IN / "web" / "static"
TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
"""The system is not asked, since Windows may call a script plain text, which no browser runs."""
_FORMS = {"quiz.start": quiz.choose, "exam.start": exam.lobby, "progress.set_date": progress.report}
"""If one of these actions refuses its input, its form is shown again with what is wrong."""
_PLAINLY = {
    404: "There is no page at this address.",
    413: "That is too large to take. Check that it is what you meant to send.",
    500: "This is a fault in srmdrill. {} has the details.",
}


def create_app(site: Site, static_place: str = "static") -> Flask:
    app = Flask(__name__, static_folder=None)
    app.extensions["site"], app.config["MAX_CONTENT_LENGTH"] = site, _LARGEST_FORM
    for module in (progress, quiz, exam, review, lessons, cards):
        app.register_blueprint(module.pages)

    @app.get(f"/{static_place}/<filename>")
    def static(filename: str) -> Response:
        mimetype = TYPES.get(PurePath(filename).suffix)
        return send_from_directory(STATIC, filename, mimetype=mimetype)

    @app.after_request
    def guard(response: Response) -> Response:
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    @app.errorhandler(SrmdrillError)
    def refuse(error: SrmdrillError) -> tuple[str, int]:
        status = {UnknownName: 404, ProgressUnavailable: 503}.get(type(error), 400)
        if status != 503 and request.endpoint in _FORMS:
            return _FORMS[request.endpoint](str(error)), 400
        return site.render("error", message=str(error), status=status), status

    @app.errorhandler(HTTPException)
    def fail(error: HTTPException) -> tuple[str, int]:
        status = error.code or 500
        log = "The browser's console" if site.on_device else "The terminal that runs the server"
        message = _PLAINLY[status].format(log) if status in _PLAINLY else error.description
        return site.render("error", message=message, status=status), status

    return app
