"""A slot is a place on an assessment, with its family. Paper and the exports fill them alike."""

import json
from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice
from random import Random
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from srmdrill.bank import Bank
from srmdrill.bank.plan import Entry, Pin, Plan, Room
from srmdrill.bank.selection import Seed, Selection, family_order, is_narrowing, select
from srmdrill.base.errors import BankError, SrmdrillError, UnknownName, suggest
from srmdrill.grading.record import Points

if TYPE_CHECKING:
    from srmdrill.questions.question import Question

_USUAL = 10


class Slot(Struct, frozen=True, omit_defaults=True):
    id: str
    showing: tuple[str, ...] = ()
    """One of these traps or ideas should show, if there are any."""
    choice: bool = False
    points: Points = 1
    section: str = ""
    """This heading is printed above it."""
    written: bool = False
    """Its statements are to be listed by the student, and never offered as five choices."""
    pins: dict[str, Pin] = {}
    """Its plan fixes these parameters."""
    room: Room | None = None
    """On paper, it has this many centimetres to work in."""

    def family(self, bank: Bank) -> "Question":
        return bank[self.id].pinned(self.pins)

    @property
    def stream_key(self) -> str:
        """Slots that have the same key can draw from one stream of variants."""
        return repr((self.id, self.showing, sorted(self.pins.items())))


def slot_for(id: str, selection: Selection, choice: bool) -> Slot:
    return Slot(id, tuple(sorted(selection[id])), choice)


def planned_slots(bank: Bank, plan: Plan, seed: Seed, choice: bool = False) -> list[Slot]:
    selections = [_selection(bank, entry) for entry in plan.entries]
    drawn, slots, current = _drawn(plan, selections, seed), [], ""
    for entry, selection, ids in zip(plan.entries, selections, drawn, strict=True):
        form = next(each for each in (entry.choice, plan.choice, choice) if each is not None)
        points = int(entry.points) if entry.points % 1 == 0 else entry.points
        section = " ".join(entry.section.split()) or current
        for id in sorted(ids, key=list(selection).index):
            slot, written = slot_for(id, selection, form), not form and bool(bank.ideas(id))
            heading, current = "" if section == current else section, section
            slot = replace(slot, points=points, section=heading, written=written)
            slots.append(slot := replace(slot, pins=entry.pin, room=entry.room))
            if slot.pins:
                _try_pins(bank, slot, entry, seed)
    return slots


def _try_pins(bank: Bank, slot: Slot, entry: Entry, seed: Seed) -> None:
    """Draw one variant, so that a value that cannot be had is blamed on the plan."""
    from srmdrill.questions.hands import FORMS

    place, form = f"{entry.pin_place}: pin: {slot.id}", slot.pins.get("form")
    if bank.is_concept(slot.id) and form not in [*FORMS]:
        raise SrmdrillError(f'{place} has the forms "list", "four", "true" and "false". Give one.')
    try:
        variant = next(slot.family(bank).fresh(Random(seed), slot.showing))
    except BankError:
        variant = None
    except SrmdrillError as error:
        raise SrmdrillError(f"{place}: {error}") from None
    if variant is None or (variant.ideas and variant.parameters["form"] != form):
        raise SrmdrillError(f"{place} draws no question with these values. Change or remove one.")


def _drawn(plan: Plan, selections: list[Selection], seed: Seed) -> list[list[str]]:
    """Give each entry the families that the rest ask least. The narrowest entries draw first."""
    asked, drawn = Counter[str](), [list[str]() for _ in selections]
    for i, selection in sorted(enumerate(selections), key=lambda each: len(each[1])):
        ids = Random(f"{seed} entry {i}").sample(list(selection), len(selection))
        for _ in range(plan.entries[i].count):
            drawn[i].append(id := min(ids, key=asked.__getitem__))
            asked[id] += 1
    return drawn


def _selection(bank: Bank, entry: Entry) -> Selection:
    try:
        selection = select(
            bank, [*entry.selectors, *([f"level:{entry.level}"] if entry.level else [])]
        )
    except BankError:
        raise
    except UnknownName as error:
        raise UnknownName(f"{entry.place}: from: {_unknown(entry, error)}") from None
    except SrmdrillError as error:
        raise type(error)(f"{entry.place}: from: {error}") from None
    return _pinnable(bank, entry, selection) if entry.pin else selection


def _pinnable(bank: Bank, entry: Entry, selection: Selection) -> Selection:
    """Keep the families that have every parameter that the entry pins."""
    names = {id: ["form"] if bank.is_concept(id) else bank.spec(id).visible for id in selection}
    if kept := {id: x for id, x in selection.items() if entry.pin.keys() <= {*names[id]}}:
        return kept
    known = [*dict.fromkeys(name for each in names.values() for name in each)]
    if unknown := [name for name in entry.pin if name not in known]:
        problem = (
            f"no question here has a parameter {unknown[0][:60]!r}. {suggest(unknown[0], known)}"
        )
    else:
        problem = "no question here has all of these parameters. Remove one."
    raise SrmdrillError(f"{entry.pin_place}: pin: {problem}")


def _unknown(entry: Entry, error: UnknownName) -> str:
    words = [word for each in entry.selectors for word in each.replace(",", " ").split()]
    banks = "give each one with --bank; ours is called builtin."
    if any("=" in word for word in words):
        return "give just the question's id here, and its values on a line like: pin = { p = 12 }"
    if any(word.endswith(".toml") for word in words):
        return f'give a question\'s id, as in "trees/leaves", not its file. As for banks, {banks}'
    if len(words) > len(entry.selectors):
        return f"{error} Several selectors go in a list: from = {json.dumps(words)}"
    return f"{error} If it is in another bank, {banks}"


def selected_slots(
    bank: Bank, selectors: Sequence[str], n: int | None, seed: Seed, choice: bool = False
) -> list[Slot]:
    """Make `n` slots. Families named by id are asked as named, and the rest share what is left."""
    selection = select(bank, selectors)
    listed = _in_order(bank, selectors, selection)
    named = [(i, id) for i, (id, is_named) in enumerate(listed) if is_named]
    others = {id: i for i, (id, is_named) in enumerate(listed) if not is_named}
    if others:
        n = n or max(_USUAL, len(named) + 1)
        order = family_order({id: selection[id] for id in selection if id in others}, seed)
        chosen = [*named[:n], *((others[id], id) for id in islice(order, max(n - len(named), 0)))]
    else:
        chosen = [*islice(cycle(named), n or (len(named) if len(named) > 1 else _USUAL))]
    return [slot_for(id, selection, choice) for _, id in sorted(chosen)]


def every_slot(bank: Bank, selectors: Sequence[str], choice: bool = False) -> list[Slot]:
    """Make a slot for each family selected, and another for each further time that it is named."""
    selection = select(bank, selectors)
    return [slot_for(id, selection, choice) for id, _ in _in_order(bank, selectors, selection)]


def _in_order(bank: Bank, selectors: Sequence[str], selection: Selection) -> list[tuple[str, bool]]:
    """List each family, and whether it was named by id. If none was, they are in teaching order."""
    ids = {id.casefold(): id for id in selection}
    named = [ids.get(each.casefold().rstrip("/")) for each in selectors]
    if not any(named):
        return [(id, False) for id in selection]
    listed, left = [], {*selection} - {*named}
    for selector, id in zip(selectors, named, strict=True):
        if id:
            listed.append((id, True))
        elif not is_narrowing(selector):
            listed += [(x, False) for x in select(bank, [selector]) if x in left]
            left -= {x for x, _ in listed}
    return listed
