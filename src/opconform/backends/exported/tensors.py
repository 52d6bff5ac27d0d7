"""Tensors as ONNX's `.pb` files."""

from pathlib import Path

import numpy as np
from onnx import TensorProto

from opconform import dtypes
from opconform.adapter import STRING, Array, dtype_name, packed, packed_size
from opconform.backends.observation import Output
from opconform.graph.attributes import tensor_from_proto, tensor_proto
from opconform.graph.digest import little_endian
from opconform.graph.value_types import element_type
from opconform.text import shorten

_FILE_BYTES = 2**29


class Unreadable(Exception):
    """The file holds no tensor. The message completes a sentence that starts with the file's name."""


def tensor_bytes(name: str, array: Array) -> bytes:
    dtype = dtype_name(array)
    if dtype == STRING:
        return bytes(tensor_proto(array, name).SerializeToString())
    data = packed(array).tobytes() if dtype in dtypes.NARROW else little_endian(array)
    tensor = TensorProto(name=name, dims=array.shape, data_type=element_type(dtype), raw_data=data)
    return bytes(tensor.SerializeToString())


def _check_listed_integers(tensor: TensorProto, array: Array) -> None:
    """Narrow types are listed in wider fields, and reading wraps what does not fit, perhaps to the right answer."""
    listed = np.array(tensor.int32_data or tensor.uint64_data)
    name = dtype_name(array)
    stored = array.view(dtypes.bits_type(name)) if name in dtypes.FLOATS else array
    if name in dtypes.NARROW and tensor.HasField("raw_data") and len(tensor.raw_data) != packed_size(name, array.shape):
        raise Unreadable(f"has {len(tensor.raw_data)} bytes, and packed {name} takes {packed_size(name, array.shape)}")
    if dtypes.width(name) in (2, 4):  # each listed number is a packed byte
        stored = listed.astype(np.uint8)[: packed_size(name, array.shape)]
    if listed.size and not tensor.HasField("raw_data") and not np.array_equal(listed, stored.ravel()):
        raise Unreadable(f"lists values that {name} cannot hold")


def read_output(path: Path) -> Output:
    if not path.is_file():
        raise Unreadable("is missing")
    if not 0 < path.stat().st_size <= _FILE_BYTES:
        raise Unreadable(f"is empty, or larger than the limit of {_FILE_BYTES // 2**20} MiB")
    try:
        tensor = TensorProto.FromString(path.read_bytes())
        if tensor.data_location == TensorProto.EXTERNAL or min(tensor.dims, default=0) < 0:
            raise Unreadable("has a negative dimension, or its data in another file")
        array = tensor_from_proto(tensor)
    except Unreadable:
        raise
    except Exception as error:  # protobuf, onnx and numpy each raise their own
        raise Unreadable(f"is not a whole TensorProto ({shorten(str(error), 120)})") from None
    if dtype_name(array) not in dtypes.ALL:
        return Output(dtype_name(array), array.shape, None)
    if dtype_name(array) != STRING:
        _check_listed_integers(tensor, array)
    return Output.of(array)
