"""Working shows a formula in symbols, and then with its numbers put in and its sums written out."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import cast

from srmdrill.base.errors import FormulaError
from srmdrill.formula import numbers, tree
from srmdrill.formula.evaluate import Scope, evaluate, number, over_range
from srmdrill.formula.limits import spend
from srmdrill.formula.numbers import ONE, ZERO, Real, decimal_places
from srmdrill.formula.parse import parse
from srmdrill.formula.registry import FUNCTIONS
from srmdrill.formula.runs import shorten
from srmdrill.formula.tree import DOTS, Name, Node, Number, Op, Text, is_op, op, parts, walk
from srmdrill.formula.values import Value, is_vector, same

_ARITHMETIC = frozenset({"+", "*", "/", "neg"})
_NOTATED = frozenset("^ factorial binomial floor ceil sqrt abs ln exp log2 log10 pi".split())
_OPERATIONS = _ARITHMETIC | _NOTATED
_LONGEST_SUM, _LONGEST_LIST = 40, 10


class Working:
    def __init__(
        self, scope: Scope, symbols: Mapping[str, Node] = {}, decimals: bool = False
    ) -> None:
        """A step that has a symbol is shown by that, or by its value, and never written out.

        With `decimals`, a fraction that does not end is shown rounded.
        """
        self.scope, self.symbols, self.decimals = scope, symbols, decimals

    def numbers(self, node: Node, places: int | None = None, *before: Node) -> Node:
        """Return a chain such as `C(8, 0) + C(8, 1) = 1 + 8 = 9`, after any stages `before`."""
        value = evaluate(node, self.scope)
        if not isinstance(value, Real):
            return self._chain([*before], value, None)
        written = self._written_out(_as_sum(node) if is_op(node, "mean") else node, ())
        return self._chain([*before, written, *self._one_step_on(written)], value, places)

    def closed(self, node: Node, letters: Collection[str], places: int | None) -> Node:
        """Return a chain such as `p(p + 1)/2 = 10(10 + 1)/2 = 55`, which starts in `letters`."""
        stages = [self._written_out(node, letters), self._written_out(node, ())]
        return self._chain(stages, number(node, self.scope), places)

    def symbol(self, name: str) -> Node:
        return self.symbols.get(name, Name(name))

    def letters(self, node: Node, summed: bool = False, local: Collection[str] = ()) -> Node:
        """Return the formula in symbols. Inside a sum, a list stands for its item."""
        if isinstance(node, Name):
            if node.name in local:
                return node
            if node.name in self.scope.formulas and node.name not in self.symbols:
                spend()
                return self.letters(self.scope.formulas[node.name], summed)
            is_item = summed and type(self.scope[node.name]) is tuple
            return _item(self.symbol(node.name)) if is_item else self.symbol(node.name)
        if not isinstance(node, Op):
            return node
        if node.name == "if" and not local:
            return self.letters(self._branch(node), summed)
        if node.name == "mean":
            inside = self.letters(node.args[0], False, local)
            if isinstance(inside, Name):
                return op("bar", inside)
            return self.letters(_as_sum(node), False, local)
        if summed and node.name == "each" and node.args[2] == Number(ONE) and "i" not in local:
            (index,) = tree.bound_names(node)
            item = self.letters(node.args[0], False, {*local, index})
            if index == "i" or Name("i") not in walk(item):
                return tree.substituted(item, {index: Name("i")})
        local = {*local, *tree.bound_names(node)}
        summed = len(node.args) == 1 if node.name == "sum" else summed and FUNCTIONS[node.name].each
        if node.name in ("+", "*") and not local:
            return self._tidied(node, lambda arg: self.letters(arg, summed))
        args = tuple(self.letters(arg, summed, local) for arg in node.args)
        if written := (called := FUNCTIONS[node.name]).written:
            return tree.substituted(parse(written), dict(zip(called.arguments, args, strict=False)))
        return Op(node.name, args)

    def value(self, value: Value) -> Node:
        if isinstance(value, tuple):
            return Op("list", tuple(map(self.value, value)))
        if not isinstance(value, Real):
            return Text(str(value))
        is_long = numbers.is_unwieldy(value) or (self.decimals and decimal_places(value, 6) is None)
        return Number(value, numbers.working_places(value) if is_long else None)

    def _chain(self, stages: list[Node], value: Value, places: int | None) -> Node:
        last = self.value(value) if places is None else Number(value, places)
        chain: list[Node] = []
        for stage in stages:
            if not isinstance(stage, Number) and stage not in chain:
                chain += stage, Text("==")
        if not chain:
            return last
        cut = (x for x in walk(last) if isinstance(x, Number) and x.places is not None)
        is_exact = all(numbers.settled_places(x.value, x.places or 0) is not None for x in cut)
        return op("compare", *chain[:-1], Text("==" if is_exact else "~="), last)

    def _branch(self, node: Op) -> Node:
        test, then, otherwise = node.args
        if type(holds := evaluate(test, self.scope)) is tuple:
            raise FormulaError("an 'if' on a list cannot be shown. Give that step a symbol.")
        return then if holds else otherwise

    def _has_structure(self, node: Node) -> bool:
        """Say whether a step is worth writing out inside another, in place of its value."""
        if isinstance(node, Name) and node.name in self.scope.formulas:
            spend()
            formula = self.scope.formulas[node.name]
            return node.name not in self.symbols and self._has_structure(formula)
        if isinstance(node, Op) and (node.name in _ARITHMETIC or node.name == "if"):
            return any(map(self._has_structure, node.args))
        return isinstance(node, Op) and (node.name in _NOTATED or node.name == "sum")

    def _written_out(self, node: Node, letters: Collection[str]) -> Node:
        if isinstance(node, Name):
            if node.name in letters:
                return self.symbol(node.name)
            if self._has_structure(node):
                return self._written_out(self.scope.formulas[node.name], letters)
        elif isinstance(node, Op):
            if node.name == "if":
                return self._written_out(self._branch(node), letters)
            if node.name == "mean" and isinstance(node.args[0], Op):
                return self._written_out(_as_sum(node), letters)
            if node.name == "sum" and (terms := self._terms(node)) is not None:
                return _joined("+", terms, ZERO)
            if node.name in ("+", "*"):
                return self._tidied(node, lambda arg: self._written_out(arg, letters))
            if node.name in _OPERATIONS:
                return Op(node.name, tuple(self._written_out(arg, letters) for arg in node.args))
        else:
            return node
        return self.value(number(node, self.scope))

    def _terms(self, node: Op) -> Sequence[Node] | None:
        if len(node.args) == 1:
            terms = self._items(node.args[0])
            return terms if isinstance(terms, list) and len(terms) <= _LONGEST_LIST else None
        run = shorten(over_range(self._term, self.scope, *node.args))
        return run if len(run) <= _LONGEST_SUM else None

    def _term(self, body: Node, scope: Scope) -> Node:
        """In a term of a sum, `C(8, 2)` and `9 × 7` keep their form, and `10 - 1` becomes 9."""
        if isinstance(body, Op) and (body.name in ("*", "/") or body.name in _NOTATED):
            return Op(body.name, tuple(self.value(number(arg, scope)) for arg in body.args))
        return self.value(number(body, scope))

    def _items(self, node: Node) -> Node | list[Node]:
        """Write each item of a formula of lists in numbers, or just its value if it is no list."""
        if isinstance(node, Op) and node.name in _OPERATIONS:
            args = [*map(self._items, node.args)]
            if size := max((len(x) for x in args if isinstance(x, list)), default=0):
                return [
                    Op(node.name, tuple(x[i] if isinstance(x, list) else x for x in args))
                    for i in range(size)
                ]
            if node.name == "neg":
                return op("neg", cast(Node, args[0]))
        value = evaluate(node, self.scope)
        return [*map(self.value, value)] if is_vector(value) else self.value(value)

    def _tidied(self, node: Op, write: Callable[[Node], Node]) -> Node:
        """Write a sum or a product, without the terms or factors that are switched off."""
        identity = ZERO if node.name == "+" else ONE
        subtracts = identity is ZERO and any(
            is_op(arg, "neg") and not same(evaluate(arg, self.scope), ZERO) for arg in node.args
        )
        kept: list[Node] = []
        for arg in node.args:
            written = write(arg)
            if isinstance(arg, Number) or not self._is_switched_off(written, arg, identity):
                whole = subtracts or is_op(arg, node.name)
                kept += (written,) if whole else parts(written, node.name)
        return _joined(node.name, kept, identity)

    def _is_switched_off(self, written: Node, source: Node, identity: Real) -> bool:
        """A term of 0 or a factor of 1 is left out if a step with no symbol supplies it."""
        (bare,) = parts(written, "neg") if identity is ZERO else (written,)
        factors = parts(bare, "*") if identity is ZERO else (bare,)
        return any(type(x) is Number and x.value is identity for x in factors) and any(
            isinstance(x, Name) and x.name in self.scope.formulas and x.name not in self.symbols
            for x in walk(source)
        )

    def _one_step_on(self, node: Node) -> list[Node]:
        """Write the outermost operation with its operands worked out, if they come out short."""
        if not isinstance(node, Op) or node.name not in ("+", "*", "/") or DOTS in walk(node):
            return []
        operands = [parts(arg, "neg")[0] for arg in node.args]
        if all(type(each) is Number for each in operands):
            return []
        args: list[Node] = []
        for arg, operand in zip(node.args, operands, strict=True):
            value = number(operand, self.scope)
            if decimal_places(value, 4) is None and not (self.decimals and node.name == "+"):
                return []
            args.append(self.value(value) if operand is arg else op("neg", self.value(value)))
        return [Op(node.name, tuple(args))]


def _as_sum(mean: Node) -> Node:
    (values,) = parts(mean, "mean")
    return op("/", op("sum", values), op("length", values))


def _item(symbol: Node) -> Node:
    if isinstance(symbol, Name) and "_" not in symbol.name and not symbol.name[-1].isdigit():
        return op("_", symbol, Name("i"))
    return symbol


def _joined(name: str, args: Sequence[Node], identity: Real) -> Node:
    return op(name, *args) if len(args) > 1 else args[0] if args else Number(identity)
