"""Every benchmark, in one run: python benchmarks/run.py [SECTION]...

Prints Markdown. R/exams and Math-Verify are measured where they are installed.
"""

import os
import platform
import sys
import tempfile

import browser
import commands
import installation
import library
import mocks
import reader
import readiness
import rexams
import scanning
import study_site

SECTIONS = {
    "commands": commands.report,
    "growth": commands.growth,
    "browser": browser.report,
    "site": study_site.report,
    "rexams": rexams.report,
    "scanning": scanning.speed,
    "size": installation.report,
    "library": library.report,
    "reader": reader.report,
    "mock": mocks.report,
    "readiness": readiness.report,
}
EXTRACTS = {"goals": rexams.goals, "scanning-accuracy": scanning.accuracy}
"""These repeat rows of a section or take long, and so run only when they are named."""

if __name__ == "__main__":
    chosen, known = sys.argv[1:] or SECTIONS, SECTIONS | EXTRACTS
    if unknown := set(chosen) - set(known):
        sys.exit(f"There is no section {unknown.pop()}. Choose from: {', '.join(known)}")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["SRMDRILL_HOME"] = "home"
        for name in chosen:
            print(f"\n## {name}\n", flush=True)
            known[name]()
