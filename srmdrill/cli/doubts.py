import click


@click.command("doubts")
def command() -> None:
    """List the questions that you doubted."""
