import mimetypes
import re

import pytest
from conftest import flat, generate, run, run_json
from visits import SECRET, Tab, logged, serve

from srmdrill.study.machine import Now

PAPER = ["forward/to-size", "-n", 3, "--seed", 4]


class Clock:
    def __init__(self):
        self.seconds = 0

    def __call__(self):
        return Now(2e9 + self.seconds, self.seconds)


@pytest.fixture
def right():
    """Of a paper that was begun at a terminal, and left after a right first answer."""
    letters = [each["letter"] for each in generate("--exam", *PAPER)]
    run("quiz", "--exam", *PAPER, input=f"{letters[0]}\nquit\n")
    return [f"({letter})" for letter in letters]


def resumed(**options):
    return Tab(serve(**options)).follow("Resume the paper")


def wrong(letter):
    return "(B)" if letter == "(A)" else "(A)"


def test_a_paper_goes_from_the_terminal_to_the_browser(right):
    tab = resumed()
    assert "Question 2 of 3" in tab.text
    tab.send(typed=wrong(right[1]))
    tab.send(typed=right[1])
    assert "answered 2 of 3" in tab.press("Review and hand in").text
    assert not logged()
    assert "Score: 2/3" in tab.press("Hand the paper in", twice=True).text
    assert [x.verdict for x in logged()] == ["correct", "correct"]
    assert "left blank" in tab.follow("Go through the misses").text
    assert run_json("progress")["papers"][0]["right"] == 2


def test_and_back_again(right):
    tab = resumed()
    tab.send(typed=right[1], flagged="true")
    tab.press("Next").press("Pause")
    said = flat(run("quiz", "--exam", "--resume", input=f"list\n{right[2]}\nfinish\n").stdout)
    assert "1 flagged" in said
    assert "Score: 3/3" in said


def test_an_open_paper_gives_nothing_away(right):
    tab = resumed()
    paper = tab.path.rpartition("/")[0]
    replies, pages = [], []
    for letter in (right[1], wrong(right[1])):
        reply = tab.send(typed=letter)
        assert reply["standings"][1].pop("letter") == letter[1]
        replies.append(reply["standings"])
        tab.reload().page.get_element_by_id("clock").drop_tree()
        del tab.page.xpath("//input[@checked]")[0].attrib["checked"]
        pages.append([(x.tag, x.attrib, x.text) for x in tab.page.iter()])
    assert replies[0] == replies[1]
    assert pages[0] == pages[1]
    tab.client.post(f"{paper}/result/2", data={"bookmark": "on"})
    for path in ("result", "result/2"):
        assert "not handed in" in tab.go(f"{paper}/{path}").text
    for kind in ("misses", "bookmarks"):
        assert "There are none" in tab.go(f"review/{kind}").text
    assert "There are none" in run("review", "--bookmarks").stdout
    run("quiz", "--resume", input="finish\n")
    assert "There are none" not in tab.go("review/bookmarks").text


def test_a_tab_left_open_cannot_change_a_paper_that_is_handed_in(right):
    tab = resumed()
    Tab(tab.client, tab.path).press("Review and hand in").press("Hand the paper in")
    assert tab.send(typed=right[1])["stopped"]
    assert "Score: 1/3" in tab.reload().text


def test_the_clock_runs_only_while_the_paper_is_open(right):
    clock = Clock()
    tab = resumed(clock=clock)
    start = tab.send()["left"]

    def used_after(seconds):
        clock.seconds += seconds
        return round(start - tab.send()["left"])

    assert used_after(60) == 60
    assert used_after(3600) == 60  # The tab was closed.
    tab.client = serve(clock=clock)
    assert used_after(30) == 60  # The server was stopped.
    Tab(tab.client, tab.path).press("Pause")
    assert used_after(30) == used_after(30) == 60  # This tab's pulses do not start it again.
    assert "clock is stopped" in tab.reload().text
    tab.follow("Resume the paper")
    assert used_after(30) == 90
    for _ in range(17):
        used_after(60)
    tab.send(typed=right[1])
    assert "Time is up Score: 1/3" in tab.reload().text


def test_a_double_click_sets_one_paper(right):
    tab = Tab(serve(), "exam/").press("Start a new paper", n=2, selector="backward")
    tab.press("Give it up", twice=True)
    assert "Question 1 of 2" in tab.text
    tab.press("Review and hand in").press("Hand the paper in")
    assert "Resume" not in tab.go("exam/").text
    assert [each["questions"] for each in run_json("progress")["papers"]] == [2]


@pytest.mark.parametrize("closed_for", [5, 62, 3600])
def test_the_lobby_shows_the_time_that_a_closed_paper_resumes_with(right, closed_for):
    clock = Clock()
    tab = resumed(clock=clock)
    while (left := tab.send()["left"]) > 61:
        clock.seconds += min(60, left - 60)
    clock.seconds += closed_for
    assert "0:01:00 left" in tab.go("exam/").text
    assert tab.follow("Resume the paper").send()["left"] == pytest.approx(60, abs=1)
    clock.seconds += 62
    assert "Question 2 of 3" in tab.reload().text  # The tab is closed, and then restored.


def test_the_clock_runs_for_a_page_without_its_script(right):
    clock = Clock()
    tab = resumed(clock=clock)
    clock.seconds += 10 * 60
    assert tab.press("Next").send()["left"] == pytest.approx(8 * 60, abs=5)


def test_scripts_are_served_as_scripts_whatever_the_system_calls_them(monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    assert mimetypes.guess_type("exam.js")[0] == "text/plain"
    with serve().get(f"/{SECRET}/static/exam.js") as reply:
        assert reply.mimetype == "text/javascript"


def test_only_like_papers_are_plotted_together(right):
    run("quiz", "--resume", input="finish\n")
    run("quiz", "--exam", "-n", 2, input="finish\n")
    tab = Tab(serve(), "progress")
    assert not tab.page.find_class("scores")
    run("quiz", "--exam", input="finish\n")
    assert re.findall(r"#\d", tab.reload().page.find_class("scores")[0].text_content()) == ["#3"]
