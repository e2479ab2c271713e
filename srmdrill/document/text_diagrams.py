"""Trees, partitions and dendrograms are drawn in box characters."""

from collections.abc import Iterator, Sequence
from itertools import count, product

from srmdrill.document.axes import numeral, numerals
from srmdrill.document.cells import SHADES, Cell, Cells, titled
from srmdrill.document.columns import columns, wrapped
from srmdrill.document.figures import Branch, Dendrogram, Partition, Tree


def tree_lines(tree: Tree, width: int) -> list[str]:
    """Draw an outline, with each left branch above its right one."""

    def outline(branches: Sequence[Branch], stem: str) -> Iterator[str]:
        is_labelled = tree.style == "branches"
        forks = ("┌─ " if is_labelled and not stem else "├─ ", "└─ ")
        for branch, side, fork, under in zip(
            branches, tree.sides, forks, ("│  ", "   "), strict=True
        ):
            if not is_labelled:
                text = f"{side}: {_node_text(branch)}"
            elif isinstance(branch.below, str):
                text = f"{branch.condition}  →  {', '.join(branch.box)}"
            else:
                text = branch.condition
            yield from wrapped(text, width, stem + fork, stem + under)
            if not isinstance(branch.below, str):
                yield from outline(branch.below, stem + under)

    top = [] if tree.style == "branches" else wrapped(_node_text(tree.root), width)
    return [*top, *outline(tree.branches, "")]


def _node_text(node: Branch) -> str:
    parts = [f"[{', '.join(node.box)}]"] if node.box else []
    return " ".join(parts if isinstance(node.below, str) else [*parts, node.below[0].condition])


def partition_lines(partition: Partition, width: int) -> list[str]:
    """The cuts are evenly spaced, so that the smallest region has room for its label."""
    xs, ys = partition.cuts
    margin = max(len(numeral(y)) for y in ys) + 4
    needed = max(columns(each.label) for each in partition.regions) + 1
    across = max(needed, min(16, (width - margin - 3) // (len(xs) - 1)))
    down = 4 if len(ys) <= 4 else 2
    column = {x: i * across for i, x in enumerate(xs)}
    row = {y: -i * down for i, y in enumerate(ys)}
    cells = Cells()
    for each in partition.regions:
        top, bottom, left, right = row[each.y1], row[each.y0], column[each.x0], column[each.x1]
        cells.rule((top, left), (top, right), (bottom, right), (bottom, left), (top, left))
        if each.shaded:
            inside = product(range(top + 1, bottom), range(left + 1, right))
            cells.marks |= dict.fromkeys(inside, SHADES[0])
        cells.write((top + bottom) // 2, (left + right) // 2, each.label, 0.5)
    for y in ys:
        cells.rule((row[y], -1), (row[y], 0))
        cells.write(row[y], -3, numeral(y), 1)
    cells.axis(0, [(column[x], numeral(x)) for x in xs])
    return titled(cells.lines(), partition.x, partition.y, width)


def dendrogram_lines(root: Dendrogram, width: int) -> list[str]:
    """Draw it on its side, with the leaves from top to bottom and each fusion's height."""
    leaves, heights = root.leaves, sorted({each.height for each in root.fusions})
    shown = dict(zip(heights, numerals(heights), strict=True))
    first = max(map(len, shown.values())) + 2
    spare = max(0, min(width, 64) - max(map(columns, leaves)) - first - len(leaves) - 2)
    scale = spare / (root.height or 1)
    place = {height: first + round(height * scale) + i for i, height in enumerate(heights)}
    cells, rows = Cells(), count()

    def draw(part: str | Dendrogram) -> Cell:
        if isinstance(part, str):
            cells.write(row := next(rows), -2, part, 1)
            return row, 0
        upper, row, lower = draw(part.left), next(rows), draw(part.right)
        column = max(place[part.height], upper[1] + 1, lower[1] + 1)
        cells.rule(upper, (upper[0], column), (lower[0], column), lower)
        cells.write(row, column - 2, shown[part.height], 1)
        return row, column

    draw(root)
    return cells.lines() + wrapped("(Each fusion has its height beside it.)", width)
