"""Several commands share these options."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from srmdrill.base.errors import SrmdrillError
from srmdrill.base.shell import spelled

if TYPE_CHECKING:
    from srmdrill.bank import Bank

Complete = Callable[[click.Context, click.Parameter, str], list[str]]
Banks = tuple[str, ...]

FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)
_TAKES = {".toml": "--plan", ".csv": "--roster", ".xlsx": "--roster"}


def completer(names: Callable[["Bank"], Iterable[str]]) -> Complete:
    def complete(context: click.Context, _: click.Parameter, start: str) -> list[str]:
        from srmdrill.bank import load_bank

        try:
            found = [*dict.fromkeys(names(load_bank(context.params.get("bank_dir"))))]
        except SrmdrillError:
            return []
        if [*(context.params.get("selectors") or ()), start][-3:-1] == ["trap", ":"]:
            # bash cuts a word at ":".
            found = [name.removeprefix("trap:") for name in found if name.startswith("trap:")]
        return [
            name for name in found if name.startswith(start) and re.fullmatch(r"[\w/:-]+", name)
        ]

    return complete


def selector_names(bank: "Bank") -> list[str]:
    from srmdrill.bank import selection

    return selection.selector_names(bank)


def _read_seed(_: click.Context, __: click.Parameter, text: str | None) -> int | str | None:
    if text is not None and (len(text) > 100 or not text.isprintable()):
        raise click.BadParameter("use a number or a word of up to 100 characters.")
    return int(text) if text and re.fullmatch(r"-?[0-9]{1,18}", text) else text


def _no_files(context: click.Context, _: click.Parameter, words: Sequence[str]) -> Sequence[str]:
    """Catch a file's name that was typed without its option. No selector has a dot."""
    known = {name for each in context.command.params for name in each.opts}
    for word in words:
        if (option := _TAKES.get(Path(word).suffix.lower())) in known:
            raise click.UsageError(f"{word} is a file, not a selector. Put {option} before it.")
    return words


bank = click.option(
    "--bank",
    "bank_dir",
    type=click.Path(file_okay=False),
    multiple=True,
    help="Use a bank of your own. Repeat it for several; ours is called builtin.",
)
selectors = click.argument(
    "selectors",
    nargs=-1,
    metavar="[SELECTOR]...",
    callback=_no_files,
    shell_complete=completer(selector_names),
)
question_id = click.argument("id", shell_complete=completer(list))
values = click.argument("values", nargs=-1, metavar="[NAME=VALUE]...")
seed = click.option(
    "--seed", metavar="S", callback=_read_seed, help="The same seed gives the same questions."
)
choice = click.option("--choice", is_flag=True, help="Offer five choices, A to E.")
plan = click.option(
    "--plan",
    "plan_file",
    type=FILE,
    help="The questions, their order and points; see `srmdrill plan`.",
)
key_file = click.argument("key_file", type=FILE, metavar="KEY.json")
roster = click.option(
    "--roster", type=FILE, help="The class and its ids, for sheets printed without names."
)
name_column = click.option(
    "--name-column",
    multiple=True,
    metavar="COLUMN",
    help="The column of names, by heading or letter. Repeat it for first and last names.",
)
id_column = click.option("--id-column", metavar="COLUMN", help="The column of ids.")
tab = click.option("--tab", metavar="NAME", help="The workbook's tab to read.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
force = click.option("--force", is_flag=True, help="Replace files that are already there.")

SELECTORS_HELP = (
    "A SELECTOR is a question (forward/to-size), a topic (forward), an area (trees), fit-counts, "
    "a section of the course (section:lasso) or a trap (trap:last-step); kind:concept, "
    "kind:calculation or a level (level:2) narrows the rest. "
    "With none, every exam topic is used. `srmdrill list` shows them."
)


def given_values(pairs: Iterable[str]) -> dict[str, str]:
    given: dict[str, str] = {}
    for pair in pairs:
        name, sign, value = pair.partition("=")
        if not sign or not name:
            raise SrmdrillError(f"Write {pair[:40]!r} as NAME=VALUE with no spaces, as in p=10.")
        if given.setdefault(name, value) != value:
            raise SrmdrillError(f"{name} is given twice. Keep one value.")
    return given


def command_line(bank_dir: Banks | None) -> Callable[..., str]:
    """Spell out a command that the user could run next, on the same bank."""
    own = [word for each in bank_dir or () for word in ("--bank", each)]
    return lambda *words: spelled(["srmdrill", *words, *own])
