"""A question is one file of a bank, compiled. A variant is one way of asking it."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from copy import copy
from functools import cached_property
from itertools import cycle, islice
from random import Random
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

import srmdrill.statistics  # noqa: F401  It declares its functions.
from srmdrill.base.errors import SrmdrillError, suggest
from srmdrill.base.names import LETTERS
from srmdrill.document.blocks import Document, Line, Picture
from srmdrill.document.figures import Figure
from srmdrill.document.text import plain, plain_line
from srmdrill.formula.evaluate import Scope
from srmdrill.formula.language import Language
from srmdrill.formula.working import Working
from srmdrill.grading.record import Grade, Record, Slip, Stage
from srmdrill.prose.helpers import image_helper
from srmdrill.prose.render import Renderer
from srmdrill.questions.feedback import Claim, typeset_feedback
from srmdrill.questions.schema import QuestionSpec, SharedSpec

if TYPE_CHECKING:
    from srmdrill.grading.kinds import Kind

Seed = int | str | None

MEMORY = 500
"""A stream repeats no variant among this many of one family, while it has fresh ones."""


class Context:
    """A context holds what a question or a lesson takes from the bank and the topic around it."""

    def __init__(
        self, shared: SharedSpec, area: str | None, read_file: Callable[[str], bytes]
    ) -> None:
        self.shared, self.area, self.language = shared, area, Language(shared.functions)
        self._image = image_helper(read_file)

    def language_with(self, functions: dict[str, str]) -> Language:
        """Add a file's own functions. A file that has none shares its topic's compiled ones."""
        if functions.items() <= self.shared.functions.items():
            return self.language
        return Language(self.shared.functions | functions)

    def renderer(
        self,
        working: Working | None = None,
        extras: Mapping[str, object] = {},
        style: int = 0,
        **functions: Callable[..., object],
    ) -> Renderer:
        working, functions["image"] = working or Working(Scope({}, {})), self._image
        return Renderer(self.language, self.shared.phrases, working, extras, style, functions)

    def setting(self, style: int) -> tuple[int, dict[str, str]]:
        """Return what is left of `style` once it has chosen a setting, and that setting."""
        settings = self.shared.settings or [{}]
        style, position = divmod(style, len(settings))
        return style, settings[position]


class Ticket(Struct, frozen=True):
    """A ticket holds all that it takes to pose a variant again, just as it was."""

    id: str
    parameters: dict[str, Any]
    style: str
    choice: bool


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Variant(ABC):
    """A variant never changes. Each of its parts is worked out when it is first asked for."""

    question: "Question"
    style: int
    """This random number fixes the setting, the phrasing and the choices."""
    choice: bool

    @property
    def id(self) -> str:
        return self.question.id

    @property
    def title(self) -> str:
        return self.question.title

    @property
    def level(self) -> int:
        return self.question.level

    @property
    def output(self) -> bool:
        return "output" in self.question.features

    @property
    def stages(self) -> tuple[Stage, ...]:
        return ()

    @property
    def slips(self) -> tuple[Slip, ...]:
        return ()

    @property
    @abstractmethod
    def parameters(self) -> dict[str, Any]: ...

    @property
    @abstractmethod
    def answer(self) -> Any:
        """It is a sympy number, rounded as the prompt asks; a frozenset of names; or a text."""

    @property
    @abstractmethod
    def answer_line(self) -> Line: ...

    @property
    @abstractmethod
    def prompt_blocks(self) -> Document: ...

    @property
    @abstractmethod
    def solution_blocks(self) -> Document: ...

    @property
    @abstractmethod
    def hints(self) -> list[Document]: ...

    @property
    @abstractmethod
    def choice_lines(self) -> tuple[Line, ...]:
        """The choices start from A. There are none if the question is not posed that way."""

    @property
    @abstractmethod
    def instruction(self) -> str:
        """This phrase follows "Type", and says what is to be typed."""

    @abstractmethod
    def _fields(self) -> dict[str, Any]:
        """Return what the record says beyond the fields that every variant has."""

    @abstractmethod
    def _position(self) -> int:
        """Return the position of the right choice."""

    @property
    def traps(self) -> dict[str, Any]:
        return {}

    @property
    def ideas(self) -> list[str]:
        """These are the ids of its statements' ideas, which are known without wording any."""
        return []

    @property
    def skills(self) -> list[str]:
        """It tests these traps or ideas, which have the names that progress tracks."""
        return self.ideas

    @property
    def claims(self) -> list[Claim]:
        return []

    @property
    def mistake_lines(self) -> dict[str, Line]:
        return {}

    @property
    def picture(self) -> Picture | None:
        return None

    def working_line(self, *traps: str) -> Line:
        """Return the working with `traps` made, or the right one, if there is any to show."""
        return ()

    def working(self, *traps: str) -> str:
        return plain_line(self.working_line(*traps))

    @cached_property
    def working_lines(self) -> dict[str, Line]:
        """This is the working that leads to the answer and to each trap's value."""
        lines = {value: self.working_line(trap) for trap, value in self._key.traps.items()}
        lines[self._key.answer] = self.working_line()
        return {value: line for value, line in lines.items() if line}

    def feedback(self, grade: Grade) -> Document:
        return typeset_feedback(grade, self.mistake_lines, self.claims)

    def grade(self, text: str) -> Grade:
        from srmdrill.grading.grader import grade  # Drawing alone needs no reader.

        return grade(self.record, text)

    @cached_property
    def prompt(self) -> str:
        return plain(self.prompt_blocks)

    @property
    def solution(self) -> str:
        return plain(self.solution_blocks)

    @cached_property
    def choices(self) -> tuple[str, ...]:
        return tuple(map(plain_line, self.choice_lines))

    @property
    def letter(self) -> str:
        """This is the letter of the right choice, if there are choices."""
        return LETTERS[self._position()] if self.choice_lines else ""

    @property
    def figures(self) -> int:
        return sum(isinstance(block, Figure) for block in self.prompt_blocks)

    @cached_property
    def kind(self) -> "Kind":
        from srmdrill.grading.grader import kind_of

        return kind_of(self._key)

    @property
    def ticket(self) -> Ticket:
        return Ticket(self.id, self.parameters, f"{self.style:x}", self.choice)

    @cached_property
    def _key(self) -> Record:
        """This record has only the answer, the traps' values and the choices."""
        return Record(
            id=self.id,
            parameters=self.parameters,
            prompt="",
            answer=plain_line(self.answer_line),
            solution="",
            area=self.question.context.area,
            level=self.level,
            output=self.output,
            choices=self.choices,
            letter=self.letter,
            **self._fields(),
        )

    def _with_prose(self, record: Record) -> Record:
        texts = {"prompt": self.prompt, "solution": self.solution}
        return replace(record, **texts, stages=self.stages, figures=self.figures)

    @cached_property
    def summary(self) -> Record:
        """A summary has the question, its answer, its traps' values and its solution."""
        return self._with_prose(self._key)

    @cached_property
    def diagnosis(self) -> Record:
        """A diagnosis has all that it takes to name the mistake behind a value, but no prose."""
        return replace(self._key, title=self.title)

    @cached_property
    def record(self) -> Record:
        """The record has the summary, the diagnosis and each trap's working, as plain data."""
        workings = {value: plain_line(line) for value, line in self.working_lines.items()}
        return replace(self._with_prose(self.diagnosis), workings=workings, slips=self.slips)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Variant) and self.summary == other.summary

    def __hash__(self) -> int:
        return hash((self.id, repr(self.parameters)))

    def __repr__(self) -> str:
        return f"<Variant {self.id} {self.parameters}>"


class Question(ABC):
    def __init__(
        self, id: str, spec: QuestionSpec, context: Context, skills: Mapping[str, str]
    ) -> None:
        self.id, self.title, self.context = id, spec.title, context
        self.file, self.source = f"{id}.toml", spec.source
        self.level, self.features = spec.level, spec.features
        self.parameters, self.traps = spec.visible, list(spec.traps)
        self.deciding = self.parameters
        """The answer depends on these parameters."""
        self.ideas: list[str] = []
        self.skills = skills
        """These are its traps or ideas, as `Bank.skills` gives them."""
        self.pins: Mapping[str, object] = {}
        """Every fresh variant has these values."""
        self.stage_count = 0
        """Working it out takes up to this many stages, the answer among them."""

    def pinned(self, pins: Mapping[str, object]) -> "Question":
        """Return the family with some values fixed. The rest keep their ranges and conditions."""
        narrowed = copy(self)
        narrowed.pins = pins
        return narrowed

    @property
    def needs_tables(self) -> bool:
        """Say whether working it out by hand takes a value from the exam's tables."""
        return False

    @abstractmethod
    def _draw(self, rng: Random, given: Mapping[str, object], choice: bool) -> Variant: ...

    @abstractmethod
    def fresh(
        self, rng: Random, showing: Collection[str] = (), choice: bool = False
    ) -> Iterator[Variant]:
        """Yield different variants. Each tests one of the skills in `showing`, if it can."""

    def draw(
        self, seed: Seed = None, *, given: Mapping[str, object] = {}, choice: bool = False
    ) -> Variant:
        """Draw a variant with the `given` values. The same seed gives the same variant."""
        for name in given:
            if name not in self.parameters:
                raise SrmdrillError(
                    f"{self.id} has no parameter {name!r}. {suggest(name, self.parameters)}"
                )
        return self._draw(Random(seed), given, choice)

    def at(self, /, **given: object) -> Variant:
        """Return the variant with these values, always in the same words."""
        return self.draw(0, given=given)

    def reopen(self, ticket: Ticket) -> Variant:
        variant = self.draw(0, given=ticket.parameters, choice=ticket.choice)
        return dataclasses.replace(variant, style=int(ticket.style, 16))

    def endless(self, rng: Random, showing: Collection[str], choice: bool) -> Iterator[Variant]:
        """Yield variants without end. Once a family has no fresh values, it changes their words."""
        while True:
            tickets = []
            for variant in islice(self.fresh(rng, showing, choice), MEMORY):
                tickets.append(variant.ticket)
                yield variant
            if len(tickets) < MEMORY:
                rng.shuffle(tickets)
                again = cycle(map(self.reopen, tickets))
                yield from (dataclasses.replace(each, style=new_style(rng)) for each in again)

    def __repr__(self) -> str:
        return f"<Question {self.id}>"


def new_style(rng: Random) -> int:
    return rng.getrandbits(128)
