"""Text figures are drawn on a sheet of character cells. Rows count downwards."""

from collections.abc import Iterable
from itertools import pairwise

from srmdrill.document.columns import columns, wrapped

Cell = tuple[int, int]
"""A cell is a row and a column."""

_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_BOX = " │││─┘┐┤─└┌├─┴┬┼"
"""This has a character for each set of directions in which lines leave a cell."""


SHADES = "░▓▒"
"""Shaded areas are filled with these in turn."""


class Cells:
    def __init__(self) -> None:
        self.marks: dict[Cell, str] = {}
        self._ways: dict[Cell, int] = {}

    def rule(self, *corners: Cell) -> None:
        """Draw lines from corner to corner, which join any that they meet."""
        for (top, left), (bottom, right) in map(sorted, pairwise(corners)):
            for row in range(top, bottom):
                self._leave((row, left), _DOWN)
                self._leave((row + 1, left), _UP)
            for column in range(left, right):
                self._leave((top, column), _RIGHT)
                self._leave((top, column + 1), _LEFT)

    def _leave(self, cell: Cell, way: int) -> None:
        self._ways[cell] = self._ways.get(cell, 0) | way
        self.marks[cell] = _BOX[self._ways[cell]]

    def write(self, row: int, column: int, text: str, anchor: float = 0) -> None:
        """`anchor` says where in the text `column` is: 0 its start, 0.5 its middle, 1 its end."""
        width = columns(text)
        start = column - int(anchor * (width - 1))
        for i in range(width):
            self.marks[row, start + i] = "" if i else text

    def axis(self, row: int, ticks: Iterable[tuple[int, str]]) -> None:
        """Put ticks on a ruled row, and labels below. A label with no room goes a row lower."""
        for column, label in ticks:
            self.marks[row, column] = _BOX[self._ways[row, column] | _DOWN]
            start, below = column - (len(label) - 1) // 2, row + 1
            while any((below, start + i) in self.marks for i in range(-1, len(label))):
                below += 1
            self.write(below, start, label)

    def lines(self) -> list[str]:
        rows, across = zip(*self.marks, strict=True)
        span = range(min(across), max(across) + 1)
        return [
            "".join([self.marks.get((row, column), " ") for column in span]).rstrip()
            for row in range(min(rows), max(rows) + 1)
        ]


def titled(lines: list[str], x: str, y: str, width: int) -> list[str]:
    """Put the names of the axes above and below a figure."""
    indent = " " * max(0, (max(map(columns, lines)) + 4 - columns(x)) // 2)
    above = wrapped(y, width) if y else []
    return above + lines + (wrapped(x, width, indent) if x else [])
