"""This module reads one file of a bank safely. Its errors name the file, the key and the fix."""

import os
import re
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import tomli

from srmdrill.base.controls import CONTROLS
from srmdrill.base.errors import BankError, Blame, FormulaError, suggest
from srmdrill.questions import schema
from srmdrill.questions.schema import (
    FORMAT,
    CalculationSpec,
    IdeaSpec,
    ParameterSpec,
    PoolSpec,
    QuestionSpec,
    SharedSpec,
)

MAX_BYTES = 100_000

Spec = TypeVar("Spec")

_ENTRIES: dict[str, Any] = {
    "parameters": ParameterSpec,
    "ideas": IdeaSpec,
    "steps": schema.Formula | schema.UseSpec,
    "traps": dict[str, schema.Formula],
}
"""These tables' entries are checked one by one, so that a fault can name its entry."""

_TOP_LEVEL = CalculationSpec.__struct_fields__
# In double quotes, TOML takes the \t of \times for a tab. Other strings and comments stay.
_LATEX = re.compile(
    r"""#.*|'{3}[\s\S]*?(?:'{3,5}|\Z)|'[^'\n]*'?"""
    r"""|("{3}(?:\\[\s\S]?|[^\\])*?(?:"{3,5}|\Z)|"(?:\\.?|[^\\"\n])*"?)"""
)
_COMMAND = re.compile(
    r"\\\\|\\(?=(?:times|theta|tau|tilde|tanh?|text[a-z]*|tfrac|top?|neq?|nu|nabla|notin)\b)"
)
_TYPE_NAMES = {
    "str": "text in quotes",
    "int": "a whole number",
    "float": "a decimal",
    "bool": "true or false",
    "array": "a list in [ ]",
    "object": "a table in { }",
    "null": "nothing",
}
_SYNTAX_FIXES = {
    r"\[\s*question\s*\]": "A question takes two pairs of brackets: [[question]].",
    r"[^=]*=\s*(?i:true|false|yes|no)\s*(#.*)?$": "Write true or false, in small letters.",
    r"[^=]*=\s*\d+[-/.]\d+[-/.]\d": "Write a date as 2027-03-05, or put it in quotes.",
    r"[^=]*=\s*-?(\d+,|\.)\d": "Write a decimal with a point, and a digit before it: 0.5.",
}
"""Each fix is for the lines that start as its pattern does."""
_TWICE = "A key can be set only once. Remove one, or add the heading that should come between."
_USUAL_FIX = (
    "Text needs straight quotes and no backslash, and a decimal needs a point with a digit before "
    "it. Retype any pasted space."
)


def read_spec(folder: Path, name: str, shape: type[Spec]) -> Spec:
    """Read a file that a bank may do without."""
    return _convert(_read(folder, name) if (folder / name).exists() else {}, name, shape)


def read_question(folder: Path, name: str, shared: SharedSpec) -> QuestionSpec:
    """Read a question, each of whose parameters starts from the shared entry of the same name."""
    table = _read(folder, name)
    for section, shape in _ENTRIES.items():
        if not isinstance(entries := table.get(section), dict):
            continue
        for key, entry in entries.items():
            if key in _TOP_LEVEL and isinstance(entry, list):
                raise BankError(name, f"{section}.{key}", _misplaced(key))
            if section == "parameters" and isinstance(entry, dict):
                entries[key] = msgspec.to_builtins(shared.parameters.get(key, {})) | entry
            _convert(entries[key], name, shape, f"{section}.{key}")
    return (
        _convert(table, name, PoolSpec)
        if "ideas" in table
        else _convert(table, name, CalculationSpec)
    )


def read_bytes(folder: Path, name: str, most: int) -> bytes:
    """Read a file of the bank in `folder`, whose own links must already be resolved."""
    path = Path(os.path.realpath(folder / name))
    if not path.is_relative_to(folder) or not path.is_file():
        raise BankError(
            name, "", "this is not a plain file inside the bank. Put the file itself here."
        )
    if path.stat().st_size > most:
        raise BankError(name, "", f"the file is over {most:,} bytes. Make it smaller.")
    return path.read_bytes()


def _read(folder: Path, name: str) -> dict[str, Any]:
    table = parse_toml(text_of(read_bytes(folder, name, MAX_BYTES), name), name)
    if table.get("format", FORMAT) not in range(1, FORMAT + 1):
        problem = f"this srmdrill reads up to format {FORMAT}. Write format = {FORMAT}, or upgrade."
        raise BankError(name, "format", problem)
    return table


def text_of(data: bytes, name: str) -> str:
    try:
        return TextIOWrapper(BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise BankError(name, "", "the file is not UTF-8. Save it again as UTF-8.") from None


def parse_toml(text: str, name: str) -> dict[str, Any]:
    with Blame(name, ""):
        try:
            table = tomli.loads(_LATEX.sub(_unescaped, text) if _COMMAND.search(text) else text)
        except ValueError as error:
            raise FormulaError(_syntax_fault(error)) from None
        if "\\" in text or CONTROLS.search(text):  # Only then can the table hold one.
            _refuse_controls(table, name, "")
    return table


def _syntax_fault(error: ValueError) -> str:
    if not isinstance(error, tomli.TOMLDecodeError):
        return f"this is not valid TOML: {error}. {_USUAL_FIX}"
    line = error.doc.split("\n")[error.lineno - 1].strip()[:200]
    fixes = (fix for start, fix in _SYNTAX_FIXES.items() if re.match(start, line))
    fix = _TWICE if "overwrite" in error.msg else next(fixes, _USUAL_FIX)
    place = f"line {error.lineno}, column {error.colno}"
    return f"this is not valid TOML: {error.msg} (at {place}). {fix}"


def _unescaped(found: re.Match[str]) -> str:
    return _COMMAND.sub(r"\\\\", found[0]) if found[1] else found[0]


def _refuse_controls(value: object, name: str, key: str) -> None:
    if isinstance(value, dict):
        for inner, item in value.items():
            _refuse_controls([inner, item], name, f"{key}.{inner}".lstrip("."))
    elif isinstance(value, list):
        for item in value:
            _refuse_controls(item, name, key)
    elif isinstance(value, str) and (found := CONTROLS.search(value)):
        raise BankError(
            name,
            key,
            f"it holds the control character {found[0]!r}. Remove it; a backslash in "
            "double quotes starts one.",
        )


def _convert(table: object, name: str, shape: type[Spec], within: str = "") -> Spec:
    try:
        return msgspec.convert(table, shape)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$")
        key = (within + place.rstrip("`")).lstrip(".")
        key = re.sub(r"\[(\d+)\]", lambda index: f"[{int(index[1]) + 1}]", key)
        raise BankError(name, key, _in_plain_words(problem, shape if not place else None)) from None


def _misplaced(key: str) -> str:
    return f"'{key}' does not belong here. Top-level keys go above the first [table]."


def _in_plain_words(problem: str, shape: object) -> str:
    if found := re.search(r"unknown field `(.*)`", problem, re.DOTALL):
        shapes = [each for each in vars(schema).values() if hasattr(each, "__struct_fields__")]
        keys = {key for each in shapes for key in each.__struct_encode_fields__}
        if found[1] in keys:
            return _misplaced(found[1])
        offered = getattr(shape, "__struct_encode_fields__", sorted(keys))
        return f"there is no key '{found[1]}'. {suggest(found[1], offered)}"
    if found := re.search(r"missing required field `(.*)`", problem):
        return f"'{found[1]}' is missing. Add it; top-level keys go above the first [table]."
    problem = re.sub(
        r"\b({})\b".format("|".join(_TYPE_NAMES)), lambda m: _TYPE_NAMES[m[1]], problem
    )
    return problem.replace("`", "").replace(" | nothing", "").replace(" |", " or").lower() + "."
