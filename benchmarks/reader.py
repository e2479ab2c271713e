"""Typed answers: accuracy and time, beside Math-Verify."""

import json
import logging
from collections import Counter
from fractions import Fraction
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from time import perf_counter

from measure import table

import srmdrill

DATA = Path(__file__).resolve().parent.parent / "tests" / "data"


def ours(text):
    try:
        return srmdrill.read_answer(text)
    except srmdrill.Unreadable:
        return None


def math_verify(wrapping):
    from math_verify import parse

    def read(text):
        found = parse(wrapping.format(text), fallback_mode="no_fallback", parsing_timeout=2)
        return found[0] if found else None

    return read


def number(result):
    """The value that a reader gave, with a generous view of what a peer's tree means."""
    result = getattr(result, "rhs", result)
    try:
        value = result.doit() if len(str(result)) < 60 and "**" not in str(result)[:2] else result
        return Fraction(str(value))
    except (AttributeError, ArithmeticError, TypeError, ValueError):
        return None


def score(read, cases):
    outcomes, times = Counter(), []
    read("2^10 = 1,024")
    for case in cases:
        start = perf_counter()
        result = read(case["text"])
        times.append(perf_counter() - start)
        value = None if case["kind"] == "too_big" and read is not ours else number(result)
        if value is None:
            outcomes["right" if "refuse" in case["expect"] else "refused"] += 1
        else:
            right = "value" in case["expect"] and value == Fraction(case["value"])
            outcomes["right" if right else "misread"] += 1
    shares = (f"{outcomes[each] / len(cases):.1%}" for each in ("right", "misread"))
    return *shares, median(times)


def report():
    logging.disable()
    files = sorted(DATA.glob("typed-answers*.jsonl"))
    cases = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    readers = {"srmdrill": ours}
    if find_spec("math_verify"):
        peer = f"Math-Verify {version('math-verify')}"
        readers |= {f"{peer}, plain": math_verify("{}"), f"{peer}, in `$...$`": math_verify("${}$")}
    else:
        print("Math-Verify is not installed, and was not run.")
    results = {name: score(read, cases) for name, read in readers.items()}
    print(f"{len(cases):,} cases. srmdrill was developed on them, and Math-Verify was not.\n")
    table(
        ["Reader", "Right", "Taken for a wrong number", "Median time", "Against ours"],
        (
            (name, right, misread, f"{time * 1e6:.0f} µs", f"{time / results['srmdrill'][2]:.1f}")
            for name, (right, misread, time) in results.items()
        ),
    )
