"""An answer of several parts is cut into pieces, each of which is a number or a few known words."""

import re
from collections.abc import Sequence
from itertools import combinations, pairwise

from srmdrill.base.errors import Unreadable
from srmdrill.base.names import either
from srmdrill.reading.spelling import normalise
from srmdrill.reading.vocabulary import DOUBTING, MEASURES, REFUSALS, SCALES, words

_MOST_SEPARATORS = 12
_LINKS = "and|with|so|then|therefore|thus|hence|since|because|as"
_SEPARATOR = rf"[,;]? (?:(?:{_LINKS}),? )+|, | ?; ?| & |\. | / (?=[a-z][a-z])"
_DASH = r" --? |(?<=[\d%)])--?(?=[\d.$(-])"
_WEAK_SEPARATOR = r",|(?<=[\d%)]) (?![-+*/^] )|(?<=[\d)]): |(?<=[a-z:]) (?=[-($]?\.?\d)"
_BRACKETED = re.compile(
    r"(?:\([^()]*\) ?= ?|(?P<lead>[^()\[\]]*[ =:]))?"
    r"\$?[(\[{<](?P<inside>.+)[)\]}>]\$?(?P<tail>[a-z %]*)"
)
_ONE_NUMBER = re.compile(r"-?\d{1,3}(?:,\d{3})+(?:\.\d+)?")
_PLUS_OR_MINUS = re.compile(r"±|\+ ?/? ?-|plus or minus")
_BETWEEN = re.compile(r" ?(?:<=?|≤) ?[^\W\d][^<≤=]{0,20}?(?:<=?|≤) ?")
_WORD = re.compile(r"\b[^\W\d]\w*")
_SCALE = re.compile(rf"(?:%|percent|(?:{'|'.join(SCALES)})s?)(?: dollars)?$")


def splits(text: str, count: int, *, dashes: bool = False) -> list[list[str]]:
    """List the ways to cut `text` into `count` pieces, at the clearest separators that suffice.

    A dash is a separator only if `dashes` says so, since it may be a minus sign.
    """
    if _ONE_NUMBER.fullmatch(normalise(text)):
        return []
    text = _unbracketed(text)
    depths, patterns = _depths(text), []
    for more in (_SEPARATOR, *([_DASH] if dashes else []), _WEAK_SEPARATOR):
        patterns.append(more)
        spans = [x.span() for x in re.finditer("|".join(patterns), text) if not depths[x.start()]]
        if count - 1 <= len(spans) <= _MOST_SEPARATORS:
            cuts = ([(0, 0), *x, (len(text), 0)] for x in combinations(spans, count - 1))
            return [[text[a[1] : b[0]].strip() for a, b in pairwise(each)] for each in cuts]
    return []


def _unbracketed(text: str) -> str:
    """Take away the brackets around a list of values, and any list of names before them."""
    text = normalise(text).rstrip(".! ").removesuffix(" respectively").rstrip(",")
    found = _BRACKETED.fullmatch(text)
    if not found or min(_depths(found["inside"])) < 0:
        return text
    return f"{found['lead'] or ''}{found['inside']}{found['tail']}".strip()


def _depths(text: str) -> list[int]:
    """Count the brackets that are open before each character, and at the end."""
    depths = [0]
    for character in text:
        depths.append(depths[-1] + (character in "([{") - (character in ")]}"))
    return depths


def as_two_limits(text: str) -> str:
    """Respell "between a and b", "a to b" and "a < x < b" as "a; b"."""
    text = re.sub(r"\b(?:between |from |(?:lower|upper) (?=[-\d]))", "", normalise(text))
    text = text.replace("∈", "=")
    return re.sub(r" (?:(?:up )?to|through) | ?\.{2,3} ?(?=[-\d])", "; ", _BETWEEN.sub("; ", text))


def is_difference(text: str) -> bool:
    """A dash between limits has the lower one first, so "14 - 2" is one subtraction."""
    found = re.fullmatch(r"(\d*\.?\d+) ?- ?(\d*\.?\d+)", normalise(text))
    return bool(found and float(found[1]) > float(found[2]))


def center_and_margin(text: str) -> list[str] | None:
    """Return the two sides of an interval that is written as "a ± b"."""
    sides = [side.strip() for side in _PLUS_OR_MINUS.split(_unbracketed(text))]
    return sides if len(sides) == 2 and not re.search(r"[,;] | to ", "".join(sides)) else None


def on_one_scale(pieces: list[str]) -> list[str]:
    """In "12 to 15 thousand", the scale is meant for both numbers."""
    first, second = pieces
    scale = _SCALE.search(second)
    return [f"{first} {scale[0]}", second] if scale and first[-1:].isdigit() else pieces


_KEPT_IN_LABELS = DOUBTING.union(REFUSALS, MEASURES, SCALES, (f"{x}s" for x in SCALES))


def without_label(text: str, label: str) -> str:
    """Put a neutral word for each word of the part's own label, as in "62.2 for Model I"."""
    own = {*_WORD.findall(normalise(label))} - _KEPT_IN_LABELS
    return _WORD.sub(lambda word: "answer" if word[0] in own else word[0], text)


_FILLERS = words("""
    so we i you it is be should would choose pick prefer use select chosen wins better best
    therefore thus hence then answer decision conclusion model method regression statistically
""")
_TEST_WORDS = [
    (re.compile(pattern), plain)
    for pattern, plain in {
        r"\bh ?_?[{(]?[0o]\b[})]?|\bnull(?: hypothesis)?\b|\bhypothesis\b": " ",
        r"\bat (?:the )?[\d.]+ ?%?(?: significance)?(?: level)?": " ",
        r"\b(?:(?:do|does|did|can) ?n[o']?t|can't|(?:fail(?:s|ed|ure)?|unable) to)\b": "not",
        r"\b(?:insufficient|not enough) evidence to\b": "not",
        r"\b(?:accept(?:ed)?|retain(?:ed)?|insignificant)\b": "not reject",
        r"\b(?:rejected|rejects|significant)\b": "reject",
    }.items()
]


def read_word(text: str, among: Sequence[str], label: str) -> str:
    """Return which of `among` is meant. The label's words, and any they all share, are optional."""
    is_test = any("reject" in each.lower() for each in among)
    known = [_words_of(each, is_test) for each in among]
    shared = set.intersection(*map(set, known))
    fillers = (_FILLERS | {*_words_of(label, is_test)}).difference(["not", "no"], *known) | {"the"}
    lead, *rest = re.split("[=:]", text, maxsplit=1)
    is_labeled = any(rest) and {*_words_of(lead, is_test)} <= {*_words_of(label, is_test)}
    typed = _words_of(rest[0] if is_labeled else text, is_test)
    for dropped in (fillers, fillers | shared):
        for option, its in zip(among, known, strict=True):
            said, meant = ([x for x in each if x not in dropped] for each in (typed, its))
            if said and said == meant:
                return option
    raise Unreadable(f"For {label}, type {either(among)}.")


def _words_of(text: str, is_test: bool) -> list[str]:
    """Split `text` into words. A test's decision becomes "reject" or "not reject"."""
    text = normalise(text)
    if is_test:
        for pattern, plain in _TEST_WORDS:
            text = pattern.sub(plain, text)
    return re.findall(r"\d+(?:\.\d+)?|[^\W\d_]+|[?/<≠]", text)
