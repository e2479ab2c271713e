"""A handout is one document as a file: a lesson, the formula sheet or the exam's tables."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from srmdrill.base.errors import SrmdrillError
from srmdrill.base.files import write_files
from srmdrill.base.layouts import Layouts
from srmdrill.document.blocks import Document


def _pdf(layout: str, title: str, blocks: Document) -> bytes:
    from srmdrill.document.pdf import Typesetter
    from srmdrill.document.typst import typst_data

    data = {"title": title, "paper": "letter", "blocks": typst_data(blocks, tagged=True)}
    return Typesetter(Layouts("paper")).compile(layout, data)


def _html(title: str, blocks: Document) -> bytes:
    from srmdrill.document.html import Html

    return Layouts("paper").render("handout.html.j2", title=title, body=Html()(blocks)).encode()


def _markdown(title: str, blocks: Document) -> bytes:
    from srmdrill.document.markdown import escape, markdown

    return f"# {escape(title)}\n\n{markdown(blocks)}\n".encode()


def format_of(path: Path) -> str:
    if (suffix := path.suffix.lower()) not in (".pdf", ".html", ".md"):
        raise SrmdrillError(
            f"The name {path} does not say the format. End it in .pdf, .html or .md."
        )
    return suffix


def write_handout(
    title: str, blocks: Document, path: Path, *, force: bool = False, layout: str = "handout.typ"
) -> None:
    writers: dict[str, Callable[[str, Document], bytes]]
    writers = {".pdf": partial(_pdf, layout), ".html": _html, ".md": _markdown}
    written = writers[format_of(path)]
    write_files(path.parent, {path.name: written(title, blocks)}, replace=force)
