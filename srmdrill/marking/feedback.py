"""What a student is told about each answer, and the same feedback as a PDF."""

import os
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from pathlib import Path

from srmdrill.base.errors import SrmdrillError
from srmdrill.base.layouts import Layouts
from srmdrill.base.names import LETTERS
from srmdrill.document.blocks import Block, Bold, Heading, Items, Line, Paragraph, Span
from srmdrill.grading.grader import kind_of
from srmdrill.marking.ledger import Ledger
from srmdrill.marking.scripts import Script
from srmdrill.paper.keyfile import Key
from srmdrill.questions.posed import Posed
from srmdrill.scanning.pictures import JOINT, own_pictures

_PAGE_WIDTH = 612


def score(points: float, out_of: float) -> str:
    return f"{points:,.10g} out of {out_of:,.10g}"


def earned(script: Script, number: int) -> str:
    how = ", marked by hand" if number in script.by_hand else ""
    how = ", regraded" if number in script.credited else how
    return score(script.points[number], script.sheet.questions[number - 1].points) + how


def outcome(script: Script, number: int, question: Posed) -> Iterator[Line]:
    """Say what the student wrote, what is right, and what went wrong."""
    typed, grade = script.typed[number - 1], script.grades[number - 1]
    is_right, letter = grade.verdict == "correct", kind_of(question).letter
    said: Line = ("No answer is recorded." if number in script.by_hand else "You gave no answer.",)
    if in_doubt := script.is_in_doubt(number - 1):
        said = ("Your answer could not be read from the scan.",)
    elif typed:
        said = ("You wrote ", Bold(typed), ", which is right." if is_right else ".")
    if letter and not is_right:
        said += (" The answer is ", Bold(f"({letter})"), ".")
    elif not letter and typed != question.answer:
        answer = (Bold(x) if isinstance(x, str) else x for x in question.answer_line)
        said += (" The answer is ", *answer, ".")
    yield said
    is_settled = number in script.by_hand or number in script.credited
    if grade.verdict == "unreadable" and not (in_doubt or is_settled):
        yield (f"It could not be read. {grade.feedback}",)
    elif grade.near or (grade.traps and not question.statements):
        traps = (" and " if grade.double else " or ").join(grade.traps)
        for each in (x for x in question.feedback(grade) if isinstance(x, Paragraph)):
            yield (*each.spans, f" (Trap: {traps})") if traps else each.spans


def _scans(script: Script, ledger: Ledger, folder: Path) -> Iterator[tuple[str, Path, str]]:
    """Yield each row's list of pictures, the folder that it starts from, and the row's code."""
    rows = [each.row for each in script.counting if each.row.response.scan]
    for row in [each for each in rows if each.state == "current"] or rows:
        yield (
            row.response.scan or "",
            (folder / ledger.files[row.file].path).parent,
            row.response.code,
        )


def scanned_pages(script: Script, ledger: Ledger, folder: Path) -> list[bytes]:
    """Return the student's own pages, as JPEG images. `folder` is the marks folder."""
    paths = (path for each in _scans(script, ledger, folder) for path in own_pictures(*each))
    return [*dict.fromkeys(path.read_bytes() for path in paths)]


def lacks_scans(script: Script, ledger: Ledger, folder: Path) -> bool:
    """Say whether a picture that the student's rows list has been moved or deleted."""
    scans = _scans(script, ledger, folder)
    paths = [x / name.strip() for cell, x, _ in scans for name in cell.split(JOINT)]
    found = {path.name for path in paths if os.path.lexists(path)}
    return any(path.suffix == ".jpg" and path.name not in found for path in paths)


def _as_pdf(jpeg: bytes) -> bytes:
    from pypdfium2 import PdfDocument, PdfImage, PdfMatrix

    with PdfDocument.new() as pdf:
        (image := PdfImage.new(pdf)).load_jpeg(BytesIO(jpeg), inline=True)
        across, down = image.get_px_size()
        size = _PAGE_WIDTH, _PAGE_WIDTH * down / across
        image.set_matrix(PdfMatrix().scale(*size))
        (page := pdf.new_page(*size)).insert_obj(image)
        page.gen_content()
        pdf.save(output := BytesIO())
    return output.getvalue()


class FeedbackPdfs:
    def __init__(self, key: Key, out_of: float) -> None:
        from srmdrill.document.fonts import Fonts
        from srmdrill.document.pdf import Typesetter

        self._key, self._out_of, self._fonts = key, out_of, Fonts()
        self._typesetter, self._drawn = Typesetter(Layouts("paper")), cache(self._drawable)

    def __call__(self, script: Script, scans: list[bytes]) -> bytes:
        from srmdrill.document.pdf import joined
        from srmdrill.document.typst import typst_data

        key = self._key
        data = {
            "title": f"{key.title}: {self._text(script.student.name)}",
            "paper": key.outline.printing.paper if key.outline else "letter",
            "blocks": typst_data((*self._blocks(script),), tagged=True),
        }
        feedback = self._typesetter.compile("handout.typ", data)
        return b"".join(joined([feedback, *map(_as_pdf, scans)]))

    def _blocks(self, script: Script) -> Iterator[Block]:
        total = Bold(score(script.score, self._out_of))
        yield Paragraph((total, f", on sheet {script.sheet.code}."))
        for number, question in enumerate(self._key.shown(script.sheet), 1):
            if number not in script.shares:
                yield Heading((f"Question {number} is left out of everyone's score",))
                continue
            grade, choices = script.grades[number - 1], question.typeset.choices
            yield Heading((f"Question {number}: {earned(script, number)}",))
            yield from question.typeset.prompt
            if choices:
                yield Items(tuple(f"({x})" for x in LETTERS[: len(choices)]), choices)
            for line in outcome(script, number, question):
                yield Paragraph((*map(self._span, line),))
            if grade.traps and question.working(grade) and question.working():
                yield Paragraph((Bold("Yours: "), *question.working(grade)))
                yield Paragraph((Bold("Right: "), *question.working()))
            if (question.statements or grade.verdict != "correct") and question.review(grade):
                yield Heading((f"Solution to question {number}",))
                yield from question.review(grade)

    def _span(self, span: Span) -> Span:
        if isinstance(span, Bold):
            return Bold(self._text(span.text))
        return self._text(span) if isinstance(span, str) else span

    def _text(self, text: str) -> str:
        return "".join(map(self._drawn, text))

    def _drawable(self, character: str) -> str:
        """A student may type what no font can draw, and that must not stop the class's marks."""
        try:
            self._fonts.cover(character, character)
        except SrmdrillError:
            return "?"
        return character
