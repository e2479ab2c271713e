"""Every sheet of a class set is dealt the same families, with different numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec import Struct

from srmdrill.bank import Bank
from srmdrill.bank.selection import Dealer
from srmdrill.bank.slots import Slot
from srmdrill.document.text import plain_line
from srmdrill.grading.record import Record
from srmdrill.paper.codes import code_for, sheet_contents
from srmdrill.paper.keyfile import Key, Sheet
from srmdrill.questions.question import Variant
from srmdrill.tables.students import Student

_REDEALS = 40

Seat = Sheet | Student | None
"""A seat holds someone's sheet, a student who needs one, or None for a nameless one."""


class Paper(Struct, frozen=True):
    code: str
    student: Student | None
    variants: list[Variant]
    slots: list[Slot]


class _Seen(Struct, frozen=True):
    """A later question must differ from these details, which are known without a solution."""

    id: str
    parameters: str
    answer: str
    letter: str


def _seen(questions: Sequence[Record | Variant]) -> list[_Seen]:
    return [
        _Seen(
            x.id,
            repr(x.parameters),
            x.answer if isinstance(x, Record) else plain_line(x.answer_line),
            x.letter,
        )
        for x in questions
    ]


def deal_papers(
    bank: Bank, key: Key, slots: list[Slot], seats: Sequence[Seat], first: Sequence[Variant] = ()
) -> Iterator[Paper]:
    """Deal a paper to each seat that lacks one. `first` holds the first paper's questions."""
    dealt = [_seen(first)] if first else [_seen(x.questions) for x in key.sheets]
    deck = _Deck(bank, f"{key.seed} after {len(dealt)}" if dealt else str(key.seed), dealt)
    codes, previous = {sheet.code for sheet in key.sheets}, list[_Seen]()
    for seat, following in zip(seats, [*seats[1:], None], strict=True):
        if isinstance(seat, Sheet):
            previous = _seen(seat.questions)
            continue
        beside = [previous, _seen(following.questions) if isinstance(following, Sheet) else []]
        variants, first = list(first), ()
        for slot in slots[len(variants) :]:
            variants.append(deck.unlike(slot, variants, [*filter(None, beside)]))
        previous = _seen(variants)
        asked = [(each.prompt, each.choices) for each in variants]
        contents = sheet_contents(key.seed, key.title, seat.name if seat else None, asked)
        codes.add(code := code_for(contents, codes))
        yield Paper(code, seat, variants, slots)


class _Deck:
    """A deck deals to one sheet after another, knowing what the earlier sheets hold."""

    def __init__(self, bank: Bank, seed: str, dealt: list[list[_Seen]]) -> None:
        self._dealer = Dealer(bank, seed)
        self._dealt = {(x.id, x.parameters) for sheet in dealt for x in sheet}

    def _next(self, slot: Slot) -> Variant:
        variant = next(self._dealer.stream(slot.id, slot.showing, slot.choice))
        return variant if variant.choice == slot.choice else replace(variant, choice=slot.choice)

    def unlike(self, slot: Slot, own: list[Variant], beside: list[list[_Seen]]) -> Variant:
        """Deal a variant that is new to this sheet, and that no neighbour's answer gives away."""
        used = [each.parameters for each in own if each.id == slot.id]
        ideas = {idea for each in own for idea in each.ideas}
        nearby = {each.answer for sheet in beside for each in sheet if each.id == slot.id}
        opposite, tried = [sheet[len(own)] for sheet in beside], []
        for _ in range(_REDEALS):
            variant = self._next(slot)
            parameters, answer = variant.parameters, plain_line(variant.answer_line)
            faults = (
                slot.written and bool(variant.choices),
                parameters in used,
                any(answer == each.answer for each in opposite),
                any(each.letter and variant.letter == each.letter for each in opposite),
                len(ideas.intersection(variant.ideas)) / (len(variant.ideas) or 1),
                answer in nearby,
                (slot.id, repr(parameters)) in self._dealt,
            )
            if not any(faults):
                return variant
            tried.append((faults, variant))
        return min(tried, key=lambda each: each[0])[1]
