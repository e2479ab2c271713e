"""Cutting text into numbers, signs and words."""

import re
from decimal import Decimal
from functools import cache

from msgspec import Struct
from text_to_num import text2num

from srmdrill.base.errors import Unreadable
from srmdrill.formula.limits import MAX_BRACKETS
from srmdrill.formula.numbers import exact
from srmdrill.formula.tree import Node, Number, op
from srmdrill.reading import vocabulary as known
from srmdrill.reading.numerals import ARGUMENT_NUMERAL, NUMERAL, read_numeral


class Piece(Struct):
    kind: str
    """A terminal of the grammar, or WORD or MARK for a word or punctuation that is not maths."""
    text: str
    start: int
    value: Node | str | int | None = None


_SIGNS = {
    **{"+": "_PLUS", "-": "_MINUS", "*": "_TIMES", "/": "_OVER", "^": "_POWER", "**": "_POWER"},
    **{"!": "_BANG", "%": "_PERCENT", "choose": "_CHOOSE"},
    **dict.fromkeys(["=", "==", "~", "~=", "=~", "=>", "->", "-->"], "_EQUALS"),
    **dict.fromkeys("([{", "_OPEN"),
    **dict.fromkeys(")]}", "_CLOSE"),
    **dict.fromkeys(".,;:?'", "MARK"),
}
_CLOSES = {")": "(", "]": "[", "}": "{", "|": "|"}
CONSTANTS = {"e": op("exp", Number(exact(1))), "p": op("pi"), "π": op("pi")}
_LOGARITHMS = {"2": "log2", "10": "log10", "e": "ln"}

STARTS_VALUE = frozenset({"NUMBER", "CONSTANT", "_OPEN", "FUNCTION"})
ENDS_VALUE = frozenset({"NUMBER", "CONSTANT", "_CLOSE", "_BANG", "_PERCENT", "SCALE", "EXPONENT"})

_SPOKEN = "(?:{})(?![a-z])".format("|".join([*known.NUMBER_WORDS, *known.SCALES]))
_AFTER_SCALE = "(?:{})".format("|".join(f"(?<={scale})" for scale in known.SCALES))


@cache
def _scanner(in_call: bool) -> re.Pattern[str]:
    numeral = ARGUMENT_NUMERAL if in_call else NUMERAL
    idle = f' "`{known.CURRENCY_SIGNS}'
    return re.compile(
        rf"""[{idle}]*(?:
        (?P<DOTS>\.(?:[ ]?\.)+)
        |(?P<precision>(?:to[ ])?(?:[1-9]|one|two|three|four|five)[ ]?
            (?:d\.?p|decimals?|places|s\.?f|sig(?:\.|nificant)?[ ]?(?:figs?|figures?|digits?))\b)
        |(?P<label>r\^\{{?2\}}?(?![0-9])|(?<=[0-9]):1$)
        |(?P<numeral>{numeral})
        |(?P<logarithm>log(?:[ ]?_[ ]?|[ ]base[ ])?(?P<open>[{{(](?<=_.))?(?P<base>2|10|e)
            (?(open)[)}}])(?:[ ]of)?(?=[ ]?[({{\[]|[ ][0-9.]|(?<=\}})[0-9.]))
        |(?P<constant>(?:pi(?:\(\))?|π)(?![a-z0-9])
            |e(?=[ ]?(?:[*/^]|to[ ]the|raised|squared)|[ ][-+][ ])|(?<=[*/(])e(?![-+\w(]))
        |(?P<ordinal>to[ ]the[ ](?P<nth>[0-9]+)(?:st|nd|rd|th)?(?:[ ]power)?\b(?![.,][0-9]))
        |(?P<raised>to[ ]the(?=[ ][-(.0-9]))
        |(?P<phrase>(?:{known.PHRASE})(?![a-z0-9]))
        |(?P<spoken>(?:a[ ](?=hundred|thousand|[mb]illion))?{_SPOKEN}
            (?:(?:[ -]|[ ]point[ ]|{_AFTER_SCALE}(?:,|,?[ ]and)[ ]){_SPOKEN})*)
        |(?P<word>[a-z]+(?:'[a-z]+)?)
        |(?P<smile>[:;]-?\)|[🙂😊😀😅👍✅✔✓🤞🤔🙏🎉])
        |(?P<sign>\*\*|[=~<>!/]=|=~|=>|--?>|<>|\+/-|[^{idle}])
        )""",
        re.VERBOSE,
    )


_BRACE = re.compile(r" ?\{")
_BRACKET_NEXT = re.compile(r" ?[({\[]")


class _Bracket(Struct):
    piece: Piece
    pairs: bool
    """It opens the arguments of a function that takes two, and no comma has been implied yet."""


def scan(text: str) -> list[Piece]:
    """Cut normalised text into pieces, and check that its brackets match."""
    pieces: list[Piece] = []
    opened: list[_Bracket] = []
    position, in_call = 0, False
    while found := _scanner(in_call).match(text, position):
        group = found.lastgroup or ""
        part, start, position = found[group], found.start(group), found.end()
        last = pieces[-1] if pieces else None
        if group == "numeral":
            pieces.append(Piece("NUMBER", part, start, read_numeral(part)))
        elif group == "ordinal":
            exponent = read_numeral(found["nth"])
            pieces += Piece("_POWER", part, start), Piece("NUMBER", part, start, exponent)
        elif group == "raised":
            is_power = last is not None and last.kind == "CONSTANT"
            pieces.append(Piece("_POWER" if is_power else "MARK", part, start))
        elif group == "logarithm":
            pieces.append(Piece("FUNCTION", part, start, _LOGARITHMS[found["base"]]))
        elif group == "constant":
            pieces.append(Piece("CONSTANT", part, start, CONSTANTS[part[0]]))
        elif group == "spoken":
            pieces.append(_spoken(part, start, last))
        elif group in ("word", "phrase"):
            pieces.append(_word(part.replace("-", " "), start, last, text, position))
        elif group != "sign":
            pieces.append(Piece("DOTS" if group == "DOTS" else "MARK", part, start))
        elif (
            part == "}" and opened and opened[-1].pairs and (second := _BRACE.match(text, position))
        ):
            pieces.append(Piece("_COMMA", part, start))  # LaTeX's frac{a}{b} is frac(a, b).
            opened[-1].pairs, position = False, second.end()
        else:
            kind = "_COMMA" if in_call and part in ",;" else _SIGNS.get(part, "WORD")
            if part == "|":
                closes = (
                    last and last.kind in ENDS_VALUE and opened and opened[-1].piece.text == "|"
                )
                kind = "_CLOSE" if closes else "_OPEN"
                pieces += [] if closes else [Piece("FUNCTION", part, start, "abs")]
            pieces.append(Piece(kind, part, start))
            _track_brackets(opened, pieces[-1], last, text)
            in_call = bool(opened) and opened[-1].pairs and opened[-1].piece.text != "{"
    if opened:
        raise Unreadable(f"The bracket at '{text[opened[-1].piece.start :][:20]}' is never closed.")
    return pieces


def _track_brackets(opened: list[_Bracket], piece: Piece, last: Piece | None, text: str) -> None:
    if piece.kind == "_OPEN":
        opened.append(_Bracket(piece, last is not None and last.value in ("binomial", "^", "/")))
        if len(opened) > MAX_BRACKETS:
            raise Unreadable(f"Brackets nest over {MAX_BRACKETS} deep. Use fewer.")
    elif piece.kind == "_CLOSE" and (not opened or opened.pop().piece.text != _CLOSES[piece.text]):
        raise Unreadable(f"The last bracket in '{text[: piece.start + 1][-20:]}' was never opened.")


def _word(word: str, start: int, last: Piece | None, text: str, end: int) -> Piece:
    after_number = last is not None and last.kind in ("NUMBER", "_CLOSE")
    if word in ("c", "ncr", "choose") and after_number:
        return Piece("_CHOOSE", word, start)
    function = known.FUNCTIONS.get(word)
    if function and (function in ("sqrt", "ln") or _BRACKET_NEXT.match(text, end)):
        return Piece("FUNCTION", word, start, function)
    if word in known.POWERS:
        return Piece("EXPONENT", word, start, known.POWERS[word])
    if word in known.OPERATORS and (word != "x" or last is not None):
        return Piece(_SIGNS[known.OPERATORS[word]], word, start)
    return Piece("WORD", word, start)


def _spoken(words: str, start: int, last: Piece | None) -> Piece:
    if words in known.SCALES and last is not None and last.kind in ("NUMBER", "_CLOSE"):
        return Piece("SCALE", words, start, known.SCALES[words])
    whole, _, part = re.sub("^a ", "one ", words).replace(",", "").partition(" point ")
    *digits, scale = part.split() or [""]
    if scale not in known.SCALES:
        digits, scale = part.split(), ""
    try:
        figures = [str(text2num(word, "en")) for word in digits]
        if len(figures) > 1 and any(len(each) > 1 for each in figures):
            raise ValueError
        if re.search("(?<!dred)(?<!sand)(?<!lion) and|^zero ", whole):
            raise ValueError
        shift, decimals = known.SCALES.get(scale, 0), "".join(figures)
        value = Decimal(f"{text2num(whole, 'en')}.{decimals}e{shift}")
    except ValueError:
        raise Unreadable(f"'{words}' is not one number. Type it in digits.") from None
    return Piece("NUMBER", words, start, Number(exact(value), len(decimals) - shift))
