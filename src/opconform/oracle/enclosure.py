"""The same as `rounding`, for a meaning that was evaluated on intervals: widens its result by the op's own bound."""

from typing import Any

import numpy as np

from opconform import dtypes
from opconform.adapter import STRING, Array
from opconform.oracle import interval
from opconform.oracle.answer import Answer
from opconform.oracle.interval import CERTAIN, UNDEFINED, Interval
from opconform.oracle.interval_functions import cast
from opconform.oracle.rounding import stored, surely_exact, tolerance_for
from opconform.oracle.scope import Scope
from opconform.oracle.tolerance import at_least, at_most, flushed_below, usable_unit
from opconform.spec import numbers
from opconform.spec.expression import Expression
from opconform.spec.model import Tolerance
from opconform.spec.spec import Spec
from opconform.value_class import value_class


@value_class
class Enclosure:
    """What a result may be, for any operands within their intervals."""

    unrounded: Interval
    """If it is passed on with more precision than its dtype has."""
    rounded: Interval
    """If it is stored. The ends are values of its dtype."""
    flushable: Array
    whole: bool = False
    """Only the whole numbers among them."""

    @property
    def everything(self) -> Interval:
        return interval.hull(self.unrounded, self.rounded).including(0.0, self.flushable)


def _widened(ideal: Interval, tolerance: Tolerance, scope: Scope, dtype: str) -> Enclosure:
    origins = []

    def evaluated(expression: Expression) -> Interval:
        result = Interval.of(scope.tensor(expression))
        origins.append(result.origin)
        return result

    inexact = ~surely_exact(tolerance, scope)
    bound = np.where(inexact, np.fmax(evaluated(tolerance.ulps[dtype]).high, 0.0), 0.0)
    floor = np.fmax(evaluated(tolerance.floor).high, 0.0) if tolerance.floor else None
    own_unit = usable_unit(evaluated(tolerance.unit[dtype]).high, dtype) if dtype in tolerance.unit else None
    small = bound * float(dtypes.float_info(dtype).eps) < 0.25
    is_plain = (bound > 0).all() and interval.are_finite(ideal.low, ideal.high)

    def unit(end: Array) -> Array:
        # A number further inside has a ULP of its own, which may be that of the next binade.
        size = np.abs(end) + bound * numbers.ulp(end, dtype)
        return numbers.ulp(size if small.all() else np.where(small, size, interval.absolute(ideal).high), dtype)

    def error(end: Array) -> Array:
        room = bound * (unit(end) if own_unit is None else own_unit)
        room = room if floor is None else np.fmax(room, floor)
        return room if is_plain else np.where((bound > 0) & np.isfinite(end), np.fmax(room, 0.0), 0.0)

    low, high, nearest = ideal.low - error(ideal.low), ideal.high + error(ideal.high), cast(ideal, dtype)
    threshold = flushed_below(bound, dtype)
    flushable = (ideal.low < threshold) & (ideal.high > -threshold)
    flushable = flushable if inexact.ndim == 0 and inexact else flushable & inexact
    wide = ideal.ends(low, high, "f")
    rounded = interval.hull(cast(ideal.ends(at_least(low, dtype), at_most(high, dtype)), dtype), nearest)
    if tolerance.range:
        limits = ideal.ends(evaluated(tolerance.range[0]).low, evaluated(tolerance.range[1]).high, "f")
        wide, rounded = _clipped(wide, limits), _clipped(rounded, cast(limits, dtype))
        flushable = flushable & ~(limits.low >= threshold) & ~(limits.high <= -threshold)
    for origin in origins:
        wide = wide.from_at_least((origin != CERTAIN).astype(np.uint8))  # at most RANGED
    return Enclosure(wide, rounded.from_at_least(wide.origin), flushable)


def _clipped(x: Interval, limits: Interval) -> Interval:
    least, greatest = np.fmax(limits.low, -np.inf), np.fmin(limits.high, np.inf)
    return x.ends(np.clip(x.low, least, greatest), np.clip(x.high, least, greatest))


def _rounded(result: Interval, dtype: str) -> Enclosure:
    if dtype == STRING:  # nothing lies between two strings, so one of several could be any
        result = result.undefined(~result.is_point)
        return Enclosure(result, result, np.asarray(False))
    rounded = cast(result, dtype)
    if dtype in dtypes.FLOATS:
        return Enclosure(result.ends(result.low, result.high, "f"), rounded, np.asarray(False))
    if dtype in dtypes.INTEGERS:
        # What wraps could be anything. A certain element comes from exact arithmetic, which knows where it lands.
        least, greatest = dtypes.finite_range(dtype)
        anything = (rounded.low <= least) & (rounded.high >= greatest)
        rounded = rounded.from_at_least(np.where(anything & (rounded.origin != CERTAIN), UNDEFINED, CERTAIN))
    return Enclosure(rounded, rounded, np.asarray(False))


def enclose(spec: Spec, scope: Scope, name: str, dtype: str) -> Enclosure:
    """The arrays only broadcast to the shape of the result."""
    result, tolerance = Interval.of(scope.result(name)), tolerance_for(spec, dtype)
    if tolerance and surely_exact(tolerance, scope).all():
        tolerance = None
    own = _widened(result, tolerance, scope, dtype) if tolerance else _rounded(result, dtype)
    unrounded, rounded = own.unrounded, own.rounded
    for _, reading, _, mask in scope.applied:
        condition = Interval.of(mask)
        if name in reading.between:
            span = _rounded(interval.hull(*(Interval.of(scope.tensor(end)) for end in reading.between[name])), dtype)
            unrounded = interval.where(condition, interval.hull(unrounded, span.unrounded), unrounded)
            rounded = interval.where(condition, interval.hull(rounded, span.rounded), rounded)
        if reading.undefined:
            unrounded, rounded = (part.undefined(interval.possibly(mask)) for part in (unrounded, rounded))
    return Enclosure(unrounded, rounded, own.flushable, result.whole and not (tolerance or scope.applied))


def _in_dtype(end: Array, dtype: str) -> Array:
    if dtype not in dtypes.INTEGERS:
        return stored(end, dtype)
    least, greatest = dtypes.finite_range(dtype)
    # float64 rounds the greatest 64-bit integer up.
    inside = stored(np.where((end > least) & (end < greatest), end, 0), dtype)
    return np.where(
        end >= greatest, np.asarray(greatest, dtype), np.where(end > least, inside, np.asarray(least, dtype))
    )


def _only(answer: Answer, where: Array, values: Array) -> Answer:
    """With these values alone, where the mask holds."""
    assert answer.low is not None and answer.high is not None
    value, low, high = (np.where(where, values, array) for array in (answer.value, answer.low, answer.high))
    return Answer(value, low, high, answer.undefined, answer.flushable)


def enclosed_answers(enclosure: Enclosure, exact: Answer) -> list[Answer]:
    """The enclosure as answers: the numbers, and then NaN if some element may be either.

    `exact` is the answer for the values at the middle of the operands. It stands where no range had a part.
    """
    rounded, dtype = enclosure.rounded, exact.dtype
    certain = rounded.origin == CERTAIN
    if certain.all():
        return [exact]
    if dtype == STRING:
        unknown = ~certain & ~(rounded.is_point & (rounded.low == numbers.widen(exact.value)))
        return [Answer(exact.value, undefined=unknown if exact.undefined is None else unknown | exact.undefined)]

    has_certain = certain.any()

    def merged(own: Array | None, default: Any, enclosed: Array) -> Array:
        if not has_certain:
            return enclosed
        return np.where(certain, default if own is None else own, enclosed)

    low, high = _in_dtype(rounded.low, dtype), _in_dtype(rounded.high, dtype)
    middle, least, greatest = map(numbers.widen, (exact.value, low, high))
    value, inside = exact.value, certain | ((least <= middle) & (middle <= greatest))
    if inside.shape != value.shape or not inside.all():
        value = np.where(inside, value, np.where(middle > greatest, high, low))
    low, high = merged(exact.low, exact.value, low), merged(exact.high, exact.value, high)
    undefined = merged(exact.undefined, False, rounded.origin == UNDEFINED)
    flushable = merged(exact.flushable, False, enclosure.flushable)

    def unrounded() -> tuple[Array, Array]:
        below, above = exact.unrounded() if exact.unrounded and has_certain else (middle, middle)
        return merged(below, None, enclosure.unrounded.low), merged(above, None, enclosure.unrounded.high)

    numeric = Answer(value, low, high, undefined, flushable, None, unrounded if dtype in dtypes.FLOATS else None)
    if enclosure.whole and (steps := ~certain & ~undefined & (greatest - least == 1)).any():
        other = np.where(middle == least, high, low)
        numerics = [_only(numeric, steps, value), _only(numeric, steps, other)]
    else:
        numerics = [numeric]
    if not (either := rounded.nan & ~np.isnan(rounded.low) & ~certain & ~undefined).any():
        return numerics
    nan = stored(np.asarray(np.nan), dtype)
    value, low, high = (np.where(either, nan, array) for array in (value, low, high))
    return [*numerics, Answer(value, low, high, undefined, flushable & ~either)]
