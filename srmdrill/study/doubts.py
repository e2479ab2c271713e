"""A doubt can be passed on as a few lines of text, from which anyone can see the question again."""

import json
from collections.abc import Callable

from srmdrill import __version__
from srmdrill.base.names import LETTERS, NUMERALS
from srmdrill.questions.posed import Posed
from srmdrill.study.notes import Doubt
from srmdrill.study.store import Store


def hideable(posed: Posed) -> dict[str, str]:
    """Map each statement's label to its idea. A calculation has one entry, with no label."""
    labels = NUMERALS if posed.kind == "statements" else LETTERS
    ideas = (each.idea for each in posed.statements)
    return dict(zip(labels, ideas, strict=False)) or {"": posed.id}


def report(store: Store, doubt: Doubt, command_line: Callable[..., str]) -> str:
    """It gives no answer away, since the question may be on a paper that is still open."""
    posed, typed = store.question(doubt.ticket), store.typed(doubt.ticket)
    values = (f"{name}={_written(value)}" for name, value in posed.parameters.items())
    lines = [f"I doubt {posed.id}, in srmdrill {__version__}."]
    if doubt.note:
        lines.append(f"Why: {doubt.note}")
    if typed and (grade := posed.grade(typed)).value:
        lines.append(f"My answer: {grade.value}")
    return "\n".join([*lines, "To see it:", command_line("solve", posed.id, *values)])


def _written(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
