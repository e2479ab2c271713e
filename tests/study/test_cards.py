import subprocess
import sys
from datetime import UTC, datetime, timedelta

import fsrs
import pytest
from conftest import BANK, flat, run, run_json
from hypothesis import given
from hypothesis import strategies as st
from small_deck import CARDS, IDS, write_deck

from srmdrill.bank.cards import check_cards, every_card, flashcards, sides
from srmdrill.base.errors import BankError
from srmdrill.document.text import plain
from srmdrill.study.attempt import CardReview
from srmdrill.study.cards import FORGOT, HARD, KNEW, Deck, standings
from srmdrill.study.machine import Now
from srmdrill.study.notes import Doubt
from srmdrill.study.service import StudyService

NOON, DAY = datetime(2030, 5, 1, 12).timestamp(), 86_400


class Clock:
    time = NOON

    def __call__(self):
        self.time += 1
        return Now(self.time, self.time)


@pytest.fixture
def study():
    return StudyService(write_deck(), None, clock=Clock())


def ids(cards):
    return [card.id for card in cards]


def rate(deck, *ratings):
    for rating in ratings:
        deck.rate(deck.next_card, deck.turn(deck.next_card), rating)


def shown(bank, id, turn=0):
    both = sides(bank, next(x for x in every_card(bank) if x.id == id), turn)
    return flat(plain(both.front)), flat(plain(both.back))


@pytest.mark.parametrize("topic", BANK.topics)
def test_every_formula_and_idea_has_a_card_with_a_question_and_a_reason(topic):
    check_cards(BANK, topic)
    cards, ideas = flashcards(BANK, [topic]), [x for id in BANK.ids(topic) for x in BANK.ideas(id)]
    assert {x.id for x in cards if x.pool} == {*ideas}
    assert {x.name for x in cards if not x.pool} == {*BANK.topics[topic].formulas}
    for card in cards:
        assert card.pool or card.spec, f"Word {card.id} in {topic}/_cards.toml."
        if card.spec:
            both = sides(BANK, card)
            answer, _reason = both.back
            assert flat(plain([answer])) not in flat(plain(both.front))


def test_the_sides_of_a_formula_and_of_a_rule(study):
    assert ids(every_card(study.bank)) == IDS
    assert shown(study.bank, IDS[0]) == (
        "What is the area of a square of side x?",
        "A = x² It has x rows of x.",
    )
    assert shown(study.bank, IDS[1]) == ("Give the formula. Side", "x = √A")
    assert shown(study.bank, "t/bigger")[1] == (
        "A square is larger when x > 1. Multiplying by more than 1 enlarges."
    )


def test_a_statement_comes_true_and_false_in_each_wording_with_its_own_verdict(study):
    ask = "About squares. True or false, and why?"
    assert {shown(study.bank, "t/a", turn) for turn in range(30)} == {
        (f"{ask} Yes a1.", "True. Because."),
        (f"{ask} Yes a2.", "True. Because."),
        (f"{ask} No a1.", "False. Because. It should read: Yes a1."),
        (f"{ask} No a2.", "False. Because. It should read: Yes a2."),
    }


def test_selectors_choose_formulas_or_ideas():
    def kinds(*selectors):
        return {(x.topic, bool(x.pool)) for x in flashcards(BANK, selectors)}

    assert kinds("pca") == {("pca", False), ("pca", True)}
    assert kinds("pca", "kind:calculation") == {("pca", False)}
    assert kinds("pca", "kind:concept") == kinds("pca/essentials") == {("pca", True)}
    assert ids(flashcards(BANK, ["trap:cluster/chaining"])) == ["cluster/chaining"]
    assert ("halving", False) in kinds("halving") - kinds()


@pytest.mark.parametrize(
    ("cards", "fault"),
    [
        (CARDS.replace("Area]", "Aera]"), "formulas.Aera: the topic has no formula"),
        (CARDS.replace("bigger]", "a]"), "ideas.a: the topic has no computed idea"),
        (CARDS.replace("`x` rows", "`x rows"), "formulas.Area.why: a backtick"),
        ('[formulas.Area]\nask = " "', "formulas.Area.ask: write"),
        (CARDS.replace("why =", "wye ="), "wye"),
    ],
)
def test_a_fault_in_a_card_names_its_file_and_key(cards, fault):
    with pytest.raises(BankError, match=rf"t/_cards\.toml: .*{fault}"):
        check_cards(write_deck(cards=cards), "t")


@given(st.lists(st.tuples(st.integers(1, 60), st.sampled_from([1, 2, 3])), min_size=1, max_size=8))
def test_the_schedule_is_that_of_fsrs_and_ignores_later_ratings_in_a_day(history):
    scheduler = fsrs.Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
    card, day, log = fsrs.Card(0), 0, []
    for gap, rating in history:
        day += gap
        moment = datetime(2030, 5, 1, tzinfo=UTC) + timedelta(day)
        card, _ = scheduler.review_card(card, fsrs.Rating(rating), moment)
        log += CardReview(NOON + day * DAY, "c", rating), CardReview(NOON + day * DAY + 9, "c", 3)
    memory = standings(log)["c"].memory
    assert memory.stability == pytest.approx(card.stability)
    assert memory.interval == (1 if rating == FORGOT else (card.due - moment).days)


def test_a_day_has_what_is_due_then_new_cards_then_those_forgotten(study):
    deck = Deck(study, new_a_day=3)
    rate(deck, FORGOT, KNEW)
    assert ids(deck.queue) == [IDS[2], IDS[0]]
    rate(deck, KNEW, FORGOT, KNEW)
    assert (deck.queue, deck.next_review, Deck(study).due_count) == ([], (1, 1), 0)
    assert ids(Deck(study, new_a_day=4).queue) == [IDS[3]]
    study.clock.time += DAY
    assert ids(Deck(study, new_a_day=2).queue) == [IDS[0], IDS[3], IDS[4]]
    assert Deck(study).due_count == 1
    study.clock.time += 30 * DAY
    assert Deck(study).due_count == 3


def test_a_rating_from_a_stale_page_is_dropped(study):
    one, other = Deck(study), Deck(study)
    card = one.next_card
    one.rate(card, 0, FORGOT)
    other.rate(card, 0, KNEW)
    assert [x.rating for x in study.store.card_reviews()] == [FORGOT]


def test_a_card_that_has_left_the_bank_is_not_due(study):
    study.store.add_card_review(CardReview(NOON - 99 * DAY, "t/gone", KNEW))
    assert Deck(study).due_count == 0


def test_cards_beyond_the_exam_are_kept_up_only_once_met():
    study = StudyService(BANK, None, clock=Clock())
    rate(Deck(study, ["halving"]), HARD)
    study.clock.time += 9 * DAY
    assert [x.id for x in Deck(study).cards if x.topic == "halving"] == ids(Deck(study).due) != []


def test_cards_change_nothing_in_progress_or_readiness():
    run("quiz", "pca", "-n", 3, "--seed", 1, input="I\nI\nI\n")
    before = run_json("progress")
    run("cards", "pca", input="\n3\n" * 20)
    assert len(StudyService(BANK, None).store.card_reviews()) == 20
    assert run_json("progress") == before


def test_a_sitting_in_the_terminal(study):
    said = flat(run("cards", "--bank", "bank", "--new", 2, input="\n1\n\n7\n3\n\nknew\n").stdout)
    assert said.index("area of a square") < said.index("Answer it") < said.index("A = x²")
    assert said.count("area of a square") == 2 and "Type 1 if you missed it" in said
    assert "Forgot: 1. Hard: 0. Knew it: 2. No more cards today. Next: 1 card tomorrow." in said
    assert "srmdrill cards --new 22 --bank bank" in said


@pytest.mark.parametrize("typed", ["", "quit\n", "\n", "\nq\n"])
def test_stopping_records_nothing_for_the_card_in_hand(study, typed):
    assert "You have 6 cards left today." in run("cards", "--bank", "bank", input=typed).stdout
    assert study.store.card_reviews() == []


def test_studying_imports_nothing_that_pyodide_lacks(study):
    program = """
import sys
from srmdrill.bank import load_bank
from srmdrill.bank.cards import every_card, sides
bank = load_bank("bank")
cards = every_card(bank)
import srmdrill.web.cards
[sides(bank, card) for card in cards]
assert not {"genanki", "typst", "pypdfium2"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_follower_gets_only_cards_that_are_read_and_not_hidden():
    study = StudyService(BANK, None, clock=Clock())
    study.mark_read("least-squares")
    cards = Deck(study).cards
    assert {x.section.id for x in cards} == {"least-squares"}
    assert Deck(study).unread == len(flashcards(BANK)) - len(cards)
    assert "simple/formula:Intercept" in ids(cards)
    idea = next(x for x in cards if x.pool)
    study.store.keep("doubt", "ticket", Doubt(0, idea.pool, "ticket", hidden=(idea.id,)))
    assert {*ids(cards)} - {*ids(Deck(study).cards)} == {idea.id}
