"""The built-in question bank."""
