"""Chains on principal components and clustering, by scikit-learn and SciPy."""

import numpy as np
from scipy import optimize
from scipy.cluster import hierarchy, vq
from scipy.spatial import distance
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from oracles.unsupervised import data_with, fitted, groups, missing_loading, shares, variation


def scaler(means, sds):
    return StandardScaler().fit([np.subtract(means, sds), np.add(means, sds)])


def score_to_value(clue, known, means, sds, x, score):
    if clue == "share":
        return "undetermined"
    pca = fitted([[*known, missing_loading(known) * (1 if clue == "higher" else -1)]], [0, 0, 0])
    scaled = scaler(means, sds).transform
    return optimize.brentq(lambda last: pca.transform(scaled([[*x, last]]))[0, 0] - score, 0, 200)


def values_to_distance(sign, known, means, x, **_):
    pca = fitted([[*known, missing_loading(known) * (1 if sign == "positive" else -1)]], means)
    scores = pca.transform([x])
    return scores[0, 0], distance.euclidean(x, pca.inverse_transform(scores)[0])


def spectrum(leading, total, size):
    """Return the variances of all components, where the later ones share what is left."""
    rest = size - len(leading)
    variances = [*leading, *[(total - sum(leading)) / rest] * rest]
    assert variances == sorted(variances, reverse=True)
    return np.diag(variances)


def two_analyses(m, sds, unscaled, scaled):
    share = shares(spectrum(np.square(unscaled), np.dot(sds, sds), 6))[:m].sum()
    data = data_with(spectrum(np.square(scaled), 6, 6))
    return share, PCA(share, svd_solver="full").fit(data).n_components_


def error_to_spread(n, p, percent, ss, rss3, rss4):
    """Search for the second variance at which data with this spectrum have the printed error."""
    basis = PCA(p, whiten=True).fit_transform(np.random.default_rng(0).normal(size=(n, p)))
    first, third = ss / (n - 1), p * percent / 100
    later = [rss3 - rss4, *[rss4 / (p - 4)] * (p - 4)]
    assert third * (n - 1) >= later[0] >= later[1]

    def data(second):
        return basis * np.sqrt([first, second, third, *np.divide(later, n - 1)])

    rows = data(optimize.brentq(lambda x: data(x).var(0, ddof=1).sum() - p, third, first))
    pca = PCA(3).fit(rows)
    scores = pca.transform(rows)
    assert np.isclose(np.sum((rows - pca.inverse_transform(scores)) ** 2), rss3)
    return scores[:, 1].std(ddof=1)


def first_share(rows, loading):
    pca = PCA().fit(rows)
    assert np.isclose(abs(pca.components_[0, 0]), loading)
    return pca.explained_variance_ratio_[0]


def scaled_or_not(loading, var1, var2, cov, **_):
    rows = data_with([[var1, cov], [cov, var2]])
    return first_share(rows, loading), first_share(StandardScaler().fit_transform(rows), 0.5**0.5)


def score_to_score(sign, sds, means, loading, x1, score, **_):
    """Any correlation of the right sign gives the standardized analysis the same loadings."""
    r = 0.5 if sign == "positive" else -0.5
    unscaled = fitted([[loading, np.sign(r) * missing_loading([loading])]], means)
    x2 = optimize.brentq(lambda x2: unscaled.transform([[x1, x2]])[0, 0] - score, -1000, 1000)
    pca = PCA().fit(data_with([[1, r], [r, 1]]))
    scores = pca.transform(scaler(means, sds).transform([[x1, x2]]))
    return scores[0, 0] * np.sign(pca.components_[0, 0])


def iteration_to_fall(points, labels):
    centroids = np.array([each.mean(0) for each in groups(points, labels)])
    moved = vq.vq(np.array(points, float), centroids)[0]
    return variation(points, labels) - variation(points, moved)


def two_starts(x, starts):
    runs = [KMeans(3, init=np.c_[start], n_init=1, tol=0).fit(np.c_[x]) for start in starts]
    sums = [run.inertia_ for run in runs]
    return ("first", "second")[np.argmin(sums)], min(sums)


def two_linkages(first, distances, pair):
    trees = [hierarchy.linkage(distance.squareform(distances), each) for each in (first, "single")]
    return [distance.squareform(hierarchy.cophenet(x))[pair[0] - 1, pair[1] - 1] for x in trees]


def height_to_entry(bound, distances, pair, height):
    def excess(entry):
        full, (i, j) = np.array(distances, float), np.subtract(pair, 1)
        full[i, j] = full[j, i] = entry
        return hierarchy.linkage(distance.squareform(full), "average")[-1, 2] - height

    return optimize.brentq(excess, bound, 1000)


def scale_to_height(linkage, sds, means, points):
    return hierarchy.linkage(scaler(means, sds).transform(points), linkage)[-1, 2]


def two_dissimilarities(points):
    level, shape = (distance.cdist(points[:1], points[1:], x) for x in ("euclidean", "correlation"))
    return "QRS"[shape.argmin()], 1 - shape.min(), "QRS"[level.argmin()]


def matrix_to_dendrogram(linkage, distances):
    """Two dendrograms are the same if every pair of leaves joins at the same height in both."""
    joins = hierarchy.cophenet(hierarchy.linkage(distance.squareform(distances), linkage))

    def is_right(merges):
        tree = np.array([[left - 1, right - 1, at, 0] for left, right, at in merges], float)
        sizes = [1] * 5
        for row in tree:
            row[3] = sizes[int(row[0])] + sizes[int(row[1])]
            sizes.append(row[3])
        return np.allclose(hierarchy.cophenet(tree), joins, atol=0.1)

    return is_right


def cut_to_centroid(points, height, new):
    labels = hierarchy.fcluster(hierarchy.linkage(points, "complete"), height, "distance")
    return distance.cdist([new], [each.mean(0) for each in groups(points, labels)]).min()


ORACLES = {
    "pca/score-to-value": score_to_value,
    "pca/values-to-distance": values_to_distance,
    "pca/two-analyses": two_analyses,
    "pca/error-to-spread": error_to_spread,
    "pca/data-to-share": lambda loading, x1, x2: first_share(np.c_[x1, x2], loading),
    "pca/scaled-or-not": scaled_or_not,
    "pca/score-to-score": score_to_score,
    "cluster/iteration-to-fall": iteration_to_fall,
    "cluster/two-starts": two_starts,
    "cluster/two-linkages": two_linkages,
    "cluster/height-to-entry": height_to_entry,
    "cluster/scale-to-height": scale_to_height,
    "cluster/two-dissimilarities": two_dissimilarities,
    "cluster/matrix-to-dendrogram": matrix_to_dendrogram,
    "cluster/cut-to-centroid": cut_to_centroid,
}
