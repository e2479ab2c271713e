"""docs/instructors.md is followed, and simulated students sit its midterm."""

import os
import re
from base64 import b64encode
from pathlib import Path
from zipfile import ZipFile

import pytest
from conftest import ROOT
from test_docs import matches, shell, steps

if not os.environ.get("CI"):
    pytest.importorskip("zxingcpp", reason="needs the scan extra")

import numpy as np
from PIL import Image
from scanned_pages import Paper, capture, printed

from srmdrill.paper.codes import ALPHABET

MIDTERM = Path("midterm")


def sat(name, own=None, trapped=()):
    """Answer the student's latest sheet. `trapped` has a trap for some of its questions."""
    index = max(i for i, x in enumerate(printed(MIDTERM)[0]["sheets"]) if name in x["student"])
    paper = Paper(MIDTERM, index, np.random.default_rng(index), own=own)
    for number, question in enumerate(paper.sheet["questions"], 1):
        traps, trap = question["traps"], dict(trapped).get(number)
        right = question.get("letter") or question["answer"]
        paper.write(number, traps.get(trap, next(iter(traps.values()))) if trap else right)
    return paper


def copier():
    ada = sat("Ada", trapped={1: "starting-fit"})
    reprint = next(MIDTERM.glob("reprints/ben*answer-pages.pdf")).relative_to(MIDTERM)
    ben, dev = sat("Ben", reprint, {1: "starting-fit"}), sat("Dev")
    dev.mark(dev.columns[1, 1]["."])
    enlarged = Image.fromarray(ben.pages[0]).resize((2600, 3365))
    rest = [enlarged, Image.fromarray(np.rot90(ada.pages[0], 2))]
    Image.fromarray(dev.pages[0]).save("scans.pdf", save_all=True, append_images=rest)


def settling():
    """The page of doubts is tested in a browser elsewhere."""
    meant = sat("Dev").sheet["questions"][0]["answer"]
    assert f'value="{meant}"' in Path("scanned-doubts.html").read_text("utf-8")
    settled = Path("scanned.csv").read_text("utf-8").replace("? two marks", meant)
    Path("scanned-settled.csv").write_text(settled, "utf-8")


def phone():
    paper = sat("Chloé", "answer-pages-make-up-1.pdf", {4: "any"})
    Path("chloe.jpg").write_bytes(capture(paper.pages[0], paper.rng, "photo")[0])


MADE_BY = {"scans.pdf": copier, "scanned-settled.csv": settling, "chloe.jpg": phone}


def without_codes(text):
    """Any change to the questions gives the sheets other codes."""
    return re.sub(rf"(?i)\b[{ALPHABET}]{{4}}\b", "CODE", text)


def test_the_story():
    for command, expected in steps(ROOT / "docs" / "instructors.md"):
        for name in MADE_BY.keys() & command.split():
            MADE_BY[name]()
        actual = shell(command).stdout
        assert matches(without_codes(expected), without_codes(actual)), actual
    pictures = [b64encode(each.read_bytes()) for each in Path().glob("*-pages/*.jpg")]
    with ZipFile("marks/feedback-moodle.zip") as bundle:
        returned = [[x in bundle.read(name) for x in pictures] for name in bundle.namelist()]
    assert sorted(returned) == sorted([i == j for i in range(4)] for j in range(4))
