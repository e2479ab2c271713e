"""Everyone in a set has the same tasks, the same room to work in and the same number of pages."""

import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pypdfium2
import pytest
from conftest import BANK, POOLS, family, flat, run
from test_worksheets import BLANK, contents, letters, make, pages, text_of

from srmdrill.bank.slots import Slot
from srmdrill.paper import print_run
from srmdrill.paper.dealing import Deal
from srmdrill.paper.keyfile import FORMAT, Key
from srmdrill.paper.outline import FORMATS, Outline

MD = "--format", "md"
ONE_NUMBER = "[parameters]\nn = { from = 1, to = 99 }\n"
ANSWER_IS_LISTED = {"diagnostics/plot", "shrinkage/paths"}


def listed(id):
    parameters = BANK.spec(id).parameters.items()
    return ["form"] if id in POOLS else [x for x, y in parameters if y.among and not y.hidden]


def column(sheets, name, i=0):
    return [sheet["questions"][i]["parameters"][name] for sheet in sheets]


def plan(*questions):
    Path("p.toml").write_text("".join(f"[[question]]\n{each}\n" for each in questions))
    return "--plan", "p.toml"


@pytest.mark.parametrize("id", [*filter(listed, BANK)])
def test_every_family_sets_a_class_one_task_and_neighbours_other_answers(id):
    deal = Deal(BANK, Key(FORMAT, [], seed=1), Outline([Slot(id)]), [None] * 4)
    variants = [each[0] for each in deal.family(id)]
    tasks = {tuple(x.parameters[name] for name in listed(id)) for x in variants}
    assert len(tasks) == 1 or id in ANSWER_IS_LISTED
    assert all(a.answer != b.answer for a, b in pairwise(variants))


@pytest.mark.parametrize("seed", range(6))
def test_a_value_that_settles_the_answer_is_never_shared(seed):
    parameters = "[parameters]\nn = { from = 1, to = 99 }\nk = { among = [0, 0, 1, 2] }\n"
    family(parameters + '[steps]\nanswer = "n * k"', id="t/some")
    family(parameters.replace("0, 0", "5, 6") + '[steps]\nanswer = "k"', id="t/all")
    sheets = make("t/some", "t/all", "--bank", "bank", "--versions", 12, "--seed", seed, *MD)
    assert {*column(sheets, "k")} in ({1}, {2})
    assert len({*column(sheets, "k", 1)}) > 2


def test_later_sheets_have_the_sets_tasks_unless_they_vary():
    for seed in range(3):
        (first,) = make("multiple/output", "-n", 1, "--seed", seed, *MD, "--force")
        make("--add", "--versions", 6)
        sheets = make("--make-up", first["code"])
        assert [len({*column(sheets, name)}) for name in ("task", "withheld")] == [1, 1]
    make("multiple/output", "-n", 1, "--seed", 1, *MD, "--force", "--vary-tasks")
    assert {*column(make("--add", "--versions", 20), "withheld")} == {0, 1}


def test_a_plan_pins_a_number_a_task_a_form_and_a_level():
    asked = plan(
        'from = "forward/to-size"\npin = { p = 12 }',
        'from = "multiple"\npin = { task = "remove", withheld = 1 }',
        'from = "trees"\npin.form = "four"',
        'from = "simple"\nlevel = 3',
    )
    make(*asked, "--versions", 5, "--seed", 1, "--vary-tasks", *MD)
    sheets = make("--add", *asked, "--versions", 6)
    assert {*column(sheets, "p")} == {12}
    assert len({x["questions"][0]["answer"] for x in sheets}) > 3
    assert {*column(sheets, "task", 1), *column(sheets, "withheld", 1)} == {"remove", 1}
    assert {len(x["questions"][2]["statements"]) for x in sheets} == {4}
    assert {x["questions"][3]["level"] for x in sheets} == {3}


def test_an_export_keeps_a_plans_pins():
    family(
        ONE_NUMBER + 'k = { from = 1, to = 99 }\n[steps]\nanswer = "n + k"',
        "Add {{ n }} to k={{ k }}.",
    )
    asked = plan('from = "t/q"\npin.k = 7', 'from = "t/q"\npin.k = 8')
    run("export", "moodle", *asked, "--bank", "bank", "--variants", 4, "-o", "q.xml")
    assert [Path("q.xml").read_text().count(f"k={k}.") for k in (7, 8)] == [4, 4]


@pytest.mark.parametrize("batch", [2, 400])
@pytest.mark.parametrize("duplex", [[], ["--duplex"]])
def test_sheets_have_equal_pages_however_long_their_questions(batch, duplex, monkeypatch):
    monkeypatch.setattr(print_run, "_BATCH", batch)
    prompt = "Take {{ n }}. {% if n > 50 %}" + "Go on for a line.\n\n" * 30 + "{% endif %}"
    family('[parameters]\nn = { from = 1, to = 99 }\n[steps]\nanswer = "n"', prompt)
    sheets = make("--bank", "bank", "-n", 3, "--versions", 12, "--seed", 1, *duplex)
    printed, size = pages("out/worksheet.pdf"), 4 if duplex else 3
    assert len(printed) == 12 * size
    assert printed.count(BLANK) > 12 * bool(duplex)
    for i, sheet in enumerate(sheets):
        own = [page for page in printed[i * size : (i + 1) * size] if page != BLANK]
        for number, page in enumerate(own, 1):
            assert f"Sheet {sheet['code']} Page {number} of {len(own)}" in page


def gap(*lines):
    """Measure how far the answer's box is below the top of the page, in centimetres."""
    make(*plan("\n".join(lines)), "--bank", "bank", "--force")
    page = pypdfium2.PdfDocument("out/worksheet.pdf")[0]
    text = page.get_textpage()
    start, end = (text.get_charbox(text.search(x).get_next()[0])[1] for x in ("Find it", "Answer"))
    return (start - end) * 2.54 / 72


def test_room_to_work_in_follows_points_and_stages():
    steps = ONE_NUMBER + '[steps]\na = "n + 1"\nb = "2 * a"\nanswer = "b + 3"\n'
    family(steps, id="t/short")
    family(steps + '[stages]\na = "the first"\nb = "the second"', id="t/long")
    none = gap('from = "t/short"', "points = 2", "room = 0")
    rooms = [
        gap(f'from = "t/{x}"', f"points = {y}") - none
        for x, y in (("short", 2), ("long", 2), ("long", 5), ("long", 100))
    ]
    assert rooms == pytest.approx([2.4, 4, 6.4, 10], abs=0.05)


@pytest.mark.parametrize("format", FORMATS)
def test_the_key_can_show_the_questions(format):
    family(
        '[parameters]\nn = { from = 1, to = 99 }\n[steps]\nanswer = "n"', "Copy out {{ n }} now."
    )
    asked = "--bank", "bank", "-n", 2, "--versions", 2, "--choice", "--format", format, "--force"
    for option in ([], ["--questions-in-key"]):
        sheets = make(*asked, *option)
        key = letters(text_of(Path(f"out/key.{format}")))
        for question in (x for sheet in sheets for x in sheet["questions"]):
            shown = letters(question["prompt"] + "A" + question["choices"][0])
            assert (shown in key) == bool(option)
    refused = run("worksheet", "--questions-in-key", "--grid-only", "-o", "other", fails=True)
    assert "Leave --grid-only out" in flat(refused.stderr)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_make_the_same_set_as_one_process(method):
    """The folder's name says how many cores there are."""
    script = (
        "import sys; from srmdrill.base import cores; from srmdrill.cli import run\n"
        "cores._usable_cores = lambda: int(sys.argv[-1])\n"
        f"cores._start_method = lambda: {method!r}\n"
        "cores.WORTHWHILE_SECONDS = {'fork': 0, 'spawn': 0}; run()"
    )
    for cores in "12":
        for more in (["--exam", "-n", "3", "forward", "--seed", "1"], ["--add"]):
            versions = "3" if more[1:] else "5"
            command = "worksheet", *more, "--format", "html", "--versions", versions, "-o", cores
            subprocess.run([sys.executable, "-c", script, *command], check=True)
    one, two = ({path.name: x for path, x in contents(each).items()} for each in "12")
    assert one == two
