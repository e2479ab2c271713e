"""Feedback pages and the class report, made from the key file alone."""

import json
import shutil
from pathlib import Path
from random import Random

import pytest
from classes import edit_key, mark, records, scores
from conftest import BANK, ROOT, family, flat, needs_chromium, run
from lxml import html
from msgspec import json as msgspec_json

from srmdrill.document.html import Html
from srmdrill.grading.grader import kind_of
from srmdrill.paper.keyfile import Key, Sheet, read_key
from srmdrill.questions.posed import Posed

HOSTILE = "<script>alert(1)</script>"


def deal(*args):
    run("worksheet", *args, "--seed", 3, "--format", "md", "--grid-only", "-o", ".")
    return json.loads(Path("key.json").read_bytes())["sheets"]


def marked(*answers, options=(), code=""):
    header = ["name", "code", *(f"Q{i}" for i in range(1, len(answers[0]) + 1))]
    rows = [[f"Student {i}", code, *row] for i, row in enumerate(answers, 1)]
    return mark(rows, *options, header=header)


def page(student=1):
    [path] = Path("out/feedback").glob(f"student-{student}-*")
    return html.fromstring(path.read_text("utf-8"))


def report():
    return html.fromstring(Path("out/report.html").read_text("utf-8"))


def texts(tree, path):
    return [flat(each.text_content()) for each in tree.xpath(path)]


def listed_statements():
    """The key's one question, dealt again until it lists three statements."""
    for seed in range(20):
        run("worksheet", "cluster/k-means", "-n", 1, "--seed", seed, "--format", "md", "-o", seed)
        shutil.copy(f"{seed}/key.json", ".")
        if (record := records(1)[0])["kind"] == "statements":
            return record
    raise AssertionError


def flags(record, flipped=()):
    return "".join("FT"[x["true"] != (i in flipped)] for i, x in enumerate(record["statements"]))


def test_every_family_keeps_its_maths_in_each_part_of_a_page():
    writer = Html(address=lambda figure: "")
    for id in BANK:
        variant = next(BANK[id].fresh(Random(2), (), True))
        sheet = Sheet("BCGT", None, [Posed.of(variant)])
        Path("key.json").write_bytes(msgspec_json.encode(Key(3, [sheet])))
        key = read_key(Path("key.json"))
        [question] = key.shown(key.sheets[0])
        assert kind_of(question).letter == variant.letter, id
        assert writer.line(question.answer_line) == writer.line(variant.answer_line), id
        assert question.review(), id
        for i, claim in enumerate(question.claims):
            wanted = (variant.lines[i], variant.claims[i].why, variant.claims[i].correction)
            shown = (claim.text, claim.why, claim.correction)
            assert [*map(writer.line, shown)] == [*map(writer.line, wanted)], id
            assert claim.true == variant.hand.truth[i]


def test_pages_have_maths_tables_and_figures_and_fetch_nothing():
    [sheet] = deal("multiple/coefficient-se", "cluster/dendrogram", "-n", 2)
    first = sheet["questions"][0]
    marked([first["traps"]["no-root"], "none"])
    for tree in (page(), report()):
        assert tree.xpath("//*[@id='q1']//math//mtable")
        [source] = tree.xpath("//*[@id='q2']//img/@src")
        assert source.startswith("data:image/svg+xml")
        assert not tree.xpath("//pre|//script|//link|//*[@href][not(starts-with(@href, '#'))]")
    assert page().xpath("//*[@id='q2']//table[@class='data']")
    yours, right = page().xpath("//table[@class='workings']//td")
    assert right.xpath(".//msqrt")
    assert not yours.xpath(".//msqrt")
    assert yours.text_content().endswith(first["traps"]["no-root"])


def test_a_corrected_answer_keeps_the_figure_and_an_edited_prompt_wins():
    deal("cluster/dendrogram", "-n", 2)
    edit_key(lambda i, x: x.update({"answer": "none"} if i == 1 else {"prompt": HOSTILE}))
    marked(["", "none"])
    assert texts(page(), "//*[@id='q1']//*[@class='outcome']") == [
        "You gave no answer. The answer is none."
    ]
    assert page().xpath("//*[@id='q1']//img")
    assert "Solution" not in texts(page(), "//*[@id='q1']/h3")
    assert texts(page(), "//*[@id='q2']/*[@class='asked']") == [HOSTILE]


def test_a_key_from_the_release_gives_real_tables():
    old = ROOT / "tests" / "data" / "format-1" / "marked"
    run("mark", old / "key.json", old / "class.csv", "-o", "out")
    tree = html.fromstring(Path("out/feedback/ada-okafor-tkbn.html").read_text("utf-8"))
    assert texts(tree, "//*[@id='q3']//tbody/tr[1]/td") == ["none", "1594.9", "", "X2, X3", "200.7"]
    assert texts(tree, "//*[@class='workings']//td")[0] == "1 + 19 + 18 + 17 + 16 = 71"
    assert not tree.xpath("//pre")
    assert texts(report(), "//h2")[:2] == ["Scores", "Results"]


@pytest.mark.parametrize("flipped", [(), (1,), (0, 2), (0, 1, 2)])
def test_feedback_goes_statement_by_statement(flipped):
    record = listed_statements()
    marked([flags(record, flipped)])
    rows = texts(page(), "//table[@class='claims']//tr")
    for i, (row, each) in enumerate(zip(rows, record["statements"], strict=True)):
        assert f"{each['true']}{', and you had it backwards' * (i in flipped)}." in row
        assert each["why"][-12:] in row
        assert ("It should read" in row) != each["true"]


def test_a_corrected_answer_overrules_a_statements_reason():
    record = listed_statements()
    edit_key(lambda _, x: x.update(answer=flags(record, [0])))
    assert scores(marked([flags(record, [0])], [flags(record)])) == [1, 0]
    assert not report().xpath("//*[@id='ideas']")
    first, truth = texts(page(), "//table[@class='claims']//tr")[0], record["statements"][0]
    assert f"{not truth['true']}." in first
    assert truth["why"][-12:] not in first


def test_each_idea_is_counted_among_those_who_answered():
    record = listed_statements()
    marked(*([flags(record, x)] for x in [(), (1,), (1, 2), (1,)]), ["?!"])
    ideas = [each["idea"] for each in record["statements"]]
    assert texts(report(), "//*[@id='ideas']//code") == ideas[1:]
    assert texts(report(), "//*[@id='ideas']//td[2]") == ["3 of 4", "1 of 4"]
    assert not report().xpath("//*[@id='traps']")


@pytest.mark.parametrize(
    ("format", "second", "wording", "counts"),
    [
        (2, "b/q", "turned the gain into a loss", ["2 of 2", "1 of 2"]),
        (2, "b/q", "dropped the minus", ["2 of 2", "1 of 2"]),
        (2, "a/r", "turned the gain into a loss", ["2 of 2", "1 of 2"]),
        (2, "a/r", "dropped the minus", ["2 of 2"]),
        (1, "b/q", "turned the gain into a loss", ["2 of 2", "1 of 2"]),
        (1, "b/q", "dropped the minus", ["2 of 2"]),
    ],
)
def test_traps_that_share_only_a_name_stay_apart(format, second, wording, counts):
    for id, mistake in (("a/q", "dropped the minus"), (second, wording)):
        rest = '[parameters]\nn = { from = 3, to = 90 }\n[steps]\nanswer = "2 * n"\n'
        rest += f'[traps.sign]\nanswer = "-2 * n"\nmistake = "{mistake}"\n'
        family(rest, "Double {{ n }}.", format=format, id=id)
    [sheet] = deal("--bank", "bank", "-n", 2)
    shutil.rmtree("bank")
    a, b = sheet["questions"]
    marked([a["traps"]["sign"], b["traps"]["sign"]], [a["traps"]["sign"], b["answer"]])
    assert texts(report(), "//*[@id='traps']//td[2]") == counts


def test_points_areas_and_regrades_are_shown():
    [sheet] = deal("simple/slope", "multiple/coefficient-se", "cluster/pairs", "-n", 3)
    edit_key(lambda i, x: x.update(points=[30, 10, 60][i - 1]))
    a, b, c = (each["answer"] for each in sheet["questions"])
    marked([a, "", ""], [a, b, c], options=["--give", "Student 1:Q3=15"])
    assert texts(page(), "//*[@class='badge' or @class='score']") == [
        "45 out of 100",
        "✓ 30 out of 30",
        "✗ 0 out of 10",
        "◐ 15 out of 60, marked by hand",
    ]
    areas = [texts(row, "*")[:3] for row in report().xpath("//tr[@class='area']")]
    assert areas == [["Linear models", "40", "88%"], ["Unsupervised learning", "60", "62%"]]
    assert len(report().xpath("//svg/rect")) == 21
    mark(None, "--credit", "Q2", "--drop", "Q1")
    assert texts(page(), "//*[@class='badge']")[0] == "✓ 10 out of 10, regraded"
    assert "Left out of everyone's score: question 1." in texts(page(), "//p")


def test_what_people_wrote_stays_text():
    rest = '[parameters]\nn = { from = 3, to = 90 }\n[steps]\nanswer = "2 * n"\n'
    rest += f'[traps.sign]\nanswer = "-2 * n"\nmistake = "{HOSTILE}"\n'
    family(rest, HOSTILE + "\n\n{{ table(['<b>'], [['<img src=x>']]) }}", HOSTILE)
    [sheet] = deal("--bank", "bank", "-n", 1, "--title", HOSTILE)
    edit_key(lambda _, x: x.update(title=HOSTILE, area_title=HOSTILE))
    rows = [[HOSTILE, sheet["questions"][0]["traps"]["sign"]], ["Bo", HOSTILE]]
    mark(rows, header=["name", "Q1"])
    for path in Path("out").rglob("*.html"):
        tree = html.fromstring(path.read_text("utf-8"))
        assert not tree.xpath("//script|//img")
        assert {HOSTILE, "<img src=x>"} <= {*texts(tree, "//td|//p")}


@needs_chromium
def test_pages_fit_a_phone():
    from playwright.sync_api import sync_playwright

    deal("multiple/output", "single-tree/predict", "cluster/k-means", "-n", 3)
    marked(["1" * 300, "A", "none"])
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 375, "height": 700})
        for path in Path("out").rglob("*.html"):
            tab.goto(path.resolve().as_uri())
            assert tab.evaluate("document.documentElement.scrollWidth") == 375, path
