"""This module reads what a template put out as paragraphs, maths, lists and headings."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from srmdrill.base.errors import FormulaError
from srmdrill.document import blocks
from srmdrill.document.blocks import Block, Bold, Document, Line, Maths, Span, Table
from srmdrill.prose.helpers import checked_text, maths

# Bank text holds no control character, so these two can stand for the objects among it.
_SPAN, _BLOCK = "\0", "\1"
_PARAGRAPHS = re.compile(r"\n[^\S\n]*\n")
_MARKED_PARAGRAPHS = re.compile(r"\n[^\S\n]*(?:\n|(?=[-+#] ))")
_ROMAN = dict(enumerate("i ii iii iv v vi vii viii ix x xi xii".split(), 1))


def assemble(items: Iterable[Span | Block], marked: bool) -> Document:
    text, objects = "", list[Span | Block]()
    for item in items:
        if isinstance(item, str):
            text += checked_text(item)
        else:
            text += _SPAN if isinstance(item, Bold | Maths) else f"\n\n{_BLOCK}\n\n"
            objects.append(item)
    chunks = (_MARKED_PARAGRAPHS if marked else _PARAGRAPHS).split(text)
    return tuple(_blocks(filter(None, map(" ".join, map(str.split, chunks))), objects, marked))


def _blocks(chunks: Iterable[str], objects: list[Span | Block], marked: bool) -> Iterator[Block]:
    waiting = iter(objects)

    def line(text: str) -> Line:
        first, *rest = text.split(_SPAN)
        spans = (first, *(span for after in rest for span in (next(waiting), after)))
        return marked_up(spans) if marked else tuple(filter(None, spans))  # type: ignore[arg-type]

    def mark(chunk: str) -> str:
        return chunk[0] if marked and chunk.startswith(("- ", "+ ", "# ")) else ""

    for sign, run in groupby(chunks, mark):
        if sign in ("-", "+"):
            lines = tuple(line(chunk[2:]) for chunk in run)
            numbers = range(1, len(lines) + 1)
            marks = ("•" if sign == "-" else f"({_ROMAN.get(i, i)})" for i in numbers)
            yield blocks.Items(tuple(marks), lines)
            continue
        for chunk in run:
            if chunk != _BLOCK:
                yield blocks.Heading(line(chunk[2:])) if sign else blocks.Paragraph(line(chunk))
            elif isinstance(block := next(waiting), Table) and marked:
                header, *rows = (tuple(map(marked_up, row)) for row in (block.header, *block.rows))
                yield Table(header, tuple(rows))
            else:
                yield block  # type: ignore[misc]


def marked_up(line: Iterable[Span]) -> Line:
    """Turn whatever stands between backticks in `line` into maths."""
    spans: list[Span] = []
    for span in line:
        if not isinstance(span, str) or "`" not in span:
            spans.append(span)
        elif len(parts := span.split("`")) % 2:
            spans += (maths(part) if i % 2 else part for i, part in enumerate(parts))
        else:
            raise FormulaError(f"a backtick in {span[:60]!r} is never closed. Put maths in a pair.")
    return tuple(filter(None, spans))
