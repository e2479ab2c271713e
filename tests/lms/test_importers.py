"""What each system's importer, sanitiser and filters would do to the exported HTML."""

import re
import zipfile
from pathlib import Path
from urllib.parse import parse_qs, unquote

import pytest
from conftest import run
from lxml import etree, html
from test_lms import KINDS, canvas, moodle, words


def own_question(prompt):
    Path("bank/t").mkdir(parents=True)
    Path("bank/t/q.toml").write_text(
        f"""format = 2
        title = "Mine"
        prompt = '''{prompt}'''
        solution = "."
        parameters.p = {{ from = 10, to = 20 }}
        steps.answer = "p"
        traps.more = {{ answer = "p + 1", mistake = "took a < b" }}"""
    )
    return "--bank", "bank", "--variants", 5, "--seed", 1


def fragments(texts):
    return [html.fragment_fromstring(each, create_parent=True) for each in texts]


def canvas_html(*args):
    return fragments(canvas(*args).xpath("//mattext[@texttype='text/html']/text()"))


def test_only_markup_that_both_sanitisers_keep_is_written():
    kept = "div p b i span h3 pre ul li img table thead tbody tr th td wbr"
    texts = [x for each in moodle(*KINDS) for x in each.xpath(".//*[@format='html']/text/text()")]
    for page in (*fragments(texts), *canvas_html(*KINDS)):
        assert {each.tag for each in page.iter()} <= {*kept.split()}
        assert not any(source.startswith("data:") for source in page.xpath(".//@src"))


def test_a_matrix_reaches_canvas_s_equation_service_whole():
    images = [x for page in canvas_html(*KINDS) for x in page.find_class("equation_image")]
    assert any("&" in each.get("data-equation-content") for each in images)
    for image in images:
        passed_on = unquote(image.get("src").removeprefix("/equation_images/"))
        assert parse_qs(f"tex={passed_on}") == {"tex": [image.get("data-equation-content")]}


def test_canvas_choices_carry_their_letters():
    for choices in canvas(*KINDS, "--choice").iter("render_choice"):
        texts = choices.xpath(".//mattext/text()")
        assert [each[:4] for each in texts] == [f"({x}) " for x in "ABCDE"[: len(texts)]]


def test_canvas_keeps_a_lone_paragraph_of_feedback_as_html():
    """Its importer unwraps lone elements that have no attribute, and calls bare text plain."""
    texts = canvas(*own_question("{{ p }}"), "--choice").xpath("//itemfeedback//mattext/text()")
    assert any("a < b" in words(each) for each in texts)
    assert all(len(page) == 1 and page[0].attrib for page in fragments(texts))


def test_a_prompt_that_canvas_would_drop_is_refused():
    args = own_question("{{ p }}" + " `x_1`" * 200)
    message = run("export", "canvas", *args, "-o", "pool.zip", fails=True).stderr
    assert "prompt of t/q" in message
    assert not Path("pool.zip").exists()
    assert len(moodle(*args)) == 5


def test_moodle_s_filters_leave_prose_alone():
    prose = "Size (n), response (y), leverage (h), as in:(1) or (A-) or 8-.5"
    question, *_ = moodle(*own_question("{{ p }} `x` {a {{ bold('b') }} c} " + prose))
    prompt = question.findtext("questiontext/text")
    assert "{a b c} " + prose in words(prompt)
    assert not any(each in prompt for each in ("(n)", "(y)", "(h)", ":(", "-)", "8-."))
    assert not any("<" in each for each in re.findall(r"\{[^}]+\}", prompt))


def test_a_plan_s_headings_stand_before_their_questions():
    Path("p.toml").write_text(
        '[[question]]\nfrom = "select/cp"\n'
        '[[question]]\nfrom = "select/bic"\nsection = "B: x < y"\npoints = 2\n'
    )
    args = "--plan", "p.toml", "--variants", 1, "--seed", 1
    first, heading, second = canvas(*args).find("assessment/section")
    assert (first.tag, heading.tag, second.tag) == ("section", "item", "section")
    assert heading.xpath(".//fieldentry/text()") == ["text_only_question", "0"]
    assert words(heading.findtext(".//mattext")) == "B: x < y"
    _, heading, second = moodle(*args)
    assert heading.get("type") == "description"
    assert words(heading.findtext("questiontext/text")) == "B: x < y"
    assert second.getprevious().findtext("category/text").endswith("/Q2 select//bic (2 points)")


def test_a_table_has_a_margin_of_its_own():
    """Moodle's theme is Bootstrap, where only a paragraph has one."""
    texts = [x for each in moodle(*KINDS) for x in each.xpath(".//*[@format='html']/text/text()")]
    tables = [table for page in fragments(texts) for table in page.iter("table")]
    assert {table.get("class") for table in tables} == {"data", "items", "picture"}
    assert all("margin:" in table.getparent().get("style") for table in tables)
    legends = [table.getparent().getnext() for table in tables if table.get("class") == "picture"]
    assert all(legend.tag == "p" and legend.text for legend in legends)


@pytest.mark.parametrize(
    ("args", "hidden", "shown"), [("--plan=p.toml", "always", "false"), ("select/cp", None, "true")]
)
def test_canvas_keeps_a_test_s_answers_and_solutions_from_students(args, hidden, shown):
    """Canvas shows a question's feedback with the responses, unless `hide_results` is "always"."""
    Path("p.toml").write_text('[[question]]\nfrom = "select/cp"')
    said = run("export", "canvas", args, "--variants", 1, "-o", "pool.zip").stderr
    with zipfile.ZipFile("pool.zip") as archive:
        (name,) = (x for x in archive.namelist() if x.endswith("assessment_meta.xml"))
        meta = etree.fromstring(archive.read(name))
    assert meta.findtext("{*}hide_results") == hidden
    assert meta.findtext("{*}show_correct_answers") == shown
    assert ("will see no answers" in said) == bool(hidden)
