import numpy as np
import statsmodels.api as sm
from scipy import optimize, stats
from statsmodels.tsa.arima_process import arma_acf
from statsmodels.tsa.stattools import acf

from oracles import time_series as basic

SIDES = np.array([-1, 1])


def better(errors):
    return min(errors.items(), key=lambda item: item[1])


def levels_to_interval(y, steps):
    return basic.walk_forecast(y, steps) + 2 * SIDES * basic.walk_se(y, steps)


def walk_or_trend(y, actual, b0, b1, measure):
    fit = np.polyfit(np.arange(len(y)) + 1, y, 1)
    np.testing.assert_allclose([b1, b0], fit, atol=0.0501)
    ahead = np.arange(len(actual)) + 1
    forecasts = {
        "random walk": [basic.walk_forecast(y, steps) for steps in ahead],
        "linear trend": np.polyval([b1, b0], len(y) + ahead),
    }
    return better({name: basic.holdout(actual, x, measure) for name, x in forecasts.items()})


def one_step_errors(y, actual):
    drift = basic.constant_fit(np.diff(y)).params[0]
    forecasts = [basic.run_on(drift, 1, before, 1) for before in [y[-1], *actual[:-1]]]
    return basic.holdout(actual, forecasts, "mape")


def interval_to_limit(told, value, near, far, low, high):
    if told != "last":
        return "undetermined"

    def limits(walk, steps):
        return [basic.walk_interval(value, walk[0], side * walk[1], steps) for side in SIDES]

    walk = optimize.root(lambda x: np.subtract(limits(x, near), [low, high]), [1, 1]).x
    return limits(walk, far)[1]


def log_interval(T, first, latest, squares, steps, **_):
    """Make a series with the printed ends and sum of squares."""
    drift, noise = np.log(latest / first) / (T - 1), stats.zscore(np.arange(T - 1))
    scale = optimize.brentq(lambda x: np.sum((drift + x * noise) ** 2) - squares, 0, 1)
    logs = np.cumsum([np.log(first), *(drift + scale * noise)])
    return np.exp(levels_to_interval(logs, steps))


def changes_to_trend(T, early, late, height, first_rise, second_rise, steps, **_):
    rows = np.vander([early, early - 1, late, late - 1], 3)
    conditions = [rows[0], rows[0] - rows[1], rows[2] - rows[3]]
    return np.polyval(np.linalg.solve(conditions, [height, first_rise, second_rise]), T + steps)


def series_to_forecast(y, steps):
    return basic.run_on(*basic.approximate_fit(y), y[-1], steps)


def series_to_limit(y, level):
    df = sm.OLS(y[1:], sm.add_constant(y[:-1])).df_resid
    forecast, s = series_to_forecast(y, 1), np.sqrt(basic.error_variance(y))
    return stats.t.interval(level / 100, df, forecast, s)[1]


def moments_to_forecast(lag, sign, mu, variance, covariance, latest):
    """Try both slopes that give the covariance, and see how many have the printed sign."""
    printed = sign if lag % 2 else 1
    slopes = np.roots([variance, 0, -covariance])
    fits = [x for x in slopes if np.sign(arma_acf([1, -x], [1], lag + 1)[lag]) == printed]
    return mu + basic.run_on(0, fits[0], latest - mu, 3) if len(fits) == 1 else "undetermined"


def forecasts_to_interval(latest, first, second, mse, steps, **_):
    b1, b0 = np.polyfit([latest, first], [first, second], 1)
    return basic.run_on(b0, b1, latest, steps) + 2 * SIDES * basic.error_sd(b1, mse**0.5, steps)


def sums_to_test(T, s, sums, lag, alpha, **_):
    """Find a wave that has the printed standard deviation and sum of products."""

    def wave(frequency):
        return s * stats.zscore(np.cos(frequency * np.arange(T)), ddof=1)

    def excess(frequency):
        return wave(frequency)[lag:] @ wave(frequency)[:-lag] - sums[lag - 1]

    y = wave(optimize.brentq(excess, 0.1, np.pi / lag))
    z = acf(y, nlags=lag, fft=False)[lag] * np.sqrt(T)
    return z, "reject" if stats.chi2.sf(z**2, 1) < alpha / 100 else "do not reject"


def unit_root_to_forecast(alpha, T, g, se, a, first, latest, steps, **_):
    if basic.unit_root(1 + g, se) < {10: -2.58, 5: -2.89, 1: -3.51}[alpha]:
        return "reject", basic.run_on(a, 1 + g, latest, steps)
    return "do not reject", basic.walk_forecast(np.linspace(first, latest, T), steps)


def single_and_double(s1, s2, y, smoothed, steps, **_):
    w = basic.weight(s1, y[1], smoothed)
    once = basic.smoothing_fit(y[1:], w, s1)
    twice = basic.smoothing_fit(once.level, w, s2)
    return once.forecast(steps)[-1], basic.double(smoothed, twice.level[0], y[2], w, steps)


def average_or_exponential(k, w, y, start):
    averages = np.convolve(y[:-1], np.ones(k) / k, "valid")
    return better(
        {
            "moving average": np.sum((y[k:] - averages) ** 2),
            "exponential smoothing": basic.smoothing_fit(y[k:], w, start).sse,
        }
    )


def revised_forecast(w, far_steps, near, far, y, **_):
    """Discounted least squares, on a long past that lies on the line of the old forecasts."""
    times = np.arange(-300, 2)
    past = np.polyval(np.polyfit([1, far_steps], [near, far], 1), times[:-1])
    fit = sm.WLS([*past, y], sm.add_constant(times), weights=w**-times).fit()
    return fit.params @ [1, far_steps]


def returns_to_volatility(gamma, delta, mu, usual, current, gains):
    w = optimize.brentq(lambda x: basic.run_on(x, gamma + delta, 0, 500) - usual**2, 0, 100)
    variance = current**2
    for gain in gains:
        variance = basic.garch(w, gamma, delta, gain - mu, variance)
    return np.sqrt(variance)


ORACLES = {
    "walk/levels-to-interval": levels_to_interval,
    "walk/walk-or-trend": walk_or_trend,
    "walk/one-step-errors": one_step_errors,
    "walk/interval-to-limit": interval_to_limit,
    "walk/log-interval": log_interval,
    "walk/changes-to-trend": changes_to_trend,
    "autoregression/series-to-forecast": series_to_forecast,
    "autoregression/series-to-limit": series_to_limit,
    "autoregression/moments-to-forecast": moments_to_forecast,
    "autoregression/forecasts-to-interval": forecasts_to_interval,
    "autoregression/sums-to-test": sums_to_test,
    "autoregression/test-to-forecast": unit_root_to_forecast,
    "smoothing/single-and-double": single_and_double,
    "smoothing/average-or-exponential": average_or_exponential,
    "smoothing/revised-forecast": revised_forecast,
    "volatility/returns-to-volatility": returns_to_volatility,
}
