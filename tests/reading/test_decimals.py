import math
from decimal import Decimal

import pytest
from conftest import BANK, cases
from hypothesis import given
from hypothesis import strategies as st

from srmdrill import Unreadable
from srmdrill.grading.grader import grade
from srmdrill.grading.record import Record
from srmdrill.reading import read_number


def reading(text, unit=""):
    try:
        return float(read_number(text, unit=unit, rounds=True))
    except Unreadable:
        return None


@pytest.mark.parametrize("name", [f"typed-decimals{x}.jsonl" for x in ("", "-more", "-everyday")])
def test_labelled_decimals(name):
    for case in cases(name):
        allowed = [pytest.approx(float(case["value"]), rel=1e-8)] if "value" in case else []
        allowed += [None] * ("refuse" in case["expect"])
        assert reading(case["text"], case.get("unit", "")) in allowed, case


@pytest.mark.parametrize(
    ("text", "advice"),
    [("log(2)", "Use ln"), ("($1,250)", "with its sign"), ("half of 3", "value that you mean")],
)
def test_a_refusal_keeps_what_matters(text, advice):
    with pytest.raises(Unreadable, match=advice):
        read_number(text, rounds=True)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("83 df", 83),
        ("SSE/(n-2) = 14.2", 14.2),
        ("2.31, fail to reject H0", 2.31),
        ("1/4 or 25%", 0.25),
        ("4.7*e - 4", pytest.approx(4.7 * math.e - 4)),
        ("x = 3, y = 3.2", None),
        ("MSE = 4.1; RMSE = 4.08", None),
        ("4.7e - 4", None),
        ("0.8 or 0.84", None),
        ("15 or 15%", None),
        ("68 squared errors", 68),
        ("68 squared residuals", None),
        ("17 squared dollars", None),
        ("8 squared is 64", 64),
        ("1 - R^2 = 0.16", None),
        ("x + x = 6", None),
        ("y*thousand = 6", None),
    ],
)
def test_only_one_value_is_ever_meant(text, value):
    assert reading(text) == value


def test_a_percentage_is_right_where_one_is_asked_for():
    # 100 (e^-0.214 - 1) = -19.27, and the mean of 10%, -5% and 4% is 3%.
    effect = BANK["multiple/log-effect"].at(b=-0.107, step=2)
    errors = BANK["walk/holdout"].at(actual=[100, 80, 50], forecast=[90, 84, 48], measure="mpe")
    assert effect.grade("-19.27%").verdict == errors.grade("3%").verdict == "correct"
    assert effect.grade("-1927%").verdict == errors.grade("300%").verdict == "wrong"


@given(st.integers(2, 999), st.integers(2, 999), st.integers(3, 6))
def test_rounded_middles_agree_and_a_slip_does_not(a, b, digits):
    root, log, value = math.sqrt(a), math.log(b), math.sqrt(a) / math.log(b)
    work = f"t = √{a}/ln({b}) = {root:#.{digits}g}/{log:#.{digits}g}"
    assert reading(f"{work} = {value:.4f}") == float(f"{value:.4f}")
    assert reading(f"{work} = {value * 1.03:.4f}") is None


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("-4.170", "20-24.170", "-4.17"),
        ("-4.170", "it is 20-24.170 dollars", "-4.17"),
        ("-4.170", "20.5-24.5", "-4"),
        ("4.170", "20-24.170", "-4.17"),
        ("4.170", "4.1-4.2", None),
    ],
)
def test_a_difference_is_read_where_a_range_makes_no_sense(key, text, value):
    traps = {"reversed": str(-Decimal(key))}
    record = Record("a/b", {}, "", key, traps, "", "number", places=3, unit="thousands")
    assert grade(record, text).value == value


@pytest.mark.parametrize("text", ["-1E-7", "−1e−07", "-1.0E-7", "b1 = -1E-7", "1E-7-2E-7"])
def test_a_spreadsheets_exponent_is_read_with_both_signs(text):
    record = Record("a/b", {}, "", "-0.0000001", {}, "", "number", places=7)
    assert grade(record, text).verdict == "correct"
