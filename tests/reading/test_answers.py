import math
import subprocess
import sys
from fractions import Fraction

import pytest
from conftest import BANK, SUBSETS, cases
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sympy import Float, Integer, Rational

from srmdrill import Unreadable, read_answer
from srmdrill.bank.selection import variants
from srmdrill.base.errors import FormulaError
from srmdrill.formula.evaluate import Scope, evaluate
from srmdrill.formula.language import Language
from srmdrill.formula.notations import LATEX, PLAIN, TYPST
from srmdrill.formula.numbers import show_number
from srmdrill.formula.show import show
from srmdrill.formula.tree import Number, op
from srmdrill.formula.working import Working
from srmdrill.reading import read_letter, read_names

NOTATIONS = (PLAIN, LATEX, TYPST)


def reading(text):
    try:
        value = read_answer(text)
    except Unreadable:
        return None
    return Fraction(value.p, value.q)


@pytest.mark.parametrize("name", ["typed-answers.jsonl", "typed-answers-more.jsonl"])
def test_labelled_answers(name):
    for case in cases(name):
        allowed = [Fraction(case["value"])] if "value" in case["expect"] else []
        allowed += [None] * ("refuse" in case["expect"])
        assert reading(case["text"]) in allowed, case


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("10+9+8+7 = 35", "left comes to 34"),
        ("1+10(11/2", "'(11/2' is never closed"),
        ("20*21)/2", "'20*21)' was never opened"),
        ("1+1,048,57", "'1,048,57'"),
        ("2^p", "'p' is a letter"),
        ("not 56", "what the answer is not"),
        ("at least 56", "bound"),
        ("55 or 56", "more than one"),
        ("56/0", "divides by zero"),
        ("half of 56", "'half'"),
        ("10+9+", "stops short"),
        ("1" + "+1" * 1000, "2,000 characters"),
        ("(" * 51 + "1" + ")" * 51, "50 deep"),
        ("10^1000", "1,000 digits"),
    ],
)
def test_a_refusal_says_why(text, reason):
    with pytest.raises(Unreadable) as refusal:
        read_answer(text)
    assert reason in str(refusal.value)


def test_values_at_the_limits_are_read():
    assert read_answer("9" * 1000) == 10**1000 - 1
    assert read_answer("(" * 50 + "7" + ")" * 50) == 7
    assert read_answer("1" + "+1" * 999) == 1000
    assert read_answer("1+2+...+1000000") == sum(range(1_000_001))


def test_huge_values_are_refused_under_a_memory_cap():
    script = """
import resource, srmdrill
srmdrill.read_answer("1+1")
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
for text in ["9^9^9^9", "100000000!", "(10^8)!", "C(10^12,10^11)", "1e999999999", "0.5^(10^12)",
             "exp(10^9)", "2^0+2^1+...+2^999999999", "(((99!)!)!)!", "1e-999999999"]:
    try:
        print(srmdrill.read_answer(text))
    except srmdrill.Unreadable:
        pass
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert result.stdout == b""


def leaves():
    whole = st.integers(-(10**7), 10**7).map(Fraction) | st.integers(0, 20).map(Fraction)
    return (whole | st.fractions(-1000, 1000, max_denominator=200)).map(
        lambda x: (Number(Rational(x.numerator, x.denominator)), x)
    )


def literal(n):
    return Number(Integer(n))


def branches(inner):
    """Trees, each with the value that Python's own fractions give it."""
    several, small = st.lists(inner, min_size=2, max_size=3), st.integers(0, 12)
    nonzero = inner.filter(lambda x: x[1])
    return st.one_of(
        several.map(lambda xs: (op("+", *(t for t, _ in xs)), sum(x for _, x in xs))),
        several.map(lambda xs: (op("*", *(t for t, _ in xs)), math.prod(x for _, x in xs))),
        inner.map(lambda x: (op("neg", x[0]), -x[1])),
        inner.map(lambda x: (op("floor", x[0]), Fraction(math.floor(x[1])))),
        inner.map(lambda x: (op("ceil", x[0]), Fraction(math.ceil(x[1])))),
        st.builds(lambda a, b: (op("/", a[0], b[0]), a[1] / b[1]), inner, nonzero),
        st.builds(lambda a, n: (op("^", a[0], literal(n)), a[1] ** n), nonzero, st.integers(-2, 3)),
        small.map(lambda n: (op("factorial", literal(n)), Fraction(math.factorial(n)))),
        st.builds(
            lambda n, k: (op("binomial", literal(n), literal(k)), Fraction(math.comb(n, k))),
            st.integers(0, 20_000),
            small,
        ),
    )


@settings(max_examples=500)
@given(st.recursive(leaves(), branches, max_leaves=8))
def test_any_printed_formula_reads_back(pair):
    tree, value = pair
    assume(abs(value.numerator) < 10**200 and value.denominator < 10**200)
    for notation in NOTATIONS:
        assert reading(show(tree, notation)) == value, show(tree, notation)


@given(st.fractions(), st.booleans())
def test_any_printed_number_reads_back(value, grouped):
    assert (
        reading(show_number(Rational(value.numerator, value.denominator), grouped=grouped)) == value
    )


def test_the_working_of_every_family_reads_back():
    for variant in variants(BANK, SUBSETS, 400, 1):
        case = variant.case
        for traps, value in [((), case.answer), *(((t,), x) for t, x in case.traps.items())]:
            if not isinstance(value, frozenset):
                scope = case.working(*traps)
                working = Working(scope, variant.question.wording.symbols)
                tree = working.numbers(scope.formulas["answer"], case.answers.spec.places)
                assert {read_answer(show(tree, notation)) for notation in NOTATIONS} == {value}


FRAGMENTS = r"""
0 1 7 56 024 , . ... + - * / ^ ! % ( ) { } = e x c C( \frac \binom ½ ² sqrt ln of is one million
""".split()
texts = st.text() | st.lists(st.sampled_from([*FRAGMENTS, " "]), max_size=14).map("".join)


@settings(max_examples=1500)
@given(texts)
def test_any_text_gives_a_value_or_a_refusal(text):
    assert isinstance(reading(text), Fraction | None)
    assert BANK["budget/feasible"].at(p=7, q=3, n=6, budget=20).grade(text).feedback


@given(
    st.integers(2, 10**6), st.sampled_from("not half million squared minus twice double".split())
)
def test_a_word_that_changes_the_number_is_never_skipped(n, word):
    for text in (f"{word} {n}", f"{n} {word}", f"I think it's {word} {n} models", f"{n} ({word})"):
        assert reading(text) != n


@settings(max_examples=500)
@given(texts)
def test_any_formula_gives_a_value_or_a_fault(text):
    try:
        value = evaluate(Language().compile(text, ()), Scope({}, {}))
    except FormulaError:
        return
    assert isinstance(value, Rational | Float | str | tuple | frozenset)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("X1, X3", "X1 X3"),
        ("x3 and x1", "X1 X3"),
        ("{X1,X3}", "X1 X3"),
        ("X₁ + X₃.", "X1 X3"),
        ("x1x3", "X1 X3"),
        ("$X_1, X_{3}$", "X1 X3"),
        ("forward only", "forward"),
        ("Forwards selection", "forward"),
        ("none", ""),
        ("None of them", ""),
        ("{}", ""),
        ("all", "X1 X2 X3 forward"),
    ],
)
def test_sets(text, names):
    assert read_names(text, ["X1", "X2", "X3", "forward"]) == set(names.split())


@pytest.mark.parametrize(
    "text", ["X9", "", "not X1", "X1 or X2", "all but X1", "none, X1", "X1-X3", "1, 3"]
)
def test_sets_that_are_refused(text):
    with pytest.raises(Unreadable):
        read_names(text, ["X1", "X2", "X3"])


def test_letters():
    texts = ["a", "(B)", "c.", "The answer is D", "Ｅ", "f", "a or b", "ab", "5"]
    assert list(map(read_letter, texts)) == [*((i, "") for i in range(5)), *[None] * 4]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1048576 (about 1 million)", 1048576),
        ("3 *100* 100", 30000),
        ("B - F = -11", -11),
        ("R² = 0.5", Fraction(1, 2)),
        ("31:1", 31),
        ("79 because 1 + 12*13/2 = 79", 79),
        (r"\begin{aligned} 1+36 &= 30+7 \\ &= 37 \end{aligned}", 37),
        ("968 less fits", 968),
        ("Answer: -6", -6),
        ("ceil(ln(125)/ln(5))", 3),
        ("1/3^60", Fraction(1, 3**60)),
    ],
)
def test_answers_that_invite_a_misreading(text, value):
    assert reading(text) == value


@pytest.mark.parametrize(
    "text",
    [
        *(
            "Answer - 56",
            "it exceeds 56",
            "- 79 models",
            "answer-56",
            "1+4+...+10",
            "10+...+4+1",
            "2+4+...+64",
            "1+2+...+32+64",
        ),
        *(
            "1024 less the null model",
            "ln 2^3",
            "1/2 million",
            "SUM(10,9)",
            "sum(10,100)",
            "(10,3)",
        ),
        *(
            "ln 64",
            "10₂",
            "①",
            "\u202e65",
            "255 256",
            "twenty and one",
            "3: 1",
            "10 (11)",
            "(2) 56",
        ),
    ],
)
def test_lookalikes_are_refused(text):
    assert reading(text) is None


def test_listed_names_win_over_the_readers_own_words():
    assert read_names("null", ["null", "all", "L1norm"]) == {"null"}
    assert read_names("all", ["null", "all", "L1norm"]) == {"all"}
    assert read_names("l1norm, all", ["null", "all", "L1norm"]) == {"L1norm", "all"}
    assert read_names("a and b", "ABC") == {"A", "B"}
    for text, names in (("a model with B", "ABC"), ("all stepwise", ["forward"]), ("A != B", "AB")):
        with pytest.raises(Unreadable):
            read_names(text, names)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("zero", 0),
        ("ninety-nine", 99),
        ("a hundred and five", 105),
        ("twelve hundred", 1200),
        ("one million, forty-eight thousand, five hundred and seventy six", 1_048_576),
        ("two point zero five million", 2_050_000),
        ("three point twenty-five", Fraction(13, 4)),
        *((text, None) for text in ("twenty thirty", "five six", "ten one", "one hundred zero")),
        *((text, None) for text in ("one thousand twelve hundred", "two thousand three thousand")),
    ],
)
def test_number_words(text, value):
    assert reading(text) == value
