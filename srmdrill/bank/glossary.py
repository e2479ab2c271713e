"""The glossary holds the terms that a course defines, and finds where they are used."""

import re
from collections.abc import Iterator

from msgspec import Struct

from srmdrill.bank.course import Course, Section
from srmdrill.bank.folder import Folder
from srmdrill.document.blocks import Bold, Line

_WORD = re.compile(r"[^\W_]+")


class Term(Struct, frozen=True):
    name: str
    also: list[str]
    means: str
    section: Section


def words(text: str) -> tuple[str, ...]:
    """Split text into words, so that case, hyphens and a plural's s make no difference."""
    return tuple(x[:-1] if x[-1] == "s" and x[3:] else x for x in _WORD.findall(text.casefold()))


def terms_in(section: Section) -> list[Term]:
    return [
        Term(name, [], x, section) if isinstance(x, str) else Term(name, x.also, x.means, section)
        for name, x in section.spec.terms.items()
    ]


class Glossary:
    """Where banks are joined, `folder` keeps it to the terms of one."""

    def __init__(self, course: Course, folder: Folder | None = None) -> None:
        found = [y for x in course.values() if folder in (None, x.folder) for y in terms_in(x)]
        self.terms = sorted(found, key=lambda term: words(term.name))
        self._spelt = {words(x): term for term in found[::-1] for x in (term.name, *term.also)}
        spellings = (x for term in found for x in (term.name, *term.also))
        self._capitals = {words(x): x for x in spellings if x.isalpha() and x.isupper()}
        self._longest = max(map(len, self._spelt), default=0)

    def get(self, name: str) -> Term | None:
        return self._spelt.get(words(name))

    def in_bold(self, line: Line) -> list[Term]:
        return [term for x in line if isinstance(x, Bold) and (term := self.get(x.text))]

    def used_in(self, text: str) -> Iterator[Term]:
        """A term does not count within a longer one, nor an abbreviation in small letters."""
        found, start = words(text), 0
        while start < len(found):
            ends = range(min(start + self._longest, len(found)), start, -1)
            end = next((end for end in ends if found[start:end] in self._spelt), None)
            if end and self._capitals.get(found[start:end], "") in text:
                yield self._spelt[found[start:end]]
            start = end or start + 1
