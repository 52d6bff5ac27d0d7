"""Kernels that say where each element of a result lies in the flattened input.

They read only shapes and parameters, so the data that a spec then takes from those places may be intervals.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from opconform.adapter import Array
from opconform.spec.operators import Operand
from opconform.spec.primitives import as_list, bounded, integers


def _strides(sizes: Sequence[int]) -> list[int]:
    return [math.prod(sizes[axis + 1 :]) for axis in range(len(sizes))]


def _flattened(sizes: Sequence[int], places_by_axis: Sequence[Array]) -> Array:
    """Every combination of one place on each axis, as a place in the flattened tensor."""
    flat = np.zeros((), np.int64)
    for places, stride in zip(places_by_axis, _strides(sizes), strict=True):
        flat = flat[..., None] + places * stride
    return flat


def flat_strides(shape: Operand) -> Array:
    """How far apart the neighbours along each axis lie in the flattened tensor."""
    return as_list(_strides(integers(shape)))


def strided_places(shape: Operand, starts: Operand, steps: Operand, counts: Operand) -> Array:
    """The flat places of a block that has, along each axis, `count` elements from `start` on, `step` apart."""
    # A step that is never taken may be too large to multiply.
    places = [
        start + np.arange(count) * (step if count > 1 else 0)
        for start, step, count in zip(integers(starts), integers(steps), bounded(integers(counts)), strict=True)
    ]
    return _flattened(integers(shape), places)


def _folded_back(places: Array, length: int, mode: Operand) -> Array:
    """For places before, within and after an axis, the element that each repeats."""
    if mode == "wrap":
        return places % max(length, 1)
    if mode == "reflect":
        period = max(2 * (length - 1), 1)
        return np.asarray(np.minimum(places % period, -places % period))
    return np.clip(places, 0, max(length - 1, 0))


def padded_places(shape: Operand, before: Operand, after: Operand, mode: Operand) -> Array:
    """The flat place that each element of a padded tensor repeats. A negative pad removes elements afterwards.

    In the mode `constant`, the padding has the place just past the last element.
    """
    if mode not in ("constant", "reflect", "edge", "wrap"):
        raise ValueError(f"the mode is constant, reflect, edge or wrap, not '{mode}'")
    axes = list(zip(integers(before), sizes := integers(shape), integers(after), strict=True))
    bounded([sum(parts) for parts in axes])
    places = [np.arange(-first, length + last) for first, length, last in axes]
    within = [_folded_back(along, length, mode) for along, length in zip(places, sizes, strict=True)]
    flat = _flattened(sizes, within)
    if mode == "constant":
        for axis, (along, nearest, length) in enumerate(zip(places, within, sizes, strict=True)):
            np.moveaxis(flat, axis, 0)[(along != nearest) | (length == 0)] = math.prod(sizes)
    return flat


KERNELS: dict[str, Callable[..., Operand]] = {
    "flat_strides": flat_strides,
    "strided_places": strided_places,
    "padded_places": padded_places,
}
