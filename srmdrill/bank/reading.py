"""Reading one file of a bank safely, with errors that name the file, the key and the fix."""

import re
import tomllib
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from srmdrill import schema
from srmdrill.controls import CONTROLS
from srmdrill.errors import BankError, suggest
from srmdrill.schema import FORMAT, BankSpec, ParameterSpec, QuestionSpec

MAX_BYTES = 100_000

Spec = TypeVar("Spec")

_TYPE_NAMES = {
    "str": "text in quotes",
    "int": "a whole number",
    "float": "a decimal",
    "bool": "true or false",
    "array": "a list in [ ]",
    "object": "a table in { }",
    "null": "nothing",
}


def read_spec(folder: Path, name: str, shape: type[Spec]) -> Spec:
    """A file that a bank may do without."""
    return _convert(_read(folder, name) if (folder / name).exists() else {}, name, shape)


def read_question(folder: Path, name: str, shared: BankSpec) -> QuestionSpec:
    """A question, each of whose parameters starts from the bank's entry of the same name."""
    table = _read(folder, name)
    parameters = table.get("parameters")
    for key, own in parameters.items() if isinstance(parameters, dict) else ():
        if isinstance(own, dict):
            parameters[key] = msgspec.to_builtins(shared.parameters.get(key, {})) | own  # type: ignore[index]
            _convert(parameters[key], name, ParameterSpec, f"parameters.{key}")  # type: ignore[index]
    return _convert(table, name, QuestionSpec)


def _read(folder: Path, name: str) -> dict[str, Any]:
    path = (folder / name).resolve()
    if not path.is_relative_to(folder.resolve()) or not path.is_file():
        raise BankError(
            name, "", "this is not a plain file inside the bank. Put the file itself here."
        )
    if path.stat().st_size > MAX_BYTES:
        raise BankError(name, "", f"the file is over {MAX_BYTES:,} bytes. Shorten it.")
    try:
        text = path.read_text(encoding="utf-8-sig")
        if re.search(r"^[^=\n]*(?:\.[\w\"' -]+){50}", text, re.MULTILINE):
            raise RecursionError  # tomllib takes quadratic time and memory on long dotted keys.
        table = tomllib.loads(text)
        _refuse_controls(table, name, "")
    except UnicodeDecodeError:
        raise BankError(name, "", "the file is not UTF-8. Save it again as UTF-8.") from None
    except RecursionError:
        raise BankError(name, "", "keys or lists are nested too deeply. Flatten them.") from None
    except BankError:
        raise
    except ValueError as error:
        problem = f"this is not valid TOML: {error}. Check the quotes and brackets there."
        raise BankError(name, "", problem) from None
    if table.get("format", FORMAT) != FORMAT:
        problem = f"this srmdrill reads format {FORMAT}. Write format = {FORMAT}, or upgrade."
        raise BankError(name, "format", problem)
    return table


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
        raise BankError(name, key, _in_plain_words(problem)) from None


def _in_plain_words(problem: str) -> str:
    if found := re.search(r"unknown field `(.*)`", problem, re.DOTALL):
        shapes = [each for each in vars(schema).values() if hasattr(each, "__struct_fields__")]
        keys = {key for each in shapes for key in each.__struct_encode_fields__}
        if found[1] in keys:
            return f"'{found[1]}' does not belong here. Top-level keys go above the first [table]."
        return f"there is no key '{found[1]}'. {suggest(found[1], sorted(keys))}"
    if found := re.search(r"missing required field `(.*)`", problem):
        return f"'{found[1]}' is missing. Add it; top-level keys go above the first [table]."
    problem = re.sub(
        r"\b({})\b".format("|".join(_TYPE_NAMES)), lambda m: _TYPE_NAMES[m[1]], problem
    )
    return problem.replace("`", "").replace(" | nothing", "").replace(" |", " or").lower() + "."
