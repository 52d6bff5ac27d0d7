"""What the folds and the array primitives of the expression language do to intervals."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from opconform.adapter import Array
from opconform.oracle import interval
from opconform.oracle.interval import CERTAIN, ROUNDING, UNDEFINED, Interval, are_finite, condition_of, possibly, surely
from opconform.spec.accumulation import accumulated
from opconform.spec.contractions import contract, finite_contract
from opconform.spec.expression import EXACT
from opconform.spec.folds import slices
from opconform.spec.operators import Several
from opconform.spec.primitives import integer, nearest_indices
from opconform.spec.several import members


class UncertainOperand(Exception):
    """A shape, an axis or the operand of a kernel is not a single value, so nothing is known of the result."""


def has_intervals(operand: Any) -> bool:
    return isinstance(operand, Interval) or (isinstance(operand, Several) and any(map(has_intervals, operand)))


def single(operand: Any) -> Any:
    """The exact tensor that an interval stands for."""
    if isinstance(operand, Several):
        return Several(map(single, operand))
    if not isinstance(operand, Interval):
        return operand
    if not operand.is_point.all() or (operand.origin == UNDEFINED).any():
        raise UncertainOperand
    return operand.low.astype({"b": bool, "i": np.int64, "f": np.float64}[operand.kind])


def _moving(function: str, *moved: int) -> Callable[..., Interval]:
    """A primitive that only moves the elements of the operands at these places."""

    def apply(*operands: Any) -> Interval:
        intervals = {place: Interval.of(operands[place]) for place in moved}
        fixed = [None if place in moved else single(operand) for place, operand in enumerate(operands)]
        low, high, nan, origin = (
            EXACT.apply(function, [intervals[p].parts[part] if p in moved else other for p, other in enumerate(fixed)])
            for part in range(4)
        )
        kinds = {operand.kind for operand in intervals.values()}
        return Interval(low, high, nan, origin, min(kinds, key="fib".index))

    return apply


def _indexing(function: str) -> Callable[..., Any]:
    def apply(x: Any, *places: Any) -> Any:
        if isinstance(x, Several):
            return EXACT.apply(function, [x, *map(single, places)])
        return _moving(function, 0)(x, *places)

    return apply


def _join(x: Any, axis: Any) -> Interval:
    intervals, along = list(map(Interval.of, members(x))), single(axis)
    parts = zip(*(operand.parts for operand in intervals), strict=True)
    low, high, nan, origin = (EXACT.apply("join", [Several(part), along]) for part in parts)
    return Interval(low, high, nan, origin, min((operand.kind for operand in intervals), key="fib".index))


def _split(x: Any, sizes: Any, axis: Any) -> Several:
    whole = Interval.of(x)
    parts = (EXACT.apply("split", [part, single(sizes), single(axis)]) for part in whole.parts)
    return Several(Interval(low, high, nan, origin, whole.kind) for low, high, nan, origin in zip(*parts, strict=True))


def _take(x: Any, indices: Any, axis: Any) -> Interval:
    """An index that is not a single number leaves its own elements undefined, and no others."""
    places, along = Interval.of(indices), integer(single(axis)) % x.ndim
    nearest = np.clip(np.nan_to_num(places.low), -1, x.shape[along]).astype(np.int64)
    taken = _moving("take", 0)(x, nearest, axis)
    spread = places.map(lambda part: part.reshape(part.shape + (1,) * (x.ndim - along - 1)))
    return taken.undefined(~spread.is_point).from_at_least(spread.origin)


_ACCUMULATING: dict[str, Callable[..., Interval]] = {
    "+": interval.add,
    "*": interval.multiply,
    "maximum": interval.extreme(np.maximum),
    "minimum": interval.extreme(np.minimum),
    "where": lambda mask, chosen, otherwise: interval.where(Interval.of(mask), chosen, otherwise),
    "take": _moving("take", 0),
    "reshape": _moving("reshape", 0),
    "scatter": _moving("scatter", 0, 2),
}


def _accumulate(x: Any, places: Any, updates: Any, combination: Any) -> Interval:
    def apply(function: str, *operands: Any) -> Interval:
        return _ACCUMULATING[function](*operands)

    target = Interval.of(x)
    chosen = nearest_indices(single(places), target.low.size)
    result: Interval = accumulated(apply, target, chosen, Interval.of(updates), combination)
    return result


def _pairwise(combine: Callable[[Interval, Interval], Interval], neutral: Any) -> Callable[[Interval], Interval]:
    def fold(x: Interval) -> Interval:
        length = slices(x.low).shape[-1]
        size = 1 << max(length - 1, 0).bit_length()
        x = _moving("pad", 0, 2)(x, np.array([0, size - length]), np.asarray(neutral))
        while size > 1:
            size //= 2
            x = combine(_part(x, slice(size)), _part(x, slice(size, None)))
        return x

    return fold


def _part(x: Interval, place: slice) -> Interval:
    return x.map(lambda part: part[..., place])


def _extreme(pick: np.ufunc, of_nothing: float) -> Callable[[Interval], Interval]:
    def fold(x: Interval) -> Interval:
        low, high = (pick.reduce(slices(end), -1, keepdims=True, initial=of_nothing) for end in (x.low, x.high))
        return Interval.between(low, high, x.nan.any(-1, keepdims=True), _slice_origin(x), x.kind)

    return fold


def _slice_origin(x: Interval) -> Array:
    return np.asarray(x.origin.max(-1, keepdims=True, initial=CERTAIN))


def _has_special(x: Interval) -> Array:
    return np.asarray((x.nan | x.holds_infinity).any(-1, keepdims=True))


def _middle_and_radius(x: Interval) -> tuple[Array, Array]:
    if are_finite(x.low, x.high):
        middle = np.where(x.low == x.high, x.low, x.low / 2 + x.high / 2)
        return middle, np.maximum(x.high - middle, middle - x.low)
    finite = np.isfinite(x.low) & np.isfinite(x.high)
    middle = np.where(finite, np.where(x.low == x.high, x.low, x.low / 2 + x.high / 2), 0.0)
    return middle, np.where(finite, np.maximum(x.high - middle, middle - x.low), 0.0)


def _around(middle: Array, radius: Array, mass: Array, terms: int, origin: Array, kind: str) -> Interval:
    """Sums of `terms` terms that were added in float64, with room for that rounding."""
    rounding = (terms + 2) * ROUNDING * (mass + radius)
    radius = radius + (rounding if kind == "f" else np.where(mass + radius < 2.0**52, 0.0, rounding))
    return Interval.between(middle - radius, middle + radius, False, origin, kind).unbounded(~np.isfinite(radius))


def _signs(x: Interval) -> tuple[Array, Array]:
    """Each element's sign, or the NaN or infinity that it surely is; and where the sign is open."""
    sure = np.isnan(x.low) | (x.is_point & x.holds_infinity)
    return np.where(sure, x.low, np.sign(x.low)), np.asarray(x.holds_zero & (x.low < x.high))


def _may_be_special(x: Interval) -> Array:
    """The slices with an element that may be NaN or infinite, and may be something else."""
    return np.asarray(((x.nan | x.holds_infinity) & ~(x.is_point | np.isnan(x.low))).any(-1, keepdims=True))


def _contract_with_weights(x: Interval, weights: Array) -> Interval:
    """As `_contract`, for finite operands of which one is exact. It is often far the larger, and has no radius."""
    middle, radius = _middle_and_radius(x)
    is_floats = "f" in (x.kind, weights.dtype.kind)
    sizes = weights if weights.dtype == bool or weights.min(initial=0) >= 0 else np.abs(weights)
    total = finite_contract(middle, weights)
    mass = total if sizes is weights and middle.min(initial=0) >= 0 else finite_contract(np.abs(middle), sizes)
    radius = finite_contract(radius, sizes) if radius.any() else np.asarray(0.0)
    return _around(total, radius, mass, x.shape[-1], _slice_origin(x), "f" if is_floats else "i")


def _contract_any(a: Any, b: Any) -> Interval:
    for x, other in ((a, b), (b, a)):
        if isinstance(x, Interval) and isinstance(other, np.ndarray) and other.dtype.kind in "fb":
            is_aligned = x.ndim and x.shape[-1:] == other.shape[-1:]
            if is_aligned and are_finite(x.low, x.high, other) and not x.nan.any():
                return _contract_with_weights(x, other)
    return _contract(Interval.of(a), Interval.of(b))


def _contract(a: Interval, b: Interval) -> Interval:
    (left, left_radius), (right, right_radius) = _middle_and_radius(a), _middle_and_radius(b)
    radius = contract(np.abs(left), right_radius) + contract(left_radius, np.abs(right) + right_radius)
    a, b = (operand.map(np.atleast_1d) for operand in (a, b))
    origin, kind = np.maximum(_slice_origin(a), _slice_origin(b)), "f" if "f" in (a.kind, b.kind) else "i"
    result = _around(contract(left, right), radius, contract(np.abs(left), np.abs(right)), a.shape[-1], origin, kind)
    if not (_has_special(a).any() or _has_special(b).any()):
        return result
    (left, left_open), (right, right_open) = _signs(a), _signs(b)
    special = contract(left, right)
    unsure = contract(np.isinf(left), right_open) + contract(left_open, np.isinf(right)) > 0
    unsure = unsure | _may_be_special(a) | _may_be_special(b)
    is_nan = np.isnan(left).any(-1, keepdims=True) | np.isnan(right).any(-1, keepdims=True)
    settled = Interval.of(np.asarray(is_nan | ~(unsure | np.isfinite(special))))
    return interval.where(settled, Interval.of(special).from_at_least(origin), result.unbounded(unsure))


def _cumulative(x: Interval) -> Interval:
    middle, radius = _middle_and_radius(x)
    total, spread, mass = (np.cumsum(part, -1) for part in (middle, radius, np.abs(middle)))
    origin, kind = np.maximum.accumulate(x.origin, -1), "f" if x.kind == "f" else "i"
    result = _around(total, spread, mass, x.shape[-1], origin, kind)
    return result.unbounded(np.logical_or.accumulate(x.nan | x.holds_infinity, -1))


def _sort(x: Interval) -> Interval:
    ordered = Interval.between(np.sort(x.low, -1), np.sort(x.high, -1), False, _slice_origin(x), x.kind)
    return ordered.unbounded(x.nan.any(-1, keepdims=True))


def _may_exceed(x: Interval, limit: Any) -> Interval:
    least, most = (EXACT.apply("may_exceed", [np.fmax(end, -1e300), single(limit)]) for end in (x.low, x.high))
    return Interval.between(
        least & most & ~_has_special(x), most | x.holds_infinity.any(-1, keepdims=True), False, _slice_origin(x), "b"
    )


def _anywhere(condition: Interval) -> Interval:
    whole = condition.map(lambda part: np.asarray(part.max(initial=0)))
    return condition_of(surely(condition).any(), possibly(condition).any(), whole)


def _of_shape(function: str) -> Callable[[Any], Any]:
    def shaped_like(x: Any) -> Any:
        return Several(map(shaped_like, x)) if isinstance(x, Several) else x.low if isinstance(x, Interval) else x

    return lambda x: EXACT.apply(function, [shaped_like(x)])


ARRAY_RULES: dict[str, Callable[..., Any]] = {
    "sum": _pairwise(interval.add, 0),
    "prod": _pairwise(interval.multiply, 1),
    "largest": _extreme(np.maximum, -np.inf),
    "least": _extreme(np.minimum, np.inf),
    "any": lambda condition: _extreme(np.maximum, 0)(interval.checked_condition(condition)),
    "all": lambda condition: _extreme(np.minimum, 1)(interval.checked_condition(condition)),
    "contract": _contract_any,
    "may_exceed": _may_exceed,
    "cumulative": _cumulative,
    "sort": _sort,
    "anywhere": _anywhere,
    "take": _take,
    "accumulate": _accumulate,
    "scatter": _moving("scatter", 0, 2),
    "pad": _moving("pad", 0, 2),
    "concat": _moving("concat", 0, 1),
    **{name: _moving(name, 0) for name in ("broadcast", "reshape", "transpose", "move", "windows")},
    **{name: _indexing(name) for name in ("[]", "[:]")},
    "join": _join,
    "split": _split,
    "product": lambda x: reduce(interval.multiply, map(Interval.of, members(x))),
    **{name: _of_shape(name) for name in ("length", "ranks", "shapes")},
    **{name: _of_shape(name) for name in ("shape", "rank", "count", "position", "present", "absent")},
}
"""Each takes intervals and exact tensors alike. Any other primitive needs single values."""
