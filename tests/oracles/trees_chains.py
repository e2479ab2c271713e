"""Oracles for the chains on trees and ensembles. scikit-learn fits the printed data afresh."""

import numpy as np
from scipy import stats
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.metrics import mean_squared_error, zero_one_loss
from sklearn.preprocessing import maxabs_scale
from sklearn.tree import DecisionTreeRegressor

from oracles.trees import column, gini, prune, split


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


ORACLES = {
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
