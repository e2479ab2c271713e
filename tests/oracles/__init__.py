"""Independent answers for the families, a file for each part of the syllabus.

Each file has `ORACLES`: for each id, a function of the variant's parameters that gives the answer
without the bank's formulas. Beyond the subset families, that is a number, or the answer's text.
`FEWER` gives the count of variants of any family whose nature allows fewer than 200.
`TRUTHS` has a function for each pool with computed ideas, which gives every such idea's truth.
"""

from importlib import import_module
from pkgutil import iter_modules


def gathered(name):
    modules = [each.name for each in iter_modules(__path__) if each.name != "subsets"]
    tables = (getattr(import_module(f"oracles.{each}"), name, {}) for each in modules)
    return {id: value for table in tables for id, value in table.items()}
