"""A real server for browsers to visit, and a tab that follows links and sends forms by itself."""

import subprocess
import sys
from random import Random
from urllib.parse import urljoin, urlsplit

import lxml.html
from conftest import BANK, flat, generate
from werkzeug.test import Client

from srmdrill.study.quiz import QuizState
from srmdrill.study.service import StudyService
from srmdrill.web.app import create_app
from srmdrill.web.server import Gate
from srmdrill.web.site import Site

SECRET = "open-sesame"


def serve(bank=BANK, **options):
    return Client(Gate(create_app(Site(bank, rng=Random(1), **options)), SECRET))


def logged():
    return StudyService(BANK, None).store.attempts()


def seeded_quiz(selector, n=2, choice=False):
    """A stored quiz's path, and its questions as `generate` gives them."""
    state = QuizState(selectors=(selector,), total=n, seed=4, choice=choice)
    sitting = StudyService(BANK, None).new_quiz(state)
    sitting.save()
    questions = generate(selector, "-n", n, "--seed", 4, *["--choice"] * choice)
    return f"quiz/{sitting.name}", questions


class Server:
    """A real `srmdrill serve`, which starts again on the same port."""

    address = ""

    def start(self):
        port = str(urlsplit(self.address).port or 0)
        command = [sys.executable, "-m", "srmdrill", "serve", "--no-browser", "--port", port]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().strip()

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()


class Tab:
    def __init__(self, client, path=""):
        self.client = client
        self.go(path)

    def go(self, path):
        address = path if path.startswith("/") else f"/{SECRET}/{path}"
        return self._show(self.client.get(address, follow_redirects=True))

    def reload(self):
        return self.go(self.path)

    def follow(self, label):
        return self.go(self._labelled("a", label).get("href"))

    def press(self, label, *, twice=False, **fields):
        button = self._labelled("button", label)
        form = next(button.iterancestors("form"), None)
        if button.get("form"):
            form = self.page.get_element_by_id(button.get("form"))
        data = {}
        for name, value in form.form_values():
            data.setdefault(name, []).append(value)
        data |= fields | (
            {button.get("name"): button.get("value", "")} if button.get("name") else {}
        )
        for _ in range(1 + twice):
            response = self.client.post(
                urljoin(self.path, form.action), data=data, follow_redirects=True
            )
        return self._show(response)

    def send(self, **fields):
        """As the script of a paper's page does."""
        return self.client.post(self.path, data=fields).json

    def _labelled(self, tag, label):
        found = [x for x in self.page.find(".//body").iter(tag) if label in flat(x.text_content())]
        assert found, f"{label} is not in: {self.text}"
        return found[0]

    def _show(self, response):
        self.status, self.source = response.status_code, response.text
        self.path, self.page = (
            response.request.script_root + response.request.path,
            lxml.html.fromstring(response.text),
        )
        self.text = flat(self.page.find(".//body").text_content())
        return self
