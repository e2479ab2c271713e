"""Text is cut into tokens: numbers, signs and words."""

import re
from functools import cache

from msgspec import Struct

from srmdrill.base.errors import Unreadable
from srmdrill.formula.limits import MAX_BRACKETS
from srmdrill.formula.numbers import exact
from srmdrill.formula.tree import Node, Number, op
from srmdrill.reading import vocabulary as known
from srmdrill.reading.numerals import ARGUMENT_NUMERAL, NUMERAL, read_numeral, read_spoken


class Token(Struct):
    kind: str
    """It is a terminal of the grammar, or WORD or MARK for what is not maths."""
    text: str
    start: int
    value: Node | str | int | None = None
    pairs: bool = False
    """It opens the arguments of a function that takes two, and no comma has been implied yet."""


NOTHING = Token("", "", 0)
"""This stands before the first token, and after the last."""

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
        (?P<dots>\.(?:[ ]?\.)+)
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


def scan(text: str) -> list[Token]:
    """Cut normalised text into tokens, and check that its brackets match."""
    tokens: list[Token] = []
    opened = [NOTHING]
    position, in_call = 0, False
    while found := _scanner(in_call).match(text, position):
        group = found.lastgroup or ""
        part, start, position = found[group], found.start(group), found.end()
        last = tokens[-1] if tokens else NOTHING
        if group == "numeral":
            tokens.append(Token("NUMBER", part, start, read_numeral(part)))
        elif group == "ordinal":
            exponent = read_numeral(found["nth"])
            tokens += Token("_POWER", part, start), Token("NUMBER", part, start, exponent)
        elif group == "raised":
            tokens.append(Token("_POWER" if last.kind == "CONSTANT" else "MARK", part, start))
        elif group == "logarithm":
            tokens.append(Token("FUNCTION", part, start, _LOGARITHMS[found["base"]]))
        elif group == "constant":
            tokens.append(Token("CONSTANT", part, start, CONSTANTS[part[0]]))
        elif group == "spoken" and part in known.SCALES and last.kind in ("NUMBER", "_CLOSE"):
            tokens.append(Token("SCALE", part, start, known.SCALES[part]))
        elif group == "spoken":
            tokens.append(Token("NUMBER", part, start, read_spoken(part)))
        elif group in ("word", "phrase"):
            tokens.append(_word(part.replace("-", " "), start, last, text, position))
        elif group != "sign":
            tokens.append(Token("_DOTS" if group == "dots" else "MARK", part, start))
        elif part == "}" and opened[-1].pairs and (second := _BRACE.match(text, position)):
            tokens.append(Token("_COMMA", part, start))  # LaTeX's frac{a}{b} is frac(a, b).
            opened[-1].pairs, position = False, second.end()
        else:
            kind = "_COMMA" if in_call and part in ",;" else _SIGNS.get(part, "WORD")
            if part == "|":
                closes = last.kind in ENDS_VALUE and opened[-1].text == "|"
                kind = "_CLOSE" if closes else "_OPEN"
                tokens += [] if closes else [Token("FUNCTION", part, start, "abs")]
            tokens.append(Token(kind, part, start))
            _track_brackets(opened, tokens[-1], last, text)
            in_call = opened[-1].pairs and opened[-1].text != "{"
    if opened[-1] is not NOTHING:
        raise Unreadable(f"The bracket at '{text[opened[-1].start :][:20]}' is never closed.")
    return tokens


def _track_brackets(opened: list[Token], token: Token, last: Token, text: str) -> None:
    if token.kind == "_OPEN":
        token.pairs = last.value in ("binomial", "^", "/")
        opened.append(token)
        if len(opened) - 1 > MAX_BRACKETS:
            raise Unreadable(f"Brackets nest over {MAX_BRACKETS} deep. Use fewer.")
    elif token.kind == "_CLOSE" and opened.pop().text != _CLOSES[token.text]:
        raise Unreadable(f"The last bracket in '{text[: token.start + 1][-20:]}' was never opened.")


def _word(word: str, start: int, last: Token, text: str, end: int) -> Token:
    if word in ("c", "ncr", "choose") and last.kind in ("NUMBER", "_CLOSE"):
        return Token("_CHOOSE", word, start)
    function = known.FUNCTIONS.get(word)
    if function and (function in ("sqrt", "ln") or _BRACKET_NEXT.match(text, end)):
        return Token("FUNCTION", word, start, function)
    if word in known.POWERS:
        return Token("EXPONENT", word, start, known.POWERS[word])
    if word in known.OPERATORS and (word != "x" or last is not NOTHING):
        return Token(_SIGNS[known.OPERATORS[word]], word, start)
    return Token("WORD", word, start)
