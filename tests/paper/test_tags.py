"""The structure that a screen reader finds in a PDF, as pdfium reads it."""

import ctypes
import re
import shutil
from functools import partial
from pathlib import Path

import pypdfium2
import pypdfium2.raw as pdfium
import pytest
import typst
from conftest import ROOT, run

ASKED = "cluster/dendrogram", "simple/mean-interval", "forward/to-size", "single-tree/leaf-mean"


def said(getter, element):
    buffer = ctypes.create_string_buffer(getter(element, None, 0))
    getter(element, buffer, len(buffer))
    return buffer.raw.decode("utf-16-le").rstrip("\0")


def tags(path):
    """Every element's type and alt text, in reading order."""

    def below(element):
        kind = said(pdfium.FPDF_StructElement_GetType, element)
        yield kind, said(pdfium.FPDF_StructElement_GetAltText, element)
        for i in range(pdfium.FPDF_StructElement_CountChildren(element)):
            if child := pdfium.FPDF_StructElement_GetChildAtIndex(element, i):
                yield from below(child)

    found = []
    for page in pypdfium2.PdfDocument(path):
        if tree := pdfium.FPDF_StructTree_GetForPage(page):
            for i in range(pdfium.FPDF_StructTree_CountChildren(tree)):
                found += below(pdfium.FPDF_StructTree_GetChildAtIndex(tree, i))
            pdfium.FPDF_StructTree_Close(tree)
    return found


def alts(found, kind):
    return [alt for each, alt in found if each == kind]


@pytest.mark.parametrize(
    ("options", "file"),
    [
        ([], "worksheet.pdf"),
        (["--separate"], "sheets/*"),
        (["--versions", 2, "--separate"], "sheets/*"),
    ],
)
def test_a_students_own_sheet_has_headings_tables_figures_and_maths(options, file):
    run("worksheet", *ASKED, "--seed", 1, *options, "-o", "out")
    found = tags(max(Path("out").glob(file)))
    assert [kind for kind, _ in found if kind[0] == "H"] == ["H1", "H2", "H2", "H2", "H2"]
    assert {"P", "L", "Table", "TH", "TD"} <= {kind for kind, _ in found}
    dendrogram, tree = alts(found, "Figure")
    assert " joins " in dendrogram
    assert ": the leaf is " in tree
    assert all(maths := alts(found, "Formula"))
    assert any(each.startswith("y hat = ") for each in maths)


def test_a_key_to_one_sheet_tells_its_chart():
    run("worksheet", "forward/to-size", "-n", 1, "--seed", 1, "-o", "out")
    (chart,) = alts(tags("out/key.pdf"), "Figure")
    assert chart.startswith("A chart of counts: ")


@pytest.mark.parametrize(
    "command",
    [
        ["worksheet", *ASKED, "--seed", 1],
        ["worksheet", "--exam", "-n", 6, "--seed", 1],
        ["worksheet", "--plan", "plan.toml", "--seed", 1],
        ["learn", "binary"],
        ["formulas", "simple"],
        ["tables"],
    ],
)
def test_typst_finds_no_breach_of_pdf_ua(command, monkeypatch):
    def strictly(compile, source, **options):
        if isinstance(source, dict):
            dated = {name: text.replace(b", date: none", b"") for name, text in source.items()}
            return compile(dated, **options, pdf_standards="ua-1")
        return compile(source, **options)

    run("plan", "plan.toml")
    monkeypatch.setattr(typst, "compile", partial(strictly, typst.compile))
    run(*command, "-o", "out" if command[0] == "worksheet" else "out.pdf")
    for path in Path().rglob("*.pdf"):
        assert "H1" in dict(tags(path))


def places(path):
    """The letters and digits of a PDF, each with its place on its page."""
    texts = [page.get_textpage() for page in pypdfium2.PdfDocument(path)]
    return [
        (letter, text.get_charbox(i)[:2])
        for text in texts
        if "This page has no questions." not in text.get_text_bounded()
        for i in range(text.count_chars())
        if (letter := text.get_text_range(i, 1)).isascii() and letter.isalnum()
    ]


def test_a_students_own_file_looks_like_their_pages_in_the_class_file():
    run("worksheet", *ASKED, "--seed", 1, "--versions", 2, "--separate", "-o", "out")
    one, other = map(places, Path("out/sheets").iterdir())
    whole = [(letter, pytest.approx(at, abs=3)) for letter, at in places("out/worksheet.pdf")]
    assert whole in (one + other, other + one)


@pytest.mark.parametrize("name", ["parts.typ", "worksheet.typ", "key.typ"])
@pytest.mark.parametrize("versions", [1, 2])
def test_a_layout_copied_from_the_last_release_prints_the_same_words(name, versions):
    Path("mine").mkdir()
    shutil.copy(ROOT / "tests/data/format-2/layouts" / name, "mine")
    command = "worksheet", *ASKED, "--seed", 1, "--versions", versions
    run(*command, "-o", "ours")
    run(*command, "--templates", "mine", "-o", "theirs")
    for file in ("worksheet.pdf", "key.pdf"):
        ours, theirs = ("".join(x for x, _ in places(Path(y, file))) for y in ("ours", "theirs"))
        footer = re.compile(r"Sheet[A-Z]{4}Page\dof\d")  # Its pages break elsewhere.
        assert footer.sub("", ours) == footer.sub("", theirs)
