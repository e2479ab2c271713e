"""Plain text is written for JSON and the terminal."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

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
from srmdrill.document.columns import GLUE, columns, padded, wrapped
from srmdrill.document.figures import Dendrogram, Figure, Panels, Partition, Plot, Tree
from srmdrill.document.text_diagrams import dendrogram_lines, partition_lines, tree_lines
from srmdrill.document.text_plots import plot_lines
from srmdrill.formula.notations import PLAIN
from srmdrill.formula.show import pieces, show
from srmdrill.formula.tree import is_op, parts

UNLIMITED = 10**9
_FIGURE_WIDTH = 78
_NAME = 12
"""A first stage no wider than this names the step, and shares a line with the next."""
_SHORT = 20
"""A formula no wider than this stays on one line."""


def plain(blocks: Iterable[Block], width: int = UNLIMITED) -> str:
    return "\n\n".join(["\n".join(lines(block, width)) for block in blocks])


def plain_line(line: Line, bold: str = "{}") -> str:
    return "".join([x if type(x) is str else _span(x, bold) for x in line])


def _span(span: Span, bold: str) -> str:
    if isinstance(span, Maths):
        return show(span.tree)
    return bold.format(span.text) if isinstance(span, Bold) else span


def lines(block: Block, width: int, bold: str = "{}") -> list[str]:
    match block:
        case Paragraph((Maths() as formula,)):
            return _display(formula, width)
        case Paragraph(line):
            return wrapped_line(line, width, bold=bold)
        case Heading(line):
            return [bold.format(each) for each in wrapped_line(line, width)]
        case Items(markers, items):
            room = max(map(columns, markers), default=0)
            return [
                each
                for marker, line in zip(markers, items, strict=True)
                for each in wrapped_line(line, width, f"  {padded(marker, room)} ", bold)
            ]
        case Listing(text):
            return text.splitlines()
        case Table():
            return table_lines(block, width)
        case Picture():
            return picture_lines(block, width)
    return [f"  {line}".rstrip() for line in figure_lines(block, min(width, _FIGURE_WIDTH) - 2)]


def figure_lines(figure: Figure, width: int = _FIGURE_WIDTH) -> list[str]:
    match figure:
        case Plot():
            return plot_lines(figure, width)
        case Tree():
            return tree_lines(figure, width)
        case Partition():
            return partition_lines(figure, width)
        case Dendrogram():
            return dendrogram_lines(figure, width)
        case Panels(panels):
            parts = ([*wrapped(title, width), *figure_lines(x, width)] for title, x in panels)
            return [line for part in parts for line in ("", *part)][1:]
    return [part for line in figure.text.splitlines() for part in wrapped(line, width)]


def wrapped_line(line: Line, width: int, label: str = "", bold: str = "{}") -> list[str]:
    """Wrap `line` after a label, which the lines below leave room for."""
    if columns(whole := label + plain_line(line, bold)) <= width:
        return [whole]
    room = width - columns(label)
    text = "".join(
        "".join(_glued(x, room)) if isinstance(x, Maths) else _span(x, bold) for x in line
    )
    return wrapped(text, width, label, " " * columns(label))


def _glued(formula: Maths, room: int) -> list[str]:
    """Cut a formula into pieces, none of which will break unless it is too wide for a line."""
    cut = pieces(formula.tree, PLAIN)
    if columns(whole := "".join(cut)) <= min(_SHORT, room):
        cut = [whole]
    return [
        part[:1] + part[1:].replace(" ", GLUE)
        if columns(part.lstrip()) <= room
        else part.replace(", ", f",{GLUE}")
        for part in cut
    ]


def _matrix(formula: Maths) -> list[str]:
    """Give a line to each row of a formula that ends in a matrix. Any other gives no lines."""
    rows = parts(last := parts(formula.tree, "compare")[-1], "list")
    cells = [[*map(show, parts(row, "list"))] for row in rows if is_op(row, "list")]
    if len(cells) < max(len(rows), 2) or len({*map(len, cells)}) > 1:
        return []
    widths = [max(map(columns, column)) for column in zip(*cells, strict=True)]
    lead = "    " + show(formula.tree).removesuffix(show(last))
    sides = [("┌", "┐"), *[("│", "│")] * len(cells), ("└", "┘")]
    return [
        f"{lead if i == len(sides) // 2 else ' ' * columns(lead)}{left} "
        f"{'  '.join(padded(x, n, True) for x, n in zip(row, widths, strict=True))} {right}"
        for i, ((left, right), row) in enumerate(
            zip(sides, [[""] * len(widths), *cells, [""] * len(widths)], strict=True)
        )
    ]


def _display(formula: Maths, width: int) -> list[str]:
    """Where it does not fit, each stage of the working starts a line."""
    if matrix := _matrix(formula):
        return matrix
    if columns(whole := "    " + show(formula.tree)) <= width:
        return [whole]
    stages = [""]
    for part in _glued(formula, width - 6):
        if part.startswith((" =", " ≈")) and (stages[1:] or columns(stages[0]) > _NAME):
            stages.append(part.lstrip())
        else:
            stages[-1] += part
    return [line for stage in stages for line in wrapped(stage, width, " " * 4, " " * 6)]


def table_lines(table: Table, width: int, indent: str = "  ") -> list[str]:
    """Line the columns up. Where they are too wide, the widest is wrapped.

    Where that is not enough, the later columns continue below, beside the first one again.
    """
    if width < UNLIMITED and sum(_widths(folded := table.folded())) + 12 <= width:
        table = folded
    widths, numeric = _widths(table), table.numeric
    room = width - len(indent) - 2 * (len(widths) - 1)
    while sum(widths) > room and max(widths) > 4:
        widths[widths.index(max(widths))] -= 1
    if sum(widths) > room and len(widths) > 2:
        first, second = (table_lines(half, width, indent) for half in _halves(table))
        return [*first, "", *second]
    rule = [("-" * n if any(title) else "",) for title, n in zip(table.header, widths, strict=True)]
    return [
        (indent + line).rstrip()
        for row in (table.header, rule, *table.rows)
        for line in _row_lines(row, widths, numeric)
    ]


def _halves(table: Table) -> list[Table]:
    middle = len(table.header) // 2 + 1
    return [
        Table(table.header[:1] + table.header[part], tuple(x[:1] + x[part] for x in table.rows))
        for part in (slice(1, middle), slice(middle, None))
    ]


def _widths(table: Table) -> list[int]:
    return [
        max(1, *[columns(plain_line(cell)) for cell in column])
        for column in zip(table.header, *table.rows, strict=True)
    ]


def _row_lines(row: Sequence[Line], widths: list[int], numeric: list[bool]) -> list[str]:
    cells = map(wrapped_line, row, widths)
    return ["  ".join(map(padded, x, widths, numeric)) for x in zip_longest(*cells, fillvalue="")]


def picture_lines(picture: Picture, width: int) -> list[str]:
    labels = max(columns(row.label) for row in picture.rows)
    counts = max(len(row.count) for row in picture.rows)
    result = []
    for row in picture.rows:
        head = f"  {padded(row.label, labels)} {row.count:>{counts}} "
        if columns(head + row.pointed) <= width:
            result.append((head + row.pointed).rstrip())
            continue
        if columns(head + row.marks) <= width:
            result.append(head + row.marks)
        else:
            result += [*wrapped(head.strip(), width, "  "), *wrapped(row.marks, width, "    ")]
        result += wrapped(f"↑ {row.note}", width, "    ", "      ") if row.note else []
    return result + wrapped(f"({picture.legend})", width, "  ")
