"""The course is written as a book, with contents, answers, a glossary and an index."""

from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path

from msgspec import Struct

from srmdrill.bank import Bank
from srmdrill.bank.course import Section
from srmdrill.bank.glossary import Glossary, Term
from srmdrill.bank.sections import answers, body_of, definition, exercises, questions
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.files import refuse_existing, write_files
from srmdrill.base.layouts import Layouts
from srmdrill.document.blocks import Document, Line, lines_in
from srmdrill.document.text import plain_line
from srmdrill.paper.handouts import format_of

_MOST_USES = 8
"""The index gives this many of a term's first uses, since a common one is on every page."""


class _Part(Struct, frozen=True):
    """This is one section as the book prints it."""

    section: Section
    body: Document
    questions: Document
    answers: Document


class _Use(Struct, frozen=True):
    section: Section
    block: int
    defines: bool


class _Entry(Struct, frozen=True):
    term: Term
    definition: Line
    uses: list[_Use]


class _Book(Struct, frozen=True):
    title: str
    parts: list[_Part]
    entries: list[_Entry]

    @property
    def chapters(self) -> list[tuple[str, str, list[_Part]]]:
        """List each chapter's number, title and sections."""
        runs = groupby(self.parts, lambda x: (x.section.number.split(".")[0], x.section.chapter))
        return [(number, title, [*parts]) for (number, title), parts in runs]


def _part(bank: Bank, section: Section) -> _Part:
    tried = [*exercises(bank, section)]
    return _Part(section, body_of(bank, section), (*questions(tried),), (*answers(tried),))


def _entries(bank: Bank, parts: list[_Part]) -> list[_Entry]:
    """Find where each term is first used in each section."""
    glossary, uses = Glossary(bank.course), dict[str, dict[str, _Use]]()
    for part in parts:
        section = part.section
        for i, block in enumerate(part.body):
            for line in lines_in([block]):
                for term in (*glossary.in_bold(line), *glossary.used_in(plain_line(line))):
                    use = _Use(section, i, term.section is section)
                    uses.setdefault(term.name, {}).setdefault(section.id, use)
    return [
        _Entry(term, definition(bank, term), [*uses[term.name].values()][:_MOST_USES])
        for term in glossary.terms
        if term.name in uses
    ]


def _pdf(book: _Book) -> bytes:
    from srmdrill.document.pdf import Typesetter
    from srmdrill.document.typst import typst_data, typst_line

    def section(part: _Part) -> dict[str, object]:
        it = part.section
        return {
            **{"id": it.id, "number": it.number, "title": it.title, "source": it.spec.source},
            **{x: typst_data(getattr(part, x), True) for x in ("body", "questions", "answers")},
        }

    chapters = [
        {"number": number, "title": title, "sections": [*map(section, parts)]}
        for number, title, parts in book.chapters
    ]
    terms = [
        {
            "name": x.term.name,
            "definition": typst_line(x.definition, True),
            "uses": [(f"{use.section.id}.{use.block}", use.defines) for use in x.uses],
        }
        for x in book.entries
    ]
    data = {"title": book.title, "paper": "letter", "chapters": chapters, "terms": terms}
    return Typesetter(Layouts("paper")).compile("book.typ", data)


def _html(book: _Book) -> bytes:
    from srmdrill.document.html import Html

    return Layouts("paper").render("book.html.j2", book=book, html=Html()).encode()


def _markdown(book: _Book) -> bytes:
    from srmdrill.document.markdown import escape, markdown, markdown_line

    writers = {"escape": escape, "markdown": markdown, "line": markdown_line}
    return Layouts("paper").render("book.md.j2", book=book, **writers).encode()


def write_book(
    bank: Bank,
    sections: Sequence[Section],
    path: Path,
    *,
    title: str = "",
    force: bool = False,
    advance: Callable[[int, int], None] = lambda steps, length: None,
) -> None:
    """Write these sections, as PDF, HTML or Markdown according to the name of `path`."""
    written = {".pdf": _pdf, ".html": _html, ".md": _markdown}[format_of(path)]
    if not sections:
        raise SrmdrillError("This bank has no course. Name a lesson, as in: learn TOPIC -o FILE")
    if not force:
        refuse_existing(path.parent, [path.name])
    parts, typesetting = [], len(sections)
    for section in sections:
        parts.append(_part(bank, section))
        advance(1, len(sections) + typesetting)
    book = _Book(title or "A course for Exam SRM", parts, _entries(bank, parts))
    write_files(path.parent, {path.name: written(book)}, replace=force)
    advance(typesetting, len(sections) + typesetting)
