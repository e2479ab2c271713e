"""Two simulations: is the readiness interval honest, and does the coach save questions?"""

from itertools import islice
from statistics import fmean, median

from learners import QUIZ, Candidate
from measure import table

from srmdrill.bank.blueprint import blueprint
from srmdrill.study.memory import study_day
from srmdrill.study.readiness import Readiness

TARGET, MOST = 0.7, 5000
UNSEEN = 3000
"""The estimate was tuned on learners with lower seeds."""


def estimated(seed, answers):
    """Return the estimate and the true score after so many answers."""
    candidate = Candidate(seed)
    list(islice(candidate.coached(1 + seed % 4), answers // QUIZ))
    readiness = Readiness(candidate.bank, candidate.learner, study_day(candidate.now))
    return readiness.estimate(blueprint(candidate.bank).counts), candidate.score()


def readiness():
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


def questions_needed(candidate, quizzes):
    for taken, _ in enumerate(islice(quizzes, MOST // QUIZ), 1):
        if candidate.score() >= TARGET:
            return taken * QUIZ
    return MOST


def saving(learners=12, pace=3):
    def needed(method):
        return [questions_needed(x, method(x, pace)) for x in map(Candidate, range(learners))]

    def row(label, counts):
        ratio = median(a / b for a, b in zip(counts, by_weight, strict=True))
        return label, f"{median(counts):,.0f}", f"{ratio:.2f}", counts.count(MOST)

    by_weight = needed(Candidate.by_weight)
    print(f"A simulation of {learners} learners, each asked {pace * QUIZ} questions a day.\n")
    table(
        [
            "Questions are chosen",
            f"Median to reach {TARGET:.0%}",
            "Median ratio",
            f"Short at {MOST:,}",
        ],
        [
            row("By their weight on the exam", by_weight),
            row("By the coach", needed(Candidate.coached)),
            row("By one who sees what the learner knows", needed(Candidate.seen_through)),
        ],
    )
