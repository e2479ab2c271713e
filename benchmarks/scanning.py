"""How rightly and how fast `scan` reads simulated answer pages.

python benchmarks/scanning.py speed
python benchmarks/scanning.py accuracy [PAGES [FIRST_SEED]]

The reader's thresholds were tuned on seeds below 1000, and the default seeds are above that.
"""

import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import chdir
from pathlib import Path

import cv2
import numpy as np
import pypdfium2
import rexams
from measure import importing, process, srmdrill, table, with_workers

from srmdrill.paper.answer_pages import answer_pages
from srmdrill.paper.keyfile import read_key
from srmdrill.scanning.collating import MISSING, Collation
from srmdrill.scanning.files import scans_in
from srmdrill.scanning.reader import Reader

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from scanned_pages import CAPTURES, FAULTS, Paper, capture, printed, sit

SETS = ("-n 9", "-n 9 --paper a4", "fit-counts -n 8", "-n 12 output multiple", "--exam")
SHEETS, PAGES_OF_A_SET = 5, 100
GOAL, NOPS_UNITS = 2000, 1.2
NOPS = """library(exams)
own <- dir(system.file("nops", package = "exams"), "nops_scan", full.names = TRUE)
dir.create(folder <- tempfile()); file.copy(rep(own, {0} / 2), sprintf("%s/%d.png", folder, 1:{0}))
nops_scan(dir = folder, verbose = FALSE)"""


def make_set(options, seed):
    folder = Path(f"set-{seed}")
    if not folder.exists():
        srmdrill(f"worksheet {options} --bubbles --grid-only --seed {seed} -o {folder}", runs=1)
    return folder


def sittings(seed):
    """Yield each simulated student's kind of picture, true answers and row, if they have one."""
    folder = make_set(f"{SETS[seed % len(SETS)]} --versions {SHEETS}", seed)
    key, blanks = read_key(folder / "key.json"), printed(folder)
    pages, count = answer_pages(key), 0
    reader = Reader(pages, folder)
    while count < PAGES_OF_A_SET:
        rng = np.random.default_rng([seed, count])
        paper = Paper(folder, rng.integers(SHEETS), rng, blanks)
        kind = rng.choice(CAPTURES, p=[0.35, 0.15, 0.5])
        # A scan in black and white has turned a faint mark into none, or into a dark one.
        shown = FAULTS[1:4] if kind == "black and white" else FAULTS
        truths, results = sit(paper, faults=shown), []
        for page in paper.pages:
            content, suffix = capture(page, rng, kind)
            (path := folder / f"scan{suffix}").write_bytes(content)
            results += reader(*scans_in([path]))
        rows = Collation(key, pages, results).rows
        read = {}
        for each in (x for row in rows for x in (row.id, *row.answers)):
            # A page whose id is in doubt has a row of its own.
            is_news = not each.question and each.reading.doubt
            if is_news or each.question not in read or read[each.question].doubt == MISSING:
                read[each.question] = each.reading
        yield f"{seed} {count}", kind, len(paper.pages), truths, read
        count += len(paper.pages)


def accuracy(pages=GOAL, first_seed=1000):
    """An answer is misread if it is read as another, or if it has a fault and is not listed."""
    cv2.setNumThreads(0)
    tallies, faults = defaultdict(Counter), defaultdict(Counter)
    for seed in range(first_seed, first_seed + pages // PAGES_OF_A_SET):
        for name, kind, count, truths, read in sittings(seed):
            tally = Counter(pages=count, students=1, unreadable=not read)
            for number, truth in truths.items():
                is_listed = number not in read or bool(read[number].doubt)
                if not is_listed and (truth.fault or read[number].text != truth.answer):
                    print(f"Misread: {name} Q{number}, {kind}, {truth}, {read[number]}")
                    tally["misread"] += 1
                if truth.fault:
                    faults[truth.fault].update(made=1, listed=is_listed)
                else:
                    tally.update(answers=1, marks=truth.marks, helped=is_listed)
            tally["unaided"] = not tally["helped"]
            for each in (kind, "all"):
                tallies[each].update(tally)
    header = ["Pictures", "Pages", "Sound answers", "Their marks", "Misread"]
    header += ["Answers read without help", "Students with no needless doubt"]
    table(header, (_row(kind, tallies[kind]) for kind in (*CAPTURES, "all")))
    print()
    table(["Fault", "Made", "Listed"], ((x, y["made"], y["listed"]) for x, y in faults.items()))


def _row(kind, tally):
    counts = (f"{tally[each]:,}" for each in ("pages", "answers", "marks", "misread"))
    shares = 1 - tally["helped"] / tally["answers"], tally["unaided"] / tally["students"]
    return kind, *counts, *(f"{each:.2%}" for each in shares)


def copier_scans(folder, count):
    """Scan a class at 300 dpi: as black and white PNG files, like R/exams' own, and a grey PDF."""
    (pictures := Path("png")).mkdir()
    document, blanks = pypdfium2.PdfDocument.new(), printed(folder)
    for i in range(count):
        paper = Paper(folder, i, np.random.default_rng(i), blanks)
        sit(paper, spoiled=0.01, faults=["double"])
        turn = cv2.getRotationMatrix2D((0, 0), paper.rng.uniform(-0.5, 0.5), 300 / 72 / 3)
        page = cv2.warpAffine(paper.pages[0], turn, (2480, 3507), borderValue=255)
        black = cv2.threshold(page, 180, 255, cv2.THRESH_BINARY)[1]
        cv2.imwrite(str(pictures / f"{i}.png"), black, [cv2.IMWRITE_PNG_BILEVEL, 1])
        cv2.imwrite("page.jpg", page, [cv2.IMWRITE_JPEG_QUALITY, 75])
        image, sheet = pypdfium2.PdfImage.new(document), document.new_page(595.2, 841.7)
        image.load_jpeg("page.jpg", inline=True)
        image.set_matrix(pypdfium2.PdfMatrix().scale(595.2, 841.7))
        sheet.insert_obj(image)
        sheet.gen_content()
    document.save("class.pdf")


def speed(count=80):
    """Whole processes are timed. `nops_scan` reads the two pages that R/exams ships, over again."""
    folder = make_set(f"fit-counts -n 10 --paper a4 --versions {count}", 0)
    copier_scans(folder, count)
    for i in range(3):
        shutil.copytree("png", f"png-{i}")
    unit, scan = importing("sympy"), f"scan {folder}/key.json --force -o scanned.csv"
    if rexams.installed():
        theirs = process("Rscript", "-e", NOPS.format(count), runs=1).seconds / count
    else:
        theirs = NOPS_UNITS * unit
        print(f"R/exams was not run. It is taken to need {NOPS_UNITS} units for a page.\n")
    rows = [("`nops_scan`, black and white PNG", count, f"{theirs * 1000:.0f}", "1.0", "-")]
    for label, scans, pages in (
        ("black and white PNG", "png", count),
        ("the same, four times over", "png png-0 png-1 png-2", 4 * count),
        ("grey PDF", "class.pdf", count),
    ):
        seconds, megabytes = with_workers(f"{scan} {scans}")
        figures = f"{seconds / pages * 1000:.0f}", f"{theirs * pages / seconds:.1f}"
        rows.append((f"`scan`, {label}", pages, *figures, f"{megabytes:.0f}"))
    table(["Reading, at 300 dpi", "Pages", "ms a page", "Speed", "MB, all processes"], rows)


if __name__ == "__main__":
    parts, (name, *numbers) = {"speed": speed, "accuracy": accuracy}, sys.argv[1:] or [""]
    if name not in parts:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        parts[name](*map(int, numbers))
