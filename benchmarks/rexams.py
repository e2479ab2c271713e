"""The same work in R/exams, where it is installed, in its fastest set-up (Rnw through TtM)."""

import shutil
import subprocess
from pathlib import Path

from measure import importing, process, srmdrill, table

EXERCISE = Path(__file__).resolve().with_name("forward.Rnw")
SETUP = f'library(exams); options(exams_tex = "tools"); f <- "{EXERCISE}"; set.seed(1);'
SHEETS = 'exams2pdf(rep(f, 10), n = 30, dir = "r", template = c("exam", "solution"))'
MOODLE = 'exams2moodle(f, n = 1000, dir = "r", converter = "ttm")'
ONE = 'exams2html(f, dir = "r", converter = "ttm")'
STEPWISE = (
    "forward/to-size forward/early-stop backward/to-size backward/removals constraint/forward"
)

JOBS = [
    (
        "30 sheets of 10, with key; one family",
        SHEETS,
        "worksheet forward/to-size --versions 30 --force -o out",
    ),
    ("The same, from the whole bank", SHEETS, "worksheet --versions 30 --force -o out"),
    (
        "1,000 Moodle variants; five stepwise families",
        MOODLE,
        f"export moodle {STEPWISE} --variants 201 -o moodle",
    ),
    ("The same, from the whole bank", MOODLE, "export moodle --variants 23 -o moodle"),
    ("One question", ONE, "solve forward/to-size"),
]


def installed():
    command = ["Rscript", "-e", "library(exams)"]
    return shutil.which("Rscript") and not subprocess.run(command, capture_output=True).returncode


def report():
    unit, theirs = importing("sympy"), {}
    if installed():
        for script in dict.fromkeys(script for _, script, _ in JOBS):
            theirs[script] = process("Rscript", "-e", SETUP + script, runs=3).seconds
    else:
        print("R/exams is not installed, and was not run.\n")

    def row(label, script, command):
        ours = srmdrill(command, runs=7).seconds
        peer = (f"{theirs[script] / unit:.1f}", f"{theirs[script] / ours:.1f}") if theirs else "--"
        return label, f"{ours / unit:.1f}", *peer

    table(
        ["Work", "srmdrill, units", "R/exams, units", "Times as fast"], (row(*job) for job in JOBS)
    )
