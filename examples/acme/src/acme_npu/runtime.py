"""Stands in for a vendor's runtime. Like a real one, it lacks some ops, dtypes, opsets and shapes."""

from collections.abc import Callable
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Array = NDArray[Any]
DTYPES = (TensorProto.FLOAT16, TensorProto.FLOAT, TensorProto.INT8, TensorProto.INT32)
OLDEST_OPSET = 10
VERSION = "1.0"


class CannotCompile(Exception):
    pass


def clip(x: Array, low: Array | None = None, high: Array | None = None) -> Array:
    raised = x if low is None else np.where(x < low, low, x)
    return raised if high is None else np.where(raised > high, high, raised)


def thresholded_relu(x: Array, alpha: float = 1.0) -> Array:
    return np.where(x.astype(np.float32) > np.float32(alpha), x, np.zeros_like(x))


KERNELS: dict[str, Callable[..., Array]] = {
    "Cast": lambda x, to: x.astype(helper.tensor_dtype_to_np_dtype(to)),
    "Clip": clip,
    "Constant": lambda value: numpy_helper.to_array(value),
    "Identity": np.copy,
    "Relu": lambda x: np.maximum(x, np.zeros_like(x)),
    "ThresholdedRelu": thresholded_relu,
}


class Model:
    def __init__(self, serialised: bytes) -> None:
        model = onnx.load_from_string(serialised)
        self.graph = model.graph
        if model.opset_import[0].version < OLDEST_OPSET:
            raise CannotCompile(f"opsets before {OLDEST_OPSET} are not supported")
        for node in self.graph.node:
            if node.op_type not in KERNELS:
                raise CannotCompile(f"there is no kernel for {node.op_type}")
        for tensor in (value.type.tensor_type for value in (*self.graph.input, *self.graph.output)):
            if tensor.elem_type not in DTYPES:
                raise CannotCompile(f"{helper.tensor_dtype_to_np_dtype(tensor.elem_type)} is not supported")
            if len(tensor.shape.dim) > 6:
                raise CannotCompile("a tensor may have at most 6 dimensions")

    def run(self, inputs: dict[str, Array]) -> list[Array]:
        values = {tensor.name: numpy_helper.to_array(tensor) for tensor in self.graph.initializer} | inputs
        for node in self.graph.node:
            attributes = {each.name: helper.get_attribute_value(each) for each in node.attribute}
            values[node.output[0]] = KERNELS[node.op_type](*map(values.get, node.input), **attributes)
        return [values[output.name] for output in self.graph.output]
