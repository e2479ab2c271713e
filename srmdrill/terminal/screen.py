"""A screen wraps layouts to the terminal's width, in colour where that is wanted."""

import os
import re
import shutil
import sys
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import click

from srmdrill.base.clock import clock_face
from srmdrill.base.controls import printable
from srmdrill.base.layouts import Layouts
from srmdrill.base.shell import folded
from srmdrill.document.blocks import Block, Line, Picture, Table
from srmdrill.document.columns import wrapped
from srmdrill.document.text import lines, picture_lines, plain_line, table_lines, wrapped_line

_WIDEST, _NARROWEST = 88, 20
_MOST_COLUMNS = 7
_STYLES: dict[str, dict[str, Any]] = {
    "bold": {"bold": True},
    "dim": {"dim": True},
    "good": {"fg": "green", "bold": True},
    "bad": {"fg": "red", "bold": True},
    "trap": {"fg": "yellow"},
    "command": {"fg": "cyan"},
}
_BOLD = re.compile("\x02(.*?)\x03", re.DOTALL)


class Screen:
    def __init__(self) -> None:
        plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
        self._colour = False if plain else None
        self._layouts = Layouts("screen")
        self._layouts.environment.filters |= {
            "say": self._say,
            "document": self._document,
            "picture": self._picture,
            "table": self._table,
            "rule": self._rule,
            "command": self._command,
            "line": self._line,
            "printable": printable,
            "plain": plain_line,
            "grid": self._grid,
            "clock": clock_face,
            "bar": _bar,
        }

    @property
    def width(self) -> int:
        return max(_NARROWEST, min(shutil.get_terminal_size().columns - 1, _WIDEST))

    def show(self, layout: str, /, **values: Any) -> None:
        self.write(self.render(layout, **values))

    def render(self, layout: str, /, **values: Any) -> str:
        return self._layouts.render(f"{layout}.txt.j2", **values)

    def write(self, text: str) -> None:
        click.echo(text, file=sys.stdout, nl=False, color=self._colour)

    def warn(self, message: str) -> None:
        click.echo(self._say(message, "trap"), file=sys.stderr, color=self._colour)

    def _say(self, text: object, style: str = "", label: str = "") -> str:
        """Wrap text under a label."""
        text, width = printable(str(text)), self.width
        if 2 * len(label) > width:
            parts = [label.rstrip(), *wrapped(text, width, "    ")]
        else:
            parts = wrapped(text, width, label, " " * len(label))
        return _styled(parts, style)

    def _command(self, line: str) -> str:
        """Write a command so that it can be pasted, even when it has to be wrapped."""
        return click.style("  " + folded(printable(line), self.width - 6), **_STYLES["command"])

    def _document(self, blocks: Iterable[Block]) -> str:
        text = "\n\n".join("\n".join(lines(block, self.width, "\x02{}\x03")) for block in blocks)
        return _BOLD.sub(lambda found: click.style(found[1], bold=True), text)

    def _line(self, line: Line, style: str = "", label: str = "") -> str:
        return _styled(wrapped_line(line, self.width, label), style)

    def _grid(self, cells: Sequence[tuple[str, str]]) -> str:
        """Set short texts, each with its style, in as many columns as fit."""
        room = max(len(text) for text, _ in cells) + 3
        across = max(min(self.width // room, _MOST_COLUMNS), 1)
        padded = [_styled([text.rjust(room - 1)], style) for text, style in cells]
        return "\n".join(" ".join(padded[i : i + across]) for i in range(0, len(padded), across))

    def _picture(self, picture: Picture, fallen: Collection[str] = ()) -> str:
        """The rows that the learner got wrong stand out."""
        notes = [row.note for row in picture.rows if set(row.traps) & set(fallen)]
        return "\n".join(
            click.style(line, **_STYLES["trap"]) if any(x in line for x in notes) else line
            for line in picture_lines(picture, self.width)
        )

    def _table(self, rows: Iterable[Sequence[object]], header: Sequence[str]) -> str:
        cells = tuple(tuple((printable(str(cell)),) for cell in row) for row in (header, *rows))
        return "\n".join(table_lines(Table(cells[0], cells[1:]), self.width))

    def _rule(self, title: str) -> str:
        title = printable(" ".join(title.split()))
        return click.style(f"── {title} ".ljust(self.width, "─")[: self.width], bold=True)


def _styled(parts: Iterable[str], style: str) -> str:
    return "\n".join(click.style(part, **_STYLES[style]) if style else part for part in parts)


def _bar(share: float, width: int = 10) -> str:
    filled = round(share * width)
    return "█" * filled + "░" * (width - filled)
