"""A printer turns batches of papers into a worksheet file and a key file, in one format."""

import pickle
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from functools import partial
from itertools import chain

from markupsafe import Markup

from srmdrill.base.controls import printable
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.files import Content
from srmdrill.base.layouts import Layouts
from srmdrill.base.spool import Spool
from srmdrill.document import markdown
from srmdrill.document.html import Html
from srmdrill.document.typst import typst_data, typst_line
from srmdrill.paper.keyfile import Key, Sheet
from srmdrill.paper.outline import USUAL_SIZE, Outline, Printing
from srmdrill.paper.pages import Format, Paper, View, grid_view, set_view, sheet_view, stored_view

_GRID = 600
"""A long marking grid is set in parts of this many answers."""
_WAITING = 6
"""At most this many PDFs wait for Typst, which bounds the memory."""
_TIGHTER = (0.9, 0.8, 0.7, 0.6)
"""A sheet that would lengthen all the others gets the first of these shares of room that fits."""

_TYPST = Format(typst_data, typst_line)
_TAGGED = Format(partial(typst_data, tagged=True), partial(typst_line, tagged=True))
_MARKDOWN = Format(markdown.markdown, markdown.markdown_line)


def printer_for(
    layouts: Layouts, key: Key, outline: Outline, sheets: int, threads: Executor
) -> "TextPrinter | PdfPrinter":
    if outline.printing.format == "pdf":
        return PdfPrinter(layouts, key, outline, sheets, threads)
    return TextPrinter(layouts, key, outline)


def formats_for(printing: Printing, sheets: int) -> tuple[Format, Format]:
    """Return the formats of the class's files, and of a student's own."""
    if printing.format == "pdf":
        return _TAGGED if sheets == 1 else _TYPST, _TAGGED
    html = Html()
    write = Format(html, lambda line: Markup(html.line(line)))
    return (write, write) if printing.format == "html" else (_MARKDOWN, _MARKDOWN)


def _asked(paper: Paper) -> View:
    return sheet_view(paper.sheet, questions=[x.asked for x in paper.views])


def _own(paper: Paper) -> View:
    return sheet_view(paper.sheet, questions=[x.own for x in paper.views])


def _solved(paper: Paper) -> View:
    return sheet_view(paper.sheet, questions=[x.solution for x in paper.views])


def _settings(layouts: Layouts, layout: str, key: Key, outline: Outline, write: Format) -> View:
    """Refuse a layout of the user's own that would silently leave things off a test."""
    settings = set_view(key.title, outline, write)
    lists = {name: any(settings[name]) for name in ("worth", "sections")}
    needed = {name: settings[name] for name in ("instructions", "tables")} | lists
    _require(layouts, layout, [name for name, x in needed.items() if x])
    if outline.printing.font_size != USUAL_SIZE:
        for each in (layout, "parts.typ") if layout.endswith(".typ") else (layout,):
            _require(layouts, each, ["zoom"])
    if outline.printing.questions_in_key:
        _require(layouts, layout.replace("worksheet", "key"), ["asked"])
    return settings


def _require(layouts: Layouts, layout: str, names: list[str]) -> None:
    source = layouts.path(layout).read_bytes()
    if missing := [name for name in names if name.encode() not in source]:
        raise SrmdrillError(
            f"The layout {layouts.path(layout)} does not print `{missing[0]}`, which this set "
            "has. Delete it to use the built-in one, or move your changes into a new copy: "
            "srmdrill templates NEW-DIR"
        )


class TextPrinter:
    """This prints HTML or Markdown. `singles` holds each student's own file, if asked for."""

    def __init__(self, layouts: Layouts, key: Key, outline: Outline) -> None:
        self._layouts, self._printing = layouts, outline.printing
        self._write = formats_for(outline.printing, 1)[0]
        layout = f"worksheet.{self._printing.format}.j2"
        self._settings = _settings(layouts, layout, key, outline, self._write)
        self._seed, self._grid = printable(str(key.seed)), list[View]()
        self._sheets, self._solutions, self.singles = list[View](), list[View](), Spool()
        layouts.environment.filters["md"] = markdown.escape

    def _render(self, name: str, **values: object) -> bytes:
        layout = f"{name}.{self._printing.format}.j2"
        return self._layouts.render(layout, **self._settings, **values).encode()

    def again(self, key: Key, sheet: Sheet) -> bytes:
        return self._render("worksheet", sheets=[stored_view(key, sheet, self._write)])

    def add(self, papers: list[Paper]) -> None:
        self._sheets += map(_asked, papers)
        self._grid += map(grid_view, papers)
        if not self._printing.grid_only:
            self._solutions += map(_solved, papers)
        if self._printing.separate:
            for paper in papers:
                self.singles.write(self._render("worksheet", sheets=[_own(paper)]))

    def finish(self) -> tuple[Content, Content]:
        """Return the worksheet and the key."""
        key = self._render("key", sheets=self._solutions, grid=self._grid, seed=self._seed)
        return self._render("worksheet", sheets=self._sheets), key


class PdfPrinter:
    """Typst sets each batch on other `threads` while Python prepares the next, and they are joined.

    Joining loses tags, so only a set of one sheet and the students' own files have them.
    """

    def __init__(
        self, layouts: Layouts, key: Key, outline: Outline, sheets: int, threads: Executor
    ) -> None:
        from srmdrill.document.pdf import Typesetter

        self._typesetter, self._printing = Typesetter(layouts), outline.printing
        self._settings = _settings(layouts, "worksheet.typ", key, outline, _TAGGED)
        self._seed, self._is_large = printable(str(key.seed)), sheets * len(outline.slots) > _GRID
        self._sheets, self._grids, self._solutions = Spool(), Spool(), Spool()
        self._threads, self._waiting = threads, deque[tuple[Spool, Future[bytes]]]()
        self._is_alone, self._grid, self.singles = sheets == 1, list[View](), Spool()
        self._views = Spool()

    def again(self, key: Key, sheet: Sheet) -> bytes:
        data = self._settings | {"sheets": [stored_view(key, sheet, _TAGGED)], "tagged": True}
        return self._typesetter.compile("worksheet.typ", data)

    def _start(self, spool: Spool, layout: str, tagged: bool, **data: object) -> None:
        job = self._typesetter.job(layout, self._settings | data | {"tagged": tagged}, tagged)
        self._waiting.append((spool, self._threads.submit(job)))
        if len(self._waiting) > _WAITING:
            self._collect()

    def _collect(self) -> None:
        spool, pdf = self._waiting.popleft()
        spool.write(pdf.result())

    def _finished(self, spool: Spool) -> Spool:
        while any(each is spool for each, _ in self._waiting):
            self._collect()
        return spool

    def _key(self, spool: Spool, grid: list[View], papers: list[Paper]) -> None:
        if self._is_large:
            self._threads.submit(self._typesetter.forget)
        sheets = [*map(_solved, papers)]
        self._start(
            spool, "key.typ", self._is_alone, sheets=sheets, grid=grid, seed=self._seed, zoom=1
        )

    def add(self, papers: list[Paper]) -> None:
        self._start(self._sheets, "worksheet.typ", self._is_alone, sheets=[*map(_asked, papers)])
        for paper in papers:
            self._views.write(pickle.dumps(_asked(paper)))
        solved = [] if self._printing.grid_only else papers
        if self._is_alone:
            self._key(self._solutions, [*map(grid_view, papers)], solved)
        else:
            if solved:
                self._key(self._solutions, [], solved)
            self._grid += map(grid_view, papers)
        # Pages cut from the batch could carry other students' figures and letters with them.
        if self._printing.separate:
            for paper in papers:
                self._start(self.singles, "worksheet.typ", True, sheets=[_own(paper)])

    def _tighter(self, i: int) -> Iterator[bytes]:
        sheet = pickle.loads(next(self._views.later(i)))
        for share in _TIGHTER:
            rooms = [share * each for each in self._settings["rooms"]]
            data = self._settings | {"sheets": [sheet], "rooms": rooms, "tagged": False}
            yield self._typesetter.compile("worksheet.typ", data, tagged=False)

    def finish(self) -> tuple[Content, Content]:
        """Return the worksheet and the key."""
        from srmdrill.document.pdf import evened, joined

        size = _GRID // len(self._settings["worth"]) or 1
        for i in range(0, len(self._grid), size):
            self._key(self._grids, self._grid[i : i + size], [])
        worksheet: Content = self._finished(self._sheets)
        if not self._is_alone:
            blank = partial(self._typesetter.compile, "blank.typ", self._settings, tagged=False)
            worksheet = evened(self._sheets, blank, self._tighter, duplex=self._printing.duplex)
        self._finished(self.singles)
        return worksheet, joined(chain(*map(self._finished, (self._grids, self._solutions))))
