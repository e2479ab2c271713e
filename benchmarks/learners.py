"""Simulated candidates who learn, forget and guess, by a model that the product does not use.

A calculation or an idea is either known or not. It stays known for a random time, which grows
when it is recalled after a gap or learnt again. There is no gradual decay, as FSRS assumes, and no
regression, as the readiness estimate assumes. A chain, at level 2 or 3, is right only if both it
and the basic family that it uses are known.
"""

import sys
from collections import Counter
from functools import cache
from itertools import combinations
from math import comb, exp, inf, log, prod
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import mkdtemp

import srmdrill
from srmdrill.bank.blueprint import blueprint
from srmdrill.bank.mock import paper_families
from srmdrill.bank.selection import select
from srmdrill.base.names import topic_of
from srmdrill.grading.record import Grade
from srmdrill.questions.hands import FORMS
from srmdrill.study.attempt import Attempt
from srmdrill.study.coach import Coach
from srmdrill.study.learner import Learner
from srmdrill.study.memory import study_day
from srmdrill.study.turn import Try, Turn

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from synthetic import write_bank

START, DAY, QUIZ = 1_800_014_400, 86_400, 10
SLIP = 0.05
HARDEST = 0.7
"""Level 3 is less often known at the start, by this much in log-odds."""
LIST_SHARE = (FORMS["list"].share + FORMS["four"].share) / sum(x.share for x in FORMS.values())


@cache
def syllabus():
    """Return a bank of the syllabus's shape, and each family's share of 500 papers from it."""
    bank, rng = srmdrill.load_bank(write_bank(mkdtemp(dir="."), levels=True)), Random(0)
    plan = blueprint(bank)
    drawn = Counter(id for _ in range(500) for id in paper_families(bank, plan, rng))
    return bank, {id: count / drawn.total() for id, count in drawn.items()}


class Candidate:
    def __init__(self, seed):
        (self.bank, self.shares), self.rng = syllabus(), Random(seed)
        rng, self.now, self.learner = self.rng, START, Learner()
        self.pickup = rng.uniform(0.4, 0.8)
        ability, memory = rng.gauss(-1, 0.8), rng.lognormvariate(log(20), 0.4)
        effects = {name: rng.gauss(0, 0.5) for name in (*self.bank.areas, *self.bank.topics)}
        self.until, self.half_life, self.met = {}, {}, {}
        for id in self.bank:
            ease = effects[topic_of(id)] + effects[self.bank.area_of(id)]
            odds = exp(ability + ease - HARDEST * (self.bank.spec(id).level == 3))
            for subject in self.bank[id].ideas or [id]:
                self.until[subject] = inf if rng.random() < odds / (1 + odds) else 0
                self.half_life[subject] = DAY * memory * rng.lognormvariate(0, 0.5)

    def knows(self, subject):
        return self.now < self.until[subject]

    def needs(self, id):
        """List what a family's questions draw on."""
        return self.bank[id].ideas or [id, *self.bank.spec(id).uses.values()]

    def score(self):
        """Return the true score: the expected share of a fresh mock, right now."""
        return sum(share * self._chance(id) for id, share in self.shares.items())

    def _chance(self, id):
        ideas = self.bank[id].ideas
        if not ideas:
            return 1 - SLIP if all(map(self.knows, self.needs(id))) else 1 / 5
        return (1 - SLIP) * _pool_chance(sum(map(self.knows, ideas)), len(ideas))

    def answer(self, variant):
        """Answer, read the solution, and return the turn as the quiz would record it."""
        rng, ideas = self.rng, variant.ideas
        if ideas:
            backwards = self._misjudged(variant) or rng.sample(ideas, rng.random() < SLIP)
            right = not backwards
        else:
            backwards = []
            right = all(map(self.knows, self.needs(variant.id))) and rng.random() > SLIP
        for subject in ideas or self.needs(variant.id):
            self._study(subject, corrected=not right)
        self.now += 120
        verdict, choices = "correct" if right else "wrong", 5 * (len(ideas) == 5)
        judged = {idea: idea not in backwards for idea in ideas}
        attempt = Attempt(
            self.now,
            variant.id,
            variant.parameters,
            "",
            verdict,
            [],
            [],
            1,
            0,
            120,
            judged,
            choices,
        )
        self.learner.observe(attempt)
        return Turn(variant.id, "", [Try(attempt, Grade(verdict, "", [], ""))])

    def _misjudged(self, variant):
        unknown = [idea for idea in variant.ideas if not self.knows(idea)]
        if len(variant.ideas) < 5:
            return [idea for idea in unknown if self.rng.random() < 1 / 2]
        truth = variant.parameters["truth"]
        odd = variant.ideas[truth.index(min(truth, key=truth.count))]
        picked = self.rng.choice(unknown) if odd in unknown else odd
        return [] if picked == odd else [picked, odd]

    def _study(self, subject, corrected):
        """Only a miss brings up the solution, and so only a miss teaches."""
        gap = self.now - self.met.get(subject, self.now)
        if self.knows(subject):
            self.half_life[subject] *= 1 + 2 * min(gap / (3 * DAY), 1)
        elif corrected and self.rng.random() < self.pickup:
            self.half_life[subject] *= 1.5 if gap else 1
        else:
            return
        self.met[subject] = self.now
        if self.until[subject] < inf:
            self.until[subject] = self.now + self.rng.expovariate(log(2) / self.half_life[subject])

    def coached(self, quizzes):
        """Take the daily quiz so many times a day, without end, and yield after each."""
        coach = Coach(self.bank, select(self.bank), QUIZ, self.rng)
        while True:
            morning = self.now
            for _ in range(quizzes):
                turns = []
                for _ in range(QUIZ):
                    turns.append(self.answer(coach.ask(self.learner, turns, study_day(self.now))))
                yield
            self.now = morning + DAY


@cache
def _pool_chance(known, size):
    """An unknown statement is a coin toss. Of five, the choice is among those not ruled out."""
    threes = combinations([1] * known + [1 / 2] * (size - known), 3)
    fives = sum(
        comb(size - known, u) * comb(known, 5 - u) / comb(size, 5) * (1 - (u - 1) / 5 if u else 1)
        for u in range(6)
    )
    three = fmean(map(prod, threes))
    three += (1 - three) * (1 / 6) * (3 / 7)  # A wrong verdict can lead to a right choice E.
    return LIST_SHARE * three + (1 - LIST_SHARE) * fives
