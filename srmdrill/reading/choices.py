"""A chosen answer is read as a letter, a set of names, or the statements held true."""

import re
from collections.abc import Sequence
from itertools import compress, dropwhile

from srmdrill.base.errors import Unreadable
from srmdrill.base.names import LETTERS, NUMERALS, Names
from srmdrill.reading.spelling import normalise
from srmdrill.reading.vocabulary import words

_LEAD = r"(?:(?:i think|i choose|i pick|it's|it is|the|my|answer|choice|option|letter|is)\b[ :=]*)*"
_FORMS = [
    re.compile(_LEAD + form)
    for form in (
        r"[(\[\"']?(?P<letter>[a-e])[)\]\"']?[.!]?(?P<value>)",
        r"\(?(?P<letter>[a-e])(?:[).:] ?| (?=[-\d(]))(?P<value>.+)",
        r"(?P<value>.+?) \((?P<letter>[a-e])\)",
    )
]
_ONE = r"[(\[]?[a-e][)\]]?"
_SEVERAL = re.compile(
    rf"(?:either )?{_ONE}(?:(?:[ ,;/&|]|\bor\b|\band\b){{1,5}}{_ONE})+[.?]?", re.I
)


def has_several_letters(text: str) -> bool:
    """Return whether `text` is just the letters of two or more choices, as in "D or E"."""
    return bool(_SEVERAL.fullmatch(" ".join(text[:100].split())))


def read_letter(text: str) -> tuple[int, str] | None:
    """Return the position of the choice that `text` names by letter, and any value beside it."""
    text = normalise(text)
    found = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    return (LETTERS.index(found["letter"].upper()), found["value"]) if found else None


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
_COUNTS = ["", "", "two", "three", "four", "five", "six"]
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
    harmless = _PLAIN | {str(count), *_COUNTS[count : count + 1]}
    if after == ["of", "the", "above"] or harmless.issuperset(after):
        return None if word == "no" and after and after[0] not in _NOUNS else _WHOLE.get(word)
    return None


_SYMBOLS = {
    word: symbol
    for symbol, spellings in {
        "1": "i 1 first 1st",
        "2": "ii 2 second 2nd",
        "3": "iii 3 third 3rd",
        "4": "iv 4 fourth 4th",
        "T": "t true correct right valid holds hold yes y ✓ ✔ ✅",
        "F": "f false incorrect wrong untrue invalid no n ✘ ❌",
        "A": "all everything every each",
        "N": "none nothing",
        "&": "and & + plus",
        ",": ", ; .",
        "-": "not",
        "|": "or nor",
        "X": "except but",
        "": """only just both alone the is are was were statement statements of them so maybe
               probably answer ans my final it it's its ones : = ( ) [ ] { } $ " ' ` # ! ?""",
    }.items()
    for word in words(spellings)
}
"""An answer is boiled down to these: `I and III are true, not II` is `1&3T,-2`."""

_REWORDINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in {
        r"\bi(?:'d| would|'ll)? (?:think|believe|guess|say|choose|pick|got)\b(?: that)?": "",
        r"\ball of (?:the above|these)\b": "all",
        r"\bno statements?\b": "none",
        r"\b(?:not|isn't|aren't) (?:true|correct)\b|\b(?:(?:is|are) not|isn't|aren't)\W*$": "false",
        r"(?<=[a-z\d]) ?[-/] ?(?=(?:t|f|true|false)\b)": " ",
    }.items()
]
_FLAGS = re.compile(r"\b(?:[tf]{3,4}|[yn]{3,4})\b")
_TOKEN = re.compile(r"\d(?:st|nd|rd|th)|\d+(?:\.\d+)?|[a-z]+(?:'s)?|\S")
_HOW_MANY = re.compile(
    r"^\W*(?:only |just )?(?:[2-4] (?:are|true|correct)|\d (?:statements?|of)\b|1 is true)"
    r"(?!.*(?:\d|iv?)\b)"
    r"|(?:\d|\bi+v?)\W+(?:\d|i+v?) is (?:false|wrong|incorrect)|\b(?:only|just) \w+ (?:is )?f"
)
_LIST = r"\d(?:,?&?\d)*"


def read_statements(text: str, count: int = 3) -> Names:
    """Return the numerals of those that `text` holds true, out of `count` statements."""
    whole = rf"\b(all|none)(?: of)?(?: the)? (?:{_COUNTS[count]}|{count})\b(?! ?,? ?(?:and|&))"
    text = _FLAGS.sub(lambda flags: " ".join(flags[0]), re.sub(whole, r"\1", normalise(text)))
    for pattern, plain in _REWORDINGS:
        text = pattern.sub(plain, text)
    shape = "".join(_SYMBOLS.get(token, "?") for token in _TOKEN.findall(text))
    shape, every = re.sub(",+", ",", shape).strip(","), "1234"[:count]
    is_doubtful = _HOW_MANY.search(text) or {*filter(str.isdigit, shape)} - {*every}
    true = None if is_doubtful else _true_ones(shape, every)
    if true is None:
        raise Unreadable("List all the true statements, as in I and III, or type none or all.")
    return frozenset(NUMERALS[int(digit) - 1] for digit in true)


def _true_ones(shape: str, every: str) -> list[str] | None:
    if re.fullmatch(rf"A(?:,?{',?'.join(every[:-1])},?&?{every[-1]})?T?", shape):
        return [*every]
    if re.fullmatch(r"NT?|AF", shape):
        return []
    if re.fullmatch(r"[TF](?:,?&?[TF])+", shape):
        flags = [flag == "T" for flag in re.findall("[TF]", shape)]
        return [*compress(every, flags)] if len(flags) == len(every) else None
    if found := re.fullmatch(r"AT?,?X(\d)", shape):
        return [digit for digit in every if digit != found[1]]
    held = _verdicts(shape)
    digits = [digit for listed, _ in held for digit in listed if digit.isdigit()]
    true = [x for listed, verdict in held for x in listed if x.isdigit() and verdict == "T"]
    # Once one is called false, silence about another no longer says that it is false too.
    is_complete = len(digits) in (len(true), len(every))
    return true if held and is_complete and len({*digits}) == len(digits) else None


def _verdicts(shape: str) -> list[tuple[str, str]]:
    """Return lists of statements, each with T or F, or none where the grouping is in doubt."""
    if found := re.fullmatch(rf"({_LIST})T?(?:,?[&X]?-(\d(?:\|\d)*))?", shape):
        return [(found[1], "T"), (found[2] or "", "F")]
    if re.fullmatch(rf"(?:[TF]{_LIST},?)+", shape):
        return [(listed, verdict) for verdict, listed in re.findall(rf"([TF])({_LIST})", shape)]
    # In `I, II and III are false`, the first could be the answer and the rest a remark.
    if re.fullmatch(rf"(?:(?:{_LIST}T|\d(?:&\d)?F|\d,[TF]),?[&X]?)+", shape):
        return re.findall(rf"({_LIST}),?([TF])", shape)
    return []
