import click


@click.command("site")
def command() -> None:
    """Write the study site as static files."""
