"""Real shaders on software Vulkan. `tox -e webgpu` sets that up, and also runs the whole of `core`."""

import os

import pytest

from support.commands import lines, opconform, results

pytestmark = pytest.mark.skipif("ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER" not in os.environ, reason="run tox -e webgpu")
OUTCOMES = {
    "Clip/13/float32/pinned/constant/nan-input": "wrong-value",
    "Clip/13/int32/both/fed/len259": "pass",
    "Clip/13/int8/both/fed/len259": "unsupported",  # only the CPU has a kernel
    "Clip/13/int16/both/fed/len259": "unsupported",  # neither has
    "Print/1/float16/default/plain/dynamic": "pass",
}


@pytest.mark.parametrize("backend", ["onnxruntime-webgpu", "onnxruntime-provider,plugin=onnxruntime-ep-webgpu"])
def test_it_executes_and_clip_of_nan_is_reported(backend, tmp_path):
    done = opconform("run", "-b", backend, *(f"--case={case}" for case in OUTCOMES), "--out", tmp_path)
    assert done.returncode == 1, done.stdout
    assert {result["case"]: result["outcome"] for result in results(tmp_path)} == OUTCOMES
    assert lines(tmp_path)[0]["backends"][0]["details"]["provider"] == "WebGpuExecutionProvider"
    assert "expected y = nan, got -1.0" in " ".join(done.stdout.split())
