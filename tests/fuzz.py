"""Fuzzes the answer reader and the formula parser: python tests/fuzz.py -max_total_time=60"""

import contextlib
import sys

import atheris

with atheris.instrument_imports(include=["srmdrill"]):
    import srmdrill.statistics  # noqa: F401
    from srmdrill.base.errors import FormulaError, Unreadable
    from srmdrill.formula.evaluate import Scope, evaluate
    from srmdrill.formula.language import Language
    from srmdrill.formula.limits import Budget
    from srmdrill.formula.notations import TYPST
    from srmdrill.formula.show import show
    from srmdrill.formula.working import Working
    from srmdrill.reading import read_answer, read_names, read_number, read_statements


def one_input(data):
    text = data.decode(errors="replace")
    with contextlib.suppress(Unreadable):
        assert read_answer(text).is_Rational
    with contextlib.suppress(Unreadable):
        assert read_names(text, ["X1", "X2"]) <= {"X1", "X2"}
    with contextlib.suppress(Unreadable):
        assert read_number(text, unit="percent", signed=True, rounds=True).is_Rational
    with contextlib.suppress(Unreadable):
        assert read_statements(text, 4) <= {"I", "II", "III", "IV"}
    with contextlib.suppress(FormulaError, RecursionError), Budget():
        tree, scope = Language().compile(text, ()), Scope({}, {})
        evaluate(tree, scope)
        show(Working(scope).numbers(tree), TYPST)


if __name__ == "__main__":
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
