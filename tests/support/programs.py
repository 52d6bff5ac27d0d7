"""Cases built node by node, for names and versions that ONNX text cannot spell."""

import numpy as np

from opconform.adapter import Constant, Node, Program, Value
from opconform.graph.case import Case
from opconform.spec.library import Library

OPSET = 22


def node(op, inputs, outputs, version=None, types=None, **attributes):
    """`outputs` may be the name of `y` alone."""
    outputs = {"y": outputs} if isinstance(outputs, str) else outputs
    return Node(op, version or Library()[op].version_at(OPSET), inputs, outputs, attributes, types or {"T": "float32"})


def graph(nodes, fed, constants, shapes, tested=None, dtype="float32"):
    """`shapes` holds the shape of each output."""
    program = Program(
        OPSET,
        inputs=tuple(Value(name, array.dtype.name, array.shape) for name, array in fed.items()),
        constants=tuple(Constant(name, np.asarray(array)) for name, array in constants.items()),
        nodes=tuple(nodes),
        outputs=tuple(Value(name, dtype, shape) for name, shape in shapes.items()),
    )
    return Case("graph", nodes[tested or 0].op, dtype, program, (fed,), tested)


def ramp(*shape):
    """Small whole numbers of both signs, on which sums of products are exact."""
    return (np.arange(np.prod(shape, dtype=int), dtype=np.float32) * 5 % 7 - 3).reshape(shape)
