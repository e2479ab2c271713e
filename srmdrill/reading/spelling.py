"""Whatever keyboards, phones and pasted LaTeX spell in many ways is given one spelling here."""

import re
import unicodedata

from srmdrill.base.errors import Unreadable
from srmdrill.formula.limits import MAX_CHARACTERS

_SPELLINGS = {
    "-": "−‐‑‒–—―﹣➖˗",
    "+": "➕\u2064",
    "*": "×·⋅∙•∗✕✖✗⨯⨉\u2062",
    "/": "÷⁄∕➗",
    "^": "ˆ∧↑",
    "'": "’‘ʼ´′",
    '"': "“”„«»",
    ",": "٬،、",
    ".": "٫。",
    "%": "٪",
    "...": "…⋯",
    "~": "≈≃≅∼",
    "=": "→⇒⟹⟶∴",
    "e": "ᴇ⏨",
    " floor(": "⌊",
    " ceil(": "⌈",
    ")": "⌋⌉",
    " sqrt ": "√",
    "": "\ufe0e\ufe0f\u20e3",
}
_CHARACTERS = {ord(each): plain for plain, others in _SPELLINGS.items() for each in others}

_SUPERSCRIPT = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾]+")
_SUBSCRIPT = re.compile("[₀-₎ₐ-ₜᵢ-ᵪⱼ]+")
_FRACTION = re.compile(r"(?:(?<![\d.,^/])(\d+) ?)?([¼-¾⅐-⅞])")

_LATEX = {
    "*": "times cdot ast",
    "/": "div",
    "...": "ldots cdots dots dotsb dotsc",
    "~": "approx simeq sim",
    "=": "to rightarrow Rightarrow implies therefore",
    " binom": "binom dbinom tbinom",
    " frac": "frac dfrac tfrac cfrac",
    " choose ": "choose",
    " over ": "over",
    " sqrt": "sqrt",
    " ln ": "ln",
    " exp": "exp",
    " log": "log",
    " pi ": "pi",
    " abs(": "lvert",
    "|": "vert mid",
    " floor(": "lfloor",
    " ceil(": "lceil",
    ")": "rfloor rceil rvert",
    "<": "lt le leq gt ge geq",
    "≠": "ne neq",
    "±": "pm",
    " ": "quad qquad displaystyle textstyle",
    "": "left right big Big bigl bigr Bigl Bigr boxed mathbf boldsymbol underline",
}
_COMMANDS = {name: plain for plain, names in _LATEX.items() for name in names.split()}
_COMMANDS |= dict.fromkeys("()[] ,;:", " ") | {"!": "", "%": "%", "$": "$"}
_COMMAND = re.compile(r"\\([A-Za-z]+|.)")
_LAYOUT = re.compile(
    r"\\(?:begin|end)\{(?:equation|aligned|align|gather)\*?\}|(?:\\\\\s*)?&(?==|\\approx)"
)
_WORDS = re.compile(r"\\(?:text(?:bf|it|rm)?|math(?:rm|it)|operatorname|mbox)\s*\{([^{}]*)\}")

# 10C4 with its numbers raised or lowered, as calculators and British textbooks set it.
_SCRIPTED_BINOMIAL = re.compile(
    r"(?:(?<![\w)}])(?:\{\})?[_^][({]?|(?<![\w.,^_({]))(\d+)[)}]? *c *_[({]?(\d+)[)}]?"
)
_TYPST_WORD = re.compile(r'upright\("(\w+)"\)')
_MODULE = re.compile(r"\b(?:math|np|numpy)\.(?=[a-z])")
# Only in money are these letters plainly scales. A later $ would make it LaTeX.
_MONEY = re.compile(r"([$£€][\d.,]*\d) ?(k|mm?|bn?)\b(?![^$]*\$(?!\d))")
_MONEY_SCALES = {"k": "thousand", "m": "million", "b": "billion"}
_EMPHASIS = re.compile(
    r"(?<![^\s:=])(?<![\d)] )(\*{1,3}|_{1,2})(?=[^\s*_])(.+?)(?<![\s*_])\1(?![\w(*])"
)


def normalise(text: str) -> str:
    """Return `text` in lower case, with ASCII digits and signs, single spaces and no LaTeX."""
    if len(text) > MAX_CHARACTERS:
        raise Unreadable(f"That is over {MAX_CHARACTERS:,} characters. Type just the answer.")
    if not text.isascii():
        text = _plain_characters(text)
    if "\\" in text:
        text = _WORDS.sub(r" \1 ", _LAYOUT.sub(" ", text))
        text = _COMMAND.sub(lambda found: _COMMANDS.get(found[1], found[0]), text)
    text = " ".join(text.replace("{,}", ",").casefold().split())
    if '"' in text:
        text = _TYPST_WORD.sub(r"\1", text)
    if "." in text:
        text = _MODULE.sub("", text)
    text = _MONEY.sub(lambda found: f"{found[1]} {_MONEY_SCALES[found[2][0]]}", text)
    if "_" in text:
        text = _SCRIPTED_BINOMIAL.sub(r" c(\1;\2)", text)
    return _EMPHASIS.sub(r"\2", text) if "*" in text or "_" in text else text


def _plain_characters(text: str) -> str:
    # Position carries meaning that compatibility forms would lose: 2¹⁰ is not 210.
    text = _SUPERSCRIPT.sub(r"^{\g<0>}", text)
    text = _SUBSCRIPT.sub(r"_{\g<0>}", text)
    text = _FRACTION.sub(lambda found: f"({found[1] or 0}+{_compatible(found[2])})", text)
    return "".join(map(_plain_character, text.translate(_CHARACTERS)))


def _compatible(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_CHARACTERS)


def _plain_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Nd":
        return str(unicodedata.digit(character))
    if category == "Cf" and character != "\u202e":  # That one shows the digits in reverse.
        return ""
    plain = _compatible(character)
    # Circled digits and units such as ㎡ hold digits that are no part of the number.
    scripted = _SUPERSCRIPT.match(character) or _SUBSCRIPT.match(character)
    return plain if scripted or category[0] == "P" or not re.search(r"[\d.]", plain) else character
