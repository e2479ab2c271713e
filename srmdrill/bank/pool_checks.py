"""This module finds out whether a pool of statements is too small, lopsided, or repetitive."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, combinations, islice, pairwise, permutations, product
from random import Random
from statistics import fmean

from srmdrill.base.errors import BankError
from srmdrill.formula.limits import Budget
from srmdrill.questions.hands import Hand
from srmdrill.questions.pool import StatementPool, StatementVariant
from srmdrill.questions.question import Variant
from srmdrill.questions.schema import PoolSpec, QuestionSpec

MIN_IDEAS = 6
_DRAWS, _WORDED, _OPERATIONS = 150, 30, 6_000_000
_LEAST_SHARE = 0.2
_MOST_HINT_OVERLAP = 0.7
_MOST_LENGTH_RATIO = 1.2
_MOST_OVERLAP = 0.9
_MANY_REASONS = 30
_REASON = re.compile(r"\b(?:because|since|so)\b", re.IGNORECASE)
_ABSOLUTES = re.compile(r"\b(?:always|only|never|must|all|every|cannot)\b", re.IGNORECASE)


def check_pool(pool: StatementPool, sample: list[Variant]) -> Iterator[BankError]:
    """Yield its faults, and add to `sample` variants that hold every wording between them."""
    rng = Random(0)
    with Budget(_OPERATIONS):
        scopes = [pool.data.draw(rng) for _ in range(_DRAWS if pool.data.parameters else 1)]
        truths = {name: [pool.data.truths(name, x) for x in scopes] for name in pool.spec.ideas}
    if faults := [*_predictable(pool, truths)]:
        yield from faults
        return
    shown: dict[int, list[tuple[str, int, int]]] = {}
    for (name, idea), true in product(pool.spec.ideas.items(), (1, 0)):
        draw = next(i for i, possible in enumerate(truths[name]) if true in possible)
        numbers = range(1, len(idea.wordings(bool(true))) + 1)
        shown.setdefault(draw, []).extend((name, true, number) for number in numbers)
    for draw, statements in shown.items():
        for start in range(0, len(statements), 3):
            hand = Hand("list", *zip(*(statements * 3)[start : start + 3], strict=True))
            sample.append(StatementVariant(pool, start, False, hand, scopes[draw]))
    yield from chain(_too_small(pool), _lopsided(pool), _repeats(pool), _poor_hints(pool))
    if pool.data.parameters:
        for variant in islice(pool.fresh(rng), _WORDED):
            _ = variant.record


def check_reasons(specs: Iterable[QuestionSpec]) -> Iterator[BankError]:
    """Across a whole bank, a statement that gives a reason must be true about half the time."""
    ideas = [x for spec in specs if isinstance(spec, PoolSpec) for x in spec.ideas.values()]
    true, false = (
        sum(bool(_REASON.search(x)) for idea in ideas for x in idea.texts(side))
        for side in ("true", "false")
    )
    if true + false >= _MANY_REASONS and not 0.4 <= true / (true + false) <= 0.6:
        problem = (
            f"{true} true wordings and {false} false ones in its pools say 'because', 'since' or "
            "'so', which gives them away. Give reasons in both, about equally."
        )
        yield BankError("bank.toml", "", problem)


def _predictable(
    pool: StatementPool, truths: dict[str, list[tuple[int, ...]]]
) -> Iterator[BankError]:
    """Report each computed idea that can seldom be asked, or that has nearly always one truth."""
    for name in pool.data.holds:
        asked = [*chain(*truths[name])]
        if len(asked) < _LEAST_SHARE * len(truths[name]):
            problem = (
                f"only {len(asked) / len(truths[name]):.0%} of draws let it be asked. "
                "Keep what it compares further apart, or loosen 'when'."
            )
            yield BankError(pool.file, f"ideas.{name}", problem)
        elif not _LEAST_SHARE <= (share := fmean(asked)) <= 1 - _LEAST_SHARE:
            problem = f"it is true in {share:.0%} of draws. Draw so that it is true in about half."
            yield BankError(pool.file, f"ideas.{name}.holds", problem)


def _poor_hints(pool: StatementPool) -> Iterator[BankError]:
    ideas = pool.spec.ideas
    if not any(each.hint for each in ideas.values()):
        return
    for name, idea in ideas.items():
        told = (_word_pairs(x) for key in ("true", "false", "why") for x in idea.texts(key))
        if not idea.hint:
            problem = "it has no hint, though others in the pool do. Add 'hint'."
            yield BankError(pool.file, f"ideas.{name}", problem)
        elif any(len(x & _word_pairs(idea.hint)) > _MOST_HINT_OVERLAP * len(x) for x in told):
            problem = "it repeats a wording or the reason, which tells the truth. Ask a question."
            yield BankError(pool.file, f"ideas.{name}.hint", problem)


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
        if idea.holds and not idea.rule:
            problem = "nothing states it for lessons, where there are no drawn values. Add 'rule'."
            yield BankError(pool.file, f"ideas.{name}", problem)


def _lopsided(pool: StatementPool) -> Iterator[BankError]:
    fixed = [idea for idea in pool.spec.ideas.values() if not idea.holds]
    if not fixed:
        return
    sides = {side: [x for idea in fixed for x in idea.texts(side)] for side in ("true", "false")}
    for one, other in permutations(sides):
        ours, theirs = sides[one], sides[other]
        if len(ours) > 2 * len(theirs):
            problem = f"there are over twice as many {one} wordings. Write more {other} ones."
            yield BankError(pool.file, "ideas", problem)
        if fmean(map(len, ours)) > _MOST_LENGTH_RATIO * fmean(map(len, theirs)):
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


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s.,?]+", text.casefold())


def _word_pairs(text: str) -> set[tuple[str, str]]:
    return {*pairwise(_words(text))}


def _repeats(pool: StatementPool) -> Iterator[BankError]:
    """An idea must not have a wording twice, nor two ideas have nearly the same one."""
    wordings = [
        (name, _words(text), _word_pairs(text))
        for name, idea in pool.spec.ideas.items()
        for side in ("true", "false", "says")
        for text in filter(None, idea.texts(side))
    ]
    for (first, words, pairs), (second, others, their_pairs) in combinations(wordings, 2):
        is_near = len(pairs & their_pairs) > _MOST_OVERLAP * len(pairs | their_pairs)
        if words == others or (is_near and second not in pool.dealer.apart[first]):
            problem = f"it repeats a wording of '{first}'. Reword it, or remove it."
            yield BankError(pool.file, f"ideas.{second}", problem)
