import pytest
from hypothesis import given
from hypothesis import strategies as st

from srmdrill.base.errors import FormulaError
from srmdrill.formula.evaluate import Scope, evaluate
from srmdrill.formula.language import Language
from srmdrill.formula.limits import Budget, spend
from srmdrill.formula.memo import remembered
from srmdrill.formula.numbers import exact, inexact


def test_work_is_done_once_and_costs_the_same_each_time():
    done, thing = [], object()

    def work(x):
        spend(40)
        done.append(x)
        return [x]

    with (budget := Budget(100)):
        assert remembered(work, [thing]) is remembered(work, [thing])
        assert (done, budget.spent) == ([thing], 80)
        with pytest.raises(FormulaError, match="100 operations"):
            remembered(work, [thing])


@given(st.lists(st.integers(10**6, 10**9), max_size=50))
def test_short_lived_arguments_are_never_taken_for_each_other(numbers):
    with Budget():
        assert [remembered(sum, [(x, 1)]) for x in numbers] == [x + 1 for x in numbers]


def test_equal_numbers_keep_their_exactness():
    formula = Language().compile("x / 3", ["x"])
    with Budget():
        found = [evaluate(formula, Scope({"x": x}, {})) for x in (exact(1), inexact(1), exact(1))]
    assert [x.is_Float for x in found] == [False, True, False]


def test_a_table_s_value_is_not_taken_for_the_exact_one():
    formula = Language().compile("normal_quantile(0.95)", [])
    with Budget():
        found = [evaluate(formula, Scope({}, {}, carry=x)) for x in (None, lambda x: x, None)]
    assert [round(float(x), 4) for x in found] == [1.6449, 1.64, 1.6449]
