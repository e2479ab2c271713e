"""The ink in and around each bubble of a straightened page is measured, and named.

Darkness runs from 0 for the paper to 1 for the print. Lengths are in points.
"""

from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from srmdrill.paper.bubbles import BOX_RISE, RADIUS, Bubble, Grid
from srmdrill.scanning.answers import Ink, Mark
from srmdrill.scanning.pictures import SCALE
from srmdrill.scanning.straightening import Array

_TRACE, _THIN_TRACE, _SPECK = 0.065, 0.11, 10
"""A bubble is empty below this mean darkness, unless more samples than a speck of dust covers
pass the second."""
_FAINTEST, _DARK, _SHARE = 0.33, 0.48, 0.72
"""A mark is clear if it is dark, or passes the faintest and this share of the page's usual mark."""
_FULL = 0.72
"""A filled bubble has ink on this share of its inside."""
_THINNEST, _THICKEST = 0.7, 1.6
"""A mark covers between these shares of what the page's usual mark does."""
_THINNEST_THROUGH = 0.85
"""One that passes right through its bubble may be a stray line, so it must cover this share."""
_DARKEST_PAPER = 0.15
"""The palest bubbles show what an empty one looks like, unless they are darker than this."""

_DRIFT, _TILE = 5, 52
"""Paper is not flat. Each tile of the page may lie this far from where its corners put it."""
_ANGLES = np.arange(36) * np.pi / 18
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_LATTICE = np.mgrid[-4:5, -4:5].reshape(2, -1).T * 0.75
_INSIDE = _LATTICE[np.hypot(*_LATTICE.T) < 0.68 * RADIUS]
_RAYS = np.exp(1j * np.arange(72) * np.pi / 36)[:, None] * np.arange(1, 17)
_ONWARD = np.column_stack([_RAYS.real.ravel(), _RAYS.imag.ravel()])
"""No tick has a straight tail as long as these rays."""
_NEAR, _FAR = RADIUS + 1.2, RADIUS + 2


def _sampled(dark: Array, centres: Array, offsets: Array) -> Array:
    """Return the darkness at each offset from each centre."""
    at = ((centres[:, None] + offsets) * SCALE - 0.5).astype(np.float32)
    return cv2.remap(dark, at, None, cv2.INTER_LINEAR) / np.float32(255)


def _added(darkness: Array, printed: Array) -> Array:
    """Take away what an empty bubble has in the same places."""
    return 1 - (1 - darkness) / np.maximum(1 - printed, 0.1)  # type: ignore[no-any-return]


def _centres(dark: Array, printed: Array) -> Array:
    """Move the bubbles of each tile to where the rings of that tile, and those near it, lie."""
    ring, drift = round(RADIUS * SCALE) + 3, _DRIFT * SCALE
    away = np.hypot(*np.mgrid[-ring : ring + 1, -ring : ring + 1]) - RADIUS * SCALE
    pattern = ((1 - away**2 / 2) * np.exp(-(away**2) / 4)).astype(np.float32)
    half, pixels = ring + drift, (printed * SCALE).astype(int)
    tiles, tile_of = np.unique(printed // _TILE @ (1, 1j), return_inverse=True)
    windows = sliding_window_view(dark, (2 * half + 1,) * 2)
    fits, middles = [], []
    for tile in range(len(tiles)):
        x, y = (pixels[tile_of == tile] - half).T
        # Darkness is capped near that of a ring, so that marks do not pull the fit.
        total = np.minimum(windows[y, x], 90).sum(axis=0, dtype=np.uint16).astype(np.float32)
        fits.append(cv2.matchTemplate(total, pattern, cv2.TM_CCORR).ravel())
        middles.append(printed[tile_of == tile].mean(axis=0) @ (1, 1j))
    apart = abs(np.subtract.outer(middles, middles))
    best = np.einsum("ij,jk", _closeness(apart, 22), np.array(fits)).argmax(axis=1)
    shifts = (np.column_stack(np.divmod(best, 2 * drift + 1)[::-1]) - drift) / SCALE
    weights = _closeness(abs(np.subtract.outer(printed @ (1, 1j), middles)), 22)
    centres: Array = printed + ((pixels + 0.5) / SCALE - printed).mean(axis=0)
    centres += np.einsum("ij,jk", weights, shifts) / weights.sum(axis=1)[:, None]
    return centres


def _closeness(distance: Array, reach: float) -> Array:
    return np.exp(-((distance / reach) ** 2) / 2).astype(np.float32)


def _are_seen(dark: Array, centres: Array) -> Array:
    """Say which rings show on every side. A fold, a thumb, glare or a bad fit hides them."""
    radii = (RADIUS - 0.6, RADIUS, RADIUS + 0.6)
    ring = np.max([_sampled(dark, centres, _CIRCLE[::2] * r) for r in radii], axis=0)
    sixths = ring.reshape(len(ring), 6, -1).mean(axis=2).min(axis=1)
    seen: Array = sixths > max(0.4 * np.percentile(sixths, 40), 0.06)
    return seen


def _is_struck(near: Array, far: Array, darkness: float) -> bool:
    """Say whether three arms of a cross, or both ends of a line, stick out of a filled bubble."""

    def lines(circle: Array) -> Array:
        """Drop any wide patch, where the fill runs over, and give each line a little leeway."""
        smooth = np.convolve(np.tile(circle, 3), (0.25, 0.5, 0.25), "same")[None]
        thin = cv2.morphologyEx(smooth, cv2.MORPH_TOPHAT, np.ones((1, 7)))
        return cv2.dilate(thin, np.ones((1, 3)))[0, 36:72]

    third_arm = np.sort(lines(near + far).reshape(4, -1), axis=0)[1].max()
    both_ends = lines(far).reshape(2, -1).min(axis=0).max()
    return bool(third_arm > 0.19 * darkness or both_ends > max(0.1, 0.17 * darkness))


class _Page:
    def __init__(self, page: Array, bubbles: Sequence[Bubble]) -> None:
        self.dark = dark = 255 - page
        self.centres = centres = _centres(dark, np.array([(x.x, x.y) for x in bubbles]))
        self.seen = _are_seen(dark, centres)
        inside = _sampled(dark, centres, _INSIDE)
        means = inside.mean(axis=1)
        empty = means <= min(np.percentile(means, 40), _DARKEST_PAPER)

        def of_empty(samples: Array) -> Array:
            """Where every bubble is filled, plain paper stands in for an empty one."""
            return samples[empty] if empty.any() else np.zeros_like(samples)

        self.paper = float(np.median(of_empty(inside)))
        self.inside = inside = _added(inside, of_empty(inside).mean(axis=0))
        ordered = np.sort(inside)
        self.mean, self.peak = inside.mean(axis=1), ordered[:, -6:].mean(axis=1)
        self.inked = (self.mean > _TRACE) | (ordered[:, -_SPECK] > _THIN_TRACE)
        around = (_sampled(dark, centres, _CIRCLE * r) for r in (_NEAR, _FAR))
        self.near, self.far = (_added(x, np.percentile(of_empty(x), 70, axis=0)) for x in around)
        self.marked = np.flatnonzero(self.peak > _FAINTEST)

    def neighbours(self, i: int) -> list[tuple[int, Array]]:
        """List the marked bubbles beside this one, each with the way to it."""
        ways = self.centres[self.marked] - self.centres[i]
        beside = (np.hypot(*ways.T) < 20) & (self.marked != i)
        return [*zip(self.marked[beside], ways[beside], strict=True)]

    def outside(self, i: int) -> tuple[Array, Array]:
        """Return the ink on two circles around a bubble, apart from that of its neighbours."""
        own = np.ones(len(_CIRCLE), bool)
        for _, way in self.neighbours(i):
            own &= np.hypot(*(_CIRCLE * _FAR - way).T) > RADIUS + 2.6
        return np.maximum(self.near[i], 0) * own, np.maximum(self.far[i], 0) * own

    def runs_on(self, i: int) -> bool:
        """Say whether one line passes from this bubble into another, or runs far beyond it."""

        def leaves(bubble: int, way: Array) -> bool:
            facing = _CIRCLE @ way > 0.9 * np.hypot(*way)
            return bool(self.far[bubble][facing].max() > 0.5 * self.peak[i])

        if len(exits := self.centres[i] + _CIRCLE[self.far[i] > 0.5 * self.peak[i]] * _FAR):
            rays = _sampled(self.dark, exits, _ONWARD).reshape(len(exits), *_RAYS.shape)
            outward = (exits - self.centres[i]) @ _ONWARD[:: _RAYS.shape[1]].T > 0
            if np.any(outward & (rays.min(axis=2) > self.paper + 0.35 * self.peak[i])):
                return True
        return any(leaves(i, way) and leaves(j, -way) for j, way in self.neighbours(i))

    def passes_through(self, i: int) -> bool:
        """Say whether ink sticks out of a bubble in two places, as a stray line does."""
        is_inked = self.outside(i)[1] > 0.5 * self.peak[i]
        return bool(np.sum(is_inked & ~np.roll(is_inked, 1)) >= 2)

    def unusual(self) -> set[int]:
        """Pick out the marks that are unlike the student's others.

        Among fills, a tick may be a slip of the pen. Among ticks, a fill may be a scribbling out.
        """
        if not (marks := self.marked[self.inked[self.marked]].tolist()):
            return set()
        covers = np.clip(self.inside[marks] / self.peak[marks, None], 0, 1).mean(axis=1)
        return {
            i
            for i, share in zip(marks, covers / np.median(covers), strict=True)
            if not _THINNEST < share < _THICKEST
            or (share < _THINNEST_THROUGH and self.passes_through(i))
        }

    def ringed(self) -> list[int]:
        """List the bubbles that have ink just outside them, which is not a neighbour's."""

        def is_ringed(near: Array, far: Array) -> Array:
            return np.asarray(((far > 0.3).sum(axis=-1) >= 2) | ((near > 0.3).sum(axis=-1) >= 9))

        beside = np.flatnonzero(is_ringed(self.near, self.far)).tolist()
        return [i for i in beside if is_ringed(*self.outside(i))]

    def shape(self, i: int) -> str:
        """Name the ink in a bubble: a fill, a stroke such as a tick or a cross, or neither."""
        inside, peak = self.inside[i], self.peak[i]
        cover, (low, middle) = np.mean(inside > peak / 2), np.sort(inside)[[3, len(inside) // 2]]
        if low < 0.4 * peak and cover > 0.13:
            # What is left of a rubbed fill can be thin too, but it lies to one side, on a smudge.
            aside = np.hypot(*np.average(_INSIDE, axis=0, weights=np.maximum(inside - low, 0)))
            if (self._ridge(i) - low) / peak > 0.28 + 0.3 * aside:
                return "unclear" if self.runs_on(i) else "stroke"
        if cover < _FULL:
            return "unclear"
        is_struck = peak > middle + 0.3 or _is_struck(*self.outside(i), middle)
        return "crossed-out" if is_struck else "fill"

    def _ridge(self, i: int) -> float:
        """Say how far a line near the bubble's middle stands out from both its sides."""
        spots = self.centres[i] + _INSIDE[np.hypot(*_INSIDE.T) < 2.5]
        around = _sampled(self.dark, spots, np.vstack([(0, 0), _CIRCLE[::3] * 2]))
        sides = np.maximum(around[:, 1:7], around[:, 7:]).min(axis=1)
        return float(np.sort(around[:, 0] - sides)[-3])

    def written_over(self, tops: list[int]) -> Array:
        """Pick out the bubbles, at the tops of columns, whose boxes have been written in."""
        ink = _sampled(self.dark, self.centres[tops] - (0, BOX_RISE), _LATTICE * (1.1, 1.35))
        return np.compress(np.sum(ink > self.paper + 0.25, axis=1) >= 3, tops)


def _clear_from(strengths: list[float]) -> float:
    """Return how dark a mark must be, on a page that has these."""
    usual = [each for each in strengths if each > _FAINTEST]
    return min(max(_SHARE * median(usual), _FAINTEST), _DARK) if usual[2:] else _DARK


def read_ink(page: Array, grids: Sequence[Grid]) -> Ink:
    bubbles = [each for grid in grids for each in grid.bubbles]
    seen, place = _Page(page, bubbles), {each: i for i, each in enumerate(bubbles)}
    shapes = {i: seen.shape(i) for i in np.flatnonzero(seen.inked).tolist()}
    strengths = {i: float((seen.mean if x == "fill" else seen.peak)[i]) for i, x in shapes.items()}
    alike = {x: [strengths[i] for i in shapes if shapes[i] == x] for x in ("fill", "stroke")}
    fills, strokes = (sum(x > _FAINTEST for x in each) for each in alike.values())
    least = {shape: _clear_from(each) for shape, each in alike.items()}
    if strokes > fills:  # The few fills may all be half-erased, and so are no standard.
        least["fill"] = _DARK
    marks, unusual = {}, seen.unusual()
    for i, shape in shapes.items():
        fault = "" if shape in least else shape
        if i in unusual:
            fault = fault or "unusual"
        if strengths[i] < least.get(shape, _FAINTEST):
            fault = "faint"
        marks[bubbles[i]] = Mark(strengths[i], fault)
    boxed = (grid for grid in grids if grid.field.kind in ("number", "id"))
    tops = [place[column[0]] for grid in boxed for column in grid.columns]
    return Ink(
        marks,
        hidden={bubbles[i] for i in np.flatnonzero(~seen.seen)},
        written={bubbles[i] for i in (seen.written_over(tops) if tops else ())},
        ringed={bubbles[i] for i in seen.ringed()},
    )
