import pypdfium2
import pytest
import wcwidth
from conftest import ROOT, flat
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from srmdrill.base.layouts import Layouts
from srmdrill.document.blocks import Bold, Heading, Items, Listing, Maths, Paragraph, Table
from srmdrill.document.columns import columns
from srmdrill.document.html import Html
from srmdrill.document.markdown import markdown
from srmdrill.document.pdf import Typesetter
from srmdrill.document.text import plain
from srmdrill.document.typst import typst_data
from srmdrill.formula.parse import parse
from srmdrill.prose.helpers import HELPERS, maths

RELEASED = ROOT / "tests/data/format-1/layouts"
SUM = Maths(parse("binomial(12, 7) + binomial(12, 8) + binomial(12, 9) == 792 + 495 + 220"))
SQUARE = Maths(parse("q^3"))
BLOCKS = (
    Heading(("The heading",)),
    Items(("I.", "II."), (("Fewer ", Bold("folds")), ("More than ", SQUARE))),
    Listing("Call:\n```\n  <b>x1</b>   #0.5"),
    Table(((), ("Mean of ", SQUARE)), ((("first",), ("1.5",)), ((Bold("second"),), ("?",)))),
)


def test_plain_text():
    assert plain(BLOCKS[:3]).splitlines() == [
        *(
            "The heading",
            "",
            "  I.  Fewer folds",
            "  II. More than " + plain([Paragraph((SQUARE, ""))]),
        ),
        *("", "Call:", "```", "  <b>x1</b>   #0.5"),
    ]


def test_markers_hang_and_listings_never_wrap():
    assert plain([Items(("(i)",), (("one two three",),))], 14) == "  (i) one two\n      three"
    assert plain([Listing("a b " * 9 + "c")], 14) == "a b " * 9 + "c"


def test_the_quick_measure_of_columns_agrees_with_wcwidth():
    for code in range(0xAE, 0x3000):
        assert columns(text := f"a{chr(code)}b") == wcwidth.width(text), hex(code)


def test_accents_take_no_column_and_ideographs_two():
    table = Table((("β̂",), ("n",)), ((("漢字",), ("1",)), (("abc",), ("22",))))
    assert plain([table]).splitlines() == ["  β̂      n", "  ----  --", "  漢字   1", "  abc   22"]
    assert plain([Paragraph(("β̂β̂β̂ β̂β̂ β̂",))], 6).splitlines() == ["β̂β̂β̂ β̂β̂", "β̂"]


@given(st.integers(20, 70), st.integers(0, 30))
def test_maths_breaks_only_between_its_pieces(width, words):
    for block in (Paragraph(("so " * words, SUM, ".")), Paragraph((SUM,))):
        text = plain([block], width)
        assert all(f"C(12, {k})" in text for k in (7, 8, 9))
        assert max(map(len, text.splitlines())) <= width
        assert flat(text) == flat(plain([block]))


def test_on_paper_a_negative_number_has_a_minus_sign():
    (block,) = typst_data([Paragraph(("-1.5 (-2), a 10-fold fit of X-1 on 3-5 and -0.2",))])
    assert block["spans"] == ["−1.5 (−2), a 10-fold fit of X-1 on 3-5 and −0.2"]


def test_typeset_logarithms_and_sizes_need_no_times_sign():
    line = maths("k * ln(n) + lambda * abs(b)")
    assert typst_data([Paragraph((line,))])[0]["spans"] == [{"maths": "k ln(n) + λ abs(b)"}]
    assert plain([Paragraph((line,))]).strip() == "k × ln(n) + λ × |b|"


def test_decimals_in_a_column_line_up_around_a_blank():
    column = HELPERS["table"](["Loading"], [[0.8], [0.36], ["?"]])
    assert plain([column]).split()[2:] == ["0.80", "0.36", "?"]


def test_html_and_markdown_keep_text_as_text():
    page = html.fromstring(Html()(BLOCKS))
    assert page.findtext(".//pre") == BLOCKS[2].text
    assert page.find(".//th/math") is not None
    assert f"````text\n{BLOCKS[2].text}\n````" in markdown(BLOCKS)
    assert "- II. More than $q^{3}$" in markdown(BLOCKS)


@pytest.mark.parametrize("own", [None, RELEASED])
def test_every_block_prints_in_new_and_released_layouts(own):
    typesetter = Typesetter(Layouts("paper", own))
    data = {"title": "", "paper": "a4", "blocks": typst_data(BLOCKS)}
    (page,) = pypdfium2.PdfDocument(typesetter.compile("handout.typ", data))
    text = flat(page.get_textpage().get_text_bounded())
    for part in (
        "The heading I. Fewer folds II. More than",
        "<b>x1</b> #0.5",
        "first 1.5 second ?",
    ):
        assert part in text
