"""Arrays into and out of an infer request."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import openvino

from opconform.adapter import Array, dtype_name, numpy_dtype


def _to_tensor(array: Array) -> Any:
    """It shares the array's memory, so that any write to it is seen."""
    if dtype_name(array) == "bfloat16" and array.size == 0:  # older releases cannot wrap it
        return openvino.Tensor(openvino.Type.bf16, openvino.Shape(array.shape))
    if dtype_name(array) == "bfloat16":
        return openvino.Tensor(array.reshape(-1).view(np.uint16), openvino.Shape(array.shape), openvino.Type.bf16)
    return openvino.Tensor(array, shared_memory=True)


def feed(request: Any, arrays: Iterable[Array], first: int = 0) -> None:
    """By position: where an op is dropped, its input takes the output's name."""
    for place, array in enumerate(arrays, first):
        request.set_input_tensor(place, _to_tensor(array))


def to_array(tensor: Any) -> Array:
    array = np.asarray(tensor.data)
    # numpy has no bfloat16, so OpenVINO labels those bits float16.
    return array.view(numpy_dtype("bfloat16")) if tensor.element_type == openvino.Type.bf16 else array


def ones(element_type: Any, shape: Any) -> Any:
    tensor = openvino.Tensor(element_type, shape)
    if tensor.size:
        to_array(tensor)[...] = 1
    return tensor
