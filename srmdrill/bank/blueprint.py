"""The blueprint says how often each family is on a mock exam, and what every paper must hold.

The areas' weights give each family a share. Those shares are then raked: each quota in turn scales
its families to its mean, until all hold at once or are as near as the bank allows.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby
from math import inf
from statistics import fmean
from typing import NamedTuple

from srmdrill.bank import Bank
from srmdrill.bank.selection import select
from srmdrill.base.errors import BankError, SrmdrillError
from srmdrill.base.names import topic_of
from srmdrill.prose.figures import FIGURES
from srmdrill.questions.schema import PoolSpec, QuotaSpec

MAX_ASKED = 500
EXAM_LENGTH = 35
FIT_COUNTS = "fit-counts"

_CONCEPTS, _FEWEST_CONCEPTS, _MOST_CONCEPTS = 20, 18, 23
_FEWEST_FIGURES = 3
_FIT_COUNTS_A_PAPER = 0.5
_LEVEL_WEIGHTS = {1: 0.25, 2: 1, 3: 0.5}
_ROUNDS = 30
_MOST_CUT = 1_000
"""However the quotas conflict, they divide a family's share by no more than this."""
_IDEAS_PER_QUESTION = 6
"""A pool is asked once for this many ideas, which leaves some choice of five."""
_PRINTED = re.compile(r"\{\{(.*?)\}\}", re.DOTALL)
_NAME = re.compile(r"\w+\(?")
_FIGURE_CALLS = {f"{name}(" for name in (*FIGURES, "image")}


class Quota(NamedTuple):
    """A paper of the usual length has from `least` to `most` questions of these families."""

    ids: frozenset[str]
    mean: float | None = None
    least: float = 0
    most: float = inf


class Blueprint(NamedTuple):
    counts: dict[str, float]
    """Each family is on a paper this often, on average."""
    quotas: list[Quota]


def blueprint(bank: Bank, n: int = EXAM_LENGTH, selectors: Sequence[str] = ()) -> Blueprint:
    """Plan a paper of `n` questions. Part of the syllabus keeps its proportions in the whole."""
    ids = list(select(bank, selectors))
    if not has_areas(bank, ids):
        return Blueprint(_split(n, dict.fromkeys(ids, 1)), [])
    whole = [id for id in bank if not bank.is_beyond_exam(id) or id in ids]
    found = {id: traits(bank, id) for id in whole}
    quotas = [*_own_quotas(bank, found), *_general_quotas(bank, found)]
    counts = _raked(bank, _syllabus_counts(bank, whole), quotas)
    if len(ids) < len(whole):
        quotas = _general_quotas(bank, {id: found[id] for id in ids})
        counts = _raked(bank, _split(EXAM_LENGTH, {id: counts[id] for id in ids}), quotas)
    counts, room = _split(n, counts), _room(bank, ids)
    pools = {id: room[id] for id in ids if bank.is_concept(id)}
    others = {id: room[id] for id in room.keys() - pools.keys() - {*fit_counts(bank, ids)}}
    counts |= _within(pools, counts) | _within(dict(sorted(others.items())), counts)
    return Blueprint(counts, [each for each in quotas if each.ids])


def _general_quotas(bank: Bank, found: Mapping[str, set[str]]) -> list[Quota]:
    """List the quotas of every bank, or part of one. `found` has each family's traits."""
    concepts = frozenset(filter(bank.is_concept, found))
    figures = frozenset(id for id in found if "figure" in found[id])
    return [
        Quota(figures, least=_FEWEST_FIGURES),
        Quota(concepts, _CONCEPTS, _FEWEST_CONCEPTS, _MOST_CONCEPTS),
        Quota(frozenset(fit_counts(bank, found)), _FIT_COUNTS_A_PAPER, most=1),
    ]


def _own_quotas(bank: Bank, found: Mapping[str, set[str]]) -> list[Quota]:
    def quota(spec: QuotaSpec) -> Quota:
        selected = found.keys() & quota_families(bank, spec)
        having = frozenset(id for id in selected if not spec.has or spec.has in found[id])
        return Quota(having, spec.mean, spec.least, inf if spec.most is None else spec.most)

    return [quota(spec) for folder in bank.folders for spec in folder.own.quotas]


def quota_families(bank: Bank, spec: QuotaSpec) -> Collection[str]:
    try:
        return select(bank, spec.of)
    except BankError:
        raise
    except SrmdrillError as error:
        raise BankError("bank.toml", "quotas", str(error)) from None


def _syllabus_counts(bank: Bank, ids: Sequence[str]) -> dict[str, float]:
    topics, counts = topic_shares(bank, ids), dict[str, float]()
    for topic, same in groupby(ids, topic_of):
        counts |= family_shares(bank, list(same), EXAM_LENGTH * topics[topic])
    return counts


def _raked(bank: Bank, start: Mapping[str, float], quotas: Sequence[Quota]) -> dict[str, float]:
    """Scale the counts to each quota in turn. Areas come last, so they keep their weights."""
    areas: dict[str | None, list[str]] = {}
    for id in start:
        areas.setdefault(bank.area_of(id), []).append(id)
    weights = [Quota(frozenset(ids), sum(start[id] for id in ids)) for ids in areas.values()]
    margins = [(sorted(each.ids), each) for each in (*quotas, *weights) if each.ids]
    counts, room = dict(start), _room(bank, start)
    for _ in range(_ROUNDS):
        counts = {id: min(count, max(room[id], start[id])) for id, count in counts.items()}
        for ids, quota in margins:
            total = sum(map(counts.__getitem__, ids))
            wanted = quota.mean or min(max(total, quota.least), quota.most)
            for id in ids:
                counts[id] = max(counts[id] * wanted / total, start[id] / _MOST_CUT)
    return counts


def _room(bank: Bank, ids: Iterable[str]) -> dict[str, int]:
    """Say how often each family can be on one paper without repeating itself."""
    return {id: max(len(bank.ideas(id)) // _IDEAS_PER_QUESTION, 1) for id in ids}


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


def topic_shares(bank: Bank, ids: Iterable[str]) -> dict[str, float]:
    """Find each topic's share of the marks that `ids` carry, without reading any question.

    An area's weight is split evenly among its topics, where a group such as fit-counts is one.
    A topic in no area weighs as its share of the families.
    """
    sizes = Counter(map(topic_of, ids))
    group_of = {topic: group for group, topics in bank.groups.items() for topic in topics}
    shares = {topic: 100 * size / sizes.total() for topic, size in sizes.items()}
    for area in bank.areas.values():
        groups: dict[str, list[str]] = {}
        for topic in filter(sizes.__contains__, area.topics):
            groups.setdefault(group_of.get(topic, topic), []).append(topic)
        for topics in groups.values():
            each = max(fmean(area.weight), 1) / len(groups)
            shares |= _split(each, {topic: sizes[topic] for topic in topics})
    return _split(1, shares)


def family_shares(bank: Bank, ids: Sequence[str], share: float) -> dict[str, float]:
    """Divide one topic's `share` among its families. A pool weighs as its ideas.

    A calculation at the exam's level weighs most.
    """
    pools = {id: len(ideas) for id in ids if (ideas := bank.ideas(id))}
    others = {id: _LEVEL_WEIGHTS[bank.spec(id).level] for id in ids if id not in pools}
    concepts = share * (_CONCEPTS / EXAM_LENGTH if pools and others else bool(pools))
    shares = _split(concepts, pools) | _split(share - concepts, others)
    return {id: shares[id] for id in ids}


def traits(bank: Bank, id: str) -> set[str]:
    """Return a family's features, with what its file shows, since drawing every family is slow."""
    spec, phrases = bank.spec(id), bank.home_of(id).shared(topic_of(id)).phrases
    found: set[str] = {*spec.features}
    if isinstance(spec, PoolSpec):
        names = _printed_names(spec.stem)
    else:
        names = _printed_names(spec.prompt) | _printed_names(spec.figure)
        if any((spec.parts, spec.names, spec.options, spec.option, spec.figure, spec.ranges)):
            found.add("worded")
    names = names.union(*(_printed_names(phrases[name]) for name in names if name in phrases))
    if names & _FIGURE_CALLS:
        found.add("figure")
    if "table(" in names or found & {"figure", "output"}:
        found.add("exhibit")
    return found


def _printed_names(wordings: str | list[str]) -> set[str]:
    """Find the names between {{ and }}. One that is called keeps its bracket."""
    return set(_NAME.findall(" ".join(_PRINTED.findall("".join(wordings)))))


def fit_counts(bank: Bank, ids: Iterable[str]) -> list[str]:
    group = {*bank.groups.get(FIT_COUNTS, ())}
    return [id for id in ids if group & {id, topic_of(id)}]


def has_areas(bank: Bank, ids: Iterable[str]) -> bool:
    return any(bank.area_of(id) in bank.areas for id in ids)


def _split(total: float, weights: Mapping[str, float]) -> dict[str, float]:
    whole = sum(weights.values())
    return {name: total * weight / whole for name, weight in weights.items()}
