"""Figures are plain data. Each one's `alt` says what it is, and never what it shows."""

import zlib
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from srmdrill.base.controls import CONTROLS
from srmdrill.base.errors import FormulaError

MAX_PNG_BYTES = 1_000_000
MAX_PNG_SIDE = 2_400
MAX_TEXT_LINES, MAX_TEXT_COLUMNS = 40, 76

Point = tuple[float, float]


class Series(Struct, frozen=True):
    """A series is data in a plot. A `marked` line has a mark at each of its points."""

    kind: Literal["points", "line", "marked", "stems", "arrows", "area", "segments"]
    xs: tuple[float, ...]
    ys: tuple[float, ...]
    name: str = ""
    labels: tuple[str, ...] = ()

    @property
    def is_line(self) -> bool:
        return self.kind in ("line", "marked")

    @property
    def points(self) -> list[Point]:
        return list(zip(self.xs, self.ys, strict=True))


def in_pairs(points: list[Point]) -> list[tuple[Point, Point]]:
    """A series of segments lists the two ends of each in turn."""
    return list(zip(points[::2], points[1::2], strict=True))


class Reference(Struct, frozen=True):
    """This dashed line runs right across a plot."""

    at: float
    name: str = ""


class Plot(Struct, frozen=True, cache_hash=True, tag=True):
    series: tuple[Series, ...]
    levels: tuple[Reference, ...] = ()
    uprights: tuple[Reference, ...] = ()
    x: str = ""
    y: str = ""
    log: bool = False
    """Whether the horizontal axis is logarithmic. Each x is then held as its base-10 logarithm."""
    y_span: tuple[float, ...] = ()
    """The vertical axis also reaches these values, so that two plots can share a scale."""

    @property
    def alt(self) -> str:
        return f"A plot of {self.y} against {self.x}" if self.x and self.y else "A plot"

    def crossings(self, x: float) -> Iterator[tuple[str, float]]:
        """Yield the name of each named line that reaches `x`, and its height there."""
        for series in (each for each in self.series if each.is_line and each.name):
            for (x0, y0), (x1, y1) in pairwise(series.points):
                if min(x0, x1) <= x <= max(x0, x1) and x0 != x1:
                    yield series.name, y1 if x == x1 else y0 + (y1 - y0) * (x - x0) / (x1 - x0)
                    break


class Branch(Struct, frozen=True):
    """A condition, such as "Age" and "< 40", leads to a prediction or to a further split."""

    variable: str
    test: str
    below: "str | tuple[Branch, ...]"
    notes: tuple[str, ...] = ()

    @property
    def condition(self) -> str:
        return f"{self.variable} {self.test}"

    @property
    def box(self) -> list[str]:
        """List the lines in the box of the node below: any prediction, then the notes."""
        return (
            [self.below, *self.notes]
            if self.below and isinstance(self.below, str)
            else [*self.notes]
        )


class Tree(Struct, frozen=True, cache_hash=True, tag=True):
    branches: tuple[Branch, ...]
    style: Literal["branches", "nodes", "rpart"] = "branches"
    """Unless the branches are labelled, each split shows only the condition of its left branch."""
    notes: tuple[str, ...] = ()
    alt = "A decision tree"

    @property
    def root(self) -> Branch:
        return Branch("", "", self.branches, self.notes)

    @property
    def sides(self) -> tuple[str, str]:
        """These words tell a split's two branches apart when they have no labels."""
        return ("yes", "no") if self.style == "rpart" else ("left", "right")


class Region(Struct, frozen=True):
    label: str
    x0: float
    x1: float
    y0: float
    y1: float
    shaded: bool = False


class Partition(Struct, frozen=True, cache_hash=True, tag=True):
    regions: tuple[Region, ...]
    x: str = ""
    y: str = ""
    alt = "A rectangle divided into regions"

    @property
    def cuts(self) -> tuple[list[float], list[float]]:
        """List every edge along each axis, in order."""
        xs = {x for each in self.regions for x in (each.x0, each.x1)}
        ys = {y for each in self.regions for y in (each.y0, each.y1)}
        return sorted(xs), sorted(ys)


class Dendrogram(Struct, frozen=True, cache_hash=True, tag=True):
    """Each side of the last fusion is a leaf's label or an earlier fusion."""

    left: "str | Dendrogram"
    right: "str | Dendrogram"
    height: float
    alt = "A dendrogram"

    @property
    def leaves(self) -> list[str]:
        """List the leaves' labels, from left to right."""
        sides = self.left, self.right
        return [x for side in sides for x in ([side] if isinstance(side, str) else side.leaves)]

    @property
    def fusions(self) -> list["Dendrogram"]:
        """List the fusion that first joins each leaf to the next one, from left to right."""
        left, right = ([] if isinstance(x, str) else x.fusions for x in (self.left, self.right))
        return [*left, self, *right]


class Panels(Struct, frozen=True, cache_hash=True, tag=True):
    """These figures stand side by side, each under its title."""

    panels: tuple[tuple[str, Plot | Tree | Partition | Dendrogram], ...]

    @property
    def alt(self) -> str:
        return f"{len(self.panels)} figures side by side"


class Image(Struct, frozen=True, cache_hash=True, tag=True):
    """An author's own picture comes with the text that a terminal shows in its place."""

    png: bytes
    text: str
    alt = "A figure"

    def __post_init__(self) -> None:
        pixels(self.png)
        lines = self.text.splitlines()
        if not self.text.strip():
            raise FormulaError("an image needs a text that can stand for it in a terminal. Add it.")
        if found := CONTROLS.search(self.text):
            raise FormulaError(
                f"an image's text has the control character {found[0]!r}. Remove it."
            )
        if len(lines) > MAX_TEXT_LINES or len(self.text) > MAX_TEXT_LINES * MAX_TEXT_COLUMNS:
            raise FormulaError(f"an image's text fills over {MAX_TEXT_LINES} lines. Shorten it.")


@lru_cache(maxsize=32)  # Every variant of a question makes its image again.
def pixels(png: bytes) -> tuple[int, int]:
    """Return the width and height of a PNG, which must be whole and within the limits."""
    from png import Error, Reader

    if len(png) > MAX_PNG_BYTES:
        raise FormulaError(f"the image is over {MAX_PNG_BYTES:,} bytes. Save it smaller.")
    try:
        (header := Reader(bytes=png)).preamble()
        if max(size := (header.width, header.height)) > MAX_PNG_SIDE:
            raise FormulaError(
                f"the image has a side of over {MAX_PNG_SIDE:,} pixels. Save it smaller."
            )
        packed = b"".join(data for kind, data in Reader(bytes=png).chunks() if kind == b"IDAT")
        needed = header.height * (header.row_bytes + 1)
        if needed and len(zlib.decompressobj().decompress(packed, needed)) == needed:
            return size
    except (Error, EOFError, AttributeError, zlib.error):
        pass
    raise FormulaError("the image is not a whole PNG file. Save it again as PNG.")


Figure = Plot | Tree | Partition | Dendrogram | Panels | Image
