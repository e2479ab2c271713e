"""Studying must run where only Python, and a few wheels, can: in a browser, under Pyodide."""

import subprocess
import sys

import PIL.Image
from conftest import family

PORTABLE = {"msgspec", "numpy", "markupsafe", "tomli", "wcwidth"}
"""PyPI has Pyodide wheels of the first two. The rest run without their compiled parts."""

STUDY = """
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.metadata import packages_distributions

from click.testing import CliRunner

import srmdrill
import srmdrill.web.server
from srmdrill.cli import main
from srmdrill.document.html import Html

bank = srmdrill.load_bank()
drawn = ["pca/biplot", "single-tree/partition", "cluster/dendrogram"]
for command in (["quiz", *drawn], ["quiz", "--bank", "bank"], ["learn", "binary"], ["progress"]):
    result = CliRunner().invoke(main, command, "twenty one\\n" * 3 + "quit\\n")
    assert result.exit_code == 0, result.output
for each in (*srmdrill.variants(bank, drawn, 3), *srmdrill.variants(srmdrill.load_bank("bank"))):
    assert "<img" in Html()(each.prompt_blocks)

owners = packages_distributions()
for name, module in [*sys.modules.items()]:
    if (getattr(module, "__file__", None) or "").endswith(tuple(EXTENSION_SUFFIXES)):
        print(*owners.get(name.partition(".")[0], []))
"""


def test_studying_imports_no_compiled_package_that_pyodide_lacks():
    family('steps.answer = "21"', "{{ image('map.png', 'A map') }}")
    PIL.Image.new("L", (40, 30)).save("bank/t/map.png")
    result = subprocess.run([sys.executable, "-c", STUDY], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert {"msgspec"} <= set(result.stdout.lower().split()) <= PORTABLE
