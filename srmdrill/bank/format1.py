"""This module converts files of bank format 1 as they are read. No other knows of that format.

Its prose has no markup, and its traps are shared by the whole bank.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from srmdrill.prose import Verbatim
from srmdrill.questions.schema import BankSpec, PoolSpec, QuestionSpec, TopicSpec, TrapSpec

Spec = TypeVar("Spec", bound=Struct)

_MARKUP = re.compile(r"`.+?`|^ *[-+#] ", re.MULTILINE)


def convert_question(
    spec: QuestionSpec, described: Mapping[str, TrapSpec], bank_wide: Collection[str]
) -> tuple[QuestionSpec, Collection[str]]:
    """Return the question, and the traps that it shares with the whole bank."""
    if spec.format > 1:
        return spec, bank_wide
    if isinstance(spec, PoolSpec):
        ideas = {name: _verbatim(x, "true", "false", "why") for name, x in spec.ideas.items()}
        return replace(_verbatim(spec, "stem", "hints"), ideas=ideas), ()
    traps = {}
    for name, trap in spec.traps.items():
        mistake = trap.get("mistake", described.get(name, TrapSpec()).mistake)
        traps[name] = trap | {"mistake": Verbatim(mistake)}
    spec = replace(
        spec,
        traps=traps,
        picture=spec.picture and _verbatim(spec.picture, "rows"),
        option=spec.option or ("" if spec.options is None else "{{ answer }}"),
    )
    return _verbatim(spec, "prompt", "solution", "hints", "unit", "option", "comparison"), traps


def convert_topic(spec: TopicSpec) -> TopicSpec:
    if not _is_format_1(spec):
        return spec
    formulas = {Verbatim(label): formula for label, formula in spec.formulas.items()}
    return replace(_verbatim(spec, "lesson"), formulas=formulas, traps=_advice(spec.traps))


def convert_bank(spec: BankSpec, topics: Iterable[TopicSpec]) -> BankSpec:
    """A bank's advice is shown in its topics' lessons, so it has markup if any of those has."""
    is_old = _is_format_1(spec) and all(map(_is_format_1, topics))
    return replace(spec, traps=_advice(spec.traps)) if is_old else spec


def lacks_its_format(topic: TopicSpec, questions: Iterable[QuestionSpec]) -> bool:
    """Say whether a topic of newer questions has markup that, for want of `format`, is not read."""
    texts = [topic.lesson, *topic.formulas, *(trap.advice for trap in topic.traps.values())]
    has_markup = topic.format is None and any(map(_MARKUP.search, texts))
    return has_markup and any(question.format > 1 for question in questions)


def _is_format_1(spec: BankSpec | TopicSpec) -> bool:
    return spec.format in (None, 1)


def _advice(traps: Mapping[str, TrapSpec]) -> dict[str, TrapSpec]:
    return {name: _verbatim(trap, "advice") for name, trap in traps.items()}


def _verbatim(spec: Spec, *keys: str) -> Spec:
    """Mark the prose at those keys, each of which holds a text or a list of texts."""
    prose = {key: getattr(spec, key) for key in keys}
    marked = {
        k: Verbatim(x) if isinstance(x, str) else [*map(Verbatim, x)] for k, x in prose.items()
    }
    return replace(spec, **marked)
