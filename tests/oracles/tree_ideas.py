"""The truths of the computed ideas on trees and ensembles."""

from itertools import product

import numpy as np
from scipy import stats
from sklearn.dummy import DummyRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

GRID = np.array(list(product(range(20, 80), range(16))))


def leaves_of(nodes, node=1, inside=True):
    """Return each leaf's number, prediction and mask over the grid, from left to right."""
    variable, value = next(row[1:] for row in nodes if row[0] == node)
    if not variable:
        return [(node, value, inside)]
    left = GRID[:, variable - 1] < value
    return leaves_of(nodes, 2 * node, inside & left) + leaves_of(
        nodes, 2 * node + 1, inside & ~left
    )


def regression_tree(nodes, leaf_sizes, newcomers, fixed_first, fixed_second, **claims):
    """A library tree learns the drawn one from a grid of every possible case."""
    numbers, means, masks = zip(*leaves_of(nodes), strict=True)
    model = DecisionTreeRegressor().fit(GRID, np.select(masks, means))
    p, q, r, s, t = model.predict(newcomers)
    homes, _, y = np.repeat(nodes, leaf_sizes, axis=0).T
    twins = y[homes >= max(numbers) - 1]
    merged = DummyRegressor().fit(twins[:, None], twins).predict(twins[:, None])
    along_second = model.predict(GRID[GRID[:, 0] == fixed_first])
    along_first = model.predict(GRID[GRID[:, 1] == fixed_second])
    return {
        "drawn-ranking": p > q,
        "drawn-same-leaf": r == s,
        "drawn-on-a-cut": t == claims["claimed"],
        "drawn-slice": len(set(along_second)) == claims["how_many"],
        "drawn-lower-bound": all(along_first > claims["bar"]),
        "drawn-root-share": np.isin(homes, [leaf[0] for leaf in leaves_of(nodes, 2)]).mean() > 0.5,
        "drawn-merged-leaf": merged[0] > np.unique(twins).mean(),
        "drawn-penalty": claims["charged"] == claims["price"] * len(numbers),
        "drawn-worth-a-leaf": np.sum((twins - merged) ** 2) < claims["alpha"],
    }


def classification_tree(cuts, yes, no, named_leaves, newcomers, sides, **claims):
    """Library trees are fitted to training cases that are rebuilt from the leaves' counts."""
    homes = np.repeat([0, 1, 2, 3] * 2, [*yes, *no])
    y = np.arange(len(homes)) < sum(yes)

    def fitted(groups):
        return DecisionTreeClassifier().fit(groups[:, None], y)

    def gini(leaf):
        model = fitted(homes == leaf)
        return model.tree_.impurity[model.apply([[1]])[0]]

    def entropy(inside):
        return stats.entropy(np.bincount(y[inside]))

    whole, stump = fitted(homes), fitted(homes // 2)
    accuracy = whole.score(homes[:, None], y)
    merged = np.where(homes // 2 == sides[0] - 1, -1, homes)
    a, b, c, d = np.array(named_leaves) - 1
    one, two = ([[int(v >= cuts[1]) if u < cuts[0] else 2 + (v >= cuts[2])]] for u, v in newcomers)
    return {
        "drawn-class": whole.predict(one)[0],
        "drawn-probability": 100 * whole.predict_proba(two)[0, 1] > claims["chance"],
        "drawn-purer-leaf": gini(a) > gini(b),
        "drawn-gini-value": gini(d) > claims["gini_bar"],
        "drawn-leaf-and-parent": entropy(homes == c) < entropy(homes // 2 == c // 2),
        "drawn-error-rate": 100 * (1 - accuracy) < claims["error_bar"],
        "drawn-idle-split": fitted(merged).score(merged[:, None], y) == accuracy,
        "drawn-stump-class": stump.predict([[sides[1] - 1]])[0],
    }


def boosting_curves(training, validated, depth, models, stages, forest_oob, leaf_total, **_):
    training, validated = np.array(training), np.array(validated)
    tuned, extended, judged = np.array(models) - 1
    limit, start, shared, _ = np.array(stages) - 1
    x = np.arange(20)
    tree = DecisionTreeRegressor(max_leaf_nodes=depth + 1).fit(x[:, None], x).tree_
    assert tree.node_count - tree.n_leaves == depth
    return {
        "curves-show-shrinkage": all(training[0] > training[1]),
        "curves-choose-trees": validated[tuned].argmin() > limit,
        "curves-show-overfitting": np.diff(validated[extended])[start] > 0,
        "curves-at-one-size": validated[:, shared].argmin() == 0,
        "curves-each-at-best": validated.min(axis=1).argmin() == 0,
        "curves-against-forest": (validated > forest_oob).all(),
        "curves-training-choice": training[judged].argmin() == validated[judged].argmin(),
        "curves-tree-size": leaf_total == 100 * stages[3] * tree.n_leaves,
    }


def forest_curves(width, tried, errors, decreases, named_predictors, **claims):
    errors, importance = np.array(errors), np.array(decreases) / max(decreases)
    final = dict(zip(tried, errors[:, -1], strict=True))
    missed = [stats.hypergeom.pmf(0, width, 1, m) for m in tried]
    out_of_bag = stats.binom.pmf(0, 3000, 1 / 3000)
    a, b, c = np.array(named_predictors) - 1
    return {
        "curves-find-bagging": final[width] < final[tried[claims["rival"] - 1]],
        "curves-choose-m": errors[:, -1].argmin() == claims["favorite"] - 1,
        "curves-against-one-tree": errors[claims["starter"] - 1, 0] < claims["lone_tree"],
        "curves-left-out": 100 * missed[claims["limited"] - 1] > claims["left_out"],
        "curves-trees-behind-a-point": claims["forest_size"] * out_of_bag > claims["voters"],
        "tabled-importance": importance[a] > importance[b],
        "tabled-relative-importance": 100 * importance[c] > claims["relative_bar"],
        "curves-same-candidates": missed[claims["opener"] - 1] == 0,
    }


TRUTHS = {
    "single-tree/regression-tree-ideas": regression_tree,
    "single-tree/classification-tree-ideas": classification_tree,
    "ensemble/boosting-curve-ideas": boosting_curves,
    "ensemble/forest-curve-ideas": forest_curves,
}
