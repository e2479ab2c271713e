"""One set of values, worked out."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from srmdrill.base.errors import Blame, Undefined
from srmdrill.formula.evaluate import Scope
from srmdrill.formula.values import Value
from srmdrill.questions.answers import Answer, Answers, Tolerance


class Case:
    """The working for one set of values: the answer, and where each slip leads."""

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
        for trap in self.method.traps:
            slipped = self.method.slipped(scope, trap)
            with Blame(self.method.file, f"traps.{trap}"):
                try:
                    value = answers.value(slipped)
                except Undefined as error:
                    self.failures[trap] = error
                    continue
            if value != self.answer:
                self.traps[trap], self.slipped[trap] = value, slipped

    def shows(self, traps: Collection[str]) -> bool:
        """Whether one of `traps`, if there are any, changes the answer."""
        return not traps or not self.traps.keys().isdisjoint(traps)

    def clashes(self, excused: Iterable[str]) -> int:
        """How many traps cannot be told from the answer or from each other."""
        apart = self.method.traps.keys() - excused
        return len(apart) - len({self.traps[trap] for trap in apart if trap in self.traps})

    @cached_property
    def band(self) -> Tolerance | None:
        """The values that count as the answer, if it is rounded."""
        return self.answers.band(self)

    @property
    def is_sound(self) -> bool:
        return self.band is None or self.band.is_sound

    @cached_property
    def doubles(self) -> dict[Answer, tuple[str, str]]:
        """The values that exactly one pair of traps gives, and that pass for nothing else."""
        found: dict[Answer, list[tuple[str, str]]] = {}
        for pair in self.method.pairs:
            try:
                value = self.answers.value(self.method.slipped(self.scope, *pair))
            except Undefined:
                continue
            passes = self.band and self.band.holds(value)
            if not passes and value != self.answer and value not in self.traps.values():
                found.setdefault(value, []).append(pair)
        return {value: pairs[0] for value, pairs in found.items() if len(pairs) == 1}
