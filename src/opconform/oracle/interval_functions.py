"""What the elementwise functions of the expression language do to intervals."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.adapter import Array
from opconform.oracle import interval
from opconform.oracle.interval import RANGED, ROUNDING, Interval, condition_of, joined
from opconform.spec import numbers, reals
from opconform.spec.expression import EXACT

_LIBRARY_ERROR = 8 * ROUNDING  # of numpy's and C's elementary functions
_WHOLE_LINE = (-math.inf, math.inf)
_DOMAINS = {
    **dict.fromkeys(("exp", "expm1", "atan", "sinh", "tanh", "asinh", "erf", "erfc"), _WHOLE_LINE),
    **dict.fromkeys(("asin", "acos", "atanh"), (-1.0, 1.0)),
    **dict.fromkeys(("sqrt", "log", "cosh"), (0.0, math.inf)),
    "log1p": (-1.0, math.inf),
    "acosh": (1.0, math.inf),
}
"""Where each of these functions only rises or only falls."""


def _at_ends(name: str, low: Array, high: Array, x: Interval) -> Interval:
    first, second = (reals.TRANSCENDENTAL[name].fast(np.asarray(end)) for end in (low, high))
    return x.ends(np.fmin(first, second), np.fmax(first, second), "f").outward(_LIBRARY_ERROR)


def _monotonic(name: str) -> Callable[[Interval], Interval]:
    least, greatest = _DOMAINS[name]

    def apply(x: Interval) -> Interval:
        if (least, greatest) == _WHOLE_LINE:
            return _at_ends(name, x.low, x.high, x)
        low, high = np.maximum(x.low, least), np.minimum(x.high, greatest)
        inside = low <= high
        result = _at_ends(name, np.where(inside, low, np.nan), np.where(inside, high, np.nan), x)
        return result.or_nan((x.low < least) | (x.high > greatest))

    return apply


def _meets(x: Interval, phase: float, period: float) -> Array:
    """Whether `phase` plus some number of periods may lie in the interval."""
    first, last = (x.low - phase) / period, (x.high - phase) / period
    slack = (np.abs(first) + np.abs(last) + 1) * _LIBRARY_ERROR
    return np.asarray((x.low < x.high) & ~(np.floor(last + slack) < np.ceil(first - slack)))


def _wave(name: str, crest: float) -> Callable[[Interval], Interval]:
    def apply(x: Interval) -> Interval:
        result = _at_ends(name, x.low, x.high, x).including(1.0, _meets(x, crest, math.tau))
        return result.including(-1.0, _meets(x, crest + math.pi, math.tau)).or_nan(x.holds_infinity)

    return apply


def _tangent(x: Interval) -> Interval:
    pole = _meets(x, math.pi / 2, math.pi)
    return _at_ends("tan", x.low, x.high, x).including(-np.inf, pole).including(np.inf, pole).or_nan(x.holds_infinity)


def _power(base: Interval, exponent: Interval) -> Interval:
    whole = (exponent.low == exponent.high) & (exponent.low == np.floor(exponent.low)) & np.isfinite(exponent.low)
    negative = base.low < 0
    real_base = base
    if not whole.all():  # a negative base gives NaN, unless the exponent is whole
        real_base = base.ends(
            np.where(negative & ~whole, 0.0, base.low), np.where(whole, base.high, np.maximum(base.high, 0))
        )
    result = interval.at_corners(np.float_power, real_base, exponent, "f").outward(_LIBRARY_ERROR)
    result = result.including(0.0, base.holds_zero & (exponent.high > 0)).or_nan(negative & ~whole)
    result = result.including(1.0, base.nan | exponent.nan)  # NaN ** 0 and 1 ** NaN
    may_be_whole = (np.floor(exponent.high) >= exponent.low) | np.isinf(base.low)
    return result.unbounded(negative & ~whole & may_be_whole | base.holds_zero & (exponent.low < 0))


def _stepwise(function: np.ufunc) -> Callable[[Interval], Interval]:
    return lambda x: replace(x.ends(function(x.low), function(x.high)), whole=True)


def _quotient(a: Interval, b: Interval, rounding: np.ufunc) -> Interval:
    ratio = interval.divide(a, b)
    # Dividing integers that float64 holds never rounds onto a whole number, so the ends need no widening.
    sizes = [np.abs(end) for end in (a.low, a.high, b.low, b.high)]
    if a.kind != "f" and b.kind != "f" and np.all(reduce(np.maximum, sizes) < 2.0**52):
        corners = [first / second for first in (a.low, a.high) for second in (b.low, b.high)]
        ratio = ratio.ends(reduce(np.fmin, corners), reduce(np.fmax, corners))
    whole = joined(rounding(ratio.low), rounding(ratio.high), a, b)
    return whole.unbounded(b.holds_zero | a.holds_infinity | b.holds_infinity)


def _remainder(rounding: np.ufunc) -> Callable[[Interval, Interval], Interval]:
    def apply(a: Interval, b: Interval) -> Interval:
        result, size = interval.subtract(a, interval.multiply(b, _quotient(a, b, rounding))), interval.absolute(b).high
        return result.ends(np.clip(result.low, -size, size), np.clip(result.high, -size, size))

    return apply


def cast(x: Interval, dtype: str) -> Interval:
    """Rounding never changes the order of two numbers, so the ends round to the ends. Wrapping does."""
    if dtype == "bool":
        return interval.logical_not(interval.equal(x, Interval.of(np.asarray(0))))
    if dtype in dtypes.FLOATS:
        low, high = (numbers.widen(numbers.narrow(end, dtype)) for end in (x.low, x.high))
        if dtypes.has_infinity(dtype):
            return x.ends(low, high, "f")
        if not dtypes.has_nan(dtype):
            return Interval.between(low, high, False, x.origin).including(0.0, x.nan)
        # What overflows is NaN, so that end stops at the limit, unless nothing is left.
        (least, greatest), lost = dtypes.finite_range(dtype), np.isnan(low) | np.isnan(high)
        nothing = np.isnan(low) & np.isnan(high) & ~((x.low < least) & (x.high > greatest))
        low, high = (np.where(nothing, np.nan, end) for end in (np.fmax(low, least), np.fmin(high, greatest)))
        return x.ends(low, high, "f").or_nan(lost)
    least, greatest = dtypes.finite_range(dtype)
    low, high = np.trunc(x.low), np.trunc(x.high)
    fits = (low >= least) & (high < greatest + 1.0) & ~x.nan
    return Interval.between(np.where(fits, low, least), np.where(fits, high, greatest), False, x.origin, "i")


def _ulp(x: Interval, dtype: str) -> Interval:
    size = interval.absolute(x).including(np.inf, x.nan)
    low, high = (EXACT.apply("ulp", [end, dtype]) for end in (size.low, size.high))
    return Interval.between(low, high, False, x.origin)


def _is_finite(x: Interval) -> Interval:
    return condition_of(~(x.nan | x.holds_infinity), x.holds_finite, x)


def _within(x: Interval, radius: Interval) -> Interval:
    room = np.fmax(radius.high, 0.0)
    low, high = (np.where(np.isinf(end), end, end + sign * room) for end, sign in ((x.low, -1), (x.high, 1)))
    wider = x.ends(low, high, "f").outward()
    return interval.where(Interval.of(np.asarray(room > 0)), wider.from_at_least(RANGED), x).from_at_least(
        radius.origin
    )


def _midpoint(x: Interval) -> Interval:
    middle, finite = x.low / 2 + x.high / 2, ~x.holds_infinity
    return x.ends(np.where(finite, middle, x.low), np.where(finite, middle, x.high), "f")


def _logical(pick: np.ufunc) -> Callable[[Interval, Interval], Interval]:
    return lambda a, b: interval.extreme(pick)(interval.checked_condition(a), interval.checked_condition(b))


def where_single(function: str, *operands: Any) -> Interval:
    """For a function with no rule of its own: its exact value where all operands are single numbers, else anything."""
    intervals = [operand for operand in operands if isinstance(operand, Interval)]
    single = reduce(np.logical_and, [operand.is_point & (np.abs(operand.low) < 2.0**63) for operand in intervals])

    def exact(operand: Any) -> Any:
        if not isinstance(operand, Interval):
            return operand
        return np.where(single, operand.low, 0).astype({"b": bool, "i": np.int64, "f": np.float64}[operand.kind])

    result = Interval.of(EXACT.apply(function, [exact(operand) for operand in operands])).unbounded(~single)
    return result.from_at_least(reduce(np.maximum, [operand.origin for operand in intervals]))


ELEMENTWISE: dict[str, Callable[..., Interval]] = {
    "+": interval.add,
    "-": interval.subtract,
    "*": interval.multiply,
    "/": interval.divide,
    "//": lambda a, b: _quotient(a, b, np.floor),
    "%": _remainder(np.floor),
    "fmod": _remainder(np.trunc),
    "**": _power,
    "pow": _power,
    "-x": interval.negate,
    "+x": lambda x: x,
    "not": interval.logical_not,
    "and": _logical(np.minimum),
    "or": _logical(np.maximum),
    "<": interval.less,
    "<=": interval.less_or_equal,
    ">": lambda a, b: interval.less(b, a),
    ">=": lambda a, b: interval.less_or_equal(b, a),
    "==": interval.equal,
    "!=": lambda a, b: interval.logical_not(interval.equal(a, b)),
    "where": interval.where,
    "maximum": interval.extreme(np.maximum),
    "minimum": interval.extreme(np.minimum),
    "abs": interval.absolute,
    "floor": _stepwise(np.floor),
    "ceil": _stepwise(np.ceil),
    "trunc": _stepwise(np.trunc),
    "round": _stepwise(np.rint),
    **{name: _monotonic(name) for name in _DOMAINS},
    "cosh": lambda x: _monotonic("cosh")(interval.absolute(x)),
    "sin": _wave("sin", math.pi / 2),
    "cos": _wave("cos", 0.0),
    "tan": _tangent,
    "isnan": lambda x: condition_of(np.isnan(x.low), x.nan, x),
    "isinf": lambda x: condition_of(x.is_point & x.holds_infinity, x.holds_infinity, x),
    "isfinite": _is_finite,
    "cast": cast,
    "ulp": _ulp,
    "within": _within,
    "midpoint": _midpoint,
    "possibly": lambda condition: condition_of(condition.high, condition.high, interval.checked_condition(condition)),
}
"""Each takes intervals for its tensors."""
