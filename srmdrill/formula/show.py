"""This module prints a formula in any notation, with only the brackets that it needs."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from srmdrill.base.errors import FormulaError
from srmdrill.formula.notations import PLAIN, SYMBOLS, Notation
from srmdrill.formula.numbers import exact, is_negative, show_number
from srmdrill.formula.registry import FUNCTIONS
from srmdrill.formula.tree import (
    DOTS,
    Name,
    Node,
    Number,
    Op,
    Text,
    bound_names,
    is_op,
    op,
    parts,
    walk,
)

_RELATION, _SUM, _PRODUCT, _POWER, _ATOM = range(5)

_WRAPPERS = {"binomial": 2, "floor": 1, "ceil": 1, "abs": 1, "ln": 1, "exp": 1}
_NOTATED = {*_WRAPPERS, *"neg compare list sum each sqrt factorial pi".split()}
_NOTATED |= {"min", "max", "round", "log2", "log10"}
_APPLIED = ("abs", "ln", "exp")
"""When they are typeset, these need no sign before them: λ|b|, k ln(n)."""
_MARKED = re.compile(rf"([A-Za-z]|{'|'.join(SYMBOLS)})(hat|bar)?([0-9]*)")
_WORDS = re.compile(r"[^\W_](?:[^\W_]|[ .,-])*")
_LOWERED = dict(zip("0123456789+-ijklmnpt", "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₗₘₙₚₜ", strict=True))
_RAISED = {"2": "²", "(-1)": "⁻¹"}


def show(node: Node, notation: Notation = PLAIN) -> str:
    return _Printer(notation).show(node, _RELATION)


def unprintable(node: Node) -> set[str]:
    """Name the built-in functions in `node` that have no notation, and so would print as code."""
    called = {each.name for each in walk(node) if isinstance(each, Op)}
    return {name for name in called & FUNCTIONS.keys() if name.isidentifier()} - _NOTATED


def pieces(node: Node, notation: Notation) -> list[str]:
    """Print as `show` does, in pieces between which a line may break."""
    return list(_Printer(notation).pieces(node))


@lru_cache(maxsize=1024)
def _spelt_out(name: str) -> Node:
    """Return the symbol that a name spells: `betahat1` has a hat and a subscript."""
    base, _, below = name.rstrip("_").partition("_")
    if below:
        return op("_", Name(base), Number(exact(int(below))) if below.isdigit() else Name(below))
    found = _MARKED.fullmatch(base)
    if found and found[3]:
        return op("_", Name(base.removesuffix(found[3])), Number(exact(int(found[3]))))
    if found and found[2]:
        return op(found[2], Name(found[1]))
    return Name(base) if found else Text(base)


def _subtracted(term: Node) -> Node | None:
    """Return what a term of a sum takes away, if it starts with a minus: a + (-2)x is a - 2x."""
    match term:
        case Op("neg", (operand,)):
            return operand
        case Number(value, places) if is_negative(value):
            return Number(-value, places)
        case Op("*", (Number() as first, *rest)) if factor := _subtracted(first):
            return op("*", factor, *rest)
    return None


def _run(first: Node, last: Node) -> list[Node]:
    """Return the values of an index, with dots for those between its ends."""
    if isinstance(first, Number) and isinstance(last, Number) and last.value - first.value <= 1:
        return [first] if first == last else [first, last]
    return [first, DOTS, last]


def _at_index(value: Node, index: str, node: Node) -> Node:
    """Put a value in place of an index, except where an inner sum or list has its own."""
    if not isinstance(node, Op):
        return value if node == Name(index) else node
    own = 2 if index in bound_names(node) else 0
    return op(node.name, *node.args[:own], *(_at_index(value, index, x) for x in node.args[own:]))


def _is_letter(node: Node) -> bool:
    """Say whether `node` is one letter, with any accent and scripts."""
    if isinstance(node, Op):
        marks = ("_", "^", "hat", "bar", "prime")
        return node.name in marks and bool(node.args) and _is_letter(node.args[0])
    return isinstance(node, Name) and is_symbol(node.name)


class _Printer:
    def __init__(self, notation: Notation, grouped: bool = True) -> None:
        self.notation, self.signs, self.forms = notation, notation.signs, notation.forms
        self.stacks, self.grouped = notation.stacks, grouped

    def show(self, node: Node, least: int) -> str:
        """Print `node`, in brackets if it binds less tightly than `least`."""
        text, level = self._leveled(node)
        return text if level >= least else self.forms["brackets"].format(text)

    def pieces(self, node: Node) -> Iterator[str]:
        if isinstance(node, Op) and node.name == "compare":
            sign = ""
            for each in node.args:
                if isinstance(each, Text) and each.value in self.signs:
                    sign = self.signs[each.value]
                else:
                    first, *rest = self.pieces(each)
                    yield from (sign + first, *rest)
        elif isinstance(node, Op) and node.name == "+":
            first_term, *terms = node.args
            yield self.show(first_term, _PRODUCT if is_op(first_term, "+") else _SUM)
            for term in terms:
                if subtracted := _subtracted(term):
                    yield self.signs["-"] + self.show(subtracted, _PRODUCT)
                else:
                    yield self.signs["+"] + self.show(term, _PRODUCT)
        else:
            yield self.show(node, _RELATION)

    def _leveled(self, node: Node) -> tuple[str, int]:
        """Print `node` without outer brackets, and say how tightly it binds."""
        forms, stacks = self.forms, self.stacks
        if isinstance(node, Number):
            return self._number(node)
        if isinstance(node, Name):
            if len(node.name) == 1 or node.name in SYMBOLS:
                letter = self.notation.letters.get(node.name, node.name)
                return forms["letter"].format(letter), _ATOM
            return self._leveled(_spelt_out(node.name))
        if isinstance(node, Text):
            if not _WORDS.fullmatch(node.value):
                raise FormulaError("a text in maths can hold only words. Put it in the prose.")
            return forms["word"].format(node.value), _ATOM
        match node.name, node.args:
            case "+" | "compare", (_, *_):
                return "".join(self.pieces(node)), _SUM if node.name == "+" else _RELATION
            case "*", factors:
                return self._product(factors)
            case "neg", (operand,):
                return forms["neg"].format(self.show(operand, _PRODUCT)), _SUM
            case "/", (top, bottom) if stacks:
                return forms["/"].format(self._stacked(top), self._stacked(bottom)), _PRODUCT
            case "/", (top, bottom):
                return self._slashed(top, bottom), _PRODUCT
            case "^", (base, exponent):
                return self._raised(base, exponent), _POWER
            case "_", (base, *below):
                return self._lowered(base, below), _ATOM
            case "hat" | "bar" | "prime", (operand,):
                return forms[node.name].format(self.show(operand, _ATOM)), _ATOM
            case "factorial", (operand,):
                return forms["factorial"].format(self.show(operand, _ATOM)), _POWER
            case "sqrt", (operand,):
                inside = self.show(operand, _SUM if stacks else _ATOM)
                return forms["sqrt"].format(inside), _POWER
            case "sum", (body, *over) if len(over) in (0, 1, 3):
                form = forms[("sum", "sum over", "", "sum between")[len(over)]]
                limits = [self.show(each, _RELATION) for each in over]
                return form.format(self.show(body, _PRODUCT), *limits), _PRODUCT
            case "each", (body, Name(index), first, last):
                items = (x if x == DOTS else _at_index(x, index, body) for x in _run(first, last))
                return self._leveled(op("list", *items))
            case "...", _:
                return self.signs["..."], _ATOM
            case "pi", ():
                return self._leveled(Name("pi"))
            case "and" | "or" | "not" | "if", _:
                raise FormulaError(f"'{node.name}' cannot be shown as maths. Put it in the prose.")
        return _Printer(self.notation, grouped=False).call(node), _ATOM

    def call(self, node: Op) -> str:
        """Between brackets a comma parts arguments, so this printer leaves digits ungrouped."""
        forms, name = self.forms, node.name
        rows = [row.args for row in node.args if isinstance(row, Op) and row.name == "list"]
        if name == "list" and rows and len(rows) == len(node.args):
            cells = ([forms["cell"].format(self.show(x, _SUM)) for x in row] for row in rows)
            lines = (forms["row"].format(forms["next cell"].join(row)) for row in cells)
            return forms["matrix"].format(forms["next row"].join(lines))
        args = [self.show(arg, _RELATION) for arg in node.args]
        if _WRAPPERS.get(name) == len(args):
            return forms[name].format(*args)
        symbol = Name(re.sub(r"^log(?=\d)", "log_", name))
        called = "" if name == "list" else self.show(symbol, _ATOM)
        return called + forms["brackets"].format(forms["next"].join(args))

    def _stacked(self, node: Node) -> str:
        """A fraction above or below another's line would be set too small, so it gets a slash."""
        return self._slashed(*parts(node, "/")) if is_op(node, "/") else self.show(node, _SUM)

    def _slashed(self, top: Node, bottom: Node) -> str:
        over = self.show(top, _PRODUCT + is_op(top, "/"))
        return self.forms["slash"].format(over, self.show(bottom, _POWER))

    def _raised(self, base: Node, exponent: Node) -> str:
        below, above = self.show(base, _ATOM), self.show(exponent, _SUM if self.stacks else _ATOM)
        if not self.stacks and above in _RAISED and below != "2":  # 2^2 stands among 2^3 and 2^4.
            return below + _RAISED[above]
        return self.forms["^"].format(below, above)

    def _lowered(self, base: Node, scripts: Sequence[Node]) -> str:
        symbol = self.show(base, _ATOM)
        below = self.forms["next"].join(self.show(each, _RELATION) for each in scripts)
        if not self.stacks:
            below = below.replace(" + ", "+").replace(" - ", "-")
            if all(each in _LOWERED for each in below):
                return symbol + "".join(_LOWERED[each] for each in below)
            below = below if below.isalnum() else f"({below})"
        return self.forms["_"].format(symbol, below)

    def _number(self, node: Number) -> tuple[str, int]:
        text = show_number(node.value, node.places, grouped=self.grouped)
        if text.isdigit():
            return self.forms["number"].format(text), _ATOM
        if text.startswith("-"):
            return self._leveled(op("neg", Number(-node.value, node.places)))
        if "/" in text:
            return self._leveled(op("/", *(Number(exact(int(x))) for x in text.split("/"))))
        form = self.forms["grouped" if "," in text else "number"]
        return form.format(text.replace(",", self.forms["comma"])), _ATOM

    def _product(self, factors: tuple[Node, ...]) -> tuple[str, int]:
        """Factors stand side by side where a textbook would put them so: 2p, q(p + 1), λΣb²."""
        first = factors[0]
        text, level = self._leveled(first)
        signed = level == _SUM and not is_op(first, "+")
        text = text if signed else self.show(first, self._factor_level(first))
        leads = _is_letter(first) or is_op(first, "+")
        leads |= isinstance(first, Number) and level == _ATOM
        leads |= is_op(first, "neg") and isinstance(first.args[0], Name | Number)  # type: ignore[union-attr]
        for factor in factors[1:]:
            shown = self.show(factor, self._factor_level(factor))
            joins = _is_letter(factor) or is_op(factor, "sqrt") or is_op(factor, "sum")
            # In plain text 2p is clear, but dv would pass for one name, and e^a b for e^(ab).
            runs_on = re.search(r"[A-Za-z]\0[A-Za-z]|\^[\w.]+\0", f"{text[-12:]}\0{shown[0]}")
            opens = any(is_op(parts(factor, "^")[0], name) for name in "+*")
            if leads and (joins or opens) and (self.stacks or not runs_on):
                text += self.forms["beside"].format(shown) if joins else shown
                leads = _is_letter(factor) or is_op(factor, "+")
            elif leads and self.stacks and any(is_op(factor, name) for name in _APPLIED):
                text, leads = text + self.forms["applied"].format(shown), False
            else:
                text += self.signs["*"] + shown
                leads = _is_letter(factor)
        return text, _SUM if signed else _PRODUCT

    def _factor_level(self, factor: Node) -> int:
        """On one line, a fraction inside a product is clearer in brackets."""
        return _PRODUCT + (is_op(factor, "/") and not self.stacks)


def is_symbol(name: str) -> bool:
    """Say whether a name is set as a letter, as `b1` and `xbar` are, and not as a word."""
    return bool(_MARKED.fullmatch(name.partition("_")[0]))
