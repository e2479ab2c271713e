"""Flashcards are scheduled as questions are. Being self-rated, they count for nothing else."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Literal

from msgspec import Struct

from srmdrill.bank.cards import Card, every_card, flashcards
from srmdrill.study.attempt import CardReview
from srmdrill.study.memory import Memory, reviewed, study_day
from srmdrill.study.sections import unfinished_courses
from srmdrill.study.service import StudyService

NEW_A_DAY = 20
Rating = Literal[1, 2, 3]
FORGOT: Rating = 1
HARD: Rating = 2
KNEW: Rating = 3
RATINGS: dict[Rating, str] = {FORGOT: "Forgot", HARD: "Hard", KNEW: "Knew it"}

_reviewed = lru_cache(maxsize=2**14)(reviewed)
"""Each page replays the log, and many cards have the same history."""


class Standing(Struct, frozen=True):
    """This is what the log says of one card."""

    memory: Memory
    first_day: int
    turns: int
    latest: CardReview


def standings(reviews: Sequence[CardReview]) -> dict[str, Standing]:
    """Only a day's first rating sets the schedule, since the answer has been seen after it."""
    found: dict[str, Standing] = {}
    for review in reviews:
        day, before = study_day(review.time), found.get(review.card)
        memory = before.memory if before else None
        if not memory or memory.last != day:
            right, hard = review.rating != FORGOT, review.rating == HARD
            memory = _reviewed(memory, day, right=right, hinted=hard)
        first_day, turns = (before.first_day, before.turns) if before else (day, 0)
        found[review.card] = Standing(memory, first_day, turns + 1, review)
    return found


class Deck:
    """A deck says which of the selected cards are left today. All its state is in the log."""

    def __init__(
        self, study: StudyService, selectors: Sequence[str] = (), new_a_day: int = NEW_A_DAY
    ) -> None:
        self._study, self.selectors, self._new_a_day = study, selectors, new_a_day
        self._refresh()

    def _refresh(self) -> None:
        self._today = study_day(self._study.clock().time)
        self._standings = standings(self._study.store.card_reviews())

    @cached_property
    def _selected(self) -> list[Card]:
        """With no selector, a card from beyond the exam is kept up once it has been met."""
        bank, hidden = self._study.bank, self._study.hidden()
        if self.selectors or all(map(bank.is_beyond_exam, bank)):
            cards = flashcards(bank, self.selectors)
        else:
            cards = [
                card
                for card in every_card(bank)
                if card.id in self._standings or not bank.topics[card.topic].beyond_exam
            ]
        return [card for card in cards if hidden.isdisjoint((card.id, card.pool))]

    @cached_property
    def cards(self) -> list[Card]:
        """Someone who follows the course has only the cards of the sections that they have read."""
        if not self._study.is_following():
            return self._selected
        bank, read = self._study.bank, self._study.read_sections()
        waiting = unfinished_courses(bank, read)
        return [
            x
            for x in self._selected
            if (x.section and x.section.id in read)
            or (not x.section and bank.home_of(x.pool or x.topic) not in waiting)
        ]

    @property
    def unread(self) -> int:
        """This many cards wait for their sections to be read."""
        return len(self._selected) - len(self.cards)

    @property
    def _met(self) -> list[tuple[Card, Standing]]:
        return [(x, self._standings[x.id]) for x in self.cards if x.id in self._standings]

    @property
    def due(self) -> list[Card]:
        """The likeliest to be missed come first."""
        due = [(card, x.memory) for card, x in self._met if x.memory.is_due(self._today)]
        return [card for card, _ in sorted(due, key=lambda x: -x[1].weakness(self._today))]

    @property
    def unseen(self) -> list[Card]:
        return [card for card in self.cards if card.id not in self._standings]

    @property
    def begun_today(self) -> int:
        return sum(x.first_day == self._today for _, x in self._met)

    @property
    def new(self) -> list[Card]:
        return self.unseen[: max(self._new_a_day - self.begun_today, 0)]

    @property
    def more_new(self) -> int:
        """This limit for the day would give another batch of new cards."""
        return self.begun_today + NEW_A_DAY

    @property
    def again(self) -> list[Card]:
        """A card that was forgotten today comes round until it is recalled."""
        today = [(card, x.latest) for card, x in self._met if x.memory.last == self._today]
        return [card for card, x in sorted(today, key=lambda x: x[1].time) if x.rating == FORGOT]

    @property
    def due_count(self) -> int:
        """Count the cards to review today. Until one is rated, no file of the bank is read."""
        return len(self.due) + len(self.again) if self._standings else 0

    @property
    def queue(self) -> list[Card]:
        return [*self.due, *self.new, *self.again]

    @property
    def next_card(self) -> Card | None:
        return next(iter(self.queue), None)

    @property
    def next_review(self) -> tuple[int, int] | None:
        """This says in how many days cards next fall due, and how many do."""
        waits = [x.memory.last + x.memory.interval - self._today for _, x in self._met]
        return (min(waits), waits.count(min(waits))) if waits else None

    def turn(self, card: Card) -> int:
        """Count the times that a card has been rated."""
        return self._standings[card.id].turns if card.id in self._standings else 0

    def rate(self, card: Card, turn: int, rating: Rating) -> None:
        """A rating names its turn, so that one which is sent twice counts once."""
        study = self._study
        self._refresh()
        if turn == self.turn(card):
            family = card.pool or study.bank.home_of(card.topic).ids(card.topic)[0]
            study.store.add_card_review(CardReview(study.clock().time, card.id, rating), family)
            self._refresh()
