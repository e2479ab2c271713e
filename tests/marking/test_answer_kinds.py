"""Every kind of answer, from a worksheet to the gradebooks, as people and spreadsheets save it."""

import io
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
import xlsxwriter
from classes import edit_key, kinds, one_question, scores, statements, table, worksheet
from conftest import run, run_json
from savers import save, text, workbook

FIVE = [
    "simple/prediction-interval",
    "multiple/coefficient-se",
    "single-tree/predict",
    "cluster/dendrogram",
    "cluster/k-means",
]
POINTS = dict(zip(FIVE, [1, 2, 4, 8, 0.5], strict=True))


def deal(*args, roster=()):
    return worksheet(*args, "--seed", 3, "--grid-only", roster=roster)


def as_typed_into_cells(rows):
    """A spreadsheet stores as a number whatever looks like one."""

    def stored(cell):
        try:
            return float(cell)
        except ValueError:
            return cell

    return workbook([[*map(stored, row)] for row in rows])


def right(record, way):
    if record["kind"] == "option":
        return [record["letter"], f"({record['letter'].lower()})", record["answer"]][way]
    if record["kind"] == "number":
        return [record["answer"], *record["accept"]][way]
    if record["kind"] == "names":
        return record["answer"].replace(", ", [", ", " and ", " "][way]).lower()
    true = [i for i, each in enumerate(record["statements"], 1) if each["true"]]
    return [
        " and ".join("I" * i for i in true) or "none",
        ",".join(map(str, true)) or "None",
        "".join("FT"[i in true] for i in (1, 2, 3)),
    ][way]


def wrong(record):
    if record["kind"] == "option":
        return "B" if record["letter"] == "A" else "A"
    if record["kind"] == "number":
        return str(Decimal(record["accept"][1]) + Decimal(1).scaleb(-record["places"]))
    return "all" if record["answer"] == "none" else "none"


@pytest.mark.parametrize("how", [text, lambda rows: text(rows, ";"), as_typed_into_cells])
def test_five_kinds_reach_both_gradebooks_with_their_points(how):
    roster = [["name", "id"], *([f"Student {i}", 70 + i] for i in range(12))]
    sheets = deal(*FIVE, "-n", 5, roster=roster)
    edit_key(lambda _, x: x.update(points=POINTS[x["id"]]))
    assert {x["kind"] for sheet in sheets for x in sheet["questions"]} == {
        *("number", "names", "option", "statements")
    }
    rows, expected = [["code", "Q1", "Q2", "Q3", "Q4", "Q5"]], []
    for i, sheet in enumerate(sheets):
        missed = FIVE[i % 6 : i % 6 + 1]
        answers = (wrong(x) if x["id"] in missed else right(x, i % 3) for x in sheet["questions"])
        rows.append([sheet["code"], *answers])
        expected.append(15.5 - sum(map(POINTS.get, missed)))
    marks = run_json("mark", "key.json", save(rows, how), "-o", "out")
    assert (scores(marks), kinds(marks)) == (expected, [])
    assert [(float(x["Score"]), x["Out of"]) for x in table()] == [(x, "15.5") for x in expected]
    assert [float([*x.values()][-1]) for x in table("gradebook-canvas.csv")] == [15.5, *expected]


def option(answer, *others):
    return {"kind": "option", "answer": answer, "choices": [*others, answer]}


def number(answer, places, unit=""):
    return {"kind": "number", "answer": answer, "places": places, "unit": unit}


def outcome(path):
    marks = run_json("mark", "key.json", path, "-o", "out")
    return [kind for _, kind in kinds(marks)] or scores(marks)[0]


@pytest.mark.parametrize(
    ("question", "stored", "format", "shown", "expected"),
    [
        (statements("I, III"), 1.3, "General", "1.3", 1),
        (statements("I, III"), 1.3, "0.00", "1,30", 1),
        (statements("I, III"), 2.3, "General", "2.3", 0),
        (statements("II"), 2, "0.00", "2.00", 1),
        (statements("I, III"), 1.4, "General", "1.4", ["unreadable"]),
        (statements("I, III"), date(2027, 1, 3), "d-mmm", "3-Jan", ["altered"]),
        (statements("I, II, III"), date(2003, 2, 1), "dd.mm.yyyy", "01.02.2003", ["altered"]),
        (statements("I, II, III"), True, "General", "TRUE", ["unreadable"]),
        (option("True", "False"), True, "General", "TRUE", 1),
        (option("True", "False"), False, "General", "FALSE", 0),
        (option("0.50", "0.05"), 0.5, "General", "0.5", 1),
        (option("0.50", "0.05"), 0.05, "General", "0.05", 0),
        (option("5%", "1%"), 0.05, "0.00%", "5.00%", 1),
        (option("830", "940"), 830, "0.00", "830.00", 1),
        (option("March 2027", "May 2027"), "March 2027", "@", "March 2027", 1),
        (number("12.5", 1, "percent"), 0.125, "0.00%", "12.50%", 1),
        (number("12.5", 1, "percent"), 12.5, "0%", "1250%", 0),
        (number("0.125", 3), 0.125, "0.0%", "12.5%", 1),
        (number("0.125", 3), 0.125, "General", "0,125", 1),
        (number("0.00003", 5), 0.00003, "0.00E+00", "3.00E-05", 1),
        (number("-1250.50", 2), -1250.5, "#,##0.00", "-1,250.50", 1),
        (number("1250.50", 2), 1250.5, "$#,##0.00", "$1,250.50", 1),
        (number("-1.128", 3), -1128, "General", "-1128", ["altered"]),
        (number("-5.400", 3), "(5.400)", "@", "(5.400)", ["unreadable"]),
        (number("1.128", 3), 2128, "General", "2128", 0),
        (number("0.30", 2), 0.1 + 0.2, "General", "0.3", 1),
    ],
)
@pytest.mark.parametrize("is_workbook", [True, False])
def test_what_a_spreadsheet_makes_of_a_cell(question, stored, format, shown, expected, is_workbook):
    one_question(**question)
    content = one_cell(stored, format) if is_workbook else text([["name", "Q1"], ["Ann", shown]])
    Path("table").write_bytes(content)
    assert outcome("table") == expected


def one_cell(value, format):
    with xlsxwriter.Workbook(output := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["name", "Ann"])
        sheet.write(0, 1, "Q1")
        sheet.write(1, 1, value, book.add_format({"num_format": format}))
    return output.getvalue()


def test_a_value_that_is_shown_rounded():
    one_question(**number("78.17", 2))
    Path("table").write_bytes(one_cell(78.17, "0"))
    assert outcome("table") == 1
    rows = [["name", "Q1"], ["Ann", "78.2"], ["Bo", "61.0"]]
    assert kinds(run_json("mark", "key.json", save(rows))) == [(2, "rounded")]
    marks = run_json("mark", "key.json", save([*rows, ["Cy", "78.17"]]))
    assert (scores(marks), kinds(marks)) == ([0, 0, 1], [])


def test_statements_do_not_hide_that_the_key_is_another():
    deal("simple/slope", "simple/intercept", "cluster/k-means", "-n", 3)
    edit_key(lambda i, x: x.update(statements("I") | {"choices": []} if i == 3 else {}))
    rows = [["name", "Q1", "Q2", "Q3"], *([name, 9876, 9876, "II"] for name in ("Al", "Bo", "Cy"))]
    assert "another class set" in run("mark", "key.json", save(rows), fails=True).stderr
    assert kinds(run_json("mark", "key.json", save(rows[:2]))) == [(2, "all-wrong")]
