"""Oracles for the chains on trees and ensembles. scikit-learn fits the printed data afresh."""

from itertools import product

import numpy as np
from scipy import optimize, stats
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.metrics import log_loss, mean_squared_error, zero_one_loss
from sklearn.preprocessing import maxabs_scale
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from oracles.trees import GRID, column, gini, labels, prune, split


def impurities(counts, lefts, measure):
    return [split(left, np.subtract(counts, left), measure) for left in lefts]


def rank_splits(counts, lefts, measure, **_):
    return ", ".join("PQR"[k] for k in np.argsort(impurities(counts, lefts, measure)))


def three_measures(counts, lefts, **_):
    pairs = (impurities(counts, lefts, measure) for measure in ("error", "gini", "entropy"))
    winners = ("tie" if np.isclose(p, q) else "P" if p < q else "Q" for p, q in pairs)
    return "Error rate: {}. Gini index: {}. Entropy: {}.".format(*winners)


def stump_test_error(x, y, new_x, new_y, **_):
    stump = DecisionTreeRegressor(max_depth=1).fit(column(x), y)
    return mean_squared_error(new_y, stump.predict(column(new_x)))


def cv_alpha(n, rss, alphas, folds, **_):
    leaves = prune(rss, alphas[np.mean(folds, axis=1).argmin()])
    return rss[leaves - 1] / (n - leaves)


def gini_backward(left, size, after, **_):
    """Try every right child that predicts no claim."""
    rights = ([claims, size - claims] for claims in range((size + 1) // 2))
    (right,) = [each for each in rights if abs(split(left, each, "gini") - after) < 0.000051]
    return gini(np.add(left, right))


def oob_votes(actual, samples, votes, **_):
    trees = [*zip(samples, votes, strict=True)]
    ballots = ([row[i] for bag, row in trees if i + 1 not in bag] for i in range(len(actual)))
    return zero_one_loss(actual, [stats.mode(each).mode for each in ballots])


def boosted_stumps(x, y, rate, trees):
    model = GradientBoostingRegressor(
        init="zero", learning_rate=rate, n_estimators=trees, max_depth=1
    )
    return model.fit(column(x), y)


def boost_two_rounds(x, y, rate, cut, x0, **_):
    model = boosted_stumps(x, y, rate, 2)
    assert model.estimators_[0, 0].tree_.threshold[0] == cut
    return model.predict([[x0]])[0]


def split_importance(splits, j, **_):
    _, used, _, node, left, right = np.transpose(splits)
    return 100 * maxabs_scale(np.bincount(used, node - left - right))[j]


def second_strongest(p, trees, strongest, **_):
    """Q is used if P or Q is offered, unless P is."""
    (m,) = [m for m in range(1, p) if np.isclose(trees * stats.hypergeom.sf(0, p, 1, m), strongest)]
    return trees * stats.hypergeom.sf(0, p, 2, m) - strongest


def path(nodes, case):
    """List the rows that a case passes, from the root to its leaf."""
    rows = {row[0]: row for row in nodes}
    passed = [rows[1]]
    while passed[-1][1]:
        node, j, value, *flipped = passed[-1]
        is_left = case[j - 1] < value if j > 0 else str(case[-j - 1]) in str(value)
        passed.append(rows[2 * node + (is_left if any(flipped) else not is_left)])
    return passed


def values(nodes, cases):
    return np.array([path(nodes, case)[-1][2] for case in cases])


def by_leaf(claims, others):
    """Make the cases that the counts describe, and fit a tree that knows only their leaf."""
    x = column(np.tile(range(1, len(claims) + 1), 2)[labels([*others, *claims])])
    y = labels([sum(others), sum(claims)])
    return DecisionTreeClassifier().fit(x, y), x, y


def subtrees(nodes, node=1):
    """List the leaves of every subtree."""
    if not next(row[1] for row in nodes if row[0] == node):
        return [[node]]
    sides = product(subtrees(nodes, 2 * node), subtrees(nodes, 2 * node + 1))
    return [[node], *(left + right for left, right in sides)]


def by_node(nodes, items):
    return {row[0]: item for row, item in zip(nodes, items, strict=True)}


def cheapest(nodes, deviances, alpha):
    rss = by_node(nodes, deviances)
    return min(subtrees(nodes), key=lambda leaves: sum(rss[n] + alpha for n in leaves))


def tree_test_error(nodes, cases, y, tests, new_y, **_):
    model = DecisionTreeRegressor().fit(column(values(nodes, cases)), y)
    return mean_squared_error(new_y, model.predict(column(values(nodes, tests))))


def missing_response(nodes, cases, known, **_):
    printed = values(nodes, cases)

    def fitted(lost):
        return DecisionTreeRegressor().fit(column(printed), [*known, lost]).predict(column(printed))

    lost = optimize.newton(lambda x: fitted(x)[-1] - printed[-1], 0.0, x1=50.0)
    np.testing.assert_allclose(fitted(lost), printed)
    return len(cases) * mean_squared_error([*known, lost], printed)


def tree_against_line(nodes, coefs, tests, y, **_):
    fits = {"tree": values(nodes, tests), "linear model": coefs[0] + np.dot(tests, coefs[1:])}
    return min(((name, mean_squared_error(y, x)) for name, x in fits.items()), key=lambda x: x[1])


def class_errors(nodes, claims, others, tests, actual, **_):
    model, x, y = by_leaf(claims, others)
    return 1 - model.score(x, y), 1 - model.score(column(values(nodes, tests)), actual)


def root_gain(nodes, claims, others, measure, **_):
    _, x, y = by_leaf(claims, others)
    on_right = [value for node, j, value in nodes if not j and f"{node:b}"[1] == "1"]
    model = DecisionTreeClassifier(criterion=measure).fit(np.isin(x, on_right), y)
    (gain,) = model.tree_.compute_feature_importances(normalize=False)
    return gain * (np.log(2) if measure == "entropy" else 1)


def prune_drawn(nodes, means, deviances, alpha, case, **_):
    leaves = cheapest(nodes, deviances, alpha)
    (stop,) = (row[0] for row in path(nodes, case) if row[0] in leaves)
    return len(leaves), by_node(nodes, means)[stop]


def listing_weakest(nodes, summary, **_):
    """Raise alpha until the tree shrinks."""
    sizes, deviances, _ = np.transpose(summary)
    whole = len(cheapest(nodes, deviances, 0))
    alpha = optimize.bisect(lambda x: len(cheapest(nodes, deviances, x)) - whole + 0.5, 0, 1e4)
    leaves = cheapest(nodes, deviances, alpha + 1e-6)
    return sum(map(by_node(nodes, deviances).get, leaves)) / (sizes.max() - len(leaves))


def restored(parent, sibling):
    """Find the value that makes a parent the weighted mean. Each node is a size and a value."""
    weights = sibling[0], parent[0] - sibling[0]
    return optimize.brentq(
        lambda x: np.average([sibling[1], x], weights=weights) - parent[1], -99, 99
    )


def listing_blank(nodes, summary, new_cases, **_):
    lines = by_node(nodes, [(n, mean) for n, _, mean in summary])
    blank, *_ = reached = [path(nodes, case)[-1][0] for case in new_cases]
    lines[blank] = None, restored(lines[blank // 2], lines[blank ^ 1])
    return 100 * sum(lines[node][1] for node in reached)


def listing_classes(nodes, counts, **_):
    others, claims = np.transpose([x for row, x in zip(nodes, counts, strict=True) if not row[1]])
    model, x, y = by_leaf(claims, others)
    deviance = 2 * log_loss(y, model.predict_proba(x), normalize=False)
    return deviance / (len(y) - len(claims))


def rpart_shares(nodes, percents, probs, lost, **_):
    boxes, blank = by_node(nodes, zip(percents, probs, strict=True)), nodes[-1][0]
    leaves = [row[0] for row in nodes if not row[1]]

    def error_rate(sibling):
        known = boxes | {blank ^ 1: (boxes[blank ^ 1][0], sibling)}
        known[blank] = boxes[blank][0], restored(known[blank // 2], known[blank ^ 1])
        sizes, shares = np.transpose([known[node] for node in leaves])
        is_possible = 0 <= known[blank][1] <= 1
        return np.average(np.minimum(shares, 1 - shares), weights=sizes) if is_possible else np.nan

    if lost == "root":
        return error_rate(boxes[blank ^ 1][1])
    rates = [*map(error_rate, np.linspace(0, 1, 41))]
    assert np.nanmax(rates) - np.nanmin(rates) > 0.002
    return "undetermined"


def pruned_regions(root, cuts, claims, others, **_):
    _, leaves, y = by_leaf(claims, others)

    def fitted(merged):
        x = np.where(leaves == merged, merged - 1, leaves)
        model = DecisionTreeClassifier().fit(x, y)
        return model.score(x, y), merged, model

    _, merged, model = max(map(fitted, (2, 4)))
    nodes = [[1, root, cuts[0]], [2, 3 - root, cuts[1]], [3, 3 - root, cuts[2]]]
    reached = values(nodes + [[3 + k, 0, k] for k in range(1, 5)], GRID)
    reached[reached == merged] -= 1
    boxes = set()
    for leaf in {*reached}:
        inside = np.array(GRID)[reached == leaf]
        (x0, y0), (x1, y1) = inside.min(0), inside.max(0) + np.array([5, 2])
        boxes.add((["No claim", "Claim"][model.predict([[leaf]])[0]], x0, x1, y0, y1))
    return lambda figure: {*figure} == boxes


def grow_from_table(claims, others, **_):
    _, rows, y = by_leaf(claims, others)
    x = np.array([[30, 0], [30, 1], [50, 0], [50, 1]])[rows[:, 0] - 1]
    tree = DecisionTreeClassifier(max_leaf_nodes=3).fit(x, y).tree_

    def under(i, node):
        if tree.feature[i] < 0:
            return {(node, 0, 1 + tree.value[i].argmax())}
        left, right = (
            under(tree.children_left[i], 2 * node),
            under(tree.children_right[i], 2 * node + 1),
        )
        return {(node, tree.feature[i] + 1, tree.threshold[i]), *left, *right}

    return lambda figure: {(n, j, float(value)) for n, j, value in figure} == under(0, 1)


def alpha_range(rss, validated, **_):
    """Each rival is a constraint on alpha in a linear program."""
    k = np.argmin(validated)
    rivals = {"A_ub": column(k - np.arange(len(rss))), "b_ub": np.subtract(rss, rss[k])}
    return tuple(optimize.linprog([sense], **rivals).x[0] for sense in (1, -1))


def summed_outputs(stumps, cases):
    x = np.array(cases)
    return sum(np.where(x[:, j - 1] < cut, left, right) for j, cut, left, right in stumps)


def boost_stumps(stumps, rate, cases, y, **_):
    current = rate * summed_outputs(stumps, cases)
    fourth = boosted_stumps(np.zeros(len(y)), y - current, rate, 1)
    return current[0] + fourth.predict([[0]])[0]


def boost_rate(stumps, cases, y, residual, **_):
    def residuals(rate):
        return y - 100 * rate * summed_outputs(stumps, cases)

    return residuals(optimize.brentq(lambda rate: residuals(rate)[0] - residual, 0, 1))[1]


def bagged_trees(one, two, three, yes, no, case, **_):
    model, *_ = by_leaf(yes, no)
    reached = [values(tree, [case]) for tree in (one, two, three)]
    vote = stats.mode(model.predict(reached)).mode
    return ["no", "yes"][vote], model.predict_proba(reached)[:, 1].mean()


def oob_stumps(x, y, samples, cuts, i, **_):
    x, y, predictions = np.array(x), np.array(y), []
    for bag, cut in zip(np.subtract(samples, 1), cuts, strict=True):
        if i - 1 not in bag:
            tree = DecisionTreeRegressor().fit(column(x[bag] < cut), y[bag])
            predictions += [*tree.predict([[x[i - 1] < cut]])]
    return np.mean(predictions) if predictions else "undetermined"


ORACLES = {
    "single-tree/tree-test-error": tree_test_error,
    "single-tree/missing-response": missing_response,
    "single-tree/tree-against-line": tree_against_line,
    "single-tree/class-errors": class_errors,
    "single-tree/root-gain": root_gain,
    "single-tree/prune-drawn": prune_drawn,
    "single-tree/listing-weakest": listing_weakest,
    "single-tree/listing-blank": listing_blank,
    "single-tree/listing-classes": listing_classes,
    "single-tree/rpart-shares": rpart_shares,
    "single-tree/pruned-regions": pruned_regions,
    "single-tree/grow-from-table": grow_from_table,
    "single-tree/alpha-range": alpha_range,
    "ensemble/boost-stumps": boost_stumps,
    "ensemble/boost-rate": boost_rate,
    "ensemble/bagged-trees": bagged_trees,
    "ensemble/oob-stumps": oob_stumps,
    "single-tree/rank-splits": rank_splits,
    "single-tree/three-measures": three_measures,
    "single-tree/stump-test-error": stump_test_error,
    "single-tree/cv-alpha": cv_alpha,
    "single-tree/gini-backward": gini_backward,
    "ensemble/oob-votes": oob_votes,
    "ensemble/boost-two-rounds": boost_two_rounds,
    "ensemble/split-importance": split_importance,
    "ensemble/second-strongest": second_strongest,
}
