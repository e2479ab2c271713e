"""A question that has been asked is stored in one form.

Key files, quizzes, papers, misses and bookmarks all hold it. It is plain JSON, and is shown, graded
and explained without the bank, so editing a bank changes nothing that was asked before.
"""

import json
import zlib
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from textwrap import dedent

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import asdict

from srmdrill.base.errors import SrmdrillError
from srmdrill.document.blocks import Document, Line, Listing, Paragraph, Picture
from srmdrill.document.text import plain_line
from srmdrill.formula.numbers import Real, exact, inexact, is_exact, settled
from srmdrill.grading.record import Grade, Record
from srmdrill.questions.feedback import Claim, explained, typeset_feedback
from srmdrill.questions.question import Variant

_DAMAGE = msgspec.MsgspecError, ArithmeticError, RecursionError, SrmdrillError


class Typeset(Struct, frozen=True, omit_defaults=True):
    """These are a question's texts, with their maths, tables and figures."""

    checksum: int
    """The checksum of the plain texts shows whether someone has edited them since."""
    prompt: Document
    solution: Document
    answer: Line
    choices: tuple[Line, ...] = ()
    mistakes: dict[str, Line] = {}
    workings: dict[str, Raw] = {}
    """The answer and each slip's value have a line of working, which is decoded when shown."""
    statements: tuple[tuple[Line, Line, Line], ...] = ()
    """Each statement comes with the reason why it is true or false, and its correction."""
    picture: Picture | None = None
    hints: tuple[Document, ...] = ()
    instruction: str = ""


class Posed(Record, frozen=True, dict=True, gc=True):
    """A posed question is a record together with its typeset form."""

    document: Raw = Raw()
    """This holds the `Typeset`, which is decoded only when it is shown."""

    @classmethod
    def of(cls, variant: Variant, *, for_paper: bool = False) -> "Posed":
        """A question on paper is stored without hints and the workings of double slips."""
        record = variant.record
        doubles = {} if for_paper else record.doubles
        workings = {value: variant.working_line(*pair) for value, pair in doubles.items()}
        typeset = Typeset(
            checksum(record.prompt, record.solution, record.choices, record.mistakes),
            variant.prompt_blocks,
            variant.solution_blocks,
            variant.answer_line,
            variant.choice_lines,
            variant.mistake_lines,
            {x: Raw(_ENCODER.encode(y)) for x, y in (workings | variant.working_lines).items()},
            tuple((claim.text, claim.why, claim.correction) for claim in variant.claims),
            variant.picture,
            () if for_paper else tuple(variant.hints),
            variant.instruction,
        )
        return cls(**asdict(record), document=Raw(_ENCODER.encode(typeset)))

    @cached_property
    def typeset(self) -> Typeset:
        """Decode the document, or use the plain texts if they were edited or it is damaged."""
        edition = checksum(self.prompt, self.solution, self.choices, self.mistakes)
        with suppress(*_DAMAGE):
            if (stored := DECODER.decode(self.document)).checksum == edition:
                return stored
        return Typeset(
            edition,
            _as_written(self.prompt),
            _as_written(self.solution),
            (self.answer,),
            tuple((each,) for each in self.choices),
            {trap: (text,) for trap, text in self.mistakes.items()},
            {},
            tuple(((x.text,), (x.why,), (x.correction,)) for x in self.statements),
        )

    def grade(self, text: str) -> Grade:
        from srmdrill.grading.grader import grade  # Asking a question needs no reader.

        return grade(self, text)

    @property
    def is_corrected(self) -> bool:
        """Say whether the answer has been changed by hand, so that the solution no longer holds."""
        return plain_line(self.typeset.answer) != self.answer

    @property
    def answer_line(self) -> Line:
        lines = (self.typeset.answer, *self.typeset.choices)
        return next((line for line in lines if plain_line(line) == self.answer), (self.answer,))

    @property
    def claims(self) -> list[Claim]:
        """An answer that was corrected by hand overrules a statement, and its reason is dropped."""
        from srmdrill.grading.grader import kind_of

        claims = []
        for truth, lines in zip(kind_of(self).truths, self.typeset.statements, strict=False):
            statement, (text, why, correction) = truth.statement, lines
            if truth.true != statement.true:
                why = ()
            if truth.true or not why:
                correction = ()
            claims.append(
                Claim(
                    statement.idea, truth.label, truth.true, text, why, correction, statement.source
                )
            )
        return claims

    def working(self, grade: Grade | None = None) -> Line:
        """Return the right working, or the one behind a grade's traps, if there is any."""
        value: str | None = self.answer
        if grade and grade.double:
            value = next((x for x, pair in self.doubles.items() if [*pair] == grade.traps), None)
        elif grade and grade.verdict != "correct":
            value = self.traps.get(grade.traps[0]) if grade.traps else None
        return self.working_to(value or "")

    def working_to(self, value: str) -> Line:
        """Return the working that leads to a value, as plain text if that is all there is."""
        with suppress(KeyError, *_DAMAGE):
            return _LINE_DECODER.decode(self.typeset.workings[value])
        return (self.workings[value],) if value in self.workings else ()

    def feedback(self, grade: Grade) -> Document:
        return typeset_feedback(grade, self.typeset.mistakes, self.claims)

    def review(self, grade: Grade | None = None) -> Document:
        """Return the solution, for someone who was given `grade`."""
        if self.statements:
            return explained(self.claims, grade.traps if grade else ())
        return () if self.is_corrected else self.typeset.solution


def checksum(*texts: object) -> int:
    return zlib.crc32(json.dumps(texts).encode())


def _as_written(text: str) -> Document:
    """Anything of several lines, such as a table, keeps its layout."""
    parts = filter(str.strip, text.split("\n\n"))
    return tuple(Listing(dedent(x)) if "\n" in x else Paragraph((x.strip(),)) for x in parts)


def number_text(ratio: Fraction | Real, exactly: bool) -> str:
    """A number is stored as "3" or "3/4", with "~" before it if it is not exact."""
    # Unlike an int, a Decimal can be written out however long it is.
    text = f"{Decimal(ratio.numerator)!s}/{Decimal(ratio.denominator)!s}".removesuffix("/1")
    return text if exactly else f"~{text}"


@lru_cache(maxsize=8192)
def _read_number(text: str) -> Real:
    """A question's workings repeat their numbers, and so do the sheets of a class."""
    top, _, bottom = text.removeprefix("~").partition("/")
    if not (top.removeprefix("-") + bottom).isdecimal():
        raise ValueError("not a number")
    value = exact(Fraction(int(Decimal(top)), int(Decimal(bottom or 1))))
    return inexact(value) if text.startswith("~") else value


_ENCODER = msgspec.json.Encoder(enc_hook=lambda x: number_text(settled(x), is_exact(x)))
DECODER = msgspec.json.Decoder(Typeset, dec_hook=lambda _, text: _read_number(str(text)))
_LINE_DECODER: "msgspec.json.Decoder[Line]" = msgspec.json.Decoder(Line, dec_hook=DECODER.dec_hook)
