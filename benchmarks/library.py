"""The Python interface, in one process."""

from itertools import count
from statistics import median
from time import perf_counter

from measure import table

import srmdrill
from srmdrill.bank.selection import variants


def rate(work, times):
    """Count calls a second, after one to warm up."""
    work()
    start = perf_counter()
    for _ in range(times):
        work()
    return times / (perf_counter() - start)


def milliseconds(work):
    start = perf_counter()
    work()
    return 1000 * (perf_counter() - start)


def report():
    bank, seeds = srmdrill.load_bank(), count()
    question = bank["forward/to-size"]
    variant = question.draw(1)
    long_sum = "+".join(["12"] * 660)
    jobs = {
        "`load_bank()`, and every question": (lambda: list(srmdrill.load_bank().values()), 10),
        "`draw(seed)`": (lambda: question.draw(next(seeds)), 2000),
        "`draw(seed)`, prompt and solution": (lambda: question.draw(next(seeds)).summary, 2000),
        "`draw(seed, choice=True)`, the same": (
            lambda: question.draw(next(seeds), choice=True).summary,
            1000,
        ),
        "`at(p=200, q=100)`, the same": (lambda: question.at(p=200, q=100).summary, 100),
        "`grade('1+10+9+8+7')`": (lambda: variant.grade("1+10+9+8+7"), 5000),
        "`read_answer`, 2,000 characters": (lambda: srmdrill.read_answer(long_sum), 50),
        "`grade('9^9^9^9')`, refused": (lambda: variant.grade("9^9^9^9"), 1000),
    }
    table(["Call", "A second"], ((name, f"{rate(*job):,.0f}") for name, job in jobs.items()))
    waits = {}
    for id in bank:
        stream = variants(bank, [id], 31, seed=1)
        waits[id] = [milliseconds(lambda stream=stream: next(stream).summary) for _ in range(31)]
    usual = {id: median(times[1:]) for id, times in waits.items()}
    slowest = ", ".join(f"`{id}` {usual[id]:.0f}" for id in sorted(usual, key=usual.get)[:-4:-1])
    print(
        f"\nTo draw a variant with its prompt and solution takes {median(usual.values()):.1f} ms in"
        f" the median family. The slowest take: {slowest}. The longest of all {31 * len(bank):,}"
        f" draws took {max(map(max, waits.values())):.0f} ms."
    )
