"""The `enter` command records a mock exam that was sat on paper."""

import sys
from pathlib import Path

import click

from srmdrill.base.errors import SrmdrillError
from srmdrill.cli import options
from srmdrill.cli.streams import tell


@click.command("enter")
@options.key_file
@click.argument("given", nargs=-1, required=True, metavar="LETTERS|PHOTO...")
@click.option("--sheet", metavar="CODE", help="The sheet that you sat, if the key has several.")
@click.option(
    "--answer",
    multiple=True,
    metavar="Q3=ANSWER",
    help="Give one answer, in place of its letter or its mark. Q3= is a blank.",
)
@options.bank
def command(
    key_file: Path,
    given: tuple[str, ...],
    sheet: str | None,
    answer: tuple[str, ...],
    bank_dir: options.Banks,
) -> None:
    """Enter a mock exam that you sat on paper, so that it counts.

    Print one with `srmdrill worksheet --exam --bubbles -o mock`. Then give your letters in order,
    as in ABDCE CA.BB with a dot for a blank, or a photo of your answer page.
    """
    from srmdrill.bank import load_bank
    from srmdrill.paper.keyfile import read_key
    from srmdrill.scanning.entry import entry_of
    from srmdrill.terminal.review import review_paper
    from srmdrill.terminal.tools import Tools

    key = read_key(key_file)
    sat = entry_of(key, given, sheet).corrected(answer)
    questions, answers = key.shown(sat.sheet), [each.text for each in sat.readings]
    doubts = {i: each.doubt for i, each in enumerate(sat.readings, 1) if each.doubt}
    if doubts and not sys.stdin.isatty():
        listed = "; ".join(f"Q{i} ({doubt})" for i, doubt in doubts.items())
        raise SrmdrillError(
            f"Nothing was entered, since these are in doubt: {listed}. Take another photo, or say "
            f"what you meant, as in --answer Q{min(doubts)}=B."
        )
    for i, doubt in doubts.items():
        while True:
            prompt = f"Q{i} is in doubt ({doubt}). Your answer, or a dot for none"
            typed = answers[i - 1] = click.prompt(prompt).strip().removesuffix(".")
            if not typed or (grade := questions[i - 1].grade(typed)).verdict != "unreadable":
                break
            tell(grade.feedback)
    tools = Tools(load_bank(bank_dir), options.command_line(bank_dir), recording=True)
    asked = [x for x in tools.study.bank.areas if any(x == each.area for each in questions)]
    # A paper on part of the syllabus is not compared with whole ones.
    selectors = asked if len(asked) < len(tools.study.bank.areas) else ()
    review_paper(tools, tools.study.enter_exam(questions, answers, selectors).machine)
