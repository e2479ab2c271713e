"""Four statements, about a drawn plot, on each way from the bank to a mark."""

import json
import re
import zipfile
from pathlib import Path

import pytest
from conftest import BANK, flat, run, run_json
from lxml import etree

from srmdrill.questions import hands

POOL = "simple/scatter-ideas"


@pytest.fixture(autouse=True)
def only_fours(monkeypatch):
    for name, form in hands.FORMS.items():
        monkeypatch.setitem(hands.FORMS, name, form._replace(share=name == "four"))


def flags(record):
    return "".join("T" if each["true"] else "F" for each in record["statements"])


def last_backwards(record):
    return flags(record)[:3] + {"T": "F", "F": "T"}[flags(record)[3]]


def test_in_the_terminal():
    record = json.loads(run("generate", POOL, "-n", 1, "--seed", 4).stdout)
    typed = f"{flags(record)[:3]}\n{last_backwards(record)}\n"
    shown = flat(run("quiz", POOL, "-n", 1, "--seed", 4, input=typed).stdout)
    assert "List all the true statements" in shown
    assert re.findall(r"(\w+)\. \w+, and you had it backwards", shown) == ["IV"]
    assert f"In truth: - {record['statements'][3]['rule']}" in shown


def test_on_paper_and_in_marking():
    run("worksheet", POOL, "-n", 2, "--seed", 1, "--format", "md", "-o", ".")
    (sheet,) = json.loads(Path("key.json").read_bytes())["sheets"]
    first, second = sheet["questions"]
    assert Path("worksheet.md").read_text("utf-8").count("IV.") == 2
    row = f"Ada,{sheet['code']},{flags(first)},{last_backwards(second)}"
    Path("answers.csv").write_text(f"name,code,Q1,Q2\n{row}\n")
    assert run_json("mark", "key.json", "answers.csv", "-o", "out")["students"][0]["score"] == 1
    report = etree.HTML(Path("out/report.html").read_bytes())
    assert report.xpath("//*[@id='ideas']//td")[0].text.strip() == second["statements"][3]["rule"]


def test_a_spreadsheet_s_decimal_is_a_list():
    assert BANK[POOL].draw(1).kind.restored("1.4") == "1, 4"


def assert_is_right(question, choices, right):
    """The choice that earns the mark lists the statements that the solution calls true."""
    true = re.findall(r"\b([IV]+)\.\s*True", re.sub("<.*?>", " ", question))
    listed = [re.findall(r"\b[IV]+\b", choice) for choice in choices[:4]]
    assert len(re.findall(r"\b[IV]+\.\s*(?:True|False)", re.sub("<.*?>", " ", question))) == 4
    assert len(choices) == 5
    assert right == [*listed, true].index(true)


def test_in_moodle():
    run("export", "moodle", POOL, "--variants", 8, "--seed", 1, "-o", "pool.xml")
    questions = etree.parse("pool.xml").xpath("question[@type = 'multichoice']")
    assert len(questions) == 8
    for each in questions:
        right = each.xpath("answer/@fraction").index("100")
        choices = each.xpath("answer/text/text()")
        assert_is_right(each.findtext("generalfeedback/text"), choices, right)


def test_in_canvas():
    run("export", "canvas", POOL, "--variants", 8, "--seed", 1, "-o", "pool.zip")
    with zipfile.ZipFile("pool.zip") as archive:
        (quiz,) = [x for x in map(archive.read, archive.namelist()) if b"<questestinterop" in x]
    items = etree.fromstring(re.sub(rb' xmlns="[^"]*"', b"", quiz)).xpath("//item")
    assert len(items) == 8
    for each in items:
        (ident,) = each.xpath(".//respcondition[setvar = 100]//varequal/text()")
        right = each.xpath(".//response_label/@ident").index(ident)
        (solution,) = each.xpath("itemfeedback[@ident = 'general_fb']//mattext/text()")
        assert_is_right(solution, each.xpath(".//response_label//mattext/text()"), right)
