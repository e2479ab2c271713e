"""This module renders bank text. It decides what a template can see, and how much it may print."""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeVar

from msgspec import Struct

from srmdrill.base.errors import FormulaError, TooLarge, suggest
from srmdrill.document.blocks import Block, Bold, Document, Line, Maths, Paragraph, Passage, Span
from srmdrill.document.figures import Figure
from srmdrill.document.text import plain
from srmdrill.formula.evaluate import evaluate
from srmdrill.formula.language import Language, callable_names
from srmdrill.formula.limits import spend
from srmdrill.formula.numbers import to_python
from srmdrill.formula.tree import Node, Text, length, op
from srmdrill.formula.working import Working
from srmdrill.prose import Verbatim
from srmdrill.prose.helpers import HELPERS, MAX_OBJECTS, MAX_OUTPUT, TOO_LONG, as_text
from srmdrill.prose.markup import assemble
from srmdrill.prose.sandbox import CALLED, Lookup, compile_template

T = TypeVar("T")
Wordings = str | list[str]

_METHODS = ("pick", "calc", "work")
_STEP_VIEWS = ("formula", "named", "worked", "working", "closed")
_HOW_TO_SHOW_WORKING = (
    "for a step, write working.STEP (its numbers), named.STEP (its symbol too) or worked.STEP "
    "(its formula too). For any other formula, write work('a + b')."
)

_OBJECT = Bold | Maths | Block
_MOST_FIGURES = 12
_GROUPED = re.compile(r"-?\d{1,3}(,\d{3})+(\.\d+)?")

RESERVED = frozenset({"working", "closed", "loop"})
"""A parameter or a step cannot have these names. It may hide any other that prose offers."""


class Renderer:
    """A renderer writes bank text for one set of values."""

    def __init__(
        self,
        language: Language,
        phrases: Mapping[str, Wordings],
        working: Working,
        extras: Mapping[str, Any] = {},
        style: int = 0,
        functions: Mapping[str, Callable[..., object]] = {},
    ) -> None:
        self.language, self.phrases = language, phrases
        self.working, self.scope = working, working.scope
        self.extras, self._style, self._functions = extras, style, functions

    def document(self, wordings: Wordings, local: Mapping[str, object] = {}) -> Document:
        source = self._chosen(wordings)
        items = self._passage(source, local, self.phrases).items
        build = _assemble_text if {*map(type, items)} == {str} else assemble
        return build(items, not isinstance(source, Verbatim))

    def line(self, text: str, local: Mapping[str, object] = {}) -> Line:
        """Render a label or a phrase, on one line."""
        match self.document(text, local):
            case (Paragraph(line),):
                return line
            case blocks:
                return (" ".join(plain(blocks).split()),)

    def pick(self, *options: T) -> T:
        """Choose one of the options, using up a little of the style, a large random number."""
        self._style, position = divmod(self._style, len(options))
        return options[position]

    def calc(self, formula: str) -> object:
        return self._for_template(evaluate(self._formula(formula), self.scope))

    def work(self, formula: str) -> Maths:
        return Maths(self.working.numbers(self._formula(formula)))

    def _formula(self, text: str) -> Node:
        return self.language.compile(text, {*self.scope, *self.scope.formulas})

    def _function(self, name: str) -> object:
        if name in _METHODS:
            return getattr(self, name)
        if found := HELPERS.get(name) or self._functions.get(name):
            return found
        if name in _STEP_VIEWS:
            raise FormulaError(_HOW_TO_SHOW_WORKING)
        if name in callable_names():
            raise FormulaError(f"'{name}' belongs in a formula: calc('{name}(...)').")
        raise FormulaError(f"there is no function '{name}'. {suggest(name, [*HELPERS, *_METHODS])}")

    def _for_template(self, value: object) -> object:
        """Convert a value to the form in which a template gets it."""
        return _in_decimals(to_python(value)) if self.working.decimals else to_python(value)

    def _chosen(self, wordings: Wordings) -> str:
        return wordings if isinstance(wordings, str) else self.pick(*wordings)

    def _passage(
        self, source: str, local: Mapping[str, object], phrases: Mapping[str, Wordings]
    ) -> Passage:
        if "{" not in source:
            return Passage((source,))
        template, scope, values = compile_template(source), self.scope, dict[str, object]()
        for name in template.names:
            if name.startswith(CALLED):
                values[name] = self._function(name.removeprefix(CALLED))
            elif name in local:
                values[name] = self._for_template(local[name])
            elif name in scope or name in scope.formulas:
                values[name] = self._for_template(scope[name])
            elif name in self.extras:
                values[name] = self.extras[name]
            elif name in phrases:
                values[name] = self._passage(self._chosen(phrases[name]), local, {})
            elif name == "work" and name not in template.optional:
                raise FormulaError(_HOW_TO_SHOW_WORKING)
            elif name not in template.optional:
                known = dict.fromkeys([*scope, *scope.formulas, *self.extras, *phrases])
                raise FormulaError(f"the name '{name}' is unknown. {suggest(name, known)}")
        items: list[Span | Block] = []
        size = objects = ticks = 0
        for output in template.generate(values):
            for item in output.items if type(output) is Passage else (output,):
                if type(item) is Lookup:
                    raise FormulaError(_HOW_TO_SHOW_WORKING)
                if type(item) is not str and isinstance(item, _OBJECT):
                    objects += 1
                    size += _size(item)
                else:
                    size += len(item := as_text(item)) + 1
                    if (ticks := ticks + item.count("`")) % 2 and _GROUPED.fullmatch(item):
                        item = item.replace(",", "")  # In maths, a comma parts two values.
                items.append(item)
            if size > MAX_OUTPUT or objects > MAX_OBJECTS:
                raise TooLarge(TOO_LONG)
        spend(size // 20)
        return Passage(tuple(items))


def step_views(working: Working, places: Mapping[str, int | None] = {}) -> dict[str, Lookup]:
    """Let prose write `formula.STEP`, `named.STEP`, `worked.STEP` and `working.STEP`."""
    steps = working.scope.formulas

    def name(step: str) -> list[Node]:
        """A step is called by its symbol, and by nothing if it has none."""
        return [working.symbols[step]] if step in working.symbols else []

    def formula(step: str) -> Node:
        letters = working.letters(steps[step])
        return op("compare", *name(step), Text("="), letters) if name(step) else letters

    def numbers(step: str, *before: Node) -> Node:
        return working.numbers(steps[step], places.get(step), *before)

    views = {
        "formula": formula,
        "named": lambda step: numbers(step, *name(step)),
        "worked": lambda step: numbers(step, *name(step), working.letters(steps[step])),
        "working": numbers,
    }
    return {view: Lookup(steps, build) for view, build in views.items()}


_assemble_text = lru_cache(maxsize=1024)(assemble)
"""Mistakes, hints and labels come up again and again in the same words."""


def _in_decimals(value: object) -> object:
    if isinstance(value, Fraction) and 10**6 % value.denominator and abs(value) < 10**15:
        return float(value)
    return tuple(map(_in_decimals, value)) if isinstance(value, tuple) else value


def _size(item: object) -> int:
    """Estimate how many characters an object prints as."""
    if isinstance(item, Maths):
        return length(item.tree)
    if isinstance(item, Figure):
        return MAX_OUTPUT // _MOST_FIGURES
    if isinstance(item, Struct):
        return sum(_size(getattr(item, name)) for name in item.__struct_fields__)
    if isinstance(item, tuple):
        return sum(map(_size, item))
    return len(item) if isinstance(item, str) else 1
