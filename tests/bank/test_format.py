"""What a bank can say: kinds of answer, scopes, areas, markup, and several banks at once."""

from itertools import islice
from pathlib import Path
from random import Random

import pytest
from conftest import BANK, CALCULATIONS, POOLS, family, flat, generate, run, run_json
from msgspec.structs import replace

from srmdrill import load_bank
from srmdrill.bank.selection import select
from srmdrill.grading.grader import grade

COUNT = 'parameters.a = { from = 2, to = 30 }\nsteps.answer = "2 * a"\n'
DECISION = """
option = "`t = {{ places(answer[0], 2) }}`, so {{ answer[1] }}"
options = "[[t, 'reject'], [t, 'keep'], [t / 2, 'keep'], [2 * t, 'reject'], [3 * t, 'reject']]"
parameters.b = { from = 1, to = 9, step = 0.1 }
[steps]
t = "b / 3"
critical = "2"
answer = "[t, if(t > critical, 'reject', 'keep')]"
[traps]
one-tail = { critical = "1.6", mistake = "used `t_(0.95)`" }
"""


def test_an_option_is_a_number_with_a_decision():
    variant = family(DECISION).at(b=5.5)
    record = variant.summary
    assert (record.kind, record.answer, len(record.choices)) == ("option", "t = 1.83, so keep", 5)
    assert record.traps == {"one-tail": "t = 1.83, so reject"}
    for typed in (record.answer, record.letter.lower(), "T=1.83, so keep."):
        assert variant.grade(typed).verdict == "correct"
    assert variant.grade("t = 1.83, so reject").traps == ["one-tail"]
    assert variant.grade("1.83").verdict == "unreadable"


def test_names_that_are_letters_do_not_collide_with_the_choices():
    rest = """names = ["A", "B", "C"]\nparameters.a = { from = 1, to = 30 }
    steps.answer = "names(if(a > 20, 'A', ''), if(10 < a < 25, 'B', ''), if(a < 15, 'C', ''))" """
    for variant in islice(family(rest).endless(Random(1), (), True), 90):
        for letter, choice in zip("ABCDE", variant.choices, strict=True):
            assert variant.grade(letter).value == variant.grade(choice).value == choice
    printed = replace(variant.record, answer="B", choices=("B", "A", "C", "none", "A, B"))
    assert [grade(printed, x).verdict for x in ("B", "(A)")] == ["unreadable", "correct"]


def test_markup_is_read_from_format_2_on():
    prompt = "`x_i` and\n- one\n- two"
    assert family(COUNT, prompt).at(a=1).prompt == "xᵢ and\n\n  • one\n  • two"
    assert family(COUNT, prompt, format=1).at(a=1).prompt == "`x_i` and - one - two"


def test_a_format_1_question_reads_no_markup_in_what_it_shares():
    Path("bank").mkdir()
    Path("bank/bank.toml").write_text('phrases.x = "`x_i`"\ntraps.half.mistake = "took `a / 2`"')
    rest = COUNT + 'traps.half.answer = "a"\ntraps.own = { answer = "0", mistake = "`b_1`" }'
    old, new = (family(rest, "{{ x }}.", format=n, id=f"t/q{n}").at(a=1).record for n in (1, 2))
    assert (old.prompt, *old.mistakes.values()) == ("`x_i`.", "took `a / 2`", "`b_1`")
    assert (new.prompt, *new.mistakes.values()) == ("xᵢ.", "took a/2", "b₁")
    assert (old.skills, new.skills) == (["half", "own"], ["half", "t/own"])


@pytest.mark.parametrize(
    ("topic", "question", "shown", "is_fault"),
    [
        ("", 2, "`x_i`", True),
        ("", 1, "`x_i`", False),
        ("format = 1", 2, "`x_i`", False),
        ("format = 2", 2, "xᵢ", False),
    ],
)
def test_markup_in_a_topic_that_forgot_its_format_is_a_fault(topic, question, shown, is_fault):
    family(COUNT, format=question)
    Path("bank/t/_topic.toml").write_text(f'{topic}\nlesson = "Take `x_i`."')
    assert f"Take {shown}." in run("learn", "t", "--bank", "bank").stdout
    report = flat(run("check", "bank", fails=is_fault).stdout)
    assert ("Start with: format = 2" in report) == is_fault


@pytest.mark.parametrize(("view", "report"), [("named", "shows n again"), ("working", "No faults")])
def test_a_symbol_that_would_be_shown_twice_is_a_fault(view, report):
    family(COUNT + 'symbols.answer = "n"', solution=f"So `n` = {{{{ {view}.answer }}}}.")
    assert report in flat(run("check", "bank", fails=view == "named").stdout)


@pytest.mark.parametrize("command", ["times", "theta", "neq", "text{x}"])
def test_latex_in_double_quotes_is_not_mangled_and_is_a_fault(command):
    family(COUNT, "a LATEX b", format=1)
    path = Path("bank/t/q.toml")
    path.write_text(path.read_text().replace("LATEX", f"\\{command}"))
    assert load_bank("bank")["t/q"].at(a=1).prompt == f"a \\{command} b"
    assert "LaTeX is not read" in flat(run("check", "bank", fails=True).stdout)


def test_a_topics_own_traps_phrases_and_parameters_stay_in_it():
    for topic in ("one", "two"):
        Path("bank", topic).mkdir(parents=True)
        Path("bank", topic, "_topic.toml").write_text(
            f'format = 2\nphrases.hello = "{topic}"\ntraps.intercept.mistake = "erred in {topic}"\n'
            f"parameters.a = {{ max = {99 if topic == 'one' else 999} }}"
        )
        traps = 'traps.intercept.answer = "a"\ntraps.last-step.answer = "3 * a"'
        family(COUNT + traps, "{{ hello }}", id=f"{topic}/q")
    bank = load_bank("bank")
    one, two = bank["one/q"].at(a=5).record, bank["two/q"].at(a=500).record
    assert (one.prompt, two.mistakes["intercept"]) == ("one", "erred in two")
    assert (
        [*map(one.skill_name, one.traps)]
        == [*bank.skills("one/q")]
        == ["one/intercept", "last-step"]
    )
    assert [*select(bank, ["trap:two/intercept"])] == ["two/q"]
    assert len(select(bank, ["trap:intercept"])) == len(select(bank, ["trap:last-step"])) == 2
    assert "from 0 to 99" in run("solve", "one/q", "a=500", "--bank", "bank", fails=True).stderr


def test_several_banks_load_together():
    family(COUNT, folder="mine")
    both = ["--bank", "builtin", "--bank", "mine"]
    assert {each["id"] for each in run_json("list", *both)} == {*BANK, "t/q"}
    assert generate("t", "-n", 1, *both)[0]["area"] is None
    family(COUNT, folder="theirs")
    clash = run("list", "--bank", "mine", "--bank", "theirs", fails=True).stderr
    assert "mine and theirs both have t/q" in clash
    family(COUNT, folder="theirs", id="select/BIC")
    clash = run("worksheet", "--bank", "builtin", "--bank", "theirs", "-o", "out", fails=True)
    assert "builtin and theirs both have select/BIC" in clash.stderr


def test_areas_groups_and_kinds_select():
    listed = run_json("list")
    for area in BANK.areas:
        ids = [each["id"] for each in listed if each["area"] == area]
        assert not ids or [*select(BANK, [area])] == ids
    assert [each["id"] for each in listed if each["area"] is None] == BANK.ids("halving")
    assert [*select(BANK, ["kind:concept"])] == POOLS
    assert {*select(BANK, ["shrinkage", "forward", "kind:calculation"])} == {
        id for id in CALCULATIONS if id.startswith(("shrinkage/", "forward/"))
    }
    counts = select(BANK, ["fit-counts"])
    assert {"forward/to-size", "cost/flat", "budget/feasible"} <= {*counts}
    assert not {"select/cp", *POOLS} & {*counts}


def test_check_takes_selectors():
    family(COUNT)
    Path("bank/t/broken.toml").write_text(Path("bank/t/q.toml").read_text().replace("2 * a", "b"))
    assert "No faults in 1 question" in run("check", "bank", "t/q").stdout
    assert "t/broken" in run("check", "--bank", "bank", "t", fails=True).stdout


def test_a_value_that_is_not_needed_need_not_be_given():
    family(COUNT + 'parameters.noise = { draw = "a + between(1, 9)" }', "{{ a }} {{ noise }}")
    assert (
        run_json("grade", "t/q", "a=500", "--answer", 1000, "--bank", "bank")["verdict"]
        == "correct"
    )


def test_an_answer_that_rounding_spoils_is_a_fault():
    family(
        "places = 6\nparameters.a = { from = 1000, to = 2000 }\n"
        'steps.answer = "sqrt(a + 1) - sqrt(a)"'
    )
    assert "moves the answer by over 1%" in flat(run("check", "bank", fails=True).stdout)


WORDS = "alpha beta gamma delta epsilon zeta eta theta".split()


@pytest.mark.parametrize(
    ("size", "true", "false", "message"),
    [
        (8, "{} goes up.", "{} goes down", "No faults"),
        (4, "{} goes up.", "{} goes down", "only 4"),
        (8, "{} goes up, in the usual run of things.", "{} goes down", "true wordings are longer"),
        (8, "{} tends upward.", "{} always falls.", "mark the false wordings"),
        (8, "{} goes up.", "It all goes down", "repeats a wording"),
    ],
)
def test_check_reports_a_pool_that_is_small_lopsided_or_repeats(size, true, false, message):
    ideas = "".join(
        f'ideas.{x} = {{ true = "{true.format(x)}", false = "{false.format(x)}", why = "So." }}\n'
        for x in WORDS[:size]
    )
    Path("bank/t").mkdir(parents=True)
    Path("bank/t/q.toml").write_text(f'format = 2\ntitle = "T"\nsource = "A book"\n{ideas}')
    assert message in flat(run("check", "bank", fails=message != "No faults").stdout)
