"""One long sheet does not give all the others a blank page."""

from pathlib import Path

import pypdfium2
import pytest
from conftest import run

PLAN = '[[question]]\nfrom = "forward/to-size"\nroom = 14\n'
NAMES = ["Ann Lee", "Bo Diaz", "Cy Long", "Di Park", "Ed Roy"]


@pytest.mark.parametrize(("extra", "length"), [(4, 1), (15, 2)])
def test_a_sheet_that_just_runs_over_gets_less_room_and_one_far_over_keeps_it(extra, length):
    Path("plan.toml").write_text(PLAN)
    Path("roster.csv").write_text("\n".join(["name", *NAMES]))
    run("templates", "own")
    layout, heading = Path("own/worksheet.typ"), "\n  heading-of(sheet)\n"
    longer = f'{heading}  if sheet.name == "Cy Long" {{ v({extra}cm) }}\n'
    layout.write_text(layout.read_text("utf-8").replace(heading, longer), "utf-8")
    options = "--plan", "plan.toml", "--roster", "roster.csv", "--templates", "own", "--seed", 1
    run("worksheet", *options, "--grid-only", "--separate", "-o", "out")
    assert len(pypdfium2.PdfDocument(next(Path("out/sheets").glob("cy-*")))) == 2
    whole = pypdfium2.PdfDocument("out/worksheet.pdf")
    pages = [each.get_textpage().get_text_bounded() for each in whole]
    assert len(pages) == length * len(NAMES)
    assert all(name in page for name, page in zip(NAMES, pages[::length], strict=True))
    assert f"Page {length} of {length}" in pages[3 * length - 1]
    assert "Answer" in pages[3 * length - 1]
