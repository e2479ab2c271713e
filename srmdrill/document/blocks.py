"""Prose is plain data. Text is only ever text: each writer escapes it for its own format."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from srmdrill.document.figures import Figure
from srmdrill.formula.tree import Node, Number


class Bold(Struct, frozen=True, tag=True):
    text: str


class Maths(Struct, frozen=True, tag=True):
    tree: Node


Span = str | Bold | Maths
Line = tuple[Span, ...]


class Paragraph(Struct, frozen=True, tag=True):
    spans: Line

    @property
    def is_display(self) -> bool:
        """Say whether this is a formula on a line of its own."""
        return len(self.spans) == 1 and isinstance(self.spans[0], Maths)


class Heading(Struct, frozen=True, tag=True):
    line: Line


class Items(Struct, frozen=True, tag=True):
    """This list's markers, such as "I." or "•", hang in the margin."""

    markers: tuple[str, ...]
    lines: tuple[Line, ...]


class Listing(Struct, frozen=True, tag=True):
    """This text is monospaced and never wrapped, as a program's output is."""

    text: str


class Table(Struct, frozen=True, tag=True):
    header: tuple[Line, ...]
    rows: tuple[tuple[Line, ...], ...]

    @classmethod
    def of_texts(cls, rows: Iterable[Iterable[str]]) -> "Table":
        """The first row is the header."""
        header, *body = (tuple((cell,) for cell in row) for row in rows)
        return cls(header, tuple(body))

    @property
    def numeric(self) -> list[bool]:
        """Say which columns hold only numbers, and so align to the right."""
        return [
            all(_is_number(span) for cell in column[1:] for span in cell)
            for column in zip(self.header, *self.rows, strict=True)
        ]

    def folded(self) -> "Table":
        """Set a long table of two columns as two halves side by side."""
        if len(self.header) != 2 or len(self.rows) < 8:
            return self
        half = (len(self.rows) + 1) // 2
        right = (*self.rows[half:], ((), ()))
        rows = ((*a, (), *b) for a, b in zip(self.rows[:half], right, strict=False))
        return Table((*self.header, (), *self.header), tuple(rows))


def _is_number(span: Span) -> bool:
    """A question mark stands for a number that is withheld."""
    if isinstance(span, Maths):
        return isinstance(span.tree, Number)
    return not (span if isinstance(span, str) else span.text).strip("0123456789.,-−/%?")


class Tally(Struct, frozen=True):
    label: str
    count: str
    marks: str
    note: str = ""
    traps: tuple[str, ...] = ()
    """Each of these traps gets this row wrong."""

    @property
    def pointed(self) -> str:
        return f"{self.marks} ← {self.note}" if self.note else self.marks


class Picture(Struct, frozen=True, tag=True):
    """A picture has rows of marks, such as one row for each step of a search."""

    rows: tuple[Tally, ...]
    legend: str


Block = Paragraph | Heading | Items | Listing | Table | Picture | Figure
Document = tuple[Block, ...]


def lines_in(blocks: Iterable[Block]) -> Iterator[Line]:
    """Yield the running text: each paragraph, each item of a list and each cell of a table."""
    for block in blocks:
        if isinstance(block, Paragraph):
            yield block.spans
        elif isinstance(block, Items):
            yield from block.lines
        elif isinstance(block, Table):
            yield from (cell for row in (block.header, *block.rows) for cell in row)


class Passage(Struct, frozen=True):
    """A passage is several strings, formulas or blocks, which a template inserts as one value."""

    items: tuple[Span | Block, ...]
