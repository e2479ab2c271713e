"""A paper that was carried on in several places has a copy in each, and these are joined in one.

Each part of it is the highest under a rank of its own, which the joined paper keeps. So the copies
can be joined in any order, a few at a time, or twice.
"""

from collections.abc import Sequence

from msgspec.json import encode
from msgspec.structs import replace

from srmdrill.study.exam import ExamState
from srmdrill.study.turn import Turn

_ENDINGS = (None, "discarded", "time", "finished")


def joined(copies: Sequence[tuple[float, ExamState]]) -> tuple[float, ExamState]:
    """Each copy comes with the time of its last change, and so does the result."""
    changed, paper = max(copies, key=lambda each: _finality(*each))
    same = [each for _, each in copies if _tickets(each) == _tickets(paper)]
    turns = [_joined_turn(paper, same, i) for i in range(len(paper.turns))]
    return changed, replace(paper, turns=turns, left=min(each.left for each in same))


def _tickets(paper: ExamState) -> list[str]:
    return [turn.ticket for turn in paper.turns]


def _finality(changed: float, paper: ExamState) -> tuple[int, float, bytes]:
    """What is not joined comes from the latest copy, but a paper that has ended stays so."""
    rest = replace(paper, turns=[], left=0), [(x.ticket, x.skipped) for x in paper.turns]
    return _ENDINGS.index(paper.ending), changed, encode(rest)


def _joined_turn(paper: ExamState, copies: Sequence[ExamState], i: int) -> Turn:
    """An answer that was handed in stands. Otherwise the latest does, as on one machine."""

    def is_handed_in(copy: ExamState) -> bool:
        return bool(copy.ending and copy.turns[i].tries) and not copy.turns[i].late

    def rank(copy: ExamState) -> tuple[bool, float, bool, bytes]:
        turn = copy.turns[i]
        return is_handed_in(copy), turn.answered_at, bool(turn.tries), encode(turn.tries)

    best, turns = max(copies, key=rank), [each.turns[i] for each in copies]
    flag_changes, flagged = max((each.flag_changes, each.flagged) for each in turns)
    return replace(
        paper.turns[i],
        tries=best.turns[i].tries,
        answered_at=best.turns[i].answered_at,
        late=bool(paper.ending and best.turns[i].tries) and not is_handed_in(best),
        seconds=max(each.seconds for each in turns) or 0,  # 0.0 would be stored differently.
        flagged=flagged,
        flag_changes=flag_changes,
    )
