"""A lesson is on a topic, a family, a trap or an idea. Its examples are worked by the engine."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from srmdrill.bank import Bank
from srmdrill.bank.selection import select, selector_names
from srmdrill.base.errors import Blame, FormulaError, SrmdrillError, UnknownName, suggest
from srmdrill.base.names import LETTERS, in_words, topic_of
from srmdrill.document.blocks import Block, Bold, Document, Heading, Items, Line, Paragraph, Passage
from srmdrill.formula.limits import Budget, spend
from srmdrill.grading.record import COMMON_SLIPS
from srmdrill.prose.helpers import maths
from srmdrill.prose.render import Renderer
from srmdrill.questions.feedback import Claim
from srmdrill.questions.question import Variant

_EXAMPLE_COST = 50_000
_MOST_TRAPS = 15


class Lesson(Struct, frozen=True):
    title: str
    body: Document
    selector: str
    """It selects what to practise next."""


def lesson(bank: Bank, name: str) -> Lesson:
    name = name.rstrip("/")
    if name in bank.topics:
        return _on_topic(bank, name)
    if name in bank:
        return _on_family(bank, name)
    trap = name.removeprefix("trap:")
    if trap in COMMON_SLIPS and not any(trap in bank.skills(id) for id in bank):
        body = Paragraph((*describer(bank)(trap), " ", COMMON_SLIPS[trap][1]))
        return Lesson(f"Trap: {in_words(trap)}", (body,), "kind:calculation")
    try:
        return _on_trap(bank, trap, select(bank, [f"trap:{trap}"]))
    except UnknownName:
        offer = suggest(name, (x for x in selector_names(bank) if x not in bank.areas))
        raise UnknownName(f"There is no topic, question or trap {name!r}. {offer}") from None


def formula_sheet(bank: Bank, selectors: Sequence[str] = ()) -> Document:
    """Gather the formulas of the lessons, for the topics selected."""
    topics = dict.fromkeys(map(topic_of, select(bank, selectors)))
    sections = (_section(bank.topics[x].title or x, _formulas(bank, x)) for x in topics)
    if not (sheet := tuple(block for section in sections for block in section)):
        raise SrmdrillError("These topics list no formulas. A _topic.toml can, under [formulas].")
    return sheet


def describer(bank: Bank) -> Callable[[str], Line]:
    """Return a function that puts a trap or an idea, given by its lasting name, in a sentence.

    One that the bank has lost, or words only for a particular variant, is called by its name.
    """

    @cache
    def describe(name: str) -> Line:
        topic, _, own = name.rpartition("/")
        with suppress(SrmdrillError):
            for id in bank.ids(topic) if topic else bank:
                if name in bank.skills(id):
                    return _sentence(bank, id, name)
        if name in COMMON_SLIPS:
            return (f"You {COMMON_SLIPS[name][0]}.",)
        return (f"{in_words(own).capitalize()}.",)

    return describe


def traps_of(bank: Bank, topic: str) -> list[str]:
    """List the lasting names of the traps that a topic's questions set."""
    names = (x for id in bank.ids(topic) if not bank.is_concept(id) for x in bank.skills(id))
    return [*dict.fromkeys(names)]


def _sentence(bank: Bank, id: str, skill: str) -> Line:
    """A trap's shared wording comes first, since it fits every family that sets it."""
    topic, trap = topic_of(id), bank.skills(id)[skill]
    if trap not in bank.spec(id).traps:
        return _claim(bank, id, skill).text
    shared = bank.context(topic).shared.traps.get(trap)
    text = (shared and shared.mistake) or str(bank.spec(id).traps[trap].get("mistake", ""))
    return "You ", *_line(bank, topic, f"traps.{trap}.mistake", text), "."


def _claim(bank: Bank, id: str, idea: str) -> Claim:
    """Return a true statement of an idea."""
    claims = next(bank[id].fresh(Random(0), [idea])).claims
    claim = next(each for each in claims if each.idea == idea)
    if claim.rule:
        return replace(claim, text=claim.rule, why=())
    return replace(claim, text=claim.correction or claim.text)


def _renderer(bank: Bank, topic: str) -> Renderer:
    def example(id: str, /, **given: object) -> Passage:
        spend(_EXAMPLE_COST)
        try:
            return Passage(tuple(_worked(bank[id].at(**given))))
        except SrmdrillError as error:
            raise FormulaError(str(error)) from None

    return bank.context(topic).renderer(example=example)


def _line(bank: Bank, topic: str, key: str, text: str) -> Line:
    with Budget(), Blame(f"{topic}/_topic.toml", key):
        return _renderer(bank, topic).line(text)


def _section(title: str, lines: Iterable[Line]) -> Document:
    listed = tuple(lines)
    return (Heading((title,)), Items(("•",) * len(listed), listed)) if listed else ()


def _worked(variant: Variant) -> Iterator[Block]:
    yield Paragraph((Bold("Example"),))
    yield from variant.prompt_blocks
    if choices := variant.choice_lines:
        yield Items(tuple(f"({letter})" for letter in LETTERS[: len(choices)]), choices)
    yield Paragraph((Bold("Solution"),))
    yield from variant.solution_blocks
    yield from filter(None, [variant.picture])


def _formulas(bank: Bank, topic: str) -> Iterator[Line]:
    for label, formula in bank.topics[topic].formulas.items():
        with Blame(f"{topic}/_topic.toml", f"formulas.{label}"):
            shown = maths(formula)
        yield *_line(bank, topic, "formulas", label), ": ", shown


def _advice(bank: Bank, id: str) -> dict[str, Line]:
    """The whole bank's advice is on its own wording of a mistake, and not on a family's."""
    topic, traps = topic_of(id), bank.spec(id).traps
    shared, topics_own = bank.context(topic).shared.traps, bank.topics[topic].traps
    return {
        trap: _line(bank, topic, f"traps.{trap}.advice", advice)
        for trap in traps
        if trap in shared and (advice := shared[trap].advice)
        if trap in topics_own or "mistake" not in traps[trap]
    }


def _traps(bank: Bank, topic: str) -> Document:
    """Advise on the traps that most families set, each under the first family that sets it."""
    advice = {id: _advice(bank, id) for id in bank.ids(topic)}
    counts = Counter(trap for own in advice.values() for trap in own)
    commonest = {trap for trap, _ in counts.most_common(_MOST_TRAPS)}
    untold, lines = set(commonest), []
    for id, own in advice.items():
        if spans := [x for trap in own if trap in untold for x in (" ", *own[trap])]:
            lines.append((Bold(f"{bank.spec(id).title}:"), *spans))
        untold -= own.keys()
    section = _section("Traps", lines)
    if fuller := next((id for id, own in advice.items() if own.keys() - commonest), None):
        rest = f"Each question's own lesson has the rest, as in: srmdrill learn {fuller}"
        section += (Paragraph((f"These are the {_MOST_TRAPS} commonest traps. {rest}",)),)
    return section


def _reading(source: str) -> Document:
    return (Heading(("Reading",)), Paragraph((source,))) if source else ()


def _on_topic(bank: Bank, topic: str) -> Lesson:
    spec, file = bank.topics[topic], f"{topic}/_topic.toml"
    if not spec.lesson:
        raise SrmdrillError(f"The topic '{topic}' has no lesson. Its author can add one in {file}.")
    with Budget(), Blame(file, "lesson"):
        body = _renderer(bank, topic).document(spec.lesson)
    body += _section("Formulas", _formulas(bank, topic))
    body += _traps(bank, topic)
    return Lesson(spec.title or topic, body + _reading(spec.source), topic)


def _on_family(bank: Bank, id: str) -> Lesson:
    question, claims = bank[id], [_claim(bank, id, idea) for idea in bank.ideas(id)]
    describe, tracked = describer(bank), {own: name for name, own in bank.skills(id).items()}
    advice = ((*describe(tracked[trap]), " ", *line) for trap, line in _advice(bank, id).items())
    ideas = _section("Ideas", ((*claim.text, " ", *claim.why) for claim in claims))
    body = (*(ideas or _worked(question.draw(0))), *_section("Traps", advice))
    return Lesson(question.title, body + _reading(question.source), id)


def _on_trap(bank: Bank, trap: str, setting: Mapping[str, frozenset[str]]) -> Lesson:
    """The first question that sets it shows where it leads."""
    id, (name, *_) = next(iter(setting.items()))
    question, selector = bank[id], f"trap:{trap}"
    if name in bank.ideas(id):
        claim = _claim(bank, id, name)
        taught = Paragraph((*claim.text, " ", *claim.why))
        return Lesson(question.title, (taught, *_reading(claim.source)), selector)
    variant = next(question.fresh(Random(0), [name]))
    advice = _advice(bank, id).get(name)
    blocks = [Paragraph(advice), *_worked(variant)] if advice else [*_worked(variant)]
    if value := variant.diagnosis.traps.get(name):
        blocks += Heading(("The trap",)), *variant.feedback(variant.grade(value))
        blocks += [Paragraph((working,)) for working in [variant.working(name)] if working]
    others = [(f"{bank.spec(each).title} ({each})",) for each in setting]
    blocks += _section("Where it is set", others)
    return Lesson(f"Trap: {in_words(name)}", (*blocks,), selector)
