"""Markdown has its maths between dollar signs."""

import re
from collections.abc import Iterable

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
from srmdrill.document.drawing import data_uri, png
from srmdrill.document.text import UNLIMITED, figure_lines, picture_lines
from srmdrill.formula.notations import LATEX
from srmdrill.formula.show import show

_ESCAPES = {ord(sign): "\\" + sign for sign in "\\`*_{}[]#$|~"}
_ESCAPES |= {ord("&"): "&amp;", ord("<"): "&lt;", ord(">"): "&gt;"}
_LIST_MARK = re.compile(r"^([-+=])(?![0-9])|^([0-9]+)([.)])(?= |$)")


def escape(text: str) -> str:
    return _LIST_MARK.sub(r"\2\\\1\3", text.translate(_ESCAPES))


def markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, blocks))


def markdown_line(line: Line) -> str:
    return "".join(map(_span, line))


def _block(block: Block) -> str:
    match block:
        case Paragraph(line):
            return f"${markdown_line(line)}$" if block.is_display else markdown_line(line)
        case Heading(line):
            return f"### {markdown_line(line)}"
        case Items(markers, lines):
            starts = ("- " if each == "•" else f"- {escape(each)} " for each in markers)
            return "\n".join(map(str.__add__, starts, map(markdown_line, lines)))
        case Listing(text):
            return _fenced(text.splitlines())
        case Table():
            table = block.folded()
            rule = ["--:" if right else ":--" for right in table.numeric]
            header, *rows = (map(markdown_line, row) for row in (table.header, *table.rows))
            return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
        case Picture():
            return _fenced([f"  {line}" for line in picture_lines(block, UNLIMITED)])
    # Some viewers, GitHub among them, show no embedded image.
    return (
        f"![{escape(full_alt(block))}]({data_uri('png', png(block))})\n\n"
        f"<details><summary>As text</summary>\n\n{_fenced(figure_lines(block))}\n\n</details>"
    )


def _fenced(lines: list[str]) -> str:
    """The fence is longer than any run of its sign inside, so no line can close it."""
    text = "\n".join(lines)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def _span(span: Span) -> str:
    if isinstance(span, Maths):
        return f"${show(span.tree, LATEX)}$"
    return f"**{escape(span.text)}**" if isinstance(span, Bold) else escape(span)
