"""This module defines the part of Jinja that bank text may use.

Jinja's sandbox stops code from running but caps neither time nor size. So only the listed syntax
compiles, arithmetic goes through the checked functions, and every loop spends from the budget.
No sympy object enters a template.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache
from typing import Any

from jinja2 import StrictUndefined, TemplateError, TemplateSyntaxError, nodes
from jinja2.nativetypes import NativeEnvironment
from jinja2.runtime import LoopContext
from jinja2.sandbox import ImmutableSandboxedEnvironment

from srmdrill.base.errors import FormulaError, suggest
from srmdrill.document.blocks import Maths
from srmdrill.formula import numbers
from srmdrill.formula.limits import spend
from srmdrill.formula.numbers import exact, to_python
from srmdrill.formula.tree import Node

MAX_SOURCE = 20_000
CALLED = "_"
"""This goes before a name that is called, so that a parameter `points` does not hide `points()`."""

_ALLOWED = (
    *(nodes.Output, nodes.TemplateData, nodes.Const, nodes.Name, nodes.List, nodes.Tuple),
    *(nodes.If, nodes.CondExpr, nodes.Compare, nodes.Operand, nodes.And, nodes.Or, nodes.Not),
    *(nodes.Add, nodes.Sub, nodes.Mul, nodes.Div, nodes.FloorDiv, nodes.Mod, nodes.Pow, nodes.Neg),
    *(nodes.For, nodes.Call, nodes.Keyword, nodes.Filter, nodes.Test, nodes.Getattr, nodes.Getitem),
)
_FILTERS = {"capitalize": str.capitalize, "lower": str.lower, "upper": str.upper, "length": len}
_OPERATORS: dict[str, Callable[..., object]] = {
    "+": numbers.add,
    "-": lambda a, b: numbers.add(a, -b),
    "*": numbers.multiply,
    "/": numbers.divide,
    "//": lambda a, b: numbers.floor(numbers.divide(a, b)),
    "%": lambda a, b: a - b * numbers.floor(numbers.divide(a, b)),
    "**": numbers.power,
}
_LOOP_FACTS = ("index", "first", "last")
_MISUSES = (TemplateError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


def _counted(items: object) -> Iterator[object]:
    if not isinstance(items, tuple | list):
        raise FormulaError("'for' needs a list.")
    for item in items:
        spend(5)
        yield item


def _weighed(value: object) -> object:
    """Charge the budget for each item of a list that a template compares."""
    if isinstance(value, tuple | list):
        spend(len(value))
        for item in value:
            _weighed(item)
    return value


class Lookup:
    """This lets a template write `working.answer`."""

    def __init__(self, known: Collection[str], build: Callable[[str], Node]) -> None:
        self._known, self._build = known, build

    def __getitem__(self, name: str) -> Maths:
        if name not in self._known:
            raise FormulaError(f"there is no formula '{name}' here. {suggest(name, self._known)}")
        return Maths(self._build(name))


class _Sandbox(ImmutableSandboxedEnvironment, NativeEnvironment):
    """No Python attribute can be reached, and only srmdrill's functions can be called."""

    intercepted_binops = frozenset(_OPERATORS)

    def getattr(self, owner: Any, name: str) -> Any:
        if isinstance(owner, Lookup):
            return owner[name]
        if isinstance(owner, LoopContext) and name in _LOOP_FACTS:
            return super().getattr(owner, name)
        raise FormulaError("a dot can follow only 'loop', or a kind of working. Remove it.")

    def getitem(self, owner: Any, index: Any) -> Any:
        if isinstance(owner, tuple | list) and isinstance(index, int):
            return owner[index]
        raise FormulaError("[ ] can follow only a list, and holds a position from 0. Remove it.")

    def call(self, context: Any, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        if not callable(function) or not function.__module__.startswith("srmdrill."):
            raise FormulaError("only the functions in the format's reference can be called.")
        return function(*args, **{key: x for key, x in kwargs.items() if key != "_loop_vars"})

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        spend(5)
        result = to_python(_OPERATORS[operator](exact(left), exact(right)))
        return float(result) if float in (type(left), type(right)) else result  # type: ignore[arg-type]


_SANDBOX = _Sandbox(undefined=StrictUndefined, optimized=False)
_SANDBOX.globals.clear()
_SANDBOX.filters = {**_FILTERS, "counted": _counted, "weighed": _weighed}
_SANDBOX.tests = {"defined": _SANDBOX.tests["defined"]}


class Template:
    """A template is compiled bank text, which yields its strings and objects one by one."""

    def __init__(self, source: str) -> None:
        if len(source) > MAX_SOURCE:
            raise FormulaError(f"the text is over {MAX_SOURCE:,} characters. Shorten it.")
        try:
            tree = _SANDBOX.parse(source)
            parts = list(tree.find_all(nodes.Node))
            for node in parts:
                _vet(node)
            self._template = _SANDBOX.from_string(tree)
        except TemplateSyntaxError as error:
            problem = f"line {error.lineno} of the text: {error.message}"
            raise FormulaError(f"{problem.rstrip('.')}. Check its {{{{ }}}} and {{% %}}.") from None
        except FormulaError:
            raise
        except (SyntaxError, MemoryError, RecursionError, ValueError):
            raise FormulaError("the text is too long or too deeply nested. Simplify it.") from None
        names = [node for node in parts if isinstance(node, nodes.Name)]
        bound = {name.name for name in names if name.ctx == "store"}
        self.names = sorted({name.name for name in names} - bound - {"loop"})
        tested = (test.node for test in parts if isinstance(test, nodes.Test))
        self.optional = {node.name for node in tested if isinstance(node, nodes.Name)}

    def generate(self, values: Mapping[str, object]) -> Iterator[object]:
        template = self._template
        try:
            yield from template.root_render_func(template.new_context(values, shared=True))  # type: ignore[arg-type]
        except FormulaError:
            raise
        except _MISUSES as error:
            raise FormulaError(f"{error}. Check the names and values between {{{{ }}}}.") from None


def _vet(node: nodes.Node) -> None:
    problem = ""
    if not isinstance(node, _ALLOWED):
        problem = f"Jinja's {type(node).__name__} is not available. Work values out in [steps]."
    elif isinstance(node, nodes.Call) and not isinstance(node.node, nodes.Name):
        problem = "methods cannot be called. Use the functions listed in the format's reference."
    elif isinstance(node, nodes.Call | nodes.Filter) and (node.dyn_args or node.dyn_kwargs):
        problem = "* and ** cannot unpack values. Write each one out."
    elif isinstance(node, nodes.Call) and isinstance(node.node, nodes.Name):
        node.node.name = CALLED + node.node.name
    elif isinstance(node, nodes.Filter) and node.name not in _FILTERS:
        problem = f"there is no filter '{node.name}'. Choose from: {', '.join(_FILTERS)}."
    elif isinstance(node, nodes.For):
        if node.recursive or any(node.find_all(nodes.For)):
            problem = "loops cannot be nested. Build a table with each() in [steps]."
        node.iter = _through("counted", node.iter)
    elif isinstance(node, nodes.Compare | nodes.Operand) and type(node.expr) is not nodes.Const:
        node.expr = _through("weighed", node.expr)
    if problem:
        raise FormulaError(problem)


def _through(filter: str, value: Any) -> nodes.Filter:
    return nodes.Filter(value, filter, [], [], None, None, lineno=value.lineno)


compile_template = lru_cache(maxsize=2048)(Template)
