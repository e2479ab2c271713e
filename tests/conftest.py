import json
import os
import shutil
import signal
from importlib.util import find_spec
from pathlib import Path

import pytest
import synthetic
from click.testing import CliRunner
from hypothesis import settings
from oracles import subsets

import srmdrill
from srmdrill.cli import main
from srmdrill.formula.evaluate import Scope, evaluate
from srmdrill.formula.numbers import exact, to_python

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would the programs that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

ROOT = Path(__file__).parent.parent
BANK = srmdrill.load_bank()
POOLS = [id for id in BANK if BANK.is_concept(id)]
CALCULATIONS = [id for id in BANK if id not in POOLS]
SUBSET_TOPICS = "exhaustive forward backward compare budget constraint cost select halving".split()
SUBSETS = [id for id in CALCULATIONS if id in subsets.ORACLES]


def cases(name):
    return [json.loads(line) for line in (ROOT / "tests" / "data" / name).read_bytes().splitlines()]


def needs(present, what):
    """Skips where `what` is missing, except in CI, where the test runs and fails."""
    return pytest.mark.skipif(not present and not os.environ.get("CI"), reason=f"needs {what}")


needs_chromium = needs(shutil.which("chromium"), "Chromium")
needs_crosscheck = needs(find_spec("sklearn") and find_spec("river"), "the crosscheck extra")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test works in its own folder, with its own progress."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SRMDRILL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COLUMNS", "80")
    return tmp_path / "home"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """This holds a bank of the syllabus's shape, whose questions are quick to draw."""
    return synthetic.write_bank(tmp_path_factory.mktemp("syllabus"))


@pytest.fixture(scope="module")
def bank(folder):
    return srmdrill.load_bank(folder)


def run(*args, input=None, fails=False):
    result = CliRunner().invoke(main, [str(arg) for arg in args], input, catch_exceptions=False)
    assert (result.exit_code != 0) == fails, result.output
    return result


def run_json(*args):
    return json.loads(run(*args, "--json").stdout)


def generate(*args):
    return [json.loads(line) for line in run("generate", *args).stdout.splitlines()]


def flat(text):
    return " ".join(text.split())


def value_of(formula, rng=None, **given):
    """A formula's value in Python's numbers. It can call the built-in bank's functions."""

    def ours(value):
        return tuple(map(ours, value)) if isinstance(value, list | tuple) else exact(value)

    node = BANK.context("forward").language.compile(formula, given, random=bool(rng))
    return to_python(evaluate(node, Scope({name: ours(x) for name, x in given.items()}, {}, rng)))


def family(rest, prompt="Find it.", solution="So.", format=2, id="t/q", folder="bank"):
    """A question of a bank of one's own, with `rest` as the rest of its file."""
    path = Path(folder, f"{id}.toml")
    path.parent.mkdir(parents=True, exist_ok=True)
    keys = {"format": format, "title": "A question", "prompt": prompt, "solution": solution}
    path.write_text("".join(f"{key} = {json.dumps(x)}\n" for key, x in keys.items()) + rest)
    return srmdrill.load_bank(folder)[id]
