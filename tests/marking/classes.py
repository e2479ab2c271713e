"""A class set to mark, and what its marks folder holds."""

import csv
import json
from contextlib import chdir
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from conftest import run, run_json
from savers import save

QUESTIONS = ["Q1", "Q2", "Q3"]
HEADER = ["name", "id", "email", "code", *QUESTIONS]
CLASS = [
    ["Ada Okafor", "0041", "ada@x.edu"],
    ["Ben Tran", "0042", "ben@x.edu"],
    ["Wei Chen", "0043", "wei.c@x.edu"],
    ["Wei Chen", "0044", "chen.w@x.edu"],
]


@cache
def _class_set(args, roster):
    with TemporaryDirectory() as place, chdir(place):
        listed = ("--roster", save(roster, name="roster.csv")) if roster else ()
        run("worksheet", *args, *listed, "--format", "md", "-o", ".")
        return {each.name: each.read_bytes() for each in Path().iterdir()}


def worksheet(*args, roster=(), folder="."):
    """Writes a class set, which is made once however many tests mark it, and gives its sheets."""
    files = _class_set(args, tuple(map(tuple, roster)))
    Path(folder).mkdir(exist_ok=True)
    for name, content in files.items():
        Path(folder, name).write_bytes(content)
    return json.loads(files["key.json"])["sheets"]


def deal(*args, roster=None, folder=".", topic="forward/to-size", seed=5):
    """The sheets, each as its code and then its right answers."""
    listed = [HEADER[: len(roster[0])], *roster] if roster else ()
    sheets = worksheet(topic, "-n", 3, "--seed", seed, *args, roster=listed, folder=folder)
    return [[x["code"], *(q["answer"] for q in x["questions"])] for x in sheets]


def right_rows(*args, on_roster=True):
    sheets = deal(*args, roster=CLASS) if on_roster else deal(*args) * len(CLASS)
    return [[*who, *sheet] for who, sheet in zip(CLASS, sheets, strict=False)]


def edit_key(change):
    """`change` is given each question's number and its record."""
    key = json.loads(Path("key.json").read_bytes())
    for sheet in key["sheets"]:
        for number, record in enumerate(sheet["questions"], 1):
            change(number, record)
    Path("key.json").write_text(json.dumps(key))


def records(number):
    return [x["questions"][number - 1] for x in json.loads(Path("key.json").read_bytes())["sheets"]]


def mark(rows=None, *args, name="table.csv", header=HEADER, fails=False, replace=False):
    files = [] if rows is None else [save([header, *rows], name=name)]
    files = ["--replace", *files] if replace else files
    command = ("mark", "key.json", *files, "-o", "out", *args)
    return run(*command, fails=True).stderr if fails else run_json(*command)


def scores(marks):
    return [student["score"] for student in marks["students"]]


def kinds(marks):
    return [(problem["row"], problem["kind"]) for problem in marks["problems"]]


def table(name="gradebook.csv"):
    with Path("out", name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def folder():
    return {x.as_posix(): x.read_bytes() for x in Path("out").rglob("*") if x.is_file()}


def changed(row, **cells):
    return [cells.get(heading, cell) for heading, cell in zip(HEADER, row, strict=True)]


def one_question(**fields):
    """A key whose only question has these fields."""
    record = dict(id="t/q", parameters={}, prompt="Which?", traps={}, solution="So.", **fields)
    sheet = {"code": "BCGT", "student": None, "questions": [record]}
    Path("key.json").write_text(json.dumps({"format": 2, "sheets": [sheet]}))


def statements(answer):
    said = {"text": "It is.", "source": "", "why": "It is so.", "correction": ""}
    each = [dict(said, idea=x, true=x in answer.split(", ")) for x in ("I", "II", "III")]
    return {"kind": "statements", "answer": answer, "statements": each}
