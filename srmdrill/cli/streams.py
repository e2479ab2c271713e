"""Commands write UTF-8, JSON and progress bars to the standard streams."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from srmdrill.base.controls import printable


def use_utf8() -> None:
    for stream in (sys.stdout, sys.stderr, sys.stdin):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def print_json(data: object) -> None:
    """Print one line, in ASCII, so that it survives any encoding."""
    import json

    from msgspec import to_builtins

    sys.stdout.write(json.dumps(to_builtins(data)) + "\n")


def tell(message: str) -> None:
    click.echo(printable(message), file=sys.stderr)


@contextmanager
def progress_bar(label: str, *, hidden: bool = False) -> Iterator[Callable[[int, int], None]]:
    """The job gives its length with each step. One that is done in a single step shows no bar."""
    with ExitStack() as stack:
        bars: list[Any] = []

        def advance(steps: int, length: int) -> None:
            if not bars:
                off = hidden or steps == length or not sys.stderr.isatty()
                bar = click.progressbar(
                    range(length), label=label, file=sys.stderr, hidden=off, width=0
                )
                bars.append(stack.enter_context(bar))
            bars[0].update(steps)

        yield advance
