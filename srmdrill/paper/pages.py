"""The paper layouts are given the same views for PDF, HTML and Markdown."""

import re
from collections.abc import Callable, Iterable, Iterator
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
from srmdrill.paper.dealing import Paper
from srmdrill.paper.keyfile import Key, Sheet
from srmdrill.paper.outline import USUAL_SIZE, Outline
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


class Asked(Struct, frozen=True):
    """This is a question as the student sees it, whether newly dealt or read from a key."""

    record: Record
    prompt: Document
    choices: tuple[Line, ...]
    instruction: str

    @classmethod
    def of(cls, x: Variant) -> "Asked":
        return cls(x.diagnosis, x.prompt_blocks, x.choice_lines, x.instruction)


class Blank(Struct, frozen=True):
    """This is a sheet as it is handed out."""

    code: str
    student: Student | None
    questions: list[Asked]

    @classmethod
    def of(cls, paper: Paper) -> "Blank":
        return cls(paper.code, paper.student, [*map(Asked.of, paper.variants)])

    @classmethod
    def stored(cls, key: Key, sheet: Sheet) -> "Blank":
        texts = ((x, x.typeset) for x in key.shown(sheet))
        questions = [Asked(x, y.prompt, y.choices, y.instruction) for x, y in texts]
        return cls(sheet.code, sheet.owner, questions)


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


def _heading(paper: Paper | Blank) -> View:
    student = paper.student
    return {
        "code": paper.code,
        "name": student.name if student else "",
        "id": student.id if student else "",
    }


def _is_stacked(record: Record) -> bool:
    widths = [*map(columns, record.choices)]
    return max(widths, default=0) > _SIDE_BY_SIDE or sum(widths) > _LINE


def _gallery(blocks: Document, choices: tuple[Line, ...]) -> int:
    """Count the figures that end the prompt, each under a heading that is one of the choices."""
    headings = blocks[-2 * len(choices) :: 2]
    return len(choices) if headings == tuple(map(Heading, choices)) else 0


def sheet_view(blank: Blank, write: Format) -> View:
    """A sheet's view holds nothing that could give an answer away, so no layout can leak one."""
    return _heading(blank) | {"questions": [_question(each, write) for each in blank.questions]}


def _question(asked: Asked, write: Format) -> View:
    """Other prompts end by saying how to answer, so only open statements need a note."""
    blocks, choices = asked.prompt, asked.choices
    is_worked = kind_of(asked.record).is_worked
    is_open = not is_worked and not choices
    return {
        "prompt": write.blocks(blocks),
        "choices": [
            {"letter": letter, **write.both("value", line)}
            for letter, line in zip(LETTERS, choices, strict=False)
        ],
        "stacked": _is_stacked(asked.record),
        "note": f"Write {asked.instruction or 'the true ones, all or none'}." if is_open else "",
        "instruction": "" if is_open else asked.instruction,
        "long": any(isinstance(each, Table | Listing | Figure) for each in blocks),
        "gallery": _gallery(blocks, choices),
        "wide": not choices and bool(asked.record.parts),
        "working": is_worked,
    }


def grid_view(paper: Paper) -> View:
    return _heading(paper) | {
        "answers": [variant.letter or variant.diagnosis.answer for variant in paper.variants],
        "margins": [kind_of(variant.diagnosis).margin for variant in paper.variants],
    }


def solutions_view(paper: Paper, write: Format, with_questions: bool) -> View:
    questions = [
        _solution(x, write) | {"asked": _question(Asked.of(x), write) if with_questions else None}
        for x in paper.variants
    ]
    return _heading(paper) | {"questions": questions}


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
    letters = dict(zip(record.choices, LETTERS, strict=False))
    values = letters or dict.fromkeys(record.traps.values())
    for value in values if variant.kind.is_worked else ():
        if (grade := diagnose(record, value)).traps:
            joint = ", and also " if grade.double else ", or they "
            _, *did = (span for x in grade.traps for span in (joint, *variant.mistake_lines[x]))
            lead = ("likely ",) if grade.double else ()
            yield _as_written(variant, letters.get(value, ""), (value,)), (*lead, *did)
