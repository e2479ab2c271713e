"""A flashcard is made from one of a topic's formulas, or from one idea of a pool."""

from collections.abc import Iterator, Sequence
from random import Random

from msgspec import Struct

from srmdrill.bank import Bank
from srmdrill.bank.course import Section
from srmdrill.bank.parsing import read_spec
from srmdrill.bank.selection import Selection, select
from srmdrill.base.errors import BankError, Blame, suggest
from srmdrill.base.names import topic_of
from srmdrill.document.blocks import Bold, Document, Line, Paragraph
from srmdrill.formula.limits import Budget
from srmdrill.prose.helpers import maths
from srmdrill.questions.hands import Hand
from srmdrill.questions.pool import StatementPool, StatementVariant
from srmdrill.questions.question import new_style
from srmdrill.questions.schema import IdeaSpec, PoolSpec


class CardSpec(Struct, frozen=True, forbid_unknown_fields=True):
    ask: str
    why: str = ""


class CardsSpec(Struct, frozen=True, forbid_unknown_fields=True):
    """A topic's `_cards.toml` words the cards for its formulas and its computed ideas."""

    formulas: dict[str, CardSpec] = {}
    ideas: dict[str, CardSpec] = {}


class Card(Struct, frozen=True):
    id: str
    topic: str
    name: str
    """This is the formula's label, or the idea's name in its pool."""
    pool: str
    """This is empty for a formula."""
    spec: CardSpec | None
    section: Section | None


class Sides(Struct, frozen=True):
    front: Document
    back: Document


def flashcards(bank: Bank, selectors: Sequence[str] = ()) -> list[Card]:
    """List the cards selected, in the order in which the course teaches them."""
    return _cards(bank, select(bank, selectors))


def every_card(bank: Bank) -> list[Card]:
    """List all the cards, with those of topics beyond the exam."""
    return _cards(bank, dict.fromkeys(bank, frozenset()))


def _cards(bank: Bank, selection: Selection) -> list[Card]:
    topics = dict.fromkeys(map(topic_of, selection))
    cards = [card for topic in topics for card in _in_topic(bank, topic, selection)]
    places = {id: place for place, id in enumerate(bank.course)}
    return sorted(cards, key=lambda x: places[x.section.id] if x.section else len(places))


def _in_topic(bank: Bank, topic: str, selection: Selection) -> Iterator[Card]:
    """Yield the selected ideas' cards. Formulas come with a calculation or the whole topic."""
    worded, ids = _read(bank, topic), bank.ids(topic)
    chosen = [id for id in ids if id in selection]
    if all(selection.get(id) == frozenset() for id in ids) or not all(map(bank.is_concept, chosen)):
        for label in bank.topics[topic].formulas:
            spec, section = worded.formulas.get(label), bank.course.section_of_formula(topic, label)
            yield Card(f"{topic}/formula:{label}", topic, label, "", spec, section)
    for pool in chosen:
        for name, idea in _ideas(bank, pool).items():
            id, spec = f"{topic}/{name}", worded.ideas.get(name)
            if id in (selection[pool] or [id]) and (not idea.holds or (spec and idea.rule)):
                yield Card(id, topic, name, pool, spec, bank.course.section_of(id))


def _file(topic: str) -> str:
    return f"{topic}/_cards.toml"


def _read(bank: Bank, topic: str) -> CardsSpec:
    return read_spec(bank.home_of(topic).path.resolve(), _file(topic), CardsSpec)


def _ideas(bank: Bank, id: str) -> dict[str, IdeaSpec]:
    return spec.ideas if isinstance(spec := bank.spec(id), PoolSpec) else {}


def sides(bank: Bank, card: Card, turn: int = 0) -> Sides:
    """Typeset a card. A statement is drawn anew for each `turn`, so its truth cannot be learnt."""

    def line(text: str, file: str, key: str) -> Line:
        with Budget(), Blame(file, key):
            return bank.context(card.pool or card.topic).renderer().line(text)

    if card.pool:
        pool = bank[card.pool]
        assert isinstance(pool, StatementPool)
        if not (idea := pool.spec.ideas[card.name]).holds:
            return _statement(pool, card.name, Random(f"{card.id} {turn}"))
        key, answer = f"ideas.{card.name}", line(idea.rule, pool.file, f"ideas.{card.name}.rule")
    else:
        file, key = f"{card.topic}/_topic.toml", f"formulas.{card.name}"
        with Blame(file, key):
            answer = (maths(bank.topics[card.topic].formulas[card.name]),)
        if not card.spec:
            ask = Paragraph((Bold("Give the formula."),)), Paragraph(line(card.name, file, key))
            return Sides(ask, (Paragraph(answer),))
    assert card.spec
    return Sides(
        _paragraphs(line(card.spec.ask, _file(card.topic), f"{key}.ask")),
        _paragraphs(answer, line(card.spec.why, _file(card.topic), f"{key}.why")),
    )


def _statement(pool: StatementPool, name: str, rng: Random) -> Sides:
    true = rng.randrange(2)
    hand = Hand("list", (name,), (true,), (rng.choice(pool.dealer.wordings(name, true)).number,))
    variant = StatementVariant(pool, new_style(rng), False, hand, pool.data.draw(rng))
    (claim,) = variant.claims
    correction = claim.correction and ("It should read: ", *claim.correction)
    return Sides(
        (*variant.stem_blocks, *_paragraphs((Bold("True or false, and why?"), " ", *claim.text))),
        _paragraphs((Bold(f"{claim.true}."), " ", *claim.why), correction),
    )


def _paragraphs(*lines: Line) -> Document:
    return tuple(Paragraph(line) for line in lines if any(line))


def check_cards(bank: Bank, topic: str) -> None:
    """Raise the first fault in a topic's `_cards.toml`."""
    worded, formulas = _read(bank, topic), bank.topics[topic].formulas
    ruled = [name for id in bank.ids(topic) for name, x in _ideas(bank, id).items() if x.rule]
    for table, what, specs, known in (
        ("formulas", "formula with this label", worded.formulas, [*formulas]),
        ("ideas", "computed idea with this name and a rule", worded.ideas, ruled),
    ):
        for name, spec in specs.items():
            if name not in known:
                problem = f"the topic has no {what}. {suggest(name, known)}"
                raise BankError(_file(topic), f"{table}.{name}", problem)
            if not spec.ask.strip():
                raise BankError(_file(topic), f"{table}.{name}.ask", "write the card's question.")
    for card in _in_topic(bank, topic, dict.fromkeys(bank.ids(topic), frozenset())):
        if card.spec:
            sides(bank, card)
