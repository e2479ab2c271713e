"""Turning batches of papers into a worksheet file and a key file, in each format."""

from collections.abc import Iterable
from functools import partial
from itertools import chain
from typing import Any, Protocol

from markupsafe import Markup
from msgspec import Struct

from srmdrill.base.controls import printable
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.files import Content
from srmdrill.base.layouts import Layouts
from srmdrill.base.spool import Spool
from srmdrill.document import markdown
from srmdrill.document.html import Html
from srmdrill.document.typst import typst_data, typst_line
from srmdrill.paper.dealing import Paper
from srmdrill.paper.keyfile import Key
from srmdrill.paper.outline import Outline
from srmdrill.paper.pages import Format, View, grid_view, set_view, sheet_view, solutions_view

_GRID = 600
"""A long marking grid is set in parts of this many answers."""

_TYPST = Format(typst_data, typst_line)
_TAGGED = Format(partial(typst_data, tagged=True), partial(typst_line, tagged=True))
_MARKDOWN = Format(markdown.markdown, markdown.markdown_line)


def _html() -> Format:
    html = Html()
    return Format(html, lambda line: Markup(html.line(line)))


class Part(Struct, frozen=True):
    """One batch, as far as it can be printed alone."""

    sheets: Any
    solutions: Any
    singles: list[bytes]


class Printer(Protocol):
    def part(self, papers: list[Paper]) -> Part:
        """Print one batch. A worker process may do this, so all that it makes is in the part."""

    def add(self, part: Part) -> None: ...

    def finish(self, grid: list[View]) -> tuple[Content, Content]:
        """Return the worksheet and the key."""


def printer_for(layouts: Layouts, key: Key, outline: Outline, sheets: int) -> Printer:
    if outline.printing.format != "pdf":
        return _Text(layouts, key, outline)
    return (_OnePdf if sheets == 1 else _Pdf)(layouts, key, outline, sheets)


def _settings(layouts: Layouts, layout: str, key: Key, outline: Outline, write: Format) -> View:
    """Refuse a layout of the user's own that would silently leave things off a test."""
    settings, source = set_view(key.title, outline, write), layouts.path(layout).read_bytes()
    lists = {name: any(settings[name]) for name in ("worth", "sections")}
    needed = {name: settings[name] for name in ("instructions", "tables")} | lists
    if missing := [name for name, x in needed.items() if x and name.encode() not in source]:
        raise SrmdrillError(
            f"The layout {layouts.path(layout)} does not print `{missing[0]}`, which this set "
            "has. Delete it to use the built-in one, or move your changes into a new copy: "
            "srmdrill templates NEW-DIR"
        )
    return settings


class _Text:
    """Prints HTML or Markdown."""

    def __init__(self, layouts: Layouts, key: Key, outline: Outline) -> None:
        self._layouts, self._printing = layouts, outline.printing
        self._write = _html() if self._printing.format == "html" else _MARKDOWN
        layout = f"worksheet.{self._printing.format}.j2"
        self._settings = _settings(layouts, layout, key, outline, self._write)
        self._seed = printable(str(key.seed))
        self._sheets, self._solutions = list[View](), list[View]()
        layouts.environment.filters["md"] = markdown.escape

    def _render(self, name: str, **values: object) -> bytes:
        layout = f"{name}.{self._printing.format}.j2"
        return self._layouts.render(layout, **self._settings, **values).encode()

    def part(self, papers: list[Paper]) -> Part:
        sheets = [sheet_view(paper, self._write) for paper in papers]
        return Part(
            sheets,
            [solutions_view(x, self._write) for x in papers if not self._printing.grid_only],
            [self._render("worksheet", sheets=[x]) for x in sheets if self._printing.separate],
        )

    def add(self, part: Part) -> None:
        self._sheets += part.sheets
        self._solutions += part.solutions

    def finish(self, grid: list[View]) -> tuple[Content, Content]:
        key = self._render("key", sheets=self._solutions, grid=grid, seed=self._seed)
        return self._render("worksheet", sheets=self._sheets), key


class _Pdf:
    """Prints each batch as a PDF, and joins them. Only students' own files are tagged."""

    def __init__(self, layouts: Layouts, key: Key, outline: Outline, sheets: int) -> None:
        from srmdrill.document.pdf import Typesetter

        self._typesetter, self._printing = Typesetter(layouts), outline.printing
        self._settings = _settings(layouts, "worksheet.typ", key, outline, _TAGGED)
        self._seed, self._is_large = printable(str(key.seed)), sheets * len(outline.slots) > _GRID
        self._sheets, self._solutions = Spool(), Spool()

    def _worksheet(self, papers: list[Paper], *, tagged: bool = False) -> bytes:
        sheets = [sheet_view(paper, _TAGGED if tagged else _TYPST) for paper in papers]
        data = self._settings | {"sheets": sheets, "tagged": tagged}
        return self._typesetter.compile("worksheet.typ", data, tagged=tagged)

    def _key(self, grid: list[View], papers: list[Paper], *, tagged: bool = False) -> bytes:
        sheets = [solutions_view(paper, _TAGGED if tagged else _TYPST) for paper in papers]
        data = self._settings | {
            "sheets": sheets,
            "grid": grid,
            "seed": self._seed,
            "tagged": tagged,
        }
        return self._typesetter.compile("key.typ", data, tagged=tagged)

    def _free_memory(self) -> None:
        if self._is_large:
            self._typesetter.forget()

    def part(self, papers: list[Paper]) -> Part:
        self._free_memory()
        solutions = b"" if self._printing.grid_only else self._key([], papers)
        # Pages cut from the batch could carry other students' figures and letters with them.
        singles = [self._worksheet([x], tagged=True) for x in papers if self._printing.separate]
        return Part(self._worksheet(papers), solutions, singles)

    def add(self, part: Part) -> None:
        self._sheets.write(part.sheets)
        if part.solutions:
            self._solutions.write(part.solutions)

    def _grids(self, grid: list[View]) -> Iterable[bytes]:
        size = _GRID // len(self._settings["worth"]) or 1
        for i in range(0, len(grid), size):
            self._free_memory()
            yield self._key(grid[i : i + size], [])

    def finish(self, grid: list[View]) -> tuple[Content, Content]:
        from srmdrill.document.pdf import joined

        worksheet = joined(self._sheets, on_fresh_leaves=self._printing.duplex)
        return worksheet, joined(chain(self._grids(grid), self._solutions))


class _OnePdf(_Pdf):
    """Prints a set of one sheet. Nothing has to be joined, so both files are tagged."""

    def part(self, papers: list[Paper]) -> Part:
        solved = [] if self._printing.grid_only else papers
        key = self._key([*map(grid_view, papers)], solved, tagged=True)
        sheet = self._worksheet(papers, tagged=True)
        return Part(sheet, key, [sheet] if self._printing.separate else [])

    def finish(self, grid: list[View]) -> tuple[Content, Content]:
        return self._sheets, self._solutions
