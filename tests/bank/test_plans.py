"""Plan files, and the questions that they and selectors lay out."""

import zipfile
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from conftest import BANK, family, flat, run
from lxml import etree

from srmdrill import read_plan
from srmdrill.bank.plan import Entry, Plan
from srmdrill.bank.slots import planned_slots, selected_slots

A, B, C = "select/bic", "exhaustive/all", "forward/to-size"
ONE = f'[[question]]\nfrom = "{A}"\n'


def plan(text):
    Path("p.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return "p.toml"


def test_the_example_works_as_it_is_and_replaces_nothing():
    run("plan", "mid.toml")
    read = read_plan("mid.toml")
    slots = planned_slots(BANK, read, 1)
    assert (read.title, read.date) == ("Midterm", "5 March 2027")
    assert [x.points for x in slots] == [3, 1, 1, 1.5, 2]
    assert [x.choice for x in slots] == [False, True, True, True, False]
    assert [x.section[:6] for x in slots] == ["Part A", "", "", "Part B", ""]
    assert (BANK.is_concept(slots[3].id), BANK.area_of(slots[3].id)) == (True, "trees")
    assert "would replace" in run("plan", "mid.toml", fails=True).stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no questions. Start each with the line [[question]]"),
        (f'[question]\nfrom = "{A}"', "question: questions take two pairs of brackets"),
        (f'\n[[questions]]\nfrom = "{A}"', "line 2: questions: there is no such key. Did you mean"),
        (ONE + "point = 2", "line 3: point: there is no such key. Did you mean points"),
        (ONE + 'place = "x"', "line 3: place: there is no such key"),
        (ONE + 'title = "T"', "line 3: title: this is for the whole plan. Move it above"),
        ("points = 2\n" + ONE, "line 1: points: this is for one question. Move it below"),
        *(
            (f"{ONE}{ONE}points = {x}", "line 5: points: this has to be a number from 0.01")
            for x in ('"3"', 0, -1, 1001, "nan", "inf", 0.333, "true", 10**30)
        ),
        *((f"{ONE}count = {x}", "line 3: count: this has to be a whole") for x in (0, 1.5, 101)),
        (f"{ONE}count = 60\n" * 2, "count: a plan has up to 100 questions"),
        (ONE + 'choice = "yes"', "line 3: choice: this has to be true or false"),
        (ONE + "[[question]]\npoints = 2", "line 3: from: this question does not say"),
        (ONE + "[[question]]\nfrom = []", "line 4: from: this has to be a selector"),
        (ONE + '[[question]]\n\nfrom = "foward"', "line 5: from: There is no question, topic"),
        ('question = [{ from = "foward" }]', "[[question]] number 1: from: There is no"),
        (f'[[question]]\nfrom = ["{A}", "kind:concept"]', "line 2: from: No question of that"),
        ("[[question]]\nfrom = “forward”", "(at line 2, column 8). Text needs straight quotes"),
        (ONE + "choice = True", "(at line 3, column 10). Write true or false, in small"),
        (ONE + "points = 1,5", "Write a decimal with a point"),
        (ONE + "points = .5", "Write a decimal with a point"),
        ("date = 3/5/2027\n" + ONE, "(at line 1, column 9). Write a date as 2027-03-05"),
        (ONE[1:].replace("]]", "]") * 2, "(at line 3, column 10). A question takes two pairs"),
        (ONE + 'from = "forward"', "(at line 3, column 17). A key can be set only once"),
        ("seed = 5\n" + ONE, "line 1: seed: this is no part of a plan. Remove it, and give"),
        ('[[question]]\nfrom = "trees, knn"', 'go in a list: from = ["trees", "knn"]'),
        ('[[question]]\nfrom = "mine/trees/gini.toml"', "line 2: from: give a question's id"),
        (f'[[question]]\nfrom = "{C} p=10"', "on a line like: pin = { p = 12 }"),
        (ONE + "level = 4", "line 3: level: this has to be 1, 2 or 3"),
        (ONE + "level = 3", "line 2: from: No question of that level"),
        *((f"{ONE}room = {x}", "line 3: room: this has to be a number") for x in (-1, 16, "nan")),
        *((f"{ONE}pin = {x}", "line 3: pin: this has to be") for x in (3, "{ p = true }")),
        (f'[[question]]\nfrom = "{C}"\npin.pp = 3', "line 3: pin: no question here has a param"),
        (f'[[question]]\nfrom = "{C}"\npin.count_start = 2', "must be 0 or 1, not 2"),
        (f'[[question]]\nfrom = "{C}"\npin.p = [1, 2]', "must be a whole number"),
        (f'[[question]]\nfrom = "{C}"\npin = {{ p = 3, q = 9 }}', "draws no question with these"),
        ('[[question]]\nfrom = "kind:concept"\npin.form = [1]', 'has the forms "list", "four"'),
        ('instructions = "a ` b"\n' + ONE, "line 1: instructions: a backtick"),
        ("date = 09:00:00\n" + ONE, "line 1: date: this has to be a date"),
        ('title = "é"'.encode("cp1252"), "Save it again as UTF-8"),
        ("#" * 100_001, "over 100,000 bytes"),
    ],
    ids=lambda x: str(x)[-30:],
)
def test_a_faulty_plan_names_the_place_and_writes_nothing(text, message):
    for command in (["export", "moodle"], ["worksheet"]):
        error = flat(run(*command, "--plan", plan(text), "-o", "out", fails=True).stderr)
        assert message in error
        assert "p.toml" in error
        assert not Path("out").exists()


def test_a_plan_as_windows_saves_it():
    text = f'instructions = """\nOne.\n\nTwo."""\n{ONE}points = 2.0\n'
    clean = read_plan(plan(text))
    assert read_plan(plan(text.replace("\n", "\r\n").encode("utf-8-sig"))) == clean
    assert repr(planned_slots(BANK, clean, 1)[0].points) == "2"


def test_entries_keep_their_order_and_repeat_no_family_needlessly():
    rng, forward = Random(1), BANK.ids("forward")
    for seed in range(30):
        entries = [Entry("forward", rng.randint(1, 3)), Entry(C), Entry("forward"), Entry(A, 2)]
        rng.shuffle(entries)
        ids = [x.id for x in planned_slots(BANK, Plan(entries), seed)]
        sources = [x.source for x in entries for _ in range(x.count)]
        assert all(id.startswith(x) for id, x in zip(ids, sources, strict=True))
        assert max(Counter(x for x in ids if x in forward).values()) == 1


def test_a_question_s_form_comes_before_the_plan_s_and_that_before_the_option():
    entries = [Entry(A, choice=False), Entry(A, choice=True), Entry(A)]
    for own, option, last in ((None, True, True), (False, True, False), (True, False, True)):
        slots = planned_slots(BANK, Plan(entries, choice=own), 1, option)
        assert [x.choice for x in slots] == [False, True, last]


@pytest.mark.parametrize(
    ("selectors", "n", "ids"),
    [
        ([A, B, C], None, [A, B, C]),
        ([A, A, A], None, [A, A, A]),
        ([C, A.upper(), C], 3, [C, A, C]),
        ([A, B], 5, [A, A, A, B, B]),
        ([A, B, C], 2, [A, B]),
        ([A], None, [A] * 10),
        ([A, "forward", C, B], 7, [A, *(x for x in BANK.ids("forward") if x != C), C, B]),
    ],
)
def test_families_are_asked_as_named(selectors, n, ids):
    assert [x.id for x in selected_slots(BANK, selectors, n, 1)] == ids


def test_points_order_and_form_reach_both_exports():
    text = 'title = "Mid"\ninstructions = "No <b>notes</b>."\n' + ONE + "points = 2.5\n"
    plan(text + f'[[question]]\nfrom = "{B}"\ncount = 2\nchoice = true\npoints = 3\n')
    run("export", "moodle", "--plan", "p.toml", "--seed", 1, "-o", "m.xml")
    pools = {}
    for each in etree.parse("m.xml").getroot().iter("question"):
        if each.get("type") == "category":
            pool = pools[each.findtext("category/text")] = []
        else:
            pool.append(
                (each.get("type"), each.findtext("defaultgrade"), each.findtext("answer/text"))
            )
    assert {name: {x[:2] for x in pool} for name, pool in pools.items()} == {
        "top/Mid": {("description", "0")},
        f"top/Mid/Q1 {A.replace('/', '//')} (2.5 points)": {("numerical", "2.5")},
        f"top/Mid/Q2 {B.replace('/', '//')} (3 points)": {("multichoice", "3")},
        f"top/Mid/Q3 {B.replace('/', '//')} (3 points)": {("multichoice", "3")},
    }
    run("export", "canvas", "--plan", "p.toml", "--seed", 1, "-o", "c.zip")
    with zipfile.ZipFile("c.zip") as archive:
        quiz, meta = (etree.fromstring(archive.read(x)) for x in archive.namelist()[:2])
    assert [x.text for x in quiz.iter("{*}points_per_item")] == ["2.5", "3", "3"]
    assert meta.findtext("{*}points_possible") == "8.5"
    assert meta.findtext("{*}description") == "<p>No &lt;b&gt;notes&lt;/b&gt;.</p>"


def test_pools_of_one_family_share_no_variant():
    family('[parameters]\nn = { from = 1, to = 5 }\n[steps]\nanswer = "n"', "Copy {{ n }}.")
    options = ["--bank", "bank", "-o", "m.xml"]
    run("export", "moodle", "t/q", "t/q", *options)
    keys = etree.parse("m.xml").xpath("//answer[@fraction = 100]/text/text()")
    assert sorted(keys) == [*"12345"]
    assert "more often" in run("export", "moodle", *["t/q"] * 6, *options, fails=True).stderr


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("worksheet p.toml -o out", "Put --plan before it"),
        ("worksheet forward class.CSV -o out", "Put --roster before it"),
        ("export moodle p.toml -o out", "Put --plan before it"),
        ("export moodle class.csv -o out", "There is no question"),
        ("export moodle forward -o out.zip", "For Moodle, end the file's name in .xml"),
        ("export Canvas forward -o out.XML", "For Canvas, end the file's name in .zip"),
    ],
)
def test_a_file_in_the_wrong_place_is_told_where_it_goes(command, message):
    assert message in flat(run(*command.split(), fails=True).stderr)
    assert not list(Path().glob("out*"))


@pytest.mark.parametrize("tables", ["true", "false"])
def test_an_export_says_that_it_lacks_the_tables(tables):
    options = ["--plan", plan(f"tables = {tables}\n{ONE}"), "--variants", 1, "-o", "q.xml"]
    assert ("srmdrill tables" in run("export", "moodle", *options).stderr) == (tables == "true")
