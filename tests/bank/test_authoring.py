import subprocess
import sys
from pathlib import Path

import pytest
from conftest import flat, generate, run, run_json
from lxml import etree, html

from srmdrill import load_bank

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
    assert "--bank bank" in run("progress", *bank).stdout
    assert "no lessons" in run("learn", *bank).stdout
    run("worksheet", "--choice", "-o", "out", *bank)
    run("mark", "out/key.json", "out/responses.csv", *bank)
    run("export", "canvas", "-o", "pool.zip", *bank)
    assert "would replace" in run("new", "bank", fails=True).stderr


@pytest.mark.parametrize(
    ("edits", "place", "advice"),
    [
        (("title =", "titel ="), "", "Did you mean title?"),
        (("format = 2", "format = 3"), "format", "upgrade"),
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
        (("working.answer }}", "work.answer }}"), "solution", "write working.STEP"),
        (("working.answer }}", "worked('answer') }}"), "solution", "write work('a + b')"),
        (("working.answer }}", "named }}"), "solution", "named.STEP (its symbol too)"),
        (("hints = [", 'require = ["splits > 9"]\nhints = ['), "require", "splits > 9"),
        (
            ("hints = [", 'require = ["splits == 3", "trees < 200"]\nhints = ['),
            "parameters",
            "only 3",
        ),
        (
            ('leaves = "splits",', 'leaves = "1 + splits",'),
            "traps.splits-for-leaves",
            "right answer",
        ),
        (('"2^splits"', '"1 * splits"'), "traps.splits-for-depth", "same as 'splits-for-leaves'"),
        (('{ leaves = "splits",', '{ leafs = "splits",'), "traps.splits-for-leaves", "no step"),
        (
            (', mistake = "counted the splits, not the leaves"', ""),
            "traps.splits-for-leaves",
            "Add mistake",
        ),
        ((PROMPT, "{ trees }"), "prompt", "Write {{ trees }}"),
        ((PROMPT, "{{ round(trees, 1) }}"), "prompt", "calc("),
        (("from = 2, to = 6", "from = 0.1, to = 0.9"), "parameters.splits", "smaller 'step'"),
        (("from = 2, to = 6", "from = 6, to = 2"), "parameters.splits", "Swap"),
        (("{ from = 2, to = 6 }", "[2, 6]"), "parameters.splits", "a table"),
        ((ANSWER, f'{ANSWER}\nrequire = ["1"]'), "steps.require", "above the first [table]"),
        (('"counted the', '"You counted the'), "traps.splits-for-leaves.mistake", "verb"),
        (('{ leaves = "splits",', '{ splits = "1",'), "traps.splits-for-leaves", "is a parameter"),
        (("answer = 400", "answer = 401"), "examples[1]", "gives 400, not 401"),
        (("= 300,", "= 301,"), "examples[1]", "gives 300, not 301"),
    ],
)
def test_a_fault_names_the_file_the_key_and_the_fix(edits, place, advice):
    bank_with(*edits)
    report = flat(run("check", "bank", fails=True).stdout)
    assert f"trees/leaves.toml: {place}".rstrip(": ") in report
    assert advice in report


DOUBLING = ['s0 = "9^900"', *(f's{i + 1} = "s{i} + s{i}"' for i in range(13))]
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
                "{% for f in [(1/2)['subs']] %}{{ f(1/2, '7') }}{% endfor %}",
                "{% for working in [1/2] %}{{ working.subs }}{% endfor %}",
                "{% for f in ['ab'['upper']] %}{{ f() }}{% endfor %}",
                "{{ '%9999999999d' is even }}",
                "{{ calc((1, 2)) }}",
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
        (ANSWER, "\n".join([*DOUBLING, 'answer = "s13 - s13"'])),
        ("title =", "x = " + "[" * 20_000 + "\ntitle ="),
        ("title =", "a" + ".a" * 40_000 + " = 1\ntitle ="),
        ("title =", "#" * 100_000 + "\ntitle ="),
        ("Leaves in", "\\u001b]0;Leaves in"),
    ],
    ids=lambda edits: edits[1][:40],
)
def test_a_hostile_bank_is_refused(edits):
    bank_with(*edits)
    limited = 'ulimit -v 2000000; ulimit -t 20; exec "$0" -m srmdrill generate -n 1 --bank bank'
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
    lms = etree.parse("pool.xml").xpath(
        "(//questiontext)[1]/text/text() | (//answer)[2]/feedback/text/text()"
    )
    for source in (Path("out/worksheet.html").read_text(), Path("out/key.html").read_text(), *lms):
        page = html.fromstring(source)
        assert markup in page.text_content()
        assert not page.xpath("//script")
    assert not any("$$" in source for source in lms)


def test_comparing_a_number_with_a_list_runs_no_code():
    """sympy would hand the text inside to `sympify`."""
    code = "open(chr(104), chr(119))"
    formula = (
        f"""(1/2 == ["{code}"]) + (trees == names("{code}")) + position([1/2, ["{code}"]], 1/2)"""
    )
    prose = f"{{{{ half == ('{code}',) }}}} {{{{ ('{code}',) in [half, trees / 7] }}}}"
    steps = f"half = '1/2'\nextra = '{formula}'\n{ANSWER}"
    bank_with(ANSWER, steps, PROMPT, prose + " {{ extra }}")
    assert generate("-n", 1, "--bank", "bank")[0]["prompt"].endswith("0 0 1")
    assert not Path("h").exists()


def test_an_irrational_step_does_not_spoil_a_whole_answer():
    steps = 'x = "ln(2^splits) / ln(2)"\nanswer = "floor(x) + ceil(x) + (x == splits) + x"'
    bank_with(ANSWER, steps)
    question = load_bank("bank")["trees/leaves"]
    assert all(question.at(trees=1, splits=p).answer == 3 * p + 1 for p in range(1, 60))


def test_a_fraction_is_asked_for_as_one():
    bank_with(ANSWER, 'answer = "leaves / 7"')
    variant = load_bank("bank")["trees/leaves"].at(trees=1, splits=2)
    assert variant.prompt.endswith("as a fraction.")
    assert variant.grade("3/7").verdict == "correct"


@pytest.mark.parametrize("name", ["trees/new.toml.txt", "trees/new.TOML", "top.toml"])
def test_a_file_that_would_be_overlooked_is_a_fault(name):
    bank_with()
    Path("bank", name).write_text(QUESTION.read_text())
    assert f"{name} this file is not read" in flat(run("check", "bank", fails=True).stdout)


TEXTS = """'["7", names("7")]'"""


@pytest.mark.parametrize(
    "edits",
    [
        (
            ANSWER,
            f"x = {TEXTS}\n{ANSWER}",
            "hints =",
            'closed.x = "1"\nhints =',
            "working.answer }",
            "closed.x }",
        ),
        (ANSWER, f"answer = {TEXTS}"),
        ('leaves = "splits + 1"', f"leaves = {TEXTS}"),
        ('{ leaves = "splits",', f"{{ answer = {TEXTS},"),
        ("hints =", f"bounds = [{TEXTS}, 1]\nhints ="),
        ("hints =", f"require = [{TEXTS}]\nhints ="),
        ("hints =", f"picture = {{ of = {TEXTS}, rows = ['x'] }}\nhints ="),
        ("from = 2, to = 6", f"draw = {TEXTS}"),
        ("from = 2, to = 6", f"draw = {TEXTS}, kind = 'list'"),
        ("from = 2, to = 6", f"from = {TEXTS}, to = 6"),
        ("from = 2, to = 6", "among = [1, '7']"),
        ("splits = 3", "splits = ['7']"),
    ],
)
def test_text_where_a_number_belongs_never_reaches_sympys_parser(edits, monkeypatch):
    parsed = []
    monkeypatch.setattr("sympy.parsing.sympy_parser.parse_expr", lambda *x, **_: parsed.append(x))
    bank_with(*edits)
    run("check", "bank", fails=True)
    assert parsed == []
