"""Sound arithmetic that is as likely to mean something else, and so is refused."""

from itertools import pairwise

from srmdrill.base.errors import Unreadable
from srmdrill.formula.tree import Number
from srmdrill.reading.tokens import Piece
from srmdrill.reading.units import Wanted, has_currency
from srmdrill.reading.vocabulary import EQUATING

_BESIDE_A_TERM = ("", "_EQUALS", "_PLUS", "_MINUS")
_SIGN = "Type just the number, with its sign if it has one."


def refuse_lookalikes(
    maths: list[Piece], everything: list[Piece], text: str, wanted: Wanted
) -> None:
    """`maths` is what is left of `everything` when the words are taken off."""
    reason = _as_punctuation(maths, len(maths) < len(everything)) or _in_doubt(everything, text)
    if reason := reason or _as_a_loss(maths, text, wanted):
        raise Unreadable(reason)


def _as_punctuation(maths: list[Piece], worded: bool) -> str:
    match maths:
        case [Piece(value=Number(n)), Piece(text="!")] if worded or n > 12:
            return "That '!' could be a factorial or a cheer. Type the value in digits alone."
        case [Piece(value=Number(low)), Piece(text="-") as dash, Piece(value=Number(high)) as last]:
            if last.start == dash.start + 1 and low < high and (worded or high <= low * 6 / 5 + 1):
                return "That could be a range or a subtraction. Type one number."
        case [Piece(text="-", start=0), Piece(value=Number(), start=2)] if worded:
            return f"That dash could be a minus sign or a bullet. {_SIGN}"
    return ""


def _in_doubt(pieces: list[Piece], text: str) -> str:
    for (before, piece), after in zip(pairwise(pieces), pieces[2:], strict=False):
        touches = text[piece.start - 1] != " "
        is_dash = piece.kind == "_MINUS" and piece.text == "-"
        if before.kind == "WORD" and is_dash and (touches or text[after.start - 1] == " "):
            return f"That dash could be a minus sign or punctuation. {_SIGN}"
        if (
            before.kind == "WORD"
            and piece.kind == "_OPEN"
            and touches
            and before.text not in EQUATING
        ):
            return f"There is no function '{before.text}' here. Write the arithmetic out."
    return ""


def _as_a_loss(maths: list[Piece], text: str, wanted: Wanted) -> str:
    """Accountants write -1,250 as (1,250). Brackets that do no other work may mean that."""
    for i in range(len(maths) - 2):
        if maths[i].kind != "_OPEN" or maths[i].text == "{" or maths[i + 1].kind != "NUMBER":
            continue
        end = i + 2 + (maths[i + 2].kind in ("_PERCENT", "SCALE"))
        before = maths[i - 1] if i else Piece("", "", 0)
        after = maths[end + 1].kind if end + 1 < len(maths) else ""
        if maths[end].kind != "_CLOSE" or (before.kind, before.text) == ("_EQUALS", "("):
            continue
        numeral, inside = maths[i + 1].text, text[maths[i].start : maths[end].start]
        is_term = before.kind in _BESIDE_A_TERM and after in _BESIDE_A_TERM
        is_side = is_term and {before.kind, after} <= {"", "_EQUALS"} and maths[i].text == "("
        is_factor = before.kind in ("FUNCTION", "_BESIDE") or after == "_BESIDE"
        is_count = numeral.isdigit() and end == i + 2 and not (wanted.signed or wanted.rounds)
        if (
            (is_side and (not is_count or has_currency(text) or wanted.asks_for_money))
            or (is_term and "," in numeral)
            or (has_currency(inside) and not is_factor)
        ):
            return f"Brackets round {numeral} could make it negative. {_SIGN}"
    return ""
