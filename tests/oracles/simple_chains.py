import numpy as np

from oracles.simple import fit, sample_with


def sums_to_limit(n, xbar, sxx, sxy, syy, level, **_):
    """Make data that have the printed sums, and let statsmodels do the rest."""
    s = np.sqrt((syy - sxy**2 / sxx) / (n - 2))
    x, y = sample_with(n, xbar, np.sqrt(sxx / (n - 1)), b1=sxy / sxx, s=s)
    np.testing.assert_allclose(np.cov(x, y) * (n - 1), [[sxx, sxy], [sxy, syy]])
    return fit(x, y).conf_int(1 - level / 100)[1, 1]


ORACLES = {"simple/sums-to-limit": sums_to_limit}
