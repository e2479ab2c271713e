"""This package turns bank text into a document, through a small, safe part of Jinja."""


class Verbatim(str):
    """In this prose, backticks and the marks for lists and headings are plain characters."""
