"""A design is what the instructor asks for, from which the questions follow."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from srmdrill.bank import Bank
from srmdrill.bank.plan import MAX_QUESTIONS, Plan
from srmdrill.bank.selection import Seed, select
from srmdrill.bank.slots import Slot, planned_slots, selected_slots, slot_for
from srmdrill.base.controls import printable
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.phrases import counted
from srmdrill.paper.outline import LARGEST, USUAL_SIZE, Outline, Printing
from srmdrill.questions.question import Variant

_LONGEST_TITLE = 200
_LINE, _MOST_ROOM = 0.8, 10
"""A line of handwriting takes this many centimetres, and a question gets up to this many."""


class Design(Struct, frozen=True, kw_only=True):
    """These are the options of `worksheet`."""

    seed: Seed = None
    selectors: Sequence[str] = ()
    plan: Plan | None = None
    exam: bool = False
    n: int | None = None
    choice: bool = False
    title: str | None = None
    format: str | None = None
    paper: str | None = None
    duplex: bool = False
    grid_only: bool = False
    separate: bool = False
    templates: Path | None = None
    bubbles: bool = False
    questions_in_key: bool = False
    font_size: int | None = None
    vary_tasks: bool = False

    def __post_init__(self) -> None:
        if self.plan and (self.selectors or self.n or self.exam):
            raise SrmdrillError(
                "A plan names its own questions. Leave out -n, --exam and any selector."
            )
        if self.n is not None and not 0 < self.n <= MAX_QUESTIONS:
            raise SrmdrillError(f"A sheet has from 1 to {MAX_QUESTIONS} questions. Change n.")
        if len(self.title or "") > _LONGEST_TITLE:
            raise SrmdrillError(f"The title is over {_LONGEST_TITLE} characters. Shorten it.")
        if self.font_size is not None and not USUAL_SIZE <= self.font_size <= LARGEST:
            raise SrmdrillError(f"Type is from {USUAL_SIZE} to {LARGEST} points. Change the size.")
        if self.grid_only and self.questions_in_key:
            raise SrmdrillError("The questions go with the solutions. Leave --grid-only out.")

    @property
    def names_questions(self) -> bool:
        return any((self.selectors, self.plan, self.exam, self.n, self.choice))

    def heading(self, usual: str | None = None) -> str:
        """Return the title asked for, or else the plan's, or else `usual`. It may be empty."""
        planned = (self.plan and self.plan.title) or None
        ours = "Exam SRM mock exam" if self.exam else "Exam SRM practice"
        title = next(each for each in (self.title, planned, usual, ours) if each is not None)
        return printable(" ".join(title.split()))

    def printing(self, usual: Printing) -> Printing:
        """Return `usual`, changed by the options that were given."""
        asked = {x: getattr(self, x) or getattr(usual, x) for x in Printing.__struct_fields__}
        asked["duplex"] = self.duplex or (usual.duplex and asked["format"] == "pdf")
        if asked["duplex"] and asked["format"] != "pdf":
            raise SrmdrillError("Only pdf can be two-sided. Leave --duplex or --format out.")
        if self.font_size and asked["format"] == "md":
            raise SrmdrillError("Markdown has no size of type. Give --format pdf or html.")
        try:
            return msgspec.convert(asked, Printing)
        except msgspec.ValidationError:
            raise SrmdrillError("Sheets come as pdf, html or md, on letter or a4.") from None

    def outline(self, bank: Bank, seed: Seed) -> tuple[Outline, list[Variant]]:
        """Only a mock exam fixes its first sheet, which is the paper that `quiz --exam` sets."""
        outline, first = self._questions(bank, seed, self.printing(Printing()))
        slots = [with_room(bank, slot) for slot in outline.slots]
        return replace(outline, slots=slots, vary_tasks=self.vary_tasks), first

    def _questions(
        self, bank: Bank, seed: Seed, printing: Printing
    ) -> tuple[Outline, list[Variant]]:
        if plan := self.plan:
            slots, date = planned_slots(bank, plan, seed, self.choice), " ".join(plan.date.split())
            return Outline(slots, date, plan.instructions, plan.tables, printing), []
        if not self.exam:
            slots = selected_slots(bank, self.selectors, self.n, seed, self.choice)
            return Outline(slots, printing=printing), []
        return _mock_exam(bank, self, seed, printing)

    def lacking_tables(self, bank: Bank) -> list[int]:
        """Number the questions that need the exam's tables, if the sheets have none."""
        if self.exam or (outline := self.outline(bank, self.seed)[0]).tables:
            return []
        return [i for i, slot in enumerate(outline.slots, 1) if bank[slot.id].needs_tables]


def with_room(bank: Bank, slot: Slot) -> Slot:
    """Unless its plan says otherwise, a calculation gets a line for each stage and each point.

    The stages are the family's, since a variant's own could give its answer away.
    """
    if slot.room is not None:
        return slot
    return replace(slot, room=room_for(bank[slot.id].stage_count, slot.points))


def room_for(stages: int, points: float) -> float:
    return round(min(_LINE * (stages + points), _MOST_ROOM), 1) if stages else 0


def _mock_exam(
    bank: Bank, design: Design, seed: Seed, printing: Printing
) -> tuple[Outline, list[Variant]]:
    from srmdrill.bank.mock import exam_paper
    from srmdrill.study.exam import SECONDS_EACH

    paper = exam_paper(bank, design.selectors, design.n, seed)
    selection = select(bank, design.selectors)
    slots = [slot_for(x.id, selection, choice=True) for x in paper]
    instructions = (
        f"You have {len(paper) * SECONDS_EACH // 60} minutes for {counted(len(paper), 'question')}."
        " Write one letter in each box. A wrong answer costs no more than a blank. The normal, t"
        " and chi-square tables are at the end."
    )
    return Outline(slots, "", instructions, True, printing), paper
