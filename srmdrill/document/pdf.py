"""Typst typesets PDFs, and pdfium joins them."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from hashlib import sha256
from itertools import accumulate, chain, pairwise
from typing import TYPE_CHECKING

import msgspec
import typst

from srmdrill.base.errors import SrmdrillError
from srmdrill.base.layouts import Layouts
from srmdrill.base.spool import Spool
from srmdrill.document.fonts import Fonts

if TYPE_CHECKING:
    from pypdfium2 import PdfDocument

_TRAILER = 200
_FEW = 5
"""Booklets that run long are typeset more tightly, if at most one in this many does."""
_START = re.compile(r"starts at page (\d+)")


class Typesetter:
    def __init__(self, layouts: Layouts) -> None:
        names = {path.name for folder in layouts.folders for path in folder.glob("*.typ")}
        self._sources = {name: layouts.path(name).read_bytes() for name in names}
        self._parts, self._fonts = layouts.path("parts.typ"), Fonts()

    def compile(self, layout: str, data: Mapping[str, object], *, tagged: bool = True) -> bytes:
        """Text that no font can draw is refused. A `tagged` file suits a screen reader."""
        return self.job(layout, data, tagged)()

    def job(self, layout: str, data: Mapping[str, object], tagged: bool) -> Callable[[], bytes]:
        """Check the text now, and return the rest of `compile`, which any thread can run."""
        text = msgspec.json.encode(data).decode()
        if '"kind":"figure"' in text and b"svg" not in self._sources["parts.typ"]:
            raise SrmdrillError(
                f"The layout {self._parts} cannot print figures, and these questions have some. "
                "Delete it to use the built-in one, or move your changes into a new copy: "
                "srmdrill templates NEW-DIR"
            )
        self._fonts.cover(text, data)
        return partial(self._compile, layout, text, self._fonts.loaded, tagged)

    def _compile(self, layout: str, text: str, fonts: typst.Fonts, tagged: bool) -> bytes:
        try:
            pdf: bytes = typst.compile(  # type: ignore[call-overload]
                self._sources | {"main.typ": self._sources[layout]},
                font_paths=fonts,
                sys_inputs={"data": text},
                pdf_tags=tagged,
            )
        except typst.TypstError as error:
            raise SrmdrillError(
                f"The layout {layout} (main.typ below) fails. Layouts can read no other file than "
                f"each other. Correct it:\n{error.diagnostic}"
            ) from None
        return pdf

    def forget(self) -> None:
        """Typst keeps its last ten documents in memory. Ten empty ones push the large ones out."""
        for _ in range(10):
            typst.compile(b"", font_paths=self._fonts.loaded, pdf_tags=False)


class _Repeatable:
    """pdfium ends a file with a random id, but one seed is to give the same bytes each time."""

    def __init__(self) -> None:
        self._spool, self._end, self._digest = Spool(), b"", sha256()

    def write(self, piece: bytes) -> None:
        held = self._end + bytes(piece)
        self._spool.write(done := held[:-_TRAILER])
        self._digest.update(done)
        self._end = held[-_TRAILER:]

    def finished(self) -> Spool:
        own = self._digest.hexdigest()[:32].encode()
        self._spool.write(re.sub(rb"(?<=<)[0-9A-F]{32}(?=>\])", own, self._end))
        return self._spool


def joined(parts: Iterable[bytes]) -> Iterable[bytes]:
    """Join PDFs into one. Joining loses their tags, but a lone part is kept as it is."""
    first, second = next(rest := iter(parts)), next(rest, None)
    if second is None:
        return [first]
    from pypdfium2 import PdfDocument

    whole = PdfDocument(first)
    for part in chain([second], rest):
        with PdfDocument(part) as source:
            whole.import_pages(source)
    return _saved(whole)


def _length(pages: int, duplex: bool) -> int:
    return pages + (duplex and pages % 2)


def _shortened(
    whole: "PdfDocument",
    first: int,
    lengths: list[int],
    duplex: bool,
    tighter: Callable[[int], Iterable[bytes]],
) -> list[int]:
    """If a few booklets are longer than the rest, and all of them can be made to fit, do that."""
    from pypdfium2 import PdfDocument

    usual = _length(sorted(lengths)[-1 - len(lengths) // _FEW], duplex)
    fitted = dict[int, PdfDocument]()
    for i in (i for i, pages in enumerate(lengths) if pages > usual):
        if not (fit := next((x for x in map(PdfDocument, tighter(i)) if len(x) <= usual), None)):
            return lengths
        fitted[i] = fit
    for i, fit in reversed(fitted.items()):
        for _ in range(lengths[i]):
            whole.del_page(first + sum(lengths[:i]))
        whole.import_pages(fit, index=first + sum(lengths[:i]))
    return [len(fitted[i]) if i in fitted else pages for i, pages in enumerate(lengths)]


def evened(
    parts: Iterable[bytes],
    blank: Callable[[], bytes],
    tighter: Callable[[int], Iterable[bytes]],
    *,
    duplex: bool,
) -> Iterable[bytes]:
    """Join PDFs of booklets, and end each with `blank` pages until all have one length.

    A part's keywords say where its booklets start, as in "starts at page 4". Without them, all that
    can be done is to start each part on a fresh leaf. `tighter` gives closer settings of one.
    """
    from pypdfium2 import PdfDocument

    whole, starts = None, list[int]()
    for part in parts:
        source, before = PdfDocument(part), len(whole or ())
        found = [before + int(x) - 1 for x in _START.findall(source.get_metadata_value("Keywords"))]
        if whole is None:
            whole = source
        else:
            if duplex and not found and before % 2:
                whole.new_page(*whole.get_page_size(0)).close()
            whole.import_pages(source)
            source.close()
        starts += found
    assert whole is not None
    if lengths := [end - start for start, end in pairwise([*starts, len(whole)])]:
        lengths = _shortened(whole, starts[0], lengths, duplex, tighter)
    length = _length(max(lengths, default=0), duplex)
    ends = zip(accumulate(lengths), lengths, strict=True)
    if places := [starts[0] + end for end, pages in ends for _ in range(length - pages)]:
        with PdfDocument(blank()) as source:
            form = source.page_as_xobject(0, whole)  # Every blank page shares one copy.
            for place in reversed(places):
                page = whole.new_page(*source.get_page_size(0), index=place)
                page.insert_obj(form.as_pageobject())
                page.gen_content()
                page.close()
            form.close()
    return _saved(whole)


def _saved(whole: "PdfDocument") -> Iterable[bytes]:
    whole.save(output := _Repeatable())
    whole.close()
    return output.finished()
