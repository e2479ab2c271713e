"""Each family worked out with no formula: the search is carried out, or the regression fitted.

An oracle returns the answer and the traps, as exact numbers or as sets of names.
"""

import math
from collections import deque
from fractions import Fraction
from functools import cache
from itertools import combinations, count, permutations, product

import numpy as np


def tally(items):
    last = deque(enumerate(items, 1), maxlen=1)
    return last[0][0] if last else 0


@cache
def of_size(p, size):
    return tally(combinations(range(p), size))


def subsets(p, low=0, high=None):
    return sum(of_size(p, size) for size in range(low, (p if high is None else high) + 1))


def walk(start, movable, steps):
    """The candidates at each step of a greedy search that toggles one of `movable` at a time."""
    model, left, rounds = frozenset(start), set(movable), []
    for _ in range(steps):
        if not left:
            break
        candidates = {model ^ {x}: x for x in left}
        rounds.append(list(candidates))
        model = min(candidates, key=hash)  # Any score gives the same counts.
        left.remove(candidates[model])
    return rounds


def forward(p, size):
    return walk((), range(p), size)


def backward(p, size):
    return walk(range(p), range(p), p - size)


def fits(rounds):
    return len({model for candidates in rounds for model in candidates})


def stepwise(rounds, s, p=None):
    """A search's count, and the slips that any stepwise search invites."""
    traps = {"starting-fit": 1 - s + fits(rounds), "last-step": s + fits(rounds[:-1])}
    if p:
        traps |= {"fixed-pool": s + sum(p for _ in rounds), "one-per-step": s + len(rounds)}
    return s + fits(rounds), traps


def plus(result, **more):
    return result[0], result[1] | {name.replace("_", "-"): x for name, x in more.items()}


def stopped_early(start, p, moves):
    """A search whose score improves for `moves` steps, run until no candidate improves it."""
    model, left, rounds = frozenset(start), set(range(p)), []

    def loss(subset):
        return abs(len(subset ^ frozenset(start)) - moves)

    while left:
        rounds.append([model ^ {x} for x in left])
        best = min(rounds[-1], key=loss)
        if loss(best) >= loss(model):
            break
        left -= best ^ model
        model = best
    return rounds


def last_within(cost, budget, most=10**9):
    """Tries 0, 1, 2, ... until the cost passes the budget."""
    return next(k for k in count() if k > most or cost(k) > budget) - 1


def budgeted(cost, budget, most=10**9):
    return last_within(cost, budget, most), {
        "starting-fit": last_within(lambda k: cost(k) - 1, budget, most),
        "strict-budget": last_within(cost, budget - 1, most),
    }


def seconds(rounds, a, b, offset=0):
    return sum(a + b * (len(model) + offset) for candidates in rounds for model in candidates)


def sized(rounds, start_size, largest, a, b, toward_parent):
    start = a + b * start_size
    return start + seconds(rounds, a, b), {
        "starting-fit": seconds(rounds, a, b),
        "last-step": start + seconds(rounds[:-1], a, b),
        "flat-cost": (1 + fits(rounds)) * (a + b * largest),
        "parent-size": start + seconds(rounds, a, b, toward_parent),
        "fits-for-seconds": 1 + fits(rounds),
    }


def half_up(value, places):
    return Fraction(math.floor(Fraction(value) * 10**places + Fraction(1, 2)), 10**places)


def to_places(places, answer, **traps):
    return plus((half_up(answer, places), {}), **{k: half_up(x, places) for k, x in traps.items()})


ORACLES = {}


def oracle(*ids):
    def register(function):
        ORACLES.update(dict.fromkeys(ids, function))

    return register


@oracle("exhaustive/all")
def _(p):
    return subsets(p), {
        "null-model": subsets(p, 1),
        "wrong-method": 1 + fits(forward(p, p)),
        "one-per-step": len(range(p + 1)),
        "intercept": subsets(p + 1),
    }


@oracle("exhaustive/nonempty")
def _(p):
    traps = {"null-model": subsets(p), "wrong-method": fits(forward(p, p))}
    return plus((subsets(p, 1), traps), intercept=subsets(p + 1, 1))


@oracle("exhaustive/exact-size")
def _(p, q):
    orders = of_size(p, q) * tally(permutations(range(q)))
    return of_size(p, q), {
        "ordered": orders,
        "cumulative": subsets(p, 0, q),
        "ignore-limit": subsets(p),
    }


@oracle("exhaustive/at-most")
def _(p, q):
    traps = {"null-model": subsets(p, 1, q), "last-step": subsets(p, 0, q - 1)}
    return plus((subsets(p, 0, q), traps), all_of_size=of_size(p, q), ignore_limit=subsets(p))


@oracle("exhaustive/size-range")
def _(p, low, high):
    traps = {"last-step": subsets(p, low, high - 1), "cumulative": subsets(p, 0, high)}
    return plus((subsets(p, low, high), traps), ignore_limit=subsets(p, low))


@oracle("forward/complete")
def _(p, count_start):
    return plus(stepwise(forward(p, p), count_start, p), wrong_method=subsets(p))


@oracle("backward/complete")
def _(p, count_start):
    return plus(stepwise(backward(p, 0), count_start, p), wrong_method=subsets(p))


@oracle("forward/to-size")
def _(p, q, count_start):
    other = count_start + fits(backward(p, q))
    result = stepwise(forward(p, q), count_start, p)
    return plus(result, all_of_size=of_size(p, q), wrong_direction=other)


@oracle("backward/to-size")
def _(p, q, count_start):
    other = count_start + fits(forward(p, q))
    return plus(stepwise(backward(p, q), count_start, p), wrong_direction=other)


@oracle("forward/one-step")
def _(p, q):
    sizes = [len(candidates) for candidates in forward(p, p)]
    traps = {"last-step": sizes[q - 2], "fixed-pool": sizes[0], "size-vs-steps": sizes[q]}
    return plus((sizes[q - 1], traps), all_of_size=of_size(p, q))


@oracle("forward/early-stop")
def _(p, q, count_start):
    whole = count_start + fits(forward(p, p))
    return plus(stepwise(stopped_early((), p, q), count_start), ignore_limit=whole)


@oracle("backward/early-stop")
def _(p, q, count_start):
    whole = count_start + fits(backward(p, 0))
    return plus(stepwise(stopped_early(range(p), p, p - q), count_start), ignore_limit=whole)


@oracle("forward/unseen")
def _(p, q):
    fitted = {model for candidates in forward(p, p) for model in candidates}
    unseen = sum(frozenset(each) not in fitted for each in combinations(range(p), q))
    return unseen, {
        "one-per-step": of_size(p, q) - 1,
        "fixed-pool": of_size(p, q) - p,
        "all-of-size": 0,
    }


@oracle("backward/removals")
def _(p, d, count_start):
    confused = count_start + fits(backward(p, d))
    return plus(stepwise(backward(p, p - d), count_start), size_vs_steps=confused)


@oracle("backward/t-ratio")
def _(p, q):
    rng = np.random.default_rng(p)
    x, y = rng.normal(size=(60, p)), rng.normal(size=60)
    kept, fitted = list(range(p)), 0
    while True:
        design = np.column_stack([np.ones(60), x[:, kept]])
        inverse = np.linalg.inv(design.T @ design)
        ratios = (inverse @ design.T @ y / np.sqrt(np.diag(inverse)))[1:]
        fitted += 1
        if len(kept) == q:
            return fitted, {"starting-fit": fitted - 1, "wrong-method": 1 + fits(backward(p, q))}
        del kept[np.argmin(abs(ratios))]


def path_counts(p, s):
    answer, traps = stepwise(forward(p, p), s, p)
    del traps["last-step"]
    return answer, traps


@oracle("compare/saving")
def _(p, count_start):
    path, traps = path_counts(p, count_start)
    return subsets(p) - path, {name: subsets(p) - x for name, x in traps.items()}


@oracle("compare/ratio")
def _(p, count_start):
    path, traps = path_counts(p, count_start)
    ratios = {name: Fraction(subsets(p), x) for name, x in traps.items()}
    return to_places(1, Fraction(subsets(p), path), **ratios)


@oracle("compare/direction-gap")
def _(p, q):
    down, up = backward(p, q), forward(p, q)
    traps = {"wrong-direction": fits(up) - fits(down), "one-per-step": len(down) - len(up)}
    return fits(down) - fits(up), traps


@oracle("budget/overrun")
def _(p, budget):
    traps = {"null-model": subsets(p, 1) - budget, "intercept": subsets(p + 1) - budget}
    return subsets(p) - budget, traps


@oracle("budget/feasible")
def _(p, q, n, budget):
    def feasible(start=1, limit=budget, rows=n):
        counts = {"exhaustive": subsets(p, 1, q), "forward": fits(forward(p, q))}
        design = np.random.default_rng(0).normal(size=(rows, p + 1))
        if np.linalg.matrix_rank(design) == p + 1:
            counts["backward"] = fits(backward(p, q))
        return {name for name, each in counts.items() if start + each <= limit}

    traps = {"starting-fit": feasible(start=0), "strict-budget": feasible(limit=budget - 1)}
    return plus((feasible(), traps), ignore_limit=feasible(rows=100))


@oracle("budget/max-p-exhaustive")
def _(budget):
    answer, traps = budgeted(subsets, budget)
    traps["null-model"] = traps.pop("starting-fit")
    return plus((answer, traps), wrong_rounding=next(p for p in count() if subsets(p) >= budget))


@oracle("budget/max-p-stepwise")
def _(budget):
    result = budgeted(cache(lambda p: 1 + fits(forward(p, p))), budget)
    return plus(result, one_per_step=last_within(lambda p: 1 + p, budget))


@oracle("budget/max-q-forward")
def _(p, budget):
    result = budgeted(lambda q: 1 + fits(forward(p, q)), budget, p)
    return plus(result, fixed_pool=last_within(lambda q: 1 + p * q, budget, p))


@oracle("budget/min-q-backward")
def _(p, budget):
    removed, traps = budgeted(lambda d: 1 + fits(backward(p, p - d)), budget, p)
    return plus((p - removed, {name: p - x for name, x in traps.items()}), size_vs_steps=removed)


@oracle("constraint/exhaustive")
def _(m, r, x):
    masks = np.arange(2 ** (m + r + x))
    has_mandatory, lacks_prohibited = masks % 2**m == 2**m - 1, masks >> (m + r) == 0
    allowed = int(sum_of(has_mandatory & lacks_prohibited))
    traps = {"mandatory-free": sum_of(lacks_prohibited), "prohibited-kept": sum_of(has_mandatory)}
    return plus((allowed, traps), null_model=allowed - 1)


def sum_of(flags):
    return int(np.count_nonzero(flags))


@oracle("constraint/block")
def _(u, levels):
    dummies = np.arange(2 ** (u + levels - 1)) >> u
    whole = sum_of((dummies == 0) | (dummies == 2 ** (levels - 1) - 1))
    return whole, {"split-dummies": len(dummies), "null-model": whole - 1}


@oracle("constraint/forward")
def _(m, r, x, q, count_start):
    core, optional = range(m), range(m, m + r)
    return plus(
        stepwise(walk(core, optional, q - m), count_start),
        size_vs_steps=count_start + fits(walk(core, optional, q)),
        mandatory_free=count_start + fits(forward(m + r, q)),
        prohibited_kept=count_start + fits(walk(core, range(m, m + r + x), q - m)),
    )


@oracle("constraint/backward")
def _(m, r, x, q, count_start):
    def down(size):
        return walk(range(size), range(m, size), size - q)

    return plus(
        stepwise(down(m + r), count_start),
        mandatory_free=count_start + fits(backward(m + r, q)),
        prohibited_kept=count_start + fits(down(m + r + x)),
    )


def largest_estimable(p, n):
    design = np.column_stack([np.ones(n), np.random.default_rng(0).normal(size=(n, p))])
    return max(k for k in range(p + 1) if np.linalg.matrix_rank(design[:, : k + 1]) == k + 1)


@oracle("constraint/estimable-exhaustive")
def _(p, n):
    top = largest_estimable(p, n)
    traps = {"intercept": subsets(p, 0, top + 1), "last-step": subsets(p, 0, top - 1)}
    return plus((subsets(p, 0, top), traps), ignore_limit=subsets(p), null_model=subsets(p, 1, top))


@oracle("constraint/estimable-forward")
def _(p, n, count_start):
    top = largest_estimable(p, n)
    return plus(
        stepwise(forward(p, top), count_start),
        intercept=count_start + fits(forward(p, top + 1)),
        ignore_limit=count_start + fits(forward(p, p)),
    )


@oracle("cost/flat")
def _(p, q, a):
    answer, traps = stepwise(forward(p, q), 1, p)
    return a * answer, {name: a * x for name, x in traps.items()} | {"fits-for-seconds": answer}


@oracle("cost/sized-exhaustive")
def _(p, a, b):
    times = [a + b * sum(flags) for flags in product((0, 1), repeat=p)]
    traps = {"flat-cost": len(times) * max(times), "null-model": sum(times[1:])}
    return sum(times), traps | {"fits-for-seconds": len(times)}


@oracle("cost/sized-forward")
def _(p, q, a, b):
    return sized(forward(p, q), 0, q, a, b, -1)


@oracle("cost/sized-backward")
def _(p, q, a, b):
    return sized(backward(p, q), p, p, a, b, +1)


def cross_validated(models, folds):
    return tally(product(range(models), range(folds))) + 1


@oracle("cost/cv-search")
def _(p, q, folds):
    models, traps = stepwise(forward(p, q), 1)
    answer, traps = (
        cross_validated(models, folds),
        {k: cross_validated(x, folds) for k, x in traps.items()},
    )
    return plus((answer, traps), omit_folds=cross_validated(models, 1), omit_refit=answer - 1)


@oracle("cost/cv-grid")
def _(g, h, folds):
    points = tally(product(range(g), range(h)))
    answer = cross_validated(points, folds)
    traps = {"omit-folds": cross_validated(points, 1), "add-grid": cross_validated(g + h, folds)}
    return plus((answer, traps), omit_refit=answer - 1)


class Table:
    def __init__(self, scores, maximize):
        self.loss = {
            frozenset(key.split(", ")) - {"none"}: Fraction(x) * (-1 if maximize else 1)
            for key, x in scores.items()
        }
        self.full = max(self.loss, key=len)

    def best(self, size, allowed=lambda subset: True):
        return min((s for s in self.loss if len(s) == size and allowed(s)), key=self.loss.get)

    def forward(self, q):
        return self.best(q, self.forward(q - 1).issubset) if q else frozenset()

    def backward(self, q):
        return self.best(q, self.backward(q + 1).issuperset) if q < len(self.full) else self.full


@oracle("select/forward-trace")
def _(scores, maximize, q):
    table = Table(scores, maximize)
    singles = set(sorted(table.full, key=lambda name: table.loss[frozenset({name})])[:q])
    traps = {"wrong-sense": Table(scores, not maximize).forward(q), "rank-singles": singles}
    return plus((table.forward(q), traps), greedy_is_best=table.best(q))


@oracle("select/backward-trace")
def _(scores, maximize, q):
    table = Table(scores, maximize)
    traps = {
        "wrong-sense": Table(scores, not maximize).backward(q),
        "greedy-is-best": table.best(q),
    }
    return plus((table.backward(q), traps), wrong_direction=table.forward(q))


@oracle("select/greedy-gap")
def _(scores, q):
    table = Table(scores, 0)
    least = table.loss[table.best(q)]
    traps = {"greedy-is-best": 0, "wrong-direction": table.loss[table.backward(q)] - least}
    return table.loss[table.forward(q)] - least, traps


def regression(n, gains, residual):
    """Data in which predictor j explains `gains[j]`, and `residual` is left over."""
    noise = np.random.default_rng(n).normal(size=(n, len(gains) + 1))
    axes = np.linalg.qr(np.column_stack([np.ones(n), noise]))[0][:, 1:]
    return axes[:, :-1], 5 + axes @ np.sqrt([*gains, residual])


def fit(x, y):
    """The RSS, to the nearest millionth, and the number of coefficients."""
    design = np.column_stack([np.ones(len(y)), x])
    residuals = y - design @ np.linalg.lstsq(design, y, rcond=None)[0]
    return Fraction(round(residuals @ residuals * 10**6), 10**6), design.shape[1]


def penalised(weight, other, rss, d, v, n):
    rss, coefficients = fit(*regression(n, [50] * d, rss))

    def criterion(weight, size=coefficients - 1):
        return (rss + Fraction(weight) * size * v) / n

    traps = {"intercept": criterion(weight, coefficients), "swap_penalty": criterion(other)}
    traps["squared_variance"] = criterion(Fraction(weight) * v)
    penalty = Fraction(weight) * (coefficients - 1) * v
    traps |= {"not_divided": rss + penalty, "penalty_undivided": Fraction(rss) / n + penalty}
    traps["no_variance"] = criterion(Fraction(weight) / v)
    return to_places(2, criterion(weight), no_penalty=criterion(0), **traps)


@oracle("select/cp")
def _(rss, d, v, n):
    half, _ = penalised(1, 2, rss, d, v, n)
    return plus(penalised(2, math.log(n), rss, d, v, n), half_penalty=half)


@oracle("select/bic")
def _(rss, d, v, n):
    common, _ = penalised(math.log10(n), 2, rss, d, v, n)
    both, _ = penalised(2 * math.log(n), 2, rss, d, v, n)
    right = penalised(math.log(n), 2, rss, d, v, n)
    return plus(right, common_logarithm=common, both_weights=both)


@oracle("select/adjusted-r2")
def _(rss, tss, d, n):
    x, y = regression(n, [(tss - rss) / d] * d, rss)
    (rss, used), (tss, mean) = fit(x, y), fit(x[:, :0], y)
    variance = tss / (n - mean)
    traps = {"intercept": 1 - rss / (n - d) / variance, "no_penalty": 1 - rss / tss}
    freedom = Fraction(n - used, n - mean)
    traps |= {
        "inverted_ratio": 1 - rss / tss * freedom,
        "total_df_from_n": 1 - rss / (n - used) / (tss / n),
        "explained_share": 1 - (tss - rss) / (n - used) / variance,
        "adjusted_r2_directly": (tss - rss) / tss * freedom,
    }
    return to_places(4, 1 - rss / (n - used) / variance, **traps)


@oracle("select/aic")
def _(loglik, k):
    # A normal model with k - 2 predictors, whose residuals give just this log-likelihood.
    n = 50
    rss = n * math.exp(-2 * loglik / n - 1) / (2 * math.pi)
    x, y = regression(n, [rss] * (k - 2), rss)
    rss, coefficients = fit(x, y)
    deviance = half_up(n * (math.log(2 * math.pi * rss / n) + 1), 3)
    penalty = 2 * (coefficients + 1)
    traps = {"no-penalty": deviance, "wrong-sense": penalty - deviance}
    traps["undoubled-likelihood"] = deviance / 2 + penalty
    traps["penalty-subtracted"] = deviance - penalty
    return deviance + penalty, traps | {"half-penalty": deviance + coefficients + 1}


@oracle("select/best-size")
def _(criterion, n, v, rss):
    x, y = regression(n, -np.diff(rss), rss[-1])
    p = len(rss) - 1
    best = [min(fit(x[:, list(s)], y)[0] for s in combinations(range(p), d)) for d in range(p + 1)]
    assert best == rss, "the table is that of a real best subset search"
    assert best[-1] / (n - p - 1) == v, "v is the full model's error variance"

    def choose(weight, pick=min):
        return pick(range(p + 1), key=lambda d: best[d] + weight * d * v)

    own, other = (2, math.log(n)) if criterion == "Cp" else (math.log(n), 2)
    traps = {
        "no-penalty": choose(0),
        "wrong-sense": choose(own, max),
        "swap-penalty": choose(other),
    }
    return choose(own), traps


def halve(k, eta, whole_groups_only=False):
    """The models that enter each rung, and last those left. One of each group of eta survives."""
    pools = [list(range(k))]
    while len(pools[-1]) > 1:
        pools.append(pools[-1][eta - 1 if whole_groups_only else 0 :: eta])
    return [len(pool) for pool in pools]


def dealt(budget, rungs, models):
    """Iterations each, dealt a round at a time until the rung's share cannot pay for another."""
    return last_within(lambda each: each * models * rungs, budget)


@oracle("halving/rungs")
def _(k, eta):
    return len(halve(k, eta)) - 1, {"wrong-rounding": sum(map(bool, halve(k, eta, True))) - 1}


@oracle("halving/survivors")
def _(k, eta, rung):
    left = halve(k, eta)
    return left[rung], {"wrong-rounding": halve(k, eta, True)[rung], "last-step": left[rung - 1]}


@oracle("halving/iterations")
def _(k, eta, budget, rung):
    pools = halve(k, eta)[:-1]
    each = dealt(budget, len(pools), pools[rung - 1])
    rounded_up = dealt(budget - 1, len(pools), pools[rung - 1]) + 1
    return each, {"fixed-pool": dealt(budget, len(pools), k), "wrong-rounding": rounded_up}


@oracle("halving/budget-used")
def _(k, eta, budget):
    pools = halve(k, eta)[:-1]
    spent = [models * dealt(budget, len(pools), models) for models in pools]
    return sum(spent), {"wrong-rounding": budget, "last-step": sum(spent[:-1])}


@oracle("halving/sizing-budget")
def _(k, n, eta):
    assert len(halve(k, eta)) - 1 == 2, "the rule is drawn only where there are two rungs"
    # With this budget the second rung, of about k/eta models, takes each through all the data.
    return 2 * Fraction(k, eta) * n, {"omit-rate": 2 * k * n}


@oracle("halving/sizing-models")
def _(budget, n, eta):
    finalists = last_within(lambda models: 2 * models * n, budget)
    assert finalists <= eta, "the rule is drawn only where there are two rungs"
    models = max(k for k in range(1, eta * eta + 1) if len(range(0, k, eta)) == finalists)
    return models, {"wrong-rounding": models + eta}
