"""The commands that lead to a topic's lesson and quiz, with the banks that they need."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from srmdrill.bank import load_bank
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.paths import relative
from srmdrill.base.shell import spelled
from srmdrill.paper.keyfile import Key


class Lessons:
    """`given` are the banks that were named to `mark`, which take the place of the key's."""

    def __init__(self, key: Key, key_folder: Path, given: Sequence[str]) -> None:
        stored = (x if x == "builtin" else relative(key_folder / x, Path()) for x in key.banks)
        self._banks, self._given = [*(given or stored)], given
        has_ours = not self._banks or "builtin" in self._banks
        self._ours = {*load_bank().topics} if has_ours else set()

    def banks(self, topic: str) -> list[str]:
        """A key that does not record its banks gets a word to be filled in."""
        return [] if topic in self._ours else self._banks or ["FOLDER"]

    @cached_property
    def _taught(self) -> set[str]:
        """Marking needs no bank, so one that has moved or is broken just has no lessons."""
        try:
            return {name for name, x in load_bank(self._banks).topics.items() if x.lesson}
        except SrmdrillError:
            return set()

    def has_lesson(self, topic: str) -> bool:
        return topic in self._ours or topic in self._taught

    def for_instructor(self, topic: str) -> str:
        command = "learn" if self.has_lesson(topic) else "quiz"
        return _spelled(command, topic, self._given or self.banks(topic))

    def for_student(self, command: str, topic: str) -> str:
        """A student is told a bank's name, but not where the instructor keeps it."""
        return _spelled(command, topic, [Path(x).resolve().name for x in self.banks(topic)])


def _spelled(command: str, topic: str, banks: Sequence[str]) -> str:
    return spelled(["srmdrill", command, topic, *(x for bank in banks for x in ("--bank", bank))])
