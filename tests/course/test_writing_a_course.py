"""An author's own course: what it prints, and what `check` finds in it."""

import json
from pathlib import Path

import pytest
from conftest import flat, run

from srmdrill import load_bank
from srmdrill.bank.checking import check_sections, section_faults

QUESTION = """format = 2
title = "Double it"
prompt = "What is twice {{ n }}?"
solution = "{{ working.answer }}"
parameters.n = { from = 3, to = 90 }
steps.answer = "2 * n"
"""
FIRST = """format = 2
title = "Doubling"
topic = "t"
teaches = ["t/double"]
questions = ["t/double"]
text = "A {{ term('Twin-Sums') }} of {{ n }} is {{ worked.twice }}. Noise: {{ noise }}."
values = { n = 21, twice = "2 * n", noise = "round(normal(0, 1), 6)" }
symbols = { n = "n", twice = "d" }
terms."twin sum" = { means = "Twice `n`.", also = ["TS"] }
"""
SECOND = """format = 2
title = "Again"
topic = "t"
text = "Two twin sums make a {{ term('long twin sum') }}."
terms."long twin sum" = "Four times."
"""


def write(first=FIRST, second=SECOND, order='["first", "second"]'):
    files = {"t/double": QUESTION, "_course/first": first, "_course/second": second}
    for name, text in (files | {"bank": f"format = 2\ncourse.Start = {order}"}).items():
        (path := Path("mine", f"{name}.toml")).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def faults(**changes):
    write(**changes)
    return " | ".join(map(str, check_sections(load_bank("mine"))))


def test_a_sound_course_passes_and_always_prints_the_same():
    assert faults() == ""
    assert run("check", "mine").exit_code == 0
    text = run("learn", "first", "--bank", "mine").stdout
    assert "A Twin-Sums of 21 is d = 2n = 2 × 21 = 42." in flat(text)
    assert "What is twice" in text
    assert run("learn", "ts", "--bank", "mine").stdout == text
    write(first=f"{FIRST}seed = 1")
    assert run("learn", "first", "--bank", "mine").stdout != text


def test_an_abbreviation_counts_only_in_capitals():
    assert faults(first=FIRST.replace('"A {{', '"Cross the ts.\\n\\nA {{')) == ""


def test_the_course_as_json():
    write()
    listed = json.loads(run("learn", "--json", "--bank", "mine").stdout)
    assert [(x["id"], x["topic"], x["title"], x["teaches"]) for x in listed] == [
        ("first", "t", "Doubling", ["t/double"]),
        ("second", "t", "Again", []),
    ]


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"order": '["second", "first"]'}, "uses 'twin sum' before first defines it"),
        ({"first": FIRST.replace('"A {{', '"See a TS.\\n\\nA {{')}, "uses 'twin sum' before"),
        ({"first": FIRST.replace("Noise", "Long twin-sums")}, "uses 'long twin sum' before"),
        ({"second": SECOND.replace("term(", "count(1, ")}, "never defines 'long twin sum'"),
        ({"second": f'{SECOND}terms.ts = "Again."'}, "first defines 'ts' already"),
        ({"second": f'{SECOND}teaches = ["t/double"]'}, "'t/double' is listed twice"),
        ({"second": f'{SECOND}teaches = ["t/doubel"]'}, "Did you mean t/double?"),
        ({"second": f'{SECOND}questions = ["t/double"]'}, "does not teach 't/double'"),
        ({"second": f'{SECOND}formulas = ["Slope"]'}, "t has no 'Slope'"),
        ({"second": SECOND.replace('"t"', '"u"')}, "there is no topic 'u'"),
        ({"second": f'{SECOND}values.a = "1 / 0"'}, "_course/second.toml: values.a"),
        ({"second": f'{SECOND}values.a = "b"'}, "'b' is not a parameter or an earlier step"),
        ({"order": '["second"]'}, "t/double.toml: no section teaches it"),
        ({"order": '["first"]'}, "_course/second.toml: no chapter has this section"),
        ({"order": '["first", "second", "third"]'}, "there is no file _course/third.toml"),
        ({"order": '["first", "second", "first"]'}, "'first' is in the course twice"),
        ({"order": '["../t/double"]'}, "bank.toml: course"),
    ],
)
def test_faults(changes, fault):
    assert fault in faults(**changes)


@pytest.mark.parametrize(
    "command", [["progress"], ["learn", "second"], ["learn", "glossary"], ["search", "long"]]
)
@pytest.mark.parametrize(
    ("second", "fault"),
    [
        (SECOND.replace('"t"', '"u"'), "there is no topic 'u'"),
        (f'{SECOND}formulas = ["Slope"]', "t has no 'Slope'"),
    ],
)
def test_a_course_that_was_never_checked_names_its_fault(command, second, fault):
    write(second=second)
    assert fault in flat(run(*command, "--bank", "mine", fails=True).output)


def test_joined_courses_are_checked_apart():
    write(second=f'{SECOND}terms.claim = "A demand."\nteaches = ["forward/to-size"]')
    bank = load_bank(["builtin", "mine"])
    assert section_faults(bank, "least-squares") == []
    assert "no family or idea 'forward/to-size'" in str(*section_faults(bank, "second"))


def test_a_section_uses_its_own_topic_when_another_bank_has_one_of_that_name():
    first = FIRST.replace("2 * n", "double(n)").replace("t/", "simple/") + 'formulas = ["Mine"]'
    write(first=first.replace('"t"', '"simple"'), order='["first"]')
    Path("mine/t/_topic.toml").write_text(
        'format = 2\nformulas.Mine = "d = 2 * n"\nfunctions."double(x)" = "2 * x"'
    )
    Path("mine/t").rename("mine/simple")
    text = flat(run("learn", "first", "--bank", "builtin", "--bank", "mine").stdout)
    assert "= 42." in text
    assert "Mine: d = 2n" in text


def test_a_formula_that_no_section_teaches_is_found_and_shown():
    write(order="[]")
    Path("mine/t/_topic.toml").write_text('format = 2\nformulas.Slope = "b = 2 * n"')
    (found,) = json.loads(run("search", "slope", "--json", "--bank", "mine").stdout)
    assert "Slope: b = 2n" in flat(run("learn", found["lesson"], "--bank", "mine").stdout)


@pytest.mark.parametrize("suffix", ["html", "md", "pdf"])
def test_an_authors_text_stays_text_in_the_book(suffix):
    import pypdfium2

    title = "<b>#panic()*x*"
    write(first=FIRST.replace("Doubling", title))
    assert run("learn", "-o", f"book.{suffix}", "--bank", "mine").exit_code == 0
    if suffix == "pdf":
        pages = pypdfium2.PdfDocument("book.pdf")
        assert title in "".join(x.get_textpage().get_text_range() for x in pages)
    else:
        assert "&lt;b&gt;" in (text := Path(f"book.{suffix}").read_text())
        assert title not in text


def test_a_bank_without_a_course_writes_no_book():
    write()
    Path("mine/bank.toml").unlink()
    assert "has no course" in run("learn", "-o", "book.pdf", "--bank", "mine", fails=True).output
    assert not Path("book.pdf").exists()


def test_segments_and_a_shared_scale_show_in_every_form():
    figure = (
        "plot(points([1, 3], [4, 6]), segments([3, 1], [6, 4], [3, 1], [2, 5]), y_span=[0, 50])"
    )
    write(second=SECOND.replace("Two twin sums make a", "{{ " + figure + " }}"))
    text = run("learn", "second", "--bank", "mine").stdout
    assert "50 ┤" in text
    assert ":" in text
    run("learn", "second", "-o", "second.html", "--bank", "mine")
    assert "next two of (3, 6); (3, 2); (1, 4); (1, 5)." in Path("second.html").read_text()
