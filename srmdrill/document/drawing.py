"""A figure becomes an SVG or a PNG file. The libraries are imported only when one is drawn."""

import io
from base64 import b64encode
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct

from srmdrill.document.figures import (
    Dendrogram,
    Figure,
    Image,
    Panels,
    Partition,
    Plot,
    Tree,
    pixels,
)

if TYPE_CHECKING:
    import typst

    from srmdrill.document.canvas import Canvas
    from srmdrill.document.fonts import Fonts

_WIDEST, _TALLEST = 440, 330
"""An author's image takes at most this much of a page, in points."""
_PAGE = '#set page(width: {}pt, height: {}pt, margin: 0pt)\n#image("figure.svg", width: 100%)'
_HEX_DIGITS = bytes(b"0123456789abcdef"[round(grey / 17)] for grey in range(256))
"""Each grey becomes the digit of the nearest of 16, so that two pixels pack into a byte."""


class Drawing(Struct, frozen=True):
    """`width` and `height` are in points."""

    svg: str
    width: float
    height: float


@lru_cache(maxsize=64)
def drawing(figure: Figure) -> Drawing:
    if isinstance(figure, Image):
        return _framed(figure.png)
    return Drawing(*_drawn(figure).finish())


def _drawn(figure: Figure, is_panel: bool = False) -> "Canvas":
    from srmdrill.document import svg_diagrams, svg_plots
    from srmdrill.document.canvas import Canvas

    canvas = Canvas()
    match figure:
        case Plot():
            svg_plots.draw_plot(canvas, figure, is_panel)
        case Tree():
            svg_diagrams.draw_tree(canvas, figure, is_panel)
        case Partition():
            svg_diagrams.draw_partition(canvas, figure, is_panel)
        case Dendrogram():
            svg_diagrams.draw_dendrogram(canvas, figure)
        case Panels(panels):
            svg_diagrams.draw_panels(canvas, [(title, _drawn(x, True)) for title, x in panels])
    return canvas


def _framed(png: bytes) -> Drawing:
    """Put a PNG inside an SVG, so that layouts meet one kind of image."""
    across, down = pixels(png)
    scale = min(0.75, _WIDEST / across, _TALLEST / down)
    size = f'width="{across}" height="{down}"'
    image = f'<image {size} href="{data_uri("png", png)}"/>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {across} {down}">{image}</svg>'
    return Drawing(svg, across * scale, down * scale)


def data_uri(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{b64encode(content).decode()}"


@cache
def _fonts() -> "Fonts":
    from srmdrill.document.fonts import Fonts

    return Fonts()


@cache
def _compiler(fonts: "typst.Fonts") -> "typst.Compiler":
    """Starting a compiler takes a third as long as setting a figure."""
    import typst

    return typst.Compiler(font_paths=fonts)


@lru_cache(maxsize=64)
def png(figure: Figure) -> bytes:
    """Set the figure in the PDF's own fonts, and render it in 16 greys to keep the file small."""
    if isinstance(figure, Image):
        return figure.png
    from png import Writer
    from pypdfium2 import PdfDocument

    drawn, fonts, output = drawing(figure), _fonts(), io.BytesIO()
    fonts.cover(drawn.svg, figure)
    page = _PAGE.format(drawn.width, drawn.height)
    files = {"main.typ": page.encode(), "figure.svg": drawn.svg.encode()}
    pdf = _compiler(fonts.loaded).compile(files, pdf_tags=False)  # type: ignore[type-var]
    with PdfDocument(pdf) as document:
        bitmap = document[0].render(scale=2, grayscale=True)
    digits = bytes(bitmap.buffer).translate(_HEX_DIGITS).decode()
    rows = (
        bytes.fromhex(digits[i : i + bitmap.width]) for i in range(0, len(digits), bitmap.stride)
    )
    Writer(bitmap.width, bitmap.height, greyscale=True, bitdepth=4).write_packed(output, rows)
    return output.getvalue()
