"""Moodle XML has a category for each family, from which a quiz draws a random question."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import inf
from typing import Any

from srmdrill.base.layouts import Layouts
from srmdrill.grading.record import UNEXPLAINED
from srmdrill.lms.files import CHECKSUM_BYTES, Body
from srmdrill.lms.items import (
    MARKER,
    Assessment,
    LmsHtml,
    System,
    image_name,
    inert,
    mathjax,
    spanned,
)

PART_BYTES = 8_000_000
"""Moodle parses a file in about ten times its size, and allows itself 384 MB for an import."""

_START = f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {MARKER} -->\n<quiz>\n'.encode()
_END = b"</quiz>\n"
_SMILEY = re.compile(
    r"[()-](?:(?<=\()(?=(?:[hyn ]|grr|heart|martin)\))|(?<=[:-][()])|(?<=:-)|(?<=8-)(?=[.o\[]))"
)


@lru_cache(maxsize=4096)
def _text(text: str) -> str:
    """Moodle's filters turn `(n)` into a thumb, and show as text any tag between braces."""
    return _SMILEY.sub(spanned, inert(text)).replace("{", "&#123;")


def _step(title: str) -> str:
    """Write a title as one step of a category's path, in a form that Moodle leaves whole."""
    # It strips what looks like a tag, holds 255 characters, and passes over a step called "top".
    name = re.sub(r"<(?! )", "< ", " ".join(title.split()))[:255].strip()
    name = {"": "srmdrill", "top": "Top"}.get(name, name)
    # A slash parts steps unless it is doubled, and a space keeps it from the slash that does.
    return re.sub(r"^(?=/)|(?<=/)$", " ", name.replace("/", "//"))


def _questions(quiz: Assessment) -> Iterator[tuple[bytes, bytes]]:
    """Yield the XML of each question, after the XML that opens its category."""
    environment = Layouts("lms").environment
    environment.filters["base64"] = lambda content: b64encode(content).decode()
    xml: Any = environment.get_template("moodle.xml.j2").module

    def category(*steps: str) -> bytes:
        return str(xml.category("/".join(map(_step, (quiz.title, *steps))))).encode()

    if quiz.instructions:
        yield category(), xml.description("Instructions", _HTML.source(quiz.instructions)).encode()
    for pool in quiz.pools:
        if pool.section:
            yield category(), xml.description(f"Heading before {pool.name}", pool.heading).encode()
        # A random question starts at one mark whatever it draws, so the category gives the points.
        name = pool.name if pool.points == 1 else f"{pool.name} ({pool.points:g} points)"
        opening = category(name) if pool.number else category(*name.split("/"))
        for i, item in enumerate(pool.items, 1):
            yield opening, xml.question(f"{pool.name} {i}", item, pool.points, UNEXPLAINED).encode()


def _files(questions: Iterable[tuple[bytes, bytes]], most_bytes: float) -> list[Body]:
    """Fill files in order. Moodle finds a category by its path, so a pool can span two files."""
    files, size, current = [[_START]], 0, b""
    for category, question in questions:
        if size and size + len(category) + len(question) > most_bytes:
            files.append([_START])
            size, current = 0, b""
        added = [question] if category == current else [category, question]
        files[-1] += added
        size, current = size + sum(map(len, added)), category
    return [[*file, _END] for file in files]


def _package(quiz: Assessment) -> list[Body]:
    questions = [*_questions(quiz)]
    parts = _files(questions, PART_BYTES - len(_START + _END) - CHECKSUM_BYTES)
    return parts if len(parts) == 1 else [*_files(questions, inf), *parts]


_HTML = LmsHtml(mathjax, _text, lambda figure: f"@@PLUGINFILE@@/{image_name(figure)}")
# Moodle widens every tolerance by the key times 10^-14.
SYSTEM = System(_HTML, most_places=10, most_digits=13, package=_package)
