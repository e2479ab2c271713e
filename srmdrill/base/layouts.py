"""The layouts are in `templates/`, and a user's own folder can replace any of them."""

from importlib.resources import files
from pathlib import Path
from traceback import extract_tb
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from srmdrill.base.errors import SrmdrillError
from srmdrill.base.files import refuse_existing, write_files

BUILT_IN = Path(str(files("srmdrill_templates")))


def copy_layouts(kind: str, folder: Path) -> None:
    source = BUILT_IN / kind
    paths = [path for path in sorted(source.rglob("*")) if path.is_file()]
    contents = {path.relative_to(source).as_posix(): path.read_bytes() for path in paths}
    refuse_existing(folder, contents, fix="move what is there")
    write_files(folder, contents, replace=False)


class Layouts:
    """This is one folder of layouts. HTML and XML ones escape whatever is put into them."""

    def __init__(self, kind: str, own: Path | None = None) -> None:
        if own and not any((own / path.name).is_file() for path in (BUILT_IN / kind).iterdir()):
            raise SrmdrillError(f"{own} has no layouts. Copy them there: srmdrill templates {own}")
        self.folders = [BUILT_IN / kind] if own is None else [own, BUILT_IN / kind]
        self.environment = (Environment if own is None else SandboxedEnvironment)(
            loader=FileSystemLoader(self.folders, encoding="utf-8-sig"),
            autoescape=lambda name: name is not None and name.endswith((".html.j2", ".xml.j2")),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
        )

    def path(self, name: str) -> Path:
        return next(folder / name for folder in self.folders if (folder / name).is_file())

    def render(self, name: str, /, **values: Any) -> str:
        try:
            return self.environment.get_template(name).render(values)
        except SrmdrillError:
            raise
        except (TemplateError, ArithmeticError, TypeError, ValueError, RecursionError) as error:
            frames = [x for x in extract_tb(error.__traceback__) if x.filename.endswith(".j2")]
            place = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else name
            raise SrmdrillError(f"The layout {place} fails: {error}. Correct it.") from None
