"""Each package is imported by Anki's own library."""

import re
import shutil
import time
from pathlib import Path

import lxml.html
import pytest
from anki.collection import Collection, ImportAnkiPackageOptions, ImportAnkiPackageRequest
from conftest import BANK, flat, run
from small_deck import CARDS, IDS, write_deck


@pytest.fixture
def anki(tmp_path):
    collection = Collection(str(tmp_path / "collection.anki2"))
    yield collection
    collection.close()


def export_into(anki, *args):
    run("export", "anki", *args, "-o", "deck.apkg")
    path = str(Path("deck.apkg").resolve())
    request = ImportAnkiPackageRequest(package_path=path, options=ImportAnkiPackageOptions())
    return anki.import_anki_package(request).log


def cards(anki, query=""):
    return [anki.get_card(id) for id in anki.find_cards(query, order="c.due")]


def text_of(html):
    page = lxml.html.fromstring(html)
    for style in page.findall(".//style"):
        style.drop_tree()
    return flat(page.text_content())


def test_a_topic_has_a_card_for_each_formula_and_idea_with_mathjax(anki):
    export_into(anki, "pca", "--title", "SRM")
    ideas = sum(len(BANK.ideas(id)) for id in BANK.ids("pca"))
    assert len(cards(anki, "deck:SRM tag:srmdrill::topic::pca tag:srmdrill::idea")) == ideas
    assert len(cards(anki, "tag:srmdrill::formula")) == len(BANK.topics["pca"].formulas)
    (card,) = cards(anki, '"What is the standardized value of"')
    formula = r"\(\displaystyle \frac{x - \bar{x}}{s}\)"
    assert formula in card.answer() and r"\frac" not in card.question()
    assert anki.fix_integrity()[1] and not anki.get_empty_cards().notes


def test_importing_again_updates_cards_and_keeps_their_scheduling(anki, monkeypatch):
    write_deck()
    export_into(anki, "--bank", "bank")
    anki.decks.select(anki.decks.id("srmdrill"))
    card = anki.sched.getCard()
    assert "area of a square" in card.question()
    anki.sched.answerCard(card, 4)
    anki.sched.suspend_cards([cards(anki, "is:new")[0].id])
    anki.set_deck([card.id], anki.decks.id("Mine"))
    schedule = "SELECT id, did, type, queue, due, ivl, factor, reps FROM cards ORDER BY id"
    before = anki.db.all(schedule)
    assert anki.get_card(card.id).ivl > 0

    shutil.rmtree("bank")
    more = '[ideas.unasked]\nask = "And this?"'
    write_deck("moved/bank", CARDS.replace("It has", "It holds") + more)
    later = time.time() + 60
    monkeypatch.setattr(time, "time", lambda: later)
    log = export_into(anki, "--bank", "moved/bank")
    assert (len(log.new), len(log.conflicting)) == (1, 0)
    assert "It holds" in anki.get_card(card.id).answer()
    assert anki.db.all(schedule)[: len(IDS)] == before
    assert anki.db.scalar("SELECT count() FROM revlog WHERE cid = ?", card.id) == 1

    export_into(anki, "kind:concept", "--bank", "moved/bank", "--title", "Another")
    assert anki.note_count() == anki.card_count() == len(IDS) + 1
    assert [x.name for x in anki.models.all_names_and_ids() if "srm" in x.name] == ["srmdrill"]


def test_two_banks_with_the_same_names_keep_their_own_cards(anki):
    for folder in ("ours", "theirs"):
        write_deck(folder)
        export_into(anki, "--bank", folder)
    assert anki.note_count() == 2 * len(IDS)


def test_bank_text_stays_text(anki):
    text = (
        r"<script>a()</script> <img src=x.png> &amp; \(x\) \[y\] [sound:a.mp3] [latex]z[/latex] "
        r"[$]w[/$] [$$]v[/$$] [anki:tts lang=en_US]u[/anki:tts] [[type:Back]] {{Back}}"
    )
    written = text.replace("{{Back}}", "{{ '{' }}{Back}}")
    write_deck(why=written, stem=written)
    export_into(anki, "trap:t/a", "--bank", "bank")
    (card,) = cards(anki)
    assert text_of(card.question()).count(text) == 1 and text_of(card.answer()).count(text) == 2
    assert not re.search(r"<script|<img|\\[(\[]|\[\[type:", card.answer())
    assert card.question_av_tags() == card.answer_av_tags() == []
    assert not anki.media.check().missing


def test_an_export_replaces_its_own_file_and_no_other():
    for _ in range(2):
        assert "Wrote 3 cards" in run("export", "anki", "forward", "-o", "a.apkg").stderr
    Path("a.apkg").write_text("mine")
    assert "--force" in run("export", "anki", "forward", "-o", "a.apkg", fails=True).stderr
    assert Path("a.apkg").read_text() == "mine"


@pytest.mark.parametrize(
    ("args", "problem"),
    [
        (["anki", "-o", "a.zip"], "end the file's name in .apkg"),
        (["anki", "-o", "a"], "end the file's name in .apkg"),
        (["moodle", "-o", "a.apkg"], "end the file's name in .xml"),
        (["anki", "--variants", 20, "-o", "a.apkg"], "--variants is for Moodle and Canvas"),
        (["anki", "pcaa", "-o", "a.apkg"], "Did you mean pca"),
    ],
)
def test_a_wrong_request_writes_nothing(args, problem):
    assert problem in run("export", *args, fails=True).stderr
    assert not [*Path().glob("a*")]
