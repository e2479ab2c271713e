"""These commands list, solve, grade, generate and check a bank's questions."""

from pathlib import Path

import click

from srmdrill.base.errors import SrmdrillError
from srmdrill.cli import options
from srmdrill.cli.streams import print_json, progress_bar


@click.command("list")
@options.as_json
@options.bank
def listing(as_json: bool, bank_dir: options.Banks) -> None:
    """List the families of questions."""
    from srmdrill.bank import load_bank

    bank = load_bank(bank_dir)
    if as_json:
        print_json(
            [
                {
                    "id": id,
                    "title": (spec := bank.spec(id)).title,
                    "area": bank.area_of(id),
                    "concept": bank.is_concept(id),
                    "parameters": spec.visible,
                    "traps": list(spec.traps),
                }
                for id in bank
            ]
        )
    else:
        from srmdrill.terminal.screen import Screen

        Screen().show("list", bank=bank)


@click.command("solve")
@options.question_id
@options.values
@options.as_json
@options.seed
@options.choice
@options.bank
def solve(
    id: str,
    values: tuple[str, ...],
    as_json: bool,
    seed: int | str | None,
    choice: bool,
    bank_dir: options.Banks,
) -> None:
    """Show one question with its answer, working and traps.

    Values that are left out are drawn. For example: srmdrill solve forward/to-size p=10 q=4
    """
    from srmdrill.bank import load_bank
    from srmdrill.study.sections import sections_teaching
    from srmdrill.terminal.screen import Screen

    bank = load_bank(bank_dir)
    question, given = bank[id], options.given_values(values)
    complete = seed is None and given.keys() >= set(question.deciding)
    variant = question.draw(0 if complete else seed, given=given, choice=choice)
    if as_json:
        print_json(variant.summary)
    else:
        record, command_line = variant.record, options.command_line(bank_dir)
        sections = sections_teaching(bank, record)
        Screen().show(
            "solved", variant=variant, record=record, sections=sections, command_line=command_line
        )


@click.command("grade")
@options.question_id
@options.values
@click.option("--answer", required=True, help="The answer, as a learner would type it.")
@options.as_json
@options.bank
def grade(
    id: str, values: tuple[str, ...], answer: str, as_json: bool, bank_dir: options.Banks
) -> None:
    """Grade one answer.

    For example: srmdrill grade forward/to-size p=10 q=4 count_start=0 --answer 35
    """
    from srmdrill.bank import load_bank
    from srmdrill.terminal.screen import Screen

    question, given = load_bank(bank_dir)[id], options.given_values(values)
    variant = question.draw(0, given=given)
    if missing := [name for name in question.deciding if name not in given]:
        raise SrmdrillError(
            f"The answer needs more values. Add {' '.join(f'{x}=...' for x in missing)}"
        )
    grade = variant.grade(answer)
    if as_json:
        print_json(grade)
    elif grade.verdict == "unreadable":
        Screen().show("unreadable", grade=grade)
    else:
        Screen().show("verdict", grade=grade, tries=1, allowed=1, working="")


@click.command("generate", epilog=options.SELECTORS_HELP)
@options.selectors
@click.option("-n", type=click.IntRange(1, 10**9), help="How many.  [default: 10; exam: 35]")
@options.seed
@options.choice
@click.option("--exam", is_flag=True, help="The paper that `quiz --exam` sets.")
@options.bank
def generate(
    selectors: tuple[str, ...],
    n: int | None,
    seed: int | str | None,
    choice: bool,
    exam: bool,
    bank_dir: options.Banks,
) -> None:
    """Print variants as JSON, one on each line."""
    from srmdrill.bank import load_bank
    from srmdrill.bank.selection import summaries

    bank = load_bank(bank_dir)
    if exam:
        from srmdrill.bank.mock import exam_paper

        for variant in exam_paper(bank, selectors, n, seed):
            print_json(variant.summary)
    else:
        for summary in summaries(bank, selectors, n or 10, seed, choice):
            print_json(summary)


@click.command("check", epilog=options.SELECTORS_HELP)
@click.argument("words", nargs=-1, metavar="[DIR] [SELECTOR]...")
@options.bank
def check(words: tuple[str, ...], bank_dir: options.Banks) -> None:
    """Check a bank for faults, or just the questions selected.

    It exits with 1 if there are any. With no DIR, it checks the built-in bank.
    """
    from srmdrill.bank import load_bank
    from srmdrill.bank.checking import check_bank
    from srmdrill.bank.selection import select
    from srmdrill.terminal.screen import Screen

    folders = words[:1] if words and Path(words[0]).is_dir() else ()
    bank, selectors = load_bank([*folders, *bank_dir]), words[len(folders) :]
    questions = len(select(bank, selectors) if selectors else bank)
    with progress_bar("Checking", hidden=questions <= 5) as advance:
        faults = check_bank(bank, lambda steps: advance(steps, questions), selectors)
    Screen().show("faults", faults=faults, questions=questions)
    if faults:
        raise SystemExit(1)
