"""What mock exams are made of, and how soon their statements repeat."""

import sys
from pathlib import Path
from statistics import fmean

from measure import table

import srmdrill
from srmdrill.bank.mock import exam_paper

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from mock_figures import among_calculations, in_each_paper, repeated

PAPERS = 30


def sat_in_turn(bank):
    """Draw the papers of one learner, each knowing what the earlier ones showed."""
    papers = []
    for seed in range(PAPERS):
        seen = [(each.id, each.parameters) for paper in papers for each in paper if each.ideas]
        papers.append(exam_paper(bank, seed=seed, seen=seen))
    return papers


def report():
    bank = srmdrill.load_bank()
    papers = [exam_paper(bank, seed=seed) for seed in range(1, PAPERS + 1)]
    shares, counts = among_calculations(papers), in_each_paper(bank, papers)
    print(f"The mock exams of seeds 1 to {PAPERS}.\n")
    table(["Calculations", "Share"], ((name, f"{x:.0%}") for name, x in shares.items()))
    print()
    table(
        ["Questions in 35", "Mean", "Fewest", "Most"],
        ((name, f"{fmean(x):.1f}", min(x), max(x)) for name, x in counts.items()),
    )
    print()
    runs = {"Seeded": repeated(papers), "A learner's own": repeated(sat_in_turn(bank))}
    numbers = (5, 10, 20, PAPERS)
    table(
        ["Wordings seen before", *(f"Paper {number}" for number in numbers)],
        ((name, *(f"{x[number - 1]:.0%}" for number in numbers)) for name, x in runs.items()),
    )
