"""A lesson is on a topic, a family, a trap or an idea. Its examples are worked by the engine."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from srmdrill.bank import Bank
from srmdrill.bank.course import Section
from srmdrill.bank.glossary import Glossary
from srmdrill.bank.selection import select, selector_names
from srmdrill.bank.teaching import bulleted, formula_line, line_of, reading, renderer_for, worked
from srmdrill.base.errors import Blame, SrmdrillError, UnknownName, suggest
from srmdrill.base.names import in_words, topic_of
from srmdrill.document.blocks import Bold, Document, Heading, Line, Paragraph
from srmdrill.formula.limits import Budget
from srmdrill.grading.slips import COMMON_SLIPS
from srmdrill.questions.feedback import Claim

_MOST_TRAPS = 15


class Lesson(Struct, frozen=True):
    title: str
    body: Document
    selector: str
    """It selects what to practise next."""
    sections: Sequence[Section] = ()
    """The course teaches it in these."""


def lesson(bank: Bank, name: str) -> Lesson | Section:
    """Take `name` for a topic, an area, a family, a section, a trap or a term, in that order."""
    spelt = {x.casefold(): x for x in (*bank.course, *bank, *bank.areas, *bank.topics)}
    asked = bank.course.id_of(name.rstrip("/").casefold().removeprefix("section:"))
    name = spelt.get(asked, name)
    if name in bank.topics:
        return on_topic(bank, name)
    if name in bank.areas and (sections := _sections(bank, select(bank, [name]))):
        return Lesson(bank.areas[name].title, (), name, sections)
    if name in bank:
        return _on_family(bank, name)
    if name in bank.course:
        return bank.course[name]
    trap = name.removeprefix("trap:")
    if trap in COMMON_SLIPS and not any(trap in bank.skills(id) for id in bank):
        body = Paragraph((*describer(bank)(trap), " ", COMMON_SLIPS[trap][1]))
        return Lesson(f"Trap: {in_words(trap)}", (body,), "kind:calculation")
    try:
        return _on_trap(bank, trap, select(bank, [f"trap:{trap}"]))
    except UnknownName:
        if term := Glossary(bank.course).get(name):
            return term.section
        names = (x for x in selector_names(bank) if x not in bank.areas)
        offer = suggest(name, [*bank.course, *names])
        problem = f"There is no section, topic, question, trap or term {name!r}. {offer}"
        raise UnknownName(problem) from None


def _sections(bank: Bank, ids: Iterable[str]) -> list[Section]:
    """List the sections that teach these families, ideas and all, in the course's order."""
    taught = (bank.course.section_of(x) for id in ids for x in (id, *bank.ideas(id)))
    found = {section.id for section in taught if section}
    return [bank.course[id] for id in bank.course if id in found]


def formula_sheet(bank: Bank, selectors: Sequence[str] = ()) -> Document:
    """Gather the formulas of the lessons, for the topics selected."""
    topics = dict.fromkeys(map(topic_of, select(bank, selectors)))
    sections = (bulleted(bank.topics[x].title or x, _formulas(bank, x)) for x in topics)
    if not (sheet := tuple(block for section in sections for block in section)):
        raise SrmdrillError("These topics list no formulas. A _topic.toml can, under [formulas].")
    return sheet


def describer(bank: Bank) -> Callable[[str], Line]:
    """Return a function that puts a trap or an idea, given by its skill name, in a sentence.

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
    """List the skill names of the traps that a topic's questions set."""
    names = (x for id in bank.ids(topic) if not bank.is_concept(id) for x in bank.skills(id))
    return [*dict.fromkeys(names)]


def _sentence(bank: Bank, id: str, skill: str) -> Line:
    """Word a skill. A trap's shared wording comes first, since it fits every family."""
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


def _line(bank: Bank, topic: str, key: str, text: str) -> Line:
    return line_of(bank, topic, Blame(f"{topic}/_topic.toml", key), text)


def _formulas(bank: Bank, topic: str) -> Iterator[Line]:
    return (formula_line(bank, topic, label) for label in bank.topics[topic].formulas)


def _advice(bank: Bank, id: str) -> dict[str, Line]:
    """Find each trap's advice. The bank's is left out where the family rewords the mistake."""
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
    section = bulleted("Traps", lines)
    if fuller := next((id for id, own in advice.items() if own.keys() - commonest), None):
        rest = f"Each question's own lesson has the rest, as in: srmdrill learn {fuller}"
        section += (Paragraph((f"These are the {_MOST_TRAPS} commonest traps. {rest}",)),)
    return section


def on_topic(bank: Bank, topic: str) -> Lesson:
    spec, file = bank.topics[topic], f"{topic}/_topic.toml"
    sections = _sections(bank, bank.ids(topic))
    if not (spec.lesson or spec.formulas or sections):
        raise SrmdrillError(f"The topic '{topic}' has no lesson. Its author can add one in {file}.")
    with Budget(), Blame(file, "lesson"):
        body = renderer_for(bank, topic).document(spec.lesson)
    body += bulleted("Formulas", _formulas(bank, topic))
    body += _traps(bank, topic)
    return Lesson(spec.title or topic, body + reading(spec.source), topic, sections)


def _on_family(bank: Bank, id: str) -> Lesson:
    question, claims = bank[id], [_claim(bank, id, idea) for idea in bank.ideas(id)]
    describe, tracked = describer(bank), {own: name for name, own in bank.skills(id).items()}
    advice = ((*describe(tracked[trap]), " ", *line) for trap, line in _advice(bank, id).items())
    ideas = bulleted("Ideas", ((*claim.text, " ", *claim.why) for claim in claims))
    body = (*(ideas or worked(question.draw(0))), *bulleted("Traps", advice))
    return Lesson(question.title, body + reading(question.source), id, _sections(bank, [id]))


def _on_trap(bank: Bank, trap: str, setting: Mapping[str, frozenset[str]]) -> Lesson:
    """Teach a trap or an idea, with an example from the first family that has it."""
    id, (name, *_) = next(iter(setting.items()))
    question, selector = bank[id], f"trap:{trap}"
    if name in bank.ideas(id):
        claim = _claim(bank, id, name)
        taught = Paragraph((*claim.text, " ", *claim.why))
        sections = [*filter(None, [bank.course.section_of(name)])]
        return Lesson(question.title, (taught, *reading(claim.source)), selector, sections)
    variant = next(question.fresh(Random(0), [name]))
    advice = _advice(bank, id).get(name)
    blocks = [Paragraph(advice), *worked(variant)] if advice else [*worked(variant)]
    if value := variant.diagnosis.traps.get(name):
        blocks += Heading(("The trap",)), *variant.feedback(variant.grade(value))
        blocks += [Paragraph((working,)) for working in [variant.working(name)] if working]
    others = [(f"{bank.spec(each).title} ({each})",) for each in setting]
    blocks += bulleted("Where it is set", others)
    return Lesson(f"Trap: {in_words(name)}", (*blocks,), selector, _sections(bank, [id]))
