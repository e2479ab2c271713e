"""The same work in R/exams, where it is installed, in its fastest set-up (Rnw through TtM)."""

import shutil
import subprocess
from pathlib import Path
from statistics import median
from tempfile import mkdtemp

from measure import importing, process, srmdrill, table

from srmdrill import load_bank
from srmdrill.bank.slots import every_slot

FORWARD = f'"{Path(__file__).resolve().with_name("forward.Rnw")}"'
ITS_OWN = "regression anova ttest confint2 scatterplot relfreq tstat gaussmarkov cholesky tstat2"
TEN = f"""c({", ".join(f'"{name}.Rnw"' for name in ITS_OWN.split())})"""
SETUP = 'library(exams); options(exams_tex = "tools"); set.seed(1);'
SHEETS = 'exams2pdf({}, n = 30, dir = "r", template = c("exam", "solution"))'
MOODLE = 'exams2moodle({}, n = {}, dir = "r", converter = "ttm")'
ROUNDS = (range(1, 5), range(5, 9), range(9, 13))
"""A machine's speed drifts, so the two take turns: these seeds of ours, then one run of theirs."""
FAMILIES = len(every_slot(load_bank(), (), choice=False))
VARIANTS = round(1000 / FAMILIES)
"""This many of each family come nearest to 1,000 in all, and R/exams is asked for as many."""

GOALS = [
    (
        "30 sheets of 10 with the key, whole syllabus",
        SHEETS.format(TEN),
        "worksheet --versions 30",
    ),
    (
        f"{VARIANTS * FAMILIES:,} Moodle variants, whole syllabus",
        MOODLE.format(TEN, VARIANTS * FAMILIES // 10),
        f"export moodle --variants {VARIANTS}",
    ),
    (
        "30 sheets of 10 with the key, fit counts",
        SHEETS.format(f"rep({FORWARD}, 10)"),
        "worksheet fit-counts --versions 30",
    ),
    (
        "About 1,000 Moodle variants, fit counts",
        MOODLE.format(FORWARD, 1000),
        "export moodle fit-counts --variants 28",
    ),
]
ONE_QUESTION = (
    "One question",
    f'exams2html({FORWARD}, dir = "r", converter = "ttm")',
    "worksheet forward/to-size -n 1 --format html",
)


def installed():
    command = ["Rscript", "-e", "library(exams)"]
    return shutil.which("Rscript") and not subprocess.run(command, capture_output=True).returncode


def row(label, script, command):
    home, units, times, theirs = mkdtemp(dir="."), [], [], []
    for seeds in ROUNDS:
        units.append(importing("sympy"))
        times += [srmdrill(f"{command} --seed {x} -o {home}/{x}", runs=1).seconds for x in seeds]
        if installed():
            theirs.append(process("Rscript", "-e", SETUP + script, runs=1).seconds)
    unit = median(units)
    ours = f"{median(times) / unit:.1f} ({min(times) / unit:.1f} to {max(times) / unit:.1f})"
    if not theirs:
        return label, ours, "-", "-"
    return label, ours, f"{median(theirs) / unit:.1f}", f"{median(theirs) / median(times):.1f}"


def report(jobs=(*GOALS, ONE_QUESTION)):
    if not installed():
        print("R/exams is not installed, and was not run.\n")
    header = ["Work", "srmdrill, units", "R/exams, units", "Times as fast"]
    table(header, (row(*job) for job in jobs))


def goals():
    """Report only the class sets and the Moodle exports, which have speed goals."""
    report(GOALS)
