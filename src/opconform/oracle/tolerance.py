"""Turns an exact result and a bound in ULPs into the values that pass, and measures errors."""

from collections.abc import Callable

import numpy as np

from opconform import dtypes
from opconform.adapter import Array
from opconform.floating_point import silently
from opconform.spec import numbers
from opconform.value_class import value_class

_LARGEST_ERROR = 1e38  # JSON has no infinity


@value_class
class Ideal:
    """The result before it is rounded, and how far from it an answer may lie. All arrays are float64."""

    exact: Array
    residual: Array
    """What float64 leaves out of `exact`, in units."""
    unit: Array
    """The ULP of the result, or the spec's own unit. Where the floor allows more, the floor over the bound."""
    bound: Array
    """In units."""
    floored: bool = False
    """The spec has a floor."""
    own_unit: bool = False
    """The spec has a unit of its own."""
    typical: Callable[[], Array] | None = None
    """Gives the error that rounding explains on average, in units. That takes time, and is seldom needed."""

    @classmethod
    def of(
        cls, exact: Array, residual: Array, bound: Array, floor: Array | None, own_unit: Array | None, dtype: str
    ) -> "Ideal":
        """`residual` is in ULPs here."""
        unit = ulp = numbers.ulp(exact, dtype)
        if own_unit is not None:
            unit = usable_unit(own_unit, dtype)
        if floor is not None:
            unit = np.fmax(unit, np.where(bound > 0, floor / bound, 0.0))
        residual = residual if unit is ulp or not numbers.holds_somewhere(residual) else residual * (ulp / unit)
        return cls(exact, residual, unit, bound, floor is not None, own_unit is not None)

    def map(self, function: Callable[[Array], Array]) -> "Ideal":
        exact, residual, unit, bound = map(function, (self.exact, self.residual, self.unit, self.bound))
        typical = self.typical
        return Ideal(
            exact, residual, unit, bound, self.floored, self.own_unit, typical and (lambda: function(typical()))
        )

    def ends(self, dtype: str) -> tuple[Array, Array]:
        """The least and greatest values of the dtype within the bound, as float64. They cross if there is none."""
        if dtype == "float64" or self.residual.ndim or self.residual:
            low = -_highest(-self.exact, self.bound - self.residual, self.unit, dtype)
            return low, _highest(self.exact, self.bound + self.residual, self.unit, dtype)
        error = self.bound * self.unit
        return at_least(self.exact - error, dtype), at_most(self.exact + error, dtype)

    def errors(self, actual: Array, dtype: str) -> Array:
        """In units. An infinity counts as the highest finite value. NaN where either side is NaN."""
        low, high = dtypes.finite_range(dtype)
        with silently():
            distance = numbers.widen(actual).clip(low, high) - self.exact.clip(low, high)
            return np.asarray(np.minimum(np.abs(distance / self.unit - self.residual), _LARGEST_ERROR))


def usable_unit(unit: Array, dtype: str) -> Array:
    """Finite, and no less than the rounding of a subnormal result."""
    least = float(dtypes.float_info(dtype).smallest_subnormal) / (1 if dtype == "float64" else 2)
    return np.asarray(np.fmin(np.fmax(unit, least), np.finfo(np.float64).max))


def flushed_below(bound: Array, dtype: str) -> Array:
    """An ideal result that is smaller than this may come out subnormal, and so may be flushed to 0."""
    info = dtypes.float_info(dtype)
    normal = float(info.smallest_normal)
    return np.asarray(normal + np.minimum(bound * float(info.smallest_subnormal), normal))


def at_most(limit: Array, dtype: str) -> Array:
    """The greatest value of a float dtype that is at most the limit, as float64. Past its range, one that overflows."""
    spacing = numbers.ulp(limit, dtype)
    return np.asarray(limit if dtype == "float64" else np.floor(limit / spacing) * spacing)


def at_least(limit: Array, dtype: str) -> Array:
    """The opposite of `at_most`."""
    spacing = numbers.ulp(limit, dtype)
    return np.asarray(limit if dtype == "float64" else np.ceil(limit / spacing) * spacing)


def _highest(exact: Array, units: Array, unit: Array, dtype: str) -> Array:
    """The greatest value of the dtype that is at most `exact + units * unit`."""
    limit = exact + units * unit
    if dtype == "float64":
        rounded_up = np.isfinite(limit) & ((limit - exact) / unit > units)
        return np.asarray(np.where(rounded_up, np.nextafter(limit, -np.inf), limit))
    return at_most(limit, dtype)
