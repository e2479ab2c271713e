"""Bank text makes figures with these functions."""

from collections.abc import Callable
from itertools import chain, pairwise, product
from math import log10
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from srmdrill.base.errors import FormulaError
from srmdrill.document import figures
from srmdrill.document.axes import extent, numeral
from srmdrill.document.figures import Dendrogram, Panels, Partition, Plot, Series, Tree
from srmdrill.prose.arguments import label, number, rows, sized_list, whole
from srmdrill.prose.trees import MAX_LEAVES, MAX_NAME, tree

MAX_POINTS, MAX_LABELLED = 500, 20
MAX_SERIES = MAX_REFERENCES = 8
MAX_AREAS, MAX_PANELS = 3, 6
MAX_TITLE, MAX_LABEL = 48, 16


class _Guide(Struct, frozen=True):
    is_level: bool
    line: figures.Reference


def _series(kind: Any, xs: object, ys: object, name: object = "", labels: object = ()) -> Series:
    call = "line()" if kind == "marked" else f"{kind}()"
    least = {"line()": 2, "area()": 3}.get(call, 1)
    across = sized_list(xs, f"xs in {call}", least, MAX_LABELLED if labels else MAX_POINTS)
    up = sized_list(ys, f"ys in {call}", len(across), len(across))
    size = len(across) if labels or kind == "arrows" else 0
    texts = sized_list(labels, f"labels in {call}", size, size)
    return Series(
        kind,
        tuple(number(x, f"xs in {call}") for x in across),
        tuple(number(y, f"ys in {call}") for y in up),
        label(name, f"name in {call}", MAX_NAME),
        tuple(label(each, f"a label in {call}", MAX_LABEL) for each in texts),
    )


def points(xs: object, ys: object, name: object = "", labels: object = ()) -> Series:
    return _series("points", xs, ys, name, labels)


def line(xs: object, ys: object, name: object = "", marked: object = False) -> Series:
    return _series("marked" if marked else "line", xs, ys, name)


def stems(xs: object, ys: object) -> Series:
    return _series("stems", xs, ys)


def arrows(xs: object, ys: object, labels: object) -> Series:
    return _series("arrows", xs, ys, "", labels)


def area(xs: object, ys: object, name: object = "") -> Series:
    return _series("area", xs, ys, name)


def segments(xs: object, ys: object, to_xs: object, to_ys: object) -> Series:
    starts, ends = _series("segments", xs, ys), _series("segments", to_xs, to_ys)
    if len(starts.xs) != len(ends.xs):
        raise FormulaError("segments() needs four lists of one length. Correct them.")
    across, up = zip(*chain(*zip(starts.points, ends.points, strict=True)), strict=True)
    return Series("segments", across, up)


def level(y: object, name: object = "") -> _Guide:
    at = number(y, "y in level()")
    return _Guide(True, figures.Reference(at, label(name, "name in level()", MAX_NAME)))


def upright(x: object, name: object = "") -> _Guide:
    at = number(x, "x in upright()")
    return _Guide(False, figures.Reference(at, label(name, "name in upright()", MAX_NAME)))


def plot(
    *layers: object, x: object = "", y: object = "", log: object = False, y_span: object = ()
) -> Plot:
    series = [each for each in layers if isinstance(each, Series)]
    guides = [each for each in layers if isinstance(each, _Guide)]
    if not series or len(series) + len(guides) < len(layers):
        raise FormulaError(
            "plot() takes one or more of points(), line(), stems(), arrows(), segments() and "
            "area(), and any of level() and upright(). "
            "Write it as plot(points(xs, ys), x='Age', y='Cost')."
        )
    if len(series) > MAX_SERIES or len(guides) > MAX_REFERENCES:
        raise FormulaError(
            f"a plot can have {MAX_SERIES} layers of data and {MAX_REFERENCES} reference lines. "
            "Split it in two."
        )
    if sum(each.kind == "area" for each in series) > MAX_AREAS:
        raise FormulaError(f"a plot can have {MAX_AREAS} shaded areas. Leave one unshaded.")
    what = "y_span in plot()"
    figure = Plot(
        tuple(series),
        tuple(each.line for each in guides if each.is_level),
        tuple(each.line for each in guides if not each.is_level),
        label(x, "x in plot()", MAX_TITLE),
        label(y, "y in plot()", MAX_TITLE),
        y_span=tuple(number(each, what) for each in sized_list(y_span, what, 0, 2)),
    )
    return _logarithmic(figure) if log else figure


def _logarithmic(figure: Plot) -> Plot:
    if min(extent(figure)[0]) <= 0:
        raise FormulaError("plot() with log=true needs every x above 0, and no arrows. Correct it.")
    series = tuple(replace(each, xs=tuple(map(log10, each.xs))) for each in figure.series)
    uprights = tuple(replace(each, at=log10(each.at)) for each in figure.uprights)
    return replace(figure, series=series, uprights=uprights, log=True)


def partition(regions: object, x: object = "", y: object = "", shaded: object = ()) -> Partition:
    what, dark = (
        "regions in partition()",
        sized_list(shaded, "shaded in partition()", 0, MAX_LEAVES),
    )
    boxes = []
    for name, *edges in rows(regions, what, "label, x0, x1, y0, y1", 1, MAX_LEAVES):
        x0, x1, y0, y1 = (number(each, what) for each in edges)
        text = label(name, "a label in partition()", 12)
        boxes.append(figures.Region(text, x0, x1, y0, y1, name in dark))
    titles = label(x, "x in partition()", MAX_TITLE), label(y, "y in partition()", MAX_TITLE)
    figure = Partition(tuple(boxes), *titles)
    for each in figure.regions:
        if each.x0 >= each.x1 or each.y0 >= each.y1:
            raise FormulaError(f"the region {each.label!r} is empty. Make x0 < x1 and y0 < y1.")
    for (x0, x1), (y0, y1) in product(*map(pairwise, figure.cuts)):
        over = [r for r in figure.regions if r.x0 <= x0 < r.x1 and r.y0 <= y0 < r.y1]
        if len(over) != 1:
            raise FormulaError(
                f"{len(over)} regions in partition() cover x from {numeral(x0)} to {numeral(x1)}, "
                f"y from {numeral(y0)} to {numeral(y1)}. Make them fill a rectangle, once."
            )
    return figure


def dendrogram(merges: object, labels: object) -> Dendrogram:
    names = sized_list(labels, "labels in dendrogram()", 2, MAX_LEAVES)
    n = len(names)
    clusters: dict[int, str | Dendrogram] = {
        i: label(name, "a label in dendrogram()", MAX_LABEL) for i, name in enumerate(names, 1)
    }
    steps = rows(merges, "merges in dendrogram()", "left, right, height", n - 1, n - 1)
    for i, (*sides, at) in enumerate(steps, 1):
        what, parts = f"merge {i} in dendrogram()", []
        for side in (whole(each, f"a cluster of {what}", 1, n + i - 1) for each in sides):
            if side not in clusters:
                raise FormulaError(
                    f"{what} joins cluster {side}, which has been joined already. "
                    f"Name the cluster that holds it: merge i makes cluster {n} + i."
                )
            parts.append(clusters.pop(side))
        height = number(at, what)
        if height < max([0, *(each.height for each in parts if isinstance(each, Dendrogram))]):
            raise FormulaError(f"{what} is below zero, or below a cluster that it joins. Raise it.")
        clusters[n + i] = root = Dendrogram(parts[0], parts[1], height)
    return root


def panels(*parts: object, titles: object = ()) -> Panels:
    drawn = [each for each in parts if isinstance(each, Plot | Tree | Partition | Dendrogram)]
    if len(drawn) < len(parts) or not 2 <= len(drawn) <= MAX_PANELS:
        raise FormulaError(
            f"panels() takes 2 to {MAX_PANELS} plots, trees, partitions or dendrograms. "
            "Write it as panels(plot(...), plot(...), titles=['Scaled', 'Unscaled'])."
        )
    names = titles or ["I", "II", "III", "IV", "V", "VI"][: len(drawn)]
    given = sized_list(names, "titles in panels()", len(drawn), len(drawn))
    texts = (label(each, "a title in panels()", MAX_NAME) for each in given)
    return Panels(tuple(zip(texts, drawn, strict=True)))


_LAYERS = points, line, stems, arrows, area, segments, level, upright
FIGURES: dict[str, Callable[..., object]] = {
    each.__name__: each for each in (*_LAYERS, plot, tree, partition, dendrogram, panels)
}
