"""Reading a set of names, or the letter of a choice."""

import re
from collections.abc import Sequence

from srmdrill.answers.spelling import normalise
from srmdrill.errors import Unreadable
from srmdrill.names import LETTERS, Names

_WRAPPING = frozenset(
    """
    and only just both the a i it is it's its are my think say guess believe answer ans would be
    will with of them these those model models predictor predictors variable variables set subset
    method methods search searches selection stepwise elimination selects selected chooses chosen
    picks keeps gives can works work feasible fit fits maybe probably final so plus contains has
    got get
    """.split()
)
_NOTHING = re.compile(
    r"\b(?:none|neither|nothing|empty|null|no(?= (?:predictor|variable|method)))\b"
)
_EVERYTHING = re.compile(r"\b(?:all(?: three| four)?|everything)\b")
_LETTER = re.compile(
    r"(?:(?:i think|i choose|i pick|it's|it is|the|my|answer|choice|option|letter|is)\b[ :=]*)*"
    r"[(\[\"']?([a-e])[)\]\"']?[.!]?"
)


def read_letter(text: str) -> int | None:
    """The position of the choice that `text` names by its letter, if it does."""
    found = _LETTER.fullmatch(normalise(text))
    return LETTERS.index(found[1].upper()) if found else None


def read_names(text: str, names: Sequence[str]) -> Names:
    """The subset of `names` that `text` lists, in any order or letter case."""
    known = {name.casefold(): name for name in names}
    advice = f"List names from {', '.join(names)}, or type none."
    text = re.sub(r"(?<=[a-z])(?:_\{(\d+)\}|[_ ](\d+))", r"\1\2", normalise(text))
    text = re.sub(r"(?<=\d)(?=[a-z])", " ", text) if text not in known else text
    text, nothing = _NOTHING.subn(" ", re.sub(r"∅|\{ ?\}|\\emptyset|\\varnothing", "none", text))
    text, everything = _EVERYTHING.subn(" ", text)
    listed = set()
    for word in re.findall(r"[^\s,;:+&=.!?(){}\[\]\"$\\]+", text):
        word = word.strip("'")
        if name := known.get(word) or known.get(word.removesuffix("s")):
            listed.add(name)
        elif word not in _WRAPPING:
            raise Unreadable(f"{word!r} is not one of the names. {advice}")
    if bool(listed) + bool(nothing) + bool(everything) != 1:
        raise Unreadable(f"That does not name one set. {advice}")
    return frozenset(names if everything else listed)
