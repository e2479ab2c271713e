"""Choices, questions and traps have names, and an answer can be a set of them, as in `X1, X3`."""

import re
from collections.abc import Sequence

Names = frozenset[str]

NONE = "none"
_NAME = r"[A-Za-z][A-Za-z0-9]{0,29}"

LETTERS = "ABCDE"

NUMERALS = ("I", "II", "III", "IV")

NOT_GIVEN = "The answer is not given by (A), (B), (C) or (D)."
"""This is the fifth choice among listed statements."""


def topic_of(id: str) -> str:
    return id.partition("/")[0]


def in_words(name: str) -> str:
    """Write a name such as `wrong-row` with spaces."""
    return name.replace("-", " ")


def is_name(name: object) -> bool:
    return isinstance(name, str) and name.lower() != NONE and bool(re.fullmatch(_NAME, name))


def show_names(names: Names) -> str:
    return ", ".join(sorted(names)) or NONE


def either(words: Sequence[str]) -> str:
    """List two or more words as "I, II or III"."""
    return f"{', '.join(words[:-1])} or {words[-1]}"


def split_names(text: str) -> Names:
    """Undo `show_names`."""
    return frozenset(text.replace(",", " ").split()) - {NONE}
