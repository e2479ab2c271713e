"""Every command, small and large, as a whole process."""

import csv
import json
import os
import random
import sqlite3
from contextlib import closing
from pathlib import Path

from measure import importing, srmdrill, table, with_workers

GIVEN = "forward/to-size p=10 q=4 count_start=0"


def class_of(students):
    """Write a key for `students` sheets of 20 questions, and answers typed in several ways."""
    folder, rng = f"class{students}", random.Random(1)
    if not Path(folder).exists():
        sheets = min(students, 1000)
        srmdrill(f"worksheet -n 20 --versions {sheets} --seed 1 --format md -o {folder}", runs=1)
        key = json.loads(Path(folder, "key.json").read_bytes())["sheets"]
        with Path(folder, "answers.csv").open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["name", "code", *(f"Q{i}" for i in range(1, 21))])
            for i in range(students):
                sheet = key[i % sheets]
                answers = [typed(question, rng) for question in sheet["questions"]]
                writer.writerow([f"Student {i}", sheet["code"], *answers])
    return f"{folder}/key.json {folder}/answers.csv"


def typed(question, rng):
    value = rng.choice([question["answer"]] * 8 + list(question["traps"].values()))
    forms = ["{}"] * 6 + ["{} models", "I think it's {}", "{} + 1 - 1"]
    return value if question["kind"] != "number" else rng.choice(forms).format(value)


def long_history(answers):
    """Write a log of `answers`, made by repeating those of a real quiz over two years."""
    os.environ["SRMDRILL_HOME"] = "veteran"
    srmdrill("quiz -n 500 --seed 1 --choice", typed="A\n" * 500, runs=1)
    with closing(sqlite3.connect("veteran/progress.sqlite3")) as db, db:
        rows = db.execute("SELECT * FROM answers").fetchall()
        db.execute("DELETE FROM answers")
        db.executemany(
            f"INSERT INTO answers VALUES ({', '.join('?' * len(rows[0]))})",
            (
                (None, row[1], row[2] - 600 * (answers - i), *row[3:])
                for i, row in enumerate(rows * (answers // len(rows)))
            ),
        )


def jobs():
    few = {"runs": 3}
    yield "`list`", "list", {}
    yield "`learn forward`", "learn forward", {}
    yield "`learn lasso`", "learn lasso", {}
    yield "`learn -o`, the book as PDF", "learn --force -o course.pdf", {"runs": 1}
    yield "`search`", "search hetroscedastic", {}
    yield "`export anki`", "export anki --force -o cards.apkg", {"runs": 1}
    yield "`formulas`, as PDF", "formulas --force -o formulas.pdf", {}
    yield "`tables`", "tables", {}
    yield "`solve`, with a figure", "solve cluster/dendrogram", {}
    yield "`solve`", f"solve {GIVEN}", {}
    yield "`solve`, p = 1,000", "solve exhaustive/at-most p=1000 q=500", {}
    yield "`grade`", f"grade {GIVEN} --answer 1+10+9+8+7", {}
    yield "`quiz`, one question", "quiz -n 1", {"typed": "1+2\n"}
    yield "`quiz --exam`, 35 questions", "quiz --exam", {"typed": "A\n" * 35}
    yield "`generate`, 10", "generate", {}
    yield "`worksheet`, 1 sheet", "worksheet --seed 1 --force -o out", {}
    for format in ("pdf", "html", "md"):
        sheets = f"worksheet --versions 30 --seed 1 --format {format} --force -o out"
        yield f"`worksheet`, 30 sheets, {format}", sheets, {}
    for lms in ("moodle", "canvas"):
        yield f"`export {lms}`, 2 of each family", f"export {lms} --variants 2 -o {lms}", few
    yield "`export moodle --choice`, the same", "export moodle --choice --variants 2 -o moodle", few
    yield "`worksheet --exam`", "worksheet --exam --seed 1 --force -o mock", {}
    yield "`mark`, 30 students", f"mark {class_of(30)}", {}
    yield "`mark -o`, 1,000 students", f"mark {class_of(1000)} -o marks", {"runs": 1}
    yield "`new`", "new bank", {"runs": 1}
    yield "`templates`", "templates layouts", {"runs": 1}
    yield "`check`, 1 question", "check bank", {}
    yield "`check`, the built-in bank", "check", {"runs": 1}
    yield "`progress`", "progress", {}
    long_history(100_000)
    yield "first question after 100,000 answers, rebuilding", "quiz", {"runs": 1}
    yield "first question after 100,000 answers", "quiz", {}
    yield "`review` after 100,000 answers", "review", {}
    yield "`progress` after 100,000 answers", "progress", {}
    yield "`progress --backup`, the same", "progress --backup saved", {"runs": 1}
    os.environ["SRMDRILL_HOME"] = "merged"
    yield "`progress --merge`, the same", "progress --merge saved", {"runs": 1}
    os.environ["SRMDRILL_HOME"] = "home"


def report():
    unit = importing("sympy")
    print(f"One unit, `python -c 'import sympy'`, is {unit:.2f} s.")
    print(
        f"`--help` takes {srmdrill('--help', runs=9).seconds / importing('click'):.1f} times",
        end=" ",
    )
    print("`python -c 'import click'`.\n")
    costs = ((label, srmdrill(arguments, **options)) for label, arguments, options in jobs())
    table(
        ["Job", "Units", "Peak MB"],
        ((label, f"{cost.seconds / unit:.1f}", f"{cost.megabytes:.0f}") for label, cost in costs),
    )


def growth():
    unit = importing("sympy")
    series = {
        "`generate`, variants": ((5_000, 50_000), lambda n: f"generate -n {n} --seed 1"),
        "`worksheet`, PDF sheets with figures": (
            (300, 3000),
            lambda n: f"worksheet --versions {n} --seed 2 -o w{n}",
        ),
        "`export moodle`, variants": (
            (1000, 10_000),
            lambda n: f"export moodle select/cp select/aic --variants {n // 2} -o moodle",
        ),
        "`mark`, students of 20 answers": ((1000, 10_000), lambda n: f"mark {class_of(n)}"),
    }

    def rows():
        for label, (sizes, command) in series.items():
            for size in sizes:
                seconds, megabytes = with_workers(command(size))
                rate = f"{size / seconds:,.0f}"
                yield label, f"{size:,}", f"{seconds / unit:,.1f}", rate, f"{megabytes:.0f}"

    table(["Job", "Size", "Units", "A second", "Peak MB"], rows())
