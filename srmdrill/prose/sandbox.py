"""This module defines the part of Jinja that bank text may use.

Jinja parses the text, but no code is generated from it: that would take longer than all its uses.
Each kind of node that is allowed becomes a small function here. Arithmetic goes through the checked
functions, and every loop spends from the budget. No sympy object enters a template.
"""

import operator
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache, partial
from typing import Any

from jinja2 import Environment, TemplateError, TemplateSyntaxError, nodes
from jinja2 import Undefined as Missing
from jinja2.runtime import LoopContext

from srmdrill.base.errors import FormulaError, suggest
from srmdrill.document.blocks import Maths
from srmdrill.formula import numbers
from srmdrill.formula.limits import spend
from srmdrill.formula.numbers import exact, to_python
from srmdrill.formula.tree import Node

MAX_SOURCE = 20_000
CALLED = "_"
"""This goes before a name that is called, so that a parameter `points` does not hide `points()`."""

Values = Mapping[str, Any]
Expression = Callable[[Values], Any]
Statement = Callable[[Values], Iterator[object]]

_JINJA = Environment()
_FILTERS: dict[str, Callable[..., object]] = {
    "capitalize": str.capitalize,
    "lower": str.lower,
    "upper": str.upper,
    "length": len,
}
_OPERATORS: dict[str, Callable[..., object]] = {
    "+": numbers.add,
    "-": lambda a, b: numbers.add(a, -b),
    "*": numbers.multiply,
    "/": numbers.divide,
    "//": lambda a, b: numbers.floor(numbers.divide(a, b)),
    "%": lambda a, b: a - b * numbers.floor(numbers.divide(a, b)),
    "**": numbers.power,
}
_COMPARISONS: dict[str, Callable[[Any, Any], object]] = {
    "eq": operator.eq,
    "ne": operator.ne,
    "lt": operator.lt,
    "lteq": operator.le,
    "gt": operator.gt,
    "gteq": operator.ge,
    "in": lambda a, b: a in b,
    "notin": lambda a, b: a not in b,
}
_LOOP_FACTS = ("index", "first", "last")
_MISUSES = (TemplateError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
_TOO_DEEP = "the text is too long or too deeply nested. Simplify it."


class Lookup:
    """This lets a template write `working.answer`."""

    def __init__(self, known: Collection[str], build: Callable[[str], Node]) -> None:
        self._known, self._build = known, build

    def __getitem__(self, name: str) -> Maths:
        if name not in self._known:
            raise FormulaError(f"there is no formula '{name}' here. {suggest(name, self._known)}")
        return Maths(self._build(name))


class Template:
    """A template is compiled bank text, which yields its strings and objects one by one."""

    def __init__(self, source: str) -> None:
        if len(source) > MAX_SOURCE:
            raise FormulaError(f"the text is over {MAX_SOURCE:,} characters. Shorten it.")
        self._used, self._bound, self.optional = set[str](), {"loop"}, set[str]()
        self._parts = 0
        try:
            self._body = self._block(_JINJA.parse(source).body)
        except TemplateSyntaxError as error:
            problem = f"line {error.lineno} of the text: {error.message}"
            raise FormulaError(f"{problem.rstrip('.')}. Check its {{{{ }}}} and {{% %}}.") from None
        except FormulaError:
            raise
        except (SyntaxError, MemoryError, RecursionError, ValueError):
            raise FormulaError(_TOO_DEEP) from None
        self.names = sorted(self._used - self._bound)

    def generate(self, values: Values) -> Iterator[object]:
        try:
            yield from self._body(values)
        except FormulaError:
            raise
        except RecursionError:
            raise FormulaError(_TOO_DEEP) from None
        except _MISUSES as error:
            raise FormulaError(f"{error}. Check the names and values between {{{{ }}}}.") from None

    def _block(self, body: list[nodes.Node]) -> Statement:
        statements = [*map(self._statement, body)]
        return lambda values: (item for each in statements for item in each(values))

    def _statement(self, node: nodes.Node) -> Statement:
        match node:
            case nodes.Output():
                items = [self._expression(_as_written(each)) for each in node.nodes]
                return lambda values: (each(values) for each in items)
            case nodes.If():
                cases = [
                    (self._expression(x.test), self._block(x.body)) for x in (node, *node.elif_)
                ]
                rest = self._block(node.else_)
                return lambda values: next((x for test, x in cases if test(values)), rest)(values)
            case nodes.For():
                return self._loop(node)
        raise _unavailable(node)

    def _loop(self, node: nodes.For) -> Statement:
        if node.recursive or node.find(nodes.For):
            raise FormulaError("loops cannot be nested. Build a table with each() in [steps].")
        self._bound.update(x.name for x in node.find_all(nodes.Name) if x.ctx == "store")
        listed, rest, start = self._expression(node.iter), self._block(node.else_), self._parts
        test, body = self._expression(node.test or nodes.Const(True)), self._block(node.body)
        cost = 5 + (self._parts - start) // 4

        def run(values: Values) -> Iterator[object]:
            if not isinstance(items := listed(values), tuple | list):
                raise FormulaError("'for' needs a list.")
            spend(cost * len(items))
            turns = [*filter(test, ({**values, **_unpacked(node.target, x)} for x in items))]
            for turn, loop in LoopContext(turns, Missing):
                yield from body(turn | {"loop": loop})
            if not turns:
                yield from rest(values)

        return run

    def _expression(self, node: nodes.Node) -> Expression:
        self._parts += 1
        match node:
            case nodes.TemplateData(data=value) | nodes.Const(value=value):
                return lambda _: value
            case nodes.Name(name=name):
                self._used.add(name)
                return partial(_named, name)
            case nodes.Call(node=nodes.Name(name=name)):
                return self._call(_called, nodes.Name(CALLED + name, "load"), node)
            case nodes.Call():
                raise FormulaError(
                    "methods cannot be called. Use the functions listed in the format's reference."
                )
            case nodes.Getattr():
                return self._applied(partial(_attribute, node.attr), node.node)
            case nodes.Getitem():
                return self._applied(_item, node.node, node.arg)
            case nodes.List():
                return self._applied(lambda *items: [*items], *node.items)
            case nodes.Tuple():
                return self._applied(lambda *items: items, *node.items)
            case nodes.BinExpr(operator=sign) if sign in _OPERATORS:
                return self._applied(partial(_arithmetic, sign), node.left, node.right)
            case nodes.Neg():
                return self._applied(operator.neg, node.node)
            case nodes.Not():
                return self._applied(operator.not_, node.node)
            case nodes.And():
                left, right = map(self._expression, (node.left, node.right))
                return lambda values: left(values) and right(values)
            case nodes.Or():
                left, right = map(self._expression, (node.left, node.right))
                return lambda values: left(values) or right(values)
            case nodes.CondExpr():
                cases = (node.test, node.expr1, node.expr2 or nodes.Const(Missing()))
                test, then, otherwise = map(self._expression, cases)
                return lambda values: (then if test(values) else otherwise)(values)
            case nodes.Compare():
                links = [(_COMPARISONS[x.op], self._expression(x.expr)) for x in node.ops]
                return partial(_compared, self._expression(node.expr), links)
            case nodes.Filter(name=name, node=nodes.Expr() as value):
                if name not in _FILTERS:
                    offer = ", ".join(_FILTERS)
                    raise FormulaError(f"there is no filter '{name}'. Choose from: {offer}.")
                return self._call(_FILTERS[name], value, node)
            case nodes.Test(name=name):
                if name != "defined":
                    raise FormulaError(f"there is no test '{name}'. Only 'is defined' can be used.")
                if isinstance(tested := node.node, nodes.Name):
                    self._used.add(tested.name)
                    self.optional.add(tested.name)
                    return lambda values: tested.name in values
                return self._call(lambda value: not isinstance(value, Missing), tested, node)
        raise _unavailable(node)

    def _applied(self, function: Callable[..., object], *args: nodes.Node) -> Expression:
        given = [*map(self._expression, args)]
        return lambda values: function(*[each(values) for each in given])

    def _call(
        self,
        function: Callable[..., object],
        first: nodes.Node,
        node: nodes.Call | nodes.Filter | nodes.Test,
    ) -> Expression:
        """Apply `function` to `first`, and then to the arguments in the node's brackets."""
        if node.dyn_args or node.dyn_kwargs:
            raise FormulaError("* and ** cannot unpack values. Write each one out.")
        given = [*map(self._expression, (first, *node.args))]
        named = {str(x.key): self._expression(x.value) for x in node.kwargs}
        if len(named) < len(node.kwargs):
            raise FormulaError("a call is given the same name twice. Remove one.")
        return lambda values: function(
            *[each(values) for each in given], **{x: each(values) for x, each in named.items()}
        )


def _unavailable(node: nodes.Node) -> FormulaError:
    return FormulaError(
        f"Jinja's {type(node).__name__} is not available. Work values out in [steps]."
    )


def _as_written(node: nodes.Node) -> nodes.Node:
    """A number that stands alone between {{ }} is neither rounded nor grouped."""
    return nodes.Const(str(node.value)) if isinstance(node, nodes.Const) else node


def _unpacked(target: nodes.Node, value: Any) -> dict[str, object]:
    """Give a loop's names their values, as in `for name, size in rows`."""
    if isinstance(target, nodes.Name):
        return {target.name: value}
    if len(names := [*target.iter_child_nodes()]) != len(value):
        raise FormulaError(f"'for' has {len(names)} names for {len(value)} values. Match them.")
    return {x: y for found in map(_unpacked, names, value) for x, y in found.items()}


def _named(name: str, values: Values) -> object:
    if name not in values:
        raise FormulaError(
            f"the name '{name}' has no value here. Move it inside its 'for' or 'if'."
        )
    return values[name]


def _called(function: Any, /, *args: object, **named: object) -> object:
    if not callable(function) or not function.__module__.startswith("srmdrill."):
        raise FormulaError("only the functions in the format's reference can be called.")
    return function(*args, **named)


def _attribute(name: str, owner: object) -> object:
    """No Python attribute can be reached."""
    if isinstance(owner, Lookup):
        return owner[name]
    if isinstance(owner, LoopContext) and name in _LOOP_FACTS:
        return getattr(owner, name)
    raise FormulaError("a dot can follow only 'loop', or a kind of working. Remove it.")


def _item(owner: object, index: object) -> object:
    if isinstance(owner, tuple | list) and isinstance(index, int):
        return owner[index]
    raise FormulaError("[ ] can follow only a list, and holds a position from 0. Remove it.")


def _arithmetic(sign: str, left: object, right: object) -> object:
    spend(5)
    result: Any = to_python(_OPERATORS[sign](exact(left), exact(right)))
    return float(result) if float in (type(left), type(right)) else result


def _compared(
    first: Expression, links: list[tuple[Callable[[Any, Any], object], Expression]], values: Values
) -> bool:
    left = _charged(first(values))
    return all(holds(left, left := _charged(operand(values))) for holds, operand in links)


def _charged(value: object) -> object:
    """Charge the budget for each item of a list that a template compares."""
    if isinstance(value, tuple | list):
        spend(len(value))
        for item in value:
            _charged(item)
    return value


compile_template = lru_cache(maxsize=2048)(Template)
