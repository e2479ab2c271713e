"""Formulas: one small tree that is parsed, evaluated exactly, written out and printed."""
