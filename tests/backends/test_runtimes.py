"""OpenVINO, JAX, the Paddle family and old releases, for real. Each known discrepancy shows on a generated case.

Tests of a pinned release install it, so they run only if OPCONFORM_TEST_INSTALL names its backend.
"""

import os
from importlib.util import find_spec

import pytest

from support.commands import lines, opconform, results


def needs(module):
    return pytest.mark.skipif(not find_spec(module), reason=f"{module} is not installed")


def installs(name):
    allowed = os.environ.get("OPCONFORM_TEST_INSTALL", "").split(",")
    return pytest.mark.skipif(name not in allowed, reason=f"OPCONFORM_TEST_INSTALL does not name {name}")


def check(folder, backend, outcomes, env=None):
    """Runs just these cases, requires these outcomes, and returns the results by case."""
    cases = [argument for case in outcomes for argument in ("--case", case)]
    process = opconform("run", "-b", backend, *cases, "--jobs", 1, "--out", folder, env=env)
    assert process.returncode in (0, 1), process.stdout + process.stderr
    found = {line["case"]: line for line in results(folder)}
    assert {case: line["outcome"] for case, line in found.items()} == outcomes
    return found


def first_wrong(line):
    """The first wrong element: its x, and what came back."""
    element = line["mismatch"]["elements"][0]
    return element["inputs"]["x"]["text"], element["actual"]["text"]


def test_onnxruntime_declines_a_reduction_or_a_division_that_it_lacks_in_a_dtype(tmp_path):
    outcomes = {
        "QuantizeLinear/28/float32-float32-uint8/precision/fed-constant/in-bfloat16_per-tensor": "unsupported",
        "ScatterND/18/float16-int64/reductions/fed/add": "unsupported",
        "ScatterND/18/float32-int64/reductions/fed/add": "pass",
    }
    check(tmp_path, "onnxruntime-cpu", outcomes)


@needs("openvino")
def test_openvino(tmp_path):
    found = check(
        tmp_path,
        "openvino-cpu",
        {
            "Clip/13/float32/both/constant/len259": "wrong-value",
            "Clip/13/float32/pinned/constant/nan-input": "wrong-value",
            "Clip/13/float32/both/fed/len259": "pass",
            "Clip/13/float64/both/fed/len259": "wrong-value",
            "Clip/13/float64/pinned/constant/finer-than-float32": "wrong-value",
            "Clip/13/int8/max-only/fed/dynamic": "pass",
            "ThresholdedRelu/22/float32/default/plain/len259": "wrong-value",
            "ThresholdedRelu/22/float32/pinned/plain/minus-infinity": "wrong-value",
            "Print/1/bfloat16/default/plain/rank0": "pass",
            "Print/1/bfloat16/default/plain/empty": "pass",
        },
    )
    assert first_wrong(found["Clip/13/float32/both/constant/len259"]) == ("nan", "-3.0")
    assert first_wrong(found["ThresholdedRelu/22/float32/default/plain/len259"])[1] == "nan"
    assert lines(tmp_path)[0]["backends"][0]["details"]["inference_precision"] == "f32"


@needs("openvino")
def test_openvino_does_not_load_its_telemetry(tmp_path):
    marker = tmp_path / "loaded"
    (tmp_path / "openvino_telemetry.py").write_text(f"open({str(marker)!r}, 'w').close()\nraise ImportError")
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    assert opconform("backends", "-b", "openvino-cpu", env={"PYTHONPATH": path}).returncode == 0
    assert not marker.exists()


@needs("jax")
def test_jax(tmp_path):
    messages = ("newline", "percent", "quotes", "non-ascii")
    found = check(
        tmp_path,
        "jax-cpu",
        {
            "Clip/13/int64/past-2p32/fed/len259": "pass",
            "Clip/13/float16/both/fed/gradient": "pass",
            "Clip/13/float32/pinned/constant/nan-input": "pass",
            "Clip/13/float32/both/fed/len259": "wrong-value",
            "Clip/13/float32/both/fed/in-place-len131": "unsupported",
            "ThresholdedRelu/22/float32/default/plain/gradient": "pass",
            "ThresholdedRelu/22/int8/alpha-2.5/attribute/integers-len259": "pass",
            **{f"Print/1/float32/{message}/attribute/effect": "pass" for message in messages},
            "Print/1/float32/braces/attribute/effect": "wrong-effect",
            "Print/1/float32/message/attribute/effect-order": "pass",
            "Print/1/float64/default/plain/payload-2x3": "pass",
        },
    )
    # JAX looks for a placeholder only up to the first brace, and so leaves an escaped format unformatted.
    assert "{{}} {{0}} {{x}} {{{{ x = {};" in found["Print/1/float32/braces/attribute/effect"]["stdout"]
    assert float(first_wrong(found["Clip/13/float32/both/fed/len259"])[1]) == 0  # a flushed subnormal


COUNTING_AND_PHASES = [
    "Print/1/float32/first-2/attribute/attributes",
    "Print/1/float32/forward/attribute/attributes-phase",
    "Print/1/float32/backward/attribute/attributes-phase",
    "Print/1/float32/both-first-2/attribute/attributes-phase",
    "Print/1/float32/pinned/attribute/first-two-of-four-runs",
    "Print/1/float32/pinned/attribute/forward-phase",
    "Print/1/float32/pinned/attribute/backward-phase",
]


@needs("paddle")
def test_paddle(tmp_path):
    found = check(
        tmp_path,
        "paddle-cpu",
        {
            **dict.fromkeys(COUNTING_AND_PHASES, "wrong-effect"),
            "Print/1/float32/both/attribute/attributes-phase": "pass",
            "Print/1/float32/non-ascii/attribute/effect": "pass",
            "Print/1/float32/backward-op-backward-phase/attribute/attributes": "pass",
            "Print/1/int64/with-lod/attribute/attributes-nested-lod": "pass",
            "Print/1/float64/default/plain/payload-len5": "wrong-effect",
            "Print/1/float64/pinned/plain/beyond-float32": "wrong-effect",
            "Print/1/uint16/default/plain/len7": "unsupported",
            "ThresholdedRelu/22/float32/default/plain/len259": "wrong-value",
            "ThresholdedRelu/22/float32/pinned/plain/minus-infinity": "wrong-value",
            "Clip/13/float32/both/constant/len259": "pass",
            "Clip/13/float32/both/fed/new-bounds": "pass",
            "Clip/13/float32/both/fed/vector-bounds": "pass",
            "Clip/13/float64/both/fed/gradient": "pass",
            "Clip/13/float32/both/constant/in-place-gradient": "pass",
            "Clip/13/float32/inverted/constant/len259": "error",
            "Clip/13/int8/both/constant/len259": "unsupported",
        },
    )
    assert "shows inf" in found["Print/1/float64/default/plain/payload-len5"]["message"]
    assert "In user code" not in found["Clip/13/float32/inverted/constant/len259"]["message"]


@needs("paddle")
def test_paddles_legacy_ir_counts_and_keeps_phases(tmp_path):
    check(tmp_path, "paddle-cpu", dict.fromkeys(COUNTING_AND_PHASES, "pass"), env={"FLAGS_enable_pir_api": "0"})
    assert lines(tmp_path)[0]["backends"][0]["settings"]["pir"] is False


@installs("onnxruntime-cpu")
def test_an_old_onnxruntime(tmp_path):
    found = check(
        tmp_path,
        "onnxruntime-cpu==1.21.1",
        {
            "Clip/13/int64/both/constant/len259": "wrong-value",
            "Clip/13/int64/pinned/constant/low-half-taken-as-signed": "wrong-value",
            "Clip/13/int64/min-only/constant/len1": "pass",
            "Clip/13/int32/both/constant/len259": "pass",
        },
    )
    assert first_wrong(found["Clip/13/int64/pinned/constant/low-half-taken-as-signed"]) == (str(2**31), str(2**31))


@installs("onnxruntime-cpu")
def test_an_opset_that_a_release_predates_is_unsupported(tmp_path):
    check(
        tmp_path,
        "onnxruntime-cpu==1.16.3",
        {
            "ThresholdedRelu/10/float32/default/plain/len259": "pass",
            "ThresholdedRelu/22/float32/default/plain/len259": "unsupported",
            "Print/1/bfloat16/default/plain/len7": "unsupported",
        },
    )


@installs("paddle2onnx")
def test_paddle2onnx(tmp_path):
    found = check(
        tmp_path,
        "paddle2onnx==2.1.0",
        {
            "Clip/6/float32/both/attribute/len259": "pass",
            "Clip/11/float32/both/fed/new-bounds": "pass",
            "Clip/13/bfloat16/both/fed/vector-bounds": "pass",
            "Clip/13/float32/both/constant/opset-9": "pass",
            "Clip/13/float32/both/fed/opset-9": "wrong-value",
            "Clip/13/float32/pinned/fed/tensor-bounds-at-opset-9": "wrong-value",
            "Clip/13/int32/min-only/fed/len259": "wrong-value",
            "Clip/13/int32/pinned/constant/highest-through-float32": "wrong-value",
            "ThresholdedRelu/10/float32/default/plain/len259": "pass",
            "ThresholdedRelu/22/float32/default/plain/len259": "unsupported",
            "Print/1/int64/default/plain/dynamic": "pass",
        },
    )
    assert "wrote opset 9" in found["Clip/13/float32/both/fed/opset-9"]["message"]
    assert first_wrong(found["Clip/13/int32/pinned/constant/highest-through-float32"])[1] == str(-(2**31))


@installs("paddle2onnx")
def test_an_older_paddle2onnx_raises_the_opset(tmp_path):
    check(tmp_path, "paddle2onnx==1.3.1", {"Clip/13/float32/both/fed/opset-9": "pass"})


@installs("paddle-lite")
def test_paddle_lite(tmp_path):
    found = check(
        tmp_path,
        "paddle-lite==2.13rc0",
        {
            "Clip/13/float32/both/fed/len259": "wrong-value",
            "Clip/13/float32/pinned/constant/nan-input": "wrong-value",
            "Clip/13/float32/both/constant/after-conv": "pass",
            "Clip/13/int32/both/constant/len259": "wrong-dtype",
            "Clip/13/float16/both/constant/len259": "unsupported",
            "ThresholdedRelu/22/float32/default/plain/len259": "pass",
            "Print/1/bool/default/plain/len7": "pass",
            "Print/1/float32/first-2/attribute/attributes": "pass",
            "Print/1/float32/message/attribute/effect-unused": "pass",
            "Print/1/float32/backward-op-forward-phase/attribute/attributes": "pass",
            "Print/1/int64/with-lod/attribute/attributes-nested-lod": "pass",
            "Print/1/float64/default/plain/payload-len5": "wrong-effect",
        },
    )
    assert first_wrong(found["Clip/13/float32/both/fed/len259"]) == ("nan", "-3.0")
