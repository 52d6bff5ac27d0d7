"""What some kernels do to intervals. A kernel with no rule here needs single values."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.adapter import Array
from opconform.oracle import interval
from opconform.oracle.interval import CERTAIN, RANGED, ROUNDING, Interval
from opconform.oracle.interval_arrays import ARRAY_RULES, single
from opconform.spec.balls import Ball
from opconform.spec.kernels.einsum import einsum_factors
from opconform.spec.kernels.linear_algebra import determinant, fourier, singular_values
from opconform.spec.kernels.recurrences import recurrence
from opconform.spec.kernels.scans import cumulative_log_sum_exp
from opconform.spec.kernels.selection import ranking
from opconform.spec.operators import Several
from opconform.spec.several import members


def _over_runs(pick: np.ufunc, values: Array, starts: Array) -> Array:
    """For each element, the extreme of its run. `starts` marks the first element of each."""
    flat = starts.ravel()
    return np.asarray(pick.reduceat(values.ravel(), np.flatnonzero(flat))[flat.cumsum() - 1].reshape(values.shape))


def _ranking(x: Interval) -> Interval:
    """Elements whose intervals touch may change places, so each of their ranks may hold any of their indices."""
    order, origin = ranking(x.low), x.origin.max(-1, keepdims=True, initial=CERTAIN)
    low, high = (np.take_along_axis(end, order, -1) for end in (x.low, x.high))
    starts = np.ones(x.shape, bool)
    starts[..., 1:] = (low[..., 1:] > np.maximum.accumulate(high, -1)[..., :-1]) & ~x.nan.any(-1, keepdims=True)
    # Single numbers that tie keep their order.
    starts |= _over_runs(np.minimum, np.take_along_axis(x.is_point, order, -1), starts)
    least, greatest = (_over_runs(pick, order, starts) for pick in (np.minimum, np.maximum))
    return Interval.between(least, greatest, False, origin, "i")


def _cumulative_product(x: Interval) -> Interval:
    """Each pass doubles the number of factors that an element has."""
    length, reach = x.shape[-1], 1
    while reach < length:
        padded = ARRAY_RULES["pad"](x, np.array([reach, 0]), np.asarray(1))
        x, reach = interval.multiply(x, padded.map(lambda part: part[..., :length])), 2 * reach
    return x


def _cumulative_log_sum_exp(x: Interval) -> Interval:
    """It rises with every element."""

    def moved(end: Array, direction: int) -> Array:
        result = cumulative_log_sum_exp(end)
        room = np.arange(1, x.shape[-1] + 1) * ROUNDING * (np.abs(result) + 4)
        return np.where(np.isfinite(result), result + direction * room, result)

    nan, origin = np.logical_or.accumulate(x.nan, -1), np.maximum.accumulate(x.origin, -1)
    return Interval.between(moved(x.low, -1), moved(x.high, 1), nan, origin)


def _ball(x: Interval) -> Ball:
    """An element that may be NaN or infinite becomes NaN, so that nothing is known of what it reaches."""
    middle = np.where(x.nan | x.holds_infinity, np.nan, np.where(x.is_point, x.low, x.low / 2 + x.high / 2))
    return Ball(middle, np.maximum(x.high - middle, middle - x.low))


def _around(middle: Array, radius: Array, origin: Array) -> Interval:
    result = Interval.between(middle - radius, middle + radius, False, origin).outward()
    return result.unbounded(~np.isfinite(result.high - result.low))


def _fourier(x: Interval, inverse: Any) -> Interval:
    """No part of a term counts more than once in a part of the result."""
    ball, length, both = _ball(x), x.shape[-2], (-2, -1)
    reach = (ball.radius + 4 * length.bit_length() * ROUNDING * ball.size).sum(both, keepdims=True)
    origin = x.origin.max(both, keepdims=True, initial=CERTAIN)
    return _around(fourier(ball.middle, single(inverse)), reach / (max(length, 1) if single(inverse) else 1), origin)


def _distance(ball: Ball) -> Array:
    """In the 2-norm, how far each matrix may lie from its middle, with room for LAPACK's rounding."""
    room = ball.radius + 4 * ball.middle.shape[-1] * ROUNDING * ball.size
    return np.asarray(np.sqrt((room * room).sum((-2, -1)))[..., None])


def _singular_values(x: Interval) -> Interval:
    """By Weyl's inequality, none moves further than its matrix does."""
    ball, origin = _ball(x), x.origin.max((-2, -1), initial=CERTAIN)
    values = _around(singular_values(ball.middle), _distance(ball), origin[..., None])
    return values.ends(np.maximum(values.low, 0.0), values.high)


def _determinant(x: Interval) -> Interval:
    """It moves no further than the product of the singular values would, if each grew by the distance."""
    ball = _ball(x)
    distance, grown = _distance(ball), singular_values(ball.middle) + _distance(ball)
    change = grown.prod(-1) * np.where(distance == 0, 0.0, distance / grown).sum(-1)
    return _around(determinant(ball.middle), change, x.origin.max((-2, -1), initial=CERTAIN))


def _recurrence(*operands: Any) -> Interval:
    """The kernel's own bounds grow by what its operands' intervals add. A state that has none is unknown."""
    balls: list[Any] = [_ball(x) if isinstance(x, Interval) and x.kind == "f" else single(x) for x in operands]
    states = recurrence(*balls)
    return Interval.of(states).from_at_least(RANGED).undefined(np.isinf(states[1]))


def _einsum_factors(equation: Any, x: Any) -> Several:
    """The kernel only moves elements."""
    intervals = list(map(Interval.of, members(x)))
    parts = zip(*(operand.parts for operand in intervals), strict=True)
    moved = (einsum_factors(equation, Several(part)) for part in parts)
    return Several(
        Interval(low, high, nan, origin, operand.kind)
        for operand, low, high, nan, origin in zip(intervals, *moved, strict=True)
    )


KERNEL_RULES: dict[str, Callable[..., Any]] = {
    "ranking": _ranking,
    "cumulative_product": _cumulative_product,
    "cumulative_log_sum_exp": _cumulative_log_sum_exp,
    "fourier": _fourier,
    "singular_values": _singular_values,
    "determinant": _determinant,
    "recurrence": _recurrence,
    "einsum_factors": _einsum_factors,
}
