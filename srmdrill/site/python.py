"""This lays out the files that Python sees in the browser, and has Pyodide compile them."""

import os
import re
import shutil
import tarfile
from collections.abc import Iterable, Iterator, Mapping
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from srmdrill.bank import Bank
from srmdrill.bank.folder import BUILT_IN, Folder, section_file
from srmdrill.site.parts import PYODIDE, SOURCES, WHEELS, node_program, run

Files = dict[str, bytes]

_UNUSED = re.compile(
    r"(.*/)?(tests|benchmarks)/|.*(-linux-gnu\.so|\.pyi|\.c|\.xsl)$|werkzeug/debug/"
    r"|.*\.dist-info/(?!METADATA)|encodings/(cp(?!437|1252)|euc|iso|mac)"
    r"|sympy/(categories|crypto|diffgeom|holonomic|liealgebras|physics|stats|vector)/"
    r"|sympy/(parsing/(autolev|latex)|polys/numberfields/resolvent_lookup)"
    r"|(_pyrepl|multiprocessing|xmlrpc|pydoc_data)/|(doctest|imaplib|mailbox|pydoc)\.py"
)
_UNUSED_SOURCE = re.compile(
    r"libraries/(sympy/(codegen|integrals|parsing|plotting|printing|solvers|testing|utilities)/.*"
    r"|unittest/.*|_pydatetime|_pyio|argparse|configparser|ftplib|optparse|pickletools|plistlib"
    r"|poplib|smtplib|tarfile)\.py"
)
"""Of these, only the modules that were imported while the site was prepared are kept."""
_OUR_UNUSED = {"cli", "marking", "paper", "scanning", "tables", "terminal"}
_READ = re.compile(r".*/(?!bank\.toml)[^_/][^/]*\.toml")
"""Questions and sections are read as the site is written, so their files would only repeat them."""
_IMAGE = re.compile(rb"""(?i)['"]([^'"\n]{1,200}\.png)(?=\\?['"])""")
"""Bank text names a picture in quotes, by its path from the topic's folder."""
_COMPILED = re.compile(r"__pycache__/(\w+)\.cpython-\d+\.opt-2\.pyc")
_LICENCE = re.compile(r".*\.dist-info/(licenses/)?LICEN[CS]E[^/]*")


def pyodide_files(parts: Mapping[str, bytes]) -> Files:
    with tarfile.open(fileobj=BytesIO(parts[PYODIDE])) as archive:
        return {Path(x.name).name: file.read() for x in archive if (file := archive.extractfile(x))}


def licences(parts: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    """Yield each wheel's name and version, with the text of its licence."""
    for wheel in WHEELS:
        with ZipFile(BytesIO(parts[wheel])) as archive:
            for name in filter(_LICENCE.fullmatch, archive.namelist()):
                yield " ".join(wheel.split("-")[:2]), archive.read(name).decode()


def compiled(bank: Bank, parts: Mapping[str, bytes], pyodide: Files) -> tuple[Files, Files]:
    """Return the libraries' files, and then srmdrill's with the bank's."""
    files = _unzipped(pyodide["python_stdlib.zip"])
    for wheel in WHEELS:
        files |= _unzipped(parts[wheel])
    files |= _our_files()
    places = _places(bank)
    for folder, place in places.items():
        files |= _within(place, folder.path, bank_files(folder))
    with TemporaryDirectory() as name:
        scratch = Path(name)
        # Under Node.js, Pyodide imports ws for sockets, which nothing here opens.
        for path, content in {**files, **pyodide, "node_modules/ws/index.js": b""}.items():
            (scratch / path).parent.mkdir(parents=True, exist_ok=True)
            (scratch / path).write_bytes(content)
        shutil.copy(SOURCES / "prepare.js", scratch / "prepare.mjs")
        command = [node_program("node"), "prepare.mjs", *(f"/{x}" for x in places.values())]
        run(command, scratch, "Pyodide could not prepare the site. It needs Node.js 20 or later.")
        app = {x: y for x, y in _collected(scratch, "app").items() if not _READ.fullmatch(x)}
        return _collected(scratch, "libraries"), app


def _unzipped(content: bytes) -> Files:
    with ZipFile(BytesIO(content)) as archive:
        names = (x for x in archive.namelist() if not x.endswith("/") and not _UNUSED.match(x))
        return {f"libraries/{name}": archive.read(name) for name in names}


def _within(place: str, folder: Path, paths: Iterable[Path]) -> Files:
    return {f"{place}/{x.relative_to(folder).as_posix()}": x.read_bytes() for x in paths}


def _our_files() -> Files:
    """An instructor's bank can borrow from the built-in one, so that always comes along."""
    code, layouts = Path(__file__).parent.parent, SOURCES.parent
    modules = (x for x in code.rglob("*.py") if x.relative_to(code).parts[0] not in _OUR_UNUSED)
    return {
        **_within("app/srmdrill", code, modules),
        **_within("app/srmdrill_templates", layouts, layouts.glob("web/*.j2")),
        **_within("app/srmdrill_question_banks", BUILT_IN, bank_files(Folder(BUILT_IN))),
        "app/srmdrill_templates/__init__.py": b"",
        "app/srmdrill_question_banks/__init__.py": b"",
    }


def _places(bank: Bank) -> dict[Folder, str]:
    """Progress is filed under a bank's path. This one is the same at each build, and no secret."""
    places: dict[Folder, str] = {}
    for folder in bank.folders:
        place = f"app/banks/{folder.path.resolve().name}"
        while place in places.values():
            place += "+"
        places[folder] = "app/srmdrill_question_banks" if folder.identity == "built-in" else place
    return places


def bank_files(folder: Folder) -> list[Path]:
    """List only what the bank reads, so that drafts, keys and class lists are never published."""
    names = ["bank.toml", *(f"{id}.toml" for id in folder.found)]
    names += [f"{topic}/_{part}.toml" for topic in folder.topics for part in ("topic", "cards")]
    names += [section_file(id) for ids in folder.own.course.values() for id in ids]
    paths = [folder.path / name for name in names if (folder.path / name).is_file()]
    images = {
        folder.path / os.path.normpath(f"{topic}/{os.fsdecode(name)}")
        for path in paths
        for name in _IMAGE.findall(path.read_bytes())
        for topic in (
            {*path.relative_to(folder.path).parts[:1]} & {*folder.topics} or folder.topics
        )
    }
    return [*paths, *sorted(x for x in images if x.is_file() and _is_inside(x, folder.path))]


def pictures_left_out(folder: Folder) -> list[Path]:
    """List the pictures beside a bank's questions whose whole name no file has in quotes."""
    beside = (x for topic in folder.topics for x in (folder.path / topic).glob("*.[pP][nN][gG]"))
    return sorted({*beside} - {*bank_files(folder)})


def _is_inside(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())


def _collected(scratch: Path, top: str) -> Files:
    """A module that was compiled goes without its source. The rest are compiled if ever needed."""
    paths = sorted(x for x in (scratch / top).rglob("*") if x.is_file())
    files = _within(top, scratch / top, paths)
    for name in [*filter(_COMPILED.search, files)]:
        module = _COMPILED.sub(r"\1", name)
        code = files.pop(name)  # Its header holds a time, which would make each build differ.
        files[f"{module}.pyc"] = code[:4] + bytes(12) + code[16:]
        del files[f"{module}.py"]
    return {name: x for name, x in files.items() if not _UNUSED_SOURCE.fullmatch(name)}
