"""These words can be typed in place of an answer."""

import re
from collections.abc import Iterable

from srmdrill.grading.record import Record

_COMMANDS = {
    "hint": (r"hint|h", "the next hint"),
    "skip": (r"skip|s", "give this question up, and see its solution"),
    "why": (r"why", "the solution of the question just answered"),
    "find": (r"find(?: my mistake| it)?", "go through the stages, to find your mistake"),
    "next": (r"next", "the next question"),
    "back": (r"back", "the question before"),
    "go": (r"go(?: ?to)? ?([0-9]{1,4})?", "question N"),
    "clear": (r"clear", "take this question's answer back"),
    "flag": (r"(?:un)?flag", "flag this question, or take its flag off"),
    "list": (r"list", "what is answered, flagged and blank"),
    "time": (r"time", "the time left"),
    "calc": (
        r"calc(?:ulate|ulator)?\b ?(.*)",
        "work out SUM, or list your sums; ans is the last result",
    ),
    "tables": (r"tables?(?: (.*))?", "the normal, t or chi-square table"),
    "bookmark": (r"(?:un)?bookmark", "keep this question for `srmdrill review`, or drop it"),
    "doubt": (
        r"doubt\b[:,]? ?(.*)",
        "note that this question looks wrong, and hide it if you wish",
    ),
    "finish": (r"finish", "hand the paper in"),
    "quit": (r"quit|q|exit", "stop"),
    "help": (r"help|\?", "this list"),
}
_ARGUMENTS = {"go": " N", "calc": " SUM", "doubt": " [NOTE]", "tables": " [NAME]"}


def command(line: str, asked: Record | None = None) -> tuple[str, str]:
    """Return the command in `line` and its argument, unless it could answer what is `asked`."""
    words = (*asked.names, *asked.choices) if asked else ()
    if line.casefold().rstrip(".!") not in map(str.casefold, words):
        for name, (pattern, _) in _COMMANDS.items():
            if found := re.fullmatch(f"(?:{pattern})[.!]*", line, re.IGNORECASE):
                return name, "".join(found.groups(""))
    return "", ""


def described(names: Iterable[str], **own: str) -> dict[str, str]:
    """Say what each command does, with `own` wordings for those that differ here."""
    return {name + _ARGUMENTS.get(name, ""): own.get(name, _COMMANDS[name][1]) for name in names}
