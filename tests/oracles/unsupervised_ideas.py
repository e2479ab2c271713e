"""The truths of the computed ideas on principal components and clustering."""

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale


def output(loadings, sds, named_components, named_variables, standardized, two_scores, **claims):
    """The components are found again from data that have the printed loadings and variances."""
    loadings = np.array(loadings, float)
    half = np.array(sds, float)[:, None] * loadings * np.sqrt(7 / 2)
    model = PCA().fit(np.vstack([half, -half]))
    model.components_ *= np.sign(np.sum(model.components_ * loadings, axis=1))[:, None]
    shares = 100 * model.explained_variance_ratio_
    weighed, sloped, scored, reported = np.array(named_components) - 1
    a, b, c, d = np.array(named_variables) - 1
    unit_scores = model.transform(np.eye(4))
    cosine = model.components_[reported] @ (loadings[reported] * claims["signs"])
    return {
        "tabled-cumulative-share": shares[: claims["kept"]].sum() > claims["kept_bar"],
        "tabled-single-share": shares[claims["single"] - 1] > claims["single_bar"],
        "tabled-more-than-a-variable": shares[claims["above_one"] - 1] > shares.mean(),
        "tabled-weight": abs(unit_scores[a, weighed]) > abs(unit_scores[b, weighed]),
        "tabled-direction": unit_scores[c, sloped] > 0,
        "tabled-score-sign": model.transform([standardized])[0, scored] > 0,
        "tabled-other-program": abs(cosine) > 0.997,
        "tabled-approximation": model.inverse_transform(np.array([[*two_scores, 0, 0]]))[0, d] > 0,
    }


def components(data):
    """Return the first two loading vectors, each starting with a positive entry."""
    vectors = PCA(2).fit(data).components_
    return vectors * np.sign(vectors[:, :1])


def biplots(values, trio, rivals, spread_pair, shrunk, read, named_cases, flipped, restated, **_):
    """Each statement is settled from the data behind the two plots."""
    data = np.array(values, float).T
    z, r = scale(data), np.corrcoef(data.T)[trio[0] - 1]
    lone, higher, lower, moved = np.array(named_cases) - 1
    strengths = abs(r[np.array(rivals) - 1])
    variances = data.var(axis=0)[np.array(spread_pair) - 1]
    leader = abs(components(data)[0]).argmax()
    in_thousands = data / np.where(np.arange(3) == shrunk - 1, 1000, 1)
    in_tens = data / np.where(np.arange(3) == leader, 10, 1)
    before, after = (components(scale(x, with_std=restated == 1)) for x in (data, in_tens))
    reversed_vectors = components(z) * np.where(np.arange(2) == flipped - 1, -1, 1)[:, None]
    return {
        "biplots-sign-of-correlation": r[trio[1] - 1] > 0,
        "biplots-strength-of-correlation": strengths[0] > strengths[1],
        "biplots-largest-variance": variances[0] > variances[1],
        "biplots-new-units": abs(components(in_thousands)[0]).argmax() != leader,
        "biplots-which-changes": not np.allclose(before, after),
        "biplots-above-average": z[lone, read[0] - 1] > 0,
        "biplots-compare-cases": data[higher, read[1] - 1] > data[lower, read[1] - 1],
        "biplots-reversed-sign": reversed_vectors[0] @ z[moved] > 0,
    }


def dendrogram(merges, cut_heights, groups, pair, trio, bounded, followed, redrawn, **claims):
    sizes = [1] * 7
    for left, right, _ in merges:
        sizes.append(sizes[left - 1] + sizes[right - 1])
    tree = np.column_stack([np.array(merges, float) - [1, 1, 0], sizes[7:]])
    joins = squareform(hierarchy.cophenet(tree))
    lower, upper = (hierarchy.fcluster(tree, height, "distance") for height in cut_heights)
    cuts = {k: hierarchy.fcluster(tree, k, "maxclust") for k in range(2, 6)}
    before, after = (sum(cuts[k] == cuts[k][followed - 1]) for k in (groups[2], groups[2] + 1))
    near, far = joins[trio[0] - 1, np.array(trio[1:]) - 1]
    branches = hierarchy.to_tree(tree, rd=True)[1]
    places = [np.argsort(redrawn)[branch.pre_order()] for branch in branches]
    return {
        "drawn-cut-count": lower.max() == claims["claimed_count"],
        "drawn-together": len({cuts[groups[0]][i - 1] for i in pair}) == 1,
        "drawn-more-similar": near < far,
        "drawn-singleton": 1 in np.bincount(upper),
        "drawn-largest-cluster": np.bincount(cuts[groups[1]]).max() == claims["claimed_size"],
        "drawn-next-split": after < before,
        "drawn-distance-bound": joins[bounded[0] - 1, bounded[1] - 1] < claims["bound"],
        "drawn-other-order": all(np.ptp(each) == len(each) - 1 for each in places),
    }


TRUTHS = {
    "pca/output-ideas": output,
    "pca/biplot-ideas": biplots,
    "cluster/dendrogram-ideas": dendrogram,
}
