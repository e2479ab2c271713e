"""Each oracle makes data that have the printed summaries, and lets statsmodels do the rest."""

import numpy as np
import statsmodels.api as sm
from scipy import stats
from scipy.optimize import brentq
from statsmodels.stats.outliers_influence import variance_inflation_factor

from oracles.diagnostics import influence_with
from oracles.multiple import axes, fit_around, fit_with, partial_f, r2_from_f
from oracles.simple import fit, fit_with_slope, sample_with


def decision(p, alpha):
    return "reject" if p < alpha / 100 else "do not reject"


def pairs_with(n, xbar, ybar, sxx, sxy, syy):
    root = np.linalg.cholesky([[sxx, sxy], [sxy, syy]])
    return (axes(n, 1)[:, 1:] @ root.T + [xbar, ybar]).T


def data_to_premium(x, y, x0, fee, share, **_):
    claims = 1000 * fit(x, y).predict([1, x0]).item()
    return brentq(lambda premium: premium - claims - fee - premium * share / 100, 0, 1e7) / x0


def data_to_test(x, y, null, alpha):
    test = fit(x, y).t_test(([0, 1], null))
    return test.tvalue.item(), decision(test.pvalue, alpha)


def summaries_to_prediction(n, r, xbar, sx, ybar, sy, x0, level):
    sums = (n - 1) * np.array([sx**2, r * sx * sy, sy**2])
    prediction = fit(*pairs_with(n, xbar, ybar, *sums)).get_prediction([1, x0])
    return prediction.conf_int(obs=True, alpha=1 - level / 100)[0]


def interval_to_r2(n, level, low, high, **_):
    se = (high - low) / np.ptp(fit_with_slope(0, 1, n).conf_int(1 - level / 100)[1])
    found = fit_with_slope((low + high) / 2, se, n)
    assert np.allclose(found.conf_int(1 - level / 100)[1], [low, high])
    return found.rsquared


def mean_to_new(source, first, level, n, ss, low, high):
    if source == "total":
        return "undetermined"
    flat = fit(*sample_with(n, 0, 1, (low + high) / 2, 0, np.sqrt(ss / (n - 2))))

    def interval(x, level, is_new=False):
        return flat.get_prediction([1, x]).conf_int(obs=is_new, alpha=1 - level / 100)[0]

    x0 = brentq(lambda x: interval(x, first)[1] - high, 0, 10)
    return interval(x0, level, is_new=True)


def better_predictor(n, ybar, syy, means, squares, products, new):
    sums = zip(means, squares, products, strict=True)
    fits = [fit(*pairs_with(n, xbar, ybar, sxx, sxy, syy)) for xbar, sxx, sxy in sums]
    best = np.argmin([each.scale for each in fits])
    return ["age", "size"][best], fits[best].predict([1, new[best]]).item()


def lost_response(x, i, known, b1):
    def refit(lost):
        return fit(x, np.insert(np.array(known, float), i - 1, lost))

    return refit(brentq(lambda lost: refit(lost).params[1] - b1, -100, 200)).resid[i - 1]


def without_a_point(n, odd_x, odd_y, sum_x, sum_y, sum_xx, sum_xy, **_):
    """A weight of -1 takes a row out of a fit."""
    root = np.linalg.cholesky([[n, sum_x], [sum_x, sum_xx]])
    design, y = np.r_[root.T, [[1, odd_x]]], [*np.linalg.solve(root, [sum_y, sum_xy]), odd_y]
    weighted = (design.T * [1, 1, weight] for weight in (0, -1))
    return [np.linalg.solve(each @ design, each @ y)[1] for each in weighted]


def narrower_interval(level, sizes, spreads, sums, **_):
    studies = zip(sizes, np.sqrt(spreads), sums, strict=True)
    fits = (fit(*sample_with(n, 0, sx, s=np.sqrt(rss / (n - 2)))) for n, sx, rss in studies)
    widths = [np.ptp(each.conf_int(1 - level / 100)[1]) for each in fits]
    return ["first", "second"][np.argmin(widths)], min(widths)


def fit_leaving(n, k, tss, rss):
    return fit_with(n, [(tss - rss) / k] * k, rss)


def f_test(full, reduced, critical):
    f, p, tested = full.compare_f_test(reduced)
    assert round(stats.f.isf(0.05, tested, full.df_resid), 2) == critical
    return f, decision(p, 5)


def anova_to_adjusted(mean_square, explained, f, total_df):
    n, k = total_df + 1, round(explained / mean_square)
    rss = fit_with(n, [mean_square] * k, 1).fvalue / f
    return fit_with(n, [mean_square] * k, rss).rsquared_adj


def factor_test(levels, n, critical, errors):
    rss_reduced, rss_full = errors[1] ** 2 * (n - 3), errors[2] ** 2 * (n - levels - 2)
    full = fit_with(n, [(rss_reduced - rss_full) / (levels - 1)] * (levels + 1), rss_full)
    reduced = sm.OLS(full.model.endog, full.model.exog[:, :3]).fit()
    assert np.allclose(np.sqrt([reduced.scale, full.scale]), errors[1:])
    return f_test(full, reduced, critical)


def drop_one(n, k, s, sy, se, b, **_):
    rss, own = s**2 * (n - k - 1), (b / se * s) ** 2
    full = fit_with(n, [((n - 1) * sy**2 - rss - own) / (k - 1)] * (k - 1) + [own], rss)
    found = [abs(full.tvalues[-1]), np.sqrt(full.scale), full.model.endog.std(ddof=1)]
    assert np.allclose(found, [abs(b / se), s, sy])
    smaller = sm.OLS(full.model.endog, full.model.exog[:, :-1]).fit().rsquared_adj
    return smaller, "smaller" if smaller > full.rsquared_adj else "larger"


def means_to_coefficients(coded, x, means):
    d = np.repeat(["north", "south"], 2) == coded
    return np.linalg.solve(np.c_[np.ones(4), x, d, d * x], means)[2:]


def groups_to_test(base, j, counts, means, variances):
    groups = zip(counts, means, np.sqrt(variances), strict=True)
    y = np.concatenate([sample_with(*group)[0] for group in groups])
    design = np.repeat(np.eye(3), counts, axis=0)
    design[:, base - 1] = 1
    found = sm.OLS(y, design).fit()
    return found.tvalues[j - 1], decision(found.pvalues[j - 1], 5)


def equal_slopes(alpha, n, inverse, rss, coefs):
    test = fit_around(inverse, coefs, n, np.sqrt(rss / (n - 3))).t_test([0, 1, -1])
    return test.tvalue.item(), decision(test.pvalue, alpha)


def matrix_to_interval(j, level, n, inverse, xty, rss, **_):
    found = fit_around(inverse, np.dot(inverse, xty), n, np.sqrt(rss / (n - 3)))
    assert np.allclose([*found.model.exog.T @ found.model.endog, found.ssr], [*xty, rss])
    return found.conf_int(1 - level / 100)[j]


def overall_to_partial(small, k, n, f_small, f_large):
    return partial_f(
        1 - r2_from_f(f_small, n, small), 1 - r2_from_f(f_large, n, k), n, k, k - small
    )


def best_adjusted(n, ks, tss, r2, s, f):
    sums = tss - r2 * tss, s**2 * (n - ks[1] - 1), tss - r2_from_f(f, n, ks[2]) * tss
    fits = [fit_leaving(n, k, tss, rss) for k, rss in zip(ks, sums, strict=True)]
    assert np.allclose([fits[0].rsquared, fits[1].scale, fits[2].fvalue], [r2, s**2, f])
    return " > ".join(np.take(["I", "II", "III"], np.argsort([-x.rsquared_adj for x in fits])))


def level_or_log(linear, logged, age, value, **_):
    plain = np.dot(linear, [1, value / 1e6, age / 10, 1])
    factors = np.power([np.e, value / 1e6, np.exp(age / 10), np.e], logged)
    return 1000 * plain, 1000 * factors.prod()


def one_line_or_two(counts, critical, sxx, sxy, syy, rss_reduced):
    """The south is shifted until one line leaves the printed sum of squares."""
    regions = zip(counts, (0, 0), (0, 0), sxx, sxy, syy, strict=True)
    x, y = np.hstack([pairs_with(*region) for region in regions])
    d = np.repeat([0, 1], counts)
    y += d * brentq(lambda shift: fit(x, y + shift * d).ssr - rss_reduced, 0, 100)
    return f_test(fit(np.c_[x, d, d * x], y), fit(x, y), critical)


def sums_to_vif(n, sds, sums, **_):
    """Each suspect leans on a predictor of its own."""
    own, others = np.hsplit(axes(n, 5)[:, 1:], 2)
    suspects = own * np.sqrt(sums) + others * np.sqrt((n - 1) * np.square(sds) - sums)
    assert np.allclose(suspects.std(axis=0, ddof=1), sds)
    design = sm.add_constant(np.c_[suspects, others])
    largest = max(variance_inflation_factor(design, j) for j in (1, 2, 3))
    return largest, "severe" if largest > 10 else "not severe"


def hat_to_cook(hat, y, rss, i):
    found = sm.OLS(y, np.linalg.eigh(hat)[1][:, -2:]).fit()
    assert np.isclose(found.ssr, rss)
    return found.get_influence().cooks_distance[0][i - 1]


def line_to_outlier(n, b0, b1, xbar, var_x, rss, own_x, own_y, **_):
    line = fit(*sample_with(n, xbar, np.sqrt(var_x), b0, b1, np.sqrt(rss / (n - 2))))
    point = line.get_prediction([1, own_x])
    e, h = own_y - point.predicted_mean.item(), point.var_pred_mean.item() / line.scale
    r = influence_with(e, np.sqrt(line.scale), h, 1, n).resid_studentized_internal[0]
    return r, "outlier" if abs(r) > 2 else "not an outlier"


def most_influential(k, n, tss, r2, leverages, fitted, observed):
    s = np.sqrt(fit_leaving(n, k, tss, tss - r2 * tss).scale)
    points = zip(np.subtract(observed, fitted), leverages, strict=True)
    distances = [influence_with(e, s, h, k, n).cooks_distance[0][0] for e, h in points]
    return ["first", "second", "third"][np.argmax(distances)], max(distances)


def cook_to_response(k, n, rss, r, cook, fitted):
    s = np.sqrt(rss / (n - k - 1))

    def point(h):
        return influence_with(r * s * np.sqrt(1 - h), s, h, k, n)

    found = point(brentq(lambda h: point(h).cooks_distance[0][0] - cook, 0.1, 0.7, xtol=1e-8))
    assert np.isclose(found.resid_studentized_internal[0], r)
    return fitted + found.resid[0]


def vif_to_test(others, n, s, sx, r2, b, **_):
    if others == 1:
        return "undetermined"
    basis = axes(n, 3)
    x1 = basis[:, 1:3] @ np.sqrt([1 - r2, r2]) * sx * np.sqrt(n - 1)
    found = fit(np.c_[x1, basis[:, 2:4]], b * x1 + s * np.sqrt(n - 4) * basis[:, 4])
    return found.tvalues[1], decision(found.pvalues[1], 5)


def weighted_or_not(spread, x, y, x0):
    variances = np.array(x) if spread == "variance" else np.square(x)
    return [model.fit().predict([x0]).item() for model in (sm.OLS(y, x), sm.GLS(y, x, variances))]


ORACLES = {
    "simple/data-to-premium": data_to_premium,
    "simple/data-to-test": data_to_test,
    "simple/summaries-to-prediction": summaries_to_prediction,
    "simple/interval-to-r2": interval_to_r2,
    "simple/mean-to-new": mean_to_new,
    "simple/better-predictor": better_predictor,
    "simple/lost-response": lost_response,
    "simple/without-a-point": without_a_point,
    "simple/narrower-interval": narrower_interval,
    "multiple/anova-to-adjusted": anova_to_adjusted,
    "multiple/factor-test": factor_test,
    "multiple/drop-one": drop_one,
    "multiple/means-to-coefficients": means_to_coefficients,
    "multiple/groups-to-test": groups_to_test,
    "multiple/equal-slopes": equal_slopes,
    "multiple/matrix-to-interval": matrix_to_interval,
    "multiple/overall-to-partial": overall_to_partial,
    "multiple/best-adjusted": best_adjusted,
    "multiple/level-or-log": level_or_log,
    "multiple/one-line-or-two": one_line_or_two,
    "diagnostics/sums-to-vif": sums_to_vif,
    "diagnostics/hat-to-cook": hat_to_cook,
    "diagnostics/line-to-outlier": line_to_outlier,
    "diagnostics/most-influential": most_influential,
    "diagnostics/cook-to-response": cook_to_response,
    "diagnostics/vif-to-test": vif_to_test,
    "diagnostics/weighted-or-not": weighted_or_not,
}
