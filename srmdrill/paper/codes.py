"""A sheet's code is three letters and a check letter."""

import json
from collections.abc import Container, Iterable, Sequence
from difflib import get_close_matches
from random import Random

ALPHABET = "BCDFGHJKMNPQRSTVWXZ"
"""It has no digits or vowels, so nothing passes for 0, 1, a number, a date or a word.

Its length is prime, so the check letter catches any one wrong letter and any swap of two.
"""


def _code(a: int, b: int, c: int) -> str:
    return "".join(ALPHABET[i] for i in (a, b, c, (a + 2 * b + 3 * c) % len(ALPHABET)))


def sheet_contents(
    seed: object, title: str, name: str | None, asked: Iterable[tuple[str, Sequence[str]]]
) -> str:
    """Return what a sheet's code is drawn from. `asked` has each question's prompt and choices."""
    return json.dumps([seed, title, name, *asked])


def code_for(contents: str, taken: Container[str] = ()) -> str:
    """Draw a free code from what the sheet holds, so that another set has other codes."""
    rng = Random(contents)
    while (code := _code(*rng.choices(range(len(ALPHABET)), k=3))) in taken:
        pass
    return code


def tidy_code(text: str) -> str:
    return "".join(filter(str.isalnum, text.upper().removeprefix("SHEET")))


def is_sound(code: str) -> bool:
    """Say whether the check letter holds, as it does for no miscopied code."""
    return (
        len(code) == 4 and {*code} <= {*ALPHABET} and code == _code(*map(ALPHABET.index, code[:3]))
    )


def nearest_codes(code: str, known: Iterable[str]) -> list[str]:
    """List the codes that have three letters in common with `code`, in order."""
    return get_close_matches(code[:10], list(known), cutoff=0.65)
