"""This module defines a case, and what it needs from each kind of answer."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from random import Random
from typing import Any, Protocol

from srmdrill.base.errors import Blame, Undefined
from srmdrill.document.blocks import Document, Line
from srmdrill.formula.evaluate import Scope, number
from srmdrill.formula.numbers import Real, in_units, settled
from srmdrill.formula.tree import Node
from srmdrill.formula.values import Value
from srmdrill.questions.method import Method
from srmdrill.questions.question import Context
from srmdrill.questions.schema import CalculationSpec, Formula

Answer = Any
"""An answer is a number, a set of names, an option's text, several parts or a fixed choice."""
Bounds = tuple[Real | None, Real | None]


def in_places(places: int) -> str:
    return {0: "a whole number", 1: "1 decimal place"}.get(places, f"{places} decimal places")


def bounds_in_units(bounds: Bounds, places: int) -> list[int | None]:
    return [None if end is None else in_units(settled(end), places) for end in bounds]


class Tolerance(Protocol):
    """A tolerance holds the values that count as an answer, where they are more than one."""

    @property
    def is_sound(self) -> bool:
        """It is sound if it takes in everyone who rounds with care, and is clear of every trap."""

    def holds(self, value: Answer) -> bool: ...


class Answers(ABC):
    """Each kind of answer is a subclass, which finds its value, shows it and offers choices."""

    kind: str
    instruction: str
    always_choices = False

    def __init__(self, method: Method, spec: CalculationSpec, context: Context) -> None:
        self.method, self.spec, self.context = method, spec, context

    def suited_to(self, scope: Scope) -> "Answers":
        """Return this kind of answer, adjusted for one case."""
        return self

    def worked(self, scope: Scope) -> list[tuple[Node, int | None]]:
        """Return the formulas that make up the answer's working, each with its decimal places."""
        is_number = isinstance(scope["answer"], Real)
        return [(scope.formulas["answer"], self.spec.places)] if is_number else []

    @abstractmethod
    def value(self, scope: Scope) -> Answer: ...

    @abstractmethod
    def text(self, answer: Answer) -> str: ...

    def line(self, answer: Answer) -> Line:
        return (self.text(answer),)

    @abstractmethod
    def choices(
        self, case: "Case", slips: list[Answer], misreadings: Iterable[Answer], rng: Random
    ) -> list[Answer]:
        """`misreadings` are the answers to the same question with one number changed."""

    def position(self, case: "Case", offered: list[Answer]) -> int:
        """Return the position of the right choice among those `offered`."""
        return offered.index(case.answer)

    def exhibits(self) -> Document:
        """Return what follows the prompt for the choices to refer to."""
        return ()

    def can_clash(self, case: "Case") -> bool:
        """Say whether a draw is the worse for a trap that changes nothing."""
        return True

    def band(self, case: "Case") -> Tolerance | None:
        """Return the tolerance of the case's answer, or None if only that answer is right."""
        return None

    def trap_bands(self, case: "Case") -> dict[str, tuple[str, str]]:
        """Return the tolerance of each trap's value, as a record stores it."""
        return {}

    def fields(self, case: "Case") -> dict[str, Any]:
        """Return what a record says about this kind of answer."""
        return {}

    def closing(self, case: "Case", unit: str) -> str:
        """Say how the answer is to be given, where there are no choices."""
        return ""


class Case:
    """A case holds the working for one set of values: the answer, and where each slip leads."""

    def __init__(self, answers: Answers, values: Mapping[str, Value], scope: Scope) -> None:
        """Hidden parameters are taken out of `scope`: a case that is reopened has none."""
        for name in scope.keys() - values.keys() - scope.formulas.keys():
            del scope[name]
        answers = answers.suited_to(scope)
        self.answers, self.method, self.values, self.scope = answers, answers.method, values, scope
        self.answer = answers.value(scope)
        self.traps: dict[str, Answer] = {}
        self.slipped: dict[str, Scope] = {}
        self.failures: dict[str, Undefined] = {}
        self._workings = {trap: self.method.slipped(scope, trap) for trap in self.method.traps}
        for trap, slipped in self._workings.items():
            with Blame(self.method.file, f"traps.{trap}"):
                try:
                    value = answers.value(slipped)
                except Undefined as error:
                    self.failures[trap] = error
                    continue
            if value != self.answer:
                self.traps[trap], self.slipped[trap] = value, slipped

    def working(self, *traps: str) -> Scope:
        """Return the right working, or the one with `traps` made."""
        if len(traps) > 1:
            return self.method.together(traps, self._workings)
        return self._workings[traps[0]] if traps else self.scope

    def shows(self, traps: Collection[str]) -> bool:
        """Say whether one of `traps` changes the answer, or there are none."""
        return not traps or not self.traps.keys().isdisjoint(traps)

    def clashes(self, excused: Iterable[str]) -> int:
        """Count the traps that cannot be told from the answer or from each other."""
        apart = self.method.traps.keys() - excused if self.answers.can_clash(self) else set()
        return len(apart) - len({self.traps[trap] for trap in apart if trap in self.traps})

    def bounds(self, ends: tuple[Formula, Formula] | None) -> Bounds:
        """Work out the least and the greatest plausible value, if the file gives them."""
        if not ends:
            return None, None
        low, high = (number(self.method.formula("bounds", end), self.scope) for end in ends)
        return low, high

    @cached_property
    def band(self) -> Tolerance | None:
        return self.answers.band(self)

    @property
    def is_sound(self) -> bool:
        return self.band is None or self.band.is_sound

    @cached_property
    def doubles(self) -> dict[Answer, tuple[str, str]]:
        """Find the values that exactly one pair of traps gives, and that pass for nothing else."""
        found: dict[Answer, list[tuple[str, str]]] = {}
        taken = {self.answer, *self.traps.values()}
        for pair in self.method.pairs:
            try:
                value = self.answers.value(self.working(*pair))
            except Undefined:
                continue
            if value not in taken and not (self.band and self.band.holds(value)):
                found.setdefault(value, []).append(pair)
        return {value: pairs[0] for value, pairs in found.items() if len(pairs) == 1}
