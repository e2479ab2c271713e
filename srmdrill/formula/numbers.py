"""This module does the arithmetic, and it alone knows how numbers are stored.

An exact number is one of sympy's rationals. Any other is one of its floats, and whatever is worked
out from a float is a float too. The size of a result is judged before it is computed.
"""

import math
from decimal import Decimal
from fractions import Fraction
from functools import cache, cmp_to_key, lru_cache

import sympy
from sympy import Float, Integer, Rational
from sympy import Number as Real

from srmdrill.base.errors import FormulaError, TooLarge, Undefined
from srmdrill.formula.limits import MAX_DIGITS, spend

ZERO, ONE, HALF = Integer(0), Integer(1), Rational(1, 2)

TYPES = frozenset({Float, Rational, Integer, *map(type, (ZERO, ONE, HALF, -ONE))})
"""These are all the classes that a number can have."""

PRECISION = 50
"""This many digits are kept of an irrational root, logarithm or exponential."""

_TRUSTED_DIGITS = 35
_FLOAT_ONE = Float(1, PRECISION)
_LARGE, _CEILING = 10**60, 10**MAX_DIGITS
_HALF_OR_MORE = Float("0.5" + "0" * 23 + "1", PRECISION)
"""A float that falls short of a half only in its last digits is rounded as the half."""
_MAX_BITS = _CEILING.bit_length()
_TOO_LARGE = f"a value would have over {MAX_DIGITS:,} digits. Use smaller numbers."


def _scale(value: Real) -> int:
    """Return a float's size, as a power of two."""
    _, _, exponent, bits = value._mpf_
    return int(exponent + bits)


def checked(value: Real) -> Real:
    """Refuse a number of too many digits, and charge the budget for a long one."""
    if type(value) is Float:
        if abs(_scale(value)) > _MAX_BITS:
            raise TooLarge(_TOO_LARGE)
    elif (size := abs(value.p) | value.q) > _LARGE:
        if abs(value.p) >= _CEILING or value.q >= _CEILING:
            raise TooLarge(_TOO_LARGE)
        spend(size.bit_length() // 200)
    return value


def is_exact(value: Real) -> bool:
    return type(value) is not Float


def exact(value: object) -> Real:
    """Convert one of Python's numbers. A float stands for the digits that it prints as."""
    if isinstance(value, int):
        return from_units(value, 0) if abs(value) <= _LARGE else checked(Integer(value))
    if isinstance(value, Real):
        return value
    if isinstance(value, float):
        value = Decimal(repr(value))
    if not isinstance(value, Decimal | Fraction):
        raise FormulaError("a number is needed here.")
    if isinstance(value, Decimal) and not (
        value.is_finite() and (not value or abs(value.adjusted()) <= MAX_DIGITS)
    ):
        raise TooLarge(_TOO_LARGE)
    return checked(Rational(*value.as_integer_ratio()))


def inexact(value: object) -> Real:
    """Convert a number to a float, which marks it as not exact."""
    return checked(Float(value, PRECISION))


def settled(value: Real) -> Real:
    """Drop a float's last digits and make it exact, so that ln(8)/ln(2) is exactly 3.

    Whatever jumps at a boundary takes its numbers from here: rounding, comparing, counting.
    """
    if type(value) is not Float:
        return value
    return _rounded(value, _TRUSTED_DIGITS - min(magnitude(value), 0))


def denoised(value: Real, beside: Real) -> Real:
    """Return 0 for a float that is only the error in the last digits of a larger number."""
    if type(value) is Float and beside and magnitude(value) < magnitude(beside) - _TRUSTED_DIGITS:
        return inexact(0)
    return value


def sign_of_gap(first: Real, second: Real) -> int:
    """Return -1, 0 or 1, as `first` is below, at or above `second`."""
    a, b = approximate(first), approximate(second)
    if not abs(a - b) > 1e-9 * abs(a) + 1e-200:  # Only a close call needs all the digits.
        first, second = settled(first), settled(second)
        a, b = first.p * second.q, second.p * first.q
    return (a > b) - (a < b)


by_size = cmp_to_key(sign_of_gap)
"""This key sorts numbers several times as fast as sympy's own comparisons do."""


def fraction(value: Real) -> Fraction:
    value = settled(value)
    return Fraction(value.p, value.q)


def to_python(value: object) -> object:
    """Return the value with Python's numbers in place of sympy's.

    Values of different kinds are only ever compared in this form. Asked whether it equals a tuple
    or a set, a sympy number hands the texts inside to `sympify`, which runs them as code.
    """
    if isinstance(value, Float):
        value = approximate(value) if settled_places(value) is None else settled(value)
    if isinstance(value, Rational):
        return value.p if value.q == 1 else Fraction(value.p, value.q)
    if isinstance(value, tuple):
        spend(len(value) // 2)
        return tuple(map(to_python, value))
    return value


def whole(value: Real, role: str) -> int:
    if (value := settled(value)).q != 1:
        raise Undefined(f"{role} must be a whole number.")
    return int(value.p)


def decimal_places(value: Real, most: int = 12) -> int | None:
    """Return how many places write `value` exactly, or None if it takes more than `most`."""
    if type(value) is Float:
        return None
    if (bottom := value.q) == 1:
        return 0
    if 10**most % bottom:
        return None
    places = 1
    while 10**places % bottom:
        places += 1
    return places


def settled_places(value: Real, most: int = 12) -> int | None:
    """Count places as `decimal_places` does, but take a float as the decimal that it settles to."""
    if type(value) is not Float:
        return decimal_places(value, most)
    scaled = abs(approximate(value)) * 10.0 ** min(most, 300)
    if scaled < 1e13 and abs(scaled - round(scaled)) > 1e-14 * scaled + 1e-9:
        return None  # Its first digits show that it goes on, so the rest need no rounding.
    return decimal_places(settled(value), most)


def is_unwieldy(value: Real) -> bool:
    """Say whether a number is not exact, or is too long to show as a fraction."""
    return type(value) is Float or bool(value.q > 10**12)


def magnitude(value: Real) -> int:
    """Return the power of ten of the first digit: 2 for 345, and -2 for 0.0345."""
    return math.floor(_log10(value) + 1e-12) if value else 0


def _log10(value: Real) -> float:
    """This works for sizes that are beyond Python's floats."""
    if type(value) is Float:
        _, mantissa, exponent, _ = value._mpf_
        return float(math.log10(mantissa) + exponent * math.log10(2))
    return math.log10(abs(value.p)) - math.log10(value.q)


def approximate(value: Real) -> float:
    """Return a Python float, which is for judging a size and never for an answer."""
    try:
        if type(value) is not Float:
            return float(value.p / value.q)
        sign, mantissa, exponent, _ = value._mpf_
        return math.ldexp(-mantissa if sign else mantissa, exponent)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def is_negative(value: Real) -> bool:
    return bool(value._mpf_[0] if type(value) is Float else value.p < 0)


@cache
def unit(places: int) -> Real:
    """Return the value of a 1 in that decimal place: 0.01 for 2, and 100 for -2."""
    return from_units(1, places)


def in_units(value: Real, places: int) -> int:
    """Count the whole units of that decimal place in an exact number: 345 for 3.45 and 2."""
    units: int = abs(value.p) * 10**places // value.q
    return -units if value.p < 0 else units


@lru_cache(maxsize=8192)
def from_units(units: int, places: int) -> Real:
    """Return that many units of a decimal place: 3.45 for 345 and 2."""
    return Rational(units, 10**places) if places > 0 else Integer(units * 10**-places)


def add(first: Real, *rest: Real) -> Real:
    for term in rest:
        first = checked(first + term)
        if type(first) is Float and (type(term) is not Float or _scale(first) < _scale(term) - 99):
            first = denoised(first, term)
    return first


def multiply(first: Real, *rest: Real) -> Real:
    for factor in rest:
        first = checked(first * factor)
    return first


def divide(top: Real, bottom: Real) -> Real:
    if not bottom:
        raise Undefined("it divides by zero. Check what follows the division sign.")
    # sympy divides an exact number by a float symbolically, which takes ten times as long.
    return checked((_FLOAT_ONE * top if type(bottom) is Float else top) / bottom)


def power(base: Real, exponent: Real) -> Real:
    if not base:
        return divide(ONE, ZERO) if exponent < 0 else ZERO if exponent else ONE
    if exponent is ZERO:
        return ONE
    is_whole = is_exact(exponent) and exponent.q == 1
    is_ratio = is_whole and is_exact(base)
    if is_ratio and abs(base.p) == base.q:
        return base if exponent.p % 2 else ONE
    digits = math.log10(max(abs(base.p), base.q)) if is_ratio else abs(_log10(base))
    if abs(approximate(exponent)) * max(digits, 1e-6) > MAX_DIGITS + 1:
        raise TooLarge(_TOO_LARGE)
    if is_whole:
        return checked(base * base if exponent.p == 2 else _raised(base, exponent))
    if is_negative(base):
        raise Undefined("it takes a root of a negative number.")
    spend(10)
    if is_exact(base) and is_exact(exponent) and exponent.q <= MAX_DIGITS:
        top, exact_top = sympy.integer_nthroot(base.p, exponent.q)
        bottom, exact_bottom = sympy.integer_nthroot(base.q, exponent.q)
        if exact_top and exact_bottom:
            return power(Rational(top, bottom), Integer(exponent.p))
    return checked(_raised(_FLOAT_ONE * base, exponent))


def _raised(base: Real, exponent: Real) -> Real:
    """Do what sympy's `**` does, without its slow search for symbolic forms."""
    return base._eval_power(exponent)


def ln(value: Real) -> Real:
    if not value or is_negative(value):
        raise Undefined("it takes the logarithm of a number that is not positive.")
    if value is ONE:
        return ZERO
    return denoised(sympy.log(value, evaluate=False).evalf(PRECISION), ONE)


def exp(value: Real) -> Real:
    if approximate(value) < -2 * MAX_DIGITS:
        return inexact(0)
    if approximate(value) > 3 * MAX_DIGITS:
        raise TooLarge(_TOO_LARGE)
    return checked(sympy.exp(value, evaluate=False).evalf(PRECISION)) if value else ONE


def pi() -> Real:
    return sympy.pi.evalf(PRECISION)


def _natural(value: Real, role: str) -> int:
    if (number := whole(value, role)) < 0:
        raise Undefined(f"{role} cannot be negative.")
    return number


def factorial(value: Real) -> Real:
    if (number := _natural(value, "the number in a factorial")) > MAX_DIGITS:
        raise TooLarge(_TOO_LARGE)
    return checked(sympy.factorial(number))


def binomial(n: Real, k: Real) -> Real:
    total, chosen = (_natural(each, "each number in a binomial") for each in (n, k))
    fewer = min(chosen, total - chosen)
    # C(n, k) is at least (n/k)^k, and so at least 2^k.
    if fewer > 0 and (fewer > 4 * MAX_DIGITS or fewer * math.log10(total // fewer) > MAX_DIGITS):
        raise TooLarge(_TOO_LARGE)
    spend(max(fewer, 0) // 4)
    return checked(sympy.binomial(total, chosen))


def floor(value: Real) -> Real:
    return settled(value).floor()


def ceil(value: Real) -> Real:
    return settled(value).ceiling()


def rounded(value: Real, places: int) -> Real:
    """Round half up, which for a negative value is away from zero."""
    if abs(places) > MAX_DIGITS:
        raise TooLarge(_TOO_LARGE)
    if type(value) is Float and places < _TRUSTED_DIGITS:
        return _rounded(value, places, _HALF_OR_MORE)
    value = settled(value)
    return value if places >= 0 and not 10**places % value.q else _rounded(value, places)


def _clear_units(value: Real, places: int) -> int | None:
    """Round to whole units of a place, unless it is a close call, which needs all the digits."""
    near = approximate(value) * 10**places if 0 <= places <= 12 else math.inf
    return round(near) if abs(near) < 1e12 and abs(near - round(near)) < 0.49 else None


def _rounded(value: Real, places: int, half: Real = HALF) -> Real:
    if (units := _clear_units(value, places)) is not None:
        return from_units(units, places)
    if is_exact(value) and places >= 0:
        tenths = in_units(value, places + 1)
        return from_units((tenths + 5) // 10 if tenths > 0 else -((5 - tenths) // 10), places)
    if is_negative(value):
        return -_rounded(-value, places, half)
    return from_units((value * unit(-places) + half).floor().p, places)


def within_rounding(value: Real, shown: Real, places: int) -> bool:
    """Say whether `shown` can be `value` rounded to `places`, whichever way a half goes."""
    return bool(abs(settled(value) - shown) <= unit(places) * HALF)


def show_number(value: Real, places: int | None = None, *, grouped: bool = False) -> str:
    """Write a whole number, a decimal if it ends or `places` is given, or else a fraction."""
    needed = decimal_places(value)
    if needed == 0 and not places and abs(value.p) < 10_000:  # Most numbers are like this.
        return str(value.p)
    if places is None:
        places = needed if is_exact(value) else working_places(value)
    if places is None:
        return str(fraction(value))
    places = max(places, 0)
    if needed is None or needed > places:
        count = _clear_units(value, places) or in_units(rounded(value, places), places)
    else:
        count = value.p * 10**places // value.q
    units, rest = divmod(abs(count), 10**places)
    text = f"{units:,}" if grouped and units >= 10_000 else str(units)
    sign = "-" if count < 0 else ""
    return f"{sign}{text}.{str(rest).zfill(places)}" if places else sign + text


def working_places(value: Real) -> int:
    """Working shows all of a number's places if they are few, or else four digits or two places."""
    needed = settled_places(value, 6)
    return needed if needed is not None else max(3 - magnitude(value), 2)
