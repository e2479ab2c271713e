"""A value can have a label, as in `SE(b1) = 0.21`. Any name will do, but not `2x` or `half x`."""

import re

from srmdrill.reading import vocabulary as known
from srmdrill.reading.units import Expected

_LONGEST = 200
_NO_NAME = "!"
_BRACKET_OR_EQUALS = re.compile(
    r"[(\[{]|[)\]}]|(?P<equals>==?>?|--?>|~=?|:=?|(?<= )(?:is|are|was|equals|be|comes|becomes)\b)"
)
_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f∑#])"
_WORD = re.compile(rf"{_LETTER}(?:{_LETTER}|\d|'(?:[a-z]+)?)*")
_NUMBER = r"-?\d*\.?\d+"
_NOT_NAMES = "|".join(sorted(known.FUNCTION_WORDS))

_ORNAMENTS = re.compile(r"\\(?:wide)?(?:hat|bar|tilde|overline)|[\\$\"`\u0300-\u036f]")
_SCRIPT = re.compile(r"(?<=[\w})]) ?_(?:\{[^{}]*\}|\([^()]*\)|\d*\.\d+(?:,\d+)?|\w+)")
_SQUARE = re.compile(
    r"(?<![a-z])(r|s|σ|sigma|χ|chi|ρ|rho|bias|se|sd|s[xyce])(?:[ -]?hat|\d)?"
    r"(?: ?\^ ?(?:2|\{2\}|\(2\))(?![\d.])|[ -]squared?\b)"
)
_CALL = re.compile(rf"(?P<head>{_WORD.pattern})(?P<gap> ?)[(\[](?P<inside>[^()\[\]]*)[)\]]")
_EVENT = re.compile(r"\b(probability|prob|chance|share|proportion) (?:of|that) (?=[a-z0-9]).*")
_HARMLESS = re.compile(
    rf"""\b(?:
    (?:year|time|lag|observation|obs|point|case|class|cluster|leaf|node|fold|step|component|pc
      |predictor|variable|model|category|level|tree|period|month|quarter|residual|question|part|row
      |group|region|split|fusion|iteration|policy|age|beta|round|day|week)s?
      [ -]\#?(?:\d+|one|two|three)(?:[ ]and[ ]\d+)?(?![.,]?\d)
    |(?<=[a-z][ ])(?:at|for|when|with|given)[ ]\w{{1,6}}[ ]?=[ ]?{_NUMBER}(?=[ ]?$)
    |(?<=\w[ ])(?:with|after|for|on|first)[ ](?:\d+|one|two|three|four|five)(?=[ ][a-z]{{2}})
    |(?:\d+|one|two|three|four|five|ten)(?:-(?=[a-z]{{2}})|[ ]?(?=nn\b|fold\b|steps?\b|se\b[ ]rule))
    |\d+(?:st|nd|rd|th)\b
    |\d\d?(?:\.\d)?[ ]?%(?=[ ](?:[cp]\.?i|conf|pred|fore|upper|lower|int|lim|level|crit|sig))
    |(?<=upper[ ]|lower[ ])\d\d[ ]?%
    |t\d*\.\d+|(?:log|ln)[ -]?(?=odds|lik|loss|l\b)|negative(?=[ ]binomial)|false[ ]negative
    |root(?=[ -](?:mean|mse))|unit[ -]root|half(?=[ -]width)|double(?=[ -](?:exp|smooth|mov))
    |squared(?=[ ][a-z])|mean[ ]square|absolute(?=[ ](?:err|percent|dev))|inverse(?=[ ]gauss)
    |no\.?(?=[ ]of\b)|zero(?=[ -]infl)|^or(?=[ ]?$)|^c(?=[ ]?$)
    )""",
    re.VERBOSE,
)
_BETWEEN_WORDS = re.compile(r"(?<=\w)(?: ?[-/] ?(?=[^\W\d])|[*^](?= ?$))|[ .,;]|\((?=\w)|(?<=\w)\)")

_ALTERING = known.SCALING.union(known.DOUBTING, known.NUMBER_WORDS)
_FALLING = known.FALLS - {"lower"}
_NEVER_LAST = known.REFUSALS.keys() - known.words("max min maximum minimum") | {"over", "to"}
_NO_SYMBOLS = known.DOUBTING | known.SCALING | known.MEASURES.keys() | {"in", "per", "pct"}
_PERCENT = re.compile(r"%|\bper ?cent|\bpct\b")

_FUNCTION_WORD = re.compile(r"\b(?:ln|exp|sqrt|sum|log|frac)\b")
_VARIABLE = re.compile(rf"(?<!{_LETTER})(?!(?:{_NOT_NAMES}|e|pi|π|x(?=[\d(]))(?![a-z]))[^\W\d_]")
_SEVERAL_THINGS = re.compile(r"[,;:<>≤≥≠±]|\.(?!\d)|[\w)%] +[\w$]")


def without_labels(text: str, expected: Expected) -> str:
    """Put one neutral word in place of the labels, and of any formula in letters after them."""
    depth, start, rest, named = 0, 0, "", False
    for found in _BRACKET_OR_EQUALS.finditer(text, 0, _LONGEST):
        if not (equals := found["equals"]):
            depth += 1 if found[0] in "([{" else -1
        elif not depth:
            side, after = text[start : found.start()].strip(), text[found.end() :]
            if equals == "=" and _is_condition(side, after):
                continue
            is_formula = equals in "=~" and _is_formula(side) and (named or _has_symbols(side))
            if side and not is_formula and not _is_name(side, after, expected):
                break
            start, rest, named = found.end(), text[found.start() :], bool(side) and equals in "=~"
    return f"answer {rest}" if rest else text


def _is_condition(side: str, after: str) -> bool:
    """Return whether an equals sign is part of the label, as in `the forecast at x = 5 is 12`."""
    return bool(
        re.search(r"\w (?:at|for|when|with|given) \w{1,6}$", side)
        and re.match(rf" ?{_NUMBER}(?: is |: )", after)
    )


def _is_name(label: str, after: str, expected: Expected) -> bool:
    if len(label) == 1 or label in known.WRAPPING:
        return label[0].isalpha() and label not in known.MEASURES
    label = _SCRIPT.sub("", _ORNAMENTS.sub(" ", label).replace(" _", "_"))
    label = _SQUARE.sub(r"\1", re.sub(r"\{ *([^\W\d]\w*) *\}", r"\1", label))
    label = " ".join(_CALL.sub(_called, _CALL.sub(_called, _SQUARE.sub(r"\1", label))).split())
    label = _HARMLESS.sub("x ", _EVENT.sub(_event, _SQUARE.sub(r"\1", label)))
    if _PERCENT.search(label):
        if expected.shift != -2 and not _PERCENT.search(after):
            return False
        label = label.replace("%", "percent")
    words = _BETWEEN_WORDS.sub(" ", label).split()
    if not words or words[-1] in _NEVER_LAST or not _ALTERING.isdisjoint(words):
        return False
    return not any(
        not _WORD.fullmatch(word)
        or word.endswith("n't")
        or (expected.signed and word in _FALLING)
        or (word in known.MEASURES and expected.conflicts(word))
        for word in words
    )


def _called(call: re.Match[str]) -> str:
    """Drop a name's arguments, as in `P(Y = 1)`. Arithmetic or a unit in brackets is no name."""
    head, inside = call["head"], call["inside"]
    is_product = len(head) == 1 and re.search(rf"[-+] ?{head}\b|\b{head} ?[-+]", inside)
    words = re.findall(r"\w+", _HARMLESS.sub("", inside))
    is_unit = known.SCALING.intersection(words) or re.match(r"(?:in )?%|x ?10", inside)
    is_remark = call["gap"] and len(head) > 4 and not re.fullmatch(r"\d\d%|\w+ ?= ?[\d.]+", inside)
    is_maths = re.fullmatch(_NOT_NAMES, head)
    if inside in ("%", "in %"):
        return f"{head} percent"
    if is_maths or is_product or (is_unit and head not in ("p", "pr", "e")):
        return _NO_NAME
    return call[0] if is_remark else head


def _event(event: re.Match[str]) -> str:
    """In `the chance of at least one claim`, the bound is on the event and not on the answer."""
    turns = re.search(r"\b(?:in \w+s|per|times|minus|plus|(?:not|than|least|most)$)|n't$", event[0])
    return event[1] if re.fullmatch(r"[\w' -]+", event[0]) and not turns else event[0]


def _has_symbols(formula: str) -> bool:
    """`n - p - 1 = 45` names its value, where `2x = 6` or `x + y = 4` may be left to solve."""
    names = {name for name in _WORD.findall(_bare(formula)) if _VARIABLE.match(name)} - {"x", "y"}
    return len(names) > 1 and all(len(name) <= 3 and name not in _NO_SYMBOLS for name in names)


def _bare(formula: str) -> str:
    return _FUNCTION_WORD.sub("*", _SCRIPT.sub("", _ORNAMENTS.sub("", formula)))


def _is_formula(side: str) -> bool:
    """`1/(1 - R²)` is a formula, where `2, b1` in `b0 = 2, b1 = 3` is not."""
    bare = _bare(side)
    return bool(
        re.search(r"[\w)}|] ?[-+*/^(]|\*", bare)
        and _VARIABLE.search(re.sub(r"(?<=\d)[a-z](?=\d)", "", bare))
        and not _SEVERAL_THINGS.search(re.sub(r"\([^()]*\)", "()", bare))
    )
