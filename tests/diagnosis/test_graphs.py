"""Findings for ops that are neither elementwise nor reductions, and for graphs with no node under test."""

import numpy as np
import onnx.parser
import pytest

from opconform.backends.registry import resolve
from opconform.diagnosis.explain import explain
from opconform.diagnosis.fitting import with_hypotheses
from opconform.engine.inline import inline_scheduler
from opconform.engine.runner import Workload
from opconform.graph.from_onnx import case_from_model
from opconform.results.finding import findings
from opconform.sources.given import GivenCases
from support.commands import ROOT
from support.runs import run_of

MISWIRED = ROOT / "tests/support/miswired.py"
BRANCHES = """(float[2, 5] x, float[5] b, float[5, 3] w) => (float[2, 5] y, float[2, 3] z) {
    n = Neg(x)  s = Add(n, b)  r = Relu(s)  a = Abs(x)  y = Mul(r, a)  z = MatMul(a, w)
}"""
PRODUCT = "(float[{m}, {k}] a, float[{k}, {n}] b) => (float[{m}, {n}] y) {{ y = MatMul(a, b) }}"


def drawn(*shape, low=-2):
    return np.random.default_rng(shape).uniform(low, 2, shape).astype(np.float32)


def complaint_of(finding):
    """What its script ends with."""
    try:
        exec(finding.detail.reproduction.script, {})
    except (SystemExit, RuntimeError) as ending:
        return str(ending)


@pytest.fixture
def finding_of(library, monkeypatch):
    """The one finding of a graph on a fault. Its script must fail, and must pass once the fault is mended."""

    def find(fault, graph, **inputs):
        model = onnx.parser.parse_model(f'<ir_version: 10, opset_import: ["" : 22]> g {graph}')
        source, backend = (
            GivenCases(library, [case_from_model(model, inputs, library)]),
            resolve(f"{MISWIRED},fault={fault}"),
        )
        with inline_scheduler(Workload(source, review=with_hypotheses), {backend.label: backend}) as scheduler:
            (info,) = scheduler.start()
            (judged,) = scheduler.results({backend.label: source.entries()})
        (finding,) = findings(explain(run_of(judged.result, backends=[info]), source, [backend]))
        assert "fault in opconform" not in " ".join(finding.detail.evidence)
        assert complaint_of(finding)
        with monkeypatch.context() as patch:
            patch.setenv("MENDED", "1")
            assert complaint_of(finding) is None
        return finding

    return find


def test_a_product_shrinks_along_the_axes_that_its_operands_share(finding_of):
    finding = finding_of("drops-the-ninth-term", PRODUCT.format(m=12, k=12, n=12), a=drawn(12, 12), b=drawn(12, 12))
    assert "a: float32[1, 9]" in finding.detail.reproduction.program
    assert "b: float32[9, 1]" in finding.detail.reproduction.program


def test_an_ignored_bias_is_named(finding_of):
    graph = "(float[1, 2, 6] x, float[3, 2, 2] W, float[3] B) => (float[1, 3, 3] y) { y = Conv<strides=[2]>(x, W, B) }"
    finding = finding_of("no-bias", graph, x=drawn(1, 2, 6), W=drawn(3, 2, 2), B=drawn(3))
    assert (finding.sentence, finding.detail.reproduction.elements) == ("Conv ignores B.", 1)


def test_a_wrong_shape_is_traced_to_an_ignored_attribute(finding_of):
    graph = "(float[2, 3, 4] x) => (float[3, 2, 4] y) { y = Transpose<perm=[1, 0, 2]>(x) }"
    assert finding_of("no-perm", graph, x=drawn(2, 3, 4)).sentence == "Transpose ignores perm."


def test_shrinking_never_leaves_an_index_out_of_range(finding_of):
    graph = "(float[6, 2] x, int64[3] i) => (float[3, 2] y) { y = Gather(x, i) }"
    finding = finding_of("negative-index-is-zero", graph, x=drawn(6, 2), i=np.array([1, -3, 2]))
    assert "x: float32[4, 1]" in finding.detail.reproduction.program


def test_errors_that_are_too_large_only_together_blame_no_attribute_and_fail_their_script(finding_of):
    graph = "(float[1, 2000, 4] x, float[4, 2000, 1] W) => (float[1, 4, 4] y) { y = Conv<group=1>(x, W) }"
    finding = finding_of("fewer-bits-in-long-sums", graph, x=drawn(1, 2000, 4, low=1), W=drawn(4, 2000, 1, low=1))
    assert (finding.example.mismatch.whole_tensor, finding.example.models, finding.cause) == (True, (), None)
    assert "root mean square error" in complaint_of(finding)


def test_a_graph_shrinks_to_the_nodes_that_are_wrongly_fused(finding_of):
    finding = finding_of("relu-lost-after-add", BRANCHES, x=drawn(2, 5), b=drawn(5), w=drawn(5, 3))
    assert (finding.cause, finding.detail.reproduction.elements) == ("only-in-a-chain", 1)
    assert finding.sentence == "Add followed by Relu gives wrong values. Each op is right alone."


def test_a_graph_shrinks_to_the_one_node_that_is_wrong_alone(finding_of):
    finding = finding_of("abs-is-neg", BRANCHES, x=drawn(2, 5), b=drawn(5), w=drawn(5, 3))
    nodes = [line for line in finding.detail.reproduction.program.splitlines() if " = " in line]
    assert (nodes, finding.cause) == (["y1 = Abs-13(x=x1)"], None)


def test_an_error_on_a_graph_is_not_excused_by_one_of_its_ops(finding_of):
    finding = finding_of("raises-on-abs", BRANCHES, x=drawn(2, 5), b=drawn(5), w=drawn(5, 3))
    assert (finding.example.outcome, "MatMul" in finding.detail.reproduction.program) == ("error", False)


def test_an_op_that_is_wrong_only_on_what_the_backend_feeds_it_is_blamed_alone(finding_of):
    graph = "(float[2] x) => (float[2] y) { r = Sqrt(x)  y = Neg(r) }"
    finding = finding_of("neg-after-sqrt", graph, x=np.float32([2, 4]))
    assert finding.sentence == "Neg gives wrong values. It needs no other op for that."
    assert "1.4142137" in finding.detail.reproduction.script


@pytest.mark.parametrize(
    ("op", "dtype", "a", "b", "least"),
    [("QuantizeLinear", "uint8", [1, 50], 1, 2), ("Add", "float", [1e-6, 0.01], [7, 9], 1e-4)],
)
def test_a_large_error_does_not_shrink_to_one_of_the_last_digit(finding_of, op, dtype, a, b, least):
    graph = f"(float[2] a, float{list(np.shape(b)) or ''} b) => ({dtype}[2] y) {{ r = {op}(a, b)  y = Identity(r) }}"
    finding = finding_of("first-operand-doubled", graph, a=np.float32(a), b=np.array(b, np.float32))
    element = finding.detail.reproduction.verdict.mismatch.elements[0]
    assert abs(float(element.actual.text) - float(element.expected[0].value.text)) >= least
