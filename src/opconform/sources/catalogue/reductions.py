"""The inputs of reductions, made slice by slice: one NaN or huge value would hide every other in its slice."""

import math
from functools import lru_cache

import numpy as np

from opconform import dtypes
from opconform.adapter import Array, dtype_name
from opconform.oracle.slices import Slices, slices_of
from opconform.sources.catalogue.input_values import Columns, InputValues, crossed, repeated
from opconform.sources.catalogue.plan import Plan
from opconform.spec import numbers

_MOST_RUNS = 128
_PERIOD = 1_021  # a prime, so that slices differ


def _background(fill: Array, count: int, length: int) -> Array:
    return repeated(fill[:_PERIOD], 0, count * length).reshape(count, length)


def _ordinary(fill: Array, slices: Slices) -> list[Array]:
    """Random values; then whole ones, which tie and add up exactly; then each sign alone."""
    dtype, values = dtype_name(fill), numbers.widen(fill)
    if dtype == "bool":
        variants = [fill, np.zeros_like(fill), np.ones_like(fill), np.arange(len(fill)) % 29 == 11]
    else:
        kinds = [np.rint(values), np.abs(values) + 1, -np.abs(values) - 1]
        kinds = kinds if dtype in dtypes.FLOATS else kinds[1 : 2 if dtype in dtypes.UNSIGNED else 3]
        variants = [fill, *(numbers.narrow(kind, dtype) for kind in kinds)]
    large = slices.count * slices.length > 2_000
    return [_background(variant, slices.count, slices.length) for variant in variants[: 2 if large else None]]


def _with_planted(fill: Array, values: Array, places: Array) -> Array:
    """A slice for each value, in which it takes the places that are true in the same row."""
    matrix = _background(fill, *places.shape)
    if matrix.dtype == bool:
        matrix[...] = ~values[:, None]
    np.copyto(matrix, values[:, None], where=places)
    return matrix


@lru_cache(maxsize=32)
def _planting(count: int, length: int) -> Array:
    place, inside = np.arange(length), (7 * np.arange(count)[:, None] + 1) % length
    twice = (place == inside) | (place == (inside + length // 2) % length)
    return np.concatenate(np.broadcast_arrays(place == inside, True, place == 0, place == length - 1, twice))


def _planted(fill: Array, listed: Array, length: int) -> Array:
    """Each listed value somewhere in an ordinary slice, then filling one, then first, last, and twice."""
    places = _planting(len(listed), length)
    return _with_planted(fill, repeated(listed, 0, len(places)), places)


def _moving(fill: Array, listed: Array, length: int) -> Array:
    """NaN and the extremes at every place of a slice."""
    values = numbers.widen(listed)
    numeric = values == values
    chosen = [*np.flatnonzero(~numeric)[:1], *(np.flatnonzero(numeric)[pick(values[numeric])] for pick in _EXTREMES)]
    return _with_planted(fill, np.repeat(listed[chosen], length), np.tile(np.eye(length, dtype=bool), (len(chosen), 1)))


_EXTREMES = (np.argmax, np.argmin)


def sliced_runs(plan: Plan, drawn: InputValues) -> list[Columns]:
    ((name, listed),), kind = drawn.pools.items(), plan.layout.slices
    fill, runs = drawn.random[name], []
    for shape in plan.layout.shapes:
        slices = slices_of(plan.spec, plan.version, plan.types, plan.parameters, shape)
        assert slices, "plans are made only for shapes that the axes fit"
        if not math.prod(shape):
            matrices = [_background(fill, slices.count, slices.length)]
        elif kind == "ordinary":
            matrices = _ordinary(fill, slices)[: 1 if len(plan.layout.shapes) > 1 else None]
        else:
            if kind == "pairs":
                rows = np.stack(list(crossed({"first": listed, "second": listed}).values()), axis=1)
            else:
                rows = (_planted if kind == "planted" else _moving)(fill, listed, slices.length)
            count = min(-(-len(rows) // slices.count), _MOST_RUNS)
            matrices = list(repeated(rows.ravel(), 0, count * math.prod(shape)).reshape(count, -1, slices.length))
        runs += [{name: slices.scatter(matrix)} for matrix in matrices]
    return runs
