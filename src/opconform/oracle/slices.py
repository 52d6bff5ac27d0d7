"""How a reduction cuts its input into slices, each of which gives its results alone."""

import math
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, TypeVar

import numpy as np

from opconform.adapter import Array
from opconform.spec.spec import Spec, Types, as_operand
from opconform.value_class import cached_property, value_class

Size = TypeVar("Size")


@value_class
class Slices:
    shape: tuple[int, ...]
    """The input's."""
    axes: tuple[int, ...]
    """Those along which a slice runs, ascending."""
    keepdims: bool | None
    """None where the result has the input's shape."""
    from_the_end: bool = False
    """Some axis was given as a negative number."""

    @cached_property
    def length(self) -> int:
        return math.prod(self.shape[axis] for axis in self.axes)

    @cached_property
    def count(self) -> int:
        return math.prod(self.shape[axis] for axis in self._others)

    @cached_property
    def _others(self) -> list[int]:
        return [axis for axis in range(len(self.shape)) if axis not in self.axes]

    @cached_property
    def _scattering(self) -> tuple[list[int], list[int]]:
        order = [*self._others, *self.axes]
        return [self.shape[axis] for axis in order], sorted(range(len(order)), key=order.__getitem__)

    def stacked(self, runs: int) -> "Slices":
        """For several inputs along a new first axis."""
        return _stacked(self, runs)

    def gather(self, array: Array) -> Array:
        """The input as a matrix with a row for each slice."""
        return array.transpose(*self._others, *self.axes).reshape(self.count, self.length)

    def scatter(self, matrix: Array) -> Array:
        """The inverse of `gather`."""
        gathered_shape, way_back = self._scattering
        return matrix.reshape(gathered_shape).transpose(way_back).copy()

    def restore(self, matrix: Array) -> Array:
        """A result with a row for each slice, in the output's shape."""
        return self.scatter(matrix) if self.keepdims is None else matrix.reshape(self.result_shape(self.shape))

    def result_shape(self, shape: tuple[Size, ...]) -> tuple[Size | int, ...]:
        if self.keepdims is None:
            return shape
        kept = [(axis, size) for axis, size in enumerate(shape) if self.keepdims or axis not in self.axes]
        return tuple(1 if axis in self.axes else size for axis, size in kept)

    def members(self, position: tuple[int, ...]) -> tuple[slice, ...]:
        """The part of the input on which the output's element at this position depends. It keeps the rank."""
        place = dict(zip(self._others, position, strict=True) if self.keepdims is False else enumerate(position))
        return tuple(
            slice(0, size) if axis in self.axes else slice(place[axis], place[axis] + 1)
            for axis, size in enumerate(self.shape)
        )


@lru_cache(maxsize=256)
def _stacked(slices: Slices, runs: int) -> Slices:
    return Slices((runs, *slices.shape), tuple(axis + 1 for axis in slices.axes), slices.keepdims, slices.from_the_end)


def slices_of(
    spec: Spec, version: int, types: Types, given: Mapping[str, Any], shape: tuple[int, ...]
) -> Slices | None:
    """For a reduction with these parameters. None if its axes do not fit the shape."""
    known = {**types, **given, "version": version, **spec.attribute_operands(version, types, given)}
    return _slices(spec, tuple(shape), *[_hashable(known.get(name)) for name in _names_behind(spec)])


def _hashable(parameter: Any) -> Any:
    plain = parameter.tolist() if isinstance(parameter, (np.ndarray, np.generic)) else parameter
    return tuple(np.ravel(plain).tolist()) if isinstance(plain, list) else plain


@cache
def _names_behind(spec: Spec) -> list[str]:
    """All that decide a reduction's slices."""
    reduction = spec.file.reduction
    assert reduction
    conditions = filter(None, (reduction.noop, reduction.onward, reduction.keepdims))
    return sorted({reduction.axes, *(name for condition in conditions for name in condition.names)})


@lru_cache(maxsize=2**12, typed=True)
def _slices(spec: Spec, shape: tuple[int, ...], *parameters: Any) -> Slices | None:
    reduction, known = spec.file.reduction, dict(zip(_names_behind(spec), parameters, strict=True))
    assert reduction

    def lookup(name: str) -> Any:
        return as_operand(known[name])

    listed = [] if known[reduction.axes] is None else np.ravel(known[reduction.axes]).tolist()
    if not listed and not reduction.noop.condition(lookup).all():
        listed = list(range(len(shape)))
    axes = sorted({axis % len(shape) for axis in listed if -len(shape) <= axis < len(shape)})
    if len(axes) != len(listed):
        return None
    if axes and reduction.onward.condition(lookup).all():
        axes = list(range(axes[0], len(shape)))
    keepdims = None if reduction.keepdims is None else bool(reduction.keepdims.condition(lookup).all())
    return Slices(shape, tuple(axes), keepdims, min(listed, default=0) < 0)
