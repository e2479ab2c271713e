"""This module draws values that meet a calculation's conditions and keep its traps apart."""

from collections.abc import Collection, Container, Iterator, Mapping
from contextlib import suppress
from random import Random

from srmdrill.base.errors import BankError, Blame, FormulaError, SrmdrillError, Undefined
from srmdrill.formula.evaluate import Scope, number
from srmdrill.formula.limits import Budget, spend
from srmdrill.formula.numbers import Real, decimal_places
from srmdrill.formula.tree import Node, free_names
from srmdrill.formula.values import Value
from srmdrill.questions.case import Answer, Answers, Case
from srmdrill.questions.method import check_name
from srmdrill.questions.parameters import Parameter, to_json
from srmdrill.questions.schema import CalculationSpec

Values = dict[str, Value]
Key = tuple[Value, ...]

_ROUNDS, _ROUND, _SOUND_ROUNDS = 30, 40, 12
_PATIENCE, _SWEEP_AFTER = 30, 5
MAX_LISTED = 5_000


class Repeat(Exception):
    """The draw is one that has been seen, and so is not worth working out."""


class Sampler:
    def __init__(self, answers: Answers, spec: CalculationSpec) -> None:
        self.answers, method = answers, answers.method
        self.method, self.file, self.excused = method, method.file, frozenset(spec.may_coincide)
        self.parameters: dict[str, Parameter] = {}
        for name, each in spec.parameters.items():
            with Blame(self.file, f"parameters.{name}"):
                check_name(name, ())
                earlier = method.known_from(self.parameters)
                self.parameters[name] = Parameter(name, each, earlier, method.language)
        self.visible = spec.visible
        self.deciding = [name for name in self.visible if name in method.needed]
        self._require = self._conditions("require", spec.require, self.visible)
        self._draw_when = self._conditions("draw_when", spec.draw_when, self.parameters)

    def _conditions(self, key: str, texts: list[str], known: Collection[str]) -> dict[str, Node]:
        with Blame(self.file, key):
            names = [*known, *self.method.steps]
            return {text: self.method.language.compile(text, names) for text in texts}

    def unmet(self, scope: Scope, drawn: bool = True) -> tuple[str, str] | None:
        """Return the key and text of the first condition that the values in `scope` fail."""
        for key, tests in (
            ("require", self._require),
            ("draw_when", self._draw_when if drawn else {}),
        ):
            for text, test in tests.items():
                if not number(test, scope):
                    return key, text
        return None

    def case(self, values: Values, *, drawn: bool = True) -> Case | None:
        """Work out `values`, or return None if they fail a condition."""
        scope = Scope(values, self.method.steps)
        if self.unmet(scope, drawn):
            return None
        return Case(self.answers, {name: values[name] for name in self.visible}, scope)

    def candidate(
        self, rng: Random, held: Mapping[str, Value], reach: int = 0, only: Collection[str] = ()
    ) -> Values:
        """Draw a value for each parameter, or `only` some, without testing any condition."""
        scope = Scope(held, self.method.steps, rng)
        for name, parameter in self.parameters.items():
            if name not in scope and (not only or name in only):
                hidden = parameter.spec.hidden
                scope[name] = value = parameter.draw(scope, rng, 0 if hidden else reach)
                if not hidden:
                    parameter.check_drawn(value)
        return {name: scope[name] for name in self.parameters if name in scope}

    def draw(self, rng: Random) -> Case:
        with Budget(), Blame(self.file, "steps"):
            return self.search(rng, {}, ())

    def at(self, rng: Random, given: Values) -> Case:
        """Return the case for the `given` values, with any others drawn to suit them."""
        with Budget(), Blame(self.file, "steps"):
            try:
                self._refuse_nonsense(given)
                if given.keys() >= {*self.deciding} and (case := self._completed(rng, given)):
                    return case
            except Undefined as error:
                raise SrmdrillError(f"These values do not work: {error}") from None
            return self.search(rng, given, ())

    def _completed(self, rng: Random, given: Values) -> Case | None:
        """Return the case for values that decide the answer, drawing whatever else it shows."""
        wanted = {*self.visible} - given.keys()
        if not wanted:
            return self.case(given, drawn=False)
        self.answers.value(Scope(given, self.method.steps))  # It fails if no draw can help.
        for name, parameter in reversed(self.parameters.items()):
            if name in wanted:
                wanted |= self.method.behind(parameter.needs) - given.keys()
        for _ in range(_ROUND):
            with suppress(Undefined):
                if case := self.case(self.candidate(rng, given, only=wanted), drawn=False):
                    return case
        return None

    def _refuse_nonsense(self, given: Values) -> None:
        scope = Scope(given, self.method.steps)
        complete = given.keys() >= set(self.visible)
        for text, test in self._require.items():
            names = free_names(test)
            if (complete or names <= given.keys()) and not number(test, scope):
                numbers = [
                    x for x in given if x in names and self.parameters[x].spec.kind == "number"
                ]
                stated = ", ".join(f"{name} = {to_json(given[name])}" for name in numbers)
                but = f", but {stated}" if stated else ""
                raise SrmdrillError(f"This question needs {text}{but}. Change a value.")

    def search(
        self,
        rng: Random,
        given: Values,
        showing: Collection[str],
        seen: Container[Key] = (),
        pins: Mapping[str, Value] = {},
    ) -> Case:
        """Redraw until the traps all give different values, and the band is sound.

        Parameters chosen `among` options are held for a whole round of redraws, so that each
        option stays equally likely even if one of them always makes two traps coincide.
        """
        fallback, failure = None, None
        for attempt in range(_ROUNDS):
            held = {n: rng.choice(p.among) for n, p in self.parameters.items() if p.among}
            held |= {**given, **pins}
            loose = bool(given) and attempt >= 3  # The usual ranges do not suit what was given.
            flawed: list[Case] = []
            for _ in range(_ROUND):
                spend()
                try:
                    values = (
                        self.candidate(rng, given, attempt) if loose else self.candidate(rng, held)
                    )
                    if self.key(values) in seen:
                        raise Repeat
                    case = self.case(values, drawn=not loose)
                except Undefined as error:
                    failure = error
                    continue
                if case is None:
                    continue
                if not case.shows(showing):
                    fallback = case
                    break
                if not case.clashes(self.excused) and case.is_sound:
                    return case
                flawed.append(case)
            flawed.sort(key=lambda case: case.clashes(self.excused))
            if best := next((case for case in flawed if case.is_sound), None):
                return best
            if flawed and attempt >= _SOUND_ROUNDS:
                return flawed[0]
        if fallback:
            return fallback
        if given:
            rest = ", ".join(name for name in self.visible if name not in given)
            raise SrmdrillError(f"No value of {rest} was found to suit those given. Give it too.")
        if failure:
            raise FormulaError(str(failure))
        raise BankError(self.file, "require", "no draw meets the conditions. Loosen them.")

    def misreadings(self, case: Case, rng: Random) -> Iterator[Answer]:
        """Yield the answers to the same question with one whole number misread, nearest first."""
        numbers = {name: x for name, x in case.values.items() if isinstance(x, Real)}
        names = [name for name in numbers if decimal_places(numbers[name]) == 0]
        for size in (1, 2, 3, 4):
            shifts = [(name, sign * size) for name in names for sign in (-1, 1)]
            for name, shift in rng.sample(shifts, len(shifts)):
                scope = Scope({**case.values, name: numbers[name] + shift}, self.method.steps)
                with suppress(Undefined):
                    if self.parameters[name].allows(scope[name]) and not self.unmet(scope, False):
                        yield self.answers.value(scope)

    def key(self, values: Mapping[str, Value]) -> Key:
        return tuple([values[name] for name in self.visible])

    def grid(self, pins: Mapping[str, Value] = {}) -> list[Values] | None:
        """List every combination that can be drawn, if that can be done and they are few."""
        combinations: list[Values] = [{}]
        with Budget(), Blame(self.file, "parameters"):
            for name, parameter in self.parameters.items():
                longer: list[Values] = []
                for values in combinations:
                    spend()
                    scope = Scope(values, self.method.steps)
                    options = [pins[name]] if name in pins else parameter.options(scope, MAX_LISTED)
                    if options is None or len(longer) + len(options) > MAX_LISTED:
                        return None
                    longer += [values | {name: option} for option in options]
                combinations = longer
        return combinations

    def distinct(
        self, rng: Random, showing: Collection[str] = (), pins: Mapping[str, Value] = {}
    ) -> Iterator[Case]:
        """Yield cases with no set of values twice, until there are no more."""
        seen: set[Key] = set()
        repeats = worst = 0
        while repeats < _PATIENCE + len(seen):
            repeats, case = repeats + 1, None
            with Budget(), Blame(self.file, "steps"), suppress(Repeat):
                case = self.search(rng, {}, showing, seen, pins)
            if case:
                seen.add(self.key(case.values))
                repeats, worst = 0, max(worst, case.clashes(self.excused))
                yield case
            elif repeats == _SWEEP_AFTER and (every := self.grid(pins)) is not None:
                # Chance finds the last few slowly, so where they can be listed they are swept up.
                for left in self._unseen(every, seen, rng):
                    if (
                        left.shows(showing)
                        and left.clashes(self.excused) <= worst
                        and left.is_sound
                    ):
                        yield left
                return

    def _unseen(self, every: list[Values], seen: set[Key], rng: Random) -> Iterator[Case]:
        keyed = {self.key(values): values for values in every}
        rest = [values for key, values in keyed.items() if key not in seen]
        rng.shuffle(rest)
        for values in rest:
            case = None
            with Budget(), Blame(self.file, "steps"), suppress(Undefined):
                case = self.case(values)
            if case:
                yield case
