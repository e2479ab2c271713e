"""These commands show something to read: the course, lessons, formulas and the exam's tables."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from srmdrill.cli import options
from srmdrill.cli.streams import print_json, progress_bar, tell

if TYPE_CHECKING:
    from srmdrill.bank import Bank
    from srmdrill.bank.course import Section
    from srmdrill.document.blocks import Document

_output = click.option(
    "-o", "--output", type=options.NEW_FILE, help="Write it to print, as .pdf, .html or .md."
)


def _present(
    title: str,
    blocks: "Document",
    output: Path | None,
    force: bool,
    next: str = "",
    layout: str = "handout.typ",
    **more: Any,
) -> None:
    if output:
        from srmdrill.paper.handouts import write_handout

        write_handout(title, blocks, output, force=force, layout=layout)
        tell(f"Wrote {output}.")
    else:
        from srmdrill.terminal.console import Console

        Console().show("lesson", title=title, blocks=blocks, next=next, **more)


def _names(bank: "Bank") -> list[str]:
    return [*bank.course, "glossary", *options.selector_names(bank)]


@click.command("learn")
@click.argument("words", nargs=-1, metavar="[NAME]", shell_complete=options.completer(_names))
@_output
@options.as_json
@options.force
@options.bank
def command(
    words: tuple[str, ...], output: Path | None, as_json: bool, force: bool, bank_dir: options.Banks
) -> None:
    """Read the course, or a lesson.

    NAME is a section (least-squares), a term (lasso), an area (trees), a topic (forward), a
    question (forward/to-size), a trap (last-step), or glossary. With none, it lists the course,
    and -o writes all of it as a book.
    """
    from srmdrill.bank import load_bank

    bank, command_line = load_bank(bank_dir), options.command_line(bank_dir)
    if as_json:
        if words or output:
            raise click.UsageError("--json lists the whole course. Give it no NAME and no -o.")
        print_json([*map(bank.course.summary, bank.course.values())])
    elif words:
        _present_lesson(bank, " ".join(words), output, force, command_line)
    elif output:
        _write_book(bank, output, force, "", [*bank.course.values()])
    else:
        from srmdrill.terminal.console import Console

        Console().show("lessons", bank=bank, command=command_line)


def _write_book(
    bank: "Bank", output: Path, force: bool, title: str, sections: Sequence["Section"]
) -> None:
    from srmdrill.paper.book import write_book

    with progress_bar("Sections") as advance:
        write_book(bank, sections, output, title=title, force=force, advance=advance)
    tell(f"Wrote {output}.")


def _present_lesson(
    bank: "Bank", name: str, output: Path | None, force: bool, command_line: Callable[..., str]
) -> None:
    from srmdrill.bank.course import Section
    from srmdrill.bank.lesson import lesson
    from srmdrill.bank.sections import glossary_page, in_print

    if name.casefold() == "glossary" and (blocks := glossary_page(bank)):
        _present("Glossary", blocks, output, force)
    elif isinstance(found := lesson(bank, name), Section):
        next = command_line("quiz", f"section:{found.id}")
        _present(f"{found.number} {found.title}", in_print(bank, found), output, force, next)
    elif output and not found.body:
        _write_book(bank, output, force, found.title, found.sections)
    else:
        more: dict[str, Any] = {"sections": found.sections, "command": command_line}
        next = command_line("quiz", found.selector)
        _present(found.title, found.body, output, force, next, **more)


@click.command("search")
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@options.as_json
@options.bank
def search(words: tuple[str, ...], as_json: bool, bank_dir: options.Banks) -> None:
    """Search the course, the glossary, the formulas and the questions."""
    from srmdrill.bank import load_bank
    from srmdrill.bank.search import Index

    results = Index(bank := load_bank(bank_dir)).search(" ".join(words))
    if as_json:
        print_json(results)
    else:
        from srmdrill.bank.sections import gloss
        from srmdrill.terminal.console import Console

        glossed = [(x, gloss(bank, x)) for x in results]
        Console().show("search", results=glossed, command=options.command_line(bank_dir))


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

    sheet = formula_sheet(load_bank(bank_dir), selectors)
    _present("Formula sheet", sheet, output, force, layout="formulas.typ")


@click.command("tables")
@click.argument("name", type=click.Choice(["normal", "t", "chi-square"], False), required=False)
@_output
@options.force
def tables(name: str | None, output: Path | None, force: bool) -> None:
    """Show or print the exam's normal, t and chi-square tables."""
    from srmdrill.bank.exam_tables import TITLES, table_sheet

    _present("Tables", table_sheet([name] if name else TITLES), output, force)
