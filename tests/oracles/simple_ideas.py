import numpy as np
import statsmodels.api as sm


def ols(x, y):
    return sm.OLS(np.array(y, float), sm.add_constant(np.array(x, float))).fit()


def scatter(xs, ys, named_cases, targets, new_y, percent, **_):
    """Each statement about a change to the data is settled by fitting the line again."""
    a, b, c, d, f, u, v = np.array(named_cases) - 1
    model = ols(xs, ys)
    intercept, slope = model.params
    leverage = model.get_influence().hat_matrix_diag
    widths = np.ptp(model.get_prediction([[1, x] for x in targets]).conf_int(obs=True), axis=1)
    added = ols([*xs, np.mean(xs)], [*ys, new_y]).params
    return {
        "plotted-residual-sign": model.resid[a] > 0,
        "plotted-share-of-rss": model.resid[b] ** 2 > model.resid[c] ** 2,
        "plotted-leverage": leverage[u] > leverage[v],
        "plotted-deletion": ols(np.delete(xs, d), np.delete(ys, d)).params[1] > slope,
        "plotted-correction": ols(xs, ys + 6 * np.eye(6)[f]).params[1] > slope,
        "plotted-new-point": added[0] > intercept and np.isclose(added[1], slope),
        "plotted-interval-width": widths[0] > widths[1],
        "plotted-fit": model.rsquared > percent / 100,
    }


TRUTHS = {"simple/scatter-ideas": scatter}
