"""The patterns find faults that are reported on the tracker of ONNX Runtime, on releases that have them.

The releases are installed, so a test runs only if OPCONFORM_TEST_INSTALL names onnxruntime-cpu.
"""

import os

import pytest

from support.commands import opconform, results

FAULTS = {
    "1.20.1": {
        "pad-pool/13/float32/average/y.count_include_pad=0": "wrong-value",
        "matmul-batch-norm/13/float32/batch_nothing/plain": "error",
        "matmul-transpose/13/float64/left/float32=float64": "error",
        "skip-layer-norm/17/float32/scale-of-rank-3_plain/plain": "error",
    },
    "1.26.0": {
        "gemm-transpose/13/float32/first/turned.perm=0_1": "wrong-value",
        "qdq-conv/13/uint8/per-tensor/b_scale.value=0.25": "wrong-value",
        "qdq-movement/13/uint8/interpolating_linear/plain": "wrong-value",
        "qdq-propagation/13/int32/from-int32_reshape/plain": "error",
        "div-mul/13/float32/computed-factor_same-cast/plain": "error",
        "spelled-swish/13/float64/in-float64_quick-gelu/plain": "error",
    },
}


@pytest.mark.thorough
@pytest.mark.parametrize("release", FAULTS)
def test_a_case_fails_with_the_optimiser_and_passes_without(release, tmp_path):
    if "onnxruntime-cpu" not in os.environ.get("OPCONFORM_TEST_INSTALL", "").split(","):
        pytest.skip("OPCONFORM_TEST_INSTALL does not name onnxruntime-cpu")
    cases = [word for case in FAULTS[release] for word in ("--case", case)]

    def outcomes(optimize):
        backend, folder = f"onnxruntime-cpu=={release},optimize={optimize}", tmp_path / optimize
        process = opconform("run", "-b", backend, *cases, "--jobs", 1, "--diagnosis-time", 0, "--out", folder)
        assert process.returncode in (0, 1), process.stdout + process.stderr
        return {line["case"].partition("/")[0]: line["outcome"] for line in results(folder)}

    expected = {case.partition("/")[0]: outcome for case, outcome in FAULTS[release].items()}
    assert outcomes("true") == expected
    assert outcomes("false") == dict.fromkeys(expected, "pass")
