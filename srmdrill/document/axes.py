"""A figure's picture and its text form share their axes and numbers."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from math import ceil, floor, log10

from srmdrill.document.figures import Plot

_SLACK = 1e-9


def ticks(values: Sequence[float], most: int, *, counts: bool = False) -> list[float]:
    """Return round numbers that span `values`, in at most `most` equal steps.

    With `counts`, values that are all whole get whole ticks.
    """
    low, high = min(values), max(values)
    if high - low <= _SLACK * abs(high):
        low, high = low - (abs(low) or 1), high + (abs(high) or 1)
    power = floor(log10((high - low) / most))
    if counts and all(float(value).is_integer() for value in values):
        power = max(power, 0)
    for size in (1, 2, 5, 10, 20, 50):
        step = size * 10.0**power
        first, last = floor(low / step + _SLACK), ceil(high / step - _SLACK)
        if last - first <= most:
            break
    return [float(f"{i * size}e{power}") for i in range(first, last + 1)]


def extent(plot: Plot) -> tuple[list[float], list[float]]:
    """Return all the values that each axis must reach."""
    kinds = {each.kind for each in plot.series}
    xs = [x for each in plot.series for x in each.xs] + [each.at for each in plot.uprights]
    ys = [y for each in plot.series for y in each.ys] + [each.at for each in plot.levels]
    ys += plot.y_span
    return [*xs, 0] if "arrows" in kinds else xs, [*ys, 0] if kinds & {"arrows", "stems"} else ys


def plot_ticks(plot: Plot, columns: int) -> tuple[list[float], list[float]]:
    """Return the ticks of both axes. The horizontal one is as long as `columns` characters."""
    xs, ys = extent(plot)
    if plot.log:
        xs = [floor(min(xs) + _SLACK), ceil(max(xs) - _SLACK)]
    for most in range(14, 1, -1):
        across = ticks(xs, most, counts=True)
        if (len(across) - 1) * (max(map(len, x_numerals(plot, across))) + 2) <= columns:
            break
    return across, ticks(ys, 7)


def x_numerals(plot: Plot, xs: Sequence[float]) -> list[str]:
    """Write values of the horizontal axis. On a logarithmic one, each keeps three digits."""
    return [*map(antilog, xs)] if plot.log else numerals(xs)


def antilog(x: float) -> str:
    return numeral(float(f"{10**x:.3g}"))


def numerals(values: Sequence[float]) -> list[str]:
    """Write values to the same places: exactly if that is short, or else enough to tell apart."""
    places = next(_enough_places(values))
    grouped = "," if max(map(abs, values)) >= 10_000 else ""
    return [f"{value:z{grouped}.{places}f}" for value in values]


def _enough_places(values: Sequence[float]) -> Iterator[int]:
    three_digits = max(0, 2 - floor(log10(max(map(abs, values)) or 1)))
    for places in range(three_digits + 2):
        if all(abs(round(x, places) - x) <= _SLACK * abs(x) for x in values):
            yield places
    distinct = {0.0, *(round(x, three_digits + 8) for x in values)}
    for places in range(three_digits, three_digits + 9):
        if len({round(x, places) for x in distinct}) == len(distinct):
            yield places


def numeral(value: float) -> str:
    """Write a cut or a prediction exactly, up to twelve digits, since an answer may turn on it."""
    exact = Decimal(f"{value:z.15g}")
    if len(exact.normalize().as_tuple().digits) > 12:
        exact = Decimal(f"{value:.4f}" if abs(value) >= 0.1 else f"{value:.4g}")
    return f"{exact:,f}" if abs(value) >= 10_000 else f"{exact:f}"
