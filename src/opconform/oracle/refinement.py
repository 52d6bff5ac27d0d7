"""float64 results of approximate ops, from mpmath. That is slow, so each distinct row of inputs is computed once."""

import math
import zlib
from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from opconform.adapter import Array
from opconform.spec import numbers, reals

_KEPT_ROWS = 2**17

Compute = Callable[[Callable[[Array], Array]], Array]
"""Evaluates the result, given a function that takes the wanted rows from an operand or a mask."""


@lru_cache(maxsize=32)
def _memory(_question: Hashable) -> dict[bytes, bytes]:
    return {}


def _rows(matrix: Array) -> list[bytes]:
    matrix = np.ascontiguousarray(matrix)
    return matrix.view(f"V{matrix.shape[1] * matrix.itemsize}").ravel().tolist()  # type: ignore[no-any-return]


def _rest(value: Any, nearest: float, ulp: float) -> float:
    """(value - nearest) / ulp. In integers, because mpmath's own arithmetic would cost as much as the op."""
    if type(value) is not reals.mp().mpf or not math.isfinite(nearest):
        return 0.0
    negative, mantissa, exponent, _ = value._mpf_
    shift = math.frexp(ulp)[1] - 1 - exponent
    return (
        float((int(-mantissa if negative else mantissa) - (int(nearest / ulp) << shift)) / (1 << shift))
        if shift > 0
        else 0.0
    )


def _split(values: Array) -> Array:
    """Side by side: the nearest float64s, and the rest in ULPs."""
    nearest = numbers.as_float(values)
    rest = numbers.each(_rest, values, nearest, numbers.ulp(nearest, "float64"))
    return np.hstack([nearest, numbers.as_float(rest)])


def refine(
    question: Hashable,
    operands: list[Array],
    masks: Mapping[str, Array],
    compute: Compute,
    shape: tuple[int, ...],
    folded: bool,
) -> tuple[Array, Array]:
    """The nearest float64 results, of this shape, and what is left of each in ULPs.

    `question` stands for everything that the result depends on besides the operands and the readings' masks.
    A row is one element of each operand, or if `folded`, all along their last axis.
    """
    leading, width = (shape[:-1], shape[-1]) if folded else (shape, 1)

    def matrix(array: Array) -> Array:
        columns = array.shape[-1] if folded and array.ndim else 1
        return numbers.broadcast(array, (*leading, columns) if folded else leading).reshape(-1, columns)

    columns = [matrix(array if array.itemsize == 8 else array.astype(np.int64)).view(np.int64) for array in operands]
    # A reading marks only the rows that it changes, so the others are shared by all readings.
    tags = sum((mask * zlib.crc32(name.encode()) for name, mask in masks.items()), np.asarray(0))
    keys = _rows(np.hstack([*columns, matrix(np.asarray(tags))]))
    memory = _memory((question, width, *(column.shape[1] for column in columns)))
    known = {key: memory.get(key) for key in set(keys)}
    if missing := {key: row for row, key in enumerate(keys) if known[key] is None}:
        wanted = np.fromiter(missing.values(), np.intp)

        def take(array: Array) -> Array:
            return array if array.ndim == 0 else matrix(array)[wanted]

        with reals.precisely():
            found = dict(zip(missing, _rows(_split(np.broadcast_to(compute(take), (len(wanted), width)))), strict=True))
        if len(memory) > _KEPT_ROWS:
            memory.clear()
        memory.update(found)
        known.update(found)
    both = np.frombuffer(b"".join([known[key] or b"" for key in keys])).reshape(-1, 2 * width)
    return both[:, :width].reshape(shape), both[:, width:].reshape(shape)
