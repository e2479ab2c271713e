"""What one student's page says: only their own data, so that it cannot show another's."""

from msgspec import Struct

from srmdrill.base.names import topic_of
from srmdrill.grading.diagnosis import Grade
from srmdrill.marking.scripts import Script
from srmdrill.questions.posed import Posed


class Answered(Struct, frozen=True):
    number: int
    question: Posed
    typed: str
    grade: Grade
    points: float
    share: float
    regraded: str
    """How the mark was set, if not by the key."""


def feedback(script: Script, questions: list[Posed]) -> dict[str, object]:
    answers = [
        Answered(
            i,
            questions[i - 1],
            script.typed[i - 1],
            script.grades[i - 1],
            points,
            script.shares[i],
            "marked by hand" if i in script.by_hand else "regraded" * (i in script.credited),
        )
        for i, points in script.points.items()
    ]
    return {
        "name": script.student.name,
        "code": script.sheet.code,
        "score": script.score,
        "answers": answers,
        "dropped": [i for i, _ in enumerate(questions, 1) if i not in script.shares],
        "topics": [*{topic_of(x.question.id): 0 for x in answers if x.share < 1}],
    }
