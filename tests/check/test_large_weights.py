"""Large weights take shorter ways than small ones, and arrive the same."""

import io

import ml_dtypes
import numpy as np
import pytest

from opconform.adapter import Constant, Node, Program, Value
from opconform.graph.onnx_model import onnx_bytes, to_onnx
from opconform.oracle.answers import expect
from opconform.sources.model.loading import load_model
from opconform.sources.model.parts import Parts
from opconform.sources.model.slabs import slabs_of
from opconform.sources.model.trace import trace_of
from opconform.spec.library import Library
from opconform.worker import wire
from support.models import accused, check, normal, parsed, planted


def heavy_program():
    constants = (
        Constant("small", normal(3)),
        Constant("table", normal(600, 500).T),
        Constant("held", normal(300, 300), in_node=True),
        Constant("coarse", normal(400, 400).astype(ml_dtypes.bfloat16)),
        Constant("packed", np.ones(2**19 + 1, ml_dtypes.int4)),
    )
    node = Node("Add", 14, {"a": "x", "b": "table"}, {"y": "y"}, types={"T": "float32"})
    x, y = (Value(name, "float32", (500, 600)) for name in "xy")
    return Program(14, (x,), constants, (node,), (y,))


def test_they_are_written_as_protobuf_writes_them():
    program, library = heavy_program(), Library()
    assert onnx_bytes(program, library) == to_onnx(program, library).SerializeToString()


def test_they_cross_to_a_worker_in_pieces():
    program = heavy_program()
    pieces = wire.pieces(program)
    arrived = wire.program_from(wire.receive(io.BytesIO(b"".join(pieces)).read))
    assert len(pieces) > 1
    for sent, got in zip(program.constants, arrived.constants, strict=True):
        assert (got.array.shape, got.array.tobytes()) == (sent.array.shape, sent.array.tobytes())
        assert got.array.flags.writeable


@pytest.mark.parametrize(
    ("node", "given"),
    [
        ("MatMul(x, w)", {"x": normal(3, 1100), "w": normal(1100, 1000, seed=1)}),
        ("Gemm<transB=1, alpha=0.3>(x, w)", {"x": normal(3, 300), "w": normal(300, 300, seed=1)}),
        ("MatMul(x, w)", {"x": normal(3, 300).astype(np.float16), "w": normal(300, 300, seed=1).astype(np.float16)}),
        ("MatMul(x, w)", {"x": normal(3, 300), "w": np.where(np.eye(300, k=298), np.inf, normal(300, 300))}),
        ("Conv<pads=[1, 0, 1, 2]>(x, w)", {"x": normal(1, 2, 200, 200), "w": normal(2, 2, 3, 3, seed=1)}),
        ("MatMulInteger(x, w)", {"x": np.full((2, 300), 255, np.uint8), "w": np.full((300, 300), -128, np.int8)}),
        ("Gather(w, x)", {"x": np.array([299, -1, 0]), "w": normal(300, 300, scale=50).astype(np.uint8)}),
    ],
)
def test_they_give_the_answers_that_widened_ones_give(node, given, monkeypatch):
    kind = {"float32": "float"}.get(given["x"].dtype.name, given["x"].dtype.name)
    loaded = load_model(parsed(f"({kind}{list(given['x'].shape)} x) => (y) {{ y = {node} }}", w=given["w"]))

    def answers():
        parts = Parts(trace_of(loaded, {"x": given["x"]}, Library(), None), Library())
        (batch,) = expect(parts.case((0,)), Library()).batches
        answer = batch.alternatives[0].answers["y"]
        return answer.value, answer.low, answer.high

    spared = answers()
    monkeypatch.setattr("opconform.oracle.large_operands._LARGE", 2**40)
    np.testing.assert_equal(spared, answers())


def cut_axes(nodes, **weights):
    """For each tensor of a model of `x`, the axes along which its slabs are cut."""
    loaded = load_model(parsed(f"(float[4, 4, 4] x) => (y) {{ {nodes} }}", **weights))
    trace = trace_of(loaded, {"x": normal(4, 4, 4)}, Library(), None)
    cuts = slabs_of(trace, Library(), trace.steps, ["y"])[0].cuts
    return {name: [axis for axis, own in enumerate(cuts[name]) if own.stop] for name in ("x", *weights, "y")}


def test_slabs_are_cut_only_along_axes_that_no_node_mixes(monkeypatch):
    monkeypatch.setattr("opconform.sources.model.slabs._SLAB_ELEMENTS", 1)
    assert cut_axes("y = Softmax<axis=1>(x)") == {"x": [0, 2], "y": [0, 2]}
    assert cut_axes("y = CumSum(x, axis)", axis=0) == {"x": [1, 2], "axis": [], "y": [1, 2]}
    assert cut_axes("y = MatMul(x, w)", w=normal(4, 4)) == {"x": [0, 1], "w": [1], "y": [0, 1, 2]}
    assert cut_axes("t = Transpose<perm=[0, 2, 1]>(x)  y = Add(x, t)") == {"x": [0], "y": [0]}
    convolved = cut_axes("c = Conv<pads=[1, 1]>(x, w)  y = Relu(c)", w=normal(4, 4, 3))
    assert convolved == {"x": [0], "w": [0], "y": [0, 1]}


def test_slabs_give_the_verdicts_of_the_uncut_parts(monkeypatch):
    nodes = "[up] a = MatMul(x, w)  [soft] b = Softmax(a)  [log] y = Log(b)"
    model = parsed(f"(float[6, 40] x) => (y) {{ {nodes} }}", w=normal(40, 30, scale=0.2))

    def verdicts():
        report = check(model, planted("log", "element"), diagnosis_time=0)
        assert ("log",) in accused(report)
        return {
            r.case: (r.outcome, r.elements, r.digest, r.accuracy and r.accuracy.worst.index) for r in report.results
        }

    uncut = verdicts()
    monkeypatch.setattr("opconform.sources.model.slabs._SLAB_ELEMENTS", 100)
    assert verdicts() == uncut
