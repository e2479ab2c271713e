"""A set is read as a list of its names, or as all or none."""

import re
from collections.abc import Sequence
from itertools import dropwhile

from srmdrill.base.errors import Unreadable
from srmdrill.base.names import Names
from srmdrill.reading.spelling import normalise
from srmdrill.reading.vocabulary import COUNTS, words

_PLAIN = words("""
    the a i it is it's its are my think say guess believe answer ans would be will maybe probably
    final so got get just of them these those model models predictor predictors variable variables
    set subset method methods search searches selected chosen can works work feasible fit fits
""")
"""These words leave `all` and `none` as they are, which `fail` and `stepwise` do not."""

_WRAPPING = _PLAIN | words("""
    and only both with selection stepwise elimination selects chooses picks keeps gives plus
    contains has
""")
_LEADS = _WRAPPING - words("stepwise both and plus")
_WHOLE = {
    **dict.fromkeys(words("all everything"), True),
    **dict.fromkeys(words("none neither nothing empty null no"), False),
}
_NOUNS = words("predictor predictors variable variables method methods search searches")
_WORD = re.compile(r"[^\s,;:+&.?(){}\[\]\"$\\]+")


def read_names(text: str, names: Sequence[str]) -> Names:
    """Return the subset of `names` that `text` lists, in any order or letter case."""
    known = {name.casefold(): name for name in names}
    advice = f"List names from {', '.join(names)}, or type none."
    text = re.sub(r"(?<=[a-z])(?<!\ball)(?:_\{(\d+)\}|[_ ](\d+))", r"\1\2", normalise(text))
    text = re.sub(r"∅|\{ ?\}|\\emptyset|\\varnothing", "none", text).strip("=!. ")
    typed = [word.strip("'") for word in _WORD.findall(text)]
    if known.keys().isdisjoint(typed) and (whole := _all_or_none(typed, len(names))) is not None:
        return frozenset(names if whole else ())
    listed = set[str]()
    for word in typed:
        spellings = ([word], [word.removesuffix("s")], re.split(r"(?<=\d)(?=[a-z])", word))
        if parts := next((each for each in spellings if known.keys() >= {*each}), None):
            listed.update(parts)
        elif word in _WHOLE:
            raise Unreadable(f"That does not name one set. {advice}")
        elif word not in _WRAPPING:
            raise Unreadable(f"{word!r} is not one of the names. {advice}")
    # In a sentence, a name such as A or I may be just a word.
    if not listed or (listed & _WRAPPING and {*typed} - listed - {"and"}):
        raise Unreadable(f"That does not name one set. {advice}")
    return frozenset(known[name] for name in listed)


def _all_or_none(typed: list[str], count: int) -> bool | None:
    """Return True for every name, False for none, and None for anything else."""
    word, *after = [*dropwhile(_LEADS.__contains__, typed)] or [""]
    if _WHOLE.get(word) is False:  # As in `none: the null model`.
        after = [each for each in after if each not in ("null", "empty")]
    harmless = _PLAIN | {str(count), *COUNTS[count : count + 1]}
    if after == ["of", "the", "above"] or harmless.issuperset(after):
        return None if word == "no" and after and after[0] not in _NOUNS else _WHOLE.get(word)
    return None
