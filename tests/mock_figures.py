"""The make-up of mock exams, read from the questions as they are drawn."""

import re
from statistics import fmean

from srmdrill.bank.selection import select

NUMBER = re.compile(r"[-−]?[\d,./]+%?")
AREAS = {
    "regression": ["simple", "multiple", "diagnostics"],
    "GLMs": ["binary", "frequency", "glm"],
    "time series": ["time-series"],
}


def has(feature):
    return lambda variant: feature in variant.question.spec.features


def is_worded(variant):
    return sum(not NUMBER.fullmatch(choice) for choice in variant.choices) > 1


def has_exhibit(variant):
    return any(
        type(block).__name__ not in ("Paragraph", "Items") for block in variant.prompt_blocks
    )


def among_calculations(papers):
    """Give each sort's share of all the papers' calculations."""
    sorts = {
        "One step": lambda x: len(x.stages) == 1,
        "Three or more stages": lambda x: len(x.stages) >= 3,
        "A formula is supplied": has("formula"),
        "Holds data that are not needed": has("unneeded"),
        "Worked backwards": has("backward"),
        "Compares models or methods": has("comparison"),
        "Choices other than one number": is_worded,
        "Level 1": lambda x: x.question.spec.level == 1,
        "Level 3": lambda x: x.question.spec.level == 3,
    }
    calculations = [variant for paper in papers for variant in paper if not variant.ideas]
    return {name: fmean(map(fits, calculations)) for name, fits in sorts.items()}


def in_each_paper(bank, papers):
    """Count each sort in each paper."""

    def within(*selectors):
        ids = select(bank, selectors)
        return lambda variant: variant.id in ids

    sorts = {
        "Concepts": lambda x: bool(x.ideas),
        "Counting fits": within("fit-counts"),
        "ARCH and GARCH": within("volatility"),
        "Reading a fitted model's output": has("output"),
        "Reading a drawn tree": has("tree"),
        "A test carried to its decision": has("test"),
        "Concepts with a plot or a table": lambda x: bool(x.ideas) and has_exhibit(x),
        **{f"Calculations on {x}": within("kind:calculation", *AREAS[x]) for x in AREAS},
    }
    return {name: [sum(map(fits, paper)) for paper in papers] for name, fits in sorts.items()}


def repeated(papers):
    """Give the share of each paper's statements that were on an earlier one, word for word."""
    seen, shares = set(), []
    for paper in papers:
        shown = [x.text for each in paper if each.ideas for x in each.record.statements]
        shares.append(fmean(each in seen for each in shown))
        seen.update(shown)
    return shares
