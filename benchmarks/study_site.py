"""The static site in Chromium at a phone's size: python benchmarks/study_site.py [DIR]

It builds the site, unless DIR holds one.
"""

import gzip
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import chdir, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from threading import Event, Thread

from commands import long_history
from measure import importing, table
from playwright.sync_api import sync_playwright

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
SLICE_SECONDS = 0.002
HISTORY = 10_000
NOW = "performance.timeOrigin + performance.now()"
PAINTED = """new Promise((done) => new PerformanceObserver((list) => {
    const [paint] = list.getEntriesByName("first-contentful-paint");
    if (paint) done(performance.timeOrigin + paint.startTime);
}).observe({ type: "paint", buffered: true }))"""
SUM = f"() => {{ const start = {NOW}; let x = 1; for (let i = 0; i < 2e7; i++) x = Math.sqrt(x + i); return x && {NOW} - start; }}"  # noqa: E501


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def slowed(group, times):
    """Let the whole browser run for one slice in every few. Its own throttle skips workers."""
    done = Event()

    def hold_back():
        while times > 1 and not done.is_set():
            start = time.perf_counter()
            time.sleep(SLICE_SECONDS)
            os.killpg(group, signal.SIGSTOP)
            time.sleep((time.perf_counter() - start) * (times - 1))
            os.killpg(group, signal.SIGCONT)

    (thread := Thread(target=hold_back)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()


@contextmanager
def browser(chromium, profile, address, times=1):
    """Each is a new process, so only what is on disk is carried over."""
    options = {"executable_path": shutil.which("chromium"), "base_url": address, **PHONE}
    with chromium.launch_persistent_context(Path(profile).resolve(), **options) as context:
        context.set_default_timeout(120_000)
        info = context.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
        (leader,) = (x["id"] for x in info["processInfo"] if x["type"] == "browser")
        assert os.getpgid(leader) != os.getpgrp()
        time.sleep(0.5)  # The browser's own start is not the site's.
        with slowed(os.getpgid(leader), times):
            yield context.pages[0]


def opened(page, path):
    """Return when the page was asked for, and the milliseconds until it was painted."""
    page.goto(path, wait_until="domcontentloaded")
    start = page.evaluate("performance.timeOrigin")
    return start, page.evaluate(PAINTED) - start


def pressed(page, selector):
    """Return when a button was pressed, and when the page that it leads to was painted."""
    with page.expect_navigation():
        start = page.locator(selector).first.evaluate(
            f"(x) => (setTimeout(() => x.click()), {NOW})"
        )
    return start, page.evaluate(PAINTED)


def first_question(page):
    start, shown = opened(page, "")
    _, end = pressed(page, "main form button")
    assert page.locator("#answer").count()
    return shown, end - start


def answer_questions(page, times, n):
    for _ in range(n):
        if page.locator("[data-member]").count():
            page.locator("[data-member]").first.click()
        elif page.locator("#typed").count():
            page.locator("#typed").fill("2 + 3")
        else:
            page.locator("[type=radio]").first.check()
        page.wait_for_timeout(600)
        start, end = pressed(page, "#answer .primary")
        if page.locator("main .note:is(.right, .wrong)").count():
            times["An answer's verdict"].append(end - start)
        if page.locator("#answer").count():
            pressed(page, "[name=skip]")
        start, end = pressed(page, "[name=next]")
        times["The next question"].append(end - start)


def visits(start, runs):
    times = defaultdict(list)
    for run in range(runs):
        with start() as page:
            shown, asked = first_question(page)
            times["From the cache: the first page"].append(shown)
            times["From the cache: a question"].append(asked)
            if not run:
                answer_questions(page, times, 2 * runs + 1)
    with start() as page:
        opened(page, "")
        page.wait_for_timeout(500)
        times["A lesson, while Python starts"].append(opened(page, "lessons/forward")[1])
        page.goto("")
        page.wait_for_selector("main:not([data-ahead])")
        page.wait_for_timeout(1000)
        times["A fixed sum, as a check"].append(min(page.evaluate(SUM) for _ in range(2)))
    return times


def with_history(start):
    home = os.environ["SRMDRILL_HOME"]
    long_history(HISTORY)
    command = [sys.executable, "-m", "srmdrill", "progress", "--backup", "long.srmdrill", "--force"]
    subprocess.run(command, check=True, capture_output=True)
    os.environ["SRMDRILL_HOME"] = home
    with start() as page:
        page.goto("progress")
        page.locator("[type=file]").set_input_files("long.srmdrill")
        pressed(page, "[enctype] button")
        assert "Merged" in page.inner_text("main")
    return visits(start, 1)


def measure(folder):
    unit, began = 1000 * importing("sympy"), time.perf_counter()
    if not folder:
        command = [sys.executable, "-m", "srmdrill", "site", folder := "site"]
        subprocess.run(command, check=True, capture_output=True)
        print(f"Building the site took {1000 * (time.perf_counter() - began) / unit:.0f} units.")
    files = [x for x in Path(folder).rglob("*") if x.is_file()]
    sizes = {x: min(len(gzip.compress(x.read_bytes(), 6)), x.stat().st_size) for x in files}
    fetched = sum(size for x, size in sizes.items() if x.name != "index.html")
    print(
        f"Compressed, a device downloads {fetched / 1e6:.1f} MB, and the whole folder is", end=" "
    )
    print(f"{sum(sizes.values()) / 1e6:.1f} MB. The goal is at most 15.")

    host = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder))
    Thread(target=host.serve_forever, daemon=True).start()
    address, columns = f"http://127.0.0.1:{host.server_port}/", {}
    with sync_playwright() as playwright:
        for title, times, runs in (("As it is", 1, 3), ("CPU slowed 4 times", 4, 1)):
            start = partial(browser, playwright.chromium, f"profile-{times}", address, times)
            with start() as page:
                shown, asked = first_question(page)
            first = {"First visit: the first page": [shown], "First visit: a question": [asked]}
            columns[title] = first | visits(start, runs)
        start = partial(browser, playwright.chromium, "profile-1", address)
        columns[f"With {HISTORY:,} answers"] = with_history(start)
    host.shutdown()

    def cell(times):
        return f"{median(times) / unit:.2f} units, {median(times):.0f} ms" if times else ""

    print(f'A unit is `python -c "import sympy"`: {unit:.0f} ms. From the cache, the goal is a')
    print("question within 10 units, and a verdict within 100 ms.\n")
    rows = ([x, *(cell(each.get(x)) for each in columns.values())] for x in columns["As it is"])
    table(["Until it is painted", *columns], rows)


def report(folder=None):
    """It works in a folder of its own, since other benchmarks leave a longer history in theirs."""
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        measure(folder)


if __name__ == "__main__":
    os.environ["SRMDRILL_HOME"] = "home"
    report(Path(sys.argv[1]).resolve() if sys.argv[1:] else None)
