"""The array primitives: functions that read shapes, and move elements about. docs/specs.md describes each.

Shapes, axes and pads are lists: tensors of integers with one axis.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from opconform import limits
from opconform.adapter import Array
from opconform.spec import numbers
from opconform.spec.operators import Operand, Several, tensor, truth


def integer(operand: Operand) -> int:
    if (array := tensor(operand)).ndim or not numbers.is_integral(array):
        raise TypeError("a single integer is needed")
    return int(array)


def integers(operand: Operand) -> list[int]:
    if (array := tensor(operand)).ndim != 1 or not numbers.is_integral(array):
        raise TypeError("a list of integers is needed")
    return list(map(int, array.tolist()))


def as_list(items: Sequence[int]) -> Array:
    return np.array(items, np.int64)


def bounded(shape: Sequence[int], most: int = limits.COMPUTED_ELEMENTS) -> tuple[int, ...]:
    """The shape, if a tensor of it may be made."""
    if math.prod(filter(None, shape)) > most:
        raise ValueError(f"the shape {list(shape)} is past the limit of {most:,} elements")
    return tuple(shape)


def nearest_indices(operand: Operand, size: int) -> Array:
    """Those out of range become the nearest in range, so that a corner can say what they mean."""
    if not numbers.is_integral(array := tensor(operand)):
        raise TypeError("indices must be integers")
    if array.dtype == np.int64:  # np.clip takes long to start
        return np.asarray(np.minimum(np.maximum(array, 0), max(size - 1, 0)), np.intp)
    return np.asarray(np.clip(array, 0, max(size - 1, 0))).astype(np.intp)


def _take(x: Operand, indices: Operand, axis: Operand) -> Array:
    array = tensor(x)
    places = nearest_indices(indices, array.shape[integer(axis)])
    bounded([array.size // max(array.shape[integer(axis)], 1), places.size])
    return np.asarray(array.take(places, integer(axis)), array.dtype)


def _scatter(x: Operand, indices: Operand, updates: Operand, axis: Operand) -> Array:
    target, values = numbers.align(tensor(x), tensor(updates))
    result = target.copy()
    np.put_along_axis(result, nearest_indices(indices, target.shape[integer(axis)]), values, integer(axis))
    return result


def _pad(x: Operand, pads: Operand, value: Operand) -> Array:
    (array, filler), amounts = numbers.align(tensor(x), tensor(value)), integers(pads)
    padded = len(amounts) // 2
    if len(amounts) % 2 or padded > array.ndim or min(amounts, default=0) < 0:
        raise ValueError(f"{amounts} is not a number of elements to add before, then after, each of the last axes")
    before, after = ([0] * (array.ndim - padded) + part for part in (amounts[:padded], amounts[padded:]))
    result = np.full(bounded([sum(sizes) for sizes in zip(before, array.shape, after, strict=True)]), filler)
    result[tuple(slice(start, start + size) for start, size in zip(before, array.shape, strict=True))] = array
    return result


def _windows(x: Operand, sizes: Operand, strides: Operand, dilations: Operand) -> Array:
    array, steps, gaps = tensor(x), integers(strides), integers(dilations)
    reaches = [(size - 1) * gap + 1 for size, gap in zip(integers(sizes), gaps, strict=True)]
    every = sliding_window_view(array, reaches, tuple(range(-len(reaches), 0)))
    unmoved = [1] * (array.ndim - len(reaches))
    chosen = every[tuple(slice(None, None, step) for step in (*unmoved, *steps, *gaps))]
    bounded(chosen.shape)
    return chosen


def _concat(a: Operand, b: Operand, axis: Operand) -> Array:
    first, second = numbers.align(tensor(a), tensor(b))
    bounded([first.size + second.size])
    return np.concatenate([first, second], integer(axis))


def _cumulative(x: Operand) -> Array:
    array = tensor(x)
    if not numbers.is_integral(array):
        return np.cumsum(array, -1)
    fits = numbers.magnitude(array) * array.shape[-1] < 2**63
    return np.cumsum(array, -1, np.int64) if fits else numbers.compact(np.cumsum(array.astype(object), -1))


def _grid(shape: Operand, axis: Operand) -> Array:
    sizes = bounded(integers(shape))
    return np.broadcast_to(np.indices(sizes, np.int64, sparse=True)[integer(axis)], sizes)


PRIMITIVES: dict[str, Callable[..., Operand]] = {
    "shape": lambda x: as_list(tensor(x).shape),
    "rank": lambda x: np.asarray(tensor(x).ndim),
    "range": lambda count: np.arange(*bounded([integer(count)])),
    "grid": _grid,
    "broadcast_shapes": lambda a, b: as_list(np.broadcast_shapes(tuple(integers(a)), tuple(integers(b)))),
    "broadcast": lambda x, shape: numbers.broadcast(tensor(x), bounded(integers(shape))),
    "reshape": lambda x, shape: tensor(x).reshape(integers(shape)),
    "transpose": lambda x, order: tensor(x).transpose(integers(order)),
    "move": lambda x, axis, place: np.moveaxis(tensor(x), integer(axis), integer(place)),
    "take": _take,
    "scatter": _scatter,
    "pad": _pad,
    "windows": _windows,
    "concat": _concat,
    "sort": lambda x: np.sort(tensor(x), -1),
    "cumulative": _cumulative,
    "anywhere": lambda condition: np.asarray(numbers.holds_somewhere(truth(condition))),
}


def _item(operand: Operand) -> Array | Several:
    if isinstance(operand, str):
        return Several([operand])
    if (array := tensor(operand)).ndim:
        raise TypeError("a list in brackets holds single numbers, or texts")
    return _spread(array.reshape(1))


def _spread(items: Operand | Several) -> Array | Several:
    if isinstance(items, Several):
        return items
    if (array := tensor(items)).ndim != 1:
        raise TypeError("a list of integers or of floats is needed")
    return array if array.dtype.kind in "if" or not numbers.is_integral(array) else as_list(integers(array))


def _joined(*parts: Array | Several) -> Array | Several:
    texts = [part for part in parts if isinstance(part, Several)]
    if texts and len(texts) == len(parts):
        return Several(member for part in texts for member in part)
    if texts:
        raise TypeError("a list in brackets holds numbers or texts, not both")
    return np.concatenate([as_list([]), *parts])


def _slice(x: Operand | Several, *ends: Operand) -> Array | Several:
    part = slice(*(None if end is None else integer(end) for end in ends))
    return Several(x[part]) if isinstance(x, Several) else tensor(x)[part]


BRACKETS: dict[str, Callable[..., Any]] = {
    "[,]": _joined,
    "[.]": _item,
    "[*]": _spread,
    "[]": lambda x, index: x[integer(index)] if isinstance(x, Several) else tensor(x)[integer(index), ...],
    "[:]": _slice,
}
"""A list; an item of it; a list spread into it; and an index or a slice along the first axis."""
