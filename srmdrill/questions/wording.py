"""This module words one case of a calculation: its prompt, solution, mistakes and picture."""

from functools import partial

from srmdrill.base.errors import BankError, Blame, FormulaError, Undefined
from srmdrill.document.blocks import Document, Line, Maths, Picture
from srmdrill.document.text import plain_line
from srmdrill.formula.evaluate import Scope, number
from srmdrill.formula.limits import Budget
from srmdrill.formula.numbers import Real
from srmdrill.formula.registry import FUNCTIONS
from srmdrill.formula.show import is_symbol
from srmdrill.formula.tree import Name, Node, Op, Text, free_names, is_op, length, walk
from srmdrill.formula.values import same
from srmdrill.formula.working import Working
from srmdrill.prose.helpers import MAX_OUTPUT, maths
from srmdrill.prose.picture import picture_of
from srmdrill.prose.render import Renderer, step_views
from srmdrill.prose.sandbox import Lookup
from srmdrill.questions.case import Answers, Case
from srmdrill.questions.method import underlying
from srmdrill.questions.schema import Wordings

_WRITTEN_BY_HAND = {*"neg compare sum sqrt exp ln abs binomial floor ceil min max".split()}


class Wording:
    def __init__(self, answers: Answers) -> None:
        self.spec, self.method, self.file = answers.spec, answers.method, answers.method.file
        self.context = context = answers.context
        spec, steps = self.spec, self.method.steps
        self._decimals = spec.places is not None or answers.always_choices
        self.closed = {
            name: self.method.formula(f"closed.{name}", x) for name, x in spec.closed.items()
        }
        for name in self.closed.keys() - steps.keys():
            raise BankError(self.file, f"closed.{name}", "no step has this name. Rename it.")
        for name in spec.symbols.keys() - steps.keys() - spec.parameters.keys():
            raise BankError(self.file, f"symbols.{name}", "no step has this name. Rename it.")
        self.symbols: dict[str, Node] = {}
        for name, text in (context.shared.symbols | spec.symbols).items():
            if name in steps or name in spec.parameters:
                with Blame(self.file, f"symbols.{name}"):
                    self.symbols[name] = maths(text).tree
        self._mistakes = {trap: self._about(trap, "mistake") for trap in spec.traps}
        self._rows = {trap: self._about(trap, "row") for trap in spec.traps}
        for trap, mistake in self._mistakes.items():
            if not mistake:
                problem = 'nothing explains it. Add mistake = "forgot to ..." to its table.'
                raise BankError(self.file, f"traps.{trap}", problem)
        needed = self.method.needed
        for name in spec.stages.keys() - (needed & steps.keys()):
            problem = "this is no step from which the answer is worked out. Rename or remove it."
            raise BankError(self.file, f"stages.{name}", problem)
        shown = spec.stages or self.symbols
        self.steps_shown = [x for x in steps if x in shown and x in needed and x != "answer"]
        self._picture = spec.picture and self.method.formula("picture.of", spec.picture.of)

    def _about(self, trap: str, key: str) -> str:
        """Return a trap's prose: the question's own, or else the topic's or the bank's."""
        shared = getattr(self.context.shared.traps.get(trap), key, "")
        text = self.spec.traps[trap].get(key, shared)
        return text if isinstance(text, str) else str(text)

    def renderer(self, case: Case, style: int) -> Renderer:
        """`style` fixes the setting and the phrasing."""
        (style, setting), scope = self.context.setting(style), case.scope
        views, phrases = self._views(case, scope), self.context.shared.phrases
        extras: dict[str, object] = {name: x for name, x in views.items() if name not in phrases}
        extras |= {**setting, "working": views["working"]}
        extras["closed"] = Lookup(self.closed, partial(self._closed_form, case))
        return self.context.renderer(self._working(scope), extras, style)

    def say(self, renderer: Renderer, key: str, text: Wordings) -> Document:
        with Budget(), Blame(self.file, key):
            return renderer.document(text)

    def _working(self, scope: Scope) -> Working:
        return Working(scope, self.symbols, self._decimals)

    def _views(self, case: Case, scope: Scope) -> dict[str, Lookup]:
        """`scope` is the case's own, or one with slips in it."""
        return step_views(self._working(scope), {"answer": case.answers.spec.places})

    def line(self, case: Case, scope: Scope) -> Line:
        """Return one line that shows how `scope` reaches its answer, if there is any to show."""
        if self.spec.comparison:
            extras = {"working": self._views(case, scope)["working"]}
            renderer = self.context.renderer(self._working(scope), extras)
            with Blame(self.file, "comparison"):
                return renderer.line(self.spec.comparison)
        working = self._working(scope)
        trees = [working.numbers(underlying(x, scope), to) for x, to in case.answers.worked(scope)]
        if not any(is_op(x, "compare") for x in trees) or sum(map(length, trees)) > MAX_OUTPUT:
            return ()
        spans = (x.value if isinstance(x, Text) else Maths(x) for x in trees)
        return tuple(each for span in spans for each in ("; ", span))[1:]

    def step(self, case: Case, step: str) -> Line:
        """Return a step in symbols and in numbers, as far as a person would write it so."""
        if not isinstance(case.scope[step], Real) or (step == "answer" and self.spec.comparison):
            return self.line(case, case.scope) if step == "answer" else ()
        names = free_names(case.scope.formulas[step]) | {step}
        has_symbols = all(x in self.symbols or is_symbol(x) for x in names)
        for in_symbols in (True, False) if has_symbols and self._decimals else (False,):
            tree = self._views(case, case.scope)["worked" if in_symbols else "named"][step].tree
            calls = {x.name for x in walk(tree) if isinstance(x, Op) and x.name.isidentifier()}
            if calls & FUNCTIONS.keys() <= _WRITTEN_BY_HAND and length(tree) <= MAX_OUTPUT:
                return (Maths(tree),)
        return ()

    def _closed_form(self, case: Case, step: str) -> Node:
        scope, places = case.scope, case.answers.spec.places if step == "answer" else None
        if not same(number(self.closed[step], scope), number(Name(step), scope)):
            raise FormulaError(
                f"closed.{step} differs from the step '{step}'. Correct one of them."
            )
        return self._working(scope).closed(self.closed[step], self.spec.visible, places)

    def mistake(self, renderer: Renderer, trap: str, *, at_stage: bool = True) -> Line:
        with Budget(), Blame(self.file, f"traps.{trap}.mistake"):
            line = renderer.line(self._mistakes[trap])
            is_placed = at_stage and self.spec.stages and self.spec.level > 1
            stages = self.steps_shown if is_placed else []
            if stage := next(filter(self.method.affected(trap).__contains__, stages), None):
                return (*line, " (in finding ", *renderer.line(self.spec.stages[stage]), ")")
            return line

    def stages(self, renderer: Renderer, case: Case) -> dict[str, Line]:
        """Label each stage. If the file lists none, they are the numbers that have symbols."""
        with Budget(), Blame(self.file, "stages"):
            if labels := self.spec.stages:
                found = {step: renderer.line(labels[step]) for step in self.steps_shown}
            else:
                numbers = (x for x in self.steps_shown if isinstance(case.scope[x], Real))
                found = {step: (Maths(self.symbols[step]),) for step in numbers}
            return found | {"answer": renderer.line(labels.get("answer", "the answer"))}

    def picture(self, renderer: Renderer, case: Case) -> Picture | None:
        if not self._picture or self.spec.picture is None:
            return None
        labels = [
            lambda index, text=text: plain_line(renderer.line(text, index))
            for text in self.spec.picture.rows
        ]
        slips = {
            trap: (self._rows[trap], x) for trap, x in case.slipped.items() if self._rows[trap]
        }
        with Budget(), Blame(self.file, "picture"):
            try:
                return picture_of(self._picture, case.scope, labels, self.spec.picture.unit, slips)
            except Undefined:
                return None
