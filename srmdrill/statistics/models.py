"""These functions draw a data set and fit linear and generalized linear models to it.

The data are hidden, so they are plain floats, which are quick. A question prints a fit's figures,
rounded, and works from those alone.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import erfc, exp, lgamma, log, pi, sqrt
from operator import mul
from random import Random
from statistics import NormalDist, correlation, fmean
from typing import NamedTuple

from srmdrill.base.errors import FormulaError, TooLarge, Undefined, suggest
from srmdrill.formula.limits import MAX_TERMS, spend
from srmdrill.formula.numbers import ZERO, Real, approximate, exact, whole
from srmdrill.formula.registry import function
from srmdrill.formula.values import List, Value, Vector, is_vector
from srmdrill.statistics.chance import poisson_count

MAX_COLUMNS, MAX_COUNT, _ITERATIONS = 20, 100, 25

Column = Sequence[float]


class Distribution(NamedTuple):
    """`draw` takes a mean and the noise. `deviance` and `log_density` take y, then the mean."""

    draw: Callable[[Random, float, float], float]
    variance: Callable[[float], float]
    deviance: Callable[[float, float], float]
    log_density: Callable[[float, float, float], float]
    has_dispersion: bool


class Link(NamedTuple):
    """`slope` is the derivative of the mean by the linear predictor, and takes both."""

    predictor: Callable[[float], float]
    mean: Callable[[float], float]
    slope: Callable[[float, float], float]


def _gamma(rng: Random, mean: float, noise: float) -> float:
    return rng.gammavariate(noise**-2, mean * noise**2) if noise else mean


def _count(rng: Random, mean: float, noise: float) -> float:
    if (mean := _gamma(rng, mean, noise)) > MAX_COUNT:
        raise Undefined(f"a mean count is over {MAX_COUNT}. Use smaller coefficients.")
    return poisson_count(rng, mean)


_NORMAL = Distribution(
    draw=Random.gauss,
    variance=lambda mu: 1,
    deviance=lambda y, mu: (y - mu) ** 2,
    log_density=lambda y, mu, phi: -((y - mu) ** 2 / phi + log(2 * pi * phi)) / 2,
    has_dispersion=True,
)
_BERNOULLI = Distribution(
    draw=lambda rng, mu, _: rng.random() < mu,
    variance=lambda mu: mu * (1 - mu),
    deviance=lambda y, mu: -2 * log(mu if y else 1 - mu),
    log_density=lambda y, mu, _: log(mu if y else 1 - mu),
    has_dispersion=False,
)
_POISSON = Distribution(
    draw=_count,
    variance=lambda mu: mu,
    deviance=lambda y, mu: 2 * (y * log(y / mu) - y + mu) if y else 2 * mu,
    log_density=lambda y, mu, _: y * log(mu) - mu - lgamma(y + 1),
    has_dispersion=False,
)
_GAMMA = Distribution(
    draw=_gamma,
    variance=lambda mu: mu * mu,
    deviance=lambda y, mu: 2 * (y / mu - 1 - log(y / mu)),
    log_density=lambda y, mu, phi: (log(y / mu / phi) - y / mu) / phi - log(y) - lgamma(1 / phi),
    has_dispersion=True,
)
_LOG = Link(log, exp, lambda _, mu: mu)
_LOGIT = Link(
    lambda mu: log(mu / (1 - mu)), lambda eta: 1 / (1 + exp(-eta)), lambda _, mu: mu * (1 - mu)
)
_PROBIT = Link(
    NormalDist().inv_cdf,
    lambda eta: erfc(-eta / sqrt(2)) / 2,
    lambda eta, _: exp(-eta * eta / 2) / sqrt(2 * pi),
)
FAMILIES = {
    "normal": (_NORMAL, Link(float, float, lambda *_: 1)),
    "logit": (_BERNOULLI, _LOGIT),
    "probit": (_BERNOULLI, _PROBIT),
    "poisson": (_POISSON, _LOG),
    "gamma": (_GAMMA, _LOG),
    "gamma-inverse": (_GAMMA, Link(lambda mu: 1 / mu, lambda eta: 1 / eta, lambda _, mu: -mu * mu)),
}


@dataclass(frozen=True, eq=False)
class Data:
    """Each term is its columns of the design matrix: one for a number, and more for a factor."""

    described = "data from random_data()"
    family: str
    terms: Sequence[Sequence[Column]]
    y: Column


@dataclass(frozen=True, eq=False)
class Fit:
    described = "a model from fit_model()"
    figures: dict[str, Value]


def _known(name: str, table: dict[str, Value], kind: str) -> Value:
    if name not in table:
        raise FormulaError(f"there is no {kind} '{name}'. {suggest(name, table)}")
    return table[name]


@contextmanager
def _failing_as(problem: str) -> Iterator[None]:
    try:
        yield
    except FormulaError:
        raise
    except (ArithmeticError, ValueError):
        raise Undefined(problem) from None


def _dot(a: Column, b: Column) -> float:
    return float(sum(map(mul, a, b)))


def _combined(columns: Sequence[Column], weights: Column) -> list[float]:
    return [sum(map(mul, row, weights)) for row in zip(*columns, strict=True)]


def _design(n: int, terms: Sequence[Sequence[Column]]) -> list[Column]:
    columns = [[1.0] * n, *(column for term in terms for column in term)]
    _check_width(len(columns))
    return columns


def _check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise TooLarge(f"a model can have {MAX_COLUMNS} coefficients. Use fewer terms or levels.")


def _chosen(terms: Sequence[Sequence[Column]], positions: Vector) -> list[Sequence[Column]]:
    chosen = [whole(each, "the position of a term") for each in positions]
    if not all(1 <= each <= len(terms) for each in chosen):
        raise Undefined(f"a term's position must be from 1 to {len(terms)}. Correct it.")
    return [terms[each - 1] for each in chosen]


def _term(
    rng: Random, n: int, row: Value, earlier: Sequence[Sequence[Column]], shared: list[Column]
) -> list[Column]:
    """`shared` holds the hidden factors, and grows as terms call for them."""
    match row if type(row) is tuple and is_vector(row[1:]) else None:
        case ("number", mean, sd, *loadings) if len(loadings) <= 3:
            weights = [*map(approximate, loadings)]
            shared += ([rng.gauss() for _ in range(n)] for _ in weights[len(shared) :])
            own = [rng.gauss() for _ in range(n)]
            weights.insert(0, sqrt(1 - _dot(weights, weights)))
            center, spread = approximate(mean), approximate(sd)
            return [[center + spread * z for z in _combined([own, *shared], weights)]]
        case ("factor", levels) if (size := whole(levels, "the number of levels")) > 1:
            _check_width(size)
            drawn = rng.choices(range(size), k=n)
            return [[float(each == level) for each in drawn] for level in range(1, size)]
        case ("product", first, second):
            left, right = _chosen(earlier, (first, second))
            return [[*map(mul, a, b)] for b in right for a in left]
    raise FormulaError(
        "write each term as ['number', mean, sd], ['factor', levels] or ['product', i, j]."
    )


@function()
def random_data(
    rng: Random, n: int, terms: List, family: str = "normal", coefs: Vector = (), noise: Real = ZERO
) -> Data:
    """Draw the predictors, and then a response if there are coefficients."""
    if not 3 <= n <= MAX_TERMS:
        raise Undefined(f"data must have from 3 to {MAX_TERMS:,} observations. Change n.")
    distribution, link = _known(family, FAMILIES, "family")
    drawn, shared = list[Sequence[Column]](), list[Column]()
    with _failing_as("the data cannot be drawn. Check the loadings, coefficients and noise."):
        design = _design(n, drawn)
        for row in terms:
            drawn.append(_term(rng, n, row, drawn, shared))
            design = _design(n, drawn)
        spend(n * len(design) // 2)
        if not coefs:
            return Data(family, drawn, ())
        if len(coefs) != len(design):
            raise FormulaError(f"these terms take {len(design)} coefficients, the intercept first.")
        means = map(link.mean, _combined(design, [*map(approximate, coefs)]))
        spread = approximate(noise)
        return Data(family, drawn, [distribution.draw(rng, mu, spread) for mu in means])


def _inverse(matrix: Sequence[Column]) -> list[list[float]]:
    """Invert a positive definite matrix by sweeping out each row in turn."""
    rows = [[*row] for row in matrix]
    for i, own in enumerate(rows):
        if not (pivot := own[i]) > 1e-10 * matrix[i][i]:
            raise ZeroDivisionError
        own[i] = 1
        own[:] = [x / pivot for x in own]
        for row in rows:
            if row is not own:
                factor, row[i] = row[i], 0
                row[:] = [x - factor * y for x, y in zip(row, own, strict=True)]
    return rows


def _reweighted(
    design: Sequence[Column], y: Column, distribution: Distribution, link: Link
) -> tuple[Column, Column, Sequence[Column]]:
    """Fit by Fisher scoring. Return the estimates, the means and the inverse information."""
    estimates = [link.predictor(fmean(y)), *[0.0] * (len(design) - 1)]
    for _ in range(_ITERATIONS):
        spend(len(y) * (len(design) ** 2 + 30) // 60)
        etas = _combined(design, estimates)
        means = [*map(link.mean, etas)]
        slopes = [*map(link.slope, etas, means)]
        ratios = [
            slope / distribution.variance(mu) for slope, mu in zip(slopes, means, strict=True)
        ]
        weights = [*map(mul, ratios, slopes)]
        misses = [ratio * (each - mu) for ratio, each, mu in zip(ratios, y, means, strict=True)]
        weighted = ([*map(mul, weights, column)] for column in design)
        inverse = _inverse([[_dot(row, column) for column in design] for row in weighted])
        steps = _combined(inverse, [_dot(column, misses) for column in design])
        if all(abs(x) <= 1e-7 * abs(b) + 1e-12 for x, b in zip(steps, estimates, strict=True)):
            return estimates, means, inverse
        estimates = [b + x for b, x in zip(estimates, steps, strict=True)]
    raise ArithmeticError


@function()
def fit_model(data: Data, terms: Vector, family: str = "") -> Fit:
    """Fit an intercept and the terms at those positions, as R's lm() and glm() do."""
    distribution, link = _known(family or data.family, FAMILIES, "family")
    if not (y := data.y):
        raise FormulaError("these data have no response. Give random_data() coefficients.")
    if distribution is not _NORMAL and distribution is not FAMILIES[data.family][0]:
        raise FormulaError(f"a {family} model cannot be fitted to {data.family} data. Match them.")
    design = _design(n := len(y), _chosen(data.terms, terms))
    if (df := n - len(design)) < 1:
        raise Undefined("a model needs more observations than coefficients. Draw more.")
    with _failing_as("the model cannot be fitted to these data. Draw more observations."):
        estimates, means, inverse = _reweighted(design, y, distribution, link)
        pairs, center = [*zip(y, means, strict=True)], fmean(y)
        deviance = sum(map(distribution.deviance, y, means))
        null = sum(distribution.deviance(each, center) for each in y)
        pearson = sum((each - mu) ** 2 / distribution.variance(mu) for each, mu in pairs)
        loglik = sum(distribution.log_density(each, mu, deviance / n) for each, mu in pairs)
        dispersion = pearson / df if distribution.has_dispersion else 1
        return Fit(
            {
                "estimates": estimates,
                "errors": [sqrt(dispersion * row[i]) for i, row in enumerate(inverse)],
                "covariances": [[dispersion * x for x in row] for row in inverse],
                "deviance": deviance,
                "null": null,
                "total": sum(y),
                "r2": 1 - deviance / null,
                "pearson": pearson,
                "dispersion": dispersion,
                "s": sqrt(dispersion),
                "loglik": loglik,
                "aic": 2 * (len(design) + distribution.has_dispersion - loglik),
            }
        )


def _figure(value: Value) -> Value:
    """Keep ten digits, since the rest may differ from one machine to another."""
    return tuple(map(_figure, value)) if type(value) is list else exact(float(f"{value:.10g}"))


@function(cost=50)
def reported(fit: Fit, figure: str) -> Value:
    return _figure(_known(figure, fit.figures, "figure"))


@function()
def described(data: Data, figure: str) -> Value:
    """Summarize the predictors' columns."""
    columns = [column for term in data.terms for column in term]
    spend(sum(map(len, columns)) * len(columns) // 10)
    summaries: dict[str, Callable[[Column], Value]] = {
        "means": fmean,
        "sds": _sd,
        "correlations": lambda column: [correlation(column, other) for other in columns],
    }
    with _failing_as("a predictor does not vary. Give it a standard deviation above 0."):
        return _figure([*map(_known(figure, summaries, "figure"), columns)])


def _sd(column: Column) -> float:
    center = fmean(column)
    return sqrt(sum((x - center) ** 2 for x in column) / (len(column) - 1))
