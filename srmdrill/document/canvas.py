"""An SVG canvas grows to hold what is drawn on it. Lengths are in points, and y points up."""

from collections.abc import Iterable, Sequence
from math import ceil
from typing import Literal

import drawsvg
from msgspec import Struct

from srmdrill.document.columns import columns
from srmdrill.document.figures import Point

Ticks = Iterable[tuple[float, str]]
"""Each tick has a place along its axis, and a label."""

SIZE = 10
_FONTS = "'Libertinus Serif', 'Times New Roman', 'Liberation Serif', serif"
_NARROWED = "font-size-adjust: ch-width 0.5"
"""This scales any fallback font to about the width of those, so that labels still fit."""
_EMS = {
    character: width
    for width, characters in {
        0.27: " ',.:;ijl|",
        0.35: "!()-/I[\\]`frtJ",
        0.41: '"s',
        0.46: "?acez",
        0.5: "0123456789",
        0.6: "+<=>−≤≥×EFLPSTZ",
        0.8: "%&mw",
        0.95: "@MW",
    }.items()
    for character in characters
}
"""Those fonts set these characters wider or narrower than ordinary letters of their case."""
_MARGIN = 3


class Pen(Struct, frozen=True):
    width: float = 1
    colour: str = "#000"
    dashes: str | None = None
    """These are the lengths of a dash and of a gap, in turn."""


SOLID, AXIS = Pen(), Pen(0.7)
GREYS = "#d4d4d4", "#a3a3a3", "#efefef"
"""Shaded areas take these fills in turn."""


def length(text: str) -> float:
    """Estimate the width of the longest line. The reader's own fonts will set it."""
    return SIZE * max(
        sum(_EMS.get(each) or columns(each) * (0.72 if each.isupper() else 0.53) for each in line)
        for line in text.split("\n")
    )


def signed(labels: Iterable[str]) -> list[str]:
    return [label.replace("-", "−") for label in labels]


def rectangle(left: float, bottom: float, right: float, top: float) -> list[Point]:
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


class Canvas:
    def __init__(self) -> None:
        self._shapes: list[drawsvg.DrawingElement] = []
        self._reached: list[Point] = []

    def line(self, *points: Point, pen: Pen = SOLID) -> None:
        ends = None if pen.dashes else "square"
        self._path(points, pen, fill="none", stroke_linecap=ends)

    def polygon(self, corners: Sequence[Point], fill: str, pen: Pen = SOLID) -> None:
        self._path(corners, pen, fill=fill, close=True)

    def _path(self, points: Sequence[Point], pen: Pen, **style: object) -> None:
        self._reached += points
        numbers = (round(each, 2) for x, y in points for each in (x, -y))
        stroke = {"stroke": pen.colour, "stroke_width": pen.width, "stroke_dasharray": pen.dashes}
        self._shapes.append(drawsvg.Lines(*numbers, **stroke, **style))

    def circle(self, x: float, y: float, radius: float, fill: str) -> None:
        circle = drawsvg.Circle(round(x, 2), round(-y, 2), radius, fill=fill, stroke="#000")
        self._shapes.append(circle)

    def write(
        self,
        text: str,
        x: float,
        y: float,
        anchor: Literal["start", "middle", "end"] = "middle",
        *,
        size: float = SIZE,
        turned: bool = False,
        backing: str = "",
        **style: str,
    ) -> None:
        """Write one line, level with `y`. Turned text reads upwards; a backing hides lines."""
        if not text:
            return
        width = length(text) * size / SIZE
        start = -width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
        box = rectangle(start, -size / 2, start + width, size / 2)
        box = [(x - dy, y + dx) if turned else (x + dx, y + dy) for dx, dy in box]
        self._reached += box
        if backing:
            self.polygon(box, backing, Pen(0))
        if turned:
            style["transform"] = f"rotate(-90 {x:.2f} {-y:.2f})"
        baseline = round(x, 2), round(0.32 * size - y, 2)
        self._shapes.append(drawsvg.Text(text, size, *baseline, text_anchor=anchor, **style))

    def x_axis(self, width: float, ticks: Ticks, name: str) -> None:
        self.line((0, 0), (width, 0), pen=AXIS)
        for x, label in ticks:
            self.line((x, 0), (x, -3.2), pen=AXIS)
            self.write(label, x, -11)
        self.write(name, width / 2, -26)

    def y_axis(self, height: float, ticks: Ticks, name: str) -> None:
        self.line((0, 0), (0, height), pen=AXIS)
        widest = 0.0
        for y, label in ticks:
            self.line((0, y), (-3.2, y), pen=AXIS)
            self.write(label, -6, y, "end")
            widest = max(widest, length(label))
        self.write(name, -widest - 17, height / 2, turned=True)

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """These are the left, bottom, right and top of all that has been drawn."""
        xs, ys = zip(*self._reached, strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    def place(self, other: "Canvas", dx: float, dy: float) -> None:
        """Copy another canvas onto this one, with its origin moved to (dx, dy)."""
        self._reached += [(x + dx, y + dy) for x, y in rectangle(*other.bounds)]
        self._shapes.append(
            drawsvg.Group(other._shapes, transform=f"translate({dx:.2f} {-dy:.2f})")
        )

    def finish(self) -> tuple[str, int, int]:
        """Return the SVG, its width and its height."""
        left, bottom, right, top = self.bounds
        corner = round(left - _MARGIN, 2), round(-top - _MARGIN, 2)
        size = ceil(right - left) + 2 * _MARGIN, ceil(top - bottom) + 2 * _MARGIN
        style = {"font_family": _FONTS, "style": _NARROWED, "stroke_linejoin": "round"}
        sheet = drawsvg.Drawing(*size, origin=corner, **style)
        sheet.extend([drawsvg.Rectangle(*corner, *size, fill="#fff"), *self._shapes])
        return sheet.as_svg(header=""), *size
