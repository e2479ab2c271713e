"""Text is measured in a terminal's columns: the hat of β̂ takes none, and 漢 takes two."""

import re
import textwrap
from collections.abc import Callable

_NARROW = re.compile(
    "[ -~\xa0-\u03ff\u1d00-\u1dbf\u2010-\u2027\u2030-\u205e\u2070-\u209f\u2100-\u22ff"
    "\u2500-\u25fc\u2c60-\u2c7f]*"
)
"""This is nearly all that is printed. Measuring it here saves importing wcwidth, which is slow."""
_ACCENT = re.compile("[\u0300-\u036f]")

GLUE = "\N{NO-BREAK SPACE}"
"""This prints as a space, but `wrapped` breaks no line there."""


def columns(text: str) -> int:
    if text.isascii() and text.isprintable():
        return len(text)
    if _NARROW.fullmatch(text):
        return len(text) - len(_ACCENT.findall(text))
    from wcwidth import width

    return width(text)


def padded(text: str, width: int, right: bool = False) -> str:
    space = " " * (width - columns(text))
    return space + text if right else text + space


def wrapped(text: str, width: int, indent: str = "", hanging: str | None = None) -> list[str]:
    parts = [indent + text]
    if columns(parts[0]) > width:
        wrap: Callable[..., list[str]] = textwrap.wrap
        if columns(text) != len(text):
            from wcwidth import wrap
        hanging = indent if hanging is None else hanging
        parts = wrap(
            text, width, initial_indent=indent, subsequent_indent=hanging, break_on_hyphens=False
        )
    return [part.replace(GLUE, " ") for part in parts]
