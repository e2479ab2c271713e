"""A typed number is parsed as arithmetic, or as shown work joined by equals signs."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import lark

from srmdrill.base.errors import FormulaError, Unreadable
from srmdrill.formula.numbers import exact, multiply, unit
from srmdrill.formula.parse import ArithmeticBuilder
from srmdrill.formula.registry import FUNCTIONS
from srmdrill.formula.tree import Node, Number, Op, is_op, op, parts
from srmdrill.reading.dots import fill
from srmdrill.reading.tokens import Token

# A product written without a sign cannot follow a division: 12/2(3) is 2 to some and 18 to others.
_GRAMMAR = """
sides: sum (_EQUALS sum)*
?sum: first (_PLUS term | _MINUS negated)*
?first: product | _PLUS product
negated: term -> subtract
?term: product | _DOTS -> dots
?product: beside | product _TIMES beside -> multiply | product _OVER unary -> divide
?beside: unary | beside _BESIDE choice -> multiply
?unary: choice | _MINUS unary -> subtract
?choice: power | atom _CHOOSE atom -> choose | FUNCTION plain -> call
?power: postfix (_POWER exponent)?
?exponent: power | _MINUS exponent -> subtract | _PLUS exponent
?postfix: atom | atom _BANG -> factorial | atom _PERCENT -> percent
        | atom SCALE -> scale | atom EXPONENT -> raised
?atom: plain | _OPEN sum _CLOSE
?plain: NUMBER -> number | CONSTANT -> number
      | FUNCTION _OPEN sum (_COMMA sum)* _CLOSE -> call
%declare NUMBER CONSTANT FUNCTION SCALE EXPONENT _DOTS _PLUS _MINUS _TIMES _OVER _BESIDE _POWER
%declare _CHOOSE _BANG _PERCENT _OPEN _CLOSE _COMMA _EQUALS
"""
_PAIR = re.compile(r"\d+,(?:\d{1,2}|\d{4,})")


@lark.v_args(inline=True)
class _Builder(ArithmeticBuilder):
    def sum(self, *terms: Node) -> Node:
        return op("+", *fill(terms))

    def number(self, token: lark.Token) -> Any:
        return token.value

    def percent(self, operand: Node) -> Node:
        return shifted(operand, -2)

    def scale(self, operand: Node, word: lark.Token) -> Node:
        return shifted(operand, word.value)

    def raised(self, base: Node, word: lark.Token) -> Node:
        return op("^", base, Number(exact(word.value)))

    def call(self, function: lark.Token, *args: Node) -> Node:
        if len(args) != FUNCTIONS[function.value].most:
            raise Unreadable("A function there has the wrong count of numbers. Write as in C(8,3).")
        return Op(function.value, args)


def shifted(node: Node, digits: int) -> Node:
    """Multiply `node` by ten to the power `digits`. A numeral keeps track of its last place."""
    if not digits:
        return node
    if is_op(node, "neg"):
        return op("neg", shifted(parts(node, "neg")[0], digits))
    factor = unit(-digits)
    if isinstance(node, Number) and node.places is not None:
        return Number(multiply(node.value, factor), node.places - digits)
    return op("*", node, Number(factor))


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, start="sides", parser="lalr", lexer="basic", transformer=_Builder())


def parse_sides(tokens: list[Token], text: str) -> tuple[Node, ...]:
    """Return the sides of the shown work, or just the answer."""
    if len(tokens) == 1 and isinstance(tokens[0].value, Number):
        return (tokens[0].value,)
    if doubt := _ambiguity(tokens):
        raise Unreadable(doubt)
    parser = _parser().parse_interactive("")
    try:
        for token in tokens:
            parser.feed_token(lark.Token(token.kind, token.value, token.start))
        return tuple(parser.feed_token(lark.Token("$END", "")).children)
    except lark.UnexpectedToken as error:
        if error.token.type == "$END":
            problem = f"It stops short after '{tokens[-1].text}'. Finish it."
        elif error.token.type == "_BESIDE":
            problem = "It is unclear how much is divided by. Add brackets, or write each * out."
        else:
            place = text[error.token.start_pos :][:20]
            problem = f"The arithmetic breaks at '{place}'. Retype that part."
        raise Unreadable(problem) from None


def _ambiguity(tokens: list[Token]) -> str:
    """Say how people could read `tokens` in two ways, though the grammar sees only one."""
    match tokens:
        case [*_, Token(kind="_BESIDE"), Token(text="e"), Token(text="-" | "+"), Token()]:
            return "That e could be an exponent or 2.718. Write as in 4.7e-4, or as in 4.7*e - 4."
    for i in range(1, len(tokens) - 1):
        before, token, after = tokens[i - 1 : i + 2]
        if (before.text, after.text) == ("(", ")") and _PAIR.fullmatch(token.text):
            return f"'({token.text})' could be two numbers. For a binomial, write C({token.text})."
        if before.kind in ("_OVER", "_POWER") and after.kind in ("SCALE", "_PERCENT"):
            return f"It is unclear how much '{after.text}' applies to. Add brackets."
        if token.kind == "NUMBER" and after.kind == "_BESIDE":  # As in √2π and e^-0.5(3).
            sign = i - 1 - (before.kind == "_MINUS")
            is_root = before.kind == "FUNCTION" and tokens[i + 2].kind != "FUNCTION"
            is_power = sign > 0 and (tokens[sign - 1].text, tokens[sign].kind) == ("e", "_POWER")
            if is_root or is_power:
                return "It is unclear how far the root, logarithm or power reaches. Add brackets."
    return ""


@contextmanager
def refusing_faults() -> Iterator[None]:
    """Turn arithmetic that cannot be done into a refusal."""
    try:
        yield
    except FormulaError as error:
        raise Unreadable(f"That cannot be worked out: {error}") from None
    except RecursionError:
        raise Unreadable("That is nested too deeply. Type just the result.") from None
