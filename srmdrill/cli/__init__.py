"""This is the command line. Each command imports what it needs when it runs, so help is instant."""

import gc
import signal
import sys
from typing import Any

import click

from srmdrill import __version__
from srmdrill.base.controls import printable
from srmdrill.base.errors import SrmdrillError
from srmdrill.cli import (
    cards,
    doubts,
    enter,
    export,
    learn,
    mark,
    progress,
    questions,
    quiz,
    review,
    scan,
    serve,
    site,
    starters,
    worksheet,
)
from srmdrill.cli.streams import use_utf8


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SrmdrillError as error:
            raise click.ClickException(printable(str(error))) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            problem = (
                f"{place}{error.strerror or error}. Check the path, its rights and free space."
            )
            raise click.ClickException(printable(problem)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="srmdrill")
def main() -> None:
    """Practise for Exam SRM, and learn the mistake behind each wrong answer.

    \b
    Start with: srmdrill quiz
    New to the subject: srmdrill learn
    Plan your weeks: srmdrill progress --exam-date YYYY-MM-DD --hours N
    """


for _command in (
    *(quiz.command, serve.command, learn.command, progress.command, review.command),
    *(learn.search, cards.command, enter.command, doubts.command, site.command),
    *(questions.listing, questions.solve, questions.grade, questions.generate),
    *(starters.plan, worksheet.command, scan.command, mark.command, export.command),
    *(starters.templates, starters.new, questions.check, learn.formulas, learn.tables),
):
    main.add_command(_command)


def run() -> None:
    """Run `main` with the settings that belong to a whole process."""
    # Importing sympy makes many objects and no garbage. Collecting less often, and not at all on
    # the way out, saves a fifth of a short command's time.
    gc.set_threshold(700_000, 5, 5)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    use_utf8()
    try:
        main(prog_name="srmdrill")
    finally:
        gc.freeze()
