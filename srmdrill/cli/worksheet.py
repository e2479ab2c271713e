"""The `worksheet` command prints a class set."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from srmdrill.cli import options
from srmdrill.cli.streams import progress_bar, tell

if TYPE_CHECKING:
    from srmdrill.paper.joining import Added
    from srmdrill.paper.keyfile import Sheet


@click.command("worksheet", epilog=options.SELECTORS_HELP)
@options.selectors
@click.option(
    "-n",
    type=click.IntRange(1, 100),
    help="Questions on a sheet.  [default: 10, or the families named; exam: 35]",
)
@options.plan
@click.option("--exam", is_flag=True, help="A mock exam, with the exam's tables.")
@click.option("--versions", type=click.IntRange(1, 5000), help="How many different sheets.")
@click.option("--roster", type=options.FILE, help="One named sheet for each student in this file.")
@click.option("--add", is_flag=True, help="Add late joiners, and take in corrected names and ids.")
@click.option(
    "--reprint",
    multiple=True,
    metavar="STUDENT",
    help="Print their own sheet again. Give a name, id or code.",
)
@click.option(
    "--make-up", multiple=True, metavar="STUDENT", help="Deal them a fresh sheet in the same set."
)
@options.name_column
@options.id_column
@options.tab
@click.option("--format", type=click.Choice(["pdf", "html", "md"], False), help="[default: pdf]")
@click.option("--paper", type=click.Choice(["letter", "a4"], False), help="[default: letter]")
@click.option("--duplex", is_flag=True, help="Start each sheet on a fresh leaf (PDF).")
@click.option("--separate", is_flag=True, help="Also write a file for each student, in sheets/.")
@click.option("--bubbles", is_flag=True, help="Also print answer pages that `scan` can read.")
@click.option("--grid-only", is_flag=True, help="Leave the worked solutions out of the key.")
@click.option("--questions-in-key", is_flag=True, help="Print each question above its solution.")
@click.option("--large-print", is_flag=True, help="18-point type, with figures to match.")
@click.option("--font-size", type=click.IntRange(11, 28), metavar="PT", help="[default: 11]")
@click.option("--vary-tasks", is_flag=True, help="Let a question's task differ between sheets.")
@click.option("--title", help="[default: the plan's, or Exam SRM practice]")
@click.option(
    "--templates",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Your own layouts; see `srmdrill templates`.",
)
@options.choice
@options.seed
@options.force
@options.bank
@click.option("-o", "--output", type=options.FOLDER, required=True, help="The folder to write to.")
def command(
    plan_file: Path | None,
    versions: int | None,
    roster: Path | None,
    add: bool,
    reprint: tuple[str, ...],
    make_up: tuple[str, ...],
    large_print: bool,
    name_column: tuple[str, ...],
    id_column: str | None,
    tab: str | None,
    seed: int | str | None,
    force: bool,
    bank_dir: options.Banks,
    output: Path,
    **asked: Any,
) -> None:
    """Print a class set of worksheets, with its key.

    Families named by id are asked as named, in that order. For points, sections and instructions,
    write a plan.
    """
    from srmdrill.bank import load_bank
    from srmdrill.bank.plan import read_plan
    from srmdrill.bank.selection import new_seed
    from srmdrill.base.phrases import counted
    from srmdrill.paper.design import Design
    from srmdrill.paper.outline import LARGE_PRINT
    from srmdrill.paper.worksheets import left_over, write_class_set
    from srmdrill.tables.students import Student

    if versions and roster:
        raise click.UsageError("Give --versions or --roster, not both.")
    if add and force:
        raise click.UsageError("Give --add to keep the set, or --force to replace it, not both.")
    if sum(map(bool, (reprint, make_up, add or force or versions or roster))) > 1:
        raise click.UsageError(
            "--reprint and --make-up each work alone, on the set in the folder. "
            "Give one, without --roster, --versions, --add or --force."
        )
    seed = new_seed() if seed is None and not (add or reprint or make_up) else seed
    asked["font_size"] = asked["font_size"] or (LARGE_PRINT if large_print else None)
    design = Design(seed=seed, plan=read_plan(plan_file) if plan_file else None, **asked)
    if reprint:
        from srmdrill.paper.print_run import ANSWER_PAGES
        from srmdrill.paper.reissue import reprint_sheets

        again = reprint_sheets(design, reprint, output)
        tell(f"Reprinted {_few(again.sheets)}. The key is as it was. Wrote:")
        tell("\n".join(f"  {path}" for path in again.files))
        if design.font_size and any(x.name.endswith(ANSWER_PAGES) for x in again.files):
            tell("The answer page has the usual type. Enlarge it on a copier: any size is read.")
        return None
    if make_up:
        from srmdrill.paper.reissue import add_make_ups

        with progress_bar("Sheets") as advance:
            fresh = add_make_ups(load_bank(bank_dir), design, make_up, output, advance=advance)
        tell(f"Dealt a make-up to {_few(fresh.sheets)}. Every other sheet is as it was. Wrote:")
        return _tell_files(fresh.files, output)
    students: list[Student | None] = [None] * (versions or 1)
    if roster:
        from srmdrill.tables.roster import read_roster
        from srmdrill.tables.table import Named

        read = read_roster(roster, Named(name_column, id_column, tab=tab))
        students = [*read.students]
        for line in read.account.lines():
            tell(line)
    bank = load_bank(bank_dir)
    if add:
        from srmdrill.paper.joining import add_sheets

        with progress_bar("Sheets") as advance:
            added = add_sheets(bank, design, students, output, advance=advance)
        return _tell_added(added)
    lacking = design.lacking_tables(bank)
    with progress_bar("Sheets") as advance:
        written = write_class_set(bank, design, students, output, force=force, advance=advance)
    tell(f"Wrote {counted(len(students), 'sheet')} with seed {seed}:")
    _tell_files(written, output)
    if lacking:
        tell(
            f"Students need the exam's tables for {', '.join(f'Q{i}' for i in lacking)}. "
            "To print them: srmdrill tables -o tables.pdf"
        )
    for kept in (path for path in written if path.match("key-kept-*.json")):
        tell(
            f"This replaced a set. Mark any sheets that are already out with {kept}.\n"
            "To give a late joiner a sheet and change no other, use --add in place of --force."
        )
    if force:
        for stale in left_over(output, written):
            tell(f"{stale} is from an earlier run, and may not match the new key.")


def _tell_files(paths: list[Path], folder: Path) -> None:
    for path in paths:
        if path.parent == folder:
            tell(f"  {path}")
    if own := [path for path in paths if path.parent != folder]:
        tell(f"  {own[0]}, and {len(own) - 1:,} more like it" if own[1:] else f"  {own[0]}")


def _few(sheets: list["Sheet"]) -> str:
    whose = ((x.student or x.replaces, x.code) for x in sheets[:5])
    names = (f"{owner} ({code})" if owner else code for owner, code in whose)
    return ", ".join(names) + (f" and {len(sheets) - 5:,} more" if sheets[5:] else "")


def _tell_added(added: "Added") -> None:
    from msgspec.structs import astuple

    for sheet in added.updated:
        was, now = (", ".join(filter(None, astuple(x))) for x in sheet.identities[-2:])
        tell(f"Sheet {sheet.code} is now for {now}, and was for {was}.")
    if added.sheets:
        tell(f"Added {_few(added.sheets)}. Every other sheet is as it was. Wrote:")
    elif added.files:
        tell("Everyone on the roster has a sheet, so none was printed. Wrote:")
    else:
        tell("Everyone on the roster has a sheet, so nothing was written.")
    if added.files:
        _tell_files(added.files, added.files[0].parent)
    if added.unlisted:
        tell(f"Not on this roster, but kept in the key: {_few(added.unlisted)}.")
