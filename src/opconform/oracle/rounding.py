"""Turns the exact result of a meaning into an answer: rounded to its dtype, with its tolerance and its readings."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import reduce

import numpy as np

from opconform import dtypes
from opconform.adapter import Array
from opconform.oracle.answer import Answer
from opconform.oracle.frame import Frame
from opconform.oracle.interval import surely
from opconform.oracle.refinement import refine
from opconform.oracle.scope import Scope
from opconform.oracle.tolerance import Ideal, flushed_below
from opconform.rules import FIRST_RULES
from opconform.spec import numbers
from opconform.spec.expression import Expression, ExpressionError
from opconform.spec.model import Tolerance
from opconform.spec.operators import tensor
from opconform.spec.spec import Spec

_LONG_SLICE = 1_000


def stored(values: Array, dtype: str) -> Array:
    """For float64s that the dtype holds, or that overflow it."""
    return np.asarray(values).astype(dtypes.storage(dtype))


def tolerance_for(spec: Spec, dtype: str) -> Tolerance | None:
    """None where results of this dtype are exact."""
    return spec.tolerance if spec.tolerance and dtype in spec.tolerance.ulps and dtype in dtypes.FLOATS else None


def surely_exact(tolerance: Tolerance, scope: Scope) -> Array:
    """Where the op only copies or selects, so that its tolerance does not apply."""
    return surely(scope.condition(tolerance.exact)) if tolerance.exact else np.asarray(False)


def result_dtype(scope: Scope, name: str, declared: str) -> str:
    """A reading may give an output another dtype."""
    types = [applied.reading.types[name] for applied in scope.applied if name in applied.reading.types]
    return str(types[-1].evaluate(scope)) if types else declared


def _needs_refining(spec: Spec, scope: Scope, frame: Frame, bound: Array, rules: int) -> bool:
    """Whether a float64 result must come from mpmath, because float64's own rounding would use up its bound."""
    operands = [tensor(scope.known[operand]) for operand in frame.operands]
    if not operands or spec.inherits_accuracy or not all(array.size for array in operands):
        return False
    # numpy adds pairwise, so on a long slice its error is nothing beside a bound that grows with the length.
    long = frame.folded and operands[0].shape[-1] >= _LONG_SLICE
    return rules == FIRST_RULES or not (long and np.all((bound == 0) | (bound >= _LONG_SLICE)))


def _refined(spec: Spec, scope: Scope, name: str, frame: Frame) -> tuple[Array, Array]:
    """The result in float64, and what that leaves out of it, in ULPs."""
    operands = {operand: tensor(scope.known[operand]) for operand in frame.operands}
    changes = [applied for applied in scope.applied if applied.reading.set]

    def compute(take: Callable[[Array], Array]) -> Array:
        known = {**scope.known, **{operand: take(array) for operand, array in operands.items()}}
        taken = tuple(applied._replace(mask=take(applied.mask)) for applied in changes)
        return tensor(Scope(known, scope.meaning, scope.arithmetic, taken).result(name))

    used = spec.names_used
    settled = tuple(str(value) for key, value in scope.known.items() if key not in operands and key in used)
    question = (spec, name, settled, *(f"{key}{array.dtype}" for key, array in operands.items()))
    masks = {"/".join(applied.choice): applied.mask for applied in changes}
    return refine(question, list(operands.values()), masks, compute, frame.shape, frame.folded)


def _ideal(spec: Spec, tolerance: Tolerance, scope: Scope, name: str, dtype: str, frame: Frame, rules: int) -> Ideal:
    def evaluated(expression: Expression | None) -> Array | None:
        return None if expression is None else numbers.as_float(scope.tensor(expression))

    bound = numbers.as_float(scope.tensor(tolerance.ulps[dtype]))
    if numbers.holds_somewhere(bound < 0):
        raise ExpressionError("a bound cannot be negative", tolerance.ulps[dtype])
    if not tolerance.ulps[dtype].names and np.isnan(bound).all():
        raise ExpressionError("a bound cannot be NaN", tolerance.ulps[dtype])
    bound = np.where(surely_exact(tolerance, scope), 0.0, np.fmax(bound, 0.0))
    if dtype == "float64" and _needs_refining(spec, scope, frame, bound, rules):
        exact, residual = _refined(spec, scope, name, frame)
    else:
        exact, residual = numbers.broadcast(numbers.as_float(scope.result(name)), frame.shape), np.asarray(0.0)
    if not frame.folded:
        # Special values: what a zero or an infinity makes 0, 1 or -1 is exactly that.
        special = np.asarray(False)
        for operand in frame.operands:
            given = numbers.as_float(tensor(scope.known[operand]))
            special = special | (given == 0) | np.isinf(given)
        if numbers.holds_somewhere(special):
            bound = np.where(special & ((exact == 0) | (np.abs(exact) == 1)), 0.0, bound)
    ideal = Ideal.of(exact, residual, bound, evaluated(tolerance.floor), evaluated(tolerance.unit.get(dtype)), dtype)
    if typical := tolerance.typical.get(dtype):
        return replace(ideal, typical=lambda: np.fmax(numbers.as_float(scope.tensor(typical)), 1.0))
    return ideal


def _past_float64(exact: Array, scope: Scope, frame: Frame) -> Array:
    """Where the result is a finite number that float64 cannot hold. The poles of ops are all at 0, 1 and -1."""
    infinite = np.isinf(exact)
    if frame.folded or not infinite.any():
        return np.asarray(False)
    sizes = [np.abs(numbers.as_float(tensor(scope.known[operand]))) for operand in frame.operands]
    ordinary = reduce(np.logical_and, [(size > 0) & (size < np.inf) for size in sizes], infinite)
    return np.asarray(ordinary & reduce(np.logical_or, [size != 1 for size in sizes], np.asarray(False)))


def _approximate(ideal: Ideal, tolerance: Tolerance, scope: Scope, dtype: str, frame: Frame, rules: int) -> Answer:
    exact, value = ideal.exact, numbers.narrow(ideal.exact, dtype)
    rounded, (low, high) = numbers.widen(value), ideal.ends(dtype)
    smallest_normal = float(dtypes.float_info(dtype).smallest_normal)
    if rules == FIRST_RULES:
        flushable = (low < smallest_normal) & (high > -smallest_normal)
    else:
        flushable = (np.abs(exact) < flushed_below(ideal.bound, dtype)) & ~surely_exact(tolerance, scope)
    limits = [numbers.as_float(scope.tensor(end)) for end in tolerance.range or ()]
    if tolerance.range:
        least, greatest = (numbers.widen(numbers.narrow(end, dtype)) for end in limits)
        if numbers.holds_somewhere(least > greatest):
            raise ExpressionError("a range goes from its least value to its greatest", tolerance.range[0])
        low, high = np.fmax(low, least), np.fmin(high, greatest)
        flushable = flushable & (least < smallest_normal) & (greatest > -smallest_normal)
    finite = np.isfinite(exact)
    low, high = np.fmin(low, rounded), np.fmax(high, rounded)
    if not numbers.holds_everywhere(finite):
        low, high = np.where(finite, low, rounded), np.where(finite, high, rounded)

    def unrounded() -> tuple[Array, Array]:
        error = np.where(finite, ideal.bound * ideal.unit, 0.0)
        below, above = exact - error, exact + error
        if (huge := _past_float64(exact, scope, frame)).any():
            below = np.where(huge, np.minimum(below, sys.float_info.max), below)
            above = np.where(huge, np.maximum(above, -sys.float_info.max), above)
        return (np.fmax(below, limits[0]), np.fmin(above, limits[1])) if limits else (below, above)

    return Answer(value, stored(low, dtype), stored(high, dtype), None, flushable & finite, ideal, unrounded)


def exact_answer(spec: Spec, scope: Scope, name: str, dtype: str, frame: Frame, rules: int) -> Answer:
    """For operands that are single numbers. The arrays only broadcast to the frame's shape."""
    result = scope.result(name)
    frame.check(result, scope.meaning[name])
    if (tolerance := tolerance_for(spec, dtype)) and not numbers.holds_everywhere(surely_exact(tolerance, scope)):
        ideal = _ideal(spec, tolerance, scope, name, dtype, frame, rules)
        answer = _approximate(ideal, tolerance, scope, dtype, frame, rules)
    else:
        unrounded = (lambda: (numbers.as_float(result),) * 2) if dtype in dtypes.FLOATS else None
        answer = Answer(numbers.narrow(result, dtype), unrounded=unrounded)
    low, high, undefined = answer.low, answer.high, None
    for _, reading, _, mask in scope.applied:
        if name in reading.between:
            ends = numbers.align(*(scope.tensor(end) for end in reading.between[name]))
            least, greatest = (numbers.narrow(np.asarray(pick(*ends)), dtype) for pick in (np.minimum, np.maximum))
            low = np.where(mask, least, answer.value if low is None else low)
            high = np.where(mask, greatest, answer.value if high is None else high)
        if reading.undefined:
            undefined = mask if undefined is None else mask | undefined
    return Answer(answer.value, low, high, undefined, answer.flushable, answer.ideal, answer.unrounded)
