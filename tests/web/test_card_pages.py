from small_deck import write_deck
from visits import SECRET, Tab, serve

from srmdrill.study.service import StudyService


def ratings(bank):
    return [x.rating for x in StudyService(bank, None).store.card_reviews()]


def test_a_card_hides_its_back_until_it_is_turned_and_is_rated_once():
    bank = write_deck()
    tab = Tab(serve(bank), "cards?new=1")
    assert "area of a square" in tab.text and "rows of" not in tab.source
    assert "rows of" in tab.follow("Show the answer").text
    turned = tab.page.forms[0].action
    assert "1 to review · 0 new" in tab.press("Forgot", twice=True).text
    assert "rows of" not in tab.go(turned).source
    assert "Next: 1 card tomorrow." in tab.follow("Show the answer").press("Knew it").text
    assert ratings(bank) == [1, 3]
    assert "0 to review · 5 new" in tab.follow("More new cards").text


def test_the_selection_lasts_from_card_to_card_and_bank_text_stays_text():
    tab = Tab(serve(write_deck(why="<b>So</b>.")), "cards?selector=trap:t/b&selector=trap:t/c")
    for name in "bc":
        assert f" {name}1." in tab.text or f" {name}2." in tab.text
        assert "<b>So</b>." in tab.follow("Show the answer").text
        tab.press("Hard")
    assert "No more cards today." in tab.text


def test_a_wrong_address_or_rating_is_refused():
    bank = write_deck()
    tab = Tab(serve(bank), "cards/answer?card=t/gone")
    assert tab.status == 404 and "left your deck" in tab.text
    assert tab.go("cards?selector=nothing").status == 404
    for rating in ("0", "4", "x"):
        sent = tab.client.post(f"/{SECRET}/cards/answer?card=t/a", data={"rating": rating})
        assert sent.status_code == 400
    assert ratings(bank) == []
