"""The main path through report.html in Firefox. `tox -e firefox` runs it."""

import shutil

import pytest

from opconform.reports.overview import Overview
from opconform.reports.publish import write_reports
from support.runs import element, result, run_of

webdriver = pytest.importorskip("selenium.webdriver")
waiting = pytest.importorskip("selenium.webdriver.support.wait")
FIREFOX, DRIVER = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
pytestmark = pytest.mark.skipif(not (FIREFOX and DRIVER), reason="firefox or geckodriver is not on PATH")
VIEWS = {"Matrix": "Matrix", "Cases": "60 cases", "Portability": "Divergences", "Accuracy": "Accuracy"}
TEXTS = "return [...document.querySelectorAll(arguments[0])].map((one) => one.textContent)"


@pytest.fixture
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = FIREFOX
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(DRIVER)) as driver:
        yield driver


def test_from_a_search_to_an_element_and_back(firefox, tmp_path):
    def until(condition):
        waiting.WebDriverWait(firefox, 60, 0.1).until(lambda _: condition())

    def shows(selector, *texts):
        until(lambda: firefox.execute_script(TEXTS, selector) == list(texts))

    def found(selector):
        return firefox.find_elements("css selector", selector)

    accuracy = {"bound": "4 ULP", "worst_ulps": 1, "worst": element(), "curve": [(0, 1), (1, 0.5)]}
    cases = [f"Op{n}/13/float32/a" for n in range(60)]
    results = [result(case, "wrong-value") for case in cases]
    results += [result(case, backend="two", accuracy=accuracy) for case in cases]
    write_reports(Overview(run_of(*results)), tmp_path)

    firefox.get((tmp_path / "report.html").as_uri())
    shows(".scoreboard h3", "two", "one")
    found("[name=q]")[0].send_keys("op1")
    shows("[role=status]", "11 of 60 findings, in 11 groups")
    last = found(".finding h3 a")[-1]
    scroll = firefox.execute_script("arguments[0].scrollIntoView(); return scrollY", last)
    last.click()
    shows(".elements b.fail", "7.0")
    firefox.back()
    until(lambda: found(".finding h3 a")[-1:] == [firefox.switch_to.active_element])
    assert firefox.execute_script("return scrollY") == scroll > 0
    firefox.back()
    until(lambda: len(found(".finding")) == 50)
    for tab, heading in VIEWS.items():
        firefox.find_element("link text", tab).click()
        shows("h1", heading)
    found("a.cell")[0].click()
    until(lambda: len(found("svg .bound")) == 1)
