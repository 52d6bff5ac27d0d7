import gc
import os
import signal
import subprocess
import sys

import numpy as np
import onnx
import onnx.parser
import pytest

import opconform
from opconform.api.arguments import selection_of
from support.commands import COMMAND, ROOT, lines
from support.waiting import wait_until

UNRULY = str(ROOT / "tests/support/unruly.py")
SHORT = "Print/1/float32/default/plain/len?"
SMALLEST = np.array(1, np.uint32).view(np.float32)


def model_of(text):
    return onnx.parser.parse_model(f'<ir_version: 10, opset_import: ["" : 21]> g {text}')


def floats(*values):
    return np.array(values, np.float32)


TWO_OUTPUTS = model_of("(float[3] x, float[3] b) => (float[3] y, float[3] z) { s = Add(x, b) y = Relu(s) z = Neg(x) }")
INPUTS = {"x": floats(1, -2, 0.1), "b": floats(1, 1, 0.2)}
Y, Z = floats(2, 0, 0.3), floats(-1, 2, -0.1)
PRODUCT = model_of("(double[M, K] a, double[L, N] b) => (double[M, N] y) { y = MatMul(a, b) }")


@pytest.fixture
def flushing():
    """The caller flushes subnormal numbers, and has numpy raise on every floating-point event."""
    torch = pytest.importorskip("torch")
    assert torch.set_flush_denormal(True)
    try:
        with np.errstate(all="raise"):
            yield
        assert not (SMALLEST * np.float32(1)).view(np.uint32), "the caller's own state must come back"
    finally:
        torch.set_flush_denormal(False)


def test_importing_the_package_imports_nothing_else():
    probe = "import sys; before = set(sys.modules); import opconform; print(set(sys.modules) - before)"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "{'opconform'}"


def test_run_prints_nothing_and_writes_only_where_it_is_told(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    frozen = gc.get_freeze_count()
    selection = {"ops": ["ThresholdedRelu"], "dtypes": "f32", "cases": ["*/*/*/pinned"]}
    report = opconform.run(["onnxruntime-cpu", f"{UNRULY},habit=negate,length=-1"], **selection)
    assert not list(tmp_path.iterdir())
    assert report.status == 1
    assert {result.outcome for result in report.results if result.backend == "onnxruntime-cpu"} == {"pass"}
    assert {finding.backend for finding in report.findings} == {f"{UNRULY},habit=negate,length=-1"}
    assert all("adapter_class" in finding.detail.reproduction.script for finding in report.findings)

    written = opconform.run("onnxruntime-cpu", **selection, out="mine")
    assert (written.status, written.findings) == (0, [])
    assert sorted(path.name for path in written.out.iterdir()) == [
        "junit.xml",
        "report.html",
        "results.jsonl",
        "summary.md",
    ]
    assert capfd.readouterr() == ("", "")
    assert bool(gc.get_freeze_count()) == bool(frozen)


def test_a_backend_that_does_not_start_makes_the_report_incomplete():
    report = opconform.run(f"{UNRULY},habit=die-on-start", cases=SHORT)
    assert (report.status, "is not usable" in report.why_incomplete[0]) == (3, True)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"ops": ["Clipp"]}, "Did you mean 'Clip'"),
        ({"backends": ["onnxruntim-cpu"]}, "unknown backend"),
        ({"timeout": -1}, "positive number"),
        ({"timeout": float("nan")}, "positive number"),
        ({"timeout": "5"}, "number of seconds"),
        ({"timeout": None}, "number of seconds"),
        ({"jobs": "2"}, "whole number"),
        ({"jobs": 1.5}, "whole number"),
        ({"seed": "x"}, "whole number"),
        ({"seed": None}, "whole number"),
        ({"shard": 1}, "I from 1 to N"),
        ({"ops": [1]}, "a name or a path"),
        ({"profile": 1}, "must be text"),
        ({"baseline": 1}, "give a path"),
        ({"jobs": 0}, "from 1 to"),
        ({"shard": (3, 2)}, "I from 1 to N"),
        ({"resume": True}, "give `out` too"),
        ({"diagnosis_time": -1}, "number of seconds"),
    ],
)
def test_bad_arguments_raise_input_error(arguments, said):
    with pytest.raises(opconform.InputError, match=said):
        opconform.run(**{"backends": UNRULY, "cases": SHORT} | arguments)


def test_the_callers_floating_point_state_changes_no_verdict_of_run(flushing):
    flusher = f"{UNRULY},habit=flush-to-zero,length=-1"
    report = opconform.run([UNRULY, flusher], cases="Print/1/float32/default/plain/len259")
    assert {result.backend: result.outcome for result in report.results} == {UNRULY: "pass", flusher: "wrong-value"}
    (finding,) = report.findings
    assert (finding.cause, finding.detail.reproduction.elements) == ("subnormals-flushed", 1)


def test_diagnosis_stops_when_its_time_is_spent():
    (finding,) = opconform.run(f"{UNRULY},habit=negate", cases=SHORT, diagnosis_time=0).findings
    assert "Reruns were cut short: the 0 s that --diagnosis-time allows were spent." in finding.detail.evidence


HANGS_WHEN_ASKED_AGAIN = """
import time
from pathlib import Path
from opconform.adapter import Adapter, Environment

class Mine(Adapter):
    def environment(self):
        return Environment("mine", "1", "cpu")

    def compile(self, program):
        if Path("asked").exists():
            Path("hanging").touch()
            time.sleep(600)
        Path("asked").touch()
        return lambda inputs: [-inputs["x"]]
"""


def test_the_reports_are_on_disk_while_diagnosis_hangs_and_ctrl_c_ends_only_the_reruns(tmp_path):
    (tmp_path / "mine.py").write_text(HANGS_WHEN_ASKED_AGAIN)
    command = [*COMMAND, "run", "-b", "mine.py", "--case", SHORT.replace("?", "7"), "--timeout", "600", "--out", "out"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: all((tmp_path / "out" / name).exists() for name in ("report.html", "summary.md")))
            assert [line["type"] for line in lines(tmp_path / "out")] == ["run", "result", "end"]
            assert 'failures="1"' in (tmp_path / "out/junit.xml").read_text()
            wait_until((tmp_path / "hanging").exists)
            process.send_signal(signal.SIGINT)
            assert process.wait(120) == 1
        finally:
            process.kill()
    assert "Reruns were cut short: they were interrupted." in lines(tmp_path / "out")[2]["evidence"]


def test_right_outputs_conform_in_order_or_by_name_and_from_a_file(tmp_path, capfd):
    onnx.save(TWO_OUTPUTS, tmp_path / "model.onnx")
    opconform.assert_conforms(TWO_OUTPUTS, INPUTS, [Y, Z])
    opconform.assert_conforms(tmp_path / "model.onnx", INPUTS, {"z": Z.astype(">f4"), "y": Y})
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("outputs", "said"),
    [
        ([floats(2, -1, 0.3), Z], "y[1] is -1.0, and should be 0.0, for x = -2.0, b = 1.0"),
        ([Y, floats(-1, 2, np.nan)], "z[2] is nan, and should be -0.1"),
        ([Y.astype(np.float64), Z], "y is float64, not float32"),
        ([Y, None], "z is object, not float32"),
        ([Y[None], Z], "y has shape [1, 3], not [3]"),
    ],
)
def test_a_wrong_output_is_named_with_its_element(outputs, said):
    with pytest.raises(AssertionError) as raised:
        opconform.assert_conforms(TWO_OUTPUTS, INPUTS, outputs)
    assert said in str(raised.value)


def test_outputs_that_nothing_can_judge_do_not_conform():
    model = model_of("(float[3] x, int64[1] i) => (float[1] y) { y = Gather(x, i) }")
    with pytest.raises(AssertionError, match="unjudged: no element has a defined answer"):
        opconform.assert_conforms(model, {"x": Y, "i": np.array([7])}, [floats(1)])


@pytest.mark.parametrize(
    ("model", "inputs", "outputs", "said"),
    [
        (TWO_OUTPUTS, INPUTS, [Y], "the model has 2 outputs"),
        (TWO_OUTPUTS, INPUTS, np.stack([Y, Z]), "give a list"),
        (TWO_OUTPUTS, INPUTS, {"y": Y, "s": Z}, "the model has 2 outputs"),
        (TWO_OUTPUTS, list(INPUTS.values()), [Y, Z], "as a dictionary"),
        (TWO_OUTPUTS, {"x": Y}, [Y, Z], "'b' is not given"),
        (PRODUCT, {"a": np.ones((2, 3)), "b": np.ones((2, 3))}, [Y], "not valid for these inputs"),
        (model_of("(float[3] x) => (float[3] y) { y = acme.Fancy(x) }"), {"x": Y}, [Y], "no spec"),
        (__file__, INPUTS, [Y, Z], "cannot be read as an ONNX model"),
        (ROOT / "absent.onnx", INPUTS, [Y, Z], "No such file"),
        (TWO_OUTPUTS, INPUTS, [[[1.0], [1.0, 2.0]], Z], "not an array"),
    ],
    ids=range(10),
)
def test_what_does_not_fit_the_model_is_bad_input_and_no_accusation(model, inputs, outputs, said):
    with pytest.raises(opconform.InputError, match=said):
        opconform.assert_conforms(model, inputs, outputs)


def test_the_callers_floating_point_state_changes_no_verdict_of_assert_conforms(flushing):
    model = model_of("(float[3] x) => (float[3] y) { y = Relu(x) }")
    x = np.array([1, 0x7F800000, 0x7FC00000], np.uint32).view(np.float32)
    opconform.assert_conforms(model, {"x": x}, [x])
    with pytest.raises(AssertionError, match=r"y\[0\] is 0.0, and should be 1e-45"):
        opconform.assert_conforms(model, {"x": x}, [floats(0, np.inf, np.nan)])


FLUSHING_FROM_THE_START = """
import os, sys, numpy as np, torch
a, b = np.full((300, 300), 2.0**-1030), np.full((300, 300), 2.0**600)
torch.set_flush_denormal(True)
if not os.fork():  # after which BLAS starts its threads again, and they inherit the flags
    os._exit(0)
assert not (a @ b).any()
import opconform
opconform.assert_conforms(sys.argv[1], {"a": a, "b": b}, [np.full((300, 300), 300 * 2.0**-430)])
"""


def test_nor_does_flushing_that_began_before_the_import_and_has_reached_the_threads_of_blas(tmp_path):
    pytest.importorskip("torch")
    onnx.save(PRODUCT, tmp_path / "model.onnx")
    threads = {"OPENBLAS_NUM_THREADS": "2", "OMP_NUM_THREADS": "2"}
    command = [sys.executable, "-c", FLUSHING_FROM_THE_START, tmp_path / "model.onnx"]
    subprocess.run(command, env=os.environ | threads, check=True)


def test_one_judged_output_does_not_vouch_for_another():
    text = "g (float[1] x) => (float[1] y, int32[1] i) { y = Neg(x) i = Cast<to=6>(x) }"
    model, x = onnx.parser.parse_model(f'<opset_import: ["" : 21]> {text}'), np.float32([1e20])
    with pytest.raises(AssertionError, match="unjudged: of the output i, no element has a defined answer"):
        opconform.assert_conforms(model, {"x": x}, [-x, np.int32([0])])


@pytest.mark.parametrize("dtypes", [[np.float32], np.float32, np.dtype("float32"), "float32"])
def test_a_dtype_may_be_numpys(dtypes):
    assert selection_of(dtypes=dtypes).dtypes == ("float32",)
