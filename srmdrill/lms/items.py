"""Variants become LMS questions, in a form that suits either system."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from hashlib import sha256
from html import escape

from msgspec import Struct, structs

from srmdrill.document.blocks import Block, Document, Items, Paragraph, Picture, Table
from srmdrill.document.drawing import png
from srmdrill.document.figures import Figure
from srmdrill.document.html import Html
from srmdrill.formula.notations import LATEX
from srmdrill.formula.show import pieces
from srmdrill.formula.tree import Node
from srmdrill.grading.grader import diagnose, kind_of
from srmdrill.lms.files import Body
from srmdrill.questions.question import Variant

MARKER = "srmdrill-export"
"""This stands in the first bytes of every export."""

_PLAIN_NUMBER = "<p><i>Enter a plain number: no commas, units or arithmetic.</i></p>"
_DELIMITER = re.compile(r"\\(?=[(\[a-z])|\$(?=\$)|\[(?=\[)|@(?=@)")


class LmsHtml(Html):
    """An LMS's theme gives a table no margin and a caption no room."""

    def source(self, blocks: Iterable[Block]) -> str:
        return "\n".join(map(self._spaced, blocks))

    def _spaced(self, block: Block) -> str:
        if isinstance(block, Picture) and block.legend:
            return self.source([structs.replace(block, legend=""), Paragraph((block.legend,))])
        html = super().source([block])
        if isinstance(block, Table | Items | Picture):
            return f'<div style="margin:.5em 0 1em;overflow-x:auto">{html}</div>'
        return html


class ScoredAnswer(Struct, frozen=True):
    """This is a choice, with its HTML in `typeset`, or a number with its `tolerance`."""

    value: str
    correct: bool
    feedback: str
    single_trap: bool
    typeset: str = ""
    tolerance: str = "0"


class Item(Struct, frozen=True):
    """An item is one question, with its texts as HTML."""

    prompt: str
    solution: str
    is_choice: bool
    options: list[ScoredAnswer]
    """These are the choices, or else the key and then each slip: the first to match counts."""
    prompt_images: dict[str, bytes]
    solution_images: dict[str, bytes]


class Pool(Struct, frozen=True):
    """An LMS draws one of a pool's variants for each student. They are of one family."""

    id: str
    title: str
    items: list[Item]
    points: float = 1
    section: str = ""
    """A heading starts here, unless this is empty."""
    number: str = ""
    """Pools are numbered from Q1 where there is a plan, or a family comes twice."""

    @property
    def name(self) -> str:
        return f"{self.number} {self.id}".lstrip()

    @property
    def heading(self) -> str:
        return f"<h3>{inert(self.section)}</h3>"


class Assessment(Struct, frozen=True):
    title: str
    instructions: Document
    pools: list[Pool]
    is_test: bool
    """A test comes from a plan, and keeps its answers from students who have handed it in."""


class System(Struct, frozen=True):
    """Past `most_places` or `most_digits`, an LMS cannot tell a key from its neighbour."""

    html: Html
    most_places: int
    most_digits: int
    package: Callable[[Assessment], list[Body]]
    """It returns the whole file, and then its parts if it is too large to import at once."""


def spanned(found: re.Match[str]) -> str:
    """Put a character in an element of its own, so that no filter joins it to its neighbours."""
    return f"<span>{found[0]}</span>"


def inert(text: str) -> str:
    """Escape text, and leave nothing in it that an LMS would take for maths or a placeholder."""
    return _DELIMITER.sub(spanned, escape(text))


def mathjax(tree: Node) -> str:
    """Write each term apart, so that a long sum can wrap. `{}` keeps a leading sign binary."""
    first, *rest = (escape(piece, quote=False) for piece in pieces(tree, LATEX))
    return "<wbr>".join([rf"\({first}\)", *(rf"\({{}}{piece}\)" for piece in rest)])


def image_name(figure: Figure) -> str:
    """Name a picture by its content, so that the name gives nothing away and is never shared."""
    return f"{sha256(png(figure)).hexdigest()[:16]}.png"


def _images(blocks: Iterable[Block]) -> dict[str, bytes]:
    return {image_name(each): png(each) for each in blocks if isinstance(each, Figure)}


def pose(variant: Variant, system: System, choice: bool) -> Item:
    if choice or not variant.kind.is_decimal(system.most_places, system.most_digits):
        variant = replace(variant, choice=True)
    html, prompt, solution = system.html, variant.prompt_blocks, variant.solution_blocks
    if variant.picture:
        solution = (*solution, variant.picture)
    if variant.choices:
        solution = (Paragraph((f"The answer is ({variant.letter}).",)), *solution)
        asked, options = html.source(prompt), _choices(variant, html)
    else:
        asked, options = f"{html.source(prompt)}\n{_PLAIN_NUMBER}", _numbers(variant, html)
    is_choice = bool(variant.choices)
    return Item(
        asked, html.source(solution), is_choice, options, _images(prompt), _images(solution)
    )


def _option(variant: Variant, html: Html, value: str, **more: str) -> ScoredAnswer:
    grade = diagnose(variant.diagnosis, value)
    feedback, is_single = variant.feedback(grade), bool(grade.traps) and not grade.double
    if grade.traps and not variant.kind.is_worked:
        which = "this" if is_single else "these"
        feedback = (Paragraph((f"You had {which} backwards:",)), *feedback)
    return ScoredAnswer(value, grade.verdict == "correct", html.source(feedback), is_single, **more)


def _choices(variant: Variant, html: Html) -> list[ScoredAnswer]:
    return [
        _option(variant, html, value, typeset=html.line(line))
        for value, line in zip(variant.choices, variant.choice_lines, strict=True)
    ]


def _numbers(variant: Variant, html: Html) -> list[ScoredAnswer]:
    return [
        _option(variant, html, value, tolerance=tolerance)
        for value, tolerance in kind_of(variant.diagnosis).tolerances()
    ]
