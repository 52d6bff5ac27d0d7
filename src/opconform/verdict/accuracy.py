"""Measures an approximate op's error, whether it passed or not."""

from functools import reduce

import numpy as np

from opconform.adapter import Array, dtype_name
from opconform.spec import numbers
from opconform.verdict.model import Accuracy
from opconform.verdict.values import Comparison

_CURVE_FROM = 256  # elements: a shorter case says little about the input range
_STRETCHES = np.array([-100, -10, -3, -1, -0.01, 0, 0.01, 1, 3, 10, 100])


def _rounded(value: float) -> float:
    return float(f"{value:.4g}")


def _errors(comparison: Comparison) -> Array | None:
    """Under the most favourable reading. -1 where there is nothing to measure: undefined, flushed or not a number."""
    dtype, measured = dtype_name(comparison.actual), []
    for alternative in comparison.alternatives:
        answer = alternative.answers[comparison.output]
        if answer.ideal is None:
            return None
        errors = answer.ideal.errors(comparison.actual, dtype)
        if len(comparison.alternatives) > 1:  # a NaN that another reading asks for is no error
            asked_for = np.isnan(answer.ideal.exact) & np.isnan(numbers.widen(comparison.actual))
            errors = np.where(asked_for, -1.0, errors)
        measured.append(errors if answer.undefined is None else np.where(answer.undefined, -1.0, errors))
    errors, flushed = np.fmax(reduce(np.fmin, measured), -1.0), comparison.flushed
    return np.asarray(errors if flushed is None or not flushed.any() else np.where(flushed, -1.0, errors))


def _curve(comparison: Comparison, errors: Array, bounds: Array) -> tuple[tuple[float, float, float], ...]:
    """Points of an input, the error there, and the bound there."""
    if not (comparison.batch.elementwise or comparison.batch.slices):
        return ()
    first = comparison.alternatives[0].answers[next(iter(comparison.case.runs[0]))].value
    if first.shape != errors.shape or errors[0].size < _CURVE_FROM:
        return ()
    inputs, errors = numbers.as_float(numbers.widen(first)).ravel(), errors.ravel()
    stretches = sum(((inputs > start).view(np.uint8) for start in _STRETCHES), np.zeros(inputs.shape, np.uint8))
    stretches[~(np.abs(inputs) < 1e308)] = len(_STRETCHES) + 1
    points = []
    for stretch in range(len(_STRETCHES) + 1):
        within = np.flatnonzero(stretches == stretch)
        if within.size and errors[worst := within[errors[within].argmax()]] >= 0:
            points.append((_rounded(inputs[worst]), _rounded(errors[worst]), _rounded(bounds.flat[worst])))
    return tuple(points)


def measure(comparisons: list[Comparison]) -> Accuracy | None:
    """None for an exact result, or where no element can be measured."""
    measured = [
        (comparison, errors)
        for comparison in comparisons
        if (errors := _errors(comparison)) is not None and errors.size
    ]
    if not measured:
        return None
    comparison, errors = max(measured, key=lambda item: float(item[1].max()))
    position = tuple(int(index) for index in np.unravel_index(int(errors.argmax()), errors.shape))
    ideal = comparison.alternatives[0].answers[comparison.output].ideal
    if errors[position] < 0 or ideal is None:
        return None
    # Some elements are held to 0, such as special values. That is not the op's bound.
    bound = _rounded(ideal.bound[position] or ideal.bound.max())
    curve = _curve(comparison, errors, ideal.bound)
    return Accuracy(
        bound=f"{bound:g} {'units of roundoff' if ideal.own_unit else 'ULP'}"
        + (", with an absolute floor" if ideal.floored else ""),
        bound_ulps=bound,
        worst_ulps=_rounded(errors[position]),
        worst=comparison.element(position),
        curve=tuple((at, error) for at, error, _ in curve),
        other_bounds=tuple((at, own) for at, _, own in curve if own not in (0, bound)),
    )
