"""Search looks through the sections, terms, formulas, topics and families of a bank."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from math import log
from typing import Literal

from msgspec import Struct

from srmdrill.bank import Bank
from srmdrill.bank.glossary import Glossary, words
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.names import topic_of

Kind = Literal["section", "term", "topic", "formula", "family"]

MAX_WORDS = 12
_MOST_RESULTS = 20
_WEIGHTS: dict[Kind, float] = {"term": 1, "section": 1, "topic": 0.9, "formula": 0.7, "family": 0.6}
_FILLERS = frozenset(words("a an and are do does for how in is of on or the to what why with"))
_TEMPLATE = re.compile(r"\{\{(?!\s*(?:term|bold)\b).*?\}\}|\{%.*?%\}", re.DOTALL)
_NEAR = 0.75
"""A word that nothing has is taken for the most similar word of a name, if it is this alike."""


class Result(Struct, frozen=True):
    kind: Kind
    id: str
    title: str
    lesson: str
    """`learn` takes this name, and shows where the result is taught."""


class _Entry(Struct, frozen=True):
    result: Result
    names: list[tuple[str, ...]]
    text: Counter[str]


def _entries(bank: Bank) -> Iterator[_Entry]:
    def entry(result: Result, names: list[str], text: str = "") -> _Entry:
        counted = Counter(words(_TEMPLATE.sub(" ", text)))
        spellings = dict.fromkeys([result.title, result.title.replace("-", ""), *names])
        return _Entry(result, [*map(_keywords, spellings)], counted)

    course = bank.course
    for x in course.values():
        yield entry(Result("section", x.id, x.title, x.id), [x.id], x.spec.text)
    for term in Glossary(course).terms:
        yield entry(Result("term", term.name, term.name, term.section.id), term.also, term.means)
    for topic, spec in bank.topics.items():
        if spec.lesson:
            yield entry(Result("topic", topic, spec.title or topic, topic), [topic], spec.lesson)
        for label in spec.formulas:
            lesson = section.id if (section := course.section_of_formula(topic, label)) else topic
            result = Result("formula", f"{topic}/{label}", label.replace("`", ""), lesson)
            yield entry(result, [], spec.title)
    for id in bank:
        about = " ".join([bank.topics[topic_of(id)].title, *bank.ideas(id)])
        yield entry(Result("family", id, bank.spec(id).title, id), [id], about)


def _keywords(text: str) -> tuple[str, ...]:
    """Return the words of `text`, without those that say nothing, unless it has no others."""
    found = words(text)
    return tuple(x for x in found if x not in _FILLERS) or found


class Index:
    def __init__(self, bank: Bank) -> None:
        self._entries = [*_entries(bank)]
        self._named = sorted({word for x in self._entries for name in x.names for word in name})
        self._known = {*self._named}.union(*(x.text for x in self._entries))

    def search(self, query: str) -> list[Result]:
        """List what has every word, best first. A word in a name counts for more than in a text."""
        if len(asked := _keywords(query[:1000])) > MAX_WORDS:
            raise SrmdrillError(f"Search for {MAX_WORDS} words or fewer.")
        meanings = [*map(self._meanings, asked)]
        scored = [(_score(x, meanings), x.result) for x in self._entries] if asked else []
        best = sorted((x for x in scored if x[0]), key=lambda x: -x[0])
        return [result for _, result in best[:_MOST_RESULTS]]

    def _meanings(self, word: str) -> dict[str, float]:
        """Weigh what a word may stand for: itself, a longer one, or else one spelt like it."""
        found = {x: 0.8 for x in self._known if word[2:] and x.startswith(word)}
        if word in self._known:
            return found | {word: 1}
        return found or dict.fromkeys(get_close_matches(word, self._named, 1, _NEAR), 1)


def _score(entry: _Entry, meanings: list[dict[str, float]]) -> float:
    """Score the entry's best name. A name that the query covers whole is best of all."""
    in_text = [
        max((weight * log(1 + entry.text[x], 50) for x, weight in each.items()), default=0)
        for each in meanings
    ]
    best = 0.0
    for name in entry.names:
        in_name = [max((each.get(x, 0) for x in name), default=0) for each in meanings]
        if all(map(max, in_name, in_text)):
            covered = sum(any(x in each for each in meanings) for x in name) / max(len(name), 1)
            best = max(best, sum(in_name) * (1 + 2 * covered) + sum(in_text))
    return best * _WEIGHTS[entry.result.kind]
