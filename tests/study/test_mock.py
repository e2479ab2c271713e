"""A mock exam has the real one's weights, difficulty and forms, in words that are fresh."""

from collections import Counter
from pathlib import Path
from random import Random
from statistics import fmean

import pytest
import synthetic
from conftest import BANK, generate, run
from mock_figures import AREAS, among_calculations, in_each_paper, repeated

from srmdrill import load_bank
from srmdrill.bank.blueprint import blueprint, traits
from srmdrill.bank.mock import exam_paper, paper_families
from srmdrill.bank.selection import select
from srmdrill.base.names import topic_of
from srmdrill.study.exam import ExamState
from srmdrill.study.service import StudyService

OF_35 = {
    "learning": (2, 3),
    "linear-models": (14, 17),
    "time-series": (4, 5),
    "trees": (7, 8),
    "unsupervised": (4, 5),
}


@pytest.fixture(scope="module")
def papers():
    return [exam_paper(BANK, seed=seed) for seed in range(1, 31)]


def test_the_calculations_are_as_hard_as_the_exams(papers):
    shares = among_calculations(papers)
    assert shares["One step"] <= 0.2
    assert shares["Three or more stages"] >= 0.5
    assert shares["A formula is supplied"] <= 0.1
    assert 0.25 <= shares["Holds data that are not needed"] <= 0.4
    assert 0.15 <= shares["Worked backwards"] <= 0.3
    assert 0.25 <= shares["Compares models or methods"] <= 0.4
    assert 0.35 <= shares["Choices other than one number"] <= 0.5
    assert 0.05 <= shares["Level 3"] <= 0.15


def test_every_paper_has_the_exams_sorts_of_question(papers):
    counts = in_each_paper(BANK, papers)
    assert 18 <= min(counts["Concepts"]) <= max(counts["Concepts"]) <= 23
    assert max(counts["Counting fits"]) == 1
    assert 0.3 <= fmean(counts["Counting fits"]) <= 0.7
    assert 0.1 <= fmean(counts["ARCH and GARCH"]) <= 0.5
    assert min(counts["Reading a fitted model's output"]) >= 3
    assert min(counts["Reading a drawn tree"]) >= 2
    assert min(counts["A test carried to its decision"]) >= 1
    assert min(counts["Concepts with a plot or a table"]) >= 2
    assert all(min(counts[f"Calculations on {area}"]) >= 1 for area in AREAS)
    for paper in papers:
        areas = Counter(BANK.area_of(variant.id) for variant in paper)
        assert all(low <= areas[area] <= high for area, (low, high) in OF_35.items())


def test_the_tenth_seeded_paper_repeats_few_wordings(papers):
    assert fmean(repeated(papers[start : start + 10])[-1] for start in range(21)) <= 0.2


def test_a_learners_papers_repeat_no_wording_and_a_seeded_one_ignores_them(folder, bank):
    """Twelve papers use about half of these wordings, so chance alone would repeat many."""
    selectors = ["trees", "kind:concept"]

    def statements(seed):
        paper = StudyService(bank, None).new_exam(selectors, 4, seed).machine
        return [x.parameters for x in paper.unstored.values()]

    seeded, shown = statements(1), []
    for _ in range(12):
        run("quiz", "--exam", *selectors, "-n", 4, "--bank", folder, input="A\nA\n")
    store = StudyService(bank, None).store
    for paper in store.kept("paper", ExamState).values():
        asked = (store.question(turn.ticket) for turn in paper.turns)
        shown += ((topic_of(x.id), each.text) for x in asked for each in x.statements)
    assert len(shown) >= 12 * 4 * 3
    assert len(shown) == len(set(shown))
    assert statements(1) == seeded


def test_a_pool_that_is_used_up_gives_way_to_another_in_its_area(bank):
    pool = bank["single-tree/pool-0"]
    hands = zip(pool.fresh(Random(0)), range(200), strict=False)
    seen = [(pool.id, variant.parameters) for variant, _ in hands]
    assert pool.id in {x.id for x in exam_paper(bank, ["trees"], 15, seed=1)}
    paper = exam_paper(bank, ["trees"], 10, seed=1, seen=seen)
    assert pool.id not in {x.id for x in paper}
    assert {x.id for x in exam_paper(bank, [pool.id], 2, seed=1, seen=seen)} == {pool.id}


def test_a_bank_sets_its_own_quotas(tmp_path):
    folder = synthetic.write_bank(tmp_path / "own")
    plain = (folder / "bank.toml").read_text()
    (folder / "bank.toml").write_text(f'{plain}quotas = [{{ of = ["knn"], least = 2 }}]')
    own = load_bank(folder)
    for seed in range(5):
        assert sum(topic_of(x.id) == "knn" for x in exam_paper(own, seed=seed)) >= 2


def test_a_quota_of_an_unknown_name_is_a_fault():
    run("new", "own")
    Path("own/bank.toml").write_text('format = 2\nquotas = [{ of = ["kn"], least = 2 }]')
    assert "quotas" in run("check", "own", fails=True).output


@pytest.mark.parametrize("seed", range(12))
def test_a_paper_has_the_exams_weights_and_mix(bank, seed):
    paper = exam_paper(bank, seed=seed)
    areas = Counter(bank.area_of(variant.id) for variant in paper)
    subjects = [subject for variant in paper for subject in variant.ideas or [variant.id]]
    assert len(paper) == 35
    assert all(low <= areas[area] <= high for area, (low, high) in OF_35.items())
    assert 18 <= sum(bool(variant.ideas) for variant in paper) <= 23
    assert sum(bool(variant.figures) for variant in paper) >= 3
    assert sum(topic_of(variant.id) in synthetic.FIT_COUNTS for variant in paper) <= 1
    assert len(subjects) == len(set(subjects))
    assert all(len(variant.choices) == 5 for variant in paper)


@pytest.mark.parametrize("selectors", [[], *([area] for area in OF_35), ["GLM/", "select"]])
def test_a_paper_on_part_of_the_syllabus_has_the_exams_mix(selectors):
    plan, rng = blueprint(BANK, 35, selectors), Random(1)
    papers = [paper_families(BANK, plan, rng) for _ in range(12)]
    papers.append([variant.id for variant in exam_paper(BANK, selectors, seed=1)])
    for ids in papers:
        assert len(ids) == 35
        assert {*ids} <= {*select(BANK, selectors)}
        assert 18 <= sum(map(BANK.is_concept, ids)) <= 23
        assert sum(map(select(BANK, ["fit-counts"]).__contains__, ids)) <= 1


@pytest.mark.parametrize("selectors", [["forward", "knn"], ["fit-counts"], ["trap:starting-fit"]])
def test_a_paper_of_particular_questions_is_spread_evenly(selectors):
    ids = select(BANK, selectors)
    assert {x.id for x in exam_paper(BANK, selectors, len(ids), seed=1)} == {*ids}


def test_generate_prints_the_paper_that_the_quiz_sets():
    paper = generate("--exam", "--seed", 3)
    letters = "".join(f"{each['letter']}\n" for each in paper)
    assert "Score: 35/35" in run("quiz", "--exam", "--seed", 3, input=letters).stdout
    assert all(("figure" in traits(BANK, each["id"])) == ("figures" in each) for each in paper)
    subjects = [x["idea"] for each in paper for x in each.get("statements", [{"idea": each["id"]}])]
    assert len(subjects) == len(set(subjects))


@pytest.mark.parametrize("areas", [False, True])
def test_a_bank_of_a_few_questions_still_fills_a_paper(tmp_path, areas):
    folder = synthetic.write_bank(tmp_path / "small")
    for path in folder.glob("*/[sp]*.toml"):
        if path.stem != "sum-0" or path.parent.name not in ("knn", "glm"):
            path.unlink()
    if not areas:
        (folder / "bank.toml").unlink()
        for path in folder.glob("*/_topic.toml"):
            path.write_text('format = 2\ntraps.slip-0.mistake = "subtracted"')
    assert sorted(Counter(x["id"] for x in generate("--exam", "--bank", folder)).values()) == [
        17,
        18,
    ]
    assert "Score: 0/35" in run("quiz", "--exam", "--bank", folder, input="0\n" * 35).stdout
    assert "Score: 0/10" in run("quiz", "--bank", folder, input="0\n" * 10).stdout
    assert "Expect about" in run("progress", "--bank", folder).stdout


def test_a_figure_is_found_in_a_phrase(tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "_topic.toml").write_text(
        'format = 2\nphrases.drawn = "{{ plot(points([1, 2], [3, 4])) }}"\nphrases.said = "plot(x)"'
    )
    for name in ("drawn", "said"):
        (tmp_path / "own" / f"{name}.toml").write_text(
            f'format = 2\ntitle = "A"\nprompt = "{{{{ {name} }}}}"\nsolution = "B"\n'
            'parameters.n = { from = 1, to = 9 }\nsteps.answer = "n"'
        )
    own = load_bank(tmp_path)
    assert ["figure" in traits(own, id) for id in own] == [True, False]
    assert [bool(own[id].draw(0).figures) for id in own] == [True, False]
