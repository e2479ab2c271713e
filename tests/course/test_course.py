"""The built-in course teaches all that is asked, and can be searched and printed."""

import json
import re
from collections import Counter
from pathlib import Path

import pypdfium2
import pytest
from conftest import BANK, POOLS, flat, run

from srmdrill.bank.checking import section_faults
from srmdrill.bank.course_checks import check_course
from srmdrill.bank.glossary import Glossary
from srmdrill.bank.search import Index
from srmdrill.bank.sections import exercises, text_of
from srmdrill.document.blocks import Heading
from srmdrill.document.figures import Figure
from srmdrill.document.text import plain, plain_line

COURSE = BANK.course


@pytest.mark.parametrize("id", COURSE)
def test_a_section_follows_the_model(id):
    section = COURSE[id]
    assert section_faults(BANK, id) == []
    text = text_of(BANK, section)
    headings = [plain_line(x.line) for x in text if isinstance(x, Heading)]
    assert 10 <= section.minutes <= 15
    assert any(x.startswith("Worked example") for x in headings)
    assert "Usual mistakes" in headings
    assert any(isinstance(x, Figure) for x in text)
    tried = [*exercises(BANK, section)]
    assert len(tried) in (2, 3)
    for each in tried:
        key = str(each.claim.true).lower() if each.claim else each.variant.letter
        assert each.judge(key or plain_line(each.answer))[0] == "correct"
        assert each.judge("-987654")[0] != "correct"


def test_everything_asked_is_taught_once():
    assert [*check_course(BANK, BANK.folders[0])] == []
    listed = json.loads(run("learn", "--json").stdout)
    assert len(listed) >= 60
    taught = Counter(id for section in listed for id in section["teaches"])
    assert taught == Counter([*BANK, *(idea for pool in POOLS for idea in BANK.ideas(pool))])
    for section in listed:
        assert {COURSE.section_of(id).id for id in section["teaches"]} == {section["id"]}
    formulas = Counter(each for section in COURSE.values() for each in section.formulas)
    assert formulas == Counter((x, y) for x, topic in BANK.topics.items() for y in topic.formulas)


def test_the_first_line_is_the_one_that_numpy_fits():
    import numpy as np

    text = plain(text_of(BANK, COURSE["least-squares"]))
    x, y = (
        [*map(int, re.search(rf"{label}([ \d]+)", text)[1].split())]
        for label in ("Vans, x", "Claims in thousands, y")
    )
    slope, intercept = np.polyfit(x, y, 1)
    assert f"= {slope:.2f}\n" in text
    assert f"= {intercept:.2f}\n" in text


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("lasso", "srmdrill quiz section:lasso"),
        ("2.1", "srmdrill quiz section:least-squares"),
        ("PCA", "principal-components"),
        ("trees", "random-forests"),
        ("VIF", "srmdrill quiz section:collinearity"),
        ("Cook's distance", "srmdrill quiz section:influence"),
        ("eigenvalues", "srmdrill quiz section:eigenvalues"),
        ("simple/slope", "least-squares"),
        ("glossary", "fitted value: "),
    ],
)
def test_learn_takes_what_people_call_things(name, shown):
    assert shown in flat(run("learn", *name.split()).stdout)


@pytest.fixture(scope="module")
def index():
    return Index(BANK)


@pytest.mark.parametrize(
    ("query", "lesson"),
    [
        ("lasso", "lasso"),
        ("laso", "lasso"),
        ("dendogram", "hierarchical-clustering"),
        ("hetroscedasticity", "residual-plots"),
        ("what is deviance", "deviance"),
        ("cooks distance", "influence"),
        ("GINI", "classification-trees"),
        ("kmeans", "k-means"),
        ("randm forrest", "random-forests"),
        ("eigen", "eigenvalues"),
    ],
)
def test_search_forgives_spelling(index, query, lesson):
    assert lesson in [x.lesson for x in index.search(query)[:2]]


def test_every_term_finds_itself_first(index):
    for term in Glossary(COURSE).terms:
        assert term.section.id in [x.lesson for x in index.search(term.name)[:2]], term.name


def test_search_from_the_command_line():
    results = json.loads(run("search", "leverage", "--json").stdout)
    assert {"section", "term", "formula", "family"} <= {x["kind"] for x in results}
    assert all(x["id"] and x["title"] for x in results)
    assert "srmdrill learn outliers-and-leverage" in run("search", "leverage").stdout
    for nothing in ("zzzqqq", "?!"):
        assert json.loads(run("search", nothing, "--json").stdout) == []
    assert "12 words or fewer" in run("search", *map(str, range(13)), fails=True).output


def pages_of(name):
    return [flat(x.get_textpage().get_text_range()) for x in pypdfium2.PdfDocument(name)]


def test_the_books_contents_and_index_give_true_pages():
    assert run("learn", "-o", "course.pdf").exit_code == 0
    pages = pages_of("course.pdf")
    contents = " ".join(pages[1:5])
    for section in COURSE.values():
        heading = f"{section.number} {section.title}"
        page = re.search(rf"\b{re.escape(heading)}[ .]*(\d+)", contents)[1]
        assert heading in pages[int(page) - 1]
    index = " ".join(pages[-5:]).rpartition("A page in bold")[2]
    for term in ("dendrogram", "eigenvalue", "extrapolation", "deviance"):
        for page in re.search(rf"\d {term}((?:, \d+)+)", index)[1].split(", ")[1:]:
            assert term in " ".join(pages[int(page) - 1 : int(page) + 1]).lower()
    assert "--force" in run("learn", "-o", "course.pdf", fails=True).output


@pytest.mark.parametrize("suffix", ["html", "md"])
def test_an_area_as_a_book_links_to_its_own_sections(suffix):
    assert run("learn", "unsupervised", "-o", f"part.{suffix}").exit_code == 0
    text = Path(f"part.{suffix}").read_text()
    links = set(re.findall(r'(?:href="|\]\()#([\w-]+)', text))
    assert {"k-means", "eigenvalues"} <= links <= set(re.findall(r' id="([\w-]+)"', text))


def test_the_formula_sheet_has_four_pages_at_most():
    assert run("formulas", "-o", "formulas.pdf").exit_code == 0
    pages = pages_of("formulas.pdf")
    assert len(pages) <= 4
    assert "Standard error of the slope" in pages[0]
