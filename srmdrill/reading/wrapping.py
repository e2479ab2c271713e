"""This strips the words around an answer, and refuses a word or a sign that has two meanings."""

from itertools import pairwise

from srmdrill.base.errors import Unreadable
from srmdrill.formula.tree import Number
from srmdrill.reading import vocabulary as known
from srmdrill.reading.tokens import ENDS_VALUE, NOTHING, STARTS_VALUE, Token
from srmdrill.reading.units import MONEY, Expected

_NUMBERS = ("NUMBER", "CONSTANT")
_PROSE = ("WORD", "MARK")
_BESIDE_A_TERM = ("", "_EQUALS", "_PLUS", "_MINUS")
_SIGN = "Type just the number, with its sign if it has one."
_PER = known.words("policy claim person vehicle unit exposure year yr month week")


def unwrap(tokens: list[Token], text: str, expected: Expected) -> list[Token]:
    """Keep the maths. Each word must be known to leave the number as it is."""
    numbers = [i for i, token in enumerate(tokens) if token.kind in _NUMBERS]
    if not numbers:
        raise Unreadable("There is no number in that. Type a number, such as 56, or a sum.")
    if len(tokens) == 1:
        return tokens
    _demote_punctuation(tokens, text, numbers[0], numbers[-1])
    for i, token in enumerate(tokens):
        if token.text == "or" and numbers[0] < i < numbers[-1]:
            token.kind = "_EQUALS"  # 15% or 0.15
        elif token.kind == "WORD" and not expected.takes(token.text):
            _check_word(tokens, i, i > numbers[-1], expected)
    maths = [i for i, token in enumerate(tokens) if token.kind not in _PROSE]
    while tokens[maths[0]].kind == "_EQUALS":
        del maths[0]
    kept = [tokens[maths[0]]]
    for before, i in pairwise(maths):
        kept += _link(tokens, before, i, text, ends_text=_closes_last(tokens, i, maths[-1]))
    doubt = _as_punctuation(kept, len(kept) < len(tokens), expected) or _after_a_word(tokens, text)
    if doubt := doubt or _as_an_adjective(tokens) or _as_a_loss(kept, text, expected):
        raise Unreadable(doubt)
    return kept


def _at(tokens: list[Token], i: int) -> Token:
    return tokens[i] if 0 <= i < len(tokens) else NOTHING


def _demote_punctuation(tokens: list[Token], text: str, first: int, last: int) -> None:
    """Mark the signs that belong to the sentence: brackets of remarks, hyphens, trailing dots."""
    opened = []
    for i, token in enumerate(tokens):
        before, after = _at(tokens, i - 1), _at(tokens, i + 1)
        after_prose = before.kind in _PROSE
        if token.kind == "_OPEN":
            opened.append(i)
        elif token.kind == "_CLOSE":
            start = opened.pop()
            if _at(tokens, start - 1).kind != "FUNCTION" and (i < first or start > last):
                tokens[start].kind = token.kind = "MARK"
        elif token.text == "-" and after.kind == "WORD":
            if (after_prose and text[token.start - 1] != " ") or i > last:
                token.kind = "MARK"
        elif token.text == "/" and i > last and after.kind == "WORD":
            token.kind = "MARK" if after.text in _PER else token.kind  # $418/policy
        elif token.kind == "_DOTS" and i and after.kind == "_EQUALS":
            token.kind = "MARK" if "." in before.text else token.kind  # 14.5854... ≈ 14.59
        elif token.kind == "_DOTS" and not first < i < last:
            # After decimals they say that digits were cut off, and after a sign that terms were.
            if i < first or after_prose or (i == last + 1 and len(tokens) == 2 + first):
                token.kind = "MARK"
        elif (token.text == "!" and (after_prose or i < first) and i) or (
            token.text == "times" and i == last + 1 and after.kind in ("", "MARK")
        ):
            token.kind = "MARK"


def _check_word(tokens: list[Token], i: int, follows: bool, expected: Expected) -> None:
    word = tokens[i].text
    if len(word) == 1 and word.isalpha():
        before, after = _at(tokens, i - 1).kind, _at(tokens, i + 1)
        is_label = after.text in ("=", ":") and before in ("", *_PROSE)
        is_english = word in "ai" and after.kind == "WORD"
        later = tokens[i + 2 : i + 4]
        is_english |= word == "a" and [x.kind for x in later] == ["_PERCENT", "WORD"]
        if is_label or is_english or (word == "s" and before == "NUMBER" and follows):
            return
        raise Unreadable(f"'{word}' is a letter. Put its value in, and type the number.")
    if word in known.WRAPPING or (follows and word in known.AFTERWORDS):
        return
    subtracts = word == "less" and _at(tokens, i + 1).text in known.SUBTRAHENDS
    lessens = follows and word in known.LESSENING and not subtracts
    if lessens and not expected.signed:
        return
    if lessens or word in known.FALLS:
        raise Unreadable(f"'{word}' leaves the sign in doubt. Type the number with its sign.")
    if word in known.MEASURES:
        raise Unreadable(f"'{word}' is not the unit asked for. Give the answer in that unit.")
    if any(token.kind in _NUMBERS for token in tokens[:i]) and expected.names_a_thing(word):
        return
    reason = known.REFUSALS.get(word, "is not understood here. Type the value that you mean.")
    raise Unreadable(f"{word!r} {reason}")


def _closes_last(tokens: list[Token], i: int, last: int) -> bool:
    """Return whether token `i` opens a bracket that token `last` closes."""
    if tokens[i].kind != "_OPEN":
        return False
    depth = 0
    for j in range(i, last + 1):
        depth += (tokens[j].kind == "_OPEN") - (tokens[j].kind == "_CLOSE")
        if not depth:
            return j == last
    return False


def _link(tokens: list[Token], before: int, i: int, text: str, ends_text: bool) -> list[Token]:
    """Return token `i`, after whatever sign is implied between it and the maths before it."""
    left, right = tokens[before], tokens[i]
    words = [token.text for token in tokens[before + 1 : i]]
    if left.kind in ENDS_VALUE and right.kind in STARTS_VALUE:
        spaced = text[right.start - 1] == " "
        if not known.EQUATING.isdisjoint(words):
            return [Token("_EQUALS", "=", right.start), right]
        if ends_text and (words or spaced):  # 1024 (2^10)
            return [Token("_EQUALS", "(", right.start), right]
        touches = left.kind == "_BANG" or (left.kind == "_CLOSE" and not spaced)  # 3! 5!, (9)10
        if not words and (right.kind != "NUMBER" or touches):
            return [Token("_BESIDE", right.text, right.start), right]
        raise _several(text[left.start :])
    if right.kind == "_EQUALS" and _names_another(words):
        raise _several(text[left.start :])
    # Words may label a term of a sum or a side of an equation: 55 fits + 1 null model = 56.
    labels = right.kind in ("_PLUS", "_TIMES", "_EQUALS", "_CLOSE") and left.kind in ENDS_VALUE
    leads = left.kind in ("_EQUALS", "_OPEN") and right.kind in STARTS_VALUE
    if words and not (labels or leads):
        raise Unreadable(f"'{' '.join(words)}' interrupts the arithmetic. Type its result.")
    return [right]


def _names_another(words: list[str]) -> bool:
    """`x = 3, y = 3.2` gives two things, however close they are."""
    return not {",", ";", "."}.isdisjoint(words[:-1]) and (
        len(words[-1]) == 1 or words[-1] in known.TERMS
    )


def _several(text: str) -> Unreadable:
    return Unreadable(f"There is more than one number: see '{text[:30]}'. Type just one.")


def _as_punctuation(maths: list[Token], worded: bool, expected: Expected) -> str:
    """Say which sign could as well be punctuation. `worded` means that words were taken off."""
    match maths:
        case [Token(value=Number(n)), Token(text="!")] if worded or n > 12:
            return "That '!' could be a factorial or a cheer. Type the value in digits alone."
        case [
            Token(value=Number() as low),
            Token(text="-") as dash,
            Token(value=Number() as high, start=start),
        ] if start == dash.start + 1 and _could_be_a_range(low, high, worded, expected):
            return "That could be a range or a subtraction. Type one number."
        case [Token(text="-", start=0), Token(value=Number(), start=2)] if worded:
            return f"That dash could be a minus sign or a bullet. {_SIGN}"
    return ""


def _could_be_a_range(low: Number, high: Number, worded: bool, expected: Expected) -> bool:
    """A range of positive numbers is no guess at a negative answer, and its ends look alike."""
    if expected.negative or (expected.signed and low.places != high.places):
        return False
    return bool(low.value < high.value and (worded or high.value <= low.value * 6 / 5 + 1))


def _after_a_word(tokens: list[Token], text: str) -> str:
    """Say which dash or bracket could belong to the word before it."""
    for (before, token), after in zip(pairwise(tokens), tokens[2:], strict=False):
        if before.kind != "WORD":
            continue
        touches = text[token.start - 1] != " "
        is_dash = token.kind == "_MINUS" and token.text == "-"
        if is_dash and (touches or text[after.start - 1] == " "):
            return f"That dash could be a minus sign or punctuation. {_SIGN}"
        if token.kind == "_OPEN" and touches and before.text not in known.EQUATING:
            return f"There is no function '{before.text}' here. Write the arithmetic out."
    return ""


def _as_an_adjective(tokens: list[Token]) -> str:
    """In `68 squared residuals` or `17 squared dollars`, the number may not be what is squared."""
    for token, after in pairwise(tokens):
        if token.kind == "EXPONENT" and (after.text in known.TERMS or after.text in known.MEASURES):
            return f"'{token.text}' could be a power or part of a name. Type just the number."
    return ""


def _as_a_loss(maths: list[Token], text: str, expected: Expected) -> str:
    """Accountants write -1,250 as (1,250). Brackets that do no other work may mean that."""
    for i in range(len(maths) - 2):
        if maths[i].kind != "_OPEN" or maths[i].text == "{" or maths[i + 1].kind != "NUMBER":
            continue
        end = i + 2 + (maths[i + 2].kind in ("_PERCENT", "SCALE"))
        before, after = _at(maths, i - 1), _at(maths, end + 1).kind
        if maths[end].kind != "_CLOSE" or (before.kind, before.text) == ("_EQUALS", "("):
            continue
        numeral, inside = maths[i + 1].text, text[maths[i].start : maths[end].start]
        is_term = before.kind in _BESIDE_A_TERM and after in _BESIDE_A_TERM
        is_side = is_term and {before.kind, after} <= {"", "_EQUALS"} and maths[i].text == "("
        is_factor = before.kind in ("FUNCTION", "_BESIDE") or after == "_BESIDE"
        is_count = numeral.isdigit() and end == i + 2 and not (expected.signed or expected.rounds)
        if (
            (is_side and (not is_count or MONEY.search(text) or expected.asks_for_money))
            or (is_term and "," in numeral)
            or (MONEY.search(inside) and not is_factor)
        ):
            return f"Brackets round {numeral} could make it negative. {_SIGN}"
    return ""
