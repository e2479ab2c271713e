"""A calculation is a question that is worked out in steps."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from random import Random
from typing import Any

from msgspec.structs import replace

from srmdrill.base.errors import BankError, Blame, SrmdrillError, Undefined, suggest
from srmdrill.base.names import show_names
from srmdrill.document.blocks import Document, Line, Paragraph, Picture
from srmdrill.document.text import plain_line
from srmdrill.formula.limits import Budget
from srmdrill.formula.numbers import Real, decimal_places, show_number, working_places
from srmdrill.formula.tree import Op, walk
from srmdrill.formula.values import Value
from srmdrill.grading.record import NO_LEVEL, UNDETERMINED, Record, Slip, Stage
from srmdrill.prose.render import Renderer
from srmdrill.questions.answers import answers_for
from srmdrill.questions.band import is_crowded
from srmdrill.questions.case import Answer, Case
from srmdrill.questions.method import Method
from srmdrill.questions.parameters import to_json
from srmdrill.questions.question import Context, Question, Variant, new_style
from srmdrill.questions.sampling import Sampler
from srmdrill.questions.schema import CalculationSpec
from srmdrill.questions.slips import CommonSlips
from srmdrill.questions.wording import Wording
from srmdrill.statistics.distributions import TABLED


class Calculation(Question):
    def __init__(
        self, id: str, spec: CalculationSpec, context: Context, skills: Mapping[str, str]
    ) -> None:
        super().__init__(id, spec, context, skills)
        if spec.places is not None and spec.digits is None:
            spec = replace(spec, digits=context.shared.digits)
        self.spec = spec
        self.method = Method(self.file, spec, context.language_with(spec.functions))
        self.answers = answers_for(self.method, spec, context)
        self.sampler, self.wording = Sampler(self.answers, spec), Wording(self.answers)
        self.deciding = self.sampler.deciding
        self.stage_count = len(self.wording.steps_shown) + 1
        for trap in spec.may_coincide:
            if trap not in spec.traps:
                problem = f"there is no trap '{trap}'. {suggest(trap, spec.traps)}"
                raise BankError(self.file, "may_coincide", problem)

    @cached_property
    def needs_tables(self) -> bool:
        steps = self.method.steps
        parts = (x for s in self.method.needed & steps.keys() for x in walk(steps[s]))
        return any(isinstance(x, Op) and x.name in TABLED for x in parts)

    @cached_property
    def common_slips(self) -> CommonSlips:
        return CommonSlips(self.method)

    def _accepted(self, given: Mapping[str, object]) -> dict[str, Value]:
        return {name: self.sampler.parameters[name].accept(x) for name, x in given.items()}

    def _draw(self, rng: Random, given: Mapping[str, object], choice: bool) -> "CalculationVariant":
        values = self._accepted(given)
        case = self.sampler.at(rng, values) if values else self.sampler.draw(rng)
        return self.pose(case, rng, choice=choice)

    def fresh(
        self, rng: Random, showing: Collection[str] = (), choice: bool = False
    ) -> Iterator["CalculationVariant"]:
        traps = [self.skills.get(name, name) for name in showing]
        cases = self.sampler.distinct(rng, traps, self._accepted(self.pins))
        return (self.pose(case, rng, choice=choice) for case in cases)

    def pose(self, case: Case, rng: Random, *, choice: bool = False) -> "CalculationVariant":
        return CalculationVariant(self, new_style(rng), choice, case)


@dataclass(frozen=True, eq=False, repr=False)
class CalculationVariant(Variant):
    question: Calculation
    case: Case

    @property
    def parameters(self) -> dict[str, Any]:
        return {name: to_json(value) for name, value in self.case.values.items()}

    @property
    def answer(self) -> Answer:
        return self.case.answer

    @property
    def answer_line(self) -> Line:
        return self.case.answers.line(self.case.answer)

    @property
    def traps(self) -> dict[str, Answer]:
        return dict(self.case.traps)

    @property
    def skills(self) -> list[str]:
        tracked = {trap: skill for skill, trap in self.question.skills.items()}
        return [tracked[trap] for trap in self.case.traps]

    @property
    def instruction(self) -> str:
        return "a letter" if self.choice else self.case.answers.instruction

    def _renderer(self) -> Renderer:
        return self.question.wording.renderer(self.case, self.style)

    def _blame(self, key: str) -> Blame:
        return Blame(self.question.file, key)

    @cached_property
    def unit(self) -> str:
        if not (unit := self.question.spec.unit):
            return ""
        with Budget(), self._blame("unit"):
            return plain_line(self._renderer().line(unit))

    @cached_property
    def prompt_blocks(self) -> Document:
        blocks = self.question.wording.say(self._renderer(), "prompt", self.question.spec.prompt)
        with Budget():
            blocks += self.case.answers.exhibits()
            closing = "" if self.choice else self.case.answers.closing(self.case, self.unit)
        return (*blocks, Paragraph((closing,))) if closing else blocks

    @cached_property
    def solution_blocks(self) -> Document:
        return self.question.wording.say(self._renderer(), "solution", self.question.spec.solution)

    @cached_property
    def hints(self) -> list[Document]:
        question, renderer = self.question, self._renderer()
        return [question.wording.say(renderer, "hints", hint) for hint in question.spec.hints]

    @cached_property
    def picture(self) -> Picture | None:
        return self.question.wording.picture(self._renderer(), self.case)

    @cached_property
    def _offered(self) -> list[Answer]:
        case, rng = self.case, Random(self.style + 1)
        if not self.choice and not case.answers.always_choices:
            return []
        with Budget(), self._blame("steps.answer"):
            singles, doubles = list(dict.fromkeys(case.traps.values())), list(case.doubles)
            slips = rng.sample(singles, len(singles)) + rng.sample(doubles, len(doubles))
            misreadings = self.question.sampler.misreadings(case, rng)
            return case.answers.choices(case, slips, misreadings, rng)

    @cached_property
    def choice_lines(self) -> tuple[Line, ...]:
        return tuple(map(self.case.answers.line, self._offered))

    def _position(self) -> int:
        return self.case.answers.position(self.case, self._offered)

    def _fields(self) -> dict[str, Any]:
        case, answers = self.case, self.case.answers
        traps = {trap: answers.text(value) for trap, value in case.traps.items()}
        with Budget(), self._blame("steps.answer"):
            return {"kind": answers.kind, "traps": traps, "unit": self.unit, **answers.fields(case)}

    @cached_property
    def mistake_lines(self) -> dict[str, Line]:
        with Budget(), self._blame("traps"):
            named = dict.fromkeys(chain(self.case.traps, *self.case.doubles.values()))
        renderer = self._renderer()
        return {trap: self.question.wording.mistake(renderer, trap) for trap in named}

    @cached_property
    def stage_labels(self) -> dict[str, Line]:
        """These are the steps that a person writes down, in order, each with its label."""
        labels = self.question.wording.stages(self._renderer(), self.case)
        is_known = plain_line(self.answer_line) != UNDETERMINED
        return labels if is_known else {"answer": labels["answer"]}

    @cached_property
    def stages(self) -> tuple[Stage, ...]:
        with Budget(), self._blame("stages"):
            values = {x: written(self.case.scope[x]) for x in self.stage_labels}
        values["answer"] = plain_line(self.answer_line)
        return tuple(Stage(plain_line(x), values[step]) for step, x in self.stage_labels.items())

    @cached_property
    def diagnosis(self) -> Record:
        case, text, question = self.case, self.case.answers.text, self.question
        mistakes = {trap: plain_line(line) for trap, line in self.mistake_lines.items()}
        with Budget(), self._blame("traps"):
            bands = case.answers.trap_bands(case)
        doubles = case.doubles
        if question.spec.places is not None and not self.choice_lines:
            doubles = {x: pair for x, pair in doubles.items() if not is_crowded(x, case.answer)}
        return replace(
            self._key,
            title=self.title,
            mistakes=mistakes,
            bands=bands,
            doubles={text(value): pair for value, pair in doubles.items()},
            local=tuple(trap for trap in mistakes if trap not in question.skills),
        )

    @cached_property
    def slips(self) -> tuple[Slip, ...]:
        if self.choice_lines or self.case.answers.kind not in ("number", "parts"):
            return ()
        labels = {step: plain_line(label) for step, label in self.stage_labels.items()}
        with Budget(), self._blame("steps"):
            slips = self.question.common_slips
            unrejected = [
                Slip(trap, NO_LEVEL, "", plain_line(self.plain_mistake(trap)))
                for trap in slips.leaving_no_level(self.case)
            ]
            return (*slips.of(self.case, labels), *unrejected)

    def plain_mistake(self, trap: str) -> Line:
        """Word a trap without saying at which stage it is made."""
        return self.question.wording.mistake(self._renderer(), trap, at_stage=False)

    def step_working(self, step: str) -> Line:
        """Show how one step is worked out, or just its value where that is all there is to show."""
        with Budget(), suppress(SrmdrillError):
            if line := self.question.wording.step(self.case, step):
                return line
        return self.answer_line if step == "answer" else (written(self.case.scope[step]),)

    def working_line(self, *traps: str) -> Line:
        case = self.case
        if not case.answers.worked(case.scope):
            return ()
        with Budget(), self._blame("steps.answer"):
            try:
                return self.question.wording.line(case, case.working(*traps))
            except Undefined:
                return ()


def written(value: Value) -> str:
    """Write a stage's value, to two more digits than the working shows if it does not end."""
    if isinstance(value, Real):
        is_short = decimal_places(value, 6) is not None
        return show_number(value, None if is_short else max(working_places(value) + 2, 0))
    if isinstance(value, tuple):
        return ("; " if value and isinstance(value[0], tuple) else ", ").join(map(written, value))
    return show_names(value) if isinstance(value, frozenset) else str(value)
