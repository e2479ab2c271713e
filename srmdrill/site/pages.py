"""The first page and the lessons are rendered ahead, so that they show before Python starts."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import unquote

from srmdrill.bank import Bank
from srmdrill.bank.exam_tables import TITLES
from srmdrill.base.errors import SrmdrillError
from srmdrill.site.device import Device

ROOT, MESSAGE = "/@srmdrill-root@/", "@srmdrill-message@"
"""These stand for the site's address, and for what went wrong, until those are known."""

_BASE = f"http://localhost{ROOT}"
_ADDRESS = re.compile(rf'{ROOT}([^"?#]*)')
_LEAD = re.compile(r'<p class="lead">(.*?)</p>', re.DOTALL)
_AHEAD = (
    "progress.home",
    "lessons.index",
    "lessons.formulas",
    "lessons.tables",
    "lessons.glossary",
)


class Page(NamedTuple):
    html: str
    is_final: bool
    """It shows nothing of a learner's progress, so Python would have nothing to add."""


class Pages:
    def __init__(self, bank: Bank, static_place: str) -> None:
        self.static_place = static_place
        with TemporaryDirectory() as scratch:
            self._device = device = Device(bank, str(Path(scratch, "progress")), static_place)
            app, site = device.app, device.site
            with app.test_request_context(base_url=_BASE):
                self.starting = site.render("starting")
                self.failure = site.render("error", message=MESSAGE, status=503)
            self.ahead = {path: self._rendered(path) for path in self._paths(bank)}
        rules = [*app.url_map.iter_rules()]
        self.sections = sorted({rule.rule.split("/")[1] for rule in rules})
        """An address that begins in any other way may be that of another site on the same host."""
        for rule in rules:  # These can be opened, or linked to, before anything is installed.
            if "GET" in (rule.methods or ()) and not re.search("[<.]", rule.rule):
                self.ahead.setdefault(rule.rule[1:], Page(self.starting, is_final=False))

    def _paths(self, bank: Bank) -> list[str]:
        build = self._device.app.url_map.bind("").build
        lessons = [*bank.course, *(name for name, topic in bank.topics.items() if topic.lesson)]
        has_formulas = any(topic.formulas for topic in bank.topics.values())
        paths = [
            *(build(each) for each in _AHEAD if has_formulas or each != "lessons.formulas"),
            *(build("lessons.table", {"name": name}) for name in TITLES),
            *(build("lessons.read", {"name": name}) for name in lessons),
        ]
        return [unquote(path[1:]) for path in paths]

    def _rendered(self, path: str) -> Page:
        self._device.database.was_read = False
        response = self._device.app.test_client().get(f"/{path}", base_url=_BASE)
        if response.status_code != 200:
            why = "".join(_LEAD.findall(response.text)[:1])
            raise SrmdrillError(f"The page /{path} cannot be made. {why} Run: srmdrill check")
        if not self._device.database.was_read:
            return Page(response.text, is_final=True)
        marked = f'<main data-ahead="{"later" if path else "first"}" '
        return Page(response.text.replace("<main ", marked, 1), is_final=False)

    def hosted(self) -> dict[str, bytes]:
        """Return the pages as a web host needs them: each in a folder, with relative addresses."""
        files = {}
        for path, page in self.ahead.items():
            folder = _folder(path)
            files[f"{folder}index.html"] = self._relative(page.html, folder.count("/")).encode()
        return files

    def _relative(self, html: str, depth: int) -> str:
        def address(found: re.Match[str]) -> str:
            path = _folder(found[1]) if unquote(found[1]) in self.ahead else found[1]
            return ("../" * depth or "./") + path

        return _ADDRESS.sub(address, html)


def _folder(path: str) -> str:
    return f"{path.removesuffix('/')}/" if path else ""
