"""Whose each row is. An exact id, e-mail, code or name decides, or else the row is held back."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property

from srmdrill.grading.grader import kind_of
from srmdrill.grading.record import Grade
from srmdrill.marking.decisions import Assign
from srmdrill.marking.ledger import Finding, Ledger, Row
from srmdrill.paper.codes import is_sound, nearest_codes, tidy_code
from srmdrill.paper.keyfile import IDENTIFYING, Key, Sheet, filled
from srmdrill.tables.students import Student

_WORDS = {"id": "id", "canvas": "id", "account": "e-mail or username", "name": "name"}
_STAND_INS = {"id": "canvas", "account": "id"}
"""The kind of identifier that one may be, where the roster does not have it as its own kind."""
_THREE_DIGITS = re.compile(r"(?<![\d.,])([1-9]\d{0,2})([.,])(\d{3})(?![.,]?\d)")
_VERDICTS = ("correct", "trapped", "wrong", "unreadable")
_MOST_COMPARED = 50


def ids(student: Student) -> set[tuple[str, str]]:
    return {each for each in student.identifiers() if each[0] != "name"}


def words(student: Student) -> frozenset[str]:
    return frozenset(dict(student.identifiers()).get("name", "").split())


def clashes(a: Student, b: Student) -> list[str]:
    """The kinds of id that both have, and have differently."""
    values = ((word, getattr(a, x), getattr(b, x)) for x, word in IDENTIFYING.items())
    return [word for word, x, y in values if x and y and ids(Student(id=x)) != ids(Student(id=y))]


def _could_be_one(a: Student, b: Student) -> bool:
    """One id may come with two e-mail addresses."""
    return not (wrong := clashes(a, b)) or (bool(a.id and b.id) and "id" not in wrong)


@dataclass(eq=False)
class Person:
    """`listed` has their rows of the roster, and `own` is the sheet that was printed for them."""

    key: str
    student: Student
    listed: list[Student] = field(default_factory=list)
    own: Sheet | None = None
    rows: list["Placed"] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Placed:
    """A row whose sheet is known. `doubt` says what in it the roster has otherwise."""

    row: Row
    sheet: Sheet
    person: Person | None = None
    assigned: Assign | None = None
    doubt: str = ""

    @cached_property
    def grades(self) -> list[Grade]:
        return [self._grade(i, typed) for i, typed in enumerate(self.row.response.answers, 1)]

    def _grade(self, number: int, typed: str) -> Grade:
        """With decimal commas, 1,258 is read as 1.258, unless only 1258 makes sense."""
        response, question = self.row.response, self.sheet.questions[number - 1]
        if not typed:
            return Grade("blank", None, [], "No answer was given.")
        if response.is_in_doubt(number - 1):
            return Grade("unreadable", None, [], "It was not read from the scan.")
        if number in response.altered and typed not in question.choices:
            return Grade("unreadable", None, [], f"A spreadsheet {response.altered[number]}.")
        ours = typed = kind_of(question).restored(typed)
        if response.decimal_comma:
            ours = _THREE_DIGITS.sub(lambda x: x[1] + ("." if x[2] == "," else "") + x[3], typed)
        grades = map(question.grade, dict.fromkeys([ours, typed]))
        return min(grades, key=lambda grade: _VERDICTS.index(grade.verdict))

    @property
    def right(self) -> int:
        return sum(each.verdict == "correct" for each in self.grades)

    @property
    def is_readable(self) -> bool:
        """A row that says only "absent" is not."""
        return any(each.verdict not in ("blank", "unreadable") for each in self.grades)


def _first_code(sheet: Sheet) -> str:
    return sheet.replaces or sheet.code


def _held(row: Row, kind: str, cause: str, guess: str = "") -> Finding:
    fix = f"If it is {guess}'s, use" if guess else "Correct it, or say whose it is with"
    fix += f' --assign "{row.reference}={guess or "NAME"}".'
    fix += ' For a student who is not on it, end that with "=new".' if "roster" in kind else ""
    return Finding(row, kind, f"{cause}, so the row is held back. {fix}")


class Directory:
    """It finds people by an exact id, e-mail or name."""

    def __init__(self, people: Iterable[Person]) -> None:
        self._index = defaultdict[object, set[Person]](set)
        for person in people:
            for each in person.listed or [person.student]:
                for clue in (*each.identifiers(), *words(each)):
                    self._index[clue].add(person)

    def clues(self, student: Student) -> dict[str, set[Person]]:
        """For each kind of identifier that is known, those who have the student's."""
        clues: dict[str, set[Person]] = {}
        for kind, value in student.identifiers():
            stand_in = self._index.get((_STAND_INS.get(kind), value))
            if found := self._index.get((kind, value), stand_in):
                clues[_WORDS[kind]] = found & clues.get(_WORDS[kind], found)
        return clues

    def fitting(self, student: Student) -> set[Person]:
        return set.intersection(*clues.values()) if (clues := self.clues(student)) else set()

    def only(self, student: Student) -> Person | None:
        """The one person who fits, if nothing else that is said of the student contradicts it."""
        if len(fitting := self.fitting(student)) != 1:
            return None
        known = (person := fitting.pop()).listed or [person.student]
        is_stranger = all(
            words(student) and words(x) and not words(student) & words(x) for x in known
        )
        return None if is_stranger or not any(_could_be_one(student, x) for x in known) else person


class Register(Directory):
    """The class and its sheets."""

    def __init__(self, key: Key, ledger: Ledger) -> None:
        self._ledger, self.sheets = ledger, {tidy_code(sheet.code): sheet for sheet in key.sheets}
        owners = (Person(x.code, x.owner, x.identities, x) for x in key.originals if x.owner)
        self.roster, seen = {person.key: person for person in owners}, Counter[str]()
        for student in ledger.roster:
            seen[surest := " ".join(student.identifiers()[0])] += 1
            person = Person(f"{surest} {seen[surest]}", student, [student])
            self.roster[person.key] = person
        self._assigned = {each.row: each for each in ledger.decided(Assign)}
        super().__init__(self.roster.values())
        self._owners = {x.code: self.roster[_first_code(x)] for x in key.sheets if x.owner}
        self._make_ups = defaultdict[str, dict[int, str]](dict)
        for i, sheet in enumerate(each for each in key.sheets if each.replaces):
            self._make_ups[sheet.replaces][i] = sheet.code
        self._only = "" if key.originals[1:] else tidy_code(key.sheets[0].code)
        self._others = defaultdict[object, list[Person]](list)

    def coded(self, row: Row) -> Sheet | None:
        """The sheet that has the row's code. Where there is only one, a row needs no code."""
        return self.sheets.get(row.response.code or self._only)

    def whose(self, row: Row) -> Placed | Finding:
        said, assigned = row.response.student, self._assigned.get(row.number)
        sheet = self.sheets.get(tidy_code(assigned.code)) if assigned else self.coded(row)
        if row.response.misfit == "long":
            cause = "The row's cells do not fit the header, so it is held back."
            return Finding(row, "shifted", f"{cause} Quote any answer that holds a separator.")
        if sheet and assigned and assigned.student:
            fitting = set() if assigned.is_new else self.fitting(assigned.student)
            only = fitting.pop() if len(fitting) == 1 else None
            return Placed(row, sheet, self._owners.get(assigned.own, only), assigned)
        if not self.roster:
            return Placed(row, sheet, None, assigned) if sheet else self._no_sheet(row, ())
        clues, by_row = self.clues(said), self.fitting(said)
        clues |= {"code": {self._owners[sheet.code]}} if sheet and sheet.owner else {}
        fitting = set.intersection(*clues.values()) if clues else set()
        if clues and not fitting:
            owners = (" or ".join(sorted(x.student.name for x in y)[:2]) for y in clues.values())
            claims = ", and the ".join(f"{x} is {y}'s" for x, y in zip(clues, owners, strict=True))
            return _held(row, "other-sheet" if by_row else "mixed-identity", f"The {claims}")
        if not fitting and (sheet or not row.response.code):
            alike = {x.student.name for word in words(said) for x in self._index.get(word, ())}
            near = get_close_matches(said.name[:200], sorted(alike)[:_MOST_COMPARED], 3)
            cause = f"The roster has no such student (nearest: {'; '.join(near) or 'none'})"
            return _held(row, "not-on-roster", cause, "" if near[1:] else "".join(near))
        if len(fitting) == 1 and (own := next(iter(fitting)).own):
            dealt = [code for i, code in self._make_ups[own.code].items() if i < row.make_ups]
            if not (sheet and row.response.code) and row.answered and dealt:
                codes = " or ".join([own.code, *dealt])
                cause = f"{own.student} has a make-up, and the row has neither sheet's code"
                fix = f'Name {codes} with --assign "{row.reference}=CODE".'
                return Finding(row, "unknown-code", f"{cause}, so it is held back. {fix}")
            sheet = sheet or (None if is_sound(row.response.code) else own)
        if not sheet:
            return self._no_sheet(row, [each.own.code for each in fitting if each.own])
        if len(fitting) > 1:
            return _held(row, "mixed-identity", f"{len(fitting)} students fit")
        # All that the roster knows of the row points to one student. The rest may still differ.
        known = (person := fitting.pop()).student
        wrong = ["name"] if said.name and "name" not in clues else []
        if not (wrong := wrong + min((clashes(said, each) for each in person.listed), key=len)):
            return Placed(row, sheet, person)
        doubt = f"Its {wrong[0]} is not what the roster has for {known.name}"
        if not by_row:
            return _held(row, "not-on-roster", f"{doubt}, whose code it has", known.name)
        is_stranger = "name" in wrong and not words(said) & words(known)
        if is_stranger or len(by_row) > 1 or ("id" in wrong and len(clues) < 2):
            return _held(row, "mixed-identity", doubt)
        return Placed(row, sheet, person, doubt=doubt)

    def _no_sheet(self, row: Row, own: Collection[str]) -> Finding:
        code = row.response.code[:20]
        cause = f"No sheet has the code {code}" if code else "There is no sheet code"
        cause += f", and {len(own)} students have this name" if len(own) > 1 else ""
        offered = " or ".join(sorted({*own, *nearest_codes(code, self.sheets if code else ())})[:5])
        hint = f" Did they mean {offered}?" if offered else ""
        hint = " It looks like a code from another class set." if is_sound(code) else hint
        fix = f'Correct it, or name the sheet with --assign "{row.reference}=CODE".'
        return Finding(row, "unknown-code", f"{cause}, so the row is held back.{hint} {fix}")

    @cached_property
    def people(self) -> tuple[list[Person], list[Finding]]:
        """Everyone who has a row, in the order of their arrival, and the rows that are held."""
        live = self._ledger.live()
        results = [self.whose(x) for x in live if x.answered or x.response.student.identifiers()]
        everyone, held = dict[str, Person](), [x for x in results if isinstance(x, Finding)]
        # The surest rows come first, so that each other row meets everyone whose it could be.
        for placed in sorted((x for x in results if isinstance(x, Placed)), key=_doubtfulness):
            fitting = [placed.person] if placed.person else self._by_row(placed, everyone)
            if cause := f"{len(fitting)} students fit" if fitting[1:] else _rival(placed):
                held.append(_held(placed.row, "mixed-identity", cause))
            else:
                everyone.setdefault(fitting[0].key, fitting[0]).rows.append(placed)
        for person in everyone.values():
            person.rows.sort(key=lambda each: each.row.arrival)
        names = {words(each.student) for each in everyone.values()}
        held = [x for x in held if x.row.answered or words(x.row.response.student) not in names]
        return sorted(everyone.values(), key=lambda x: x.rows[0].row.arrival), held

    def _by_row(self, placed: Placed, taken: Collection[str]) -> list[Person]:
        """Off the roster, rows are one student's if they share an id, or a name and a sheet."""
        assigned = placed.assigned or Assign(0, "")
        student = assigned.student or placed.row.response.student
        said, name = () if assigned.is_new else student.identifiers(), words(student)
        clues = [f"{x} {_first_code(placed.sheet) if kind == 'name' else kind}" for kind, x in said]
        known = {x for clue in clues for x in self._others[clue][-_MOST_COMPARED:]}
        named = (x for x in known if name <= words(x.student) or name >= words(x.student))
        key = next((clue for clue in clues if clue not in taken), f"#{placed.row.number}")
        fitting = [x for x in named if _could_be_one(student, x.student)] or [Person(key, student)]
        for person in [] if fitting[1:] else fitting:
            person.student = filled(person.student, student)
            for clue in clues:
                self._others[clue].append(person)
        return fitting


def _doubtfulness(placed: Placed) -> tuple[object, ...]:
    detail = 0 if placed.person else len(ids(placed.row.response.student))
    return not placed.row.answered, bool(placed.doubt), -detail, placed.row.arrival


def _rival(placed: Placed) -> str:
    """Why a row cannot join the surest row of its student on the roster, if it cannot."""
    if placed.person and placed.person.rows and placed.row.answered:
        surest = placed.person.rows[0]
        said = [each.row.response.student for each in (placed, surest)]
        if placed.doubt and not surest.doubt:
            return f"{placed.doubt}, and {surest.row.place} fits better"
        if not (placed.assigned or surest.assigned or _could_be_one(*said)):
            return f"Its {clashes(*said)[0]} is not that of {surest.row.place}, with the same sheet"
    return ""


def look_alikes(everyone: list[Person]) -> Iterator[Finding]:
    """Rows that are marked as two students', though they may be one's."""
    index = defaultdict[object, list[Row]](list)
    for person in everyone:
        row, code = person.rows[-1].row, person.rows[-1].sheet.code
        if person.listed or not row.answered or any(each.assigned for each in person.rows):
            continue
        clues: list[object] = [*(person.student.identifiers() or [code])]
        clues.append((row.file, *row.response.answers))
        clues += [(row.file, row.response.row), row.response.sent or row]
        clues += [] if all(row.response.answers) else [(code, x) for x in words(person.student)]
        others = (other for clue in clues for other in index[clue][:_MOST_COMPARED])
        if other := next((each for each in others if _may_be_one(each, row)), None):
            a, b = (other, row) if other.state == "gone" else (row, other)
            cause = f"Both this row and {b.place} ({b.label()}) are marked."
            fix = f'--assign "{a.reference}={b.label()}"'
            yield Finding(a, "look-alike", f"{cause} If they are one student's, use {fix}.")
        for clue in clues:
            index[clue].append(row)


def _may_be_one(a: Row, b: Row) -> bool:
    x, y = a.response.student, b.response.student
    is_split = not any(map(all, zip(a.response.answers, b.response.answers, strict=True)))
    is_version = "gone" in (a.state, b.state) or a.response.sent == b.response.sent != ""
    if (is_split or is_version) and not ids(x) & ids(y):
        return not (x.name and y.name) or bool(get_close_matches(x.name[:200], [y.name[:200]]))
    is_copy = a.response.answers == b.response.answers
    return bool(ids(x) & ids(y)) or (words(x) == words(y) and (is_copy or not clashes(x, y)))
