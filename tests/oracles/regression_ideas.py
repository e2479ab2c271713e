"""Where a pool prints only a summary, data with that summary are built, and then fitted."""

from functools import cache

import numpy as np
import statsmodels.api as sm
from scipy import linalg, stats
from sklearn.linear_model import Lasso, Ridge
from sklearn.metrics import r2_score


def orthonormal(n, *first):
    """Return orthonormal columns, of which the first span the constant and then `first`."""
    return linalg.qr(np.column_stack([np.ones(n), *first]))[0]


def ols(y, design):
    return sm.OLS(y, np.column_stack([np.ones(len(y)), design])).fit()


def floats(values):
    return np.array(values, float)


def coefficient_table(df, s, constant, slopes, errors, rivals, moved, moves, **named):
    n, basis = df + 6, orthonormal(df + 6)
    design = basis[:, 1:6] * s / floats(errors)
    y = constant + design @ floats(slopes) + basis[:, 6] * s * np.sqrt(df)
    full = ols(y, design)
    assert np.allclose(full.bse[1:], floats(errors))
    without = {j + 1: ols(y, np.delete(design, j, 1)) for j in range(5)}
    low, high = full.conf_int()[named["bounded"]]
    policy = np.eye(6)[0] + floats(moves) * [1, -1] @ np.eye(6)[list(moved)]
    directed = named["direction"] * full.tvalues[named["directed"]]
    return {
        "tabled-significance": full.pvalues[named["tested"]] < 0.05,
        "tabled-interval": low < named["guess"] < high,
        "tabled-one-sided": stats.t.sf(directed, full.df_resid) < 0.05,
        "tabled-adjusted-fit": without[named["weak"]].rsquared_adj > full.rsquared_adj,
        "tabled-partial-f": full.compare_f_test(without[named["dropped"]])[0] > named["f_bar"],
        "tabled-weaker-predictor": without[rivals[0]].ssr < without[rivals[1]].ssr,
        "tabled-two-changes": full.predict(policy)[0] > full.predict(np.eye(6)[0])[0],
        "tabled-sample-size": full.df_resid == df and n == named["sample_guess"],
    }


def led_by(residual, leverage, n, k, s):
    """Return a fit whose first observation has this residual and this leverage."""
    basis = orthonormal(n, np.eye(n)[0])
    share = (leverage - 1 / n) / (1 - 1 / n)
    tilted = basis[:, 1:3] @ np.sqrt([share, 1 - share])
    across = basis[:, 1:3] @ (np.sqrt([1 - share, share]) * [1, -1])
    own = across * residual / across[0]
    y = own + basis[:, -1] * np.sqrt(s**2 * (n - k - 1) - own @ own)
    fit = ols(y, np.column_stack([tilted, basis[:, 3 : k + 2]]))
    found = [fit.resid[0], fit.get_influence().hat_matrix_diag[0], fit.scale]
    assert np.allclose(found, [residual, leverage, s**2])
    return fit


def case_table(n, k, s, residuals, leverages, singles, pairs, miss_bar, shift, shift_bar, **_):
    fits = [led_by(e, h, n, k, s) for e, h in floats([residuals, leverages]).T]
    a, b, c, d, f = (fits[i - 1] for i in singles)
    p, q, u, v = (fits[i - 1] for i in pairs)
    c_out, d_out = (sm.OLS(x.model.endog[1:], x.model.exog[1:]).fit() for x in (c, d))
    shifted = sm.OLS(f.model.endog + shift * np.eye(n)[0], f.model.exog).fit()
    hats = a.get_influence().hat_matrix_diag
    cook = [x.get_influence().cooks_distance[0][0] for x in (p, q)]
    spread = [x.get_prediction().se_mean[0] for x in (u, v)]
    return {
        "listed-high-leverage": hats[0] > 3 * hats.mean(),
        "listed-outlier": abs(b.get_influence().resid_studentized_internal[0]) > 2,
        "listed-influence": cook[0] > cook[1],
        "listed-left-out-error": abs(c.model.endog - c_out.predict(c.model.exog))[0] > miss_bar,
        "listed-deletion-and-s": d_out.scale < d.scale,
        "listed-residual-variance": spread[0] < spread[1],
        "listed-own-weight": shifted.fittedvalues[0] - f.fittedvalues[0] > shift_bar,
    }


def residual_plots(residuals, named, **_):
    """Each fault is found in the plotted points, by a test of its own."""
    rows, x = floats(residuals), np.linspace(-1, 1, 30)
    bends = floats([ols(e, np.column_stack([x, x**2])).tvalues[2] for e in rows])
    flares = floats([ols(abs(e), x).tvalues[1] for e in rows])
    strays = [ols(e, x).get_influence().resid_studentized_external for e in rows]
    strays = floats([max(each, key=abs) for each in strays])
    (curve,), (funnel,), (outlier,) = (
        np.flatnonzero(abs(found) > bar) for found, bar in ((bends, 5), (flares, 3), (strays, 5))
    )
    (sound,) = {0, 1, 2, 3} - {curve, funnel, outlier}
    return {
        "pictured-no-fault": named[0] - 1 == sound,
        "pictured-curve": named[1] - 1 == curve,
        "pictured-funnel": named[2] - 1 == funnel,
        "pictured-outlier": named[3] - 1 == outlier,
        "pictured-direction-of-bias": rows[curve, 10:20].mean() < 0,
        "pictured-weights": flares[funnel] > 0,
        "pictured-pull-of-outlier": strays[outlier] > 0,
    }


def normal_plots(residuals, named, **_):
    rows = floats(residuals)
    normal = np.argmax(stats.shapiro(rows, axis=1).statistic)
    skewed = np.argmax(abs(stats.skew(rows, axis=1)))
    (symmetric,) = {0, 1, 2} - {normal, skewed}
    matched = stats.norm(np.mean(np.quantile(rows, [0.25, 0.75], 1), 0), stats.iqr(rows, 1) / 1.349)
    is_right = stats.skew(rows[skewed]) > 0
    assert is_right == (np.median(rows[skewed]) < rows[skewed].mean())
    return {
        "quantiles-normal": named[0] - 1 == normal,
        "quantiles-skewed": named[1] - 1 == skewed,
        "quantiles-direction-of-skew": is_right,
        "quantiles-weight-of-tails": stats.kurtosis(rows[symmetric]) > 0,
        "quantiles-upper-tail": (rows.max(1) > matched.isf(1 / 60))[named[2] - 1],
        "quantiles-lower-tail": (rows.min(1) < matched.ppf(1 / 60))[named[3] - 1],
    }


def size_table(n, v, sums, cp_step, bic_step, adjusted_step, **named):
    basis = orthonormal(n)
    y = basis[:, 1:7] @ np.sqrt(-np.diff(floats([*sums, 0])))
    fits = [ols(y, basis[:, 1 : size + 1]) for size in range(6)]
    assert np.allclose([*(x.ssr for x in fits), fits[5].scale], floats([*sums, v]))
    cp, bic = (
        [-2 * x.model.loglike(x.params, scale=v) + charge * x.df_model for x in fits]
        for charge in (2, np.log(n))
    )
    adjusted = [x.rsquared_adj for x in fits]
    return {
        "sized-cp-choice": np.argmin(cp) == named["cp_guess"],
        "sized-bic-choice": np.argmin(bic) == named["bic_guess"],
        "sized-cp-step": cp[cp_step] < cp[cp_step - 1],
        "sized-bic-step": bic[bic_step] < bic[bic_step - 1],
        "sized-adjusted-step": adjusted[adjusted_step] > adjusted[adjusted_step - 1],
        "sized-share-explained": 100 * fits[named["fit_size"]].rsquared > named["percent"],
        "sized-partial-f": fits[5].compare_f_test(fits[named["f_size"]])[0] > named["f_bar"],
    }


def lasso_paths(slopes, chosen, subjects, count_guess, other_penalties, **_):
    design = 10 * orthonormal(100)[:, 1:6]
    y = design @ floats(slopes)

    def lasso(penalty, response=y):
        return Lasso(penalty / 200).fit(design, response)

    a, b, c, d, _ = np.array(subjects) - 1
    for_fit, for_budget, for_variance = other_penalties
    kept = lasso(chosen).coef_
    path = np.array([lasso(penalty).coef_ for penalty in range(20, 220, 40)]) != 0
    samples = y[:, None] + np.random.default_rng(0).normal(size=(100, 40))
    variances = [lasso(x, samples).predict(design).var(1).mean() for x in (for_variance, chosen)]
    return {
        "path-keeps-predictor": kept[a] != 0,
        "path-model-size": np.count_nonzero(kept) == count_guess,
        "path-order-of-entry": any(path[:, b] & ~path[:, c]),
        "path-least-squares": abs(ols(y, design).params[d + 1]) > 0.5,
        "path-training-fit": lasso(for_fit).score(design, y) < lasso(chosen).score(design, y),
        "path-budget": abs(lasso(for_budget).coef_).sum() > abs(kept).sum(),
        "path-variance": variances[0] < variances[1],
    }


@cache
def ridge(penalty):
    """Return the squared bias, the variance and the training R², for a signal and a noise of 1.

    Ridge is linear in the responses, so fitting the identity matrix gives its weights.
    """
    design = np.sqrt(40) * orthonormal(40)[:, 1:33]
    weights = Ridge(penalty, fit_intercept=False).fit(design, np.eye(40)).predict(design)
    truth, fitted = design[:, 0], weights @ design[:, 0]
    return np.mean((fitted - truth) ** 2), np.sum(weights**2) / 40, r2_score(truth, fitted)


def ridge_curves(by_budget, noise, signal, curves, named, settings_asked, compared, **asked):
    def penalty(x):
        return 40 * (np.sqrt(100 / x) - 1) if by_budget else x

    def errors(weight):
        return floats([signal, noise]) * ridge(weight)[:2]

    def training_fit(x):
        return ridge(penalty(x))[2]

    best = min(range(5, 100, 5), key=lambda weight: errors(weight).sum())
    plotted = floats(curves)[:, 15]
    bias, variance = errors(penalty(56.25 if by_budget else 200))
    return {
        "curve-of-variance": np.isclose(plotted[named[0] - 1], variance, atol=0.01),
        "curve-of-bias": np.isclose(plotted[named[1] - 1], bias, atol=0.01),
        "curve-overfits": penalty(settings_asked[0]) < best,
        "curve-larger-part": np.argmax(errors(penalty(settings_asked[1]))) == 0,
        "curve-training-error": training_fit(compared[0]) > training_fit(compared[1]),
        "curve-irreducible": plotted.max() - bias - variance > asked["noise_bar"],
        "curve-least-squares-end": (training_fit(1) > training_fit(99)) == asked["left_end"],
    }


TRUTHS = {
    "multiple/coefficient-table-ideas": coefficient_table,
    "diagnostics/case-table-ideas": case_table,
    "diagnostics/residual-plot-ideas": residual_plots,
    "diagnostics/normal-plot-ideas": normal_plots,
    "select/size-table-ideas": size_table,
    "shrinkage/path-ideas": lasso_paths,
    "shrinkage/curve-ideas": ridge_curves,
}
