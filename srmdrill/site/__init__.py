"""This package writes the study site as static files, and is the Python that runs inside it."""
