"""The course in the browser: its sections, their questions, the glossary and search."""

from urllib.parse import quote

import numpy as np
from visits import Tab, logged, serve


def test_a_sections_question_is_marked_on_its_page_and_not_recorded():
    tab = Tab(serve(), "lessons").follow("The least squares line")
    cells = tab.page.get_element_by_id("question1").findall(".//tbody/tr")
    _, x, y = zip(*([float(cell.text) for cell in row] for row in cells[:5]), strict=True)
    slope, swapped = np.polyfit(x, y, 1)[0], np.polyfit(y, x, 1)[0]

    def verdict(typed):
        page = tab.go(f"lessons/least-squares?answer1={quote(typed)}").page
        return page.get_element_by_id("question1").find_class("note")[0].text_content()

    assert "Correct" in verdict(f"{slope:.4f}")
    assert "regressed" in verdict(f"{swapped:.4f}")
    assert "Not yet" not in verdict("<b>what</b>")
    assert "<b>what" not in tab.source
    assert logged() == []


def test_a_section_is_marked_as_read_and_as_unread():
    tab = Tab(serve(), "lessons/least-squares").press("I have read this")
    assert "/quiz/" in tab.path
    assert tab.go("lessons").text.count("✓ Read") == 1
    assert "✓ Read" not in tab.press("✓ Read").go("lessons").text


def test_search_and_the_glossary_lead_to_the_section():
    tab = Tab(serve(), "search?q=saturatd+model").follow("saturated model")
    assert tab.path.endswith("/lessons/deviance")
    assert "Nothing has all of those words" in tab.go("search?q=%3Czzzqqq%3E").text
    assert "<zzzqqq>" not in tab.source
    assert tab.go("glossary").follow("Deviance").path.endswith("/lessons/deviance")
