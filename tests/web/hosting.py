"""The static site, built once for a whole run, and a plain web host that can be switched off."""

import os
import re
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from conftest import needs, run
from filelock import FileLock

needs_node = needs(shutil.which("node") and shutil.which("npm"), "Node.js")

PATH = "/a course/srm/"
"""The site is not at the top of its host, and its address needs quoting."""


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    shared = tmp_path_factory.getbasetemp()
    if os.environ.get("PYTEST_XDIST_WORKER"):
        shared = shared.parent
    with FileLock(shared / "site.lock"):
        if not (shared / "site").exists():
            run("site", shared / "site")
    return shared / "site"


def right_and_trapped(page):
    """Work out the question of forward/to-size that a page shows, and its starting-fit trap."""
    p, q = map(int, re.findall(r"\d+", page)[2:4])  # The heading has two numbers before them.
    fits, start = sum(range(p - q + 1, p + 1)), not re.search("Exclude|Do not count", page)
    return str(fits + start), str(fits + (not start))


class Host:
    """It serves a copy of a site with no special headers, and notes what it is asked for."""

    def __init__(self, site):
        self.top = Path("host").resolve()
        self.folder, self.asked, self.port = self.top / PATH.strip("/"), [], 0
        shutil.copytree(site, self.folder)

    def start(self):
        asked = self.asked

        class Handler(SimpleHTTPRequestHandler):
            def log_request(self, *_):
                asked.append((self.command, self.path))

            def log_message(self, *_):
                pass

            def send_head(self):
                del self.headers["If-Modified-Since"]  # Its clock counts whole seconds.
                return super().send_head()

        handler = partial(Handler, directory=self.top)
        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), handler)
        self.port = self._server.server_port
        self.origin = f"http://127.0.0.1:{self.port}"
        self.address = self.origin + PATH.replace(" ", "%20")
        Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()


@pytest.fixture
def host(built):
    host = Host(built)
    host.start()
    yield host
    host.stop()
