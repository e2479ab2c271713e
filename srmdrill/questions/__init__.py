"""This package compiles a family of questions, draws its values and poses its variants."""
