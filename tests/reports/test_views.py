"""No view of report.html misleads, and the reader never loses their place."""

import re
import zipfile

import pytest

from opconform import dtypes
from opconform.gate.gating import open_gate
from opconform.reports.changes import publish_difference
from opconform.results.diff import compare
from opconform.results.file import read_run
from opconform.results.finding import finding_key
from opconform.results.merge import merge
from opconform.results.model import FindingLine
from support.commands import ROOT, opconform
from support.pages import expect, show, written
from support.runs import element, number, result, run_of, saved

A, B, C = (f"Clip/13/float32/{name}" for name in "abc")
SUM, SOFTMAX = "ReduceSum/13/float32/last/constant/3x131", "Softmax/13/float32/default/plain/3x131"
GELU, CHAIN = "Gelu/20/float32/default/plain/values", "Softmax/13/float32/after-elementwise/fed/Exp_along0"
WRONG = "Clip/13/float32/both/constant/len259"
PHONE = {"width": 360, "height": 700}


def wrong(case, x="1.0", backend="one", **fields):
    mismatch = {"output": "y", "count": 1, "elements": [element(x)]}
    return result(case, "wrong-value", backend, **{"mismatch": mismatch} | fields)


@pytest.fixture(scope="module")
def real_folder(tmp_path_factory):
    """A right backend, and one with a fault and few ops."""
    out = tmp_path_factory.mktemp("real")
    cases = [SUM, SOFTMAX, GELU, CHAIN, WRONG]
    options = ["-b", "onnx-reference", "-b", "planted.py,fault=clip-nan-to-min", "-j", 1, "--diagnosis-time", 0]
    done = opconform("run", *options, *(f"--case={case}" for case in cases), "--out", out, cwd=ROOT / "tests/support")
    assert done.returncode == 1, done.stderr
    return out


@pytest.fixture(scope="module")
def real(real_folder):
    return (real_folder / "report.html").as_uri()


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    """120 groups, of which the second backend has 70."""
    results = [wrong(f"Op{n}/13/float32/a", backend="one" if n < 50 else "two") for n in range(120)]
    return written(run_of(*results), tmp_path_factory.mktemp("crowd"))


def rows(locator):
    return [re.split(r"\s*\t\s*", text.strip()) for text in locator.locator("tbody tr").all_inner_texts()]


def test_findings_come_in_groups_in_the_order_of_harm(page, tmp_path):
    narrow = {"cause": "computed-in-float32", "models": ["computed-in-float32"]}
    results = [wrong(f"{op}/13/float64/a", **narrow) for op in ("Add", "Sub", "Mul")]
    results += [wrong(f"Exp/13/float32/{n}", "1e-45") for n in range(9)]
    results += [result("Pad/13/float32/a", "error", message="no"), result("Div/13/int32/a", "crash")]
    show(page, written(run_of(*results), tmp_path))
    expect(page.locator("h1")).to_have_text("✕ 6 findings in 4 groups")
    expect(page.locator("h2")).to_contain_text(["Silent wrong answers", "Crashes", "Errors", "Only on unusual inputs"])
    expect(page.locator(".finding h3")).to_contain_text(["float32", "Div", "Pad", "Exp"])
    page.get_by_role("link", name="3 failing cases of 3 ops").click()
    expect(page.locator("h1")).to_have_text("3 cases")
    page.go_back()
    page.locator(".members a", has_text="Sub").click()
    expect(page.locator(".members a")).to_have_text(["Add 1", "Mul 1"])
    expect(page.locator("dt:text-is('Whose rule') + dd")).to_contain_text("ONNX's own text")
    expect(page.locator("dt:text-is('Harm') + dd")).to_contain_text("everyday size")


def test_a_finding_of_graphs_is_named_by_its_ops_and_counted_among_its_patterns(page, tmp_path):
    traced = {"is_graph": True, "traced_to": "Relu+Clip/key"}
    results = [wrong(f"{name}/13/float32/a", **traced) for name in ("relu-clip", "clip-clip")]
    reproduction = {"case": results[0].case, "elements": 1, "program": "", "script": "", "markdown": "", "pinned": "x"}
    reproduction["verdict"] = {
        "outcome": "wrong-value",
        "mismatch": {"output": "y", "count": 1, "elements": [element("4.0")]},
    }
    line = FindingLine(backend="one", op="Relu+Clip", key="key", sentence="Wrong.", reproduction=reproduction)
    uri = written(run_of(*results, result("relu-clip/13/float32/b"), findings=[line]), tmp_path)
    for op in ("Clip", "clip-clip"):
        show(page, uri, "overview", f"&op={op}")
        expect(page.locator(".finding")).to_contain_text("2 of 3 executed cases")
        expect(page.locator(".finding code")).to_contain_text("x = 4.0")
    page.click(".finding h3 a")
    expect(page.locator("main")).to_contain_text("The rule of relu-clip")
    expect(page.locator("h2")).to_have_text(["Reproduce it", "The graph in which it was found", "Cases"])
    expect(page.get_by_role("link", name="Save pinned.yaml")).to_be_visible()


def test_the_scoreboard_gives_nothing_for_what_a_backend_did_not_run(page, tmp_path):
    cases = [f"{op}/13/float32/{name}" for op in ("Add", "Sub", "Mul", "Div") for name in "ab"]
    results = [result(case, backend="broad") for case in cases[1:]] + [wrong(cases[0], backend="broad")]
    results += [result(case, "pass" if "Add" in case else "unsupported", "narrow") for case in cases]
    results += [result(case, "not-run", "idle") for case in cases]
    results += [result("Pow/13/float32/a", "crash", "broad")]
    show(page, written(run_of(*results), tmp_path))
    assert [[" ".join(cell.split()) for cell in row[:5]] for row in rows(page.locator(".scoreboard"))] == [
        ["1 broad broad 1.0", "75%", "4 of 4", "1 in 1 op", "0 1 in other cases"],
        ["2 narrow narrow 1.0", "25%", "1 of 4", "0", "0"],
        ["– idle idle 1.0", "0%", "0 of 4", "0", "0"],  # noqa: RUF001
    ]
    expect(page.locator(".verdicts")).to_contain_text("the 8 cases of 9 for which each has a result")
    page.get_by_role("link", name="1 in other cases").click()
    expect(page.locator(".finding h3")).to_contain_text(["Pow"])


def test_thirteen_backends_are_ranked_in_one_table_and_no_failure_is_out_of_sight(page, tmp_path):
    names = [f"some-runtime-{number}" for number in range(12)]
    half = "Clip/13/float16/a"
    results = [result(case, backend=name) for name in names for case in (A, half, SUM)]
    show(page, written(run_of(*results, wrong(A, backend="last"), result(SUM, backend="last")), tmp_path))
    ranking = [[" ".join(cell.split()) for cell in row[:6]] for row in rows(page.locator(".scoreboard"))]
    assert ranking[11][1:] == ["100%", "100%", "2 of 2", "0", "0"]
    assert ranking[12] == ["13 last last 1.0", "50%", "1 of 2", "≥ 1 in 1 op", "none seen", "none seen"]
    assert page.locator(".scoreboard").bounding_box()["height"] < 800
    page.get_by_role("link", name="Cases", exact=True).click()
    expect(page.locator(".cases b")).to_have_text(["last"])
    expect(page.locator(".cases b")).to_be_in_viewport()
    page.get_by_role("link", name="Matrix").click()
    expect(page.locator(".grid th[scope=row]")).to_have_text(["Clip", "ReduceSum"])
    expect(page.locator(".grid .cell.fail")).to_have_attribute("aria-label", "Clip in all dtypes on last: 1 failed")
    page.select_option("[name=op]", "Clip")
    expect(page.locator(".grid th[scope=col]")).to_have_text(["float16", "float32"])
    page.select_option("[name=dtype]", "float16")
    expect(page.locator(".grid th[scope=row]")).to_have_text(names)


def test_what_an_adapter_did_not_attempt_is_counted_apart_from_refusals(page, tmp_path):
    declined = [result(case, "unsupported", declined_by=by) for case, by in ((B, "adapter"), (C, "runtime"))]
    show(page, written(run_of(result(A), *declined), tmp_path))
    expect(page.locator(".counts a")).to_have_text(["1 passed", "1 refused", "1 not attempted"])
    page.get_by_role("link", name="1 not attempted").click()
    expect(page.locator(".cases a")).to_have_text([B])


def test_portability_shows_each_reading_of_a_backend_with_values_and_counts(page, tmp_path):
    def took(case, backend, reading, actual):
        used = {"corner": "absent-bound", "reading": reading, "inputs": {"x": "-inf"}, "actual": actual}
        return result(case, backend=backend, digest=actual, readings=[used])

    results = [took(case, "two", "unbounded", "-inf") for case in (A, B, C)]
    results += [took(A, "one", "type-range", "-65504.0"), *(took(case, "one", "unbounded", "-inf") for case in (B, C))]
    show(page, written(run_of(*results), tmp_path), "portability")
    assert rows(page.locator(".corner")) == [
        ["two", "unbounded", "3 cases in float32", "x = -inf → -inf"],
        ["one", "unbounded", "2 cases in float32", "x = -inf → -inf"],
        ["one", "type-range", "1 case in float32", "x = -inf → -65504.0"],
    ]
    page.get_by_role("link", name="2 cases").click()
    expect(page.locator(".cases a")).to_have_text([B, C])


def test_portability_has_a_value_for_every_backend_where_no_reading_of_a_spec_divides_them(page, tmp_path):
    def reading(corner, name, actual):
        return [{"corner": corner, "reading": name, "inputs": {"x": "-0.0"}, "actual": actual}]

    def erring(ulps):
        return {"bound": "4 ULP", "worst_ulps": ulps, "worst": element("2.0", actual=f"7.{ulps}")}

    def far(actual):
        return {"place": "y[3]", "inputs": {}, "actual": actual, "nominal": "0.3"}

    cast = {"readings": reading("rounding", "up", "1.0"), "accuracy": erring(1) | {"worst_ulps": float("inf")}}
    pairs = {
        "Relu": ({"readings": reading("zero-sign", "opposite", "-0.0")}, {}),
        "Exp": ({"accuracy": erring(1)}, {"accuracy": erring(3)}),
        "Clip": ({"leeway": far("0.31")}, {"leeway": far("0.29")}),
        "Cast": (cast, cast | {"readings": reading("rounding", "down", "0.0")}),
        "Old": ({}, {}),
    }
    results = [
        result(f"{op}/13/float32/a", backend=name, digest=name, **fields)
        for op, pair in pairs.items()
        for name, fields in zip(("one", "two"), pair, strict=True)
    ]
    show(page, written(run_of(*results), tmp_path), "portability")
    shown = {op: [row[-1] for row in rows(page.locator(".corner", has_text=f"{op}:"))] for op in pairs}
    assert shown == {
        "Relu": ["x = -0.0 → -0.0", "x = -0.0 → 0.0"],
        "Exp": ["x = 2.0 → 7.1\nits worst error: 1 ULP", "x = 2.0 → 7.3\nits worst error: 3 ULP"],
        "Clip": ["y[3] → 0.31\nthe oracle has 0.3", "y[3] → 0.29\nthe oracle has 0.3"],
        "Cast": ["x = -0.0 → 1.0", "x = -0.0 → 0.0"],
        "Old": ["No value was recorded. A case"] * 2,
    }


def test_the_outcome_filter_of_the_matrix_keeps_colours_and_leads_to_no_empty_list(page, tmp_path):
    results = [result(A), wrong(B), result(A, "unsupported", "two"), result(B, "unsupported", "two")]
    uri = written(run_of(*results), tmp_path)
    for outcome, tone, cases in (("pass", "fail", [A]), ("fail", "fail", [B]), ("unsupported", "unsupported", [A, B])):
        show(page, uri, "matrix", f"&outcome={outcome}")
        expect(page.locator("a.cell")).to_have_class(f"cell {tone}")
        page.click("a.cell")
        expect(page.locator(".cases a")).to_have_text(cases)


def test_a_cell_is_green_only_for_the_share_that_passed(page, tmp_path):
    refusals = [result(f"{B}{n}", "unsupported", allowed=True) for n in range(19)]
    show(page, written(run_of(result(A), *refusals), tmp_path), "matrix")
    expect(page.locator("a.cell")).to_have_text("◐ 1/20")
    expect(page.locator("a.cell")).to_have_css("background-image", re.compile(r"\) 5%, rgba\(0, 0, 0, 0\)"))


@pytest.mark.parametrize("width", [1280, PHONE["width"]])
def test_no_cell_of_the_matrix_is_out_of_sight_however_many_dtypes_there_are(page, tmp_path, width):
    page.set_viewport_size({"width": width, "height": 700})
    show(page, written(run_of(*(result(f"Cast/13/{dtype}/a") for dtype in dtypes.ALL)), tmp_path), "matrix")
    edges = page.locator("a.cell").evaluate_all("all => all.map(cell => cell.getBoundingClientRect().right)")
    assert len(edges) == len(dtypes.ALL)
    assert 0 < min(edges) < max(edges) < width


def test_a_scaled_error_is_not_called_plain_and_a_red_cell_says_why(page, tmp_path):
    worst = element() | {"expected": [{"value": number("1.0", "0x3f800000")}], "actual": number("4.0", "0x40800000")}
    scaled = {"bound": "19 ULP, with an absolute floor", "bound_ulps": 19, "worst_ulps": 3.7, "worst": worst}
    plain = {"bound": "4 ULP", "bound_ulps": 4, "worst_ulps": 1, "worst": worst}
    whole = {"output": "y", "count": 1, "elements": [element("1.0")], "whole_tensor": True}
    special = {"output": "y", "count": 1, "elements": [element(expected="nan")]}
    results = [
        result("A/1/float32/a", accuracy=scaled),
        wrong("B/1/float32/a", accuracy=plain, mismatch=special),
        wrong("C/1/float32/a", accuracy=plain, mismatch=whole),
        wrong("D/1/float32/a", accuracy=plain),
        result("E/1/float32/long", accuracy=plain | {"bound": "258 ULP", "bound_ulps": 258, "worst_ulps": 200}),
        wrong("E/1/float32/short", accuracy=plain | {"worst_ulps": 5}),
    ]
    show(page, written(run_of(*results), tmp_path), "accuracy")
    assert page.locator("a.cell").all_inner_texts() == [
        "✓ 3.7 scaled ULP\nbound 19",
        "✕ NaN or ∞\nmeasured: 1 ULP",
        "✕ as a whole\nmeasured: 1 ULP",
        "✕ value not allowed\nmeasured: 1 ULP",
        "✕ 5 ULP\nbound 4",
    ]
    page.locator("a.cell").nth(1).click()
    expect(page.locator(".card.fail")).to_contain_text("expected y = nan, got 7.0")
    page.go_back()
    page.locator("a.cell").first.click()
    expect(page.locator("main")).to_contain_text("3.7 scaled ULP. That answer is 1.7e7 plain ULP from")


def test_a_real_plot_has_the_line_of_its_bound_above_every_passing_point(page, real):
    for view, rest in (("error", "&of=Softmax/float32"), ("case", f"&case={SOFTMAX}"), ("error", "&of=Gelu/float32")):
        show(page, real, view, rest)
        line = dict(point.split(",") for point in page.get_attribute("svg .bound", "points").split())
        points = page.locator("svg .error").evaluate_all(
            "all => all.map(one => ['cx', 'cy'].map(n => one.getAttribute(n)))"
        )
        assert len(points) > 3
        assert all(float(line[x]) < float(y) for x, y in points)
        assert (len(set(line.values())) > 1) == ("Softmax" in rest)  # its bound depends on the element
    expect(page.locator("figcaption")).to_contain_text("in scaled ULP")


def test_the_inputs_of_a_real_reduction_say_how_many_were_left_out(page, real):
    show(page, real, "case", f"&case={SUM}")
    where = page.locator(".card.pass p code").first.inner_text()
    assert where.count("x[") + int(re.fullmatch(r".*, and (\d+) more elements", where)[1]) == 131


def test_a_real_pass_of_a_graph_keeps_a_value_for_portability_to_show(real_folder):
    run = read_run(real_folder)
    leeways = {line.case: line.leeway for line in run.results if line.backend == "onnx-reference"}
    assert [case for case, leeway in leeways.items() if leeway] == [CHAIN]
    assert 0 < abs(float(leeways[CHAIN].actual) - float(leeways[CHAIN].nominal)) < 1e-5


def test_inputs_of_earlier_results_do_not_pass_for_all_of_them(page, tmp_path):
    sliced = element() | {"inputs": {"x[0]": number("1.0"), "x[9]": number("2.0")}}
    show(page, written(run_of(wrong(A, mismatch={"output": "y", "count": 1, "elements": [sliced]})), tmp_path))
    expect(page.locator(".finding")).to_contain_text("x[9] = 2.0, and perhaps more")
    page.click(".finding h3 a")
    expect(page.locator(".elements caption")).to_contain_text("x[9] = 2.0, and perhaps more")


def test_a_badge_of_failure_stands_only_beside_a_wrong_element(page, tmp_path):
    def wrong_at(backend, index, count):
        return wrong(
            A, backend=backend, mismatch={"output": "y", "count": count, "elements": [element() | {"index": [index]}]}
        )

    results = [wrong_at("one", 5, 1), wrong_at("cleared", 0, 1), wrong_at("unknown", 0, 9)]
    show(page, written(run_of(*results, result(A, "wrong-dtype", "typed")), tmp_path), "case", f"&case={A}")
    expect(page.locator(".elements", has_text="y[5]").locator("tr:has(.badge) th")).to_have_text(["one"])


def test_known_and_changed_failures_show_what_the_baseline_says(page, tmp_path, library):
    def failing(case, actual):
        mismatch = {"output": "y", "count": 1, "elements": [element(actual=actual)], "digest": actual}
        return wrong(case, mismatch=mismatch, digest=actual)

    known, changed, baseline = A, B, tmp_path / "known.yaml"
    old = run_of(failing(known, "1.5"), failing(changed, "12345.5"))
    new = run_of(failing(known, "1.5"), failing(changed, "-54321.5"))
    open_gate(baseline, library, 0, updating=True).apply(old)
    text = baseline.read_text().replace(" reason:", " reason: Their <b>kernel</b>.")
    baseline.write_text(text.replace(" upstream:", " upstream: https://example.org/issues/7"))
    gated = saved(open_gate(baseline, library, 0).apply(new), tmp_path / "new")
    uri = written(merge({gated: read_run(gated)}), gated)
    show(page, uri)
    expect(page.locator(".departure dt:text-is('Before') + dd")).to_contain_text("wrong-value: Clip ")
    expect(page.locator(".departure dt:text-is('Now') + dd")).to_contain_text("got -54321.5")
    for view, rest, where in (("overview", "", ".finding"), ("case", f"&case={known}", ".card.known")):
        show(page, uri, view, rest)
        expect(page.locator(where)).to_contain_text("Their <b>kernel</b>.")
        expect(page.locator(f"{where} a[href='https://example.org/issues/7']")).to_be_visible()
    for name in ("summary.md", "junit.xml"):
        assert "example.org/issues/7" in (tmp_path / "new" / name).read_text()
    publish_difference(compare(old, new), tmp_path)
    page.goto((tmp_path / "diff.html").as_uri())
    expect(page.locator("dd")).to_contain_text([changed, "got 12345.5", "got -54321.5"])


def test_the_diff_lists_every_case_with_its_old_and_new_result(page, tmp_path):
    cases = [f"{A}{n}" for n in range(242)]
    old, new = run_of(*map(result, cases)), run_of(*(wrong(case, f"{n}.5") for n, case in enumerate(cases)))
    publish_difference(compare(old, new), tmp_path)
    page.set_viewport_size(PHONE)
    page.goto((tmp_path / "diff.html").as_uri())
    page.get_by_text("All 242 cases").click()
    expect(page.locator("details b")).to_have_count(242)
    expect(page.locator("details pre")).to_contain_text("new: x = 241.5")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_back_undoes_a_filter_and_a_whole_search_at_a_time(page, crowd):
    show(page, crowd)
    page.locator("[name=q]").press_sequentially("op11")
    expect(page.get_by_role("status")).to_have_text("11 of 120 findings, in 11 groups")
    page.select_option("[name=backend]", "one")
    expect(page.locator(".finding")).to_have_count(1)
    page.get_by_role("button", name="Clear").click()
    for query, backend, cards in (("op11", "one", 1), ("op11", "", 11), ("", "", 50)):
        page.go_back()
        expect(page.locator(".finding")).to_have_count(cards)
        assert [page.input_value(f"[name={name}]") for name in ("q", "backend")] == [query, backend]


@pytest.mark.parametrize(
    ("view", "rest", "target"),
    [("overview", "&page=2", ".finding h3 a"), ("cases", "&page=2", ".cases a"), ("matrix", "", "a.cell")],
)
def test_the_way_back_keeps_filters_page_scroll_focus_and_theme(page, crowd, view, rest, target):
    page.set_viewport_size({"width": 900, "height": 400})
    show(page, crowd, view, f"&backend=two&q=op{rest}")
    if view == "matrix":  # its last rows are filled in later
        expect(page.locator(target)).to_have_count(70)
    link = page.locator(target).last
    link.scroll_into_view_if_needed()
    scroll, words = page.evaluate("scrollY"), link.inner_text()
    ways_back = [page.go_back] + [page.locator("a[rel=up]").click] * (view != "matrix")
    for go_back, theme in zip(ways_back, ("Dark", "Light"), strict=False):
        link.click()
        page.wait_for_selector(f"main:not([data-view={view}])")
        page.get_by_role("button", name=theme).click()
        go_back()
        expect(link).to_be_focused()
        assert (page.evaluate("scrollY"), link.inner_text()) == (scroll, words)
        assert [page.input_value(f"[name={name}]") for name in ("q", "backend")] == ["op", "two"]
        assert page.get_attribute("html", "data-theme") == theme.lower()
        assert f"theme={theme.lower()}" in page.url
    assert scroll > 0


def test_the_search_finds_values_labels_readings_and_case_ids_and_counts(page, tmp_path):
    later_nan = {"output": "y", "count": 2, "elements": [element("1.0"), element("2.0", actual="nan")]}
    plot = {"size": 2, "spread": "1 1", "input": "x", "at": "nan 1 -inf", "actual": "nan 7 7", "expected": "0 0"}
    plotted = {"output": "y", "count": 2, "elements": [element("1.0")], "plot": plot}
    used = [{"corner": "absent-bound", "reading": "type-range", "inputs": {}, "actual": "1"}]
    results = [wrong("Add/13/float32/a", mismatch=later_nan), wrong("Sub/13/float32/a", mismatch=plotted)]
    results += [wrong("Mul/13/float32/a"), wrong("Mul/13/float32/by-row", elements=9), result(A, readings=used)]
    results += [wrong("Div/13/float32/a", extension="gradient")]
    show(page, written(run_of(*results), tmp_path))
    searches = {"NaN": "Add", "infinity": "Sub", "Mul/13/float32/BY-ROW": "Mul", "differs from the spec": "Div"}
    for words, op in searches.items():
        page.fill("[name=q]", words)
        expect(page.locator(".finding h3")).to_have_text([re.compile(op)])
        expect(page.get_by_role("status")).to_have_text("1 of 4 findings, in 1 group")
    page.get_by_role("link", name="Cases", exact=True).click()
    for words, case in {"differs": "Div/13/float32/a", "nan": "Add/13/float32/a", "type-range": A}.items():
        page.fill("[name=q]", words)
        expect(page.locator(".cases a")).to_have_text([case])
    for tab, status in (("Matrix", "1 of 6 cases"), ("Portability", "1 corner")):
        page.get_by_role("link", name=tab).click()
        expect(page.get_by_role("status")).to_have_text(status)


def test_coverage_leads_with_what_has_no_spec_and_links_only_to_cases_that_ran(page, tmp_path):
    coverage = {
        "Clip": {"allowed": ["float16", "float32", "int8"], "specified": ["float16", "float32"], "reason": ""},
        "Exp": {"allowed": ["float32"], "specified": None},
        "Lossy": {"allowed": [], "reason": "Its answer is open."},
        "OnSequences": {"allowed": [], "reason": ""},
    }
    show(page, written(run_of(result(A), coverage=coverage), tmp_path), "coverage")
    expect(page.locator("h2")).to_contain_text(["No spec 1 op", "some dtypes", "selected 2 ops", "did not select 1 op"])
    expect(page.locator(".gaps td")).to_have_text(["Lossy", "Its answer is open.", "Clip", "int8"])
    page.click("a.cell")
    expect(page.locator(".cases a")).to_have_text([A])


def test_the_page_points_to_no_file_beside_it(page, tmp_path, monkeypatch):
    monkeypatch.setattr("opconform.reports.html._FULL_UP_TO", 0)
    failures = [wrong(f"{A}{n}") for n in range(5)]
    reproduction = {"case": A, "elements": 1, "program": "", "script": "print(1)", "markdown": ""}
    line = FindingLine(backend="one", op="Clip", key=finding_key(failures[0]), sentence="s", reproduction=reproduction)
    uri = written(run_of(*failures, findings=[line]), tmp_path)
    show(page, uri, "case", f"&case={A}4")
    texts = page.inner_text("main")
    page.locator(".card.fail p a").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Save reproduce.py").click()
    assert download.value.path().read_text() == "print(1)"
    assert "A run this large" in texts
    assert not re.search(r"results\.jsonl|findings/", texts + page.inner_text("main"))


def test_every_view_and_tab_fits_a_phone(page, real):
    page.set_viewport_size(PHONE)
    show(page, real)
    finding = page.get_attribute(".finding h3 a", "href")
    tabs = page.locator("#top nav a").evaluate_all(
        "all => all.map(tab => [tab.hash, tab.getBoundingClientRect().right])"
    )
    assert len(tabs) == 7
    assert max(right for _, right in tabs) <= PHONE["width"]
    others = [finding, "#view=error&of=Softmax/float32", *(f"#view=case&case={case}" for case in (WRONG, SUM))]
    for fragment in [*(fragment for fragment, _ in tabs), *others]:
        page.goto(real + fragment)
        page.wait_for_selector(f"main[data-view={re.search(r'view=([a-z]+)', fragment)[1]}]")
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], fragment


def test_a_certificate_fits_a_phone(page):
    with zipfile.ZipFile(ROOT / "tests/frozen/certificate-2/bundle.zip") as bundle:
        page.set_viewport_size(PHONE)
        page.set_content(bundle.read("certificate.html").decode())
    widths = page.locator("html, .wide").evaluate_all("all => all.map(one => one.scrollWidth - one.clientWidth)")
    assert widths == [0, 0]
