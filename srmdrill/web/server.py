"""The server listens on loopback, at an address that outlasts a restart and lets no one else in.

The secret is in the path, since a cookie would go to every port of the host.
"""

import errno
import logging
import os
import re
import socket
import webbrowser
from collections.abc import Iterable
from pathlib import Path
from secrets import compare_digest, token_urlsafe
from threading import Thread
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from waitress.server import create_server
from werkzeug import Response

from srmdrill.bank import Bank
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.layouts import Layouts
from srmdrill.web.app import LARGEST_REQUEST, create_app
from srmdrill.web.site import Site

LOOPBACK = "127.0.0.1"

_REFUSAL = "This is srmdrill. Open the whole address that `srmdrill serve` printed.\n"


class Gate:
    """It serves `app` under /SECRET/, to this computer's own pages only."""

    def __init__(self, app: WSGIApplication, secret: str) -> None:
        self._app, self._secret = app, secret.encode()

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        host = environ.get("HTTP_HOST", "")
        given, _, rest = environ["PATH_INFO"].removeprefix("/").partition("/")
        if (
            host.partition(":")[0] in (LOOPBACK, "localhost")
            and environ.get("HTTP_ORIGIN", f"http://{host}") == f"http://{host}"
            and compare_digest(given.encode(), self._secret)
        ):
            environ |= {"SCRIPT_NAME": f"/{given}", "PATH_INFO": f"/{rest}"}
            return self._app(environ, start)
        return Response(_REFUSAL, 403)(environ, start)


class Server:
    def __init__(self, bank: Bank, port: int) -> None:
        site = Site(bank)
        database = site.study.store.database
        database.verify()
        self._folder = database.path.with_name("browser")
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        secret, listener = _secret(self._folder / "secret"), _listen(port)
        self.address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/{secret}/"
        gate = Gate(create_app(site), secret)
        # One thread, so that requests share the bank and the sittings by taking turns.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._server = create_server(
            gate, sockets=[listener], threads=1, max_request_body_size=LARGEST_REQUEST
        )

    def run(self, *, browse: bool) -> None:
        """Serve until Ctrl-C or a signal."""
        if browse:
            # By way of a private file, since other users can see a browser's command line.
            door = self._folder.resolve() / "open.html"
            door.write_text(Layouts("web").render("door.html.j2", address=self.address), "utf-8")
            Thread(target=webbrowser.open, args=[door.as_uri()], daemon=True).start()
        self._server.run()


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = "is in use, perhaps by another `srmdrill serve`. Stop that, or choose"
        if error.errno != errno.EADDRINUSE:
            cause = f"cannot be used: {os.strerror(error.errno or 0)}. Choose"
        raise SrmdrillError(f"Port {port} {cause} another with --port (0 takes any).") from None


def _secret(path: Path) -> str:
    """The secret is kept, so that open tabs work after a restart."""
    secret = path.read_text("latin-1") if path.exists() else ""
    if not re.fullmatch(r"[\w-]{24}", secret, re.ASCII):
        path.write_text(secret := token_urlsafe(18))
    return secret
