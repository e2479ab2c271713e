"""The paper layouts are given the same views for PDF, HTML and Markdown."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from msgspec import Struct

from srmdrill.bank.plan import instruction_blocks
from srmdrill.base.names import LETTERS
from srmdrill.document.blocks import Block, Document, Heading, Line, Listing, Table
from srmdrill.document.columns import columns
from srmdrill.document.figures import Figure
from srmdrill.document.text import plain_line
from srmdrill.grading.grader import diagnose, kind_of
from srmdrill.grading.record import Record
from srmdrill.paper.keyfile import Key, Sheet
from srmdrill.paper.outline import USUAL_SIZE, Outline, Printing
from srmdrill.questions.question import Variant
from srmdrill.tables.students import Student

View = dict[str, Any]
_SIDE_BY_SIDE, _LINE = 26, 72
"""Choices share a line if none is wider than the first, and together they fit the second."""
_ON_ANSWER_PAGE = "Fill in each answer on your answer page too. That is the one that is marked."


class Format(Struct, frozen=True):
    """A format writes blocks and bare lines for one kind of layout."""

    blocks: Callable[[Iterable[Block]], object]
    line: Callable[[Line], object]

    def both(self, name: str, line: Line) -> View:
        """Give the line as plain text under `name`, and typeset under `name`_typeset."""
        return {name: plain_line(line), f"{name}_typeset": self.line(line)}


class Views(Struct, frozen=True):
    """These are one question's parts of the files to print."""

    asked: View
    own: View | None
    """This is for the student's own file, if there is one."""
    solution: View | None
    answer: str
    margin: str


class Paper(Struct, frozen=True):
    sheet: Sheet
    views: list[Views]


def set_view(title: str, outline: Outline, write: Format) -> View:
    """Return what all the sheets share. Points show only if some question is not worth 1."""
    total = round(sum(slot.points for slot in outline.slots), 2)
    blocks = instruction_blocks(outline.instructions)
    has_points = any(slot.points != 1 for slot in outline.slots)
    return {
        "title": title,
        "paper": outline.printing.paper,
        "duplex": outline.printing.duplex,
        "zoom": outline.printing.font_size / USUAL_SIZE,
        "bubbles": _ON_ANSWER_PAGE if outline.printing.bubbles else "",
        "date": outline.date,
        "instructions": write.blocks(blocks) if blocks else None,
        "total": _worth(total) if has_points else "",
        "worth": [_worth(slot.points) if has_points else "" for slot in outline.slots],
        "sections": [slot.section for slot in outline.slots],
        "rooms": [slot.room or 0 for slot in outline.slots],
        "tables": _tables(write) if outline.tables else [],
    }


def _worth(points: float) -> str:
    return "1 point" if points == 1 else f"{points:,.8g} points"


def _tables(write: Format) -> list[View]:
    from srmdrill.bank.exam_tables import TITLES, exam_tables

    return [{"title": TITLES[name], "body": write.blocks(x)} for name, x in exam_tables().items()]


def sheet_view(sheet: Sheet, **more: object) -> View:
    return {
        "code": sheet.code,
        "name": sheet.student or "",
        "id": (sheet.owner or Student()).id,
        **more,
    }


def _is_stacked(record: Record) -> bool:
    widths = [*map(columns, record.choices)]
    return max(widths, default=0) > _SIDE_BY_SIDE or sum(widths) > _LINE


def _gallery(blocks: Document, choices: tuple[Line, ...]) -> int:
    """Count the figures that end the prompt, each under a heading that is one of the choices."""
    headings = blocks[-2 * len(choices) :: 2]
    return len(choices) if headings == tuple(map(Heading, choices)) else 0


def question_view(
    record: Record, blocks: Document, choices: tuple[Line, ...], instruction: str, write: Format
) -> View:
    """This holds nothing that could give an answer away, so no layout can leak one.

    Other prompts end by saying how to answer, so only open statements need a note.
    """
    is_worked = kind_of(record).is_worked
    is_open = not is_worked and not choices
    return {
        "prompt": write.blocks(blocks),
        "choices": [
            {"letter": letter, **write.both("value", line)}
            for letter, line in zip(LETTERS, choices, strict=False)
        ],
        "stacked": _is_stacked(record),
        "note": f"Write {instruction or 'the true ones, all or none'}." if is_open else "",
        "instruction": "" if is_open else instruction,
        "long": any(isinstance(each, Table | Listing | Figure) for each in blocks),
        "gallery": _gallery(blocks, choices),
        "wide": not choices and bool(record.parts),
        "working": is_worked,
    }


def _how_to_answer(instruction: str, bubbles: bool) -> str:
    """An answer page has no bubbles for a sum."""
    return instruction.removesuffix(" or a sum") if bubbles else instruction


def views_of(variant: Variant, printing: Printing, write: Format, own: Format) -> Views:
    record = variant.diagnosis
    how = _how_to_answer(variant.instruction, printing.bubbles)
    question = partial(question_view, record, variant.prompt_blocks, variant.choice_lines, how)
    asked = question(write)
    shown = {"asked": asked if printing.questions_in_key else None}
    return Views(
        asked,
        question(own) if printing.separate else None,
        None if printing.grid_only else _solution(variant, write) | shown,
        variant.letter or record.answer,
        kind_of(record).margin,
    )


def grid_view(paper: Paper) -> View:
    answers, margins = [x.answer for x in paper.views], [x.margin for x in paper.views]
    return sheet_view(paper.sheet, answers=answers, margins=margins)


def stored_view(key: Key, sheet: Sheet, write: Format) -> View:
    """Return the view of a sheet that has been printed before."""
    questions = []
    for each in key.shown(sheet):
        text = each.typeset
        how = _how_to_answer(text.instruction, bool(key.bubbles))
        questions.append(question_view(each, text.prompt, text.choices, how, write))
    return sheet_view(sheet, questions=questions)


def _solution(variant: Variant, write: Format) -> View:
    parameters = variant.parameters if variant.kind.is_worked else {}
    answer = _as_written(variant, variant.letter, variant.answer_line)
    return {
        "title": variant.title,
        "family": variant.id,
        "given": ", ".join(
            f"{name} = {x}" for name, x in parameters.items() if not isinstance(x, dict | list)
        ),
        **write.both("answer", answer),
        "stacked": _is_stacked(variant.diagnosis),
        "accept": kind_of(variant.diagnosis).accepted,
        "solution": write.blocks(variant.solution_blocks),
        "picture": write.blocks([variant.picture] if variant.picture else []),
        "slips": [write.both("value", x) | write.both("mistake", y) for x, y in _slips(variant)],
    }


def _as_written(variant: Variant, letter: str, value: Line) -> Line:
    """Return a value as it would stand on the student's paper."""
    if not letter:
        return value
    position = LETTERS.index(letter)
    line = variant.choice_lines[position]
    is_bracketed = re.fullmatch(r"\([^()]*\)", variant.choices[position])
    return (f"{letter} ", *line) if is_bracketed else (f"{letter} (", *line, ")")


def _slips(variant: Variant) -> Iterator[tuple[Line, Line]]:
    """Yield each wrong value that has a cause. Statements have theirs in the solution."""
    record = variant.diagnosis
    if not variant.kind.is_worked:
        return
    letters = dict(zip(record.choices, LETTERS, strict=False))
    for value in letters or dict.fromkeys(record.traps.values()):
        if (grade := diagnose(record, value)).traps:
            joint = ", and also " if grade.double else ", or they "
            _, *did = (span for x in grade.traps for span in (joint, *variant.mistake_lines[x]))
            lead = ("likely ",) if grade.double else ()
            yield _as_written(variant, letters.get(value, ""), (value,)), (*lead, *did)
