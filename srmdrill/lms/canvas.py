"""A Canvas quiz is written in QTI 1.2, with a pick-one group for each family."""

import hashlib
import io
from decimal import ROUND_HALF_DOWN, Decimal
from html import escape
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from srmdrill.base.errors import SrmdrillError
from srmdrill.base.layouts import Layouts
from srmdrill.base.names import LETTERS
from srmdrill.formula.notations import LATEX
from srmdrill.formula.show import show
from srmdrill.formula.tree import Node
from srmdrill.lms.files import CHECKSUM_BYTES, Body
from srmdrill.lms.items import (
    MARKER,
    Assessment,
    Item,
    LmsHtml,
    Pool,
    ScoredAnswer,
    System,
    image_name,
    inert,
)

_PLACES = 4
"""Canvas rounds what is typed to this many places, and compares doubles."""

_LONGEST = 16_000
"""Canvas drops a prompt of over 16,384 characters, counted after it has rewritten the links."""


def _maths(tree: Node) -> str:
    """Write Canvas's own equation image, which needs no feature flag."""
    latex = show(tree, LATEX)
    # Canvas decodes it once and passes it on in a query, which a matrix's & would cut short.
    address = quote(quote(latex, safe=""))
    return (
        f'<img class="equation_image" src="/equation_images/{address}" '
        f'alt="{escape(show(tree))}" data-equation-content="{escape(latex)}">'
    )


def _ends(key: ScoredAnswer) -> tuple[str, str]:
    """Round the key's band as Canvas rounds what is typed. A half goes inwards, away from traps."""
    far = Decimal(key.tolerance).quantize(Decimal(10) ** -_PLACES, ROUND_HALF_DOWN).normalize()
    return f"{Decimal(key.value) - far:f}", f"{Decimal(key.value) + far:f}"


def _usual_mistakes(item: Item) -> str:
    """Write one text for every wrong number, since Canvas cannot tell them apart."""
    singles = {each.value: each for each in item.options if each.single_trap}
    listed = "".join(f"<li>{each.feedback}</li>" for each in singles.values())
    return (
        f"<p>Is your answer one of these?</p><ul>{listed}</ul>" if listed else "<p>Not right.</p>"
    )


def _refuse_long_prompts(pools: list[Pool]) -> None:
    for pool in pools:
        if any(len(item.prompt) > _LONGEST for item in pool.items):
            raise SrmdrillError(
                f"The prompt of {pool.name} comes to over {_LONGEST:,} characters of HTML, and "
                "Canvas would drop it. Shorten it, as by using a smaller table, or leave it out."
            )


def _package(quiz: Assessment) -> list[Body]:
    pools, about = quiz.pools, _HTML.source(quiz.instructions)
    _refuse_long_prompts(pools)
    # Canvas can overwrite a quiz whose identifier it has seen, so other content gets another.
    asked = [(x.name, x.points, x.section, [(y.prompt, y.options) for y in x.items]) for x in pools]
    content = repr([quiz.title, about, asked])
    ident = f"{MARKER}-{hashlib.sha256(content.encode(errors='replace')).hexdigest()[:16]}"
    images = {
        f"images/{name}": png
        for pool in pools
        for item in pool.items
        for name, png in (item.prompt_images | item.solution_images).items()
    }
    layouts, output = Layouts("lms"), io.BytesIO()
    layouts.environment.globals.update(letters=LETTERS, ends=_ends, usual_mistakes=_usual_mistakes)
    values = {"quiz": quiz, "about": about, "ident": ident, "images": [*images]}
    files = {
        name: layouts.render(f"{layout}.xml.j2", **values).encode()
        for name, layout in (
            (f"{ident}/{ident}.xml", "canvas-questions"),
            (f"{ident}/assessment_meta.xml", "canvas-meta"),
            ("imsmanifest.xml", "canvas-manifest"),
        )
    }
    with ZipFile(output, "w") as archive:
        archive.comment = bytes(CHECKSUM_BYTES)  # The checksum takes its place.
        for name, data in (files | images).items():
            entry = ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, ZIP_DEFLATED, compresslevel=3)
    return [[output.getvalue()[:-CHECKSUM_BYTES]]]


_HTML = LmsHtml(_maths, inert, lambda figure: f"%24IMS-CC-FILEBASE%24/images/{image_name(figure)}")
SYSTEM = System(_HTML, most_places=_PLACES, most_digits=15, package=_package)
