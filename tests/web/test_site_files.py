"""What `srmdrill site` writes, and what it says when it cannot."""

# ruff: noqa: F811

import gzip
import json
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote, urlsplit

import lxml.html
import PIL.Image
import pytest
from conftest import BANK, ROOT, family, flat, needs, run
from hosting import built, needs_node  # noqa: F401
from platformdirs import user_cache_path

from srmdrill.bank.folder import Folder
from srmdrill.site import parts
from srmdrill.site.python import bank_files, pictures_left_out


@needs_node
def test_it_is_at_most_15_megabytes_compressed(built):
    files = [x.read_bytes() for x in built.rglob("*") if x.is_file()]
    assert sum(len(gzip.compress(each, 6)) for each in files) <= 15_000_000


@needs_node
def test_the_lessons_are_files_that_need_nothing_from_elsewhere(built):
    for id, section in BANK.course.items():
        page = lxml.html.fromstring((built / "lessons" / id / "index.html").read_text("utf-8"))
        assert section.title in page.find(".//h1").text_content()
    for path in built.rglob("index.html"):
        for element, _, link, _ in lxml.html.parse(path).getroot().iterlinks():
            address = urlsplit(link)
            assert address.scheme in ("", "data") and not link.startswith("/"), (path, link)
            if element.tag in ("link", "script") or address.path.endswith("/"):
                assert (path.parent / unquote(address.path)).exists(), (path, link)


@needs_node
def test_it_carries_its_icons_and_each_licence(built):
    for icon in json.loads((built / "manifest.json").read_text())["icons"]:
        assert "{}x{}".format(*PIL.Image.open(built / icon["src"]).size) == icon["sizes"]
    text = (built / "licences.txt").read_text("utf-8")
    for wheel in parts.WHEELS:
        assert "\n{} {}\n".format(*wheel.split("-")) in text
    for name in ("Mozilla Public License", "PSF LICENSE", "SIL OPEN FONT LICENSE", "Emscripten"):
        assert name in text


def test_only_the_pictures_that_a_bank_shows_are_published():
    for name in ("t/figure1.png", "t/scans/1.png", "keys/figure1.png", "u/figure1.png"):
        Path("bank", name).parent.mkdir(parents=True, exist_ok=True)
        PIL.Image.new("L", (40, 30)).save(Path("bank", name))
    family('steps.answer = "21"', "{{ image('figure1.png', 'A map') }}")
    family('steps.answer = "21"', id="u/q")
    published = {x.as_posix() for x in bank_files(Folder(Path("bank")))}
    assert published == {"bank/t/q.toml", "bank/u/q.toml", "bank/t/figure1.png"}
    assert pictures_left_out(Folder(Path("bank"))) == [Path("bank/u/figure1.png")]


def test_it_says_what_to_install(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "Install Node.js 20" in flat(run("site", "out", fails=True).output)
    assert not Path("out").exists()


def test_it_replaces_no_page_but_its_own():
    Path("out").mkdir()
    Path("out/index.html").write_text("Mine")
    assert "--force" in run("site", "out", fails=True).output
    assert Path("out/index.html").read_text() == "Mine"


@needs_node
@pytest.mark.parametrize("name", [parts.PYODIDE, parts.WHEELS[0]])
def test_a_part_that_was_altered_is_refused(built, name):
    family('steps.answer = "21"')
    shutil.copytree(user_cache_path("srmdrill", appauthor=False), "parts")
    with Path("parts", name).open("ab") as file:
        file.write(b" ")
    output = run("site", "out", "--parts", "parts", "--bank", "bank", fails=True).output
    assert f"{name} does not match its checksum" in flat(output)
    assert not Path("out").exists()


@needs_node
def test_a_fetch_that_fails_says_what_else_to_do(monkeypatch):
    family('steps.answer = "21"')
    monkeypatch.setenv("npm_config_offline", "true")
    monkeypatch.setenv("npm_config_cache", str(Path("empty").resolve()))
    output = flat(run("site", "out", "--parts", "parts", "--bank", "bank", fails=True).output)
    assert "npm could not fetch pyodide@" in output and "--parts" in output


@needs(shutil.which("actionlint"), "actionlint")
def test_the_workflow_passes_actionlint():
    subprocess.run(["actionlint", ROOT / ".github/workflows/site.yml"], check=True)
