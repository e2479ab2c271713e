"""A pool holds ideas, each with true and false wordings, from which statements are drawn."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from random import Random
from typing import Any

import msgspec
from msgspec import Struct, to_builtins

from srmdrill.base.errors import BankError, Blame, SrmdrillError, suggest
from srmdrill.base.names import LETTERS, NOT_GIVEN, NUMERALS, show_names, topic_of
from srmdrill.document.blocks import Bold, Document, Items, Line, Paragraph
from srmdrill.document.text import plain_line
from srmdrill.formula.limits import Budget
from srmdrill.grading.record import Statement
from srmdrill.prose.render import Renderer
from srmdrill.questions.feedback import Claim, explained
from srmdrill.questions.method import check_label
from srmdrill.questions.question import Context, Question, Variant, new_style
from srmdrill.questions.schema import PoolSpec

FORMS = {"list": 38, "true": 8.5, "false": 8.5}
"""These are the forms' shares of the exam: which of three are true; which of five is, or is not."""

_PATIENCE = 30
_CHOICES = (
    {"I only": "I", "II only": "II", "III only": "III", "I, II and III": "I, II, III"},
    {
        "None of the three": "none",
        "I and II only": "I, II",
        "I and III only": "I, III",
        "II and III only": "II, III",
    },
)
"""The exam has two sets of choices A to D. Each is given with the answer that it stands for."""

_FIFTH_IS_RIGHT = 1 / 6
_ASKS: dict[str, Line] = {
    "list": ("Determine which of the following statements are true.",),
    "true": ("Determine which one of the following statements is true.",),
    "false": ("Determine which one of the following statements is ", Bold("not"), " true."),
}


class Hand(Struct, frozen=True):
    """A hand gives each statement of one question its idea, its truth and its wording."""

    form: str
    ideas: tuple[str, ...]
    truth: tuple[int, ...]
    wordings: tuple[int, ...]


class StatementPool(Question):
    def __init__(
        self, id: str, spec: PoolSpec, context: Context, skills: Mapping[str, str]
    ) -> None:
        super().__init__(id, spec, context, skills)
        self.spec, self.ideas = spec, [*skills]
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
        """An idea keeps its id while it stays in its topic, whichever pool it is in."""
        return f"{topic_of(self.id)}/{name}"

    def _draw(self, rng: Random, given: Mapping[str, object], choice: bool) -> "StatementVariant":
        hand = self._given(given, rng) if given else self._deal(rng, Counter(), ())
        return StatementVariant(self, new_style(rng), choice, hand)

    def fresh(
        self, rng: Random, showing: Collection[str] = (), choice: bool = False
    ) -> Iterator["StatementVariant"]:
        dealt, seen, repeats = Counter[str](), set[Hand](), 0
        wanted = [name for name in self.spec.ideas if self.idea_id(name) in showing]
        while repeats < _PATIENCE:
            repeats += 1
            if (hand := self._deal(rng, dealt, wanted)) not in seen:
                seen.add(hand)
                dealt.update(hand.ideas)
                repeats = 0
                yield StatementVariant(self, new_style(rng), choice, hand)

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


@dataclass(frozen=True, eq=False, repr=False)
class StatementVariant(Variant):
    question: StatementPool
    hand: Hand

    @property
    def parameters(self) -> dict[str, Any]:
        return {name: x if name == "form" else [*x] for name, x in to_builtins(self.hand).items()}

    @property
    def ideas(self) -> list[str]:
        return [*map(self.question.idea_id, self.hand.ideas)]

    @property
    def _is_list(self) -> bool:
        return self.hand.form == "list"

    def _renderer(self) -> Renderer:
        context = self.question.context
        style, setting = context.setting(self.style)
        return context.renderer(extras=setting, style=style)

    def _say(self, idea: str, key: str, text: str) -> Line:
        with Budget(), Blame(self.question.file, f"ideas.{idea}.{key}"):
            return self._renderer().line(text)

    def _worded(self, idea: str, true: int, wording: int) -> Line:
        wordings = self.question.spec.ideas[idea].wordings(bool(true))
        return self._say(idea, "true" if true else "false", wordings[(wording - 1) % len(wordings)])

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        return tuple(map(self._worded, self.hand.ideas, self.hand.truth, self.hand.wordings))

    @cached_property
    def claims(self) -> list[Claim]:
        hand, spec = self.hand, self.question.spec
        labels = NUMERALS if self._is_list else [f"({letter})" for letter in LETTERS]
        return [
            Claim(
                self.question.idea_id(name),
                label,
                bool(true),
                line,
                self._say(name, "why", spec.ideas[name].why),
                () if true else self._worded(name, 1, wording),
                spec.ideas[name].source or spec.source,
            )
            for label, name, true, wording, line in zip(
                labels, hand.ideas, hand.truth, hand.wordings, self.lines, strict=False
            )
        ]

    @property
    def answer(self) -> Any:
        if self._is_list:
            return frozenset(compress(NUMERALS, self.hand.truth))
        return plain_line(self.answer_line)

    @property
    def answer_line(self) -> Line:
        return (show_names(self.answer),) if self._is_list else self.lines[self._position()]

    @property
    def instruction(self) -> str:
        return "a letter" if self.choice_lines else "the true ones (as in I, III), all or none"

    @cached_property
    def prompt_blocks(self) -> Document:
        with Budget(), Blame(self.question.file, "stem"):
            stem = self._renderer().document(self.question.spec.stem)
        blocks = (*stem, Paragraph(_ASKS[self.hand.form]))
        if not self._is_list:
            return blocks
        return (*blocks, Items(tuple(f"{numeral}." for numeral in NUMERALS), self.lines))

    @cached_property
    def _offered(self) -> dict[str, str]:
        holding, other = sorted(_CHOICES, key=lambda x: show_names(self.answer) not in x.values())
        return other if Random(self.style + 1).random() < _FIFTH_IS_RIGHT else holding

    @property
    def choice_lines(self) -> tuple[Line, ...]:
        if not self._is_list:
            return self.lines
        return tuple((each,) for each in (*self._offered, NOT_GIVEN)) if self.choice else ()

    def _position(self) -> int:
        if not self._is_list:
            return self.hand.truth.index(self.hand.form == "true")
        answer = show_names(self.answer)
        return [*self._offered.values(), answer].index(answer)

    @cached_property
    def hints(self) -> list[Document]:
        renderer = self._renderer()
        with Budget(), Blame(self.question.file, "hints"):
            own = [renderer.document(hint) for hint in self.question.spec.hints]
        advice = "Judge each statement on its own, and try it on an extreme case."
        if sources := "; ".join(dict.fromkeys(claim.source for claim in self.claims)):
            advice += f" The reading is {sources}."
        return [*own, (Paragraph((advice,)),)]

    @property
    def solution_blocks(self) -> Document:
        return explained(self.claims)

    def _fields(self) -> dict[str, Any]:
        statements = tuple(
            Statement(
                x.idea,
                plain_line(x.text),
                x.true,
                x.source,
                plain_line(x.why),
                plain_line(x.correction),
            )
            for x in self.claims
        )
        kind = "statements" if self._is_list else "option"
        return {"kind": kind, "traps": {}, "statements": statements}
