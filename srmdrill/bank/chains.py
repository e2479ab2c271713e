"""A step may use another family's steps and traps. They are copied in as its file is read."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from srmdrill.base.errors import BankError, Blame, FormulaError, suggest
from srmdrill.base.names import topic_of
from srmdrill.questions.schema import (
    REWORDING,
    CalculationSpec,
    Formula,
    QuestionSpec,
    SharedSpec,
    UseSpec,
)

MAX_STEPS = 5_000

_NAME = re.compile(r"""'[^']*'|"[^"]*"|(?<!\w)(?<![\d]\.)([A-Za-z]\w*)(?!\w|\s*\()""")
_CODE = re.compile(r"\{[{%].*?[}%]\}", re.DOTALL)


class Source(NamedTuple):
    """A family's file, its skills, and what it shares with its topic."""

    spec: QuestionSpec
    skills: Mapping[str, str]
    shared: SharedSpec


def expanded(
    id: str, spec: CalculationSpec, source_of: Callable[[str], Source]
) -> tuple[CalculationSpec, dict[str, str]]:
    """Return the file with formulas in place of its uses, and the skills of the borrowed traps."""
    whole = replace(spec, steps={}, traps={}, symbols={}, functions=dict(spec.functions), uses={})
    skills: dict[str, str] = {}
    for name, step in spec.steps.items():
        if isinstance(step, UseSpec):
            with Blame(f"{id}.toml", f"steps.{name}"):
                skills |= _borrow(whole, topic_of(id), name, step, source_of(step.use))
        else:
            whole.steps[name] = step
        if len(whole.steps) > MAX_STEPS:
            raise BankError(f"{id}.toml", "steps", f"there are over {MAX_STEPS}. Use fewer.")
    whole.symbols.update(spec.symbols)
    for trap, changes in spec.traps.items():
        whole.traps.setdefault(trap, {}).update(changes)
    return whole, skills


def _borrow(
    whole: CalculationSpec, topic: str, name: str, use: UseSpec, source: Source
) -> dict[str, str]:
    """Copy into `whole` the used step, its traps, and the steps that it needs, as NAME_STEP."""
    if not isinstance(spec := source.spec, CalculationSpec):
        raise FormulaError(f"{use.use} is a pool of statements. Use a calculation.")
    for each in (*use.given, use.step):
        if each not in (known := [*spec.steps, *spec.visible]):
            raise FormulaError(f"{use.use} has no '{each}'. {suggest(each, known)}")
    for trap in {*(use.traps or ())} - spec.traps.keys():
        raise FormulaError(f"{use.use} has no trap '{trap}'. {suggest(trap, spec.traps)}")
    steps = {x: y for x, y in spec.steps.items() if x not in use.given and isinstance(y, Formula)}
    own = _behind({use.step}, steps)
    traps = {
        trap: changes
        for trap in (spec.traps if use.traps is None else use.traps)
        if (changes := {x: y for x, y in spec.traps[trap].items() if x in own and x in steps})
    }
    in_traps = (_names(formula) for changes in traps.values() for formula in changes.values())
    needed = _behind(own.union(*in_traps), steps)
    names = {each: f"{name}_{each}" for each in (*steps, *use.given) if each in needed}
    names |= {x: y for x, y in use.given.items() if isinstance(y, str) and y.isidentifier()}
    names[use.step] = name
    for each in sorted(needed.intersection(spec.visible) - names.keys()):
        if each not in whole.steps and each not in whole.parameters:
            raise FormulaError(
                f"{use.use} needs '{each}'. Add it to 'given', or list fewer of its 'traps'."
            )
    whole.steps.update({names[x]: y for x, y in use.given.items() if names.get(x, y) != y})
    whole.steps.update({names[x]: _renamed(y, names) for x, y in steps.items() if x in needed})
    for each, symbol in (source.shared.symbols | spec.symbols).items():
        if each in needed and (each in steps or each in spec.visible or each in use.given):
            whole.symbols.setdefault(names.get(each, each), symbol)
    whole.functions.update(source.shared.functions | spec.functions)
    whole.uses[name], skills = use.use, {}
    for skill, trap in source.skills.items():
        if trap in traps:
            # A trap of another topic keeps the name under which it is tracked.
            skills[skill] = called = skill.removeprefix(f"{topic}/")
            shared = source.shared.traps.get(trap)
            mistake = str(spec.traps[trap].get(REWORDING[0]) or (shared.mistake if shared else ""))
            table = whole.traps.setdefault(called, {})
            table.setdefault("mistake", _CODE.sub(lambda x: str(_renamed(x[0], names)), mistake))
            table.update({names[x]: _renamed(y, names) for x, y in traps[trap].items()})
    return skills


def _names(formula: Formula) -> set[str]:
    return {*filter(None, _NAME.findall(formula))} if isinstance(formula, str) else set()


def _behind(names: set[str], steps: Mapping[str, Formula]) -> set[str]:
    """Return `names`, and every name that they are worked out from."""
    found = set(names)
    for step, formula in reversed([*steps.items()]):
        if step in found:
            found |= _names(formula)
    return found


def _renamed(formula: Formula, names: Mapping[str, str]) -> Formula:
    if not isinstance(formula, str):
        return formula
    return _NAME.sub(lambda found: names.get(found[1], found[0]), formula)
