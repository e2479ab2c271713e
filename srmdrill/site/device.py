"""This runs in the browser's service worker, and passes each request to the app.

The worker keeps the progress file in the browser's storage: see `templates/site/worker.js`.
"""

import json
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from sqlite3 import Connection
from sys import stderr
from urllib.parse import unquote, urlsplit

from jinja2 import FileSystemBytecodeCache
from werkzeug.test import run_wsgi_app

from srmdrill.bank import Bank
from srmdrill.base.errors import ProgressUnavailable
from srmdrill.study.database import Database
from srmdrill.web.app import create_app
from srmdrill.web.site import Site

PREPARED = Path("/app/prepared")
"""This folder holds the bank as it was read, and the compiled layouts."""

_PAPER_SECONDS = 7 * 24 * 3600
"""A paper that is left unfinished holds an update back for no longer than this."""


class DeviceDatabase(Database):
    refusal = ""
    """While the browser will store nothing, this says why."""
    was_read = False

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        self.was_read = True
        with super().reading() as db:
            yield db

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        if self.refusal:
            raise ProgressUnavailable(self.refusal)
        with super().writing() as db:
            yield db


class Device:
    def __init__(self, bank: Bank, path: str, static_place: str) -> None:
        self.site = Site(bank, on_device=True)
        self.database = self.site.study.store.database = DeviceDatabase(Path(path))
        self.app = create_app(self.site, static_place)

    def answer(self, request: str, body: bytes) -> tuple[str, bytes]:
        """Take a request's head as JSON, with its body, and return the response's two likewise."""
        head = json.loads(request)
        root, self.database.refusal = urlsplit(head["root"]), head["refusal"]
        environ = {f"HTTP_{x.upper().replace('-', '_')}": y for x, y in head["headers"].items()}
        environ |= {
            "REQUEST_METHOD": head["method"],
            "SCRIPT_NAME": unquote(root.path, "latin-1").removesuffix("/"),
            "PATH_INFO": unquote(f"/{head['path']}", "latin-1"),
            "QUERY_STRING": head["query"],
            "CONTENT_TYPE": head["headers"].get("content-type", ""),
            "CONTENT_LENGTH": head["headers"].get("content-length", ""),
            "HTTP_HOST": root.netloc,
            "wsgi.url_scheme": root.scheme,
            "wsgi.input": BytesIO(body),
            "wsgi.errors": stderr,
        }
        pieces, status, headers = run_wsgi_app(self.app, environ, buffered=True)
        reply: dict[str, object] = {"status": int(status[:3]), "headers": [*headers]}
        if head["path"].startswith("exam/") and int(status[:3]) < 400:
            paper = self.site.study.saved_exam()
            reply["holdUntil"] = paper.machine.state.began + _PAPER_SECONDS if paper else 0
        return json.dumps(reply), b"".join(pieces)


def read_bank() -> Bank:
    """A bank that is pickled whole would read its files again, so this takes its attributes."""
    state = pickle.loads((PREPARED / "bank.pickle").read_bytes())
    bank = Bank(state["folders"])
    vars(bank).update(state)
    return bank


def open_device(bank: Bank, path: str, static_place: str = "static") -> Device:
    device = Device(bank, path, static_place)
    device.site.layouts.environment.bytecode_cache = FileSystemBytecodeCache(str(PREPARED))
    return device


def warm_up() -> None:
    """Load the reader of answers while nobody waits, so that the first verdict is as quick."""
    from srmdrill.reading import read_answer

    read_answer("1 + 2")
