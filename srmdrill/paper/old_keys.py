"""Key files of formats 1 and 2 are converted to the current format as they are read."""

import re
import zlib
from base64 import b64decode
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any

import msgspec
from msgspec.structs import replace

from srmdrill.document.blocks import Block, Line, Listing, Table
from srmdrill.document.text import plain_line
from srmdrill.paper.codes import code_for, sheet_contents
from srmdrill.questions.posed import DECODER, Posed, Typeset, checksum, number_text

_MAX_UNPACKED = 50_000_000
_PARTS = ("checksum", "prompt", "solution", "answer", "choices", "mistakes", "workings")


def upgraded(data: bytes) -> bytes:
    """Format 1 has only plain text. Format 2 packs each sheet's documents into one string."""
    key = msgspec.json.decode(data)
    try:
        for sheet in key["sheets"]:
            documents = _unpacked(sheet.pop("typeset", ""))
            for x in sheet["questions"]:
                x.setdefault("kind", "names" if x.get("names") else "number")
                texts = x["prompt"], x["solution"], x.get("choices", []), x.get("mistakes", {})
                if document := documents.get(checksum(*texts)):
                    x["document"] = _with_statements(document, x.get("statements", []))
                elif key["format"] == 1:
                    x["document"] = _from_text(msgspec.convert(x, Posed).typeset)
        # The codes of format 1 were drawn from the seed alone.
        first, title = key["sheets"][0], key.get("title", "Worksheet")
        asked = [(x["prompt"], x.get("choices", [])) for x in first["questions"]]
        contents = sheet_contents(key.get("seed"), title, first["student"], asked)
        key["has_own_codes"] = first["code"] == code_for(contents)
    except (LookupError, TypeError, AttributeError, msgspec.ValidationError):
        return data  # The reader will say what is wrong with it.
    return msgspec.json.encode(key)


def _from_text(typeset: Typeset) -> Typeset:
    prompt, solution = (tuple(map(_tabled, x)) for x in (typeset.prompt, typeset.solution))
    return replace(typeset, prompt=prompt, solution=solution)


def _tabled(block: Block) -> Block:
    """In format 1, a table is plain text with a rule under its header."""
    lines = block.text.splitlines() if isinstance(block, Listing) else []
    if len(lines) < 3 or not re.fullmatch(r"[ -]+", lines[1]):
        return block
    starts = [0, *(each.start() + 1 for each in re.finditer(" -", lines[1])), None]
    header, _, *rows = (tuple((x[a:b].strip(),) for a, b in pairwise(starts)) for x in lines)
    return Table(header, tuple(rows))


def _unpacked(packed: str) -> dict[int, dict[str, Any]]:
    """Return each question's document, by the checksum of its text. Damage leaves none."""
    try:
        content = zlib.decompressobj().decompress(b64decode(packed), _MAX_UNPACKED)
        rows = _converted(msgspec.msgpack.decode(content))
    except (zlib.error, msgspec.MsgspecError, ValueError, ZeroDivisionError):
        return {}
    documents = {row[0]: dict(zip(_PARTS, row, strict=False)) for row in rows}
    for document in documents.values():
        if document["solution"] and document["solution"][-1]["type"] == "Picture":
            document["picture"] = document["solution"].pop()
    return documents


def _converted(value: Any) -> Any:
    match value:
        case list():
            return [*map(_converted, value)]
        case {"type": "Number"}:
            top, bottom, exactly = (int(each, 16) for each in value["value"].split())
            return ["Number", number_text(Fraction(top, bottom), bool(exactly)), value["places"]]
        case {"type": "Op" | "Name" | "Text"}:
            return _converted([*value.values()])
        case {"type": "_Shared"}:
            return {"type": "Image", "png": value["name"], "text": value["text"]}
        case dict():
            return {name: _converted(each) for name, each in value.items()}
    return value


def _with_statements(document: dict[str, Any], statements: list[dict[str, str]]) -> dict[str, Any]:
    """Format 2 has the typeset statements only within its lists and choices."""
    if not statements:
        return document
    blocks = (*document["prompt"], *document["solution"])
    stored = [line for x in blocks if x["type"] == "Items" for line in x["lines"]]
    stored += document["choices"]
    holder = {"checksum": 0, "prompt": [], "solution": [], "answer": [], "choices": stored}
    lines = [*zip(stored, DECODER.decode(msgspec.json.encode(holder)).choices, strict=True)]
    parts = ("text", "why", "correction")
    return document | {"statements": [[_found(x[y], lines) for y in parts] for x in statements]}


def _found(text: str, lines: list[tuple[list[Any], Line]]) -> list[Any]:
    """Find the run of stored spans whose plain form is `text`."""
    for stored, line in lines:
        pieces = [plain_line((span,)) for span in line]
        start, edges = "".join(pieces).find(text), [0, *accumulate(map(len, pieces))]
        if start in edges and start + len(text) in edges:
            return stored[edges.index(start) : edges.index(start + len(text))]
    return [text]
