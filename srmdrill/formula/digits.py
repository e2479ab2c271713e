"""This module writes numbers in digits."""

from srmdrill.formula.numbers import (
    Real,
    decimal_places,
    fraction,
    in_units,
    is_exact,
    is_negative,
    magnitude,
    rounded,
    settled_places,
)


def show_number(value: Real, places: int | None = None, *, grouped: bool = False) -> str:
    """Write a whole number, a decimal if it ends or `places` is given, or else a fraction."""
    needed = decimal_places(value)
    if places is None:
        places = needed if is_exact(value) else working_places(value)
    if places is None:
        return str(fraction(value))
    places = max(places, 0)
    if needed is None or needed > places:
        value = rounded(value, places)
    units, rest = divmod(abs(in_units(value, places)), 10**places)
    text = f"{units:,}" if grouped and units >= 10_000 else str(units)
    sign = "-" if is_negative(value) else ""
    return f"{sign}{text}.{rest:0{places}}" if places else sign + text


def working_places(value: Real) -> int:
    """Working shows all of a number's places if they are few, or else four digits or two places."""
    needed = settled_places(value, 6)
    return needed if needed is not None else max(3 - magnitude(value), 2)
