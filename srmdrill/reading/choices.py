"""A choice is read by its letter."""

import re

from srmdrill.base.names import LETTERS
from srmdrill.reading.spelling import normalise

_LEAD = r"(?:(?:i think|i choose|i pick|it's|it is|the|my|answer|choice|option|letter|is)\b[ :=]*)*"
_FORMS = [
    re.compile(_LEAD + form)
    for form in (
        r"[(\[\"']?(?P<letter>[a-e])[)\]\"']?[.!]?(?P<value>)",
        r"\(?(?P<letter>[a-e])(?:[).:] ?| (?=[-\d(]))(?P<value>.+)",
        r"(?P<value>.+?) \((?P<letter>[a-e])\)",
    )
]
_ONE = r"[(\[]?[a-e][)\]]?"
_SEVERAL = re.compile(
    rf"(?:either )?{_ONE}(?:(?:[ ,;/&|]|\bor\b|\band\b){{1,5}}{_ONE})+[.?]?", re.I
)


def has_several_letters(text: str) -> bool:
    """Return whether `text` is just the letters of two or more choices, as in "D or E"."""
    return bool(_SEVERAL.fullmatch(" ".join(text[:100].split())))


def read_letter(text: str) -> tuple[int, str] | None:
    """Return the position of the choice that `text` names by letter, and any value beside it."""
    text = normalise(text)
    found = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    return (LETTERS.index(found["letter"].upper()), found["value"]) if found else None
