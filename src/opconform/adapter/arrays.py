"""Tensors as adapters see them: numpy arrays, with bfloat16 and the narrow dtypes even where numpy lacks them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

NARROW_BITS = {
    **dict.fromkeys(("float8_e4m3fn", "float8_e4m3fnuz", "float8_e5m2", "float8_e5m2fnuz", "float8_e8m0fnu"), 8),
    **dict.fromkeys(("float6_e2m3fn", "float6_e3m2fn"), 6),
    **dict.fromkeys(("float4_e2m1fn", "int4", "uint4"), 4),
    **dict.fromkeys(("int2", "uint2"), 2),
}
"""The narrow dtypes, as ml_dtypes names them, and their widths. In an array, each element is a byte's low bits."""
STRING = "string"
"""The dtype of text. An adapter gets such a tensor as an array of `str` objects."""
_RECORDS = {"bfloat16": "<u2", **dict.fromkeys(NARROW_BITS, "u1")}


@dataclass(frozen=True)
class WithLod:
    """An output together with its sequence offsets, for runtimes that have them."""

    array: Array
    lod: tuple[tuple[int, ...], ...]


@cache
def numpy_dtype(name: str) -> np.dtype[Any]:
    """The dtype for a name. Without ml_dtypes, one that numpy lacks is a record: view it as uint16 or uint8."""
    if name not in _RECORDS:
        return np.dtype(object if name == STRING else name)
    if find_spec("ml_dtypes") is None:
        return np.dtype([(name, _RECORDS[name])])
    import ml_dtypes

    dtype: np.dtype[Any] = np.dtype(getattr(ml_dtypes, name, [(name, _RECORDS[name])]))
    return dtype


@cache
def _name(dtype: np.dtype[Any]) -> str:
    """Empty where the elements decide."""
    if dtype.kind in "OSTU":
        return ""
    fields = dtype.names or ()
    return fields[0] if len(fields) == 1 and fields[0] in (*_RECORDS, STRING) else dtype.name


def dtype_name(array: Array) -> str:
    """The inverse of `numpy_dtype`, for an array."""
    return _name(array.dtype) or (STRING if _holds_texts(array) else array.dtype.name)


def _holds_texts(array: Array) -> bool:
    return array.dtype.kind in "OSTU" and all(isinstance(item, (str, bytes)) for item in array.flat)


def as_texts(array: Array) -> Array | None:
    """Any of numpy's arrays of text or bytes, as `str` objects. None if it holds anything else.

    A byte that is not UTF-8 becomes a surrogate, so it equals no valid text.
    """
    if not _holds_texts(array):
        return None
    texts = [item.decode(errors="surrogateescape") if isinstance(item, bytes) else item for item in array.flat]
    return np.array(list(map(str, texts)), object).reshape(array.shape)


def packed(array: Array) -> Array:
    """The bytes of a narrow array as ONNX stores them: low bits first, no gaps, and zeros to fill the last byte."""
    bits = np.unpackbits(array.reshape(-1, 1).view(np.uint8), 1, NARROW_BITS[dtype_name(array)], "little")
    return np.packbits(bits, bitorder="little")


def packed_size(name: str, shape: Sequence[int]) -> int:
    """In bytes."""
    return -(-math.prod(shape) * NARROW_BITS[name] // 8)


def unpacked(data: bytes, name: str, shape: Sequence[int]) -> Array:
    """The inverse of `packed`. It ignores the bits that fill the last byte."""
    if len(data) != packed_size(name, shape):
        raise ValueError(f"{name}{list(shape)} takes {packed_size(name, shape)} bytes, not {len(data)}")
    count, width = math.prod(shape), NARROW_BITS[name]
    bits = np.unpackbits(np.frombuffer(data, np.uint8), count=count * width, bitorder="little").reshape(count, width)
    return np.packbits(bits, 1, "little").view(numpy_dtype(name)).reshape(shape)
