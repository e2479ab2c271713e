"""The exam's calculator does arithmetic and nothing else, and keeps every digit in `ans`."""

import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context

from srmdrill.base.errors import Unreadable
from srmdrill.formula.limits import Budget
from srmdrill.formula.numbers import Real, fraction, inexact, is_unwieldy, magnitude

_ANS = re.compile(r"(?<![a-z])ans(?![a-z])")
_MAX_CHAIN = 20_000
"""The most characters that a line and the earlier lines behind its `ans` can have in all."""

_DIGITS = 10
_PLAIN_MAGNITUDES = range(-6, 24)


def add_sum(sums: list[tuple[str, str]], text: str) -> str:
    """Work out `text` after the earlier `sums`, add it to them, and return its result."""
    result = calculate([*(entry for entry, _ in sums), text])
    sums.append((text, result))
    return result


def calculate(lines: Sequence[str]) -> str:
    """Return the value of the last line, in which `ans` is the value of the line before.

    Raises `Unreadable`, with the reason.
    """
    # The reader is imported late, so that a quiz's first question appears sooner.
    from srmdrill.reading.arithmetic import read_arithmetic
    from srmdrill.reading.grammar import refusing_faults
    from srmdrill.reading.spelling import normalise

    chain, characters = [], 0
    for line in reversed(lines):
        chain.append(normalise(line))
        characters += len(line)
        if characters > _MAX_CHAIN:
            raise Unreadable("Too many sums lead up to ans. Type its value in its place.")
        if not _ANS.search(chain[-1]):
            break
    else:
        raise Unreadable("There is no earlier result for ans. Type a sum without it.")
    with refusing_faults(), Budget():
        value = read_arithmetic(chain.pop(), {})
        for line in reversed(chain):
            # An exact fraction would grow with each line, until it passed the limit on digits.
            value = read_arithmetic(line, {"ans": inexact(value) if is_unwieldy(value) else value})
        return _shown(value)


def _shown(value: Real) -> str:
    """Show ten decimal places, or ten significant digits of a small or very large number."""
    size, ratio = magnitude(value), fraction(value)
    is_plain = size in _PLAIN_MAGNITUDES
    context = Context(_DIGITS + max(size + 1, 0) if is_plain else _DIGITS, ROUND_HALF_UP)
    digits = context.normalize(context.divide(ratio.numerator, ratio.denominator))
    return format(digits, "f" if is_plain else "e")
