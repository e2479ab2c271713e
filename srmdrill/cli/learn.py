"""These commands show something to read: lessons, the formula sheet and the exam's tables."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from srmdrill.cli import options
from srmdrill.cli.streams import tell

if TYPE_CHECKING:
    from srmdrill.document.blocks import Document

_output = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write it to print, as .pdf, .html or .md.",
)


def _present(
    title: str, blocks: "Document", output: Path | None, force: bool, next: str = ""
) -> None:
    if output:
        from srmdrill.paper.handouts import write_handout

        write_handout(title, blocks, output, force=force)
        tell(f"Wrote {output}.")
    else:
        from srmdrill.terminal.console import Console

        Console().show("lesson", title=title, blocks=blocks, next=next)


@click.command("learn")
@click.argument("name", required=False, shell_complete=options.completer(options.selector_names))
@_output
@options.force
@options.bank
def command(name: str | None, output: Path | None, force: bool, bank_dir: options.Banks) -> None:
    """Read a lesson.

    NAME is a topic (forward), a question (forward/to-size) or a trap (last-step). With none, it
    lists the topics.
    """
    from srmdrill.bank import load_bank

    bank, command_line = load_bank(bank_dir), options.command_line(bank_dir)
    if name is None:
        from srmdrill.terminal.screen import Screen

        Screen().show("lessons", bank=bank, command=command_line)
    else:
        from srmdrill.bank.lesson import lesson

        found = lesson(bank, name)
        _present(found.title, found.body, output, force, command_line("quiz", found.selector))


@click.command("formulas", epilog=options.SELECTORS_HELP)
@options.selectors
@_output
@options.force
@options.bank
def formulas(
    selectors: tuple[str, ...], output: Path | None, force: bool, bank_dir: options.Banks
) -> None:
    """Show or print the formula sheet."""
    from srmdrill.bank import load_bank
    from srmdrill.bank.lesson import formula_sheet

    _present("Formula sheet", formula_sheet(load_bank(bank_dir), selectors), output, force)


@click.command("tables")
@click.argument("name", type=click.Choice(["normal", "t", "chi-square"], False), required=False)
@_output
@options.force
def tables(name: str | None, output: Path | None, force: bool) -> None:
    """Show or print the exam's normal, t and chi-square tables."""
    from srmdrill.bank.exam_tables import TITLES, table_sheet

    _present("Tables", table_sheet([name] if name else TITLES), output, force)
