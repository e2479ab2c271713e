"""This module turns selectors into families, and families into an even stream of variants."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from random import Random, SystemRandom
from typing import TYPE_CHECKING

from srmdrill.bank import Bank
from srmdrill.base.errors import SrmdrillError, UnknownName, suggest
from srmdrill.base.names import topic_of
from srmdrill.grading.record import Record

if TYPE_CHECKING:  # Completing a selector needs no sympy.
    from srmdrill.bank.course import Section
    from srmdrill.questions.question import Variant

Seed = int | str | None
Selection = Mapping[str, frozenset[str]]
"""A selection maps ids to the traps or ideas of which one should show. If empty, any will do."""

_KINDS = {"kind:concept": True, "kind:calculation": False}
_LEVELS = {f"level:{level}": level for level in (1, 2, 3)}
_BATCH = 1_000
SECTION = "section:"
FEWEST_STATEMENTS = 3


def new_seed() -> int:
    """Draw a seed short enough to copy, and too long to find by trying each against a sheet."""
    return SystemRandom().randrange(10**13, 10**14)


def select(bank: Bank, selectors: Sequence[str] = ()) -> Selection:
    """Return the families selected, in teaching order. `kind:` and `level:` narrow the rest."""
    kinds = {_KINDS[x.casefold()] for x in selectors if x.casefold() in _KINDS}
    levels = {_LEVELS[x.casefold()] for x in selectors if x.casefold() in _LEVELS}
    others = [x for x in selectors if not is_narrowing(x)]
    on_exam = [id for id in bank if not bank.is_beyond_exam(id)]
    whole: set[str] = set() if others else set(on_exam)
    traps: dict[str, set[str]] = {}
    for section in sections_in(bank, others):
        whole.update(id for id in bank.course.families_in(section) if not bank.is_concept(id))
        for idea in bank.course.ideas_in(section):
            traps.setdefault(bank.pool_of(idea), set()).add(idea)
        if not section.teaches:
            raise SrmdrillError(f"The section {section.id} has no questions. Choose another.")
    for selector in (x for x in others if not x.casefold().startswith(SECTION)):
        trap = selector.removeprefix("trap:")
        if ids := _named(bank, selector.casefold().rstrip("/")):
            whole.update(ids)
        elif trap != selector and (
            found := _families_with(bank, trap, on_exam) or _families_with(bank, trap, bank)
        ):
            for id, showing in found:
                traps.setdefault(id, set()).add(showing)
        else:
            offer = suggest(
                selector, (x for x in selector_names(bank) if trap == selector or ":" in x)
            )
            raise UnknownName(f"There is no question, topic, area or trap {selector!r}. {offer}")
    chosen = [id for id in bank if id in whole or id in traps]
    if not chosen:
        raise SrmdrillError("Every topic in this bank is marked as beyond the exam. Name one.")
    if kinds and not (chosen := [id for id in chosen if bank.is_concept(id) in kinds]):
        raise SrmdrillError("No question of that kind is selected. Leave the kind out.")
    if levels and not (chosen := [id for id in chosen if bank.spec(id).level in levels]):
        raise SrmdrillError("No question of that level is selected. Leave the level out.")
    return {id: frozenset(() if id in whole else traps[id]) for id in chosen}


def sections_in(bank: Bank, selectors: Iterable[str]) -> list["Section"]:
    ids = [x.removeprefix(SECTION) for x in map(str.casefold, selectors) if x.startswith(SECTION)]
    return [section_named(bank, id) for id in ids]


def section_named(bank: Bank, id: str) -> "Section":
    """Find a section by its id, or by its number."""
    if found := bank.course.get(bank.course.id_of(id)):
        return found
    offer = suggest(id, bank.course) if bank.course else "This bank has no course."
    raise UnknownName(f"There is no section {id!r}. {offer}")


def can_ask(bank: Bank, id: str, barred: Collection[str]) -> bool:
    """Say whether a family can be asked without the `barred` families and ideas."""
    if not barred or id in barred or not (ideas := bank.ideas(id)):
        return id not in barred
    return sum(idea not in barred for idea in ideas) >= FEWEST_STATEMENTS


def is_narrowing(selector: str) -> bool:
    return selector.casefold() in _KINDS or selector.casefold() in _LEVELS


def selector_names(bank: Bank) -> list[str]:
    traps = (f"trap:{x}" for id in bank if not bank.is_concept(id) for x in bank.skills(id))
    sections = (SECTION + id for id in bank.course)
    names = (*bank.areas, *bank.groups, *bank.topics, *bank, *_KINDS, *_LEVELS, *sections, *traps)
    return [*dict.fromkeys(names)]


def _named(bank: Bank, name: str) -> list[str]:
    """List the questions of that id, topic, area or group."""
    named = {name}
    named.update(topic for topic, spec in bank.topics.items() if spec.area.casefold() == name)
    named.update(*(x for group, x in bank.groups.items() if group.casefold() == name))
    named = {each.casefold() for each in named}
    return [id for id in bank if {id.casefold(), topic_of(id.casefold())} & named]


def _families_with(bank: Bank, trap: str, ids: Iterable[str]) -> list[tuple[str, str]]:
    """Find the questions that set a trap. TOPIC/ can be left off if no bank-wide one matches."""
    skills = [(id, *each) for id in ids for each in bank.skills(id).items()]
    found = [(id, showing) for id, skill, showing in skills if skill == trap]
    return found or [(id, showing) for id, _, showing in skills if showing == trap]


def family_order(selection: Selection, seed: Seed) -> Iterator[str]:
    """Yield every family once, in a drawn order, and then again in another."""
    rng = Random(f"{seed} order")
    while True:
        yield from rng.sample(list(selection), len(selection))


def family_rng(seed: Seed, id: str) -> Random:
    return Random(f"{seed} {id}")


class Streams:
    """Each family has its own stream of variants, which the others do not disturb."""

    def __init__(self, bank: Bank, seed: Seed) -> None:
        self._bank, self._seed = bank, seed
        self._streams: dict[tuple[str, Collection[str]], Iterator[Variant]] = {}

    def of(self, id: str, showing: Collection[str], choice: bool) -> Iterator["Variant"]:
        """A stream goes on where it stopped, in the form that was first asked for."""
        if (id, showing) not in self._streams:
            rng = family_rng(self._seed, id)
            self._streams[id, showing] = self._bank[id].endless(rng, showing, choice)
        return self._streams[id, showing]


def variants(
    bank: Bank, selectors: Sequence[str] = (), n: int = 10, seed: Seed = None, choice: bool = False
) -> Iterator["Variant"]:
    """Yield `n` variants, spread evenly over the families selected."""
    deal, order = _deal(bank, selectors, n, seed, choice)
    return map(deal, order)


def summaries(
    bank: Bank, selectors: Sequence[str] = (), n: int = 10, seed: Seed = None, choice: bool = False
) -> Iterator[Record]:
    """Yield the same variants' summaries. They are made a family at a time, which is faster."""
    deal, order = _deal(bank, selectors, n, seed, choice)
    while batch := list(islice(order, _BATCH)):
        made = {
            id: iter([deal(id).summary for _ in range(count)])
            for id, count in Counter(batch).items()
        }
        yield from (next(made[id]) for id in batch)


def _deal(
    bank: Bank, selectors: Sequence[str], n: int, seed: Seed, choice: bool
) -> tuple[Callable[[str], "Variant"], Iterator[str]]:
    seed = new_seed() if seed is None else seed
    selection = select(bank, selectors)
    streams, order = Streams(bank, seed), islice(family_order(selection, seed), n)
    return lambda id: next(streams.of(id, selection[id], choice)), order
