"""The tensors of a model, wherever they are stored."""

import math
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from onnx import GraphProto, ModelProto, NodeProto, TensorProto, helper

from opconform import dtypes, limits
from opconform.adapter import Array
from opconform.graph.attributes import tensor_from_proto


def bodies_of(node: NodeProto) -> list[GraphProto]:
    return [body for a in node.attribute for body in ([a.g] if a.HasField("g") else a.graphs)]


def _of_nodes(nodes: Iterable[NodeProto]) -> Iterator[TensorProto]:
    for node in nodes:
        for attribute in node.attribute:
            yield from [attribute.t] if attribute.HasField("t") else attribute.tensors
            if attribute.HasField("sparse_tensor"):
                check_size(attribute.sparse_tensor.values.name, attribute.sparse_tensor.dims)
                yield from (attribute.sparse_tensor.values, attribute.sparse_tensor.indices)
        for body in bodies_of(node):
            yield from _of_graph(body)


def _of_graph(graph: GraphProto) -> Iterator[TensorProto]:
    yield from graph.initializer
    for sparse in graph.sparse_initializer:
        check_size(sparse.values.name, sparse.dims)
        yield from (sparse.values, sparse.indices)
    yield from _of_nodes(graph.node)


def tensors_of(model: ModelProto) -> Iterator[TensorProto]:
    yield from _of_graph(model.graph)
    for function in model.functions:
        yield from _of_nodes(function.node)
        yield from (default.t for default in function.attribute_proto if default.HasField("t"))


def check_size(name: str, shape: Iterable[int], most: int = limits.MODEL_TENSOR_ELEMENTS) -> None:
    sizes = list(shape)
    if min(sizes, default=0) < 0:
        raise ValueError(f"the tensor '{name}' has the shape {sizes}")
    if math.prod(size or 1 for size in sizes) > most:
        raise ValueError(f"the tensor '{name}' has the shape {sizes}, which is past the limit of {most:,} elements")


def is_external(tensor: TensorProto) -> bool:
    return tensor.data_location == TensorProto.EXTERNAL


def external_bytes(tensor: TensorProto, model_file: Path | None) -> Array:
    """Mapped, and not read. Raises ValueError unless they are all there, in the model's own folder."""
    fields = {entry.key: entry.value for entry in tensor.external_data}
    location = fields.get("location", "")
    subject = f"the external data of '{tensor.name}'"
    if model_file is None:
        raise ValueError(f"{subject} is not loaded. Give the model's path")
    # A download cache links each file of a model to a blob in one other folder.
    folders = (model_file.parent.resolve(), model_file.resolve().parent)
    climbs = Path(location).is_absolute() or Path(os.path.normpath(location)).parts[:1] == ("..",)
    if climbs or "\0" in location or not any(map((folders[0] / location).resolve().is_relative_to, folders)):
        raise ValueError(f"{subject} is in '{location}', which is outside the model's folder")
    if not (path := folders[0] / location).is_file():
        raise ValueError(f"{subject} is missing: there is no file '{location}' beside the model")
    if not (fields.get("offset", "0").isdecimal() and fields.get("length", "0").isdecimal()):
        raise ValueError(f"{subject} has an offset or a length that is no number of bytes")
    offset, size = int(fields.get("offset", 0)), path.stat().st_size
    length = int(fields.get("length", max(size - offset, 0)))
    if offset + length > size:
        raise ValueError(f"{subject} is missing: '{location}' has {size:,} bytes, and {offset + length:,} are needed")
    return np.asarray(np.memmap(path, np.uint8, "r", offset, length)) if length else np.zeros(0, np.uint8)


def load_into(tensor: TensorProto, model_file: Path | None) -> None:
    tensor.raw_data = external_bytes(tensor, model_file).tobytes()
    tensor.ClearField("data_location")
    del tensor.external_data[:]


def array_of(tensor: TensorProto, model_file: Path | None = None) -> Array:
    """Raises ValueError for a damaged one."""
    try:
        dtype = helper.tensor_dtype_to_np_dtype(tensor.data_type)
    except KeyError:
        raise ValueError(f"the tensor '{tensor.name}' has the unknown element type {tensor.data_type}") from None
    if is_external(tensor) and dtype.name in dtypes.USUAL:
        data, needed = external_bytes(tensor, model_file), math.prod(tensor.dims) * dtype.itemsize
        if data.size < needed:
            raise ValueError(f"the external data of '{tensor.name}' has {data.size:,} bytes, and {needed:,} are needed")
        return np.require(data[:needed].view(dtype).reshape(tuple(tensor.dims)), requirements="A")
    if is_external(tensor):
        load_into(tensor, model_file)
    try:
        return tensor_from_proto(tensor)
    except (ValueError, TypeError) as error:
        raise ValueError(f"the data of the tensor '{tensor.name}' does not fit its type or shape: {error}") from None
