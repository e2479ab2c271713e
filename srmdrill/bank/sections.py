"""This module writes out a section of the course. The engine works out its numbers and figures."""

from collections.abc import Iterator, Sequence
from random import Random

from msgspec import Struct

from srmdrill.bank import Bank
from srmdrill.bank.course import Section
from srmdrill.bank.glossary import Glossary, Term, terms_in
from srmdrill.bank.search import Result
from srmdrill.bank.teaching import bulleted, formula_line, line_of, posed, reading, renderer_for
from srmdrill.base.errors import BankError, Blame, UnknownName
from srmdrill.document.blocks import Block, Bold, Document, Heading, Items, Line, Paragraph
from srmdrill.formula.evaluate import Scope
from srmdrill.formula.limits import Budget
from srmdrill.formula.tree import Node
from srmdrill.formula.working import Working
from srmdrill.prose.helpers import maths, one_line
from srmdrill.prose.render import step_views
from srmdrill.questions.feedback import Claim
from srmdrill.questions.method import check_name
from srmdrill.questions.pool import StatementVariant
from srmdrill.questions.question import Variant


class Exercise(Struct, frozen=True):
    """This is a question to try: a calculation, or one statement that is true or false."""

    variant: Variant
    claim: Claim | None

    @property
    def prompt(self) -> Document:
        if self.claim and isinstance(self.variant, StatementVariant):
            return (*self.variant.stem_blocks, Paragraph(("True or false? ", *self.claim.text)))
        return (*posed(self.variant),)

    @property
    def answer(self) -> Line:
        if self.claim:
            return (Bold(f"{self.claim.true}."), " ", *self.claim.why)
        letter = self.variant.letter
        return (*([f"({letter}) "] if letter else []), *self.variant.answer_line)

    @property
    def solution(self) -> Document:
        return () if self.claim else self.variant.solution_blocks

    def judge(self, typed: str) -> tuple[str, Document]:
        """Return the verdict on an answer, and the feedback if it is not right."""
        if self.claim:
            return "correct" if typed == str(self.claim.true).lower() else "wrong", ()
        grade = self.variant.grade(typed)
        return grade.verdict, () if grade.verdict == "correct" else self.variant.feedback(grade)


def _any_family(section: Section, topic: str = "") -> str:
    """Name a family of the topic in the section's own bank, since another may have the topic."""
    return section.folder.ids(topic or section.topic)[0]


def text_of(bank: Bank, section: Section) -> Document:
    """Return the section's own prose."""
    working = _working(bank, section)
    renderer = renderer_for(
        bank, _any_family(section), working, step_views(working), term=lambda x: Bold(one_line(x))
    )
    with Budget(), Blame(section.file, "text"):
        return renderer.document(section.spec.text)


def body_of(bank: Bank, section: Section) -> Document:
    """Return the prose, and then the formulas that it has led to."""
    formulas = (
        formula_line(bank, _any_family(section, topic), label) for topic, label in section.formulas
    )
    return text_of(bank, section) + bulleted("Formulas to keep", formulas)


def _working(bank: Bank, section: Section) -> Working:
    """Values are worked out in order, and chance is seeded, so a section never changes."""
    spec, file = section.spec, section.file
    language = bank.context(_any_family(section)).language_with(spec.functions)
    formulas: dict[str, Node] = {}
    scope = Scope({}, formulas, Random(0))
    for name, formula in spec.values.items():
        with Budget(), Blame(file, f"values.{name}"):
            check_name(name, ())
            formulas[name] = language.compile(formula, formulas, random=True)
            scope.rng = Random(f"{spec.seed} {name}")
            scope[name]
    symbols = {}
    for name, text in spec.symbols.items():
        with Blame(file, f"symbols.{name}"):
            symbols[name] = maths(text).tree
    return Working(scope, symbols, decimals=True)


def exercises(bank: Bank, section: Section) -> Iterator[Exercise]:
    for name in section.spec.questions:
        rng = Random(f"{section.id} {name}")
        if name in bank and not bank.is_concept(name):
            yield Exercise(next(bank[name].fresh(rng)), None)
        else:
            try:
                pool = bank.pool_of(name)
            except UnknownName:
                problem = f"'{name}' is neither a calculation nor an idea. Correct the name."
                raise BankError(section.file, "questions", problem) from None
            variant = next(bank[pool].fresh(rng, [name]))
            yield Exercise(variant, next(x for x in variant.claims if x.idea == name))


def in_print(bank: Bank, section: Section) -> Document:
    """Return the whole section, with its questions and then their answers."""
    tried = [*exercises(bank, section)]
    closing = (Heading(("Answers",)), *answers(tried)) if tried else ()
    return (*body_of(bank, section), *questions(tried), *closing, *reading(section.spec.source))


def questions(tried: Sequence[Exercise]) -> Iterator[Block]:
    for i, each in enumerate(tried, 1):
        yield Heading((f"Question {i}",))
        yield from each.prompt


def answers(tried: Sequence[Exercise]) -> Iterator[Block]:
    for i, each in enumerate(tried, 1):
        yield Paragraph((Bold(f"Answer {i}:"), " ", *each.answer))
        yield from each.solution


def definition(bank: Bank, term: Term) -> Line:
    blame = Blame(term.section.file, f"terms.{term.name}")
    means = line_of(bank, _any_family(term.section), blame, term.means)
    return (Bold(term.name), f" (also {', '.join(term.also)}): " if term.also else ": ", *means)


def gloss(bank: Bank, result: Result) -> Line:
    """Say what a search found: a term's definition, a formula in full, or else a title."""
    if result.kind == "term":
        terms = terms_in(bank.course[result.lesson])
        return definition(bank, next(x for x in terms if x.name == result.id))
    if result.kind == "formula":
        return formula_line(bank, *result.id.split("/", 1))
    return (result.title,)


def glossary_page(bank: Bank) -> Document:
    terms = Glossary(bank.course).terms
    lines = [(*definition(bank, x), f" (Section {x.section.number})") for x in terms]
    return (Items(("•",) * len(lines), (*lines,)),) if lines else ()
