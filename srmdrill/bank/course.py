"""A course is a bank's sections in reading order, with what each of them teaches."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from srmdrill.bank.folder import Folder, section_file
from srmdrill.base.errors import BankError, suggest
from srmdrill.base.names import topic_of
from srmdrill.questions.schema import PoolSpec, SectionSpec

_WORDS_A_MINUTE = 100
"""This is a pace for reading mathematics with a pencil in hand."""


class Section(Struct, frozen=True):
    id: str
    chapter: str
    number: str
    """It is the chapter's number and then its own, as in 3.2."""
    spec: SectionSpec
    folder: Folder

    def __post_init__(self) -> None:
        topics = self.folder.topics
        if self.topic not in topics:
            problem = f"there is no topic '{self.topic}'. Correct the name."
            raise BankError(self.file, "topic", problem)
        for topic, label in self.formulas:
            if label not in (labels := topics[topic].formulas):
                problem = f"{topic} has no '{label}'. {suggest(label, labels)}"
                raise BankError(self.file, "formulas", problem)

    @property
    def file(self) -> str:
        return section_file(self.id)

    @property
    def title(self) -> str:
        return self.spec.title

    @property
    def topic(self) -> str:
        return self.spec.topic

    @property
    def teaches(self) -> list[str]:
        return self.spec.teaches

    @property
    def formulas(self) -> list[tuple[str, str]]:
        """List the topic and the label of each formula that it teaches."""
        return [
            (topic, label) if topic in self.folder.topics else (self.topic, name)
            for name in self.spec.formulas
            for topic, _, label in [name.partition("/")]
        ]

    @property
    def minutes(self) -> int:
        return max(1, round(len(self.spec.text.split()) / _WORDS_A_MINUTE))


class Course(Mapping[str, Section]):
    """It maps ids to sections. Where banks are joined, one's course follows another's."""

    def __init__(self, folders: Sequence[Folder]) -> None:
        self._folders = folders
        self.chapters: list[tuple[str, list[str]]] = []
        self._places: dict[str, tuple[str, str, Folder]] = {}
        self._sections: dict[str, Section] = {}
        for folder in folders:
            for chapter, ids in folder.own.course.items():
                self.chapters.append((chapter, ids))
                for i, id in enumerate(ids, 1):
                    if id in self._places:
                        problem = f"the section '{id}' is in the course twice. Rename or drop one."
                        raise BankError("bank.toml", f"course.{chapter}", problem)
                    self._places[id] = chapter, f"{len(self.chapters)}.{i}", folder

    def __getitem__(self, id: str) -> Section:
        if id not in self._sections:
            chapter, number, folder = self._places[id]
            self._sections[id] = Section(id, chapter, number, folder.section(id), folder)
        return self._sections[id]

    def id_of(self, name: str) -> str:
        """A section's number, such as 2.1, stands for its id. Any other name is left as it is."""
        return next((id for id, (_, number, _) in self._places.items() if number == name), name)

    def __contains__(self, id: object) -> bool:
        return id in self._places

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    @cached_property
    def _listed(self) -> dict[str, Section]:
        return {name: section for section in self.values() for name in section.teaches}

    def section_of(self, id: str) -> Section | None:
        """Find where a family or an idea is taught. An idea that none lists goes with its pool."""
        if id in self._listed:
            return self._listed[id]
        near = ((x, name) for x in self._folders for name in x.ids(topic_of(id)))
        pools = (name for x, name in near if name in self._listed and id in _ideas(x, name))
        return self._listed.get(next(pools, ""))

    @cached_property
    def _formulas(self) -> dict[tuple[str, str], Section]:
        return {each: section for section in [*self.values()][::-1] for each in section.formulas}

    def section_of_formula(self, topic: str, label: str) -> Section | None:
        """Find the first section that lists a formula."""
        return self._formulas.get((topic, label))

    def families_in(self, section: Section) -> list[str]:
        return [name for name in section.teaches if name in section.folder.found]

    def ideas_in(self, section: Section) -> list[str]:
        pooled = (x for name in section.teaches for x in _ideas(section.folder, name))
        single = (name for name in section.teaches if name not in section.folder.found)
        return [*(idea for idea in pooled if idea not in self._listed), *single]

    def summary(self, section: Section) -> dict[str, object]:
        """Describe a section as `learn --json` does."""
        named = {x: getattr(section, x) for x in ("id", "topic", "title", "chapter", "minutes")}
        return named | {"teaches": [*self.families_in(section), *self.ideas_in(section)]}

    def beside(self, id: str, offset: int) -> Section | None:
        """Return the section so many places after this one, if the course goes that far."""
        ids = [*self]
        place = ids.index(id) + offset
        return self[ids[place]] if 0 <= place < len(ids) else None


def _ideas(folder: Folder, name: str) -> list[str]:
    if name not in folder.found:
        return []
    spec, skills = folder.question(name)
    return [*skills] if isinstance(spec, PoolSpec) else []
