"""Random classes with near-namesakes, split marking, reused file names and kills."""

import tempfile
from contextlib import chdir
from pathlib import Path

from classes import HEADER, QUESTIONS, changed, deal, folder, mark, table
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from kills import killed_at
from savers import SAVERS, save

FIRST = ["Maria", "Mario", "Daniel", "Danielle", "José", "Zoë"]
LAST = ["García", "Garcia-Lund", "Kim", "O'Neil"]
FORMS = sorted(SAVERS)


def with_a_slip(row, other, rng):
    """The row as someone might really type it."""
    name = row[0]
    return rng.choice(
        [
            *[row] * 8,
            changed(row, name=name.upper(), code=row[3].lower()),
            changed(row, name=", ".join(name.split()[::-1])),
            changed(row, name=name[:-1]),
            changed(row, id=row[1].lstrip("0")),
            changed(row, id=other[1]),
            changed(row, email=other[2]),
            changed(row, code=row[3][:3] + "A"),
            changed(row, Q3="1 or 2"),
        ]
    )


def random_class(rng, on_roster, has_ids=True):
    """Each student's true row, and the score that it earns."""
    names, size = [f"{first} {last}" for first in FIRST for last in LAST], rng.randint(2, 9)
    names = rng.choices(names, k=size) if has_ids else rng.sample(names, size)
    who = [
        [x, f"00{41 + i}", f"s{i}@x.edu"] if has_ids else [x, "", ""] for i, x in enumerate(names)
    ]
    sheets = deal(roster=who) if on_roster else deal("--versions", rng.randint(1, 3))
    rows, earned = [], []
    for i, student in enumerate(who):
        code, *answers = sheets[i % len(sheets)]
        right = [rng.random() < 0.7 for _ in answers]
        rows.append(
            [*student, code, *(x if ok else "0.5" for x, ok in zip(answers, right, strict=True))]
        )
        earned.append(sum(right))
    return rows, earned


def saved(rows, rng, name):
    Path(name).parent.mkdir(exist_ok=True)
    return save([HEADER, *rows], SAVERS[rng.choice(FORMS)], name)


def batches_of(rows, rng):
    cuts = sorted(rng.sample(range(1, len(rows)), rng.randint(0, min(3, len(rows) - 1))))
    return [rows[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]


@settings(max_examples=20, phases=[Phase.generate])
@given(st.randoms(use_true_random=True), st.booleans(), st.booleans())
def test_split_marking_reused_names_and_kills_lose_nothing(rng, on_roster, has_ids):
    with tempfile.TemporaryDirectory() as place, chdir(place):
        rows, earned = random_class(rng, on_roster, has_ids)
        parts = []
        for row in rows:
            first = rng.sample(QUESTIONS, rng.randint(0, 2))
            blanks = [first, [x for x in QUESTIONS if x not in first]] if first else [[]]
            parts += [changed(row, **dict.fromkeys(each, "")) for each in blanks]
        rng.shuffle(parts)
        known = {}
        for batch in batches_of(parts, rng):
            path = saved(batch, rng, rng.choice(["late.csv", "ta1/answers.csv", "ta2/answers.csv"]))
            if rng.random() < 0.5:
                had_marks = Path("out/marks.json").exists()
                killed_at(rng.randrange(40), lambda path=path: mark(None, path, "--trust-key"))
                assert Path("out/marks.json").exists() or not had_marks
                known = None
            marks = mark(None, path, "--trust-key")
            now = {(x["name"], x["id"]): x["score"] for x in marks["students"]}
            if known:
                names = [x[0] for x in (rows if on_roster else now)]
                called = {x: f"{x[0]} ({x[1]})" if names.count(x[0]) > 1 else x[0] for x in now}
                moved = [(called[x], known.get(x), y) for x, y in now.items() if known.get(x) != y]
                assert sorted(moved, key=str) == sorted(
                    ((*x.values(),) for x in marks["changes"]), key=str
                )
            known = now
        assert now == {(x[0], x[1] or None): score for x, score in zip(rows, earned, strict=True)}
        assert sorted(int(x["Score"]) for x in table()) == sorted(earned)
        assert not [*Path("out").glob(".*")]


@settings(max_examples=20, phases=[Phase.generate])
@given(st.randoms(use_true_random=True), st.booleans())
def test_with_slips_every_student_ends_with_the_right_mark_or_is_listed(rng, on_roster):
    with tempfile.TemporaryDirectory() as place, chdir(place):
        rows, earned = random_class(rng, on_roster)
        earned = {row[1]: score for row, score in zip(rows, earned, strict=True)}
        sent = rng.sample(rows, rng.randint(1, len(rows)))
        batches = batches_of(sent, rng)
        typed = [[with_a_slip(row, rng.choice(rows), rng) for row in batch] for batch in batches]
        for i, batch in enumerate(typed):
            marks = mark(None, saved(batch, rng, f"{i}.csv"))

        listed = {(x["file"], x["row"]) for x in marks["problems"]}
        imported = {x["ID number"].lstrip("0"): x["Score"] for x in table()}
        for i, batch in enumerate(batches):
            numbers = sorted(
                {x["row"] for x in marks["students"] + marks["problems"] if x["file"] == f"{i}.csv"}
            )
            assert len(numbers) == len(batch)
            for row, said, number in zip(batch, typed[i], numbers, strict=True):
                # With no roster, nothing can show that an id is an absent student's.
                if (f"{i}.csv", number) not in listed and (on_roster or said[1] == row[1]):
                    assert imported[row[1].lstrip("0")] == str(earned[row[1]])
        if on_roster:
            assert {*imported} <= {row[1].lstrip("0") for row in sent}
            absent = [x for x in marks["problems"] if x["kind"] == "no-row"]
            assert len(absent) + len(marks["students"]) == len(rows)

        before = folder()
        mark(None, *(f"{i}.csv" for i in range(len(batches))))
        assert folder() == before

        for i, batch in enumerate(batches):
            marks = mark(None, "--replace", saved(batch, rng, f"{i}.csv"))
        final = [(x["id"], x["score"]) for x in marks["students"]]
        assert sorted(final) == sorted((row[1], earned[row[1]]) for row in sent)
        assert sorted((x["ID number"], int(x["Score"])) for x in table()) == sorted(final)
        assert {x["kind"] for x in marks["problems"]} <= {"no-row", "look-alike"}
