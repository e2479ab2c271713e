"""This puts a site's files together, and writes them all or none."""

import gzip
import json
from base64 import b64encode
from collections.abc import Callable, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec
import typst

from srmdrill import __version__
from srmdrill.bank import Bank
from srmdrill.base.errors import SrmdrillError
from srmdrill.base.files import refuse_existing, write_files
from srmdrill.base.layouts import Layouts
from srmdrill.site import parts, python
from srmdrill.site.pages import MESSAGE, ROOT, Pages
from srmdrill.site.parts import SOURCES
from srmdrill.site.python import Files
from srmdrill.web.app import HEADERS, LARGEST_REQUEST, STATIC, TYPES

_LISTING = ".srmdrill-site.json"
_TYPES = TYPES | {".json": "application/json", ".png": "image/png", ".txt": "text/plain"}
_SCRIPTS = ("worker.js", "packs.js", "python.js", "store.js")
_ICON = b"""#set page(width: 1in, height: 1in, margin: 0.17in, fill: rgb("#24507f"))
#image(bytes(sys.inputs.svg), width: 100%)"""
"""A phone cuts an icon to a shape of its own, so the colour runs to the edges."""


def write_site(
    bank: Bank, folder: Path, store: Path, *, force: bool, tell: Callable[[str], None]
) -> int:
    """Replace any site that is in `folder`. Return the bytes that a device downloads."""
    earlier = _earlier_files(folder)
    if not earlier and not force:
        refuse_existing(folder, ["index.html"])
    parts.node_program("node")
    styles = {x.name: x.read_bytes() for x in sorted(STATIC.iterdir()) if x.suffix in TYPES}
    pages = Pages(bank, static_place := f"static-{_digest(_joined(styles))}")
    if unnamed := [str(x) for each in bank.folders for x in python.pictures_left_out(each)]:
        tell(
            f"These pictures are left out: {', '.join(unnamed)}. "
            "If a question shows one, write its whole name there, in quotes."
        )
    if parts.missing(store):
        tell(f"Fetching Pyodide and the libraries into {store}")
    fetched = parts.gather(store)
    pyodide = python.pyodide_files(fetched)
    tell("Compiling for the browser.")
    libraries, app = python.compiled(bank, fetched, pyodide)
    static = _top_files(fetched) | {f"{static_place}/{x}": y for x, y in styles.items()}
    kept = {f"page/{path}": page.html.encode() for path, page in pages.ahead.items()}
    kept |= {"starting": pages.starting.encode(), "failure": pages.failure.encode()}
    runtime = {name: pyodide[name] for name in ("pyodide.asm.wasm", "pyodide-lock.json")}
    packs = {
        "python": _pack({**runtime, "libraries": _joined(libraries)}),
        "srmdrill": _pack({"app": _joined(app), **kept, **static}),
    }
    downloads = {f"packs/{name}-{_digest(x)}.pack": x for name, x in packs.items()}
    code = {name: (SOURCES / name).read_bytes() for name in _SCRIPTS}
    # Some hosts do not know that a name ending in .mjs is a script's.
    code |= {f"{name}.js": pyodide[f"{name}.mjs"] for name in ("pyodide", "pyodide.asm")}
    place = f"code/{_digest(_joined(code))}"
    files = {
        **downloads,
        **{f"{place}/{name}": content for name, content in code.items()},
        **static,
        **pages.hosted(),
        "404.html": (SOURCES / "404.html.j2").read_bytes(),
        ".nojekyll": b"",
        "sw.js": _worker(place, pages, static, dict(zip(packs, downloads.items(), strict=True))),
    }
    if not force:
        refuse_existing(folder, [name for name in files if name not in earlier])
    contents = {**files, **dict.fromkeys(x for x in earlier if x not in files)}
    write_files(folder, {**contents, _LISTING: json.dumps([*files]).encode()}, replace=True)
    for emptied in {(folder / name).parent for name in earlier}:
        with suppress(OSError):
            emptied.rmdir()
    return sum(map(len, packs.values())) + sum(len(gzip.compress(x)) for x in code.values())


def _earlier_files(folder: Path) -> list[str]:
    if not (listing := folder / _LISTING).exists():
        return []
    try:
        names = msgspec.json.decode(listing.read_bytes(), type=list[str])
    except msgspec.MsgspecError:
        raise SrmdrillError(f"{listing} is damaged. Write the site to an empty folder.") from None
    return [x for x in names if (folder / x).resolve().is_relative_to(folder.resolve())]


def _top_files(fetched: Mapping[str, bytes]) -> Files:
    """These keep their addresses from one version to the next, as an installed app needs."""
    files = {}
    for size in (180, 192, 512):
        inputs = {"svg": (STATIC / "icon.svg").read_text("utf-8")}
        icon = typst.compile(
            _ICON, format="png", ppi=size, sys_inputs=inputs, ignore_system_fonts=True
        )
        files[f"icon-{size}.png"] = icon if isinstance(icon, bytes) else icon[0]
    files["manifest.json"] = (SOURCES / "manifest.json").read_bytes()
    licences = [
        *python.licences(fetched),
        ("STIX Two fonts", (STATIC / "stix-licence.txt").read_text("utf-8")),
    ]
    text = Layouts("site").render("licences.txt.j2", version=__version__, licences=licences)
    files["licences.txt"] = text.encode("utf-8-sig")  # The mark tells a browser the encoding.
    return files


def _worker(
    place: str, pages: Pages, static: Files, packs: Mapping[str, tuple[str, bytes]]
) -> bytes:
    """Browsers look at this one file for an update. It names everything else by its content."""
    site = {
        "packs": {
            name: {
                "path": path,
                "size": len(content),
                "integrity": b64encode(sha256(content).digest()).decode(),
            }
            for name, (path, content) in packs.items()
        },
        "pages": {path: page.is_final for path, page in pages.ahead.items()},
        "sections": pages.sections,
        "headers": HEADERS,
        "largestRequest": LARGEST_REQUEST,
        "static": pages.static_place,
        "types": {name: _TYPES[Path(name).suffix] for name in static},
        "marks": {"root": ROOT, "message": MESSAGE},
    }
    return f'import {{ serve }} from "./{place}/worker.js";\nserve({json.dumps(site)});\n'.encode()


def _joined(files: Mapping[str, bytes]) -> bytes:
    """Write a line of JSON with each file's name and size, and then the files, for packs.js."""
    names = sorted(files)
    index = json.dumps([(name, len(files[name])) for name in names])
    return b"".join([index.encode(), b"\n", *(files[name] for name in names)])


def _pack(files: Mapping[str, bytes]) -> bytes:
    return gzip.compress(_joined(files), mtime=0)


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:12]
