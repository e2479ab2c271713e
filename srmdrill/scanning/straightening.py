"""The codes in a page's corners say which page it is, and how it lies in the picture."""

from collections import defaultdict
from typing import Any, NamedTuple

import cv2
import numpy as np
import zxingcpp
from numpy.typing import NDArray

from srmdrill.paper.answer_pages import STAMP
from srmdrill.paper.bubbles import CORNER, PAPERS, corners
from srmdrill.scanning.pictures import SCALE

Array = NDArray[Any]
Corners = dict[int, Array]
"""Each corner that was found has the four points of its code, clockwise."""

_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * CORNER
_WIDEST_MARK = 21
"""A dark patch that is wider than this many points is taken for a shadow."""


class Stamp(NamedTuple):
    code: str
    checksum: str
    page: int


def find_pages(picture: Array) -> dict[Stamp, list[Corners]]:
    """Find each page's corners. A page that is in the picture twice has two entries."""
    found = defaultdict[Stamp, list[Corners]](list)
    for stamp, corner, points in _codes(picture, downscale=False):
        copies = found[stamp]
        if not copies or corner in copies[-1]:
            copies.append({})
        copies[-1][corner] = points
    return found


def _codes(picture: Array, downscale: bool) -> list[tuple[Stamp, int, Array]]:
    codes = []
    formats = zxingcpp.barcode_formats_from_str("QRCode")
    for each in zxingcpp.read_barcodes(
        picture, formats, try_rotate=False, try_downscale=downscale, try_invert=False
    ):
        if said := STAMP.fullmatch(each.text):
            at = each.position
            points = [
                (p.x, p.y) for p in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)
            ]
            stamp = Stamp(said[1], said[2], int(said[3]))
            codes.append((stamp, int(said[4]), np.array(points, float) - 0.5))
    return codes


def sharpened(picture: Array) -> Array:
    """Even out the light and sharpen the edges, which makes a poor code readable."""
    even = _flattened(picture, max(picture.shape) // 40)
    return cv2.addWeighted(even, 2.5, cv2.GaussianBlur(even, (0, 0), 2), -1.5, 0)


def _to_picture(found: Corners, paper: str) -> Array | None:
    """Return the projection from the page's points to the picture's pixels.

    A code's middle is found more exactly than its corners, so it weighs more.
    """
    page = np.array([corners(paper)[i] + _SQUARE for i in found])
    seen = np.array([*found.values()])
    page, seen = (np.vstack([*x, *[x.mean(axis=1)] * 12]) for x in (page, seen))
    projection: Array | None = cv2.findHomography(page, seen)[0]
    return projection


def _cut_out(picture: Array, projection: Array, box: Array, scale: float) -> tuple[Array, Array]:
    """Straighten part of the page, and say where each of its pixels came from."""
    left, top, width, height = box
    to_page = np.array([[1 / scale, 0, left + 0.5 / scale], [0, 1 / scale, top + 0.5 / scale]])
    back = projection @ np.vstack([to_page, [0, 0, 1]])
    size, flags = (round(width * scale), round(height * scale)), cv2.WARP_INVERSE_MAP
    straight = cv2.warpPerspective(
        picture, back, size, flags=flags | cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )
    return straight, back


def completed(picture: Array, stamp: Stamp, found: Corners, paper: str) -> Corners:
    """Look closely for each missing corner, where the others say that it is."""
    found = dict(found)
    for missing in [i for i in range(4) if i not in found] * 2:
        if missing in found or (projection := _to_picture(found, paper)) is None:
            continue
        reach = 40 if len(found) == 3 else 110
        x, y = corners(paper)[missing]
        box = np.array([x - reach, y - reach, CORNER + 2 * reach, CORNER + 2 * reach])
        near, back = _cut_out(picture, projection, box, 3)
        even = _flattened(near, 60)
        sharp = cv2.addWeighted(even, 2.5, cv2.GaussianBlur(even, (0, 0), 3), -1.5, 0)
        for said, corner, points in _codes(even, downscale=True) or _codes(sharp, downscale=True):
            if (said, corner) == (stamp, missing):
                found[corner] = cv2.perspectiveTransform(points[None], back)[0]
    return found


def is_under(found: Corners, others: list[Corners], paper: str) -> bool:
    """Say whether a corner of another page lies on this one."""
    if not others or len(found) < 2 or (projection := _to_picture(found, paper)) is None:
        return False
    middles = np.array([[code.mean(axis=0) for each in others for code in each.values()]])
    places = cv2.perspectiveTransform(middles, np.linalg.inv(projection))[0]
    return bool(((places > 0) & (places < PAPERS[paper])).all(axis=1).any())


def resolution(found: Corners) -> float:
    """Return how many pixels the picture has for each point of the page, where it has fewest."""
    sides = [np.linalg.norm(x - np.roll(x, 1, axis=0), axis=1).mean() for x in found.values()]
    return float(min(sides) / CORNER)


def straightened(picture: Array, found: Corners, paper: str) -> Array | None:
    """Return the page upright, at `SCALE`, with white paper and black print."""
    if len(found) < 2 or (projection := _to_picture(found, paper)) is None:
        return None
    if (blur := resolution(found) / SCALE) > 1.4:
        picture = cv2.GaussianBlur(picture, (0, 0), blur / 3)
    page = _cut_out(picture, projection, np.array([0, 0, *PAPERS[paper]]), SCALE)[0]
    page, side = _flattened(page, _WIDEST_MARK * SCALE), CORNER * SCALE
    tops = (np.multiply(corners(paper)[i], SCALE).astype(int) for i in found)
    black = min(np.percentile(page[y : y + side, x : x + side], 3) for x, y in tops)
    gain = 255 / max(255 - black, 80)
    return cv2.addWeighted(page, gain, page, 0, 255 * (1 - gain))


def _flattened(picture: Array, widest: int) -> Array:
    """Divide by the brightness of the paper, which is what is left when ink is closed over."""
    height, width = picture.shape
    half = cv2.resize(picture, (width // 2 or 1, height // 2 or 1), interpolation=cv2.INTER_AREA)
    kernel = np.ones((widest // 2 | 1,) * 2, np.uint8)
    paper = cv2.morphologyEx(cv2.blur(half, (2, 2)), cv2.MORPH_CLOSE, kernel)
    return cv2.divide(picture, cv2.resize(paper, (width, height)), scale=255)
