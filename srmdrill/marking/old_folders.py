"""The marks folders of 0.1.0 and 0.2.0, converted to ordinary rows and decisions as they are read.

Wherever those releases settled something that today's rules would settle otherwise, the outcome
becomes a decision. So every score stays as it was, and the instructor can see why and undo it.
"""

import csv
import html
import io
import re
from collections import defaultdict
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from srmdrill.marking.decisions import Assign, Credit, Decision, Drop, Give, Remove
from srmdrill.marking.identity import Placed, Register, clashes, ids, words
from srmdrill.marking.ledger import FORMAT, File, Ledger, Row, digest, new_ledger
from srmdrill.marking.marks import Marks
from srmdrill.marking.options import assignment
from srmdrill.marking.responses import Response
from srmdrill.marking.scripts import Rules, tidy
from srmdrill.paper.codes import tidy_code
from srmdrill.paper.keyfile import Key, file_stem
from srmdrill.tables.students import Student, name_words
from srmdrill.tables.workbooks import workbook_tabs

MANIFEST = ".srmdrill-marks.json"

_UNNAMED = "the first marks"
_ARTICLE = re.compile(
    r"<h2>Question (\d+): ([^<]*)</h2>\s*<div[^>]*>([^<]*)</div>.*?"
    r"<p>(?:You wrote <b>([^<]*)</b>\. )?The answer is",
    re.DOTALL,
)
_UNMARKED = re.compile(r"<tr><td>(\d+)</td><td>([^<]*)</td><td>[^<]*?is not marked\.[^<]*</td>")


def from_pages(folder: Path, key: Key) -> Ledger:
    """0.1.0 kept only gradebooks and pages. If they are another set's, the ledger fits no key."""
    manifest, ledger = msgspec.json.decode(_text(folder / MANIFEST)), new_ledger(key)
    ledger.written, n = manifest["digests"], len(key.sheets[0].questions)
    if not manifest["any_marks"]:
        return ledger
    another = replace(ledger, sheets={"": ("", None)}, decisions=[Drop(1)], written={})
    class_set = repr([key.seed, key.title, *(sheet.code for sheet in key.sheets)])
    if digest(class_set.encode()) != manifest["class_set"]:
        return another
    header, *lines = _gradebook(folder, ledger.written) or _csv(folder / "gradebook.csv")
    if header[5] != "Score" or not (counted := [int(x.removeprefix("Q")) for x in header[7:]]):
        raise ValueError(header)
    dropped, register = [i for i in range(1, n + 1) if i not in counted], Register(key, ledger)
    ledger.decisions, ledger.files = [*map(Drop, dropped)], {_UNNAMED: File(_UNNAMED)}
    canvas = {(x[0], *x[2:4]): x[1:5:3] for x in _csv(folder / "gradebook-canvas.csv")}
    pages = defaultdict[str, list[str]](list)
    for name in ledger.written:  # Namesakes have their row in the page's name, all but the first.
        pages[re.sub(r"^feedback/|(-row-\d+)?\.html$", "", name)].append(name)

    def add(place: int, student: Student, code: str, answers: list[str]) -> Row:
        response = Response(place, student, tidy_code(code), answers, {}, "", "")
        ledger.rows.append(Row(len(ledger.rows) + 1, _UNNAMED, 0, response, unread=dropped))
        return ledger.rows[-1]

    for place, (name, id, email, login, code, score, _, *points) in enumerate(lines, 2):
        if not score:
            continue
        page = (pages[file_stem(name, code)] or [""]).pop(0)
        sheet, articles = register.sheets[tidy_code(code)], _ARTICLE.findall(_text(folder / page))
        said = {int(i): [*map(html.unescape, parts)] for i, *parts in articles}
        if 2 * sum(x[1] == sheet.questions[i - 1].prompt for i, x in said.items()) < len(said):
            return another
        nameless = re.fullmatch(r"\(row (\d+)\)", name)
        numbered = nameless or re.search(r"-row-(\d+)\.html", page)
        own_name = "" if nameless or name in (id, email, login) else name
        student = Student(own_name, id, email, login, *canvas.get((name, id, login), ()))
        answers = [said[i][2] if i in said else "" for i in range(1, n + 1)]
        row = add(int(numbered[1]) if numbered else place, student, code, answers)
        grades = Placed(row, sheet).grades
        for i, share in zip(counted, map(float, points), strict=True):
            is_right = grades[i - 1].verdict == "correct"
            if i not in said or "by hand" in said[i][0] or share > is_right:
                ledger.decisions.append(Give(row.number, i, share, answers[i - 1]))
        if (own := [x.own for x in register.fitting(student) if x.own]) and sheet not in own:
            ledger.decisions.append(Assign(row.number, code, own[0].owner, own[0].code))
    for number, name in _UNMARKED.findall(_text(folder / "report.html")):
        add(int(number), Student(html.unescape(name)), "", [""] * n)
    return _with_scores_kept(ledger, key, folder, {*ledger.rows})


def from_format_1(book: dict[str, Any], folder: Path, key: Key) -> Ledger:
    """A row that 0.2.0 took for corrected becomes one that was replaced."""
    old = [*book["submissions"]]
    earlier = [(x["batch"], *each) for x in old for each in x.get("earlier", ())]
    old += [{"file": y, "batch": x, "response": z, "settled": True} for x, y, z in earlier]
    files = {x: {"typed": x, "passed_over": y} for x, y in book["passed_over"].items()}
    batches = defaultdict[str, set[int]](set)
    for x in book["submissions"]:
        batches[x["file"]].add(x["batch"])
    for number, x in enumerate(old, 1):
        x["number"], x["file"] = x.get("number", number), x["file"] or _UNNAMED
        if len(batches[x["file"]]) > 1:  # Nothing shows which of these a path now means.
            x["file"] += f" (table {x['batch']})"
        x["state"] = "replaced" if x.get("settled") else "current"
        files.setdefault(x["file"], {"typed": x["file"]})
    fields = {"format": FORMAT, "files": files, "rows": old, "decisions": []}
    ledger = msgspec.convert(book | fields, Ledger)
    for row in (each for each in ledger.rows if each.state == "current"):
        ledger.files[row.file].rows.append(row.number)
    if not ledger.fits(key):
        return ledger
    register = Register(key, ledger)
    carried = ((x["number"], *each) for x in old for each in x.get("carried", {}).items())
    ledger.decisions = [Give(number, int(i), share, "") for number, i, share in carried]
    ledger.decisions += [_decision(each, ledger, register) for each in book["decisions"]]
    recovered = {row for row, x in zip(ledger.rows, old, strict=True) if x.get("recovered")}
    return _with_scores_kept(replace(ledger), key, folder, recovered)


def _decision(old: dict[str, Any], ledger: Ledger, register: Register) -> Decision:
    kind, number = re.sub(".+credit", "credit", old["decision"]), old.get("submission")
    if kind == "assign" and number:
        own = register.sheets.get(tidy_code(old["code"]))
        student = own.owner if own else None
        for each in () if own else register.roster.values():
            # With no sheet of their own, a student had a code made from their surest identifier.
            surest = repr((each.student.identifiers()[:1], int(each.key.split()[-1])))
            if digest(surest.encode())[:12].upper() == old["code"]:
                student = each.student
        return assignment(ledger.row(number), register, own, student)
    decision: Decision = msgspec.convert(old | {"decision": kind, "row": number}, Decision)
    return decision


def _with_scores_kept(ledger: Ledger, key: Key, folder: Path, recovered: set[Row]) -> Ledger:
    _keep_students(ledger, key, recovered)
    everyone, rules = Register(key, ledger).people[0], Rules(key, ledger)
    owners = {each.row.number: person.key for person in everyone for each in person.rows}
    credited = [x.question for x in ledger.decided(Credit) if not (x.trap or x.answer)]
    for person in everyone:  # Just one of a student's rows counted, even if it could not be read.
        rows = [each for each in person.rows if each.row.answered] or person.rows[-1:]
        timely = [each for each in rows if rules.sent(each) and not rules.lateness(each)]
        untimed = [each for each in rows if not rules.sent(each)]
        allowed = (timely or untimed[:1] or rows) if rules.due else rows
        if all(map(rules.sent, allowed)):
            allowed = [each for attempt in rules.attempts(allowed) for each in attempt]
        kept, (first, *others) = allowed[0 if rules.keep_first else -1], rules.counting(person)
        if kept is not first or (others and not all(kept.row.response.answers)):
            ledger.decisions += [Remove(each.row.number) for each in rows if each is not kept]
        if kept.row.answered and not kept.is_readable and credited:
            ledger.decisions.insert(0, Give(kept.row.number, credited[0], 1, None))
    for i, each in enumerate(ledger.decisions):
        if isinstance(each, Give):
            ledger.decisions[i] = replace(each, person=owners.get(each.row, f"#{each.row}"))
    # A score that still differs, as when a typed answer is now understood, is listed as changed.
    marks, written = Marks(key, ledger), defaultdict[tuple[str, ...], list[float]](list)
    for name, _, _, _, code, score, *_ in _gradebook(folder, ledger.written)[1:]:
        written[name, code] += [tidy(float(score))] if score else []
    for x in sorted(marks.scripts, key=lambda x: not x.took_part):
        if old := written[x.student.name, x.sheet.code]:
            old.remove(was := x.score if x.score in old else old[0])
            marks.scores[x.person.key] = (x.student.name, was, x.row.number)
    unmatched = [(who[0], score, 0) for who, scores in written.items() for score in scores]
    return replace(ledger, scores=marks.scores | {f"old {i}": x for i, x in enumerate(unmatched)})


def _keep_students(ledger: Ledger, key: Key, recovered: set[Row]) -> None:
    """0.2.0 extended assignments, matched names that were only near, and marked strangers."""
    register = Register(key, ledger)
    decided = {ledger.row(x.row): x for x in ledger.decided(Assign)}
    like = {(row.response.student, row.response.code): x for row, x in decided.items()}
    present = {x.key for x in register.people[0] if any(each.row.answered for each in x.rows)}
    for row in ledger.live():
        said, code, old = row.response.student, row.response.code, decided.get(row)
        sheet = register.sheets.get(old.code) if old else register.coded(row)
        if (old and old.student) or not sheet or not (row.answered or row in recovered):
            continue
        fitting, owner = [each.student for each in register.fitting(said)], sheet.owner
        if code and not old and (owner or ids(said)) and (said, code) in like:
            ledger.decisions.append(replace(like[said, code], row=row.number))
        elif isinstance(register.whose(row), Placed) or row.response.misfit == "long":
            continue
        elif register.clues(said):
            if not owner and len(fitting) == 1 and _is_near(said, fitting[0]):
                ledger.decisions.append(Assign(row.number, sheet.code, fitting[0]))
        elif owner and row not in recovered and _is_near(said, owner):
            if sheet.code not in present and not clashes(said, owner):
                ledger.decisions.append(Assign(row.number, sheet.code, owner, sheet.code))
        elif not owner or sheet.code in present or row in recovered:
            ledger.decisions.append(Assign(row.number, sheet.code, said, is_new=not said.name))
    for person in Register(key, ledger).people[0]:  # 0.1.0 gave each row a mark of its own.
        rows = [x for x in person.rows if x.row in recovered and x.row.answered]
        for x in sorted(rows, key=lambda x: x.sheet is not person.own)[1:]:
            ledger.decisions.append(Assign(x.row.number, x.sheet.code, person.student, is_new=True))
    last = {x.row: x for x in ledger.decided(Assign)}
    ledger.decisions = [x for x in ledger.decisions if type(x) is not Assign or last[x.row] is x]


def _is_near(a: Student, b: Student) -> bool:
    pairs = [(fold(a.name[:200]), fold(b.name[:200])) for fold in (name_words, str.casefold)]
    if re.findall(r"\d+", pairs[0][0]) != re.findall(r"\d+", pairs[0][1]):
        return False
    is_part = words(a) <= words(b) or words(a) >= words(b)
    return is_part or any(SequenceMatcher(None, x, y).ratio() >= 0.8 for x, y in pairs)


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace") if path.is_file() else ""


def _gradebook(folder: Path, digests: dict[str, str]) -> list[list[str]]:
    """The workbook, or failing that the CSV file, if it has not been edited."""
    for path in (folder / "gradebook.xlsx", folder / "gradebook.csv"):
        if path.is_file() and digest(data := path.read_bytes()) == digests.get(path.name):
            if path.suffix == ".csv":
                return _csv(path)
            marks, *_ = workbook_tabs(data).values()
            return [[row[i] for i in range(marks[0].width)] for row in marks]
    return []


def _csv(path: Path) -> list[list[str]]:
    rows = csv.reader(io.StringIO(_text(path), newline=""))
    return [[re.sub(r"^'(?=[=+@-])", "", cell) for cell in row] for row in rows if row]
