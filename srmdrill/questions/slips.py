"""Slips are looked for only in typed answers, so unlike traps they shape no draw and no choice.

Some can be made in any calculation. A family lists its own under `[slips]`.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress

from srmdrill.base.errors import BankError, Blame, SrmdrillError
from srmdrill.formula.evaluate import Scope, number
from srmdrill.formula.numbers import ONE, Real
from srmdrill.formula.tree import Node, Number, Op, op
from srmdrill.formula.values import Value
from srmdrill.grading.record import Slip
from srmdrill.grading.slips import OWN_SLIP
from srmdrill.questions.band import is_crowded
from srmdrill.questions.case import Case
from srmdrill.questions.method import MAX_TRAPS, Method, Reworking

Rewrite = Callable[..., Node]

_EVERYWHERE: dict[str, dict[str, Rewrite]] = {
    "z-for-t": {
        "t_quantile": lambda chance, _: op("normal_quantile", chance),
        "t_cdf": lambda t, _: op("normal_cdf", t),
    },
    "next-t-row": {
        "t_quantile": lambda chance, df: op("t_quantile", chance, op("+", df, Number(ONE)))
    },
    "common-logarithm": {"ln": lambda x: op("log10", x)},
}
_IN_ONE_STEP: dict[str, dict[str, Rewrite]] = {
    "missed-root": {"sqrt": lambda x: x},
    "missed-square": {"^": lambda x, n: x if n == Number(2 * ONE) else op("^", x, n)},
    "missed-exponential": {"exp": lambda x: x},
}
"""Each of these slips puts something else in place of the calls of some functions."""

_UNLIKELY = frozenset({"missed-square", "missed-exponential"})
"""These are tried at so many steps that a match near the key is more likely to be chance."""
_GUESS = re.compile(r"[01](\.0+)?")
"""People type these when they have no idea, so they show no slip."""


class CommonSlips:
    def __init__(self, method: Method) -> None:
        if len(method.spec.slips) > MAX_TRAPS:
            raise BankError(
                method.file, "slips", f"there are over {MAX_TRAPS}. Keep the likeliest."
            )
        self.own = {mistake: _own_slip(method, mistake) for mistake in method.spec.slips}
        """Each of the family's own slips is listed by its wording."""
        self._steps = method.steps
        behind = [step for step in method.steps if step in method.needed]
        trials = [(name, calls, behind) for name, calls in _EVERYWHERE.items()]
        trials += [(name, calls, [x]) for name, calls in _IN_ONE_STEP.items() for x in behind]
        self._reworkings = [
            (name, method.reworking(changed))
            for name, calls, where in trials
            if (changed := self._rewritten(where, calls))
        ]

    def _rewritten(self, where: list[str], calls: Mapping[str, Rewrite]) -> dict[str, Node]:
        new = {step: _replaced(self._steps[step], calls) for step in where}
        return {step: node for step, node in new.items() if node != self._steps[step]}

    def of(self, case: Case, stages: Mapping[str, str]) -> tuple[Slip, ...]:
        """Find where each slip leads. `stages` has the label of each step that is written down."""
        answers, found = case.answers, dict[str, Slip]()
        for name, scope, stage, mistake in self._workings(case, stages):
            with suppress(SrmdrillError):
                text = answers.text(value := answers.value(scope))
                is_chance = name in _UNLIKELY and is_crowded(value, case.answer)
                is_guess = not mistake and _GUESS.fullmatch(text)
                if not (name in answers.spec.traps or is_chance or is_guess):
                    found.setdefault(text, Slip(name, text, stage, mistake))
        taken = {*map(answers.text, (case.answer, *case.traps.values()))}
        return tuple(slip for text, slip in found.items() if text not in taken)

    def leaving_no_level(self, case: Case) -> list[str]:
        """List the traps after which a test rejects at none of the levels asked about."""
        method = case.method
        if not method.spec.no_level:
            return []
        test = method.formula("no_level", method.spec.no_level)
        return [x for x in method.traps if number(test, method.slipped(case.scope, x))]

    def _workings(
        self, case: Case, stages: Mapping[str, str]
    ) -> Iterator[tuple[str, Scope, str, str]]:
        scope = case.scope
        for mistake, rework in self.own.items():
            yield OWN_SLIP, rework(scope), "", mistake
        for name, rework in self._reworkings:
            yield name, rework(scope), "", ""
        answer = scope["answer"]
        parts = answer if isinstance(answer, tuple) else (answer,)
        if len(numbers := [x for x in parts if isinstance(x, Real)]) != 1:
            return

        def giving(value: Value) -> Scope:
            given = tuple(value if isinstance(x, Real) else x for x in parts)
            return case.method.nudged(scope, "answer", given if parts is answer else value)

        for step in reversed([*stages][:-1]):
            if isinstance(scope[step], Real):
                yield "stopped-early", giving(scope[step]), stages[step], ""
        yield "wrong-sign", giving(-numbers[0]), "", ""
        if 0 < numbers[0] < 1:
            yield "complement", giving(1 - numbers[0]), "", ""


def _own_slip(method: Method, mistake: str) -> Reworking:
    with Blame(method.file, f'slips."{mistake}"'):
        changes = method.changes(method.spec.slips[mistake])
    return method.reworking(changes)


def _replaced(node: Node, calls: Mapping[str, Rewrite]) -> Node:
    if not isinstance(node, Op):
        return node
    args = tuple(_replaced(each, calls) for each in node.args)
    return calls[node.name](*args) if node.name in calls else Op(node.name, args)
