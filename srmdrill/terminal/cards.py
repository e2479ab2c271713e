"""Flashcards are shown a side at a time, and the learner rates each."""

from collections.abc import Callable
from contextlib import suppress

from srmdrill.bank import Bank
from srmdrill.bank.cards import sides
from srmdrill.study.cards import RATINGS, Deck, Rating
from srmdrill.study.commands import command
from srmdrill.terminal.console import Console

_KEYS = {
    key: rating
    for rating, name in RATINGS.items()
    for key in (str(rating), name.casefold(), name.casefold().split()[0])
}
_CHOICES = ", ".join(f"{rating} {name.casefold()}" for rating, name in RATINGS.items())


def study_cards(bank: Bank, deck: Deck, command_line: Callable[..., str]) -> None:
    console, ratings = Console(), list[Rating]()
    with suppress(EOFError, KeyboardInterrupt):
        while card := deck.next_card:
            turn = deck.turn(card)
            shown = sides(bank, card, turn)
            title = bank.topics[card.topic].title or card.topic
            console.show("card-front", title=title, deck=deck, blocks=shown.front)
            if _is_quit(console.wait("Answer it, then press Enter. Or quit")):
                break
            console.show("card-back", card=card, blocks=shown.back, command_line=command_line)
            if not (rating := _read_rating(console)):
                break
            deck.rate(card, turn, rating)
            ratings.append(rating)
    tally = {name: ratings.count(rating) for rating, name in RATINGS.items()}
    console.show("cards-ended", deck=deck, tally=tally, command_line=command_line)


def _is_quit(typed: str) -> bool:
    return command(typed)[0] == "quit"


def _read_rating(console: Console) -> Rating | None:
    while not _is_quit(typed := console.wait(f"{_CHOICES}, or quit")):
        if rating := _KEYS.get(typed.casefold()):
            return rating
        console.note("Type 1 if you missed it or guessed, 2 if it came slowly, or 3 if you knew.")
    return None
