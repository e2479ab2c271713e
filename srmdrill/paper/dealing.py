"""Every sheet of a class set is dealt the same families and tasks, with different numbers."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, tee

from msgspec import Struct, structs

from srmdrill.bank import Bank
from srmdrill.bank.plan import Pin
from srmdrill.bank.selection import family_rng
from srmdrill.bank.slots import Slot
from srmdrill.document.text import plain_line
from srmdrill.grading.record import Record
from srmdrill.paper.keyfile import Key, Sheet
from srmdrill.paper.outline import Outline
from srmdrill.questions.hands import FORMS
from srmdrill.questions.question import Ticket, Variant
from srmdrill.tables.students import Student

_REDEALS = 40
_ENOUGH_ANSWERS, _LOOKS, _TASKS = 3, 12, 5
"""A task is shared if it has this many answers in this many draws. This many tasks are tried."""


class MakeUp(Struct, frozen=True):
    first: Sheet
    """This sheet's student needs a fresh one."""


Seat = Sheet | Student | MakeUp | None
"""A seat holds someone's sheet, a student who needs one, or None for a nameless one."""


class Deal(Struct, frozen=True):
    """A deal is plain data, and each family is dealt on its own, so any process can deal one."""

    bank: Bank
    key: Key
    outline: Outline
    seats: Sequence[Seat]
    first: Sequence[Ticket] = ()
    """These are the first sheet's questions, if they are fixed."""

    def family(self, id: str) -> Iterator[dict[int, Variant]]:
        """Yield the family's questions, by position, for each seat that lacks a sheet."""
        key, seats, question = self.key, self.seats, self.bank[id]
        slots = {i: slot for i, slot in enumerate(self.outline.slots) if slot.id == id}

        def own(sheet: Sheet) -> list[_Seen]:
            return _seen([sheet.questions[i] for i in slots])

        first = [question.reopen(self.first[i]) for i in slots] if self.first else []
        dealt = [_seen(first)] if first else [*map(own, key.sheets)]
        seed = f"{key.seed} after {len(dealt)}" if dealt else str(key.seed)
        shares_tasks = not self.outline.vary_tasks and len(key.sheets) + len(seats) > 1
        deck, previous = _Deck(self.bank, seed, dealt, shares_tasks), list[_Seen]()
        known = [key.sheets[-1].questions[i] for i in slots] if key.sheets else first
        for turn, slot in enumerate([*slots.values()][: len(known)]):
            deck.share(turn, slot, known[turn])
        for seat, following in zip(seats, [*seats[1:], None], strict=True):
            if isinstance(seat, Sheet):
                previous = own(seat)
                continue
            beside = [own(following)] if isinstance(following, Sheet) else []
            beside += map(own, key.sheets_of(seat.first)) if isinstance(seat, MakeUp) else ()
            variants, first = first, []
            for slot in [*slots.values()][len(variants) :]:
                variants.append(deck.deal(slot, variants, [*filter(None, [previous, *beside])]))
            previous = _seen(variants)
            yield dict(zip(slots, variants, strict=True))


class _Seen(Struct, frozen=True):
    """A later question must differ from these details, which are known without a solution."""

    parameters: str
    answer: str
    letter: str


def _seen(questions: Sequence[Record | Variant]) -> list[_Seen]:
    return [
        _Seen(
            repr(x.parameters),
            x.answer if isinstance(x, Record) else plain_line(x.answer_line),
            x.letter,
        )
        for x in questions
    ]


def task_of(bank: Bank, question: Record | Variant) -> dict[str, Pin]:
    """A task is a pool's form, or the values of a calculation's parameters that have `among`."""
    if bank.is_concept(question.id):
        listed: Mapping[str, Collection[object]] = {"form": FORMS}
    else:
        listed = {name: x.among for name, x in bank.spec(question.id).parameters.items()}
    return {name: x for name, x in question.parameters.items() if x in [*listed.get(name, ())]}


def _pinned(slot: Slot, task: dict[str, Pin]) -> Slot:
    return structs.replace(slot, pins=task | slot.pins)


class _Deck:
    """A deck deals a family to one sheet after another, knowing what the earlier sheets hold."""

    def __init__(self, bank: Bank, seed: str, dealt: list[list[_Seen]], shares_tasks: bool) -> None:
        self._bank, self._seed, self._shares_tasks = bank, seed, shares_tasks
        self._dealt = {x.parameters for sheet in dealt for x in sheet}
        self._streams, self._tasks = dict[str, Iterator[Variant]](), dict[int, dict[str, Pin]]()

    def _stream(self, slot: Slot, *, ahead: bool = False) -> Iterator[Variant]:
        """Looking `ahead` uses no variant up."""
        if (key := slot.stream_key) not in self._streams:
            rng = family_rng(self._seed, key if slot.pins else slot.id)
            self._streams[key] = slot.family(self._bank).endless(rng, slot.showing, slot.choice)
        stream = self._streams[key]
        if ahead:
            self._streams[key], stream = tee(stream)
        return (x if x.choice == slot.choice else replace(x, choice=slot.choice) for x in stream)

    def _spread(self, slot: Slot) -> int:
        """Count the answers that the slot can have, as far as `_ENOUGH_ANSWERS`."""
        answers = set[str]()
        for variant in islice(self._stream(slot, ahead=True), _LOOKS):
            answers.add(plain_line(variant.answer_line))
            if len(answers) == _ENOUGH_ANSWERS:
                break
        return len(answers)

    def share(self, turn: int, slot: Slot, question: Record | Variant) -> bool:
        """Give later sheets this question's task, unless it leaves them too few answers."""
        if not self._shares_tasks:
            return True
        if (task := task_of(self._bank, question)) and not self._bank.is_concept(slot.id):
            spread = self._spread(_pinned(slot, task))
            if spread < _ENOUGH_ANSWERS and spread < self._spread(slot):
                return False
        self._tasks[turn] = task
        self._dealt.add(repr(question.parameters))
        return True

    def deal(self, slot: Slot, own: list[Variant], beside: list[list[_Seen]]) -> Variant:
        """Deal the next question of a sheet. The first to be dealt there settles the task."""
        for _ in range(_TASKS):
            variant = self._unlike(slot, own, beside)
            if len(own) in self._tasks or self.share(len(own), slot, variant):
                return variant
        self._tasks[len(own)] = {}
        return variant

    def _unlike(self, slot: Slot, own: list[Variant], beside: list[list[_Seen]]) -> Variant:
        """Deal a variant that is new to this sheet, and that no neighbour's answer gives away."""
        used = [each.parameters for each in own]
        ideas = {idea for each in own for idea in each.ideas}
        nearby = {each.answer for sheet in beside for each in sheet}
        opposite, tried = [sheet[len(own)] for sheet in beside], []
        task = self._tasks.get(len(own), {})
        for variant in islice(self._stream(_pinned(slot, task)), _REDEALS):
            parameters, answer = variant.parameters, plain_line(variant.answer_line)
            faults = (
                slot.written and bool(variant.choices),
                any(parameters[name] != x for name, x in task.items()),
                parameters in used,
                any(answer == each.answer for each in opposite),
                any(each.letter and variant.letter == each.letter for each in opposite),
                len(ideas.intersection(variant.ideas)) / (len(variant.ideas) or 1),
                answer in nearby,
                repr(parameters) in self._dealt,
            )
            if not any(faults):
                return variant
            tried.append((faults, variant))
        return min(tried, key=lambda each: each[0])[1]
