"""A formula that is shown in symbols prints as maths, or else `check` refuses it."""

import pytest
from conftest import family, flat, run
from lxml import etree

from srmdrill.bank.checking import check_text
from srmdrill.document.blocks import Paragraph
from srmdrill.formula.notations import MATHML
from srmdrill.formula.show import show
from srmdrill.prose.helpers import maths


def question(answer, solution="{{ worked.answer }}", more=""):
    rest = (
        'places = 2\n[parameters]\ny = { kind = "list", draw = "sample(5, 1, 30)" }\n'
        f'[steps]\n{more}\nanswer = "{answer}"\n[symbols]\nanswer = "T"\n'
    )
    return family(rest + ('part = "w"' if more else ""), "Find it for {{ y }}.", solution)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("each(j, j, 1, 5)", "(1, ..., 5)"),
        ("each(x_(j)^2, j, 1, n)", "(x₁², ..., xₙ²)"),
        ("each(j + max(each(j, j, 1, j)), j, 4, 4)", "(4 + max((1, ..., 4)))"),
        ("each(j, j, 1, 2)", "(1, 2)"),
        ("each(1 / k, k, 3, 3)", "(1/3)"),
    ],
)
def test_a_made_list_prints_as_its_items(written, shown):
    tree = maths(written).tree
    assert show(tree) == shown
    assert len(etree.fromstring(f"<math>{show(tree, MATHML)}</math>"))
    check_text("test", "maths", [Paragraph((maths(written),))])


@pytest.mark.parametrize("part", ["upto(5)", "repeated(2, 5)"])
def test_a_key_shows_no_function_that_the_author_did_not_write(part):
    solution = question(f"max({part} * y)").draw(1).solution
    assert ", ..., " in solution
    assert "each" not in solution
    run("check", "bank")


@pytest.mark.parametrize(
    ("answer", "name"),
    [
        ("sum(changes(y))", "slice"),
        ("sum(without(y, 2))", "where"),
        ("lowest(y)", "position"),
        ("max(recur(previous + at(y, j), j, 1, 5, 0))", "recur"),
        ("sum(y) * (1 + (sum(y) > 9 and min(y) > 3))", "and"),
    ],
)
def test_check_refuses_a_formula_that_would_print_as_code(answer, name):
    question(answer)
    assert f"'{name}'" in flat(run("check", "bank", fails=True).output)


def test_inside_a_sum_a_made_list_stands_for_its_item():
    assert "T = Σi × yᵢ = 1 × " in question("sum(upto(5) * y)").draw(1).solution


def test_the_advice_mends_it():
    question("sum(part)", more='part = "changes(y)"')
    run("check", "bank")
    question("sum(changes(y))", "{{ working.answer }}")
    run("check", "bank")
