"""A row of a table, and the way from a saved text file to its rows."""

import csv
import io
import locale
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from srmdrill.base.controls import CONTROLS
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.phrases import listed, quoted

MAX_BYTES, MAX_ROWS, MAX_COLUMNS = 20_000_000, 50_000, 2000

_ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 mac-roman".split()
"""A few accented names cannot tell more code pages apart: Núñez would often become Núńez."""
_MARKUP = re.compile(r"\s*(?:<(?:!doctype|\?xml|html|head|meta|table)\b|\{\\rtf)", re.IGNORECASE)
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\ufeff\u200b\u200e\u200f\u2060\xad]")
_ERROR = re.compile(r"#(?:[¡¿]?[A-ZÀ-Ý][A-ZÀ-Ý_ ]+(?:/0)?[!?]|N/[ABD]|NV|GETTING_DATA|##+)|Err:\d+")
_TITLE = re.compile(
    r"(?i)\d|^#|:$|^```|^sep=|\b(?:roster|class|list|students|names|section|group|course|exam"
    r"|report|responses|answers|liste|classe|groupe|klasse|kurs|gruppe|lista|clase|curso|grupo)\b"
)


class Row(Struct, gc=False):
    number: int
    cells: list[str]
    """The cells end at the last that is not empty, but `width` counts all that were saved."""
    width: int
    altered: Mapping[int, str] = {}
    """This says, by column, what a spreadsheet did in place of keeping what was typed."""
    spaced: Sequence[int] = ()
    """These cells of a text file follow a separator and a space, unlike the row's others."""
    multiline: Sequence[str] = ()
    """These cells of a text file held a line break."""

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def filled(self) -> dict[int, str]:
        return {column: cell for column, cell in enumerate(self.cells) if cell}

    def quote(self) -> str:
        return quoted(", ".join(filter(None, self.cells)), 60)

    def labels(self, columns: Iterable[int], most: int = 8) -> str:
        """Name a header's columns, as in: B 'Role' and C 'Seat'."""
        labels = [f"{letter(i)} {quoted(self[i]) if self[i] else '(no heading)'}" for i in columns]
        return listed(labels, most)

    def is_title(self) -> bool:
        return not any(self.cells[:-1]) and _TITLE.search(self.cells[-1]) is not None

    def runs_on(self, header: "Row", separator: str) -> bool:
        """A stray quote makes one cell of the rows below it, which then show in its separators."""
        for cell in self.multiline:
            breaks = len(re.findall(r"[^\r\n]+", cell)) - 1
            if breaks > 0 and 2 * cell.count(separator) >= breaks * (len(header.cells) - 1):
                return True
        return bool(self.multiline) and not len(header.cells) <= self.width <= header.width


def letter(column: int) -> str:
    return (letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def tidy_row(number: int, texts: Sequence[str], altered: dict[int, str]) -> Row | None:
    """A row with no letter or digit, such as a ruled line, gives None."""
    cells = [_tidy(text) for text in texts]
    while cells and not cells[-1]:
        cells.pop()
    if len(cells) > MAX_COLUMNS:
        last = f"{letter(len(cells) - 1)}{number}"
        raise SrmdrillError(f"it has over {MAX_COLUMNS:,} columns, as far as cell {last}")
    errors = (i for i, cell in enumerate(cells) if cell[:1] in "#E" and _ERROR.fullmatch(cell))
    altered |= dict.fromkeys(errors, "put an error in place of this cell")
    blank = not any(map(str.isalnum, "".join(cells)))
    return None if blank else Row(number, cells, len(texts), altered)


def _tidy(text: str) -> str:
    if not text.isascii() or not text.isprintable():
        text = CONTROLS.sub(" ", unicodedata.normalize("NFC", _UNSEEN.sub("", text)))
    text = " ".join(text.split())
    # Exports guard what could pass for a formula, or would lose its zeros: '007 or ="007".
    if text[:2] == '="' and text[-1] == '"' and text.count('"') == 2:
        return text[2:-1]
    return text[1:] if text[:1] == "'" and text[1:2] in tuple("=+-@0") else text


def contents(path: Path) -> bytes:
    """A CSV that is alone in an archive, as Google Forms sends it, is taken out."""
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError(f"it is over {MAX_BYTES // 10**6} MB")
    if not data.startswith(b"PK\x03\x04"):
        return data
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(each.file_size for each in archive.infolist()) > 10 * MAX_BYTES:
            raise ValueError(f"it unpacks to over {MAX_BYTES // 10**5} MB")
        names = [name for name in archive.namelist() if not name.startswith("__MACOSX/")]
        return archive.read(names[0]) if [x.lower()[-4:] for x in names] == [".csv"] else data
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ValueError(error) from None


def decoded(data: bytes) -> tuple[str, str]:
    """Return the text, and the name of its encoding."""
    import chardet

    known = [*_ENCODINGS, locale.getencoding()]  # Excel saves CSV in the computer's code page.
    guess = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=known)
    if (encoding := guess["encoding"]) is None:
        raise ValueError("it is not text")
    if _MARKUP.match(text := data.decode(encoding).removeprefix("\ufeff")):
        raise ValueError("it is a web page or a document, whatever its name says")
    return text, encoding


def text_rows(lines: list[str], separator: str) -> Iterator[Row]:
    reader, start = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    for number, record in enumerate(reader, 1):
        raw, start = "".join(lines[start : reader.line_num]), reader.line_num
        if not (row := tidy_row(number, record, {})):
            continue
        if f"{separator} " in raw:
            pieces = enumerate(re.sub(r'"[^"]*"|[\r\n]', "", raw).split(separator))
            spaces = {i: piece[0] == " " != piece[-1] for i, piece in pieces if i and piece.strip()}
            if len(spaces) == 1 or not all(spaces.values()):
                row.spaced = [i for i, space in spaces.items() if space]
        row.multiline = [cell for cell in record if "\n" in cell or "\r" in cell]
        yield row
