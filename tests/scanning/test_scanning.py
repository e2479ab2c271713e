"""Pages are filled in from key.json alone, pictured, scanned and marked."""

import csv
import json
import os
import shutil
import struct
import zlib
from base64 import b64encode
from importlib.util import find_spec
from pathlib import Path

import pytest
from conftest import flat, needs_chromium, run, run_json

if not os.environ.get("CI"):
    pytest.importorskip("zxingcpp", reason="needs the scan extra")

import cv2
import numpy as np
from PIL import Image
from scanned_pages import CAPTURES, FAULTS, SCALE, Paper, capture, printed

from srmdrill.scanning import files

FAMILIES = (
    *("forward/to-size", "shrinkage/ridge-and-lasso", "cluster/dendrogram"),
    *("multiple/equal-slopes", "simple/mean-to-new"),
)
ROSTER = "name,id\nAda Okafor,s0041\nBen <b>Tran</b>,s0042\nChloé Martin,s0043\n"


def make(folder, *options):
    run("worksheet", *options, "--bubbles", "--grid-only", "--seed", 1, "-o", folder)
    return folder


@pytest.fixture(scope="module")
def named(tmp_path_factory):
    (roster := tmp_path_factory.mktemp("named") / "roster.csv").write_text(ROSTER, "utf-8")
    return make(roster.parent / "set", *FAMILIES, "--roster", roster)


@pytest.fixture(scope="module")
def nameless(tmp_path_factory):
    """Each of its two sheets has two pages."""
    return make(tmp_path_factory.mktemp("nameless"), "forward/to-size", "-n", 13, "--versions", 2)


def answered(folder, index=0, *, skip=(), seed=0, style="fill", **options):
    paper = Paper(folder, index, np.random.default_rng(seed), **options)
    paper.style = style
    for number, question in enumerate(paper.sheet["questions"], 1):
        if number not in skip:
            paper.write(number, question.get("letter") or question["answer"])
    return paper


def scanned(folder, *scans):
    """Return the summary, and the rows of the response file."""
    summary = run_json("scan", folder / "key.json", *scans, "--force", "-o", "scanned.csv")
    return summary, [*csv.DictReader(Path("scanned.csv").read_text("utf-8-sig").splitlines())]


def marked(folder, *more, file="scanned.csv"):
    return run_json("mark", folder / "key.json", file, *more)


def scores(folder, *more):
    return [each["score"] for each in marked(folder, *more)["students"]]


def kinds(summary):
    return sorted(each["kind"] for each in summary["problems"])


def page_file(page, name):
    Image.fromarray(page).save(name)
    return name


def test_a_copier_s_pdf_in_any_order_is_marked_and_each_student_sees_their_own_page(named):
    papers = [answered(named, i, skip=[1]) for i in range(3)]
    first = [paper.sheet["questions"][0] for paper in papers]
    trap, value = next(iter(first[1]["traps"].items()))
    papers[0].write(1, first[0]["answer"])
    papers[1].write(1, value)
    back = np.full((800, 600), 250, np.uint8)
    pages = [papers[2].pages[0], back, np.rot90(papers[0].pages[0], 2), papers[1].pages[0].T]
    top, *rest = map(Image.fromarray, pages)
    top.save("class.pdf", save_all=True, append_images=rest)
    summary, rows = scanned(named, "class.pdf")
    assert summary == {"pages": 3, "rows": 3, "doubts": [], "problems": []}
    ada, ben, chloe = marked(named, "-o", "marks")["students"]
    assert [(x["id"], x["score"]) for x in (ada, ben, chloe)] == [
        *(("s0041", 5), ("s0042", 4), ("s0043", 4))
    ]
    assert trap in ben["answers"][0]["traps"]
    assert chloe["answers"][0]["verdict"] == "blank"
    pictures = [b64encode(Path(row["scan"]).read_bytes()).decode() for row in rows]
    for own, page in enumerate(sorted(Path("marks/feedback").glob("*.html"))):
        assert [x in page.read_text("utf-8") for x in pictures] == [i == own for i in range(3)]


@pytest.mark.parametrize("kind", CAPTURES)
@pytest.mark.parametrize("style", ["scribble", "tick", "cross"])
def test_pencil_is_read_tilted_shrunk_and_shadowed(nameless, kind, style):
    paper = Paper(nameless, 0, rng := np.random.default_rng(zlib.crc32((kind + style).encode())))
    paper.tool, paper.style, paper.darkness, paper.width = "pencil", style, 0.7, 1.2
    given = {1: "-12.5", 4: "0.003", 6: "98764", 9: "7"}
    for number, answer in given.items():
        paper.write(number, answer)
    paper.mark(paper.columns[9, 1]["1"], 0.12, "fill")  # It was erased well.
    content, suffix = capture(paper.pages[0], rng, kind)
    Path(name := f"page{suffix}").write_bytes(content)
    (row,) = scanned(nameless, name)[1]
    assert [row[f"Q{i}"] for i in range(1, 10)] == [given.get(i, "") for i in range(1, 10)]


def draw(paper, *bubbles):
    """Draw a line through the bubbles, and a little beyond."""
    ends = [(round((x["x"] + side) * SCALE), round(x["y"] * SCALE)) for x, side in bubbles]
    cv2.line(paper.pages[0], *ends, 30, 4)


def around(paper, bubble, radius, shade, width):
    middle = round(bubble["x"] * SCALE), round(bubble["y"] * SCALE)
    cv2.circle(paper.pages[0], middle, round(radius * SCALE), shade, width)


SPOILERS = {fault: lambda x, fault=fault: x.spoil(x.columns[1, 1], "5", fault) for fault in FAULTS}
SPOILERS |= {
    "a gap": lambda x: [x.mark(x.columns[1, i]["5"]) for i in (1, 3)],
    "two points": lambda x: x.write(1, "1.2.3"),
    "a sign alone": lambda x: x.write(1, "-"),
    "only written": lambda x: x.write_above(x.columns[1, 1], "5"),
    "last digit only written": lambda x: [x.write(1, "5"), x.write_above(x.columns[1, 2], "5")],
    "circled": lambda x: around(x, x.columns[1, 1]["5"], 6.8, 30, 3),
    "circled closely": lambda x: around(x, x.columns[1, 1]["5"], 5.5, 30, 2),
    "sign circled": lambda x: [
        x.mark(x.columns[1, 2]["5"]),
        around(x, x.columns[1, 1]["-"], 6.8, 30, 3),
    ],
    "last digit not written": lambda x: [x.write(1, "58"), x.write_above(x.columns[1, 1], "5")],
    "a thumb": lambda x: [x.write(1, "55"), around(x, x.columns[1, 2]["5"], 20, 120, -1)],
    "glare": lambda x: [x.write(1, "55"), around(x, x.columns[1, 2]["5"], 7, 255, -1)],
    "a slip of the pen": lambda x: [x.write(1, "5"), x.mark(x.columns[1, 2]["8"], style="tick")],
    "struck out": lambda x: [
        x.write(1, "5"),
        draw(x, *((x.columns[1, 1]["5"], i) for i in (-8, 8))),
    ],
    "a long stray line": lambda x: draw(x, (x.columns[1, 1]["5"], -6), (x.columns[1, 4]["5"], 6)),
}


@pytest.mark.parametrize("fault", SPOILERS)
def test_a_doubtful_mark_reaches_mark_as_neither_a_blank_nor_an_answer(named, fault):
    SPOILERS[fault](paper := answered(named, skip=[1]))
    summary, _ = scanned(named, paper.save("page.png"))
    assert [each["question"] for each in summary["doubts"]] == [1]
    assert Path("scanned-doubts.html").read_text("utf-8").count("data:image/jpeg") == 1
    marks = marked(named)
    assert [x["verdict"] for x in marks["students"][0]["answers"]] == [
        "unreadable",
        *["correct"] * 4,
    ]
    assert "unreadable" in kinds(marks)


@pytest.mark.parametrize(
    ("style", "odd"),
    [
        ("fill", lambda paper, bubble: paper.mark(bubble, style="tick")),
        ("fill", lambda paper, bubble: around(paper, bubble, 1.8, 30, -1)),
        ("cross", lambda paper, bubble: paper.mark(bubble, style="fill")),
        ("cross", lambda paper, bubble: draw(paper, (bubble, -7.5), (bubble, 7.5))),
    ],
)
def test_marks_unlike_the_student_s_others_add_no_digit_however_many_there_are(
    nameless, style, odd
):
    paper = answered(nameless, skip=range(1, 14), style=style)
    paper.write(0, "7")
    for number in range(1, 10):
        paper.write(number, "125")
        if number <= 4:
            odd(paper, paper.columns[number, 4]["8"])
    (row,) = scanned(nameless, page_file(paper.pages[0], "page.png"))[1]
    assert [row[f"Q{i}"] for i in range(1, 10)] == ["? unusual mark"] * 4 + ["125"] * 5


def test_a_line_that_runs_off_from_a_bubble_is_no_tick(named):
    paper = answered(named, skip=[1], style="tick")
    paper.write(1, "1234567")
    draw(paper, *((paper.columns[1, 8]["4"], i) for i in (-4, 30)))
    assert scanned(named, paper.save("page.png"))[1][0]["Q1"] == "? unclear mark"


def test_a_long_number_in_pale_pencil_is_settled_with_one_press(named):
    paper = answered(named, skip=[1])
    for column, value in paper.spelled(1, "-48.077"):
        paper.mark(paper.columns[1, column][value], 0.3)
    assert scanned(named, paper.save("page.png"))[1][0]["Q1"] == "? faint mark"
    assert 'value="-48.077"' in Path("scanned-doubts.html").read_text("utf-8")


def test_a_page_that_shows_a_classmate_s_on_top_of_it_is_not_kept(named):
    under, over = answered(named, 0).pages[0], answered(named, 1).pages[0]
    summary, rows = scanned(named, page_file(np.vstack([under[: 600 * SCALE], over]), "pile.png"))
    assert [row["id"] for row in rows] == ["s0042"]
    assert "another page lies on it" in summary["problems"][0]["message"]
    assert len([*Path("scanned-pages").iterdir()]) == 1


@pytest.mark.parametrize("filled", ["", "B", "ABCD", "ABCDE"])
def test_a_page_with_few_empty_bubbles_or_none(filled):
    Path("roster.csv").write_text("name\nAda Okafor")
    folder = make(Path("set"), "forward/to-size", "-n", 1, "--choice", "--roster", "roster.csv")
    paper = answered(folder, skip=[1])
    for letter in filled:
        paper.write(1, letter)
    (row,) = scanned(folder, paper.save("page.png"))[1]
    assert row["Q1"] == ("? two marks" if filled[1:] else filled)


def test_an_answer_that_is_half_given_or_given_twice_is_in_doubt(named):
    paper = answered(named, skip=[2, 4])
    paper.mark(paper.columns[2, 1]["T"])
    paper.mark(paper.columns[4, 1]["5"])
    paper.write(
        5, "(1, 2)" if paper.sheet["questions"][4]["answer"][0] == "c" else "cannot be determined"
    )
    causes = {
        x["question"]: x["cause"] for x in scanned(named, paper.save("page.png"))[0]["doubts"]
    }
    assert causes == {2: "a row left unmarked", 4: "a part left blank", 5: "two answers"}


def test_pages_that_are_missing_repeated_unreadable_or_of_another_set_are_listed(named, nameless):
    Path("scans").mkdir()
    for name in ("scans/1.png", "scans/2.jpg"):
        answered(named).save(name)
    page_file(cv2.GaussianBlur(answered(named, 1).pages[0], (0, 0), 9), "scans/3.png")
    page_file(answered(nameless).pages[0], "scans/4.png")
    Path("scans/Thumbs.db").write_text("not a scan")
    summary, rows = scanned(named, "scans")
    assert kinds(summary) == ["missing", "missing", "other-set", "repeated", "unreadable"]
    assert len(rows) == 1
    assert scores(named) == [5]
    page = Path("scanned-doubts.html").read_text("utf-8")
    assert page.count("data:image/jpeg") == 2
    assert "Ben &lt;b&gt;Tran" in page


def test_a_sheet_of_another_set_is_not_taken_for_the_one_with_its_code(named):
    key = json.loads((named / "key.json").read_text("utf-8"))
    first, second = key["sheets"][:2]
    first["code"], second["code"] = second["code"], first["code"]
    Path("key.json").write_text(json.dumps(key))
    result = run("scan", "key.json", answered(named).save("a.png"), "-o", "x.csv", fails=True)
    assert "of another set" in flat(result.output)
    assert not Path("x.csv").exists()


def test_a_key_that_was_corrected_and_saved_in_another_form_still_fits(named):
    key = json.loads((named / "key.json").read_text("utf-8"))
    key["sheets"][0]["questions"][0]["answer"] = "1234567890"
    Path("key.json").write_text(json.dumps(key, sort_keys=True))
    run("worksheet", "--reprint", "Ada Okafor", "-o", ".")
    again = next(Path("reprints").glob("*answer-pages.pdf"))
    assert scanned(Path(), again)[0]["pages"] == 1


def test_copies_that_differ_are_in_doubt_but_a_second_photo_mends_a_hidden_grid(named):
    first, second = answered(named, skip=[1]), answered(named, skip=[1])
    first.write(1, "12")
    second.write(1, "13")
    around(first, first.columns[4, 2]["5"], 20, 255, -1)
    summary, _ = scanned(named, first.save("1.png"), second.save("2.png"))
    assert [(x["question"], x["cause"]) for x in summary["doubts"]] == [(1, "copies differ")]
    assert scores(named) == [4]


def test_two_pages_in_one_photo_and_a_torn_corner_are_read(named):
    left, right = answered(named, 0).pages[0], answered(named, 1).pages[0]
    left[:240, :240] = 255
    scanned(named, page_file(np.hstack([left, right]), "desk.jpg"))
    assert scores(named) == [5, 5]


def test_students_who_share_a_nameless_sheet_are_told_apart_by_their_ids(nameless):
    Path("roster.csv").write_text(ROSTER, "utf-8")
    scans = []
    for id, skip in (("0041", ()), ("42", (1, 13))):
        (paper := answered(nameless, skip=skip)).write(0, id)
        scans += [page_file(page, f"{id}-{i}.png") for i, page in enumerate(paper.pages)]
    summary, rows = scanned(nameless, *scans[::-1], "--roster", "roster.csv")
    assert {x["id"]: x["name"][:3] for x in rows} == {"s0041": "Ada", "s0042": "Ben"}
    assert [x["message"][:12] for x in summary["problems"]] == ["Chloé Martin"]
    assert sorted(scores(nameless, "--roster", "roster.csv")) == [11, 13]


def test_a_missing_page_is_not_a_page_of_blanks(nameless):
    (paper := answered(nameless)).write(0, "7")
    summary, (row,) = scanned(nameless, page_file(paper.pages[0], "1.png"))
    assert "page 2 is missing" in summary["problems"][0]["message"]
    assert (row["id"], row["Q13"]) == ("7", "? page missing")
    assert marked(nameless)["students"][0]["answers"][-1]["verdict"] == "unreadable"


def test_an_id_that_is_blank_or_nobody_s_is_in_doubt_and_the_answers_are_kept(nameless):
    Path("roster.csv").write_text(ROSTER, "utf-8")
    (stranger := answered(nameless, 1)).write(0, "99")
    scans = answered(nameless).save("a.tif"), stranger.save("b.tif")
    summary, rows = scanned(nameless, *scans, "--roster", "roster.csv")
    assert [x["question"] for x in summary["doubts"]] == [0, 0]
    assert [x["id"] for x in rows] == ["", ""]
    assert scores(nameless) == [13, 13]


def test_an_id_of_zeros_is_not_that_of_a_student_whose_id_has_no_digit(nameless):
    Path("roster.csv").write_text("name,id\nDan Ng,dng\nAda Okafor,41")
    (paper := answered(nameless)).write(0, "0000")
    summary, (row,) = scanned(nameless, paper.save("a.tif"), "--roster", "roster.csv")
    assert ([x["question"] for x in summary["doubts"]], row["name"]) == ([0], "")


def test_a_make_up_that_outgrows_the_set_s_grids_has_its_own(named):
    folder = Path(shutil.copytree(named, "set"))
    key = json.loads((folder / "key.json").read_text("utf-8"))
    key["bubbles"] = [x for x in key["bubbles"] if (x["question"], x["column"]) != (3, 1)]
    (folder / "key.json").write_text(json.dumps(key))
    run("worksheet", "--make-up", "Ada Okafor", "-o", folder)
    key = printed(folder)[0]
    assert [*key["own_bubbles"]] == [key["sheets"][3]["code"]]
    paper = answered(folder, 3, own="answer-pages-make-up-1.pdf")
    key["bubbles"] = printed(named)[0]["bubbles"]
    (folder / "key.json").write_text(json.dumps(key))
    summary, _ = scanned(folder, paper.save("page.png"))
    assert scores(folder) == [5]
    assert not summary["problems"]
    summary, _ = scanned(folder, "page.png", answered(named, 1).save("ben.png"))
    assert [each["message"][:5] for each in summary["problems"]] == ["Chloé"]


def transparent(image):
    return Image.merge("LA", [Image.new("L", image.size), image.point(lambda x: 255 - x)])


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.JPG", lambda x: x.convert("CMYK")),
        ("a.webp", lambda x: x.convert("RGB")),
        ("a.png", transparent),
        ("a.png", lambda x: Image.fromarray(np.asarray(x).astype(np.uint16) * 257)),
        ("a.pdf", lambda x: x.point(lambda y: 255 * (y > 160)).convert("1")),
        ("a.pdf", lambda x: x.convert("P")),
    ],
)
def test_a_picture_is_read_however_it_was_saved(named, name, saved):
    saved(Image.fromarray(answered(named).pages[0])).save(name)
    scanned(named, name)
    assert scores(named) == [5]


def test_the_printed_pages_themselves_are_blank(named):
    summary, rows = scanned(named, named / "answer-pages.pdf")
    assert (summary["doubts"], kinds(summary), len(rows)) == ([], ["blank"] * 3, 3)
    assert not any(row[f"Q{i}"] for row in rows for i in range(1, 6))


def huge_png(side):
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", b"") + chunk(b"IEND", b"")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda good: b"", "is damaged"),
        (lambda good: b"name,Q1", "is damaged"),
        (lambda good: good[: len(good) // 2], "is damaged"),
        (lambda good: b"%PDF-1.7\n1 0 obj", "is damaged"),
        (lambda good: huge_png(12_000), "too large"),
        (lambda good: huge_png(100_000), "too large"),
    ],
)
def test_a_damaged_or_huge_file_is_refused_by_name(named, content, cause):
    Path("bad.jpg").write_bytes(content(answered(named).save(Path("good.jpg")).read_bytes()))
    result = run("scan", named / "key.json", "good.jpg", "bad.jpg", "-o", "x.csv", fails=True)
    assert f"bad.jpg {cause}" in flat(result.output).replace("is too", "too")
    assert not [*Path().glob("x*")]


def test_a_response_file_that_may_have_been_edited_is_never_lost(named):
    scanned(named, answered(named).save("page.png"))
    Path("scanned.csv").write_text("edited")
    result = run("scan", named / "key.json", "page.png", "-o", "scanned.csv", fails=True)
    assert "--force" in result.output
    scanned(named, "page.png")
    assert Path("scanned-kept-1.csv").read_text() == "edited"


def test_it_says_what_is_lacking(named, monkeypatch):
    answered(named).save("page.png")
    run("worksheet", "forward/to-size", "-n", 1, "--format", "md", "-o", "plain")
    assert (
        "--bubbles" in run("scan", "plain/key.json", "page.png", "-o", "x.csv", fails=True).output
    )
    monkeypatch.setattr(files, "find_spec", lambda x: x != "cv2" and find_spec(x))
    result = run("scan", named / "key.json", "page.png", "-o", "x.csv", fails=True)
    assert 'pip install ".[scan]"' in result.output


@needs_chromium
def test_doubts_are_settled_in_a_browser_and_remembered(named):
    from axe_playwright_python.sync_playwright import Axe
    from playwright.sync_api import sync_playwright

    papers = [answered(named, i, skip=[1]) for i in range(3)]
    right = [paper.sheet["questions"][0]["answer"] for paper in papers]
    for paper, answer in zip(papers, right, strict=True):
        paper.write(1, answer)
        paper.mark(paper.columns[1, 1]["."])
    scanned(named, *(paper.save(f"{i}.png") for i, paper in enumerate(papers)))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 360, "height": 700})
        page.goto(Path("scanned-doubts.html").resolve().as_uri())
        page.get_by_role("button", name=right[0], exact=True).first.click()
        page.keyboard.type(f"{right[1]}\n")
        page.reload()
        assert page.inner_text("#count") == "2 of 3 settled"
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert not Axe().run(page).response["violations"]
        with page.expect_download() as download:
            page.click("#save")
        download.value.save_as(saved := Path("downloads", download.value.suggested_filename))
        browser.close()
    marks = marked(named, "-o", "marks", file=saved)
    assert [each["score"] for each in marks["students"]] == [5, 5, 4]
    assert [(x["student"], x["kind"]) for x in marks["problems"]] == [
        ("Chloé Martin", "unreadable")
    ]
    assert "data:image/jpeg" in next(Path("marks/feedback").glob("ada*.html")).read_text("utf-8")


@pytest.fixture(scope="module")
def mock(tmp_path_factory):
    return make(tmp_path_factory.mktemp("mock"), "--exam")


def letters(mock):
    return "".join(each["letter"] for each in printed(mock)[0]["sheets"][0]["questions"])


def test_a_mock_is_entered_by_its_letters_once_and_counts_toward_readiness(mock):
    right = letters(mock)
    assert "Expect" not in run("progress").stdout
    wrong = "A" if right[0] != "A" else "B"
    assert (
        "Result: 94%"
        in run("enter", mock / "key.json", wrong, ".", right[2:20].lower(), right[20:]).stdout
    )
    assert "Result: 94%" in run("review", "--paper", 1).stdout
    assert "Expect" in run("progress").stdout
    assert "entered already" in run("enter", mock / "key.json", right, fails=True).output


def test_a_mock_is_entered_by_a_photo_once_its_doubts_are_settled(mock):
    paper = answered(mock, skip=[7])
    paper.spoil(paper.columns[7, 1], "A", "double")
    Path("photo.jpg").write_bytes(capture(paper.pages[0], paper.rng, "photo")[0])
    assert "Q7 (two marks)" in run("enter", mock / "key.json", "photo.jpg", fails=True).output
    result = run("enter", mock / "key.json", "photo.jpg", "--answer", f"Q7={letters(mock)[6]}")
    assert "Result: 100%, on paper" in flat(result.stdout)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (["ABC"], "3 answers, but the paper has 35"),
        (["ABC", "ABF"], "'ABF' is neither a file nor letters"),
        (["A" * 35, "--sheet", "BBBB"], "which sheet"),
        (["A" * 35, "--answer", "Q36=A"], "from 1 to 35"),
        (["A" * 35, "--answer", "Q2=no idea"], "Question 2"),
    ],
)
def test_a_faulty_entry_records_nothing(mock, given, cause):
    assert cause in flat(run("enter", mock / "key.json", *given, fails=True).output)
    run("review", "--paper", 1, fails=True)
