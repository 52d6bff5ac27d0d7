"""Hypotheses for an op that works along slices: how it takes exponentials, and which of equal elements it picks."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import numpy as np

from opconform import dtypes
from opconform.adapter import Array
from opconform.diagnosis.conversions import WHOLE_IN_FLOAT32, as_int32_on_x86, converted, same
from opconform.diagnosis.observed_output import ObservedOutput
from opconform.diagnosis.prediction import Prediction, best_of
from opconform.diagnosis.wrongness import wrongness
from opconform.results.causes import EXPONENTIAL_OVERFLOWS
from opconform.spec import numbers

_total = partial(np.sum, axis=-1, keepdims=True)


def _log_sum_exp(rows: Array, shift: Array | int = 0) -> Array:
    return np.asarray(np.log(_total(np.exp(rows - shift))) + shift)


_WITH_EXPONENTIALS: tuple[Callable[..., Array], ...] = (
    _log_sum_exp,
    lambda rows, shift=0: np.exp(rows - shift) / _total(np.exp(rows - shift)),
    lambda rows, shift=0: rows - _log_sum_exp(rows, shift),
)


def _shifted(formula: Callable[..., Array], rows: Array) -> Array:
    rows = numbers.as_float(numbers.widen(rows))
    largest = rows.max(-1, keepdims=True)
    return formula(rows, np.where(np.isfinite(largest), largest, 0))


def _gives_the_right_results(observed: ObservedOutput, formula: Callable[..., Array]) -> bool:
    if (exact := observed.along_slices(partial(_shifted, formula))) is None:
        return False
    expected = numbers.as_float(numbers.widen(observed.expected))
    near = wrongness(expected, exact) == "slight"
    near |= (np.abs(exact - expected) <= 1) & (observed.dtype in dtypes.INTEGERS)
    near |= wrongness(observed.expected, converted(exact, observed.dtype)) == "slight"
    subject = np.isfinite(expected) & observed.judged
    return bool(subject.any() and near[subject].all())


def _unshifted(observed: ObservedOutput, formula: Callable[..., Array], dtype: str) -> Prediction:
    made = observed.along_slices(lambda rows: formula(converted(rows, dtype)))
    assert made is not None
    lost = ~np.isfinite(made) & np.isfinite(numbers.as_float(numbers.widen(observed.expected))) & observed.judged
    matching = same(made, numbers.as_float(observed.values))
    if observed.dtype in dtypes.INTEGERS:
        low, high = dtypes.finite_range(observed.dtype)
        matching = np.isin(observed.actual, np.array([low, 0, high // 2 + 1, high], observed.actual.dtype))
    return Prediction(EXPONENTIAL_OVERFLOWS, lost & matching & observed.wrong, lost & ~matching & ~observed.wrong)


def _in_integers(rows: Array, whole: Callable[[Array], Array], steps: str) -> Array:
    """With `rounded last`, the logarithm keeps its fraction until the largest term is added back."""
    shift = rows.max(-1, keepdims=True)
    if steps == "in float32":
        shift = as_int32_on_x86(shift.astype(np.float32)).astype(rows.dtype)
    wraps = steps in ("wrapping", "in float32")
    below = (rows - shift).astype(f"i{rows.itemsize}") if wraps else np.where(rows < shift, -1, 0)
    logarithm = np.log(_total(numbers.as_float(as_int32_on_x86(whole(np.exp(numbers.as_float(below)))))))
    if steps == "rounded last":
        return converted(whole(shift + logarithm), rows.dtype.name)
    return np.asarray(shift + as_int32_on_x86(whole(logarithm)).astype(rows.dtype))


def _steps_in_integers(observed: ObservedOutput) -> Iterator[Prediction]:
    # Huge integers may take another way, such as through a float.
    everyday = observed.judged & ~observed.any_operand(lambda extreme: np.abs(extreme) > WHOLE_IN_FLOAT32)
    for whole, steps in product((np.trunc, np.rint), ("exact", "wrapping", "in float32", "rounded last")):
        matching = observed.along_slices(partial(_in_integers, whole=whole, steps=steps)) == observed.actual
        yield Prediction("steps-in-integers", matching & observed.wrong, ~matching & ~observed.wrong & everyday)


def exponentials(observed: ObservedOutput) -> Iterator[Prediction]:
    if observed.dtype != observed.case.dtype or observed.dtype not in dtypes.USUAL or observed.dtype == "bool":
        return
    for formula in _WITH_EXPONENTIALS:
        if _gives_the_right_results(observed, formula):
            yield best_of(_unshifted(observed, formula, dtype) for dtype in ("float64", "float32"))
            if observed.dtype in dtypes.INTEGERS and formula is _log_sum_exp:
                yield best_of(_steps_in_integers(observed))


def _changes_places(rows: Array, expected: Array, actual: Array) -> Array:
    """For a result of each element: equal elements have only swapped theirs."""
    first, second = (np.take_along_axis(own, np.lexsort((own, rows)), -1) for own in (expected, actual))
    return np.broadcast_to((first == second).all(-1, keepdims=True), rows.shape)


def _points_at_an_equal(rows: Array, expected: Array, actual: Array) -> Array:
    """For a result that is the place of a slice's greatest or least element."""
    inside = [(places >= 0) & (places < rows.shape[-1]) for places in (expected, actual)]
    right, given = (np.take_along_axis(rows, places % rows.shape[-1], -1) for places in (expected, actual))
    is_extreme = (right == rows.max(-1, keepdims=True)) | (right == rows.min(-1, keepdims=True))
    return np.asarray(inside[0] & inside[1] & is_extreme & (right == given))


def ties(observed: ObservedOutput) -> Iterator[Prediction]:
    if not (slices := observed.comparisons[0].batch.slices) or observed.slightly_off.any():
        return
    is_a_place = slices.keepdims is not None
    if observed.dtype == "int64" or not is_a_place:
        test = _points_at_an_equal if is_a_place else _changes_places
        columns = numbers.widen(observed.expected), observed.values
        if (tied := observed.along_slices(lambda rows, *own: test(numbers.widen(rows), *own), *columns)) is not None:
            # A sum that happens to be such a place is no tie, so the right elements must be places too.
            yield Prediction("tie-broken-otherwise", tied & observed.wrong, ~tied & ~observed.wrong & observed.judged)
