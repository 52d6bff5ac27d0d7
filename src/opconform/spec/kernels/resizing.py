"""Kernels for Resize and Upsample.

Their lists have an item for each resized axis. A scale is a fraction, so that the coordinates are worked out exactly.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from opconform.adapter import Array
from opconform.spec.operators import Operand, tensor
from opconform.spec.primitives import bounded, integers
from opconform.spec.sampling import FLOAT32_ROUNDOFF, Filter, Taps, table

_ROUNDINGS = 4  # of a coordinate: the scale, its reciprocal, a product and a sum
_LONGEST_AXIS = 2**20  # a larger denominator comes from a float32 mantissa
_NEAREST: dict[str, Callable[[Array], Array]] = {
    "round_prefer_floor": lambda x: np.ceil(x - 0.5),
    "round_prefer_ceil": lambda x: np.floor(x + 0.5),
    "floor": np.floor,
    "ceil": np.ceil,
}


def _line(
    transform: str, old: int, new: int, scale: Fraction, crop: tuple[Fraction, Fraction]
) -> tuple[Fraction, Fraction]:
    """The coordinate of the first result, and the step to the next."""
    start, end = (fraction * (old - 1) for fraction in crop)
    step = 1 / scale
    centred = (step - 1) / 2
    lines = {
        "half_pixel": (centred, step),
        "half_pixel_symmetric": (centred + (old - new * step) / 2, step),
        "pytorch_half_pixel": (centred if new > 1 else Fraction(0), step),
        "align_corners": (Fraction(0), Fraction(old - 1, max(new - 1, 1))),
        "asymmetric": (Fraction(0), step),
        "tf_half_pixel_for_nn": (step / 2, step),
        "tf_crop_and_resize": (start if new > 1 else (start + end) / 2, (end - start) / max(new - 1, 1)),
    }
    if transform not in lines:
        raise ValueError(f"the coordinate transformation is one of {', '.join(lines)}, not '{transform}'")
    return lines[transform]


@lru_cache(maxsize=16)
def _coordinates(transform: str, old: int, new: int, scale: Fraction, crop: tuple[Fraction, Fraction]) -> Array:
    first, step = _line(transform, old, new, scale, crop)
    denominator = first.denominator * step.denominator
    numerators = np.arange(*bounded([new])).astype(object) * int(step * denominator) + int(first * denominator)
    values = (numerators / denominator).astype(np.float64)
    cancelled = {"half_pixel_symmetric": old, "tf_crop_and_resize": old * float(abs(crop[0]) + abs(crop[1]))}
    doubt = _ROUNDINGS * FLOAT32_ROUNDOFF * (np.abs(values) + 1 + cancelled.get(transform, 0))
    # A tie binds only if it comes from lengths or short fractions, and not from the rounding of a scale such as 0.6.
    plain = max(first.denominator, step.denominator) < _LONGEST_AXIS and all(end * 256 % 1 == 0 for end in crop)
    at_origin = (np.arange(new) == 0) & (first == 0)
    return np.stack([values, doubt, (2 * numerators % denominator == 0).astype(bool) & (plain | at_origin)])


def resize_coordinates(
    transform: Operand, old: Operand, new: Operand, numerators: Operand, denominators: Operand, roi: Operand
) -> Array:
    """Three rows, in which the axes follow each other: each result's coordinate in the input, how far float32 may
    move that, and whether it is exactly a whole number or a half."""
    count = len(integers(old))
    ends = tensor(roi).tolist()
    axes = zip(integers(old), integers(new), tensor(numerators).tolist(), integers(denominators), strict=True)
    parts = [
        _coordinates(str(transform), before, after, Fraction(above) / below, (Fraction(start), Fraction(end)))
        for (before, after, above, below), start, end in zip(axes, ends[:count], ends[count:], strict=True)
        if after
    ]
    return np.concatenate([np.empty((3, 0)), *parts], 1)


class _Axis(NamedTuple):
    length: int
    values: Array
    doubt: Array
    """How far rounding may move each coordinate."""
    step_doubt: Array
    """The same, where it decides between two elements. An exact tie leaves none."""

    @property
    def unchanged(self) -> bool:
        return np.array_equal(self.values, np.arange(self.length))


def _axes(coordinates: Operand, shape: Operand, axes: Operand, new: Operand) -> Iterator[_Axis]:
    parts = dict(zip(integers(axes), np.split(tensor(coordinates), np.cumsum(integers(new))[:-1], 1), strict=True))
    for axis, length in enumerate(integers(shape)):
        values, doubt, exact = parts.get(axis, (np.arange(float(length)), np.zeros(length), np.ones(length)))
        yield _Axis(length, values, doubt, np.where(exact > 0, 0.0, doubt))


def _trailing(every: list[_Axis]) -> list[_Axis]:
    """Without the batch and the channels, if they stay as they are."""
    skipped = 0
    while skipped < min(len(every) - 2, 2) and every[skipped].unchanged:
        skipped += 1
    return every[skipped:]


def _table(axes: list[_Axis], by_axis: list[Taps]) -> Array:
    spread = [
        taps.clamped(axis.length).reshaped([len(axis.values), *[1] * (len(axes) - 1 - place)])
        for place, (axis, taps) in enumerate(zip(axes, by_axis, strict=True))
    ]
    return table(spread, [axis.length for axis in axes])


def resize_nearest(coordinates: Operand, shape: Operand, axes: Operand, new: Operand, rounding: Operand) -> Array:
    """The table of taps for the last axes of the result. The first tap is the nearest element."""
    if not isinstance(rounding, str) or rounding not in _NEAREST:
        raise ValueError(f"nearest_mode is one of {', '.join(_NEAREST)}, not '{rounding}'")
    trailing, by_axis = _trailing(list(_axes(coordinates, shape, axes, new))), []
    for axis in trailing:
        chosen, low, high = (_NEAREST[rounding](axis.values + side * axis.step_doubt) for side in (0, -1, 1))
        by_axis.append(Taps.nearest(chosen, np.where(low == chosen, high, low)))
    return _table(trailing, by_axis)


def resize_filtered(
    coordinates: Operand,
    shape: Operand,
    axes: Operand,
    new: Operand,
    mode: Operand,
    cubic_coefficient: Operand,
    stretches: Operand,
    exclude_outside: Operand,
) -> Array:
    """The same for the linear or the cubic filter, stretched along each axis."""
    every, by_axis = list(_axes(coordinates, shape, axes, new)), []
    trailing, stretch = _trailing(every), dict(zip(integers(axes), tensor(stretches).tolist(), strict=True))
    coefficient = float(tensor(cubic_coefficient)) if mode == "cubic" else None
    for place, axis in enumerate(trailing, len(every) - len(trailing)):
        weight = Filter(coefficient, stretch.get(place, 1))
        # Past the first or last element, the linear filter has that element's value.
        values = np.clip(axis.values, 0, axis.length - 1) if weight == Filter() else axis.values
        taps = Taps.around(values, np.minimum(axis.doubt, 1), weight, FLOAT32_ROUNDOFF)
        taps = taps.within(axis.length) if tensor(exclude_outside) else taps
        by_axis.append(taps.normalized(FLOAT32_ROUNDOFF) if tensor(exclude_outside) or weight.stretch > 1 else taps)
    return _table(trailing, by_axis)


def resize_outside(coordinates: Operand, shape: Operand, axes: Operand, new: Operand) -> Array:
    """For each result: 1 if it lies outside the input, 0 if inside, and a half if rounding decides."""
    outside = np.zeros(())
    for axis in _axes(coordinates, shape, axes, new):
        beyond = np.maximum(-axis.values, axis.values - (axis.length - 1))
        bounded([outside.size, beyond.size])
        own = np.where(beyond > axis.step_doubt, 1.0, np.where(beyond > -axis.step_doubt, 0.5, 0.0))
        outside = np.maximum(outside[..., None], own)
    return outside


KERNELS: dict[str, Callable[..., Operand]] = {
    "resize_coordinates": resize_coordinates,
    "resize_nearest": resize_nearest,
    "resize_filtered": resize_filtered,
    "resize_outside": resize_outside,
}
