"""A typed number is stripped of its words, worked out, and brought to the question's unit."""

from itertools import groupby

from msgspec.structs import replace

from srmdrill.base.errors import Unreadable
from srmdrill.formula.limits import Budget
from srmdrill.formula.numbers import Real, decimal_places, rounded, show_number
from srmdrill.formula.tree import Node
from srmdrill.reading.agreement import Side, disagreement, worked_out
from srmdrill.reading.grammar import parse_sides, refusing_faults, shifted
from srmdrill.reading.labels import without_labels
from srmdrill.reading.spelling import normalise
from srmdrill.reading.tokens import Token, scan
from srmdrill.reading.units import Expected, expected_in
from srmdrill.reading.vocabulary import REFUSALS, SCALES
from srmdrill.reading.wrapping import unwrap

_IRRATIONAL_PLACES = 12


def read_answer(text: str) -> Real:
    """Return the one number that `text` means, or raise `Unreadable` with the reason."""
    return read_number(text, unit=None)


def read_number(
    text: str, *, unit: str | None = "", signed: bool = False, rounds: bool = False
) -> Real:
    """Read the answer to a question that has a `unit`, may be negative, or `rounds`."""
    return read_work(text, replace(expected_in(unit), signed=signed, rounds=rounds))[0]


def read_work(text: str, expected: Expected) -> tuple[Real, tuple[Node, ...]]:
    """Return the number that `text` means, and each side of the work that it shows."""
    text = without_labels(expected.without_unit(normalise(text)), expected)
    with refusing_faults(), Budget():
        tokens = unwrap(scan(text), text, expected)
        answer = _answer(sides := parse_sides(tokens, text), tokens, expected)
    if not answer.irrational:
        return answer.value, sides
    if not expected.rounds:
        raise Unreadable(f"That is {_brief(answer.value)}, but not exactly. Type an exact number.")
    return rounded(answer.value, _IRRATIONAL_PLACES), sides


def _answer(nodes: tuple[Node, ...], tokens: list[Token], expected: Expected) -> Side:
    if len(nodes) == 1 and not expected.shift:
        return worked_out(nodes[0])
    remarks = any(token.kind == "_EQUALS" and token.text == "(" for token in tokens)
    offers = any(token.text == "or" for token in tokens)
    faults = []
    for shifts in _shifts(tokens, expected.shift):
        sides = [worked_out(shifted(*each)) for each in zip(nodes, shifts, strict=True)]
        if offers and any(side.value != sides[0].value for side in sides):
            continue
        if not (fault := disagreement(sides)):
            return sides[-2 if remarks else -1]
        faults.append(fault)
    if offers:
        raise Unreadable(f"'or' {REFUSALS['or']}")
    if remarks:
        raise Unreadable("The bracket could be a remark or a factor. Put a *, or type the result.")
    left, right = (_brief(side.value) for side in faults[0])
    raise Unreadable(
        f"The sides disagree: the left comes to {left}, not {right}. Type the one that you mean."
    )


def _shifts(tokens: list[Token], unit: int) -> list[list[int]]:
    """Return the ways to bring the sides to the `unit` asked for, as a power of ten for each.

    Beside 12.5%, a side without the sign can be the percentage, 100/8, or the proportion, 1/8.
    """
    runs = groupby(tokens, lambda token: token.kind == "_EQUALS")
    sides = [list(run) for is_equals, run in runs if not is_equals]
    marked = [any(_is_mark(token, unit) for token in side) for side in sides]
    if not any(marked):
        return [[0] * len(sides)]
    if not unit:
        is_scaled = any(token.text == "100" for token in tokens)
        return [[0 if each else bare for each in marked] for bare in (0, -2)[: 1 + is_scaled]]
    if unit < 0 and marked[-1] and _is_scaled_twice(sides[-1]):
        raise Unreadable("With both % and 100, the scale is unclear. Type the percentage itself.")
    if unit > 0 and _ends_a_sum(sides[-1]):
        raise Unreadable(f"It is unclear how much '{sides[-1][-1].text}' applies to. Add brackets.")
    return [[-unit if each else bare for each in marked] for bare in (0, -unit)]


def _is_mark(token: Token, unit: int) -> bool:
    return token.kind == "_PERCENT" if unit <= 0 else any(word in token.text for word in SCALES)


def _ends_a_sum(side: list[Token]) -> bool:
    """In `13.8 + 11.6 thousand`, the only scale may be meant for both terms."""
    kinds = [token.kind for token in side]
    is_alone = kinds[-2:] == ["NUMBER", "SCALE"] and kinds.count("SCALE") == 1
    return is_alone and not {"_PLUS", "_MINUS"}.isdisjoint(kinds[1:])


def _is_scaled_twice(side: list[Token]) -> bool:
    """`100 × 12.5%` is scaled twice, where `0.125 × 100%` and `100 × (1/8)%` are not."""
    signed = {i - 1 for i, token in enumerate(side) if token.kind == "_PERCENT"}
    return any(side[i].kind == "NUMBER" for i in signed) and any(
        token.text == "100" and i not in signed for i, token in enumerate(side)
    )


def _brief(value: Real) -> str:
    if decimal_places(value, 6) is None:
        return "about " + show_number(value, 6, grouped=True)
    return show_number(value, grouped=True)
