"""This package reads banks of questions, selects from them and checks them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from srmdrill.bank.course import Course
from srmdrill.bank.folder import BUILT_IN, Folder
from srmdrill.base.errors import SrmdrillError, UnknownName, suggest
from srmdrill.base.names import topic_of
from srmdrill.questions.schema import PoolSpec, QuestionSpec, TopicSpec

if TYPE_CHECKING:
    from srmdrill.questions.question import Context, Question


Place = str | PathLike[str]


class Area(Struct, frozen=True):
    title: str
    weight: tuple[float, float]
    """These are its least and greatest share of the exam, in percent."""
    topics: list[str]


def load_bank(path: Place | Sequence[Place] | None = None) -> "Bank":
    """Load the bank in that folder, or those in several together. "builtin" is the built-in one."""
    named = [path] if isinstance(path, str | PathLike) else path or ["builtin"]
    folders = [Folder(BUILT_IN if each == "builtin" else Path(each)) for each in named]
    return Bank([*{folder.identity: folder for folder in folders}.values()])


class Bank(Mapping[str, "Question"]):
    """A bank maps ids to questions, in teaching order."""

    def __init__(self, folders: Sequence[Folder]) -> None:
        self.folders, self.identity = folders, folders[0].identity
        self._homes: dict[str, Folder] = {}
        self._contexts: dict[tuple[Folder, str], Context] = {}
        self._questions: dict[str, Question] = {}
        owners: dict[str, Folder] = {}  # Selectors take no notice of letter case.
        for folder in folders:
            for id in sorted(folder.found):
                self._homes[id] = folder
                if (other := owners.setdefault(id.casefold(), folder)) is not folder:
                    first, second = (
                        "builtin" if x.path == BUILT_IN else x.path for x in (other, folder)
                    )
                    raise SrmdrillError(f"{first} and {second} both have {id}. Rename one of them.")

    @cached_property
    def topics(self) -> dict[str, TopicSpec]:
        """Where two banks have a topic, it is as the first describes it."""
        names = [name for folder in self.folders for name in folder.topics]
        return {name: self.home_of(name).topics[name] for name in names}

    @cached_property
    def areas(self) -> dict[str, Area]:
        return {
            name: Area(
                x.title, x.weight, [each for each in self.topics if self.area_of(each) == name]
            )
            for folder in self.folders
            for name, x in folder.own.areas.items()
        }

    @cached_property
    def groups(self) -> dict[str, list[str]]:
        return {name: x for folder in self.folders for name, x in folder.own.groups.items()}

    @cached_property
    def course(self) -> Course:
        return Course(self.folders)

    def home_of(self, name: str) -> Folder:
        """Return the folder of a question or a topic."""
        return self._homes.get(name) or next(x for x in self.folders if name in x.topics)

    def identity_of(self, id: str) -> str:
        return self._homes[id].identity

    def ids(self, topic: str) -> list[str]:
        return [id for folder in self.folders for id in folder.ids(topic)]

    def area_of(self, name: str) -> str | None:
        """Return the area of a question or a topic."""
        return self.home_of(name).topics[topic_of(name)].area or None

    def is_beyond_exam(self, id: str) -> bool:
        return self._homes[id].topics[topic_of(id)].beyond_exam

    def is_concept(self, id: str) -> bool:
        return isinstance(self.spec(id), PoolSpec)

    def spec(self, id: str) -> QuestionSpec:
        return self._question_file(id)[0]

    def skills(self, id: str) -> dict[str, str]:
        """Map each trap or idea, by the name that progress tracks, to what `showing` calls it."""
        return self._question_file(id)[1]

    def ideas(self, id: str) -> list[str]:
        """List the ideas that a question's statements are drawn from. A calculation has none."""
        spec, skills = self._question_file(id)
        return [skill for skill, name in skills.items() if name not in spec.traps]

    def pool_of(self, idea: str) -> str:
        if pool := next((x for x in self.ids(topic_of(idea)) if idea in self.ideas(x)), None):
            return pool
        raise UnknownName(f"There is no idea {idea!r}.")

    def _question_file(self, id: str) -> tuple[QuestionSpec, dict[str, str]]:
        if id not in self._homes:
            offer = suggest("", self.ids(id)) if id in self.topics else suggest(id, self)
            raise UnknownName(f"There is no question {id!r}. {offer}")
        return self._homes[id].question(id)

    def context(self, name: str) -> "Context":
        """Return what a question, or a topic's lesson, can use."""
        from srmdrill.questions.question import Context  # Listing a bank needs no sympy.

        key = folder, topic = self.home_of(name), topic_of(name)
        if key not in self._contexts:
            read_image = partial(folder.read_image, topic)
            self._contexts[key] = Context(folder.shared(topic), self.area_of(name), read_image)
        return self._contexts[key]

    def __getitem__(self, id: str) -> "Question":
        if id not in self._questions:
            from srmdrill.questions.calculation import Calculation
            from srmdrill.questions.pool import StatementPool

            spec, skills = self._question_file(id)
            if isinstance(spec, PoolSpec):
                self._questions[id] = StatementPool(id, spec, self.context(id), skills)
            else:
                self._questions[id] = Calculation(id, spec, self.context(id), skills)
        return self._questions[id]

    def __reduce__(self) -> tuple[object, ...]:
        """A worker process opens the same folders afresh."""
        return load_bank, ([folder.path for folder in self.folders],)

    def __contains__(self, id: object) -> bool:
        return id in self._homes

    def __iter__(self) -> Iterator[str]:
        return (id for topic in self.topics for id in self.ids(topic))

    def __len__(self) -> int:
        return len(self._homes)
