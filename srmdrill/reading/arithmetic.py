"""A calculator reads arithmetic alone, with no labels, remarks, units or shown work."""

from collections.abc import Mapping

from srmdrill.base.errors import Unreadable
from srmdrill.formula.evaluate import constant
from srmdrill.formula.numbers import Real
from srmdrill.formula.tree import Number
from srmdrill.reading.grammar import parse_sides
from srmdrill.reading.tokens import CONSTANTS, ENDS_VALUE, STARTS_VALUE, Token, scan
from srmdrill.reading.vocabulary import REFUSALS


def read_arithmetic(text: str, names: Mapping[str, Real]) -> Real:
    """Return the value of normalised `text`, in which each of `names` stands for its number."""
    text = text.strip("= ")
    known = {"e": CONSTANTS["e"]} | {name: Number(value) for name, value in names.items()}
    tokens: list[Token] = []
    for token in scan(text):
        if token.text in known:
            token.kind, token.value = "CONSTANT", known[token.text]
        elif token.kind == "_EQUALS":
            raise Unreadable("The calculator does not check equations. Type one side alone.")
        elif token.kind in ("WORD", "MARK"):
            reason = REFUSALS["log"] if token.text == "log" else "is not arithmetic. Take it out."
            raise Unreadable(f"{token.text!r} {reason}")
        if tokens and tokens[-1].kind in ENDS_VALUE and token.kind in STARTS_VALUE:
            if token.kind == "NUMBER" and tokens[-1].kind not in ("_CLOSE", "_BANG"):
                raise Unreadable(f"A sign is missing before '{token.text}'. Add one, such as *.")
            tokens.append(Token("_BESIDE", token.text, token.start))
        tokens.append(token)
    if not tokens:
        raise Unreadable("There is nothing to work out. Type a sum, such as sqrt(2) * ln(10).")
    return constant(parse_sides(tokens, text)[0])
