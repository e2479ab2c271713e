"""Following the course: sections, the placement quiz, the plan by weeks, and doubts."""

import json
import shlex
from collections import Counter
from datetime import date, datetime, timedelta
from pathlib import Path
from random import Random

import pytest
from conftest import BANK, flat, generate, run, run_json
from hypothesis import given, settings
from hypothesis import strategies as st
from small_deck import write_deck
from web.visits import Tab, serve

from srmdrill import load_bank
from srmdrill.bank.mock import exam_paper
from srmdrill.base.errors import SrmdrillError
from srmdrill.cli.options import command_line
from srmdrill.study.cards import KNEW, Deck
from srmdrill.study.doubts import report
from srmdrill.study.exam import Exam
from srmdrill.study.machine import Now
from srmdrill.study.progress import progress
from srmdrill.study.quiz import Quiz, QuizState
from srmdrill.study.sections import subjects
from srmdrill.study.service import StudyService
from srmdrill.study.weeks import Task, course_plan

FIRST_DAY, EXAM = date(2027, 1, 4), date(2027, 3, 1)
OWN = ["--bank", "small"]
TOPICS = ("lines", "trees", "series")
TAUGHT = {
    f"{topic}-{i}": [f"{topic}/easy-{i}", f"{topic}/hard-{i}", f"{topic}/a{i}", f"{topic}/b{i}"]
    for topic in TOPICS
    for i in range(4)
}
"""Each section teaches two calculations, and two of the eight ideas in its topic's pool."""

_SUM = """format = 2
title = "A sum"
level = %d
prompt = "Add {{ u }} and {{ w }}."
solution = "{{ working.answer }}"
parameters = { u = { from = 11, to = 99 }, w = { from = 3, to = 9 } }
steps = { answer = "u + w" }
traps = { slip = { answer = "u - w", mistake = "subtracted" } }
"""
_IDEA = '[ideas.{0}]\ntrue = "{0} holds."\nfalse = "{0} fails."\nwhy = "So."\n'


@pytest.fixture
def small():
    files = {"bank.toml": "format = 2\n[course]\n"}
    for topic in TOPICS:
        files["bank.toml"] += f"{topic.title()} = {[x for x in TAUGHT if x.startswith(topic)]}\n"
        files[f"{topic}/_topic.toml"] = "format = 2\n"
        ideas = (_IDEA.format(f"{x}{i}") for x in "ab" for i in range(4))
        files[f"{topic}/pool.toml"] = 'format = 2\ntitle = "Ideas"\n' + "".join(ideas)
    for id, (easy, hard, *ideas) in TAUGHT.items():
        files |= {f"{easy}.toml": _SUM % 1, f"{hard}.toml": _SUM % 2}
        files[f"_course/{id}.toml"] = (
            f'format = 2\ntitle = "On {id}"\ntopic = "{id[:-2]}"\ntext = "{"word " * 1_440}"\n'
            f"teaches = {[hard, easy, *ideas]}\nquestions = {[hard, ideas[0], easy]}\n"
        )
    for name, text in files.items():
        Path("small", name).parent.mkdir(parents=True, exist_ok=True)
        Path("small", name).write_text(text)
    return load_bank("small")


class Candidate:
    def __init__(self, bank):
        self.day, self.rng = FIRST_DAY, Random(1)
        self.study = StudyService(bank, None, clock=self.clock, rng=Random(2))

    def clock(self):
        return Now(datetime(self.day.year, self.day.month, self.day.day, 19).timestamp(), 0)

    def quiz(self, *selectors, n=None, knows=lambda _: True):
        state = QuizState(selectors=selectors, total=n or self.study.quiz_length(selectors))
        return self.sit(self.study.new_quiz(state), knows) if state.total else []

    def sit(self, sitting, knows):
        """Return what each question was about: its family, or its statements' ideas."""
        quiz, asked = sitting.machine, []
        while not quiz.state.is_over:
            sitting.do(Quiz.advance, len(asked))
            posed = quiz.posed(len(asked) + 1)
            asked.append([each.idea for each in posed.statements] or [posed.id])
            if knows(posed):
                sitting.do(Quiz.answer, len(asked), 1, posed.letter or posed.answer)
            sitting.do(Quiz.skip, len(asked))
        return asked


def everything(questions):
    return {subject for each in questions for subject in each}


def test_a_section_is_tried_easiest_first_and_then_counts_as_read(small):
    candidate = Candidate(small)
    # Two ideas make no question of statements, so they wait for the next section's.
    assert candidate.quiz("section:lines-0") == [["lines/easy-0"], ["lines/hard-0"]]
    *sums, statements = candidate.quiz("section:lines-1")
    assert sums == [["lines/easy-1"], ["lines/hard-1"]]
    assert "lines/a1" in statements
    assert {*statements} <= {"lines/a0", "lines/b0", "lines/a1", "lines/b1"}
    assert candidate.study.read_sections() == {"lines-0", "lines-1"}
    families = {each["id"] for each in generate("section:trees-2", "-n", 9, *OWN)}
    assert families == {"trees/easy-2", "trees/hard-2", "trees/pool"}
    assert "Did you mean trees-2" in run("quiz", "section:tree-2", *OWN, fails=True).stderr


def test_a_follower_is_asked_only_what_is_read_and_anyone_else_everything(small):
    candidate = Candidate(small)
    study = candidate.study
    assert {x.split("/")[0] for x in everything(candidate.quiz(n=20))} == {*TOPICS}
    for id in ("trees-0", "trees-1", "series-3"):
        study.mark_read(id)
    candidate.day += timedelta(30)  # What was answered before is now due.
    read = {*TAUGHT["trees-0"], *TAUGHT["trees-1"], *TAUGHT["series-3"][:2]}
    assert everything(candidate.quiz(n=40)) == read
    assert everything(candidate.quiz("kind:calculation")) <= read
    assert everything(candidate.quiz("trees/pool")) <= read
    assert not everything(candidate.quiz("lines")) & read
    assert not any(id.startswith("lines") for id in progress(study).due)
    study.set_course(False)
    assert everything(candidate.quiz(n=20)) - read


def test_the_real_course_asks_nothing_unread():
    candidate, read = Candidate(BANK), set()
    for id in [*BANK.course][:8]:
        read.update(BANK.course.summary(BANK.course[id])["teaches"])
        assert everything(candidate.quiz(f"section:{id}")) <= read
    assert everything(candidate.quiz(n=12)) <= read


def test_placement_skips_the_chapters_that_are_known(small):
    candidate, met = Candidate(small), Counter()

    def knows(posed):
        met[topic := posed.id.split("/")[0]] += 1
        return topic == "lines" or (topic == "series" and met[topic] == 1)

    asked = candidate.sit(candidate.study.placement_quiz(QuizState()), knows)
    assert met == {"lines": 2, "trees": 1, "series": 2}
    assert not any("easy" in each for each in everything(asked))
    assert candidate.study.read_sections() == {f"lines-{i}" for i in range(4)}
    said = flat(run("quiz", "--placement", "trees", *OWN, input="skip\n").stdout)
    assert "Question 1 of at most 2" in said
    assert "No chapter is skipped" in said
    assert "srmdrill learn trees-0" in said


def follow_the_plan(candidate, answering):
    """Do each day what the report says, until the day's work is done. Return what was done when."""
    study, read, mocks, minutes = candidate.study, {}, [], Counter()
    study.set_exam_date(str(EXAM))
    while (day := candidate.day) < EXAM:
        found = progress(study)
        plan, advice, week = found.plan, found.advice, (day - FIRST_DAY).days // 7
        assert not plan.course.left_out
        asked = []
        if plan.course.today:
            assert advice.read == plan.course.today[0]
            read[advice.read] = day
            minutes[week] += study.bank.course[advice.read].minutes
            study.mark_read(advice.read)
            asked = candidate.quiz(f"section:{advice.read}") if answering else []
        elif plan.mock_today:
            assert advice.exam
            mocks.append(day)
            paper = study.new_exam()
            paper.do(Exam.enter, ["A"] * 35)
            minutes[week] += 210
        elif plan.left_today and answering:
            assert advice.questions == plan.left_today
            asked = candidate.quiz(n=advice.questions, knows=lambda _: candidate.rng.random() < 0.7)
        else:
            candidate.day += timedelta(1)
        minutes[week] += 6 * len(asked)
        teaching = filter(None, map(study.bank.course.section_of, everything(asked)))
        assert all(section.id in read for section in teaching)
    return read, mocks, minutes


def test_eight_weeks_read_everything_and_leave_two_for_review(small):
    candidate = Candidate(small)
    candidate.study.set_hours(6)
    read, mocks, minutes = follow_the_plan(candidate, answering=True)
    assert [*read] == [*TAUGHT]
    assert max(read.values()) < EXAM - timedelta(weeks=2)
    assert mocks == [date(2027, 2, 15), date(2027, 2, 22)]
    assert all(5 * 60 <= each <= 6 * 60 for each in minutes.values())
    assert progress(candidate.study).coverage.share == 1


def test_a_day_of_the_plan_ends_with_the_cards_of_what_is_read(small):
    candidate = Candidate(small)
    study = candidate.study
    study.set_exam_date(str(EXAM))
    assert progress(study).advice.read == "lines-0"
    candidate.quiz("section:lines-0")
    advice = progress(study).advice
    assert not advice.cards
    candidate.quiz(n=advice.questions)
    assert progress(study, command_line(())).next == "srmdrill cards"
    tab = Tab(serve(small, clock=candidate.clock))
    assert "True or false" in tab.follow("Study the flashcards").text
    deck = Deck(study)
    assert [card.id for card in deck.queue] == ["lines/a0", "lines/b0"]
    for card in deck.queue:
        deck.rate(card, 0, KNEW)
    assert progress(study).advice.command == ["learn", "lines-1"]


def test_each_step_of_a_day_leads_to_the_next_in_the_terminal(small):
    run("progress", "--exam-date", date.today() + timedelta(56), *OWN)
    # The first section teaches two calculations and two ideas: twice (2 + 2 / 2.5) is under 6.
    assert "but 6 today, since you have read only a little" in flat(run("progress", *OWN).stdout)
    said = flat(run("quiz", "section:lines-0", *OWN, input="skip\n" * 2).stdout)
    assert "Next: take a quiz. srmdrill quiz -n 4" in said
    said = flat(run("quiz", "-n", 4, *OWN, input="skip\n" * 4).stdout)
    assert "Next: go through today's flashcards." in said
    assert "Today: only the flashcards to go." in run("progress", *OWN).stdout
    run("cards", *OWN, input="\n3\n" * 2)
    assert "Today: done. To get ahead: read 1.2" in flat(run("progress", *OWN).stdout)


def test_each_step_of_a_day_leads_to_the_next_in_the_browser(small):
    candidate = Candidate(small)
    tab = Tab(serve(small, clock=candidate.clock))
    tab.go("plan").press("Save", date=str(EXAM), hours="14")
    assert "fewer questions than usual" in tab.text and "Read 1.1" in tab.text
    candidate.quiz("section:lines-0")
    tab.go("").press("Start today's quiz")
    for _ in range(3):
        tab.press("Skip").press("Next question")
    assert "Study the flashcards" in tab.press("Skip").press("See the summary").text
    assert "Still to do today: the flashcards." in tab.go("").text
    assert "Start today's quiz" not in tab.text
    tab.follow("Study the flashcards")
    for _ in range(2):
        tab.follow("Show the answer").press("Knew it")
    assert "You can stop here, or get ahead with a section" in tab.go("").text


def test_a_small_loss_of_marks_is_not_called_none():
    study, losses = Candidate(BANK).study, {}
    study.set_exam_date(str(EXAM))
    for tenths in range(110, 100, -1):
        study.set_hours(tenths / 10)
        if (plan := progress(study).plan.course).left_out:
            losses[plan.marks_left_out] = tenths / 10
    study.set_hours(losses[min(losses)])
    assert "worth under 1% of" in Tab(serve(BANK, clock=study.clock)).go("plan").text


def test_a_light_days_questions_are_counted_exactly():
    study = Candidate(BANK).study
    study.set_exam_date(str(EXAM))
    plan = progress(study).plan
    taught = [x for id in plan.course.today for x in subjects(BANK, BANK.course[id])]
    fifths = sum(10 if x in BANK else 4 for x in taught)  # A sum of floats varied with its order.
    assert plan.is_light and plan.per_day == -(-fifths // 5)


def test_the_first_days_questions_are_few_while_little_is_read(small):
    study = Candidate(small).study
    study.set_exam_date(str(EXAM))
    plan = progress(study).plan
    assert plan.course.today == ["lines-0"]
    assert plan.course.weeks[0].per_day > 15
    assert plan.per_day == 6  # Two calculations and a question's worth of ideas, each twice.
    for id in [*TAUGHT][:8]:
        study.mark_read(id)
    plan = progress(study).plan
    assert plan.per_day == plan.course.weeks[0].per_day


def test_eight_weeks_read_the_real_course_and_leave_two_for_review():
    read, mocks, _ = follow_the_plan(Candidate(BANK), answering=False)
    assert [*read] == [id for id in BANK.course if id != "successive-halving"]
    assert max(read.values()) < EXAM - timedelta(weeks=2) == mocks[0]


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.integers(5, 20), st.integers(0, 9)), min_size=1, max_size=30),
    st.integers(1, 120),
    st.integers(1, 30),
    st.sets(st.integers(0, 120)),
)
def test_a_plan_that_is_kept_to_reads_all_that_it_promised(sizes, days, hours, days_off):
    """A day off may add to what is left out, but no section is ever lost sight of."""
    tasks = [Task(str(i), str(i // 4), *size) for i, size in enumerate(sizes)]
    start, ids = FIRST_DAY.toordinal(), {each.id for each in tasks}
    for idle in (set(), days_off):
        read, plans = {}, []
        for today in range(start, start + days):
            options = {"start": start, "today": today, "exam": start + days, "hours": hours}
            plans.append(plan := course_plan(tasks, read, **options, last_mock=None))
            planned = [id for week in plan.weeks for id in week.sections if id not in read]
            assert sorted([*read, *planned, *plan.left_out]) == sorted(ids)
            if today - start not in idle:
                read |= dict.fromkeys(plan.today, today)
        assert all(day < start + 0.75 * days or day < start + days - 28 for day in read.values())
        if not idle and not plans[0].left_out:
            assert read.keys() == ids


def test_a_plan_out_of_reach_leaves_out_the_ends_of_chapters_that_earn_least():
    """Three weeks of two hours leave four hours for sections, which is eight of these."""
    marks = {"a": [0, 9, 9, 9], "b": [5, 2, 1, 1], "c": [5, 5, 5, 5]}
    tasks = [Task(f"{x}{i}", x, 12, y / 100) for x in marks for i, y in enumerate(marks[x])]
    options = {"start": 1, "today": 1, "exam": 29, "last_mock": None}
    plan = course_plan(tasks, {}, hours=2, **options)
    assert plan.left_out == ["b1", "b2", "b3", "c3"]
    assert (plan.marks_left_out, plan.hours_needed) == (0.09, 3)
    assert not course_plan(tasks, {}, hours=3, **options).left_out
    options["builds_on"] = lambda id: {"c0": ["b1"]}.get(id, [])
    assert course_plan(tasks, {}, hours=2, **options).left_out == ["b2", "b3", "c2", "c3"]
    read = {"b1": -1, "b0": -1}
    assert course_plan(tasks, read, hours=2, **options).left_out == ["b2", "b3"]


@settings(max_examples=40)
@given(st.randoms(use_true_random=True), st.integers(1, 4))
def test_no_plan_keeps_a_section_without_what_it_builds_on(rng, hours):
    tasks = [Task(str(i), str(i // 3), rng.randint(5, 20), rng.random()) for i in range(24)]
    earlier = {str(i): [*map(str, rng.sample(range(i), min(i, 1)))] for i in range(24)}
    plan = course_plan(
        tasks, {}, start=1, today=1, exam=29, hours=hours, last_mock=None, builds_on=earlier.get
    )
    kept = {id for week in plan.weeks for id in week.sections}
    assert kept and plan.left_out
    assert all(kept >= {*earlier[id], str(int(id) - bool(int(id) % 3))} for id in kept)


def test_eight_hours_a_week_keep_the_foundations_of_the_course():
    study = Candidate(load_bank()).study
    study.set_exam_date(str(EXAM))
    study.set_hours(8)
    left_out = {*progress(study).plan.course.left_out}
    assert left_out and not left_out & {"bias-and-variance", "slope-tests", "likelihood"}
    assert "likelihood" in study.foundations["deviance"]
    assert "regression-output" in study.foundations["influence"]  # By a stage, and by no term.


def test_a_section_is_known_by_its_number_too(small):
    assert "Question 1 of 2" in run("quiz", "section:2.1", *OWN, input="skip\nskip\n").stdout
    run("progress", "--read", "1.2", "--read", "3.4", *OWN)
    run("progress", "--unread", "3.4", *OWN)
    assert StudyService(small, None).read_sections() == {"trees-0", "lines-1"}
    assert "no section '9.9'" in run("progress", "--read", "9.9", *OWN, fails=True).stderr


def test_a_newcomer_is_shown_the_course_and_each_chapter_of_the_placement_quiz(small):
    assert "srmdrill learn lines-0" in run("progress", *OWN).stdout
    said = flat(run("quiz", "--placement", *OWN, input="skip\nskip\nskip\n").stdout)
    assert all(f"Chapter {n}, {x.title()}" in said for n, x in enumerate(TOPICS, 1))
    tab = Tab(serve(small))
    tab.follow("plan your weeks")
    assert "Chapter 1, Lines" in tab.press("Take the placement quiz").text


def test_a_distant_exam_is_planned_without_its_empty_weeks():
    tasks = [Task(str(i), "", 12, 0) for i in range(6)]
    plan = course_plan(tasks, {}, start=1, today=1, exam=700_001, hours=9, last_mock=None)
    assert [len(each.sections) for each in plan.weeks] == [2, 2, 2] + [0] * 12


def test_the_terminal_plans_and_leads_from_one_section_to_the_next(small):
    assert run_json("progress", *OWN)["next"] == "srmdrill quiz --bank small"
    assert "--exam-date" in run("progress", "--plan", *OWN, fails=True).stderr
    assert "from 1 to 80" in run("progress", "--hours", "nan", *OWN, fails=True).stderr
    exam = date.today() + timedelta(14)
    said = flat(run("progress", "--exam-date", exam, "--hours", 2, *OWN).stdout)
    assert said.index("out of reach") < said.index("Leave out:") < said.index("Week 1")
    said = flat(run("progress", "--hours", 30, *OWN).stdout)
    assert "out of reach" not in said and "srmdrill learn lines-0 " in said
    said = flat(run("quiz", "section:lines-0", *OWN, input="skip\nskip\n").stdout)
    assert said.count("Taught in: srmdrill learn lines-0 ") == 2
    assert "Next: read 1.2, On lines-1 (" in said
    assert "srmdrill learn trees-3 " in run("solve", "trees/hard-3", *OWN).stdout
    assert run_json("progress", "--unread", "lines-0", *OWN)["course"]["read"] == 0
    report = run_json("progress", "--no-course", *OWN)
    assert (report["course"], report["plan"]["course"], report["advice"]["read"]) == (
        None,
        None,
        "",
    )


def test_the_browser_plans_and_leads_from_one_section_to_the_next(small):
    tab = Tab(client := serve(small, clock=Candidate(small).clock))
    assert "Start today's quiz" in tab.text
    tab.follow("plan your weeks").press("Save", date="2027-01-11", hours="2")
    assert "The whole course is out of reach" in tab.text
    assert "Week 8" in tab.press("Save", date=str(EXAM), hours="9").text
    assert "Start today's quiz" not in tab.go("").text  # It would ask what is unread.
    section = tab.follow("Read 1.1").path
    tab.go(client.post(section.rsplit("/", 2)[0] + "/quiz/section/lines-0").location)
    assert "Start today's quiz" in Tab(client).text
    assert Tab(client, tab.press("Skip").path).follow("1.1 On lines-0").path == section
    tab.press("Next question").press("Skip").press("See the summary")
    assert "Start today's quiz" in tab.text or "Read 1.2" in tab.text
    tab.go("plan").press("Take the placement quiz")
    for _ in range(2):
        tab.press("Skip").press("Next question")
    assert "No chapter is skipped" in tab.press("Skip").press("See the summary").text
    assert "Week 8" not in tab.go("plan").press("Turn the course off").text


def test_saving_the_same_date_again_keeps_the_plan_as_it_is(small):
    candidate = Candidate(small)
    candidate.study.set_exam_date(str(EXAM))
    candidate.day += timedelta(28)
    candidate.study.set_exam_date(str(EXAM))
    plan = progress(candidate.study).plan.course
    assert (plan.weeks[0].number, plan.review_from) == (5, date(2027, 2, 15))


def test_hiding_a_doubt_renumbers_none(small):
    for n in range(3):
        run("quiz", f"lines/easy-{n}", "-n", 1, *OWN, input=f"doubt Note {n}\n")
    run("doubts", 2, "--hide", *OWN)
    assert [x.note for x in StudyService(small, None).doubts()] == ["Note 2", "Note 1", "Note 0"]


def test_a_bank_with_no_course_has_its_cards_beside_one_that_is_followed(small):
    own = write_deck()
    study = StudyService(load_bank(["small", own.home_of(next(iter(own))).path]), None)
    study.mark_read("lines-0")
    assert Deck(study).unread == 3 * 8 - 2  # Only the course's other ideas wait.


def test_a_doubt_hides_until_it_is_withdrawn(small):
    said = run("quiz", "lines/easy-0", "-n", 1, *OWN, input="doubt Too easy!\n7\n").stdout
    assert "Your doubt is kept" in said
    assert "Too easy!" in run("doubts", *OWN).stdout
    assert "My answer: 7" in run("doubts", 1, *OWN).stdout
    run("doubts", 1, "--hide", *OWN)
    candidate = Candidate(small)
    assert "lines/easy-0" not in everything(candidate.quiz("lines", n=30))
    assert "hidden by one of your doubts" in run("quiz", "lines/easy-0", *OWN, fails=True).stderr
    run("doubts", 1, "--undo", *OWN)
    assert (run_json("doubts", *OWN), candidate.study.hidden()) == ([], set())
    assert "There is no doubt 1" in run("doubts", 1, *OWN, fails=True).stderr


def test_a_mock_leaves_out_what_is_hidden(bank):
    paper = exam_paper(bank, seed=1)
    hidden = {(each.ideas or [each.id])[0] for each in paper}
    again = exam_paper(bank, seed=1, hidden=hidden)
    assert not hidden & {x for each in again for x in each.ideas or [each.id]}
    assert [bank.area_of(x.id) for x in again] == [bank.area_of(x.id) for x in paper]


def test_a_doubt_in_the_browser_hides_one_idea(small):
    study = Candidate(small).study
    sitting = study.new_quiz(QuizState(selectors=("trees/pool",), total=1))
    sitting.do(Quiz.skip, 1)
    idea = sitting.machine.posed(1).statements[1].idea
    tab = Tab(serve(small), f"quiz/{sitting.name}/1")
    question = tab.path
    form = tab.page.xpath("//a[text()='I doubt this question']/@href")[0]
    tab.client.post(form, data={"note": "<b>Both\r\nhold", "hide": [idea, "lines/a0"]})
    assert "Why: <b>Both hold" in tab.go(form).text
    assert tab.follow("Go back").path == question
    assert (
        tab.go(form.replace("back=", "back=//elsewhere")).follow("Go back").path.endswith("doubts")
    )
    assert study.hidden() == {idea}
    assert idea not in everything(Candidate(small).quiz("trees", "kind:concept", n=15))
    assert "There are none" in tab.press("Withdraw").text
    with pytest.raises(SrmdrillError, match="at most 1,000"):
        study.doubt(sitting.machine.turn(1).ticket, "x" * 1_001)


@pytest.mark.parametrize("id", [*BANK][::25])
def test_a_doubts_lines_reproduce_the_question(id):
    study = StudyService(BANK, None)
    sitting = study.new_quiz(QuizState(selectors=(id,), total=1, seed=3))
    sitting.save()
    doubt = study.doubt(sitting.machine.turn(1).ticket, "")
    _, *words = shlex.split(report(study.store, doubt, command_line(None)).splitlines()[-1])
    again, posed = json.loads(run(*words, "--json").stdout), sitting.machine.posed(1)
    assert again["parameters"] == posed.parameters
    assert again["answer"] == posed.answer or again["letter"] == posed.letter != ""
