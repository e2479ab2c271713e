"""Drawing a mock exam to match the blueprint."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, islice
from math import ceil, floor
from random import Random
from statistics import fmean

from srmdrill.bank import Bank
from srmdrill.bank.blueprint import (
    CONCEPTS,
    EXAM_LENGTH,
    FEWEST_FIGURES,
    MAX_ASKED,
    expected_counts,
    fit_counts,
    has_areas,
    has_figure,
)
from srmdrill.bank.selection import Dealer, Seed, is_narrowing, new_seed, select, variants
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.names import topic_of
from srmdrill.questions.question import Variant

_DRAWS = 200


def exam_paper(
    bank: Bank, selectors: Sequence[str] = (), n: int | None = None, seed: Seed = None
) -> list[Variant]:
    """Draw five-choice questions in the exam's weights and mix, as nearly as the bank allows.

    Selectors that ask for particular questions get an even spread of them instead.
    """
    n, seed = n or EXAM_LENGTH, new_seed() if seed is None else seed
    if n > MAX_ASKED:
        raise SrmdrillError(f"A paper has at most {MAX_ASKED} questions. Ask for fewer.")
    if not has_areas(bank, select(bank, selectors)) or not _is_broad(bank, selectors):
        return list(variants(bank, selectors, n, seed, choice=True))
    used, dealer, paper = Counter[str](), Dealer(bank, seed), []
    for id in paper_families(bank, expected_counts(bank, n, selectors), Random(f"{seed} paper")):
        paper.append(_unlike(used, dealer.stream(id, (), choice=True)))
        used.update(paper[-1].ideas)
    return paper


def _is_broad(bank: Bank, selectors: Sequence[str]) -> bool:
    """Say whether they name only areas, kinds, and topics other than the fit counts."""
    topics = bank.topics.keys() - fit_counts(bank, bank.topics)
    broad = {name.casefold() for name in (*bank.areas, *topics)}
    return all(x.rstrip("/") in broad or is_narrowing(x) for x in map(str.casefold, selectors))


def paper_families(bank: Bank, counts: Mapping[str, float], rng: Random) -> list[str]:
    """Return the first draw with the right mix of forms, or else the nearest."""
    rare = set(fit_counts(bank, counts))
    most_rare = ceil(sum(counts[id] for id in rare))
    concepts = {id for id in counts if bank.ideas(id)}
    figures = {id for id in counts if has_figure(bank, id)}
    scale = sum(counts.values()) / EXAM_LENGTH
    fewest, most = (round(each * scale) for each in CONCEPTS)
    wanted = round(FEWEST_FIGURES * scale)

    def faults(ids: list[str]) -> tuple[int, int, int]:
        count = sum(id in concepts for id in ids)
        return (
            max(sum(id in rare for id in ids) - most_rare, 0),
            max(fewest - count, count - most, 0),
            max(wanted - sum(id in figures for id in ids), 0),
        )

    best = _sample(bank, counts, rng)
    for _ in range(_DRAWS):
        if not any(faults(best)):
            break
        best = min(best, _sample(bank, counts, rng), key=faults)
    return rng.sample(best, len(best))


def _sample(bank: Bank, counts: Mapping[str, float], rng: Random) -> list[str]:
    """Sample systematically, so that each area, topic and family gets its count, rounded."""
    topics = {
        t: (bank.area_of(t) or "", rng.random()) for t in dict.fromkeys(map(topic_of, counts))
    }
    ids = sorted(counts, key=lambda id: (topics[topic_of(id)], rng.random()))
    ends = [
        floor(x)
        for x in accumulate(map(counts.__getitem__, ids), initial=rng.uniform(1e-6, 1 - 1e-6))
    ]
    return [id for i, id in enumerate(ids) for _ in range(ends[i + 1] - ends[i])]


def _unlike(used: Counter[str], stream: Iterator[Variant]) -> Variant:
    """Return the next variant with none of the `used` ideas, or else one with the least used."""
    tried = []
    for variant in islice(stream, _DRAWS):
        if used.keys().isdisjoint(variant.ideas):
            return variant
        tried.append(variant)
    return min(tried, key=lambda each: fmean(used[idea] for idea in each.ideas))
