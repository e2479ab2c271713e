"""The make-up of an exam paper: what each topic and family is worth."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from statistics import fmean

from srmdrill.bank import Bank
from srmdrill.bank.selection import select
from srmdrill.base.names import topic_of
from srmdrill.prose.figures import FIGURES
from srmdrill.questions.schema import PoolSpec

MAX_ASKED = 500
EXAM_LENGTH = 35
CONCEPTS = (18, 23)
FEWEST_FIGURES = 3
"""These two are for a paper of the usual length, and scale with it."""
FIT_COUNTS = "fit-counts"

_FIT_COUNT_SHARE = 0.5 / EXAM_LENGTH
"""That group has many families, but is asked on about one paper in two."""
_CONCEPT_SHARE = fmean(CONCEPTS) / EXAM_LENGTH
_FIGURE_WEIGHT = 3
_IDEAS_PER_QUESTION = 6
"""A pool is asked once for this many ideas, which leaves some choice of five."""
_PRINTED = re.compile(r"\{\{(.*?)\}\}", re.DOTALL)
_NAME = re.compile(r"\w+\(?")
_FIGURE_CALLS = {f"{name}(" for name in (*FIGURES, "image")}


def topic_shares(bank: Bank, ids: Iterable[str]) -> dict[str, float]:
    """Find each topic's share of the marks that `ids` carry, without reading any question.

    An area's weight is split evenly among its topics, where a group such as fit-counts is one.
    A topic in no area weighs as its share of the families.
    """
    sizes = Counter(map(topic_of, ids))
    group_of = {topic: group for group, topics in bank.groups.items() for topic in topics}
    shares = {topic: 100 * size / sizes.total() for topic, size in sizes.items()}
    for area in bank.areas.values():
        strands: dict[str, list[str]] = {}
        for topic in filter(sizes.__contains__, area.topics):
            strands.setdefault(group_of.get(topic, topic), []).append(topic)
        for topics in strands.values():
            each = max(fmean(area.weight), 1) / len(strands)
            shares |= _split(each, {topic: sizes[topic] for topic in topics})
    return _split(1, shares)


def family_shares(bank: Bank, ids: Sequence[str], share: float) -> dict[str, float]:
    """Divide one topic's `share` among its families. A pool weighs as its ideas."""
    pools = _pool_sizes(bank, ids)
    others = {id: _FIGURE_WEIGHT if has_figure(bank, id) else 1 for id in ids if id not in pools}
    concepts = share * (_CONCEPT_SHARE if pools and others else bool(pools))
    shares = _split(concepts, pools) | _split(share - concepts, others)
    return {id: shares[id] for id in ids}


def _pool_sizes(bank: Bank, ids: Iterable[str]) -> dict[str, int]:
    return {id: len(ideas) for id in ids if (ideas := bank.ideas(id))}


def has_figure(bank: Bank, id: str) -> bool:
    """Judge from the text and the phrases that it uses, since drawing every family is slow."""
    spec, phrases = bank.spec(id), bank.home_of(id).shared(topic_of(id)).phrases
    names = _printed_names(spec.stem if isinstance(spec, PoolSpec) else spec.prompt)
    names = names.union(*(_printed_names(phrases[name]) for name in names if name in phrases))
    return not names.isdisjoint(_FIGURE_CALLS)


def _printed_names(wordings: str | list[str]) -> set[str]:
    """Find the names between {{ and }}. One that is called keeps its bracket."""
    return set(_NAME.findall(" ".join(_PRINTED.findall("".join(wordings)))))


def fit_counts(bank: Bank, ids: Iterable[str]) -> list[str]:
    group = {*bank.groups.get(FIT_COUNTS, ())}
    return [id for id in ids if group & {id, topic_of(id)}]


def expected_counts(
    bank: Bank, n: int = EXAM_LENGTH, selectors: Sequence[str] = ()
) -> dict[str, float]:
    """Say how often each family is on a paper of `n` questions, on average."""
    ids = list(select(bank, selectors))
    if not has_areas(bank, ids):
        return _split(n, dict.fromkeys(ids, 1))
    topics, shares = topic_shares(bank, ids), dict[str, float]()
    for topic, same in groupby(ids, topic_of):
        shares |= family_shares(bank, list(same), topics[topic])
    counts = _split(n, _with_few_fit_counts(bank, shares))
    rare = fit_counts(bank, ids)
    pools = {id: max(x // _IDEAS_PER_QUESTION, 1) for id, x in _pool_sizes(bank, ids).items()}
    others = {id: 1 for id in ids if id not in pools and id not in rare}
    return counts | _within(pools, counts) | _within(others, counts)


def _with_few_fit_counts(bank: Bank, shares: Mapping[str, float]) -> dict[str, float]:
    """Cut the fit counts to their share. The rest of their area gets what they lose."""
    rare, cut = fit_counts(bank, shares), dict(shares)
    kept = _split(min(_FIT_COUNT_SHARE, sum(map(cut.pop, rare))), {id: shares[id] for id in rare})
    for area in dict.fromkeys(map(bank.area_of, rare)):
        whole = sum(x - kept.get(id, 0) for id, x in shares.items() if bank.area_of(id) == area)
        cut |= _split(whole, {id: x for id, x in cut.items() if bank.area_of(id) == area})
    return cut | kept


def _within(room: Mapping[str, float], counts: Mapping[str, float]) -> dict[str, float]:
    """Move counts among the families in `room` until each fits, or else overfill all alike."""
    total, full = sum(counts[id] for id in room), dict[str, float]()
    if sum(room.values()) <= total:
        return _split(total, room)
    while True:
        rest = _split(total - sum(full.values()), {id: counts[id] for id in room if id not in full})
        if not (over := {id: room[id] for id in rest if rest[id] > room[id]}):
            return full | rest
        full |= over


def has_areas(bank: Bank, ids: Iterable[str]) -> bool:
    return any(bank.area_of(id) in bank.areas for id in ids)


def _split(total: float, weights: Mapping[str, float]) -> dict[str, float]:
    whole = sum(weights.values())
    return {name: total * weight / whole for name, weight in weights.items()}
