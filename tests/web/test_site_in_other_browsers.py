"""One pass through the static site in Firefox and in WebKitGTK, whose engine iPhones use."""

# ruff: noqa: F811

import pytest
from conftest import run
from hosting import built, host, needs_node, right_and_trapped  # noqa: F401
from test_in_other_browsers import ENTER, driver, errors, ui, webdriver  # noqa: F401

pytestmark = needs_node


def test_a_quiz_a_mock_and_a_merge_offline(driver, host, tmp_path):
    def text():
        script = "return document.readyState == 'complete' && document.body.innerText"
        return driver.execute_script(script) or ""

    def sees(words):
        try:
            ui.WebDriverWait(driver, 120, 0.1, [errors.WebDriverException]).until(
                lambda _: words in text()
            )
        except errors.TimeoutException:
            pytest.fail(f"{words} is not in: {text()}")

    def find(selector):
        return driver.find_element("css selector", selector)

    def opens(path, then):
        driver.get(host.address + path)
        sees(then)

    def clicks(selector, then):
        driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", find(selector))
        find(selector).click()
        sees(then)

    opens("", "Start today's quiz")
    clicks("main .primary", "Question 1 of")
    host.stop()

    opens("lessons/forward/to-size", "Practise this")
    clicks("main .primary", "Question 1 of")
    right, trapped = right_and_trapped(find("main").text)
    find("#typed").send_keys(trapped)
    sees(f"Read as {trapped}")
    find("#typed").send_keys(ENTER)
    sees("Trap: starting fit")
    find("#typed").send_keys(right + ENTER)
    sees("Only the first try scores")

    opens("exam/", "Start the paper")
    clicks("main .primary", "Question 1 of 35")
    webdriver.ActionChains(driver).send_keys("b").perform()
    clicks("main .primary", "Question 2 of 35")
    clicks("[name=pause]", "1 of 35 answered")

    run("quiz", "exhaustive", "-n", 1, input="0\n")
    run("progress", "--backup", backup := tmp_path / "terminal.srmdrill")
    opens("progress", "Merge")
    find("[type=file]").send_keys(str(backup))
    clicks("[enctype] button", "1 answer")

    # A new worker has nothing but what the browser stored.
    host.start()
    driver.execute_async_script(
        "navigator.serviceWorker.ready.then((x) => x.unregister()).then(arguments[0])"
    )
    driver.get("about:blank")
    opens("", "Resume the paper")
    opens("exam/", "1 of 35 answered")
