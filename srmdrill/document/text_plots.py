"""A plot in text is coarse, so the values that a question may turn on are listed below it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from srmdrill.document.axes import numerals, plot_ticks, x_numerals
from srmdrill.document.cells import SHADES, Cell, Cells, titled
from srmdrill.document.columns import GLUE, columns, wrapped
from srmdrill.document.figures import Plot, Series, in_pairs

_SYMBOLS = "●○×+#*=@"
_TRAIL, _LEVEL, _UPRIGHT, _SHARED, _MIXED = "·", "╌", "╎", "≡", "◐"
_SEGMENT = ":"
_MOST_LISTED, _MOST_STEMS = 12, 30


def plot_lines(plot: Plot, width: int) -> list[str]:
    symbols = _symbols(plot.series)
    notes = [line for note in _notes(plot, symbols) for line in wrapped(note, width, "", "  ")]
    sketch = _Sketch(plot, width, rows=max(11, 13 - len(notes)))
    for series, symbol in zip(plot.series, symbols, strict=True):
        sketch.trail(series, symbol)
    classes: dict[Cell, str] = {}
    for series, symbol in zip(plot.series, symbols, strict=True):
        if series.kind not in ("line", "area", "segments"):
            cells = dict.fromkeys(map(sketch.cell, series.xs, series.ys), symbol)
            if series.kind == "points" and series.name and not _is_listed(series):
                cells |= dict.fromkeys(cells.keys() & classes.keys(), _MIXED)
                classes |= cells
            sketch.cells.marks |= cells
    labels: dict[Cell, list[str]] = {}
    for series in plot.series:
        for x, y, label in zip(series.xs, series.ys, series.labels, strict=False):
            labels.setdefault(sketch.cell(x, y), []).append(label)
    for cell, texts in labels.items():
        sketch.label(cell, ",".join(texts))
    for series, symbol in reversed([*zip(plot.series, symbols, strict=True)]):
        if series.kind == "area":
            sketch.shade(series, symbol)
    if _MIXED in classes.values():
        notes.insert(0, f"{_MIXED} where points of different kinds meet")
    if _SHARED in sketch.cells.marks.values():
        notes.insert(0, f"{_SHARED} where lines cross or run together")
    return titled(sketch.framed(), plot.x, plot.y, width) + notes


def _symbols(series: Sequence[Series]) -> list[str]:
    """A series named by one letter or digit is drawn with it. A guide among points is dotted."""
    names = [each.name for each in series]
    has_points = any(each.kind == "points" for each in series)

    spares, shades = iter(_SYMBOLS), iter(SHADES)

    def symbol(each: Series) -> str:
        if each.kind == "area":
            return next(shades)
        name, spare = each.name, next(spares)
        if has_points and each.kind == "line" and not name:
            return _TRAIL
        is_letter = len(name) == columns(name) == names.count(name) == 1 and name.isalnum()
        return name if is_letter else spare

    return [*map(symbol, series)]


class _Sketch:
    """Every tick falls exactly on a row or a column. Row 0 and column 0 hold the lowest ones."""

    def __init__(self, plot: Plot, width: int, rows: int) -> None:
        self.plot, self.cells = plot, Cells()
        margin = max(map(len, numerals(plot_ticks(plot, width)[1]))) + 8
        room = min(width, 72) - margin
        self.xs, self.ys = plot_ticks(plot, room)
        self.wide = (len(self.xs) - 1) * max(1, room // (len(self.xs) - 1))
        self.high = (len(self.ys) - 1) * max(2, (rows + 1) // (len(self.ys) - 1))
        self.last = room + 2
        for level in plot.levels:
            row = self._row(level.at)
            self.cells.marks |= {(row, i): _LEVEL for i in range(-1, self.wide + 1)}
        for upright in plot.uprights:
            column = self._column(upright.at)
            self.cells.marks |= {(-i, column): _UPRIGHT for i in range(self.high + 1)}

    def _column(self, x: float) -> int:
        return round((x - self.xs[0]) / (self.xs[-1] - self.xs[0]) * self.wide)

    def _row(self, y: float) -> int:
        return -round((y - self.ys[0]) / (self.ys[-1] - self.ys[0]) * self.high)

    def cell(self, x: float, y: float) -> Cell:
        """A mark is on a reference line only if it equals it, and else on its own side.

        Zero is left out, since residuals near it would seem larger than they are.
        """
        column = self._column(x)
        if near := [each.at for each in self.plot.uprights if self._column(each.at) == column]:
            column += (x > max(near)) - (x < min(near))
        return self._beside(y, [each.at for each in self.plot.levels if each.at]), column

    def _beside(self, y: float, levels: list[float]) -> int:
        row = self._row(y)
        near = [each for each in levels if self._row(each) == row]
        return row + (y < min(near, default=y)) - (y > max(near, default=y))

    def trail(self, series: Series, symbol: str) -> None:
        """Draw the lines, stems or arrow shafts of a series."""
        points, marks = series.points, self.cells.marks
        if series.kind == "stems":
            base = self._row(0)
            marks |= {(base, i): "─" for i in range(-1, self.wide + 1)}
            for row, column in (self.cell(*each) for each in points):
                marks |= {(i, column): "│" for i in range(min(row, base) + 1, max(row, base))}
        elif series.kind == "arrows":
            marks |= {cell: _TRAIL for tip in points for cell in self._between((0, 0), tip)}
        elif series.kind == "segments":
            cells = (cell for ends in in_pairs(points) for cell in self._between(*ends))
            marks |= {cell: _SEGMENT for cell in cells if cell not in marks}
        elif series.is_line:
            path = dict.fromkeys(cell for ends in pairwise(points) for cell in self._between(*ends))
            mark = symbol if series.kind == "line" else _TRAIL
            for cell in path:
                if marks.get(cell, _TRAIL) in (_TRAIL, _LEVEL, _UPRIGHT):
                    marks[cell] = mark
                elif mark != _TRAIL:
                    marks[cell] = _SHARED

    def shade(self, series: Series, symbol: str) -> None:
        """Fill the empty cells of an area. Each row enters and leaves it at the edges it meets."""
        (bottom, *_, top), corners = self.ys, series.points
        edges = [*pairwise([*corners, corners[0]])]
        for row in range(self.high + 1):
            # The first and last rows are moved a little inwards, to count as within the area.
            y = bottom + (top - bottom) * min(max(row, 0.01), self.high - 0.01) / self.high
            met = sorted(
                self._column(x0 + (x1 - x0) * (y - y0) / (y1 - y0))
                for (x0, y0), (x1, y1) in edges
                if (y0 <= y) != (y1 <= y)
            )
            for start, end in zip(met[::2], met[1::2], strict=True):
                for column in range(start, end + 1):
                    self.cells.marks.setdefault((-row, column), symbol)

    def _between(self, start: tuple[float, float], end: tuple[float, float]) -> Iterator[Cell]:
        """A line keeps off a level at zero until it gets there, which tells lasso from ridge."""
        (x0, y0), (x1, y1) = start, end
        zero = [each.at for each in self.plot.levels if not each.at]
        steps = max(abs(self._row(y1) - self._row(y0)), abs(self._column(x1) - self._column(x0)), 1)
        for share in (i / steps for i in range(steps + 1)):
            x, y = x0 + (x1 - x0) * share, y0 + (y1 - y0) * share
            yield self._beside(y, zero), self._column(x)

    def label(self, cell: Cell, text: str) -> None:
        """Write a label beside its point, if there is room. It is listed below in any case."""
        (row, column), size = cell, columns(text)
        for start in (column + 1, column - size):
            needed = {*range(start - 1, start + size + 1)} - {column}
            under = {self.cells.marks.get((row, i), _TRAIL) for i in needed}
            if -1 <= start <= self.last - size and under <= {_TRAIL, _LEVEL, _UPRIGHT}:
                self.cells.write(row, start, text)
                return

    def framed(self) -> list[str]:
        cells, rows = self.cells, [row for row, _ in self.cells.marks]
        bottom = max(0, *rows) + 1
        cells.rule((min(-self.high, *rows), -2), (bottom, -2), (bottom, self.wide + 1))
        for y, label in zip(self.ys, numerals(self.ys), strict=True):
            cells.write(self._row(y), -2, f"{label} ┤", 1)
        labels = x_numerals(self.plot, self.xs)
        cells.axis(bottom, zip(map(self._column, self.xs), labels, strict=True))
        return cells.lines()


def _notes(plot: Plot, symbols: list[str]) -> Iterator[str]:
    levels = [each.at for each in plot.levels]
    heights = [y for each in plot.series if _is_listed(each) for y in each.ys] + levels
    heights += [y for each in plot.uprights for _, y in plot.crossings(each.at)]
    shown = dict(zip(heights, numerals(heights), strict=True)) if heights else {}
    key = [
        f"{symbol} {each.name}"
        for each, symbol in zip(plot.series, symbols, strict=True)
        if each.name not in ("", symbol) and not _is_listed(each)
    ]
    guides = [each for each in plot.levels if each.at or each.name]
    key += [f"{_LEVEL * 2} {_named(each.name, shown[each.at])}" for each in guides]
    if key:
        yield _parted(key, "   ")
    named = [each for each in plot.series if each.is_line and each.name and not _is_listed(each)]
    if len(named) > 2:  # So many are hard to follow from end to end.
        ends = iter(numerals([y for each in named for y in (each.ys[0], each.ys[-1])]))
        runs = [f"{each.name} {next(ends)} to {next(ends)}" for each in named]
        yield f"From end to end: {_parted(runs, ', ')}"
    for upright in plot.uprights:
        crossed = [f"{name} = {shown[y]}" for name, y in plot.crossings(upright.at)]
        at = _named(upright.name, x_numerals(plot, [upright.at])[0])
        yield f"{_UPRIGHT} {at}, where {_parted(crossed, ', ')}" if crossed else f"{_UPRIGHT} {at}"
    labelled = {(each.xs, each.ys) for each in plot.series if each.labels}
    for series, symbol in zip(plot.series, symbols, strict=True):
        if _is_listed(series) and (series.labels or (series.xs, series.ys) not in labelled):
            title = symbol if series.name in ("", symbol) else f"{symbol} {series.name}"
            yield f"{title} {_values(plot, series, [shown[y] for y in series.ys])}"


def _is_listed(series: Series) -> bool:
    most = _MOST_STEMS if series.kind == "stems" else _MOST_LISTED
    return bool(series.labels) or (
        series.kind not in ("line", "segments") and len(series.xs) <= most
    )


def _named(name: str, value: str) -> str:
    return f"{name} (at {value})" if name else f"at {value}"


def _parted(items: Sequence[str], separator: str) -> str:
    return separator.join(item.replace(" ", GLUE) for item in items)


def _values(plot: Plot, series: Series, ys: list[str]) -> str:
    xs = x_numerals(plot, series.xs)
    labels = series.labels or [""] * len(xs)
    if [*labels] == ys:  # They repeat the heights.
        labels = [""] * len(xs)
    points = [f"{label} ({x}, {y})".lstrip() for label, x, y in zip(labels, xs, ys, strict=True)]
    if any(labels) or plot.log or len(xs) < 4 or any(b - a != 1 for a, b in pairwise(series.xs)):
        lead = {"arrows": "arrows to", "area": "with corners at"}.get(series.kind, "at")
        return f"{lead} {_parted(points, ', ')}"
    return f"at {xs[0]} to {xs[-1]}: {', '.join(ys)}"
