"""Answer pages need no library for scanning, and tell nothing about the answers."""

import json
from collections import defaultdict
from itertools import combinations
from math import dist
from pathlib import Path

import pytest
from conftest import BANK, family, run
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdfium2 import PdfDocument

from srmdrill.grading.record import UNDETERMINED
from srmdrill.paper.bubbles import ID, PAPERS, Field, Layout, Numbers, fields_of, lay_out
from srmdrill.scanning.answers import Ink, Mark, read_answer, read_grid


def printed(*options, folder="set"):
    run("worksheet", *options, "--bubbles", "--grid-only", "-o", folder)
    return json.loads(Path(folder, "key.json").read_text())


def columns(key, question):
    found = defaultdict(str)
    for each in (x for x in key["bubbles"] if x["question"] == question):
        found[each["column"]] += each["value"]
    return found


def test_each_bubble_is_printed_where_the_key_says_and_pages_follow_its_order():
    key = printed("forward/to-size", "pca", "-n", 6, "--versions", 3, "--seed", 1)
    document = PdfDocument("set/answer-pages.pdf")
    texts = [page.get_textpage().get_text_range() for page in document]
    assert all(sheet["code"] in text for sheet, text in zip(key["sheets"], texts, strict=True))
    pixel = document[0].render(4, grayscale=True).to_pil().getpixel
    for each in [*key["id_bubbles"], *key["bubbles"]]:
        x, y, radius = (4 * each[name] for name in ("x", "y", "radius"))
        assert pixel((x, y)) == 255
        assert max(pixel((x - radius, y)), pixel((x, y + radius))) < 128


def test_a_letter_has_one_column_and_every_number_has_the_same_grid():
    key = printed("budget/max-q-forward", "volatility/arch", "--versions", 2, "--seed", 1)
    assert columns(key, 1) == columns(key, 2) == dict.fromkeys(range(1, 9), "-.0123456789")
    key = printed("forward/to-size", "-n", 1, "--choice", folder="choices")
    assert columns(key, 1) == {1: "ABCDE"}


def test_a_long_answer_widens_every_grid_and_a_fraction_adds_its_stroke():
    family('[parameters]\nn = { from = 1, to = 1 }\n[steps]\nanswer = "123456790 * n / 7"')
    key = printed("t/q", "forward/to-size", "--bank", "bank", "--bank", "builtin")
    assert key["sheets"][0]["questions"][0]["answer"] == "123456790/7"
    assert columns(key, 1) == columns(key, 2)
    assert [x[0] for x in columns(key, 2).values()] == ["-", *"/" * 11]


def test_an_answer_too_long_for_any_grid_is_refused():
    family('[parameters]\nn = { from = 45, to = 45 }\n[steps]\nanswer = "10^n"')
    result = run("worksheet", "--bank", "bank", "-n", 1, "--bubbles", "-o", "set", fails=True)
    assert "46 characters" in result.output
    assert not Path("set").exists()


FIELDS = st.sampled_from(
    [
        Field("number"),
        Field("undetermined"),
        Field("letter", options=(*"ABCDE",)),
        Field("word", options=("reject", "do not reject")),
        Field("names", options=(*"PQRSTUV",)),
        Field("statements", options=("I", "II", "III")),
    ]
)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(FIELDS, min_size=1, max_size=3).map(tuple), min_size=1, max_size=25),
    st.sampled_from([8, 12, 16, 32]),
    st.sampled_from([*PAPERS]),
)
def test_grids_stay_on_the_page_and_apart_and_each_page_asks_for_the_id(sheet, width, paper):
    grids = Layout(lay_out([sheet], Numbers(width), paper, with_id=True)).grids(sheet)
    assert [x.field for x in grids if x.question] == [x for fields in sheet for x in fields]
    assert [x.page for x in grids if x.field == ID] == sorted({x.page for x in grids})
    for x in (each for grid in grids for each in grid.bubbles):
        assert 30 < x.x < PAPERS[paper][0] - 22
        assert 85 < x.y < PAPERS[paper][1] - 85
    for a, b in (pair for pair in combinations(grids, 2) if pair[0].page == pair[1].page):
        assert a.box[2] <= b.box[0] + 1 or a.box[3] <= b.box[1] or b.box[2] <= a.box[0]
    for a, b in combinations(grids[-1].bubbles[:30], 2):
        assert dist((a.x, a.y), (b.x, b.y)) > 12


def marks_for(question, value, grids):
    """Fill in a value as the page's instructions say to."""
    if question.choices:
        return [grids[0].columns[0][question.choices.index(value)]]
    if value == UNDETERMINED:
        return grids[-1].bubbles
    if question.kind in ("names", "statements"):
        rows = zip(grids[0].field.options, grids[0].columns, strict=True)
        return [column[name not in value.split(", ")] for name, column in rows]
    marks = []
    for text, grid in zip(value.strip("()").split(", "), grids, strict=False):
        if words := grid.field.options:
            marks.append(grid.columns[0][words.index(text)])
        else:
            marks += (x for i, c in enumerate(text) for x in grid.columns[i] if x.value == c)
    return marks


@pytest.mark.parametrize("id", BANK)
def test_every_answer_and_trap_of_the_bank_can_be_filled_in(id):
    variant, numbers = BANK[id].draw(seed=3), Numbers()
    numbers.allow(question := variant.diagnosis)
    sheet = [fields_of(question)]
    grids = Layout(lay_out([sheet], numbers, "a4", with_id=False)).grids(sheet)
    traps = {} if question.statements else question.traps
    for value in (question.answer, *traps.values()):
        if question.choices and value not in question.choices:
            continue
        ink = Ink(dict.fromkeys(marks_for(question, value, grids), Mark(0.9)))
        reading = read_answer(grids, [read_grid(grid, ink) for grid in grids])
        assert variant.grade(reading.text) == variant.grade(value)
        assert variant.grade(reading.text).verdict != "unreadable"
    for doubt in ("two marks", "page missing", "not a number", "a part left blank"):
        assert variant.grade(f"? {doubt}").verdict == "unreadable"


def test_a_sheet_with_an_answer_page_does_not_ask_for_a_sum():
    code = printed("forward/to-size", "-n", 1, "--seed", 1)["sheets"][0]["code"]
    run("worksheet", "--reprint", code, "-o", "set")
    for name in ("worksheet.pdf", f"reprints/{code.lower()}.pdf"):
        text = PdfDocument(f"set/{name}")[0].get_textpage().get_text_range()
        assert "as a number" in text
        assert "sum" not in text.split()
