"""Timing whole processes, and printing tables."""

import os
import shlex
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from statistics import median
from threading import Event, Thread
from typing import NamedTuple

import psutil

# An installed program has its bytecode, so no run but the first should have to compile it.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# A child's peak memory starts from its parent's, so each is run from a fresh, small process.
_WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def process(*command, typed="", runs=5):
    """Return the median time of a command, and the peak memory of its largest process."""
    costs = []
    for _ in range(runs):
        watched = [sys.executable, "-c", _WATCHER, *map(str, command)]
        result = subprocess.run(watched, input=typed, text=True, capture_output=True)
        if result.returncode:
            sys.exit(result.stderr)
        seconds, peak = map(float, result.stdout.split())
        costs.append(Cost(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)))
    return Cost(*map(median, zip(*costs, strict=True)))


def srmdrill(arguments, **options):
    return process(Path(sys.executable).with_name("srmdrill"), *shlex.split(arguments), **options)


def with_workers(arguments):
    """Measure one long run, and add up the memory of all its processes."""
    peaks, done = [0], Event()

    def watch():
        while not done.wait(0.5):
            with suppress(psutil.Error):
                found = [each.memory_full_info() for each in psutil.Process().children(True)]
                peaks.append(sum(getattr(x, "pss", x.rss) for x in found) / 2**20)

    Thread(target=watch, daemon=True).start()
    cost = srmdrill(arguments, runs=1)
    done.set()
    return Cost(cost.seconds, max(cost.megabytes, *peaks))


def importing(module):
    return process(sys.executable, "-c", f"import {module}", runs=9).seconds


def table(header, rows):
    for row in (header, ["---"] * len(header)):
        print(f"| {' | '.join(row)} |")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
