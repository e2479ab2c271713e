import click


@click.command("scan")
def command() -> None:
    """Read scanned answer pages."""
