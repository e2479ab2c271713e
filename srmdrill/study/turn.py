"""A turn is one question of a quiz or a paper, and what was done about it, as data to store."""

from msgspec import Struct
from msgspec.structs import replace

from srmdrill.grading.record import Grade, Record
from srmdrill.study.attempt import SKIPPED, Attempt, Count, Source, Time


class Try(Struct, frozen=True):
    attempt: Attempt
    grade: Grade


class Turn(Struct, omit_defaults=True):
    family: str
    ticket: str
    """The question is stored under this name."""
    tries: list[Try] = []
    """Only the first of them scores."""
    skipped: Attempt | None = None
    hints: int = 0
    seconds: float = 0
    flagged: bool = False
    answered_at: Time = 0
    flag_changes: Count = 0
    """Where copies of a paper are merged, these two show whose answer and flag are the latest."""
    late: bool = False
    """The paper had ended when a merge brought this answer, from a copy that was still open."""

    @property
    def right(self) -> bool:
        return bool(self.tries) and self.tries[0].attempt.right

    @property
    def unaided(self) -> bool:
        return self.right and not self.tries[0].attempt.hints

    @property
    def scored(self) -> Attempt | None:
        return self.tries[0].attempt if self.tries else self.skipped

    def handed_in(self, attempt: Attempt) -> Attempt:
        """Make the log's row for a paper's answer, with all the time spent on its question."""
        return replace(attempt, tries=1, seconds=round(self.seconds, 1))

    def attempt(
        self, record: Record, time: float, source: Source, typed: str, grade: Grade | None
    ) -> Attempt:
        """Make the log's row for the next try, or for a skip if there is no grade."""
        from srmdrill.grading.grader import skills_shown  # A first question needs no reader.

        shown, traps = skills_shown(record, grade), [*map(record.skill_name, record.traps)]
        judged = dict.fromkeys(shown.held, True) | dict.fromkeys(shown.missed, False)
        ideas = {skill: judged.get(skill) for skill in record.skills if skill not in traps}
        return Attempt(
            time=time,
            family=self.family,
            parameters=record.parameters,
            typed=typed,
            verdict=grade.verdict if grade else SKIPPED,
            traps=[skill for skill in shown.missed if skill not in ideas],
            either=shown.suspected,
            possible_traps=[*dict.fromkeys([*traps, *(slip.name for slip in record.slips)])],
            tries=len(self.tries) + 1,
            hints=self.hints,
            seconds=round(self.seconds, 1),
            ideas=ideas,
            choices=len(record.choices),
            source=source,
            ticket=self.ticket,
        )
