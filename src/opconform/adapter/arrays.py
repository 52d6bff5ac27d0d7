"""Tensors as adapters see them: numpy arrays, with bfloat16 even where numpy lacks it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class WithLod:
    """An output together with its sequence offsets, for runtimes that have them."""

    array: Array
    lod: tuple[tuple[int, ...], ...]


@cache
def numpy_dtype(name: str) -> np.dtype[Any]:
    """The dtype for a name. Without ml_dtypes, bfloat16 is a 16-bit record: view it as uint16."""
    if name != "bfloat16":
        return np.dtype(name)
    if find_spec("ml_dtypes") is None:
        return np.dtype([("bfloat16", "<u2")])
    import ml_dtypes

    dtype: np.dtype[Any] = np.dtype(ml_dtypes.bfloat16)
    return dtype


@cache
def _name(dtype: np.dtype[Any]) -> str:
    return "bfloat16" if dtype.names == ("bfloat16",) else dtype.name


def dtype_name(array: Array) -> str:
    """The inverse of `numpy_dtype`, for an array."""
    return _name(array.dtype)
