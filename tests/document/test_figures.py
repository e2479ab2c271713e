import io
import re
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import msgspec
import PIL.Image
import pypdfium2
import pytest
from conftest import ROOT, cases, flat, generate, run
from gallery import BIPLOTS, GALLERY
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree, html

from srmdrill.base.errors import FormulaError, SrmdrillError
from srmdrill.base.layouts import Layouts
from srmdrill.document.axes import numeral, ticks
from srmdrill.document.canvas import length
from srmdrill.document.description import description
from srmdrill.document.drawing import drawing, png
from srmdrill.document.figures import Figure, Image
from srmdrill.document.html import Html
from srmdrill.document.markdown import markdown
from srmdrill.document.pdf import Typesetter
from srmdrill.document.text import plain
from srmdrill.document.typst import typst_data
from srmdrill.prose.figures import (
    area,
    arrows,
    dendrogram,
    level,
    line,
    panels,
    partition,
    plot,
    points,
    stems,
    tree,
    upright,
)
from srmdrill.prose.listings import r_output

PAGE = (ROOT / "docs/figures.md").read_text()
NASTY = "$x^$<b>&_#]"
numbers = st.one_of(st.integers(-50, 50), st.floats(-1e12, 1e12), st.floats(-1e-6, 1e-6))


def pdf_of(*blocks):
    data = {"title": "", "paper": "a4", "blocks": typst_data(blocks)}
    return pypdfium2.PdfDocument(Typesetter(Layouts("paper")).compile("handout.typ", data))


def words(figure):
    return etree.fromstring(drawing(figure).svg).xpath("//*[local-name()='text']/text()")


def small_png(size=(40, 30)):
    PIL.Image.new("L", size).save(output := io.BytesIO(), "png")
    return output.getvalue()


def write_example():
    Path("mine/trees").mkdir(parents=True)
    path = Path("mine/trees/walk.toml")
    path.write_text(re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1])
    return path


@pytest.mark.parametrize("name", GALLERY)
def test_the_text_form_fits_a_terminal(name):
    lines = plain([GALLERY[name]], 79).splitlines()
    assert len(lines) <= 20
    assert max(map(len, lines)) <= 79
    assert max(map(len, plain([GALLERY[name]], 39).splitlines())) <= 39


def test_a_drawing_depends_on_nothing_but_its_figure():
    figures = [*GALLERY.values()]
    first = [drawing.__wrapped__(each) for each in figures]
    with ThreadPoolExecutor(3) as pool:
        assert [*pool.map(drawing.__wrapped__, figures[::-1])][::-1] == first
    for colour in re.findall(r'"#(\w+)"', "".join(each.svg for each in first)):
        assert colour == colour[: len(colour) // 3] * 3


@pytest.mark.parametrize("name", GALLERY)
def test_an_export_has_the_whole_figure_at_twice_its_size(name):
    image, drawn = PIL.Image.open(io.BytesIO(png(GALLERY[name]))), drawing(GALLERY[name])
    assert image.size == (2 * drawn.width, 2 * drawn.height)
    left, top, right, bottom = image.convert("L").point(lambda x: 255 - x).getbbox()
    assert min(left, top, image.width - right, image.height - bottom) >= 2
    assert max(left, top, image.width - right, image.height - bottom) <= 24


@pytest.mark.parametrize("text", ["Annual mileage", "WARM", "illicit", "−12,500.75", "Стоимость"])
def test_text_is_about_as_wide_as_was_estimated(text):
    page = pdf_of(dendrogram([[1, 2, 1]], [text, "b"]))[0].get_textpage()
    start, count = page.search(text).get_next()
    assert page.get_charbox(start + count - 1)[2] - page.get_charbox(start)[0] == pytest.approx(
        length(text), rel=0.12
    )


def test_labels_stay_text_in_every_format():
    figures = [
        plot(points([1], [1], NASTY, [NASTY]), level(0, NASTY), x=NASTY, y=NASTY),
        tree([[1, 1, 5], [2, 0, NASTY], [3, 0, 1]], ["x"]),
        partition([[NASTY, 0, 1, 0, 1]]),
        dendrogram([[1, 2, 1]], [NASTY, "b"]),
    ]
    for figure in figures:
        assert NASTY in words(figure)
        assert NASTY in plain([figure])
        page = html.fromstring(Html()([figure]))
        assert NASTY in page.text_content()
        assert page.find(".//b") is None
        assert NASTY in pdf_of(figure)[0].get_textpage().get_text_bounded()
    content = b64decode(re.search(r"base64,(.*?)\)", markdown(figures))[1])
    assert PIL.Image.open(io.BytesIO(content)).convert("L").getextrema() == (0, 255)


def test_a_label_that_no_font_covers_is_refused():
    figure = dendrogram([[1, 2, 1]], ["a\u0378", "b"])
    for write in (png, pdf_of):
        with pytest.raises(SrmdrillError, match="U\\+0378"):
            write(figure)


@given(st.lists(st.tuples(numbers, numbers), min_size=2, max_size=15), numbers)
def test_any_numbers_give_a_text_plot(pairs, at):
    xs, ys = zip(*pairs, strict=True)
    for layer in (points(xs, ys), line(xs, ys, "A"), stems(xs, ys)):
        lines = plain([plot(layer, level(at), upright(at))], 79).splitlines()
        assert max(map(len, lines)) <= 79
        assert len(lines) <= 40


@given(st.lists(st.integers(-(10**6), 10**6), min_size=1), st.integers(-9, 5), st.integers(2, 14))
def test_ticks_span_the_values(values, power, most):
    values = [float(f"{x}e{power}") for x in values]
    found = ticks(values, most)
    assert found[0] <= min(values) <= max(values) <= found[-1]
    assert 2 <= len(set(found)) == len(found) <= most + 1


@given(st.lists(st.integers(-999, 999), min_size=4, max_size=12), st.integers(150, 400))
def test_each_spike_is_on_its_own_side_of_the_band(heights, band):
    layer = stems([*range(1, len(heights) + 1)], [Fraction(x, 1000) for x in heights])
    text = plain([plot(layer, level(band / 1000), level(-band / 1000))], 79)
    rows = text.partition("└")[0].splitlines()
    upper, lower = (i for i, row in enumerate(rows) if "╌" in row)
    marks = sorted((j, i) for i, row in enumerate(rows) for j, x in enumerate(row) if x == "●")
    assert [not upper <= i <= lower for _, i in marks] == [abs(x) > band for x in heights]
    assert [round(float(x) * 1000) for x in text.partition(":")[2].split(",")] == heights


def test_a_path_that_is_nearly_zero_does_not_read_as_zero():
    paths = line([0, 9], [50, 0.002], "A"), line([0, 5, 9], [20, 0, 0], "B")
    text = plain([plot(*paths, level(0), upright(9))])
    assert "A = 0.002, B = 0.000" in text
    (zero,) = [row for row in text.splitlines() if " 0 ┤" in row]
    assert "B" in zero
    assert "A" not in zero


def test_lines_that_run_together_are_marked_and_their_ends_listed():
    ends = {"A": [9, 0], "B": [-9, 0], "C": [4, 7.5]}
    text = plain([plot(*(line([0, 9], ys, name) for name, ys in ends.items()))], 79)
    (zero,) = [row for row in text.splitlines() if " 0 ┤" in row]
    assert zero.endswith("≡≡")
    assert "≡ where lines cross or run together" in text
    assert "A 9.0 to 0.0, B -9.0 to 0.0, C 4.0 to 7.5" in text


def test_a_guide_among_points_has_no_marks_of_its_own():
    text = plain([plot(points([1, 2, 3], [1, 3, 2]), line([0, 4], [0, 4]))], 79)
    assert "···" in text
    assert "○" not in text


@given(st.integers(-60, -1), st.integers(1, 60))
def test_the_labels_of_an_axis_stand_in_one_row(low, high):
    text = plain([plot(points([low / 10, high / 10], [0, 1]))], 79)
    assert len(text.partition("└")[2].splitlines()) == 3  # The axis, its labels and the points.


def test_a_logarithmic_axis_speaks_in_the_values_that_were_given():
    figure = plot(line([0.1, 10, 500], [1, 3, 2], "A", True), upright(1), log=True)
    assert words(figure)[:5] == ["0.1", "1", "10", "100", "1000"]
    assert "A at (0.1, 1), (10, 3), (500, 2)" in plain([figure])
    assert "at 1, where A = 2" in plain([figure])
    assert "marks at (0.1, 1); (10, 3); (500, 2)." in description(figure)[2]


def test_an_area_shades_the_cells_inside_it():
    text = plain([plot(area([0, 5, 5, 10, 10, 0], [0, 0, 5, 5, 10, 10]))], 79)
    rows = {int(row[:4]): row.count("░") for row in text.splitlines() if "┤" in row}
    assert rows == {10: 61, 8: 61, 6: 61, 4: 31, 2: 31, 0: 31}


def test_neither_class_hides_the_other_in_text():
    xs = [*range(20)]
    text = plain([plot(points(xs, xs, "Claim"), points(xs, [0] * 20, "None"))], 79)
    assert text.partition("└")[0].count("◐") == 1


def test_panels_share_a_page_and_wrap_in_a_browser():
    assert 400 < drawing(BIPLOTS).width < 510
    assert png(BIPLOTS)
    page = html.fromstring(Html()([BIPLOTS]))
    assert [x.partition(":")[0] for x in page.xpath("//img/@alt")] == ["Scaled", "Unscaled"]
    assert max(map(int, page.xpath("//img/@width"))) <= 360
    for text in (plain([BIPLOTS]), page.text_content()):
        assert (
            text.index("Scaled") < text.index("0.85") < text.index("Unscaled") < text.index("0.99")
        )


@st.composite
def trees(draw):
    leaves, splits = [1], []
    for _ in range(draw(st.integers(1, 7))):
        node = leaves.pop(draw(st.integers(0, len(leaves) - 1)))
        splits.append([node, draw(st.integers(1, 2)), draw(st.integers(1, 9))])
        leaves += [2 * node, 2 * node + 1]
    return splits + [[node, 0, f"leaf{node}"] for node in leaves]


@given(trees(), st.integers(0, 10), st.integers(0, 10), st.sampled_from(["<", "<="]))
def test_following_the_text_of_a_tree_reaches_the_right_leaf(nodes, a, b, left):
    by_node, node = {row[0]: row[1:] for row in nodes}, 1
    while variable := by_node[node][0]:
        value, cut = (a, b)[variable - 1], by_node[node][1]
        node = 2 * node + (value >= cut if left == "<" else value > cut)
    reached, holds = [], {}
    for row in plain([tree(nodes, ["a", "b"], left)]).splitlines():
        found = re.search(r"([ab]) (.) (\d)(?:  →  (\w+))?", row)
        x, cut = {"a": a, "b": b}[found[1]], int(found[3])
        true = {"<": x < cut, "≥": x >= cut, "≤": x <= cut, ">": x > cut}[found[2]]
        holds[found.start()] = true and holds.get(found.start() - 3, True)
        reached += [found[4]] if found[4] and holds[found.start()] else []
    assert reached == [f"leaf{node}"]


@settings(max_examples=12)
@given(trees(), st.sampled_from(["branches", "nodes", "rpart"]))
def test_eight_leaves_fit_the_page_and_no_labels_touch(nodes, style):
    sizes = [["n = ", [row[0] for row in nodes]]]
    figure = tree(nodes, ["Annual mileage", "Age"], style=style, notes=sizes)
    assert drawing(figure).width <= 450
    page = pdf_of(figure)[0].get_textpage()
    boxes = [
        page.get_charbox(i) for i in range(page.count_chars()) if page.get_text_range(i, 1).strip()
    ]
    for a, b in combinations(boxes, 2):
        assert min(a[2], b[2]) - max(a[0], b[0]) < 1.5 or min(a[3], b[3]) < max(a[1], b[1])


def test_a_labelled_node_shows_only_the_condition_for_going_left():
    figure = GALLERY["labelled nodes"]
    assert plain([figure]).splitlines()[:3] == [
        "  Region = North or East",
        "  ├─ left: Driver age ≥ 35",
        "  │  ├─ left: [No, Claim: 5]",
    ]
    assert "Right, then right: the leaf is Yes, Claim: 25." in description(figure)
    assert not any("South" in each for each in (*words(figure), *description(figure)))
    assert {"yes", "no", "0.27", "100%"} <= {*words(GALLERY["rpart"])}


def test_a_tree_stored_without_a_style_labels_its_branches():
    sides = '{"variable":"x","test":"< 5","below":"1"},{"variable":"x","test":"≥ 5","below":"2"}'
    stored = msgspec.json.decode(f'{{"type":"Tree","branches":[{sides}]}}', type=Figure)
    assert stored == tree([[1, 1, 5], [2, 0, 1], [3, 0, 2]], ["x"])


def test_a_dendrogram_shows_its_order_and_heights():
    figure = dendrogram([[3, 1, 1.2], [2, 4, 2.75]], ["A", "B", "C"])
    assert [x for x in words(figure) if x in "ABC"] == ["B", "C", "A"]
    assert plain([figure], 27).splitlines()[:5] == [
        "  B ────────────────────┐",
        "                   2.75 │",
        "  C ────────────┐       │",
        "           1.20 ├───────┘",
        "  A ────────────┘",
    ]


def test_a_partition_has_ticks_at_its_cuts():
    figure = partition([["R1", 0, 2.5, 0, 9], ["R2", 2.5, 7, 0, 4], ["R3", 2.5, 7, 4, 9]])
    assert sorted(words(figure)) == ["0", "0", "2.5", "4", "7", "9", "R1", "R2", "R3"]
    assert [*map(flat, plain([figure]).splitlines())][2:7:2] == [
        "│ │ R3 │",
        "4 ─┤ R1 ├───────────────┤",
        "│ │ R2 │",
    ]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.1 + 0.2, "0.3"),
        (1 / 3, "0.3333"),
        (12.345678, "12.345678"),
        (1e-7, "0.0000001"),
        (25e3, "25,000"),
    ],
)
def test_cuts_are_printed_exactly(value, text):
    assert numeral(value) == text


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: plot(level(0)), "one or more of points"),
        (lambda: plot([1, 2], [3, 4]), "one or more of points"),
        (lambda: plot(*[points([1], [1])] * 9), "8 layers"),
        (lambda: points([1, 2], [1]), "ys in points.. has 1 item.s.. Give it 2"),
        (lambda: points([0] * 501, [0] * 501), "from 1 to 500"),
        (lambda: line(["a", "b"], [1, 2]), "numbers only"),
        (lambda: stems([1], [10**400]), "beyond"),
        (lambda: stems([1], [float("nan")]), "beyond"),
        (lambda: arrows([1], [1], "A"), "must be a list"),
        (lambda: area([1, 2], [1, 2]), "from 3 to 500"),
        (lambda: plot(*[area([0, 1, 1], [0, 0, 1])] * 4), "3 shaded areas"),
        (lambda: plot(line([0, 1], [1, 2]), log=True), "every x above 0"),
        (lambda: panels(GALLERY["sizes"]), "takes 2 to 6"),
        (lambda: panels(BIPLOTS, BIPLOTS), "takes 2 to 6"),
        (lambda: panels(*[GALLERY["sizes"]] * 2, titles=["a"]), "Give it 2"),
        (lambda: level(1, "a" * 25), "over 24 characters"),
        (lambda: level(1, "\x1b[2J"), "control character"),
        (lambda: tree([[1, 1, 5], [2, 0, 1], [4, 0, 1]], ["x"]), "no row for node 3"),
        (lambda: tree([[1, 0, 5], [2, 0, 1], [3, 0, 1]], ["x"]), "node 2 .* under no split"),
        (lambda: tree([[1, 2, 5], [2, 0, 1], [3, 0, 1]], ["x"]), "from -1 to 1"),
        (lambda: tree([[1, 1, 5], [2, 0, 1], [2, 0, 1]], ["x"]), "two rows"),
        (lambda: tree([[1, -1, 1], [2, 0, 1], [3, 0, 1]], ["x"]), "factor of node 1"),
        (lambda: tree([[1, -1, 12], [2, 0, 1], [3, 0, 1]], [["x", 1, 2]]), "one way"),
        (lambda: tree([[1, 1, 5], [2, 0, 1], [3, 0, 1]], ["x"], style="R"), "style"),
        (lambda: tree([[1, 1, 5], [2, 0, 1], [3, 0, 3]], ["x"], leaves=[1, 2]), "from 1 to 2"),
        (lambda: tree([[1, 1, 5], [2, 0, 1], [3, 0, 1]], ["x"], notes=[[[1]]]), "Give it 3"),
        (lambda: tree([1, 1, 5], ["x"]), "list of rows"),
        (lambda: partition([["a", 0, 2, 0, 1], ["b", 1, 3, 0, 1]]), "2 regions .* from 1 to 2"),
        (lambda: partition([["a", 0, 1, 0, 1], ["b", 2, 3, 0, 1]]), "0 regions"),
        (lambda: dendrogram([[1, 2, 1], [1, 3, 2]], [1, 2, 3]), "joined already"),
        (lambda: dendrogram([[1, 2, 2], [4, 3, 1]], [1, 2, 3]), "below a cluster"),
        (lambda: r_output("", [["x", 1, 1, 1, 2]]), "p-value"),
        (lambda: r_output("", [["x", "n/a", 1, 1, 1]]), "numbers only"),
        (lambda: Image(b"GIF89a", "text"), "not a whole PNG"),
        (lambda: Image(small_png()[:-20], "text"), "not a whole PNG"),
        (lambda: Image(small_png().replace(b"IDAT", b"IDAt"), "text"), "not a whole PNG"),
        (lambda: Image(small_png((2401, 1)), "text"), "2,400 pixels"),
        (lambda: Image(small_png() + bytes(10**6), "text"), "bytes"),
        (lambda: Image(small_png(), " "), "needs a text"),
        (lambda: Image(small_png(), "\x1b[2J"), "control character"),
    ],
)
def test_faults_name_their_cause(make, message):
    with pytest.raises(FormulaError, match=message):
        make()


def test_an_authors_image_in_every_format():
    image = Image(small_png(), "a black\n  square")
    assert plain([image]) == "  a black\n    square"
    assert png(image) == image.png
    assert pdf_of(image)[0].render().to_pil().convert("L").histogram()[0] > 500


@pytest.mark.parametrize("mode", ["RGBA", "P", "I;16", "1"])
def test_a_picture_from_the_bank_reaches_paper_and_an_export(mode):
    path = write_example()
    PIL.Image.new(mode, (1600, 90)).save("mine/trees/map.png")
    path.write_text(
        path.read_text().replace("What does", "{{ image('map.png', 'A map') }} What does")
    )
    run("worksheet", "--bank", "mine", "-n", 1, "-o", "out")
    run("export", "moodle", "--bank", "mine", "--variants", 1, "-o", "pool.xml")
    files = etree.parse("pool.xml").xpath("//questiontext/file/text()")
    assert Path("mine/trees/map.png").read_bytes() in map(b64decode, files)
    (page,) = pypdfium2.PdfDocument("out/worksheet.pdf")
    assert any(isinstance(each, pypdfium2.PdfImage) for each in page.get_objects())


@pytest.mark.parametrize("case", cases("r-coefficients.jsonl"))
def test_r_output_is_what_r_prints(case):
    assert r_output("", case["rows"], case["statistic"]).text.splitlines()[1:] == case["printed"]


def test_the_examples_in_the_docs():
    path = write_example()
    (variant,) = generate("--bank", "mine", "-n", 1)
    shown = re.search(r"```text\n(.*?)```", PAGE, re.DOTALL)[1]
    assert variant["prompt"].startswith(shown.replace("120", variant["answer"]))
    calls = "\n\n".join(re.findall(r"```text\n(\{\{.*?)```", PAGE, re.DOTALL))
    path.write_text(path.read_text().replace("What does", f"{calls} What does"))
    prompt = generate("--bank", "mine", "-n", 1)[0]["prompt"]
    assert "speed 3.932 ? 9.464 1.49e-12 ***" in flat(prompt)
    assert "Residual standard error: 15.38 on 48 degrees of freedom" in prompt
    assert "2.75 │" in prompt


def test_a_bank_keeps_its_own_use_of_a_helpers_name():
    path = write_example()
    text = path.read_text().replace("low", "level").replace("go left.", "{{ line }}")
    path.write_text(text)
    Path("mine/bank.toml").write_text('format = 1\nphrases.line = "go left."')
    assert "so go left." in run("generate", "--bank", "mine", "-n", 1).stdout


def test_a_released_layout_says_that_it_cannot_print_a_figure():
    write_example()
    args = [
        "worksheet",
        "--bank",
        "mine",
        "--templates",
        ROOT / "tests/data/format-1/layouts",
        "-n",
        1,
    ]
    assert "parts.typ cannot print figures" in flat(run(*args, "-o", "out", fails=True).stderr)
    assert not Path("out").exists()
    run(*args, "--format", "html", "-o", "out")
    assert "<img" in Path("out/worksheet.html").read_text()


@settings(max_examples=40)
@given(st.lists(st.tuples(numbers, numbers), min_size=2, max_size=15), numbers)
def test_any_numbers_give_a_picture_of_a_page_width_and_a_description(pairs, at):
    xs, ys = zip(*pairs, strict=True)
    for layer in (
        points(xs, ys),
        line(xs, ys, "A"),
        stems(xs, ys),
        arrows(xs, ys, ["a"] * len(xs)),
    ):
        figure = plot(layer, level(at), upright(at))
        assert 200 < drawing(figure).width < 600
        assert len(description(figure)) == 4
