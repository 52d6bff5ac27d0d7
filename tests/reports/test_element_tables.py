"""A cell of an element table holds what the backend really returned, or says that this was not recorded."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from opconform.backends.driver import Driver
from opconform.backends.registry import resolve
from opconform.results.file import read_run
from opconform.sources.catalogue.selection import Selection, select
from support.commands import ROOT, opconform
from support.pages import expect, show, written
from support.runs import element, number, result, run_of

EXTREMES = ROOT / "tests/support/extremes.py"
RIGHT = ["onnx-reference", f"{EXTREMES},nan=ignored"]
WRONG = [f"{EXTREMES},{options}" for options in ("nan=ignored,flaw=float32", "flaw=last", "nan=ignored,flaw=last-two")]
CASES = [
    f"Max/13/float64/default/plain/{layout}"
    for layout in ("values", "len1", "len3", "len67", "rank0", "rank4", "dynamic", "by-row", "len67-of3")
]
A = "Clip/13/float32/a"

# Visits each case by its link, and reads its tables.
READ_TABLES = """async (cases) => {
  const tables = {};
  const texts = (row) => [...row.cells].map((cell) => cell.textContent);
  for (const id of cases) {
    const shown = new Promise((done) => new MutationObserver(done).observe(main, { childList: true }));
    const broken = new Promise((_, fail) => addEventListener("unhandledrejection", (event) => fail(event.reason)));
    location.hash = `view=case&case=${id}`;
    await Promise.race([shown, broken]);
    tables[main.querySelector("h1").textContent] = [...main.querySelectorAll("table.elements")].map((table) => ({
      place: table.querySelector("caption b").textContent,
      rows: [...table.querySelectorAll("tbody tr:not(.expected)")].map(texts),
    }));
  }
  return tables;
}"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    backends = [word for label in (*RIGHT, *WRONG) for word in ("-b", label)]
    done = opconform(
        "run", *backends, *(f"--case={case}" for case in CASES), "--diagnosis-time", 0.001, "-j", 1, "--out", out
    )
    assert done.returncode == 1, done.stderr
    return read_run(out)


@pytest.fixture(scope="module")
def real_outputs(library):
    """By backend and case, the output of each run, straight from the worker."""
    suite = select(Selection(cases=CASES), library)
    cases = [suite.build(plan) for plan in suite.plans]
    outputs = {}
    for label in (*RIGHT, *WRONG):
        with Driver(resolve(label)) as driver:
            for case, observation in zip(cases, driver.observe(cases, library), strict=True):
                outputs[label, case.id] = [seen.outputs[0].array for seen in observation.runs]
    return outputs


def padded(run, count):
    """With so many more passes, whose ids sort among the others."""
    passing = next(line for line in run.results if line.outcome == "pass")
    ids = sorted({line.case for line in run.results})
    more = [passing.model_copy(update={"case": f"{ids[place % len(ids)]}-{place}"}) for place in range(count)]
    return replace(run, results=[*run.results, *more])


def element_at(outputs, place):
    index, on_run = re.fullmatch(r"y\[(.*)\](?: on run (\d+))?", place).groups()
    return outputs[int(on_run or 1) - 1][tuple(map(int, re.findall(r"\d+", index)))]


@pytest.mark.parametrize("padding", [0, 40_001], ids=["small", "abridged"])
def test_every_failing_case_opens_and_its_cells_are_the_real_outputs(page, tmp_path, run, real_outputs, padding):
    failures = {(line.backend, line.case): line for line in run.results if line.failed}
    assert {len(line.mismatch.elements) for line in failures.values()} == {1, 2, 3}
    show(page, written(padded(run, padding), tmp_path))
    cases = sorted({case for _, case in failures}, key=lambda case: case.endswith("/rank4"))
    tables = page.evaluate(READ_TABLES, cases)
    assert list(tables) == cases

    shown, wrong = Counter(), Counter()
    for case in cases:
        for table in tables[case]:
            assert [row[0] for row in table["rows"]] == [*RIGHT, *WRONG]
            for backend, decimal, bits, _, remark in table["rows"]:
                shown[backend, decimal != "not recorded"] += 1
                wrong[backend, case] += "wrong-value" in remark and decimal != "not recorded"
                if decimal == "not recorded":
                    continue
                real = element_at(real_outputs[backend, case], table["place"])
                np.testing.assert_equal(float(decimal.lstrip("±")) + 0.0, real + 0.0, f"{backend} {case} {table}")
                assert bits in ("any NaN", "either zero", f"0x{real.view(np.uint64):016x}")
    assert +wrong == {key: len(line.mismatch.elements) for key, line in failures.items()}
    for backend in RIGHT:  # Max is exact, so a pass and its reading leave one value
        assert shown[backend, False] == 0

    # The last case is not among the few that keep their plots.
    assert ("A run this large" in page.inner_text("main")) == bool(padding)


def test_backends_that_pass_by_another_reading_are_not_given_the_expected_value(page, tmp_path, run):
    show(page, written(run, tmp_path), "case", f"&case=Max/13/float64/default/plain/values&backend={WRONG[0]}")
    table = page.locator("table.elements", has_text="x1 = nan").first
    titles, decimals = (table.locator(cells).all_inner_texts() for cells in ("tbody th", "[data-title=Decimal]"))
    answers = dict(zip(titles, decimals, strict=True))
    assert answers["By other readings"] == answers["onnx-reference"] == "nan"
    assert answers["Expected"] == answers[RIGHT[1]] != "nan"


def allowed(text, *readings, **range_):
    return {"value": number(text), "readings": readings, **{end: number(text) for end, text in range_.items()}}


def wrong_at(*indices, run=0, output="y", count=None, **more):
    elements = [element() | {"run": run, "index": [index], **more} for index in indices]
    return {
        "outcome": "wrong-value",
        "mismatch": {"output": output, "count": count or len(indices), "elements": elements},
    }


def took(*readings):
    return {"readings": [{"corner": "nan", "reading": name, "inputs": {}, "actual": "0"} for name in readings]}


ONE, TWO = [allowed("1.0")], [allowed("1.0", "nan/kept"), allowed("2.0", "nan/dropped")]
OTHER_BACKENDS = {
    "one allowed value": (ONE, {}, "1.0"),
    "stored without the other readings": ([], {}, "not recorded"),
    "a range": ([allowed("1.0", low="0.5", high="1.5")], {}, "not recorded"),
    "either zero": ([allowed("0.0")], {}, "±0.0"),
    "no reading": (TWO, {}, "not recorded"),
    "a reading that holds for the whole case": (TWO, took("dropped"), "2.0"),
    "two readings, on different runs": (TWO, took("kept", "dropped"), "not recorded"),
    "a reading that holds for some elements": (
        [allowed("1.0", "tie/up"), allowed("2.0", "tie/down")],
        {"readings": [{"corner": "tie", "reading": "up", "inputs": {}, "actual": "1.0"}]},
        "not recorded",
    ),
    "unjudged": (ONE, {"outcome": "unjudged"}, "not recorded"),
    "a wrong dtype": (ONE, {"outcome": "wrong-dtype", "elements": 8}, "not recorded"),
    "a crash": (ONE, {"outcome": "crash"}, "no answer recorded"),
    "all of its wrong elements are elsewhere": (ONE, wrong_at(0, 5, run=1), "1.0"),
    "its first wrong element comes later": (ONE, wrong_at(5, run=1, count=9), "1.0"),
    "more are wrong than were recorded": (ONE, wrong_at(0, run=1, count=9), "not recorded"),
    "it may have died after an earlier run": (ONE, wrong_at(0), "not recorded"),
    "only another output was recorded": (ONE, wrong_at(5, run=1, output="z"), "not recorded"),
    "a sweep may have gaps": (ONE, wrong_at(5, run=1) | {"sweep": {"inputs": 4, "failing": 1}}, "not recorded"),
}


def test_another_backends_value_is_shown_only_where_it_follows_from_the_records(page, tmp_path):
    results = []
    for place, (answers, other, _) in enumerate(OTHER_BACKENDS.values()):
        failure = wrong_at(2, run=1, all_allowed=answers)
        failure["mismatch"]["held_to"] = ["nan/kept"]
        results += [result(f"{A}{place}", **failure), result(f"{A}{place}", backend="two", **other)]
    show(page, written(run_of(*results), tmp_path))
    tables = page.evaluate(READ_TABLES, [f"{A}{place}" for place in range(len(OTHER_BACKENDS))])
    shown = {name: first["rows"][1][1] for name, (first, *_) in zip(OTHER_BACKENDS, tables.values(), strict=True)}
    assert shown == {name: text for name, (_, _, text) in OTHER_BACKENDS.items()}
    expect(page.locator("main")).to_contain_text("records only the first few wrong elements")


def test_a_failure_of_a_whole_tensor_does_not_call_an_allowed_element_unexpected(page, tmp_path):
    whole = wrong_at(5, 2) | {"message": "the root mean square error is too large", "elements": 8}
    whole["mismatch"]["whole_tensor"] = True
    results = [result(A, **whole), result(A, backend="two", **wrong_at(0))]
    uri = written(run_of(*results), tmp_path)
    show(page, uri, "case", f"&case={A}")
    own, other = (page.locator("table.elements", has_text=place) for place in ("y[5]", "y[0]"))
    expect(own.locator(".expected th")).to_have_text("Typical")
    expect(own).to_contain_text("this one is within its bound")
    expect(other.locator("[data-title=Decimal]")).to_have_text(["0.0", "not recorded", "7.0"])
    expect(page.locator("main")).to_contain_text("y has 2 elements beyond the typical error")
    for name in ("summary.md", "junit.xml"):
        assert "in y, the root mean square error is too large" in (tmp_path / name).read_text(encoding="utf-8")
