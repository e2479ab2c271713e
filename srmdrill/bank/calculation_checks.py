"""This module finds the faults of a calculation."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, combinations
from random import Random

from srmdrill.base.errors import BankError, Blame, SrmdrillError, Undefined
from srmdrill.document.text import plain
from srmdrill.formula.evaluate import Scope
from srmdrill.formula.limits import MAX_OPERATIONS, Budget
from srmdrill.formula.numbers import Real
from srmdrill.formula.show import unprintable
from srmdrill.formula.working import Working
from srmdrill.prose.helpers import as_text
from srmdrill.questions.calculation import Calculation, CalculationVariant
from srmdrill.questions.case import Case
from srmdrill.questions.parameters import OutOfRange
from srmdrill.questions.question import Variant, new_style
from srmdrill.questions.sampling import Sampler, Values

MIN_VARIANTS = 10
ALL_UP_TO = 1_000
"""A family with no more combinations than this has every one tried."""

_DRAWS = 60
_IN_WORDS = 25
"""Prose is written for this many cases. Where all are listed, it is also tried with every value."""
_IN_EVERY_FORMAT = 2
"""This many cases are also written as HTML, Markdown and PDF."""
_STYLES = 20
_MOST_OPERATIONS = 3 * MAX_OPERATIONS


def check_calculation(question: Calculation, sample: list[Variant]) -> Iterator[BankError]:
    """Yield its faults, and add a few of its variants to `sample`."""
    yield from _check_examples(question)
    cases = _try_cases(question, rng := Random(0))
    sample += (question.pose(case, rng) for case in cases[:_IN_EVERY_FORMAT])
    _try_every_wording(question, cases[0])
    yield from _check_symbols(question)
    yield from _check_notation(question, cases[:_IN_WORDS])
    yield from _check_spread(question, cases)
    yield from _check_traps(question, cases)


def _try_cases(question: Calculation, rng: Random) -> list[Case]:
    """Work out and word many cases. The first fault is raised, with the values that cause it."""
    cases, unmet, worded = dict[str, Case](), Counter[tuple[str, str]](), set[str]()
    file, budget = question.file, Budget(10 * _MOST_OPERATIONS)
    with budget:
        is_listed, candidates = _candidates(question, rng)
        for each in candidates:
            values = each.values if isinstance(each, Case) else each
            try:
                if case := _worked_out(question, each, unmet):
                    _try_traps(file, case)
                    cases[repr(case.values)] = case
                    if question.spec.choices:
                        _ = question.pose(case, rng, choice=True).choices
                    if len(cases) <= _IN_WORDS or (is_listed and not worded >= _named_values(case)):
                        _try_words(question.pose(case, rng))
                        worded |= _named_values(case)
            except BankError as fault:
                numbers = (f"{k} = {as_text(x)}" for k, x in values.items() if isinstance(x, Real))
                shown = f" (With {text}.)" if (text := ", ".join(numbers)) else ""
                raise BankError(file, fault.key, fault.problem + shown) from None
            if budget.spent > _MOST_OPERATIONS:
                problem = f"checking it takes over {_MOST_OPERATIONS:,} operations."
                raise BankError(file, "steps", f"{problem} Make it smaller.")
    if not cases:
        key, text = unmet.most_common(1)[0][0] if unmet else ("parameters", "")
        problem = f"no values in the ranges meet {text!r}" if text else "the ranges are empty"
        raise BankError(file, key, f"{problem}. Widen a range, or loosen the condition.")
    return [*cases.values()]


def _candidates(question: Calculation, rng: Random) -> tuple[bool, Iterable[Values | Case]]:
    """Return whether the values to try are all that there are, and those values."""
    every = question.sampler.grid() or []
    rng.shuffle(every)
    if 0 < len(every) <= ALL_UP_TO:
        return True, every
    return False, chain(_drawn(question.sampler, rng), every[:_DRAWS])


def _drawn(sampler: Sampler, rng: Random) -> Iterator[Values | Case]:
    """Yield by turns a case as a quiz has it, and values as they first come."""
    for _ in range(_DRAWS // 2):
        yield sampler.draw(rng)
        with Budget(), Blame(sampler.file, "parameters"):
            try:
                values = sampler.candidate(rng, {})
            except OutOfRange:
                raise
            except Undefined:  # A draw that comes to nothing is made again.
                continue
        yield values


def _worked_out(
    question: Calculation, values: Values | Case, unmet: Counter[tuple[str, str]]
) -> Case | None:
    """Work out every step, unless the values fail a condition, which is counted in `unmet`."""
    sampler, file = question.sampler, question.file
    if isinstance(values, Case):
        _try_steps(file, values.scope)
        return values
    scope = Scope(values, question.method.steps)
    with Budget():
        for name in sampler.visible:
            with Blame(file, f"parameters.{name}"):
                sampler.parameters[name].check_drawn(values[name])
        with Blame(file, "require"):
            try:
                failed = sampler.unmet(scope)
            except Undefined:
                failed = ("require", "having a value")
        if failed:
            unmet[failed] += 1
            return None
        _try_steps(file, scope)
        with Blame(file, "steps.answer"):
            return Case(question.answers, {name: values[name] for name in sampler.visible}, scope)


def _try_steps(file: str, scope: Scope) -> None:
    for step in scope.formulas:
        with Budget(), Blame(file, f"steps.{step}"):
            scope[step]


def _try_traps(file: str, case: Case) -> None:
    for trap, error in case.failures.items():
        raise BankError(file, f"traps.{trap}", f"{error} Rule such values out with 'draw_when'.")


def _named_values(case: Case) -> set[str]:
    return {*map(repr, case.values.items())}


def _try_words(variant: CalculationVariant) -> None:
    file, scope = variant.question.file, variant.case.scope
    texts = [variant.prompt, variant.solution, *map(plain, variant.hints)]
    for name in {*re.findall(r"\{ *(\w+) *\}", " ".join(texts))} & scope.keys():
        raise BankError(file, "prompt", f"the text shows {{ {name} }}. Write {{{{ {name} }}}}.")
    if variant.grade(variant.diagnosis.answer).verdict != "correct":
        raise BankError(file, "steps.answer", "the answer cannot be typed. Add 'places'.")
    for trap, mistake in variant.diagnosis.mistakes.items():
        if re.match(r"(?i)(you|they) ", mistake):
            problem = 'it follows "you" or "they". Start it with the verb.'
            raise BankError(file, f"traps.{trap}.mistake", problem)


def _check_examples(question: Calculation) -> Iterator[BankError]:
    for number, example in enumerate(question.spec.examples, 1):
        key = f"examples[{number}]"
        try:
            if missing := [name for name in question.deciding if name not in example.given]:
                raise SrmdrillError(f"'given' has no value for {', '.join(missing)}. Add it.")
            variant = question.draw(0, given=example.given)
            record = variant.summary
        except SrmdrillError as error:
            if isinstance(error, BankError):
                raise
            yield BankError(question.file, key, str(error))
            continue
        found = {"": record.answer, **record.traps}
        for trap, stated in {"": example.answer, **example.traps}.items():
            result = variant.grade(str(stated))
            as_stated = trap in result.traps and not result.double
            if not (as_stated if trap else result.verdict == "correct"):
                actual = found.get(trap, "nothing but the answer, or does not exist")
                problem = (
                    f"{trap or 'the answer'} gives {actual}, not {stated}. Correct one of them."
                )
                yield BankError(question.file, key, problem)


def _check_symbols(question: Calculation) -> Iterator[BankError]:
    """`named` and `worked` start with the step's symbol, so the text must not give it as well."""
    for step, symbol in (question.context.shared.symbols | question.spec.symbols).items():
        view = rf"\{{\{{ *(named|worked)\.{re.escape(step)} *\}}\}}"
        twice = rf"(?<!\w){re.escape(symbol)}[ `]*=[ `]*{view}"
        if found := re.search(twice, question.spec.solution):
            problem = f"{found[1]}.{step} shows {symbol} again. Write working.{step} instead."
            yield BankError(question.file, "solution", problem)


def _check_notation(question: Calculation, cases: list[Case]) -> Iterator[BankError]:
    """A step that is shown in symbols must not print as a program."""
    own, symbols = repr(question.spec), question.wording.symbols
    phrases = (repr(x) for name, x in question.context.shared.phrases.items() if name in own)
    shown = re.findall(r"\b(?:formula|worked)\.(\w+)", " ".join([own, *phrases]))
    chosen = {name for symbol in symbols.values() for name in unprintable(symbol)}
    for step in sorted({*shown} & question.method.steps.keys()):
        found = set[str]()
        for scope in (case.scope for case in cases):
            with Budget(), Blame(question.file, f"steps.{step}"):
                found |= unprintable(Working(scope, symbols).letters(scope.formulas[step]))
        if names := sorted(found - chosen):
            problem = (
                f"it is shown in symbols, but '{names[0]}' has no notation. Put that part in a "
                f"step with a symbol of its own, or show working.{step}."
            )
            yield BankError(question.file, f"steps.{step}", problem)


def _check_spread(question: Calculation, cases: list[Case]) -> Iterator[BankError]:
    file = question.file
    if len(cases) < MIN_VARIANTS:
        problem = f"there are only {len(cases)} variants. Widen the ranges to give {MIN_VARIANTS}."
        yield BankError(file, "parameters", problem)
    elif len({case.answer for case in cases}) == 1:
        yield BankError(file, "steps.answer", "it is always the same. Make it use the parameters.")
    if 3 * sum(case.is_sound for case in cases) < len(cases):
        problem = (
            "in most draws, rounding to four digits on the way moves the answer by over 1%, or "
            "close to a trap. Change the ranges, or set 'tolerance'."
        )
        yield BankError(file, "places", problem)


def _check_traps(question: Calculation, cases: list[Case]) -> Iterator[BankError]:
    columns = {trap: [case.traps.get(trap) for case in cases] for trap in question.traps}
    idle = [trap for trap, values in columns.items() if all(x is None for x in values)]
    for trap in idle:
        problem = "it always gives the right answer. Change or remove it."
        yield BankError(question.file, f"traps.{trap}", problem)
    for first, second in combinations(columns, 2):
        if first not in idle and columns[first] == columns[second]:
            problem = f"it always gives the same as '{first}'. Keep one of them."
            yield BankError(question.file, f"traps.{second}", problem)


def _try_every_wording(question: Calculation, case: Case) -> None:
    wording, prompts, rng = question.wording, question.spec.prompt, Random(0)
    for _ in range(_STYLES):
        for prompt in [prompts] if isinstance(prompts, str) else prompts:
            if not wording.say(wording.renderer(case, new_style(rng)), "prompt", prompt):
                raise BankError(question.file, "prompt", "it is empty. Write the question.")
