"""Numbers in TensorRT's dtypes, where numpy may lack bfloat16."""

import numpy as np

from opconform.adapter import Array, dtype_name, numpy_dtype


def scalar(value: float, dtype: str) -> Array:
    if dtype != "bfloat16":
        with np.errstate(over="ignore"):
            return np.array(value, dtype)
    bits = int(np.float32(value).view(np.uint32))
    return np.array((bits + 0x7FFF + (bits >> 16 & 1)) >> 16, np.uint16).view(numpy_dtype(dtype))  # ties to even


def elements(array: Array) -> list[float]:
    flat = array.ravel()
    if dtype_name(array) == "bfloat16":
        flat = (flat.view(np.uint16).astype(np.uint32) << 16).view(np.float32)
    return list(flat.tolist())


def same_in(dtype: str, a: float, b: float) -> bool:
    """Whether the dtype cannot tell two parameters apart, so that they may well give the same results."""
    return elements(scalar(a, dtype)) == elements(scalar(b, dtype)) if "float" in dtype else a == b
