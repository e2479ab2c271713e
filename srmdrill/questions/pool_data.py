"""A pool may draw values for each question, and compute from them whether an idea is true."""

from collections.abc import Mapping
from contextlib import suppress
from random import Random

from srmdrill.base.errors import BankError, Blame, SrmdrillError, Undefined
from srmdrill.formula.evaluate import Scope, evaluate, number
from srmdrill.formula.limits import Budget
from srmdrill.formula.numbers import Real, approximate, decimal_places
from srmdrill.formula.tree import Node, Op, Text, free_names, walk
from srmdrill.formula.values import Value, same
from srmdrill.questions.method import check_name
from srmdrill.questions.parameters import Parameter
from srmdrill.questions.question import Context
from srmdrill.questions.schema import PoolSpec

MARGIN = 0.01
"""Two numbers are too close to call if they differ by no more than this share of the larger."""

_ATTEMPTS = 500
_RESERVED = ("form", "ideas", "truth", "wordings")


class PoolData:
    def __init__(self, file: str, spec: PoolSpec, context: Context) -> None:
        self.file, self._language = file, context.language_with(spec.functions)
        self.visible = [name for name, each in spec.parameters.items() if not each.hidden]
        self.steps: dict[str, Node] = {}
        for name, formula in spec.steps.items():
            with Blame(file, f"steps.{name}"):
                check_name(name, spec.parameters)
            self.steps[name] = self._compile(f"steps.{name}", formula)
        self.parameters: dict[str, Parameter] = {}
        for name, each in spec.parameters.items():
            with Blame(file, f"parameters.{name}"):
                check_name(name, _RESERVED)
                self.parameters[name] = Parameter(name, each, self._known(), self._language)
        self._conditions = {text: self._compile("draw_when", text) for text in spec.draw_when}
        computed = {name: idea for name, idea in spec.ideas.items() if idea.holds}
        self.holds = {x: self._compile(f"ideas.{x}.holds", y.holds) for x, y in computed.items()}
        self._when = {x: self._compile(f"ideas.{x}.when", y.when or 1) for x, y in computed.items()}

    def _compile(self, key: str, formula: str | float) -> Node:
        with Blame(self.file, key):
            return self._language.compile(formula, [*self.visible, *self.steps])

    def _known(self) -> set[str]:
        """Return the parameters so far, and the steps that need no others."""
        known = {*self.parameters}
        known.update(name for name, step in self.steps.items() if free_names(step) <= known)
        return known

    def _unmet(self, scope: Scope) -> str | None:
        return next((text for text, x in self._conditions.items() if not number(x, scope)), None)

    def draw(self, rng: Random) -> Scope:
        """Draw values that meet the conditions. A pool without parameters uses no chance."""
        problem = "no draw meets the conditions. Loosen them."
        with Budget(), Blame(self.file, "steps"):
            for _ in range(_ATTEMPTS):
                try:
                    drawn = Scope({}, self.steps, rng)
                    for name, parameter in self.parameters.items():
                        drawn[name] = parameter.draw(drawn, rng)
                        if name in self.visible:
                            parameter.check_drawn(drawn[name])
                    values = {x: y for x, y in drawn.items() if x in (*self.visible, *self.steps)}
                    if not self._unmet(scope := Scope(values, self.steps)):
                        return scope
                except Undefined as error:
                    problem = str(error)
        raise BankError(self.file, "parameters", problem)

    def at(self, given: Mapping[str, object]) -> Scope:
        """Read the values that a user gave. A missing one raises `KeyError`."""
        scope = Scope({x: self.parameters[x].accept(given[x]) for x in self.visible}, self.steps)
        with Budget(), Blame(self.file, "steps"):
            try:
                unmet = self._unmet(scope)
            except Undefined as error:
                raise SrmdrillError(f"These values do not work: {error}") from None
        if unmet:
            raise SrmdrillError(f"This question needs {unmet}. Change a value.")
        return scope

    def truths(self, idea: str, scope: Scope) -> tuple[int, ...]:
        """Return the truths that an idea can be stated with. There are none if it is in doubt."""
        if idea not in self.holds:
            return 0, 1
        with Budget(), Blame(self.file, f"ideas.{idea}.holds"), suppress(Undefined):
            holds = self.holds[idea]
            if number(self._when[idea], scope) and not _has_close_call(holds, scope):
                return (int(bool(number(holds, scope))),)
        return ()


def _has_close_call(formula: Node, scope: Scope) -> bool:
    """Look at each comparison in the formula, except one that depends on the index of a sum."""
    known = {*scope, *scope.formulas}
    return any(
        _is_close(evaluate(left, scope), sign.value, evaluate(right, scope))
        for node in walk(formula)
        if isinstance(node, Op) and node.name == "compare" and free_names(node) <= known
        for left, sign, right in zip(node.args[::2], node.args[1::2], node.args[2::2], strict=False)
        if isinstance(sign, Text)
    )


def _is_close(left: Value, sign: str, right: Value) -> bool:
    """Whole numbers are never rounded, so they are close only in a tie under < or >."""
    if isinstance(left, tuple) and isinstance(right, tuple):
        return any(_is_close(a, sign, b) for a, b in zip(left, right, strict=False))
    if isinstance(left, tuple):
        return any(_is_close(each, sign, right) for each in left)
    if isinstance(right, tuple):
        return _is_close(right, sign, left)
    if not isinstance(left, Real) or not isinstance(right, Real):
        return False
    if decimal_places(left) == decimal_places(right) == 0:
        return sign in ("<", ">") and same(left, right)
    if sign in ("==", "!=") and same(left, right):
        return False
    a, b = approximate(left), approximate(right)
    return abs(a - b) <= MARGIN * max(abs(a), abs(b))
