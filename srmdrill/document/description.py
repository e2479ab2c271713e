"""Figures and maths are put in words, for people who cannot see them.

A description gives what a sighted reader can read off the figure, and draws no conclusion from it.
"""

from collections.abc import Iterator, Sequence
from math import ceil, hypot, isclose, log10

from msgspec import Struct
from msgspec.structs import replace

from srmdrill.document.axes import antilog, extent, numeral, numerals, ticks
from srmdrill.document.blocks import Picture
from srmdrill.document.figures import (
    Branch,
    Dendrogram,
    Figure,
    Panels,
    Partition,
    Plot,
    Reference,
    Tree,
)
from srmdrill.formula.notations import PLAIN

SPOKEN = replace(
    PLAIN,
    signs={**PLAIN.signs, "-": " − ", "|": " given ", "...": "and so on"},
    forms={
        **PLAIN.forms,
        "beside": " {}",
        "neg": "−{}",
        "^": "{} to the power {}",
        "_": "{} sub {}",
        "hat": "{} hat",
        "bar": "{} bar",
        "prime": "{} prime",
        "factorial": "{} factorial",
        "sqrt": "square root of {}",
        "abs": "absolute value of ({})",
        "sum": "sum of {0}",
        "sum over": "sum over {1} of {0}",
        "sum between": "sum from {1} = {2} to {3} of {0}",
        "matrix": "matrix with rows {}",
    },
)
"""This is plain notation, with words for the marks that a screen reader passes over in silence."""

_KINDS = {
    "points": "Points{} at",
    "line": "A line{} through",
    "marked": "A line{} with marks at",
    "stems": "Spikes{} from zero to",
    "arrows": "Arrows{} from the origin to",
    "segments": "Dotted segments{}, each between the next two of",
    "area": "A shaded area{} with corners, in order, at",
}
_VISIBLE_BEND = 1 / 250
"""A bend in a line is left out if it is a smaller share of the axes than this."""


def description(figure: Figure) -> list[str]:
    """Return the figure's data as sentences. They follow its `alt`, which says what it is."""
    match figure:
        case Plot():
            return [*_plot(figure)]
        case Tree(style="branches"):
            return ["Its leaves are listed from left to right.", *_paths(figure.branches)]
        case Tree():
            return [
                "Each node is named by the branches that lead to it.",
                *_nodes(figure.root, figure.sides),
            ]
        case Partition():
            return [*_partition(figure)]
        case Dendrogram():
            return [*_dendrogram(figure)]
        case Panels(panels):
            return [
                x for title, each in panels for x in (f"{title}: {each.alt}.", *description(each))
            ]
    return figure.text.splitlines()


def full_alt(figure: Figure) -> str:
    """Return all that is said of a figure as one text, for formats that have only alt text."""
    return " ".join([f"{figure.alt}.", *description(figure)])


def picture_alt(picture: Picture) -> str:
    """Each row's marks only show its count, so the counts are given in their place."""
    rows = (" ".join(filter(None, (row.label, row.count, row.note))) for row in picture.rows)
    return f"A chart of counts: {'; '.join(rows)}."


class _Axis(Struct, frozen=True):
    span: float
    references: Sequence[Reference]
    log: bool

    @classmethod
    def around(cls, values: Sequence[float], references: Sequence[Reference], log: bool) -> "_Axis":
        low, *_, high = ticks(values, 7)
        return cls(high - low, references, log)

    def rounded(self, value: float) -> str:
        """Round to about a hundredth of the axis or finer, which is what the eye can do."""
        if self.log:
            return antilog(value)
        places = 3 - ceil(log10(self.span))
        text = f"{round(value, places):z.{max(places, 0)}f}"
        text = text.rstrip("0").rstrip(".") if "." in text else text
        return text.replace("-", "−")

    def read(self, value: float) -> str:
        """Rounding must not put a value on a reference line that it only comes near."""
        text = self.rounded(value)
        near = [each.at for each in self.references if self.rounded(each.at) == text]
        if not near or any(isclose(value, at, abs_tol=self.span * 1e-9) for at in near):
            return text
        return f"just {'above' if value > near[0] else 'below'} {text}"


def _plot(plot: Plot) -> Iterator[str]:
    xs, ys = extent(plot)
    across, up = _Axis.around(xs, plot.uprights, plot.log), _Axis.around(ys, plot.levels, False)
    yield f"Each point is given as ({plot.x or 'across'}, {plot.y or 'up'})."
    if plot.log:
        yield "The horizontal axis has a logarithmic scale."
    for level in plot.levels:
        yield f"A dashed horizontal line{_named(level.name)} at {up.rounded(level.at)}."
    for series in plot.series:
        points = series.points
        is_ordered = series.is_line or series.kind in ("area", "segments")
        if series.kind in ("line", "area"):
            points = _corners(points, across.span, up.span)
        labelled = [*zip(points, series.labels or [""] * len(points), strict=True)]
        places = (
            f"({across.read(x)}, {up.read(y)}){_named(label)}"
            # The order in which an author lists points does not show, and may be the answer's.
            for (x, y), label in (labelled if is_ordered else sorted(labelled))
        )
        yield f"{_KINDS[series.kind].format(_named(series.name))} {'; '.join(places)}."
    for upright in plot.uprights:
        line = f"A dashed vertical line{_named(upright.name)} at {across.rounded(upright.at)}"
        crossings = [f"{name} at {up.read(y)}" for name, y in plot.crossings(upright.at)]
        yield f"{line} crosses {'; '.join(crossings)}." if crossings else f"{line}."


def _named(name: str) -> str:
    return f" labeled {name}" if name else ""


def _corners(
    points: list[tuple[float, float]], width: float, height: float
) -> list[tuple[float, float]]:
    """Keep the points that shape a line, by the method of Ramer, Douglas and Peucker."""
    (x0, y0), (x1, y1) = points[0], points[-1]
    dx, dy = (x1 - x0) / width, (y1 - y0) / height

    def distance(i: int) -> float:
        x, y = (points[i][0] - x0) / width, (points[i][1] - y0) / height
        if 0 < x < dx:  # Heights are read upwards, so a bend counts even where a line is steep.
            return abs(y - x * dy / dx)
        along = min(1, max(0, (x * dx + y * dy) / (dx * dx + dy * dy or 1)))
        return hypot(x - along * dx, y - along * dy)

    middle = len(points) // 2
    far = max(range(len(points)), key=lambda i: (round(distance(i), 9), -abs(i - middle)))
    if distance(far) < _VISIBLE_BEND:
        return [points[0], points[-1]]
    return _corners(points[: far + 1], width, height)[:-1] + _corners(points[far:], width, height)


def _paths(branches: Sequence[Branch], *above: str) -> Iterator[str]:
    for branch in branches:
        path = *above, branch.condition
        if isinstance(branch.below, str):
            yield f"{', then '.join(path)}: the leaf is {', '.join(branch.box)}."
        else:
            yield from _paths(branch.below, *path)


def _nodes(node: Branch, sides: tuple[str, str], *path: str) -> Iterator[str]:
    place, box = ", then ".join(path).capitalize() or "The root", ", ".join(node.box)
    if isinstance(node.below, str):
        yield f"{place}: the leaf is {box}."
        return
    split = f"a split labeled {node.below[0].condition}"
    yield f"{place}: {box}, above {split}." if box else f"{place}: {split}."
    for side, child in zip(sides, node.below, strict=True):
        yield from _nodes(child, sides, *path, side)


def _partition(partition: Partition) -> Iterator[str]:
    for each in sorted(partition.regions, key=lambda each: (each.x0, each.y0)):
        x0, x1, y0, y1 = map(numeral, (each.x0, each.x1, each.y0, each.y1))
        region = "shaded region" if each.shaded else "region"
        yield (
            f"The {region}{_named(each.label)} has {partition.x or 'x'} from {x0} to {x1}, "
            f"and {partition.y or 'y'} from {y0} to {y1}."
        )


def _dendrogram(root: Dendrogram) -> Iterator[str]:
    def side(part: str | Dendrogram) -> str:
        return part if isinstance(part, str) else f"the cluster ({', '.join(part.leaves)})"

    yield f"From left to right, the leaves are {', '.join(root.leaves)}."
    fusions = sorted(root.fusions, key=lambda each: (each.height, len(each.leaves)))
    for each, height in zip(fusions, numerals([x.height for x in fusions]), strict=True):
        yield f"At height {height}, {side(each.left)} joins {side(each.right)}."
