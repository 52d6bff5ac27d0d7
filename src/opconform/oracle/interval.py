"""Tensors of intervals, and the arithmetic on them. Every result holds all that its operands could give."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from opconform.adapter import Array
from opconform.spec import numbers
from opconform.spec.operators import tensor, truth
from opconform.value_class import value_class

CERTAIN, RANGED, UNDEFINED = map(np.uint8, range(3))
"""What an element comes from: single numbers alone, some range, or something that no spec defines."""

ROUNDING = 2.0**-52
"""More than the relative error of one operation in float64."""
_EXACT_INTEGERS = 2.0**53
_LARGEST = float(np.finfo(np.float64).max)


def filled(flags: Array, shape: tuple[int, ...]) -> Array:
    """Broadcast and written out, since numpy is many times slower on bytes that have no stride."""
    if flags.shape == shape:
        return flags
    return np.full(shape, flags)


def _flags(combine: np.ufunc, *flags: Any) -> Array:
    """For `or` and `maximum`, which a flag that is 0 throughout leaves alone. It may lack axes of the result."""
    return np.asarray(reduce(combine, [own for own in flags if np.count_nonzero(own)] or flags[:1]))


def are_finite(*arrays: Array) -> bool:
    return all(np.count_nonzero(np.isfinite(array)) == array.size for array in arrays)


@value_class
class Interval:
    """Each element is a number from `low` to `high`, or NaN where `nan` says so. All arrays have one shape.

    The ends are float64, and are NaN where the element can be nothing else. A condition is 0 for false and 1 for true.
    """

    low: Array
    high: Array
    nan: Array
    origin: Array
    """`CERTAIN`, `RANGED` or `UNDEFINED`. The oracle takes a certain element from exact arithmetic instead."""
    kind: str = "f"
    """numpy's letter for floats, integers or bools."""
    whole: bool = False
    """They are floats that have just been rounded to whole numbers. Any further operation forgets this."""

    @staticmethod
    def between(low: Any, high: Any, nan: Any, origin: Any, kind: str = "f") -> "Interval":
        """From parts that broadcast."""
        low, high, nan, origin = (
            np.asarray(low, np.float64),
            np.asarray(high, np.float64),
            *map(np.asarray, (nan, origin)),
        )
        if not low.shape == high.shape == nan.shape == origin.shape:
            shape = np.broadcast(low, high, nan, origin).shape
            low, high = numbers.broadcast(low, shape), numbers.broadcast(high, shape)
            nan, origin = filled(nan, shape), filled(origin, shape)
        return Interval(low, high, nan, origin, kind)

    @staticmethod
    def of(operand: Any) -> "Interval":
        """A tensor of exact numbers as intervals, or an interval as it is."""
        if isinstance(operand, Interval):
            return operand
        array = tensor(operand)
        kind = "b" if array.dtype == bool else "i" if numbers.is_integral(array) else "f"
        values = numbers.as_float(array)
        exact = Interval.between(values, values, np.isnan(values), CERTAIN, kind)
        return exact if array.dtype.kind in "fb" else exact.outward()

    @property
    def shape(self) -> tuple[int, ...]:
        return self.low.shape

    @property
    def ndim(self) -> int:
        return self.low.ndim

    @property
    def parts(self) -> tuple[Array, Array, Array, Array]:
        return self.low, self.high, self.nan, self.origin

    @property
    def is_point(self) -> Array:
        """Where there is one number, and no NaN."""
        return np.asarray((self.low == self.high) & ~self.nan)

    @property
    def holds_zero(self) -> Array:
        return np.asarray((self.low <= 0) & (self.high >= 0))

    @property
    def holds_infinity(self) -> Array:
        return np.asarray(np.isinf(self.low) | np.isinf(self.high))

    @property
    def holds_finite(self) -> Array:
        return np.asarray((self.low < np.inf) & (self.high > -np.inf))

    def map(self, move: Callable[[Array], Array]) -> "Interval":
        """With the elements moved about, as by a reshape."""
        low, high, nan, origin = (np.asarray(move(part)) for part in self.parts)
        return Interval(low, high, nan, origin, self.kind)

    def ends(self, low: Any, high: Any, kind: str | None = None) -> "Interval":
        """With other ends."""
        return Interval.between(low, high, self.nan, self.origin, kind or self.kind)

    def outward(self, error: float = ROUNDING) -> "Interval":
        """Wider by a relative error, for the rounding of the ends. Integers that float64 holds were not rounded."""

        def moved(end: Array, further: np.ufunc) -> Array:
            wider: Array = further(end * (1 - error), end * (1 + error))
            return wider if self.kind == "f" else np.where(np.abs(end) < _EXACT_INTEGERS, end, wider)

        return self.ends(moved(self.low, np.fmin), moved(self.high, np.fmax))

    def _is_untouched_by(self, where: Any) -> bool:
        return np.shape(where) in ((), self.shape) and not np.count_nonzero(where)

    def including(self, value: Any, where: Any) -> "Interval":
        return self.reaching(value, value, where)

    def reaching(self, low: Any, high: Any, where: Any) -> "Interval":
        """At least this far down and up, where the mask holds."""
        if self._is_untouched_by(where) and np.shape(low) in ((), self.shape):
            return self.ends(self.low, self.high)
        low, high = np.fmin(self.low, low), np.fmax(self.high, high)
        if np.shape(where) == low.shape and np.count_nonzero(where) == low.size:
            return self.ends(low, high)
        return self.ends(np.where(where, low, self.low), np.where(where, high, self.high))

    def or_nan(self, where: Any) -> "Interval":
        nan = self.nan if self._is_untouched_by(where) else self.nan | where
        return Interval.between(self.low, self.high, nan, self.origin, self.kind)

    def from_at_least(self, origin: Any) -> "Interval":
        origin = np.maximum(self.origin, filled(np.asarray(origin), self.shape) if np.ndim(origin) == 0 else origin)
        return Interval.between(self.low, self.high, self.nan, origin, self.kind)

    def unbounded(self, where: Any) -> "Interval":
        """Anything at all, where the mask holds."""
        if self._is_untouched_by(where):
            return self.ends(self.low, self.high)
        least, greatest = (0.0, 1.0) if self.kind == "b" else (-np.inf, np.inf)
        wide = self.ends(np.where(where, least, self.low), np.where(where, greatest, self.high))
        return wide.or_nan(where) if self.kind == "f" else wide

    def undefined(self, where: Any) -> "Interval":
        return self.unbounded(where).from_at_least(np.where(where, UNDEFINED, CERTAIN))


def joined(low: Any, high: Any, *operands: Interval, kind: str | None = None) -> Interval:
    """A result with these ends, which is NaN where an operand is."""
    shape = np.broadcast(low, high, *(operand.low for operand in operands)).shape
    nan = filled(_flags(np.logical_or, *(operand.nan for operand in operands)), shape)
    origin = filled(_flags(np.maximum, *(operand.origin for operand in operands)), shape)
    return Interval.between(low, high, nan, origin, kind or _kind_of(*operands))


def _kind_of(*operands: Interval) -> str:
    return "f" if any(operand.kind == "f" for operand in operands) else "i"


def _common_kind(*operands: Interval) -> str:
    return "b" if all(operand.kind == "b" for operand in operands) else _kind_of(*operands)


def hull(a: Interval, b: Interval) -> Interval:
    """The least intervals that hold both."""
    return joined(np.fmin(a.low, b.low), np.fmax(a.high, b.high), a, b, kind=_common_kind(a, b))


def condition_of(surely: Any, possibly: Any, *operands: Interval) -> Interval:
    origin = reduce(np.maximum, [operand.origin for operand in operands])
    return Interval.between(surely, possibly, False, origin, "b")


def checked_condition(operand: Any) -> Any:
    if not isinstance(operand, Interval):
        return truth(operand)
    if operand.kind != "b":
        raise TypeError("a condition must be true or false, not a number")
    return operand


def surely(condition: Any) -> Array:
    """Where a condition, exact or not, holds whatever the operands are."""
    return np.asarray(condition.low > 0) if isinstance(condition, Interval) else condition


def possibly(condition: Any) -> Array:
    return np.asarray(condition.high > 0) if isinstance(condition, Interval) else condition


def where(condition: Interval, chosen: Interval, otherwise: Interval) -> Interval:
    """Both branches, where the condition may go either way."""
    sure, possible = surely(checked_condition(condition)), possibly(condition)
    for branch, is_taken in ((chosen, sure.all()), (otherwise, not possible.any())):
        if is_taken and branch.shape == np.broadcast(condition.low, chosen.low, otherwise.low).shape:
            return branch.ends(branch.low, branch.high, _common_kind(chosen, otherwise)).from_at_least(condition.origin)
    both = hull(chosen, otherwise)
    low, high, nan, origin = (
        np.where(sure, first, np.where(possible, either, second))
        for first, either, second in zip(chosen.parts, both.parts, otherwise.parts, strict=True)
    )
    return Interval.between(low, high, nan, np.maximum(origin, condition.origin), both.kind)


def _corners(function: Callable[[Array, Array], Any], a: Interval, b: Interval) -> list[Array]:
    firsts, seconds = ((x.low,) if x.low is x.high else (x.low, x.high) for x in (a, b))
    return [function(first, second) for first in firsts for second in seconds]


def _if_finite(values: list[Array], a: Interval, b: Interval, kind: str | None = None) -> Interval | None:
    """What `at_corners` gives, if these values at the corners are all finite. Most are, and then need no care."""
    low, high = reduce(np.minimum, values), reduce(np.maximum, values)
    return joined(low, high, a, b, kind=kind).outward() if are_finite(low, high) else None


def at_corners(function: Callable[[Array, Array], Any], a: Interval, b: Interval, kind: str | None = None) -> Interval:
    """For a function that only rises or only falls with each operand, whatever the other is."""
    values = _corners(function, a, b)
    if plain := _if_finite(values, a, b, kind):
        return plain
    low, high = reduce(np.fmin, values), reduce(np.fmax, values)
    # What overflowed float64 here is a finite number, which a later step may bring back.
    finite = ~(a.holds_infinity | b.holds_infinity)
    low, high = np.where(finite, np.minimum(low, _LARGEST), low), np.where(finite, np.maximum(high, -_LARGEST), high)
    return joined(low, high, a, b, kind=kind).or_nan(reduce(np.logical_or, map(np.isnan, values))).outward()


def add(a: Interval, b: Interval) -> Interval:
    low, high = a.low + b.low, a.high + b.high
    return joined(low, high, a, b).outward() if are_finite(low, high) else at_corners(np.add, a, b)


def negate(a: Interval) -> Interval:
    return a.ends(-a.high, -a.low, _kind_of(a))


def subtract(a: Interval, b: Interval) -> Interval:
    return add(a, negate(b))


def multiply(a: Interval, b: Interval) -> Interval:
    if plain := _if_finite(_corners(np.multiply, a, b), a, b):
        return plain
    product = at_corners(np.multiply, a, b).including(
        0.0, a.holds_zero & b.holds_finite | b.holds_zero & a.holds_finite
    )
    return product.or_nan(a.holds_zero & b.holds_infinity | b.holds_zero & a.holds_infinity)


def divide(a: Interval, b: Interval) -> Interval:
    quotient = at_corners(np.divide, a, b, "f")
    if are_finite(b.low, b.high) and not b.holds_zero.any():
        return quotient
    quotient = quotient.including(0.0, a.holds_finite & b.holds_infinity)
    # A zero may have either sign.
    pole = b.holds_zero & ((a.low < 0) | (a.high > 0))
    return quotient.including(-np.inf, pole).including(np.inf, pole).or_nan(a.holds_zero & b.holds_zero)


def absolute(a: Interval) -> Interval:
    # Adding 0 makes a zero positive.
    return a.ends(np.maximum(np.maximum(a.low, -a.high), 0.0) + 0.0, np.maximum(np.abs(a.low), np.abs(a.high)))


def extreme(pick: np.ufunc) -> Callable[[Interval, Interval], Interval]:
    return lambda a, b: joined(pick(a.low, b.low), pick(a.high, b.high), a, b, kind=_common_kind(a, b))


def less(a: Interval, b: Interval) -> Interval:
    return condition_of((a.high < b.low) & ~(a.nan | b.nan), a.low < b.high, a, b)


def less_or_equal(a: Interval, b: Interval) -> Interval:
    return condition_of((a.high <= b.low) & ~(a.nan | b.nan), a.low <= b.high, a, b)


def equal(a: Interval, b: Interval) -> Interval:
    return condition_of(a.is_point & b.is_point & (a.low == b.low), (a.low <= b.high) & (b.low <= a.high), a, b)


def logical_not(a: Interval) -> Interval:
    return replace(checked_condition(a), low=np.asarray(1 - a.high), high=np.asarray(1 - a.low))  # type: ignore[no-any-return]
