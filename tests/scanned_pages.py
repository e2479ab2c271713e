"""Simulated students fill in answer pages, and simulated copiers and phones take pictures of them.

It knows the pages only as another program would: from answer-pages.pdf and key.json.
"""

import json
from collections import defaultdict
from typing import NamedTuple

import cv2
import numpy as np
from pypdfium2 import PdfDocument

SCALE = 3
"""Paper is modelled with this many pixels for each point."""
FAULTS = ("faint", "double", "crossed-out", "corrected", "half-erased", "patchy")
CAPTURES = ("copier", "black and white", "photo")


class Paper:
    """These are the answer pages of one sheet, on which marks can be drawn.

    A sheet that was printed later has its pages in a PDF of its `own`.
    """

    def __init__(self, folder, index, rng, blanks=None, own=None):
        self.key, page = blanks or printed(folder, own or "answer-pages.pdf")
        self.sheet, self.rng = self.key["sheets"][index], rng
        bubbles = self.key.get("own_bubbles", {}).get(self.sheet["code"])
        bubbles = bubbles or [*self.key.get("id_bubbles", []), *self.key["bubbles"]]
        self.columns = defaultdict(dict)
        for each in bubbles:
            self.columns[each["question"], each["column"]][each["value"]] = each
        count = max(each["page"] for each in bubbles)
        self.pages = [page(i if own else index * count + i).copy() for i in range(count)]
        self.tool, self.style = "pen", "fill"
        self.darkness, self.width = 0.85, 1.0

    def choose_hand(self):
        rng = self.rng
        self.tool = rng.choice(["pen", "pencil"])
        self.style = rng.choice(["fill", "scribble", "tick", "cross"], p=[0.45, 0.25, 0.2, 0.1])
        self.darkness = rng.uniform(0.7, 0.95) if self.tool == "pen" else rng.uniform(0.55, 0.8)
        self.width = rng.uniform(0.9, 1.4) if self.tool == "pen" else rng.uniform(1.1, 1.6)

    def spelled(self, number, answer):
        """List the column and value of each bubble that gives an answer."""
        question = self.sheet["questions"][number - 1]
        columns = {c: values for (q, c), values in self.columns.items() if q == number}
        if not answer:
            return []
        if not number:
            return [x for first in [*columns][::10] for x in enumerate(answer, first)]
        if question.get("choices"):
            return [(1, answer)]
        if answer == "cannot be determined":
            return [(max(columns), answer)]
        if question["kind"] in ("statements", "names"):
            offered = (
                question.get("names") or ["I", "II", "III", "IV"][: len(question["statements"])]
            )
            yes, no = ("yes", "no") if question["kind"] == "names" else "TF"
            return [(i, yes if x in answer.split(", ") else no) for i, x in enumerate(offered, 1)]
        marks, parts = [], question.get("parts", [{}])
        for i, (part, text) in enumerate(
            zip(parts, answer.strip("()").split(", "), strict=True), 1
        ):
            first = min(c for c, x in columns.items() if next(iter(x.values())).get("part", 1) == i)
            word = [f"word {part['among'].index(text) + 1}"] if "among" in part else None
            marks += enumerate(word or text, first)
        return marks

    def write(self, number, answer):
        """Fill in the answer to a question, or the id for question 0."""
        for column, value in self.spelled(number, answer):
            self.mark(self.columns[number, column][value])

    def mark(self, bubble, strength=1.0, style=None, rubbed=False):
        rng, r = self.rng, bubble["radius"]
        ink, style = np.zeros((240, 240), np.uint8), style or self.style
        middle, size = rng.normal(0, 0.35, 2).clip(-0.9, 0.9), r * rng.uniform(0.85, 1.1)

        def pixels(points):
            return np.round((np.array(points) + middle) * 3 * SCALE + 120).astype(np.int32)

        def line(*points):
            jittered = np.array(points) * size + rng.normal(0, 0.25, (len(points), 2))
            cv2.polylines(ink, [pixels(jittered)], False, 255, round(self.width * 3 * SCALE))

        if style == "fill":
            turn = np.linspace(0, 2 * np.pi, 14, endpoint=False)
            edge = np.c_[np.cos(turn), np.sin(turn)] * size * rng.uniform(0.92, 1.06, (14, 1))
            cv2.fillPoly(ink, [pixels(edge)], 255)
        elif style == "scribble":
            along, turn = np.linspace(-0.85, 0.85, rng.integers(11, 16)), rng.uniform(0, np.pi)
            across = 0.9 * np.sqrt(1 - along**2) * (-1) ** np.arange(len(along))
            turned = (along + 1j * across) * np.exp(1j * turn)
            line(*np.c_[turned.real, turned.imag])
        elif style == "tick":
            line((-0.65, -0.05), (-0.15, 0.55), np.array([0.8, -0.85]) * rng.uniform(0.9, 1.4))
        else:
            reach = rng.uniform(1.05, 1.4) if style == "strike" else rng.uniform(0.6, 0.9)
            line((-reach, -reach), (reach, reach))
            line((-reach, reach), (reach, -reach))
        ink = cv2.resize(ink, (80, 80), interpolation=cv2.INTER_AREA) / 255
        if self.tool == "pencil":
            ink *= 1 + cv2.GaussianBlur(rng.normal(0, 0.25, ink.shape), (0, 0), 0.8)
        if rubbed:
            turn, (y, x) = rng.uniform(0, 2 * np.pi), np.mgrid[-40:40, -40:40] / SCALE
            ink *= np.clip(x * np.cos(turn) + y * np.sin(turn) + rng.uniform(-0.8, 0.3), 0.2, 1)
        if strength < 1:
            ink = cv2.GaussianBlur(ink, (0, 0), 1.2)
        self._press(bubble, ink * self.darkness * strength * rng.uniform(0.92, 1.08))

    def _press(self, bubble, ink):
        x, y = round(bubble["x"] * SCALE) - 40, round(bubble["y"] * SCALE) - 40
        patch = self.pages[bubble["page"] - 1][y : y + 80, x : x + 80]
        patch[:] = patch * (1 - ink.clip(0, 1))

    def write_above(self, column, character):
        """Write a character in the box above a column."""
        top, ink = next(iter(column.values())), np.zeros((80, 80), np.uint8)
        cv2.putText(ink, character, (30, 52), cv2.FONT_HERSHEY_SIMPLEX, 1.1, 255, 2, cv2.LINE_AA)
        self._press(top | {"y": top["y"] - 15.75}, ink / 255 * self.darkness)

    def spoil(self, column, value, fault):
        """Mark a column in a way that leaves the answer in doubt."""
        rng, meant = self.rng, column[value]
        other = column[rng.choice(self.offered(column, value))]
        if fault == "faint":
            self.mark(meant, rng.uniform(0.18, 0.3) / self.darkness, "fill")
        elif fault == "double":
            self.mark(meant)
            self.mark(other)
        elif fault == "half-erased":
            self.mark(meant)
            self.mark(other, rng.uniform(0.45, 0.6), "fill")
        elif fault == "patchy":
            self.mark(meant, style="fill", rubbed=True)
        else:
            self.mark(other, style="fill")
            self.mark(other, style="strike")
            if fault == "corrected":
                self.mark(meant)

    @staticmethod
    def offered(column, value):
        """List the other values of a column. Sheets that ask in other ways may share it."""
        family = next((x for x in ("TF", "ABCDE") if value in [*x]), column)
        return [x for x in column if x != value and x in family]

    def save(self, path):
        """Save the pages as a perfect scan."""
        from PIL import Image

        first, *rest = map(Image.fromarray, self.pages)
        first.save(path, **({"save_all": True, "append_images": rest} if rest else {}))
        return path


def printed(folder, name="answer-pages.pdf"):
    """Return a set's key, and a function that gives each page of its answer-pages.pdf."""
    pages, document = {}, PdfDocument((folder / name).read_bytes())

    def page(i):
        if i not in pages:
            pages[i] = document[i].render(SCALE, grayscale=True).to_numpy().squeeze().copy()
        return pages[i]

    return json.loads((folder / "key.json").read_text(encoding="utf-8")), page


class Truth(NamedTuple):
    answer: str
    marks: int
    fault: str


def sit(paper, spoiled=0.04, faults=FAULTS):
    """Answer a sheet. A share of the answers get a fault, which must not be read without help."""
    rng, truths = paper.rng, {}
    paper.choose_hand()
    writes_boxes = rng.random() < 0.7
    for number in sorted({question for question, _ in paper.columns}):
        answer = _some_answer(paper, number)
        marks = [(paper.columns[number, i], value) for i, value in paper.spelled(number, answer)]
        at = rng.integers(len(marks)) if marks and rng.random() < spoiled else -1
        fault = rng.choice(faults) if at >= 0 and len(marks[at][0]) > 1 else ""
        for i, (column, value) in enumerate(marks):
            if writes_boxes and "0" in column:
                paper.write_above(column, value)
            if fault and i == at:
                paper.spoil(column, value, fault)
                continue
            paper.mark(column[value])
            if paper.tool == "pencil" and rng.random() < 0.1 and len(column) > 1:
                paper.mark(
                    column[rng.choice(paper.offered(column, value))], rng.uniform(0.06, 0.22)
                )
        if paper.tool == "pencil" and marks and "0" in marks[-1][0] and rng.random() < 0.03:
            _erase_a_last_digit(paper, number, marks[-1][0])
        truths[number] = Truth(answer, len(marks), fault)
    for page in paper.pages:
        for x, y in rng.integers(page.shape[::-1], size=(15, 2)):
            cv2.circle(page, (int(x), int(y)), 1, int(rng.integers(160)), -1)  # This is dust.
    return truths


def _erase_a_last_digit(paper, number, last):
    if "0" in (after := paper.columns.get((number, last["0"]["column"] + 1), {})):
        paper.mark(after[str(paper.rng.integers(10))], paper.rng.uniform(0.06, 0.22))


def _some_answer(paper, number):
    rng = paper.rng
    if not number:
        return str(rng.integers(10**5, 10**9))
    question = paper.sheet["questions"][number - 1]
    if rng.random() < 0.05:
        return ""
    if question.get("choices"):
        return "ABCDE"[rng.integers(len(question["choices"]))]
    traps = [*question["traps"].values()] if question["kind"] != "statements" else []
    short = [x for x in traps if max(map(len, x.strip("()").split(", "))) <= 8]
    return rng.choice([question["answer"], *short])


def capture(page, rng, kind):
    """Return the bytes of a picture file, and its suffix."""
    height, width = page.shape
    corners = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    is_photo = kind == "photo"
    size = np.array((1512, 2016) if is_photo else (1700, 2200))
    size = (size * (rng.choice([1, 1.3]) if is_photo else rng.choice([0.75, 1, 1.5]))).astype(int)
    shrunk = rng.choice([1, rng.uniform(0.75, 0.97)])
    fit = min(size / (width, height)) * (rng.uniform(0.8, 0.92) if is_photo else 1) * shrunk
    turn = np.radians(rng.uniform(-12, 12) if is_photo else rng.uniform(-2.5, 2.5))
    placed = ((corners - corners.mean(axis=0)) @ (1, 1j)) * fit * np.exp(1j * turn)
    placed = np.c_[placed.real, placed.imag] + (rng.uniform(-0.06, 0.06, (4, 2)) * size * is_photo)
    if is_photo:  # Whoever takes a photo gets the page into it.
        placed *= min(1, (size / 2 / abs(placed).max(axis=0)).min())
    to_picture = cv2.getPerspectiveTransform(corners, np.float32(placed + size / 2))
    page = cv2.GaussianBlur(page, (0, 0), 0.4 / min(fit, 1))
    picture = _projected(page, to_picture, size, rng, is_photo)
    light = _light(size, rng) if is_photo else np.full(size[::-1], rng.integers(232, 256), np.uint8)
    black = rng.uniform(15, 60) if is_photo else rng.uniform(0, 35)
    picture = cv2.multiply(
        cv2.convertScaleAbs(picture, None, 1 - black / 255, black), light, scale=1 / 255
    )
    picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.5, 1.1 if is_photo else 0.8))
    noise = rng.normal(0, rng.uniform(1, 5), (256, 256)).astype(np.int8)
    picture = cv2.add(
        picture, np.tile(noise, size[::-1] // 256 + 1)[: size[1], : size[0]], dtype=cv2.CV_8U
    )
    picture = np.ascontiguousarray(np.rot90(picture, rng.integers(4)))
    if kind == "black and white":
        picture = cv2.threshold(
            picture, light[0, 0] * rng.uniform(0.68, 0.76), 255, cv2.THRESH_BINARY
        )[1]
        return cv2.imencode(".png", picture, [cv2.IMWRITE_PNG_BILEVEL, 1])[1].tobytes(), ".png"
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 92))]
    return cv2.imencode(".jpg", picture, quality)[1].tobytes(), ".jpg"


def _projected(page, to_picture, size, rng, is_photo):
    """A page on a desk is not quite flat, so it bulges by up to 3 points."""
    if not is_photo:
        return cv2.warpPerspective(page, to_picture, size, borderValue=255)
    x, y = np.meshgrid(*((np.arange(64) + 0.5) * each / 64 - 0.5 for each in size))
    source = cv2.perspectiveTransform(np.dstack([x, y]), np.linalg.inv(to_picture))
    across, down = np.sin(np.pi * source / page.shape[::-1]).transpose(2, 0, 1)
    source += np.dstack([across, down * across]) * rng.uniform(-3, 3, 2) * SCALE
    source = cv2.resize(np.float32(source), size)
    return cv2.remap(page, source, None, cv2.INTER_LINEAR, borderValue=int(rng.integers(40, 200)))


def _light(size, rng):
    """The light falls off across the page, and a hand or the phone casts a shadow."""
    y, x = np.mgrid[-1:1:200j, -1:1:150j]
    light = rng.uniform(190, 240) * (
        1 + x * rng.uniform(-0.12, 0.12) + y * rng.uniform(-0.12, 0.12)
    )
    if rng.random() < 0.7:
        away = np.hypot(x - rng.uniform(-1, 1), y - rng.uniform(-1, 1)) - rng.uniform(0.3, 0.9)
        light *= 1 - rng.uniform(0.2, 0.55) * np.clip(0.5 - away / rng.uniform(0.02, 0.3), 0, 1)
    return cv2.resize(light.clip(0, 255).astype(np.uint8), size)
