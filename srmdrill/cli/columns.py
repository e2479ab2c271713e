"""The options that say how to read a roster or a table of responses."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

Command = Callable[..., None]

_WHO = {
    "name": click.option(
        "--name-column",
        "named_name",
        multiple=True,
        metavar="COLUMN",
        help="The column of names, by heading or letter. Repeat it for first and last names.",
    ),
    "id": click.option("--id-column", "named_id", metavar="COLUMN", help="The column of ids."),
    "tab": click.option("--tab", "named_tab", metavar="NAME", help="The workbook's tab to read."),
}
_ANSWERS = {
    "code": click.option(
        "--code-column", "named_code", metavar="COLUMN", help="The column of sheet codes."
    ),
    "answers": click.option(
        "--answer-column",
        "named_answers",
        multiple=True,
        metavar="COLUMN",
        help="The column of each answer, in order. Repeat it, or give a range such as D:M.",
    ),
    "date_order": click.option(
        "--date-order",
        "named_date_order",
        type=click.Choice(["dmy", "mdy"], False),
        help="Whether a time such as 1/5/2027 puts the day or the month first.",
    ),
}


def named_columns(*, responses: bool = False) -> Callable[[Command], Command]:
    """Adds the options, and hands them to the command as one argument, `named`."""
    options = _WHO | _ANSWERS if responses else _WHO

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathered(**given: Any) -> None:
            from srmdrill.tables.table import Named

            named = Named(**{field: given.pop(f"named_{field}") for field in options})
            command(named=named, **given)

        for option in reversed(options.values()):
            gathered = option(gathered)
        return gathered

    return decorate
