import subprocess
import sys
from pathlib import Path

import pytest
from conftest import flat, generate, run, run_json
from lxml import etree, html

QUESTION = Path("bank/trees/leaves.toml")
PROMPT = "How many leaves does the model have in all?"
ANSWER = 'answer = "trees * leaves"'


def bank_with(*edits):
    run("new", "bank")
    text = QUESTION.read_text()
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    QUESTION.write_text(text)


def test_the_starter_works_in_every_command():
    bank_with()
    bank = ["--bank", "bank"]
    assert "No faults" in run("check", "bank").stdout == run("check", *bank).stdout
    assert [each["id"] for each in run_json("list", *bank)] == ["trees/leaves"]
    answers = "\n".join(each["answer"] for each in generate("--seed", 1, *bank))
    assert "Score: 10/10" in run("quiz", "--seed", 1, *bank, input=answers).stdout
    assert f"--bank bank" in run("progress", *bank).stdout
    assert "no lessons" in run("learn", *bank).stdout
    run("worksheet", "--choice", "-o", "out", *bank)
    run("mark", "out/key.json", "out/responses.csv", *bank)
    run("export", "canvas", "-o", "pool.zip", *bank)
    assert "already has" in run("new", "bank", fails=True).stderr


@pytest.mark.parametrize(
    ("edits", "place", "advice"),
    [
        (("title =", "titel ="), "", "Did you mean title?"),
        (("format = 1", "format = 2"), "format", "upgrade"),
        (("[steps]", "[steps"), "", "not valid TOML"),
        (("from = 2", "form = 2"), "parameters.splits", "Did you mean from"),
        (("from = 2, ", ""), "parameters.splits", "'from' and 'to'"),
        (("hints = [", "hints = 3 #"), "hints", "a list"),
        ((ANSWER, 'answer = "trees * leafs"'), "steps.answer", "Did you mean leaves?"),
        ((ANSWER, 'answer = "trees leaves"'), "steps.answer", "products with *"),
        ((ANSWER, 'answer = "flor(trees)"'), "steps.answer", "Did you mean floor"),
        ((ANSWER, 'answer = "sqrt(trees)"'), "steps", "Add 'places'"),
        ((ANSWER, 'total = "trees"'), "steps", "no step called 'answer'"),
        ((ANSWER, 'answer = "trees * leaves / (splits - 5) * -2"'), "steps.answer", "splits = 5"),
        ((PROMPT, "{{ tres }}"), "prompt", "Did you mean trees"),
        ((PROMPT, "{{ trees }"), "prompt", "line 3"),
        ((PROMPT, "{{ 1 / (splits - 4) }}"), "prompt", "splits = 4"),
        ((PROMPT, "\u0378"), "prompt", "fails in PDF"),
        (("working.answer }}", "working.anser }}"), "solution", "Did you mean answer?"),
        (("hints = [", 'require = ["splits > 9"]\nhints = ['), "require", "splits > 9"),
        (("hints = [", 'require = ["splits == 3", "trees < 200"]\nhints = ['), "parameters", "only 3"),
        (('leaves = "splits",', 'leaves = "1 + splits",'), "traps.splits-for-leaves", "right answer"),
        (('"2^splits"', '"1 * splits"'), "traps.splits-for-depth", "same as 'splits-for-leaves'"),
        (('{ leaves = "splits",', '{ leafs = "splits",'), "traps.splits-for-leaves", "no step"),
        ((', mistake = "counted the splits, not the leaves"', ""), "traps.splits-for-leaves", "Add mistake"),
        (("answer = 400", "answer = 401"), "examples[1]", "gives 400, not 401"),
        (("= 300,", "= 301,"), "examples[1]", "gives 300, not 301"),
    ],
)
def test_a_fault_names_the_file_the_key_and_the_fix(edits, place, advice):
    bank_with(*edits)
    report = flat(run("check", "bank", fails=True).stdout)
    assert f"trees/leaves.toml: {place}".rstrip(": ") in report
    assert advice in report


NESTED_SUMS = "sum(sum(sum(i * j * k, i, 1, 1999), j, 1, 1999), k, 1, 1999)"


@pytest.mark.parametrize(
    "edits",
    [
        *(
            (PROMPT, text)
            for text in (
                "{{ ''.__class__.__mro__ }}",
                "{{ count['__globals__'] }}",
                "{{ working.__init__ }}",
                "{{ working['_known'] }}",
                "{{ self }}",
                "{{ lipsum(9999999) }}",
                "{% include '../secret' %}",
                "{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}",
                "{{ 9 ** (9 ** 9) }}",
                "{{ 'x' * 10 ** 10 }}",
                "{{ '%9999999999d' % 1 }}",
                "{{ 'x'.center(10 ** 10) }}",
                "{{ 'x' | center(9999999999) }}",
                "{{ places(1, -999999999) }}{{ ordinal('x') }}",
                "{% for i in range(10 ** 9) %}{% endfor %}",
                "{% for i in calc('each(j, j, 1, 2000)') %}" + "x" * 100 + "{% endfor %}",
                "{{ '\\\\x1b[2J' }}",
                "\\u001b[2J",
                "{{ " + "(" * 3000 + "1" + ")" * 3000 + " }}",
            )
        ),
        *(
            (ANSWER, f'answer = "{formula}"')
            for formula in (
                "__import__('os').system('touch hacked')",
                "9^9^9^9",
                "factorial(10^9)",
                "sum(j, j, 1, 10^9)",
                NESTED_SUMS,
                "-" * 1900 + "1",
            )
        ),
        ("title =", "x = " + "[" * 20_000 + "\ntitle ="),
        ("title =", "a" + ".a" * 40_000 + " = 1\ntitle ="),
        ("title =", "#" * 100_000 + "\ntitle ="),
        ("Leaves in", "\\u001b]0;Leaves in"),
    ],
    ids=lambda edits: edits[1][:40],
)
def test_a_hostile_bank_is_refused(edits):
    bank_with(*edits)
    limited = 'ulimit -v 2000000 -t 20; exec "$0" -m srmdrill generate -n 1 --bank bank'
    result = subprocess.run(["sh", "-c", limited, sys.executable], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("Error: trees/leaves.toml")
    assert "\x1b" not in result.stderr
    assert not Path("hacked").exists()


def test_a_link_out_of_the_bank_is_not_followed():
    bank_with()
    QUESTION.rename("secret.toml")
    QUESTION.symlink_to(Path("secret.toml").resolve())
    assert "inside the bank" in run("list", "--bank", "bank", fails=True).stderr


def test_markup_in_a_bank_stays_text():
    markup = "<script>alert(1)</script> #panic() ]]> $$x$$ [a](b)"
    bank_with(PROMPT, markup, "counted the splits", markup, "Leaves in", markup)
    run("check", "bank")
    run("worksheet", "--bank", "bank", "--format", "html", "-o", "out")
    run("export", "moodle", "--bank", "bank", "-o", "pool.xml")
    lms = etree.parse("pool.xml").xpath("(//questiontext)[1]/text/text() | (//answer)[2]/feedback/text/text()")
    for source in (Path("out/worksheet.html").read_text(), Path("out/key.html").read_text(), *lms):
        page = html.fromstring(source)
        assert markup in page.text_content()
        assert not page.xpath("//script")
    assert not any("$$" in source for source in lms)
