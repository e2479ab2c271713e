"""Scans come as PDFs or pictures, and each page of one is opened by itself, in grey."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from importlib.util import find_spec
from io import BytesIO
from math import prod
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from srmdrill.base.errors import SrmdrillError

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_BYTES, MAX_PIXELS, MAX_PAGES = 2_000_000_000, 120_000_000, 20_000

_QUICK, _CLOSE = 1600, 3300
"""A picture is halved, or reduced further, as long as its longer side keeps this many pixels."""
_FORMATS = ("JPEG", "PNG", "TIFF", "HEIF", "WEBP", "BMP")
_SUFFIXES = {".pdf", ".jpg", ".jpeg", ".png", ".tif", ".tiff", ".heic", ".heif", ".webp", ".bmp"}


class Scan(Struct, frozen=True):
    """A scan is one page of a file."""

    path: Path
    index: int
    is_pdf: bool
    is_alone: bool

    def __str__(self) -> str:
        return str(self.path) if self.is_alone else f"page {self.index + 1} of {self.path}"


def require_extra() -> None:
    if not all(map(find_spec, ("cv2", "numpy", "PIL", "pi_heif", "zxingcpp"))):
        raise SrmdrillError('Scanning needs more libraries. In the clone: pip install ".[scan]"')


def scans_in(paths: Sequence[Path]) -> list[Scan]:
    """List the pages of the files. A folder stands for the PDFs and pictures in it."""
    require_extra()
    scans: list[Scan] = []
    for path in dict.fromkeys(file for each in paths for file in _files(each)):
        if path.stat().st_size > MAX_BYTES:
            raise SrmdrillError(f"{path} is over {MAX_BYTES // 10**9} GB. Scan it in parts.")
        with path.open("rb") as file:
            is_pdf = b"%PDF-" in file.read(1024)
        if len(scans) + (pages := _count_pages(path, is_pdf)) > MAX_PAGES:
            raise SrmdrillError(f"With {path} there are over {MAX_PAGES:,} pages. Give fewer.")
        scans += (Scan(path, i, is_pdf, pages == 1) for i in range(pages))
    return scans


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    shown = (each for each in path.iterdir() if each.is_file() and each.name[0] != ".")
    if not (files := sorted(each for each in shown if each.suffix.lower() in _SUFFIXES)):
        raise SrmdrillError(f"{path} holds no PDF or picture. Give the folder of the scans.")
    return files


@contextmanager
def _refusing(what: object) -> Iterator[None]:
    from PIL.Image import DecompressionBombError

    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except DecompressionBombError:
        raise _too_large(what) from None
    except (SrmdrillError, PermissionError):
        raise
    except Exception as error:  # Decoders raise errors of every kind.
        cause = "has a password" if "password" in str(error) else "is damaged, or is not a scan"
        raise SrmdrillError(
            f"{what} {cause}, so nothing was written. Leave it out, or scan it again as a PDF, "
            "JPEG, PNG, TIFF or HEIC file."
        ) from None


def _too_large(what: object) -> SrmdrillError:
    return SrmdrillError(
        f"{what} is too large, at over {MAX_PIXELS // 10**6} million pixels, so nothing was "
        "written. Scan it again at 300 dpi."
    )


def _opened(path: Path) -> "Image":
    from pi_heif import register_heif_opener
    from PIL import Image

    register_heif_opener()
    image = Image.open(path, formats=_FORMATS)
    if image.width * image.height > MAX_PIXELS:
        image.close()
        raise _too_large(path)
    return image


def _count_pages(path: Path, is_pdf: bool) -> int:
    with _refusing(path):
        if is_pdf:
            from pypdfium2 import PdfDocument

            with closing(PdfDocument(path)) as document:
                return len(document)
        with _opened(path) as image:  # A photo's further frames are its previews.
            return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def picture(scan: Scan, *, is_quick: bool) -> "Image":
    """Return the page in grey. A quick one is smaller, and may be a PDF's one image, not drawn."""
    size = _QUICK if is_quick else _CLOSE
    with _refusing(scan):
        if scan.is_pdf:
            return _from_pdf(scan, size, is_quick)
        with _opened(scan.path) as image:
            if scan.index:
                image.seek(scan.index)
            return _grey(image, size, scan)


def _grey(image: "Image", size: int, scan: Scan) -> "Image":
    from PIL import Image

    if image.width * image.height > MAX_PIXELS:
        raise _too_large(scan)
    share = size / max(image.size)
    image.draft("L", (int(image.width * share) or 1, int(image.height * share) or 1))
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda x: x / 256)
    elif image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("L").reduce(max(image.size) // size or 1)


def _from_pdf(scan: Scan, size: int, is_quick: bool) -> "Image":
    """The file is opened afresh for each page, since pdfium keeps all that it has read."""
    from PIL import Image
    from pypdfium2 import PdfDocument, PdfImage, raw

    with closing(PdfDocument(scan.path)) as document:
        page = document[scan.index]
        objects = [*page.get_objects()]
        images = [each for each in objects if isinstance(each, PdfImage)]
        if any(prod(each.get_px_size()) > MAX_PIXELS for each in images):
            raise _too_large(scan)
        if not (is_quick and len(objects) == len(images) == 1) or raw.FPDFPage_GetAnnotCount(page):
            bitmap = page.render(scale=size / max(page.get_size()), grayscale=True)
        elif images[0].get_filters() == ["DCTDecode"]:
            return _grey(Image.open(BytesIO(images[0].get_data()), formats=["JPEG"]), size, scan)
        else:
            bitmap = images[0].get_bitmap()
        return _grey(bitmap.to_pil(), size, scan)
