"""One run of `mark`. The marks are a function of the key, the rows and the decisions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from srmdrill.base.controls import printable
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.phrases import listed
from srmdrill.marking.checks import Checks, refuse_another_key
from srmdrill.marking.decisions import Assign, Credit, Give, Remove, described
from srmdrill.marking.delivery import Delivery
from srmdrill.marking.feedback import lacks_scans
from srmdrill.marking.gradebooks import Gradebooks
from srmdrill.marking.hand_marks import HandMarks, read_hand_marks
from srmdrill.marking.identity import Register, look_alikes
from srmdrill.marking.intake import file_name, take_in
from srmdrill.marking.ledger import Change, Finding, Ledger, new_ledger
from srmdrill.marking.options import Decider, Options
from srmdrill.marking.recipients import read_recipients
from srmdrill.marking.responses import read_responses
from srmdrill.marking.scripts import Rules, Script, tidy
from srmdrill.paper.keyfile import Key, read_key
from srmdrill.tables.account import Account, PassedOver
from srmdrill.tables.roster import read_roster
from srmdrill.tables.table import NOTHING_NAMED, Named
from srmdrill.tables.times import shown_time


class Intake(Struct, frozen=True):
    file: str
    summary: str
    passed_over: list[PassedOver]
    changes: list[str]


class Problem(Struct, frozen=True):
    row: int | None
    student: str
    kind: str
    message: str
    file: str | None = None


class Marks:
    """`files` are those that this run read, and `changes` the scores that it changed."""

    def __init__(
        self, key: Key, ledger: Ledger, files: Sequence[Intake] = (), folder: Path = Path()
    ) -> None:
        self.key, self.ledger, self.files = key, ledger, files
        register, rules, checks = Register(key, ledger), Rules(key, ledger), Checks(key, ledger)
        self.counted, (everyone, held) = rules.counted, register.people
        self.out_of = tidy(sum(key.sheets[0].questions[i - 1].points for i in self.counted))
        of_row = {each.row.number: person for person in everyone for each in person.rows}
        of_key, own = {x.key: x for x in everyone}, {x: list[Give | Credit]() for x in everyone}
        owners = {x: of_row.get(x.row) or of_key.get(x.person) for x in ledger.decided(Give)}
        owners = {x: None if y and rules.is_made_up(y, x) else y for x, y in owners.items()}
        for each in (x for x in ledger.decisions if isinstance(x, Give | Credit)):
            for person in filter(None, [owners[each]] if isinstance(each, Give) else everyone):
                own[person].append(each)
        self.scripts = [Script(person, rules, own[person]) for person in everyone]
        self._names = {x.row: each.student.name for each in self.scripts for x in each.person.rows}
        self._absent = [person for person in register.roster.values() if not person.rows]
        absent = [person.student for person in self._absent]
        self._namesakes = Counter(x.name for x in (*(y.student for y in self.scripts), *absent))
        self.gradebooks = Gradebooks(self.scripts, absent, bool(register.roster))
        self.delivery = Delivery(self.scripts, self._absent, ledger)
        findings = [x for each in self.scripts for x in (*each.repeats(), *checks.findings(each))]
        for gift in (each for each, owner in owners.items() if not owner):
            message = (
                f"Your mark for Q{gift.question} is nobody's now. Give it again, or --undo it."
            )
            findings.append(Finding(ledger.row(gift.row), "changed", message))
        findings += [*look_alikes(everyone), *self.gradebooks.left_out, *self.delivery.findings()]
        self.problems = [
            *self._problems([*held, *findings]),
            *self._general_problems(rules, folder),
        ]
        self.problems.sort(key=lambda x: (x.kind == "no-row", x.file or "", x.row or 0))
        marked = (each for each in self.scripts if each.took_part)
        self.scores = {x.person.key: (self.called(x), x.score, x.row.number) for x in marked}
        self.changes = [*self._changes()] if ledger.written else []

    def called(self, script: Script) -> str:
        """Name a student so that they cannot be taken for a namesake."""
        who = script.student
        if self._namesakes[who.name] == 1:
            return who.name
        own = script.sheet.code if script.sheet.student else script.row.place
        return f"{who.name} ({who.id or who.email or who.login or own})"

    def _problems(self, findings: list[Finding]) -> Iterator[Problem]:
        for row, kind, message in findings:
            if row.state == "gone":
                message += (
                    f" This row is gone from its file: {self.ledger.taking_back(row)} drops it."
                )
            name = self._names.get(row) or row.label()
            yield Problem(row.response.row, name, kind, message, row.file)
        for name, file in self.ledger.files.items():
            yield from (Problem(x.row, "", "passed-over", x.reason, name) for x in file.passed_over)
        for person in self._absent:
            whose = f"sheet {person.own.code}" if person.own else "them"
            message = f"No row was marked for {whose}, so no mark is imported."
            yield Problem(None, person.student.name, "no-row", message)

    def _general_problems(self, rules: Rules, folder: Path) -> Iterator[Problem]:
        in_utc = sorted({x.file for x in self.ledger.live() if x.response.sent.endswith("+00:00")})
        if in_utc and rules.due and not rules.due.tzinfo:
            cause = (
                f"The times in {listed(in_utc)} are in UTC, so the deadline is taken as UTC too."
            )
            fix = f'Give it your own zone, as in --deadline "{shown_time(rules.due)} EST".'
            yield Problem(None, "", "time-zone", f"{cause} {fix}")
        if lost := [x.student.name for x in self.scripts if lacks_scans(x, self.ledger, folder)]:
            cause = f"The scanned pages of {listed(lost, 3)} are missing, so feedback lacks them."
            fix = "Put them back beside their file, or mark that again from where it is now."
            yield Problem(None, "", "no-scan", f"{cause} {fix}")

    def _changes(self) -> Iterator[Change]:
        """A student who is only known better than before, as by a roster, has no change."""
        old, new = self.ledger.scores, self.scores
        left, came = ({a[x][1:] for x in a.keys() - b} for a, b in ((old, new), (new, old)))
        for person, (name, score, row) in (old | new).items():
            was, now = (each[person][1] if person in each else None for each in (old, new))
            if was != now and not ((score, row) in left and (score, row) in came):
                yield Change(name, was, now)

    @property
    def decisions(self) -> list[str]:
        sentences, names = [], {x.row: self.called(y) for y in self.scripts for x in y.person.rows}
        for each in self.ledger.decisions:
            if not isinstance(each, Give | Assign | Remove):
                sentences.append(described(each, self.key, "", ""))
            elif (row := self.ledger.row(each.row)).state != "replaced" or isinstance(each, Give):
                name = (names if isinstance(each, Give) else self._names).get(row) or row.label()
                sentences.append(described(each, self.key, f"R{row.place[1:]}", name))
        return sentences

    def as_json(self) -> dict[str, Any]:
        students = [
            {
                "name": each.student.name,
                "id": each.student.id or None,
                "email": each.student.email or None,
                "code": each.sheet.code,
                "row": each.row.response.row,
                "file": each.row.file,
                "score": each.score,
                "points": [*map(each.points.get, range(1, len(each.grades) + 1))],
                "answers": each.grades,
            }
            for each in self.scripts
        ]
        fields = ("out_of", "problems", "decisions", "files", "changes")
        return dict(to_builtins({"students": students} | {x: getattr(self, x) for x in fields}))


def mark_class(key_file: Path, *responses: Path, **options: Any) -> Marks:
    """Marks the files together, and stores nothing. `options` are the fields of `Options`."""
    key = read_key(Path(key_file))
    return update(key, new_ledger(key), [*map(Path, responses)], Options(**options))


def _intake(account: Account) -> Intake:
    return Intake(printable(account.file), " ".join(account.lines()), account.passed_over, [])


def update(
    key: Key,
    ledger: Ledger,
    paths: Sequence[Path],
    options: Options,
    folder: Path = Path(),
    named: Named = NOTHING_NAMED,
    trust_key: bool = False,
) -> Marks:
    """Puts the files and the options into the ledger, and works out the marks."""
    if len({tuple(x.points for x in sheet.questions) for sheet in key.sheets}) > 1:
        raise SrmdrillError("The key's sheets differ in their points. Make them the same on each.")
    if options.roster and any(sheet.student for sheet in key.sheets):
        raise SrmdrillError("The key holds this set's roster already, so leave --roster out.")
    replacing, intakes = [*map(Path, options.replace)], []
    paths = [*replacing, *(x for x in paths if x.resolve() not in map(Path.resolve, replacing))]
    (decider := Decider(key, ledger, options)).before_reading()
    if options.roster:  # Beside a table of responses, the named columns are that table's.
        roster = read_roster(Path(options.roster), NOTHING_NAMED if paths else named)
        ledger.roster = roster.students
        intakes.append(_intake(roster.account))
    for path in paths:
        read = read_responses(path, len(key.sheets[0].questions), ledger.dropped(), named)
        name, count = file_name(ledger, path, folder, paths), len(ledger.rows)
        notes = take_in(ledger, key, name, read.responses, path in replacing)
        (file := ledger.files[name]).passed_over = read.account.passed_over
        summary = replace(read.account, file=name).summary
        intakes.append(Intake(name, summary, file.passed_over, notes))
        decider.recent |= {*file.rows}
        if len(ledger.rows) > count and not trust_key:
            refuse_another_key(key, Register(key, ledger), name, [*map(ledger.row, file.rows)])
    by_hand = list[HandMarks]()
    for path in map(Path, options.give_from):
        rows, account = read_hand_marks(path, NOTHING_NAMED if paths or options.roster else named)
        by_hand += rows
        intakes.append(_intake(account))
    if lowered := decider.after_reading(by_hand):
        intakes[-1].changes.append(f"These right answers now earn less: {listed(lowered)}.")
    for path in map(Path, options.return_to):
        lms, recipients, account = read_recipients(path)
        ledger.recipients[lms] = recipients
        intakes.append(_intake(account))
    marks = Marks(key, ledger, intakes, folder)
    ledger.scores, ledger.changes = marks.scores, marks.changes or ledger.changes
    ledger.depend_on([each.sheet for each in marks.scripts if each.took_part])
    return marks
