"""This module deals the statements of a question, so that no pattern of truths is likelier."""

from collections import Counter
from collections.abc import Collection, Mapping
from random import Random
from typing import NamedTuple

from msgspec import Struct

from srmdrill.base.errors import BankError, suggest
from srmdrill.base.names import topic_of
from srmdrill.formula.evaluate import Scope
from srmdrill.questions.pool_data import PoolData
from srmdrill.questions.schema import IdeaSpec


class Form(NamedTuple):
    size: int
    trues: int | None
    """This many statements are true, or else each is true with a chance of a half."""
    share: float
    """This is its weight among the exam's questions."""


FORMS = {
    "list": Form(3, None, 38 * 5 / 6),
    "four": Form(4, None, 38 / 6),
    "true": Form(5, 1, 8.5),
    "false": Form(5, 4, 8.5),
}
"""A question asks which of three or four are true, or which one of five is, or is not."""

_MOST_HANDS, _MOST_DRAWS = 30, 200
_MOST_LAG = 10
"""An idea is overdue once another has been dealt more than this many times more."""


class WordingId(NamedTuple):
    idea: str
    side: str
    """This is the key that holds the wording: `true`, `false` or `says`."""
    number: int


class Hand(Struct, frozen=True):
    """A hand gives each statement of one question its idea, its truth and its wording."""

    form: str
    ideas: tuple[str, ...]
    truth: tuple[int, ...]
    wordings: tuple[int, ...]

    @property
    def statements(self) -> list[tuple[str, int, int]]:
        return [*zip(self.ideas, self.truth, self.wordings, strict=True)]


class Dealer:
    def __init__(self, id: str, ideas: Mapping[str, IdeaSpec], data: PoolData) -> None:
        self._topic, self._ideas, self._data = topic_of(id), ideas, data
        self.deck = [*ideas]
        """Hands are dealt from these ideas."""
        self.apart = {name: {name} for name in ideas}
        """Each idea is listed with those that cannot join it in a hand."""
        for name, idea in ideas.items():
            for other in idea.apart:
                if other not in ideas:
                    problem = f"there is no idea '{other}'. {suggest(other, ideas)}"
                    raise BankError(data.file, f"ideas.{name}.apart", problem)
                self.apart[name].add(other)
                self.apart[other].add(name)

    def wordings(self, name: str, true: int) -> list[WordingId]:
        idea = self._ideas[name]
        id, side = f"{self._topic}/{name}", idea.side(bool(true))
        return [WordingId(id, side, i + 1) for i in range(len(idea.texts(side)))]

    def allows(self, hand: Hand, scope: Scope) -> bool:
        """Say whether a hand that was given has its form's shape, and the truths that hold."""
        size, trues, _ = FORMS[hand.form]
        return (
            len({*hand.ideas}) == len(hand.ideas) == size
            and trues in (None, sum(hand.truth))
            and all(
                true in self._data.truths(name, scope) and 1 <= n <= len(self.wordings(name, true))
                for name, true, n in hand.statements
            )
        )

    def deal(
        self,
        rng: Random,
        dealt: Counter[str],
        wanted: Collection[str] = (),
        avoid: Collection[WordingId] = (),
        form: str = "",
    ) -> tuple[Hand, Scope]:
        if found := self.try_deal(rng, dealt, wanted, avoid, form):
            return found
        problem = "no three can be asked together, with each of them true or false. Add ideas."
        raise BankError(self._data.file, "ideas", problem)

    def try_deal(
        self,
        rng: Random,
        dealt: Counter[str],
        wanted: Collection[str],
        avoid: Collection[WordingId],
        form: str,
    ) -> tuple[Hand, Scope] | None:
        """Deal a hand with one of the `wanted` ideas. A list of three stands in for a larger form.

        The ideas `dealt` least so far go first, so that each comes up as often as the others.
        """
        form = form or rng.choices([*FORMS], [each.share for each in FORMS.values()])[0]
        for each in dict.fromkeys((form, "list")):
            if self._data.holds or avoid:
                found = self._truths_first(rng, each, dealt, wanted, avoid)
            else:
                found = self._ideas_first(rng, each, dealt, wanted)
            if found:
                return found
        return None

    def _ideas_first(
        self, rng: Random, form: str, dealt: Counter[str], wanted: Collection[str]
    ) -> tuple[Hand, Scope] | None:
        """Where any idea can have either truth, the truths are drawn for the ideas."""
        size = FORMS[form].size
        for _ in range(_MOST_HANDS):
            ideas = [rng.choice([*wanted])] if wanted else []
            for name in sorted(self.deck, key=lambda x: dealt[x] + 3 * rng.random()):
                if len(ideas) < size and self.apart[name].isdisjoint(ideas):
                    ideas.append(name)
            if len(ideas) == size:
                ideas, truth = rng.sample(ideas, size), _pattern(rng, form)
                numbers = (rng.choice(x).number for x in map(self.wordings, ideas, truth))
                return Hand(form, tuple(ideas), truth, tuple(numbers)), self._data.draw(rng)
        return None

    def _truths_first(
        self,
        rng: Random,
        form: str,
        dealt: Counter[str],
        wanted: Collection[str],
        avoid: Collection[WordingId],
    ) -> tuple[Hand, Scope] | None:
        """Otherwise the truths are fixed first, and values and ideas are drawn to fit them."""
        truth, found = _pattern(rng, form), list[tuple[tuple[int, bool], Hand, Scope]]()
        for _ in range(_MOST_DRAWS):
            scope = self._data.draw(rng)
            offers = [
                (name, true, min(rng.sample(ids, len(ids)), key=avoid.__contains__))
                for name in self.deck
                for true in self._data.truths(name, scope)
                if true in truth and (ids := self.wordings(name, true))
            ]
            offers.sort(key=lambda x: (x[2] in avoid, dealt[x[0]] + 3 * rng.random()))
            first = [x for x in offers if x[0] in wanted][:1]
            if (first or not wanted) and (placed := self._placed(rng, truth, first + offers)):
                ideas, wordings = tuple(placed), placed.values()
                hand = Hand(form, ideas, truth, tuple(each.number for each in wordings))
                is_uneven = not wanted and self._skips_overdue(ideas, dealt)
                flaws = sum(each in avoid for each in wordings), is_uneven
                found.append((flaws, hand, scope))
                if not any(flaws) or len(found) == _MOST_HANDS:
                    break
        return min(found, key=lambda x: x[0])[1:] if found else None

    def _skips_overdue(self, ideas: Collection[str], dealt: Counter[str]) -> bool:
        """Say whether a hand leaves out an overdue idea that is not kept apart from its own."""
        due = max(dealt[name] for name in ideas) - _MOST_LAG
        return any(dealt[name] < due and self.apart[name].isdisjoint(ideas) for name in self.deck)

    def _placed(
        self, rng: Random, truth: tuple[int, ...], offers: list[tuple[str, int, WordingId]]
    ) -> dict[str, WordingId] | None:
        """Give each place in the hand, in order, one of the first offers that has its truth."""
        free, taken = rng.sample(range(len(truth)), len(truth)), dict[str, tuple[int, WordingId]]()
        for name, true, wording in offers:
            places = [i for i in free if truth[i] == true]
            if places and self.apart[name].isdisjoint(taken):
                taken[name] = places[0], wording
                free.remove(places[0])
        return None if free else {x: taken[x][1] for x in sorted(taken, key=taken.__getitem__)}


def _pattern(rng: Random, form: str) -> tuple[int, ...]:
    size, trues, _ = FORMS[form]
    if trues is None:
        return tuple(rng.randrange(2) for _ in range(size))
    odd = rng.randrange(size)
    return tuple(int((i == odd) == (trues == 1)) for i in range(size))
