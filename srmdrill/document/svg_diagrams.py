"""Trees, partitions and dendrograms are drawn in black and white."""

import re
from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
from textwrap import wrap

from msgspec import Struct

from srmdrill.document.axes import numeral, numerals, ticks
from srmdrill.document.canvas import (
    AXIS,
    GREYS,
    SIZE,
    Canvas,
    Pen,
    length,
    rectangle,
    signed,
)
from srmdrill.document.figures import Branch, Dendrogram, Partition, Point, Tree

_PAGE = 440
"""A sheet has this much width for a figure."""
_PHONE = 320
"""A phone shows this much without scrolling, so a tree is spread no wider."""
_GAP, _LINE = 8, SIZE * 1.1
_BRANCH, _LEADER = Pen(0.8), Pen(0.5, "#999999", "0.75 1.5")


class _Placed(Struct, frozen=True):
    """This is a node, with its children placed from its own line. Texts can have several lines."""

    label: str
    """This is the condition of the branch above the node, or else that of its own split."""
    box: str
    below: "list[tuple[float, _Placed]]"
    outline: list[tuple[float, float]]
    """This is how far it reaches to the left and the right, at each depth."""


def _leaves(branch: Branch) -> int:
    return 1 if isinstance(branch.below, str) else sum(map(_leaves, branch.below))


def _condition(branch: Branch, room: int) -> str:
    if len(branch.condition) <= room:
        return branch.condition
    test = wrap(branch.test, max(room, 12), break_long_words=False)
    return "\n".join([*wrap(branch.variable, room, break_long_words=False), *test])


def _place(node: Branch, letters: int, style: str) -> _Placed:
    """A label has `letters` to a line for each leaf below it."""
    room = letters * _leaves(node)
    lines = (wrap(x, letters, break_long_words=False) if x == node.below else [x] for x in node.box)
    box = re.sub(r"(?m)^-(?=\d)", "−", "\n".join(chain(*lines)))
    half_box = length(box) / 2 + 4
    children = () if isinstance(node.below, str) else node.below
    sides = [_place(each, letters, style) for each in children]
    if style == "branches":
        half = length(label := _condition(node, room)) / 2
        below, outline = _fork(*sides, least=0) if sides else ([], [(-half_box, half_box)])
    else:
        label = _condition(children[0], room) if children else ""
        half = max(half_box, length(label) / 2)
        below, outline = _fork(*sides, least=0.6 * half) if sides else ([], [])
    return _Placed(label, box, below, [(-half, half), *outline])


def _fork(
    *sides: _Placed, least: float
) -> tuple[list[tuple[float, _Placed]], list[tuple[float, float]]]:
    """Set two branches as close as they can be without touching, but `least` from the middle."""
    left, right = sides
    overlap = max(a[1] - b[0] for a, b in zip(left.outline, right.outline, strict=False))
    shift = max(least, (overlap + _GAP) / 2)
    below = [(-shift, left), (shift, right)]
    outline = []
    for depth in range(max(len(left.outline), len(right.outline))):
        ends = [
            x + end for x, each in below for row in each.outline[depth : depth + 1] for end in row
        ]
        outline.append((min(ends), max(ends)))
    return below, outline


def _height(text: str) -> float:
    return _LINE * len(text.splitlines())


def _stack(canvas: Canvas, text: str, x: float, top: float) -> float:
    """Write centred lines downwards from `top`, and return where they end."""
    for i, line in enumerate(text.splitlines()):
        canvas.write(line, x, top - _LINE * (i + 0.5))
    return top - _height(text)


def _draw_box(canvas: Canvas, text: str, x: float, top: float, fill: str = "none") -> float:
    bottom, half = top - _height(text) - 4, length(text) / 2 + 4
    canvas.polygon(rectangle(x - half, bottom, x + half, top), fill)
    _stack(canvas, text, x, top - 2)
    return bottom


def draw_tree(canvas: Canvas, tree: Tree, is_panel: bool) -> None:
    """Labels are set on more lines until the tree fits the page."""
    for letters in (40, 18, 14, 10, 6):
        root = _place(tree.root, letters, tree.style)
        width = max(x for _, x in root.outline) - min(x for x, _ in root.outline)
        if width <= _PAGE:
            break
    stretch = 1 if is_panel else min(1.3, max(1, _PHONE / width))
    if tree.style == "branches":
        _draw_branches(canvas, root, stretch)
    else:
        _draw_nodes(canvas, root, stretch, tree)


def _draw_branches(canvas: Canvas, root: _Placed, stretch: float) -> None:
    level, top = [(x * stretch, 0.0, each) for x, each in root.below], 0.0
    canvas.line((0, 0), (0, 8), pen=_BRANCH)
    while level:
        bottom = top - max(_height(each.label) for _, _, each in level) - 20
        for x, parent, each in level:
            canvas.line((parent, top), (x, top), (x, top - 8), pen=_BRANCH)
            under = _stack(canvas, each.label, x, top - 10)
            canvas.line((x, under - 2), (x, bottom), pen=_BRANCH)
            if not each.below:
                _draw_box(canvas, each.box, x, bottom)
        level = [(x + dx * stretch, x, child) for x, _, each in level for dx, child in each.below]
        top = bottom


def _draw_nodes(canvas: Canvas, root: _Placed, stretch: float, tree: Tree) -> None:
    """Each split's condition sits on its fork, below any box. Only rpart says which way is yes."""
    level, top = [(0.0, root)], 0.0
    while level:
        fork = top - max(_height(x.box) + 8 * bool(x.box) + _height(x.label) for _, x in level) - 3
        for x, each in level:
            fill = GREYS[2] if tree.style == "rpart" else "none"
            under = _draw_box(canvas, each.box, x, top, fill) if each.box else top
            if not each.below:
                continue
            label_top = fork + _height(each.label) + 2
            if under - label_top > 4:
                canvas.line((x, under), (x, label_top + 2), pen=_BRANCH)
            _stack(canvas, each.label, x, label_top)
            left, right = (x + dx * stretch for dx, _ in each.below)
            canvas.line(
                (left, fork - 14), (left, fork), (right, fork), (right, fork - 14), pen=_BRANCH
            )
            if tree.style == "rpart" and each is root:
                canvas.write(tree.sides[0], left - 3, fork - 5, "end", font_style="italic")
                canvas.write(tree.sides[1], right + 3, fork - 5, "start", font_style="italic")
        level = [(x + dx * stretch, child) for x, each in level for dx, child in each.below]
        top = fork - 14


def _spread(cuts: list[float], size: float, least: float) -> dict[float, float]:
    """Place the cuts to scale, except that none are closer than `least`."""
    gaps = (max(least, (b - a) / (cuts[-1] - cuts[0]) * size) for a, b in pairwise(cuts))
    return dict(zip(cuts, accumulate(gaps, initial=0.0), strict=True))


def draw_partition(canvas: Canvas, partition: Partition, is_panel: bool) -> None:
    (xs, ys), regions = partition.cuts, partition.regions
    across, up = signed(map(numeral, xs)), signed(map(numeral, ys))
    widest = max(map(length, [*across, *(each.label for each in regions)]))
    wide, high = (150, 100) if is_panel else (220, 150)
    x, y = _spread(xs, wide, widest + 6), _spread(ys, high, SIZE + 6)
    boxes = {each: (x[each.x0], y[each.y0], x[each.x1], y[each.y1]) for each in regions}
    for each in regions:
        if each.shaded:
            canvas.polygon(rectangle(*boxes[each]), GREYS[0], Pen(0))
    # A cut that does not reach an axis is led there by a faint line.
    for at in xs[1:-1]:
        reach = y[min(each.y0 for each in regions if each.x0 == at)]
        canvas.line((x[at], 0), (x[at], reach), pen=_LEADER)
    for at in ys[1:-1]:
        reach = x[min(each.x0 for each in regions if each.y0 == at)]
        canvas.line((0, y[at]), (reach, y[at]), pen=_LEADER)
    for each, (x0, y0, x1, y1) in boxes.items():
        canvas.write(
            each.label, (x0 + x1) / 2, (y0 + y1) / 2, backing=GREYS[0] if each.shaded else "#fff"
        )
        canvas.line((x0, y1), (x1, y1), (x1, y0), pen=AXIS)
    canvas.x_axis(x[xs[-1]], zip(x.values(), across, strict=True), partition.x)
    canvas.y_axis(y[ys[-1]], zip(y.values(), up, strict=True), partition.y)


def draw_dendrogram(canvas: Canvas, root: Dendrogram) -> None:
    leaves, heights = root.leaves, ticks([0, root.height or 1], 10)
    widest, scale = max(map(length, leaves)), 160 / heights[-1]
    turned = (widest + 6) * len(leaves) > _PAGE - 50
    step = 28 if turned else max(30, widest + 6)
    for height in heights[1:]:
        y = height * scale
        canvas.line((0, y), (step * len(leaves), y), pen=Pen(0.5, "#d9d9d9"))
    places = [height * scale for height in heights]
    canvas.y_axis(places[-1], zip(places, numerals(heights), strict=True), "Height")
    xs = (step * (i + 0.55) for i in range(len(leaves)))

    def draw(part: str | Dendrogram) -> Point:
        if isinstance(part, str):
            x = next(xs)
            canvas.write(
                part, x, -4 if turned else -9, "end" if turned else "middle", turned=turned
            )
            return x, 0
        (x0, y0), (x1, y1), y = draw(part.left), draw(part.right), part.height * scale
        canvas.line((x0, y0), (x0, y), (x1, y), (x1, y1), pen=Pen(1.1))
        return (x0 + x1) / 2, y

    draw(root)
    fusions = [each.height for each in root.fusions]
    for gap, (height, text) in enumerate(zip(fusions, numerals(fusions), strict=True)):
        # Below a fusion, the gap between its two sides is clear, if there is room for text.
        x, y = step * (gap + 1.05), height * scale
        if y > SIZE + 1:
            canvas.write(text, x, y - 6, size=8, fill="#4d4d4d", backing="#fff")
        else:
            canvas.write(text, x - 2, y + 5, "end", size=8, fill="#4d4d4d")


def draw_panels(canvas: Canvas, panels: Sequence[tuple[str, Canvas]]) -> None:
    """Set drawn panels under their titles, as many to a row as fit. A page shrinks a wide row."""
    x = y = tallest = 0.0
    for title, panel in panels:
        left, bottom, right, top = panel.bounds
        if x and x + right - left > 1.15 * _PAGE:
            x, y, tallest = 0, y - tallest - 3 * _LINE, 0
        canvas.write(title, x + (right - left) / 2, y + _LINE, font_weight="bold")
        canvas.place(panel, x - left, y - top)
        x, tallest = x + right - left + 2 * _GAP, max(tallest, top - bottom)
