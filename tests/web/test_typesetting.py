from lxml import html

from srmdrill.document.blocks import Maths
from srmdrill.formula.tree import Name
from srmdrill.web.site import PageHtml


def test_a_formula_keeps_its_punctuation_on_its_line():
    x, y = Maths(Name("x")), Maths(Name("y"))
    page = html.fromstring(f"<p>{PageHtml().line((x, ' and ', y, ', not </math>.'))}</p>")
    assert [each.text_content() for each in page.find_class("unbroken")] == ["y,"]
    assert page.text_content() == "x and y, not </math>."
