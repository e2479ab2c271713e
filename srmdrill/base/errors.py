"""These are the errors that a user can cause. Each message names the cause and the fix."""

from collections.abc import Iterable
from types import TracebackType


class SrmdrillError(ValueError):
    """The input is bad. The command line prints the message and no traceback."""


class Unreadable(SrmdrillError):
    """Typed text does not mean exactly one answer."""


class UnknownName(SrmdrillError, KeyError):
    """The bank has no such question, topic or trap."""

    __str__ = SrmdrillError.__str__


class FormulaError(SrmdrillError):
    """A formula or a piece of prose cannot be read or worked out."""


class Undefined(FormulaError):
    """A sound formula has no value for these numbers, as when it divides by zero."""


class TooLarge(Undefined):
    """A value is past a stated limit."""


class BankError(SrmdrillError):
    """There is a fault at one key of one file in a bank."""

    def __init__(self, file: str, key: str, problem: str) -> None:
        super().__init__(": ".join(filter(None, (file, key, problem))))
        self.file, self.key, self.problem = file, key, problem

    def __reduce__(self) -> tuple[type["BankError"], tuple[str, str, str]]:
        return BankError, (self.file, self.key, self.problem)


class ProgressUnavailable(SrmdrillError):
    """Stored progress cannot be read or added to. The file is left as it is."""


class Blame:
    """Within this context, any fault in a formula is laid at one key of a bank file."""

    def __init__(self, file: str, key: str) -> None:
        self.file, self.key = file, key

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, _: TracebackType | None) -> None:
        if isinstance(error, FormulaError):
            raise BankError(self.file, self.key, str(error)) from error
        if isinstance(error, RecursionError):
            raise BankError(self.file, self.key, "nested too deeply. Simplify it.") from None


def suggest(name: str, known: Iterable[str]) -> str:
    """Write a sentence that offers the nearest known names, or a list of them if none is near."""
    from difflib import get_close_matches

    known = list(known)
    near = [each for each in known if each.endswith((f"/{name}", f":{name}"))]
    near = near or get_close_matches(name.lower()[:100], known)
    if near:
        return f"Did you mean {' or '.join(near)}?"
    more = ", ..." if len(known) > 20 else "."
    return f"Choose from: {', '.join(known[:20])}{more}" if known else "There are none."
