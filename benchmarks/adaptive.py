"""A simulation: how often does a learner meet their own misconceptions?

Each simulated learner holds three traps, drawn at random, and never learns better. They fall
for one four times in five when it can show, and otherwise slip one time in ten.
"""

from random import Random
from statistics import fmean

from learners import DAY, START
from measure import table

import srmdrill
from srmdrill.bank.selection import select, variants
from srmdrill.grading.record import Grade
from srmdrill.study.attempt import Attempt
from srmdrill.study.coach import Coach
from srmdrill.study.learner import Learner
from srmdrill.study.memory import study_day
from srmdrill.study.turn import Try, Turn

SELECTORS = ["fit-counts", "select", "kind:calculation"]
LEARNERS, DAYS, QUESTIONS = 20, 30, 10


def study(bank, held, rng):
    """Say, for each question over all the days, whether one of `held` could show in it."""
    learner, met = Learner(), []
    for day in range(DAYS):
        now, turns = START + day * DAY, []
        coach = Coach(bank, select(bank, SELECTORS), QUESTIONS, rng)
        for _ in range(QUESTIONS):
            variant = coach.ask(learner, turns, study_day(now))
            showing = sorted(held & variant.traps.keys())
            traps = [rng.choice(showing)] if showing and rng.random() < 0.8 else []
            verdict = "trapped" if traps else "wrong" if rng.random() < 0.1 else "correct"
            attempt = Attempt(
                now, variant.id, variant.parameters, "", verdict, traps, [*variant.traps], 1, 0, 60
            )
            learner.observe(attempt)
            turns.append(Turn(variant.id, "", [Try(attempt, Grade(verdict, "", traps, ""))]))
            met.append(bool(showing))
    return met, len(learner.families)


def report():
    bank, rng = srmdrill.load_bank(), Random(1)
    uniform = [variant.traps.keys() for variant in variants(bank, SELECTORS, n=4400, seed=1)]
    traps = sorted(set().union(*uniform))
    holdings = [set(rng.sample(traps, 3)) for _ in range(LEARNERS)]
    runs = [study(bank, held, rng) for held in holdings]
    chances = [fmean(bool(held & showing) for showing in uniform) for held in holdings]

    def row(label, learners, first_day, last_day):
        ours = fmean(
            fmean(runs[i][0][first_day * QUESTIONS : last_day * QUESTIONS]) for i in learners
        )
        chance = fmean(chances[i] for i in learners)
        return label, f"{chance:.0%}", f"{ours:.0%}", f"{ours / chance:.1f}"

    everyone = range(LEARNERS)
    common = [i for i in everyone if holdings[i] & {"starting-fit", "last-step"}]
    print(f"A simulation of {LEARNERS} learners, each asked {QUESTIONS} questions a day.\n")
    table(
        ["Questions that can show a held trap", "Uniform", "Adaptive", "Ratio"],
        [
            row(f"All {DAYS} days", everyone, 0, DAYS),
            row("The first week", everyone, 0, 7),
            row("Learners who hold `starting-fit` or `last-step`", common, 0, DAYS),
        ],
    )
    met, families = fmean(seen for _, seen in runs), len(select(bank, SELECTORS))
    print(f"\nBy the end they had met {met:.0f} of the {families} families.")
