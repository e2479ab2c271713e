"""A class's scans become a response file, the pictures of its pages, and a page of doubts."""

import csv
import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from io import BytesIO, StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from srmdrill.base.cores import parallel_map
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.files import Content, kept_copies, locked, refuse_existing, write_files
from srmdrill.base.layouts import Layouts
from srmdrill.base.spreadsheet import csv_bytes
from srmdrill.paper.answer_pages import answer_pages
from srmdrill.paper.bubbles import Grid
from srmdrill.paper.keyfile import Key
from srmdrill.scanning.collating import Collation, Row
from srmdrill.scanning.files import scans_in
from srmdrill.scanning.pictures import HEADING, JOINT, SCALE
from srmdrill.scanning.reader import Read, Reader, Unread
from srmdrill.tables.students import Student

Progress = Callable[[int, int], None]
_SECONDS_EACH = 0.07


def read_scans(
    key: Key,
    paths: Sequence[Path],
    pictures: Path,
    roster: Sequence[Student] = (),
    advance: Progress = lambda pages, total: None,
) -> Collation:
    """Read the scans a page at a time, and leave a picture of each in the folder `pictures`."""
    if roster and any(sheet.student for sheet in key.sheets):
        raise SrmdrillError("The key holds this set's roster already, so leave --roster out.")
    pages, scans, results = answer_pages(key), scans_in(paths), list[Read | Unread]()
    for found in parallel_map(Reader(pages, pictures), scans, seconds=len(scans) * _SECONDS_EACH):
        results += found
        advance(1, len(scans))
    if not (collation := Collation(key, pages, results, roster)).rows:
        first = next((x.message for x in collation.problems if x.picture), "Every page is blank.")
        raise SrmdrillError(
            f"No answer page of {key.title!r} could be read. {first} Give the key.json that was "
            "written with these pages, and scans that show all four corners sharply."
        )
    return collation


def doubts_page(output: Path) -> Path:
    return output.with_name(f"{output.stem}-doubts.html")


def write_responses(
    key: Key,
    paths: Sequence[Path],
    output: Path,
    *,
    roster: Sequence[Student] = (),
    force: bool = False,
    advance: Progress = lambda pages, total: None,
) -> tuple[Collation, list[Path]]:
    """Also return the copy of a response file that this replaced, which may have been edited."""
    if output.suffix.lower() != ".csv":
        raise SrmdrillError(f"The responses are a CSV file. Give -o {output.stem or 'scanned'}.csv")
    folder, kept = output.parent, f"{output.stem}-pages"
    with TemporaryDirectory() as temporary:
        if not force:
            refuse_existing(folder, [output.name])
        collation = read_scans(key, paths, pictures := Path(temporary), roster, advance)
        table = csv_bytes(_table(collation.rows, Path(kept)))
        files: dict[str, Content] = {
            f"{kept}/{page.picture}": _later(pictures / page.picture)
            for row in collation.rows
            for page in row.pages
        }
        files[output.name] = table
        files[doubts_page(output).name] = _doubts(key, collation, pictures, output, folder / kept)
        with locked(folder):
            is_other = output.is_file() and output.read_bytes() != table
            copies = kept_copies(folder, [output.name] if is_other else [])
            write_files(folder, files | copies, replace=True)
    return collation, [folder / name for name in copies]


def _later(path: Path) -> Iterator[bytes]:
    yield path.read_bytes()


def _plain(cell: str) -> str | Decimal:
    """Text that starts with a minus would be put behind an apostrophe."""
    return Decimal(cell) if re.fullmatch(r"-[\d.]+", cell) else cell


def _table(rows: list[Row], pictures: Path) -> list[list[str | Decimal]]:
    """It has the students' ids, or failing those their e-mail addresses or logins."""
    known = (x for x in ("id", "email", "login") if any(getattr(y.student, x) for y in rows))
    fields = ["name", next(known, "id")]
    questions = [f"Q{each.question}" for each in rows[0].answers]
    table: list[list[str | Decimal]] = [[*fields, "code", *questions, HEADING]]
    for row in rows:
        own = JOINT.join(dict.fromkeys((pictures / x.picture).as_posix() for x in row.pages))
        who = [getattr(row.student, each) for each in fields]
        table.append([*who, row.sheet.code, *(_plain(each.cell) for each in row.answers), own])
    return table


def _doubts(
    key: Key, collation: Collation, pictures: Path, output: Path, kept: Path
) -> Iterator[bytes]:
    """The page saves a file that may land in any folder, so that names its pictures in full."""
    from PIL import Image

    opened = lru_cache(2)(lambda name: Image.open(BytesIO((pictures / name).read_bytes())))

    def address(content: bytes) -> str:
        return f"data:image/jpeg;base64,{b64encode(content).decode()}"

    def crop(page: Read, grid: Grid | None) -> str:
        """With no grid, it is the page's heading, where the name is written."""
        left, top, right, bottom = grid.box if grid else (85, 50, 440, 80)
        box = (left - 4) * SCALE, (top - 4) * SCALE, (right + 4) * SCALE, (bottom + 4) * SCALE
        opened(page.picture).crop(box).save(content := BytesIO(), "JPEG", quality=70)
        return address(content.getvalue())

    table = csv_bytes(_table(collation.rows, kept.resolve()))
    layout = Layouts("scans").environment.get_template("doubts.html.j2")
    pieces = layout.generate(
        title=key.title,
        collation=collation,
        table=[*csv.reader(StringIO(table.decode("utf-8-sig"), newline=""))],
        output=output,
        crop=crop,
        whole=lambda name: address((pictures / name).read_bytes()),
        kept=kept.name,
    )
    return (piece.encode(errors="replace") for piece in pieces)
