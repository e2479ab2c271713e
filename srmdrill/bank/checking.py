"""This module finds every fault in a bank that its author should hear of before a learner does."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain

from srmdrill.bank import Bank, load_bank
from srmdrill.bank.blueprint import quota_families
from srmdrill.bank.calculation_checks import check_calculation
from srmdrill.bank.cards import check_cards
from srmdrill.bank.course_checks import check_course, early_terms, section_blocks
from srmdrill.bank.folder import Folder
from srmdrill.bank.format1 import lacks_its_format
from srmdrill.bank.lesson import formula_sheet, on_topic
from srmdrill.bank.pool_checks import check_pool, check_reasons
from srmdrill.bank.selection import select
from srmdrill.base.cores import parallel_map
from srmdrill.base.errors import BankError, SrmdrillError, suggest
from srmdrill.base.layouts import Layouts
from srmdrill.base.names import topic_of
from srmdrill.document.blocks import Block, Paragraph
from srmdrill.document.html import Html
from srmdrill.document.markdown import markdown
from srmdrill.document.pdf import Typesetter
from srmdrill.document.text import plain
from srmdrill.document.typst import typst_data
from srmdrill.questions.calculation import Calculation
from srmdrill.questions.pool import StatementPool
from srmdrill.questions.question import Question, Variant

_SECONDS_EACH = 0.1
_LATEX = re.compile(r"\\[A-Za-z]{2,}|\\[(\[]")


def check_bank(
    bank: Bank, advance: Callable[[int], None] = lambda files: None, selectors: Sequence[str] = ()
) -> list[BankError]:
    try:
        _ = bank.topics, [folder.common for folder in bank.folders]
        ids = [*(select(bank, selectors) if selectors else bank)]
    except BankError as fault:
        return [fault]
    faults = list[BankError]()
    if not selectors:
        for folder in bank.folders:
            faults += chain(_overlooked_files(folder), _unknown_names(folder, bank))
    names = [*ids, *dict.fromkeys(topic_of(id) for id in ids)]
    results = parallel_map(partial(_faults_in, bank), names, seconds=len(ids) * _SECONDS_EACH)
    for name, found in zip(names, results, strict=True):
        faults += found
        advance(name in bank)
    if not selectors and not faults:
        for folder in bank.folders:
            faults += check_reasons(folder.question(id)[0] for id in folder.found)
    if not selectors and not faults:
        faults += check_sections(bank)
    return [*{str(fault): fault for fault in faults}.values()]


def check_sections(bank: Bank) -> list[BankError]:
    """Check the course. Its sections work examples, so the questions are checked first."""
    try:
        faults = [fault for folder in bank.folders for fault in check_course(bank, folder)]
    except BankError as fault:
        return [fault]
    ids = [*bank.course]
    results = parallel_map(partial(section_faults, bank), ids, seconds=len(ids) * _SECONDS_EACH)
    return [*faults, *chain(*results)]


def section_faults(bank: Bank, id: str) -> list[BankError]:
    section = bank.course[id]
    try:
        check_text(section.file, "text", section_blocks(bank, section))
    except BankError as fault:
        return [fault]
    return [*early_terms(bank, section)]


def _faults_in(bank: Bank, name: str) -> list[BankError]:
    """Check one question or topic."""
    faults = []
    try:
        if name in bank:
            for fault in _check_question(bank[name]):  # Those before a fatal one are kept.
                faults.append(fault)
        else:
            _check_topic(bank, name)
    except BankError as fault:
        faults.append(fault)
    return faults


@cache
def _typesetter() -> Typesetter:
    return Typesetter(Layouts("paper"))


def _overlooked_files(folder: Folder) -> Iterator[BankError]:
    """Report files that look like questions, but are not named or placed so as to be read."""
    for path in sorted(chain(*(folder.path.glob("*/" * depth + "*") for depth in range(3)))):
        name = path.relative_to(folder.path).as_posix()
        is_read = name == "bank.toml" or name.removesuffix(".toml") in folder.found
        if (
            re.search(r"\.toml(\.txt)?$", name, re.I)
            and not is_read
            and not re.search(r"(^|/)[_.]", name)
        ):
            yield BankError(name, "", "this file is not read. Name it TOPIC/NAME.toml.")


def _unknown_names(folder: Folder, bank: Bank) -> Iterator[BankError]:
    for topic, spec in folder.topics.items():
        for name in spec.order:
            if f"{topic}/{name}" not in bank:
                problem = f"there is no question '{name}'. Correct the name, or remove it."
                yield BankError(f"{topic}/_topic.toml", "order", problem)
        if spec.area and spec.area not in (areas := {*bank.areas, *load_bank().areas}):
            problem = f"there is no area '{spec.area}'. {suggest(spec.area, sorted(areas))}"
            yield BankError(f"{topic}/_topic.toml", "area", problem)
    for group, names in folder.own.groups.items():
        for name in (name for name in names if name not in bank and name not in bank.topics):
            problem = f"there is no topic or question '{name}'. Correct the name, or remove it."
            yield BankError("bank.toml", f"groups.{group}", problem)
    for quota in folder.own.quotas:
        try:
            quota_families(bank, quota)
        except BankError as fault:
            yield fault


def _check_topic(bank: Bank, topic: str) -> None:
    owners: dict[str, str] = {}
    for id in bank.ids(topic):
        for idea in bank.ideas(id):
            if (other := owners.setdefault(idea, id)) != id:
                raise BankError(f"{id}.toml", "ideas", f"{other} has {idea} too. Rename one.")
    if lacks_its_format(bank.topics[topic], map(bank.spec, bank.ids(topic))):
        problem = "without it, backticks and lists are shown as typed. Start with: format = 2"
        raise BankError(f"{topic}/_topic.toml", "format", problem)
    if bank.topics[topic].lesson:
        check_text(f"{topic}/_topic.toml", "lesson", on_topic(bank, topic).body)
    elif bank.topics[topic].formulas:
        check_text(f"{topic}/_topic.toml", "formulas", formula_sheet(bank, [topic]))
    check_cards(bank, topic)


def _check_question(question: Question) -> Iterator[BankError]:
    sample: list[Variant] = []
    if isinstance(question, Calculation):
        yield from check_calculation(question, sample)
    elif isinstance(question, StatementPool):
        yield from check_pool(question, sample)
    prompts, solutions = list[Block](), list[Block]()
    for variant in sample:
        posed = replace(variant, choice=True)
        _ = posed.record
        prompts += *variant.prompt_blocks, *map(Paragraph, posed.choice_lines)
        solutions += *variant.solution_blocks, *filter(None, [variant.picture])
        solutions += *chain(*variant.hints), *map(Paragraph, variant.mistake_lines.values())
    for key, blocks in (("prompt", prompts), ("solution", solutions)):
        check_text(question.file, key, blocks)


def check_text(file: str, key: str, blocks: Sequence[Block]) -> None:
    """Write the blocks in every format, and raise a fault if one cannot take them."""
    if found := _LATEX.search(plain(blocks)):
        problem = f"it prints {found[0]} as it is, since LaTeX is not read. Put maths in backticks."
        raise BankError(file, key, problem)
    try:
        Html()(blocks)
        markdown(blocks)
        data = {"title": "", "paper": "letter", "blocks": typst_data(blocks)}
        _typesetter().compile("handout.typ", data, tagged=False)
    except SrmdrillError as error:
        raise BankError(file, key, f"it fails in PDF. {error}") from None
