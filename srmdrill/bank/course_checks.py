"""A course must teach everything that its bank asks, and define each term before using it."""

from collections import Counter
from collections.abc import Iterator

from srmdrill.bank import Bank
from srmdrill.bank.course import Section
from srmdrill.bank.folder import Folder, section_file
from srmdrill.bank.glossary import Glossary, terms_in, words
from srmdrill.bank.sections import body_of, definition, exercises, text_of
from srmdrill.base.errors import BankError, suggest
from srmdrill.base.names import topic_of
from srmdrill.document.blocks import Block, Document, Paragraph, lines_in
from srmdrill.document.text import plain_line


def section_blocks(bank: Bank, section: Section) -> Document:
    """Return all that a section prints, or raise its first fault."""
    file, folder, ideas = section.file, section.folder, bank.course.ideas_in(section)
    if section.id in (*bank.topics, *bank.areas, *bank.groups, "glossary"):
        raise BankError(file, "", "a topic, an area or a group has this name. Rename the file.")
    for name in section.teaches:
        known = [y for x in folder.ids(topic_of(name)) for y in (x, *bank.ideas(x))]
        if name not in known:
            offer = suggest(name, known or sorted(folder.found))
            raise BankError(file, "teaches", f"its bank has no family or idea '{name}'. {offer}")
    for name in section.spec.questions:
        if name not in (*section.teaches, *ideas):
            raise BankError(file, "questions", f"the section does not teach '{name}'. Replace it.")
    blocks: list[Block] = [*body_of(bank, section)]
    for each in exercises(bank, section):
        blocks += *each.prompt, Paragraph(each.answer)
    return (*blocks, *(Paragraph(definition(bank, x)) for x in terms_in(section)))


def early_terms(bank: Bank, section: Section) -> Iterator[BankError]:
    """A term is defined in the paragraph that has it in bold. Headings may name it sooner."""
    glossary = Glossary(bank.course, section.folder)
    order = {id: i for i, id in enumerate(bank.course)}
    undefined = {term.name for term in terms_in(section)}
    early = {}
    for line in lines_in(text_of(bank, section)):
        undefined -= {term.name for term in glossary.in_bold(line)}
        for term in glossary.used_in(plain_line(line)):
            if term.name in undefined or order[term.section.id] > order[section.id]:
                early[term.name] = term.section.id
    for name in sorted(undefined):
        problem = f"the text never defines '{name}'. Write {{{{ term('{name}') }}}} where it does."
        yield BankError(section.file, "terms", problem)
    for name, id in early.items():
        if name not in undefined:
            problem = f"it uses '{name}' before {id} defines it. Reword it, or define it sooner."
            yield BankError(section.file, "text", problem)


def check_course(bank: Bank, folder: Folder) -> Iterator[BankError]:
    """Check what concerns the sections together. A bank need not have a course."""
    course = bank.course
    sections = [x for x in course.values() if x.folder is folder]
    for path in sorted(folder.path.glob(section_file("*"))):
        if path.stem not in course:
            problem = "no chapter has this section. List it in bank.toml, under [course]."
            yield BankError(section_file(path.stem), "", problem)
    taught = Counter(name for x in sections for name in x.teaches)
    spellings = [(x, y) for each in sections for x in terms_in(each) for y in (x.name, *x.also)]
    defined = {words(name): term for term, name in spellings[::-1]}
    for section in sections:
        for name in (name for name in section.teaches if taught[name] > 1):
            yield BankError(section.file, "teaches", f"'{name}' is listed twice. Keep one.")
    for term, name in spellings:
        if (first := defined[words(name)]) is not term:
            problem = f"{first.section.id} defines '{name}' already. Keep one."
            yield BankError(term.section.file, "terms", problem)
    if not sections:
        return
    for id in sorted(folder.found - taught.keys()):
        yield BankError(f"{id}.toml", "", "no section teaches it. Add it to a section's teaches.")
