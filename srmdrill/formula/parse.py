"""This module parses formulas, and maths that is only shown. Neither can name Python code."""

from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

from lark import Lark, Token, Transformer, Tree, UnexpectedInput, v_args

from srmdrill.base.errors import FormulaError
from srmdrill.formula.limits import MAX_CHARACTERS, MAX_PARTS
from srmdrill.formula.numbers import exact
from srmdrill.formula.tree import Name, Node, Number, Op, Text, op, parts, size

_GRAMMAR = r"""
?formula: sum | compare | invert | both | either
either: (test | both) ("or" (test | both))+
both: test ("and" test)+
?test: sum | compare | invert
invert: "not" test
compare: sum (SIGN sum)+
?sum: product ("+" product | subtract)*
subtract: "-" product
?product: unary | product "*" unary -> multiply | product "/" unary -> divide
?unary: atom | atom "^" unary -> power | "-" unary -> subtract
?atom: NUMBER -> number | TEXT -> text | NAME -> name | "..." -> dots | "(" formula ")"
     | NAME "(" _items? ")" -> call | "[" _items? "]" -> items
_items: formula | _items "," formula
SIGN.2: /[<>=!~]=|->|[<>=~|±]/
NUMBER: /[0-9]+(\.[0-9]+)?/
NAME: /[A-Za-z][A-Za-z0-9_]*/
TEXT: /"[^"]*"|'[^']*'/
%ignore /\s+/
"""


_OPERATORS = {"sum": "+", "subtract": "neg", "divide": "/", "power": "^", "dots": "..."}
_OPERATORS |= {"either": "or", "both": "and", "invert": "not", "items": "list"}
_OPERATORS |= {"choose": "binomial", "factorial": "factorial"}
"""Each of these rules applies an operator to its parts, and does no more."""


class ArithmeticBuilder(Transformer[Token, Node]):
    """This builds the tree for the rules that bank formulas and typed answers share."""

    def __default__(self, rule: str, args: list[Any], _: object) -> Any:
        return Op(_OPERATORS[rule], tuple(args)) if rule in _OPERATORS else Tree(rule, args)

    @v_args(inline=True)
    def multiply(self, left: Node, right: Node) -> Node:
        return op("*", *parts(left, "*"), right)


@v_args(inline=True)
class _Builder(ArithmeticBuilder):
    def compare(self, *chain: Node | Token) -> Node:
        return op("compare", *(Text(str(x)) if isinstance(x, Token) else x for x in chain))

    def number(self, digits: Token) -> Node:
        shown = digits.partition(".")[2]
        return Number(exact(Decimal(digits)), len(shown) if shown.endswith("0") else None)

    def text(self, quoted: Token) -> Node:
        return Text(quoted[1:-1])

    def name(self, name: Token) -> Node:
        return Name(str(name))

    def call(self, name: Token, *args: Node) -> Node:
        return op("_", Name(name[:-1]), *args) if name.endswith("_") else Op(str(name), args)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="formula", parser="lalr", lexer="basic", transformer=_Builder())


def small_enough(node: Node) -> Node:
    if size(node) > MAX_PARTS:
        raise FormulaError(f"the formula has over {MAX_PARTS} parts. Split it in steps.")
    return node


@lru_cache(maxsize=4096)
def parse(text: str) -> Node:
    """Parse `text`, whether or not it can be worked out. Prose repeats its formulas often."""
    if len(text) > MAX_CHARACTERS:
        raise FormulaError(f"a formula can have {MAX_CHARACTERS:,} characters. Split it in steps.")
    try:
        return small_enough(_parser().parse(text))  # type: ignore[arg-type]
    except RecursionError:
        raise FormulaError("the formula is nested too deeply. Split it in steps.") from None
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", None) == "$END"
        place = "its end" if ended else repr(text[error.pos_in_stream or 0 :][:20])
        raise FormulaError(
            f"cannot read the formula {text[:80]!r} at {place}. "
            "Write products with * and powers with ^, and close every bracket."
        ) from None
