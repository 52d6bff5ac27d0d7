"""What the ONNX frontend made of a program, and which of those may share a compiled model."""

import math
from collections.abc import Hashable
from functools import cached_property
from typing import Any

from opconform.adapter import Program

# Elementwise ops and reductions. They keep no state, and compute on any values without harm. None of them makes the
# plugin treat the whole model in another way, as a convolution, a matrix product or a quantisation does.
_ELEMENTWISE = """
    Abs Acos Acosh Add And Asin Asinh Atan Atanh BitShift BitwiseAnd BitwiseNot BitwiseOr BitwiseXor Cast CastLike Ceil
    Celu Clip Cos Cosh Div Elu Equal Erf Exp Floor Gelu Greater GreaterOrEqual HardSigmoid HardSwish Identity IsInf
    IsNaN LeakyRelu Less LessOrEqual Log Max Mean Min Mish Mod Mul Neg Not Or PRelu Pow Print Reciprocal Relu Round Selu
    Shrink Sigmoid Sign Sin Sinh Softplus Softsign Sqrt Sub Sum Swish Tan Tanh ThresholdedRelu Where Xor
"""
_REDUCTIONS = """
    ArgMax ArgMin Hardmax LogSoftmax ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin
    ReduceProd ReduceSum ReduceSumSquare Softmax
"""
_PLAIN_OPS = frozenset((_ELEMENTWISE + _REDUCTIONS).split())
_MOST_BYTES = 2**16


def is_plain(program: Program) -> bool:
    """Small, of fixed shapes, and made only of those ops."""
    is_small = 0 < len(program.onnx) <= _MOST_BYTES and bool(program.nodes)
    return is_small and not program.dimensions and all(node.op in _PLAIN_OPS for node in program.nodes)


class Converted:
    """Two are equal if they differ in nothing but names, as those of an op's versions often do."""

    def __init__(self, model: Any) -> None:
        self.model = model
        self.is_static = not model.is_dynamic()
        nodes = model.get_ordered_ops()
        places = {node.get_instance_id(): place for place, node in enumerate(nodes)}
        described, ops = [], set()
        for node in nodes:
            info = node.get_type_info()
            op = (info.name, info.version_id)
            sources = [(places[value.get_node().get_instance_id()], value.get_index()) for value in node.input_values()]
            data = node.data.tobytes() if info.name == "Constant" else b""
            # `repr` tells -0.0 from 0.0, and takes NaN as itself.
            described.append((op, repr(node.get_attributes()), *node.rt_info, *sources, data))
            ops.add(op)
        ports = [places[node.get_instance_id()] for node in (*model.get_parameters(), *model.get_results())]
        self._identity = (*described, *ports)
        first_type = [parameter.get_element_type().to_string() for parameter in model.get_parameters()[:1]]
        self.kind: Hashable = (frozenset(op for op in ops if op[0] != "Constant"), *first_type)
        """The ops that it computes, and the type of its data."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Converted) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @cached_property
    def elements(self) -> int:
        return sum(math.prod(port.get_shape()) for port in (*self.model.inputs, *self.model.outputs))
