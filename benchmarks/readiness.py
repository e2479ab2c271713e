"""A simulation: does the readiness interval hold the true score as often as it says?"""

from itertools import islice
from statistics import fmean

from learners import QUIZ, Candidate
from measure import table

from srmdrill.bank.blueprint import blueprint
from srmdrill.study.memory import study_day
from srmdrill.study.readiness import Readiness

UNSEEN = 3000
"""The estimate was tuned on learners with lower seeds."""


def estimated(seed, answers):
    """Return the estimate and the true score after so many answers."""
    candidate = Candidate(seed)
    list(islice(candidate.coached(1 + seed % 4), answers // QUIZ))
    readiness = Readiness(candidate.bank, candidate.learner, study_day(candidate.now))
    return readiness.estimate(blueprint(candidate.bank).counts), candidate.score()


def report():
    def row(answers, learners):
        pairs = [estimated(UNSEEN + seed, answers) for seed in range(learners)]
        return (
            f"{answers:,}",
            learners,
            f"{fmean(x.low <= true <= x.high for x, true in pairs):.0%}",
            f"{100 * fmean(x.high - x.low for x, _ in pairs):.1f}",
            f"{100 * fmean(x.score - true for x, true in pairs):+.1f}",
        )

    print("A simulation of learners who are each asked 10 to 40 questions a day.\n")
    table(
        ["Answers", "Learners", "The interval holds the true score", "Its width", "Bias"],
        (row(*each) for each in ((50, 100), (200, 100), (800, 20))),
    )
