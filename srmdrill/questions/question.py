"""A family of questions: one file of the bank, compiled."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import cycle, islice
from random import Random

from srmdrill.base.errors import SrmdrillError, suggest
from srmdrill.questions.context import Context
from srmdrill.questions.schema import QuestionSpec
from srmdrill.questions.variant import Ticket, Variant

Seed = int | str | None

MEMORY = 500
"""A stream repeats no variant among this many of one family, while it has fresh ones."""


class Question(ABC):
    is_concept = False

    def __init__(self, id: str, spec: QuestionSpec, context: Context) -> None:
        self.id, self.title, self.context = id, spec.title, context
        self.file, self.source = f"{id}.toml", spec.source
        self.parameters, self.traps = spec.visible, list(spec.traps)
        self.deciding = self.parameters
        """The parameters that the answer depends on."""
        self.ideas: list[str] = []
        self.skills: dict[str, str] = {}
        """Each trap or idea under the name that progress tracks, with its name in the file."""

    @property
    def needs_tables(self) -> bool:
        """Whether working it out by hand takes a value from the exam's tables."""
        return False

    @abstractmethod
    def _draw(self, rng: Random, given: Mapping[str, object], choice: bool) -> Variant: ...

    @abstractmethod
    def fresh(
        self, rng: Random, showing: Collection[str] = (), choice: bool = False
    ) -> Iterator[Variant]:
        """Variants, no two alike, each with one of the skills in `showing` if it can be."""

    def draw(
        self, seed: Seed = None, *, given: Mapping[str, object] = {}, choice: bool = False
    ) -> Variant:
        """A variant with the `given` values and the rest drawn. One seed, one variant."""
        for name in given:
            if name not in self.parameters:
                raise SrmdrillError(
                    f"{self.id} has no parameter {name!r}. {suggest(name, self.parameters)}"
                )
        return self._draw(Random(seed), given, choice)

    def at(self, /, **given: object) -> Variant:
        """The variant with these values, always in the same words."""
        return self.draw(0, given=given)

    def reopen(self, ticket: Ticket) -> Variant:
        variant = self.draw(0, given=ticket.parameters, choice=ticket.choice)
        return replace(variant, style=int(ticket.style, 16))

    def endless(self, rng: Random, showing: Collection[str], choice: bool) -> Iterator[Variant]:
        """Variants without end. Once a family has no fresh values, it changes their words."""
        while True:
            tickets = []
            for variant in islice(self.fresh(rng, showing, choice), MEMORY):
                tickets.append(variant.ticket)
                yield variant
            if len(tickets) < MEMORY:
                rng.shuffle(tickets)
                again = cycle(map(self.reopen, tickets))
                yield from (replace(each, style=new_style(rng)) for each in again)

    def __repr__(self) -> str:
        return f"<Question {self.id}>"


def new_style(rng: Random) -> int:
    return rng.getrandbits(128)
