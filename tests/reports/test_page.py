"""report.html in real Chromium."""

import re

import pytest

from opconform.reports import html
from opconform.results.file import read_run
from opconform.results.finding import finding_key
from opconform.results.model import Departure, FindingLine, GateLine
from support.commands import ROOT, opconform
from support.pages import expect, show, written
from support.runs import HOSTILE, backend, element, number, result, run_of

WRONG, RIGHT = "planted.py,fault=clip-nan-to-min", "onnx-reference"
CASE = "Clip/13/float32/both/constant/len259"
A, B, C, D = (f"Clip/13/{dtype}/a" for dtype in ("float16", "float32", "int8", "int16"))
VIEWS = ["overview", "matrix", "cases", "portability", "accuracy", "coverage", "environment"]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Of a real run: one backend with a planted fault, and one right one."""
    out = tmp_path_factory.mktemp("run")
    cases = [CASE, "Clip/13/float32/min-only/constant/len259", "Clip/13/int8/both/constant/len259"]
    selection = [word for case in cases for word in ("--case", case)]
    done = opconform("run", "-b", WRONG, "-b", RIGHT, *selection, "-j", 1, "--out", out, cwd=ROOT / "tests/support")
    assert done.returncode == 1, done.stderr
    return (out / "report.html").as_uri()


def test_it_opens_on_each_backends_verdict_and_the_findings(page, report):
    page.goto(report)
    expect(page.locator(".verdicts .toned")).to_have_text(["✓ Passes", "✕ Fails: 1 finding"])
    expect(page.locator(".finding")).to_contain_text("x = nan")
    expect(page.locator(".finding")).to_contain_text("1 of 3 executed cases, in float32")


def test_clicks_lead_from_the_matrix_to_an_element_and_the_link_survives_a_reload(page, report):
    page.goto(report)
    page.get_by_role("link", name="Matrix").click()
    page.locator("a.cell.fail").click()
    page.get_by_role("link", name=CASE).click()
    for _ in range(2):
        answers = page.locator("table.elements").first
        expect(answers.locator("caption")).to_contain_text("x = nan, min = -3.0, max = 6.0")
        expect(answers.locator("tr", has_text=WRONG).locator(".mono")).to_have_text(["-3.0", "0xc0400000", "none"])
        expect(answers.locator("tr", has_text=RIGHT).locator(".mono")).to_have_text(["nan", "any NaN", ""])
        expect(page.locator("main")).to_contain_text("y = Clip-13(x, min, max)")
        expect(page.locator("svg .wrong")).to_have_count(1)
        assert page.locator("svg .hit").count() > 0
        page.reload()
    page.go_back()
    expect(page.locator("#filters [name=dtype]")).to_have_value("float32")


def test_the_copied_command_fails_the_same_way(page, report, tmp_path):
    show(page, report, "case", f"&case={CASE}")
    page.locator(".card.fail .copyable", has_text="opconform run").get_by_role("button").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    _, *words = page.evaluate("navigator.clipboard.readText()").split()
    done = opconform(*words, "--out", tmp_path, cwd=ROOT / "tests/support")
    assert (done.returncode, "0 passed, 1 failed" in done.stdout) == (1, True)


def test_search_and_filters_are_kept_in_the_url(page, report):
    show(page, report, "cases")
    page.keyboard.press("/")
    page.keyboard.type("BOTH")
    expect(page.locator("h1")).to_have_text("2 cases")
    page.select_option("[name=outcome]", "fail")
    page.reload()
    expect(page.locator(".cases a")).to_have_text([CASE])
    expect(page.locator("[name=q]")).to_have_value("BOTH")
    page.get_by_role("button", name="Clear").click()
    expect(page.locator("h1")).to_have_text("3 cases")


def test_the_keyboard_reaches_a_case(page, report):
    show(page, report)
    page.keyboard.press("2")
    page.wait_for_selector("main[data-view=matrix]")
    for key in ("Tab", "ArrowRight", "ArrowDown", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#filters [name=backend]")).to_have_value(RIGHT)
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text(CASE)
    page.keyboard.press("j")
    expect(page.locator("h1")).to_contain_text("min-only")


def test_the_theme_follows_the_system_or_the_button_and_print_is_light(page, report):
    def is_dark():
        return page.evaluate("Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]) < 128")

    page.emulate_media(color_scheme="dark")
    show(page, report)
    assert is_dark()
    page.emulate_media(media="print")
    assert not is_dark()
    page.emulate_media(media="screen")
    page.get_by_role("button", name="Light").click()
    page.reload()
    expect(page.get_by_role("button", name="Dark")).to_be_visible()
    assert not is_dark()


def test_without_scripts_the_summary_is_left(browser, report):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(report)
        assert "x = nan" in page.inner_text("main")


def test_the_matrix_tells_outcomes_apart_without_colour(page, tmp_path):
    run = run_of(result(A), result(B, "crash"), result(C, "unsupported"), result(D, "not-run"))
    show(page, written(run, tmp_path), "matrix")
    expect(page.locator("a.cell")).to_have_text(["✓ 1", "✕ 1", "–", "? 1"])  # noqa: RUF001


def test_a_long_matrix_fills_in_to_its_last_row(page, tmp_path):
    show(page, written(run_of(*(result(f"Op{n}/13/float32/a") for n in range(130))), tmp_path), "matrix")
    expect(page.locator("a.cell")).to_have_count(130)


def test_a_gated_run_leads_from_a_departure_to_its_cases(page, tmp_path):
    departure = Departure(kind="unexpected-pass", message="now passing", backend="one", cases=[B])
    gate = GateLine(baseline="base.yaml", departures=[departure], known={"one": [A]})
    show(page, written(run_of(result(A, "error"), result(B), gate=gate), tmp_path))
    expect(page.locator(".finding")).to_contain_text("known to the baseline")
    page.get_by_role("link", name="See 1 case").click()
    expect(page.locator(".cases a")).to_have_text([B])


def test_a_failure_that_the_baseline_does_not_cover_is_marked(page, tmp_path):
    gate = GateLine(baseline="base.yaml", uncovered={"one": [A]}, notes=["1 case is uncovered."])
    show(page, written(run_of(result(A, "error"), result(B), gate=gate), tmp_path))
    expect(page.locator("h1")).to_have_text("! Matches the baseline, which does not cover 1 failure")
    expect(page.locator(".banner")).to_have_text("Baseline: 1 case is uncovered.")
    expect(page.locator(".finding")).to_contain_text("not covered by the baseline")


def test_an_unjudged_case_is_counted_apart_and_never_shown_as_a_pass(page, tmp_path):
    unjudged = [result(case, "unjudged", message="every element is undefined") for case in (A, f"{B}b")]
    uri = written(run_of(*unjudged, result(B), result(A, "unjudged", "two")), tmp_path)
    show(page, uri)
    expect(page.locator(".verdicts .toned")).to_have_text(["✓ Passes what was judged", "○ No case could be judged"])
    expect(page.locator("main")).to_contain_text("1 passed, 0 failed, 3 unjudged")
    page.get_by_role("link", name="2 unjudged").click()
    expect(page.locator(".cases a")).to_have_text([A, f"{B}b"])
    show(page, uri, "cases", "&outcome=pass")
    expect(page.locator(".cases a")).to_have_text([B])
    show(page, uri, "matrix")
    expect(page.locator("a.cell")).to_have_text(["○ 1", "◐ 1/2", "○ 1"])
    show(page, uri, "case", f"&case={A}")
    expect(page.locator("h2")).to_have_text(["Unjudged"])
    expect(page.locator("main")).to_contain_text("neither a pass nor a failure")
    expect(page.locator("main")).to_contain_text("every element is undefined")
    assert page.locator(".pass, .fail").count() == 0


@pytest.mark.parametrize(("rules", "counted"), [(1, "It has 8 elements,"), (2, "It has 8 judged elements,")])
def test_elements_are_called_judged_only_under_the_rules_that_count_so(page, tmp_path, rules, counted):
    uri = written(run_of(result(A, elements=8), rules=rules), tmp_path)
    show(page, uri, "case", f"&case={A}")
    expect(page.locator(".card.pass")).to_contain_text(counted)
    assert ("newer rules" in page.inner_text(".card.pass")) == (rules == 1)
    show(page, uri, "environment")
    expect(page.locator("dt:text-is('rules') + dd")).to_contain_text(f"{rules}: ")


def test_every_view_and_case_of_results_stored_by_the_release_opens(page, tmp_path):
    run = read_run(ROOT / "tests/frozen/results-1")
    uri = written(run, tmp_path)
    for view in VIEWS:
        page.goto(f"{uri}#view={view}")
        page.wait_for_selector(f"main[data-view={view}]")
    for case in sorted({line.case for line in run.results}):
        page.goto(f"{uri}#view=case&case={case}")
        expect(page.locator("h1")).to_have_text(case)
    page.get_by_role("link", name="Findings").click()
    expect(page.locator("main")).to_contain_text("judged by rules 1")
    page.goto(f"{uri}#view=case&case={next(line.case for line in run.results if line.mismatch and not line.sweep)}")
    expect(page.locator(".elements tr", has_text="onnxruntime-cpu").first).to_contain_text("not recorded")


def test_accuracy_leads_to_the_plot_of_error_also_in_an_abridged_report(page, tmp_path, monkeypatch):
    monkeypatch.setattr(html, "_FULL_UP_TO", 0)

    def erring(case, ulps):
        curve = [(-ulps, 0), (ulps, ulps)]
        return result(case, accuracy={"bound": "4 ULP", "worst_ulps": ulps, "worst": element("9.5"), "curve": curve})

    uri = written(run_of(erring(A, 1.5), erring(f"{A}b", 3)), tmp_path)
    show(page, uri, "accuracy")
    expect(page.locator("main")).to_contain_text("this suite's policy")
    page.locator("a.cell", has_text="✓ 3").click()
    expect(page.locator("svg .error")).to_have_count(4)
    expect(page.locator("main")).to_contain_text("x = 9.5")
    show(page, uri, "case", f"&case={A}")
    expect(page.locator("main")).to_contain_text("The worst error is 1.5 ULP.")


def test_the_error_of_a_real_sum_is_given_in_the_unit_of_its_bound(page, tmp_path):
    opconform("run", "-b", RIGHT, "--case", "ReduceSum/13/float32/last/constant/3x131", "--out", tmp_path)
    (line,) = read_run(tmp_path).results
    assert "ULP" not in line.accuracy.bound
    for view, rest in (("case", f"&case={line.case}"), ("error", "&of=ReduceSum/float32")):
        show(page, (tmp_path / "report.html").as_uri(), view, rest)
        assert re.search(r"worst error\s+(is )?[\d.]+ units of roundoff", page.inner_text("main"), re.IGNORECASE)


def test_a_sweep_shows_its_failing_ranges(page, tmp_path):
    ranges = [{"first": number("1.0", "0x3c00"), "last": number("2.0", "0x4000"), "count": 1025}]
    sweep = {"dtype": "float16", "inputs": 65536, "failing": 1025, "ranges": ranges}
    show(page, written(run_of(result("Clip/13/float16/sweep", "wrong-value", sweep=sweep)), tmp_path))
    expect(page.locator("main")).to_contain_text("1,025 of 65,536 inputs wrong")
    page.get_by_role("link", name="Clip/13/float16/sweep").click()
    expect(page.locator(".card.fail td")).to_have_text(["1.0", "2.0", "1,025"])


def test_markup_and_control_characters_stay_text_in_every_view(page, tmp_path):
    texts = dict.fromkeys(("message", "stdout", "program", "mapping"), HOSTILE)
    failure = result(A, "error", HOSTILE, **texts)
    reproduction = {"case": A, "elements": 1, **dict.fromkeys(("program", "script", "markdown"), HOSTILE)}
    line = FindingLine(
        backend=HOSTILE,
        op="Clip",
        key=finding_key(failure),
        sentence=HOSTILE,
        evidence=[HOSTILE],
        reproduction=reproduction,
    )
    ops = {"Clip": {"rule": HOSTILE, "source": "javascript:window.attacked=1", "scenarios": {"a": HOSTILE}}}
    infos = [backend(HOSTILE, details={HOSTILE: HOSTILE}), backend("absent", usable=False, reason=HOSTILE)]
    uri = written(run_of(failure, backends=infos, findings=[line], ops=ops), tmp_path)
    for view in ("environment", "matrix", "cases", "case", "overview", "finding"):
        if view == "finding":
            page.click(".finding h3 a")
        else:
            show(page, uri, view, f"&case={A}")
        expect(page.locator(f"main[data-view={view}]")).to_contain_text('<img src=x onerror="window.attacked=1">')
        assert r"\x1b[2J\x00" in page.inner_text("main")
        assert page.locator("img, a[href^=javascript]").count() == 0
        assert page.evaluate("window.attacked") is None
