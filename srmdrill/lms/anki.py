"""An Anki package has a note for each flashcard, under an id that a later import finds again."""

import itertools
import re
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import genanki

from srmdrill.bank import Bank
from srmdrill.bank.cards import Card, flashcards, sides
from srmdrill.bank.folder import BUILT_IN
from srmdrill.base.controls import printable
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.layouts import Layouts
from srmdrill.document.blocks import Block, Line, Paragraph
from srmdrill.document.drawing import data_uri, png
from srmdrill.document.html import Html
from srmdrill.lms.files import CHECKSUM_BYTES, refuse_to_lose_work, write_export
from srmdrill.lms.items import inert, mathjax

_NOTE_TYPE_ID, _DECK_ID = 1_736_402_915, 1_736_402_916
_FIELDS = ("Front", "Back", "Topic", "Section")
"""Anki updates a note only while its type keeps the same id and fields, so these must stay."""
_TEMPLATE = {
    "name": "Card",
    "qfmt": '<p class="aside">{{Topic}}</p>\n{{Front}}',
    "afmt": '{{FrontSide}}\n<hr id="answer">\n{{Back}}\n'
    '{{#Section}}<p class="aside">Section: {{Section}}</p>{{/Section}}',
}
_BEFORE_PUNCTUATION = re.compile(r"\\\((?:(?!\\\)).)*\\\)[,.:;?)]+")


def _text(text: str) -> str:
    """Anki reads [sound:...], [latex] and the like before it reads the HTML."""
    return inert(text).replace("[", "<span>[</span>").replace("]", "<span>]</span>")


class _AnkiHtml(Html):
    def line(self, line: Line) -> str:
        """A browser will break a line after any formula, even before its comma."""
        return _BEFORE_PUNCTUATION.sub(r'<span class="unbroken">\g<0></span>', super().line(line))

    def _block(self, block: Block) -> str:
        """A formula on its own line is set at full size, in pieces that can wrap on a phone."""
        html = super()._block(block)
        if isinstance(block, Paragraph) and block.is_display:
            return html.replace(r"\(", r"\(\displaystyle ")
        return html


def export_cards(
    bank: Bank,
    path: Path,
    selectors: Sequence[str] = (),
    *,
    title: str | None = None,
    force: bool = False,
) -> int:
    """Write the package, and return how many cards it has."""
    if not (cards := flashcards(bank, selectors)):
        raise SrmdrillError("There are no formulas or ideas in that selection. Choose a topic.")
    if not force:
        refuse_to_lose_work(path)
    deck = genanki.Deck(_DECK_ID, " ".join(printable(title or "").split()) or "srmdrill")
    note_type = _note_type()
    html = _AnkiHtml(mathjax, _text, lambda figure: data_uri("png", png(figure)))
    for position, card in enumerate(cards, 1):
        fields, tags = _fields(bank, card, html), _tags(card)
        deck.add_note(genanki.Note(note_type, fields, None, tags, _guid(bank, card), position))
    write_export(path, [_package(deck)], [], force=force)
    return len(cards)


def _note_type() -> genanki.Model:
    fields, style = [{"name": x} for x in _FIELDS], Layouts("lms").path("anki.css")
    return genanki.Model(
        _NOTE_TYPE_ID, "srmdrill", fields, [{**_TEMPLATE}], style.read_text("utf-8")
    )


def _fields(bank: Bank, card: Card, html: Html) -> list[str]:
    shown, section = sides(bank, card), card.section
    return [
        html.source(shown.front),
        html.source(shown.back),
        _text(bank.topics[card.topic].title or card.topic),
        _text(f"{section.title} (srmdrill learn {section.id})") if section else "",
    ]


def _tags(card: Card) -> list[str]:
    return [f"srmdrill::topic::{card.topic}", f"srmdrill::{'idea' if card.pool else 'formula'}"]


def _guid(bank: Bank, card: Card) -> str:
    """A bank is known by its folder's name, so that it may be moved or copied."""
    folder = bank.home_of(card.pool or card.topic).path.resolve()
    return str(genanki.guid_for("srmdrill", "" if folder == BUILT_IN else folder.name, card.id))


def _package(deck: genanki.Deck) -> bytes:
    """genanki's own `write_to_file` leaves a copy in the temporary folder, and compresses nothing.

    Anki takes a note from a package if it is newer than its own, so the notes are dated now.
    """
    now, output = time.time(), BytesIO()
    with closing(sqlite3.connect(":memory:")) as db, ZipFile(output, "w", ZIP_DEFLATED) as archive:
        genanki.Package(deck).write_to_db(db.cursor(), now, itertools.count(int(now * 1000)))
        db.commit()
        archive.writestr("collection.anki2", db.serialize())
        archive.writestr("media", "{}")
        archive.comment = bytes(CHECKSUM_BYTES)  # The checksum takes its place.
    return output.getvalue()[:-CHECKSUM_BYTES]
