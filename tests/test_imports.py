"""No module imports another that imports it, however indirectly, late or only for types."""

import ast
from graphlib import TopologicalSorter

from conftest import ROOT

MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "srmdrill").rglob("*.py")
}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            for each in node.names:
                name = f"{node.module}.{each.name}"
                yield name if name in MODULES else node.module


def test_there_is_no_cycle_between_modules():
    graph = {name: MODULES.keys() & imported_by(path) for name, path in MODULES.items()}
    assert "srmdrill.formula.numbers" in graph["srmdrill.formula.tree"]
    assert len([*TopologicalSorter(graph).static_order()]) == len(MODULES)
