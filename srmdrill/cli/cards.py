"""The `cards` command goes through the day's flashcards."""

import click

from srmdrill.cli import options


@click.command("cards", epilog=options.SELECTORS_HELP)
@options.selectors
@click.option(
    "--new",
    type=click.IntRange(min=0),
    metavar="N",
    help="How many new cards to begin today, in all.  [default: 20]",
)
@options.bank
def command(selectors: tuple[str, ...], new: int | None, bank_dir: options.Banks) -> None:
    """Recall formulas and ideas from flashcards.

    Those that are due come first, and then new ones. You rate yourself, so cards do not count
    toward readiness.
    """
    from srmdrill.bank import load_bank
    from srmdrill.study.cards import NEW_A_DAY, Deck
    from srmdrill.study.service import StudyService
    from srmdrill.terminal.cards import study_cards

    bank = load_bank(bank_dir)
    deck = Deck(StudyService(bank, None), selectors, NEW_A_DAY if new is None else new)
    study_cards(bank, deck, options.command_line(bank_dir))
