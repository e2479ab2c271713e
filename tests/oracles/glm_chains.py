"""The chains on selection, shrinkage and GLMs, worked by libraries from the printed figures."""

from itertools import pairwise

import numpy as np
import statsmodels.api as sm
from scipy import optimize, special, stats
from sklearn.linear_model import Lasso, Ridge
from statsmodels.distributions.discrete import zipoisson
from statsmodels.genmod import families
from statsmodels.tools import eval_measures

from oracles.binary import ordinal, predicted
from oracles.frequency import COUNTS, dispersion, poisson_mean, zero_inflated_variance
from oracles.glm import BY_POWER, LINKS, POISSON, tweedie
from oracles.multiple import axes, fit_with


def root(miss, low, high):
    return optimize.brentq(miss, low, high, xtol=1e-13)


def decided(statistic, p_value, alpha):
    return statistic, "reject" if p_value < alpha else "do not reject"


def chi_square_test(statistic, df, alpha):
    return decided(statistic, stats.chi2.sf(statistic, df), alpha)


def columns_for(*factors):
    """The number of columns of a design with an intercept and these factors' main effects."""
    cells = np.indices(factors).reshape(len(factors), -1)
    dummies = [np.eye(levels)[cell] for levels, cell in zip(factors, cells, strict=True)]
    return np.linalg.matrix_rank(np.hstack([np.ones((cells.shape[1], 1)), *dummies]))


def model(n, d, rss, tss=None):
    """A least squares fit with d predictors and these sums of squares."""
    return fit_with(n, [((tss or 2 * rss) - rss) / max(d, 1)] * d, rss)


def criterion_of(criterion, fit, full):
    """statsmodels' criterion for a normal likelihood with the full model's variance, rescaled."""
    measure = eval_measures.bic if criterion == "BIC" else eval_measures.aic
    return measure(-fit.ssr / (2 * full.scale), fit.nobs, fit.df_model) * full.scale / fit.nobs


def rss_to_criterion(criterion, n, rss, tss):
    fits = [model(n, d, each, tss) for d, each in enumerate(rss, 1)]
    values = [criterion_of(criterion, fit, fits[-1]) for fit in fits]
    return np.argmin(values) + 1, min(values)


def criteria_from_r2(n, r2, tss, **_):
    fits = [model(n, d, (1 - each) * tss, tss) for d, each in enumerate(r2, 1)]
    adjusted = np.argmax([fit.rsquared_adj for fit in fits]) + 1
    aic, bic = (np.argmin([criterion_of(x, y, fits[-1]) for y in fits]) + 1 for x in ("AIC", "BIC"))
    return f"Adjusted R²: {adjusted}; AIC: {aic}; BIC: {bic}"


def criterion_to_adjusted(criterion, n, p, d, s, sy, value, **_):
    full, tss = model(n, p, s**2 * (n - p - 1)), sy**2 * (n - 1)
    rss = root(lambda rss: criterion_of(criterion, model(n, d, rss), full) - value, 1, tss)
    return model(n, d, rss, tss).rsquared_adj


def criteria_disagree(n, d, levels, p, full, s):
    full, small, size = model(n, p, full), model(n, d, s**2 * (n - d - 1)), d + levels - 1

    def tie(criterion):
        target = criterion_of(criterion, small, full)
        return root(lambda x: criterion_of(criterion, model(n, size, x), full) - target, 1, 1e5)

    return tie("BIC"), tie("AIC")


def search_then_criterion(criterion, direction, n, scores):
    rss = {frozenset(key.split(", ")) - {"none"}: float(x) for key, x in scores.items()}
    everything = max(rss, key=len)
    path = [frozenset() if direction == "forward" else everything]
    for _ in everything:
        movable = everything - (path[-1] ^ path[0])
        path.append(min((path[-1] ^ {x} for x in movable), key=rss.get))
    fits = {subset: model(n, len(subset), x) for subset, x in rss.items()}
    values = {x: criterion_of(criterion, fit, fits[everything]) for x, fit in fits.items()}
    chosen, best = (min(subsets, key=values.get) for subsets in (path, rss))
    return values[chosen], "the same model" if chosen == best else "another model"


def ridge_prediction(x, y, penalty, x0):
    return Ridge(penalty).fit(np.c_[x], y).predict([[x0]]).item()


def ridge_to_lasso(sxx, sxy, syy, xbar, ybar, x0, predicted):
    n = 10
    _, direction, noise = axes(n, 1).T
    x = xbar + np.sqrt(sxx) * direction
    y = ybar + sxy / np.sqrt(sxx) * direction + np.sqrt(syy - sxy**2 / sxx) * noise
    penalty = root(lambda each: ridge_prediction(x, y, each, x0) - predicted, 0, 1000)
    # scikit-learn's lasso divides the RSS by 2n.
    return Lasso(penalty / (2 * n), tol=1e-12).fit(np.c_[x], y).coef_.item()


def ridge_against_lasso(b0, b1, b2, rss, penalty, x):
    slopes = np.c_[b1, b2]
    ridge, lasso = (rss + penalty * np.linalg.norm(slopes, q, axis=1) ** q for q in (2, 1))
    return tuple(b0 + slopes[np.argmin(each)] @ x for each in (ridge, lasso))


def pcr_prediction(loadings, thetas, theta0, errors, means, sds, x, **_):
    """Refit on the kept components, from uncorrelated scores that give the printed slopes."""
    basis, used = axes(12, 3), np.argmin(errors) + 1
    scores = basis[:, 1:-1]
    y = theta0 + scores @ thetas + basis[:, -1]
    case = np.dot(loadings, np.subtract(x, means) / sds)
    return sm.OLS(y, sm.add_constant(scores[:, :used])).fit().predict([[1, *case[:used]]]).item()


def two_links(logit, probit, group, dollars):
    x = [dollars / 1000, group == "B", group == "C"]
    return predicted(sm.Logit, logit, x) - predicted(sm.Probit, probit, x[:1])


def probabilities_to_another(x1, p1, x2, p2, x3, rise):
    at_b = root(lambda p: p / (1 - p) - (1 + rise / 100) * p1 / (1 - p1), 0, 0.999)
    design = [[1, x1, 0], [1, x2, 0], [1, x1, 1]]
    coefs = np.linalg.solve(design, special.logit([p1, p2, at_b]))
    return predicted(sm.Logit, coefs, [x3, 1])


def ordinal_shift(probs, highest, j):
    cuts = special.logit(np.cumsum(probs)[:-1])
    return ordinal(cuts, root(lambda score: ordinal(cuts, score, 4) - highest, -9, 9), j)


def levels_test(apart, alpha, totals, events):
    outcomes = np.c_[events, np.subtract(totals, events)]
    one, b, c = np.array([[1, 1, 1], [0, 1, 0], [0, 0, 1]])
    restricted = np.c_[one, (b + c, b, c)[apart - 1]]
    fit = sm.GLM(outcomes, restricted, families.Binomial()).fit()
    # The unrestricted model is saturated, so the deviance is the likelihood ratio statistic.
    return chi_square_test(fit.deviance, fit.df_resid, alpha)


def interval_to_test(alpha, days, null, low, high, **_):
    def miss(guess):
        return np.exp(days * np.array(stats.norm.interval(0.95, *guess))) - [low, high]

    b, se = optimize.least_squares(miss, [0.05, 0.02], bounds=(0, 1), gtol=1e-14, xtol=1e-14).x
    z = (b - null) / se
    return decided(z, 2 * stats.norm.sf(abs(z)), alpha)


def pseudo_r2_to_test(summary, alpha, n, share, levels, small, large, **_):
    if summary == "median":
        return "undetermined"
    null = sm.Logit(np.arange(n) < round(n * share), np.ones(n)).fit(disp=0).llf
    return chi_square_test(2 * null * (small - large), columns_for(levels) - 1, alpha)


def inflated_regression(zero, coefs, x):
    return zero_inflated_variance(predicted(sm.Logit, zero, x), poisson_mean(coefs, x))


def fit_test(alpha, counts):
    sample = np.repeat(np.arange(5), counts)
    fitted = stats.poisson(sample.mean())
    expected = len(sample) * np.r_[fitted.pmf([0, 1, 2]), fitted.sf(2)]
    return decided(*stats.chisquare(np.bincount(np.minimum(sample, 3)), expected, ddof=1), alpha)


def corrected_test(alpha, territories, bands, n, pearson, se, b, **_):
    # The risk score's column takes the place of the intercept's in the count.
    z = b / dispersion(pearson, n, columns_for(territories, bands), se)
    return decided(z, 2 * stats.norm.sf(abs(z)), alpha)


def moments_to_zeros(average, variance):
    def binomial(r):
        return stats.nbinom(r, r / (r + average))

    r = root(lambda r: stats.nbinom.var(r, r / (r + average)) - variance, 0.01, 1000)
    pi = root(lambda pi: zero_inflated_variance(pi, average / (1 - pi)) - variance, 0, 0.9)
    chances = zipoisson.pmf(COUNTS, average / (1 - pi), pi)
    np.testing.assert_allclose([binomial(r).mean(), chances @ COUNTS], average)
    return binomial(r).pmf(0), chances[0]


def no_claim_to_tail(gap, slopes, x, other, months, clear, years, **_):
    if gap:
        return "undetermined"

    def miss(b0):
        return stats.poisson.pmf(0, poisson_mean([b0, *slopes], x, months / 12)) - clear

    return stats.poisson.sf(1, poisson_mean([root(miss, -9, 9), *slopes], other, years))


def hypothesis_to_level(tested, territories, bands, logliks):
    terms = [set(), {"territory"}, {"band"}, {"territory", "band"}]
    terms.append({"territory", "band", "interaction"})
    sizes = [1, territories, bands, columns_for(territories, bands), territories * bands]
    large = 4 if tested == "interaction" else 3
    small = terms.index(terms[large] - (terms[3] if tested == "both" else {tested}))
    p_value = stats.chi2.sf(2 * (logliks[large] - logliks[small]), sizes[large] - sizes[small])
    for level, below in pairwise([0.1, 0.05, 0.025, 0.01]):
        if below < p_value < level:
            return f"Reject at {level}, but not at {below}"
    return "Reject at 0.01" if p_value < 0.01 else "Do not reject at 0.1"


def scaled_deviance_test(alpha, n, k, levels, deviances, pearsons):
    added = columns_for(levels) - 1
    phi = dispersion(pearsons[2], n, k + added, 1) ** 2
    return chi_square_test((deviances[1] - deviances[2]) / phi, added, alpha)


def aic_to_bic(n, territories, bands, aics):
    sizes = 1 + np.array([1, territories, bands, columns_for(territories, bands)])
    logliks = (eval_measures.aic(0, n, sizes) - aics) / 2
    bics = eval_measures.bic(logliks, n, sizes)
    return ("I", "II", "III", "IV")[np.argmin(bics)], min(bics)


def two_residuals(coefs, x, months, y):
    mu = poisson_mean(coefs, x, months / 12)
    return (y - mu) / stats.poisson.std(mu), POISSON.resid_dev(np.array(y), np.array(mu))


def spread_of_another(power, link, known, spread, slopes, x, other):
    intercept = LINKS[link](known) - np.dot(slopes, x)
    mu, variance = LINKS[link].inverse(intercept + np.dot(slopes, other)), BY_POWER[power].variance
    return spread * np.sqrt(variance(mu) / variance(known))


def frequency_and_severity(frequency, severity, phi, group, months):
    x = [group == "B", group == "C"]
    size = LINKS["log"].inverse(np.dot(severity, [1, *x]))
    return np.sqrt(tweedie(poisson_mean(frequency, x, months / 12), 1 / phi, size * phi))


ORACLES = {
    "select/rss-to-criterion": rss_to_criterion,
    "select/criteria-from-r2": criteria_from_r2,
    "select/criterion-to-adjusted": criterion_to_adjusted,
    "select/criteria-disagree": criteria_disagree,
    "select/search-then-criterion": search_then_criterion,
    "shrinkage/ridge-prediction": ridge_prediction,
    "shrinkage/ridge-to-lasso": ridge_to_lasso,
    "shrinkage/ridge-against-lasso": ridge_against_lasso,
    "shrinkage/pcr-prediction": pcr_prediction,
    "binary/two-links": two_links,
    "binary/probabilities-to-another": probabilities_to_another,
    "binary/ordinal-shift": ordinal_shift,
    "binary/levels-test": levels_test,
    "binary/interval-to-test": interval_to_test,
    "binary/pseudo-r2-to-test": pseudo_r2_to_test,
    "frequency/inflated-regression": inflated_regression,
    "frequency/fit-test": fit_test,
    "frequency/corrected-test": corrected_test,
    "frequency/moments-to-zeros": moments_to_zeros,
    "frequency/no-claim-to-tail": no_claim_to_tail,
    "glm/hypothesis-to-level": hypothesis_to_level,
    "glm/scaled-deviance-test": scaled_deviance_test,
    "glm/aic-to-bic": aic_to_bic,
    "glm/two-residuals": two_residuals,
    "glm/spread-of-another": spread_of_another,
    "glm/frequency-and-severity": frequency_and_severity,
}
