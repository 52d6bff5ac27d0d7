"""The main path through report.html in Firefox, as Debian ships it."""

import shutil

import pytest

from support.pages import expect, sync_api, written
from support.runs import element, result, run_of

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = [pytest.mark.thorough, pytest.mark.skipif(not FIREFOX, reason="there is no firefox on PATH")]
VIEWS = {"Matrix": "Matrix", "Cases": "60 cases", "Portability": "Divergences", "Accuracy": "Accuracy"}


def test_from_a_search_to_an_element_and_back(tmp_path):
    accuracy = {"bound": "4 ULP", "worst_ulps": 1, "worst": element(), "curve": [(0, 1), (1, 0.5)]}
    cases = [f"Op{n}/13/float32/a" for n in range(60)]
    results = [result(case, "wrong-value") for case in cases]
    uri = written(run_of(*results, *(result(case, backend="two", accuracy=accuracy) for case in cases)), tmp_path)
    trouble = []
    with sync_api.sync_playwright() as playwright:
        # This channel speaks WebDriver BiDi, and so needs no build of Playwright's own.
        page = playwright.firefox.launch(channel="moz-firefox", executable_path=FIREFOX, timeout=300_000).new_page()
        page.on("pageerror", trouble.append)
        page.goto(uri)
        expect(page.locator(".scoreboard h3")).to_have_text(["two", "one"])
        page.locator("[name=q]").press_sequentially("op1")
        expect(page.get_by_role("status")).to_have_text("11 of 60 findings, in 11 groups")
        last = page.locator(".finding h3 a").last
        last.scroll_into_view_if_needed()
        scroll = page.evaluate("scrollY")
        last.click()
        expect(page.locator(".elements .fail").first).to_have_text("7.0")
        page.evaluate("history.back()")
        expect(last).to_be_focused()
        assert page.evaluate("scrollY") == scroll > 0
        page.evaluate("history.back()")
        expect(page.locator(".finding")).to_have_count(50)
        for tab, heading in VIEWS.items():
            page.get_by_role("link", name=tab, exact=True).click()
            expect(page.locator("h1")).to_have_text(heading)
        page.locator("a.cell").first.click()
        expect(page.locator("svg .bound")).to_have_count(1)
    assert trouble == []
