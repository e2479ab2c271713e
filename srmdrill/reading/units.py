"""A question tells the reader its unit, and the words of its prompt."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from srmdrill.base.errors import Unreadable
from srmdrill.reading import vocabulary as known

_ONLY_IF_ASKED = known.words("minute hour day quarter")
_SCALE = "|".join(known.SCALES)
_IN_A_SCALE = re.compile(rf"\bin ((?:{_SCALE})s)\b")
SCALED = re.compile(rf"{_SCALE}|\d ?(?:k|mm?|bn?)\b", re.IGNORECASE)
MONEY = re.compile(f"[{known.CURRENCY_SIGNS}]|usd|dollar", re.IGNORECASE)
_RATE = re.compile(r"\bper 1[0, ]*0\b")
_RATIO = r"""(?:(?:[tfz]|test)[ ]statistic|critical[ ]value|correlation|proportion|probability
    |leverage|cook's[ ]distance|vif|variance[ ]inflation|coefficient[ ]of[ ]determination|r²
    |r-squared|(?:standardized|studentized|pearson)[ ]residual)\b"""
_ASKS_FOR_A_RATIO = re.compile(
    rf"""\b(?:calculate|determine|find)[ ]
    (?:(?:the|its|that|this|sample|partial|adjusted|\w+'s)[ ])*
    {_RATIO}(?!-|[ ]weighted|.*\b(?:calculate|determine|find|give|then|hence)\b)""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_NAMES_A_RATIO = re.compile(rf"\b{_RATIO}$", re.VERBOSE | re.IGNORECASE)
_NO_NOUNS = known.SCALING.union(known.DOUBTING, known.FALLS, known.REFUSALS, known.FRACTIONS)


class Expected(Struct, frozen=True):
    unit: frozenset[str] | None
    """These are the words of the unit. With no question it is None, and any unit will do."""
    shift: int = 0
    """The unit stands for this power of ten: -2 for percent, and 3 for thousands."""
    signed: bool = False
    """The answer, or a likely slip, is negative."""
    negative: bool = False
    """The answer itself is negative."""
    rounds: bool = False
    prompt: str = ""

    @property
    def asks_for_money(self) -> bool:
        return any(known.MEASURES.get(word) == ("money", "dollar") for word in self.unit or ())

    def without_unit(self, text: str) -> str:
        """Respell the ways of naming the unit that would otherwise look like arithmetic."""
        if self.shift == 3:
            text = re.sub(r"(?<=[\d)]) ?k\b", " thousand", text)
        if self.shift > 0 and (found := _IN_A_SCALE.search(text)) and self.takes(found[1]):
            phrase = f"{found[0]}(?: of dollars)?"
            text = re.sub(rf" ?\({phrase}\)|,? ?{phrase}", "", text)
        if "per " not in text:
            return text
        for noun in re.findall(rf"{_RATE.pattern} (\w+)", self.prompt):
            each = re.search(rf"\bper (?:{'|'.join(_singulars(noun))})\b", text)
            if each and each[0] not in self.prompt:
                raise Unreadable(f"'{each[0]}' is not the question's rate. Type just the number.")
        if "per 1" in text:
            rates = [re.sub(r"\D", "", rate) for rate in _RATE.findall(self.prompt)]
            text = _RATE.sub(lambda x: "per" if re.sub(r"\D", "", x[0]) in rates else x[0], text)
        return text

    def takes(self, word: str) -> bool:
        """Return whether `word` is the unit asked for, or a measure that cannot be another one."""
        return word in (self.unit or ()) or (word in known.MEASURES and not self.conflicts(word))

    def conflicts(self, measure: str) -> bool:
        """Return whether a number of `measure` might need converting."""
        if self.unit is None:
            return measure.startswith("quarter")
        kind, name = known.MEASURES[measure]
        if asked := _measures(kind, self.unit):
            return name not in asked
        if kind == "money":
            return bool(self.unit) and self.shift <= 0
        return name in _ONLY_IF_ASKED and _measures(kind, _words(self.prompt)) != {name}

    def names_a_thing(self, word: str) -> bool:
        """Return whether `word` is a noun of the prompt, or is part of one: `rating territories`.

        A noun is known by its plural, which stands in the prompt or else is `word` itself.
        """
        if len(word) < 3 or word in known.MEASURES or not _NO_NOUNS.isdisjoint(_singulars(word)):
            return False
        return any(
            (second.endswith("s") and word in (first, *_singulars(second)))
            or (word.endswith("s") and second in _singulars(word))
            for first, second in pairwise(["", *_words(self.prompt)])
        )


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _singulars(word: str) -> set[str]:
    """Return `word`, and whatever it could be the plural of."""
    return {word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)}


def _measures(kind: str, words: Iterable[str]) -> set[str]:
    found = (known.MEASURES[word] for word in words if word in known.MEASURES)
    return {name for other, name in found if other == kind}


@lru_cache(maxsize=256)  # It saves a tenth of the time to mark a class.
def expected_in(unit: str | None) -> Expected:
    """Return what a question asks for, as far as its `unit` says."""
    if unit is None:
        return Expected(None)
    unit = re.sub(r"%|\bper cent\b|\bpct\b", " percent ", unit.casefold())
    unit = re.sub(f"[{known.CURRENCY_SIGNS}]", " dollars ", unit)
    words = _words(unit)
    counted = [word.rstrip("s") for word in _words(re.split(r"\bper\b", unit)[0])]
    shift = next((known.SCALES[word] for word in counted if word in known.SCALES), 0)
    if {"percent", "percentage"}.intersection(counted):
        shift, words = -2, [*words, "percentage", "points"]
    return Expected(frozenset().union(*map(_singulars, words)), shift)


def unit_of_prompt(prompt: str) -> str:
    """Return "ratios" if a prompt asks for one, or else the one scale of its amounts, if any."""
    if _ASKS_FOR_A_RATIO.search(prompt):
        return "ratios"
    scales = set(_IN_A_SCALE.findall(prompt))
    return scales.pop() if len(scales) == 1 else ""


def unit_of_label(label: str) -> str:
    """Return "ratios" if a part's label ends with the name of one, as "the largest VIF" does."""
    return "ratios" if _NAMES_A_RATIO.search(label) else ""
