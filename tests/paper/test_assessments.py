"""A plan, named families and a mock exam on paper, and a file for each student."""

from pathlib import Path

import pytest
from conftest import BANK, POOLS, ROOT, generate, run
from test_worksheets import NASTY, letters, make, pages, text_of

from srmdrill.paper.outline import FORMATS

PLAN = f"""
title = "Midterm"
date = 2027-03-05
instructions = '''
No notes. {NASTY}

- Use `sqrt(x)`.
'''
tables = true

[[question]]
section = '{NASTY}'
from = "select/bic"
points = 2.5

[[question]]
section = "Part B"
from = "exhaustive/all"
choice = true

[[question]]
section = "Part B"
from = "exhaustive/all"
points = 3
"""


@pytest.mark.parametrize("format", FORMATS)
def test_a_plan_reaches_the_sheet_and_the_key(format):
    Path("p.toml").write_text(PLAN)
    for sheet in make("--plan", "p.toml", "--versions", 2, "--seed", 1, "--format", format):
        asked = [(x["id"], x.get("points", 1), "choices" in x) for x in sheet["questions"]]
        assert asked == [
            ("select/bic", 2.5, False),
            ("exhaustive/all", 1, True),
            ("exhaustive/all", 3, False),
        ]
        assert sheet["questions"][1]["parameters"] != sheet["questions"][2]["parameters"]
    paper, key = (text_of(Path(f"out/{name}.{format}")) for name in ("worksheet", "key"))
    rest = paper
    for each in ("Midterm", "5 March 2027", "6.5 points", "No notes.", "2.5 points", "Part B"):
        assert each in rest
        rest = rest.partition(each)[2]
    assert rest.index("1 point") < rest.index("3 points") < rest.index("Chi-square")
    assert paper.count("Part B") == paper.count("12.7062") == 2  # t with 1 df, at 0.975.
    assert paper.count(NASTY) == 4 or format == "md"
    assert all(x in key for x in ("6.5 points", "select/bic, 2.5 points"))
    assert "count_start" not in key.replace("\\", "")


@pytest.mark.parametrize("choice", ["true", "false"])
def test_statements_have_the_plan_s_form_on_every_sheet(choice):
    Path("p.toml").write_text(f'[[question]]\nfrom = "kind:concept"\ncount = 3\nchoice = {choice}')
    sheets = make("--plan", "p.toml", "--versions", 12, "--seed", 1, "--format", "md")
    assert {"choices" in x for sheet in sheets for x in sheet["questions"]} == {choice == "true"}


def test_a_plan_takes_no_other_questions():
    run("plan", "p.toml")
    for more in (["-n", 3], ["--exam"], ["forward"]):
        error = run("worksheet", "--plan", "p.toml", *more, "-o", "out", fails=True).stderr
        assert "A plan names its own questions" in error


@pytest.mark.parametrize("format", FORMATS)
def test_a_layout_that_would_leave_part_of_a_plan_off_is_refused(format):
    Path("p.toml").write_text(PLAN)
    old = ["--templates", ROOT / "tests/data/format-1/layouts", "--format", format]
    error = run("worksheet", "--plan", "p.toml", *old, "-o", "out", fails=True).stderr
    assert "does not print `instructions`" in error


def test_a_family_named_three_times_is_asked_three_times():
    named = ["select/bic", "forward/to-size", "select/bic", "select/bic"]
    (sheet,) = make(*named, "--format", "md", "--seed", 1)
    assert [x["id"] for x in sheet["questions"]] == named
    assert len({x["prompt"] for x in sheet["questions"]}) == 4
    assert "point" not in text_of(Path("out/key.md"))


def test_no_idea_comes_twice_on_a_sheet_while_the_pool_has_others():
    largest = max(POOLS, key=lambda id: len(BANK.skills(id)))
    for sheet in make(*[largest] * 2, "--versions", 20, "--format", "md", "--seed", 1):
        ideas = [x["idea"] for question in sheet["questions"] for x in question["statements"]]
        assert len(ideas) == len({*ideas})


def test_a_mock_exam_is_the_paper_of_its_seed_with_the_tables():
    first, second = make("--exam", "--seed", 7, "--versions", 2, "--grid-only")
    paper = generate("--exam", "--seed", 7)
    assert len(paper) == 35
    for printed, other, each in zip(first["questions"], second["questions"], paper, strict=True):
        assert printed.items() >= each.items()
        assert other["id"] == each["id"]
        assert other["letter"] != each["letter"]
    own = [x for x in pages("out/worksheet.pdf") if f"Sheet {first['code']}" in x]
    assert "210 minutes for 35 questions" in own[0]
    for page, figure in zip(own[-3:], (".9750", "12.7062", "3.841"), strict=True):
        assert figure in page


@pytest.mark.parametrize("format", FORMATS)
def test_a_file_for_each_student_holds_their_sheet_alone(format):
    Path("r.csv").write_text("name,id\nAnn Lee,71\nAnn Lee,72\n../Zoë Bo,73\n")
    options = ["exhaustive/all", "-n", 1, "--roster", "r.csv", "--separate", "--format", format]
    sheets = make(*options, "--seed", 1)
    assert len([*Path("out/sheets").iterdir()]) == 3
    for sheet, stem in zip(sheets, ("ann-lee", "ann-lee", "zoe-bo"), strict=True):
        text = text_of(Path(f"out/sheets/{stem}-{sheet['code'].lower()}.{format}"))
        assert letters(sheet["questions"][0]["prompt"][:90]) in letters(text)
        assert [x["code"] in text for x in sheets] == [x is sheet for x in sheets]
        assert [f"({x['roster']['id']})" in text for x in sheets] == [x is sheet for x in sheets]
        assert "If they wrote" not in text
        assert sheet["questions"][0]["answer"] not in text.replace(",", "").split()
    Path("out/sheets/notes.txt").write_text("Mine")
    codes = {x["code"].lower() for x in make(*options, "--seed", 2, "--force")}
    assert {x.stem[-4:] for x in Path("out/sheets").iterdir()} == {*codes, "otes"}
