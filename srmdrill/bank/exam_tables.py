"""The exam supplies three tables, which are worked out by the functions that questions use."""

from collections.abc import Callable, Iterable
from functools import cache

from srmdrill.document.blocks import Document, Heading, Paragraph, Table
from srmdrill.formula.numbers import Real, exact, show_number
from srmdrill.statistics.distributions import T_ROWS, chisq_quantile, normal_cdf, t_quantile


def _quantiles(
    quantile: Callable[[Real, Real], Real], chances: str, freedom: Iterable[int], places: int
) -> Table:
    levels = [exact(float(each)) for each in chances.split()]
    rows = (
        (str(df), *(show_number(quantile(p, exact(df)), places) for p in levels)) for df in freedom
    )
    return Table.of_texts([("df", *chances.split()), *rows])


def _normal() -> Table:
    rows = (
        (
            f"{i / 10:.1f}",
            *(show_number(normal_cdf(exact(10 * i + j) / 100), 4)[1:] for j in range(10)),
        )
        for i in range(35)
    )
    return Table.of_texts([("z", *(f".0{j}" for j in range(10))), *rows])


TITLES = {"normal": "Normal", "t": "Student's t", "chi-square": "Chi-square"}
_TABLES: dict[str, tuple[str, Callable[[], Table]]] = {
    "normal": ("The probability that a standard normal variable is below z.", _normal),
    "t": (
        "The value below which a t variable lies with each probability.",
        lambda: _quantiles(t_quantile, "0.90 0.95 0.975 0.99 0.995", T_ROWS, 4),
    ),
    "chi-square": (
        "The value below which a chi-square variable lies with each probability.",
        lambda: _quantiles(
            chisq_quantile, "0.005 0.01 0.025 0.05 0.90 0.95 0.975 0.99 0.995", range(1, 21), 3
        ),
    ),
}


@cache
def exam_table(name: str) -> Document:
    caption, make = _TABLES[name]
    return Paragraph((caption,)), make()


def exam_tables() -> dict[str, Document]:
    return {name: exam_table(name) for name in _TABLES}


def table_sheet(names: Iterable[str]) -> Document:
    """Put each table under its title."""
    return tuple(x for name in names for x in (Heading((TITLES[name],)), *exam_table(name)))
