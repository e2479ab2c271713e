"""Turning the options of `mark` into decisions."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta, timezone
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec import Struct

from srmdrill.base.errors import SrmdrillError, suggest
from srmdrill.marking.decisions import Assign, Credit, Deadline, Decision, Drop, Give, Keep, Remove
from srmdrill.marking.hand_marks import HandMarks
from srmdrill.marking.identity import Directory, Person, Placed, Register
from srmdrill.marking.ledger import Finding, Ledger, Row
from srmdrill.marking.scripts import Rules, Script
from srmdrill.paper.codes import tidy_code
from srmdrill.paper.keyfile import Key, Sheet
from srmdrill.tables.students import Student
from srmdrill.tables.times import ZONES

T = TypeVar("T")
_POINTS = re.compile(r"(.*?)(?:\s*=\s*([0-9]{0,9}\.?[0-9]{1,9}))?", re.DOTALL)
_QUESTION = re.compile(r"(?:(.+):\s*)?q?(\d{1,3})", re.IGNORECASE)
_CREDIT = re.compile(r"(?:(.+?):\s*)??q(\d{1,3})\s*(?::\s*(\S.*))?", re.IGNORECASE)
_ROW = re.compile(r"row\s*(\d{1,9})(?: of (.+))?|#(\d{1,9})", re.IGNORECASE)


class Options(Struct, frozen=True, kw_only=True):
    replace: Sequence[Path] = ()
    drop: Collection[int] = ()
    credit: Sequence[str] = ()
    give: Sequence[str] = ()
    give_from: Sequence[Path] = ()
    assign: Sequence[str] = ()
    remove: Sequence[str] = ()
    undo: Sequence[str] = ()
    keep: str | None = None
    deadline: str | None = None
    roster: Path | None = None
    return_to: Sequence[Path] = ()


class _Mark(NamedTuple):
    """`source` is the option, or the row of a table, that gave it."""

    source: str
    person: Person
    question: int
    points: str
    code: str = ""


def assignment(row: Row, register: Register, own: Sheet | None, student: Student | None) -> Assign:
    """A row that has another's code may answer that sheet, or have only the code wrong."""
    sheets = filter(None, [register.coded(row) if student else None, own])
    sheet = max(sheets, key=lambda each: Placed(row, each).right, default=None)
    return Assign(row.number, sheet.code if sheet else "", student, own.code if own else "")


def _subject(decision: Decision) -> object:
    """A decision takes the place of any earlier one on the same subject."""
    match decision:
        case Assign(row) | Remove(row):
            return row
        case Credit(question, _, trap, answer, code):
            return question, trap, answer, code
        case Give(_, question, _, _, person):
            return question, person
    return decision if isinstance(decision, Drop) else type(decision)


class Decider:
    """`recent` are the rows of this run's files, which "row 7" means before any other."""

    def __init__(self, key: Key, ledger: Ledger, options: Options) -> None:
        self.key, self.ledger, self.options = key, ledger, options
        self.questions, self.recent = key.sheets[0].questions, set[int]()
        self._dropped = ledger.dropped()

    def _decide(self, decision: Decision) -> None:
        if decision not in self.ledger.decisions:  # Deciding it again does not change the order.
            self._forget(decision)
            self.ledger.decisions.append(decision)

    def _forget(self, like: Decision) -> bool:
        before = self.ledger.decisions
        self.ledger.decisions = [each for each in before if _subject(each) != _subject(like)]
        return len(self.ledger.decisions) < len(before)

    def before_reading(self) -> None:
        options, n = self.options, len(self.questions)
        for text in map(str.strip, options.undo):
            if text == "return-to" and self.ledger.recipients:
                self.ledger.recipients = {}
            elif not any(map(self._forget, self._undone(text))):
                raise SrmdrillError(f"--undo: there is no decision about {text!r}.")
        for number in sorted(options.drop):
            self._decide(Drop(number))
        self._dropped = self.ledger.dropped()
        if not self._dropped < {*range(1, n + 1)}:
            raise SrmdrillError(f"--drop takes a question from 1 to {n}, and must leave one.")
        if options.keep:
            (self._decide if options.keep == "first" else self._forget)(Keep("first"))
        if options.deadline is not None:
            self._decide(_deadline(options.deadline.strip()))
        for text in options.credit:
            self._decide(self._credit("--credit", text))

    def after_reading(self, by_hand: Sequence[HandMarks] = ()) -> list[str]:
        """Returns the right answers for which `by_hand` has less than full marks."""
        standing = [row for row in self.ledger.rows if row.state != "replaced"]
        for text in self.options.remove:
            self._decide(Remove(self._row("--remove", text, standing).number))
        for text in self.options.assign:
            self._assign(text, standing)
        register = Register(self.key, self.ledger)
        marks = [self._mark(text, register.people[0]) for text in self.options.give]
        return self._give([*marks, *(_marks_in(by_hand, register) if by_hand else ())])

    def _undone(self, text: str) -> Sequence[Decision]:
        """The decisions that `--undo` may mean, of which it takes back the first that was made."""
        ledger, question = self.ledger, _QUESTION.fullmatch(text)
        if text == "deadline":
            return ledger.decided(Deadline)
        if (found := _CREDIT.fullmatch(text)) and found[3]:
            return [self._credit("--undo", text)]
        if not question:
            rows = [ledger.row(x.row) for x in ledger.decisions if isinstance(x, Assign | Remove)]
            return [Remove(self._row("--undo", text, rows).number)] if rows else []
        if not question[1]:
            return [Drop(int(question[2])), Credit(int(question[2]))]
        gifts = [each for each in ledger.decided(Give) if each.question == int(question[2])]
        if len(named := [x for x in gifts if question[1] == ledger.row(x.row).label()]) == 1:
            return named
        person = self._person("--undo", question[1], Register(self.key, ledger).people[0])
        return _gifts_of(person, gifts)

    def _share(self, option: str, number: int, points: str | None) -> float:
        if not 1 <= number <= len(self.questions):
            raise SrmdrillError(f"{option}: name a question from 1 to {len(self.questions)}.")
        if number in self._dropped and option != "--undo":
            raise SrmdrillError(f"{option}: Q{number} is dropped. Add --undo Q{number}.")
        if float(points or 0) > (worth := self.questions[number - 1].points):
            raise SrmdrillError(f"{option}: Q{number} takes a mark from 0 to {worth:g}.")
        return float(points or worth) / worth

    def _credit(self, option: str, text: str) -> Credit:
        target, points = _POINTS.fullmatch(text.strip()).groups()  # type: ignore[union-attr]
        if not (found := _CREDIT.fullmatch(target)) or (not found[3] and (found[1] or points)):
            raise SrmdrillError(
                f'Write {option} {text!r} like Q3 for everyone, "Q3:42" for an answer, or '
                '"Q3:starting-fit=0.5" for a trap and the points that it earns.'
            )
        who, what, share = found[1], found[3], self._share(option, i := int(found[2]), points)
        if not what:
            return Credit(i)
        asked = [sheet.questions[i - 1] for sheet in self.key.sheets]
        own = ((x, trap) for x in asked for trap in (*x.traps, *(y.idea for y in x.statements)))
        traps = {name: trap for x, trap in own for name in (trap, x.skill_name(trap))}
        traps |= {slip.name: slip.name for x in asked for slip in x.slips if slip.name not in traps}
        if trap := traps.get(name := what.removeprefix("trap:")):
            if who:
                raise SrmdrillError(f'{option}: a trap is for every sheet. Write "Q{i}:{what}".')
            return Credit(i, share, trap)
        sheet = self._sheet(option, who) if who else self.key.sheets[0]
        grade, offer = sheet.questions[i - 1].grade(what), suggest(name, sorted({*traps.values()}))
        if grade.value is None:
            fault = f"{what[:40]!r} is no answer to Q{i} and no trap. {grade.feedback} {offer}"
        elif not who and len({(each.prompt, each.choices) for each in asked}) > 1:
            fault = f'Q{i} differs from sheet to sheet. Say whose, as in "{sheet.code}:Q{i}:{what}"'
            fault += f", or name a trap, which holds on every sheet. {offer}"
        elif grade.verdict == "correct" and option != "--undo":
            fault = f"{what!r} is already right for Q{i}."
        else:
            return Credit(i, share, answer=grade.value, code=sheet.code)
        raise SrmdrillError(f"{option}: {fault}")

    def _assign(self, text: str, rows: Sequence[Row]) -> None:
        place, _, who = (part.strip() for part in text.rpartition("="))
        if not (place and who):
            raise SrmdrillError(f'Write --assign {text!r} like "row 7=Ann Lee".')
        row, register = self._row("--assign", place, rows), Register(self.key, self.ledger)
        if who == "new":
            code = sheet.code if (sheet := register.coded(row)) else ""
            self._decide(Assign(row.number, code, row.response.student, is_new=True))
        elif tidy_code(who) in register.sheets or self.key.sheets[0].student:
            sheet = self._sheet("--assign", who)
            self._decide(assignment(row, register, sheet, sheet.owner))
        else:
            everyone = [*register.roster.values()] or register.people[0]
            fitting = enumerate((x for x in everyone if _is_called(x.student, who)), 1)
            named = {x.student.id or x.student.email or f"an id for no. {i}": x for i, x in fitting}
            person = _one("--assign", who, "students", named, (x.student.name for x in everyone))
            self._decide(assignment(row, register, None, person.student))
        if isinstance(still := Register(self.key, self.ledger).whose(row), Finding):
            raise SrmdrillError(f"--assign cannot settle {row.place}. {still.message}")

    def _mark(self, text: str, everyone: list[Person]) -> _Mark:
        target, points = _POINTS.fullmatch(text.strip()).groups()  # type: ignore[union-attr]
        if not ((found := _QUESTION.fullmatch(target)) and found[1] and points):
            raise SrmdrillError(f'Write --give {text!r} like "Ann Lee:Q3=0.5", in points.')
        return _Mark("--give", self._person("--give", found[1], everyone), int(found[2]), points)

    def _give(self, marks: list[_Mark]) -> list[str]:
        ledger, rules = self.ledger, Rules(self.key, self.ledger)
        scripts = {x: Script(x, rules, []) for x in dict.fromkeys(each.person for each in marks)}
        gifts, lowered = dict[tuple[str, int], Give](), list[str]()
        for source, person, i, points, code in marks:
            share, script = self._share(source, i, points), scripts[person]
            if code and script.sheet.replaces and code != tidy_code(script.sheet.code):
                raise SrmdrillError(
                    f"{source}: this is for sheet {code}, but {script.student.name}'s make-up "
                    f"{script.sheet.code} counts now. Leave the row out, or mark the make-up."
                )
            if (person.key, i) in gifts:
                name = script.student.name
                raise SrmdrillError(f"{source}: this is a second mark for {name}'s Q{i}. Keep one.")
            row, typed = script.sources[i - 1].row.number, script.typed[i - 1]
            gifts[person.key, i] = Give(row, i, share, typed, person.key)
            if source != "--give" and share < 1 and script.grades[i - 1].verdict == "correct":
                lowered.append(f"{script.student.name}'s Q{i}")
        owners = {each.row.number: person.key for person in scripts for each in person.rows}
        credited, outdated = {each.question for each in ledger.decided(Credit)}, set[Decision]()
        for old in ledger.decided(Give):
            new = gifts.get((owners.get(old.row, ""), old.question)) or gifts.get(
                (old.person, old.question)
            )
            if new and (new != old or old.question in credited):
                outdated.add(old)  # Given again after a credit, a mark has the last word.
        kept = [each for each in ledger.decisions if each not in outdated]
        ledger.decisions = [*dict.fromkeys([*kept, *gifts.values()])]
        return lowered

    def _sheet(self, option: str, who: str) -> Sheet:
        sheets, code = self.key.sheets, tidy_code(who)
        fitting = {x.code: x for x in sheets if any(_is_called(y, who) for y in x.identities)}
        fitting |= {x.code: x for x in sheets if tidy_code(x.code) == code}
        return _one(option, who, "sheets", fitting, (x.student or x.code for x in sheets))

    def _person(self, option: str, who: str, everyone: list[Person]) -> Person:
        owners, code = {each.row: x for x in everyone for each in x.rows}, tidy_code(who)
        named = (x for x in everyone if _is_called(x.student, who) or x.rows[-1].sheet.code == code)
        if fitting := {_offer(x.rows[-1].row): x for x in named}:
            return _one(option, who, "students", fitting, ())
        return owners[self._row(option, who, [*owners])]

    def _row(self, option: str, text: str, rows: Sequence[Row]) -> Row:
        """It is named by its place, or by a name or id that only one row has."""
        if not (found := _ROW.fullmatch(text := text.strip())):
            fitting = [each for each in rows if _is_called(each.response.student, text)]
        else:
            fitting = [x for x in rows if x.response.row == int(found[1] or -1)]
            files = self.ledger.files
            fitting = [x for x in fitting if found[2] in (None, x.file, files[x.file].typed)]
            fitting = [each for each in fitting if each.state == "current"] or fitting
            fitting = [each for each in fitting if each.number in self.recent] or fitting
            fitting += [each for each in rows if each.number == int(found[3] or 0)]
        return _one(option, text, "rows", {_offer(x): x for x in fitting}, map(Row.label, rows))


def _marks_in(rows: Sequence[HandMarks], register: Register) -> Iterator[_Mark]:
    """A row's name, id, e-mail and code must all be one student's."""
    holders = defaultdict[str, set[Person]](set)
    for person in (*register.roster.values(), *register.people[0]):
        sheets = filter(None, [person.own, *(each.sheet for each in person.rows)])
        for code in ("", *(tidy_code(each.code) for each in sheets)):
            holders[code].add(person)
    directory = cache(lambda code: Directory(holders[code]))
    for row in rows:
        found = directory(row.code).only(row.student)
        if row.code and not row.student.identifiers() and len(holders[row.code]) == 1:
            (found,) = holders[row.code]
        who = repr((row.student.name or row.student.id or row.student.email or row.code)[:60])
        if not found:
            names = sorted({each.student.name for each in holders[""]} - {row.student.name})
            fix = f"Correct its name, id or code, or add one. {suggest(row.student.name, names)}"
            raise SrmdrillError(f"{row.place}: no one student fits {who}. {fix}")
        if not found.rows:
            fix = "Mark a row for them first, even an empty one, or leave their marks out."
            raise SrmdrillError(f"{row.place}: no row has been marked for {who}. {fix}")
        yield from (_Mark(row.place, found, *each, row.code) for each in row.points.items())


def _one(option: str, text: str, what: str, fitting: Mapping[str, T], names: Iterable[str]) -> T:
    """`fitting` has each match under words that say how to name it alone."""
    if len(fitting) == 1:
        return next(iter(fitting.values()))
    offers = " or ".join([*fitting][:5])
    fix = f"Write {offers}." if fitting else suggest(text, dict.fromkeys(names))
    raise SrmdrillError(f"{option}: {len(fitting) or 'no'} {what} fit {text!r}. {fix}")


def _offer(row: Row) -> str:
    known = dict.fromkeys(filter(None, (row.label(), row.response.student.id)))
    return f'"#{row.number}" for {row.place} ({", ".join(known)})'


def _is_called(student: Student, who: str) -> bool:
    return not {*Student(*[who.strip()] * 3).identifiers()}.isdisjoint(student.identifiers())


def _gifts_of(person: Person, gifts: list[Give]) -> list[Give]:
    rows = {each.row.number for each in person.rows}
    return [each for each in gifts if each.row in rows or each.person == person.key]


def _deadline(text: str) -> Deadline:
    clock, _, zone = text.upper().rpartition(" ")
    clock = clock if zone in ZONES else text
    try:
        if len(clock) <= len("2027-03-05"):
            moment = datetime.combine(date.fromisoformat(clock), time.max)
        else:
            moment = datetime.fromisoformat(clock)
    except ValueError:
        raise SrmdrillError(
            f'Write --deadline {text[:40]!r} like "2027-03-05 17:00". For a time zone, end it '
            'with a name, as in "17:00 EST", or an offset, as in "17:00-05:00".'
        ) from None
    if zone in ZONES:
        moment = moment.replace(tzinfo=timezone(timedelta(hours=ZONES[zone])))
    return Deadline(moment.replace(second=0, microsecond=0))
