"""A sheet's answer pages hold its grids of bubbles, and say in each corner which page they are."""

import json
import re
from base64 import b32encode
from collections.abc import Iterable, Iterator
from copy import copy
from hashlib import sha256
from itertools import islice
from typing import Any

import msgspec
from msgspec import UNSET, Struct
from msgspec.structs import replace

from srmdrill.base.errors import SrmdrillError
from srmdrill.base.layouts import Layouts
from srmdrill.paper.bubbles import (
    BOX_RISE,
    CORNER,
    PAPERS,
    RADIUS,
    Bubble,
    Field,
    Grid,
    Layout,
    corners,
    fields_of,
    lay_out,
)
from srmdrill.paper.keyfile import Key, Sheet

STAMP = re.compile(r"([A-Z]{4}) ([A-Z2-7]{6})(\d{1,3}) ([0-3])")
"""A corner holds the sheet's code and checksum, the page's number, and which corner it is."""
_BATCH = 50


class AnswerPage(Struct, frozen=True):
    code: str
    checksum: str
    """It tells this sheet from one of another set that has the same code."""
    number: int
    paper: str
    grids: list[Grid]


class _Asked(Struct, frozen=True):
    """This is the little that the answer pages need to know of a sheet."""

    sheet: Sheet
    fields: list[tuple[Field, ...]]
    digest: bytes


def _asked(sheet: Sheet) -> _Asked:
    """A program that edits the key may sort its fields, or write 2.0 as 2."""
    drawn = msgspec.json.encode([(x.id, x.parameters) for x in sheet.questions])
    plain = json.dumps(json.loads(drawn, parse_int=float), sort_keys=True)
    digest = sha256(plain.encode()).digest()
    return _Asked(replace(sheet, questions=[]), [*map(fields_of, sheet.questions)], digest)


class AnswerPages:
    """Give this each sheet to be printed. Then `laid_out` completes the key, and `pdf` prints."""

    def __init__(self, key: Key, paper: str) -> None:
        self._key, self._paper, self._asked = key, paper, list[_Asked]()
        self._layout = Layout([*(key.id_bubbles or ()), *(key.bubbles or ())])
        self._numbers = copy(self._layout.numbers)
        self._printed = {sheet.code for sheet in key.sheets if key.bubbles}

    def add(self, sheet: Sheet) -> None:
        """A sheet that has been printed keeps its bubbles, even if an answer was corrected."""
        self._asked.append(_asked(sheet))
        if sheet.code not in self._printed:
            for question in sheet.questions:
                self._numbers.allow(question)

    def laid_out(self, key: Key) -> Key:
        """Return the key with its bubbles. A later sheet that does not fit them gets its own."""
        if not key.bubbles:
            bubbles = self._lay_out(self._asked)
            self._layout, ids = Layout(bubbles), [x for x in bubbles if not x.question]
            key = replace(key, bubbles=[x for x in bubbles if x.question], id_bubbles=ids or UNSET)
            key = replace(key, bubbles_paper=self._paper)
        self._key, own = key, dict(key.own_bubbles or {})
        for each in (x for x in self._asked if x.sheet.code not in self._printed):
            if self._numbers != self._layout.numbers or not self._layout.grids(each.fields):
                own[each.sheet.code] = self._lay_out([each])
        self._key = replace(key, own_bubbles=own or UNSET)
        return self._key

    def _lay_out(self, sheets: list[_Asked]) -> list[Bubble]:
        paper, with_id = self._key.bubbles_paper or self._paper, not sheets[0].sheet.student
        return lay_out((each.fields for each in sheets), self._numbers, paper, with_id)

    def pdf(self, layouts: Layouts) -> Iterable[bytes]:
        from srmdrill.document.pdf import Typesetter, joined

        typesetter, rest = Typesetter(layouts), iter(self._asked)
        batches = iter(lambda: [*islice(rest, _BATCH)], [])
        return joined(
            typesetter.compile("answer-pages.typ", self._view(x), tagged=False) for x in batches
        )

    def _view(self, batch: list[_Asked]) -> dict[str, object]:
        pages, drawings = [], dict[int, tuple[int, Grid]]()
        for each in batch:
            own, sheet = _pages(self._key, self._layout, each), each.sheet
            for page in own:
                view = {"code": page.code, "name": sheet.student or "", "number": page.number}
                view |= {"id": sheet.roster.id if sheet.roster else "", "last": len(own)}
                grids = [drawings.setdefault(id(x), (len(drawings), x))[0] for x in page.grids]
                pages.append(view | {"grids": grids, "corners": [*_corners(page)]})
        return {
            "title": self._key.title,
            "paper": self._key.bubbles_paper,
            "corner": CORNER,
            "radius": RADIUS,
            "rise": BOX_RISE,
            "grids": [_grid_view(grid) for _, grid in drawings.values()],
            "pages": pages,
        }


def _grid_view(grid: Grid) -> dict[str, Any]:
    left, top, right, _ = grid.box
    columns = [[(x.value, x.x - left, x.y - top) for x in column] for column in grid.columns]
    place = {"question": grid.question, "x": left, "y": top, "width": right - left}
    return msgspec.structs.asdict(grid.field) | place | {"columns": columns}


def _corners(page: AnswerPage) -> Iterator[dict[str, object]]:
    import segno

    for i, (x, y) in enumerate(corners(page.paper)):
        stamp = f"{page.code} {page.checksum}{page.number} {i}"
        code = segno.make_qr(stamp, error="q", version=1, mask=2, boost_error=False)
        yield {"x": x, "y": y, "svg": code.svg_inline(border=0, omitsize=True, svgclass=None)}


def _pages(key: Key, layout: Layout, asked: _Asked) -> list[AnswerPage]:
    code, paper = asked.sheet.code, key.bubbles_paper or ""
    own = (key.own_bubbles or {}).get(code)
    if not (grids := (Layout(own) if own else layout).grids(asked.fields)) or paper not in PAPERS:
        raise SrmdrillError(
            f"The key's bubbles do not fit the questions of sheet {code}. Undo any edit to them."
        )
    places = msgspec.json.encode([paper, *(grid.columns for grid in grids)])
    checksum = b32encode(sha256(asked.digest + places).digest())[:6].decode()
    numbers = sorted({grid.page for grid in grids if grid.question})
    return [
        AnswerPage(code, checksum, i, paper, [grid for grid in grids if grid.page == number])
        for i, number in enumerate(numbers, 1)
    ]


def answer_pages(key: Key) -> dict[str, list[AnswerPage]]:
    """Return the pages of each sheet, by its code."""
    if not key.bubbles:
        raise SrmdrillError(
            "This set has no answer pages. Print one with `srmdrill worksheet --bubbles`."
        )
    layout = Layout([*(key.id_bubbles or ()), *key.bubbles])
    return {sheet.code: _pages(key, layout, _asked(sheet)) for sheet in key.sheets}
