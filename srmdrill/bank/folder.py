"""This module finds the files in one bank's folder, and reads each when it is first needed."""

import re
from functools import cached_property, partial
from importlib.resources import files
from itertools import groupby
from pathlib import Path

from srmdrill.bank.chains import Source, expanded
from srmdrill.bank.format1 import convert_bank, convert_question, convert_topic
from srmdrill.bank.parsing import read_bytes, read_question, read_spec
from srmdrill.base.errors import BankError, FormulaError, SrmdrillError, suggest
from srmdrill.base.names import topic_of
from srmdrill.document.figures import MAX_PNG_BYTES
from srmdrill.questions.schema import (
    BankSpec,
    PoolSpec,
    QuestionSpec,
    SectionSpec,
    SharedSpec,
    TopicSpec,
)

BUILT_IN = Path(str(files("srmdrill_question_banks"))).resolve()
MAX_QUESTIONS = 2_000
MAX_USES = 5

_ID = re.compile(r"[A-Za-z0-9][\w-]*/[A-Za-z0-9][\w-]*", re.ASCII)


class Folder:
    def __init__(self, path: Path) -> None:
        self.path, self.found = path, _find_questions(path)
        self._home = home = path.resolve()
        self.identity = "built-in" if home == BUILT_IN else home.as_uri()
        """This tells the bank's questions from another's in stored progress."""
        self._questions: dict[str, tuple[QuestionSpec, dict[str, str]]] = {}

    @cached_property
    def own(self) -> BankSpec:
        return read_spec(self._home, "bank.toml", BankSpec)

    @cached_property
    def common(self) -> SharedSpec:
        """This is `bank.toml`, on top of the built-in traps, phrases, settings and functions."""
        if self.identity == "built-in":
            return self.own
        return convert_bank(self.own, self.topics.values()).over(
            read_spec(BUILT_IN, "bank.toml", BankSpec)
        )

    @cached_property
    def topics(self) -> dict[str, TopicSpec]:
        names = _in_order({topic_of(each) for each in self.found}, self.own.order)
        specs = (read_spec(self._home, f"{name}/_topic.toml", TopicSpec) for name in names)
        return dict(zip(names, map(convert_topic, specs), strict=True))

    def shared(self, topic: str) -> SharedSpec:
        return self.topics[topic].over(self.common)

    def ids(self, topic: str) -> list[str]:
        return self._ids.get(topic, [])

    @cached_property
    def _ids(self) -> dict[str, list[str]]:
        found = {topic: {*ids} for topic, ids in groupby(sorted(self.found), topic_of)}
        return {
            topic: _in_order(found[topic], [f"{topic}/{name}" for name in spec.order])
            for topic, spec in self.topics.items()
        }

    def question(self, id: str, users: tuple[str, ...] = ()) -> tuple[QuestionSpec, dict[str, str]]:
        """Return a question's file and its skills.

        A skill is tracked as TOPIC/NAME, unless it is a trap that only `bank.toml` describes.
        """
        if id not in self._questions:
            shared = self.shared(topic := topic_of(id))
            spec, bank_wide = convert_question(
                read_question(self._home, f"{id}.toml", shared),
                shared.traps,
                self.common.traps.keys() - self.topics[topic].traps.keys(),
            )
            if isinstance(spec, PoolSpec):
                skills = {f"{topic}/{name}": f"{topic}/{name}" for name in spec.ideas}
            else:
                skills = {x if x in bank_wide else f"{topic}/{x}": x for x in spec.traps}
                spec, borrowed = expanded(id, spec, partial(self._source, (*users, id)))
                skills = borrowed | {x: y for x, y in skills.items() if y not in borrowed.values()}
            self._questions[id] = spec, skills
        return self._questions[id]

    @cached_property
    def _built_in(self) -> "Folder":
        return Folder(BUILT_IN)

    def _source(self, users: tuple[str, ...], id: str) -> Source:
        """Find a family that a step uses, in this bank or else in the built-in one."""
        if id in users or len(users) > MAX_USES:
            raise FormulaError(f"{id} leads back here, or too far. Write the step out.")
        home = self if id in self.found else self._built_in
        if id not in home.found:
            raise FormulaError(f"there is no question {id}. {suggest(id, self.found | home.found)}")
        return Source(*home.question(id, users), home.shared(topic_of(id)))

    def section(self, id: str) -> SectionSpec:
        if not (self._home / (name := section_file(id))).exists():
            raise BankError("bank.toml", "course", f"there is no file {name}. Add it, or drop it.")
        return read_spec(self._home, name, SectionSpec)

    def read_image(self, topic: str, name: str) -> bytes:
        return read_bytes(self._home, f"{topic}/{name}", MAX_PNG_BYTES)


def section_file(id: str) -> str:
    return f"_course/{id}.toml"


def _in_order(names: set[str], order: list[str]) -> list[str]:
    return [*dict.fromkeys([*(name for name in order if name in names), *sorted(names)])]


def _find_questions(folder: Path) -> set[str]:
    if not folder.is_dir():
        raise SrmdrillError(f"There is no folder {folder}. Start a bank with: srmdrill new DIR")
    found = set()
    for path in folder.glob("*/*.toml"):
        id = f"{path.parent.name}/{path.stem}"
        if any(part.startswith(("_", ".")) for part in id.split("/")):
            continue
        if not _ID.fullmatch(id):
            problem = "name folders and files with letters, digits and hyphens only."
            raise BankError(f"{id}.toml", "", problem)
        found.add(id)
        if len(found) > MAX_QUESTIONS:
            raise SrmdrillError(f"{folder} has over {MAX_QUESTIONS:,} questions. Split the bank.")
    if not found:
        raise SrmdrillError(
            f"{folder} has no questions. Each is a file TOPIC/NAME.toml inside the bank's folder."
        )
    return found
