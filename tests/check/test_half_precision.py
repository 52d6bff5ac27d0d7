"""`check --as`, which needs no backend."""

import numpy as np

import opconform
from support.models import layers, normal, parsed, whole

NORM = """(float[4, 64] x) => (float[4, 64] y) {
    [square] s = Mul(x, x)  [mean] m = ReduceMean<axes = [1]>(s)  [root] r = Sqrt(m)  [divide] d = Div(x, r)
    [act] y = Tanh(d) }"""


def converted(model, x, dtype="float16", **options):
    report = opconform.check(model, inputs={"x": x}, as_dtype=dtype, **options)
    return report, {result.nodes[0]: result.cause for result in report.results if result.failed and result.nodes}


def test_a_tame_model_needs_no_node_in_float32():
    report, kept = converted(layers(2), normal(4, 48))
    assert (report.status, kept, {result.backend for result in report.results}) == (0, {}, {"as-float16"})
    assert 1e-4 < whole(report).distance.error / whole(report).distance.size < 3e-3
    assert "No node needs to stay in float32" in whole(report).message


def test_squares_that_overflow_float16_and_not_bfloat16(tmp_path):
    report, kept = converted(parsed(NORM), normal(4, 64, scale=1000), out=tmp_path)
    assert (report.status, kept) == (1, dict.fromkeys(["square", "mean", "root"], "overflow"))
    assert whole(report).message.endswith("Keep 'square', 'mean' and 'root'")
    assert "overflows in float16" in (tmp_path / "summary.md").read_text()
    assert converted(parsed(NORM), normal(4, 64, scale=1000), "bf16")[1] == {}


def test_an_overflow_before_a_node_with_no_spec_fails():
    graph = "(float[9] x) => (float[9] y) { [square] s = Mul(x, x)  y = acme.Twist(s) }"
    report = opconform.check(
        parsed(graph, imports=', "acme": 1'), "onnx-reference", inputs={"x": normal(9, scale=1e3)}, as_dtype="half"
    )
    assert [(found.backend, found.cause, found.example.nodes) for found in report.findings] == [
        ("as-float16", "overflow", ("square",))
    ]


def test_squares_that_underflow():
    _, kept = converted(parsed(NORM), normal(4, 64, scale=1e-4))
    assert kept == dict.fromkeys(["square", "mean", "root"], "underflow")


def test_a_cancellation_keeps_the_node_before_it_too():
    graph = "(float[99] x) => (float[99] y) { [far] a = Add(x, big)  [back] b = Sub(a, big)  [last] y = Tanh(b) }"
    _, kept = converted(parsed(graph, big=np.float32(1000)), normal(99))
    assert kept == {"far": "needed-in-float32", "back": "accuracy-lost"}


def test_an_overflow_that_does_no_harm_is_named_and_not_kept():
    graph = "(float[2] x) => (float[2] y) { [masked] a = Add(x, mask)  y = Softmax(a) }"
    report, kept = converted(parsed(graph, mask=np.float32([0, -1e9])), normal(2))
    assert (report.status, kept) == (0, {})
    assert any("overflows" in note and "'masked'" in note for note in report.overview.notes)
