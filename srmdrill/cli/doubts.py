import click

from srmdrill.base.errors import SrmdrillError
from srmdrill.cli import options
from srmdrill.cli.streams import print_json, tell


@click.command("doubts")
@click.argument("number", required=False, type=click.IntRange(1))
@click.option("--hide", is_flag=True, help="Stop asking that question's family, or its ideas.")
@click.option("--undo", is_flag=True, help="Withdraw that doubt, and ask again what it hid.")
@options.as_json
@options.bank
def command(
    number: int | None, hide: bool, undo: bool, as_json: bool, bank_dir: options.Banks
) -> None:
    """List the questions that you doubted.

    NUMBER gives a few lines to paste anywhere, which reproduce that question. To raise a doubt,
    type `doubt` at any question.
    """
    from msgspec.structs import asdict

    from srmdrill.bank import load_bank
    from srmdrill.study.doubts import hideable, report
    from srmdrill.study.memory import study_date
    from srmdrill.study.service import StudyService
    from srmdrill.terminal.console import Console

    if (hide or undo) and (not number or hide == undo):
        raise SrmdrillError("Give a doubt's NUMBER, and either --hide or --undo.")
    study, command_line = StudyService(load_bank(bank_dir), None), options.command_line(bank_dir)
    doubts = study.doubts()
    if number and number > len(doubts):
        raise SrmdrillError(
            f"There is no doubt {number}. They are listed by: {command_line('doubts')}"
        )
    shown = [doubts[number - 1]] if number else doubts
    if undo:
        study.withdraw(shown[0].ticket)
        tell(f"Your doubt about {shown[0].family} is withdrawn.")
    elif hide:
        subjects = hideable(study.store.question(shown[0].ticket)).values()
        tell(f"Hidden: {', '.join(study.doubt(shown[0].ticket, shown[0].note, subjects).hidden)}")
    elif as_json:
        print_json([asdict(x) | {"report": report(study.store, x, command_line)} for x in shown])
    elif number:
        Console().show("doubt", report=report(study.store, shown[0], command_line), news="")
    else:
        Console().show("doubts", doubts=doubts, date=study_date, command_line=command_line)
