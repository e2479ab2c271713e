import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from srmdrill import Unreadable
from srmdrill.study.calculator import calculate


@pytest.mark.parametrize(
    ("lines", "shown"),
    [
        (["9", "10+1.96ans"], "27.64"),
        (["9", "√ANS + 2(ans) + ans(2) + ans²"], "120"),
        (["-3", "ans^2"], "9"),
        (["-3", "5-ans"], "8"),
        (["0.5-0.7"], "-0.2"),
        (["120-135"], "-15"),
        (["2 (3+4)"], "14"),
        (["56 (28+28)"], "3136"),
        (["(56)"], "56"),
        (["15!"], str(math.factorial(15))),
        (["2^64"], str(2**64)),
        (["=2^10/3"], "341.3333333333"),
        (["2^10/3 =", "3 * ans"], "1024"),
        (["0.03^7"], "2.187e-11"),
        (["0.03^7", "ans/0.03^6"], "0.03"),
        (["exp(-30)"], f"{math.exp(-30):.9e}"),
        (["exp(100)"], f"{math.exp(100):.9e}"),
        (["e-1"], f"{math.e - 1:.10f}"),
        (["sqrt(2)", "ans^2", "ans-2"], "0"),
        (["1", *["ans*1.05^30"] * 40, *["ans/1.05^30"] * 40], "1"),
        (["1/0", "4", "ans+1"], "5"),
    ],
)
def test_it_calculates(lines, shown):
    assert calculate(lines) == shown


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["3/4 = 0.8"], "equations"),
        (["5 models"], "'models' is not arithmetic"),
        (["9", "answer + 1"], "'answer' is not arithmetic"),
        (["x: 5"], "'x' is not arithmetic"),
        (["log(100)"], "Use ln"),
        (["2 3"], "sign is missing"),
        (["9", "ans 2"], "sign is missing"),
        (["9", "1/2ans"], "unclear"),
        (["9", "√2ans"], "unclear"),
        (["ans+1"], "no earlier result"),
        ([" "], "nothing to work out"),
        (["0", "1/ans"], "divides by zero"),
        (["9^9^9^9"], "1,000 digits"),
        (["1", *["ans+1"] * 10**5], "Type its value"),
    ],
)
def test_it_refuses_what_it_does_not_understand(lines, reason):
    with pytest.raises(Unreadable, match=reason):
        calculate(lines)


@given(st.lists(st.sampled_from([*"07 .+-*/^!%()|e=,", "ans", "...", "ln"]), max_size=9))
def test_any_line_is_refused_or_gives_a_result_that_can_be_typed_back(parts):
    try:
        shown = calculate(["sqrt(3)", "".join(parts)])
    except Unreadable:
        return
    assert calculate([shown]) == shown
