"""The value of a node's attribute, to and from ONNX."""

from typing import Any

import numpy as np
from onnx import AttributeProto, SparseTensorProto, TensorProto, helper, numpy_helper

from opconform import strings
from opconform.adapter import Array

ONNX_KINDS = {
    "float": "FLOAT",
    "float32": "FLOAT",
    "floats": "FLOATS",
    "int": "INT",
    "ints": "INTS",
    "bool": "INT",
    "dtype": "INT",
    "string": "STRING",
    "strings": "STRINGS",
    "tensor": "TENSOR",
    "sparse_tensor": "SPARSE_TENSOR",
    "graph": "GRAPH",
    "type": "TYPE_PROTO",
}
"""ONNX's name for each type of attribute that a spec can declare."""


def tensor_proto(array: Array, name: str | None = None) -> TensorProto:
    return numpy_helper.from_array(strings.plain(array), name)


def tensor_from_proto(tensor: TensorProto) -> Array:
    if tensor.data_type != TensorProto.STRING:
        return numpy_helper.to_array(tensor)
    # onnx's own reader refuses bytes that are not UTF-8, and drops a NUL at the end.
    return strings.stored(np.array(list(tensor.string_data), object).reshape(tuple(tensor.dims)))


def _sparse(dense: Array) -> SparseTensorProto:
    """ONNX has two ways to write the places. Each gets its turn: flat indices up to rank 2, and then coordinates."""
    kept = dense != np.zeros((), dense.dtype)
    places = np.flatnonzero(kept) if dense.ndim <= 2 else np.argwhere(kept)
    values, indices = tensor_proto(dense[kept], "values"), numpy_helper.from_array(places.astype(np.int64))
    return helper.make_sparse_tensor(values, indices, dense.shape)


def dense_array(sparse: SparseTensorProto) -> Array:
    values, places = tensor_from_proto(sparse.values), numpy_helper.to_array(sparse.indices)
    dense = np.zeros(tuple(sparse.dims), values.dtype)
    flat = places if places.ndim == 1 else np.ravel_multi_index(tuple(places.T), dense.shape)
    if flat.shape != values.shape or ((flat < 0) | (flat >= dense.size)).any():
        raise ValueError("the indices of its sparse tensor do not fit its values or its shape")
    dense.reshape(-1)[flat] = values
    return dense


def attribute_proto(name: str, kind: str, value: Any) -> AttributeProto:
    if kind in ("tensor", "sparse_tensor"):
        return helper.make_attribute(name, tensor_proto(value) if kind == "tensor" else _sparse(value))
    # An empty list does not show its type.
    listed = getattr(AttributeProto, ONNX_KINDS[kind]) if kind in ("ints", "floats", "strings") else None
    return helper.make_attribute(name, value, attr_type=listed)


def attribute_from_proto(attribute: AttributeProto) -> Any:
    """As a node holds it: a number, text, a tuple of either, or a dense array."""

    def converted(value: Any) -> Any:
        if isinstance(value, TensorProto):
            return tensor_from_proto(value)
        if isinstance(value, SparseTensorProto):
            return dense_array(value)
        if isinstance(value, list):
            return tuple(map(converted, value))
        return value.decode() if isinstance(value, bytes) else value

    return converted(helper.get_attribute_value(attribute))
