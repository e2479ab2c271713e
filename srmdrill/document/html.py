"""HTML has MathML for browsers, or whatever markup an LMS wants for maths."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from html import escape

from markupsafe import Markup

from srmdrill.document.blocks import (
    Block,
    Bold,
    Heading,
    Items,
    Line,
    Listing,
    Maths,
    Paragraph,
    Picture,
    Span,
    Table,
)
from srmdrill.document.description import SPOKEN, description, full_alt
from srmdrill.document.drawing import data_uri, drawing
from srmdrill.document.figures import Figure, Image, Panels
from srmdrill.formula.notations import MATHML
from srmdrill.formula.show import pieces
from srmdrill.formula.tree import Node

_PIXELS_PER_POINT = 1.5
"""This is a little over life size, since text on a screen is larger than on paper."""
_INERT = str.maketrans("\\$[]@_", "＼＄［］＠＿")
"""These signs start an LMS's maths or placeholders. Their wide forms are read out the same."""
_SUMMARY = "<summary>The figure in words</summary>"


@lru_cache(maxsize=2048)
def mathml(tree: Node) -> str:
    """Write one element for each term, because browsers do not break lines inside MathML.

    Browsers leave maths out of the name of a choice or a link, unless it has a label.
    """
    terms = zip(pieces(tree, MATHML), pieces(tree, SPOKEN), strict=True)
    return "<wbr>".join(f'<math aria-label="{escape(y.strip())}">{x}</math>' for x, y in terms)


def _image(figure: Figure, source: str, alt: str) -> str:
    """The image's text stays legible down to its `--least` width, which style sheets can use."""
    points = drawing(figure).width
    width, style = (
        round(points * _PIXELS_PER_POINT),
        f"max-width:100%;height:auto;--least:{points:.0f}px",
    )
    return f'<img src="{source}" alt="{escape(alt)}" width="{width}" style="{style}">'


class Html:
    def __init__(
        self,
        maths: Callable[[Node], str] = mathml,
        text: Callable[[str], str] = escape,
        address: Callable[[Figure], str] | None = None,
    ) -> None:
        """An LMS gives the `address` of each figure's image. Other pages hold their own."""
        self._maths, self.text, self._address = maths, text, address
        self._line = lru_cache(maxsize=2048)(lambda line: "".join(map(self._span, line)))
        """Cells, statements and mistakes come up again and again."""

    def __call__(self, blocks: Iterable[Block]) -> Markup:
        return Markup(self.source(blocks))

    def source(self, blocks: Iterable[Block]) -> str:
        """Return the HTML as a plain string, which an XML layout will escape once more."""
        return "\n".join(map(self._block, blocks))

    def line(self, line: Line) -> str:
        return self._line(line)

    def _block(self, block: Block) -> str:
        # Styles are inline, since an LMS keeps no stylesheet.
        match block:
            case Paragraph(line):
                style = ' class="formula" style="margin-left:2em"' if block.is_display else ""
                return f"<p{style}>{self.line(line)}</p>"
            case Heading(line):
                return f"<h3>{self.line(line)}</h3>"
            case Items(markers, lines):
                cell = '<td style="padding:.1em .3em;vertical-align:baseline">{}</td>'
                rows = "".join(
                    f"<tr>{cell.format(self.text(marker))}{cell.format(self.line(line))}</tr>"
                    for marker, line in zip(markers, lines, strict=True)
                )
                return f'<table class="items" role="presentation">{rows}</table>'
            case Listing(text):
                return f'<pre style="white-space:pre;overflow-x:auto">{self.text(text)}</pre>'
            case Table():
                return self._table(block.folded())
            case Picture():
                return self._picture(block)
        return self._figure(block)

    def _figure(self, figure: Figure) -> str:
        """A page lists the data below the image. An LMS may strip that markup, but keeps alt."""
        if self._address:
            image = _image(figure, self._address(figure), full_alt(figure).translate(_INERT))
            return f'<p class="figure">{image}</p>'
        parts: list[tuple[Figure, str]] = [(figure, figure.alt)]
        if isinstance(figure, Panels):  # Images of their own can wrap on a narrow screen.
            parts = [(Panels(((title, x),)), f"{title}: {x.alt}") for title, x in figure.panels]
        images = " ".join(
            _image(x, data_uri("svg+xml", drawing(x).svg.encode()), f"{alt}, described below")
            for x, alt in parts
        )
        items = "".join(f"<li>{escape(line)}</li>" for line in description(figure))
        body = (
            self._block(Listing(figure.text)) if isinstance(figure, Image) else f"<ul>{items}</ul>"
        )
        return (
            f'<p class="figure">{images}</p><details class="figure-text">{_SUMMARY}{body}</details>'
        )

    def _span(self, span: Span) -> str:
        if isinstance(span, Maths):
            return self._maths(span.tree)
        return f"<b>{self.text(span.text)}</b>" if isinstance(span, Bold) else self.text(span)

    def _row(self, tag: str, cells: tuple[Line, ...], numeric: tuple[bool, ...]) -> str:
        styled = (
            f'<{tag} style="padding:0 .6em;text-align:{"right" if right else "left"}">'
            f"{self.line(cell)}</{tag}>"
            for cell, right in zip(cells, numeric, strict=True)
        )
        return f"<tr>{''.join(styled)}</tr>"

    def _table(self, table: Table) -> str:
        numeric = tuple(table.numeric)
        head = self._row("th", table.header, numeric)
        body = "".join(self._row("td", row, numeric) for row in table.rows)
        return f'<table class="data"><thead>{head}</thead><tbody>{body}</tbody></table>'

    def _picture(self, picture: Picture) -> str:
        rows = "".join(
            self._row("td", ((row.label,), (row.count,), (row.pointed,)), (False, True, False))
            for row in picture.rows
        )
        legend = f'<caption style="caption-side:bottom">{self.text(picture.legend)}</caption>'
        return f'<table class="picture">{legend if picture.legend else ""}{rows}</table>'
