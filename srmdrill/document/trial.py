"""Writing blocks in every format, to find any that a format cannot take."""

from collections.abc import Sequence

from srmdrill.document.blocks import Block
from srmdrill.document.html import Html
from srmdrill.document.markdown import markdown
from srmdrill.document.pdf import Typesetter
from srmdrill.document.typst import typst_data


def try_every_writer(blocks: Sequence[Block], typesetter: Typesetter) -> None:
    Html()(blocks)
    markdown(blocks)
    data = {"title": "", "paper": "letter", "blocks": typst_data(blocks)}
    typesetter.compile("handout.typ", data, tagged=False)
