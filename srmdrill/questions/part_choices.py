"""This module offers five choices of several parts, which are counted in whole units.

Slips share parts with the key and crowd around it, which would give it away. So many sets of five
are made, and one choice of one set is picked at random. The set that is kept is the one in which
the key ranks most like that choice: as high or as low, as central, and as common in its parts.
"""

from collections.abc import Iterator, Sequence
from math import inf
from random import Random

from msgspec import Struct

from srmdrill.base.names import LETTERS

Row = tuple[int, ...]
"""A number is counted in its last place, and a word by its position among the words."""

_SETS, _TRIES = 80, 60
_WIDEST = 3
"""An interval that is more than this many times as wide as the key gets no fillers near it."""
_TRAP_WORTH = 1.5
"""Showing one more trap makes up for ranks that are off by this much in all."""


class Column(Struct, frozen=True):
    values: Sequence[int]
    """Any of these is plausible for the part."""
    gap: int = 0
    """Two numbers must differ by this much to be told apart. For words it is 0."""
    least: float = -inf
    most: float = inf

    def allows(self, value: int) -> bool:
        return self.least <= value <= self.most


class PartChoices(Struct, frozen=True):
    key: Row
    traps: list[Row]
    doubles: list[Row]
    columns: list[Column]
    is_interval: bool
    rng: Random

    def choose(self) -> list[Row]:
        sets = [self._five() for _ in range(_SETS)]
        fullest = max(fullness := [*map(self._fullness, sets)])
        sets = [rows for rows, each in zip(sets, fullness, strict=True) if each == fullest]
        wanted = [*self._ranks(self.rng.choice(sets), self.rng.randrange(fullest[0]))]
        best, least = sets[0], inf
        for rows in sets:
            fault = -_TRAP_WORTH * sum(map(self.traps.__contains__, rows))
            for found, goal in zip(self._ranks(rows, 0), wanted, strict=True):
                if (fault := fault + abs(found - goal)) >= least:
                    break
            else:
                best, least = rows, fault
        return sorted(best)

    def _fullness(self, rows: list[Row]) -> tuple[int, int]:
        """Count the choices, and then the words that vary. One that does not is given away."""
        words = (i for i, column in enumerate(self.columns) if not column.gap)
        return len(rows), sum(len({row[i] for row in rows}) > 1 for i in words)

    def _five(self) -> list[Row]:
        """Return the key, some slips and some fillers. Half the sets lean to one side of it."""
        rng, rows = self.rng, [self.key]
        slips = rng.sample(self.traps, min(len(self.traps), rng.randint(1, 4)))
        slips += rng.sample(self.doubles, min(len(self.doubles), rng.randint(0, 1)))
        side = rng.choice((-1, 0, 0, 1))
        for tried in range(_TRIES):
            row = slips[tried] if tried < len(slips) else self._filler(rows)
            leans = side * ((row > self.key) - (row < self.key)) >= 0 or tried > _TRIES // 3
            if leans and row not in rows and self._is_apart(row, rows):
                rows.append(row)
            if len(rows) == len(LETTERS):
                break
        return rows

    def _filler(self, rows: list[Row]) -> Row:
        """Change some parts of the latest choice or of any, or an interval's width or center."""
        rng = self.rng
        row = rows[-1] if rng.random() < 0.5 else rng.choice(rows)
        if self.is_interval:
            if row[1] - row[0] > _WIDEST * (self.key[1] - self.key[0]):
                row = self.key
            step = rng.choice((-1, 1)) * ((row[1] - row[0]) * rng.randint(5, 25) // 100 + 1)
            low, high = row[0] + step, row[1] + (step if rng.random() < 0.3 else -step)
            is_plausible = self.columns[0].allows(low) and self.columns[1].allows(high)
            return (low, high) if low < high and is_plausible else row
        parts = [*row]
        for i, column in enumerate(self.columns):
            if (chance := rng.random()) < 0.6:
                parts[i] = rng.choice(column.values) if chance < 0.4 else rng.choice(rows)[i]
        return tuple(parts)

    def _is_apart(self, row: Row, others: list[Row]) -> bool:
        """Say whether `row` can be told from each of the others by at least one part."""
        for other in others:
            for part, others_part, column in zip(row, other, self.columns, strict=True):
                if abs(part - others_part) >= (column.gap or 1):
                    break
            else:
                return False
        return True

    def _ranks(self, rows: list[Row], position: int) -> Iterator[int]:
        """Count the choices below one of them, and those above it, by each measure."""
        for scores in self._measures(rows):
            below = sorted(scores).index(own := scores[position])
            yield below
            yield len(scores) - below - scores.count(own)

    def _measures(self, rows: list[Row]) -> Iterator[Sequence[int]]:
        """Yield each thing that a guesser could rank the choices by, their letters first."""
        yield [*map(sorted(rows).index, rows)]
        parts: list[Sequence[int]] = [*zip(*rows, strict=True)]
        numbers = [x for x, column in zip(parts, self.columns, strict=True) if column.gap]
        if self.is_interval:
            numbers.append([high - low for low, high in rows])
            sums = [*map(sum, rows)]  # Rounding the limits can move a sum by two units.
            yield [sum(abs(x - other) <= 2 for other in sums) for x in sums]
        else:
            counts = [[*map(part.count, part)] for part in parts]
            yield from counts
            yield [*map(sum, zip(*counts, strict=True))]
        for part in numbers:
            total = sum(part)
            yield part
            yield [abs(len(part) * x - total) for x in part]
            yield [sorted(abs(x - other) for other in part)[1] for x in part]
