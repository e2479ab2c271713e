"""The Typst layouts get their text as JSON strings, which Typst never reads as markup."""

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
from srmdrill.document.description import SPOKEN, full_alt, picture_alt
from srmdrill.document.drawing import drawing
from srmdrill.document.text import plain_line
from srmdrill.formula.notations import TYPST
from srmdrill.formula.show import show

_SIGN = re.compile(r"(?<![^\s(\[])-(?=\d)")


def typst_data(blocks: Iterable[Block], tagged: bool = False) -> list[dict[str, Any]]:
    """For a `tagged` file, maths and pictures also get their alt text."""
    return [_block(block, tagged) for block in blocks]


def typst_line(line: Line, tagged: bool = False) -> list[str | dict[str, str]]:
    return [_span(span, tagged) for span in line]


def _block(block: Block, tagged: bool) -> dict[str, Any]:
    """Headings, lists and listings are paragraphs with a further field, which a layout may use."""

    def paragraph(line: Line, **more: object) -> dict[str, Any]:
        return {"kind": "paragraph", "spans": typst_line(line, tagged), **more}

    match block:
        case Paragraph(line):
            return paragraph(line, kind="formula") if block.is_display else paragraph(line)
        case Heading(line):
            return paragraph(
                tuple(Bold(x) if isinstance(x, str) else x for x in line), heading=True
            )
        case Items(markers, lines):
            pairs = [(x, typst_line(line, tagged)) for x, line in zip(markers, lines, strict=True)]
            run_on = [span for marker, spans in pairs for span in ("\n", f"{marker} ", *spans)]
            items = [{"marker": marker, "spans": spans} for marker, spans in pairs]
            return paragraph((), spans=run_on[1:], items=items)
        case Listing(text):
            return paragraph((text,), listing=text)
        case Table():
            return _table(block.folded(), tagged)
        case Picture(rows, legend):
            picture = {"kind": "picture", "rows": rows, "legend": legend}
            return {**picture, "alt": picture_alt(block)} if tagged else picture
    drawn = drawing(block)
    alt = full_alt(block) if tagged else block.alt
    return {
        "kind": "figure",
        "svg": drawn.svg,
        "width": drawn.width,
        "height": drawn.height,
        "alt": alt,
    }


def _table(table: Table, tagged: bool) -> dict[str, Any]:
    lines = (table.header, *table.rows)
    header, *rows = ([_signed(plain_line(cell)) for cell in row] for row in lines)
    data = {"kind": "table", "header": header, "rows": rows, "numeric": table.numeric}
    if all(type(span) is str for row in lines for cell in row for span in cell):
        return data
    return data | {"typeset": [[typst_line(cell, tagged) for cell in row] for row in lines]}


def _span(span: Span, tagged: bool) -> str | dict[str, str]:
    if isinstance(span, Maths):
        maths = {"maths": show(span.tree, TYPST)}
        return maths | {"alt": show(span.tree, SPOKEN)} if tagged else maths
    return {"bold": _signed(span.text)} if isinstance(span, Bold) else _signed(span)


def _signed(text: str) -> str:
    """A negative number gets the minus sign that it has in maths. A hyphen is easy to miss."""
    return _SIGN.sub("−", text) if "-" in text else text
