from pathlib import Path

import click

from srmdrill.cli import options
from srmdrill.cli.streams import tell


@click.command("site")
@click.argument("folder", metavar="DIR", type=options.FOLDER)
@click.option(
    "--parts",
    type=options.FOLDER,
    help="Take Pyodide and the wheels from this folder, and fetch into it any that it lacks.",
)
@options.bank
@options.force
def command(folder: Path, parts: Path | None, bank_dir: options.Banks, force: bool) -> None:
    """Write the study site as static files.

    Any web host can serve them. The site runs in the browser, on a phone too, works offline after
    the first visit, and keeps progress on the device. Writing it needs Node.js.
    """
    from platformdirs import user_cache_path

    from srmdrill.bank import load_bank
    from srmdrill.site.build import write_site

    bank, store = load_bank(bank_dir), parts or user_cache_path("srmdrill", appauthor=False)
    size = write_site(bank, folder, store, force=force, tell=tell)
    click.echo(f"Wrote the site to {folder}. A device downloads {size / 1e6:.1f} MB, once.")
    tell("Put that folder on any host with https. To try it, run this in it: python -m http.server")
    if any(each.identity != "built-in" for each in bank.folders):
        tell(
            "Anyone who can open the site can read your bank's questions, answers and solutions. "
            "Publish none that you will use for marks."
        )
