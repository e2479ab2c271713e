"""Each oracle rebuilds a model that has the printed figures, and asks a library about it."""

import numpy as np
import statsmodels.api as sm
from scipy import optimize, stats
from scipy.linalg import null_space
from sklearn.metrics import d2_log_loss_score, log_loss
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.tools import eval_measures

LINKS = sm.families.links
LOGIT, LOG = LINKS.Logit(), LINKS.Log()
ENCODER = OneHotEncoder(drop="first", sparse_output=False).fit([[1, 0], [2, 1], [3, 1]])
UNIT = np.eye(6)


def row(age, value, group, yes, **_):
    return np.array([1, age, value / 1000, *ENCODER.transform([[group, yes]])[0]])


def fitted(link, coefs, **case):
    return float(link.inverse(row(**case) @ coefs))


def decision(p_value, alpha):
    return "reject" if p_value < alpha / 100 else "do not reject"


def basis(n, size):
    """Return orthonormal columns, the first of them constant."""
    noise = np.random.default_rng(0).normal(size=(n, size - 1))
    return np.linalg.qr(np.column_stack([np.ones(n), noise]))[0]


def regression(coefs, covariance, n, s=1.0):
    """Fit data that give these estimates, this covariance matrix and this s."""
    q = basis(n, len(coefs) + 1)
    x = q[:, :-1] @ np.linalg.cholesky(s**2 * np.linalg.inv(covariance)).T
    fit = sm.OLS(x @ coefs + s * np.sqrt(n - len(coefs)) * q[:, -1], x).fit()
    np.testing.assert_allclose(fit.params, coefs, atol=1e-8)
    np.testing.assert_allclose(fit.bse, np.sqrt(np.diag(covariance)))
    return fit


def from_table(coefs, errors, n, s=1.0):
    return regression(coefs, np.diag(np.square(errors)), n, s)


def nested(n, dfs, sums):
    """Fit the first term, the first two and so on, to data with these sums of squares."""
    q = basis(n, sum(dfs) + 2)
    y = q[:, [*np.cumsum(dfs), -1]] @ np.sqrt(sums)
    return [sm.OLS(y, sm.add_constant(q[:, 1 : k + 1])).fit() for k in np.cumsum(dfs)]


def f_test(small, large, alpha):
    f, p_value, _ = large.compare_f_test(small)
    return f, decision(p_value, alpha)


def chi_square_test(statistic, alpha):
    null = stats.chi2(3)
    return statistic, null.isf(alpha / 100), decision(null.sf(statistic), alpha)


def z_test(coefs, errors, n, alpha, scale=1.0):
    test = from_table(coefs, np.multiply(errors, np.sqrt(scale)), n).t_test(UNIT[5], use_t=False)
    return test.tvalue.item(), decision(test.pvalue, alpha)


def root(miss, low, high):
    return optimize.brentq(miss, low, high, xtol=1e-12)


def change_interval(coefs, errors, n, rise, level, **_):
    test = from_table(coefs, errors, n).t_test(UNIT[2] * rise / 1000)
    return tuple(test.conf_int(1 - level / 100)[0])


def slope_test(coefs, errors, n, t, claim, alpha, **_):
    fit = from_table(coefs, [errors[0], coefs[1] / t, *errors[2:]], n)
    statistic = fit.t_test((10 * UNIT[1], claim)).tvalue.item()
    return statistic, decision(stats.t.sf(statistic, fit.df_resid), alpha)


def log_interval(coefs, errors, n, years, level, **_):
    test = from_table(coefs, errors, n).t_test(years * UNIT[1])
    return 100 * np.expm1(test.conf_int(1 - level / 100)[0, 1])


def interaction_age(coefs, value, target, **_):
    return root(lambda age: np.dot(coefs, [1, age, value / 1000, 1, age]) - target, -500, 500)


def level_contrast(coefs, errors, n, partner, cov, **_):
    if partner != 4:
        return "undetermined"
    covariance = np.diag(np.square(errors))
    covariance[3, 4] = covariance[4, 3] = cov
    return regression(coefs, covariance, n).t_test(UNIT[4] - UNIT[3]).tvalue.item()


def cook(coefs, n, s, h, y, **case):
    """Build a design whose first case has this leverage and this residual."""
    e, q = y - row(**case) @ coefs, np.insert(basis(n - 1, 7), 0, 0, axis=0)
    first = np.eye(n)[0]
    x = np.column_stack([np.sqrt(h) * first + np.sqrt(1 - h) * q[:, 0], q[:, 1:6]])
    residuals = e * (first - np.sqrt(h / (1 - h)) * q[:, 0])
    residuals += np.sqrt(s**2 * (n - 6) - residuals @ residuals) * q[:, 6]
    influence = sm.OLS(residuals, x).fit().get_influence()
    np.testing.assert_allclose([influence.hat_matrix_diag[0], influence.scale], [h, s**2])
    return influence.cooks_distance[0][0]


def vif(errors, n, s, sx, **_):
    """Turn Age toward another predictor until its standard error is the printed one."""
    q = basis(n, 7)

    def design(angle):
        age = sx * np.sqrt(n - 1) * (np.cos(angle) * q[:, 1] + np.sin(angle) * q[:, 2])
        return np.column_stack([np.ones(n), age, q[:, 2:6]])

    y = s * np.sqrt(n - 6) * q[:, 6]
    angle = root(lambda x: sm.OLS(y, design(x)).fit().bse[1] - errors[1], 0, 1.5)
    return 1 - 1 / variance_inflation_factor(design(angle), 1)


def with_f(n, k, f):
    (fit,) = nested(n, [k], [k * f, n - k - 1])
    np.testing.assert_allclose(fit.fvalue, f)
    return fit


def adjusted_r2(n, f, small_r2, **_):
    large, small = with_f(n, 5, f), nested(n, [2], [small_r2, 1 - small_r2])[0]
    better = "Model I" if large.rsquared_adj > small.rsquared_adj else "Model II"
    return large.rsquared_adj, small.rsquared_adj, better


def nested_f(n, s, small_s, alpha, **_):
    rss = s**2 * (n - 6)
    small, large = nested(n, [2, 3], [1, small_s**2 * (n - 3) - rss, rss])
    np.testing.assert_allclose([small.scale, large.scale], [small_s**2, s**2])
    return f_test(small, large, alpha)


def anova_f(n, sums, alpha, **_):
    return f_test(*nested(n, [1, 1, 2, 1], sums)[1::2], alpha)


def anova_cp(n, sums, **_):
    fits = nested(n, [1, 1, 2, 1], sums)
    values = [(fit.ssr + 2 * fit.df_model * fits[-1].scale) / n for fit in fits]
    return np.argmin(values) + 1, min(values)


def prediction_interval(coefs, errors, n, s, xbar, value, level, **_):
    q = basis(n, 3)
    x = sm.add_constant(xbar + s / errors[1] * q[:, 1])
    fit = sm.OLS(x @ coefs + s * np.sqrt(n - 2) * q[:, 2], x).fit()
    np.testing.assert_allclose(fit.bse, errors, rtol=0.01)
    return tuple(fit.get_prediction([1, value / 1000]).conf_int(True, 1 - level / 100)[0])


def drop_one(coefs, errors, n, s, **_):
    model = from_table(coefs, errors, n, s).model
    return np.sqrt(sm.OLS(model.endog, np.delete(model.exog, 1, axis=1)).fit().scale)


def logit_ratio(age, years, **case):
    return fitted(LOGIT, age=age, **case) / fitted(LOGIT, age=age + years, **case)


def logit_shift(coefs, prob, rise, **_):
    value = root(lambda x: row(40, x, 2, 0) @ coefs - LOGIT(prob), -1e7, 1e7)
    return fitted(LOGIT, coefs, age=40, value=value + rise, group=3, yes=0)


def logit_target(prob, **case):
    return root(lambda age: fitted(LOGIT, age=age, **case) - prob, -100, 200)


def odds_interval(coefs, errors, n, rise, level, **_):
    test = from_table(coefs, errors, n).t_test(UNIT[2] * rise / 1000, use_t=False)
    return tuple(np.exp(test.conf_int(1 - level / 100)[0]))


def two_links(coefs, probit_coefs, **case):
    return fitted(LOGIT, coefs, **case), fitted(LINKS.Probit(), probit_coefs, **case)


def poisson_residuals(y, **case):
    family, mu = sm.families.Poisson(), np.array([fitted(LOG, **case)])
    return ((y - mu) / np.sqrt(family.variance(mu)))[0], family.resid_dev(np.array([y]), mu)[0]


def missing_estimate(coefs, errors, n, mean, alpha, **case):
    b = root(lambda b: fitted(LOG, [*coefs[:5], b], yes=1, **case) - mean, -9, 9)
    return z_test([*coefs[:5], b], errors, n, alpha)


def loglik(aic, n, size):
    return root(lambda x: eval_measures.aic(x, n, size) - aic, -1e5, 0)


def aic_to_bic(n, aic, small_aic, **_):
    large, small = (eval_measures.bic(loglik(x, n, k), n, k) for x, k in ((aic, 6), (small_aic, 3)))
    return large, small, "Model I" if large < small else "Model II"


def aic_test(n, aic, small_aic, alpha, **_):
    return chi_square_test(2 * (loglik(aic, n, 6) - loglik(small_aic, n, 3)), alpha)


def gamma_sd(family, phi, **case):
    mu = fitted(LOG if family == "gamma" else LINKS.InversePower(), **case)
    return stats.gamma(1 / phi, scale=1000 * mu * phi).std()


def pseudo_r2(n, events, deviance, **_):
    """Score probabilities that have the printed deviance."""
    y, right = np.arange(n) < events, np.exp(-deviance / 2 / n)
    probs = np.where(y, right, 1 - right)
    np.testing.assert_allclose(2 * log_loss(y, probs, normalize=False), deviance)
    return d2_log_loss_score(y, probs)


def total_loss(size_coefs, phi, **case):
    """Condition on the number of claims, given which the total is a gamma."""
    counts, mu = np.arange(1, 80), LOG.inverse(row(**case)[:3] @ size_coefs)
    chances = stats.poisson.pmf(counts, fitted(LOG, **case))
    means, variances = stats.gamma.stats(counts / phi, scale=1000 * mu * phi)
    return np.sqrt(chances @ (variances + means**2) - (chances @ means) ** 2)


def scaler(means, spreads):
    return StandardScaler().fit([np.subtract(means, spreads), np.add(means, spreads)])


def pca_score(loadings, means, spreads, x, **_):
    """The second vector is in the plane of its known part and the last axis, across the first."""
    known = np.append(loadings[1][:3], 0)
    plane = np.column_stack([known, np.eye(4)[3]])
    weights = null_space([loadings[0] @ plane])[:, 0]
    return scaler(means, spreads).transform([x])[0] @ plane @ (weights / weights[0])


def pca_components(sds, target, **_):
    variances = np.square(sds)
    variances[1] = np.trace(np.eye(4)) - np.delete(variances, 1).sum()
    shares = variances / variances.sum()
    return shares[1], np.searchsorted(shares.cumsum(), target / 100) + 1


def pca_reconstruct(loadings, means, spreads, x, **_):
    standard, kept = scaler(means, spreads), np.array(loadings[:2])
    return standard.inverse_transform(standard.transform([x]) @ kept.T @ kept)[0, 0]


ORACLES = {
    "output/predict": lambda **case: fitted(LINKS.Identity(), **case),
    "output/change-interval": change_interval,
    "output/slope-test": slope_test,
    "output/log-interval": log_interval,
    "output/interaction-age": interaction_age,
    "output/level-contrast": level_contrast,
    "output/cook": cook,
    "output/vif": vif,
    "output/adjusted-r2": adjusted_r2,
    "output/nested-f": nested_f,
    "output/anova-blanks": lambda n, k, f, **_: with_f(n, k, f).rsquared_adj,
    "output/anova-f": anova_f,
    "output/prediction-interval": prediction_interval,
    "output/drop-one": drop_one,
    "output/anova-cp": anova_cp,
    "output/logit-ratio": logit_ratio,
    "output/logit-shift": logit_shift,
    "output/logit-target": logit_target,
    "output/odds-interval": odds_interval,
    "output/two-links": two_links,
    "output/poisson-tail": lambda months, **x: stats.poisson.sf(1, months / 12 * fitted(LOG, **x)),
    "output/poisson-residuals": poisson_residuals,
    "output/missing-estimate": missing_estimate,
    "output/deviance-test": lambda deviance, small_deviance, alpha, **_: chi_square_test(
        small_deviance - deviance, alpha
    ),
    "output/overdispersion": lambda coefs, errors, n, alpha, pearson, **_: z_test(
        coefs, errors, n, alpha, pearson / (n - len(coefs))
    ),
    "output/aic-to-bic": aic_to_bic,
    "output/gamma-sd": gamma_sd,
    "output/aic-test": aic_test,
    "output/pseudo-r2": pseudo_r2,
    "output/gamma-test": lambda n, deviance, small_deviance, pearson, alpha, **_: chi_square_test(
        (small_deviance - deviance) / (pearson / (n - 6)), alpha
    ),
    "output/total-loss": total_loss,
    "pca/output-score": pca_score,
    "pca/output-components": pca_components,
    "pca/output-reconstruct": pca_reconstruct,
}
