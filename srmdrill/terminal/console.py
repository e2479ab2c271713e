"""A console is a screen with a keyboard, so that nothing scrolls away unread."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from srmdrill.base.controls import printable
from srmdrill.base.errors import SrmdrillError
from srmdrill.terminal.screen import Screen

PULSE_SECONDS = 2.0

_MORE = "Enter for more > "
_ERASE_LINE = "\x1b[1A\x1b[2K"
_FEWEST_ROWS, _USUAL_ROWS = 8, 24


class Console(Screen):
    def __init__(self) -> None:
        super().__init__()
        self.interactive = sys.stdin.isatty()
        self.pulse: Callable[[], object] | None = None
        """It is called now and then while a line is awaited, and may end the wait by raising."""
        self._paged = self.interactive and sys.stdout.isatty()
        self._unread = 0
        self._typed_ahead: str | None = None
        if self.interactive:
            with suppress(ImportError):  # Windows edits lines without it.
                import readline  # noqa: F401

    def show(self, layout: str, /, **values: Any) -> None:
        """At a full screen, Enter goes on and q drops the rest. Other text is the next input."""
        lines = self.render(layout, **values).splitlines(keepends=True)
        while lines and self._paged and self._typed_ahead is None:
            room = _rows() - 1 - self._unread + (not self._unread and lines[0] == "\n")
            if len(lines) <= room:
                break
            self.write("".join(lines[: max(room, 0)]))
            del lines[: max(room, 0)]
            typed = self.read(_MORE)
            if not typed:
                self.write(_ERASE_LINE)
            elif typed.casefold() != "q":
                self._typed_ahead = typed
            if typed.casefold() in ("q", "quit"):
                return
        self.write("".join(lines))
        self._unread += len(lines)

    def note(self, text: object) -> None:
        self.show("note", text=text)

    @contextmanager
    def noting_errors(self) -> Iterator[None]:
        try:
            yield
        except SrmdrillError as error:
            self.note(error)

    def wait(self, prompt: str) -> str:
        """A prompt that says what to do takes one line, and so fits under a full screen."""
        if self._unread < _rows() - 1:
            self.write("\n")
        return self.read(f"{prompt} > ")

    def read(self, prompt: str = "> ") -> str:
        """Ctrl-C and Ctrl-D are `quit`. Only the end of piped input raises EOFError."""
        typed, self._typed_ahead, self._unread = self._typed_ahead, None, 0
        if typed is not None:
            return typed
        try:
            with _pulsing(self.pulse):
                line = input(prompt).strip()
        except (EOFError, KeyboardInterrupt) as error:
            self.write("\n")
            if isinstance(error, EOFError) and not self.interactive:
                raise
            return "quit"
        if not self.interactive:
            print(printable(line[:200]))
        return line.removeprefix("\ufeff")


def _rows() -> int:
    """Ask the window for its height, since LINES in the environment goes stale."""
    lines = os.get_terminal_size().lines if sys.stdout.isatty() else 0
    return max(lines or _USUAL_ROWS, _FEWEST_ROWS)


@contextmanager
def _pulsing(pulse: Callable[[], object] | None) -> Iterator[None]:
    if pulse is None or not hasattr(signal, "setitimer"):
        yield
        return

    def ring(*_: object) -> None:
        pulse()
        signal.setitimer(signal.ITIMER_REAL, PULSE_SECONDS)

    previous = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, PULSE_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
