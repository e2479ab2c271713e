"""Data for the Typst layouts. Text travels as JSON strings, which Typst never reads as markup."""

import re
from collections.abc import Iterable
from typing import Any

from srmdrill.document.blocks import (
    Block,
    Bold,
    Heading,
    Items,
    Line,
    Listing,
    Maths,
    Paragraph,
    Picture,
    Span,
    Table,
)
from srmdrill.document.description import full_alt
from srmdrill.document.drawing import drawing
from srmdrill.document.text import plain_line
from srmdrill.formula.notations import TYPST
from srmdrill.formula.show import show

_SIGN = re.compile(r"(?<![^\s(\[])-(?=\d)")


def typst_data(blocks: Iterable[Block]) -> list[dict[str, Any]]:
    return [_block(block) for block in blocks]


def typst_line(line: Line) -> list[str | dict[str, str]]:
    return [_span(span) for span in line]


def _block(block: Block) -> dict[str, Any]:
    """But for a figure, each block is one of the kinds that every parts.typ can print.

    What a layout needs to set it better comes in further fields, which it is free to pass over.
    """
    match block:
        case Paragraph(line):
            kind = "formula" if block.is_display else "paragraph"
            return {"kind": kind, "spans": typst_line(line)}
        case Heading(line):
            return _paragraph(
                tuple(Bold(x) if isinstance(x, str) else x for x in line), heading=True
            )
        case Items(markers, lines):
            pairs = list(zip(markers, lines, strict=True))
            spans = tuple(span for marker, line in pairs for span in ("\n", f"{marker} ", *line))
            items = [{"marker": marker, "spans": typst_line(line)} for marker, line in pairs]
            return _paragraph(spans[1:], items=items)
        case Listing(text):
            return _paragraph((text,), listing=text)
        case Table():
            return _table(block.folded())
        case Picture():
            return {"kind": "picture", "rows": block.rows, "legend": block.legend}
    drawn = drawing(block)
    return {"kind": "figure", "svg": drawn.svg, "width": drawn.width, "alt": full_alt(block)}


def _paragraph(line: Line, **more: object) -> dict[str, Any]:
    return {"kind": "paragraph", "spans": typst_line(line), **more}


def _table(table: Table) -> dict[str, Any]:
    lines = (table.header, *table.rows)
    header, *rows = ([_signed(plain_line(cell)) for cell in row] for row in lines)
    data = {"kind": "table", "header": header, "rows": rows, "numeric": table.numeric}
    if all(type(span) is str for row in lines for cell in row for span in cell):
        return data
    return data | {"typeset": [[*map(typst_line, row)] for row in lines]}


def _span(span: Span) -> str | dict[str, str]:
    if isinstance(span, Maths):
        return {"maths": show(span.tree, TYPST)}
    return {"bold": _signed(span.text)} if isinstance(span, Bold) else _signed(span)


def _signed(text: str) -> str:
    """A negative number gets the minus sign that it has in maths. A hyphen is easy to miss."""
    return _SIGN.sub("−", text)
