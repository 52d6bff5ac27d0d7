"""A backend with a mapping runs the older versions that it can express, and results say who declined the rest."""

import pytest

import opconform

pytest.importorskip("torch")


def test_torch_runs_older_versions_and_refusals_are_told_apart():
    cases = ["Clip/6/float16/*/*/len67", "Softmax/11/float32/flattened/*/cube*", "Erf/9/int32", "Clip/12/uint16/both"]
    results = opconform.run("torch-cpu", cases=cases, jobs=1).results
    assert {(result.case.split("/")[2], result.outcome, result.declined_by) for result in results} == {
        ("float16", "pass", None),
        ("float32", "pass", None),
        ("int32", "unsupported", "adapter"),
        ("uint16", "unsupported", "runtime"),
    }
    older = [result for result in results if result.op == "Clip" and result.outcome == "pass"]
    assert {result.first_verdict.outcome for result in older} == {"unsupported"}
