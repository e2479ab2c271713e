"""One posed question. It never changes; each part is worked out once, when first asked for."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from srmdrill.base.names import LETTERS
from srmdrill.document.blocks import Document, Line, Picture
from srmdrill.document.figures import Figure
from srmdrill.document.text import plain, plain_line
from srmdrill.grading.record import Record, Statement
from srmdrill.grading.verdict import Grade

if TYPE_CHECKING:
    from srmdrill.grading.kinds import Kind
    from srmdrill.questions.question import Question


class Ticket(Struct, frozen=True):
    """All that it takes to pose a variant again, just as it was."""

    id: str
    parameters: dict[str, Any]
    style: str
    choice: bool


@dataclass(frozen=True, eq=False, repr=False)
class Variant(ABC):
    question: "Question"
    style: int
    """Fixes the setting, the phrasing and the choices."""
    choice: bool

    @property
    def id(self) -> str:
        return self.question.id

    @property
    def title(self) -> str:
        return self.question.title

    @property
    @abstractmethod
    def parameters(self) -> dict[str, Any]: ...

    @property
    @abstractmethod
    def answer(self) -> Any:
        """A sympy number, rounded as the prompt asks; a frozenset of names; or an option's text."""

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
        """The choices, from A, or none if the question is not posed that way."""

    @property
    @abstractmethod
    def instruction(self) -> str:
        """What is to be typed: a phrase that follows "Type"."""

    @abstractmethod
    def _fields(self) -> dict[str, Any]:
        """What the record says beyond the fields that every variant has."""

    @abstractmethod
    def _position(self) -> int:
        """Of the right choice."""

    @property
    def traps(self) -> dict[str, Any]:
        return {}

    @property
    def ideas(self) -> list[str]:
        """The ids of its statements' ideas, which are known without wording any."""
        return []

    @property
    def skills(self) -> list[str]:
        """The traps or ideas that it tests, under the names that progress tracks."""
        return self.ideas

    @property
    def mistake_lines(self) -> dict[str, Line]:
        return {}

    @property
    def picture(self) -> Picture | None:
        return None

    def working_line(self, *traps: str) -> Line:
        """The working with `traps` made, or the right one. Empty if there is none to show."""
        return ()

    def working(self, *traps: str) -> str:
        return plain_line(self.working_line(*traps))

    @cached_property
    def working_lines(self) -> dict[str, Line]:
        """The working that leads to the answer and to each trap's value."""
        lines = {value: self.working_line(trap) for trap, value in self._key.traps.items()}
        lines[self._key.answer] = self.working_line()
        return {value: line for value, line in lines.items() if line}

    def review(self, grade: Grade | None) -> Document:
        """The solution, for someone who was given `grade`."""
        return self.solution_blocks

    @abstractmethod
    def feedback(self, grade: Grade) -> Document:
        """`grade.feedback`, typeset."""

    def grade(self, text: str) -> Grade:
        from srmdrill.grading.diagnosis import grade  # Drawing alone needs no reader.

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
        """The letter of the right choice, if there are choices."""
        return LETTERS[self._position()] if self.choice_lines else ""

    @property
    def figures(self) -> int:
        return sum(isinstance(block, Figure) for block in self.prompt_blocks)

    @property
    def kind(self) -> "Kind":
        from srmdrill.grading.diagnosis import kind_of

        return kind_of(self._key)

    @property
    def names(self) -> tuple[str, ...]:
        """What can be listed, where the answer is a set."""
        return self._key.names

    @property
    def statements(self) -> tuple[Statement, ...]:
        return self._key.statements

    @property
    def ticket(self) -> Ticket:
        return Ticket(self.id, self.parameters, f"{self.style:x}", self.choice)

    @cached_property
    def _key(self) -> Record:
        """The answer, the traps' values and the choices."""
        return Record(
            id=self.id,
            parameters=self.parameters,
            prompt="",
            answer=plain_line(self.answer_line),
            solution="",
            area=self.question.context.area,
            choices=self.choices,
            letter=self.letter,
            **self._fields(),
        )

    def _with_prose(self, record: Record) -> Record:
        return replace(record, prompt=self.prompt, solution=self.solution, figures=self.figures)

    @cached_property
    def summary(self) -> Record:
        """The question, its answer, its traps' values and its solution."""
        return self._with_prose(self._key)

    @cached_property
    def diagnosis(self) -> Record:
        """All that it takes to name the mistake behind a value, without the prose."""
        return replace(self._key, title=self.title)

    @cached_property
    def record(self) -> Record:
        """Summary, diagnosis and each trap's working: plain data that outlives the bank."""
        workings = {value: plain_line(line) for value, line in self.working_lines.items()}
        return replace(self._with_prose(self.diagnosis), workings=workings)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Variant) and self.summary == other.summary

    def __hash__(self) -> int:
        return hash((self.id, repr(self.parameters)))

    def __repr__(self) -> str:
        return f"<Variant {self.id} {self.parameters}>"
