"""A site's parts are Pyodide and some wheels. They are pinned, checked, and kept in a folder."""

import hashlib
import shutil
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import tomli

from srmdrill.base.errors import SrmdrillError
from srmdrill.base.files import write_files
from srmdrill.base.layouts import BUILT_IN

SOURCES = BUILT_IN / "site"
CHECKSUMS: dict[str, str] = tomli.loads((SOURCES / "parts.toml").read_text("utf-8"))
PYODIDE, *WHEELS = CHECKSUMS
PYTHON = "3.14"
"""This is the Python that the pinned Pyodide holds."""

_NODE = "Install Node.js 20 or later, which brings npm, from nodejs.org."
_OFFLINE = "Check the connection, or name with --parts a folder that holds the parts already."


def node_program(name: str) -> str:
    if not (path := shutil.which(name)):
        raise SrmdrillError(f"Writing a site needs {name}, which is not on the PATH. {_NODE}")
    return path


def run(command: Sequence[str], folder: Path, failure: str) -> None:
    """If the program fails, the error is `failure` and then the last that the program said."""
    result = subprocess.run(command, cwd=folder, capture_output=True)
    if result.returncode:
        lines = result.stderr.decode(errors="replace").strip().splitlines()[-8:]
        raise SrmdrillError("\n".join([failure, *(line[:300] for line in lines)]))


def missing(folder: Path) -> list[str]:
    return [name for name in CHECKSUMS if not (folder / name).exists()]


def gather(folder: Path) -> dict[str, bytes]:
    """Return each part from `folder`, after fetching into it those that it lacks."""
    if wanted := missing(folder):
        with TemporaryDirectory() as name:
            scratch = Path(name)
            if PYODIDE in wanted:
                package = "@".join(PYODIDE.removesuffix(".tgz").split("-"))
                command = [node_program("npm"), "pack", package, "--pack-destination", name]
                run(command, Path.cwd(), f"npm could not fetch {package}. {_OFFLINE}")
            if wheels := [each for each in wanted if each != PYODIDE]:
                _download(wheels, scratch)
            fetched = {each: _checked(scratch / each) for each in wanted}
        write_files(folder, fetched, replace=True)
    return {each: _checked(folder / each) for each in CHECKSUMS}


def _download(wheels: Sequence[str], folder: Path) -> None:
    """uv and pipx install srmdrill without a pip beside it, so any pip will do."""
    pip = [sys.executable, "-m", "pip"] if find_spec("pip") else [shutil.which("pip3") or ""]
    if not all(pip):
        raise SrmdrillError("Writing a site needs pip. Install srmdrill with its site extra.")
    pins = (f"{'=='.join(x.split('-')[:2])} --hash=sha256:{CHECKSUMS[x]}\n" for x in wheels)
    (folder / "wheels.txt").write_text("".join(pins))
    platforms = {each.rpartition("-")[2].partition(".")[0] for each in wheels}
    options = ["--no-deps", "--only-binary=:all:", f"--python-version={PYTHON}"]
    options += [f"--platform={each}" for each in sorted(platforms)]
    command = [*pip, "download", *options, "-r", "wheels.txt"]
    run(command, folder, f"pip could not fetch the site's wheels. {_OFFLINE}")


def _checked(path: Path) -> bytes:
    content = path.read_bytes()
    if hashlib.sha256(content).hexdigest() != CHECKSUMS[path.name]:
        raise SrmdrillError(
            f"{path} does not match its checksum, so nothing was written. "
            "Delete it if it is there, and it will be fetched again."
        )
    return content
