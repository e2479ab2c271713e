"""One pass through a quiz and a mock in Firefox and in WebKitGTK, by keyboard and mouse.

Firefox needs geckodriver. WebKitGTK needs WebKitWebDriver and a display, such as xvfb-run gives.
"""

import os
from shutil import which

import pytest
from conftest import generate, run
from visits import Server, logged, seeded_quiz

webdriver = pytest.importorskip("selenium.webdriver")
ui = pytest.importorskip("selenium.webdriver.support.ui")
errors = pytest.importorskip("selenium.common")
ENTER, ESCAPE, DOWN = webdriver.Keys.ENTER, webdriver.Keys.ESCAPE, webdriver.Keys.DOWN


@pytest.fixture(params=["firefox", "webkit"])
def driver(request):
    if request.param == "firefox" and which("geckodriver"):
        options = webdriver.FirefoxOptions()
        options.add_argument("-headless")
        driver = webdriver.Firefox(options, webdriver.FirefoxService(which("geckodriver")))
    elif request.param == "webkit" and which("WebKitWebDriver") and os.environ.get("DISPLAY"):
        driver = webdriver.WebKitGTK(service=webdriver.WebKitGTKService(which("WebKitWebDriver")))
    else:
        assert not os.environ.get("CI"), f"CI lacks a driver for {request.param}."
        pytest.skip(f"needs a driver for {request.param}")
    with driver:
        yield driver


def test_a_quiz_and_a_mock(driver):
    def sees(text):
        script = "return document.readyState == 'complete' && document.body.innerText"
        wait = ui.WebDriverWait(driver, 30, 0.1, [errors.WebDriverException])
        wait.until(lambda _: text in (driver.execute_script(script) or ""), text)

    def types(keys, then):
        webdriver.ActionChains(driver).send_keys(keys).perform()
        sees(then)

    def clicks(selector, then):
        driver.find_element("css selector", selector).click()
        sees(then)

    path, (first, second) = seeded_quiz("forward/to-size")
    paper = ["--exam", "forward/to-size", "-n", 3, "--seed", 4]
    letters = [each["letter"].lower() for each in generate(*paper)]
    run("quiz", *paper, input="quit\n")
    with Server() as server:
        driver.get(f"{server.address}{path}/1")
        clicks("#typed", "Question 1 of 2")  # A new window may not have the focus yet.
        types(trapped := first["traps"]["starting-fit"], f"Read as {trapped}")
        types(ENTER, "counted the starting fit")
        types(f"hint{ENTER}", "Hint 1")
        types(first["answer"] + ENTER, "Only the first try scores")
        types(ENTER, "Question 2 of 2")
        types(second["answer"] + ENTER, "Correct")
        types(ENTER, "Score: 1/2")

        driver.get(f"{server.address}exam/")
        types(ENTER, "Question 1 of 3")
        types(f"{letters[0]}{DOWN}fk9", "A sum")
        clicks("#calculator button", "9 = 9")
        types(f"ans/2{ENTER}", "ans/2 = 4.5")
        types(ESCAPE + ENTER, "Question 2 of 3")
        clicks(f"[data-key={letters[1].upper()}]", "ans/2 = 4.5")
        clicks("[name=pause]", "2 of 3 answered")
        types(ENTER, "Question 2 of 3")
        types("r", "Flagged")
        types(f"h{ENTER}", "Score: 2/3")
    assert [each.verdict for each in logged()] == ["trapped", *["correct"] * 4]
