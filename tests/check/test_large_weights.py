"""Large weights take shorter ways than small ones, and arrive the same."""

import io

import ml_dtypes
import numpy as np

from opconform.adapter import Constant, Node, Program, Value
from opconform.graph.onnx_model import onnx_bytes, to_onnx
from opconform.spec.library import Library
from opconform.worker import wire
from support.models import normal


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
