"""Blocks and figures are data, and each format has a writer. Writers decide nothing."""
