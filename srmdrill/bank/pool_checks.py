"""This module finds out whether a pool of statements is too small, lopsided, or repetitive."""

import re
from collections.abc import Iterator
from itertools import chain, combinations, islice, pairwise
from random import Random
from statistics import fmean

from srmdrill.base.errors import BankError
from srmdrill.questions.pool import Hand, StatementPool, StatementVariant
from srmdrill.questions.question import Variant

MIN_IDEAS = 6
_LONGER = 1.2
_ALIKE = 0.9
_ABSOLUTES = re.compile(r"\b(?:always|only|never|must|all|every|cannot)\b", re.IGNORECASE)


def check_pool(pool: StatementPool, sample: list[Variant]) -> Iterator[BankError]:
    """Yield its faults, and add to `sample` variants that hold every wording between them."""
    wordings = [
        (name, int(true), number)
        for name, idea in pool.spec.ideas.items()
        for true in (True, False)
        for number in range(1, len(idea.wordings(true)) + 1)
    ]
    for start in range(0, len(wordings), 3):
        three = (wordings + wordings)[start : start + 3]
        sample.append(StatementVariant(pool, start, False, Hand("list", *zip(*three, strict=True))))
    yield from chain(_too_small(pool), _lopsided(pool), _repeats(pool))


def _too_small(pool: StatementPool) -> Iterator[BankError]:
    if len(pool.ideas) < MIN_IDEAS:
        problem = f"there are only {len(pool.ideas)}. Write at least {MIN_IDEAS}."
        yield BankError(pool.file, "ideas", problem)
    elif all(len(each.hand.ideas) < 5 for each in islice(pool.fresh(Random(0)), 40)):
        problem = "no five of them can be asked together. Add ideas, or keep fewer apart."
        yield BankError(pool.file, "ideas", problem)
    for name, idea in pool.spec.ideas.items():
        if not idea.source and not pool.source:
            yield BankError(pool.file, f"ideas.{name}", "it names no reading. Add 'source'.")


def _lopsided(pool: StatementPool) -> Iterator[BankError]:
    sides = {
        side: [x for idea in pool.spec.ideas.values() for x in idea.wordings(side == "true")]
        for side in ("true", "false")
    }
    for one, other in (("true", "false"), ("false", "true")):
        ours, theirs = sides[one], sides[other]
        if len(ours) > 2 * len(theirs):
            problem = f"there are over twice as many {one} wordings. Write more {other} ones."
            yield BankError(pool.file, "ideas", problem)
        if fmean(map(len, ours)) > _LONGER * fmean(map(len, theirs)):
            problem = f"the {one} wordings are longer, which gives them away. Even them out."
            yield BankError(pool.file, "ideas", problem)
        absolute, others = (
            sum(bool(_ABSOLUTES.search(x)) for x in each) for each in (ours, theirs)
        )
        if absolute > 2 * others + 3:
            problem = (
                f"words such as 'always' and 'only' mark the {one} wordings. Use them in both."
            )
            yield BankError(pool.file, "ideas", problem)


def _repeats(pool: StatementPool) -> Iterator[BankError]:
    """An idea must not have a wording twice, nor two ideas have nearly the same one."""
    wordings = [
        (
            name,
            words := re.findall(r"[^\s.,]+", text.casefold()),
            {*pairwise(words)},
        )
        for name, idea in pool.spec.ideas.items()
        for text in (*idea.wordings(True), *idea.wordings(False))
    ]
    for (first, words, pairs), (second, others, their_pairs) in combinations(wordings, 2):
        is_near = len(pairs & their_pairs) > _ALIKE * len(pairs | their_pairs)
        if words == others or (is_near and second not in pool.apart[first]):
            problem = f"it repeats a wording of '{first}'. Reword it, or remove it."
            yield BankError(pool.file, f"ideas.{second}", problem)
