"""The part of Jinja that bank text may use.

Jinja's sandbox stops code from running but caps neither time nor size. So only the listed syntax
compiles, arithmetic goes through the checked functions, and every loop answers to the time limit.
"""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any

from jinja2 import StrictUndefined, TemplateError, TemplateSyntaxError, nodes
from jinja2.nativetypes import NativeEnvironment
from jinja2.sandbox import ImmutableSandboxedEnvironment
from sympy import Rational, floor

from srmdrill.errors import FormulaError
from srmdrill.formula import arithmetic
from srmdrill.formula.limits import tick

MAX_SOURCE = 10_000

_ALLOWED = (
    *(nodes.Output, nodes.TemplateData, nodes.Const, nodes.Name, nodes.List, nodes.Tuple),
    *(nodes.If, nodes.CondExpr, nodes.Compare, nodes.Operand, nodes.And, nodes.Or, nodes.Not),
    *(nodes.Add, nodes.Sub, nodes.Mul, nodes.Div, nodes.FloorDiv, nodes.Mod, nodes.Pow, nodes.Neg),
    *(nodes.For, nodes.Call, nodes.Keyword, nodes.Filter, nodes.Test, nodes.Getattr, nodes.Getitem),
)
_FILTERS = ("capitalize", "lower", "upper", "length")
_TESTS = ("defined", "even", "odd")


def to_exact(value: object) -> Rational:
    if isinstance(value, Rational):
        return value
    if isinstance(value, int | float):
        return arithmetic.exact(value if isinstance(value, int) else Decimal(repr(value)))
    raise FormulaError("a number is needed here.")


def to_jinja(value: object) -> object:
    """Whole numbers enter a template as Python's, which can index a list."""
    return value.p if isinstance(value, Rational) and value.q == 1 else value


def _timed(items: object) -> Iterator[object]:
    if not isinstance(items, tuple | list):
        raise FormulaError("'for' needs a list.")
    for item in items:
        tick()
        yield item


class _Sandbox(ImmutableSandboxedEnvironment, NativeEnvironment):
    intercepted_binops = frozenset({"+", "-", "*", "/", "//", "%", "**"})

    def call(self, context: Any, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Only a bare name can be called, and the only functions with names are srmdrill's."""
        return function(*args, **{key: x for key, x in kwargs.items() if key != "_loop_vars"})

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        a, b = to_exact(left), to_exact(right)
        match operator:
            case "+" | "-":
                return to_jinja(arithmetic.add(a, b if operator == "+" else -b))
            case "*":
                return to_jinja(arithmetic.multiply(a, b))
            case "**":
                return to_jinja(arithmetic.power(a, b))
        ratio = arithmetic.divide(a, b)
        return to_jinja({"/": ratio, "//": floor(ratio), "%": a % b}[operator])


_SANDBOX = _Sandbox(undefined=StrictUndefined, optimized=False)
_SANDBOX.globals.clear()
_SANDBOX.filters = {name: _SANDBOX.filters[name] for name in _FILTERS} | {"timed": _timed}
_SANDBOX.tests = {name: _SANDBOX.tests[name] for name in _TESTS}


class Template:
    """Compiled bank text, which yields its strings and objects one by one."""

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
        except (SyntaxError, MemoryError, RecursionError, ValueError) as error:
            if isinstance(error, FormulaError):
                raise
            raise FormulaError("the text is too long or too deeply nested. Simplify it.") from None
        names = [node for node in parts if isinstance(node, nodes.Name)]
        bound = {name.name for name in names if name.ctx == "store"}
        self.names = sorted({name.name for name in names} - bound - {"loop"})
        self.optional = {
            test.node.name
            for test in parts
            if isinstance(test, nodes.Test) and isinstance(test.node, nodes.Name)
        }

    def generate(self, values: Mapping[str, object]) -> Iterator[object]:
        template = self._template
        try:
            yield from template.root_render_func(template.new_context(values, shared=True))  # type: ignore[arg-type]
        except FormulaError:
            raise
        except (TemplateError, TypeError, ValueError, LookupError) as error:
            raise FormulaError(f"{error}. Check the names and values between {{{{ }}}}.") from None


def _vet(node: nodes.Node) -> None:
    problem = ""
    if not isinstance(node, _ALLOWED):
        problem = f"Jinja's {type(node).__name__} is not available. Work values out in [steps]."
    elif isinstance(node, nodes.Call) and not isinstance(node.node, nodes.Name):
        problem = "methods cannot be called. Use the functions listed in the format's reference."
    elif isinstance(node, nodes.Call | nodes.Filter) and (node.dyn_args or node.dyn_kwargs):
        problem = "* and ** cannot unpack values. Write each one out."
    elif isinstance(node, nodes.Getattr) and not (
        isinstance(node.node, nodes.Name) and node.node.name in ("working", "closed", "loop")
    ):
        problem = "a dot can follow only 'working', 'closed' or 'loop'. Remove it."
    elif isinstance(node, nodes.Filter) and node.name not in _FILTERS:
        problem = f"there is no filter '{node.name}'. Choose from: {', '.join(_FILTERS)}."
    elif isinstance(node, nodes.Filter) and not isinstance(node.node, nodes.Name):
        problem = "a filter can follow only a name. Remove it."
    elif isinstance(node, nodes.For):
        if node.recursive or any(node.find_all(nodes.For)):
            problem = "loops cannot be nested. Build a table with each() in [steps]."
        node.iter = nodes.Filter(node.iter, "timed", [], [], None, None, lineno=node.lineno)
    if problem:
        raise FormulaError(problem)


compile_template = lru_cache(maxsize=2048)(Template)
