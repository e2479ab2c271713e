"""The `scan` command reads a class's answer pages."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from srmdrill.base.shell import spelled
from srmdrill.cli import options
from srmdrill.cli.streams import print_json, progress_bar, tell

if TYPE_CHECKING:
    from srmdrill.scanning.collating import Collation

_MOST_SHOWN = 12


@click.command("scan")
@options.key_file
@click.argument("scans", type=click.Path(exists=True, path_type=Path), nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    type=options.NEW_FILE,
    required=True,
    metavar="FILE.csv",
    help="The response file to write, for `mark`.",
)
@options.roster
@options.name_column
@options.id_column
@options.tab
@options.as_json
@options.force
def command(
    key_file: Path,
    scans: tuple[Path, ...],
    output: Path,
    roster: Path | None,
    name_column: tuple[str, ...],
    id_column: str | None,
    tab: str | None,
    as_json: bool,
    force: bool,
) -> None:
    """Read the answer pages of `worksheet --bubbles`.

    SCANS are PDFs from a copier, photos, or folders of them, in any order and any way up. A mark
    that is in doubt is never guessed: it is shown on a page where you can settle it.
    """
    from srmdrill.base.phrases import counted
    from srmdrill.paper.keyfile import read_key
    from srmdrill.scanning.responses import doubts_page, write_responses

    students = []
    if roster:
        from srmdrill.tables.roster import read_roster
        from srmdrill.tables.table import Named

        students = read_roster(roster, Named(name_column, id_column, tab=tab)).students
    key = read_key(key_file)
    with progress_bar("Pages") as advance:
        found, copies = write_responses(
            key, scans, output, roster=students, force=force, advance=advance
        )
    blank = f", and passed over {counted(found.blank, 'blank one')}" if found.blank else ""
    tell(f"Read {counted(found.read, 'page')} of {counted(len(found.rows), 'student')}{blank}.")
    doubts = [
        f"{row.label}, {each.label}: {each.reading.doubt}."
        for row in found.rows
        for each in row.doubts
    ]
    for lines in ([each.message for each in found.problems], doubts):
        for line in lines[:_MOST_SHOWN]:
            tell(f"  {line}")
        if lines[_MOST_SHOWN:]:
            tell(f"  And {len(lines) - _MOST_SHOWN:,} more.")
    tell(f"Wrote {output}." + "".join(f" Kept what was there as {each}." for each in copies))
    if doubts:
        tell(f"Settle {counted(len(doubts), 'doubt')} in a browser: {doubts_page(output)}")
    elif found.problems:
        tell(f"The pages to check are listed in {doubts_page(output)}")
    words = ["srmdrill", "mark", str(key_file), str(output), "-o", "marks"]
    words += ["--roster", str(roster)] if roster else []
    tell(f"{'Or mark the rest now' if doubts else 'To mark'}: {spelled(words)}")
    if as_json:
        print_json(_as_json(found))


def _as_json(found: "Collation") -> dict[str, object]:
    doubts = [
        {"row": i, "code": row.sheet.code, "question": x.question, "cause": x.reading.doubt}
        for i, row in enumerate(found.rows, 2)
        for x in row.doubts
    ]
    problems = [{"kind": each.kind, "message": each.message} for each in found.problems]
    return {"pages": found.read, "rows": len(found.rows), "doubts": doubts, "problems": problems}
