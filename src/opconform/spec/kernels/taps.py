"""Kernels that say which elements of an image a window reads. Each such element is a *tap*.

A tap is an index into the flattened image, or -1 where there is no element. A result's taps lie along the last axis.
"""

from collections.abc import Callable, Sequence

import numpy as np

from opconform.adapter import Array
from opconform.spec.operators import Operand
from opconform.spec.primitives import bounded, integers


def _flattened(by_axis: Sequence[Array], lengths: Sequence[int]) -> Array:
    """From each axis's indices as [place, tap], the flat ones as [*places, tap]."""
    places = [len(indices) for indices in by_axis]
    flat, inside = np.zeros((1, 1), np.int64), np.ones((1, 1), bool)
    for indices, length in zip(by_axis, lengths, strict=True):
        shape, own = bounded([len(flat) * len(indices), flat.shape[1] * indices.shape[1]]), indices[None, :, None]
        flat = (flat[:, None, :, None] * length + own).reshape(shape)
        inside = (inside[:, None, :, None] & (own >= 0) & (own < length)).reshape(shape)
    return np.where(inside, flat, -1).reshape(*places, flat.shape[1])


def _column(count: int, width: int) -> Array:
    return np.arange(bounded([count, width])[0])[:, None]


def window_taps(
    sizes: Operand, places: Operand, kernel: Operand, strides: Operand, dilations: Operand, begins: Operand
) -> Array:
    """For each place of a window, the elements under it. `begins` is the padding before each axis."""
    axes = zip(*map(integers, (places, kernel, strides, dilations, begins)), strict=True)
    by_axis = [_column(count, width) * step + np.arange(width) * gap - begin for count, width, step, gap, begin in axes]
    return _flattened(by_axis, integers(sizes))


def window_origins(
    sizes: Operand, places: Operand, kernel: Operand, strides: Operand, dilations: Operand, begins: Operand
) -> Array:
    """The reverse: for each element and each position in the kernel, the place of the window that has it there."""
    by_axis = []
    for size, width, step, gap, begin in zip(*map(integers, (sizes, kernel, strides, dilations, begins)), strict=True):
        starts = _column(size, width) + begin - np.arange(width) * gap
        by_axis.append(np.where(starts % step == 0, starts // step, -1))
    return _flattened(by_axis, integers(places))


def window_points(places: Operand, kernel: Operand, strides: Operand, dilations: Operand, begins: Operand) -> Array:
    """The coordinates of the taps, outside the image too, as [place, tap, axis]."""
    bounded([*integers(places), *integers(kernel)])
    place, tap = (np.indices(shape).reshape(len(shape), -1).T for shape in (integers(places), integers(kernel)))
    return np.asarray(place[:, None] * integers(strides) + tap * integers(dilations) - integers(begins))


KERNELS: dict[str, Callable[..., Operand]] = {
    "window_taps": window_taps,
    "window_origins": window_origins,
    "window_points": window_points,
}
