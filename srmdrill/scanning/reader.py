"""One scan is read: which answer pages it shows, and what is filled in on them."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from srmdrill.paper.answer_pages import AnswerPage
from srmdrill.scanning.answers import HIDDEN, Reading, read_grid
from srmdrill.scanning.files import Scan, picture
from srmdrill.scanning.pictures import SCALE, picture_name

if TYPE_CHECKING:
    from srmdrill.scanning.straightening import Array, Corners, Stamp

_COARSEST = 0.9
"""With fewer pixels than this for each point, a fine tick could be lost."""
_MOST_HIDDEN = 0.5


class Read(Struct, frozen=True):
    """This is a page that was read. It has a reading for each of its grids."""

    scan: Scan
    code: str
    number: int
    readings: list[Reading]
    picture: str


class Unread(Struct, frozen=True):
    scan: Scan
    kind: Literal["blank", "unreadable", "other-set"]
    cause: str = ""
    picture: str = ""


class Reader:
    """Pictures are left in `folder`. OpenCV is imported late, as its threads would stop a fork."""

    def __init__(self, pages: dict[str, list[AnswerPage]], folder: Path) -> None:
        self._folder = folder
        self._pages = {(x.code, x.checksum, x.number): x for own in pages.values() for x in own}

    def __call__(self, scan: Scan) -> list[Read | Unread]:
        import cv2
        import numpy as np

        from srmdrill.scanning.straightening import resolution

        cv2.setNumThreads(0)
        grey = np.asarray(picture(scan, is_quick=True))
        if not (found := self._find(grey)) and _is_blank(grey):
            return [Unread(scan, "blank")]
        sizes = [resolution(x[0]) * (len(x[0]) == 4) for y, x in found.items() if y in self._pages]
        if not found or min(sizes, default=SCALE) < 0.75 * SCALE:
            closer = np.asarray(picture(scan, is_quick=False))
            if _corners(more := self._find(closer)) >= _corners(found):
                grey, found = closer, more
        if not found:
            return [self._unread(scan, grey, "unreadable", "No corner's code can be read")]
        return [self._read(scan, grey, stamp, found) for stamp in found]

    def _find(self, grey: "Array") -> dict["Stamp", list["Corners"]]:
        from srmdrill.scanning.straightening import completed, find_pages, sharpened

        found = find_pages(grey)
        if _corners(found) < 2:
            found = max(found, find_pages(sharpened(grey)), key=_corners)
        for stamp, copies in found.items():
            if page := self._pages.get(stamp):
                copies[0] = completed(grey, stamp, copies[0], page.paper)
        return found

    def _read(
        self, scan: Scan, grey: "Array", stamp: "Stamp", found: dict["Stamp", list["Corners"]]
    ) -> Read | Unread:
        from srmdrill.scanning.ink import read_ink
        from srmdrill.scanning.straightening import is_under, resolution, straightened

        if not (page := self._pages.get(stamp)):
            return self._unread(scan, grey, "other-set", f"It is sheet {stamp.code} of another set")
        copies, cause = found[stamp], f"It shows sheet {page.code}, but"
        if copies[1:]:
            return self._unread(scan, grey, "unreadable", f"{cause} more than once")
        if resolution(copies[0]) < _COARSEST:
            return self._unread(scan, grey, "unreadable", f"{cause} too small")
        if is_under(copies[0], [x for y in found if y != stamp for x in found[y]], page.paper):
            return self._unread(scan, grey, "unreadable", f"{cause} another page lies on it")
        if (straight := straightened(grey, copies[0], page.paper)) is None:
            return self._unread(scan, grey, "unreadable", f"{cause} only one corner of it")
        ink = read_ink(straight, page.grids)
        readings = [read_grid(grid, ink) for grid in page.grids]
        if sum(x.doubt == HIDDEN for x in readings) > _MOST_HIDDEN * len(readings):
            return self._unread(scan, grey, "unreadable", f"{cause} it is bent, blurred or covered")
        name = self._keep(straight, page.code, page.number)
        return Read(scan, page.code, page.number, readings, name)

    def _unread(
        self, scan: Scan, grey: "Array", kind: Literal["unreadable", "other-set"], cause: str
    ) -> Unread:
        import cv2

        size = [round(each * 500 / max(grey.shape)) or 1 for each in grey.shape[::-1]]
        small = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
        return Unread(scan, kind, cause, self._keep(small, "unread", 0))

    def _keep(self, grey: "Array", code: str, number: int) -> str:
        import cv2

        content = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, 45])[1].tobytes()
        (self._folder / (name := picture_name(code, number, content))).write_bytes(content)
        return name


def _corners(found: dict["Stamp", list["Corners"]]) -> int:
    return sum(len(each) for copies in found.values() for each in copies)


def _is_blank(grey: "Array") -> bool:
    """A copier also scans the backs of pages. Its own shadow may lie along their edges."""
    import numpy as np

    height, width = grey.shape
    middle = grey[height // 20 : height - height // 20, width // 20 : width - width // 20]
    paper = np.median(middle[::8, ::8])
    return bool(paper > 160 and np.mean(middle < 0.75 * paper) < 0.0005)
