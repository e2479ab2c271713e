"""Progress moves between machines, and comes out the same whichever way it goes."""

import gzip
import json
import shutil
import zlib
from base64 import b64encode
from io import BytesIO
from itertools import permutations
from pathlib import Path
from random import Random
from tempfile import mkdtemp

import pytest
from conftest import ROOT, flat, run, run_json
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from web.visits import SECRET, Tab, serve

from srmdrill.base.errors import SrmdrillError
from srmdrill.study import backup, history
from srmdrill.study.attempt import CardReview
from srmdrill.study.exam import Exam, ExamState
from srmdrill.study.machine import Now
from srmdrill.study.notes import Reading
from srmdrill.study.progress import progress
from srmdrill.study.quiz import Quiz, QuizState
from srmdrill.study.service import StudyService

START, DAY = 1_800_000_000, 86_400


class Device:
    def __init__(self, bank, seed=0):
        self.time = START
        path = Path(mkdtemp(dir="."), "progress.sqlite3")
        self.study = StudyService(
            bank, None, path=path, clock=lambda: Now(self.time, self.time), rng=Random(seed)
        )
        self.store = self.study.store

    def packed(self):
        return backup.packed(self.store)

    def merge(self, *files):
        return [backup.merge(self.store, BytesIO(each), "it") for each in files][-1]

    def answer(self, n=0):
        sitting = self.study.new_quiz(QuizState(selectors=("knn/sum-0",), total=1, seed=n))
        sitting.do(Quiz.answer, 1, 1, sitting.machine.posed(1).answer if n % 2 else "0")
        return sitting.machine.turn(1)

    def bookmark(self, n=0):
        self.study.bookmark(self.answer(n % 2), True)

    def drop(self, n=0):
        for each in self.bookmarks()[:1]:
            self.study.bookmark(each, False)

    def sit(self, n=0):
        paper = self.study.saved_exam() or self.study.new_exam(["knn"], 2, n)
        paper.do(Exam.resume)
        paper.do(Exam.answer, 1 + n % 2, "A")

    def hand_in(self, n=0):
        if paper := self.study.saved_exam():
            paper.do(Exam.finish if n else Exam.discard)

    def set_date(self, n=0):
        self.study.set_exam_date(f"2030-05-1{n}" if n else "none")

    def read(self, n=0):
        self.store.keep("section", f"section-{n % 2}", Reading(self.time) if n else None)

    def doubt(self, n=0):
        ticket = self.answer().ticket
        self.study.doubt(ticket, f"Note {n}", ["knn/sum-0"]) if n else self.study.withdraw(ticket)

    def review_card(self, n=0):
        self.store.add_card_review(CardReview(self.time, f"card-{n}", 3))

    def on_papers(self, late=False):
        turns = (x for paper in self.store.kept("paper", ExamState).values() for x in paper.turns)
        return [x.attempt for turn in turns if turn.late or not late for x in turn.tries]

    def bookmarks(self):
        return history.past_questions(self.store, "bookmarks")

    def shown(self):
        self.time, store = START + 30 * DAY, self.store
        saved = self.study.saved_exam()
        lists = store.attempts(), store.misses(), self.bookmarks(), store.card_reviews()
        notes = store.kept("section", Reading), self.study.doubts()
        return progress(self.study), lists, notes, saved and saved.machine.state.turns


ACTIONS = ["answer", "bookmark", "drop", "sit", "hand_in", "set_date", "review_card"]
ACTIONS += ["read", "doubt", "merge", "merge"]
STEP = st.tuples(st.integers(0, 2), st.sampled_from(ACTIONS), st.integers(0, 2), st.integers(-3, 9))


@settings(
    max_examples=12,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(STEP, min_size=6, max_size=16))
def test_merging_in_any_order_or_twice_gives_the_same_history(bank, steps):
    """The devices' clocks disagree, coincide and go back, and they merge along the way."""
    devices = [Device(bank, seed) for seed in range(3)]
    for which, action, n, hours in steps:
        device = devices[which]
        device.time += 3_600 * hours
        getattr(device, action)(devices[n].packed() if action == "merge" else n)
    files, outcomes = [each.packed() for each in devices], []
    for order in [*permutations(files)][::2]:
        fresh = Device(bank)
        fresh.merge(*order)
        assert fresh.merge(*order).message == "That backup holds nothing new."
        outcomes.append((fresh.packed(), fresh.shown()))
    given = {(x.time, x.ticket, x.typed) for each in devices for x in each.on_papers()}
    logged = {(x.time, x.ticket, x.typed) for each in devices for x in each.store.attempts()}
    logged -= {(x.time, x.ticket, x.typed) for each in devices for x in each.on_papers(late=True)}
    for device in devices:
        device.study.learner()  # What it has learnt must be rebuilt.
        device.merge(*files)
        outcomes.append((device.packed(), device.shown()))
    assert all(each == outcomes[0] for each in outcomes)
    assert logged <= {(x.time, x.ticket, x.typed) for x in fresh.store.attempts()} <= logged | given


def test_a_removal_moves_even_from_a_machine_whose_clock_is_behind(bank):
    laptop, phone = Device(bank), Device(bank)
    laptop.time += 365 * DAY
    laptop.bookmark()
    laptop.set_date(7)
    phone.merge(before := laptop.packed())
    assert len(phone.bookmarks()) == 1
    phone.drop()
    phone.set_date(0)
    phone.merge(before)
    laptop.merge(phone.packed())
    assert [(x.bookmarks(), x.study.exam_date()) for x in (laptop, phone)] == [([], None)] * 2


def test_a_paper_moves_paused_and_once_handed_in_stays_so(bank):
    laptop, phone = Device(bank), Device(bank)
    laptop.sit()
    phone.merge(laptop.packed())
    assert phone.study.saved_exam().machine.state.is_paused
    phone.hand_in(1)
    laptop.time += 60
    laptop.study.saved_exam().do(Exam.tick)
    laptop.merge(phone.packed())
    assert laptop.study.saved_exam() is None
    assert [each.typed for each in laptop.store.attempts()] == ["A"]


def sharing_a_paper(bank, devices):
    """The first of its four questions is answered before it moves."""
    first, *others = devices = [Device(bank, seed) for seed in range(devices)]
    paper = first.study.new_exam(["knn"], 4, 1)
    paper.do(Exam.answer, 1, "A")
    for each in others:
        each.merge(first.packed())
    return [(each, each.study.exam(paper.name)) for each in devices]


def letters(device, paper):
    return [each.letter for each in device.study.exam(paper.name).machine.standings()]


def test_a_paper_carried_on_in_two_places_keeps_the_answers_of_both(bank):
    (laptop, here), (phone, there) = sharing_a_paper(bank, 2)
    here.do(Exam.resume)
    laptop.time += 100
    here.do(Exam.answer, 2, "B")
    here.do(Exam.answer, 4, "B")
    here.do(Exam.flag, 3, True)
    phone.time += 200
    there.do(Exam.answer, 3, "C")
    there.do(Exam.answer, 4, "D")
    there.do(Exam.clear, 1)
    there.do(Exam.clear, 2)
    there.do(Exam.flag, 3, False)
    laptop.time += 500
    here.do(Exam.answer, 4, "B")  # A page sends its ticked choice again on every move.
    phone.merge(laptop.packed())
    laptop.merge(phone.packed())
    assert letters(laptop, here) == letters(phone, there) == ["", "B", "C", "D"]
    paper = phone.study.saved_exam().machine.state
    assert ([x.flagged for x in paper.turns], paper.left) == ([0, 0, 1, 0], 4 * 360 - 600)
    there.do(Exam.finish)
    assert [each.typed for each in phone.store.attempts()] == ["B", "C", "D"]


def test_answers_from_an_open_copy_fill_the_blanks_of_a_paper_handed_in(bank):
    (laptop, here), (phone, there) = sharing_a_paper(bank, 2)
    right = next(x for x in "ABCDE" if here.machine.posed(2).grade(x).verdict == "correct")
    here.do(Exam.answer, 2, right)
    phone.time += 60
    there.do(Exam.go, 2)
    there.do(Exam.go, 3)
    there.do(Exam.finish)
    laptop.time += 120
    here.do(Exam.answer, 1, "E")
    (before,) = history.paper_scores(phone.store).values()
    assert phone.merge(laptop.packed()).answers == 1
    assert letters(phone, there) == ["A", right, "", ""]
    assert [x.right for x in history.paper_scores(phone.store).values()] == [before.right + 1]
    assert [each.typed for each in phone.store.attempts()] == ["A", "", right]
    assert there.machine.turn(2).ticket not in [each[2] for each in phone.store.misses()]


ON_A_PAPER = st.tuples(
    st.integers(0, 2),
    st.sampled_from(["answer"] * 4 + ["clear", "flag", "go", "finish", "discard", "merge"]),
    st.integers(1, 3),
    st.sampled_from("AB"),
    st.integers(-1, 2),
)


@settings(
    max_examples=25,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(ON_A_PAPER, min_size=8, max_size=14), st.randoms(use_true_random=True))
def test_copies_of_a_paper_merge_alike_however_they_are_grouped(bank, steps, rng):
    """Every backup made along the way is merged too, though later ones outdate it."""
    copies, files, cleared = sharing_a_paper(bank, 3), [], set()
    for which, action, number, letter, minutes in steps:
        device, paper = copies[which]
        device.time += 60 * minutes
        more = {"answer": [number, letter], "flag": [number, letter == "A"]}
        more |= {"clear": [number], "go": [number]}
        if action == "merge":
            device.merge(copies[number - 1][0].packed())
        else:
            paper.do(Exam.resume)
            paper.do(getattr(Exam, action), *more.get(action, []))
        cleared |= {number - 1} if action == "clear" else set()
        files.append(device.packed())
    answered = {i for each in copies for i, x in enumerate(letters(*each)) if x}
    files += [device.packed() for device, _ in copies]
    one, other, group = Device(bank), Device(bank), Device(bank)
    one.merge(*files)
    rng.shuffle(files)
    other.merge(*files[:4])
    group.merge(*files[4:])
    other.merge(group.packed())
    assert other.packed() == one.packed()
    assert one.merge(other.packed()).message == "That backup holds nothing new."
    assert answered - cleared <= {i for i, x in enumerate(letters(one, paper)) if x}
    if not one.study.saved_exam():
        logged = {(x.time, x.ticket, x.typed) for x in one.store.attempts()}
        assert {(x.time, x.ticket, x.typed) for x in one.on_papers()} <= logged


def edited(file, change):
    data = json.loads(gzip.decompress(file))
    change(data)
    return gzip.compress(json.dumps(data).encode())


def test_a_damaged_or_oversized_file_changes_nothing(bank, monkeypatch):
    source, target = Device(bank), Device(bank)
    source.bookmark()
    source.sit()
    target.answer(1)
    good, before = source.packed(), target.store.database.path.read_bytes()
    flips = range(10, len(good), 37)
    wrong = b64encode(zlib.compress(b"{}")).decode()
    bad = [
        *(b"", b"hello", before, gzip.compress(b"[]"), gzip.compress(b"[" * 100_000)),
        *(good[:end] for end in range(1, len(good), 97)),
        *(good[:i] + bytes([good[i] ^ 4]) + good[i + 1 :] for i in flips),
        edited(good, lambda x: x["answers"][0]["attempt"].update(time=1e300)),
        edited(good, lambda x: x["answers"][0]["attempt"].update(tries=10**30)),
        edited(good, lambda x: x["questions"][0].update(posed=wrong)),
        edited(good, lambda x: x["kept"][0].update(state={})),
        edited(good, lambda x: x["kept"][0].update(kind="snapshot")),
    ]
    for file in bad:
        with pytest.raises(SrmdrillError, match=r"it is damaged.*Nothing was changed"):
            target.merge(file)
    with pytest.raises(SrmdrillError, match="newer srmdrill"):
        target.merge(edited(good, lambda x: x.update(format=2, answers=0)))
    monkeypatch.setattr(backup, "MAX_BYTES", 100_000)
    for file in (bytes(100_001), gzip.compress(bytes(100_001))):
        with pytest.raises(SrmdrillError, match="larger than a backup can be"):
            target.merge(file)
    assert target.store.database.path.read_bytes() == before


def test_a_backup_restores_what_was_reset(home):
    run("quiz", "forward", "-n", 3, "--seed", 1, input="bookmark\n0\nskip\n0\n")
    run("progress", "--exam-date", "2090-01-01", "--backup", "mine")
    before, missed = run_json("progress"), run("review", 1).stdout
    assert before["last_backup"]
    assert "replace mine" in run("progress", "--backup", "mine", fails=True).stderr
    itself = run("progress", "--backup", home / "progress.sqlite3", "--force", fails=True)
    assert "your progress file itself" in itself.stderr
    run("progress", "--reset", input="y\n")
    assert "Merged 3 answers and" in run("progress", "--merge", "mine").output
    assert run_json("progress") == before | {"last_backup": None}
    assert run("review", 1).stdout == missed
    assert "forward/" in run("review", "--bookmarks").stdout


def test_progress_of_an_older_format_moves_whole(home):
    shutil.copytree(ROOT / "tests" / "data" / "format-2" / "home", home)
    run("progress", "--backup", "first")
    shutil.rmtree(home)
    said = flat(run("progress", "--merge", "first", "--backup", "second").output)
    assert "show only with the bank own." in said
    assert Path("first").read_bytes() == Path("second").read_bytes()


def test_a_bank_in_another_place_is_known_by_its_name():
    run("new", "there/own")
    run("quiz", "-n", 1, "--bank", "there/own", input="bookmark\nskip\n")
    run("progress", "--backup", "mine", "--bank", "there/own")
    shutil.copytree("there", "here")
    assert "nothing new" in run("progress", "--merge", "mine", "--bank", "here/own").output
    shutil.rmtree("there")
    assert "Merged 1 answer" in run("progress", "--merge", "mine", "--bank", "here/own").output
    assert "There are none" not in run("review", "--bookmarks", "--bank", "here/own").stdout


def test_the_browser_reminds_downloads_and_uploads(bank):
    phone = Device(bank)
    for n in range(20):
        assert not phone.study.needs_backup()
        phone.answer(n)
    tab = Tab(client := serve(bank, clock=phone.study.clock))

    def upload(file):
        data = {"backup": (BytesIO(file), "<b>.srmdrill")}
        return client.post(f"/{SECRET}/progress/merge", data=data, follow_redirects=True).text

    assert "&lt;b&gt;.srmdrill is damaged" in upload(b"hello")
    assert "Merged 20 answers." in upload(phone.packed())
    assert "Save a backup" in tab.reload().text
    response = client.post(f"/{SECRET}/progress/backup")
    assert response.data == phone.packed()
    assert response.headers["Content-Disposition"].startswith("attachment")
    assert "Save a backup" not in tab.reload().text
