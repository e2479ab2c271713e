"""Sheet codes: three letters and a check letter."""

from collections.abc import Iterable
from itertools import product
from random import Random

ALPHABET = "BCDFGHJKMNPQRSTVWXZ"
"""No digits and no vowels: nothing passes for 0, 1, a number, a date or a word.

Its length is prime, so the check letter catches any one wrong letter and any swap of two.
"""


def draw_codes(count: int, rng: Random) -> list[str]:
    size = len(ALPHABET)
    return [
        "".join(ALPHABET[i] for i in (a, b, c, (a + 2 * b + 3 * c) % size))
        for a, b, c in rng.sample(list(product(range(size), repeat=3)), count)
    ]


def tidy_code(text: str) -> str:
    return "".join(filter(str.isalnum, text.upper().removeprefix("SHEET")))


def nearest_codes(code: str, known: Iterable[str]) -> list[str]:
    """The codes that differ from `code` least, if by no more than two letters."""

    def distance(other: str) -> int:
        if any(other[:i] + other[i + 1 :] == code for i in range(len(other))):
            return 1
        if any(code[:i] + code[i + 1 :] == other for i in range(len(other) + 1)):
            return 1
        wrong = sum(a != b for a, b in zip(code, other, strict=False)) + abs(len(code) - len(other))
        return 1 if wrong == 2 and sorted(code) == sorted(other) else wrong

    distances = {other: distance(other) for other in known}
    least = min(2, *distances.values())
    return [other for other, each in distances.items() if each == least][:3]
