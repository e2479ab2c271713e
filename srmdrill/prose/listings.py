"""This module lays out a fitted model as R's summary() prints it by default."""

from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from math import floor, log10

from srmdrill.base.errors import FormulaError
from srmdrill.document.blocks import Listing
from srmdrill.document.columns import columns, padded, wrapped
from srmdrill.prose.arguments import label, number, rows, sized_list

MAX_COEFFICIENTS, MAX_NOTES, WIDTH = 20, 8, 76
WITHHELD = "?"
_EPSILON = 2.0**-52
_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."), (1, ""))
_LEGEND = "Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"


def r_output(
    call: object,
    coefficients: object,
    statistic: object = "t",
    notes: object = (),
    stars: object = True,
) -> Listing:
    """Each note is a line of text, or a list of texts and numbers that are run together."""
    if not isinstance(statistic, str) or statistic not in ("t", "z"):
        raise FormulaError("statistic in r_output() names a column. Make it 't' or 'z'.")
    shape = "name, estimate, standard error, statistic, p-value"
    given = rows(coefficients, "coefficients in r_output()", shape, 1, MAX_COEFFICIENTS)
    names, estimates, errors, ratios, chances = zip(*given, strict=True)
    sizes = _shown(estimates + errors, _estimates)
    table = [
        ["", *(label(name, "a name in r_output()", 24) for name in names)],
        ["Estimate", *sizes[: len(given)]],
        ["Std. Error", *sizes[len(given) :]],
        [f"{statistic} value", *_shown(ratios, lambda xs: _format([_round(x, 3) for x in xs], 4))],
        [f"Pr(>|{statistic}|)", *_shown(chances, p_values)],
    ]
    lines = ["Coefficients:", *lined_up([*zip(*table, strict=True)], chances if stars else ())]
    if heading := label(call, "call in r_output()", 3 * WIDTH):
        lines = ["Call:", *wrapped(heading, WIDTH, "", "    "), "", *lines]
    if closing := [*map(_note, sized_list(notes, "notes in r_output()", 0, MAX_NOTES))]:
        lines += ["", *closing]
    return Listing("\n".join(lines))


def lined_up(table: Sequence[Sequence[str]], chances: Sequence[object] = ()) -> list[str]:
    """Line the rows up as R does, with stars for each p-value that is not withheld."""
    widths = [max(map(columns, column)) for column in zip(*table, strict=True)]
    lines = [
        " ".join(padded(x, widths[i], right=i > 0) for i, x in enumerate(row)) for row in table
    ]
    marks = ["" if p == WITHHELD else _stars(number(p, "a p-value")) for p in chances]
    for i, stars in enumerate(marks, 1):
        lines[i] += f" {stars}"
    return [*map(str.rstrip, lines), *(("---", _LEGEND) if any(marks) else ())]


def _stars(p: float) -> str:
    return next(stars for most, stars in _STARS if p <= most)


def _note(note: object) -> str:
    """Spaces are kept, since R lines up its deviances with them."""
    what = "a note in r_output()"
    parts = sized_list(note, what, 0, 20) if isinstance(note, list | tuple) else [note]
    text = "".join(
        x if isinstance(x, str) else label(x, what, WIDTH).replace(",", "") for x in parts
    )
    label(text.replace(" ", "_"), what, WIDTH)
    return " ".join(text.splitlines())


def _shown(cells: Sequence[object], write: Callable[[list[float]], list[str]]) -> list[str]:
    """Format the numbers together with `write`, and leave the withheld entries in place."""
    known = [each for each in cells if each != WITHHELD]
    for each in known:
        number(each, f"a row in r_output(), after its name and apart from '{WITHHELD}',")
    values = [float(each) for each in known if isinstance(each, int | float | Fraction)]
    written = iter(write(values) if values else [])
    return [WITHHELD if each == WITHHELD else next(written) for each in cells]


def _estimates(values: list[float]) -> list[str]:
    """Round to the place at which the smallest has four digits, as R's printCoefmat() does."""
    smallest = min(map(abs, filter(None, values)), default=1)
    texts = _format([_round(x, max(1, 3 - floor(log10(smallest)))) for x in values], 4)
    return [text.rjust(max(map(len, texts))) for text in texts]


def _round(value: float, places: int) -> float:
    """A half goes away from zero, as it does by hand."""
    return float(Decimal(repr(value)).scaleb(places).to_integral(ROUND_HALF_UP).scaleb(-places))


def _format(values: Sequence[float], digits: int) -> list[str]:
    """Like R's format(), use the fewest places that keep `digits`, or exponents if shorter."""
    parts = [f"{abs(x):.{digits - 1}e}".split("e") for x in values]
    needed = [(len(mantissa.rstrip("0")) - 2, int(power)) for mantissa, power in parts]
    places = max([0, *(decimals - power for decimals, power in needed)])
    fixed = [f"{x:z.{places}f}" for x in values]
    scientific = [f"{x:z.{max([0, *(each for each, _ in needed)])}e}" for x in values]
    return min(fixed, scientific, key=lambda texts: max(map(len, texts), default=0))


def p_values(values: list[float]) -> list[str]:
    """Like R's format.pval(), set the small values apart from the rest."""
    if not all(0 <= p <= 1 for p in values):
        raise FormulaError("a p-value in r_output() is not from 0 to 1. Correct it.")
    shown: dict[float, str] = {}
    for group in ([p for p in values if p >= 1e-4], [p for p in values if _EPSILON <= p < 1e-4]):
        shown |= zip(group, _format(group, 3), strict=True)
    tiny = "< 2e-16" if any(len(each) > 6 for each in shown.values()) else "<2e-16"
    return [shown.get(p, tiny) for p in values]
