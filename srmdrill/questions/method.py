"""A method is a calculation's named steps, with each trap as a change to some of them."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import combinations
from typing import cast

from srmdrill.base.errors import BankError, Blame, FormulaError, suggest
from srmdrill.formula.evaluate import Scope, number
from srmdrill.formula.language import Language
from srmdrill.formula.tree import Name, Node, Op, free_names
from srmdrill.prose.render import RESERVED
from srmdrill.questions.schema import REWORDING, CalculationSpec, Formula

MAX_TRAPS = 20

_KEYWORDS = frozenset("and or not if else in is true false none True False None self".split())

Reworking = Callable[[Scope], Scope]


def check_name(name: str, taken: Iterable[str]) -> None:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,39}", name):
        raise FormulaError("a name is a letter, then letters, digits or _. Rename it.")
    if name in taken or name in RESERVED or name in _KEYWORDS or name in REWORDING:
        raise FormulaError(f"the name '{name}' is already in use. Rename it.")


def check_label(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}", name):
        raise FormulaError("its name must be letters, digits and hyphens. Rename it.")


def underlying(formula: Node, scope: Scope) -> Node:
    """Where a formula only passes on another step's value, return the formula of that step."""
    match formula:
        case Op("if", (test, then, otherwise)):
            return underlying(then if number(test, scope) else otherwise, scope)
        case Name(name) if name in scope.formulas:
            return underlying(scope.formulas[name], scope)
    return formula


class Method:
    def __init__(self, file: str, spec: CalculationSpec, language: Language) -> None:
        self.file, self.language, self.spec = file, language, spec
        self.steps: dict[str, Node] = {}
        for name, formula in spec.steps.items():
            with Blame(file, f"steps.{name}"):
                check_name(name, spec.parameters)
                self.steps[name] = language.compile(cast(Formula, formula), self._before(name))
        if "answer" not in self.steps:
            raise BankError(file, "steps", "there is no step called 'answer'. Add it.")
        if len(spec.traps) > MAX_TRAPS:
            raise BankError(file, "traps", f"there are over {MAX_TRAPS}. Keep the likeliest.")
        self.traps: dict[str, dict[str, Node]] = {}
        for trap, table in spec.traps.items():
            with Blame(file, f"traps.{trap}"):
                for part in trap.split("/", 1):  # A borrowed trap may have its topic before it.
                    check_label(part)
                formulas = {name: x for name, x in table.items() if name not in REWORDING}
                self.traps[trap] = self.changes(formulas)
        self.pairs = [
            (first, second)
            for first, second in combinations(self.traps, 2)
            if self.traps[first].keys().isdisjoint(self.traps[second])
        ]
        """These traps can be made together, because they change different steps."""
        self._needs = {name: free_names(formula) for name, formula in self.steps.items()}
        self.needed = frozenset(self.behind(["answer"]))
        """The answer is worked out from these steps and parameters."""
        self._slipped: dict[str, Reworking] = {}
        self._together: dict[tuple[str, ...], tuple[dict[str, Node], list[set[str]]]] = {}

    def _before(self, step: str) -> list[str]:
        steps = list(self.spec.steps)
        return [*self.spec.visible, *steps[: steps.index(step)]]

    def changes(self, table: Mapping[str, Formula]) -> dict[str, Node]:
        """Compile the formulas that a trap or a slip puts in place of some steps."""
        changes = {}
        for name, formula in table.items():
            if name in self.spec.parameters:
                raise FormulaError(
                    f"only steps can be changed, and '{name}' is a parameter. "
                    f'Add a step such as used = "{name}", and change that.'
                )
            if name not in self.steps:
                raise FormulaError(f"there is no step '{name}'. {suggest(name, self.steps)}")
            changes[name] = self.language.compile(formula, self._before(name))
        if not changes:
            raise FormulaError('it changes no step. Add one, as in answer = "...".')
        return changes

    def formula(self, key: str, text: str | int | float) -> Node:
        """Compile any other formula of the file, which may use every step."""
        with Blame(self.file, key):
            return self.language.compile(text, [*self.spec.visible, *self.steps])

    def known_from(self, parameters: Iterable[str]) -> list[str]:
        """Return `parameters`, and the steps that need nothing else."""
        known = list(parameters)
        for name, needs in self._needs.items():
            if needs.issubset(known):
                known.append(name)
        return known

    def behind(self, names: Iterable[str]) -> set[str]:
        """Return `names`, and every step and parameter that they are worked out from."""
        found = set(names)
        for name, needs in reversed(self._needs.items()):
            if name in found:
                found |= needs
        return found

    def affected(self, trap: str) -> set[str]:
        """Return the steps that a trap changes, and those that are worked out from them."""
        return self._after(self.traps[trap], self.steps)

    def _after(self, changed: Collection[str], formulas: Mapping[str, Node]) -> set[str]:
        """Return `changed`, and every step that is worked out from them."""
        affected = set(changed)
        for name, formula in formulas.items():
            needs = self._needs[name] if formula is self.steps[name] else free_names(formula)
            if not needs.isdisjoint(affected):
                affected.add(name)
        return affected

    def slipped(self, right: Scope, trap: str) -> Scope:
        """Return the working with a trap made. Steps that it cannot affect keep their values."""
        if trap not in self._slipped:
            self._slipped[trap] = self.reworking(self.traps[trap])
        return self._slipped[trap](right)

    def together(self, traps: tuple[str, ...], slipped: Mapping[str, Scope]) -> Scope:
        """Return the working with several traps made. `slipped` has the working of each alone.

        A step that only one of them affects keeps the value that it has there.
        """
        if traps not in self._together:
            formulas = self.steps | {x: y for trap in traps for x, y in self.traps[trap].items()}
            others = ([x for y in {*traps} - {trap} for x in self.traps[y]] for trap in traps)
            self._together[traps] = formulas, [self._after(each, formulas) for each in others]
        formulas, affected = self._together[traps]
        sides = zip(traps, affected, strict=True)
        kept = {x: y for trap, stale in sides for x, y in slipped[trap].items() if x not in stale}
        return Scope(kept, formulas)

    def reworking(self, changes: dict[str, Node]) -> Reworking:
        """Return a function that does the right working again, with these steps changed."""
        formulas, affected = self.steps | changes, self._after(changes, self.steps)
        return lambda right: Scope({x: y for x, y in right.items() if x not in affected}, formulas)

    def nudged(self, scope: Scope, step: str, value: object) -> Scope:
        """Return the working as it would go on if `step` had come to `value`."""
        affected = self._after([step], scope.formulas)
        kept = {name: x for name, x in scope.items() if name not in affected}
        return Scope(kept | {step: value}, scope.formulas)
