"""An answer about listed statements is read as the numerals of those that it holds true."""

import re
from itertools import compress

from srmdrill.base.errors import Unreadable
from srmdrill.base.names import NUMERALS, Names
from srmdrill.reading.spelling import normalise
from srmdrill.reading.vocabulary import COUNTS, words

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
"""Each word becomes one of these symbols: `I and III are true, not II` is `1&3T,-2`."""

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
    whole = rf"\b(all|none)(?: of)?(?: the)? (?:{COUNTS[count]}|{count})\b(?! ?,? ?(?:and|&))"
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
