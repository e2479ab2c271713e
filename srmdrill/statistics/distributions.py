"""These are the normal, t, chi-square and F probabilities and quantiles, to about ten digits."""

from collections.abc import Callable
from functools import cache, lru_cache, partial

import mpmath

from srmdrill.base.errors import Undefined
from srmdrill.formula.numbers import Real, inexact, rounded
from srmdrill.formula.registry import function

MAX_FREEDOM, MAX_CHISQ_FREEDOM = 100_000, 1_000

TABLED = ("normal_cdf", "normal_quantile", "t_quantile", "chisq_quantile")
T_ROWS = (*range(1, 31), *range(35, 61, 5), *range(70, 101, 10), 120, 400)
"""The printed t table has rows for these degrees of freedom."""

_mp = mpmath.mp.clone()
_mp.dps = 18

Cdf = Callable[..., float]


def _t(x: float, df: float) -> float:
    tail = _beta(df / (df + x * x), x * x / (df + x * x), df / 2, 0.5) / 2
    return 1 - tail if x > 0 else tail


def _beta(x: float, rest: float, a: float, b: float) -> float:
    """The series is summed from whichever end it converges at. `rest` is 1 - x."""
    if x > a / (a + b):
        return float(1 - _mp.betainc(b, a, 0, rest, regularized=True))
    return float(_mp.betainc(a, b, 0, x, regularized=True))


def _chisq(x: float, df: float) -> float:
    if df > MAX_CHISQ_FREEDOM:
        raise Undefined(f"a chi-square can have at most {MAX_CHISQ_FREEDOM:,} degrees of freedom.")
    return float(_mp.gammainc(df / 2, 0, max(x, 0) / 2, regularized=True))


def _f(x: float, top: float, bottom: float) -> float:
    whole = top * max(x, 0) + bottom
    return _beta(top * max(x, 0) / whole, bottom / whole, top / 2, bottom / 2)


def _normal(x: float, *_: float) -> float:
    return float(_mp.ncdf(x))


@lru_cache(maxsize=1024)
def _quantile(cdf: Cdf, p: float, df: float, *more: float) -> float:
    """Find a positive quantile. It is slow, and a bank asks for the same few again and again."""

    @cache
    def miss(x: float) -> float:
        return (cdf(x, df, *more) - p) / min(p, 1 - p)

    low = high = df if cdf is _chisq else 2.0
    while miss(high) < 0:
        low, high = high, high * 1.5
    while miss(low) >= 0:
        low, high = low / 1.5, low
    while miss(high) - miss(low) > 0.5:  # The solver needs a stretch that is nearly straight.
        middle = (low + high) / 2
        low, high = (middle, high) if miss(middle) < 0 else (low, middle)
    return float(mpmath.fp.findroot(miss, (low, high), solver="anderson", tol=1e-11, verify=False))


def _ten_digits(value: float) -> Real:
    """Further digits are noise, which could put a value on the wrong side of a boundary."""
    return inexact(f"{value:.10g}")


def _symmetric(cdf: Cdf, p: Real, df: float) -> Real:
    upper = max(share := _probability(p), 1 - share)
    size = _quantile(cdf, upper, df) if upper > 0.5 + 1e-12 else 0
    return _ten_digits(size if share > 0.5 else -size)


def _probability(p: Real) -> float:
    if not 1e-6 <= (value := float(p)) <= 1 - 1e-6:
        raise Undefined("a quantile needs a probability from 0.000001 to 0.999999.")
    return value


def _freedom(df: Real) -> float:
    if not 1 <= (value := float(df)) <= MAX_FREEDOM:
        raise Undefined(f"degrees of freedom must be from 1 to {MAX_FREEDOM:,}.")
    return value


def _value(cdf: Cdf, x: Real, *freedom: Real) -> Real:
    try:
        return _ten_digits(cdf(max(-1e9, min(float(x), 1e9)), *map(_freedom, freedom)))
    except Undefined:
        raise
    except (mpmath.libmp.NoConvergence, ValueError):
        raise Undefined("it cannot be worked out for such large numbers.") from None


_slow = partial(function, each=True, cost=100)


@_slow(written="Phi(z)", tabled=lambda z: rounded(_value(_normal, rounded(z, 2)), 4))
def normal_cdf(z: Real) -> Real:
    return _value(_normal, z)


@_slow(written="z_(p)", tabled=lambda p: rounded(_symmetric(_normal, p, 0), 2))
def normal_quantile(p: Real) -> Real:
    return _symmetric(_normal, p, 0)


@_slow(cost=500)
def t_cdf(t: Real, df: Real) -> Real:
    return _value(_t, t, df)


def _nearest_row(p: Real, df: Real) -> Real:
    return _symmetric(_t, p, min(T_ROWS, key=lambda row: abs(row - _freedom(df))))


@_slow(cost=500, written="t_(df, p)", tabled=_nearest_row)
def t_quantile(p: Real, df: Real) -> Real:
    return _symmetric(_t, p, _freedom(df))


@_slow(cost=500)
def chisq_cdf(x: Real, df: Real) -> Real:
    return _value(_chisq, x, df)


@_slow(cost=500, written="chi_(df, p)^2")
def chisq_quantile(p: Real, df: Real) -> Real:
    return _ten_digits(_quantile(_chisq, _probability(p), _freedom(df)))


@_slow(cost=500)
def f_cdf(x: Real, df1: Real, df2: Real) -> Real:
    return _value(_f, x, df1, df2)


@_slow(cost=500, written="F_(df1, df2, p)")
def f_quantile(p: Real, df1: Real, df2: Real) -> Real:
    return _ten_digits(_quantile(_f, _probability(p), _freedom(df1), _freedom(df2)))
