import click


@click.command("cards")
def command() -> None:
    """Go through flashcards."""
