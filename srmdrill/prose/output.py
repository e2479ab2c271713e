"""These lay out a fitted model, an ANOVA table or loadings, as R prints them or as a retyped table.

A figure that is given is printed exactly, and the rest are worked out from those, so the output
agrees with itself and with a question's steps.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple, TypeVar

from srmdrill.base.errors import FormulaError, suggest
from srmdrill.document.blocks import Listing, Passage, Table
from srmdrill.document.columns import columns, wrapped
from srmdrill.formula.limits import spend
from srmdrill.formula.numbers import decimal_places, exact, show_number
from srmdrill.prose.arguments import label, number, sized_list, whole
from srmdrill.prose.listings import MAX_COEFFICIENTS, WIDTH, WITHHELD, lined_up, p_values
from srmdrill.statistics.distributions import MAX_FREEDOM, f_cdf, normal_cdf, t_cdf

_MOST_PLACES, _P_VALUE_COST = 8, 500

T = TypeVar("T")
Cells = dict[str, list[str]]


class _Family(NamedTuple):
    in_r: str
    distribution: str
    link: str
    statistic: str


_FAMILIES = {
    "normal": _Family("", "Normal", "Identity", "t"),
    "logit": _Family("binomial", "Binomial", "Logit", "z"),
    "probit": _Family('binomial(link = "probit")', "Binomial", "Probit", "z"),
    "poisson": _Family("poisson", "Poisson", "Log", "z"),
    "gamma": _Family('Gamma(link = "log")', "Gamma", "Log", "t"),
    "gamma-inverse": _Family('Gamma(link = "inverse")', "Gamma", "Inverse", "t"),
}

_FACTS = {
    "s": "Residual standard error",
    "r2": "Multiple R-squared",
    "adjusted": "Adjusted R-squared",
    "F": "F-statistic",
    "dispersion": "Dispersion parameter",
    "null": "Null deviance",
    "deviance": "Residual deviance",
    "pearson": "Pearson chi-square",
    "loglik": "Log-likelihood",
    "aic": "AIC",
}


class _Term(NamedTuple):
    """A term has a label for each coefficient, in R and in a table. A factor also has a base."""

    name: str
    in_r: list[str]
    in_table: list[str]
    base: str = ""


def _one_of(value: object, known: Iterable[str], what: str) -> str:
    if (text := label(value, what, WIDTH)) not in (known := [*known]):
        raise FormulaError(f"{what} cannot be '{text}'. {suggest(text, known)}")
    return text


def _is_r(style: object) -> bool:
    return _one_of(style, ("r", "table"), "the output's style") == "r"


def _numbers(values: object, what: str, size: int) -> list[float]:
    return [number(each, what) for each in sized_list(values, what, size, size)]


def _labels(values: object, what: str, least: int) -> list[str]:
    return [label(each, what, 24) for each in sized_list(values, what, least, MAX_COEFFICIENTS)]


def _places(values: Iterable[float]) -> int:
    """Count the places that print every value exactly. One that does not end counts as four."""
    found = (decimal_places(exact(each), _MOST_PLACES) for each in values)
    return max((4 if each is None else each for each in found), default=0)


def _fixed(values: Iterable[float], places: int) -> list[str]:
    return [show_number(exact(each), places) for each in values]


def _chances(values: list[float], is_r: bool) -> list[str]:
    spend(_P_VALUE_COST * len(values))
    return p_values(values) if is_r else ["<0.0001" if p < 1e-4 else f"{p:.4f}" for p in values]


def _f_tail(f: float, top: float, bottom: float) -> float:
    return float(f_cdf(exact(1 / f), exact(bottom), exact(top))) if f > 0 else 1


class _Hidden:
    """A name alone leaves out that column or line. A name and a row put a ? in one cell."""

    def __init__(self, hide: object, known: Sequence[str], rows: int) -> None:
        self.names, self.cells = set[str](), set[tuple[str, int]]()
        for each in sized_list(hide, "hide", 0, 100):
            if isinstance(each, list | tuple):
                name, row = sized_list(each, "a cell to hide, as [column, row],", 2, 2)
                position = whole(row, "the row of a cell to hide", 1, rows)
                self.cells.add((_one_of(name, known, "a column to hide"), position))
            else:
                self.names.add(_one_of(each, known, "what is hidden"))

    def shown(self, name: str, values: Sequence[float]) -> list[float]:
        hidden = name in self.names
        return [x for i, x in enumerate(values, 1) if not hidden and (name, i) not in self.cells]

    def withheld(self, name: str, column: Sequence[T]) -> list[T | str]:
        return [WITHHELD if (name, i) in self.cells else x for i, x in enumerate(column, 1)]

    def applied(self, cells: Cells) -> Cells:
        return {name: self.withheld(name, x) for name, x in cells.items() if name not in self.names}


def _rows(
    corner: str, names: Sequence[str], cells: Cells, headings: Mapping[str, str]
) -> list[Sequence[str]]:
    headed = ([headings.get(name, name), *column] for name, column in cells.items())
    return [*zip([corner, *names], *headed, strict=True)]


def _terms(given: object) -> list[_Term]:
    """A factor is written 'Zone = City, Rural', and an interaction as a list of two names."""
    terms: dict[str, _Term] = {}
    for each in sized_list(given, "terms in model_output()", 0, MAX_COEFFICIENTS):
        if isinstance(each, list | tuple):
            pair = sized_list(each, "an interaction", 2, 2)
            a, b = (terms[_one_of(name, terms, "a name in an interaction")] for name in pair)
            in_r = [f"{x}:{y}" for y in b.in_r for x in a.in_r]
            in_table = [f"{x} × {y}" for y in b.in_table for x in a.in_table]
            term = _Term(f"{a.name}:{b.name}", in_r, in_table)
        else:
            name, _, rest = map(str.strip, label(each, "a term", WIDTH).partition("="))
            base, *levels = map(str.strip, rest.split(","))
            if base and not levels:
                raise FormulaError(f"the factor {name} needs two levels or more. Add one.")
            in_r = [name + level for level in levels] or [name]
            in_table = [f"{name}: {level}" for level in levels] or [name]
            term = _Term(name, in_r, in_table, base and f"{name}: {base}")
        if len(in_r) > MAX_COEFFICIENTS:
            raise FormulaError(
                f"a term has over {MAX_COEFFICIENTS} coefficients. Use fewer levels."
            )
        terms[term.name] = term
    return [*terms.values()]


def _facts(given: Mapping[str, object], n: int, df: int, hidden: _Hidden) -> dict[str, str]:
    """Word the figures that go with the coefficients, by their headings in a table."""
    known = ("s", "r2", "dispersion", "null", "deviance", "pearson", "loglik", "aic")
    figures = {_one_of(x, known, "a figure's name"): number(y, x) for x, y in given.items()}
    alike = [figures[name] for name in ("null", "deviance") if name in figures]
    facts = {
        name: show_number(exact(x), _places(alike if name in ("null", "deviance") else [x]))
        for name, x in figures.items()
    }
    for name, freedom in (("s", df), ("null", n - 1), ("deviance", df)):
        if name in facts and "df" not in hidden.names:
            facts[name] += f" on {freedom} degrees of freedom"
    if (r2 := figures.get("r2")) is not None and (k := n - df - 1):
        if not 0 <= r2 < 1:
            raise FormulaError("r2 in model_output() must be at least 0 and below 1. Correct it.")
        f = r2 / k / ((1 - r2) / df)
        facts["adjusted"] = f"{1 - (1 - r2) * (n - 1) / df:z.4f}"
        facts["F"] = f"{f:.2f}" if "df" in hidden.names else f"{f:.2f} on {k} and {df} DF"
    return {
        heading: facts[name]
        for name, heading in _FACTS.items()
        if name in facts and name not in hidden.names
    }


def _call(family: _Family, response: str, terms: Sequence[_Term]) -> list[str]:
    """A long call breaks before its family."""
    formula = f"formula = {response} ~ {' + '.join(term.name for term in terms) or 1}"
    parts = [f"glm({formula},", f"family = {family.in_r})"] if family.in_r else [f"lm({formula})"]
    if columns(whole_call := " ".join(parts)) <= WIDTH:
        return [whole_call]
    return [*wrapped(parts[0], WIDTH, "", "    "), *(f"    {each}" for each in parts[1:])]


def _closing_lines(facts: Mapping[str, str], family: _Family) -> list[str]:
    text = "\n".join(f"{heading}: {value}" for heading, value in facts.items())
    text = re.sub("(?<=R-squared:)(.*)\nAdjusted", r"\1,  Adjusted", text).replace(
        "Null", "    Null"
    )
    if dispersion := facts.get(heading := _FACTS["dispersion"]):
        note = f"({heading} for {family.in_r.partition('(')[0]} family taken to be {dispersion})\n"
        text = text.replace(f"{heading}: {dispersion}", note)
    return ["", *text.splitlines()] if text else []


def model_output(
    family: object,
    response: object,
    terms: object,
    estimates: object,
    errors: object,
    n: object,
    hide: object = (),
    style: object = "r",
    **figures: object,
) -> Passage:
    kind = _FAMILIES[_one_of(family, _FAMILIES, "the family in model_output()")]
    is_r, parts, y = _is_r(style), _terms(terms), label(response, "the response", 24)
    names = ["(Intercept)", *(name for term in parts for name in term.in_r)]
    size = whole(len(names), "the number of coefficients", 1, MAX_COEFFICIENTS)
    cases = whole(n, "n in model_output()", size + 1, MAX_FREEDOM)
    df = cases - size
    hidden = _Hidden(hide, ("estimate", "error", "statistic", "p", "df", *_FACTS), size)
    b = _numbers(estimates, "estimates in model_output()", size)
    if min(se := _numbers(errors, "errors in model_output()", size)) <= 0:
        raise FormulaError("a standard error in model_output() is not above 0. Keep more places.")
    ratios = [x / error for x, error in zip(b, se, strict=True)]
    tails = (exact(-abs(x)) for x in ratios if "p" not in hidden.names)
    is_z = kind.statistic == "z"
    chances = [2 * float(normal_cdf(x) if is_z else t_cdf(x, exact(df))) for x in tails]
    places = _places(hidden.shown("estimate", b) + hidden.shown("error", se))
    cells = hidden.applied(
        {
            "estimate": _fixed(b, places),
            "error": _fixed(se, places),
            "statistic": _fixed(ratios, 3),
            "p": _chances(chances, is_r),
        }
    )
    facts = _facts(figures, cases, df, hidden)
    if not is_r:
        about = [("Response", y), ("Distribution", kind.distribution), ("Link", kind.link)]
        about = [*(about if kind.in_r else about[:1]), *facts.items()]
        return Passage((Table.of_texts(about), _retyped(parts, cells, kind.statistic)))
    headings = {"estimate": "Estimate", "error": "Std. Error"}
    headings |= {"statistic": f"{kind.statistic} value", "p": f"Pr(>|{kind.statistic}|)"}
    lines = ["Call:", *_call(kind, y, parts), "", "Coefficients:"]
    lines += lined_up(_rows("", names, cells, headings), hidden.withheld("p", chances))
    lines += _closing_lines(facts, kind)
    return Passage((Listing("\n".join(lines)),))


def _retyped(terms: Sequence[_Term], cells: Cells, statistic: str) -> Table:
    """A factor's base level has a row of its own, with an estimate of 0."""
    names = ["Intercept", *(name for term in terms for name in term.in_table)]
    headings = {"estimate": "Estimate", "error": "Std. error", "statistic": statistic}
    rows = _rows("Term", names, cells, headings | {"p": "p-value"})
    for term in terms:
        if term.base:
            first = [row[0] for row in rows].index(term.in_table[0])
            rows.insert(first, [term.base, *("0" if x == "estimate" else "" for x in cells)])
    return Table.of_texts(rows)


def anova_output(
    response: object,
    sources: object,
    dfs: object,
    sums: object,
    hide: object = (),
    style: object = "r",
) -> Listing | Table:
    """The last of `dfs` and `sums` belong to the residuals. A retyped table adds the total."""
    is_r, names = _is_r(style), _labels(sources, "sources in anova_output()", 1)
    size = len(names) + 1
    given = sized_list(dfs, "dfs in anova_output()", size, size)
    freedom = [whole(each, "a df in anova_output()", 1, MAX_FREEDOM) for each in given]
    if min(squares := _numbers(sums, "sums in anova_output()", size)) < 0 or not squares[-1]:
        raise FormulaError("a sum of squares in anova_output() is not above 0. Correct it.")
    hidden = _Hidden(hide, ("df", "sum", "mean", "F", "p"), size + 1)
    means = [x / df for x, df in zip(squares, freedom, strict=True)]
    ratios = [x / means[-1] for x in means[:-1]]
    chances = [_f_tail(f, df, freedom[-1]) for f, df in zip(ratios, freedom, strict=False)]
    places = _places(hidden.shown("sum", squares))
    cells = hidden.applied(
        {
            "df": _fixed([*freedom, sum(freedom)], 0),
            "sum": _fixed([*squares, sum(squares)], places),
            "mean": [*_fixed(means, max(places, 1)), ""],
            "F": [*_fixed(ratios, 3), "", ""],
            "p": [*_chances(chances, is_r), "", ""],
        }
    )
    if not is_r:
        headings = {"sum": "Sum of squares", "mean": "Mean square", "p": "p-value"}
        return Table.of_texts(_rows("Source", [*names, "Error", "Total"], cells, headings))
    headings = {"df": "Df", "sum": "Sum Sq", "mean": "Mean Sq", "F": "F value", "p": "Pr(>F)"}
    rows = _rows("", [*names, "Residuals", "Total"], cells, headings)[:-1]
    lines = ["Analysis of Variance Table", "", f"Response: {label(response, 'the response', 24)}"]
    lines += lined_up(rows, hidden.withheld("p", chances) if "p" in cells else ())
    return Listing("\n".join(lines))


def loadings_output(
    variables: object, loadings: object, sds: object, hide: object = (), style: object = "r"
) -> Passage:
    """`loadings` has a row for each component, as eigenvectors() gives them."""
    is_r, names = _is_r(style), _labels(variables, "variables in loadings_output()", 2)
    size, what = len(names), "loadings in loadings_output()"
    components = [f"PC{i + 1}" for i in range(size)]
    vectors = [_numbers(row, what, size) for row in sized_list(loadings, what, size, size)]
    if not any(spreads := _numbers(sds, "sds in loadings_output()", size)):
        raise FormulaError("the sds in loadings_output() are all 0. Correct them.")
    hidden = _Hidden(hide, (*components, "sd", "share", "cumulative"), size)
    shares = [x * x / sum(each * each for each in spreads) for x in spreads]
    by_name = dict(zip(components, vectors, strict=True))
    places = _places(x for name, vector in by_name.items() for x in hidden.shown(name, vector))
    cells = hidden.applied({name: _fixed(vector, places) for name, vector in by_name.items()})
    importance = hidden.applied(
        {
            "sd": _fixed(spreads, _places(hidden.shown("sd", spreads))),
            "share": _fixed(shares, 4),
            "cumulative": _fixed(accumulate(shares), 4),
        }
    )
    headings = {"sd": "Standard deviation", "share": "Proportion of Variance"}
    headings["cumulative"] = "Cumulative Proportion"
    rotation = _rows("" if is_r else "Loading", names, cells, {})
    summary = [
        *zip(*_rows("" if is_r else "Component", components, importance, headings), strict=True)
    ]
    if not is_r:
        tables: list[Sequence[Sequence[str]]] = [rotation, summary] if importance else [rotation]
        return Passage(tuple(Table.of_texts(each) for each in tables))
    lines = [f"Rotation (n x k) = ({size} x {len(cells)}):", *lined_up(rotation)]
    if importance:
        lines += "", "Importance of components:", *lined_up(summary)
    return Passage((Listing("\n".join(lines)),))


OUTPUTS = {each.__name__: each for each in (model_output, anova_output, loadings_output)}
