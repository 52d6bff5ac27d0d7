"""Kernels that sample an image at points which are data. The last axis of `points` has a coordinate for each axis."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from opconform.adapter import Array
from opconform.spec import numbers
from opconform.spec.operators import Operand, tensor
from opconform.spec.primitives import integers
from opconform.spec.sampling import Filter, Taps, table

_PADDINGS = ("zeros", "border", "reflection", "reflection-aligned")
_CUBIC_COEFFICIENT = -0.75  # the prose gives none; this is Resize's default, and that of the node cases
_FAR = 4  # no filter reaches this far


def _reflected(values: Array, length: int, padding: str) -> Array:
    """At the centres of the first and last elements if aligned, or else at their outer edges."""
    low, span = (0.0, length - 1) if padding == "reflection-aligned" else (-0.5, length)
    return np.asarray(low + span - np.abs((values - low) % (2 * span) - span) if span else np.zeros(values.shape))


def _brought_inside(values: Array, length: int, padding: str) -> Array:
    if padding == "zeros":
        return values
    return np.asarray(np.clip(values if padding == "border" else _reflected(values, length, padding), 0, length - 1))


def _padded(taps: Taps, length: int, padding: str) -> Taps:
    if padding == "zeros":
        return taps.within(length)
    return replace(taps, indices=_brought_inside(taps.indices, length, padding).astype(np.int64))


def _axes(points: Operand, doubt: Operand, sizes: Operand, padding: str) -> Iterator[tuple[Array, Array, int]]:
    """A point that is not finite, or whose doubt is over a half, is the spec's to judge."""
    if padding not in _PADDINGS:
        raise ValueError(f"the padding is one of {', '.join(_PADDINGS)}, not '{padding}'")
    every = np.nan_to_num(numbers.as_float(tensor(points)), posinf=0, neginf=0)
    doubts = np.broadcast_to(np.fmin(numbers.as_float(tensor(doubt)), 0.5), every.shape)
    for axis, length in enumerate(integers(sizes)):
        values = every[..., axis]
        near = np.clip(values, -_FAR, length + _FAR) if padding in ("zeros", "border") else values
        yield near, doubts[..., axis], length


def sample_nearest(points: Operand, doubt: Operand, sizes: Operand, padding: Operand) -> Array:
    """The table of taps. The first is the nearest element, or at a tie the one with an even index."""
    by_axis, kind = [], str(padding)
    for values, shift, length in _axes(points, doubt, sizes, kind):
        inside = _brought_inside(values, length, kind)
        chosen, low, high = np.rint(inside), np.rint(inside - shift), np.rint(inside + shift)
        # A reflection can make an even index odd, and nothing says whether it comes before the rounding.
        other = np.where(low != chosen, low, np.where(high != chosen, high, np.rint(values)))
        by_axis.append(_padded(Taps.nearest(chosen, other), length, kind))
    return table(by_axis, integers(sizes))


def sample_filtered(
    points: Operand, doubt: Operand, sizes: Operand, padding: Operand, mode: Operand, roundoff: Operand
) -> Array:
    """The table of taps for the linear or the cubic filter. Each tap is padded."""
    by_axis, kind = [], str(padding)
    weight = Filter(_CUBIC_COEFFICIENT if mode == "cubic" else None)
    for values, shift, length in _axes(points, doubt, sizes, kind):
        if weight == Filter():  # the same weights, on the taps that a backend which moves the point would read
            near = _brought_inside(values, length, kind)
        else:
            near = _reflected(values, length, kind) if kind.startswith("reflection") else values
        by_axis.append(_padded(Taps.around(near, shift, weight, float(tensor(roundoff))), length, kind))
    return table(by_axis, integers(sizes))


KERNELS: dict[str, Callable[..., Operand]] = {"sample_nearest": sample_nearest, "sample_filtered": sample_filtered}
