"""The truth of statements about error curves, series, neighbors and printed GLMs."""

import numpy as np
from scipy import stats
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from statsmodels.genmod import families
from statsmodels.tools import eval_measures
from statsmodels.tsa.arima.model import ARIMA
from statsmodels.tsa.arima_process import ArmaProcess


def curves(
    curve_p, curve_q, test, cv_se, named_best, named_simple, named_degrees, pair, supposed,
    low_noise, percent, **_,
):  # fmt: skip
    """The training curve is told by its shape, and a fit's variance by its hat matrix."""
    p_falls = np.all(np.diff(curve_p) <= 0)
    assert p_falls != np.all(np.diff(curve_q) <= 0)
    cv, test = np.array(curve_q if p_falls else curve_p), np.array(test)
    a, b, c = np.array(named_degrees) - 1
    designs = [np.vander(np.linspace(-1, 1, 50), degree + 1) for degree in pair]
    first, second = (np.trace(x @ np.linalg.pinv(x)) for x in designs)
    return {
        "curve-of-training": p_falls,
        "curve-minimum": cv.argmin() + 1 == named_best,
        "curve-one-se": np.argmax(cv <= cv.min() + cv_se) + 1 == named_simple,
        "curve-overfits": np.any(test[:a] < test[a]),
        "curve-trade": np.diff(test)[b] < 0,
        "curve-noise-bound": np.any(test < supposed),
        "curve-reducible": 100 * (1 - low_noise / test[c]) > percent,
        "curve-variance": first > second,
    }


def correlogram(size, acf, average, latest, named_lags, other_size, named_intercept, percent, **_):
    process = ArmaProcess.from_coeffs([acf[0]])
    model = ARIMA([average, latest], order=(1, 0, 0)).filter([average, acf[0], 1])
    first, second = model.forecast(2)
    a, b = (abs(acf[lag - 1]) for lag in named_lags)
    return {
        "plotted-significance": stats.norm.sf(a, scale=size**-0.5) < 0.025,
        "plotted-other-length": stats.norm.sf(b, scale=other_size**-0.5) < 0.025,
        "plotted-meandering": process.acf(2)[1] > 0,
        "plotted-intercept": model.apply([average, 0]).forecast(1)[0] > named_intercept,
        "plotted-next-value": first > average,
        "plotted-second-step": second > first,
        "plotted-implied-lag": process.acf(3)[2] > acf[1],
        "plotted-error-share": 100 / process.acovf(1)[0] > percent,
    }


def random_walk(y):
    """The parameters are the drift and the variance of a change."""
    changes = np.diff(y)
    return ARIMA(y, order=(0, 1, 0), trend="t").filter([changes.mean(), changes.var(ddof=1) or 1])


def series(
    levels, named_drift, horizons, named_forecast, named_width, corrected, amount, named_error,
    newcomer, **_,
):  # fmt: skip
    y = np.array(levels, float)
    model, (ahead, far) = random_walk(y), horizons
    drift = model.params[0]
    revised = random_walk(y + amount * np.eye(7)[corrected - 1])
    return {
        "plotted-drift": drift > named_drift,
        "plotted-walk-forecast": model.forecast(ahead)[-1] > named_forecast,
        "plotted-two-models": y.mean() > y[-1],
        "plotted-walk-interval": np.ptp(model.get_forecast(far).conf_int()[-1]) > named_width,
        "plotted-revision": revised.params[0] > drift + 1e-9,
        "plotted-naive-errors": mean_absolute_error(y[4:], y[3:-1]) > named_error,
        "plotted-holdout": eval_measures.bias(y[5:], random_walk(y[:5]).forecast(2)) > 0,
        "plotted-control-limits": abs(stats.zmap([newcomer], y, ddof=1)[0]) > 3,
    }


def fitted_mean(family, estimates, age, level, offset=0):
    return family.fitted(np.dot(estimates, [1, age, level == 2, level == 3]) + offset)


def logit(
    size, estimates, errors, null_deviance, deviance, age_deviance, channels, age, years,
    named_factor, named_chance, named_ratio, named_share, extra, fall, **_,
):  # fmt: skip
    def chance(age, channel):
        return fitted_mean(families.Binomial(), estimates, age, channel)

    def odds(age):
        return chance(age, 1) / (1 - chance(age, 1))

    a, b, c, d = channels
    low, high = np.exp(stats.norm.interval(0.95, estimates[b], errors[b]))
    loglik, null = -deviance / 2, -null_deviance / 2
    larger = eval_measures.bic(loglik + fall / 2, size, 4 + extra)
    return {
        "printed-wald-test": stats.norm.sf(abs(estimates[a]), scale=errors[a]) < 0.025,
        "printed-odds-factor": odds(30 + years) / odds(30) > named_factor,
        "printed-probability": chance(age, c) > named_chance,
        "printed-new-base": chance(age, 5 - d) > chance(age, d),
        "printed-odds-interval": low < named_ratio < high,
        "printed-factor-test": stats.chi2.sf(age_deviance - deviance, 2) < 0.05,
        "printed-pseudo-r2": 100 * (1 - loglik / null) > named_share,
        "printed-bic": larger < eval_measures.bic(loglik, size, 4),
    }


def poisson(
    size, estimates, errors, deviance, pearson, zones, ages, months, named_count, named_change,
    named_dispersion, named_chance, observed, extra_levels, fall, **_,
):  # fmt: skip
    def count(age, zone, years=1):
        return stats.poisson(fitted_mean(families.Poisson(), estimates, age, zone, np.log(years)))

    a, b, *rest = zones
    _, quiet, unusual, first, second = map(count, ages, rest)
    df = size - len(estimates)
    low, high = stats.t.interval(0.95, df, estimates[b], errors[b] * np.sqrt(pearson / df))
    larger = eval_measures.aic((fall - deviance) / 2, size, 3 + extra_levels)
    change = count(8, a).mean() / count(8, 1).mean() - 1
    return {
        "printed-exposure": count(ages[0], rest[0], months / 12).mean() > named_count,
        "printed-relativity": 100 * abs(change) > named_change,
        "printed-dispersion": pearson / df > named_dispersion,
        "printed-corrected-test": not low < 0 < high,
        "printed-no-claims": 100 * quiet.pmf(0) > named_chance,
        "printed-pearson-residual": observed > unusual.mean() + 2 * unusual.std(),
        "printed-variances": first.var() > second.var(),
        "printed-aic": larger < eval_measures.aic(-deviance / 2, size, 4),
    }


def neighbors(
    x1, x2, renews, costs, new, voters, member, left_out, named_cost, smaller, stretch, **_
):
    points = np.column_stack([x1, x2])

    def label(k):
        return KNeighborsClassifier(k).fit(points, renews).predict([new])[0]

    def cost(k, responses=costs, scale=(1, 1)):
        model = KNeighborsRegressor(k).fit(points * scale, responses)
        return model.predict([np.multiply(new, scale)])[0]

    held_out = cross_val_predict(KNeighborsClassifier(1), points, renews, cv=LeaveOneOut())
    return {
        "plotted-nearest-class": label(1),
        "plotted-vote": label(voters),
        "plotted-neighborhood": cost(3, np.eye(7)[member - 1]) > 0,
        "plotted-cost": cost(3) > named_cost,
        "plotted-one-more": cost(smaller + 1) > cost(smaller),
        "plotted-left-out": held_out[left_out - 1] != renews[left_out - 1],
        "plotted-rescaling": cost(1, range(7), (1, stretch)) != cost(1, range(7)),
        "plotted-all-vote": label(7),
    }


TRUTHS = {
    "validation/curve-ideas": curves,
    "autoregression/correlogram-ideas": correlogram,
    "walk/plot-ideas": series,
    "binary/output-ideas": logit,
    "frequency/output-ideas": poisson,
    "knn/plot-ideas": neighbors,
}
