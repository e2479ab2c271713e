from itertools import product

import numpy as np
from scipy import optimize
from sklearn.metrics import zero_one_loss
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import StandardScaler

from oracles import learning as basic


def folds_to_prediction(size, errors, coefs, x, **_):
    estimates = [basic.k_fold(row, size) for row in errors]
    return min(estimates), np.dot(coefs[np.argmin(estimates)], [1, *x])


def refitted_mse(residuals, leverages):
    """Recover the predictor, whose centered values add up to 0, and really refit the line."""
    sizes = np.sqrt(np.abs(np.subtract(leverages, 1 / len(residuals))))
    starts = (sizes * signs for signs in product((-1, 1), repeat=len(sizes)))
    designs = (np.append(start, -start.sum()) for start in starts)
    x = next(x for x in designs if abs(x @ x - 1) + abs(x @ residuals) < 1e-6)
    return np.mean(basic.left_out_errors(x, np.array(residuals, float), 1) ** 2)


def two_lines(e1, e2, h1, h2):
    estimates = {"Model I": refitted_mse(e1, h1), "Model II": refitted_mse(e2, h2)}
    return min(estimates.items(), key=lambda item: item[1])


def line_or_mean(x, y):
    return [np.mean(basic.left_out_errors(np.array(x), np.array(y), d) ** 2) for d in (0, 1)]


def beside_bayes(x, labels, spots, shares, probs):
    predicted = KNeighborsClassifier(3).fit(np.c_[x], labels).predict(np.c_[spots])
    weights = np.ravel(np.multiply(shares, [np.subtract(1, probs), probs]))
    actual = np.repeat([0, 1], len(spots))
    error = zero_one_loss(actual, np.tile(predicted, 2), sample_weight=weights)
    return error, basic.bayes_error(shares, probs)


def scaled_and_unscaled(k, sds, means, target, points, y):
    scale = StandardScaler().fit([np.subtract(means, sds), np.add(means, sds)]).transform
    scaled = basic.regress(scale(points), y, scale([target])[0], k)
    return basic.regress(points, y, target, k), scaled


def choose_k(k, x, y, spot):
    def estimate(size):
        model, scoring = KNeighborsRegressor(size), "neg_mean_squared_error"
        return -cross_val_score(model, np.c_[x], y, cv=LeaveOneOut(), scoring=scoring).mean()

    least, chosen = min((estimate(size), size) for size in (1, k))
    return least, basic.regress(np.c_[x], y, [spot], chosen)


def one_model_to_another(told, truth, value, spread, total, fits):
    if told != "mean":
        return "undetermined"
    noise = optimize.brentq(lambda x: basic.decomposition(value, spread, x) - total, 0, total)
    return basic.repeated_fits(truth, fits, noise)


ORACLES = {
    "validation/folds-to-prediction": folds_to_prediction,
    "validation/two-lines": two_lines,
    "validation/line-or-mean": line_or_mean,
    "knn/beside-bayes": beside_bayes,
    "knn/scaled-and-unscaled": scaled_and_unscaled,
    "knn/choose-k": choose_k,
    "accuracy/one-model-to-another": one_model_to_another,
}
