"""An answer is filled in on grids of bubbles, and each column of a grid takes one mark.

Lengths are in points, from the page's top left corner.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Annotated, Literal

from msgspec import Meta, Struct

from srmdrill.base.errors import SrmdrillError
from srmdrill.base.names import LETTERS, NUMERALS
from srmdrill.grading.record import UNDETERMINED, Record

PAPERS = {"letter": (612.0, 792.0), "a4": (595.28, 841.89)}
MARGIN, CORNER, RADIUS = 28, 46, 4.7
"""A square code of side `CORNER` stands inside the margin at each corner."""
BOX_RISE = 15.75
"""The middle of the box in which a character is written is this far above its column."""
DIGITS, ID_DIGITS = "0123456789", 10

_WIDTHS = {8: 4, 12: 3, 16: 2, 32: 1}
"""A number has one of these counts of columns. With each, a page holds so many grids across."""
_LONGEST_TRAP = 12
_TOP = MARGIN + CORNER + 8
_ACROSS, _DOWN, _GUTTER, _CELL = 13, 12.5, 9, 124

_Length = Annotated[float, Meta(gt=0, lt=850)]


class Bubble(Struct, frozen=True, omit_defaults=True, gc=False):
    question: int
    """The student's id is question 0."""
    column: int
    value: str
    page: int
    x: _Length
    y: _Length
    radius: float
    part: int = 1
    """This counts the question's grids. Its columns are numbered on from one grid to the next."""


class Field(Struct, frozen=True):
    """A field is what one grid asks for."""

    kind: Literal["number", "id", "letter", "word", "statements", "names", "undetermined"]
    label: str = ""
    options: tuple[str, ...] = ()
    """These are the letters, words, statements or names that it offers."""


class Grid(Struct, frozen=True):
    question: int
    field: Field
    columns: list[list[Bubble]]

    @property
    def bubbles(self) -> list[Bubble]:
        return [each for column in self.columns for each in column]

    @property
    def page(self) -> int:
        return self.columns[0][0].page

    @property
    def box(self) -> tuple[float, float, float, float]:
        """Return its left, top, right and bottom, with its heading and labels."""
        first, bubbles = self.columns[0][0], self.bubbles
        x, y = _offset(self.field, 0, 0)
        right = max(first.x - x + _CELL, *(each.x + _ACROSS / 2 for each in bubbles))
        return first.x - x, first.y - y, right, max(each.y for each in bubbles) + _DOWN / 2


ID = Field("id", "Your id")


def fields_of(question: Record) -> tuple[Field, ...]:
    """They follow from what the question asks, and never from its answer."""
    if question.choices:
        return (Field("letter", options=(*LETTERS[: len(question.choices)],)),)
    if question.kind == "statements":
        return (Field("statements", options=NUMERALS[: max(len(question.statements), 3)]),)
    fields = [Field("word" if x.among else "number", x.label, x.among) for x in question.parts]
    lone = Field("names", options=question.names) if question.names else Field("number")
    last = [Field("undetermined")] if question.last == "undetermined" else []
    return (*(fields or [lone]), *last)


class Numbers(Struct):
    """All the numbers of a set have one size of grid, so that it tells nothing about any one."""

    width: int = min(_WIDTHS)
    has_fractions: bool = False

    def allow(self, question: Record) -> None:
        """Make room for the question's answer, and for each trap that is not very long."""
        answer, *traps = (
            _numbers(question, x) for x in (question.answer, *question.traps.values())
        )
        for text in (*answer, *(x for trap in traps for x in trap if len(x) <= _LONGEST_TRAP)):
            if len(text) > max(_WIDTHS):
                raise SrmdrillError(
                    f"An answer to {question.id} has {len(text)} characters, and a grid of bubbles "
                    f"holds {max(_WIDTHS)}. Ask it with five choices, or leave --bubbles out."
                )
            self.width = min(x for x in _WIDTHS if x >= max(self.width, len(text)))
            self.has_fractions |= "/" in text


def _numbers(question: Record, value: str) -> list[str]:
    if value == UNDETERMINED:
        return []
    texts = value.strip("()").split(", ") if question.parts else [value]
    return [x for x, y in zip(texts, fields_of(question), strict=False) if y.kind == "number"]


def _values(field: Field, numbers: Numbers) -> list[Sequence[str]]:
    """List the values of each column. Two kinds of field that can share a place share no value."""
    match field.kind:
        case "number":
            later = "/" if numbers.has_fractions else "-"
            return [f"{later if i else '-'}.{DIGITS}" for i in range(numbers.width)]
        case "id":
            return [DIGITS] * ID_DIGITS
        case "letter":
            return [field.options]
        case "word":
            return [[f"word {i}" for i, _ in enumerate(field.options, 1)]]
        case "statements":
            return ["TF"] * len(field.options)
        case "names":
            return [("yes", "no")] * len(field.options)
        case "undetermined":
            return [[UNDETERMINED]]


def _offset(field: Field, column: int, row: int) -> tuple[float, float]:
    """Say where a bubble lies in its grid. A number's rows are labelled before every fourth."""
    match field.kind:
        case "number":
            return 15 + column * _ACROSS + column // 4 * _GUTTER, 34 + row * _DOWN
        case "id":
            return 13 + column * _DOWN, 34 + row * _DOWN
        case "letter":
            return 28 + row * 18, 17
        case "word" | "undetermined":
            return 15, 19 + row * _DOWN
        case "statements" | "names":
            return 28 + row * 18, 17 + column * _DOWN


def _extent(field: Field, numbers: Numbers) -> float:
    values = _values(field, numbers)
    return _offset(field, len(values) - 1, len(values[-1]) - 1)[1] + _DOWN


def lay_out(
    sheets: Iterable[Sequence[tuple[Field, ...]]], numbers: Numbers, paper: str, with_id: bool
) -> list[Bubble]:
    """Place the grids down the page. A place has room for the field that any sheet has there.

    Pages come apart, so each of a nameless sheet's pages starts with a grid for the id.
    """
    places = defaultdict[tuple[int, int], dict[Field, None]](dict)
    for sheet in sheets:
        for question, fields in enumerate(sheet, 1):
            for part, field in enumerate(fields, 1):
                places[question, part][field] = None
    lanes, bottom = _lanes(paper, numbers), PAPERS[paper][1] - _TOP
    page, left, top = 0, 0.0, bottom
    bubbles, used = dict[Bubble, None](), defaultdict[int, int](int)
    waiting = deque((*place, [*alike]) for place, alike in sorted(places.items()))
    while waiting:
        question, part, alike = waiting[0]
        height = max(_extent(field, numbers) for field in alike)
        if top + height > bottom:
            (page, left), top = next(lanes), float(_TOP)
            if with_id and left == MARGIN:
                waiting.appendleft((0, page, [ID]))
            continue
        first = used[question] + 1
        for field in alike:
            for i, values in enumerate(_values(field, numbers)):
                used[question] = max(used[question], first + i)
                for row, value in enumerate(values):
                    x, y = _offset(field, i, row)
                    x, y = round(left + x, 1), round(top + y, 1)
                    bubbles[Bubble(question, first + i, value, page, x, y, RADIUS, part)] = None
        waiting.popleft()
        top += height + 2
    return [*bubbles]


def _lanes(paper: str, numbers: Numbers) -> Iterator[tuple[int, float]]:
    """Yield the page and the left edge of each lane down which grids are stacked."""
    across = _WIDTHS[numbers.width]
    step = (PAPERS[paper][0] - 2 * MARGIN + 10) / across
    return ((page, MARGIN + i * step) for page in count(1) for i in range(across))


class Layout:
    """This finds a sheet's grids among the bubbles of its set."""

    def __init__(self, bubbles: Iterable[Bubble]) -> None:
        self._places: dict[tuple[int, int], dict[tuple[int, str], Bubble]] = {}
        self._found: dict[tuple[int, int, Field], Grid | None] = {}
        self.numbers = Numbers()
        for each in bubbles:
            self._places.setdefault((each.question, each.part), {})[each.column, each.value] = each
            self.numbers.has_fractions |= each.value == "/"
        for place in self._places.values():
            self.numbers.width = max(self.numbers.width, sum(x == "." for _, x in place))

    def grids(self, sheet: Sequence[tuple[Field, ...]]) -> list[Grid] | None:
        """Return None if the sheet asks for something that has no bubbles here."""
        asked = enumerate([[ID for question, _ in self._places if not question], *sheet])
        wanted = [(i, part, x) for i, fields in asked for part, x in enumerate(fields, 1)]
        self._found |= {each: self._grid(*each) for each in wanted if each not in self._found}
        grids = [grid for each in wanted if (grid := self._found[each])]
        return grids if len(grids) == len(wanted) else None

    def _grid(self, question: int, part: int, field: Field) -> Grid | None:
        place = self._places.get((question, part), {})
        values = enumerate(_values(field, self.numbers), min(place, default=(0, ""))[0])
        try:
            return Grid(question, field, [[place[i, x] for x in column] for i, column in values])
        except KeyError:
            return None


def corners(paper: str) -> list[tuple[float, float]]:
    """Return the top left of each corner's code, clockwise from the page's top left."""
    right, bottom = (each - MARGIN - CORNER for each in PAPERS[paper])
    return [(MARGIN, MARGIN), (right, MARGIN), (right, bottom), (MARGIN, bottom)]
