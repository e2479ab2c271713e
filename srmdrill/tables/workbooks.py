"""The rows of an XLSX, XLS or ODS workbook, as it shows them."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Any
from xml.etree.ElementTree import Element, fromstring

from srmdrill.base.errors import SrmdrillError
from srmdrill.tables.rows import MAX_ROWS, Row, tidy_row

_TABLE, _OFFICE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{each}:1.0}}" for each in ("table", "office", "text")
)
_LITERAL = r'"[^"]*"|\\.|[ /-]'
_UNWORKED = "saved this formula without its value"
_DATED = "turned this cell into a date or a time"

# A cell is its text, and what was done to it if that is not what was typed.
_Cell = tuple[str, str]
_Rows = Iterator[tuple[int, dict[int, _Cell]]]


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def workbook_tabs(data: bytes) -> dict[str, list[Row]]:
    try:
        with warnings.catch_warnings(action="ignore"):  # They concern parts that are not read.
            tabs = (_ods(data) or _xlsx(data)) if data.startswith(b"PK") else _xls(data)
            return {name: _rectangle(rows) for name, rows in tabs.items()}
    except SrmdrillError:
        raise
    except Exception:  # The libraries raise whatever a damaged file leads them to.
        raise ValueError("it is damaged, has a password, or is not XLSX, XLS or ODS") from None


def _rectangle(stored: _Rows) -> list[Row]:
    rows: list[Row] = []
    for number, cells in stored:
        texts = [cells[i][0] if i in cells else "" for i in range(max(cells, default=-1) + 1)]
        if row := tidy_row(number, texts, {i: cause for i, (_, cause) in cells.items() if cause}):
            rows.append(row)
        if len(rows) > MAX_ROWS:
            break
    width = max((row.width for row in rows), default=0)
    return [Row(row.number, row.cells, width, row.altered) for row in rows]


def _shown(value: object, pattern: str = "") -> _Cell:
    """A number format may add to the digits, as in 0041 or 12.5%, but takes none away."""
    if isinstance(value, date | time | timedelta):
        return str(value).removesuffix(" 00:00:00"), _DATED
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value), ""
    if abs(value) >= 10**15:
        return f"{value:.15g}", "kept only 15 digits of this number"
    if "%" in (marks := re.sub(_LITERAL, "", pattern)):
        return f"{value * 100:.15g}%", ""
    if not (re.fullmatch("00+", marks) and value >= 0 and value == int(value)):
        return f"{value:.15g}", ""
    digits = str(int(value)).zfill(len(marks))
    places = iter([digits[: 1 - len(marks)], *digits[1 - len(marks) :]])
    parts = re.findall(f"{_LITERAL}|0", pattern)
    return "".join(next(places) if part == "0" else part.strip('"\\') for part in parts), ""


def _xlsx(data: bytes) -> dict[str, _Rows]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    def shown(cell: Any, result: Any) -> _Cell:
        if result.value is None and result.data_type != "str":
            return str(getattr(cell.value, "text", cell.value)), _UNWORKED
        if isinstance(result.value, str | None):
            return unescape(result.value or ""), ""
        return _shown(result.value, cell.number_format if cell.has_style else "")

    def rows(tab: Any, values: Any) -> _Rows:
        tab.reset_dimensions()  # Some programs understate them.
        values.reset_dimensions()
        worked = enumerate(values.rows, 1)
        for number, row in enumerate(tab.rows, 1):
            has_formula = any(cell.data_type == "f" for cell in row)
            ends = next(x for i, x in worked if i == number) if has_formula else row
            yield number, {i: shown(x, ends[i]) for i, x in enumerate(row) if x.value is not None}

    # One view of a workbook has its formulas, and the other their values.
    views = [load_workbook(io.BytesIO(data), True, data_only=x).worksheets for x in (False, True)]
    if not views[0]:
        raise LookupError("Strict Open XML opens, but shows no tab.")
    return {tab.title: rows(tab, values) for tab, values in zip(*views, strict=True)}


def _xls(data: bytes) -> dict[str, _Rows]:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO())

    def shown(cell: Any) -> _Cell:
        if cell.ctype == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return _shown(moment.time() if cell.value < 1 else moment)
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value], ""
        value = bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
        style = book.format_map[book.xf_list[cell.xf_index].format_key]
        return _shown(value, style.format_str or "")

    def rows(tab: Any) -> _Rows:
        for number, row in enumerate(tab, 1):
            yield number, {i: shown(cell) for i, cell in enumerate(row) if cell.value != ""}

    return {tab.name: rows(tab) for tab in book.sheets()}


def _ods(data: bytes) -> dict[str, _Rows]:
    """Any other kind of archive has no tabs."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "content.xml" not in archive.namelist():
            return {}
        content = fromstring(archive.read("content.xml"))
    for name in ("s", "tab", "line-break"):
        for space in content.iter(_TEXT + name):
            space.text = " "

    def rows(tab: Element) -> _Rows:
        for numbers, row in _repeats(tab.iter(f"{_TABLE}table-row"), "rows", 1):
            runs = ((columns, _ods_cell(x)) for columns, x in _repeats(iter(row), "columns", 0))
            if cells := {i: cell for columns, cell in runs if cell[0] for i in columns}:
                yield from ((number, cells) for number in numbers)

    tabs = content.iterfind(f".//{_OFFICE}spreadsheet/{_TABLE}table")
    return {tab.get(f"{_TABLE}name", ""): rows(tab) for tab in tabs}


def _repeats(parts: Iterator[Element], what: str, start: int) -> Iterator[tuple[range, Element]]:
    """A run of rows or cells that are alike is stored once."""
    for part in parts:
        count = int(part.get(f"{_TABLE}number-{what}-repeated", 1))
        yield range(start, start + min(count, MAX_ROWS + 1)), part
        start += count


def _ods_cell(cell: Element) -> _Cell:
    text = " ".join("".join(each.itertext()) for each in cell.iterfind(f"{_TEXT}p"))
    said = {name.removeprefix(_OFFICE): value for name, value in cell.items()}
    match said.get("value-type"):
        case "percentage":
            return _shown(float(said["value"]), "0%")
        case "float" | "currency":
            padded = re.sub(r"\d", "0", text) if re.fullmatch(r"0[\d -]+", text) else ""
            return _shown(float(said["value"]), padded)
        case "date":
            return _shown(datetime.fromisoformat(said["date-value"]))
        case "time":
            return text, _DATED
        case None if not text and (formula := cell.get(f"{_TABLE}formula")):
            return formula.removeprefix("of:"), _UNWORKED
    return said.get("string-value") or text, ""
