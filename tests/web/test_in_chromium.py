"""The real server, and a real browser in which the tests type, tab and tap as people do."""

import re
import shutil

import pypdfium2
import pytest
from axe_playwright_python.sync_playwright import Axe
from conftest import BANK, POOLS, flat, generate, needs_chromium, run, run_json
from playwright.sync_api import expect, sync_playwright
from visits import Server, logged, seeded_quiz

from srmdrill import variants
from srmdrill.document.blocks import Maths
from srmdrill.study.quiz import QuizState
from srmdrill.study.service import StudyService

pytestmark = needs_chromium
expect.set_options(timeout=30_000)

AUDIT = """async (options) => {
    const exclude = [".sheet > :nth-child(n+12)", ":is(tr, option, .rows li):nth-child(n+7)"];
    return (await axe.run({ exclude }, options)).violations;
}"""
"""The rest of a long list is like its start, and slow to check."""


@pytest.fixture
def server():
    with Server() as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, server, request):
    """No script may fail, break the content security policy or fetch from elsewhere."""
    faults = []
    with browser.new_context(base_url=server.address, **getattr(request, "param", {})) as context:
        context.on("weberror", lambda x: faults.append(x.error))
        context.on("console", lambda x: "Policy" in x.text and faults.append(x.text))
        context.on("request", lambda x: x.url.startswith(server.address) or faults.append(x.url))
        yield context.new_page()
    assert not faults


def go(page, key):
    """Presses a key that leads to another page."""
    with page.expect_navigation():
        page.keyboard.press(key)


def shows(page, text):
    expect(page.locator("main")).to_contain_text(text)


def test_a_quiz_with_a_reload_and_a_restart(page, server):
    path, (first, second) = seeded_quiz("forward/to-size")
    page.goto(f"{path}/1")
    trapped = first["traps"]["starting-fit"]
    page.keyboard.type(f"{trapped} + 1 - 1")
    shows(page, f"Read as {trapped}")
    page.reload()
    expect(page.get_by_label("Type a number")).to_have_value(f"{trapped} + 1 - 1")
    go(page, "Enter")
    shows(page, "counted the starting fit")
    page.reload()
    page.keyboard.type(first["answer"])
    server.kill()
    server.start()
    go(page, "Enter")
    shows(page, "Only the first try scores")
    go(page, "b")
    go(page, "Enter")
    page.go_back()
    shows(page, "Drop the bookmark")
    go(page, "Enter")
    page.get_by_role("button", name="Skip").hover()
    page.mouse.down(click_count=2)  # What is left of a double click on the page before.
    page.mouse.up(click_count=2)
    page.keyboard.press("Escape")
    go(page, "h")
    shows(page, "Hint 1")
    page.keyboard.type(second["answer"])
    with page.expect_navigation():
        page.get_by_role("button", name="Check").dblclick()
    go(page, "Enter")
    shows(page, "Score: 1/2")
    assert [(x.verdict, x.hints) for x in logged()] == [
        ("trapped", 0),
        ("correct", 0),
        ("correct", 1),
    ]


def test_a_whole_mock_with_a_reload_and_a_restart(page, server):
    letters = [each["letter"].lower() for each in generate("--exam", "--seed", 4)]
    run("quiz", "--exam", "--seed", 4, input="quit\n")
    page.goto("exam/")
    go(page, "Enter")
    for number, right in enumerate(letters, 1):
        other = "b" if right == "a" else "a"
        page.keyboard.press(other)
        if number == 20:
            server.kill()
        if number % 7:  # Five are left wrong.
            page.keyboard.press(right)
        if number == 3:
            page.keyboard.press("f")
            page.keyboard.press(f"Shift+{other.upper()}")
            page.reload()
            expect(page.locator(":checked")).to_have_value(f"({right.upper()})")
            expect(page.get_by_role("button", pressed=True)).to_have_text(["⚑ Flag", other.upper()])
        if number == 20:
            expect(page.get_by_role("alert")).to_be_visible()
            server.start()
        go(page, "Enter")
    shows(page, "answered 35 of 35")
    expect(page.get_by_role("button", name="flagged")).to_have_text("3, answered, flagged")
    expect(page.get_by_role("timer")).to_contain_text("3:2")
    page.keyboard.press("h")
    go(page, "Enter")
    shows(page, "Score: 30/35")
    go(page, "Enter")
    shows(page, "Question 3 of 35, flagged")
    go(page, "Enter")
    shows(page, "Question 7 of 35")
    report = run_json("progress")
    assert (report["attempts"], report["papers"][0]["right"]) == (35, 30)


PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}


def open_paper(page, *selectors):
    run("quiz", "--exam", *(selectors or ["forward/to-size"]), "-n", 3, "--seed", 4, input="quit\n")
    page.goto("exam/")
    click(page, "Resume the paper", "link")


def click(page, name, role="button"):
    """Clicks something that leads to another page."""
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def saved_letters(page):
    """The button waits for whatever the page has still to save."""
    click(page, "Review and hand in")
    return [x.letter for x in StudyService(BANK, None).saved_exam().machine.standings()]


def test_a_mock_is_saved_though_its_script_fails_to_load(page):
    page.route("**/exam.js", lambda route: route.fulfill(body="", content_type="text/plain"))
    open_paper(page)
    expect(page.get_by_text("script is not running")).to_be_visible()
    page.get_by_role("radio").nth(1).check()
    click(page, "Next")
    page.get_by_role("radio").nth(2).check()
    click(page, "Flag")
    click(page, "3")
    page.get_by_role("radio").nth(3).check()
    click(page, "Clear the answer")
    assert saved_letters(page) == ["B", "C", ""]
    shows(page, "Flagged")


def test_typing_goes_on_in_the_calculator_and_its_work_outlasts_a_move(page):
    open_paper(page)
    expect(page.get_by_text("script is not running")).to_have_count(0)
    page.keyboard.type("ck9")
    page.get_by_role("button", name="Work it out").click()
    page.keyboard.type("ans/2\n")
    page.get_by_text("ans/2 = 4.5").click()  # The focus strays from the box.
    page.keyboard.type("abs(ans)")
    click(page, "Next")
    click(page, "Previous")
    expect(page.get_by_role("log").locator("p")).to_have_text(["ans/2 = 4.5", "9 = 9"])
    page.keyboard.type("+1.96ans\n")
    shows(page, "abs(ans)+1.96ans = 13.32")
    assert saved_letters(page) == ["C", "", ""]


def test_arrows_never_change_an_answer(page):
    page.set_viewport_size({"width": 600, "height": 300})
    open_paper(page)
    for choose in (lambda: page.keyboard.press("a"), page.get_by_role("radio").first.click):
        choose()
        top = page.evaluate("scrollY")
        page.keyboard.press("ArrowDown")
        page.keyboard.press("ArrowDown")
        assert page.evaluate("scrollY") > top
    go(page, "Enter")
    page.get_by_role("button", name="Flag").first.focus()
    for key in ("Tab", "ArrowDown", "Space", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    go(page, "Enter")
    page.keyboard.press("e")
    page.get_by_role("button", name="Clear the answer").click()
    assert saved_letters(page) == ["A", "B", ""]


def test_what_cannot_be_undone_is_confirmed(page):
    open_paper(page)
    page.keyboard.press("a")
    go(page, "Enter")
    go(page, "r")
    page.keyboard.press("h")
    expect(page.get_by_role("button", name="Hand the paper in")).to_be_focused()
    click(page, "Pause")
    page.get_by_label("Questions").click()
    go(page, "Enter")
    shows(page, "Give the saved paper up?")
    go(page, "Enter")
    shows(page, "1 of 3 answered")
    page.get_by_label("Questions").fill("2")
    page.get_by_label("Extra time").fill("50")
    go(page, "Enter")
    click(page, "Give it up")
    expect(page.get_by_role("timer")).to_have_text(re.compile("0:1(8:00|7:..)"))
    assert [x.typed for x in logged()] == ["(A)"]  # Question 2 was only looked at.


def test_pause_stops_the_clock_in_a_second_tab_too(page):
    open_paper(page)
    other = page.context.new_page()
    other.goto(page.url)
    click(page, "Pause")
    left = StudyService(BANK, None).saved_exam().machine.state.left
    shows(other, "Its clock is stopped")
    assert StudyService(BANK, None).saved_exam().machine.state.left == left


def test_an_answer_that_is_not_marked_is_corrected_at_its_end(page):
    path, (first, _) = seeded_quiz("forward/to-size")
    page.goto(f"{path}/1")
    page.keyboard.type(f"{first['answer']} +")
    go(page, "Enter")
    shows(page, "Not marked")
    page.keyboard.press("Backspace")
    page.get_by_role("heading", name="Question 1").click()
    page.keyboard.type("- sqrt(0)")  # Its s must not skip the question.
    go(page, "Enter")
    assert [(x.typed, x.verdict) for x in logged()] == [(f"{first['answer']} - sqrt(0)", "correct")]


@pytest.mark.parametrize("page", [PHONE], indirect=True)
def test_a_double_tap_is_one_action(page):
    open_paper(page)
    strike = page.get_by_role("button", name="Strike out A").bounding_box()
    assert min(strike["width"], strike["height"]) >= 44
    page.clock.set_fixed_time(1_000)  # However slow this machine is, the taps are a double one.
    onward = page.get_by_role("button", name="Next")
    onward.scroll_into_view_if_needed()
    box = onward.bounding_box()
    x, y = box["x"] + 20, box["y"] + 10
    with page.expect_navigation():
        page.touchscreen.tap(x, y)
    # Wherever the layout has put choice (C), it is now under the finger.
    place = f"position: fixed; left: {x - 30}px; top: {y - 20}px; z-index: 9"
    page.locator(".choice").nth(2).evaluate("(each, place) => each.style = place", place)
    page.touchscreen.tap(x, y)
    expect(page.locator(":checked")).to_have_count(0)
    page.clock.set_fixed_time(1_002)
    page.touchscreen.tap(x, y)
    assert saved_letters(page) == ["", "C", ""]


def test_buttons_add_to_what_was_typed_and_a_hint_keeps_a_choice(page):
    statements = next(x for x in POOLS if generate(x, "-n", 1, "--seed", 4)[0]["kind"] != "option")
    page.goto(f"{seeded_quiz(statements, n=1)[0]}/1")
    page.keyboard.type("I and III")
    page.get_by_role("button", name="II", exact=True).click()
    expect(page.get_by_role("textbox")).to_have_value("I, II, III")
    page.get_by_role("button", name="I", exact=True).click()
    click(page, "Hint")
    expect(page.get_by_role("textbox")).to_have_value("II, III")
    page.goto(f"{seeded_quiz('forward/to-size', choice=True)[0]}/1")
    page.keyboard.press("d")
    go(page, "h")
    page.keyboard.press("s")  # Skipping waits for Enter.
    page.reload()
    expect(page.locator(":checked")).to_have_value("(D)")
    page.goto("./")
    expect(page.get_by_role("link", name="Go on with the quiz")).to_have_count(2)
    assert not logged()


def test_a_choice_has_its_maths_in_its_accessible_name(page):
    state = next(
        QuizState(selectors=(id,), total=1, seed=seed)
        for seed in range(50)
        for id in POOLS[:5]
        for line in next(variants(BANK, [id], 1, seed)).choice_lines[:1]
        if any(isinstance(span, Maths) for span in line)
    )
    sitting = StudyService(BANK, None).new_quiz(state)
    sitting.save()
    page.goto(f"quiz/{sitting.name}/1")
    nodes = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    name = next(x["name"]["value"] for x in nodes if x["role"]["value"] == "radio")
    spoken = page.locator(".choice").first.locator("math").first.get_attribute("aria-label")
    assert spoken.strip()
    assert flat(spoken) in flat(name)


def test_the_sheets_print_on_few_pages(page):
    def printed(sheet):
        page.goto(sheet)
        pdf = pypdfium2.PdfDocument(page.pdf(margin={"top": "15mm", "bottom": "15mm"}))
        return [each.get_textpage().get_text_range() for each in pdf]

    assert len(printed("formulas")) <= 5
    last_rows = ("3.4 .9997", "400 1.2837", "20 7.434")
    tables = zip(("Normal", "Student", "Chi-square"), last_rows, printed("tables"), strict=True)
    assert all(title in text and row in flat(text) for title, row, text in tables)


def check(page):
    """In the dark, axe runs every rule. In the light, only contrast can differ."""
    page.evaluate(Axe().axe_script)
    for scheme, rules in (("dark", {}), ("light", {"runOnly": ["color-contrast"]})):
        page.emulate_media(color_scheme=scheme)
        found = page.evaluate(AUDIT, rules | {"resultTypes": ["violations"], "preload": False})
        assert not [(x["id"], x["nodes"][0]["html"]) for x in found if x["impact"] != "minor"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert "did not work" not in page.title()


def test_every_page_is_accessible_and_fits_a_narrow_window(page):
    page.set_viewport_size({"width": 360, "height": 700})
    run(*"quiz --exam cluster/dendrogram multiple/output -n 2 --seed 1".split(), input="quit\n")
    page.goto("exam/")
    check(page)
    go(page, "Enter")
    for key in ("a", "f", "Shift+B", "k", "2", "Enter", "Escape", "3"):
        page.keyboard.press(key)
    expect(page.get_by_role("log")).to_have_text("2 = 2")
    expect(page.locator("#chi-square-table")).to_contain_text("3.841")
    page.keyboard.press("3")
    check(page)
    go(page, "r")
    check(page)
    page.keyboard.press("h")
    for _ in ("the result", "a solution"):
        go(page, "Enter")
        check(page)
    path, (first, _) = seeded_quiz("forward/to-size")
    page.goto(f"{path}/1")
    page.keyboard.type(first["traps"]["starting-fit"])
    go(page, "Enter")
    check(page)
    page.keyboard.type("skip")
    go(page, "Enter")
    check(page)
    pages = "./ quiz/ progress lessons lessons/knn formulas tables nowhere review/misses"
    for each in (f"{path}/summary", *pages.split()):
        page.goto(each)
        check(page)
    with page.expect_navigation():
        page.locator(".rows a").last.click()
    check(page)


def test_finding_a_mistake_on_a_narrow_screen(page):
    path, (question, _) = seeded_quiz("simple/sums-to-limit")
    first, second, *_ = question["stages"]
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(f"{path}/1")
    page.keyboard.type("98765")
    go(page, "Enter")
    page.get_by_role("button", name="Find my mistake").press("Enter")
    for label, typed in [(first, first["value"]), (second, "banana"), (second, "98765")]:
        box = page.get_by_label(label["label"])
        expect(box).to_be_focused()
        expect(box).to_be_in_viewport()
        box.fill(typed)
        go(page, "Enter")
    shows(page, f"departs at {second['label']}")
    shows(page, "The answer is")


@pytest.mark.parametrize("page", [PHONE], indirect=True)
def test_a_tap_on_the_box_brings_its_keypad_into_view(page):
    path, _ = seeded_quiz("accuracy/test-mse")
    page.goto(f"{path}/1")
    box, keypad = page.locator("#typed"), page.locator("#answer .keypad")
    page.evaluate("scrollBy(0, typed.getBoundingClientRect().bottom - innerHeight + 90)")
    expect(keypad).not_to_be_in_viewport(ratio=1)
    page.touchscreen.tap(100, box.bounding_box()["y"] + 20)
    expect(keypad).to_be_in_viewport(ratio=1)
    expect(box).to_be_in_viewport(ratio=1)
    last_row = keypad.get_by_text("0", exact=True).bounding_box()
    page.touchscreen.tap(last_row["x"] + 9, last_row["y"] + last_row["height"] - 4)
    expect(box).to_have_value("0")


@pytest.mark.parametrize("page", [PHONE], indirect=True)
def test_a_mistake_has_its_topic_on_one_line_below_it(page):
    path, (first, _) = seeded_quiz("accuracy/test-mse")
    page.goto(f"{path}/1")
    page.locator("#typed").fill(first["traps"]["sum-not-mean"])
    go(page, "Enter")
    page.goto(f"{path}/summary")
    expect(page.locator(".slips small")).to_have_css("text-align", "left")
    expect(page.locator(".slips small")).to_have_css("max-width", "none")
