"""The hypothesis that a sum is taken term by term in a narrow type, so that late terms are lost in it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from opconform import dtypes
from opconform.adapter import Array
from opconform.diagnosis.conversions import converted
from opconform.diagnosis.observed_output import ObservedOutput
from opconform.diagnosis.prediction import MANY_VALUES, Prediction, best_of
from opconform.diagnosis.variations import data_names
from opconform.diagnosis.wrongness import wrongness
from opconform.spec import numbers
from opconform.verdict.values import Comparison

_ACCUMULATORS = {
    "float16": ("float16",),
    "bfloat16": ("bfloat16",),
    "float32": ("float16", "bfloat16"),
    "float64": ("float32",),
}
_FEWEST_TERMS, _MOST_PRODUCTS = 8, 2**21
_LAST_ROUNDINGS = 2

Sum = Callable[[Array], Array]
"""Adds up along the last axis, and keeps it."""
Formula = Callable[[Array, Sum], Array]


def _shifted(rows: Array) -> Array:
    return np.asarray(rows - rows.max(-1, keepdims=True))


# The op is recognised by its right results, and not by its name.
_FORMULAS: tuple[Formula, ...] = (
    lambda rows, total: total(rows),
    lambda rows, total: total(rows) / rows.shape[-1],
    lambda rows, total: total(np.abs(rows)),
    lambda rows, total: total(rows**2),
    lambda rows, total: np.sqrt(total(rows**2)),
    lambda rows, total: np.log(total(rows)),
    lambda rows, total: np.log(total(np.exp(_shifted(rows)))) + rows.max(-1, keepdims=True),
    lambda rows, total: np.exp(_shifted(rows)) / total(np.exp(_shifted(rows))),
    lambda rows, total: _shifted(rows) - np.log(total(np.exp(_shifted(rows)))),
)


def _running_sum(terms: Array, dtype: str) -> Array:
    return numbers.widen(np.add.accumulate(numbers.narrow(terms, dtype), -1, dtypes.storage(dtype))[..., -1:])


def _terms(observed: ObservedOutput, comparison: Comparison) -> Array | None:
    """The slices of a reduction, or the products of two matrices, along the last axis."""
    answers = comparison.alternatives[0].answers
    arrays = [answers[name].value for name in data_names(comparison.case, observed.library) if name in answers]
    if any(array.dtype != observed.actual.dtype for array in arrays):
        return None
    if slices := comparison.batch.slices:
        return slices.gather(numbers.widen(arrays[0]))
    if len(arrays) != 2 or min(array.ndim for array in arrays) < 3:  # the first axis is the run
        return None
    left, right = (numbers.widen(array[0]) for array in arrays)
    if left.shape[-1] != right.shape[-2] or left.size * right.size > _MOST_PRODUCTS * left.shape[-1]:
        return None
    try:
        return np.asarray(left[..., :, None, :] * np.swapaxes(right, -1, -2)[..., None, :, :])
    except ValueError:  # they do not broadcast
        return None


def _results(observed: ObservedOutput, terms: list[Array], formula: Formula, total: Sum) -> Array | None:
    parts = []
    for comparison, own in zip(observed.comparisons, terms, strict=True):
        if (made := formula(own, total)).size != comparison.actual.size:
            return None
        parts.append((comparison.batch.slices.restore(made) if comparison.batch.slices else made).ravel())
    return np.concatenate(parts)


def _summed_in(
    dtype: str, observed: ObservedOutput, terms: list[Array], formula: Formula, exact: Array, subject: Array
) -> Prediction:
    """The formula's other steps are taken in the type of the terms."""
    made = _results(observed, terms, formula, partial(_running_sum, dtype=dtype))
    assert made is not None
    error, loss = np.abs(observed.values - made), np.abs(made - exact)
    matching = error <= _LAST_ROUNDINGS * numbers.ulp(made, observed.dtype)
    hits, spared = subject & matching & (error < loss) & observed.wrong, subject & ~matching & ~observed.wrong
    return Prediction(f"narrow-accumulator:{dtype}", hits, spared & (loss > 2 * np.abs(observed.values - exact)))


def narrow_accumulators(observed: ObservedOutput) -> Iterator[Prediction]:
    if observed.operands or observed.dtype not in _ACCUMULATORS or len(observed.case.program.nodes) > 1:
        return
    terms = [own for one in observed.comparisons if (own := _terms(observed, one)) is not None]
    if len(terms) < len(observed.comparisons) or min(own.shape[-1] for own in terms) < _FEWEST_TERMS:
        return
    subject = np.isfinite(numbers.widen(observed.expected)) & np.isfinite(observed.values)
    for formula in _FORMULAS if (subject & observed.wrong).any() else ():
        exact = _results(observed, terms, formula, partial(np.sum, axis=-1, keepdims=True))
        if (
            exact is None
            or (wrongness(observed.expected, exact.astype(observed.actual.dtype)) != "slight")[subject].any()
        ):
            continue
        for dtype in _ACCUMULATORS[observed.dtype]:
            ways = [terms, [converted(own, dtype) for own in terms]] if dtype == observed.dtype else [terms]
            best = best_of(_summed_in(dtype, observed, own, formula, exact, subject) for own in ways)
            yield best
            if best.hits.sum() >= max(MANY_VALUES, observed.wrong.sum() / 2):  # other steps may have been rounded too
                yield replace(best, hits=subject & observed.wrong, loose=True)
