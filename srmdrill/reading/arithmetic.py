"""Reading arithmetic alone, as a calculator does: no labels, remarks, units or shown work."""

from collections.abc import Mapping

from srmdrill.base.errors import Unreadable
from srmdrill.formula.evaluate import Scope, number
from srmdrill.formula.numbers import Real
from srmdrill.formula.tree import Number
from srmdrill.reading.grammar import parse_sides
from srmdrill.reading.tokens import CONSTANTS, ENDS_VALUE, STARTS_VALUE, Piece, scan
from srmdrill.reading.vocabulary import REFUSALS


def read_arithmetic(text: str, names: Mapping[str, Real]) -> Real:
    """Return the value of normalised `text`, in which each of `names` stands for its number."""
    text = text.strip("= ")
    known = {"e": CONSTANTS["e"]} | {name: Number(value) for name, value in names.items()}
    pieces: list[Piece] = []
    for piece in scan(text):
        if piece.text in known:
            piece.kind, piece.value = "CONSTANT", known[piece.text]
        elif piece.kind == "_EQUALS":
            raise Unreadable("The calculator does not check equations. Type one side alone.")
        elif piece.kind in ("WORD", "MARK"):
            reason = REFUSALS["log"] if piece.text == "log" else "is not arithmetic. Take it out."
            raise Unreadable(f"{piece.text!r} {reason}")
        if pieces and pieces[-1].kind in ENDS_VALUE and piece.kind in STARTS_VALUE:
            if piece.kind == "NUMBER" and pieces[-1].kind not in ("_CLOSE", "_BANG"):
                raise Unreadable(f"A sign is missing before '{piece.text}'. Add one, such as *.")
            pieces.append(Piece("_BESIDE", piece.text, piece.start))
        pieces.append(piece)
    if not pieces:
        raise Unreadable("There is nothing to work out. Type a sum, such as sqrt(2) * ln(10).")
    return number(parse_sides(pieces, text)[0], Scope({}, {}))
