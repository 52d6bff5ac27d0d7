"""Models from public bug reports fail `check` on a release that has the bug, and pass where it is mended."""

import os
from typing import NamedTuple

import numpy as np
import pytest

from support.models import ORT, accused, check, parsed

OLD, UNOPTIMISED = f"{ORT}==1.23.2", f"{ORT},optimize=false"


class Bug(NamedTuple):
    wrong_on: str
    right_on: str
    opset: int
    graph: str
    arrays: dict
    """The inputs, and then the initializers."""


def f32(*values):
    return np.array(values, np.float32)


def i64(*values):
    return np.array(values, np.int64)


LAYER_NORM = """(float[2, 2] x) => (float[2, 2] y) {
    m = ReduceMean<axes = [-1], keepdims = 0>(x)  d = Sub(x, m)  p = Pow(d, two)
    v = ReduceMean<axes = [-1], keepdims = 0>(p)  e = Add(v, epsilon)  s = Sqrt(e)  n = Div(d, s)
    g = Mul(n, scale)  y = Add(g, bias) }"""
RMS_NORM = """(float[1, 2] x) => (float[1, 2] y) {
    p = Pow(x, two)  v = ReduceMean<axes = [-1]>(p)  e = Add(epsilon, v)
    s = Sqrt(e)  n = Div(x, s)  y = Mul(n, scale) }"""
QUANTISED_GEMM = """(uint8[1, 1] x) => (uint8[1, 1] y) {
    a = DequantizeLinear(x, one, zero)  b = DequantizeLinear(w, one, zero)  c = DequantizeLinear(bias, one, none)
    g = Gemm<alpha = 2.0>(a, b, c)  y = QuantizeLinear(g, one, zero) }"""
TWICE_QUANTISED = """(float[2] x) => (float[2] y) {
    a = QuantizeLinear(x, one, zero)  b = DequantizeLinear(a, one, zero)
    c = QuantizeLinear(b, quarter, zero)  y = DequantizeLinear(c, quarter, zero) }"""
ONE, TWO, ZERO = np.float32(1), np.float32(2), np.uint8(0)

BUGS = {
    "resize-tie": Bug(
        OLD,
        ORT,
        13,
        """(float[14] x) => (float[1] y) {
            y = Resize<mode = "nearest", nearest_mode = "round_prefer_ceil">(x, "", "", sizes) }""",
        {"x": f32(*range(14)), "sizes": i64(1)},
    ),
    "average-pool-same": Bug(
        OLD,
        ORT,
        19,
        """(float[1, 1, 3, 1] x) => (float[1, 1, 3, 1] y) {
            y = AveragePool<kernel_shape = [3, 1], auto_pad = "SAME_UPPER", count_include_pad = 1>(x) }""",
        {"x": f32(3, 6, 9).reshape(1, 1, 3, 1)},
    ),
    "layer-norm-offset": Bug(
        OLD,
        ORT,
        17,
        "(float[1, 2] x) => (float[1, 2] y) { y = LayerNormalization(x, scale) }",
        {"x": f32([30000, 30002]), "scale": f32(1, 1)},
    ),
    "attention-softcap": Bug(
        OLD,
        ORT,
        23,
        """(float[1, 1, 1, 1] q, float[1, 1, 2, 1] k, float[1, 1, 2, 1] v, float[1, 2] mask) => (float[1, 1, 1, 1] y) {
            y = Attention<softcap = 1.0>(q, k, v, mask) }""",
        {"q": f32([[[0]]]), "k": f32([[[0], [0]]]), "v": f32([[[2], [10]]]), "mask": f32([0, -np.inf])},
    ),
    "quantize-tie": Bug(
        "openvino-cpu",
        ORT,
        13,
        "(float[3] x) => (uint8[3] y) { y = QuantizeLinear(x, one, point) }",
        {"x": f32(0.5, 1.5, 2.5), "one": ONE, "point": np.uint8(1)},
    ),
    "slice-backward": Bug(
        ORT,
        "onnx-reference",
        13,
        "(float[3] x) => (float[?] y) { y = Slice(x, start, end, axis, start) }",
        {"x": f32(1, 2, 3), "start": i64(-1), "end": i64(2**63 - 1), "axis": i64(0)},
    ),
    "matmul-empty": Bug(
        OLD,
        ORT,
        13,
        "(float[0, 3] a, float[3] b) => (float[0] y) { y = MatMul(a, b) }",
        {"a": np.zeros((0, 3), np.float32), "b": f32(1, 2, 3)},
    ),
    "top-k-ties": Bug(
        "onnx-reference==1.17.0",
        "onnx-reference",
        11,
        "(float[3] x) => (float[2] y, int64[2] i) { y, i = TopK(x, k) }",
        {"x": f32(7, 7, 7), "k": i64(2)},
    ),
    "scatter-max": Bug(
        "onnx-reference==1.17.0",
        "onnx-reference",
        18,
        '(float[2, 2] x) => (float[2, 2] y) { y = ScatterND<reduction = "max">(x, at, nine) }',
        {"x": f32([1, 2], [3, 4]), "at": i64([0, 1]), "nine": f32(9)},
    ),
    "old-softmax": Bug(
        "onnx-reference",
        ORT,
        11,
        "(float[1, 2, 3] x) => (float[1, 2, 3] y) { y = Softmax(x) }",
        {"x": np.zeros((1, 2, 3), np.float32)},
    ),
    "stalled-mean": Bug(
        "onnx-reference",
        "torch-cpu",
        18,
        "(bfloat16[4096] x) => (bfloat16[1] y) { y = ReduceMean(x) }",
        {"x": np.ones(4096, "bfloat16")},
    ),
    "two-casts": Bug(
        OLD,
        ORT,
        13,
        "(float[3] x) => (bool[3] y) { i = Cast<to = 6>(x)  y = Cast<to = 9>(i) }",
        {"x": f32(0.5, -0.75, 2)},
    ),
    "pad-into-pool": Bug(
        OLD,
        ORT,
        13,
        "(float[1, 1, 2] x) => (float[1, 1, 3] y) { p = Pad(x, pads)  y = MaxPool<kernel_shape = [2]>(p) }",
        {"x": f32([[-2, -4]]), "pads": i64(0, 0, 1, 0, 0, 1)},
    ),
    "spelled-layer-norm": Bug(
        ORT,
        UNOPTIMISED,
        13,
        LAYER_NORM,
        {"x": f32([0, 2], [4, 8]), "two": TWO, "epsilon": np.float32(1e-5), "scale": f32(1, 10), "bias": f32(0, 0)},
    ),
    "spelled-rms-norm": Bug(
        OLD, ORT, 13, RMS_NORM, {"x": f32([1, -1]), "two": TWO, "epsilon": np.float32(3), "scale": f32(1, 1)}
    ),
    "quantised-gemm": Bug(
        OLD,
        ORT,
        13,
        QUANTISED_GEMM,
        {
            "x": np.uint8([[5]]),
            "w": np.uint8([[3]]),
            "bias": np.int32([10]),
            "one": ONE,
            "zero": ZERO,
            "none": np.int32(0),
        },
    ),
    "twice-quantised": Bug(
        ORT, UNOPTIMISED, 13, TWICE_QUANTISED, {"x": f32(1.25, 2.75), "one": ONE, "quarter": ONE / 4, "zero": ZERO}
    ),
    "two-reshapes": Bug(
        OLD,
        ORT,
        14,
        "(float[0, 3, 2] x) => (float[?, ?, ?] y) { r = Reshape(x, first)  y = Reshape<allowzero = 1>(r, second) }",
        {"x": np.zeros((0, 3, 2), np.float32), "first": i64(2, 3, -1), "second": i64(0, 0, 5)},
    ),
}
IN_EVERY_RUN = ("spelled-layer-norm", "pad-into-pool")


def checked(name, backends, **options):
    bug = BUGS[name]
    fed = [value.name for value in parsed(bug.graph, bug.opset).graph.input]
    model = parsed(bug.graph, bug.opset, **{name: array for name, array in bug.arrays.items() if name not in fed})
    return check(model, backends, inputs={name: bug.arrays[name] for name in fed}, **options)


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[] if n in IN_EVERY_RUN else pytest.mark.thorough) for n in BUGS]
)
def test_it_fails_where_the_bug_is_and_passes_where_it_is_mended(name):
    bug = BUGS[name]
    if "==" in bug.wrong_on and not os.environ.get("OPCONFORM_TEST_VERSIONS"):
        pytest.skip("OPCONFORM_TEST_VERSIONS=1 installs old releases")
    report = checked(name, [bug.wrong_on, bug.right_on], diagnosis_time=0)
    assert report.status == 1, report.why_incomplete
    assert {result.backend for result in report.results if result.failed or result.suspected} == {bug.wrong_on}
    assert any(result.outcome == "pass" for result in report.results if result.backend == bug.right_on)


def test_a_wrong_fusion_is_laid_to_the_optimiser():
    report = checked("twice-quantised", ORT)
    (finding,) = report.findings
    assert (accused(report), finding.cause) == ([("a", "b", "c", "y")], "only-with-optimizer")
    assert finding.detail.reproduction.onnx


@pytest.mark.thorough
def test_a_saturating_integer_product_fails_exactly_where_the_runtime_gets_it_wrong():
    """ONNX Runtime saturates pairs of products on processors with AVX2 and without VNNI."""
    onnxruntime = pytest.importorskip("onnxruntime")
    model = parsed("(uint8[1, 2] x) => (int32[1, 1] y) { y = MatMulInteger(x, w) }", w=np.int8([[100], [100]]))
    inputs = {"x": np.uint8([[200, 200]])}
    (answer,) = onnxruntime.InferenceSession(model.SerializeToString()).run(None, inputs)
    assert check(model, inputs=inputs, diagnosis_time=0).status == (answer.item() != 40_000)
