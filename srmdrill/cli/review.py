import click

from srmdrill.base.errors import SrmdrillError
from srmdrill.cli import options


@click.command("review")
@click.argument("number", required=False, type=click.IntRange(1))
@click.option("--bookmarks", is_flag=True, help="Your bookmarks, in place of your misses.")
@click.option("--paper", type=click.IntRange(1), help="A mock exam, by its number in `progress`.")
@click.option("--again", is_flag=True, help="Answer question NUMBER again.")
@click.option("--all", "whole", is_flag=True, help="List every one, not only the latest 50.")
@options.bank
def command(
    number: int | None,
    bookmarks: bool,
    paper: int | None,
    again: bool,
    whole: bool,
    bank_dir: options.Banks,
) -> None:
    """Reopen your misses, just as they were asked.

    It lists the latest, and opens them one at a time. NUMBER shows just that one.
    """
    from srmdrill.bank import load_bank
    from srmdrill.study import history
    from srmdrill.study.quiz import QuizState
    from srmdrill.terminal.quiz import TerminalQuiz
    from srmdrill.terminal.review import check_number, review_paper, review_past
    from srmdrill.terminal.tools import Tools

    if again and (paper or not number):
        raise SrmdrillError("--again asks one miss or bookmark. Give its NUMBER, and no --paper.")
    tools = Tools(load_bank(bank_dir), options.command_line(bank_dir))
    study = tools.study
    if paper:
        names = [*history.paper_scores(study.store)]
        if paper > len(names):
            listing = tools.command_line("progress")
            raise SrmdrillError(f"There is no paper {paper}. Your papers are listed by: {listing}")
        review_paper(tools, study.exam(names[paper - 1]).machine, number)
        return
    which: history.Which = "bookmarks" if bookmarks else "misses"
    past = history.past_questions(study.store, which)
    if again and number:
        check_number(number, len(past))
        state = QuizState(second_tries=tools.console.interactive)
        TerminalQuiz(tools, study.ask_again(state, [past[number - 1]])).run()
    else:
        review_past(tools, which, past, number, whole=whole)
