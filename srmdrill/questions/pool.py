"""A pool of ideas, each with true and false wordings, and the questions that are drawn from it."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from random import Random
from typing import Any

import msgspec

from srmdrill.base.errors import BankError, Blame, SrmdrillError, suggest
from srmdrill.document.blocks import Line
from srmdrill.questions.context import Context
from srmdrill.questions.method import check_label
from srmdrill.questions.question import Question, new_style
from srmdrill.questions.schema import PoolSpec
from srmdrill.questions.stated import Hand, Stated

FORMS = {"list": 38, "true": 8.5, "false": 8.5}
"""Each form's share of the exam: which of three are true; which of five is true, or is not."""

_PATIENCE = 30


class StatementPool(Question):
    is_concept = True

    def __init__(self, id: str, spec: PoolSpec, context: Context) -> None:
        super().__init__(id, spec, context)
        self.spec, self.ideas = spec, [*map(self.idea_id, spec.ideas)]
        self.skills = dict(zip(self.ideas, spec.ideas, strict=True))
        self.apart: dict[str, set[str]] = {name: {name} for name in spec.ideas}
        for name, idea in spec.ideas.items():
            with Blame(self.file, f"ideas.{name}"):
                check_label(name)
            for other in idea.apart:
                if other not in spec.ideas:
                    problem = f"there is no idea '{other}'. {suggest(other, spec.ideas)}"
                    raise BankError(self.file, f"ideas.{name}.apart", problem)
                self.apart[name].add(other)
                self.apart[other].add(name)

    def idea_id(self, name: str) -> str:
        """It lasts while the idea stays in its topic, whichever pool it is in."""
        return f"{self.id.partition('/')[0]}/{name}"

    def taught(self, name: str) -> Line:
        """An idea's first true wording, and the reason."""
        said = Stated(self, 0, False, Hand("list", (name,), (1,), (1,)))
        return *said.lines[0], " ", *said.reasons[0][0]

    def _draw(self, rng: Random, given: Mapping[str, object], choice: bool) -> Stated:
        hand = self._given(given, rng) if given else self._deal(rng, Counter(), ())
        return Stated(self, new_style(rng), choice, hand)

    def fresh(
        self, rng: Random, showing: Collection[str] = (), choice: bool = False
    ) -> Iterator[Stated]:
        dealt, seen, repeats = Counter[str](), set[Hand](), 0
        wanted = [name for skill, name in self.skills.items() if skill in showing]
        while repeats < _PATIENCE:
            repeats += 1
            if (hand := self._deal(rng, dealt, wanted)) not in seen:
                seen.add(hand)
                dealt.update(hand.ideas)
                repeats = 0
                yield Stated(self, new_style(rng), choice, hand)

    def _deal(
        self, rng: Random, dealt: Counter[str], wanted: Collection[str], form: str = ""
    ) -> Hand:
        """The ideas dealt least so far go first, so that each comes up as often as the others."""
        form = form or rng.choices([*FORMS], [*FORMS.values()])[0]
        for size in (3,) * _PATIENCE if form == "list" else (5,) * _PATIENCE + (3,) * _PATIENCE:
            ideas = [rng.choice([*wanted])] if wanted else []
            for name in sorted(self.spec.ideas, key=lambda x: dealt[x] + 3 * rng.random()):
                if len(ideas) < size and self.apart[name].isdisjoint(ideas):
                    ideas.append(name)
            if len(ideas) == size:
                return self._hand(rng, form if size == 5 else "list", rng.sample(ideas, size))
        raise BankError(self.file, "ideas", "no three can be asked together. Add ideas.")

    def _hand(self, rng: Random, form: str, ideas: list[str]) -> Hand:
        if form == "list":
            truth = [rng.randrange(2) for _ in ideas]
        else:
            odd = rng.choice(ideas)
            truth = [int((name == odd) == (form == "true")) for name in ideas]
        counts = map(self._count, ideas, truth)
        return Hand(form, tuple(ideas), tuple(truth), tuple(rng.randint(1, n) for n in counts))

    def _count(self, idea: str, true: int) -> int:
        return len(self.spec.ideas[idea].wordings(bool(true)))

    def _given(self, given: Mapping[str, object], rng: Random) -> Hand:
        if given.keys() == {"form"} and given["form"] in [*FORMS]:
            return self._deal(rng, Counter(), (), str(given["form"]))
        with suppress(ValueError, KeyError, RecursionError):
            values: dict[str, Any] = {
                name: json.loads(x) if isinstance(x, str) and name != "form" else x
                for name, x in given.items()
            }
            hand = msgspec.convert(values, Hand)
            size, trues = {"list": (3, None), "true": (5, 1), "false": (5, 4)}[hand.form]
            dealt = zip(hand.ideas, hand.truth, hand.wordings, strict=True)
            if (
                len({*hand.ideas}) == len(hand.ideas) == size
                and trues in (None, sum(hand.truth))
                and all(x in (0, 1) and 1 <= n <= self._count(name, x) for name, x, n in dealt)
            ):
                return hand
        raise SrmdrillError(
            f"Give {self.id} just form=list, true or false; or else all of its values, as the "
            "JSON of one of its variants has them."
        )
