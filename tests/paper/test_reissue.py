"""One student gets their own sheet again, or a fresh one in the same set."""

import csv
import json
import shutil
from pathlib import Path

import pypdfium2
import pytest
from conftest import family, flat, run
from lxml import html
from test_late_joiners import CLASS, roster
from test_worksheets import contents, make, pages

SET = ["forward/to-size", "cluster/dendrogram", "output/slope-test", "knn/plot-ideas"]


def say(*args, fails=False):
    return flat(run("worksheet", *args, "-o", "out", fails=fails).stderr)


def only(pattern):
    (path,) = Path("out").glob(pattern)
    return path


@pytest.mark.parametrize("options", [[], ["--choice"], ["--format", "html"], ["--format", "md"]])
def test_a_reprint_is_the_students_own_file_byte_for_byte(options):
    make(*SET, *roster(*CLASS), "--separate", "--seed", 1, *options)
    before = contents("out")
    assert "Reprinted Cy Ito" in say("--reprint", "ito, cy")
    assert only("reprints/*").read_bytes() == only("sheets/cy-ito-*").read_bytes()
    assert before.items() <= contents("out").items()


def test_a_reprint_needs_no_bank():
    family('[parameters]\nn = { from = 1, to = 99 }\n[steps]\nanswer = "n"', "Write {{ n }}.")
    sheets = make("--bank", "bank", "-n", 1, "--versions", 3, "--seed", 1)
    shutil.rmtree("bank")
    say("--reprint", sheets[1]["code"].lower())
    assert f"Write {sheets[1]['questions'][0]['answer']}." in pages(only("reprints/*"))[0]


def test_a_student_is_found_exactly_or_not_at_all():
    sheets = make("forward", "-n", 1, "--format", "md", *roster(*CLASS, "Ann Lee,005"))
    assert sheets[4]["code"] in say("--reprint", "5")
    before = contents("out")
    for option in ("--reprint", "--make-up"):
        assert f"{sheets[0]['code']} (1) or" in say(option, "Ann Lee", fails=True)
        assert "Did you mean Bo Diaz?" in say(option, "Bo Dias", fails=True)
        assert "Did you mean Cy Ito?" in say(option, "Cy", fails=True)
        assert "has no sheet" in say(option, "2", option, "", fails=True)
        assert "work alone" in say(option, "2", "--force", fails=True)
        assert "key" in say(option, "2", "trees", fails=True)
    assert contents("out") == before
    assert "no key.json" in run("worksheet", "--reprint", "2", "-o", "none", fails=True).stderr


def heights(path, word):
    texts = (page.get_textpage() for page in pypdfium2.PdfDocument(path))
    boxes = (
        x.get_charbox(y[0]) for x in texts if (y := x.search(word, match_case=True).get_next())
    )
    return [max(box[2] - box[0], box[3] - box[1]) for box in boxes]


@pytest.mark.parametrize(("option", "size"), [(["--large-print"], 18), (["--font-size", 24], 24)])
def test_large_print_enlarges_words_figures_and_tables_and_stays_on_the_page(option, size):
    make(*SET, *roster(*CLASS), "--seed", 1)
    say("--reprint", "2")
    usual = only("reprints/*")
    say("--reprint", "2", *option)
    large = only(f"reprints/*-{size}pt.pdf")
    for word in ("Answer", "Renews", "Estimate"):
        ratio = heights(large, word)[0] / heights(usual, word)[0]
        assert 17 / 11 < ratio < 1.05 * size / 11
    for page in pypdfium2.PdfDocument(large):
        text, (width, height) = page.get_textpage(), page.get_size()
        for left, bottom, right, top in map(text.get_rect, range(text.count_rects())):
            assert 20 < left <= right < width - 20
            assert 20 < bottom <= top < height - 20


def test_a_pdf_sheet_is_reprinted_as_html_that_a_screen_reader_can_follow():
    sheets = make(*SET, *roster(*CLASS), "--seed", 1, "--duplex")
    say("--reprint", "Di Roy", "--format", "html")
    page = html.parse(only("reprints/di-roy-*.html")).getroot()
    assert page.xpath("//h2/text()") == [f"Question {i}" for i in (1, 2, 3, 4)]
    assert page.xpath("//math")
    assert len(page.xpath("//img[@alt != '']")) == len(page.xpath("//img")) > 0
    assert [x["code"] in page.text_content() for x in sheets] == [False, False, False, True]


def test_a_make_up_is_fresh_and_changes_no_other_sheet():
    sheets = make(*SET, *roster(*CLASS), "--seed", 1, "--choice", "--format", "md")
    own, table = [sheets[1]], Path("out/responses.csv").read_bytes()
    for i in (1, 2):
        *old, fresh = make("--make-up", "Bo Diaz", "--make-up", "2")
        assert old == sheets
        assert (fresh["replaces"], fresh["roster"]) == (own[0]["code"], own[0]["roster"])
        for j, question in enumerate(fresh["questions"]):
            assert {x["questions"][j]["id"] for x in old} == {question["id"]}
            assert question["parameters"] not in [x["questions"][j]["parameters"] for x in old]
            assert question["letter"] not in [x["questions"][j]["letter"] for x in own]
        assert fresh["code"] in Path(f"out/worksheet-make-up-{i}.md").read_text()
        rows = Path(f"out/responses-make-up-{i}.csv").read_text("utf-8-sig").splitlines()
        assert [x[:3] for x in csv.reader(rows[1:])] == [["Bo Diaz", "2", fresh["code"]]]
        assert fresh["code"] in say("--reprint", "Bo Diaz")
        sheets, own = [*old, fresh], [*own, fresh]
    assert Path("out/responses.csv").read_bytes() == table


def test_a_corrected_name_reaches_the_make_up_and_a_late_joiner_is_no_make_up():
    make("forward", "-n", 1, "--format", "md", *roster(*CLASS))
    make("--make-up", "1")
    *old, late = make("--add", *roster("Ann Lee-Fox,1", *CLASS[1:], "Eve Fox,5"))
    assert [old[0]["student"], old[4]["student"]] == ["Ann Lee-Fox"] * 2
    assert (late["student"], late.get("replaces")) == ("Eve Fox", None)
    assert Path("out/responses.csv").read_text().count("Ann Lee") == 1


def test_everyone_who_gets_a_sheet_gets_an_answer_page():
    make("forward", "-n", 2, *roster(*CLASS), "--seed", 1)
    assert "--add --bubbles" in say("--reprint", "1", "--bubbles", fails=True)
    make("--add", "--bubbles", *roster(*CLASS))
    make("--make-up", "1")
    sheets = make("--add", *roster(*CLASS, "Eve Fox,5"))
    key = Path("out/key.json").read_bytes()
    say("--reprint", "2", "--large-print")
    names = [f"answer-pages{x}.pdf" for x in ("", "-make-up-1", "-added-1")]
    printed = [page for name in names for page in pages(Path("out", name))]
    assert [x["code"] in page for x, page in zip(sheets, printed, strict=True)] == [True] * 6
    assert pages(only("reprints/*answer-pages.pdf")) == [printed[1]]
    assert json.loads(key)["bubbles"]
    assert Path("out/key.json").read_bytes() == key


def test_a_make_up_without_a_name_is_announced_with_both_codes():
    first, _ = make("forward/to-size", "-n", 2, "--versions", 2, "--format", "md")
    told = say("--make-up", first["code"])
    fresh = json.loads(Path("out/key.json").read_text())["sheets"][-1]
    assert f"Dealt a make-up to {first['code']} ({fresh['code']})." in told
