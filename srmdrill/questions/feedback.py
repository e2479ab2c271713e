"""This module typesets the feedback on an answer, for a variant or a stored question alike."""

from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct

from srmdrill.document.blocks import Bold, Document, Items, Line, Paragraph
from srmdrill.document.text import plain_line
from srmdrill.grading.record import Grade


class Claim(Struct, frozen=True):
    """A claim is one statement of a question, with its explanation."""

    idea: str
    label: str
    true: bool
    text: Line
    why: Line
    correction: Line
    source: str
    rule: Line = ()
    """This states a computed idea in general, for wherever its question is not shown."""


def typeset_feedback(grade: Grade, mistakes: Mapping[str, Line], claims: list[Claim]) -> Document:
    """Return what `grade.feedback` says, with its maths set."""
    if missed := [claim for claim in claims if claim.idea in grade.traps]:
        return explained(missed)
    spans: Line = ()
    rest = grade.feedback
    for line in filter(None, map(mistakes.get, grade.traps)):
        before, found, after = rest.partition(plain_line(line))
        if found:
            spans, rest = (*spans, before, *line), after
    return (Paragraph((*spans, rest)),)


def marker(label: str) -> str:
    """Return a statement's label as it stands in a list: "II." or "(B)"."""
    return label if label.endswith(")") else f"{label}."


def explained(claims: Iterable[Claim], backwards: Collection[str] = ()) -> Document:
    """Make a list that says why each statement is true or false."""
    markers, lines = [], []
    for claim in claims:
        missed = ", and you had it backwards" if claim.idea in backwards else ""
        correction = (" It should read: ", *claim.correction) if claim.correction else ()
        source = (f" ({claim.source})",) if claim.source else ()
        markers.append(marker(claim.label))
        lines.append((Bold(f"{claim.true}{missed}."), " ", *claim.why, *correction, *source))
    return (Items(tuple(markers), tuple(lines)),)
