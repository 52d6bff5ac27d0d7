"""Each finding's script, run on the real backend with opconform out of reach."""

import subprocess
import sys
from importlib.util import find_spec

import onnx
import pytest

from support.commands import lines, opconform
from support.planted_driver import PLANTED

WITHOUT_OPCONFORM = "import runpy, sys; sys.modules['opconform'] = None; runpy.run_path(sys.argv[1])"


def needs(module):
    return pytest.mark.skipif(not find_spec(module), reason=f"{module} is not installed")


def folder_of(out, backend, case):
    opconform("run", "-b", backend, "--case", case, "--jobs", 1, "--out", out, env={"CUDA_VISIBLE_DEVICES": ""})
    (folder,) = (out / "findings").iterdir()
    return folder


def python(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, check=False)


def alone(script):
    return python("-c", WITHOUT_OPCONFORM, script)


def changed(script, old, new):
    text = script.read_text()
    assert old in text
    script.write_text(text.replace(old, new))
    return script


def on(module, backend, case, said):
    return pytest.param(backend, case, said, marks=needs(module), id=f"{backend}-{case}")


@pytest.mark.parametrize(
    ("backend", "case", "said"),
    [
        on("onnx", "onnx-reference", "Erf/13/float64/default/plain/len1", "is wrong at"),
        on("openvino", "openvino-cpu", "Clip/13/float32/both/constant/len259", "is wrong at"),
        on("jax", "jax-cpu", "Clip/13/bfloat16/both/fed/len259", "is wrong at"),
        on("paddle", "paddle-cpu", "ThresholdedRelu/22/float32/default/plain/len259", "is wrong at"),
        on("paddle", "paddle-cpu", "Print/1/float32/first-2/attribute/attributes", "record, not 0"),
        on("tensorrt_rtx_bindings", "tensorrt-rtx-onnx", "Clip/13/int8/both/constant/len259", "layer has 0.0"),
        on("tensorrt_rtx_bindings", "tensorrt-rtx-onnx", "Clip/13/float64/both/fed/len259", "as float32"),
    ],
)
def test_a_script_shows_its_failure(tmp_path, backend, case, said):
    done = alone(folder_of(tmp_path, backend, case) / "reproduce.py")
    assert done.returncode == 1
    assert said in done.stderr.splitlines()[-1]


@needs("onnxruntime")
def test_the_refusal_of_relu_and_clip_goes_with_the_optimiser(tmp_path):
    folder = folder_of(tmp_path, "onnxruntime-cpu", "Clip/13/float64/both/constant/after-relu")
    script, model = folder / "reproduce.py", onnx.load(folder / "model.onnx")
    assert "Unexpected data type for Clip" in alone(script).stderr
    off = "settings.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL"
    assert alone(changed(script, "settings.intra_op_num_threads = 2", off)).returncode == 0
    onnx.checker.check_model(model, full_check=True)
    assert [node.op_type for node in model.graph.node] == ["Relu", "Clip"]
    text = (folder / "issue.md").read_text()
    for part in ("only with the optimiser on", "onnx__Clip.html", lines(tmp_path)[0]["backends"][0]["version"]):
        assert part in text


@needs("onnxruntime")
def test_a_script_dies_as_the_worker_did(tmp_path):
    assert alone(folder_of(tmp_path, "onnxruntime-cpu", "Div/*/int32/pinned/*") / "reproduce.py").returncode < 0


@needs("torch")
def test_a_script_passes_once_the_call_is_right(tmp_path):
    script = folder_of(tmp_path, "torch-cpu", "ThresholdedRelu/22/float32/default/plain/len259") / "reproduce.py"
    assert "is wrong at the flat indices [0]" in alone(script).stderr
    right = changed(script, "torch.nn.functional.threshold(x, 1.0, 0)", "torch.where(x > 1.0, x, 0)")
    assert alone(right).returncode == 0


def test_an_adapter_with_no_template_gets_a_script_that_drives_it(tmp_path):
    backend = f"{PLANTED},fault=threshold-at-equality"
    script = folder_of(tmp_path, backend, "ThresholdedRelu/22/float32/default/plain/len259") / "reproduce.py"
    assert "is wrong at" in python(script).stderr
    assert python(changed(script, "'fault': 'threshold-at-equality'", "'fault': ''")).returncode == 0
