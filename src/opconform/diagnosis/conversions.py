"""What a backend may do to a value on its way: convert it, saturate it, flush it or chop it."""

import numpy as np

from opconform import dtypes
from opconform.adapter import Array, dtype_name
from opconform.spec import numbers

WHOLE_IN_FLOAT32 = 2**24
"""It holds every integer up to this."""


def converted(array: Array, dtype: str) -> Array:
    """As C converts: floats round, and integers wrap."""
    if dtype_name(array) in dtypes.NARROW:  # numpy cannot cast between every pair of them
        array = numbers.widen(array)
    return array.astype(dtypes.storage(dtype))


def saturated(array: Array, dtype: str) -> Array:
    low, high = dtypes.finite_range(dtype)
    own_low, own_high = dtypes.finite_range(dtype_name(array))
    if dtype_name(array) in dtypes.FLOATS or dtype in dtypes.FLOATS:
        return converted(np.clip(array.astype(np.float64), low, high), dtype)
    return converted(np.clip(array, max(low, own_low), min(high, own_high)), dtype)


def as_int32_on_x86(values: Array) -> Array:
    """Its instruction gives the lowest integer for any float that does not fit."""
    return np.where(np.abs(values) < 2**31, values, -(2**31)).astype(np.int32)


def is_subnormal(values: Array, dtype: str) -> Array:
    return np.asarray((values != 0) & (np.abs(values) < float(dtypes.float_info(dtype).smallest_normal)))


def flushed(array: Array) -> Array:
    if (dtype := dtype_name(array)) not in dtypes.FLOATS:
        return array
    return np.where(is_subnormal(numbers.widen(array), dtype), np.zeros((), array.dtype), array)


def same(first: Array, second: Array) -> Array:
    """For arrays of one dtype."""
    return np.asarray((first == second) | ((first != first) & (second != second)))


def survives(actual: Array, dtype: str) -> Array:
    """Where a value can have come out of the dtype. An overflowing conversion to an integer gives a limit."""
    own = dtype_name(actual)
    survives = same(converted(converted(actual, dtype), own), actual)
    if own in dtypes.INTEGERS and dtype in dtypes.FLOATS:
        survives |= np.isin(actual, np.array(dtypes.finite_range(own), actual.dtype))
    return survives


def toward_zero(values: Array, dtype: str) -> Array:
    """Widened values in a float dtype, with the digits that it cannot hold cut off."""
    nearest = numbers.narrow(values, dtype)
    went_up = np.abs(numbers.widen(nearest)) > np.abs(numbers.as_float(values))
    bits = dtypes.bits_type(dtype)
    return np.asarray(nearest.view(bits) - went_up, bits).view(nearest.dtype)
