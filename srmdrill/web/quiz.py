"""These pages run a quiz."""

from flask import Blueprint, request
from werkzeug import Response

from srmdrill.bank.lesson import traps_of
from srmdrill.bank.selection import SECTION
from srmdrill.base.errors import Unreadable
from srmdrill.study.commands import command
from srmdrill.study.progress import leads_on, progress
from srmdrill.study.quiz import Quiz, QuizState
from srmdrill.study.sections import by_chapter
from srmdrill.study.service import Sitting
from srmdrill.study.views import QUIZ_LENGTH, kind_of, verdict
from srmdrill.web.site import count, see, selectors, site

_TYPED_COMMANDS = {
    "hint": "Enter shows a hint.",
    "skip": "Enter gives this question up, and shows its solution.",
    "quit": "Enter stops the quiz.",
}

pages = Blueprint("quiz", __name__, url_prefix="/quiz")


@pages.get("/")
def choose(problem: str = "") -> str:
    traps = {topic: traps_of(site.bank, topic) for topic in site.bank.topics}
    lately = {name for name, trap in site.study.learner().traps.items() if any(trap.latest)}
    caught = [*dict.fromkeys(x for names in traps.values() for x in names if x in lately)]
    return site.render(
        "choose",
        traps=traps,
        caught=caught,
        n=QUIZ_LENGTH,
        following=site.study.is_following(),
        problem=problem,
    )


@pages.post("/")
def start() -> Response:
    total = count("n") or site.study.quiz_length(selectors()) or QUIZ_LENGTH
    state = QuizState(selectors=selectors(), total=total, choice="choice" in request.form)
    return begin(site.study.new_quiz(state))


@pages.post("/section/<name>")
def section(name: str) -> Response:
    """Count a section as read and go on to its questions, or else count it as unread."""
    study, chosen = site.study, (SECTION + name,)
    study.mark_read(name, "unread" not in request.form)
    if "unread" in request.form:
        return see("lessons.read", name=name)
    if total := study.quiz_length(chosen):
        return begin(study.new_quiz(QuizState(selectors=chosen, total=total)))
    return see("progress.home")


@pages.post("/placement")
def placement() -> Response:
    return begin(site.study.placement_quiz(QuizState(selectors=selectors())))


def begin(sitting: Sitting[Quiz]) -> Response:
    sitting.save()
    return see("quiz.question", name=sitting.name, number=1)


@pages.get("/<name>/<int:number>")
def question(name: str, number: int) -> str:
    quiz = site.study.quiz(name).machine
    turn, posed = quiz.turn(number), quiz.posed(number)
    typed, why = site.unmarked.pop(request.path, ("", ""))
    return site.render(
        "quiz",
        name=name,
        state=quiz.state,
        number=number,
        posed=posed,
        next_try=quiz.next_try(number),
        hints=posed.typeset.hints[: turn.hints],
        verdicts=[verdict(posed, each.grade) for each in turn.tries],
        explanation=quiz.explanation(number),
        members=kind_of(posed).members,
        bookmarked=site.study.is_bookmarked(turn),
        typed=typed,
        unmarked=why,
    )


def _typed_command(quiz: Quiz, number: int, typed: str) -> str:
    name, _ = command(typed, quiz.posed(number))
    return name if name in _TYPED_COMMANDS else ""


@pages.post("/<name>/<int:number>")
def act(name: str, number: int) -> Response:
    sitting, form = site.study.quiz(name), request.form
    quiz, typed = sitting.machine, form.get("typed", "").strip()
    pressed = next(
        (each for each in ("bookmark", "hint", "skip", "find", "next") if each in form), ""
    )
    match pressed or _typed_command(quiz, number, typed):
        case "bookmark":
            site.bookmark(quiz.turn(number))
        case "hint":
            hint = sitting.do(Quiz.hint, number, count("hint") or quiz.turn(number).hints + 1)
            why = "" if hint else "There are no more hints."
            site.unmarked[request.path] = typed if pressed else "", why
        case "skip":
            sitting.do(Quiz.skip, number)
        case "find":
            sitting.do(Quiz.skip, number)
            return see(".question", name=name, number=number, find="")
        case "next" if number < quiz.state.total:
            sitting.do(Quiz.advance, number)
            number = min(number + 1, len(quiz.state.turns))
        case "next" | "quit":
            return see(".summary", name=name)
        case _:
            _answer(sitting, number, count("try") or 0, typed)
    return see(".question", name=name, number=number)


def _answer(sitting: Sitting[Quiz], number: int, try_number: int, typed: str) -> None:
    reply = sitting.do(Quiz.answer, number, try_number, typed)
    tried = [each.attempt.typed for each in sitting.machine.turn(number).tries]
    if reply.verdict and reply.status == "refused":
        site.unmarked[request.path] = typed, reply.verdict.feedback
    elif typed not in tried:
        why = f"Another tab or click used that try before {typed} came."
        site.unmarked[request.path] = typed, why


@pages.post("/<name>/<int:number>/reading")
def reading(name: str, number: int) -> dict[str, str]:
    """Say how an answer would be read, with no verdict."""
    quiz, typed = site.study.quiz(name).machine, request.form["typed"].strip()
    if typed_command := _typed_command(quiz, number, typed):
        return {"command": _TYPED_COMMANDS[typed_command]}
    try:
        return {"value": kind_of(quiz.posed(number)).read(typed).value}
    except Unreadable as error:
        return {"problem": str(error)}


@pages.get("/<name>/summary")
def summary(name: str) -> str:
    quiz = site.study.quiz(name).machine
    state = quiz.state
    onward = leads_on(site.study, state)
    return site.render(
        "summary",
        study=site.study,
        name=name,
        state=state,
        summary=quiz.summary(site.study.hidden()),
        report=progress(site.study, reading=state.is_placement) if onward else None,
        placed=by_chapter(site.bank, state.placed),
    )
