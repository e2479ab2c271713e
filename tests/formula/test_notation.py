import json
import re

import pytest
from conftest import ROOT, family
from lxml import etree

from srmdrill.bank.checking import check_text
from srmdrill.document.blocks import Paragraph
from srmdrill.formula.notations import LATEX, MATHML, TYPST
from srmdrill.formula.show import show
from srmdrill.prose.helpers import maths

SECTION = (ROOT / "docs" / "formulas.md").read_text().split("### Maths")[1].split("###")[0]
ROWS = [
    (re.findall(r"`(.*?)`", written), shown)
    for written, shown in (
        [cell.replace(r"\|", "|") for cell in re.split(r" \| ", line[2:-2])]
        for line in SECTION.splitlines()
        if line.startswith("| `")
    )
]


@pytest.mark.parametrize(("written", "shown"), ROWS)
def test_maths_prints_as_the_manual_says(written, shown):
    trees = [maths(each).tree for each in written]
    assert ", ".join(map(show, trees)).replace("y\u0302", "ŷ").replace("y\u0304", "ȳ") == shown
    for tree in trees:
        assert len(etree.fromstring(f"<math>{show(tree, MATHML)}</math>"))
    blocks = [Paragraph((maths(each),)) for each in written]
    check_text("formulas.md", "maths", blocks)


def test_a_negative_term_is_subtracted():
    assert show(maths("a + b * x + c - c", a=-1, b=-2, c=-3).tree) == "-1 - 2x - 3 - (-3)"


def test_latex():
    assert show(maths("betahat_1 = sum(abs(x_i - xbar)) / sigma^2").tree, LATEX) == (
        r"\hat{\beta}_{1} = \frac{\sum \left\lvert x_{i} - \bar{x} \right\rvert}{\sigma^{2}}"
    )
    assert show(maths("RSS + 2 * d * sigmahat^2").tree) == "RSS + 2dσ̂²"


def solution(text, rest, **given):
    return " ".join(family(f"places = 5\n{rest}", solution=text).at(**given).solution.split())


def test_working_names_its_steps_and_shows_decimals():
    rest = """
    parameters = { s = { from = 1, to = 9 }, sx = { from = 1, to = 9 }, df = { from = 1, to = 9 } }
    steps = { se = "s / (sx * sqrt(df))", answer = "2 / se" }
    symbols = { se = "se(b1)", sx = "s_x", df = "nu" }
    """
    given = {"s": 3792, "sx": 11098, "df": 49}
    assert solution("{{ named.se }}", rest, **given).startswith("se(b₁) = 3792/(11,098√49)")
    assert solution("{{ named.se }}", rest, **given).endswith("≈ 0.04881")
    assert solution("{{ formula.se }}", rest, **given) == "se(b₁) = s/(s_x√ν)"
    assert solution("{{ worked.answer }}", rest, **given) == "2/se(b₁) = 2/0.04881 ≈ 40.97363"


def test_a_banks_function_is_written_out_over_its_list():
    rest = 'parameters.x = { kind = "list", draw = "sample(3, 1, 9)" }\nsteps.answer = "Sxx(x)"'
    assert solution("{{ worked.answer }}", rest, x=[1, 2, 6]) == (
        "Σ(xᵢ - x̄)² = (1 - 3)² + (2 - 3)² + (6 - 3)² = 4 + 1 + 9 = 14.00000"
    )


def test_a_factorial_stays_out_of_the_subscript_before_it():
    import typst

    source = f"$ {show(maths('factorial(y_i)').tree, TYPST)} $ <it>".encode()
    (equation,) = json.loads(typst.query(source, "<it>"))
    assert equation["body"]["children"][-1]["text"] == "!"


def test_a_fraction_within_a_fraction_keeps_its_brackets():
    tree = maths("((a - b) / k) / (b / (n - k))").tree
    assert show(tree, LATEX) == r"\frac{\left(a - b\right)/k}{b/\left(n - k\right)}"
    assert show(tree) == "((a - b)/k)/(b/(n - k))"
