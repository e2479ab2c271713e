"""Readiness is the score to expect on a fresh mock exam today.

The quiz asks where the learner is weak, so its share of right answers is no estimate. A Bayesian
logistic regression learns the chance of a right answer from the area, the kind of question and the
learner's history with it. That chance is then averaged over the blueprint, as things stand today.
Level 1 has coefficients of its own, so its answers say nothing about harder questions.
"""

from collections.abc import Mapping, Sequence
from math import exp, pi, sqrt
from operator import mul
from statistics import NormalDist

from msgspec import Struct

from srmdrill.bank import Bank
from srmdrill.base.names import topic_of
from srmdrill.study.learner import History, Learner, history

LEVEL = 0.8
FEWEST_ANSWERS = 30
FEWEST_IN_AREA = 8

_GUESS = 1 / 5
_Z = NormalDist().inv_cdf((1 + LEVEL) / 2)
_PRIOR = (
    *((-1, 1.5), (0, 0.7)),
    *((2, 1), (0, 1), (0.5, 0.8), (0.8, 0.8)),
    *((0.6, 0.7), (0, 0.7), (0.2, 0.6), (0.3, 0.6)),
)
"""Each is a mean and a deviation in log-odds: overall, for concepts, and for each part of the
history of a calculation and of ideas. An idea's says less, since half of its guesses are right."""
_HARDER_PRIOR = ((-1, 0.7), (-0.5, 0.6))
"""These are for a calculation above level 1, and further for one at level 3."""
_BASIC_PRIOR = ((-1, 1.5), (2, 1), (0, 1), (0.5, 0.8), (0.8, 0.8))
_AREA_DEVIATION = 0.6
_SAMPLED, _MISFIT = 0.45, 0.055
"""The more of the syllabus has been met, the less is left to sampling, and the more rests on how
well the history is modelled. Both figures are fitted to simulated learners."""
_PASSES = 4
_NO_HISTORY = (0, 0, 0, 0)


class Estimate(Struct, frozen=True):
    score: float
    low: float
    high: float


class Readiness:
    def __init__(self, bank: Bank, learner: Learner, today: int) -> None:
        self._bank, self._learner, self._today = bank, learner, today
        self._evidence = [each for each in learner.evidence if each.family in bank]
        levels = {id: bank.spec(id).level for id in bank if not bank.is_concept(id)}
        has_levels = any(level > 1 for level in levels.values())
        self._basic = {id for id in levels if has_levels and levels[id] == 1}
        prior = [*_PRIOR, *_HARDER_PRIOR, *[(0, _AREA_DEVIATION)] * len(bank.areas), *_BASIC_PRIOR]
        rows = [self._features(x.family, x.is_concept, x.history) for x in self._evidence]
        self._mean = [float(mean) for mean, _ in prior]
        for _ in range(_PASSES):
            self._refit(prior, rows)

    def estimate_if_known(self, weights: Mapping[str, float], fewest: int) -> Estimate | None:
        """It takes the `fewest` first tries above level 1, in topics of half the weight."""
        telling = weights.keys() - self._basic or weights.keys()
        topics = [topic_of(each.family) for each in self._evidence if each.family in telling]
        met = set(topics)
        covered = sum(weight for id, weight in weights.items() if topic_of(id) in met)
        is_known = len(topics) >= fewest and 2 * covered >= sum(weights.values())
        return self.estimate(weights) if is_known else None

    def estimate(self, weights: Mapping[str, float]) -> Estimate:
        """Estimate the score on questions drawn from families with these weights."""
        total, score, slope = sum(weights.values()), 0.0, [0.0] * len(self._mean)
        met = 0.0
        for id, weight in weights.items():
            memories = self._learner.memories(self._bank, id)
            met += weight / total * sum(map(bool, memories)) / len(memories)
            x = self._features(id, self._bank.is_concept(id), history(memories, self._today))
            shrink = 1 / sqrt(1 + pi * self._variance(x) / 8)
            knows = _logistic(shrink * _dot(x, self._mean))
            score += weight / total * (_GUESS + (1 - _GUESS) * knows)
            steepness = weight / total * (1 - _GUESS) * shrink * knows * (1 - knows)
            slope = [a + steepness * b for a, b in zip(slope, x, strict=True)]
        margin = _Z * sqrt((1 - _SAMPLED * met) * self._variance(slope) + (_MISFIT * met**2) ** 2)
        return Estimate(
            *(round(x, 3) for x in (score, max(score - margin, 0), min(score + margin, 1)))
        )

    def _features(self, id: str, is_concept: bool, past: History) -> list[float]:
        area, level = self._bank.area_of(id), 1 if is_concept else self._bank.spec(id).level
        by_kind = (*_NO_HISTORY, *past) if is_concept else (*past, *_NO_HISTORY)
        areas = (name == area for name in self._bank.areas)
        main = [1, is_concept - 0.5, *by_kind, level > 1, level > 2, *areas]
        if id in self._basic:
            return [*[0] * len(main), 1, *past]
        return [*main, *[0] * len(_BASIC_PRIOR)]

    def _variance(self, x: Sequence[float]) -> float:
        return _dot(x, [_dot(row, x) for row in self._covariance])

    def _refit(self, prior: Sequence[tuple[float, float]], rows: Sequence[list[float]]) -> None:
        """Take one step of Fisher scoring, a row at a time so that no matrix is inverted."""
        mean = [float(each) for each, _ in prior]
        covariance = [
            [sd * sd * (i == j) for j in range(len(prior))] for i, (_, sd) in enumerate(prior)
        ]
        for x, each in zip(rows, self._evidence, strict=True):
            odds = _dot(x, self._mean)
            knows = _logistic(odds)
            chance = each.guess + (1 - each.guess) * knows
            slope = (1 - each.guess) * knows * (1 - knows)
            spread = [_dot(row, x) for row in covariance]
            gain = slope / (chance * (1 - chance) + slope * slope * _dot(x, spread))
            surprise = each.right - chance - slope * (_dot(x, mean) - odds)
            mean = [m + gain * surprise * s for m, s in zip(mean, spread, strict=True)]
            covariance = [
                [c - gain * slope * a * b for c, b in zip(row, spread, strict=True)]
                for row, a in zip(covariance, spread, strict=True)
            ]
        self._mean, self._covariance = mean, covariance


def _dot(a: Sequence[float], b: Sequence[float]) -> float:
    return float(sum(map(mul, a, b)))


def _logistic(odds: float) -> float:
    return 1 / (1 + exp(-max(min(odds, 20), -20)))
