"""A figure as an SVG or a PNG file. The libraries are imported only when one is drawn."""

import io
from base64 import b64encode
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct

from srmdrill.document.figures import Dendrogram, Figure, Image, Partition, Plot, Tree, pixels

if TYPE_CHECKING:
    from srmdrill.document.fonts import Fonts

_WIDEST, _TALLEST = 440, 330
"""The most that an author's image takes of a page, in points."""
_RASTER = b"""#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(sys.inputs.svg), format: "svg")"""


class Drawing(Struct, frozen=True):
    """`width` and `height` are in points."""

    svg: str
    width: float
    height: float


@lru_cache(maxsize=64)
def drawing(figure: Figure) -> Drawing:
    if isinstance(figure, Image):
        return _framed(figure.png)
    from srmdrill.document import svg_diagrams, svg_plots
    from srmdrill.document.canvas import Canvas

    canvas = Canvas()
    match figure:
        case Plot():
            svg_plots.draw_plot(canvas, figure)
        case Tree():
            svg_diagrams.draw_tree(canvas, figure)
        case Partition():
            svg_diagrams.draw_partition(canvas, figure)
        case Dendrogram():
            svg_diagrams.draw_dendrogram(canvas, figure)
    return Drawing(*canvas.finish())


def _framed(png: bytes) -> Drawing:
    """A PNG inside an SVG, so that layouts meet one kind of image."""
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


@lru_cache(maxsize=64)
def png(figure: Figure) -> bytes:
    """Set by Typst in the PDF's own fonts, then cut to 16 greys, which is a quarter the size."""
    if isinstance(figure, Image):
        return figure.png
    import PIL.Image
    import typst

    svg, output = drawing(figure).svg, io.BytesIO()
    _fonts().cover(svg, figure)
    fonts = _fonts().loaded
    raster = typst.compile(
        _RASTER, font_paths=fonts, sys_inputs={"svg": svg}, format="png", ppi=192
    )
    assert isinstance(raster, bytes)
    image = PIL.Image.open(io.BytesIO(raster)).convert("L").point(lambda x: (x + 8) // 17)
    image.putpalette([17 * shade for shade in range(16) for _ in "rgb"])
    image.save(output, "png", bits=4)
    return output.getvalue()
