"""Growing, following and listing trees, against scikit-learn and R's rpart."""

from random import Random

import numpy as np
import pytest
from conftest import cases, value_of
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from srmdrill.base.errors import FormulaError, Undefined
from srmdrill.prose.trees import conditions, rpart_output

NAMES = ["Age", ["Region", "East", "North", "South", "West"], "Car"]


@pytest.mark.parametrize("model", [DecisionTreeRegressor, DecisionTreeClassifier])
@pytest.mark.parametrize("seed", range(5))
def test_a_grown_tree_is_the_one_that_scikit_learn_grows(model, seed):
    rng = np.random.default_rng(seed)
    x = rng.integers(0, 40, (120, 3))
    y = x[:, 0] - 15 * (x[:, 1] > 22) + rng.integers(-12, 12, 120)
    if model is DecisionTreeClassifier:
        y = (y > 10).astype(int)
    fitted = model(max_leaf_nodes=4, min_samples_leaf=10, random_state=0).fit(x, y).tree_
    data = {"x": x.tolist(), "y": y.tolist()}
    tree = value_of("grow_tree(x, y, 4, 10)", **data)
    found = np.array(value_of("node_summary(tree, x, y)", tree=tree, **data), float)
    sizes, means = fitted.n_node_samples, fitted.value[:, 0, -1]
    rss = sizes * fitted.impurity / (2 if model is DecisionTreeClassifier else 1)
    expected = np.column_stack([sizes, rss, means])
    assert np.sort(found, axis=0) == pytest.approx(np.sort(expected, axis=0))
    assert sorted(row[2] for row in tree if row[1]) == sorted(fitted.threshold[fitted.feature >= 0])
    predicted = value_of("column(leaves_reached(tree, x), 3)", tree=tree, **data)
    assert np.array(predicted, float) == pytest.approx(means[fitted.apply(x.astype("float32"))])


@pytest.mark.parametrize("case", cases("rpart-listings.jsonl"))
def test_a_listing_is_what_rpart_prints(case):
    data = {"x": case["cases"], "y": case["y"]}
    tree = value_of("grow_tree(x, y, 12, 12, [2])", **data)
    summary = value_of("node_summary(tree, x, y)", tree=tree, **data)
    if case["classes"]:
        summary = [[n * (1 - share), n * share] for n, _, share in summary]
    assert rpart_output(tree, NAMES, summary, case["classes"]).text.splitlines() == case["printed"]


@pytest.mark.parametrize("seed", range(10))
def test_a_case_meets_the_conditions_of_its_leaf_and_no_others(seed):
    rng = Random(seed)
    tree = value_of("random_tree(upto(6), [20, 1, 0], [80, 4, 16], [5, 0, 2])", rng=rng)
    tree = [[*row, rng.randrange(2) if row[1] > 0 else 0] for row in tree]

    def holds(condition, case):
        name, sign, value = condition.split(" ", 2)
        x = case[["Age", "Region", "Car"].index(name)]
        return NAMES[1][x] in value if sign == "=" else (x < int(value)) == (sign == "<")

    paths = {n: conditions(tree, NAMES, n).split(", then ") for n, j, *_ in tree if not j}
    for case in ([5 * rng.randint(4, 15), rng.randint(1, 4), rng.randrange(16)] for _ in range(30)):
        met = [n for n, path in paths.items() if all(holds(each, case) for each in path)]
        assert met == [value_of("descend(tree, case)", tree=tree, case=case)[-1][0]]


def test_totals_run_from_the_leaves_up():
    tree = [[1, 1, 5], [2, 1, 2], [3, 0, 0], [4, 0, 0], [5, 0, 0]]
    assert value_of("node_totals(tree, [7, 7, 100, 1, 10])", tree=tree) == (111, 11, 100, 1, 10)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("descend([[1, -1, 12], [2, 0, 1], [3, 0, 2]], [0])", "numbered from 1 to 9"),
        ("regions([[1, -1, 12], [2, 0, 1], [3, 0, 2]], [1], [3])", "no region"),
        ("node_summary([[1, 1, 5], [2, 0, 1], [3, 0, 2]], [[1]], [1])", "holds no cases"),
        ("node_totals([[1, 1, 5], [2, 0, 1], [3, 0, 2]], [1])", "has 3 rows"),
        ("grow_tree([[1], [2]], [1], 2)", "one response for each"),
        ("grow_tree([[1], [2]], [1, 2], 13)", "1 to 12 leaves"),
    ],
)
def test_faults_name_their_cause(formula, message):
    with pytest.raises(Undefined, match=message):
        value_of(formula)


def test_a_listing_withholds_a_number_and_refuses_an_empty_node():
    stump = [[1, 1, 40], [2, 0, 0], [3, 0, 0]]
    text = rpart_output(stump, NAMES, [[10, 90, 4.5], [6, 20, "?"], [4, 30, 6]]).text
    assert "  2) Age< 40 6 20   ? *" in text.splitlines()
    with pytest.raises(FormulaError, match="no cases"):
        rpart_output(stump, NAMES, [[1, 1], [1, 1], [0, 0]], ["No", "Yes"])
