"""The tutor finds a mistake that no trap explains, from the learner's own value at each stage."""

import re
from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from srmdrill.bank import Bank
from srmdrill.base.errors import SrmdrillError, Unreadable
from srmdrill.document.blocks import Document, Line, Paragraph
from srmdrill.document.text import plain_line
from srmdrill.formula.evaluate import Scope
from srmdrill.formula.limits import Budget
from srmdrill.formula.numbers import Real, decimal_places, exact, unit
from srmdrill.formula.values import Value, is_vector
from srmdrill.grading.record import UNDETERMINED
from srmdrill.questions.calculation import CalculationVariant, written
from srmdrill.questions.posed import Posed
from srmdrill.study.views import kind_of

PASS = "pass"
"""A learner says this of a stage that was not on their own route."""

_CLOSE, _ROUGH = exact(0.002), exact(0.05)
"""A value agrees if it is this close, or is rightly rounded and no further off than this."""
_NUMBER = re.compile(r"(-?\d+(?:\.\d+)?)")
_YES, _NO = ("yes", "y"), ("no", "n")


class Step(Struct, frozen=True):
    """This is where going through the stages has got to."""

    done: list[tuple[str, str, str]]
    """Each stage so far has its label, the learner's reply, and "right", "passed" or "wrong"."""
    ask: str = ""
    """It asks about the next stage, and is empty once the mistake has been found."""
    is_yes_or_no: bool = False
    finding: Document = ()
    basics: str = ""
    """This family practises the stage that went wrong."""


class Tutor:
    def __init__(self, bank: Bank, posed: Posed, theirs: str) -> None:
        """`theirs` is the learner's answer, as it was read."""
        variant = None
        with suppress(SrmdrillError):
            variant = bank[posed.id].at(**posed.parameters)
        if not (
            isinstance(variant, CalculationVariant)
            and [x.value for x in variant.stages] == [x.value for x in posed.stages]
        ):
            raise SrmdrillError(
                "This question has changed in the bank, so its stages cannot be gone through. "
                "Read its solution instead."
            )
        self._variant, self._case, self._theirs = variant, variant.case, theirs
        self._posed, self._spec = posed, variant.question.spec
        self._labels = dict(zip(variant.stage_labels, (x.label for x in posed.stages), strict=True))

    def step(self, replies: Sequence[str]) -> Step:
        """Go on from the learner's replies so far. Raises `Unreadable` if one cannot be read."""
        carried, done = self._case.scope, list[tuple[str, str, str]]()
        waiting = iter(replies)
        with Budget():
            for name, label in [*self._labels.items()][:-1]:
                right = self._case.scope[name]
                is_numeric = isinstance(right, Real) or is_vector(right)
                if (reply := next(waiting, None)) is None:
                    return Step(done, _question(label, right, is_numeric), not is_numeric)
                if reply.strip().casefold() in (PASS, "skip", "", "?"):
                    done.append((label, "", "passed"))
                    continue
                own = _read(reply, right) if is_numeric else right if _is_yes(reply) else None
                if own is None or not (_agrees(own, right) or _agrees(own, carried[name])):
                    return self._departure([*done, (label, reply, "wrong")], name, own, carried)
                done.append((label, reply, "right"))
                carried = self._case.method.nudged(carried, name, own)
            return self._last_step(done, carried)

    def _departure(
        self, done: list[tuple[str, str, str]], name: str, own: Value | None, carried: Scope
    ) -> Step:
        lines: list[Line] = [(f"Your work first departs at {self._labels[name]}. It should be",)]
        lines.append(self._variant.step_working(name))
        if isinstance(own, tuple) and isinstance(right := self._case.scope[name], tuple):
            wrong = (written(x) for x, y in zip(own, right, strict=True) if not _agrees(x, y))
            lines.append((f"So look again at your {', '.join(wrong)}.",))
        if own is not None:
            if mistake := self._mistake_behind(name, own):
                lines.append((f"You get {written(own)} if you ", *mistake, "."))
            lines.append((self._rest(self._case.method.nudged(carried, name, own)),))
        return Step(done, finding=tuple(map(Paragraph, lines)), basics=self._spec.basics(name))

    def _mistake_behind(self, name: str, own: Value) -> Line:
        for trap, slipped in self._case.slipped.items():
            if _agrees(own, slipped[name]):
                return self._variant.plain_mistake(trap)
        for mistake, rework in self._variant.question.common_slips.own.items():
            with suppress(SrmdrillError):
                if _agrees(own, rework(self._case.scope)[name]):
                    return (mistake,)
        return ()

    def _rest(self, scope: Scope) -> str:
        if (reached := self._answer_from(scope)) is None:
            return "The rest cannot be worked out from that value, so try again from there."
        if self._is_theirs(reached):
            return "From that value, the rest of your method was right: it leads to your answer."
        if self._posed.choices:  # They may have taken the nearest choice, or guessed.
            return f"From that value the right method gives {reached}, which is not your choice."
        return (
            f"From that value the right method gives {reached}, and you had {self._theirs}. So "
            "there is a second slip further on."
        )

    def _last_step(self, done: list[tuple[str, str, str]], carried: Scope) -> Step:
        if self._posed.answer == UNDETERMINED:
            text = "No working leads to a value, since something that it needs is not given."
            return Step(done, finding=(Paragraph((text,)),))
        if (reached := self._answer_from(carried)) and self._is_theirs(reached):
            text = "Your method is right, but you rounded too early. Keep at least four digits."
            return Step(done, finding=(Paragraph((text,)),))
        if self._posed.parts and _NUMBER.findall(self._theirs) == _NUMBER.findall(
            self._posed.answer
        ):
            text = "Your numbers are right, but not what you concluded. The solution says why."
            return Step(done, finding=(Paragraph((text,)),))
        if any(outcome == "passed" for *_, outcome in done):
            text = "Your work departs at a stage where you gave no value, or else at the last step:"
        elif done:
            text = "Every stage agrees, so your work departs at the last step. It should be"
        else:
            text = "This question has just one stage. Set your work beside it, term by term:"
        finding = (Paragraph((text,)), Paragraph(self._variant.step_working("answer")))
        return Step(done, finding=finding, basics=self._spec.basics("answer"))

    def _answer_from(self, scope: Scope) -> str | None:
        answers = self._case.answers
        try:
            return plain_line(answers.line(answers.value(scope)))
        except SrmdrillError:
            return None

    def _is_theirs(self, reached: str) -> bool:
        """The words must be the same, and the numbers among them agree."""
        if self._posed.ranges and self._posed.choices:
            return kind_of(self._posed).chosen(reached).value == self._theirs
        ours, theirs = map(_NUMBER.split, (reached, self._theirs))
        pairs = zip(ours[1::2], theirs[1::2], strict=False)
        return ours[::2] == theirs[::2] and all(_agrees(_number(y), _number(x)) for x, y in pairs)


def _question(label: str, right: Value, is_numeric: bool) -> str:
    if not is_numeric:
        return f"For {label}, did you get {written(right)}?"
    if isinstance(right, tuple):
        return f"What did you get for {label}? Give all {len(right)}, with commas between them."
    return f"What did you get for {label}?"


def _is_yes(reply: str) -> bool:
    if (word := reply.strip().casefold()) not in (*_YES, *_NO):
        raise Unreadable(f"Type yes or no, or {PASS}.")
    return word in _YES


def _number(text: str) -> Real:
    from srmdrill.reading import read_number  # A first question needs no reader.

    return read_number(text, signed=True, rounds=True)


def _read(reply: str, right: Value) -> Value:
    if not isinstance(right, tuple):
        return _number(reply)
    text = re.sub(r"^[(\[]([^()]*)[)\]]$", r"\1", reply.strip()).strip()
    items = re.split(r"(?:[,;]| and )(?: *and )?", text)
    items = items if items[1:] else text.split()
    if len(items) != len(right):
        raise Unreadable(f"Give {len(right)} values, not {len(items)}. Or type {PASS}.")
    return tuple(map(_number, items))


def _agrees(own: Value, right: Value) -> bool:
    if isinstance(own, tuple) and isinstance(right, tuple):
        return len(own) == len(right) and all(map(_agrees, own, right))
    if not (isinstance(own, Real) and isinstance(right, Real)):
        return bool(own == right)
    gap, places = abs(own - right), decimal_places(own)
    if decimal_places(right) == 0 == places:  # A count is right or wrong.
        return not gap
    is_rounded = places is not None and gap <= unit(places) / 2 and gap <= abs(right) * _ROUGH
    return bool(is_rounded or gap <= abs(right) * _CLOSE)
