"""These are the functions that bank text can call, and the ways that values read in a sentence."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain

from jinja2 import Undefined as Missing

from srmdrill.base.controls import CONTROLS
from srmdrill.base.errors import BankError, FormulaError, TooLarge
from srmdrill.base.names import show_names
from srmdrill.document.blocks import Bold, Line, Maths, Picture, Table
from srmdrill.document.figures import Image
from srmdrill.document.text import plain_line
from srmdrill.formula.limits import spend
from srmdrill.formula.numbers import Real, decimal_places, exact, show_number, working_places
from srmdrill.formula.parse import parse
from srmdrill.formula.show import show
from srmdrill.formula.tree import Node, Number, Op, substituted
from srmdrill.prose.figures import FIGURES
from srmdrill.prose.listings import r_output
from srmdrill.prose.output import OUTPUTS
from srmdrill.prose.picture import bar_chart
from srmdrill.prose.trees import conditions, rpart_output

MAX_OUTPUT = 100_000
MAX_CELLS = 2_000
MAX_OBJECTS = 300
TOO_LONG = f"it prints over {MAX_OUTPUT:,} characters or {MAX_OBJECTS} formulas. Print less."
_IMAGE_COST = 50_000

_NUMBERS = (int, Fraction, float, Real)


def _number(value: object) -> Number:
    """In a template, a float stands for a number that is to be shown rounded."""
    number = exact(value)
    return Number(number, working_places(number) if isinstance(value, float) else None)


def as_text(value: object) -> str:
    """Write a value as it reads in a sentence or a table's cell."""
    if isinstance(value, str):
        return value
    if type(value) is int and abs(value) < 10_000:
        return str(value)
    if isinstance(value, _NUMBERS):
        number = _number(value)
        return show_number(number.value, number.places, grouped=True)
    if isinstance(value, frozenset):
        return show_names(value)
    if isinstance(value, tuple | list) and not any(isinstance(x, tuple | list) for x in value):
        return checked_text(", ".join(map(as_text, value)))
    if isinstance(value, Missing):
        return str(value)  # It raises, unless this is an `if` without an `else`.
    raise FormulaError(
        "a value between {{ }} is not a number, text or maths. Use table() for rows."
    )


def checked_text(text: str) -> str:
    """Refuse a text that is too long, or that holds a control character."""
    if len(text) > MAX_OUTPUT:
        raise TooLarge(TOO_LONG)
    if found := CONTROLS.search(text):
        raise FormulaError(f"it prints the control character {found[0]!r}. Remove it.")
    return text


def one_line(value: object) -> str:
    spend()
    return checked_text(" ".join(as_text(value).split()))


def _count(number: object, singular: str, plural: str | None = None) -> str:
    noun = singular if number == 1 else plural or as_text(singular) + "s"
    return f"{as_text(number)} {as_text(noun)}"


def _ordinal(number: int) -> str:
    words = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
    if 1 <= number <= len(words):
        return words[number - 1]
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def _places(number: object, places: int) -> str:
    return show_number(exact(number), min(places, 10), grouped=True)


def _series(items: Sequence[object], joint: str = "and") -> str:
    *first, last = map(one_line, items)
    return checked_text(f"{', '.join(first)} {one_line(joint)} {last}" if first else last)


def _alike(cells: Sequence[object]) -> Sequence[object]:
    """Give all the decimals among `cells` the same places."""
    numbers = {i: _number(x) for i, x in enumerate(cells) if isinstance(x, _NUMBERS)}
    places = [decimal_places(x.value) if x.places is None else x.places for x in numbers.values()]
    if None in places:
        return cells
    most = max(filter(None, places), default=0)
    return [Number(numbers[i].value, most) if i in numbers else x for i, x in enumerate(cells)]


def _cell(value: object) -> Line:
    if isinstance(value, Number):
        return (show_number(value.value, value.places),)
    return (value,) if isinstance(value, Maths | Bold) else (one_line(value),)


def _check_rows(rows: Sequence[Sequence[object]], width: int) -> None:
    if not width or any(not isinstance(x, tuple | list) or len(x) != width for x in rows):
        raise FormulaError(
            "a table needs a list of headings, then lists of one length: [[1, 2], [3, 4]]."
        )
    if width * (len(rows) + 1) > MAX_CELLS:
        raise TooLarge(f"a table would have over {MAX_CELLS:,} cells. Make it smaller.")
    spend(width * len(rows))


def _table(header: Sequence[object], rows: Sequence[Sequence[object]]) -> Table:
    _check_rows(rows, len(header))
    columns = [map(_cell, _alike(cells)) for cells in zip(*rows, strict=True)]
    return Table(tuple(map(_cell, header)), tuple(zip(*columns, strict=True)))


def _across(labels: Sequence[object], rows: Sequence[Sequence[object]]) -> Table:
    """Make a table with a label before each row. The first row is the heading."""
    _check_rows(rows, len(rows[0]))
    first, *rest = (
        (_cell(label), *map(_cell, _alike(row))) for label, row in zip(labels, rows, strict=True)
    )
    return Table(first, tuple(rest))


def _chart(header: Sequence[object], rows: Sequence[Sequence[object]], unit: str) -> Picture:
    table = _table(header, rows)
    bars = [
        (plain_line((*table.header[0], " = ", *cells[0], ", ", *series)), exact(size))
        for cells, row in zip(table.rows, rows, strict=True)
        for series, size in zip(table.header[1:], row[1:], strict=True)
    ]
    return bar_chart(bars, one_line(unit))


def _tree(value: object) -> Node:
    if not isinstance(value, tuple | list):
        return _number(value)
    if not value or not isinstance(value[0], tuple | list):
        return Op("list", tuple(map(_number, value)))
    _check_rows(value, width := len(value[0]))
    cells = [x if isinstance(x, Number) else _number(x) for x in _alike([*chain(*value)])]
    rows = (tuple(cells[i : i + width]) for i in range(0, len(cells), width))
    return Op("list", tuple(Op("list", row) for row in rows))


def maths(formula: str, /, **values: object) -> Maths:
    if not values:
        return _as_written(formula)
    return _printable(substituted(parse(formula), {x: _tree(y) for x, y in values.items()}))


@lru_cache(maxsize=4096)
def _as_written(formula: str) -> Maths:
    return _printable(parse(formula))


def _printable(tree: Node) -> Maths:
    show(tree)  # It fails here, at its key, if it has no notation.
    return Maths(tree)


def image_helper(read_file: Callable[[str], bytes]) -> Callable[[object, object], Image]:
    def image(name: object, text: object) -> Image:
        if not isinstance(name, str) or not isinstance(text, str):
            raise FormulaError("write it as image('file.png', 'What a terminal shows instead').")
        spend(_IMAGE_COST)
        try:
            return Image(read_file(checked_text(name)), checked_text(text))
        except BankError as fault:
            raise FormulaError(str(fault)) from None

    return image


HELPERS: dict[str, Callable[..., object]] = {
    "count": _count,
    "ordinal": _ordinal,
    "places": _places,
    "series": _series,
    "bold": lambda text: Bold(one_line(text)),
    "maths": maths,
    "table": _table,
    "across": _across,
    "chart": _chart,
    "r_output": r_output,
    "rpart_output": rpart_output,
    "conditions": conditions,
    **OUTPUTS,
    **FIGURES,
}
