"""Messages between the engine and a worker: two lengths, JSON, then the raw bytes that it points into."""

from __future__ import annotations

import dataclasses
import json
import math
import struct
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np

from opconform.adapter import Array, Constant, Gradient, Node, Port, Program, Subgraph, Value, dtype_name, numpy_dtype

_LENGTHS = struct.Struct("<QQ")
_LARGE = 2**12
_HUGE = 2**20  # bytes, which are not worth a copy
# The names of values are keys too, and may be any text. No text holds half of a surrogate pair.
_ARRAY, _BYTES, _TEXTS = "\ud800array", "\ud800bytes", "\ud800texts"


def encode(message: Any) -> bytes:
    return b"".join(pieces(message))


def pieces(message: Any, convert: Callable[[Array], Array] = np.asarray) -> list[Any]:
    """Buffers to send one after another. `convert` gives each array as a worker holds it."""
    blobs: list[Any] = []
    size = 0

    def refer(item: Any) -> Any:
        nonlocal size
        if type(item) is Program:
            return _program_fields(item)
        if isinstance(item, np.ndarray):
            if (item := convert(item)).dtype == object:
                return {_TEXTS: [item.ravel().tolist(), item.shape]}
            # A large array is copied at most once, by a join.
            blob: Any = item.tobytes() if item.size < _LARGE else item.ravel().view(np.uint8).data
            reference = {_ARRAY: [size, dtype_name(item), item.shape]}
        elif isinstance(item, bytes):
            blob, reference = item, {_BYTES: [size, len(item)]}
        elif dataclasses.is_dataclass(item):
            return vars(item)
        else:
            raise TypeError(f"a {type(item).__name__} cannot be sent")
        # Padding keeps the next array aligned.
        blobs.extend((blob, bytes(-len(blob) % 8)))
        size += len(blob) + len(blobs[-1])
        return reference

    header = json.dumps(message, default=refer, check_circular=False).encode()
    parts = [_LENGTHS.pack(len(header), size), header, *blobs]
    if size < _HUGE:
        return [b"".join(parts)]
    groups = groupby(parts, lambda part: len(part) >= _HUGE)
    return [piece for is_huge, group in groups for piece in (group if is_huge else [b"".join(group)])]


def starts_with_a_message(data: bytearray) -> bool:
    return len(data) >= _LENGTHS.size and len(data) >= _LENGTHS.size + sum(_LENGTHS.unpack_from(data))


def receive(read: Callable[[int], Any], convert: Callable[[Array], Array] = np.asarray) -> Any:
    """The next message. `read` returns exactly the bytes asked for, or raises. `convert` gets each array of texts."""
    header_size, body_size = _LENGTHS.unpack(read(_LENGTHS.size))
    header, body = read(header_size), read(body_size)

    def resolve(item: dict[str, Any]) -> Any:
        if len(item) != 1:
            return item
        if _ARRAY in item:
            offset, dtype, shape = item[_ARRAY]
            array = np.frombuffer(body, numpy_dtype(dtype), math.prod(shape), offset).reshape(shape)
            return array.copy() if body_size > 256 * max(array.nbytes, _HUGE) else array  # or it would keep all of that
        if _TEXTS in item:
            texts, shape = item[_TEXTS]
            return convert(np.array(texts, object).reshape(shape))
        if _BYTES in item:
            offset, size = item[_BYTES]
            return bytes(memoryview(body)[offset : offset + size])
        return item

    return json.loads(str(header, "utf-8"), object_hook=resolve)


def stacked(arrays: Sequence[Array]) -> Array | Sequence[Array]:
    """Arrays of one kind as one, bit for bit: a case may have dozens of tiny runs, and each array costs a header."""
    first = arrays[0]
    if len(arrays) == 1 or any(array.shape != first.shape or array.dtype != first.dtype for array in arrays):
        return arrays
    if first.dtype == object:
        return np.stack(arrays)
    joined = b"".join([array.tobytes() for array in arrays])
    return np.frombuffer(joined, first.dtype).reshape(len(arrays), *first.shape)


def unstacked(arrays: Array | Sequence[Array]) -> Sequence[Array]:
    return [arrays[place, ...] for place in range(len(arrays))] if isinstance(arrays, np.ndarray) else arrays


@lru_cache(maxsize=1024)
def _value_text(value: Value) -> str:
    """Most cases have the inputs and outputs of an earlier one. As text, each is written once and read once."""
    return json.dumps(vars(value))


@lru_cache(maxsize=1024)
def _value(text: str) -> Value:
    fields = json.loads(text)
    return Value(**{**fields, "shape": tuple(fields["shape"]), "lod": tuple(map(tuple, fields["lod"]))})


def _program_fields(program: Program) -> dict[str, Any]:
    return {
        **vars(program),
        "inputs": list(map(_value_text, program.inputs)),
        "outputs": list(map(_value_text, program.outputs)),
        "constants": list(map(vars, program.constants)),
        "nodes": list(map(vars, program.nodes)),
    }


def _port(fields: dict[str, Any]) -> Port:
    return Port(fields["name"], fields["type"], None if fields["shape"] is None else tuple(fields["shape"]))


def _constant(fields: dict[str, Any]) -> Constant:
    array = fields["array"]
    return Constant(**{**fields, "array": array if array.nbytes >= _HUGE and array.flags.writeable else array.copy()})


def _attribute(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if "nodes" not in value:
        return _port(value)
    inputs, outputs = (tuple(map(_port, value[side])) for side in ("inputs", "outputs"))
    return Subgraph(inputs, tuple(map(_constant, value["constants"])), tuple(map(_node, value["nodes"])), outputs)


def _node(fields: dict[str, Any]) -> Node:
    return Node(**{**fields, "attributes": {name: _attribute(value) for name, value in fields["attributes"].items()}})


def program_from(fields: dict[str, Any]) -> Program:
    rebuilt = {
        "inputs": tuple(map(_value, fields["inputs"])),
        "outputs": tuple(map(_value, fields["outputs"])),
        "constants": tuple(map(_constant, fields["constants"])),
        "nodes": tuple(map(_node, fields["nodes"])),
        "dimensions": {name: tuple(sizes) for name, sizes in fields["dimensions"].items()},
        "rewrites_off": tuple(fields["rewrites_off"]),
        "gradient": fields["gradient"] and Gradient(**fields["gradient"]),
    }
    return Program(**{**fields, **rebuilt})
