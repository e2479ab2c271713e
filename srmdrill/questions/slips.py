"""Some slips can be made in any calculation, so no family has to declare them."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress

from srmdrill.base.errors import SrmdrillError
from srmdrill.formula.evaluate import Scope
from srmdrill.formula.numbers import Real
from srmdrill.formula.tree import Node, Op
from srmdrill.grading.record import Slip
from srmdrill.questions.case import Case
from srmdrill.questions.method import Method

Rewrite = Callable[[tuple[Node, ...]], Node]

_EVERYWHERE: dict[str, dict[str, Rewrite]] = {
    "z-for-t": {
        "t_quantile": lambda args: Op("normal_quantile", args[:1]),
        "t_cdf": lambda args: Op("normal_cdf", args[:1]),
    },
    "common-logarithm": {"ln": lambda args: Op("log10", args)},
}
_IN_ONE_STEP: dict[str, dict[str, Rewrite]] = {"missed-root": {"sqrt": lambda args: args[0]}}
"""Each of these slips puts something else in place of the calls of some functions."""

_GUESS = re.compile(r"[01](\.0+)?")
"""People type these when they have no idea, so they show no slip."""


class CommonSlips:
    def __init__(self, method: Method) -> None:
        self._steps, needed = method.steps, method.behind(["answer"])
        behind = [step for step in method.steps if step in needed]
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
        for name, scope, stage in self._workings(case, stages):
            with suppress(SrmdrillError):
                text = answers.text(answers.value(scope))
                if name not in answers.spec.traps and not _GUESS.fullmatch(text):
                    found.setdefault(text, Slip(name, text, stage))
        taken = {*map(answers.text, (case.answer, *case.traps.values()))}
        return tuple(slip for text, slip in found.items() if text not in taken)

    def _workings(self, case: Case, stages: Mapping[str, str]) -> Iterator[tuple[str, Scope, str]]:
        scope, nudged = case.scope, case.method.nudged
        for name, rework in self._reworkings:
            yield name, rework(scope), ""
        if isinstance(answer := scope["answer"], Real):
            for step in reversed([*stages][:-1]):
                if isinstance(scope[step], Real):
                    yield "stopped-early", nudged(scope, "answer", scope[step]), stages[step]
            yield "wrong-sign", nudged(scope, "answer", -answer), ""
            if 0 < answer < 1:
                yield "complement", nudged(scope, "answer", 1 - answer), ""


def _replaced(node: Node, calls: Mapping[str, Rewrite]) -> Node:
    if not isinstance(node, Op):
        return node
    args = tuple(_replaced(each, calls) for each in node.args)
    return calls[node.name](args) if node.name in calls else Op(node.name, args)
