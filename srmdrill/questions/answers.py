"""A calculation's kinds of answer. Each finds its value, shows it and offers choices."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import combinations, islice
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from srmdrill.base.errors import BankError, Blame, FormulaError
from srmdrill.base.names import LETTERS, Names, is_name, show_names
from srmdrill.document.blocks import Line
from srmdrill.document.text import plain_line
from srmdrill.formula.evaluate import Scope, evaluate
from srmdrill.formula.values import Value
from srmdrill.formula.working import Working
from srmdrill.prose.render import Dialect, Renderer
from srmdrill.questions.method import Method
from srmdrill.questions.schema import CalculationSpec

if TYPE_CHECKING:
    from srmdrill.questions.case import Case

Answer = Any
"""A number, a set of names, or the text of an option."""


class Tolerance(Protocol):
    """The values that count as an answer, where they are more than the answer itself."""

    @property
    def is_sound(self) -> bool:
        """Whether it takes in everyone who rounds with care, and lies clear of every trap."""

    def holds(self, value: Answer) -> bool: ...


class Answers(ABC):
    kind: ClassVar[Any]
    instruction: ClassVar[str]
    always_choices: ClassVar[bool] = False

    def __init__(self, method: Method, spec: CalculationSpec, dialect: Dialect) -> None:
        self.method, self.spec, self.dialect = method, spec, dialect

    def suited_to(self, scope: Scope) -> "Answers":
        """This kind, as one case needs it."""
        return self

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

    def band(self, case: "Case") -> Tolerance | None:
        """Return the tolerance of the case's answer, or None if only that answer is right."""
        return None

    def trap_bands(self, case: "Case") -> dict[str, tuple[str, str]]:
        """Return the same for each trap's value, as a record stores it."""
        return {}

    def fields(self, case: "Case") -> dict[str, Any]:
        """What a record says of this kind."""
        return {}

    def closing(self, case: "Case", unit: str) -> str:
        """How the answer is to be given, where there are no choices."""
        return ""

    def _listed(self, key: str, listed: str | Sequence[Any], scope: Scope) -> Sequence[Value]:
        """A list that the file gives as it is, or by a formula."""
        if not isinstance(listed, str):
            return listed
        with Blame(self.method.file, key):
            if not isinstance(values := evaluate(self.method.formula(key, listed), scope), tuple):
                raise FormulaError("the formula must give a list.")
        return values


class NameAnswers(Answers):
    kind, instruction = "names", "names (or none)"

    def value(self, scope: Scope) -> Names:
        if not isinstance(value := scope["answer"], frozenset):
            raise FormulaError("where 'names' is given, the answer must be a set: use names().")
        return value

    def text(self, answer: Names) -> str:
        return show_names(answer)

    def _names(self, case: "Case") -> tuple[str, ...]:
        names = self._listed("names", self.spec.names or [], case.scope)
        with Blame(self.method.file, "names"):
            if not all(map(is_name, names)):
                raise FormulaError('list single words other than "none": ["lasso", "ridge"].')
            for name in sorted(frozenset().union(case.answer, *case.traps.values()) - {*names}):
                raise FormulaError(f"the answer or a trap holds {name!r}. Add it to the list.")
        return tuple(names)

    def fields(self, case: "Case") -> dict[str, Any]:
        return {"names": self._names(case)}

    def closing(self, case: "Case", unit: str) -> str:
        names = ", ".join(self._names(case))
        return f"List all that apply from {names}, with commas between them, or write none."

    def choices(
        self, case: "Case", slips: list[Names], misreadings: Iterable[Names], rng: Random
    ) -> list[Names]:
        chosen, names = [case.answer, *slips], self._names(case)
        for size in sorted(range(len(names) + 1), key=lambda size: abs(size - len(case.answer))):
            if len(chosen) < len(LETTERS):
                others = [frozenset(each) for each in islice(combinations(names, size), 100)]
                rng.shuffle(others)
                chosen += [each for each in others if each not in chosen]
        if len(chosen) < len(LETTERS):
            raise FormulaError("five choices need at least three names. Add one to 'names'.")
        return _shuffled(self, chosen, rng)


class Worded(str):
    """The text of an option, which also knows how it is typeset."""

    line: Line


class OptionAnswers(Answers):
    kind, instruction, always_choices = "option", "a letter", True

    def value(self, scope: Scope) -> Worded:
        return self._worded(scope["answer"], scope)

    def _worded(self, value: Value, scope: Scope) -> Worded:
        renderer = Renderer(self.dialect, Working(scope, decimals=True))
        line = renderer.line(self.spec.option or "{{ answer }}", {"answer": value})
        if not (worded := Worded(plain_line(line))):
            raise FormulaError("an option is empty. Give it words.")
        worded.line = line
        return worded

    def text(self, answer: Worded) -> str:
        return str(answer)

    def line(self, answer: Worded) -> Line:
        return answer.line

    def choices(
        self, case: "Case", slips: list[Worded], misreadings: Iterable[Worded], rng: Random
    ) -> list[Worded]:
        listed = self._listed("options", self.spec.options or [], case.scope)
        others = [self._worded(each, case.scope) for each in rng.sample(listed, len(listed))[:20]]
        singles = len({*case.traps.values()})
        chosen = [*dict.fromkeys([case.answer, *slips[:singles], *others, *slips[singles:]])]
        if len(chosen) < 2:
            raise BankError(self.method.file, "options", "there is only one. Add more.")
        return _shuffled(self, chosen, rng)


def _shuffled(answers: Answers, chosen: list[Answer], rng: Random) -> list[Answer]:
    """The first five, in any order, except that numbers ascend and a choice called B is B."""
    chosen = rng.sample(chosen[: len(LETTERS)], len(chosen[: len(LETTERS)]))
    if all(re.fullmatch(r"-?\d+(\.\d+)?", answers.text(each)) for each in chosen):
        return sorted(chosen, key=lambda each: float(answers.text(each)))
    for place, letter in enumerate(LETTERS[: len(chosen)]):
        texts = [answers.text(each).upper() for each in chosen]
        if letter in texts:
            found = texts.index(letter)
            chosen[place], chosen[found] = chosen[found], chosen[place]
    return chosen
