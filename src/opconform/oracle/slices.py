"""How a reduction cuts its input into slices, each of which gives its results alone."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from opconform.adapter import Array
from opconform.spec.spec import Spec, Types, as_operand

Size = TypeVar("Size")


@dataclass(frozen=True)
class Slices:
    shape: tuple[int, ...]
    """The input's."""
    axes: tuple[int, ...]
    """Those along which a slice runs, ascending."""
    keepdims: bool | None
    """None where the result has the input's shape."""
    from_the_end: bool = False
    """Some axis was given as a negative number."""

    @property
    def length(self) -> int:
        return math.prod(self.shape[axis] for axis in self.axes)

    @property
    def count(self) -> int:
        return math.prod(self.shape[axis] for axis in self._others)

    @property
    def _others(self) -> list[int]:
        return [axis for axis in range(len(self.shape)) if axis not in self.axes]

    def stacked(self, runs: int) -> "Slices":
        """For several inputs along a new first axis."""
        return Slices((runs, *self.shape), tuple(axis + 1 for axis in self.axes), self.keepdims, self.from_the_end)

    def gather(self, array: Array) -> Array:
        """The input as a matrix with a row for each slice."""
        return array.transpose(*self._others, *self.axes).reshape(self.count, self.length)

    def scatter(self, matrix: Array) -> Array:
        """The inverse of `gather`."""
        order = [*self._others, *self.axes]
        return matrix.reshape([self.shape[axis] for axis in order]).transpose(np.argsort(order).tolist()).copy()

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


def slices_of(
    spec: Spec, version: int, types: Types, given: Mapping[str, Any], shape: tuple[int, ...]
) -> Slices | None:
    """For a reduction with these parameters. None if its axes do not fit the shape."""
    reduction = spec.file.reduction
    assert reduction
    known = {**dict.fromkeys((*spec.file.inputs, *spec.file.attributes)), **types, **given, "version": version}
    known |= spec.attribute_operands(version, types, given)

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
