"""This module offers five ranges for a rounded number. The work is in its band's ticks."""

from collections.abc import Iterator
from itertools import count, pairwise, product
from random import Random

from msgspec import Struct

from srmdrill.base.names import LETTERS
from srmdrill.formula.numbers import Real, decimal_places, in_units, show_number, unit
from srmdrill.questions.band import Band
from srmdrill.questions.case import Bounds, bounds_in_units

_CUTS = len(LETTERS) - 1
_NARROWEST = 100
"""A range is at least one part in this many of the key."""
_TRAPS_FIRST = 0.3
"""This often, keeping traps out of the right range comes first, which rules the open ends out."""


class Range(Struct, frozen=True):
    text: str
    is_right: bool


def ranges_for(band: Band, traps: list[Real], bounds: Bounds, rng: Random) -> list[Range]:
    """Return five ranges, whose four cuts are evenly spaced and clear of the band.

    The right range is drawn first. The width then keeps most traps out of it, and spreads them.
    """
    places = band.places + 1
    slips = [in_units(x, places) for x in traps]
    low, high = bounds_in_units(bounds, places)
    if low is None and min([band.key, *slips]) >= 0:
        low = 0
    ranks = rng.sample(range(_CUTS + 1), _CUTS + 1)

    avoids_traps = rng.random() < _TRAPS_FIRST

    def fault(layout: tuple[int, list[int], bool]) -> tuple[float, ...]:
        rank, cuts, is_shifted = layout
        is_beyond = (low is not None and cuts[0] <= low) or (high is not None and cuts[-1] >= high)
        held = [sum(cut <= x for cut in cuts) for x in slips]
        place = (avoids_traps and rank in held, ranks.index(rank), held.count(rank))
        return is_beyond, *place, is_shifted, -len({*held}), cuts[0] - cuts[1]

    rank, cuts, _ = min(_layouts(band), key=fault)
    texts = _worded([cut * unit(places) for cut in cuts])
    return [Range(text, i == rank) for i, text in enumerate(texts)]


def _layouts(band: Band) -> Iterator[tuple[int, list[int], bool]]:
    """Yield the key's rank, the cuts, and whether they lie between multiples of the width."""
    for width, is_shifted in product(_widths(band), (False, True)):
        above = (band.key - (width // 2 if is_shifted else 0)) % width
        if min(above, width - above) > band.reach + width // 20:
            for rank in range(_CUTS + 1):
                first = band.key - above - (rank - 1) * width
                yield rank, [first + i * width for i in range(_CUTS)], is_shifted


def _widths(band: Band) -> Iterator[int]:
    least = max(4 * band.reach, abs(band.key) // _NARROWEST)
    for width in (digit * 10**power for power in count(1) for digit in (1, 2, 5)):
        if width > max(abs(band.key) // 2, 5 * least):
            return
        if width >= least:
            yield width


def _worded(cuts: list[Real]) -> list[str]:
    ends = [show_number(cut, max(decimal_places(x) or 0 for x in cuts)) for cut in cuts]
    between = (f"At least {low} but less than {high}" for low, high in pairwise(ends))
    return [f"Less than {ends[0]}", *between, f"At least {ends[-1]}"]
