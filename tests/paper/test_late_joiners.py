"""Adding to a class set changes nothing that is already out."""

import json
import shutil
from pathlib import Path
from random import Random

import pytest
from conftest import ROOT, family, flat, run, run_json
from test_worksheets import contents, make

from srmdrill import SrmdrillError
from srmdrill.paper.joining import seated
from srmdrill.paper.keyfile import Sheet
from srmdrill.tables.students import Student

CLASS = ["Ann Lee,1", "Bo Diaz,2", "Cy Ito,3", "Di Roy,4"]
SET = ["forward", "-n", 3, "--title", "Mid", "--format", "md"]


def roster(*rows):
    Path("r.csv").write_text("\n".join(["name,id", *rows]))
    return "--roster", "r.csv"


def add(*args, fails=False):
    return flat(run("worksheet", "--add", *args, "-o", "out", fails=fails).stderr)


@pytest.mark.parametrize("seed", range(5))
def test_wherever_rows_are_put_or_removed_every_sheet_stays(seed):
    rng, rows = Random(seed), [*CLASS]
    sheets = make(*SET, "--choice", "--seed", seed, *roster(*rows))
    for i, new in enumerate(["Eve Fox,5", "Ann Lee,6"], 1):
        before = contents("out")
        rows.pop(rng.randrange(len(rows)))
        rows.insert(rng.randint(0, len(rows)), new)
        *old, late = make("--add", *[*SET, "--choice"] * (seed % 2), *roster(*rows))
        assert old == sheets
        assert f"{late['student']},{late['roster']['id']}" == new
        assert late["code"] not in {x["code"] for x in old}
        at = rows.index(new)
        beside = [
            x
            for x in old
            if any(f",{x['roster']['id']}" in y for y in rows[max(at - 1, 0) : at + 2])
        ]
        for other in beside:
            for a, b in zip(late["questions"], other["questions"], strict=True):
                assert a["id"] == b["id"]
                assert a["answer"] != b["answer"]
                assert a["letter"] != b["letter"]
        changed = {path.name for path, x in contents("out").items() if before.get(path) != x}
        assert changed == {
            f"worksheet-added-{i}.md",
            f"key-added-{i}.md",
            "key.json",
            "responses.csv",
        }
        printed = Path(f"out/worksheet-added-{i}.md").read_text()
        assert (printed.count("Sheet code"), late["code"] in printed) == (1, True)
        sheets = [*old, late]
    assert len(Path("out/responses.csv").read_text().splitlines()) == 7
    before = contents("out")
    assert "nothing was written" in add(*roster(*rows))
    assert contents("out") == before


def test_the_refusal_says_how_and_typed_answers_and_marks_last():
    ann, *_ = make(*SET, *roster(*CLASS))
    answers = ",".join(x["answer"] for x in ann["questions"])
    table = Path("out/responses.csv")
    typed = table.read_bytes().replace(
        f"{ann['code']},,,".encode(), f"{ann['code']},{answers}".encode()
    )
    table.write_bytes(typed)
    run("mark", "out/key.json", table, "-o", "marks")
    again = [*SET, *roster("Eve Fox,5", *CLASS[1:])]
    assert "again with --add" in run("worksheet", *again, "-o", "out", fails=True).stderr
    assert "kept in the key: Ann Lee" in add(*again)
    assert table.read_bytes() == typed
    late = Path("out/responses-added-1.csv")
    (row,) = late.read_text().splitlines()[1:]
    eve = json.loads(Path("out/key.json").read_text())["sheets"][-1]
    late.write_text(late.read_text().replace(row, f"{row[:-2]}{eve['questions'][0]['answer']},,"))
    students = run_json("mark", "out/key.json", late, "-o", "marks")["students"]
    assert {x["name"]: x["score"] for x in students if x["score"]} == {"Ann Lee": 3, "Eve Fox": 1}


def test_a_new_sheet_has_the_plan_and_the_key_s_corrections_stay():
    run("plan", "p.toml")
    make("--plan", "p.toml", "--format", "html", "--separate", *roster(*CLASS[:1]))
    Path("p.toml").unlink()
    key = json.loads(Path("out/key.json").read_text())
    key["sheets"][0]["questions"][0] |= {"answer": "1.25", "points": 4}
    Path("out/key.json").write_text(json.dumps(key))
    old, new = make("--add", *roster(*CLASS[:2]))
    assert old["questions"][0]["answer"] == "1.25"
    assert [x.get("points", 1) for x in new["questions"]] == [4, 1, 1, 1.5, 2]
    page = Path(f"out/sheets/bo-diaz-{new['code'].lower()}.html").read_text()
    assert all(x in page for x in ("5 March 2027", "9.5 points", "Part B", "calculator"))


def test_a_set_without_names_grows_to_the_number_asked():
    sheets = make(*SET, "--versions", 2)
    for wrong in (["--versions", 2], roster(*CLASS)):
        assert "--versions 3" in add(*wrong, fails=True)
    grown = make("--add", "--versions", 4)
    assert (grown[:2], len(grown)) == (sheets, 4)


def test_a_set_from_the_release_grows_and_its_marks_fit():
    shutil.copytree(ROOT / "tests/data/format-1/marked", "old")
    (key,) = Path("old").rglob("key.json")
    marks = run_json("mark", key, "-o", "old/marks")["students"]
    sheets = json.loads(key.read_text())["sheets"]
    *old, new = make("--add", *roster("Eve Fox,987"), "--format", "md", folder=key.parent)
    assert [x["code"] for x in old] == [x["code"] for x in sheets]
    assert [x["id"] for x in new["questions"]] == [x["id"] for x in old[0]["questions"]]
    assert run_json("mark", key, "-o", "old/marks")["students"] == marks


def test_what_cannot_match_the_set_is_refused():
    assert "has no key.json" in add(*roster(*CLASS), fails=True)
    family('[parameters]\nn = { from = 1, to = 50 }\n[steps]\nanswer = "n"', "Copy {{ n }}.")
    make("--bank", "bank", "-n", 2, "--seed", 1, "--format", "md", *roster(*CLASS[:2]))
    before, new = contents("out"), [*roster(*CLASS), "--bank", "bank"]
    for args, message in (
        (new[:2], "Add each --bank"),
        (new[2:], "Give the class with --roster"),
        ([*new, "--seed", 2], "another seed"),
        ([*new, "--title", "Resit"], "another title"),
        ([*new, "-n", 3], "other questions"),
        ([*new, "--force"], "not both"),
    ):
        assert message in add(*args, fails=True)
    assert contents("out") == before


def test_replacing_a_set_says_which_key_marks_it_and_what_is_left_over():
    old = make(*SET, *roster(*CLASS[:2]))
    add(*roster(*CLASS[:3]))
    again = ["worksheet", *SET, "--seed", 1, *roster(*CLASS), "--force", "-o", "out"]
    told = flat(run(*again).stderr)
    assert f"already out with {Path('out/key-kept-1.json')}" in told
    assert "use --add in place of --force" in told
    assert json.loads(Path("out/key-kept-1.json").read_bytes())["sheets"][:2] == old
    assert all(f"{x}-added-1.md is from an earlier run" in told for x in ("key", "worksheet"))
    assert "already out" not in flat(run(*again).stderr)


def seats(old, new):
    def students(text):
        return [Student(*each.split(":")) for each in text.split(";")]

    sheets = [Sheet(str(i), x.name, [], x) for i, x in enumerate(students(old))]
    return "".join(x.code if isinstance(x, Sheet) else "+" for x in seated(sheets, students(new)))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Ann Lee;Bo Diaz", "diaz, bo;Cy;Ann Lee", "1+0"),
        ("Ann Lee;Ann Lee", "Ann Lee;Ann Lee;Ann Lee", "01+"),
        ("Ann Lee:0041", "Ann Lee:42;Ann Lee:41", "+0"),
        ("Ann Lee:41", "Ann Lee;Ann Lee:41", "+0"),
        ("Ann Lee", "Ann Lee:41", "0"),
        ("Ann Lee:41", "Ann Smith:41", "0"),
        ("Ann Lee:1;Ann Lee:2", "Ann Lee:1;Anne Lee:2", "01"),
        ("Ann Lee::home@x.org", "Bo Lee::home@x.org;Ann Lee::home@x.org", "+0"),
    ],
)
def test_students_are_known_by_id_and_then_by_name(old, new, expected):
    assert seats(old, new) == expected


@pytest.mark.parametrize(
    "new", ["Ann Lee:1;Cy Ito:2;Bo Lee:3", "Ann Lee:1;Cy Lee:2;Bo Lee:3", "Cy Ito:1"]
)
def test_rows_that_were_numbered_again_are_refused(new):
    with pytest.raises(SrmdrillError, match="was printed for"):
        seats("Ann Lee:1;Bo Lee:2", new)


def test_a_corrected_name_or_a_new_id_reaches_the_key_and_the_marks():
    Path("names.csv").write_text("name\nAnn Lee\nBo Daiz")
    ann, bo = make(*SET, "--roster", "names.csv")
    assert f"Sheet {ann['code']} is now for Ann Lee, 1, and was for Ann Lee." in add(
        *roster("Ann Lee,1", "Bo Daiz,2")
    )
    Path("a.csv").write_text(f"name,Q1,Q2,Q3\nBo Daiz,{bo['questions'][0]['answer']},,")
    run("mark", "out/key.json", "a.csv", "-o", "marks")
    assert "is now for Bo Diaz, 2, and was for Bo Daiz, 2." in add(*roster(*CLASS[:2]))
    assert Path("out/responses.csv").read_text().split() == (
        f"name,id,code,Q1,Q2,Q3 Ann Lee,1,{ann['code']},,, Bo Diaz,2,{bo['code']},,,".split()
    )
    [student] = run_json("mark", "out/key.json", "-o", "marks")["students"]
    assert (student["name"], student["id"], student["score"]) == ("Bo Diaz", "2", 1)
    assert "nothing was written" in add(*roster(*CLASS[:2]))


@pytest.mark.parametrize("second", [{"email": "al@example.edu"}, {"login": "alee"}])
def test_a_wholly_new_name_keeps_its_sheet_when_two_identifiers_agree(second):
    sheet = Sheet("BCDF", "Ann Lee", [], Student(name="Ann Lee", id="1", **second))
    assert seated([sheet], [Student(name="Anne Leigh", id="1", **second)]) == [sheet]
    with pytest.raises(SrmdrillError, match="was printed for Ann Lee"):
        seated([sheet], [Student(name="Anne Leigh", id="1")])
