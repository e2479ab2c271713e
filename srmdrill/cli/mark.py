"""The `mark` command marks a class."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from srmdrill.cli import options
from srmdrill.cli.streams import print_json, tell


def _question_numbers(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> set[int]:
    try:
        return {int(each.strip().lstrip("Qq")) for text in texts for each in text.split(",")}
    except ValueError:
        raise click.BadParameter("name a question by its number, as in 3 or Q3.") from None


@click.command("mark")
@options.key_file
@click.argument("responses", type=options.FILE, nargs=-1)
@click.option(
    "-o",
    "--output",
    type=options.FOLDER,
    help="Add to the marks in this folder, and write its gradebooks, feedback and report.",
)
@click.option(
    "--replace",
    type=options.FILE,
    multiple=True,
    help="Mark this file in place of the rows that were last marked from it.",
)
@options.roster
@click.option(
    "--drop", multiple=True, metavar="Q3", callback=_question_numbers, help="Leave a question out."
)
@click.option(
    "--credit",
    multiple=True,
    metavar="Q3[:WHAT[=POINTS]]",
    help="Give everyone a question's points, or only those with one wrong answer or trap.",
)
@click.option("--give", multiple=True, metavar="WHO:Q3=POINTS", help="Give a mark by hand.")
@click.option(
    "--give-from",
    type=options.FILE,
    multiple=True,
    help='Give the marks in this table, from columns headed like "Q3 points".',
)
@click.option(
    "--return-to",
    type=options.FILE,
    multiple=True,
    help="Bundle the feedback for this Moodle grading worksheet or Canvas submissions.zip.",
)
@click.option(
    "--assign", multiple=True, metavar="ROW=WHO", help="Say whose a row is, or that it is new."
)
@click.option("--remove", multiple=True, metavar="ROW", help="Leave a row out.")
@click.option(
    "--deadline",
    metavar="TIME",
    help='As in "2027-03-05 17:00", or with a zone such as EST after it. A later row does not '
    "replace one that was on time.",
)
@click.option(
    "--undo",
    multiple=True,
    metavar="DECISION",
    help="Take one back: Q3, Q3:WHAT, WHO:Q3, ROW, deadline or return-to.",
)
@click.option(
    "--keep",
    type=click.Choice(["first", "last"], False),
    help="Which of a student's repeated submissions counts: the last, until you say.",
)
@options.name_column
@options.id_column
@options.tab
@click.option("--code-column", metavar="COLUMN", help="The column of sheet codes.")
@click.option(
    "--answer-column",
    multiple=True,
    metavar="COLUMN",
    help="The column of each answer, in order. Repeat it, or give a range such as D:M.",
)
@click.option(
    "--date-order",
    type=click.Choice(["dmy", "mdy"], False),
    help="Whether a time such as 1/5/2027 puts the day or the month first.",
)
@click.option("--trust-key", is_flag=True, help="Mark answers that seem to be for another key.")
@options.as_json
@options.force
@options.bank
def command(
    key_file: Path,
    responses: tuple[Path, ...],
    output: Path | None,
    name_column: tuple[str, ...],
    id_column: str | None,
    tab: str | None,
    code_column: str | None,
    answer_column: tuple[str, ...],
    date_order: str | None,
    trust_key: bool,
    as_json: bool,
    force: bool,
    bank_dir: options.Banks,
    **decided: Any,
) -> None:
    """Mark a class from tables of typed answers.

    Each of RESPONSES is a CSV file or a workbook with the columns name, code, Q1, Q2, ..., or an
    export from an LMS, a form or a scanner. A folder given with -o keeps every row and decision, so
    late or corrected files can be marked into it. Rows are only added, unless you --replace their
    file.

    WHO is a name, id, e-mail or sheet code. ROW is "row 7", or "row 7 of late.csv". WHAT is a
    trap or an answer; where sheets differ, write an answer as WHO:Q3:ANSWER.
    """
    from srmdrill.base.files import locked
    from srmdrill.base.phrases import counted
    from srmdrill.marking.analysis import Analysis
    from srmdrill.marking.delivery import bundle_name
    from srmdrill.marking.folder import MarksFolder
    from srmdrill.marking.ledger import new_ledger
    from srmdrill.marking.lessons import Lessons
    from srmdrill.marking.marks import update
    from srmdrill.marking.options import Options
    from srmdrill.marking.reports import reports
    from srmdrill.paper.keyfile import read_key
    from srmdrill.tables.table import Named
    from srmdrill.terminal.screen import Screen

    named = Named(name_column, id_column, code_column, answer_column, tab, date_order)
    key, given = read_key(key_file), Options(**decided)
    if given.return_to and not output:
        raise click.UsageError("--return-to writes a bundle, so give its folder with -o.")
    lessons = Lessons(key, key_file.parent, bank_dir)
    with locked(output) if output else nullcontext():
        folder = MarksFolder(output, key, force=force) if output else None
        ledger = folder.ledger if folder else new_ledger(key)
        if not (responses or given.replace or ledger.rows):
            raise click.UsageError(
                "Give a file of responses, or with -o a folder that holds marks."
            )
        marks = update(
            key, ledger, responses, given, folder=output or Path(), named=named, trust_key=trust_key
        )
        analysis = Analysis(marks) if folder or not as_json else None
        copies = (
            folder.write(reports(marks, analysis, lessons, folder.path))
            if folder and analysis
            else []
        )
    if as_json:
        print_json(marks.as_json())
        for each in marks.files:
            tell(" ".join([each.summary, *each.changes]))
        if marks.changes:
            tell(f"{len(marks.changes):,} changed: see 'changes' in the JSON.")
        if marks.problems:
            tell(f"{len(marks.problems):,} to check: see 'problems' in the JSON.")
    else:
        Screen().show("marks", marks=marks, analysis=analysis, lessons=lessons)
    if output:
        tell(f"Wrote the gradebooks, report.html and feedback/ in {output}.")
        for lms, files in marks.delivery.files.items():
            tell(f"Upload {output / bundle_name(lms)}, for {counted(len(files), 'student')}.")
    if copies:
        more = f", and {len(copies) - 1:,} more like it" if copies[1:] else ""
        tell(f"Kept what was there as {copies[0]}{more}.")
