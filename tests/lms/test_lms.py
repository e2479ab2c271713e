"""The exports, under each system's own matching rules."""

import io
import json
import os
import re
import zipfile
from base64 import b64decode
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from urllib.parse import unquote

import PIL.Image
import pytest
from conftest import BANK, needs, run
from lxml import etree, html
from moodle_xml_parser.parser import parse_file

from srmdrill import lms
from srmdrill.base import cores
from srmdrill.grading.grader import grade

EVERYTHING = [*BANK.topics, "--variants", 1]
KINDS = [
    *("simple/prediction-interval", "multiple/coefficient-se", "multiple/output"),
    *("single-tree/predict", "cluster/dendrogram", "shrinkage/ridge-and-lasso", "pca/biplot"),
    *("select/cp", "budget/feasible", "forward/to-size", "--variants", 2, "--seed", 1),
]


@pytest.fixture
def exported(monkeypatch):
    """The record of each variant that is exported, in order."""
    records, pose = [], lms.pose

    def spy(variant, *args):
        item = pose(variant, *args)
        records.append(replace(variant, choice=item.is_choice).diagnosis)
        return item

    monkeypatch.setattr(lms, "pose", spy)
    monkeypatch.setattr(cores, "_usable_cores", lambda: 1)
    return records


def moodle(*args):
    run("export", "moodle", *args, "-o", "pool.xml")
    return etree.parse("pool.xml").xpath("question[@type != 'category']")


def moodle_marks(question, typed):
    """The first answer that matches wins; a tolerance is inclusive, and widened by 10^-14."""
    for answer in question.iter("answer"):
        value = answer.findtext("text")
        if not (matches := value == "*"):
            slack = float(answer.findtext("tolerance")) + 1e-14 * max(abs(float(value)), 1)
            matches = abs(float(typed) - float(value)) <= slack
        if matches:
            return int(answer.get("fraction")), answer.findtext("feedback/text")
    return 0, None


def canvas(*args):
    run("export", "canvas", *args, "-o", "pool.zip")
    with zipfile.ZipFile("pool.zip") as archive:
        files = {
            name: re.sub(rb' xmlns="[^"]*"', b"", archive.read(name)) for name in archive.namelist()
        }
    manifest = etree.fromstring(files.pop("imsmanifest.xml"))
    assert set(manifest.xpath("//file/@href")) == set(files)
    quiz = etree.fromstring(
        files[manifest.xpath("//resource[@type='imsqti_xmlv1p2']/file/@href")[0]]
    )
    assert f"{quiz[0].get('ident')}/assessment_meta.xml" in files
    return quiz


def canvas_accepts(item, typed):
    """Every numeric condition is correct, whatever it scores; what is typed rounds to 4 places."""
    number = round(float(typed), 4)
    return any(number == float(x.text) for x in item.iter("varequal")) or any(
        float(x.findtext("vargte")) <= number <= float(x.findtext("varlte"))
        for x in item.iter("and")
    )


def words(markup):
    return html.fromstring(markup).text_content()


def right_choice(record):
    return "ABCDE".index(record.letter)


@pytest.mark.parametrize("options", [["--seed", 1], ["--seed", 2, "--choice"]])
def test_moodle_gives_the_key_full_marks_and_each_trap_none(exported, options):
    for question, record in zip(moodle(*EVERYTHING, *options), exported, strict=True):
        numeric = question.get("type") == "numerical"
        assert numeric == (not record.choices)
        assert ("plain number" in question.findtext("questiontext/text")) == numeric
        answers = question.findall("answer")
        if numeric:
            assert moodle_marks(question, record.answer)[0] == 100
        else:
            assert [x.get("fraction") == "100" for x in answers] == [
                i == right_choice(record) for i in range(len(record.choices))
            ]
        for trap, value in record.traps.items():
            if numeric and "/" not in value:
                marks, feedback = moodle_marks(question, value)
                assert marks == 0
            elif value in record.choices:
                feedback = answers[record.choices.index(value)].findtext("feedback/text")
            else:
                continue
            for prose in re.split(r"\\\(.*?\\\)", words(feedback)):
                assert prose in grade(record, value).feedback, trap
    if "--choice" in options:
        an_independent_reader_takes_the_choices_back(exported)


def an_independent_reader_takes_the_choices_back(exported):
    for question, record in zip(parse_file("pool.xml")["multichoice"], exported, strict=True):
        scores = [bool(option.score_fraction) for option in question.options]
        assert scores == [i == right_choice(record) for i in range(len(record.choices))]
        assert question.single
        assert all(option.feedback for option in question.options)


@pytest.mark.parametrize("options", [["--seed", 3], ["--seed", 4, "--choice"]])
def test_canvas_accepts_the_key_and_no_trap(exported, options):
    quiz = canvas(*EVERYTHING, *options)
    assert quiz.xpath("//selection_number/text()") == ["1"] * len(BANK)
    assert len(set(quiz.xpath("//item/@ident"))) == len(exported)
    for item, record in zip(quiz.iter("item"), exported, strict=True):
        assert set(item.xpath(".//@linkrefid")) == set(item.xpath("itemfeedback/@ident"))
        if record.choices:
            idents = item.xpath(".//response_label/@ident")
            assert len(idents) == len(record.choices)
            right = item.xpath(".//respcondition[setvar = 100]//varequal/text()")
            assert right == [idents[right_choice(record)]]
            continue
        traps = [value for value in record.traps.values() if "/" not in value]
        assert canvas_accepts(item, record.answer)
        assert not any(canvas_accepts(item, value) for value in traps)
        listed = item.xpath("string(itemfeedback[@ident='general_incorrect_fb'])")
        assert all(value in listed for value in traps)


def test_both_systems_take_the_band_that_the_quiz_takes(exported):
    args = ["simple/prediction-interval", "multiple/coefficient-se", "--variants", 6, "--seed", 1]
    questions, items = moodle(*args), canvas(*args).iter("item")
    for question, item, record in zip(questions, items, exported, strict=False):
        unit = Decimal(10) ** -record.places
        for band in (record.accept, *record.bands.values()):
            ends = [Decimal(end).quantize(unit) for end in band]
            for typed in (str(end + step * unit) for end in ends for step in (-1, 0, 1)):
                verdict, (marks, feedback) = grade(record, typed), moodle_marks(question, typed)
                assert (
                    (marks == 100) == canvas_accepts(item, typed) == (verdict.verdict == "correct")
                )
                assert "You get" in feedback or not verdict.traps


def test_a_trap_inside_another_traps_band_keeps_its_own_feedback():
    Path("bank/t").mkdir(parents=True)
    Path("bank/t/q.toml").write_text(
        """format = 2
        title = "Near"
        prompt = "{{ p }}"
        solution = "."
        places = 2
        tolerance = 0.5
        parameters.p = { from = 10, to = 20 }
        steps.answer = "p"
        traps.first = { answer = "p + 5", mistake = "did one thing" }
        traps.second = { answer = "p + 5.1", mistake = "did another" }"""
    )
    (question,) = moodle("--bank", "bank", "--variants", 1)
    key = float(question.findtext("answer/text"))
    assert "did one thing" in moodle_marks(question, key + 5)[1]
    assert "did another" in moodle_marks(question, key + 5.1)[1]


FIGURES = ["single-tree/predict", "cluster/dendrogram", "--variants", 2, "--seed", 1]


def test_moodle_holds_each_figure_beside_the_text_that_shows_it():
    for question in moodle(*FIGURES):
        (image,) = html.fromstring(question.findtext("questiontext/text")).iter("img")
        (file,) = question.findall("questiontext/file")
        assert image.get("src") == f"@@PLUGINFILE@@{file.get('path')}{file.get('name')}"
        assert image.get("alt").startswith(("A decision tree. ", "A dendrogram. "))
        assert PIL.Image.open(io.BytesIO(b64decode(file.text))).format == "PNG"


def test_canvas_packs_each_figure():
    prompts = canvas(*FIGURES).xpath("//presentation/material/mattext/text()")
    sources = {
        x for each in prompts for x in html.fromstring(each).xpath("//p[@class='figure']/img/@src")
    }
    assert len(sources) == 4
    with zipfile.ZipFile("pool.zip") as archive:
        for source in sources:
            token, _, path = unquote(source).partition("/")
            assert token == "$IMS-CC-FILEBASE$"
            assert PIL.Image.open(archive.open(path)).format == "PNG"


def verdicts(markup):
    """Each statement's label and verdict, from a table of reasons."""
    rows = html.fromstring(markup).xpath("//tr[td/b]")
    return [(row[0].text, re.match(r"\w+", row.findtext("td/b"))[0]) for row in rows]


def test_statements_have_every_reason_even_for_a_student_who_leaves_them_blank(exported):
    """Both systems show a blank answer the general feedback, and that of no choice."""
    args = ["shrinkage/ridge-and-lasso", "--variants", 12, "--seed", 1]
    questions, items = moodle(*args), canvas(*args).iter("item")
    assert {record.kind for record in exported} == {"statements", "option"}
    for question, item, record in zip(questions, items, exported, strict=False):
        general = question.findtext("generalfeedback/text")
        truth = [str(each.true) for each in record.statements]
        for text in (general, item.xpath("string(itemfeedback[@ident='general_fb'])")):
            assert words(text).startswith(f"The answer is ({record.letter}).")
            assert [verdict for _, verdict in verdicts(text)] == truth
        for letter, answer in zip("ABCDE", question.findall("answer"), strict=True):
            misjudged = verdicts(answer.findtext("feedback/text"))
            assert ("backwards:" in answer.findtext("feedback/text")) == bool(misjudged)
            assert set(misjudged) <= set(verdicts(general))
            assert len(misjudged) == len(grade(record, f"({letter})").traps)
    assert any(r"\lambda" in x for each in questions for x in each.xpath("answer/text/text()"))
    typeset = canvas(*args).xpath("//response_label//mattext[@texttype='text/html']/text()")
    assert any("equation_image" in each for each in typeset)


def test_anything_that_rounds_to_the_key_passes(exported):
    args = ["compare/ratio", "--variants", 1, "--seed", 1]
    (question,), (item,) = moodle(*args), canvas(*args).iter("item")
    for offset, right in ((0.049, True), (-0.049, True), (0.06, False), (-0.06, False)):
        typed = str(float(exported[0].answer) + offset)
        assert (moodle_marks(question, typed)[0] == 100) == canvas_accepts(item, typed) == right


@needs(os.environ.get("QTI_DTD"), "the QTI DTD, named by QTI_DTD")
@pytest.mark.parametrize("choice", [[], ["--choice"]])
def test_canvas_validates_against_the_dtd(choice):
    quiz = canvas(*KINDS, *choice)
    etree.strip_elements(quiz, "points_per_item")
    etree.DTD(os.environ["QTI_DTD"]).assertValid(quiz)
    quiz.find(".//item").append(etree.Element("presentation"))
    assert not etree.DTD(os.environ["QTI_DTD"]).validate(quiz)


def test_maths_and_tables_survive():
    args = ["select/best-size", "--variants", 1, "--seed", 1]
    prompt = moodle(*args)[0].findtext("questiontext/text")
    assert re.search(r"\\\(.*\\frac\{\\\w+\{RSS\}.*\\\)", prompt)
    assert len(html.fromstring(prompt).xpath("//tbody/tr")) == 7
    page = html.fromstring(canvas(*args).findtext(".//presentation//mattext"))
    images = page.xpath("//img[@class='equation_image']")
    assert images


def test_a_number_too_large_to_compare_goes_as_five_choices():
    Path("bank/t").mkdir(parents=True)
    Path("bank/t/q.toml").write_text(
        'format = 1\ntitle = "Big"\nprompt = "{{ p }}"\nsolution = "."\n'
        'parameters.p = { from = 60, to = 70 }\nsteps.answer = "2^p"'
    )
    assert {each.get("type") for each in moodle("--bank", "bank")} == {"multichoice"}
    assert canvas("--bank", "bank").find(".//response_str") is None


def test_pools_have_no_repeats_and_say_when_they_are_short(exported):
    result = run("export", "moodle", "exhaustive/all", "--variants", 30, "-o", "pool.xml")
    assert "only 17 different variants" in result.stderr
    assert len({json.dumps(each.parameters) for each in exported}) == len(exported) == 17


def test_only_an_earlier_export_is_replaced():
    moodle("forward/unseen", "--variants", 1)
    assert len(moodle("forward/unseen", "--variants", 2)) == 2
    Path("pool.xml").write_text("my own questions")
    assert "--force" in run("export", "moodle", "-o", "pool.xml", fails=True).stderr
    assert Path("pool.xml").read_text() == "my own questions"
