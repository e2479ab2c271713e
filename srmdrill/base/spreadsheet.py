"""In the spreadsheets that are written, text stays text."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from decimal import Decimal

Cell = str | float | Decimal | None
Rows = Iterable[Sequence[Cell]]


def _inert(cell: Cell) -> Cell:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(cell, str):
        first = unicodedata.normalize("NFKC", cell.lstrip(" ")[:1])
        return f"'{cell}" if first.startswith(tuple("=+-@\t\r\n")) else cell
    return cell


def csv_bytes(rows: Rows) -> bytes:
    """Write UTF-8. Excel needs a byte-order mark to see that, once there is more than ASCII."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    content = text.getvalue()
    return content.encode("ascii" if content.isascii() else "utf-8-sig")


def xlsx_bytes(sheets: Mapping[str, Rows]) -> bytes:
    from xlsxwriter import Workbook

    output = io.BytesIO()
    with Workbook(output, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(1980, 1, 1)})  # The same rows, the same bytes.
        heading = book.add_format({"bold": True})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 1)
            sheet.set_column(0, 0, 28)
            for r, row in enumerate(rows):
                for c, cell in enumerate(row):
                    if isinstance(cell, str) and cell:
                        sheet.write_string(r, c, cell, None if r else heading)
                    elif isinstance(cell, int | float | Decimal):
                        sheet.write_number(r, c, cell)
    return output.getvalue()
