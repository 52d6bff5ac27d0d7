"""A fault that is planted in one node is traced to that node, and what cannot be traced accuses nobody."""

import subprocess
import sys
import time

import numpy as np
import onnx
import pytest

from opconform.results.file import read_run
from support.commands import opconform, results
from support.models import ORT, accused, check, encoder, layers, normal, parsed, planted, whole


def test_a_scaled_node_is_one_finding_with_its_cause_and_a_script(tmp_path):
    pytest.importorskip("onnxruntime")
    onnx.save(layers(3), tmp_path / "model.onnx")
    arguments = ["check", "model.onnx", "-b", planted("down1"), "-j", 1, "--out", "out", "--baseline", "known.yaml"]
    (tmp_path / "known.yaml").write_text("format: 1\nrules: 2\n")
    done = opconform(*arguments, cwd=tmp_path)
    assert done.returncode == 1, done.stderr
    assert "gives 1.001 times the right result" in done.stdout.splitlines()[-1]
    assert "'down1'" in done.stdout.splitlines()[-1]
    failed = {tuple(line["nodes"]): line["cause"] for line in results(tmp_path / "out") if "wrong" in line["outcome"]}
    assert failed == {(): None, ("down1",): "result-scaled"}
    (folder,) = (tmp_path / "out/findings").iterdir()
    assert [node.name for node in onnx.load(folder / "model.onnx").graph.node] == ["down1"]
    assert all("weights and activations" in (folder / name).read_text() for name in ("issue.md", "reproduce.py"))
    script = subprocess.run([sys.executable, folder / "reproduce.py"], capture_output=True, text=True, check=False)
    assert script.returncode and "is wrong at" in script.stderr
    assert opconform(*arguments, "--update-baseline", "--diagnosis-time", 0, cwd=tmp_path).returncode == 0
    assert read_run(tmp_path / "out").header.model.arguments == ("model.onnx",)


@pytest.mark.thorough
def test_a_baseline_knows_a_fault_and_notices_that_it_is_mended(tmp_path):
    model, baseline = layers(1), tmp_path / "known.yaml"
    options = {"baseline": baseline, "diagnosis_time": 0}
    assert check(model, planted("act0", "half"), update_baseline=True, **options).status == 0
    known = check(model, planted("act0", "half"), **options)
    assert (known.status, known.findings[0].cause) == (0, "computed-in-float16")
    departures = check(
        model, planted("act0", "half"), inputs={"x": np.zeros((2, 48), np.float32)}, **options
    ).departures
    assert {departure.kind for departure in departures} >= {"unexpected-pass"}


def test_a_fault_that_needs_a_fusion_is_blamed_on_the_node_and_one_neighbour():
    report = check(layers(3), planted("skip1", "half", "fused"))
    assert (report.status, accused(report)) == (1, [("skip1", "shrink1")])
    (finding,) = report.findings
    assert finding.cause == "operand-rounded"
    assert whole(report).outcome == "wrong-value"


def test_a_fault_that_needs_several_readers_of_a_value_is_found_by_cutting_the_model():
    report = check(layers(3), planted("shrink0", "scale", "shared"))
    ((first, *readers),) = accused(report)
    assert (report.status, first, readers[0], readers[-1]) == (1, "shrink0", "up1", "skip1")


def test_a_fault_that_needs_open_sizes_is_shown_on_a_part_that_has_them(tmp_path):
    report = check(layers(2), planted("act1", "scale", "dynamic"), out=tmp_path)
    assert (report.status, accused(report), whole(report).blamed) == (1, [("act1",)], ("node/act1/free-sizes",))
    (model,) = tmp_path.glob("findings/*/model.onnx")
    assert onnx.load(model).graph.input[0].type.tensor_type.shape.dim[0].dim_param


def test_the_fault_that_moves_the_output_is_named_before_one_that_does_not():
    nodes = "[idle] unused = Neg(x)  [spare] other = Neg(unused)  [root] a = Exp(x)  [last] y = Abs(a)"
    model = parsed(f"(float[64] x) => (y) {{ {nodes} }}")
    report = check(model, planted("idle+spare+root", "scale+scale+half", "always+always+always"), diagnosis_time=0)
    assert [finding.op for finding in report.findings] == ["Exp", "Neg"]
    assert whole(report).blamed == ("node/root",)


def test_reports_are_written_before_the_search_which_may_hang(tmp_path, monkeypatch):
    def stuck(*_):
        deadline = time.monotonic() + 60
        while not (tmp_path / "summary.md").exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        seen.append((tmp_path / "summary.md").read_text())
        raise KeyboardInterrupt

    seen = []
    monkeypatch.setattr("opconform.api.checking.blamed", stuck)
    with pytest.raises(KeyboardInterrupt) as interruption:
        check(layers(1), planted("skip0", "scale", "fused"), out=tmp_path)
    assert "skip0" in seen[0]
    assert interruption.value.report.status == 3


def test_one_fault_does_not_hide_another_that_only_cuts_can_find():
    report = check(layers(2), planted("act1+shrink0", "half+scale", "always+shared"))
    assert sorted(nodes[0] for nodes in accused(report)) == ["act1", "shrink0"]
    assert len(whole(report).blamed) == len(report.findings) == 2


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("node", "fault", "when", "size"),
    [
        ("down1", "element", "always", 1),
        ("down2", "tf32", "prepacked", 1),
        ("gate2", "crash", "always", 1),
        ("soft1", "axis", "fused", 2),
        ("bias1", "dropped", "second", 2),
        ("mean1", "scale", "fused", 2),
        ("up1", "shape", "fused", 2),
        ("up1", "tf32", "between", 3),
        ("h1", "half", "shared", 3),
    ],
)
def test_each_kind_of_fault_is_traced_to_its_node_and_the_neighbours_that_it_needs(node, fault, when, size):
    report = check(encoder(), planted(node, fault, when))
    (nodes,) = accused(report)
    assert (report.status, node in nodes, len(nodes), whole(report).failed) == (1, True, size, True)


def test_a_fault_that_hides_in_the_bound_of_a_long_sum_shows_on_thinned_operands():
    report = check(layers(1, 16, 8192), planted("down0", "half", "fused"), dims={"rows": 4})
    (failure,) = [result for result in report.results if result.failed and result.nodes]
    assert failure.nodes == ("down0", "bias0")
    assert "/one-input-in-" in failure.case


@pytest.mark.thorough
def test_a_fault_that_hides_in_the_bound_of_a_mean_shows_on_thinned_operands():
    report = check(encoder(1, 384), planted("variance1", "half", "fused"), dims={"batch": 1, "length": 8})
    assert (report.status, accused(report)) == (1, [("variance1", "padded1")])


@pytest.mark.parametrize(
    ("when", "words"), [("large", "the error grows past rounding at"), ("as-stored", "just as it is stored")]
)
def test_a_model_that_is_far_off_with_no_failing_part_is_neither_passed_nor_accused(when, words):
    report = check(layers(12 if when == "large" else 2), planted("down1", "scale", when))
    assert (report.status, report.findings, whole(report).outcome) == (3, [], "unjudged")
    (reason,) = report.why_incomplete
    assert "No part of it fails" in reason
    assert words in reason


@pytest.mark.thorough
def test_an_error_is_narrowed_too():
    report = check(layers(2), planted("shrink0", "error", "fused"), diagnosis_time=20)
    ((first, _),) = accused(report)
    assert (report.status, first, whole(report).outcome) == (1, "shrink0", "error")


@pytest.mark.thorough
def test_a_fault_that_only_the_second_inputs_show_is_found():
    model = parsed("(float[64] x) => (float[64] y) { [root] y = Sqrt(x) }")
    inputs = [{"x": np.ones(64, np.float32)}, {"x": np.abs(normal(64))}]
    report = check(model, [ORT, planted("root", "half")], inputs=inputs, diagnosis_time=0)
    assert {(r.backend != ORT, r.case) for r in report.results if r.failed} == {
        (True, "model/inputs-2"),
        (True, "node/root/inputs-2"),
    }
