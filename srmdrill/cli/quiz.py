import click

from srmdrill.base.errors import SrmdrillError
from srmdrill.cli import options


@click.command("quiz", epilog=options.SELECTORS_HELP)
@options.selectors
@click.option(
    "-n", type=click.IntRange(1, 500), help="How many questions.  [default: 10; exam: 35]"
)
@options.seed
@options.choice
@click.option("--exam", is_flag=True, help="Sit a timed paper, with feedback only at the end.")
@click.option(
    "--extra-time",
    type=click.IntRange(0, 200),
    default=0,
    metavar="PERCENT",
    help="Add this much to a mock exam's time: 50 is time and a half.",
)
@click.option("--resume", is_flag=True, help="Take up the saved paper, without being asked.")
@click.option("--misses", is_flag=True, help="Ask your latest misses again, just as they were.")
@click.option("--bookmarks", is_flag=True, help="Ask all your bookmarked questions again.")
@click.option(
    "--placement", is_flag=True, help="Find the chapters of the course that you can skip."
)
@click.option("--no-record", is_flag=True, help="Practise without recording any answer.")
@options.bank
def command(
    selectors: tuple[str, ...],
    n: int | None,
    seed: int | str | None,
    choice: bool,
    exam: bool,
    extra_time: int,
    resume: bool,
    misses: bool,
    bookmarks: bool,
    placement: bool,
    no_record: bool,
    bank_dir: options.Banks,
) -> None:
    """Ask questions, and name each mistake.

    It asks what is due, then where most marks are to be won. With --seed, nothing adapts. With
    piped input it reads one answer per line and gives one try each.
    """
    from srmdrill.bank import load_bank
    from srmdrill.bank.blueprint import MAX_ASKED
    from srmdrill.study.history import past_questions
    from srmdrill.study.quiz import QuizState
    from srmdrill.terminal.exam import TerminalExam, choose_paper
    from srmdrill.terminal.quiz import TerminalQuiz
    from srmdrill.terminal.tools import Tools

    if (exam or resume) + misses + bookmarks + placement > 1:
        raise SrmdrillError("Choose one of --exam, --misses, --bookmarks and --placement.")
    if placement and (n or seed is not None):
        raise SrmdrillError("A placement quiz chooses its own questions. Leave out -n and --seed.")
    if extra_time and (resume or not exam):
        raise SrmdrillError("Extra time is given when a paper is set. Use it with --exam alone.")
    tools = Tools(load_bank(bank_dir), options.command_line(bank_dir), recording=not no_record)
    study = tools.study
    if resume:
        if not (saved := study.saved_exam()):
            raise SrmdrillError(
                f"No paper is saved. Start one with: {tools.command_line('quiz', '--exam')}"
            )
        TerminalExam(tools, saved).run()
    elif exam:
        if paper := choose_paper(tools, selectors, n, seed, extra_time):
            TerminalExam(tools, paper).run()
    elif not (total := n or (MAX_ASKED if bookmarks else study.quiz_length(selectors))):
        if study.recording:
            study.mark_read(study.section_alone(selectors))
        tools.console.note("That section has no questions to try just now.")
        tools.show_next(QuizState())
    else:
        state = QuizState(selectors=selectors, total=total, seed=seed, choice=choice)
        state.second_tries = tools.console.interactive
        if misses or bookmarks:
            past = past_questions(study.store, "misses" if misses else "bookmarks")
            sitting = study.ask_again(state, past)
        elif placement:
            sitting = study.placement_quiz(state)
        else:
            sitting = study.new_quiz(state)
        TerminalQuiz(tools, sitting).run()
