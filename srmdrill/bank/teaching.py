"""Lessons and the course's sections are built from these pieces."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from srmdrill.bank import Bank
from srmdrill.base.errors import Blame, FormulaError, SrmdrillError
from srmdrill.base.names import LETTERS, topic_of
from srmdrill.document.blocks import Block, Bold, Document, Heading, Items, Line, Paragraph, Passage
from srmdrill.formula.limits import Budget, spend
from srmdrill.formula.working import Working
from srmdrill.prose.helpers import maths
from srmdrill.prose.render import Renderer
from srmdrill.questions.question import Variant

_EXAMPLE_COST = 50_000


def renderer_for(
    bank: Bank,
    name: str,
    working: Working | None = None,
    extras: Mapping[str, object] = {},
    **functions: Callable[..., object],
) -> Renderer:
    """Return a topic's or a family's renderer, whose prose can work an example from any family."""

    def example(id: str, /, **given: object) -> Passage:
        spend(_EXAMPLE_COST)
        try:
            return Passage(tuple(worked(bank[id].at(**given))))
        except SrmdrillError as error:
            raise FormulaError(str(error)) from None

    return bank.context(name).renderer(working, extras, 0, example=example, **functions)


def line_of(bank: Bank, name: str, blame: Blame, text: str) -> Line:
    with Budget(), blame:
        return renderer_for(bank, name).line(text)


def formula_line(bank: Bank, name: str, label: str) -> Line:
    """`name` is the topic, or one of its families."""
    blame = Blame(f"{(topic := topic_of(name))}/_topic.toml", f"formulas.{label}")
    with blame:
        shown = maths(bank.home_of(name).topics[topic].formulas[label])
    return *line_of(bank, name, blame, label), ": ", shown


def bulleted(title: str, lines: Iterable[Line]) -> Document:
    """Make a list under a heading, or nothing if it would be empty."""
    listed = tuple(lines)
    return (Heading((title,)), Items(("•",) * len(listed), listed)) if listed else ()


def reading(source: str) -> Document:
    return (Heading(("Reading",)), Paragraph((source,))) if source else ()


def posed(variant: Variant) -> Iterator[Block]:
    yield from variant.prompt_blocks
    if choices := variant.choice_lines:
        yield Items(tuple(f"({letter})" for letter in LETTERS[: len(choices)]), choices)


def worked(variant: Variant) -> Iterator[Block]:
    yield Paragraph((Bold("Example"),))
    yield from posed(variant)
    yield Paragraph((Bold("Solution"),))
    yield from variant.solution_blocks
    yield from filter(None, [variant.picture])
