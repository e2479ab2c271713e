"""What a student is told about each answer, and the same feedback as a PDF."""

from collections.abc import Iterator
from functools import cache

from srmdrill.base.errors import SrmdrillError
from srmdrill.base.layouts import Layouts
from srmdrill.base.names import LETTERS
from srmdrill.document.blocks import Block, Bold, Heading, Items, Line, Paragraph, Span
from srmdrill.grading.grader import kind_of
from srmdrill.marking.scripts import Script
from srmdrill.paper.keyfile import Key
from srmdrill.questions.posed import Posed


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
    if typed:
        said = ("You wrote ", Bold(typed), ", which is right." if is_right else ".")
    if letter and not is_right:
        said += (" The answer is ", Bold(f"({letter})"), ".")
    elif not letter and typed != question.answer:
        answer = (Bold(x) if isinstance(x, str) else x for x in question.answer_line)
        said += (" The answer is ", *answer, ".")
    yield said
    if grade.verdict == "unreadable" and number not in {*script.by_hand, *script.credited}:
        yield (f"It could not be read. {grade.feedback}",)
    elif grade.near or (grade.traps and not question.statements):
        traps = (" and " if grade.double else " or ").join(grade.traps)
        for each in (x for x in question.feedback(grade) if isinstance(x, Paragraph)):
            yield (*each.spans, f" (Trap: {traps})") if traps else each.spans


class FeedbackPdfs:
    def __init__(self, key: Key, out_of: float) -> None:
        from srmdrill.document.fonts import Fonts
        from srmdrill.document.pdf import Typesetter

        self._key, self._out_of, self._fonts = key, out_of, Fonts()
        self._typesetter, self._drawn = Typesetter(Layouts("paper")), cache(self._drawable)

    def __call__(self, script: Script) -> bytes:
        from srmdrill.document.typst import typst_data

        key = self._key
        data = {
            "title": f"{key.title}: {self._text(script.student.name)}",
            "paper": key.outline.printing.paper if key.outline else "letter",
            "blocks": typst_data((*self._blocks(script),), tagged=True),
        }
        return self._typesetter.compile("handout.typ", data)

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
                yield Paragraph((Bold("Solution"),))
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
