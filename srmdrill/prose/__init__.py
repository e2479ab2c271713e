"""Bank text to a document, through a small, safe part of Jinja."""
