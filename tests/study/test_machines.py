"""The quiz and the exam, driven as a second interface would: by name, from several processes."""

import pytest
from conftest import BANK, run
from hypothesis import given, settings
from hypothesis import strategies as st

from srmdrill import SrmdrillError
from srmdrill.bank.mock import exam_paper
from srmdrill.questions.posed import Posed
from srmdrill.study.exam import Exam
from srmdrill.study.machine import Now
from srmdrill.study.quiz import Quiz, QuizState
from srmdrill.study.service import StudyService


class Clock:
    time, steady = 1.8e9, 50.0

    def __call__(self):
        return Now(self.time, self.steady)


@pytest.fixture
def clock():
    return Clock()


def service(clock, **options):
    return StudyService(BANK, pytest.fail, clock=clock, **options)


def paper(clock):
    sitting = service(clock).new_exam(["forward"], 3, 1)
    sitting.do(Exam.resume)
    return sitting


@pytest.mark.parametrize("seed", [None, 4])
def test_a_quiz_goes_on_elsewhere_and_a_repeat_counts_once(clock, seed):
    first = service(clock).new_quiz(QuizState(selectors=("forward",), total=3, seed=seed))
    assert first.do(Quiz.answer, 1, 1, "0").status == "counted"
    assert first.machine.explanation(1) is None
    second = service(clock).quiz(first.name)
    assert second.machine.state == first.machine.state
    assert second.machine.posed(1) == first.machine.posed(1)
    assert second.do(Quiz.answer, 1, 1, "0").status == "stale"
    assert second.do(Quiz.answer, 1, 2, "1 - 1").status == "refused"
    assert second.do(Quiz.answer, 1, 2, "1").status == "counted"
    assert first.do(Quiz.answer, 1, 2, "0").status == "stale"
    for sitting in (second, first):
        sitting.do(Quiz.advance, 1)
    assert first.machine.state == second.machine.state
    assert len(first.machine.state.turns) == 2
    assert [each.tries for each in service(clock).store.attempts()] == [1, 2]


def test_an_action_that_loses_a_race_is_applied_to_the_winners_state(clock):
    first = paper(clock)
    rivals = [service(clock).exam(first.name)]

    def overtaken(exam, now):
        if rivals:
            rivals.pop().do(Exam.answer, 2, "B")
        return exam.answer(now, 1, "A")

    assert first.do(overtaken).status == "counted"
    standings = service(clock).exam(first.name).machine.standings()
    assert [standing.letter for standing in standings] == ["A", "B", ""]


def test_answers_after_the_deadline_do_not_count(clock):
    sitting = paper(clock)
    for number in (1, 2, 3):
        clock.steady += 7 * 60
        sitting.do(Exam.answer, number, sitting.machine.posed(number).letter)
        sitting.do(Exam.onward, number)
    state, summary = sitting.machine.state, sitting.machine.summary()
    assert (state.ending, summary.right) == ("time", 2)
    assert [turn.seconds for turn in state.turns] == [420, 420, 240]
    assert len(service(clock).store.attempts()) == 2


@pytest.mark.parametrize("jump", [-1e7, 1e7])
def test_neither_the_system_clock_nor_a_restart_costs_time(clock, jump):
    sitting = paper(clock)
    clock.time, clock.steady = clock.time + jump, clock.steady + 80
    assert sitting.do(Exam.tick)
    clock.steady += jump
    resumed = service(clock).saved_exam()
    resumed.do(Exam.resume)
    assert resumed.do(Exam.tick)
    assert resumed.machine.state.left == 1000


def test_an_open_paper_gives_nothing_away(clock):
    sitting = paper(clock)
    assert sitting.do(Exam.answer, 1, "A").verdict is None
    for look in (sitting.machine.summary, lambda: sitting.machine.explanation(1)):
        with pytest.raises(SrmdrillError, match="not handed in"):
            look()


def test_only_questions_that_were_passed_over_are_skips(clock):
    sitting = paper(clock)
    sitting.do(Exam.go, 3)
    sitting.do(Exam.finish)
    logged = [(each.family, each.verdict) for each in service(clock).store.attempts()]
    assert logged == [(sitting.machine.turn(1).family, "skipped")]


NUMBERS = st.integers(1, 3)
ACTIONS = st.one_of(
    st.tuples(st.just(Exam.answer), NUMBERS, st.sampled_from("ABCDE?")),
    st.tuples(st.sampled_from([Exam.go, Exam.onward, Exam.clear]), NUMBERS),
    st.tuples(st.sampled_from([Exam.pause, Exam.resume, Exam.finish])),
)


@settings(max_examples=20)
@given(st.lists(ACTIONS, max_size=10))
def test_repeats_and_restarts_leave_a_paper_the_same(tmp_path_factory, actions):
    clock, path = Clock(), tmp_path_factory.mktemp("home") / "progress.sqlite3"
    plain = service(clock, path=path, recording=False).new_exam(["forward"], 3, 1)
    stored = service(clock, path=path).new_exam(["forward"], 3, 1)
    for action in [(Exam.resume,), *actions, (Exam.finish,)]:
        clock.steady += 100
        plain.do(*action)
        stored.do(*action)
        service(clock, path=path).exam(stored.name).do(*action)
    assert stored.machine.state == plain.machine.state
    logged = [turn.scored.typed for turn in plain.machine.state.turns if turn.scored]
    assert [each.typed for each in service(clock, path=path).store.attempts()] == logged


def test_the_solution_does_not_repeat_the_right_line():
    shown = run("quiz", "forward/to-size", "-n", 1, "--seed", 4, input="28\n").stdout
    assert shown.count("10 + 9 + 8 = 27") == 1


def test_a_printed_paper_is_entered_once_and_counts_like_any_other(bank):
    study = StudyService(bank, None)
    study.new_exam(["knn"], 1, 1).do(Exam.resume)
    printed = [Posed.of(each, for_paper=True) for each in exam_paper(bank, (), 3, 2)]
    wrong = "B" if printed[1].letter == "A" else "A"
    with pytest.raises(SrmdrillError, match="Question 2"):
        study.enter_exam(printed, ["A", "what?", "A"])
    paper = study.enter_exam(printed, [printed[0].letter, wrong, ""]).machine
    assert (paper.summary().right, paper.state.ending) == (1, "finished")
    assert [each.typed for each in study.store.attempts()] == [printed[0].letter, wrong, ""]
    assert len(study.saved_exam().machine.state.turns) == 1
    with pytest.raises(SrmdrillError, match="entered already"):
        study.enter_exam(printed, ["A"] * 3)
