"""Bank text to a document: what a template can see, and how its output becomes paragraphs."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Any

from jinja2 import Undefined as Missing
from sympy import Rational

from srmdrill.bank.schema import Wordings
from srmdrill.controls import CONTROLS
from srmdrill.document import Block, Bold, Document, Maths, Paragraph, Picture, Span, Table
from srmdrill.errors import FormulaError, TooLarge, suggest
from srmdrill.formula.arithmetic import decimal_places
from srmdrill.formula.evaluate import Scope, evaluate
from srmdrill.formula.limits import tick
from srmdrill.formula.parse import parse, parse_within
from srmdrill.formula.show import show, show_number
from srmdrill.formula.tree import Node
from srmdrill.formula.working import working
from srmdrill.names import show_names
from srmdrill.picture import bar_chart
from srmdrill.sandbox import compile_template, to_exact, to_jinja

MAX_OUTPUT = 100_000
MAX_CELLS = 2_000
MAX_PARTS = 300

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


def as_text(value: object) -> str:
    """How a value reads in a sentence or a table's cell."""
    if isinstance(value, str):
        return value
    if isinstance(value, Rational | int | float):
        number = to_exact(value)
        return show_number(number, 4 if number.q > 10**12 else None, grouped=True)
    if isinstance(value, frozenset):
        return show_names(value)
    if isinstance(value, tuple | list) and not any(isinstance(x, tuple | list) for x in value):
        return _sound(", ".join(map(as_text, value)))
    if isinstance(value, Missing):
        return str(value)  # Raises, unless this is an `if` without an `else`.
    raise FormulaError(
        "a value between {{ }} is not a number, text or maths. Use table() for rows."
    )


def _sound(text: str) -> str:
    if len(text) > MAX_OUTPUT:
        raise _too_long()
    if found := CONTROLS.search(text):
        raise FormulaError(f"it prints the control character {found[0]!r}. Remove it.")
    return text


def _too_long() -> TooLarge:
    return TooLarge(
        f"it prints over {MAX_OUTPUT:,} characters or {MAX_PARTS} formulas. Print less."
    )


def _line(value: object) -> str:
    tick()
    return _sound(" ".join(as_text(value).split()))


def _count(number: object, singular: str, plural: str | None = None) -> str:
    noun = singular if number == 1 else plural or as_text(singular) + "s"
    return f"{as_text(number)} {as_text(noun)}"


def _ordinal(number: int) -> str:
    words = [
        "first",
        "second",
        "third",
        "fourth",
        "fifth",
        "sixth",
        "seventh",
        "eighth",
        "ninth",
        "tenth",
    ]
    if 1 <= number <= len(words):
        return words[number - 1]
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def _places(number: object, places: int) -> str:
    return show_number(to_exact(number), min(places, 10), grouped=True)


def _table(header: Sequence[object], rows: Sequence[Sequence[object]]) -> Table:
    if not header or any(len(row) != len(header) for row in rows):
        raise FormulaError("table() needs a list of headings, then rows with a cell for each.")
    if len(header) * (len(rows) + 1) > MAX_CELLS:
        raise TooLarge(f"a table would have over {MAX_CELLS:,} cells. Make it smaller.")
    columns = [_column(cells) for cells in zip(*rows, strict=True)]
    return Table(tuple(map(_line, header)), tuple(zip(*columns, strict=True)))


def _column(cells: Sequence[object]) -> list[str]:
    """Decimals in one column all get the same places."""
    if all(isinstance(cell, Rational | int) for cell in cells):
        places = [decimal_places(to_exact(cell)) for cell in cells]
        if None not in places:
            most = max(filter(None, places), default=0)
            return [show_number(to_exact(cell), most) for cell in cells]
    return [_line(cell) for cell in cells]


def _chart(header: Sequence[object], rows: Sequence[Sequence[object]], unit: str) -> Picture:
    table = _table(header, rows)
    bars = [
        (f"{table.header[0]} = {cells[0]}, {series}", to_exact(size))
        for cells, row in zip(table.rows, rows, strict=True)
        for series, size in zip(table.header[1:], row[1:], strict=True)
    ]
    return bar_chart(bars, _line(unit))


def _maths(formula: str) -> Maths:
    show(tree := parse(formula))  # Fails here, at its key, if it has no notation.
    return Maths(tree)


_FUNCTIONS: dict[str, Callable[..., object]] = {
    "count": _count,
    "ordinal": _ordinal,
    "places": _places,
    "bold": lambda text: Bold(_line(text)),
    "maths": _maths,
    "table": _table,
    "chart": _chart,
}
_METHODS = ("pick", "calc", "work")

RESERVED = frozenset({*_FUNCTIONS, *_METHODS, "working", "closed", "loop", "example"})


class Lookup:
    """Lets a template write `working.answer`."""

    def __init__(self, known: Mapping[str, Node], build: Callable[[str], Node]) -> None:
        self._known, self._build = known, build

    def __getitem__(self, name: str) -> Maths:
        if name not in self._known:
            raise FormulaError(f"there is no formula '{name}' here. {suggest(name, self._known)}")
        return Maths(self._build(name))


class Writer:
    """Renders bank text for one set of values."""

    def __init__(
        self, scope: Scope, extras: Mapping[str, Any], phrases: Mapping[str, Wordings], rng: Random
    ) -> None:
        self.scope, self.extras, self.phrases, self.rng = scope, extras, phrases, rng

    def document(self, wordings: Wordings, local: Mapping[str, object] = {}) -> Document:
        return _assemble(self._items(wordings, local, self.phrases))

    def pick(self, *options: object) -> object:
        return self.rng.choice(options)

    def calc(self, formula: str) -> object:
        return to_jinja(evaluate(self._formula(formula), self.scope))

    def work(self, formula: str) -> Maths:
        return Maths(working(self._formula(formula), self.scope))

    def _formula(self, text: str) -> Node:
        return parse_within(text, {*self.scope, *self.scope.formulas})

    def _items(
        self, wordings: Wordings, local: Mapping[str, object], phrases: Mapping[str, Wordings]
    ) -> Iterator[object]:
        template = compile_template(
            wordings if isinstance(wordings, str) else self.rng.choice(wordings)
        )
        scope, values = self.scope, dict[str, object]()
        for name in template.names:
            if name in local:
                values[name] = to_jinja(local[name])
            elif name in scope or name in scope.formulas:
                values[name] = to_jinja(scope[name])
            elif name in self.extras or name in _FUNCTIONS:
                values[name] = self.extras.get(name, _FUNCTIONS.get(name))
            elif name in _METHODS:
                values[name] = getattr(self, name)
            elif name in phrases:
                values[name] = Passage(tuple(_limited(self._items(phrases[name], local, {}))))
            elif name not in template.optional:
                known = [*scope, *scope.formulas, *self.extras, *_FUNCTIONS, *_METHODS, *phrases]
                raise FormulaError(f"the name '{name}' is unknown. {suggest(name, known)}")
        for item in template.generate(values):
            if type(item) is Passage:
                yield from item.items
            else:
                yield item


class Passage:
    """Several strings, formulas or blocks that a template inserts as one value."""

    def __init__(self, items: Sequence[object]) -> None:
        self.items = items


def _limited(items: Iterable[object]) -> Iterator[Span | Block]:
    size = parts = 0
    for item in items:
        if isinstance(item, Bold | Maths | Paragraph | Table | Picture):
            parts += 1
            size += _size(item)
            yield item
        else:
            size += len(text := item if type(item) is str else as_text(item)) + 1
            yield text
        if size > MAX_OUTPUT or parts > MAX_PARTS:
            raise _too_long()


def _size(item: Bold | Maths | Block) -> int:
    if isinstance(item, Table):
        return sum(len(cell) + 1 for row in (item.header, *item.rows) for cell in row)
    if isinstance(item, Picture):
        return sum(len(row.label + row.count + row.marks) for row in item.rows)
    return len(item.text) if isinstance(item, Bold) else 0


def _assemble(items: Iterable[object]) -> Document:
    """A blank line starts a paragraph, and any other white space is one space."""
    blocks: list[Block] = []
    spans: list[Span] = []
    pending: list[str] = []

    def end_paragraph() -> None:
        if spans and isinstance(spans[0], str):
            spans[0] = spans[0].lstrip()
        if spans and isinstance(spans[-1], str):
            spans[-1] = spans[-1].rstrip()
        if kept := tuple(span for span in spans if span != ""):
            blocks.append(Paragraph(kept))
        spans.clear()

    def end_text() -> None:
        for i, text in enumerate(_BLANK_LINE.split(_sound("".join(pending)))):
            if i:
                end_paragraph()
            spans.append(" ".join(f"|{text}|".split())[1:-1])
        pending.clear()

    for item in _limited(items):
        if isinstance(item, str):
            pending.append(item)
            continue
        end_text()
        if isinstance(item, Bold | Maths):
            spans.append(item)
        else:
            end_paragraph()
            blocks.append(item)
    end_text()
    end_paragraph()
    return tuple(blocks)
