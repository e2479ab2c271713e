"""These commands copy out a plan, the layouts or a bank, for the user to edit."""

from pathlib import Path

import click

from srmdrill.cli import options
from srmdrill.cli.streams import tell


@click.command("plan")
@click.argument("file", type=options.NEW_FILE)
def plan(file: Path) -> None:
    """Start a plan for a test, with a commented example."""
    from srmdrill.base.files import refuse_existing, write_files
    from srmdrill.base.layouts import Layouts

    refuse_existing(file.parent, [file.name], fix="move what is there")
    example = Layouts("plan").path("plan.toml").read_bytes()
    write_files(file.parent, {file.name: example}, replace=False)
    spell, plan = options.command_line(None), ("--plan", str(file))
    tell(
        f"Started a plan. Edit {file}, then print it or export it:\n"
        f"  {spell('worksheet', *plan, '--versions', '2', '-o', 'class-set')}\n"
        f"  {spell('export', 'canvas', *plan, '-o', 'quiz.zip')}"
    )


@click.command("templates")
@click.argument("folder", type=options.FOLDER, metavar="DIR")
def templates(folder: Path) -> None:
    """Copy the worksheet layouts, to edit as your own."""
    from srmdrill.base.layouts import copy_layouts

    copy_layouts("paper", folder)
    tell(f"Copied the layouts. Edit them, then run: srmdrill worksheet --templates {folder} -o DIR")


@click.command("new")
@click.argument("folder", type=options.FOLDER, metavar="DIR")
def new(folder: Path) -> None:
    """Start a bank of your own, with a commented example."""
    from srmdrill.base.layouts import copy_layouts

    copy_layouts("starter", folder)
    spell = options.command_line((str(folder),))
    tell(
        f"Started a bank. Edit {folder / 'trees' / 'leaves.toml'}, or copy it, then:\n"
        f"  {options.command_line(None)('check', str(folder))}\n"
        f"  {spell('solve', 'trees/leaves')}\n"
        f"  {spell('quiz')}"
    )
