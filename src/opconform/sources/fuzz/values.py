"""The shapes and elements of new tensors. Small whole numbers and quarters add and multiply exactly, so intervals stay
tight."""

import math
from functools import cache

import numpy as np

from opconform import dtypes
from opconform.adapter import STRING, Array, dtype_name
from opconform.sources.fuzz.chance import Chance
from opconform.spec import numbers

Shape = tuple[int, ...]

MOST_ELEMENTS = 384
MOST_AXES = 6
_LARGEST_ORDINARY = 2**14
_LARGEST_MODEST = 16
_RANKS = {0: 3, 1: 13, 2: 32, 3: 22, 4: 27, 5: 3}
_SIZES = {1: 16, 2: 32, 3: 30, 4: 17, 5: 3, 8: 2}
_MOST_AT_FIRST = 96  # elements, which leaves room for ops that enlarge

_PALETTES: dict[str, list[float]] = {
    "whole": [*range(-4, 6)],
    "nonzero": [-4, -3, -2, -1, 1, 2, 3, 4, 5],
    "quarters": [step / 4 for step in range(-15, 17)],
    "positive": [0.5, 1, 1.5, 2, 3, 4, 5],
    "negative": [-0.5, -1, -1.5, -2, -3, -4, -5],
    "wide": [-300, -129, -128, -100, -7, -1, 0, 1, 3, 6, 7, 100, 127, 128, 200, 255, 256, 300],
    "inexact": [0.1, -0.3, 1 / 3, 0.7, -0.9999, 1.1, 2.6, -3.7, 5.9, 2049, 0, 1],
    "zeros": [0],
    "ones": [1],
    "single": [0, 0, 0, 1, 1, 1, 1, -1, 2, 2, 2, 0.5, 0.5, 3, -2, 4, 6, 0.25, -0.5, 1.5],
    "scales": [1, 1, 1, 0.5, 0.5, 0.25, 0.25, 0.125, 2],
    "counts": [0, 1, 1, 2],
}
_FOR_FLOATS = {"quarters": 40, "whole": 20, "nonzero": 14, "positive": 12, "negative": 6, "wide": 4, "inexact": 4}
_FOR_INTEGERS = {"whole": 27, "nonzero": 35, "positive": 22, "negative": 4, "wide": 12}
_FOR_CONSTANTS = {"zeros": 6, "ones": 10}


@cache
def _palette(name: str, dtype: str) -> Array:
    """The values that the dtype holds."""
    listed = np.array(_PALETTES[name], np.float64)
    if dtype in dtypes.UNSIGNED:
        listed = np.abs(listed)
    held = listed[numbers.fits(listed, dtype) & (np.abs(listed) <= dtypes.finite_range(dtype)[1])]
    return numbers.narrow(held if len(held) else np.ones(1), dtype)


def drawn(chance: Chance, palette: str, dtype: str, shape: Shape) -> Array:
    values, size = _palette(palette, dtype), math.prod(shape)
    places = [chance.below(len(values))] if size == 1 else chance.places(size, len(values))
    return np.reshape(values[places], shape)


def data(chance: Chance, dtype: str, shape: Shape, *, constant: bool) -> Array:
    """Constants are often 0, 1 or 2, since those are what optimisers look for."""
    if dtype == "bool":
        return drawn(chance, "counts", dtype, shape) if chance.happens(0.3) else _even_odds(chance, shape)
    if constant and math.prod(shape) == 1:
        return drawn(chance, "single", dtype, shape)
    weights = _FOR_FLOATS if dtype in dtypes.FLOATS else _FOR_INTEGERS
    return drawn(chance, chance.weighted(weights | _FOR_CONSTANTS if constant else weights), dtype, shape)


def _even_odds(chance: Chance, shape: Shape) -> Array:
    return chance.places(math.prod(shape), 2).astype(bool).reshape(shape)


def random_size(chance: Chance) -> int:
    return chance.weighted(_SIZES)


def random_shape(chance: Chance, rank: int | None = None) -> Shape:
    """Equal sizes are common, since they make a wrong axis a silent error."""
    rank = chance.weighted(_RANKS) if rank is None else rank
    sizes = [chance.one_of((2, 2, 3))] * rank if chance.happens(0.25) else [random_size(chance) for _ in range(rank)]
    while math.prod(sizes) > _MOST_AT_FIRST:
        sizes[chance.below(rank)] = chance.one_of((1, 2))
    if rank and chance.happens(0.015):
        sizes[chance.below(rank)] = 0
    return tuple(sizes)


def is_small(shape: Shape) -> bool:
    return len(shape) <= MOST_AXES and math.prod(size or 1 for size in shape) <= MOST_ELEMENTS


def is_ordinary(array: Array) -> bool:
    """Finite, normal and of everyday size. `opconform run` tries the rest, one op at a time."""
    dtype = dtype_name(array)
    if dtype not in dtypes.FLOATS or not array.size:
        return True
    sizes = np.abs(array.astype(np.float64))
    return bool(sizes.max() <= _LARGEST_ORDINARY and sizes.min(where=sizes > 0, initial=1) >= 1 / _LARGEST_ORDINARY)


def is_modest(array: Array) -> bool:
    """As sizes, its elements make no result that takes long to work out."""
    return dtype_name(array) == STRING or bool((np.abs(array.astype(np.float64)) <= _LARGEST_MODEST).all())
