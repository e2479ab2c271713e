"""The static site in Chromium, at a phone's size, with taps."""

# ruff: noqa: F811

import gzip
import json
import os
import re
import shutil
import signal
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from axe_playwright_python.sync_playwright import Axe
from conftest import BANK, family, needs_chromium, run
from hosting import Host, built, host, needs_node, right_and_trapped  # noqa: F401
from playwright.sync_api import Error, expect, sync_playwright
from visits import logged

pytestmark = [needs_chromium, needs_node]
PATIENCE = 120_000
ZONE = "Pacific/Auckland"
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
KEYS = {"(": "Open bracket", ")": "Close bracket", "-": "Minus", "^": "To the power", "+": "Plus"}


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium


class Phone:
    """Its browser keeps a profile on disk. No script may fail, or fetch from elsewhere."""

    def __init__(self, chromium, host):
        self._chromium, self.host, self.faults = chromium, host, []
        self.open()

    def open(self):
        self.context = context = self._chromium.launch_persistent_context(
            Path("profile").resolve(),
            executable_path=shutil.which("chromium"),
            base_url=self.host.address,
            timezone_id=ZONE,
            **PHONE,
        )
        context.set_default_timeout(PATIENCE)
        origin, faults = self.host.origin, self.faults
        context.on("weberror", lambda x: faults.append(x.error))
        context.on("console", lambda x: "Policy" in x.text and faults.append(x.text))
        context.on("request", lambda x: origin in x.url or faults.append(x.url))
        self.page = context.pages[0]
        self.devtools = context.new_cdp_session(self.page)
        return self.page

    def installed(self):
        self.page.goto("")
        shows(self.page, "Readiness")
        return self.page

    def kill(self):
        session = self.context.browser.new_browser_cdp_session()
        for process in session.send("SystemInfo.getProcessInfo")["processInfo"]:
            with suppress(ProcessLookupError):
                os.kill(process["id"], signal.SIGKILL)
        with suppress(Error):
            self.context.close()

    def stop_python(self):
        """A phone does this to a browser whose screen is locked."""
        self.devtools.send("ServiceWorker.enable")
        self.devtools.send("ServiceWorker.stopAllWorkers")

    def set_room(self, **quota):
        self.devtools.send("Storage.overrideQuotaForOrigin", {"origin": self.host.origin, **quota})

    def bring_in_the_terminals_progress(self):
        run("progress", "--backup", "terminal.srmdrill")
        self.page.goto("progress")
        self.page.locator("[type=file]").set_input_files("terminal.srmdrill")
        press(self.page, "Merge")

    def hand_progress_to_a_new_terminal(self):
        self.page.goto("lessons")
        self.page.wait_for_timeout(700)  # Any sooner after the last, it would be a double tap.
        with self.page.expect_download() as download:
            button(self.page, "Save a backup").tap()
        # The day is the phone's own, and begins at 4 am.
        day = (datetime.now(ZoneInfo(ZONE)) - timedelta(hours=4)).date()
        assert download.value.suggested_filename == f"srmdrill-{day}.srmdrill"
        shutil.rmtree("home", ignore_errors=True)
        run("progress", "--merge", download.value.path())
        return logged()


@pytest.fixture
def phone(chromium, host):
    phone = Phone(chromium, host)
    yield phone
    phone.context.close()
    assert not phone.faults


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name):
    """The page takes a quick second tap in one place for a slip, so this uses the keyboard."""
    with page.expect_navigation():
        button(page, name).first.press("Enter")


def answer(page, text):
    page.locator("#typed").fill(text)
    with page.expect_navigation():
        page.locator("#answer .primary").press("Enter")


def practise(page):
    """Start a quiz, and return its first question's address."""
    page.goto("lessons/forward/to-size")
    press(page, "Practise this")
    return page.url


def right(page):
    return right_and_trapped(page.inner_text("main"))[0]


def shows(page, text, within="body"):
    expect(page.locator(within)).to_contain_text(text, use_inner_text=True, timeout=PATIENCE)


def choose(page, letter):
    page.wait_for_timeout(700)  # Any sooner, and it could be the second half of a double tap.
    with page.expect_response(lambda x: "typed" in (x.request.post_data or "")):
        page.locator(f"[type=radio][data-key={letter}]").tap()


def test_a_quiz_and_part_of_a_mock_outlast_going_offline_and_being_killed(phone, host):
    page = phone.page
    page.goto("")
    button(page, "Start today's quiz").tap()  # This is long before Python has started.
    shows(page, "Question 1 of")
    host.stop()

    run("quiz", "exhaustive", "-n", 1, input="0\n")
    earlier = logged()
    phone.bring_in_the_terminals_progress()
    practise(page)
    key, trapped = right_and_trapped(page.inner_text("main"))
    for each in f"(-1)^2+{trapped}-1":
        button(page, KEYS.get(each, each)).tap()
    shows(page, f"Read as {trapped}")
    button(page, "Check").tap()
    shows(page, "Trap: starting fit")
    answer(page, key)
    press(page, "Next question")
    second = page.url

    page.goto("exam/")
    page.get_by_label("Questions").fill("3")
    press(page, "Start the paper")
    choose(page, "B")
    press(page, "Next")
    choose(page, "D")
    page.goto(second)
    answer(page, right(page))
    shows(page, "Correct")
    phone.kill()

    page = phone.open()
    page.goto("")
    page.get_by_role("link", name="Resume the paper").tap()
    shows(page, "Question 2 of 3")
    expect(page.locator("[type=radio][data-key=D]")).to_be_checked()
    press(page, "Previous")
    expect(page.locator("[type=radio][data-key=B]")).to_be_checked()
    press(page, "Review and hand in")
    press(page, "Hand the paper in")
    log = phone.hand_progress_to_a_new_terminal()
    assert earlier and log[: len(earlier)] == earlier
    assert [x.verdict for x in log[len(earlier) :][:3]] == ["trapped", "correct", "correct"]
    assert [x.typed for x in log if x.source == "exam" and x.typed] == ["(B)", "(D)"]
    assert {method for method, _ in host.asked} == {"GET"}
    host.start()


def test_two_tabs_and_a_locked_screen_lose_nothing_and_count_nothing_twice(phone):
    page, other = phone.page, phone.context.new_page()
    other.goto(practise(phone.installed()))
    answer(page, right(page))
    answer(other, "1")
    shows(other, "Another tab or click used that try")
    press(other, "Next question")
    phone.stop_python()
    answer(other, right(other))
    shows(other, "Correct")

    page.goto("exam/")
    page.get_by_label("Questions").fill("2")
    press(page, "Start the paper")
    phone.stop_python()
    choose(page, "C")
    phone.stop_python()
    page.reload()
    shows(page, "Question 1 of 2")
    expect(page.locator("[type=radio][data-key=C]")).to_be_checked()
    assert [x.verdict for x in phone.hand_progress_to_a_new_terminal()] == ["correct"] * 2


def test_a_full_store_gives_no_verdict_and_loses_nothing(phone):
    practise(page := phone.installed())
    answer(page, right(page))
    press(page, "Next question")
    second, key = page.url, right(page)
    phone.context.close()  # Chromium remembers for a while how much room there was.
    page = phone.open()
    phone.set_room(quotaSize=1)
    page.goto(second)
    answer(page, key)
    shows(page, "The browser would not save that")
    assert "Correct" not in page.inner_text("main")
    assert [x.verdict for x in phone.hand_progress_to_a_new_terminal()] == ["correct"]

    phone.set_room()
    page.goto(second)
    expect(page.locator("#typed")).to_have_value(key)
    press(page, "Check")
    shows(page, "Correct")
    assert [x.verdict for x in phone.hand_progress_to_a_new_terminal()] == ["correct"] * 2


def test_a_choice_that_cannot_be_saved_says_so_and_catches_up(phone):
    page = phone.installed()
    page.goto("exam/")
    page.get_by_label("Questions").fill("2")
    press(page, "Start the paper")
    (worker,) = phone.context.service_workers
    worker.evaluate("""() => {
        self.put = IDBObjectStore.prototype.put;
        IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };
    }""")
    choose(page, "C")
    shows(page, "The browser would not save that")
    expect(page.locator("#paper")).to_have_class("unsaved")
    worker.evaluate("() => { IDBObjectStore.prototype.put = self.put; }")
    expect(page.locator("#offline")).to_be_hidden(timeout=PATIENCE)
    phone.stop_python()
    page.goto("exam/")
    shows(page, "1 of 2 answered")


def test_a_first_visit_that_fails_says_why_and_can_be_tried_again(phone, host):
    page, pack = phone.page, next(host.folder.glob("packs/srmdrill-*"))
    whole = pack.read_bytes()
    pack.write_bytes(whole[:-1])
    page.goto("")
    shows(page, "did not download whole")
    pack.write_bytes(whole)
    phone.set_room(quotaSize=15_000_000)
    page.reload()
    shows(page, "would not store the site")
    phone.set_room()
    page.reload()
    shows(page, "Readiness")


def test_a_private_window_warns_and_a_browser_with_no_worker_still_reads(chromium, host):
    section = next(iter(BANK.course.values()))
    with chromium.launch(executable_path=shutil.which("chromium")) as browser:
        page = browser.new_page(service_workers="block", **PHONE)
        page.goto(host.address)
        shows(page, "only the course can be read")
        page.get_by_role("link", name="Course").tap()
        page.get_by_role("link", name=section.title).first.click()
        shows(page, section.title, "h1")
        assert page.evaluate("document.fonts.load('1em \"STIX Math\"').then((x) => x.length)")
        assert not [path for _, path in host.asked if "packs" in path]

        page = browser.new_page(**PHONE)
        page.goto(host.address)
        shows(page, "always does when a private window closes")
        button(page, "Start today's quiz").tap()
        shows(page, "Question 1 of")


def test_every_page_works_offline_and_fits_a_thumb(phone, host):
    page = phone.installed()
    (host.folder / "notes.txt").write_text("Not ours")
    assert phone.devtools.send("Page.getInstallabilityErrors")["installabilityErrors"] == []
    assert page.goto("notes.txt").text() == "Not ours"
    host.stop()
    page.goto("")
    addresses = page.locator("header a, main a").evaluate_all("(x) => x.map((a) => a.href)")
    for address in [*addresses, "glossary", "formulas", "search?q=lasso", "lessons/pca/biplot"]:
        assert page.goto(address).status == 200, address
        assert page.evaluate("document.documentElement.scrollWidth") == 360, address
    assert page.goto("nowhere").status == 404
    page.goto("cards")
    page.get_by_role("link", name="Show the answer").tap()
    press(page, "Knew it")
    shows(page, "19 new")

    practise(page)
    for name in ("Calculator", "Normal"):
        expect(page.locator(".tabs").get_by_role("button", name=name)).to_be_in_viewport()
    sizes = page.locator("button:visible, nav a").evaluate_all(
        "(x) => x.map((a) => a.offsetHeight)"
    )
    assert min(sizes) >= 44
    assert not Axe().run(page).response["violations"]
    answer(page, "1")
    page.goto("progress")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").tap()
    assert "forward/to-size" in download.value.path().read_text()
    host.start()


def test_an_update_waits_for_a_paper_and_keeps_progress(chromium):
    def publish(prompt, folder):
        traps = (
            f'traps.by-{n} = {{ answer = "{21 + n}", mistake = "added {n}" }}' for n in range(1, 6)
        )
        family("\n".join(['steps.answer = "21"', *traps]), prompt)
        return run("site", folder, "--bank", "bank")

    def look_for_an_update():
        return page.evaluate("""async () => {
            const registration = await navigator.serviceWorker.ready;
            const { installing: worker } = await registration.update();
            while (worker?.state === "installing") await new Promise((x) => setTimeout(x, 50));
            return worker?.state ?? "redundant";
        }""")

    Path("bank/t").mkdir(parents=True)
    for name in ("class-list.csv", "t/_draft.toml", "t/unused.png"):
        Path("bank", name).write_text("confidential")
    assert "can read your bank's questions, answers" in publish("The old words.", "site").stderr
    unpacked = b"".join(map(gzip.decompress, map(Path.read_bytes, Path().glob("site/packs/srm*"))))
    assert b"confidential" not in unpacked and bytes(Path.cwd()) not in unpacked

    host = Host("site")
    host.start()
    page = (phone := Phone(chromium, host)).page
    page.goto("")
    button(page, "Start today's quiz").tap()
    shows(page, "The old words.")
    answer(page, "21")
    page.goto("exam/")
    page.get_by_label("Questions").fill("1")
    press(page, "Start the paper")
    choose(page, "A")

    old_packs = {*host.folder.glob("packs/*")}
    publish("The new words.", host.folder)
    assert len(old_packs & {*host.folder.glob("packs/*")}) == 1, "Python itself is not sent again."
    assert look_for_an_update() == "redundant"
    phone.kill()
    page = phone.open()
    page.goto("")
    assert look_for_an_update() == "redundant"
    page.goto("lessons/t/q")
    shows(page, "The old words.")

    page.goto("exam/")
    page.get_by_role("link", name="Resume the paper").tap()
    press(page, "Review")
    press(page, "Hand the paper in")
    names = {f"{host.address}packs/{x.name}" for x in host.folder.glob("packs/*")}
    page.goto("")
    for _ in range(PATIENCE // 200):
        with suppress(Error):  # The page reloads as the update takes over.
            if set(page.evaluate("caches.keys()")) == names:
                break
        page.wait_for_timeout(200)
    host.stop()
    page = phone.context.new_page()
    page.goto("lessons/t/q")
    shows(page, "The new words.")
    page.goto("exam/")
    shows(page, "Paper 1")
    phone.context.close()
    assert not phone.faults


DRAW = """
import json, msgspec
from srmdrill.bank.selection import variants
from srmdrill.questions.posed import Posed

def draw(bank, id):
    drawn = []
    for choice in (False, True):
        posed = Posed.of(next(variants(bank, [id], 1, 7, choice)))
        typed = [*"ABCDE"] if posed.choices else [posed.answer, *posed.traps.values(), "0.123"]
        drawn.append([msgspec.json.decode(msgspec.json.encode(posed)), *map(posed.grade, typed)])
    return msgspec.json.encode(drawn).decode()
"""

START = """async ([root, code, packs, script]) => {
    const { Pack } = await import(`${code}/packs.js`);
    const { startPyodide } = await import(`${code}/python.js`);
    for (const name in packs) packs[name] = new Pack(root, packs[name]);
    window.pyodide = await startPyodide((pack, name) => packs[pack].file(name));
    pyodide.runPython(script);
}"""


def test_a_seed_gives_the_same_questions_and_verdicts_as_in_cpython(chromium, host):
    code, site = re.search(
        r'"\./(.*)/worker.*\nserve\((.*)\)', (host.folder / "sw.js").read_text()
    ).groups()
    exec(DRAW, ours := {})
    with chromium.launch(executable_path=shutil.which("chromium")) as browser:
        page = browser.new_page()
        page.goto(host.origin)
        page.evaluate(START, [host.address, host.address + code, json.loads(site)["packs"], DRAW])
        theirs = {id: page.evaluate(f"pyodide.runPython('draw(bank, \"{id}\")')") for id in BANK}
    # Keys, bands and words are text. A figure's points are floats, whose last bit can differ.
    read = partial(json.loads, parse_float=lambda text: f"{float(text):.12g}")
    assert [id for id in BANK if read(theirs[id]) != read(ours["draw"](BANK, id))] == []
