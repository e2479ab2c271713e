from contextlib import suppress
from pathlib import Path

import click

from srmdrill.base.errors import ProgressUnavailable, SrmdrillError
from srmdrill.cli import options
from srmdrill.cli.streams import print_json, tell


@click.command("progress")
@options.as_json
@click.option("--export", type=options.NEW_FILE, help="Save every answer as CSV.")
@click.option("--backup", type=options.NEW_FILE, help="Save all of your progress in one file.")
@click.option("--merge", type=options.FILE, help="Add a backup to the progress kept here.")
@options.force
@click.option(
    "--reset", is_flag=True, help="Forget all of this bank's progress, after a confirmation."
)
@click.option(
    "--exam-date",
    metavar="YYYY-MM-DD",
    help="Plan your days up to this date, or `none` to stop.",
)
@click.option("--hours", type=float, help="The hours a week that you have.  [default: 14]")
@click.option("--plan", is_flag=True, help="List the plan's weeks.")
@click.option(
    "--course/--no-course",
    default=None,
    help="Follow the course, or be asked the whole syllabus with no reading.",
)
@click.option("--read", metavar="SECTION", multiple=True, help="Count a section as read.")
@click.option("--unread", metavar="SECTION", multiple=True, help="Count a section as unread.")
@click.option("--all", "whole", is_flag=True, help="List every topic, trap and missed idea.")
@options.bank
def command(
    as_json: bool,
    export: Path | None,
    backup: Path | None,
    merge: Path | None,
    force: bool,
    reset: bool,
    exam_date: str | None,
    hours: float | None,
    plan: bool,
    course: bool | None,
    read: tuple[str, ...],
    unread: tuple[str, ...],
    whole: bool,
    bank_dir: options.Banks,
) -> None:
    """Show how ready you are, your mistakes and what to do next."""
    from srmdrill.bank import load_bank
    from srmdrill.base.files import write_files
    from srmdrill.study import backup as backups
    from srmdrill.study.attempt import log_csv
    from srmdrill.study.progress import progress
    from srmdrill.study.service import StudyService
    from srmdrill.terminal.tools import Tools

    bank, command_line = load_bank(bank_dir), options.command_line(bank_dir)
    study = StudyService(bank, None)
    store = study.store
    store.database.verify()
    for path in filter(None, (export, backup)):
        if path.resolve() == store.database.path.resolve():
            raise SrmdrillError(f"{path} is your progress file itself. Choose another name.")
    if merge:
        with merge.open("rb") as file:
            tell(backups.merge(store, file, str(merge)).message)
    learner = study.learner()
    for section in (*read, *unread):
        study.mark_read(section, section in read)
    if hours is not None:
        study.set_hours(hours)
    if exam_date:
        study.set_exam_date(exam_date)
    if course is not None:
        study.set_course(course)
    if export:
        write_files(export.parent, {export.name: log_csv(store.attempts())}, replace=force)
        tell(f"Wrote {learner.attempts:,} answers to {export}.")
    if backup:
        write_files(backup.parent, {backup.name: backups.packed(store)}, replace=force)
        with suppress(ProgressUnavailable):  # A backup is most wanted when the disk is full.
            study.note_backup()
        tell(f"Wrote all of your progress to {backup}.")
    if reset:
        click.confirm(
            f"Forget all {learner.attempts:,} answers, and the rest of your progress, for good?",
            abort=True,
            err=True,
        )
        store.reset()
        tell("Progress is reset.")
    if not (export or reset) and (as_json or not (backup or merge)):
        report = progress(study, command_line)
        has_weeks = bool(report.plan and report.plan.course)
        if as_json:
            print_json(report)
        elif plan and not has_weeks:
            raise SrmdrillError(
                "A plan by weeks needs a bank's course, turned on, and an exam that is still to "
                "come. Give --exam-date YYYY-MM-DD, and --course if you turned it off."
            )
        else:
            layout = (
                "plan" if has_weeks and (plan or hours or exam_date) and not whole else "progress"
            )
            Tools(bank, command_line).show_result(layout, report=report, whole=whole)
