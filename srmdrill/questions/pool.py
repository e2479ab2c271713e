"""A pool holds ideas, each with true and false wordings, from which statements are drawn."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from random import Random
from typing import Any

import msgspec
from msgspec import to_builtins

from srmdrill.base.errors import Blame, FormulaError, SrmdrillError
from srmdrill.base.names import LETTERS, NONE, NOT_GIVEN, NUMERALS, show_names, topic_of
from srmdrill.document.blocks import Bold, Document, Items, Line, Paragraph
from srmdrill.document.text import plain_line
from srmdrill.formula.evaluate import Scope
from srmdrill.formula.limits import Budget
from srmdrill.formula.tree import Name
from srmdrill.formula.working import Working
from srmdrill.grading.record import Statement
from srmdrill.prose.render import Renderer
from srmdrill.questions.feedback import Claim, explained, marker
from srmdrill.questions.hands import FORMS, Dealer, Hand, WordingId
from srmdrill.questions.method import check_label
from srmdrill.questions.parameters import to_json
from srmdrill.questions.pool_data import PoolData
from srmdrill.questions.question import Context, Question, Variant, new_style
from srmdrill.questions.schema import IdeaSpec, PoolSpec

_MOST_REPEATS = 30
_CHOICES = {
    "list": (("I", "II", "III", "I, II, III"), (NONE, "I, II", "I, III", "II, III")),
    "four": (
        ("I", "II", "III", "IV"),
        ("I, III", "I, IV", "II, III", "II, IV"),
        ("I, II, III", "I, II, IV", "I, III, IV", "II, III, IV"),
        (NONE, "I, II", "III, IV", "I, II, III, IV"),
    ),
}
"""These are the sets of choices A to D. Each answer is in just one, so no choice is likelier."""

_FIFTH_IS_RIGHT = 1 / 6
_ASKS: dict[str, Line] = {
    **dict.fromkeys(_CHOICES, ("Determine which of the following statements are true.",)),
    "true": ("Determine which one of the following statements is true.",),
    "false": ("Determine which one of the following statements is ", Bold("not"), " true."),
}


def _check_keys(idea: IdeaSpec) -> None:
    fixed, computed = (idea.true, idea.false), (idea.says, idea.holds, idea.correction)
    is_fixed = all(fixed) and not any(computed) and not idea.when
    if not is_fixed and (any(fixed) or not all(computed)):
        raise FormulaError("give it 'true' and 'false', or else 'says', 'holds' and 'correction'.")


class StatementPool(Question):
    def __init__(
        self, id: str, spec: PoolSpec, context: Context, skills: Mapping[str, str]
    ) -> None:
        super().__init__(id, spec, context, skills)
        self.spec, self.ideas = spec, [*skills]
        for name, idea in spec.ideas.items():
            with Blame(self.file, f"ideas.{name}"):
                check_label(name)
                _check_keys(idea)
        self.data = PoolData(self.file, spec, context)
        self.dealer = Dealer(id, spec.ideas, self.data)

    def idea_id(self, name: str) -> str:
        """An idea keeps its id while it stays in its topic, whichever pool it is in."""
        return f"{topic_of(self.id)}/{name}"

    def without(self, barred: Collection[str]) -> "StatementPool":
        """Return the pool less these ideas. If the rest make no hand, it has no fresh variants."""
        deck = [name for name in self.dealer.deck if self.idea_id(name) not in barred]
        if deck == self.dealer.deck:
            return self
        narrowed = copy(self)
        narrowed.ideas, narrowed.dealer = [*map(self.idea_id, deck)], copy(self.dealer)
        narrowed.dealer.deck = deck
        if len(deck) < max(each.size for each in FORMS.values()):
            narrowed.pins = {"form": "list"}
        return narrowed

    @cached_property
    def wordings(self) -> frozenset[WordingId]:
        """These are all the wordings that its statements can have."""
        return frozenset(
            wording
            for name in self.spec.ideas
            for true in (0, 1)
            for wording in self.dealer.wordings(name, true)
        )

    def wordings_in(self, parameters: Mapping[str, Any]) -> set[WordingId]:
        """Return the wordings shown by a variant with these parameters, if it still has them."""
        columns = (parameters.get(key, ()) for key in ("ideas", "truth", "wordings"))
        return {
            wording
            for name, true, number in zip(*columns, strict=True)
            if name in self.spec.ideas
            for wording in self.dealer.wordings(name, true)[number - 1 : number]
        }

    def _draw(self, rng: Random, given: Mapping[str, object], choice: bool) -> "StatementVariant":
        if given.keys() <= {"form"} and (form := given.get("form", "")) in ["", *FORMS]:
            hand, scope = self.dealer.deal(rng, Counter(), form=str(form))
        else:
            hand, scope = self._given(given)
        return StatementVariant(self, new_style(rng), choice, hand, scope)

    def fresh(
        self,
        rng: Random,
        showing: Collection[str] = (),
        choice: bool = False,
        avoid: Collection[WordingId] = (),
    ) -> Iterator["StatementVariant"]:
        """Each variant has as few of the wordings in `avoid` as its pattern of truths allows."""
        dealt, seen, repeats = Counter[str](), set[object](), 0
        wanted = [name for name in self.dealer.deck if self.idea_id(name) in showing]
        avoid, form = self.wordings.intersection(avoid), str(self.pins.get("form", ""))
        is_whole = len(self.dealer.deck) == len(self.spec.ideas)
        deal = self.dealer.deal if is_whole else self.dealer.try_deal
        while repeats < _MOST_REPEATS and (found := deal(rng, dealt, wanted, avoid, form)):
            repeats += 1
            hand, scope = found
            if (key := (hand, *(scope[name] for name in self.data.visible))) not in seen:
                seen.add(key)
                dealt.update(hand.ideas)
                repeats = 0
                yield StatementVariant(self, new_style(rng), choice, hand, scope)

    def _given(self, given: Mapping[str, object]) -> tuple[Hand, Scope]:
        with suppress(ValueError, KeyError, RecursionError):
            fields: dict[str, Any] = {
                name: json.loads(x) if isinstance(x, str) and name != "form" else x
                for name, x in given.items()
                if name in Hand.__struct_fields__
            }
            hand, scope = msgspec.convert(fields, Hand), self.data.at(given)
            if self.dealer.allows(hand, scope):
                return hand, scope
        raise SrmdrillError(
            f"Give {self.id} just form=list, four, true or false; or else all of its values, as "
            "the JSON of one of its variants has them."
        )


@dataclass(frozen=True, eq=False, repr=False)
class StatementVariant(Variant):
    question: StatementPool
    hand: Hand
    scope: Scope

    @property
    def parameters(self) -> dict[str, Any]:
        hand = {name: x if name == "form" else [*x] for name, x in to_builtins(self.hand).items()}
        return hand | {name: to_json(self.scope[name]) for name in self.question.data.visible}

    @property
    def ideas(self) -> list[str]:
        return [*map(self.question.idea_id, self.hand.ideas)]

    @property
    def _is_list(self) -> bool:
        return self.hand.form in _CHOICES

    @property
    def _labels(self) -> tuple[str, ...]:
        if self._is_list:
            return NUMERALS[: len(self.hand.ideas)]
        return tuple(f"({letter})" for letter in LETTERS)

    def _renderer(self, with_values: bool = True) -> Renderer:
        context = self.question.context
        style, setting = context.setting(self.style)
        steps = {name: Name(name) for name in self.scope.formulas}
        working = Working(self.scope, steps, decimals=True) if with_values else None
        return context.renderer(working, setting, style)

    def _say(self, idea: str, key: str, wording: int = 1) -> Line:
        """A hint and a rule hold for every draw, so they are not shown the drawn values."""
        texts = self.question.spec.ideas[idea].texts(key)
        with Budget(), Blame(self.question.file, f"ideas.{idea}.{key}"):
            renderer = self._renderer(with_values=key not in ("hint", "rule"))
            return renderer.line(texts[(wording - 1) % len(texts)])

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        hand, ideas = self.hand, self.question.spec.ideas
        sides = (ideas[name].side(bool(true)) for name, true, _ in hand.statements)
        return tuple(map(self._say, hand.ideas, sides, hand.wordings))

    @cached_property
    def claims(self) -> list[Claim]:
        claims, spec = [], self.question.spec
        labelled = zip(self._labels, self.lines, self.hand.statements, strict=True)
        for label, line, (name, true, wording) in labelled:
            idea, id = spec.ideas[name], self.question.idea_id(name)
            key = "correction" if idea.holds else "true"
            why, correction = self._say(name, "why"), () if true else self._say(name, key, wording)
            source, rule = idea.source or spec.source, self._say(name, "rule") if idea.rule else ()
            claims.append(Claim(id, label, bool(true), line, why, correction, source, rule))
        return claims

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
    def stem_blocks(self) -> Document:
        with Budget(), Blame(self.question.file, "stem"):
            return self._renderer().document(self.question.spec.stem)

    @cached_property
    def prompt_blocks(self) -> Document:
        blocks = (*self.stem_blocks, Paragraph(_ASKS[self.hand.form]))
        if not self._is_list:
            return blocks
        return (*blocks, Items(tuple(map(marker, self._labels)), self.lines))

    @cached_property
    def _offered(self) -> tuple[str, ...]:
        answer, rng = show_names(self.answer), Random(self.style + 1)
        holding, *others = sorted(_CHOICES[self.hand.form], key=lambda x: answer not in x)
        return rng.choice(others) if rng.random() < _FIFTH_IS_RIGHT else holding

    @property
    def choice_lines(self) -> tuple[Line, ...]:
        if not self._is_list:
            return self.lines
        worded = (_as_choice(answer, len(self.hand.ideas)) for answer in self._offered)
        return tuple((each,) for each in (*worded, NOT_GIVEN)) if self.choice else ()

    def _position(self) -> int:
        if not self._is_list:
            return self.hand.truth.index(self.hand.form == "true")
        answer = show_names(self.answer)
        return [*self._offered, answer].index(answer)

    @cached_property
    def hints(self) -> list[Document]:
        """The pool's own hints come first, then those of the ideas, and then the reading."""
        renderer, spec = self._renderer(), self.question.spec
        with Budget(), Blame(self.question.file, "hints"):
            hints = [renderer.document(hint) for hint in spec.hints]
        if by_idea := {
            marker(label): self._say(name, "hint")
            for label, name in zip(self._labels, self.hand.ideas, strict=True)
            if spec.ideas[name].hint
        }:
            hints.append((Items(tuple(by_idea), tuple(by_idea.values())),))
        advice = "Judge each statement on its own, and try it on an extreme case."
        if sources := "; ".join(dict.fromkeys(claim.source for claim in self.claims)):
            advice += f" The reading is {sources}."
        return [*hints, (Paragraph((advice,)),)]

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
                plain_line(x.rule),
            )
            for x in self.claims
        )
        kind = "statements" if self._is_list else "option"
        return {"kind": kind, "traps": {}, "statements": statements}


def _as_choice(answer: str, count: int) -> str:
    """Word an answer about `count` statements as the exam does: "I and III only"."""
    if answer == NONE:
        return "None of the three" if count == 3 else "None of the four"
    listed = " and ".join(answer.rsplit(", ", 1))
    return listed if len(answer.split()) == count else f"{listed} only"
