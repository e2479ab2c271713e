"""The `export` command writes a file for an LMS, or flashcards for Anki."""

from pathlib import Path

import click
from click.core import ParameterSource

from srmdrill.cli import options
from srmdrill.cli.streams import progress_bar, tell

_SUFFIXES = {"moodle": ".xml", "canvas": ".zip", "anki": ".apkg"}
_FOR_QUESTIONS = ("plan_file", "variants", "choice", "seed")


@click.command("export", epilog=options.SELECTORS_HELP)
@click.argument("system", type=click.Choice(list(_SUFFIXES), False))
@options.selectors
@options.plan
@click.option(
    "--variants",
    type=click.IntRange(1, 10_000),
    default=20,
    show_default=True,
    help="How many variants of each family.",
)
@click.option(
    "--title",
    help="The Canvas quiz, Moodle category or Anki deck.  [default: the plan's, or srmdrill]",
)
@options.choice
@options.seed
@options.force
@options.bank
@click.option(
    "-o",
    "--output",
    type=options.NEW_FILE,
    required=True,
    help="The file to write: .xml for Moodle, .zip for Canvas, .apkg for Anki.",
)
def command(
    system: str,
    selectors: tuple[str, ...],
    plan_file: Path | None,
    variants: int,
    title: str | None,
    choice: bool,
    seed: int | str | None,
    force: bool,
    bank_dir: options.Banks,
    output: Path,
) -> None:
    """Export pools of questions to Moodle or Canvas, or flashcards to Anki."""
    from srmdrill.bank import load_bank
    from srmdrill.bank.plan import read_plan
    from srmdrill.bank.selection import new_seed
    from srmdrill.base.phrases import counted
    from srmdrill.lms import export
    from srmdrill.lms.files import parts_of

    suffix = output.suffix.lower()
    if suffix != _SUFFIXES[system] and (system == "anki" or suffix in _SUFFIXES.values()):
        raise click.UsageError(f"For {system.title()}, end the file's name in {_SUFFIXES[system]}.")
    if system == "anki":
        from srmdrill.lms.anki import export_cards

        _refuse_question_options(click.get_current_context())
        count = export_cards(load_bank(bank_dir), output, selectors, title=title, force=force)
        tell(f"Wrote {counted(count, 'card')} to {output}. In Anki, choose File > Import.")
        return
    bank, seed = load_bank(bank_dir), new_seed() if seed is None else seed
    plan = read_plan(plan_file) if plan_file else None
    with progress_bar("Pools") as advance:
        sizes = export(
            bank,
            system,
            output,
            selectors,
            plan=plan,
            title=title,
            variants=variants,
            seed=seed,
            choice=choice,
            force=force,
            advance=advance,
        )
    for id, size in sizes.items():
        if size < variants:
            tell(f"{id} has only {size} different variants, fewer than the {variants} asked for.")
    tell(f"Wrote {counted(sum(sizes.values()), 'question')} to {output} with seed {seed}.")
    if parts := parts_of(output):
        tell(
            f"That is a lot for Moodle to import at once, so the same questions are also in "
            f"{len(parts)} parts.\nImport each of these instead: {parts[0]} to {parts[-1].name}"
        )
    if plan and system == "canvas":
        tell(
            "Students will see no answers or solutions until you edit the quiz and tick\n"
            '"Let Students See Their Quiz Responses".'
        )
    if plan and system == "moodle":
        tell(
            "In the quiz, type in the points that each category names, and set the Review\n"
            "options: by default, Moodle shows answers and solutions after an attempt."
        )
    if (plan and plan.tables) or any(bank[name.split()[-1]].needs_tables for name in sizes):
        tell("Students need the exam's tables. To post them: srmdrill tables -o tables.pdf")


def _refuse_question_options(context: click.Context) -> None:
    for option in context.command.params:
        name = option.name or ""
        if name in _FOR_QUESTIONS and context.get_parameter_source(name) != ParameterSource.DEFAULT:
            raise click.UsageError(f"{option.opts[0]} is for Moodle and Canvas. Leave it out.")
