"""One number is read from digits, with their groups and exponent, or from words."""

import re
from decimal import Decimal

from srmdrill.base.errors import Unreadable
from srmdrill.formula.numbers import exact
from srmdrill.formula.tree import Number
from srmdrill.reading.vocabulary import NUMBER_WORDS, SCALES


def _numeral(marks: str) -> str:
    return rf"(?:[0-9]+|\.[0-9]+)(?:[{marks}][0-9]+|[ ][0-9]{{3}}(?![0-9]))*(?:[ ]?e[+-]?[0-9]+)?"


NUMERAL = _numeral(".,'_")
"""This matches whatever looks like one numeral. `read_numeral` judges whether it is sound."""

ARGUMENT_NUMERAL = _numeral(".'_")
"""This does the same inside C(n,k), where a comma separates the two numbers."""

_SHAPES = [
    re.compile(shape)
    for shape in (
        r"(?P<whole>[0-9]*)(?:\.(?P<part>[0-9]+))?",
        r"(?P<whole>[1-9][0-9]{0,2}(?:,[0-9]{3})+)(?:\.(?P<part>[0-9]+))?",
        r"(?P<whole>[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})(?:\.(?P<part>[0-9]+))?",  # Indian
        r"(?P<whole>[1-9][0-9]{0,2}([ '_])[0-9]{3}(?:\2[0-9]{3})*)(?:[.,](?P<part>[0-9]+))?",
        r"(?P<whole>[1-9][0-9]{0,2}(?:\.[0-9]{3})+)(?:,(?P<part>[0-9]+))?",
        r"(?P<whole>0|[0-9]+(?!,[0-9]{3}$)),(?P<part>[0-9]+)",  # A comma that cannot be a group
    )
]


def read_numeral(text: str) -> Number:
    if text.isdigit():
        return Number(exact(int(text)), 0)
    digits, _, exponent = text.partition("e")
    digits = digits.rstrip()
    shape = next(filter(None, (shape.fullmatch(digits) for shape in _SHAPES)), None)
    pair = re.fullmatch(r"(\d{3}) (\d{3})", digits)  # 255 256 is more likely two guesses.
    if not shape or (pair and abs(int(pair[1]) - int(pair[2])) == 1):
        if " " in digits:
            raise Unreadable(f"'{text}' could be more than one number. Type one, as in 1234.5.")
        raise Unreadable(f"The digits in '{text}' are not grouped in threes. Write as in 1234.5.")
    whole, part = re.sub(r"\D", "", shape["whole"]), shape["part"] or ""
    shift = max(-(10**6), min(int(exponent or 0), 10**6))
    value = exact(Decimal(f"{whole or 0}.{part}e{shift}"))
    return Number(value, len(part) - shift if value else len(part))


def read_spoken(text: str) -> Number:
    """Read number words, such as `one thousand and twenty-four` or `two point five million`."""
    whole, _, part = re.sub(f"^(?:a |(?={'|'.join(SCALES)}))", "one ", text).partition(" point ")
    digits = part.split()
    shift = SCALES[digits.pop()] if digits and digits[-1] in SCALES else 0
    try:
        figures = [str(_whole_number(word.split("-"))) for word in digits]
        if len(figures) > 1 and any(len(each) > 1 for each in figures):
            raise ValueError
        decimals = "".join(figures)
        value = Decimal(f"{_whole_number(re.findall('[a-z]+', whole))}.{decimals}e{shift}")
    except ValueError:
        raise Unreadable(f"'{text}' is not one number. Type it in digits.") from None
    return Number(exact(value), len(decimals) - shift)


def _whole_number(words: list[str]) -> int:
    """Split `words` at their largest scale, and read each part. Raises `ValueError`."""
    if scale := next((word for word in reversed(SCALES) if word in words), None):
        i, size = words.index(scale), 10 ** SCALES[scale]
        rest = words[i + 1 + (words[i + 1 : i + 2] == ["and"]) :]
        count, remainder = _whole_number(words[:i]), _whole_number(rest or ["zero"])
        if 0 < count < size and remainder < size and bool(remainder) == bool(rest):
            return int(count * size + remainder)
    match [NUMBER_WORDS.get(word) for word in words]:
        case [int(value)]:
            return value
        case [int(tens), int(units)] if tens >= 20 and 0 < units < 10:
            return tens + units
    raise ValueError
