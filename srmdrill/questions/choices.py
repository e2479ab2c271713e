"""This module offers five choices for a number, whose wrong ones are the learner's likely slips.

Slips alone would give the answer away, since they crowd around it or to one side of it. So the
answer's rank is drawn first, and fillers take whatever places the slips cannot. Questions in older
progress files are drawn again from a seed, so the order of the draws here must not change.
"""

from collections.abc import Iterable, Iterator
from copy import copy
from itertools import chain, count, islice, tee
from random import Random

from srmdrill.formula.numbers import (
    Real,
    decimal_places,
    exact,
    fraction,
    in_units,
    magnitude,
    unit,
)
from srmdrill.questions.band import Band
from srmdrill.questions.case import Bounds, bounds_in_units

_WRONG = 4
_NEIGHBOUR_SHOWN = 0.52
_CENTRAL_KEPT = 0.25
_SPREADS = (0.25, 1, 3, 6)
_SMALL = 14
"""Below this many units, the choices crowd together and are simply counted off."""
_APART = 67
"""Rounded choices differ by at least one part in this many."""
_TRIES = 30
_POOR_KEPT = 0.25
"""A rank that shows no slip is kept this often, so that it cannot be ruled out."""


def _is_central(answer: Real | int, chosen: list[Real] | list[int]) -> bool:
    """Say whether the answer is the choice nearest to the mean, as slips around it make it."""
    total = sum(chosen)
    return bool(min(chosen, key=lambda x: abs(len(chosen) * x - total)) == answer)


def rounded_choices(
    band: Band, slips: list[Real], likely: list[Real], bounds: Bounds, rng: Random
) -> list[Real]:
    """Choose values so far apart that rounding never picks the wrong one.

    `likely` are the bank's own fillers, and any others lie at gaps like the slips' own. The work is
    in whole units of the last place.
    """
    places, key = band.places, band.key // 10
    values = [in_units(slip, places) for slip in slips]
    own = [in_units(x, places) for x in rng.sample(likely, len(likely))]
    least = max(band.choice_gap, abs(key) // _APART)
    low, high = bounds_in_units(bounds, places)
    if low is None and min([key, *values[:4]]) >= 0:
        low = 0

    def is_plausible(value: int) -> bool:
        return (low is None or value > low) and (high is None or value < high)

    if bounds[0] is not None:  # Nobody would pick a probability of 3.
        values = [*filter(is_plausible, values)]
    # Fillers end in as many zeros as an answer that comes out exactly.
    answer = key * unit(places)
    shown = max(decimal_places(answer) or 0, 1 - magnitude(answer))
    grid = 10 ** max(places - shown, 0)
    gaps = [abs(x - key) for x in values if least <= abs(x - key) <= abs(key) // 2]
    gaps = gaps or [max(abs(key) // 6, 2 * least)]

    def fillers(side: int, chosen: list[int], within: bool) -> Iterator[int]:
        for attempt in range(_TRIES):
            anchor = rng.choice([x for x in chosen if (x - key) * side >= 0])
            gap = rng.choice(gaps) * rng.randint(60, 160) // 100 if attempt < 20 else least + grid
            step = max(gap, least) * (1 if within else attempt + 1)
            value = (anchor + side * step) // grid * grid + grid * (side > 0)
            if not within or is_plausible(value):
                yield value

    def arranged(rank: int, within: bool) -> list[int]:
        chosen = [key]
        for side, wanted in ((-1, rank), (1, _WRONG - rank)):
            offered = chain(
                (x for x in values + own if (x - key) * side > 0), fillers(side, chosen, within)
            )
            apart = (x for x in offered if all(abs(x - other) >= least for other in chosen))
            chosen.extend(islice(apart, wanted))
        return sorted(chosen)

    def is_poor(rank: int) -> bool:
        """A poor rank leaves no place for any slip, or needs more fillers than the bank's own."""
        if own:
            below = len({x for x in values + own if x < key})
            return below < rank or len({x for x in values + own if x > key}) < _WRONG - rank
        return not any(rank > 0 if x < key else rank < _WRONG for x in values)

    ranks = rng.sample(range(_WRONG + 1), _WRONG + 1)
    if own or rng.random() > _POOR_KEPT:
        ranks.sort(key=is_poor)
    tries = (arranged(rank, within) for within in (True, False) for rank in ranks)
    full = (chosen for chosen in tries if len(chosen) > _WRONG)
    chosen = next(full)
    if _is_central(key, chosen) and rng.random() < 0.4:
        chosen = next(full)
    return [x * unit(places) for x in chosen]


class ExactChoices:
    """The commonest slip in a count lies right next to it, which would give the answer away.

    So that neighbour is sometimes left out, and another pair of neighbours stands as a decoy.
    """

    def __init__(
        self,
        answer: Real,
        slips: list[Real],
        singles: int,
        bounds: Bounds,
        misreadings: Iterable[Real],
        rng: Random,
    ) -> None:
        """The first `singles` of `slips` are traps, and the rest are double slips."""
        self.answer, self.slips, self.rng = answer, slips, rng
        (self._misreadings,) = tee(misreadings, 1)
        """A copy of a tee starts again, and works out only the values that no copy has reached."""
        places = decimal_places(answer)
        self.unit = exact(1) / fraction(answer).denominator if places is None else unit(places)
        self.small = 0 < abs(answer) < _SMALL * self.unit
        self.low, self.high = bounds
        if self.low is None and min([answer, *slips[:singles]]) >= 0:
            self.low = self.unit

    def choose(self) -> list[Real]:
        for rank in self._ranks():
            if chosen := self._off_centre({-1: rank, 1: _WRONG - rank}):
                return sorted(chosen)
        self.low = self.high = None  # The bounds leave no room for five.
        return self.choose()

    def _off_centre(self, wanted: dict[int, int]) -> list[Real] | None:
        """Arrange the choices, and move the top ones up if the answer is nearest the mean."""
        chosen = self._arrange(wanted)
        if (
            chosen is None
            or not _is_central(self.answer, chosen)
            or self.rng.random() < _CENTRAL_KEPT
        ):
            return chosen
        chosen.sort()
        moving = 2 if chosen[-1] - chosen[-2] == self.unit else 1  # A pair moves together.
        kept = chosen[:-moving]
        if self.answer not in kept:
            return chosen
        for spread in _SPREADS:
            gap = int(
                abs(self.answer) / self.unit * exact(spread) * self.rng.randint(80, 120) / 100
            )
            moved = [*kept, *(kept[-1] + self.unit * (max(gap, 2) + i) for i in range(moving))]
            if self._plausible(moved[-1]) and not _is_central(self.answer, moved):
                return moved
        return chosen

    def _ranks(self) -> list[int]:
        """List the ranks to try. The first is any of the four that slips can best fill."""
        below, above = (len(self._far_slips(side)) for side in (-1, 1))
        ranks = self.rng.sample(range(_WRONG + 1), _WRONG + 1)
        ranks.sort(key=lambda rank: max(rank - below, 0) + max(_WRONG - rank - above, 0))
        if self.small:
            ranks.sort(key=lambda rank: not self._has_room(rank))
        usable = max(1, min(_WRONG, sum(map(self._has_room, ranks)))) if self.small else _WRONG
        return self.rng.sample(ranks[:usable], usable) + ranks[usable:]

    def _has_room(self, rank: int) -> bool:
        return all(
            len(set(islice(chain(self._far_slips(side), self._counted(side)), 12))) >= wanted
            for side, wanted in ((-1, rank), (1, _WRONG - rank))
        )

    def _arrange(self, wanted: dict[int, int]) -> list[Real] | None:
        """Choose the `wanted` number of values below the answer and above it."""
        chosen, wanted = [self.answer], dict(wanted)
        beside = [side for side in wanted if self.answer + side * self.unit in self.slips]
        if beside and not self.small:
            beside = [side for side in beside if wanted[side]]
            if beside and self.rng.random() < _NEIGHBOUR_SHOWN:
                side = self.rng.choice(beside)
                chosen.append(self.answer + side * self.unit)
                wanted[side] -= 1
            side = self.rng.choice([side for side in wanted if wanted[side] >= 2])
            decoy = self._decoy(side)
            chosen += decoy
            wanted[side] -= len(decoy)
        for side, number_wanted in wanted.items():
            if self.small:
                options: Iterable[Real] = chain(self._far_slips(side), self._counted(side))
            else:
                options = chain(self._far_slips(side), self._fillers(side))
                if beside and not self._is_beside(self.answer, chosen):
                    # A second pair would leave the answer as the only number that stands alone.
                    options = (x for x in options if not self._is_beside(x, chosen))
            goal = len(chosen) + number_wanted
            chosen.extend(islice((x for x in options if x not in chosen), number_wanted))
            if len(chosen) < goal:
                return None
        return chosen

    def _is_beside(self, value: Real, chosen: list[Real]) -> bool:
        return value + self.unit in chosen or value - self.unit in chosen

    def _decoy(self, side: int) -> list[Real]:
        """Find two neighbours, clear of the answer and its own. Both are slips if they can be."""
        slips = [x for x in self._far_slips(side) if self._distance(x, side) > 2]
        for slip in slips:
            if slip + self.unit in slips:
                return [slip, slip + self.unit]
        for anchor in chain(slips, self._fillers(side)):
            for step in self.rng.sample((-1, 1), 2):
                pair = [anchor, anchor + step * self.unit]
                if all(self._distance(x, side) > 2 for x in pair) and self._plausible(pair[1]):
                    return pair
        return []

    def _distance(self, value: Real, side: int) -> Real:
        return (value - self.answer) * side / self.unit

    def _plausible(self, value: Real) -> bool:
        return (self.low is None or value >= self.low) and (self.high is None or value <= self.high)

    def _far_slips(self, side: int) -> list[Real]:
        """List the slips on one side, less the answer's neighbour if that is handled apart."""
        return [slip for slip in self.slips if self._distance(slip, side) > int(not self.small)]

    def _counted(self, side: int, gaps: Iterator[int] | None = None) -> Iterator[Real]:
        value = self.answer
        for gap in islice(gaps or (1 for _ in count()), 12):
            value += side * gap * self.unit
            if self._plausible(value):
                yield value

    def _fillers(self, side: int) -> Iterator[Real]:
        """Yield answers to the same question with one number misread, then evenly spread values."""
        for value in copy(self._misreadings):
            if self._distance(value, side) > 2 and self._plausible(value):
                yield value
        gap = max(int(abs(self.answer) / self.unit) // 10, 3)
        yield from self._counted(
            side, (self.rng.randint(gap * 2 // 3, gap * 4 // 3) for _ in count())
        )
