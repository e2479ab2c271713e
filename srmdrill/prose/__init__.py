"""This package turns bank text into a document, through a small, safe part of Jinja."""
