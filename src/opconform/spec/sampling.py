"""Reading an image between its elements: which taps a coordinate has, their weights, and how far those may be off.

The kernels of the ops that interpolate are built from this. docs/ops/windows.md derives the slack.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from opconform.adapter import Array
from opconform.spec.primitives import bounded

FLOAT32_ROUNDOFF = 2.0**-24


@dataclass(frozen=True)
class Filter:
    """The weight of an element, by its distance from the coordinate."""

    cubic_coefficient: float | None = None
    """None for the linear filter."""
    stretch: float = 1.0

    @property
    def radius(self) -> float:
        return (1 if self.cubic_coefficient is None else 2) * self.stretch

    @property
    def roundings(self) -> float:
        """The error of working out a weight, in roundoffs. The cubic's terms cancel from sizes of up to 48 |a|."""
        return 2 if self.cubic_coefficient is None else 128 * max(abs(self.cubic_coefficient), 1)

    def __call__(self, offsets: Array) -> Array:
        t, a = np.abs(offsets) / self.stretch, self.cubic_coefficient
        if a is None:
            return np.asarray(np.maximum(1 - t, 0))
        # Keys's equation 4, factored so that it is exactly 0 at whole distances.
        return np.where(t < 1, (t - 1) * ((a + 2) * t * t - t - 1), np.where(t < 2, a * (t - 1) * (t - 2) ** 2, 0.0))


@dataclass(frozen=True)
class Taps:
    """The taps of each coordinate lie along the last axis of each array."""

    indices: Array
    weights: Array
    slack: Array
    """How far a right backend's weight may be from this one. It is 0 only for a tap that no backend reads."""

    @classmethod
    def around(cls, coordinates: Array, doubt: Array, weight: Filter, roundoff: float) -> "Taps":
        """On an endless axis, for coordinates that a backend may have off by `doubt`."""
        first, last = np.ceil(coordinates - weight.radius - doubt), np.floor(coordinates + weight.radius + doubt)
        shape = bounded([*coordinates.shape, int((last - first).max(initial=0)) + 1])
        indices = first[..., None] + np.arange(shape[-1])
        offsets, shift = indices - coordinates[..., None], doubt[..., None]
        weights = weight(offsets)
        moved = np.maximum(np.abs(weight(offsets - shift) - weights), np.abs(weight(offsets + shift) - weights))
        slack = np.where(indices <= last[..., None], moved + weight.roundings * roundoff, 0.0)
        return cls(indices.astype(np.int64), weights, slack)

    @classmethod
    def nearest(cls, chosen: Array, other: Array) -> "Taps":
        """`other` is the element that rounding may choose instead. It has a tap, with no weight, if it ever differs."""
        indices = np.stack([chosen] if (chosen == other).all() else [chosen, other], -1).astype(np.int64)
        weights = np.broadcast_to(np.arange(indices.shape[-1]) == 0, indices.shape).astype(np.float64)
        return cls(indices, weights, np.ones(indices.shape))

    def only(self, kept: Array) -> "Taps":
        return replace(self, weights=np.where(kept, self.weights, 0.0), slack=np.where(kept, self.slack, 0.0))

    def within(self, length: int) -> "Taps":
        """Without those past the ends of the axis."""
        return self.only((self.indices >= 0) & (self.indices < length))

    def clamped(self, length: int) -> "Taps":
        """Those past an end read the element at that end."""
        return replace(self, indices=np.clip(self.indices, 0, length - 1))

    def normalized(self, roundoff: float) -> "Taps":
        """With weights that add up to 1."""
        total = self.weights.sum(-1, keepdims=True)
        total = np.where(total == 0, 1.0, total)
        weights = self.weights / total
        of_total = (self.slack + self.weights.shape[-1] * roundoff * np.abs(self.weights)).sum(-1, keepdims=True)
        return Taps(self.indices, weights, (self.slack + np.abs(weights) * of_total) / np.abs(total))

    def reshaped(self, places: Sequence[int]) -> "Taps":
        return Taps(*(part.reshape(*places, part.shape[-1]) for part in (self.indices, self.weights, self.slack)))


def _joined(outer: Taps, inner: Taps, length: int) -> Taps:
    """Each tap of one with each of the other, which is on the next axis."""
    places = np.broadcast_shapes(outer.indices.shape[:-1], inner.indices.shape[:-1])
    shape = bounded([*places, outer.indices.shape[-1] * inner.indices.shape[-1]])
    indices = outer.indices[..., None] * length + inner.indices[..., None, :]
    first, second = outer.weights[..., None], inner.weights[..., None, :]
    first_slack, second_slack = outer.slack[..., None], inner.slack[..., None, :]
    slack = first_slack * (np.abs(second) + second_slack) + np.abs(first) * second_slack
    return Taps(indices.reshape(shape), (first * second).reshape(shape), slack.reshape(shape))


def table(by_axis: Sequence[Taps], lengths: Sequence[int]) -> Array:
    """The taps of all the axes together, as a spec takes them: flat indices, weights and slack, along a first axis.

    A tap that nobody reads has the index -1.
    """
    taps = by_axis[0]
    for inner, length in zip(by_axis[1:], lengths[1:], strict=True):
        taps = _joined(taps, inner, length)
    return np.stack([np.where(taps.slack > 0, taps.indices, -1), taps.weights, taps.slack])
