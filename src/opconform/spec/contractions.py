"""Folds for sums of products, and for what rounding can do to a long sum. docs/accuracy.md explains the latter."""

import math
from collections.abc import Callable

import numpy as np

from opconform.adapter import Array
from opconform.spec import numbers, reals
from opconform.spec.folds import FOLDS, slices
from opconform.spec.operators import OPERATORS, Operand, tensor
from opconform.spec.primitives import bounded

_TERMS_AT_ONCE = 2**18
_WIDENED_AT_ONCE = 2**20
_SHORT_SLICE = 64


def _paired(a: Operand, b: Operand) -> tuple[Array, Array]:
    """With one rank, and one length along the last axis."""
    left, right = tensor(a), tensor(b)
    shape = np.broadcast_shapes(slices(left).shape, right.shape)
    bounded(shape[:-1])

    def extended(array: Array) -> Array:
        array = array.reshape((1,) * (len(shape) - array.ndim) + array.shape)
        return numbers.broadcast(array, (*array.shape[:-1], shape[-1]))

    return extended(left), extended(right)


def _rows_by_rows(left: Array, right: Array, working: type) -> Array:
    """For stacks of matrices. The larger is converted to the working type a block at a time."""
    if left.size < right.size:
        return _rows_by_rows(right, left, working).transpose(0, 2, 1)
    columns: Array = right.astype(working, copy=False).transpose(0, 2, 1)
    if left.dtype == working or left.size <= _WIDENED_AT_ONCE:
        return np.asarray(left.astype(working, copy=False) @ columns)
    rows = max(left.shape[1] * _WIDENED_AT_ONCE // left.size, 1)
    starts = range(0, left.shape[1], rows)
    return np.concatenate([left[:, start : start + rows].astype(working) @ columns for start in starts], 1)


def _matrix_product(left: Array, right: Array, working: type = np.float64) -> Array:
    """The sums of products along the last axis, as one product of matrices, so that no term is ever stored."""
    shape = np.broadcast_shapes(left.shape[:-1], right.shape[:-1])
    axes = range(len(shape))
    shared = [axis for axis in axes if left.shape[axis] == right.shape[axis]]
    rows = [axis for axis in axes if axis not in shared and right.shape[axis] == 1]
    columns = [axis for axis in axes if axis not in shared + rows]
    order = shared + rows + columns

    def matrices(array: Array, own: list[int]) -> Array:
        sizes = [math.prod(shape[axis] for axis in group) for group in (shared, own)]
        return array.transpose(*order, -1).reshape(*sizes, array.shape[-1])

    product = _rows_by_rows(matrices(left, rows), matrices(right, columns), working)
    restored = product.reshape([shape[axis] for axis in order]).transpose(np.argsort(order).astype(int).tolist())
    return np.asarray(restored[..., None], order="C")


def _special_sums(left: Array, right: Array) -> Array:
    """What the terms that are not finite add up to: an infinity, NaN, or 0 where there is none."""

    def occurs(*pairs: tuple[Array, Array]) -> Array:
        return np.asarray(sum(_matrix_product(a, b, np.float32) for a, b in pairs) > 0)

    def infinite(a: Array, b: Array) -> Array:
        """Some product is plus infinity."""
        return occurs((a == np.inf, b > 0), (a == -np.inf, b < 0), (a > 0, b == np.inf), (a < 0, b == -np.inf))

    invalid = occurs((np.isinf(left), right == 0), (left == 0, np.isinf(right)))
    invalid = invalid | np.isnan(left).any(-1, keepdims=True) | np.isnan(right).any(-1, keepdims=True)
    total = np.where(infinite(left, right), np.inf, 0.0) - np.where(infinite(-left, right), np.inf, 0.0)
    return np.where(invalid, np.nan, total)


def finite_contract(a: Array, b: Array) -> Array:
    """`contract` for floats that are known to be finite."""
    return _matrix_product(*_paired(a, b))


def contract(a: Operand, b: Operand) -> Array:
    """`sum(a * b)`."""
    left, right = _paired(a, b)
    if reals.is_precise():
        return tensor(FOLDS["sum"](OPERATORS["*"](left, right)))
    if numbers.is_integral(left) and numbers.is_integral(right):
        largest = numbers.magnitude(left) * numbers.magnitude(right) * left.shape[-1]
        if largest >= 2**53:
            return numbers.compact(_matrix_product(left, right, object))
        exact = np.float32 if 0 < largest < 2**24 else np.float64
        return _matrix_product(left, right, exact).astype(np.int64)
    left, right = (array if array.dtype.kind == "f" else numbers.as_float(array) for array in (left, right))
    if np.isfinite(left).all() and np.isfinite(right).all():
        return _matrix_product(left, right)
    # Apart, since a BLAS may skip a zero, and so miss that zero times infinity is NaN.
    special = _special_sums(left, right)
    finite = _matrix_product(np.where(np.isfinite(left), left, 0.0), np.where(np.isfinite(right), right, 0.0))
    return np.where(special == 0, finite, special)


def _drift_of_rows(terms: Array) -> Array:
    """A float32 total is a multiple of its ULP, so adding a term rounds that term to such a multiple."""
    spacing = numbers.ulp(np.abs(terms).sum(-1, keepdims=True), "float32")
    drift = np.zeros_like(spacing)
    # Totals much smaller than the mass round finely enough not to matter.
    for _ in range(terms.shape[-1].bit_length() // 2 + 1):
        drift = np.fmax(drift, np.abs((np.rint(terms / spacing) * spacing - terms).sum(-1, keepdims=True)))
        spacing = spacing / 2
    return drift


def _drift(a: Operand, b: Operand) -> Array:
    left, right = np.broadcast_arrays(*(array[None] for array in _paired(a, b)))
    drift = np.empty((*left.shape[:-1], 1))
    rows = max(_TERMS_AT_ONCE // max(left.shape[-1], 1), 1)
    for start in range(0, drift.size, rows):
        places = np.unravel_index(np.arange(start, min(start + rows, drift.size)), left.shape[:-1])
        drift[places] = _drift_of_rows(numbers.as_float(left[places]) * numbers.as_float(right[places]))
    return np.asarray(drift[0])


def _largest_run(terms: Array, stride: int) -> Array:
    """For each row, the greatest sum of consecutive terms that are `stride` apart."""
    lanes = np.pad(terms, [(0, 0), (stride, -terms.shape[-1] % stride)]).reshape(len(terms), -1, stride)
    totals = lanes.cumsum(1)
    return np.asarray((totals - np.minimum.accumulate(totals, 1)).max((1, 2)))


def _may_exceed(x: Operand, limit: Operand) -> Array:
    terms, ceiling = numbers.as_float(slices(x)), float(tensor(limit))
    exceeds = np.asarray(np.maximum(terms, 0).sum(-1) > ceiling)
    if terms.shape[-1] > _SHORT_SLICE and exceeds.any():
        strides = [*range(1, 9), *(2**power for power in range(4, terms.shape[-1].bit_length()))]
        doubtful = exceeds.copy()
        for stride in strides:
            if doubtful.any():
                doubtful[doubtful] = ~(_largest_run(terms[doubtful], stride) > ceiling / 2)
        exceeds = np.asarray(exceeds & ~doubtful)
    return exceeds[..., None]


CONTRACTIONS: dict[str, Callable[..., Operand]] = {"contract": contract, "drift": _drift, "may_exceed": _may_exceed}
