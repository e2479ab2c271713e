"""This converts progress files of formats 1 and 2, which srmdrill 0.1 and 0.2 wrote.

They hold only each question's ticket: its family, values and style. The question is posed from its
ticket when it is first opened, since only then is its bank at hand, and is stored from then on.
"""

import json
import sqlite3
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from srmdrill.bank import Bank
from srmdrill.bank.folder import BUILT_IN
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.names import LETTERS
from srmdrill.questions.posed import Posed, checksum
from srmdrill.questions.question import Question, Ticket
from srmdrill.study.attempt import stamp

Row = dict[str, Any]

_TO_FORMAT_2 = (
    "ALTER TABLE answers ADD ideas TEXT NOT NULL DEFAULT '{}'",
    "ALTER TABLE answers ADD choices INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE answers ADD source TEXT NOT NULL DEFAULT 'quiz'",
    "ALTER TABLE answers ADD ticket TEXT NOT NULL DEFAULT ''",
    "DROP TABLE IF EXISTS snapshots",
)
_TO_FORMAT_3 = (
    "ALTER TABLE answers ADD either TEXT NOT NULL DEFAULT '[]'",
    """UPDATE answers SET ticket = '{"id":"' || family || '","parameters":' || parameters
    || ',"style":"","choice":false}' WHERE ticket = ''""",
    "DELETE FROM kept WHERE kind = 'snapshot'",
    "ALTER TABLE answers ADD position REAL NOT NULL DEFAULT 0",
)
_FROM_FORMAT_2 = (
    "ALTER TABLE kept ADD changed REAL NOT NULL DEFAULT 0",
    "UPDATE kept SET changed = id",
)
_CHANGED = (
    "An earlier srmdrill kept only this question's values, and its bank has changed since, "
    "so it can no longer be shown as it was asked. Restoring the bank brings it back."
)


def convert(db: sqlite3.Connection, found: int) -> None:
    """Bring the rows up to format 3. The tables that the file lacked have been made already."""
    for statement in (
        (*_TO_FORMAT_2, *_TO_FORMAT_3) if found == 1 else (*_TO_FORMAT_3, *_FROM_FORMAT_2)
    ):
        db.execute(statement)
    position = 0.0
    for id, time in db.execute("SELECT id, time FROM answers ORDER BY id").fetchall():
        position = stamp(time, position)
        db.execute("UPDATE answers SET position = ? WHERE id = ?", (position, id))
    doubles = set()
    for id, state in _sittings(db):
        for turn in state["turns"]:
            if "began" in state and "tries" in turn:  # A paper kept the answers that it replaced.
                turn["tries"] = turn["tries"][-1:]
            for each in turn.get("tries", ()):
                if double := each["grade"].get("double", False):
                    doubles.add((turn["ticket"], each["attempt"]["time"]))
                _retract(each["attempt"], double)
            if "skipped" in turn:
                _retract(turn["skipped"], False)
        if "passed" in state:
            state["closed"] = _closed(state)
        db.execute("UPDATE kept SET state = ? WHERE id = ?", (msgspec.json.encode(state), id))
    for row in _rows(db, "ideas != '{}' OR traps LIKE '%,%'"):
        _retract(row, (row["ticket"], row["time"]) in doubles)
        values = [json.dumps(row[name]) for name in ("ideas", "traps", "either")]
        db.execute(
            "UPDATE answers SET ideas = ?, traps = ?, either = ? WHERE id = ?", (*values, row["id"])
        )


def _retract(attempt: Row, double: bool) -> None:
    """Take back what the answer did not show. Several traps are sure only in a known double."""
    if attempt["verdict"] in ("skipped", "wrong"):  # On statements, only "not given" is wrong.
        attempt["ideas"] = dict.fromkeys(attempt["ideas"])
    if len(attempt["traps"]) > 1 and not double:
        attempt["traps"], attempt["either"] = [], attempt["traps"]


def _closed(quiz: Row) -> int:
    asked, tries = len(quiz["turns"]), [x["attempt"] for x in quiz["turns"][-1].get("tries", ())]
    allowed = 2 if quiz["second_tries"] and not any(each["ideas"] for each in tries) else 1
    is_over = len(tries) >= allowed or any(each["verdict"] == "correct" for each in tries)
    return asked if is_over or quiz["passed"] == asked else asked - 1


def answers_to(db: sqlite3.Connection, ticket: str) -> list[Row]:
    """List the answers given to a question, with how each was read where that was kept."""
    kept = [
        each["attempt"] | {"value": each["grade"]["value"]}
        for _, state in _sittings(db, json.dumps(ticket, ensure_ascii=False))
        for turn in state["turns"]
        if turn["ticket"] == ticket
        for each in turn.get("tries", ())
    ]
    return [*kept, *_rows(db, "ticket = ?", ticket)]


def pose_again(bank: Bank, ticket: str, answers: list[Row]) -> Posed:
    """Pose a question from its ticket, provided that its `answers` still mean what they did."""
    try:
        old = msgspec.json.decode(ticket, type=Ticket)
        question = as_worded(bank, old.id)
        posed = Posed.of(question.reopen(old) if old.style else question.at(**old.parameters))
        if posed.choices and posed.kind == "number":
            picks = _picks(posed, answers)
            if picks is None:  # With no choices, a letter is not taken for another number.
                posed = Posed.of(question.reopen(replace(old, choice=False)))
            else:
                posed = _offering(posed, picks)
    except (SrmdrillError, msgspec.MsgspecError):
        raise SrmdrillError(_CHANGED) from None
    if not all(_still_holds(posed, answer) for answer in answers):
        raise SrmdrillError(_CHANGED)
    return posed


def as_worded(bank: Bank, id: str) -> Question:
    """Give a built-in pool the words that it had in 0.2."""
    from srmdrill.questions.pool import StatementPool
    from srmdrill.study.old_wordings import STATEMENTS, STEMS

    pool = bank[id]
    if not isinstance(pool, StatementPool) or bank.home_of(id).path != BUILT_IN:
        return pool
    ideas = dict(pool.spec.ideas)
    for (name, side, number), text in STATEMENTS.get(id, {}).items():
        texts = [*ideas[name].texts(side)]
        texts[number - 1] = text
        ideas[name] = replace(ideas[name], **{side: texts})
    spec = replace(pool.spec, ideas=ideas, stem=STEMS.get(id, pool.spec.stem))
    return StatementPool(id, spec, pool.context, bank.skills(id))


def _picks(posed: Posed, answers: list[Row]) -> dict[int, str] | None:
    """Map the position of each choice that was picked to its number, unless one is unknown."""
    from srmdrill.reading import read_letter  # Opening progress needs no reader.

    numbers: dict[int, str | None] = {}
    for answer in answers:
        if lettered := read_letter(answer["typed"]):
            known = posed.answer if answer["verdict"] == "correct" else _trap_value(posed, answer)
            numbers[lettered[0]] = numbers.get(lettered[0]) or answer.get("value", known)
    picks = {position: number for position, number in numbers.items() if number}
    return picks if len(picks) == len(numbers) else None


def _offering(posed: Posed, picks: dict[int, str]) -> Posed:
    """Wrong choices are drawn anew, so each number that was picked goes back to its letter."""
    if all(posed.choices[position] == number for position, number in picks.items()):
        return posed
    others = [each for each in posed.choices if each not in picks.values()]
    while len(others) + len(picks) > len(posed.choices):
        others.remove(next(each for each in others if each != posed.answer or len(others) == 1))
    choices = tuple(picks.get(i) or others.pop(0) for i in range(len(posed.choices)))
    if posed.answer not in choices:
        raise SrmdrillError(_CHANGED)
    document = msgspec.json.decode(posed.document) | {
        "choices": [[each] for each in choices],
        "checksum": checksum(posed.prompt, posed.solution, choices, posed.mistakes),
    }
    letter = LETTERS[choices.index(posed.answer)]
    return replace(posed, choices=choices, letter=letter, document=Raw(json.dumps(document)))


def _trap_value(posed: Posed, answer: Row) -> str | None:
    """Return today's value of the one trap that the answer fell for, if it is still set."""
    traps = posed.traps.items()
    return next((x for trap, x in traps if [posed.skill_name(trap)] == answer["traps"]), None)


def _still_holds(posed: Posed, answer: Row) -> bool:
    """Wording may have changed, and traps may have come and gone, but no value may have moved."""
    grade = posed.grade(answer["typed"])
    if grade.verdict == "unreadable":
        return True  # It was a skip, or a letter whose choices were not kept.
    if (grade.verdict == "correct") != (answer["verdict"] == "correct"):
        return False
    if posed.choices and not posed.statements and grade.value != answer.get("value", grade.value):
        return False
    return _trap_value(posed, answer) in (None, *map(posed.traps.get, grade.traps))


def _sittings(db: sqlite3.Connection, holding: str = "turns") -> list[tuple[int, Row]]:
    query = "SELECT id, state FROM kept WHERE kind IN ('quiz', 'paper') AND instr(state, ?)"
    return [(id, json.loads(state)) for id, state in db.execute(query, (holding.encode(),))]


def _rows(db: sqlite3.Connection, condition: str, *values: str) -> Iterator[Row]:
    plain, lists = ("id", "time", "ticket", "typed", "verdict"), ("ideas", "traps", "either")
    names = (*plain, *lists)
    query = f"SELECT {', '.join(names)} FROM answers WHERE {condition}"
    for row in db.execute(query, values).fetchall():
        yield {x: y if x in plain else json.loads(y) for x, y in zip(names, row, strict=True)}
