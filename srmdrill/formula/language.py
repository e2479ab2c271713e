"""This module compiles a bank's formulas, which may call the bank's own functions."""

from collections.abc import Collection, Mapping
from operator import is_

from srmdrill.base.errors import FormulaError, suggest
from srmdrill.formula.evaluate import COMPARISONS
from srmdrill.formula.limits import spend
from srmdrill.formula.numbers import exact
from srmdrill.formula.parse import parse, small_enough
from srmdrill.formula.registry import FUNCTIONS
from srmdrill.formula.tree import (
    INDEXED,
    PREVIOUS,
    Name,
    Node,
    Number,
    Op,
    Text,
    bound_names,
    free_names,
    size,
    substituted,
    walk,
)

_OPERATORS = ("neg", "not", "and", "or", "list", "compare")


def callable_names() -> list[str]:
    return sorted(name for name in FUNCTIONS if name.isidentifier() and name not in _OPERATORS)


class Language:
    """A call of a bank's function is replaced by its body, so working can write it out."""

    def __init__(self, definitions: Mapping[str, str] = {}) -> None:
        """Each definition is a head, such as `gini(p)`, and a body."""
        self._defined = {
            head.partition("(")[0].strip(): (head, x) for head, x in definitions.items()
        }
        self._compiled: dict[str, tuple[list[str], Node] | None] = {}

    def compile(
        self, formula: str | int | float, known: Collection[str], *, random: bool = False
    ) -> Node:
        """Compile a formula that may use only the `known` names, and draw only if `random`."""
        if not isinstance(formula, str):
            return Number(exact(formula))
        node = small_enough(self._expanded(parse(formula)))
        spend(size(node))
        for name in sorted(free_names(node).difference(known)):
            raise FormulaError(
                f"'{name}' is not a parameter or an earlier step. {suggest(name, known)}"
            )
        if not random and (name := _random_function(node)):
            raise FormulaError(f"'{name}' is random. Use it in a parameter's 'draw'.")
        return node

    def definition(self, name: str) -> tuple[list[str], Node]:
        """Return the names of a bank function's arguments, and its body."""
        if name not in self._compiled:
            self._compiled[name] = None
            text, body = self._defined[name]
            head = parse(text)
            args = [x.name for x in getattr(head, "args", ()) if isinstance(x, Name)]
            if not isinstance(head, Op) or len({*args}) != len(head.args):
                raise FormulaError(f'write the function {text!r} as "name(a, b)" = "formula".')
            try:
                self._compiled[name] = args, (tree := self.compile(body, args, random=True))
                for index in sorted(_indices(tree) & {*args}):
                    raise FormulaError(f"'{index}' is both an argument and an index. Rename one.")
            except FormulaError as error:
                del self._compiled[name]
                raise FormulaError(f"in the function {text}: {error}") from None
        if (compiled := self._compiled[name]) is None:
            raise FormulaError(f"the function '{name}' calls itself. Use recur() instead.")
        return compiled

    def _expanded(self, node: Node) -> Node:
        if not isinstance(node, Op):
            return node
        if not all(map(is_, args := tuple(map(self._expanded, node.args)), node.args)):
            node = Op(node.name, args)  # Otherwise it keeps what is known of its size and names.
        if node.name not in self._defined:
            return self._checked_call(node)
        names, body = self.definition(node.name)
        _count_arguments(node, len(names), len(names))
        for name, given in zip(names, node.args, strict=True):
            if _random_function(given) and _times_used(name, body) > 1:
                raise FormulaError(
                    f"'{node.name}' would draw its {name} anew at each use. "
                    "Draw it in a hidden parameter, and pass that."
                )
        # A name in an argument must not be taken for an index of the body's own.
        if PREVIOUS in (taken := _indices(body) & free_names(node)):
            raise FormulaError(
                f"'{node.name}' has a 'previous' of its own. Write its formula out here instead."
            )
        renamed: dict[str, Node] = {name: Name(f"{name}_{node.name}") for name in taken}
        return small_enough(substituted(body, renamed | dict(zip(names, node.args, strict=True))))

    def _checked_call(self, node: Op) -> Op:
        name, args = node.name, node.args
        if name not in FUNCTIONS:
            offer = suggest(name, [*callable_names(), *self._defined])
            raise FormulaError(f"there is no function '{name}'. If it is a product, add *. {offer}")
        if name == "compare" and not (
            len(args) > 2
            and len(args) % 2
            and all(isinstance(x, Text) and x.value in COMPARISONS for x in args[1::2])
        ):
            raise FormulaError("a formula compares with ==, !=, <, <=, > or >=. Use one of them.")
        is_ranged = len(args) == (5 if name == "recur" else 4) and bound_names(node)
        if name in INDEXED and not is_ranged and (name, len(args)) != ("sum", 1):
            start = ", start" if name == "recur" else ""
            raise FormulaError(f"write '{name}' as {name}(formula, j, first, last{start}).")
        _count_arguments(node, FUNCTIONS[name].fewest, FUNCTIONS[name].most)
        return node


def _indices(node: Node) -> set[str]:
    return {x for each in walk(node) if isinstance(each, Op) for x in bound_names(each)}


def _random_function(node: Node) -> str:
    """Return the name of the first random function in `node`, if it has one."""
    return next((x.name for x in walk(node) if isinstance(x, Op) and FUNCTIONS[x.name].random), "")


def _times_used(name: str, node: Node) -> int:
    """Count the uses of a name. One inside a sum counts as two, since it is repeated."""
    if not isinstance(node, Op):
        return int(node == Name(name))
    uses = [_times_used(name, each) for each in node.args]
    return sum(uses) + (uses[0] if bound_names(node) else 0)


def _count_arguments(node: Op, fewest: int, most: int | None) -> None:
    if len(node.args) < fewest or (most is not None and len(node.args) > most):
        wanted = f"{fewest} or more" if most is None else f"{fewest} to {most}"
        wanted = str(most) if most == fewest else wanted
        raise FormulaError(f"'{node.name}' takes {wanted} value(s), not {len(node.args)}.")
