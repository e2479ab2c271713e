import csv
import json
import os
import re
import signal
import subprocess
import sys
import unicodedata
from itertools import pairwise, product
from pathlib import Path
from unicodedata import normalize

import pypdfium2
import pytest
from conftest import ROOT, SUBSETS, flat, needs_chromium, run, run_json
from lxml import html

from srmdrill.paper import print_run
from srmdrill.paper.codes import ALPHABET, is_sound
from srmdrill.paper.outline import FORMATS

MODELS = ["simple/prediction-interval", "multiple/coefficient-se", "shrinkage/ridge-and-lasso"]
MODELS += ["single-tree/predict", "cluster/dendrogram"]
BLANK = "This page has no questions."
NASTY = "#let $x$ *b* <i>{{ 7*7 }}</i> \\ _y_ | Zoë"


def make(*args, folder="out"):
    run("worksheet", *args, "-o", folder)
    return json.loads(Path(folder, "key.json").read_bytes())["sheets"]


def pages(path):
    return [flat(page.get_textpage().get_text_bounded()) for page in pypdfium2.PdfDocument(path)]


def text_of(path):
    if path.suffix == ".pdf":
        return " ".join(pages(path))
    text = path.read_text()
    return flat(html.fromstring(text).body.text_content() if path.suffix == ".html" else text)


def _upright(italic):
    return unicodedata.normalize("NFKC", italic[0])


def letters(text):
    return re.sub(r"[^a-z0-9]", "", re.sub("[𝑎-𝑧𝐴-𝑍]", _upright, text).lower())


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


@pytest.mark.parametrize("format", FORMATS)
def test_the_counting_families_in_every_format(format):
    (sheet,) = make(*SUBSETS, "-n", 50, "--seed", 1, "--format", format)
    paper, key = (letters(text_of(Path(f"out/{name}.{format}"))) for name in ("worksheet", "key"))
    assert [question["id"] for question in sheet["questions"]] == SUBSETS
    for question in sheet["questions"]:
        assert letters(question["prompt"][:40]) in paper
        assert letters(f"Answer {question['answer']}") in key
        for trap, value in question["traps"].items():
            assert letters(f"If they wrote {value} they") in key
            assert letters(question["mistakes"][trap]) in key
    assert "●●●" in text_of(Path(f"out/key.{format}"))


@pytest.mark.parametrize("choice", [[], ["--choice"]])
@pytest.mark.parametrize("format", FORMATS)
def test_every_kind_of_answer_from_sheet_to_marks(format, choice):
    (sheet,) = make(*MODELS, "-n", 5, "--seed", 1, "--format", format, *choice)
    questions = {question["id"]: question for question in sheet["questions"]}
    assert [*questions] == MODELS
    paper, key = (text_of(Path(f"out/{name}.{format}")) for name in ("worksheet", "key"))
    if format == "html":
        assert Path("out/worksheet.html").read_text().count("<img") == 2
    else:
        assert "Height" in paper or "![A dendrogram. From left" in paper
        assert "≥" in paper
    assert ("Write the true ones" in paper) == (not questions[MODELS[2]].get("choices"))
    for question in questions.values():
        assert f"Answer: {question.get('letter') or question['answer']}" in key
        if "accept" in question:
            assert (" to ".join(question["accept"]) in key) == (not choice)
    right = [x.get("letter") or x.get("accept", [x["answer"]])[0] for x in questions.values()]
    wrong = [
        "AB"[x["letter"] == "A"]
        if "letter" in x
        else [*x["traps"].values(), "all" if x["answer"] == "none" else "none"][0]
        for x in questions.values()
    ]
    for answers, score in ((right, 5), (wrong, 0)):
        with Path("typed.csv").open("w", newline="") as file:
            rows = [
                ["name", "code", "Q1", "Q2", "Q3", "Q4", "Q5"],
                ["Ann", sheet["code"], *answers],
            ]
            csv.writer(file).writerows(rows)
        (student,) = run_json("mark", "out/key.json", "typed.csv")["students"]
        assert student["score"] == score


def test_long_choices_stand_one_to_a_line_with_their_maths_set():
    (sheet,) = make(MODELS[2], "-n", 40, "--seed", 2, "--format", "html")
    page = html.parse("out/worksheet.html")
    stacked = page.xpath("//li/table[tr/td[1] = '(A)']")
    assert len(stacked) == sum(question["kind"] == "option" for question in sheet["questions"]) > 0
    assert {len(table) for table in stacked} == {5}
    assert any(table.xpath(".//math") for table in stacked)


@pytest.mark.parametrize("kept", ["*", "parts.typ", "[kw]*"])
@pytest.mark.parametrize("format", ["pdf", "html"])
def test_layouts_copied_from_the_release_print_all_but_figures(format, kept):
    Path("mine").mkdir()
    for path in (ROOT / "tests/data/format-1/layouts").glob(kept):
        Path("mine", path.name).write_bytes(path.read_bytes())
    families = [*MODELS[:3], "select/best-size", "--templates", "mine"]
    (sheet,) = make(*families, "-n", 4, "--seed", 1, "--choice", "--format", format)
    paper, key = (text_of(Path(f"out/{name}.{format}")) for name in ("worksheet", "key"))
    assert "(iv)" in paper
    for question in sheet["questions"]:
        assert f"Answer: {question['letter']} (" in key
        assert f"(A) {question['choices'][0][:3]}" in paper or "statements" in question


@pytest.mark.parametrize("format", FORMATS)
def test_the_worksheet_gives_nothing_away(format):
    (sheet,) = make("exhaustive/all", "-n", 17, "--seed", 987654321, "--format", format)
    path = Path(f"out/worksheet.{format}")
    if format == "pdf":
        source = text_of(path) + str(pypdfium2.PdfDocument(path).get_metadata_dict())
    else:
        source = path.read_text()
    secrets = [x["answer"] for x in sheet["questions"] if len(x["answer"]) > 3]
    assert not [each for each in [*secrets, "987654321"] if each in source.replace(",", "")]


def test_pages_are_numbered_by_sheet_and_no_question_splits():
    sheets = make("-n", 12, "--versions", 3, "--seed", 2, "--paper", "a4")
    assert [round(x) for x in pypdfium2.PdfDocument("out/worksheet.pdf")[0].get_size()] == [
        595,
        842,
    ]
    for sheet in sheets:
        own = [page for page in pages("out/worksheet.pdf") if f"Sheet {sheet['code']}" in page]
        assert all(f"Page {i} of {len(own)}" in page for i, page in enumerate(own, 1))
        plain = [normalize("NFKC", page) for page in own]  # A prompt can open with an italic K.
        marks = [re.findall(r"(?<!\S)\d+\.(?= [A-Z])|\bAnswer\b", page) for page in plain]
        left = [x for i in range(1, 13) for x in (f"{i}.", "Answer")]
        for page in marks:  # Each page holds the number and the box of every question on it.
            for mark in page:
                left = left[mark == left[0] :] if left else left
            assert len(left) % 2 == 0
        assert len(own) > 1
        assert not left


@pytest.mark.parametrize("batch", [400, 3])
def test_duplex_and_batches(batch, monkeypatch):
    monkeypatch.setattr(print_run, "_BATCH", batch)
    sheets = make("forward", "-n", 1, "--versions", 7, "--seed", 1, "--duplex")
    printed, (grid, *solutions) = pages("out/worksheet.pdf"), pages("out/key.pdf")
    assert [sheet["code"] in page for sheet, page in zip(sheets, printed[::2], strict=True)] == [
        True
    ] * 7
    assert printed[1::2] == [BLANK] * 7
    for sheet, page in zip(sheets, solutions, strict=True):
        assert f"{sheet['code']} {sheet['questions'][0]['answer']}" in grid
        assert sheet["code"] in page


def test_a_large_set_goes_through_the_disk_in_order(monkeypatch):
    options = ["forward", "-n", 2, "--versions", 7, "--seed", 1, "--separate"]
    sheets = make(*options, folder="whole")
    for name in ("print_run._BATCH", "printers._GRID"):
        monkeypatch.setattr(f"srmdrill.paper.{name}", 6)
    monkeypatch.setattr("srmdrill.base.spool._IN_MEMORY", 1)
    assert make(*options) == sheets
    for name in ("worksheet.pdf", *(f"sheets/{x['code'].lower()}.pdf" for x in sheets)):
        assert pages(f"out/{name}") == pages(f"whole/{name}")
    grid, codes = " ".join(pages("out/key.pdf")[:3]), [x["code"] for x in sheets]
    assert re.findall("|".join(codes), grid) == codes


def test_grid_only():
    make("--versions", 3, "--grid-only")
    (page,) = pages("out/key.pdf")
    assert "If they wrote" not in page


@pytest.mark.parametrize("choice", [[], ["--choice"]])
def test_neighbours_share_families_but_no_answer(choice):
    sheets = make(
        *SUBSETS, *MODELS[:2], "-n", 44, "--versions", 12, "--seed", 3, "--format", "md", *choice
    )
    for one, other in pairwise(sheets):
        for a, b in zip(one["questions"], other["questions"], strict=True):
            assert a["id"] == b["id"]
            assert a["answer"] != b["answer"]
            assert not choice or a["letter"] != b["letter"]


def test_the_printed_seed_gives_the_same_files():
    seed = re.search(r"seed (\d+)", run("worksheet", "--versions", 2, "-o", "a").stderr)[1]
    make("--versions", 2, "--seed", seed, folder="b")
    assert {p.name: x for p, x in contents("a").items()} == {
        p.name: x for p, x in contents("b").items()
    }


def test_one_miscopied_letter_never_gives_another_code():
    codes = set(filter(is_sound, map("".join, product(ALPHABET, repeat=4))))
    assert not set("01OIL") & set(ALPHABET)
    for code in codes:
        slips = {code[:i] + x + code[i + 1 :] for i in range(4) for x in ALPHABET}
        slips |= {code[:i] + code[i + 1] + code[i] + code[i + 2 :] for i in range(3)}
        assert slips & codes == {code}


@pytest.mark.parametrize("format", FORMATS)
def test_names_and_titles_stay_text(format):
    Path("roster.csv").write_text(f"name\n{NASTY}\n=Ωμέγα Жук\n")
    make("exhaustive/all", "--roster", "roster.csv", "--title", NASTY, "-n", 1, "--format", format)
    for name in ("worksheet", "key"):
        text = text_of(Path(f"out/{name}.{format}"))
        if format == "md":
            assert not re.search(r"(?<!\\)(#let|\$x|\*b|<i>|\{\{|_y)", text)
            text = re.sub(r"\\(.)", r"\1", text).replace("&lt;", "<").replace("&gt;", ">")
        assert text.count(NASTY) >= 2
        assert "=Ωμέγα Жук" in text
    assert "'=Ωμέγα Жук" in Path("out/responses.csv").read_text()


def test_a_name_that_no_font_covers_gets_a_message():
    Path("roster.csv").write_text("name\nAnn\nBo \U00013460\u0378\n")
    assert "Bo " in run("worksheet", "--roster", "roster.csv", "-o", "out", fails=True).stderr
    assert not Path("out").exists()


def test_nothing_is_overwritten_without_force():
    first = make("--seed", 1, "-n", 2)
    before = contents("out")
    assert "--force" in run("worksheet", "--format", "md", "-o", "out", fails=True).stderr
    assert contents("out") == before
    assert make("--seed", 2, "-n", 2, "--force") != first


@pytest.mark.parametrize("failing_call", range(5))
def test_an_interruption_while_writing_undoes_it_all(failing_call, monkeypatch):
    make("--seed", 1, "-n", 1, "--format", "md")
    before, calls, replace = contents("."), iter(range(99)), Path.replace

    def failing(self, target):
        replace(self, target)
        if next(calls) == failing_call:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", failing)
    run("worksheet", "-n", 1, "--format", "md", "--force", "-o", "out", fails=True)
    assert contents(".") == before


STOPPED = """
import os, sys
from pathlib import Path
from srmdrill.cli import run

stop, method = int(sys.argv.pop()), sys.argv.pop()
real, calls = getattr(Path, method), []

def stopping(*args, **more):
    result = real(*args, **more)
    calls.append(".srmdrill-" in repr(args))
    if calls[-1] and sum(calls) == 3:
        os.kill(os.getpid(), stop)
    return result

setattr(Path, method, stopping)
run()
"""


@pytest.mark.parametrize(
    ("method", "stop"),
    [("replace", signal.SIGINT), ("replace", signal.SIGTERM), ("open", signal.SIGKILL)],
)
def test_a_run_that_is_stopped_while_it_writes_leaves_the_set_as_it_was(method, stop):
    """A kill leaves no time to clear away the hidden folder in which the files are staged."""
    options = ["forward", "-n", "1", "--format", "md", "--force"]
    make(*options, "--seed", 1)
    before = contents("out")
    command = [
        sys.executable,
        "-c",
        STOPPED,
        "worksheet",
        *options,
        "-o",
        "out",
        method,
        f"{stop:d}",
    ]
    process = subprocess.run(command, capture_output=True, text=True)
    assert process.returncode == {signal.SIGINT: 1, signal.SIGTERM: 143}.get(stop, -stop)
    assert "Traceback" not in process.stderr
    after = contents("out")
    staged = {path for path in after if path.parts[1].startswith(".srmdrill-")}
    assert {path: after[path] for path in after.keys() - staged} == before
    assert bool(staged) == (stop == signal.SIGKILL)


def test_own_layouts():
    run("templates", "mine")
    Path("mine/key.typ").unlink()
    layout = Path("mine/worksheet.typ")
    layout.write_text(layout.read_text().replace("Sheet code", "Paper no."))
    make("--templates", "mine", "-n", 1)
    assert "Paper no." in pages("out/worksheet.pdf")[0]
    layout.write_text("#oops")
    Path("mine/key.md.j2").write_text("{{ oops }}")
    for format in ("pdf", "md"):
        result = run(
            "worksheet", "--templates", "mine", "--format", format, "-o", "bad", fails=True
        )
        assert "oops" in result.stderr
    assert "would replace" in run("templates", "mine", fails=True).stderr


@needs_chromium
def test_html_in_chromium(tmp_path):
    sheets = make("select", "cost", "-n", 7, "--versions", 2, "--seed", 1, "--format", "html")
    browser = ["chromium", "--headless", "--disable-gpu", "--disable-background-networking"]
    browser += [
        "--no-first-run",
        "--disable-component-update",
        f"--user-data-dir={tmp_path}/profile",
    ]
    browser += ["--no-sandbox"] * (os.geteuid() == 0)
    for name in ("worksheet", "key"):
        page = tmp_path / "out" / f"{name}.html"
        assert "<math " in page.read_text()
        assert not re.search(r"https?:|<script|<link|src=", page.read_text())
        printing = ["--no-pdf-header-footer", f"--print-to-pdf={name}.pdf", page.as_uri()]
        subprocess.run([*browser, *printing], check=True, capture_output=True, timeout=120)
    for sheet in sheets:
        (first,) = [
            page for page in pages("worksheet.pdf") if f"Sheet code {sheet['code']}" in page
        ]
        assert "Page 1" in first
    assert "If they wrote" in " ".join(pages("key.pdf"))


def test_questions_that_need_the_tables_are_named():
    told = run("worksheet", "forward/to-size", "simple/slope-interval", "-o", "a").stderr
    assert "need the exam's tables for Q2." in told
    assert "tables" not in run("worksheet", "forward/to-size", "-o", "b").stderr
