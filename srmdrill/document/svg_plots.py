"""Plots are drawn in black and white."""

from collections.abc import Sequence
from itertools import cycle
from math import atan2, ceil, cos, dist, hypot, sin

from msgspec import Struct

from srmdrill.document.axes import extent, numerals, plot_ticks, x_numerals
from srmdrill.document.canvas import GREYS, SIZE, Canvas, Pen, length, rectangle, signed
from srmdrill.document.figures import Plot, Point, Series, in_pairs

Range = tuple[float, float]

_WIDE, _HIGH, _SQUARE = 270, 150, 210
_PANEL = 165, 120, 150
"""These are the same three lengths for a plot that shares the page's width with another."""
_COLUMNS = 56
"""This many digits fit along a wide plot."""
_PENS = (
    Pen(),
    Pen(dashes="6 2.5"),
    Pen(1.6, dashes="1.6 2.2"),
    Pen(2.6, "#9e9e9e"),
    Pen(dashes="7 2 1.2 2"),
    Pen(2.6, "#9e9e9e", "5.7 3.1"),
    Pen(2.2),
    Pen(2.2, dashes="4.4 2.6"),
)
_REFERENCE, _EDGE = Pen(0.7, "#737373", "2.8 2.1"), Pen(0.5, "#737373")
_SEGMENT = Pen(0.9, "#555", "1.2 1.4")
_SHAPES: tuple[Sequence[Point], ...] = (
    (),
    (),
    ((0, 1), (-1, -1), (1, -1)),
    ((-1, -1), (1, -1), (1, 1), (-1, 1)),
    ((-1, -1), (1, 1), (0, 0), (-1, 1), (1, -1), (0, 0)),
    ((0, 1.4), (1.4, 0), (0, -1.4), (-1.4, 0)),
    ((-1.2, 0), (1.2, 0), (0, 0), (0, 1.2), (0, -1.2), (0, 0)),
    ((0, -1), (-1, 1), (1, 1)),
)
"""Each series' mark has these corners. A mark with none is a circle."""
_AROUND = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))
_SAMPLE = 28
"""A line in the legend is this long."""


class _Layer(Struct, frozen=True):
    """A series has points on the canvas, and a pen and a mark that tell it from the others."""

    series: Series
    points: list[Point]
    pen: Pen | None
    mark: tuple[Sequence[Point], str] | None
    fill: str | None

    def draw(self, canvas: Canvas, line: Sequence[Point], marked: Sequence[Point]) -> None:
        if self.pen:
            canvas.line(*line, pen=self.pen)
        if self.mark:
            (shape, fill), size = (
                self.mark,
                2 if len(self.points) <= 40 or self.series.name else 1.4,
            )
            for x, y in marked:
                if shape:
                    canvas.polygon([(x + dx * size, y + dy * size) for dx, dy in shape], fill)
                else:
                    canvas.circle(x, y, size, fill)


def draw_plot(canvas: Canvas, plot: Plot, is_panel: bool) -> None:
    wide, high, square = _PANEL if is_panel else (_WIDE, _HIGH, _SQUARE)
    xs, ys = plot_ticks(plot, _COLUMNS * wide // _WIDE)
    width, height, (x0, x1), (y0, y1) = _window(plot, xs, ys, wide, high, square)
    if width < wide:
        columns = int(_COLUMNS * width / _WIDE * (xs[-1] - xs[0]) / (x1 - x0))
        xs = [x for x in plot_ticks(plot, columns)[0] if x0 <= x <= x1] or xs

    def across(x: float) -> float:
        return (x - x0) / (x1 - x0) * width

    def up(y: float) -> float:
        return (y - y0) / (y1 - y0) * height

    pens, marks, fills = iter(_PENS), zip(_SHAPES, cycle(["#000", "#fff"])), iter(GREYS)
    layers = [
        _Layer(
            each,
            [(across(x), up(y)) for x, y in each.points],
            next(pens) if each.is_line else None,
            None if each.kind in ("line", "arrows", "area", "segments") else next(marks),
            next(fills) if each.kind == "area" else None,
        )
        for each in plot.series
    ]
    for layer in layers:
        if layer.fill:
            canvas.polygon(layer.points, layer.fill, _EDGE)
    for level in plot.levels:
        canvas.line((0, y := up(level.at)), (width, y), pen=_REFERENCE)
        canvas.write(level.name, width + 4, y, "start")
    for upright in plot.uprights:
        canvas.line((x := across(upright.at), 0), (x, height), pen=_REFERENCE)
        canvas.write(upright.name, x, height + 8)
    canvas.x_axis(width, zip(map(across, xs), signed(x_numerals(plot, xs)), strict=True), plot.x)
    canvas.y_axis(height, zip(map(up, ys), signed(numerals(ys)), strict=True), plot.y)
    origin = across(0), up(0)
    for layer in sorted(layers, key=lambda each: bool(each.mark)):
        if layer.series.kind == "stems":
            canvas.line((0, origin[1]), (width, origin[1]), pen=Pen(0.5))
            for x, y in layer.points:
                canvas.line((x, origin[1]), (x, y))
        elif layer.series.kind == "arrows":
            for tip in layer.points:
                _draw_arrow(canvas, origin, tip)
        elif layer.series.kind == "segments":
            for ends in in_pairs(layer.points):
                canvas.line(*ends, pen=_SEGMENT)
        layer.draw(canvas, layer.points, layer.points)
    _draw_labels(canvas, layers, origin)
    if named := [each for each in layers if each.series.name]:
        _draw_legend(canvas, named, width, -41 if plot.x else -27)


def _window(
    plot: Plot, xs: list[float], ys: list[float], wide: int, high: int, square: int
) -> tuple[float, float, Range, Range]:
    """Return the width, the height and each axis's limits. Arrows keep their true angles."""
    across, up = extent(plot)
    across = [x + side * 5 * (xs[-1] - xs[0]) / wide for x in across for side in (-1, 1)]
    up = [y + side * 5 * (ys[-1] - ys[0]) / high for y in up for side in (-1, 1)]
    for each in plot.series:
        for x0, y0, text in zip(each.xs, each.ys, each.labels, strict=False):
            across += [
                x0 + side * (length(text) + 10) * (xs[-1] - xs[0]) / square for side in (-1, 1)
            ]
            up += [y0 + side * 16 * (ys[-1] - ys[0]) / high for side in (-1, 1)]
    x, y = (min(xs[0], *across), max(xs[-1], *across)), (min(ys[0], *up), max(ys[-1], *up))
    if not any(each.kind == "arrows" for each in plot.series):
        return wide, high, x, y
    scale = min((2 * wide - square) / (x[1] - x[0]), square / (y[1] - y[0]))

    def widened(ends: Range, least: float) -> Range:
        more = max(0, least / scale - (ends[1] - ends[0])) / 2
        return ends[0] - more, ends[1] + more

    x, y = widened(x, square), widened(y, high)
    return scale * (x[1] - x[0]), scale * (y[1] - y[0]), x, y


def _draw_arrow(canvas: Canvas, start: Point, tip: Point) -> None:
    angle = atan2(tip[1] - start[1], tip[0] - start[0])
    barbs = [(tip[0] - 4.8 * cos(x), tip[1] - 4.8 * sin(x)) for x in (angle - 0.42, angle + 0.42)]
    canvas.polygon([start, tip], "none", Pen(0.8))
    canvas.polygon([tip, *barbs], "#000", Pen(0.8))


def _draw_labels(canvas: Canvas, layers: list[_Layer], origin: Point) -> None:
    """Put each label on the first clear side of its point. An arrow's starts beyond its tip."""
    arrows = [each for each in layers if each.series.kind == "arrows"]
    taken, (x0, y0) = [point for each in layers for point in each.points], origin
    for x, y in (tip for each in arrows for tip in each.points):
        taken += [(x0 + (x - x0) * i / 12, y0 + (y - y0) * i / 12) for i in range(12)]
    for layer in (*arrows, *(each for each in layers if each not in arrows)):
        for (x, y), text in zip(layer.points, layer.series.labels, strict=False):
            sides, half, style = list(_AROUND), length(text) / 2, "normal"
            if layer in arrows:
                sides.sort(
                    key=lambda side: (side[0] * (x0 - x) + side[1] * (y0 - y)) / hypot(*side)
                )
                style = "italic"
            near = [each for each in taken if 0 < dist(each, (x, y)) < 2 * half + 30]
            places = [
                (x + dx * (half + 4 - abs(dy)), y + dy * (9 - 2 * abs(dx))) for dx, dy in sides
            ]
            covers = {at: [(at[0] + half * i / 3, at[1]) for i in range(-3, 4)] for at in places}
            clearance = {
                at: min([SIZE, *(dist(a, b) for a in cover for b in near)])
                for at, cover in covers.items()
            }
            place = max(places, key=clearance.__getitem__)
            taken += covers[place]
            canvas.write(text, *place, font_style=style)


def _draw_legend(canvas: Canvas, layers: list[_Layer], width: float, top: float) -> None:
    """Set the names in as few rows as will fit, centred below the plot."""
    sizes = [_SAMPLE + 5 + length(each.series.name) + 12 for each in layers]
    rows = ceil(len(layers) / max(1, (width + 50) // max(sizes)))
    count = ceil(len(layers) / rows)
    widths = [max(sizes[column::count]) for column in range(count)]
    for i, layer in enumerate(layers):
        row, column = divmod(i, count)
        x, y = (width - sum(widths) + 12) / 2 + sum(widths[:column]), top - row * (SIZE + 3)
        if layer.fill:
            canvas.polygon(rectangle(x + 8, y - 4, x + _SAMPLE, y + 4), layer.fill, _EDGE)
        layer.draw(canvas, [(x, y), (x + _SAMPLE, y)], [(x + _SAMPLE / 2, y)])
        canvas.write(layer.series.name, x + _SAMPLE + 5, y, "start")
