"""Marking the table that `scan` writes: its doubts, and its pictures of the pages."""

from base64 import b64decode
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from classes import HEADER, changed, kinds, mark, right_rows, scores, table
from lxml import html
from PIL import Image
from pypdfium2 import PdfDocument

from srmdrill.scanning.pictures import picture_name

SCANNED = {"header": [*HEADER, "scan"], "name": "scanned.csv"}


def picture(code, shade):
    Image.new("L", (85, 110), shade).save(output := BytesIO(), "JPEG")
    (path := Path(picture_name(code, 1, output.getvalue()))).write_bytes(output.getvalue())
    return path


def page(name):
    return html.fromstring(next(Path("out/feedback").glob(f"{name}-*")).read_text("utf-8"))


def test_a_student_sees_their_own_page_and_cannot_ask_for_another():
    ada, ben = right_rows()[:2]
    first, second = picture(ada[3], 40), picture(ben[3], 200)
    with ZipFile("submissions.zip", "w") as archive:
        archive.writestr("tranben_8_80_a.pdf", "")
    rows = [[*ada, str(first)], [*ben, f"{first} | key.json | {second}"]]
    mark(rows, "--return-to", "submissions.zip", **SCANNED)
    for name, own in (("ada", first), ("ben", second)):
        sources = page(name).xpath("//img[@class='scan']/@src")
        assert [b64decode(each.split(",")[1]) for each in sources] == [own.read_bytes()]
    bundle = Path("out/feedback-canvas.zip").read_bytes()
    pdf = PdfDocument(ZipFile(BytesIO(bundle)).read("tranben_8_80_feedback.pdf"))
    assert abs(pdf[len(pdf) - 1].render().to_pil().convert("L").getpixel((50, 50)) - 200) < 3
    mark()
    assert Path("out/feedback-canvas.zip").read_bytes() == bundle
    assert (None, "no-scan") not in kinds(mark())
    first.unlink()
    assert (None, "no-scan") in kinds(mark())
    assert not page("ada").xpath("//img[@class='scan']")


def test_pages_that_were_moved_are_listed_until_their_file_is_marked_again():
    ada = right_rows()[0]
    own = picture(ada[3], 40)
    mark([[*ada, str(own)]], **SCANNED)
    Path("moved").mkdir()
    for name in (own, "scanned.csv"):
        Path(name).rename(Path("moved", name))
    assert "The scanned pages of Ada Okafor are missing" in mark()["problems"][0]["message"]
    assert (None, "no-scan") not in kinds(mark(None, "moved/scanned.csv"))
    assert len(page("ada").xpath("//img[@class='scan']")) == 1


def test_a_doubt_is_listed_and_gives_way_to_any_answer():
    ada, ben = right_rows()[:2]
    rows = [[*changed(ada, Q1="? two marks"), ""], [*ben[:4], *["? page missing"] * 3, ""]]
    marks = mark(rows, **SCANNED)
    assert kinds(marks)[:2] == [(2, "unreadable"), (3, "unreadable")]
    assert "Q1 was not read from the scan: two marks." in marks["problems"][0]["message"]
    assert [(x["Name"], x["Score"]) for x in table()] == [("Ada Okafor", "2")]
    assert "two marks" not in page("ada").text_content()
    mark([changed(ada, Q2="", Q3="")], name="typed.csv")
    marks = mark([[*changed(ada, Q1="? faint"), ""]], **SCANNED | {"name": "again.csv"})
    assert scores(marks)[0] == 3
    assert not [x for x in marks["problems"] if x["student"] == "Ada Okafor"]


def test_a_doubt_can_be_settled_as_a_blank():
    ada = right_rows()[0]
    mark([[*changed(ada, Q1="? faint"), ""]], **SCANNED)
    marks = mark([[*changed(ada, Q1=""), ""]], **SCANNED)
    assert marks["students"][0]["answers"][0]["verdict"] == "blank"
    assert {kind for _, kind in kinds(marks)} == {"no-row"}


def test_the_settled_file_can_follow_the_one_with_doubts():
    ada = right_rows()[0]
    own = picture(ada[3], 40)
    mark([[*changed(ada, Q1="? faint", Q2="? two marks", Q3="? a gap"), str(own)]], **SCANNED)
    settled = [*changed(ada, Q1="", Q3="? a gap"), str(own.resolve())]
    marks = mark([settled], **SCANNED | {"name": "scanned-settled.csv"})
    verdicts = [x["verdict"] for x in marks["students"][0]["answers"]]
    assert verdicts == ["blank", "correct", "unreadable"]
    listed = [(x["file"], x["message"][:2]) for x in marks["problems"] if x["row"]]
    assert listed == [("scanned-settled.csv", "Q3")]
