"""Kernels for the ops that pool regions of interest, which they cut into bins."""

from collections.abc import Callable

import numpy as np

from opconform.adapter import Array
from opconform.spec import numbers
from opconform.spec.operators import Operand, tensor
from opconform.spec.primitives import bounded, integers


def _bin_edges(first: Array, last: Array, bins: int, length: int, rounded: bool) -> tuple[Array, Array]:
    """As [region, bin], the first element of each bin and the one after its last."""
    size = np.maximum(last - first + 1, 1)[:, None]
    whole, rest = np.divmod(np.arange(bins + 1) * size, bins)
    # Unless the size of a bin is a short binary fraction, an edge that is a whole number may be missed.
    missed = rounded & (rest == 0) & (whole > 0) & (size * 2**10 % bins != 0)
    starts, ends = (whole - missed)[:, :-1], (whole + (missed | (rest > 0)))[:, 1:]
    return np.clip(first[:, None] + starts, 0, length), np.clip(first[:, None] + ends, 0, length)


def region_taps(corners: Operand, sizes: Operand, bins: Operand, rounded: Operand) -> Array:
    """The taps of each bin of an image's regions, as [region, row, column, tap]. `corners` are whole: x1, y1, x2, y2.

    A bin has every element that it overlaps. If `rounded`, it also has those that float32 may add at its edges.
    """
    whole = np.clip(np.nan_to_num(numbers.as_float(tensor(corners))), -(2**31), 2**31).astype(np.int64)
    by_axis = []
    for column, count, length in zip((1, 0), integers(bins), integers(sizes), strict=True):
        bounded([len(whole), count])
        starts, ends = _bin_edges(whole[:, column], whole[:, column + 2], count, length, bool(tensor(rounded)))
        indices = starts[..., None] + np.arange(bounded([starts.size, int((ends - starts).max(initial=1))])[1])
        by_axis.append(np.where(indices < ends[..., None], indices, -1))
    rows, columns = by_axis[0][:, :, None, :, None], by_axis[1][:, None, :, None, :]
    shape = bounded([len(whole), *integers(bins), rows.shape[3] * columns.shape[4]])
    return np.where((rows >= 0) & (columns >= 0), rows * integers(sizes)[1] + columns, -1).reshape(shape)


KERNELS: dict[str, Callable[..., Operand]] = {"region_taps": region_taps}
