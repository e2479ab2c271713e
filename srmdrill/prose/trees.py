"""These functions show a decision tree as a figure, in words, or as R's rpart prints it."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import compress

from msgspec import Struct

from srmdrill.base.errors import FormulaError
from srmdrill.base.names import either
from srmdrill.document.axes import numeral
from srmdrill.document.blocks import Listing
from srmdrill.document.figures import Branch, Tree
from srmdrill.prose.arguments import label, number, rows, sized_list, whole
from srmdrill.prose.listings import WITHHELD

MAX_LEAVES, MAX_NAME, MAX_NOTES, MAX_LEVELS = 12, 24, 4, 9
_R_SIGNS = {"<": "< ", "≥": ">="}


class _Test(Struct, frozen=True):
    """A case must meet this to enter a node. `values` holds a cut, or the levels of a factor."""

    variable: str
    sign: str
    values: tuple[str, ...]

    @property
    def wording(self) -> str:
        return f"{self.sign} {either(self.values) if self.values[1:] else self.values[0]}"

    @property
    def in_r(self) -> str:
        values = ",".join(each.replace(",", "") for each in self.values)
        return f"{self.variable}{_R_SIGNS.get(self.sign, self.sign)}{values}"


class _Node(Struct, frozen=True):
    row: int
    """This is the node's place, from 0, among the rows that were given."""
    path: tuple[_Test, ...]
    is_leaf: bool
    value: object


def _read(nodes: object, variables: object, left: object = "<") -> dict[int, _Node]:
    """Check a tree's rows, and return its nodes with each split before all that is below it."""
    if not isinstance(left, str) or left not in ("<", "<="):
        raise FormulaError("left in tree() says which cases go left. Make it '<' or '<='.")
    names = sized_list(variables, "variables in tree()", 1, 100)
    first = sized_list(nodes, "nodes in tree()", 3, 2 * MAX_LEAVES - 1)[0]
    can_flip = isinstance(first, list | tuple) and len(first) == 4
    shape = "node, variable, value, flipped" if can_flip else "node, variable, value"
    given = rows(nodes, "nodes in tree()", shape, 3, 2 * MAX_LEAVES - 1)
    unused = {whole(row[0], "a node in tree()", 1, 2**MAX_LEAVES): i for i, row in enumerate(given)}
    if len(unused) < len(given):
        raise FormulaError("tree() has two rows for one node. Remove one.")

    def under(node: int, path: tuple[_Test, ...]) -> Iterator[tuple[int, _Node]]:
        if node not in unused:
            raise FormulaError(
                f"tree() has no row for node {node}. The root is 1, and a split at n needs "
                "the nodes 2n and 2n + 1. Add it."
            )
        _, variable, value, *flipped = given[row := unused.pop(node)]
        j = whole(variable, f"the variable of node {node} in tree()", -len(names), len(names))
        yield node, _Node(row, path, not j, value)
        if j:
            named = names[abs(j) - 1]
            if j < 0 or isinstance(named, list | tuple):
                tests = _level_tests(named, value if j < 0 else None, node, path)
            else:
                cut = numeral(number(value, f"the cut of node {node} in tree()"))
                name = label(named, "a variable in tree()", MAX_NAME)
                tests = [_Test(name, sign, (cut,)) for sign in ("<≥" if left == "<" else "≤>")]
            for side, test in enumerate(tests[::-1] if any(flipped) else tests):
                yield from under(2 * node + side, (*path, test))

    found = dict(under(1, ()))
    if unused:
        raise FormulaError(f"node {min(unused)} in tree() is under no split. Remove its row.")
    return found


def _level_tests(factor: object, digits: object, node: int, path: Sequence[_Test]) -> list[_Test]:
    """Divide the levels that can reach a node. With no `digits`, the first of two goes left."""
    shape = f"the factor of node {node} in tree(), as [name, level, level, ...],"
    given = sized_list(factor, shape, 3, 3 if digits is None else MAX_LEVELS + 1)
    name, *levels = (label(each, "a variable in tree()", MAX_NAME) for each in given)
    what = f"the levels of node {node} in tree()"
    sent = "1" if digits is None else str(whole(digits, what, 1, 10**MAX_LEVELS))
    lefts = {*compress(levels, (str(i) in sent for i in range(1, MAX_LEVELS + 1)))}
    if digits is not None:
        levels = [
            x for x in levels if all(x in test.values for test in path if test.variable == name)
        ]
    sides = [tuple(x for x in levels if (x in lefts) == is_left) for is_left in (True, False)]
    if not all(sides):
        raise FormulaError(f"node {node} in tree() sends all its levels one way. Divide them.")
    return [_Test(name, "=", side) for side in sides]


def tree(
    nodes: object,
    variables: object,
    left: object = "<",
    style: object = "branches",
    leaves: object = (),
    notes: object = (),
) -> Tree:
    if style != "branches" and style != "nodes" and style != "rpart":
        raise FormulaError("style in tree() is unknown. Make it 'branches', 'nodes' or 'rpart'.")
    found, names = _read(nodes, variables, left), sized_list(leaves, "leaves in tree()", 0, 100)
    given = sized_list(notes, "notes in tree()", int(style == "rpart"), MAX_NOTES)
    lines = [_note_lines(each, len(found)) for each in given]

    def noted(n: int) -> tuple[str, ...]:
        is_shown = found[n].is_leaf or style != "branches"
        return tuple(each[found[n].row] for each in lines if is_shown and each[found[n].row])

    def below(n: int) -> str | tuple[Branch, ...]:
        what, value = f"the prediction of node {n} in tree()", found[n].value
        if not found[n].is_leaf:
            return branches(n)
        if names:
            value = names[whole(value, what, 1, len(names)) - 1]
        return "" if style == "rpart" else label(value, what, MAX_NAME)

    def branches(n: int) -> tuple[Branch, ...]:
        tests = ((child, found[child].path[-1]) for child in (2 * n, 2 * n + 1))
        return tuple(
            Branch(x.variable, x.wording, below(child), noted(child)) for child, x in tests
        )

    return Tree(branches(1), style, noted(1))


def _note_lines(note: object, size: int) -> list[str]:
    """Run a note's texts and lists together for each node. An empty item leaves the line out."""
    what = "a note in tree()"
    columns = [
        [part] * size
        if isinstance(part, str)
        else sized_list(part, f"a list in {what}", size, size)
        for part in sized_list(note, what, 1, 6)
    ]
    texts = (
        [x if isinstance(x, str) else label(x, what, MAX_NAME) for x in parts]
        for parts in zip(*columns, strict=True)
    )
    return [label("".join(parts), what, MAX_NAME) if all(parts) else "" for parts in texts]


def conditions(nodes: object, variables: object, node: object, left: object = "<") -> str:
    """Say what a case must meet on its way from the root to a node."""
    found = _read(nodes, variables, left)
    if (n := whole(node, "node in conditions()", 2, 2**MAX_LEAVES)) not in found:
        raise FormulaError(f"the tree in conditions() has no node {n}. Name one that it has.")
    return ", then ".join(f"{test.variable} {test.wording}" for test in found[n].path)


def rpart_output(
    nodes: object, variables: object, summary: object, classes: object = (), digits: object = 7
) -> Listing:
    """`summary` has a row for each of `nodes`: its size, deviance and mean, or its class counts."""
    found, given = _read(nodes, variables), sized_list(classes, "classes in rpart_output()", 0, 4)
    names = [label(each, "a class in rpart_output()", 12) for each in given]
    shape = ", ".join(["count"] * len(names)) or "n, deviance, mean"
    table = rows(summary, "summary in rpart_output()", shape, len(found), len(found))
    ordered = [table[node.row] for node in found.values()]
    kept = whole(digits, "digits in rpart_output()", 3, 7)
    sizes, losses, fits = (
        _class_columns(ordered, names, kept) if names else _mean_columns(ordered, kept)
    )
    heading = "loss, yval, (yprob)" if names else "deviance, yval"
    lines = [
        f"n= {sizes[0]}",
        "",
        f"node), split, n, {heading}",
        "      * denotes terminal node",
        "",
    ]
    for (n, node), *cells in zip(found.items(), sizes, losses, fits, strict=True):
        start = f"{'  ' * len(node.path)}{n:>{len(str(max(found)))}})"
        split = node.path[-1].in_r if node.path else "root"
        lines.append(
            " ".join([start, split, *cells, "*"] if node.is_leaf else [start, split, *cells])
        )
    return Listing("\n".join(lines))


def _mean_columns(table: Sequence[Sequence[object]], digits: int) -> list[list[str]]:
    sizes, deviances, means = zip(*table, strict=True)
    return [
        [x.strip() for x in _column(sizes, 10)],
        _column(deviances, digits),
        _column(means, digits),
    ]


def _class_columns(
    table: Sequence[Sequence[object]], names: list[str], digits: int
) -> list[list[str]]:
    counts = [[whole(x, "a count in rpart_output()", 0, 10**9) for x in row] for row in table]
    if not all(map(sum, counts)):
        raise FormulaError("a node in rpart_output() has no cases. Give it some.")
    shares = iter(
        _column([x / sum(row) for row in counts for x in row], digits, least_places=digits)
    )
    return [
        [str(sum(row)) for row in counts],
        _column([sum(row) - max(row) for row in counts], digits),
        [f"{names[row.index(max(row))]} ({' '.join(next(shares) for _ in row)})" for row in counts],
    ]


def _column(cells: Sequence[object], digits: int, least_places: int = 0) -> list[str]:
    """Set numbers as R does, to the places that show `digits` of each. '?' withholds one."""
    what = "summary in rpart_output(), apart from '?',"
    exact = {i: number(x, what) for i, x in enumerate(cells) if x != WITHHELD}
    short = {i: f"{x:.{digits}g}" for i, x in exact.items()}
    places = max([least_places, *(-int(Decimal(x).as_tuple().exponent) for x in short.values())])
    shown = exact if least_places else {i: float(x) for i, x in short.items()}
    texts = [f"{shown[i]:.{places}f}" if i in shown else WITHHELD for i in range(len(cells))]
    return [text.rjust(max(map(len, texts))) for text in texts]
