"""These pages show a flashcard's front, and then its back with the ratings."""

from typing import Any

from flask import Blueprint, request
from werkzeug import Response

from srmdrill.bank.cards import Card, sides
from srmdrill.base.errors import SrmdrillError, UnknownName
from srmdrill.study.cards import NEW_A_DAY, RATINGS, Deck
from srmdrill.web.site import see, site

pages = Blueprint("cards", __name__, url_prefix="/cards")


def _choice() -> dict[str, Any]:
    """The selectors, and any other limit on new cards, go from page to page in the address."""
    selectors = [*filter(None, request.args.getlist("selector"))]
    return {"selector": selectors, "new": request.args.get("new", type=int)}


def _deck() -> Deck:
    selectors, new = _choice().values()
    return Deck(site.study, selectors, NEW_A_DAY if new is None else new)


def _named(deck: Deck) -> tuple[Card, int]:
    for card in deck.cards:
        if card.id == request.args.get("card"):
            return card, request.args.get("turn", 0, int)
    raise UnknownName("That card has left your deck. Go on with the others, under Cards.")


def _page(deck: Deck, card: Card | None, turn: int, *, turned: bool) -> str:
    return site.render(
        "cards",
        deck=deck,
        card=card,
        turn=turn,
        sides=card and sides(site.bank, card, turn),
        turned=turned,
        choice=_choice(),
        ratings=RATINGS,
    )


@pages.get("")
def index() -> str:
    deck = _deck()
    card = deck.next_card
    return _page(deck, card, deck.turn(card) if card else 0, turned=False)


@pages.get("/answer")
def answer() -> str | Response:
    deck = _deck()
    card, turn = _named(deck)
    if turn != deck.turn(card):  # Back leads here after the card has been rated.
        return see(".index", **_choice())
    return _page(deck, card, turn, turned=True)


@pages.post("/answer")
def rate() -> Response:
    if not (rating := {str(each): each for each in RATINGS}.get(request.form.get("rating", ""))):
        raise SrmdrillError("Rate the card with one of its three buttons.")
    deck = _deck()
    deck.rate(*_named(deck), rating)
    return see(".index", **_choice())
