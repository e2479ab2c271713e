"""Each notation that maths is printed in is a table of spellings."""

from collections.abc import Mapping

from msgspec import Struct


class Notation(Struct, frozen=True):
    signs: Mapping[str, str]
    forms: Mapping[str, str]
    """These are the format strings for whatever wraps its arguments."""
    letters: Mapping[str, str]
    """These are the letters that are typed as words, such as `beta`."""
    stacks: bool = True
    """Fractions and scripts are set apart by position, and so need no brackets."""


_GREEK = """
alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau
upsilon phi chi psi omega Gamma Delta Theta Lambda Pi Sigma Phi Psi Omega ell infinity
""".split()
SYMBOLS = dict(zip(_GREEK, "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΠΣΦΨΩℓ∞", strict=True))

_SIGNS = {"+": "+", "-": "−", "*": "×", "...": "⋯", "=": "=", "==": "=", "~=": "≈", "!=": "≠"}
_SIGNS |= {"<": "<", "<=": "≤", ">": ">", ">=": "≥", "~": "∼", "|": "|", "±": "±", "->": "→"}
_FORMS = {
    **dict.fromkeys(["number", "grouped", "letter", "word", "beside", "applied"], "{}"),
    "comma": ",",
    "next": ", ",
    "brackets": "({})",
    "neg": "-{}",
    "slash": "{}/{}",
    "^": "{}^{}",
    "_": "{}_{}",
    "hat": "{}\u0302",
    "bar": "{}\u0304",
    "prime": "{}′",
    "factorial": "{}!",
    "binomial": "C({}, {})",
    "floor": "floor({})",
    "ceil": "ceil({})",
    "sqrt": "√{}",
    "abs": "|{}|",
    "ln": "ln({})",
    "exp": "exp({})",
    "sum": "Σ{0}",
    "sum over": "Σ[{1}] {0}",
    "sum between": "Σ[{1} = {2} to {3}] {0}",
    "matrix": "[{}]",
    "row": "{}",
    "next row": "; ",
    "cell": "{}",
    "next cell": ", ",
}


def _spaced(signs: Mapping[str, str]) -> dict[str, str]:
    return {name: sign if name == "..." else f" {sign} " for name, sign in signs.items()}


PLAIN = Notation(_spaced(_SIGNS | {"-": "-", "...": "..."}), _FORMS, SYMBOLS, stacks=False)

TYPST = Notation(
    _spaced(_SIGNS | {"|": "divides"}),
    _FORMS
    | {
        "grouped": '"{}"',
        "word": 'upright("{}")',
        "beside": " {}",
        "applied": " {}",
        "/": "({})/({})",
        "slash": "{} slash {}",
        "^": "{}^({})",
        "_": "{}_({})",
        "hat": "hat({})",
        "bar": "macron({})",
        "prime": "{}'",
        "factorial": "{} !",  # Without the space, Typst puts the sign into a subscript before it.
        "binomial": "binom({}, {})",
        "sqrt": "sqrt({})",
        "abs": "abs({})",
        "sum": "sum {0}",
        "sum over": "sum_({1}) {0}",
        "sum between": "sum_({1} = {2})^({3}) {0}",
        "matrix": "mat(align: #right, column-gap: #1em, {})",
        "next row": " ; ",
    },
    SYMBOLS | {"phi": "ϕ"},
)

LATEX = Notation(
    _spaced(
        {"+": "+", "-": "-", "*": r"\times", "...": r"\cdots ", "=": "=", "==": "="}
        | {"~=": r"\approx", "!=": r"\ne", "<": r"\lt", "<=": r"\le", ">": r"\gt", ">=": r"\ge"}
        | {"~": r"\sim", "|": r"\mid", "±": r"\pm", "->": r"\to"}
    ),
    _FORMS
    | {
        "comma": "{,}",
        "word": r"\text{{{}}}",
        "beside": " {}",
        "applied": " {}",
        "brackets": r"\left({}\right)",
        "/": r"\frac{{{}}}{{{}}}",
        "^": "{}^{{{}}}",
        "_": "{}_{{{}}}",
        "hat": r"\hat{{{}}}",
        "bar": r"\bar{{{}}}",
        "prime": "{{{}'}}",
        "binomial": r"\binom{{{}}}{{{}}}",
        "floor": r"\left\lfloor {} \right\rfloor",
        "ceil": r"\left\lceil {} \right\rceil",
        "sqrt": r"\sqrt{{{}}}",
        "abs": r"\left\lvert {} \right\rvert",
        "ln": r"\ln({})",
        "exp": r"\exp({})",
        "sum": r"\sum {0}",
        "sum over": r"\sum_{{{1}}} {0}",
        "sum between": r"\sum_{{{1} = {2}}}^{{{3}}} {0}",
        "matrix": r"\begin{{pmatrix}} {} \end{{pmatrix}}",
        "next row": r" \\ ",
        "next cell": " & ",
    },
    {name: f"\\{name}" for name in SYMBOLS} | {"epsilon": r"\varepsilon", "infinity": r"\infty"},
)


def _fenced(inside: str, left: str = "(", right: str = ")") -> str:
    return f"<mrow><mo>{left}</mo>{inside}<mo>{right}</mo></mrow>"


MATHML = Notation(
    {
        name: f"<mi>{sign}</mi>" if name == "..." else f'<mo form="infix">{sign}</mo>'
        for name, sign in (_SIGNS | {"<": "&lt;", ">": "&gt;", "|": "∣"}).items()
    },
    _FORMS
    | {
        "number": "<mn>{}</mn>",
        "grouped": "<mn>{}</mn>",
        "letter": "<mi>{}</mi>",
        "word": "<mtext>{}</mtext>",
        "applied": '<mspace width="0.17em"></mspace>{}',
        "next": "<mo>,</mo>",
        "brackets": _fenced("{}"),
        "neg": '<mo form="prefix">−</mo>{}',
        "/": "<mfrac><mrow>{}</mrow><mrow>{}</mrow></mfrac>",
        "^": "<msup><mrow>{}</mrow><mrow>{}</mrow></msup>",
        "_": "<msub><mrow>{}</mrow><mrow>{}</mrow></msub>",
        "hat": '<mover accent="true"><mrow>{}</mrow><mo stretchy="false">ˆ</mo></mover>',
        "bar": '<mover accent="true"><mrow>{}</mrow><mo stretchy="false">¯</mo></mover>',
        "prime": '{}<mo lspace="0" rspace="0">′</mo>',
        "factorial": "{}<mo>!</mo>",
        "slash": '{}<mo lspace="0" rspace="0">/</mo>{}',
        "binomial": _fenced('<mfrac linethickness="0"><mrow>{}</mrow><mrow>{}</mrow></mfrac>'),
        "floor": _fenced("{}", "⌊", "⌋"),
        "ceil": _fenced("{}", "⌈", "⌉"),
        "sqrt": "<msqrt>{}</msqrt>",
        "abs": _fenced("{}", "|", "|"),
        "ln": "<mi>ln</mi>" + _fenced("{}"),
        "exp": "<mi>exp</mi>" + _fenced("{}"),
        "sum": "<mo>∑</mo>{0}",
        "sum over": "<munder><mo>∑</mo><mrow>{1}</mrow></munder>{0}",
        "sum between": "<munderover><mo>∑</mo><mrow>{1}<mo>=</mo>{2}</mrow><mrow>{3}</mrow>"
        "</munderover>{0}",
        "matrix": _fenced("<mtable>{}</mtable>"),
        "row": "<mtr>{}</mtr>",
        "next row": "",
        "cell": '<mtd style="text-align:-webkit-right;text-align:-moz-right">{}</mtd>',
        "next cell": "",
    },
    SYMBOLS,
)
