"""The docs are true: their commands run, and their examples give what they say."""

import ast
import doctest
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import catalogue_page
import pytest
from conftest import BANK, CALCULATIONS, POOLS, ROOT, run

from srmdrill import Unreadable, read_answer
from srmdrill.cli import main
from srmdrill.formula.language import callable_names
from srmdrill.grading.record import COMMON_SLIPS
from srmdrill.prose.helpers import HELPERS
from srmdrill.questions import schema

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def doc(name):
    return (ROOT / "docs" / name).read_text()


def shell(command):
    script = f'srmdrill() {{ "{sys.executable}" -m srmdrill "$@"; }}; {command} 2>&1'
    return subprocess.run(script, shell=True, text=True, stdout=subprocess.PIPE, input="")


def matches(expected, actual):
    pattern = ".*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", expected)))
    return re.fullmatch(pattern, actual, re.DOTALL)


def steps(page):
    """Yield each command with its output. A csv or toml block is saved under the name before it."""
    for prose, kind, block in re.findall(r"(.*?)```(\w+)\n(.*?)```", page.read_text(), re.DOTALL):
        if kind in ("csv", "toml"):
            Path(re.findall(rf"`(\S+\.{kind})`", prose)[-1]).write_text(block)
        for step in re.split(r"(?m)^\$ ", block)[1:] if kind == "console" else ():
            yield step.partition("\n")[::2]


@pytest.mark.parametrize(
    "page",
    [x for x in PAGES if "```console" in x.read_text() and x.name != "instructors.md"],
    ids=lambda x: x.name,
)
def test_sessions_in_the_docs(page):
    """The instructor's story needs students and a copier, and is run with the tests of scanning."""
    for command, expected in steps(page):
        actual = shell(command).stdout
        assert matches(expected, actual), actual


def test_the_readme():
    readme = PAGES[0].read_text()
    for command in re.findall(r"(?m)^srmdrill [^#\n]*", readme):
        assert shell(command).returncode == 0, command
    transcript = re.search(r"```text\n(.*?)```", readme, re.DOTALL)[1]
    piped = re.sub(r"  Try once more.*\n> skip\n", "", transcript)
    actual = run("quiz", "forward/to-size", "--seed", 4, input="1+10+9+8\n").stdout
    assert matches(f"...\n{piped}...\n", actual), actual


def test_the_python_examples():
    results = doctest.testfile(str(ROOT / "docs" / "commands.md"), module_relative=False)
    assert results.attempted
    assert not results.failed


def test_what_can_be_typed():
    read, refused = doc("answers.md").split("## Limits")[0].split("## What is refused")
    read = re.sub(r"(?s)## Units.*?(?=\n## |$)", "", read)  # Those need a question.
    examples = re.findall(r"(?m)^\|[^`\n]*\| (`.*`) \| ([\d.]+) \|$", read)
    assert len(examples) == read.count("` |")
    for typed, value in examples:
        for text in re.findall(r"`(.*?)`", typed):
            assert str(read_answer(text)) == str(Fraction(value)), text
    for typed in re.findall(r"(?m)^\| (`.*?`) \|", refused):
        for text in re.findall(r"`(.*?)`", typed):
            with pytest.raises(Unreadable):
                read_answer(text)


def test_the_catalogue_is_current():
    assert doc("catalogue.md") == catalogue_page.page()


def test_the_format_reference_is_complete():
    shapes = [each for each in vars(schema).values() if hasattr(each, "__struct_encode_fields__")]
    keys = {key for shape in shapes for key in shape.__struct_encode_fields__}
    text = "".join(map(doc, ("bank-format.md", "formulas.md", "figures.md", "output.md")))
    words = set(re.findall(r"\w+", " ".join(re.findall(r"`(.*?)`", text))))
    assert {*keys, *callable_names(), *HELPERS} <= words


def test_every_command_and_option_is_documented():
    text = "".join(page.read_text() for page in PAGES)
    for name, command in main.commands.items():
        assert f"`srmdrill {name}" in doc("commands.md")
        for option in command.params:
            assert option.param_type_name == "argument" or any(x in text for x in option.opts)


def anchors(page):
    """GitHub names a heading by its words in small letters, joined by hyphens."""
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


def test_links_lead_somewhere():
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            assert not anchor or anchor in anchors(path), (page.name, target, anchor)


def test_the_readme_lists_every_page():
    table = PAGES[0].read_text().split("## Documentation")[1]
    assert {*re.findall(r"\(docs/(.*?)\)", table)} == {page.name for page in PAGES[1:]}


def test_every_common_slip_is_listed():
    table = doc("studying.md").split("| Slip |")[1].split("\n\n")[0]
    assert {*re.findall(r"`(.*?)`", table)} == {*COMMON_SLIPS}


def imported(node):
    if isinstance(node, ast.Import):
        return [each.name for each in node.names]
    if isinstance(node, ast.ImportFrom):
        assert not node.level
        return [f"{node.module}.{each.name}" for each in node.names]
    return []


def test_imports_go_one_way():
    rows = re.findall(r"(?m)^\| \w+ \| (`.*?`) \|", doc("architecture.md").split("## Decisions")[0])
    layers = {name: i for i, row in enumerate(rows) for name in re.findall(r"`(\w+)`", row)}
    for path in (ROOT / "srmdrill").glob("*/**/*.py"):
        own = path.relative_to(ROOT / "srmdrill").parts[0]
        for node in ast.walk(ast.parse(path.read_text())):
            for name in set(imported(node)) - {"srmdrill.__version__"}:
                if name.startswith("srmdrill"):
                    assert layers[name.split(".")[1]] <= layers[own], (path, name)
            if isinstance(node, ast.Name):
                assert node.id not in ("eval", "exec", "sympify", "parse_expr"), path


def test_the_counts_of_questions():
    ideas = sum(len(BANK.spec(id).ideas) for id in POOLS)
    assert f"{len(CALCULATIONS)} kinds of calculation and {ideas} ideas" in PAGES[0].read_text()
    assert f"the {ideas} ideas" in doc("checks.md")
    assert f"the {len(CALCULATIONS)} families" in doc("checks.md")
