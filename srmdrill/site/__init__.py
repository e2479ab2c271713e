"""This package writes the study site as static files, which run in the browser."""
