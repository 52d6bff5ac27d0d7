"""Turns an exact result and a bound in ULPs into the values that pass, and measures errors."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from opconform import dtypes
from opconform.adapter import Array
from opconform.spec import numbers

_LARGEST_ERROR = 1e38  # JSON has no infinity


@dataclass(frozen=True)
class Ideal:
    """The result before it is rounded, and how far from it an answer may lie. All arrays are float64."""

    exact: Array
    residual: Array
    """What float64 leaves out of `exact`, in units."""
    unit: Array
    """The ULP of the result; or where the floor allows more, the floor's share for each ULP of the bound."""
    bound: Array
    """In units."""
    floored: bool = False
    """The spec has a floor."""

    @classmethod
    def of(cls, exact: Array, residual: Array, bound: Array, floor: Array | None, dtype: str) -> "Ideal":
        """`residual` is in ULPs here."""
        unit = numbers.ulp(exact, dtype)
        if floor is not None:
            wider = np.fmax(unit, np.where(bound > 0, floor / bound, 0.0))
            unit, residual = wider, residual * (unit / wider)
        return cls(exact, residual, unit, bound, floor is not None)

    def map(self, function: Callable[[Array], Array]) -> "Ideal":
        exact, residual, unit, bound = map(function, (self.exact, self.residual, self.unit, self.bound))
        return Ideal(exact, residual, unit, bound, self.floored)

    def ends(self, dtype: str) -> tuple[Array, Array]:
        """The least and greatest values of the dtype within the bound, as float64. They cross if there is none."""
        low = -_highest(-self.exact, self.bound - self.residual, self.unit, dtype)
        return low, _highest(self.exact, self.bound + self.residual, self.unit, dtype)

    def errors(self, actual: Array, dtype: str) -> Array:
        """In units. An infinity counts as the highest finite value. NaN where either side is NaN."""
        low, high = dtypes.finite_range(dtype)
        with np.errstate(all="ignore"):
            distance = np.clip(numbers.widen(actual), low, high) - np.clip(self.exact, low, high)
            return np.asarray(np.minimum(np.abs(distance / self.unit - self.residual), _LARGEST_ERROR))


def _highest(exact: Array, units: Array, unit: Array, dtype: str) -> Array:
    """The greatest value of the dtype that is at most `exact + units * unit`."""
    limit = exact + units * unit
    if dtype == "float64":
        rounded_up = np.isfinite(limit) & ((limit - exact) / unit > units)
        return np.asarray(np.where(rounded_up, np.nextafter(limit, -np.inf), limit))
    spacing = numbers.ulp(limit, dtype)
    return np.asarray(np.floor(limit / spacing) * spacing)
