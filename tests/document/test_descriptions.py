"""What someone who cannot see a figure, or maths, is told."""

import re
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest
from conftest import BANK, ROOT, needs_chromium, run
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree, html
from numpy import corrcoef, interp, log10, std

import srmdrill
from srmdrill.document.description import description, full_alt
from srmdrill.document.figures import Figure, Panels, Plot
from srmdrill.document.html import Html
from srmdrill.document.text import plain
from srmdrill.prose.figures import (
    area,
    dendrogram,
    level,
    line,
    partition,
    plot,
    points,
    stems,
    tree,
)
from srmdrill.prose.helpers import maths

FAMILIES = sorted(
    f"{path.parent.name}/{path.stem}"
    for path in (ROOT / "question_banks").glob("[!_]*/[!_]*.toml")
    if re.search(r"\{\{ (plot|tree|partition|dendrogram|panels)\(", path.read_text())
)
NUMBER = r"(?:just \w+ )?(−?[\d.]+)"


def pairs(sentence):
    found = re.findall(rf"\({NUMBER}, {NUMBER}\)", sentence)
    return [tuple(float(x.replace("−", "-")) for x in pair) for pair in found]


def heard(id, n=12):
    """Variants, each with the sentences that describe the figure in its prompt."""
    for variant in srmdrill.variants(BANK, [id], n=n, seed=3):
        (figure,) = (each for each in variant.prompt_blocks if isinstance(each, Figure))
        yield variant, description(figure)


def lines_in(sentences):
    return {x.split()[3]: pairs(x) for x in sentences if x.startswith("A line labeled")}


@pytest.mark.parametrize("id", FAMILIES)
def test_every_family_describes_what_it_draws(id):
    variants = srmdrill.variants(BANK, [id], n=4, seed=1)
    blocks = [x for each in variants for x in (*each.prompt_blocks, *each.solution_blocks)]
    figures = [each for each in blocks if isinstance(each, Figure) and not isinstance(each, Panels)]
    figures += [panel for each in blocks if isinstance(each, Panels) for _, panel in each.panels]
    assert figures
    for figure in figures:
        page = html.fromstring(Html()([figure]))
        said = page.xpath("//details//li/text()")
        if not isinstance(figure, Plot):
            drawn = re.findall(r"[\w.]*\w", plain([figure]).split("(Each")[0].lower())
            assert set(drawn) <= set(re.findall(r"[\w.]*\w", " ".join(said).lower()))
            continue
        heights = [y for each in figure.series for y in each.ys] + [0]
        for series, told in zip(figure.series, filter(None, map(pairs, said)), strict=True):
            if series.kind == "area":
                continue
            xs, ys = zip(*sorted(series.points), strict=True)
            told = [(log10(x), y) for x, y in told] if figure.log else told
            read = interp(xs, *zip(*told, strict=True)) if series.is_line else [y for _, y in told]
            assert read == pytest.approx(ys, abs=(max(heights) - min(heights)) / 60)


def test_an_area_is_told_by_its_corners_in_order():
    figure = plot(area([0, 4, 8, 8, 0], [5, 3, 1, 9, 9], "Claim"))
    assert pairs(description(figure)[1]) == [(0, 5), (8, 1), (8, 9), (0, 9)]


def test_coefficient_paths_can_be_read_by_ear():
    for variant, sentences in heard("shrinkage/paths"):
        is_lasso = any(re.search(r", 0\)\.$", each) for each in sentences)
        kept = 5 - len(re.findall(r"[P-T] at 0(?:;|\.$)", sentences[-1]))
        method = "The lasso" if is_lasso else "Ridge regression"
        assert str(variant.answer).startswith(f"{method}, with {kept} predictor")


def test_error_curves_can_be_read_by_ear():
    for variant, sentences in heard("single-tree/size"):
        validated = max(lines_in(sentences).values(), key=lambda each: each[-1][1])
        assert min(validated, key=lambda each: each[1])[0] == int(variant.answer)


def test_a_funnel_can_be_heard():
    patterns = set()
    for variant, sentences in heard("diagnostics/plot", 25):
        if (pattern := variant.parameters["pattern"]) in ("widening", "narrowing"):
            _, ys = zip(*pairs(sentences[-1]), strict=True)
            assert (std(ys[24:]) > std(ys[:24])) == (pattern == "widening")
            assert corrcoef(ys, variant.parameters["residuals"])[0, 1] > 0.999
            patterns.add(pattern)
    assert len(patterns) == 2


def test_diagrams_in_words():
    nodes = [[1, 1, 40], [2, 0, 120], [3, 2, 0], [6, 0, 300], [7, 0, 500]]
    assert description(tree(nodes, ["Age", ["Smoker", "No", "Yes"]]))[1:] == [
        "Age < 40: the leaf is 120.",
        "Age ≥ 40, then Smoker = No: the leaf is 300.",
        "Age ≥ 40, then Smoker = Yes: the leaf is 500.",
    ]
    assert description(dendrogram([[3, 1, 1.2], [2, 4, 2.75]], ["A", "B", "C"])) == [
        "From left to right, the leaves are B, C, A.",
        "At height 1.20, C joins A.",
        "At height 2.75, B joins the cluster (C, A).",
    ]
    assert description(partition([["R", 2.5, 7, 0, 9], ["S", 0, 2.5, 0, 9]], "Age", "Term")) == [
        "The region labeled S has Age from 0 to 2.5, and Term from 0 to 9.",
        "The region labeled R has Age from 2.5 to 7, and Term from 0 to 9.",
    ]


def test_no_more_is_told_than_can_be_seen():
    figure = plot(points([9, 1], [31.41592, 2.71828], labels=["right", "wrong"]))
    assert description(figure)[1:] == ["Points at (1, 2.7) labeled wrong; (9, 31.4) labeled right."]
    straight = line(list(range(500)), [3 * x for x in range(500)])
    assert description(plot(straight))[1:] == ["A line through (0, 0); (499, 1500)."]


@given(st.integers(-3, 3))
def test_rounding_keeps_a_value_on_its_own_side_of_a_line(gap):
    side = "just above " if gap > 0 else "just below " if gap else ""
    figure = plot(stems([1, 2], [0.9, 0.2 + gap / 1e5]), level(0.2))
    assert description(figure)[-1].endswith(f"(2, {side}0.2).")


def test_sheets_and_exports_carry_the_data():
    ask = "cluster/dendrogram", "--seed", 1
    run("worksheet", *ask, "-n", 1, "--format", "html", "-o", "out")
    assert "At height" in html.parse("out/worksheet.html").findtext(".//details//li[2]")
    run("export", "moodle", *ask, "--variants", 1, "-o", "pool.xml")
    run("export", "canvas", *ask, "--variants", 1, "-o", "pool.zip")
    archive = ZipFile("pool.zip")
    canvas = [archive.read(name) for name in archive.namelist() if name.endswith(".xml")]
    for files in ([Path("pool.xml").read_bytes()], canvas):
        texts = [x for each in files for x in etree.fromstring(each).itertext() if "<img" in x]
        assert " joins " in html.fromstring(texts[0]).xpath("//img/@alt")[0]


def test_an_lms_finds_no_maths_in_alt_text():
    figure = plot(points([1], [1], labels=["$$x$$ \\(y\\)"]))
    (alt,) = html.fromstring(Html(address=lambda _: "a.png")([figure])).xpath("//img/@alt")
    assert alt == full_alt(figure).replace("$", "＄").replace("\\", "＼")


@needs_chromium
def test_maths_keeps_its_place_in_the_name_of_a_choice():
    from playwright.sync_api import sync_playwright

    names = {
        "With β sub y < −1, a value": "beta_y < -1",
        "With x bar − β hat₁, a value": "xbar - betahat1",
        "With square root of (n + 1), a value": "sqrt(n + 1)",
    }
    lines = (Html().line(("With ", maths(each), ", a value")) for each in names.values())
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tab.set_content("".join(f"<label><input type=radio>{each}</label>" for each in lines))
        nodes = tab.context.new_cdp_session(tab).send("Accessibility.getFullAXTree")["nodes"]
    found = [each["name"]["value"] for each in nodes if each["role"]["value"] == "radio"]
    assert [" ".join(each.split()).replace(" ,", ",") for each in found] == [*names]
