"""These check what bank text hands to a figure or a listing. `what` names the argument."""

from collections.abc import Sequence
from fractions import Fraction

from srmdrill.base.controls import CONTROLS
from srmdrill.base.errors import FormulaError
from srmdrill.document.axes import numeral
from srmdrill.document.blocks import Bold, Maths
from srmdrill.document.columns import columns
from srmdrill.document.text import plain_line

LARGEST, SMALLEST = 1e12, 1e-12


def number(value: object, what: str) -> float:
    """A value too small to draw counts as zero."""
    if isinstance(value, bool) or not isinstance(value, int | float | Fraction):
        raise FormulaError(f"{what} must hold numbers only. Correct it.")
    if not -LARGEST <= value <= LARGEST:
        raise FormulaError(f"{what} has a number beyond 10^12. Use larger units.")
    return 0.0 if -SMALLEST < value < SMALLEST else float(value)


def whole(value: object, what: str, least: int, most: int) -> int:
    if not (found := number(value, what)).is_integer() or not least <= found <= most:
        raise FormulaError(
            f"{what} is {numeral(found)}. Make it a whole number from {least} to {most:,}."
        )
    return int(found)


def label(value: object, what: str, longest: int) -> str:
    """Write a text, a number or a formula on one line."""
    if isinstance(value, int | float | Fraction):
        text = numeral(number(value, what))
    elif isinstance(value, str | Bold | Maths):
        text = " ".join(plain_line((value,)).split())
    else:
        raise FormulaError(f"{what} must be a text or a number. Correct it.")
    if found := CONTROLS.search(text):
        raise FormulaError(f"{what} holds the control character {found[0]!r}. Remove it.")
    if len(text) > 3 * longest or columns(text) > longest:
        raise FormulaError(f"{what} is over {longest} characters: {text[:30]!r}. Shorten it.")
    return text


def sized_list(value: object, what: str, least: int, most: int) -> Sequence[object]:
    if not isinstance(value, list | tuple):
        raise FormulaError(f"{what} must be a list. Put it in [ ].")
    if not least <= len(value) <= most:
        wanted = str(most) if least == most else f"from {least} to {most:,}"
        raise FormulaError(f"{what} has {len(value):,} item(s). Give it {wanted}.")
    return value


def rows(value: object, what: str, shape: str, least: int, most: int) -> list[Sequence[object]]:
    """`shape` names a row's items, parted by commas."""
    found, size = sized_list(value, what, least, most), shape.count(",") + 1
    sound = [row for row in found if isinstance(row, list | tuple) and len(row) == size]
    if len(sound) < len(found):
        raise FormulaError(f"{what} must be a list of rows. Write each as [{shape}].")
    return list(sound)
