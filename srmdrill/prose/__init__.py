"""This package turns bank text into a document, through a small, safe part of Jinja."""

from msgspec import Struct

from srmdrill.document.blocks import Block, Span


class Verbatim(str):
    """In this prose, backticks and the marks for lists and headings are plain characters."""


class Passage(Struct, frozen=True):
    """A passage is several strings, formulas or blocks, which a template inserts as one value."""

    items: tuple[Span | Block, ...]
