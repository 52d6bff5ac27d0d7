"""Numbers with a radius, for kernels that carry a bound on the error through a loop."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from opconform.adapter import Array
from opconform.spec import numbers
from opconform.spec.operators import Operand, tensor


@dataclass(frozen=True)
class Ball:
    """Each element is within `radius` of `middle`. The two arrays have one shape."""

    middle: Array
    radius: Array

    @staticmethod
    def of(operand: "Operand | Ball") -> "Ball":
        if isinstance(operand, Ball):
            return operand
        middle = numbers.as_float(tensor(operand))
        return Ball(middle, np.zeros(middle.shape))

    @property
    def size(self) -> Array:
        """The greatest absolute value."""
        return np.asarray(np.abs(self.middle) + self.radius)

    def __getitem__(self, index: Any) -> "Ball":
        return Ball(self.middle[index], self.radius[index])

    def __add__(self, other: "Ball") -> "Ball":
        return Ball(self.middle + other.middle, self.radius + other.radius)

    def __neg__(self) -> "Ball":
        return Ball(-self.middle, self.radius)

    def __mul__(self, other: "Ball") -> "Ball":
        return Ball(self.middle * other.middle, self.radius * other.size + np.abs(self.middle) * other.radius)

    def wider(self, room: Array) -> "Ball":
        return Ball(self.middle, self.radius + room)

    def where(self, condition: Array, otherwise: "Ball") -> "Ball":
        return Ball(
            np.where(condition, self.middle, otherwise.middle), np.where(condition, self.radius, otherwise.radius)
        )

    def through(self, function: Callable[[Array], Array], turns: Sequence[float] = ()) -> "Ball":
        """For a function that only rises or only falls between its `turns`."""
        reach = np.where(np.isnan(self.radius), np.inf, self.radius)
        middle, low, high = function(self.middle), self.middle - reach, self.middle + reach
        points = [low, high, *(np.clip(turn, low, high) for turn in turns)]
        return Ball(middle, np.abs(function(np.stack(points)) - middle).max(0))
