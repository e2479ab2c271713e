"""The short ways to round and to raise agree with Python's own exact arithmetic."""

from fractions import Fraction
from math import floor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from srmdrill.formula.numbers import TYPES, exact, fraction, inexact, power, rounded, show_number

NUDGES = st.sampled_from([0, 1, -1]).flatmap(
    lambda sign: st.integers(1, 20).map(lambda digits: Fraction(sign, 10**digits))
)


@given(st.integers(-(10**14), 10**14), NUDGES, st.integers(0, 14), st.booleans())
def test_rounding_near_a_half_and_away_from_it(halves, nudge, places, is_float):
    scaled = Fraction(halves, 2) + nudge
    units = floor(abs(scaled) + Fraction(1, 2)) * (-1 if scaled < 0 else 1)
    value = exact(scaled / 10**places)
    value = inexact(value) if is_float else value
    assert fraction(rounded(value, places)) == Fraction(units, 10**places)
    assert Fraction(text := show_number(value, places)) == Fraction(units, 10**places)
    assert text.startswith("-") == (units < 0)


@given(st.fractions(-50, 50, max_denominator=9).filter(bool), st.integers(-9, 9))
def test_whole_powers(base, exponent):
    found = power(exact(base), exact(exponent))
    assert type(found) in TYPES and fraction(found) == base**exponent
    assert float(power(inexact(exact(base)), exact(exponent))) == pytest.approx(base**exponent)
