"""The disk space that a fresh virtual environment takes, with and without srmdrill."""

import shutil
import subprocess
import venv
from pathlib import Path

from measure import table

PROJECT = Path(__file__).resolve().parent.parent


def megabytes(folder):
    return subprocess.check_output(["du", "-sm", folder], text=True).split()[0]


def report():
    venv.create("fresh", symlinks=True, with_pip=True)
    empty = megabytes("fresh")
    # A build folder that an earlier install left behind would add its files to this one.
    shutil.copytree(PROJECT, "project", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    install = ["fresh/bin/pip", "install", "--quiet", "--disable-pip-version-check", "./project"]
    subprocess.run(install, check=True)
    table(["A fresh environment", "MB"], [("Empty", empty), ("With srmdrill", megabytes("fresh"))])
