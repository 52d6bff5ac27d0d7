"""Exact numbers for expressions.

Tensors are widened without loss to bool, float64, int64 or uint64. Where none of those can hold both
operands, or the result, elements become Python numbers. A result is rounded once, by `narrow`. A string is its handle.
"""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import numpy as np

from opconform import dtypes, limits, strings
from opconform.adapter import STRING, Array, dtype_name
from opconform.floating_point import is_silent, silently

_EXACT_IN_FLOAT64 = 2**53
_FEW = 32  # elements, which Python searches sooner than numpy starts to
_NUMPY_FLOATS = {name: np.dtype(name) for name in ("float16", "float32", "float64")}


def number(value: float) -> Array:
    """A literal, in the narrowest working type that holds it."""
    if isinstance(value, int) and value.bit_length() > limits.INTEGER_BITS:
        raise OverflowError(f"an integer is past the limit of {limits.INTEGER_BITS} bits")
    return np.asarray(value)


@cache
def _wider(stored: np.dtype[Any]) -> np.dtype[Any] | None:
    """None for a working type."""
    name = dtype_name(np.empty(0, stored))
    if name in ("float64", "int64", "uint64", "bool"):
        return None
    return np.dtype(np.float64 if name in dtypes.FLOATS else np.int64)


def widen(array: Array) -> Array:
    if (wider := _wider(array.dtype)) is None:
        return array
    if is_silent():
        return array.astype(wider)
    with np.errstate(invalid="ignore"):  # signalling NaNs
        return array.astype(wider)


def holds_somewhere(mask: Array) -> bool:
    """`mask.any()`, which takes a microsecond to start."""
    return bool(np.count_nonzero(mask) if mask.ndim else mask)


def holds_everywhere(mask: Array) -> bool:
    return bool(np.count_nonzero(mask) == mask.size if mask.ndim else mask)


def broadcast(array: Array, shape: tuple[int, ...]) -> Array:
    """`np.broadcast_to`, which takes microseconds even for a single number, or for an array of that very shape."""
    if array.shape == shape:
        return array
    if array.ndim or array.dtype.hasobject:
        return np.broadcast_to(array, shape)
    return np.ndarray(shape, array.dtype, array.tobytes(), strides=(0,) * len(shape))


def magnitude(integers: Array) -> int:
    if integers.size == 1:
        return abs(int(integers.item()))
    if integers.size <= _FEW:
        return int(max(map(abs, integers.ravel().tolist()), default=0))
    return max(abs(int(integers.min())), abs(int(integers.max())))


def is_integral(array: Array) -> bool:
    """Whether the elements are integers by type, not merely by value."""
    kind = array.dtype.kind
    return all(isinstance(item, int) for item in array.flat) if kind == "O" else kind != "f"


def align(*arrays: Array) -> tuple[Array, ...]:
    """The arrays in one working type that holds all their values."""
    if len(arrays) == 2 and arrays[0].dtype is arrays[1].dtype:
        return arrays
    kinds = {array.dtype.kind for array in arrays}
    if len(kinds) == 1:
        return arrays
    integers = [array for array in arrays if array.dtype.kind in "iu"]
    common: type = object
    if "O" in kinds:
        pass
    elif "f" in kinds:
        if all(magnitude(array) <= _EXACT_IN_FLOAT64 for array in integers):
            common = np.float64
    elif "u" in kinds and not any((array < 0).any() for array in integers if array.dtype.kind == "i"):
        common = np.uint64
    elif all(magnitude(array) < 2**63 for array in integers):
        common = np.int64
    return tuple([array.astype(common, copy=False) for array in arrays])


def as_float(array: Array) -> Array:
    return array.astype(np.float64, copy=False)


def each(function: Callable[..., Any], *arrays: Array) -> Array:
    """Apply a Python function to elements as Python numbers."""
    python_numbers = [array.astype(object) for array in arrays]
    return np.asarray(np.frompyfunc(function, len(arrays), 1)(*python_numbers), dtype=object)


def whole(value: int) -> Array:
    """One Python integer, as `compact` gives it."""
    return np.asarray(value, np.int64) if abs(value) < 2**63 else compact(np.asarray(value, object))


def compact(integers: Array) -> Array:
    """Python integers, as int64 where they fit."""
    largest = magnitude(integers)
    number(largest)
    return integers.astype(np.int64) if largest < 2**63 else integers


def _to_odd_float(item: float) -> float:
    """An integer as a float64 whose last bit remembers any loss, so that rounding it again is right."""
    if not isinstance(item, int) or abs(item) <= _EXACT_IN_FLOAT64:
        return float(item)
    dropped = abs(item).bit_length() - 53
    kept = abs(item) >> dropped | bool(abs(item) & ((1 << dropped) - 1))
    return math.copysign(math.ldexp(kept, dropped), item)


def _to_odd_floats(integers: Array) -> Array:
    """The same for 64-bit integers. A large one has one bit in place of its last 11, and keeps at least 42 more."""
    size, last = np.abs(integers).astype(np.uint64), np.uint64(2**11 - 1)
    odd = np.where(size > np.uint64(_EXACT_IN_FLOAT64), (size | (size & last) + last) & ~last, size).astype(np.float64)
    return np.where(integers < 0, -odd, odd)


def _to_bfloat16(values: Array) -> Array:
    # ml_dtypes rounds through float32, twice. Rounding to odd first makes the second rounding right.
    single = values.astype(np.float32)
    inexact = np.isfinite(values) & (single != values)
    bits = single.view(np.uint32) - (inexact & (np.abs(single) > np.abs(values)))
    return np.asarray(bits | inexact, np.uint32).view(np.float32).astype(dtypes.storage("bfloat16"))


def _to_narrow_float(values: Array, dtype: str) -> Array:
    """What overflows becomes infinite, or else NaN, or else the greatest value. With no NaN, NaN becomes 0."""
    # Rounded here, since ml_dtypes rounds through float32, twice.
    spacing = ulp(values, dtype)
    rounded = np.rint(values / spacing) * spacing
    if not dtypes.has_nan(dtype):
        rounded = np.clip(np.nan_to_num(rounded), *dtypes.finite_range(dtype))
    return np.asarray(rounded).astype(dtypes.storage(dtype))


def narrow(values: Array, dtype: str) -> Array:
    """Store in a dtype: floats round to nearest even; integers truncate and wrap."""
    if dtype == STRING:
        return values.astype(np.int64).astype(strings.STORAGE)
    if dtype in dtypes.INTEGERS and values.dtype.kind in "biu":
        return values.astype(dtype, copy=False)
    if dtype in _NUMPY_FLOATS and values.dtype == np.float64 and is_silent():
        return values.astype(_NUMPY_FLOATS[dtype], copy=False)
    with silently():
        if dtype == "bool":
            return np.asarray(values != 0, dtype=bool)
        if dtype in dtypes.INTEGERS:
            if values.dtype.kind == "f":
                # Exact throughout: what a float64 has left below 2**64 fits in its 53 bits.
                size = np.fmod(np.abs(np.where(np.isfinite(values), values, 0)), 2.0**64).astype(np.uint64)
                values = np.where(values < 0, np.negative(size), size)
            elif values.dtype.kind == "O" and set(map(type, values.flat)) == {int}:
                values = np.asarray(values & (2**64 - 1), object).astype(np.uint64)
            elif values.dtype.kind == "O":
                finite = each(lambda v: int(v) % 2**64 if isinstance(v, int) or math.isfinite(v) else 0, values)
                values = finite.astype(np.uint64)
            return values.astype(dtype, copy=False)
        if dtype != "float64" and values.dtype.kind == "O":
            values = each(_to_odd_float, values)
        elif dtype != "float64" and values.dtype.kind in "iu" and magnitude(values) > _EXACT_IN_FLOAT64:
            values = _to_odd_floats(values)
        values = as_float(values)
        if dtype in dtypes.NARROW:
            return _to_narrow_float(values, dtype)
        return _to_bfloat16(values) if dtype == "bfloat16" else values.astype(dtype, copy=False)


def same(first: Array, second: Array) -> Array:
    """Equality of working values, where NaN equals NaN and the zeros are equal."""
    first, second = align(first, second)
    if first.dtype.kind in "biu":
        return np.asarray(first == second)
    if holds_everywhere(equal := np.asarray(first == second, dtype=bool)):
        return equal
    return np.asarray(equal | ((first != first) & (second != second)), dtype=bool)


def fits(values: Array, dtype: str) -> Array:
    """Where a dtype can take the value: exactly, or for a float by rounding without overflow."""
    if dtype == STRING:
        return strings.are_handles(values)
    stored = widen(narrow(values, dtype))
    if dtype in dtypes.FLOATS and not dtypes.has_nan(dtype):
        return np.asarray(np.abs(as_float(values)) <= dtypes.finite_range(dtype)[1])
    if dtype in dtypes.FLOATS:
        return np.asarray(np.isfinite(stored) | same(stored, values))
    return same(stored, values)


def ordinal(array: Array) -> Array:
    """Stored floats as int64 that count representable values from zero, so that differences are ULPs."""
    dtype = dtype_name(array)
    bits, sign = array.view(dtypes.bits_type(dtype)).astype(np.int64), dtypes.width(dtype) - 1
    return bits if dtype == dtypes.POWERS_OF_TWO else np.where(bits >> sign, -(bits & (2**sign - 1)), bits)


def from_bits(words: Array, dtype: str) -> Array:
    """The elements that the low bits of these unsigned integers stand for."""
    bits = words.astype(dtypes.bits_type(dtype))
    return np.asarray(bits & (2 ** dtypes.width(dtype) - 1), bits.dtype).view(dtypes.storage(dtype))


@cache
def _binades(dtype: str) -> tuple[float, float, float]:
    """The least and the greatest normal power of two, and the gap above 1."""
    info = dtypes.float_info(dtype)
    return float(info.smallest_normal), 2.0 ** (info.maxexp - 1), float(info.eps)


def ulp(values: Array, dtype: str) -> Array:
    """The gap between a float dtype's values around each float64. At a power of two, the gap above it."""
    least, greatest, epsilon = _binades(dtype)
    power_of_two = np.asarray(np.asarray(values).view(np.uint64) & np.uint64(0x7FF << 52)).view(np.float64)
    power_of_two.clip(least, greatest, power_of_two)
    power_of_two *= epsilon
    return power_of_two


def step(values: Array, dtype: str, count: int) -> Array:
    """The working values `count` representable values above these, in a dtype. It stops at the ends."""
    if dtype not in dtypes.FLOATS:
        low, high = dtypes.finite_range(dtype)
        nearest = each(
            lambda v: min(max(math.floor(min(max(v, low), high)) + count, low), high) if v == v else 0, values
        )
        return widen(narrow(nearest, dtype))
    stored = narrow(values, dtype)
    ends = (-np.inf, np.inf) if dtypes.has_infinity(dtype) else dtypes.finite_range(dtype)
    first, last = ordinal(narrow(np.asarray(ends), dtype))
    moved = np.clip(np.clip(ordinal(stored), first, last) + count, first, last)
    size = widen(np.asarray(np.abs(moved)).astype(dtypes.bits_type(dtype)).view(stored.dtype))
    return np.where(np.isnan(widen(stored)), np.nan, np.where(moved < 0, -size, size))


def decimal(element: Array) -> str:
    """The shortest decimal that names this element in its own dtype, or a string in quotes."""
    if element.dtype.names and element.dtype == strings.STORAGE:
        return strings.quoted(strings.texts_in(element)[0])
    return _decimal(dtype_name(element), element.tobytes())


@lru_cache(maxsize=4096)
def _decimal(name: str, stored: bytes) -> str:
    element = np.frombuffer(stored, dtypes.storage(name))
    value = widen(element).item()
    if name not in dtypes.FLOATS or name in ("float64", *dtypes.NARROW) or not math.isfinite(value):
        return str(value).lower()
    if value.is_integer() and abs(value) < 1e16:
        return repr(value)
    if name != "bfloat16":
        return repr(float(np.format_float_scientific(element.dtype.type(value), unique=True)))
    candidates = np.array([float(f"{value:.{digits}g}") for digits in range(1, 6)])
    return repr(float(candidates[widen(narrow(candidates, name)) == value][0]))
