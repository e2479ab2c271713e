"""Taking the words off an answer, where none of them can change the number."""

from itertools import pairwise

from srmdrill.base.errors import Unreadable
from srmdrill.reading import vocabulary as known
from srmdrill.reading.lookalikes import refuse_lookalikes
from srmdrill.reading.terms import TERMS
from srmdrill.reading.tokens import ENDS_VALUE, STARTS_VALUE, Piece
from srmdrill.reading.units import Wanted

_NUMBERS = ("NUMBER", "CONSTANT")
_PROSE = ("WORD", "MARK")
_NAMES = known.words(TERMS)
_PER = known.words("policy claim person unit exposure year yr month week")


def unwrap(pieces: list[Piece], text: str, wanted: Wanted) -> list[Piece]:
    """Keep the maths. Each word must be known to leave the number as it is."""
    numbers = [i for i, piece in enumerate(pieces) if piece.kind in _NUMBERS]
    if not numbers:
        raise Unreadable("There is no number in that. Type a number, such as 56, or a sum.")
    if len(pieces) == 1:
        return pieces
    _demote_punctuation(pieces, text, numbers[0], numbers[-1])
    for i, piece in enumerate(pieces):
        if piece.text == "or" and numbers[0] < i < numbers[-1]:
            piece.kind = "_EQUALS"  # 15% or 0.15
        elif piece.kind == "WORD" and not wanted.takes(piece.text):
            _check_word(pieces, i, i > numbers[-1], wanted)
    maths = [i for i, piece in enumerate(pieces) if piece.kind not in _PROSE]
    while pieces[maths[0]].kind == "_EQUALS":
        del maths[0]
    kept = [pieces[maths[0]]]
    for before, i in pairwise(maths):
        kept += _link(pieces, before, i, text, ends_text=_closes_last(pieces, i, maths[-1]))
    refuse_lookalikes(kept, pieces, text, wanted)
    return kept


def _demote_punctuation(pieces: list[Piece], text: str, first: int, last: int) -> None:
    """Signs that here belong to the sentence: remarks in brackets, hyphens, trailing dots."""
    opened = []
    for i, piece in enumerate(pieces):
        before = pieces[i - 1] if i else None
        after = pieces[i + 1] if i + 1 < len(pieces) else None
        after_prose = before is not None and before.kind in _PROSE
        if piece.kind == "_OPEN":
            opened.append(i)
        elif piece.kind == "_CLOSE":
            start = opened.pop()
            called = start > 0 and pieces[start - 1].kind == "FUNCTION"
            if not called and (i < first or start > last):
                pieces[start].kind = piece.kind = "MARK"
        elif piece.text == "-" and after is not None and after.kind == "WORD":
            if (after_prose and text[piece.start - 1] != " ") or i > last:
                piece.kind = "MARK"
        elif piece.text == "/" and i > last and after is not None and after.kind == "WORD":
            piece.kind = "MARK" if after.text in _PER else piece.kind  # $418/policy
        elif piece.kind == "DOTS" and before and after and after.kind == "_EQUALS":
            piece.kind = "MARK" if "." in before.text else piece.kind  # 14.5854... ≈ 14.59
        elif piece.kind == "DOTS" and not first < i < last:
            # After decimals they say that digits were cut off, and after a sign that terms were.
            if i < first or after_prose or (i == last + 1 and len(pieces) == 2 + first):
                piece.kind = "MARK"
        elif (piece.text == "!" and (after_prose or i < first) and i) or (
            piece.text == "times" and i == last + 1 and (after is None or after.kind == "MARK")
        ):
            piece.kind = "MARK"


def _check_word(pieces: list[Piece], i: int, follows: bool, wanted: Wanted) -> None:
    word = pieces[i].text
    if len(word) == 1 and word.isalpha():
        before = pieces[i - 1].kind if i else "MARK"
        after = pieces[i + 1] if i + 1 < len(pieces) else Piece("MARK", "", 0)
        is_label = after.text in ("=", ":") and before in _PROSE
        is_english = word in "ai" and after.kind == "WORD"
        is_english |= word == "a" and [x.kind for x in pieces[i + 2 : i + 4]] == [
            "_PERCENT",
            "WORD",
        ]
        if is_label or is_english or (word == "s" and before == "NUMBER" and follows):
            return
        raise Unreadable(f"'{word}' is a letter. Put its value in, and type the number.")
    if word in known.WRAPPING or (follows and word in known.AFTERWORDS):
        return
    subtracts = word == "less" and any(x.text in known.SUBTRAHENDS for x in pieces[i + 1 : i + 2])
    lessens = follows and word in known.LESSENING and not subtracts
    if lessens and not wanted.signed:
        return
    if lessens or word in known.FALLS:
        raise Unreadable(f"'{word}' leaves the sign in doubt. Type the number with its sign.")
    if word in known.MEASURES:
        raise Unreadable(f"'{word}' is not the unit asked for. Give the answer in that unit.")
    if wanted.names_a_thing(word):
        return
    reason = known.REFUSALS.get(word, "is not understood here. Type the value that you mean.")
    raise Unreadable(f"{word!r} {reason}")


def _closes_last(pieces: list[Piece], i: int, last: int) -> bool:
    """Whether piece `i` opens a bracket that piece `last` closes."""
    depth = 0
    for j in range(i, last + 1) if pieces[i].kind == "_OPEN" else ():
        depth += (pieces[j].kind == "_OPEN") - (pieces[j].kind == "_CLOSE")
        if not depth:
            return j == last
    return False


def _link(pieces: list[Piece], before: int, i: int, text: str, ends_text: bool) -> list[Piece]:
    """Piece `i`, after whatever sign is implied between it and the maths before it."""
    left, right = pieces[before], pieces[i]
    words = [piece.text for piece in pieces[before + 1 : i]]
    if left.kind in ENDS_VALUE and right.kind in STARTS_VALUE:
        spaced = text[right.start - 1] == " "
        if not known.EQUATING.isdisjoint(words):
            return [Piece("_EQUALS", "=", right.start), right]
        if ends_text and (words or spaced):  # 1024 (2^10)
            return [Piece("_EQUALS", "(", right.start), right]
        touches = left.kind == "_BANG" or (left.kind == "_CLOSE" and not spaced)  # 3! 5!, (9)10
        if not words and (right.kind != "NUMBER" or touches):
            return [Piece("_BESIDE", right.text, right.start), right]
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
        len(words[-1]) == 1 or words[-1] in _NAMES
    )


def _several(text: str) -> Unreadable:
    return Unreadable(f"There is more than one number: see '{text[:30]}'. Type just one.")
